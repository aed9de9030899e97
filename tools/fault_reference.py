"""docs/fault-reference.md, from the faults' files."""

from htcondor_exporter.faults.catalogue import FAULTS

SECTIONS = {"daemons": "Daemons", "jobs": "Jobs"}
_INTRODUCTION = """# Fault reference

<!-- Made by `make generate`; do not edit. -->

Every kind of incident, with its alert if it has one. The kind's file in `exporter/htcondor_exporter/faults/known/` has
its messages, thresholds, causes and advice. [The list of alerts](../alerts/README.md) adds those that Prometheus
decides, about lost hosts and the exporter itself.
"""


def _row(fault):
    alert = f" [{fault.alert.name}](../alerts/runbooks/{fault.alert.name}.md)" if fault.alert else ""
    return f"| `{fault.kind}` | {fault.summary.replace('|', '&#124;')}{alert} |\n"


def page():
    head = "| Kind | Meaning and alert |\n|---|---|\n"
    return _INTRODUCTION + "".join(
        f"\n## {title}\n\n{head}" + "".join(_row(fault) for fault in FAULTS.values() if fault.area == area)
        for area, title in SECTIONS.items()
    )
