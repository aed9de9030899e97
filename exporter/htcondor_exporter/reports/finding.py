"""A finding: an incident and its consequences, told as one, for one reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from htcondor_exporter.faults.fault import INFO, Severity
from htcondor_exporter.incidents.incident import MAX_EVIDENCE, QUIET, RECOVERED, SUPERSEDED, UNKNOWN, Culprit, Incident
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import duration, shown

_MAX_TOLD, _MAX_IN_FULL = 5, 2
# These say where a fault is or what it cost, so their own words are kept under their cause's.
_TOLD_IN_FULL = ("crash_loop", "hold", "bad_access_point", "start_failed")
ENDINGS = {
    RECOVERED: "the logs show it working again",
    QUIET: "nothing more of it was logged",
    SUPERSEDED: "later lines showed it to be part of another incident",
    UNKNOWN: "the logs do not show how it ended",
}


@dataclass
class Finding:
    incident: Incident  # Its words are not for any reader yet.
    title: str
    shows: str  # What the logs show.
    likely: str
    advice: str
    culprits: list[Culprit]
    jobs: list[str]
    covers: list[str]  # The other kinds of fault that it is a case of, or that follow from it.
    evidence: list[Line]
    lost_seconds: int
    lost_core_seconds: int
    lost_bytes: int
    consequences: list[Incident] = field(default_factory=list)

    @property
    def summary(self) -> str:
        incident = self.incident
        if not incident.end_reason:
            return self.shows
        length = incident.ended - incident.began
        after = f" after {duration(length)}" if incident.began and length > 0 else ""
        held = " Held jobs stay held until they are released." * ("condor_release" in incident.advice)
        return f"{self.shows} It is over{after}: {ENDINGS[incident.end_reason]}.{held}"

    @property
    def kind(self) -> str:
        return self.incident.kind

    @property
    def severity(self) -> Severity:
        return self.incident.severity

    @property
    def count(self) -> int:
        return self.incident.count

    @property
    def first(self) -> int:
        return self.incident.began

    @property
    def last(self) -> int:
        incident = self.incident
        return max(incident.last, incident.ended) if incident.lasting else incident.last


def families(incidents: Iterable[Incident]) -> list[tuple[Incident, list[Incident]]]:
    """Each incident whose cause is not among them, with its consequences. The worst come first."""
    by_id, effects = {incident.id: incident for incident in incidents}, defaultdict(list)
    for incident in by_id.values():
        top = incident
        while top.caused_by in by_id:
            top = by_id[top.caused_by]
        effects[top.id].append(incident)
    tops = sorted((by_id[top] for top in effects), key=lambda top: top.rank)
    return [(top, sorted((e for e in effects[top.id] if e is not top), key=lambda e: e.rank)) for top in tops]


def told(incident: Incident, effects: Sequence[Incident], names: bool) -> Finding:
    """Without `names`, its words name no user and quote no log. Its evidence still does."""
    family = (incident, *effects)
    known = {kind for each in family for kind in each.covers}
    untold = [each for each in effects if each.kind not in known and each.kind != "transfer_failed"]
    in_full = [each for each in untold if each.kind in _TOLD_IN_FULL and each.severity != INFO][:_MAX_IN_FULL]
    summary = [incident.summary, *(f"With it: {_in_a_sentence(each.summary)}" for each in in_full)]
    titles = list(dict.fromkeys(_in_a_sentence(each.title) for each in untold if each not in in_full))
    if titles:
        more = f"; and {len(titles) - _MAX_TOLD} more" if len(titles) > _MAX_TOLD else ""
        summary.append(f"With it: {'; '.join(titles[:_MAX_TOLD])}{more}.")
    advice = " ".join(dict.fromkeys(each.advice for each in (incident, *in_full) if each.advice))
    lines = dict.fromkeys([*incident.evidence, *(line for each in untold for line in each.evidence[:1])])
    return Finding(
        incident,
        shown(f"{incident.host}: {incident.title}" if incident.host else incident.title, names),
        shown(" ".join(summary), names),
        shown(incident.likely, names),
        shown(advice, names),
        [each for each in incident.culprits if names or each.kind != "user"],
        next((each.jobs for each in family if each.jobs), []),
        list(dict.fromkeys([*incident.covers, *(kind for each in effects for kind in (each.kind, *each.covers))])),
        list(lines)[:MAX_EVIDENCE],
        sum(each.lost_seconds for each in family),
        sum(each.lost_core_seconds for each in family),
        sum(each.lost_bytes for each in family),
        list(effects),
    )


def _in_a_sentence(text: str) -> str:
    """A name such as DAGMan keeps its capital."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]
