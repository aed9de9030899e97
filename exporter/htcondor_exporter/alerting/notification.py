"""An alert's description, as a template for Prometheus: what happened and where, why, and what to do first."""

import re

from htcondor_exporter.alerting import cause_words, links, verdicts
from htcondor_exporter.alerting.placeholders import Placeholder, filled
from htcondor_exporter.alerting.records import LOST_NODE
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import Alert, Fault
from htcondor_exporter.settings.site import Site

_COUNT = '{{ $value | printf "%.0f" }}'
_MEASURES = {
    "count": _COUNT,
    "times": f"{{{{ if lt $value 1.5 }}}}once{{{{ else }}}}{_COUNT} times{{{{ end }}}}",
    "duration": '{{ $value | humanizeDuration | reReplaceAll " 0[hms]" "" }}',
    "bytes": "{{ $value | humanize }}B",
}
# Labels that give a cause when the exporter has no better one.
_CAUSE_LABELS = ("cause", "exception", "reason")


def description(fault: Fault, alert: Alert, site: Site, faults: Faults) -> str:
    names = _names(fault, alert, site)

    def fill(text: str) -> str:
        return filled(text, names | {"about": _name("$about")} if text is alert.about else names, literal)

    what = fill(alert.description) or _default_description(fault, alert, names)
    step = fill(alert.step) or _default_step(fault, names)
    label = next((f"$labels.{label}" for label in _CAUSE_LABELS if alert.words_for and label in fault.labels), '""')
    if not verdicts.applies_to(fault):
        cause = f"{{{{ $why := {label} }}}}{_cause(fault, alert, faults)}" if alert.words_for else ""
        return f"{what}{cause} {step}".strip()
    look_up = (
        f'{{{{ $why := {label} }}}}{{{{ $about := "" }}}}{links.with_incident(fault, alert, site)}'
        '{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}'
    )
    about = ""
    if not {"execute_host", "endpoint"} & set(fault.labels):
        about = f"{{{{ if $about }}}} {fill(alert.about) or 'The host at fault is {{ $about }}.'}{{{{ end }}}}"
    return f"{look_up}{what}{_cause(fault, alert, faults)}{about} {step}".strip()


def literal(text: str) -> str:
    """Text that Prometheus will not take for a template."""
    return re.sub(r"\{\{|\{(?=[\ue000-\uf8ff])", lambda braces: f'{{{{ "{braces[0]}" }}}}', text)


def _name(value: str) -> Placeholder:
    """In a command, whatever a shell would act on gets a backslash."""
    return Placeholder(f"{{{{ {value} }}}}", f'{{{{ {value} | reReplaceAll "[^\\\\w.:@/+-]" "\\\\$0" }}}}')


def _names(fault: Fault, alert: Alert, site: Site) -> dict[str, Placeholder]:
    names = {name: Placeholder(text, text) for name, text in _MEASURES.items()}
    names["pool"] = _name(f'or $labels.{site.pool_labels[0]} "any pool"')
    names["lost_nodes"] = Placeholder(_lost_nodes(site), "")
    if verdicts.applies_to(fault) or not alert.pooled:
        names["instance"] = _name("$labels.instance")
        names["host"] = _name(links.HOST.strip("{ }"))
        if fault.area == "daemons":  # What a node's own logs say is about that node.
            names["execute_host"] = names["host"]
    return names | {label: _name(f"$labels.{label}") for label in fault.labels}


def _lost_nodes(site: Site) -> str:
    matchers = ",".join(f"{label}=%q" for label in site.pool_labels)
    values = " ".join(f"$labels.{label}" for label in site.pool_labels)
    some = (
        f'printf "topk(5, group by (instance) ({LOST_NODE}{{{matchers}}}))" {values} | query | sortByLabel "instance"'
    )
    name = '{{ $node | label "instance" | reReplaceAll ":[0-9]+$" "" }}'
    return f"{{{{ range $index, $node := {some} }}}}{{{{ if $index }}}}, {{{{ end }}}}{name}{{{{ end }}}}"


def _default_description(fault: Fault, alert: Alert, names: dict[str, Placeholder]) -> str:
    title = (filled(fault.title, names, literal) or literal(fault.summary)).rstrip(".")
    unsaid = [label for label in fault.by if names[label].in_prose not in title]
    if unsaid:
        title += f" ({', '.join(f'{label} {names[label].in_prose}' for label in unsaid)})"
    measure = f" for {_MEASURES['duration']}" if fault.seconds else f", {_MEASURES['times']} within an hour"
    return f"{'' if alert.pooled else f'{links.HOST}: '}{title}{measure}."


def _default_step(fault: Fault, names: dict[str, Placeholder]) -> str:
    """The start of the advice, and a command if that has none. A site has no other way to say it, so it gets all."""
    advice = filled(fault.advice, names, literal)
    step = advice if fault.area == "site" else re.split(r"(?<=\.) (?=[A-Z`])", advice)[0]
    commands = (filled(f"`{command.partition('  #')[0].strip()}`", names, literal) for command in fault.diagnosis)
    if "`" not in step and (command := next(filter(None, commands), "")):
        return f"{step} Start with {command}."
    return step


def _cause(fault: Fault, alert: Alert, faults: Faults) -> str:
    known = "".join(
        f'{{{{ else if eq $why "{token}" }}}}{literal(words)}' for token, words in cause_words.of(alert, faults).items()
    )
    other = '{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}'
    words = f"{known.replace('else ', '', 1)}{{{{ else }}}}{other}{{{{ end }}}}" if known else other
    return f'{{{{ if and $why (ne $why "{fault.kind}") }}}} Cause: {words}.{{{{ end }}}}'
