"""A page of Markdown for each alert, and their index."""

import re

from htcondor_exporter.alerting import routing, verdicts
from htcondor_exporter.alerting.placeholders import Placeholder, filled
from htcondor_exporter.alerting.rules import alerts_of, by_role, wait_of
from htcondor_exporter.faults import templates
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import Alert, Fault, seconds_in
from htcondor_exporter.settings.site import Site

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
# For each name in a fault's words: its shell variable, where to find the value, and an example. HOST and USER
# are not used, since a shell has already set them.
_VARIABLES = {
    "daemon": ("DAEMON", "the daemon that the alert names", "schedd"),
    "host": ("MACHINE", "the alert's `instance`, without the port", "ap1.example.org"),
    "execute_host": ("NODE", "the execute node that the alert or its incident names", "ep2.example.org"),
    "endpoint": ("SERVER", "the server that the alert names", "origin.example.org"),
    "user": ("OWNER", "the user that the alert names", "alice"),
    "job": ("JOB", "one of the incident's jobs", "12.3"),
    "cluster": ("CLUSTER", "the cluster of one of the incident's jobs", "12"),
    "setting": ("SETTING", "the setting that the alert or its incident names", "START"),
    "slot": ("SLOT", "the slot that the incident names", "slot1_1"),
    "dag": ("DAG", "the DAG's file", "my.dag"),
    "incident": ("INCIDENT", "the id that `htcondor-exporter incidents` shows", ""),
}
_RELEASE = 'condor_release $(htcondor-exporter jobs --incident "${INCIDENT:?}" --state held --format ids)'
_LOOK = "htcondor-exporter incidents --open"


def pages(site: Site, faults: Faults) -> dict[str, str]:
    """By the alert's name. `faults` have the site's numbers, as `settings.site.load` gives them."""
    causes = routing.causes(faults)
    return {
        alert.name: _page(fault, alert, site, [cause.name for _, cause in causes[alert.name]])
        for fault, alert in alerts_of(faults)
    }


def index(site: Site, faults: Faults) -> str:
    rows = ["| Alert | Severity | Threshold | Share | For | Summary |", "|---|---|---|---|---|---|"]
    for fault, alert in alerts_of(faults):
        cells = (
            f"[{alert.name}](runbooks/{alert.name}.md)",
            alert.severity + ("\\*" if by_role(fault, alert) else ""),
            f"{fault.threshold:.15g}" if threshold_in_words(fault, alert) else "",
            f"{fault.share:g}" if fault.share else "",
            wait_of(fault, alert, site),
            " ".join(fault.summary.replace("|", "\\|").split()),
        )
        rows.append(f"| {' | '.join(cells)} |")
    return (
        "# Alerts\n\nEach name links to its runbook, which says what the threshold counts. An alert fires once its "
        "count has reached the threshold, and the share of all runs or lines if it has one, for the time under For. "
        "A critical alert pages, and a warning is a ticket. \\* For an execute node, it is only a warning.\n\n"
        + "\n".join(rows)
        + "\n"
    )


def threshold_in_words(fault: Fault, alert: Alert) -> str:
    text, limit = alert.when, fault.threshold
    if not text and verdicts.applies_to(fault):
        often = (
            "the first time that this happens" if limit == 1 else "once this happens {{ threshold }} times in an hour"
        )
        text = "It fires after {{ duration }}" if fault.seconds else f"It fires {often}"
        text += ", counting all access points" if alert.pooled else ""
        text += ", if that is {{ share }} or more of all runs." if fault.share else "."
    numbers = {"threshold": f"{limit:,.15g}", "duration": _duration(limit), "bytes": f"{limit / 1e6:g} MB"}
    return templates.prose(text, share=f"{fault.share * 100:g}%", **numbers)


def _page(fault: Fault, alert: Alert, site: Site, causes: list[str]) -> str:
    rule = [threshold_in_words(fault, alert)]
    if (wait := wait_of(fault, alert, site)) and not (alert.for_is_threshold and seconds_in(wait) == fault.threshold):
        rule.append(f"It waits {_duration(seconds_in(wait))} first, in case the fault passes.")
    if verdicts.applies_to(fault):
        quiet = f", or at most {_duration(fault.quiet)} after its last sign" if fault.per_hour.alert else ""
        rule.append(f"It resolves when the logs show that the fault is over{quiet * (not fault.seconds)}.")
    if by_role(fault, alert):
        rule.append("For an execute node it is a ticket, not a page.")
    if causes:
        links = ", ".join(f"[{name}]({name}.md)" for name in causes)
        rule.append(f"It sends no notification while its likely cause is firing: {links}.")

    variables = _variables(fault)
    # A shell refuses to run a command with ${NAME:?} until NAME is set.
    names = {name: Placeholder(f"`${shell}`", f'"${{{shell}:?}}"') for name, (shell, _, _) in variables.items()}
    names["release"] = Placeholder(f"`{_RELEASE}`", _RELEASE)
    lines = (filled(f"`{command}`", names)[1:-1] for command in fault.diagnosis)
    commands = "\n".join(filter(None, lines)) or _LOOK
    advice = filled(fault.advice, names) or "The incident's page has the advice."
    samples = "".join(f"\n    {' '.join(message.sample.split())}" for message in fault.messages[:3])
    meaning = fault.meaning or (f"A log has lines such as:\n{samples}" if samples else "")
    where = "On the host that the alert's `instance` label names:\n\n" * verdicts.applies_to(fault)
    if "${" in advice and verdicts.applies_to(fault):
        advice += "\n\nThe incident's page has its advice with the names filled in."
    sections = {
        "Meaning": f"{fault.summary} {meaning}".strip() + f"\n\n{' '.join(filter(None, rule))}".rstrip(),
        "Impact": fault.impact or f"The file of the fault `{fault.kind}` does not say. Its key for this is `impact`.",
        "Diagnosis": f"{_how_to_set(variables, commands + advice)}{where}```sh\n{commands}\n```",
        "Mitigation": advice,
    }
    return f"# {alert.name}\n" + "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())


def _variables(fault: Fault) -> dict[str, tuple[str, str, str]]:
    """With the groups of a site's patterns. The prefix keeps a group such as `path` from changing the shell's own."""
    groups = [name for message in fault.messages for name in re.findall(r"\(\?P?<(\w+)>", message.pattern)]
    in_line = {name: (f"THE_{name.upper()}", f"the `{name}` in the incident's log lines", "") for name in groups}
    labelled = {name: (f"THE_{name.upper()}", f"the alert's `{name}` label", "") for name in fault.labels}
    return in_line | labelled | _VARIABLES


def _how_to_set(variables: dict[str, tuple[str, str, str]], text: str) -> str:
    used = set(re.findall(r"\$\{?(\w+)", text))
    items = "".join(
        f"- `{shell}`: {source}{f', as in `{shell}={example}`' if example else ''}.\n"
        for shell, source, example in variables.values()
        if shell in used
    )
    return f"Set these shell variables first, so that the commands can be pasted:\n\n{items}\n" if items else ""


def _duration(seconds: float) -> str:
    name, size = next((unit for unit in _UNITS if seconds >= unit[1] and seconds % unit[1] == 0), _UNITS[-1])
    return f"{seconds / size:g} {name}{'' if seconds == size else 's'}"
