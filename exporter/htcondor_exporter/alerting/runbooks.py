"""A page of Markdown for each alert, and their index."""

from htcondor_exporter.alerting import routing
from htcondor_exporter.alerting.condition import Condition
from htcondor_exporter.alerting.rules import by_role, condition_of
from htcondor_exporter.faults.fault import SEVERITIES, Fault
from htcondor_exporter.settings.site import Site

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def pages(site: Site) -> dict[str, str]:
    causes = routing.causes(site)
    return {fault.alert: _page(fault, condition_of(fault, site), causes[fault.alert]) for fault in site.faults()}


def index(site: Site) -> str:
    rows = ["| Alert | Severity | Threshold | Share | For | Summary |", "|---|---|---|---|---|---|"]
    for fault in sorted(site.faults(), key=lambda fault: SEVERITIES.index(fault.severity)):
        condition = condition_of(fault, site)
        cells = (
            f"[{fault.alert}](runbooks/{fault.alert}.md)",
            fault.severity + ("\\*" if by_role(fault, condition) else ""),
            f"{fault.threshold:.15g}" if condition.when else "",
            f"{fault.share:g}" if "{share}" in condition.when else "",
            condition.wait,
            fault.summary,
        )
        rows.append(f"| {' | '.join(cells)} |")
    return (
        "# Alerts\n\nEach name links to its runbook, which says what the threshold counts. "
        "\\* A warning on a host that is only an execute node.\n\n" + "\n".join(rows) + "\n"
    )


def _page(fault: Fault, condition: Condition, causes: list[Fault]) -> str:
    limit = fault.threshold
    numbers = {"threshold": f"{limit:,.15g}", "duration": _duration(limit), "bytes": f"{limit / 1e6:g} MB"}
    rule = [condition.when.format(share=f"{fault.share * 100:g}%", **numbers)]
    if condition.wait and condition.wait != f"{limit:.0f}s":
        seconds = int(condition.wait[:-1]) * next(size for name, size in _UNITS if name[0] == condition.wait[-1])
        rule.append(f"It must last {_duration(seconds)}.")
    if by_role(fault, condition):
        rule.append("On a host that is only an execute node it is a ticket, not a page.")
    if causes:
        rule.append(f"It is silenced by {', '.join(f'[{cause.alert}]({cause.alert}.md)' for cause in causes)}.")
    commands = "\n".join(fault.diagnosis)
    sections = {
        "Meaning": f"{fault.summary} {fault.meaning}\n\n{' '.join(filter(None, rule))}".strip(),
        "Impact": fault.impact,
        "Diagnosis": f"```sh\n{commands}\n```" if commands else "Open the alert's `status_url` for the evidence.",
        "Mitigation": fault.advice,
    }
    return f"# {fault.alert}\n" + "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())


def _duration(seconds: float) -> str:
    name, size = next((unit for unit in _UNITS if seconds >= unit[1] and seconds % unit[1] == 0), _UNITS[-1])
    return f"{seconds / size:g} {name}{'' if seconds == size else 's'}"
