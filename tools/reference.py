"""docs/metrics.md, from the catalogue of metrics."""

import re

from htcondor_exporter.metrics import exposition
from htcondor_exporter.metrics.metric import RECENT

# A metric goes under the first heading whose pattern matches the start of its name, after `htcondor_`.
SECTIONS = {
    "Jobs": r"job_|shadow_",
    "Transfers": r"transfer_",
    "Nodes, users and endpoints": r"execute_host_|user_|endpoint_|access_point_|shared_recent",
    "Slots": r"slot|starter_",
    "Hosts and daemons": r"(?!exporter_)",
    "The exporter": r"exporter_",
}
_INTRODUCTION = """# Metrics

<!-- Made by `make generate` from exporter/htcondor_exporter/metrics/catalog/; do not edit. -->

A metric is absent on a host that lacks the log it comes from. [Counting](counting.md) has the rules
behind the values, and [Reliability](reliability.md#limits) the cap on series.

A counter `htcondor_X_total` of the type "counter, recent" also has a gauge `htcondor_recent_X`, with the same labels:
what it counted in the last hour, to the minute, by the time in the log. That gauge is absent when it would be 0.
The recording rule `htcondor:X:increase1h` has the same value, and the zeros.
"""
_PROCESS = """
On Linux, `serve` also has the standard `process_cpu_seconds_total`, `process_resident_memory_bytes`,
`process_virtual_memory_bytes`, `process_start_time_seconds`, `process_open_fds` and `process_max_fds`.
"""


def _row(metric):
    kind = metric.kind + (", recent" if metric.name in RECENT else "")
    labels = ", ".join(f"`{label}`" for label in metric.labels)
    return f"| `{metric.name}` | {kind} | {labels} | {metric.help.replace('|', '&#124;')} |\n"


def page():
    rows = dict.fromkeys(SECTIONS, "")
    for metric in exposition.CATALOG:
        if metric not in RECENT.values():
            name = metric.name.removeprefix("htcondor_")
            rows[next(title for title, start in SECTIONS.items() if re.match(start, name))] += _row(metric)
    head = "| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n"
    return _INTRODUCTION + "".join(f"\n## {title}\n\n{head}{text}" for title, text in rows.items()) + _PROCESS
