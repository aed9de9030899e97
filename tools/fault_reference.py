"""docs/fault-reference.md, from the faults' files."""

from htcondor_exporter.alerting.runbooks import threshold_in_words
from htcondor_exporter.faults.catalogue import FAULTS

SECTIONS = {"daemons": "Daemons", "jobs": "Jobs", "hosts": "Hosts that do not answer", "exporter": "The exporter"}
_INTRODUCTION = """# Fault reference

<!-- Made by `make generate` from exporter/htcondor_exporter/faults/known/; do not edit. -->

Every kind of fault that the exporter knows, with the highest severity that it can have. A fault with no alert shows
only on the pages and in the commands. Prometheus decides those of the last two sections, which are never incidents.
"""


def _row(fault):
    alert = ""
    if fault.alert:
        name = fault.alert.name
        alert = f"[{name}](../alerts/runbooks/{name}.md). {threshold_in_words(fault, fault.alert)}".strip()
    causes = ", ".join(f"`{kind}`" for kind in fault.causes)
    cells = (f"`{fault.kind}`", fault.severity, f"{fault.summary} {fault.meaning}".strip(), causes, alert)
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |\n"


def page():
    head = "| Kind | Severity | Meaning | Can follow from | Alert |\n|---|---|---|---|---|\n"
    return _INTRODUCTION + "".join(
        f"\n## {title}\n\n{head}" + "".join(_row(fault) for fault in FAULTS.values() if fault.area == area)
        for area, title in SECTIONS.items()
    )
