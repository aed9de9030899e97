"""docs/metrics.md, from the catalogue of metrics."""

import re

from htcondor_exporter.metrics import exposition
from htcondor_exporter.metrics.metric import RECENT

# A metric goes under the first heading whose pattern matches the start of its name, after `htcondor_`.
SECTIONS = {
    "Incidents and alerts": r"incident|alert_",
    "Jobs": r"job_|shadow_|waiting_",
    "Transfers": r"transfer_",
    "Nodes, users and endpoints": r"execute_host_|user_|endpoint_|access_point_|shared_recent",
    "Slots": r"slot|starter_",
    "Hosts and daemons": r"(?!exporter_)",
    "The exporter": r"exporter_",
}
_INTRODUCTION = """# Metrics

<!-- Made by `make generate` from metrics/catalog/; do not edit. -->

A metric is absent on a host that lacks its log. [Counting](internals/counting.md) has the rules behind the values.
Names that end in `_total` are counters, and the rest are gauges unless marked. Linux adds the usual `process_*`.

A counter `htcondor_X_total` with a star also has a gauge `htcondor_recent_X`: its last hour, by the logs' times, and
absent at 0. The recording rule `htcondor:X:increase1h` adds the zeros. Use that in your own alerts, since `increase()`
misses a series' first event.
"""


def _row(metric):
    labels = f"{{{','.join(metric.labels)}}}" if metric.labels else ""
    mark = "\\*" if metric.name in RECENT else " (histogram)" if metric.kind == "histogram" else ""
    return f"| `{metric.name}{labels}`{mark} | {metric.help.replace('|', '&#124;')} |\n"


def page():
    rows = dict.fromkeys(SECTIONS, "")
    for metric in exposition.CATALOG:
        if metric not in RECENT.values():
            name = metric.name.removeprefix("htcondor_")
            rows[next(title for title, start in SECTIONS.items() if re.match(start, name))] += _row(metric)
    head = "| Metric | Meaning |\n|---|---|\n"
    return _INTRODUCTION + "".join(f"\n## {title}\n\n{head}{text}" for title, text in rows.items())
