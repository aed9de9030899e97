"""Finds stored incidents: the one that an alert is about, those that hit some jobs, and a page of a long list."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.incidents.incident import OPEN, OVER, SITE, USER, Incident
from htcondor_exporter.observations.failure_groups import group_of
from htcondor_exporter.records.record import FINISHED, SUCCEEDED, Run
from htcondor_exporter.reports import sheet
from htcondor_exporter.reports.sheet import Asked, Sheet
from htcondor_exporter.storage.history import History

STATES = {"": "1", OPEN: "until IS NULL", OVER: "until NOT NULL"}
WHOSE = {SITE: f"fault != '{USER}'", USER: f"fault = '{USER}'", "all": "1"}
SERIOUS = {"": "1", "serious": f"severity != '{INFO}'"}
_NO_END = 2**62
_SORTS = {
    "ended": "until; began",
    "began": "began",
    "severity": "severity = 'critical'; severity = 'warning'; began",
    "kind": "kind; began",
    "jobs": "job_count",
    "cost": "lost_core_seconds",
}
_SLACK_SECONDS = 900  # A late line can move the beginning of an incident after its alert was sent.
_LOOK_BACK_SECONDS = 7 * 86400  # For a link that does not say when.
_SUBJECTS = ("daemon", "execute_host", "endpoint", "user")


class Filter(NamedTuple):
    since: float
    until: float
    state: str = ""
    whose: str = "all"
    severity: str = ""
    kind: str = ""
    consequences: bool = False


def listed(history: History, wanted: Filter, asked: Asked, now: float) -> Sheet[Incident]:
    """Unless another order is asked for, what is open comes first, and then what ended last."""
    where = f"{STATES[wanted.state]} AND {WHOSE[wanted.whose]} AND {SERIOUS[wanted.severity]} AND ?3 IN ('', kind)"
    where += "" if wanted.consequences else " AND caused_by = ''"
    source = f"incidents WHERE ifnull(until, {_NO_END}) >= ?1 AND began <= ?2 AND NOT withdrawn AND {where}"
    sorts = _SORTS | {"lasted": f"ifnull(until, {now:.0f}) - began"}
    page = sheet.of_query(history, source, (wanted.since, wanted.until, wanted.kind), sorts, "-ended", asked)
    return page.having(_read(history, page.rows))


def of_alert(history: History, kind: str, labels: Mapping[str, str], began: int | None, now: float) -> list[Incident]:
    """The incident that began then, even if it was withdrawn. With no time: those that are open, or else the last."""
    since, until = (
        (now - _LOOK_BACK_SECONDS, _NO_END) if began is None else (began - _SLACK_SECONDS, began + _SLACK_SECONDS)
    )
    query = "SELECT id FROM incidents WHERE (until IS NULL OR until >= ?) AND began <= ? AND instr(record, ?)"
    found = _read(history, (id for (id,) in history.rows(query, (since, until, msgspec.json.encode(kind)))))
    found = [each for each in found if kind in kinds_of(each)]
    fitting = [each for each in found if _differences(each, kind, labels) == 0]
    if began is None:
        fitting = [each for each in fitting if not each.withdrawn] or fitting
        going_on = sorted((each for each in fitting if not each.end_reason), key=lambda each: each.rank)
        return going_on or sorted(fitting, key=lambda each: each.ended)[-1:]

    def distance(incident: Incident) -> tuple[object, ...]:
        measured = any(measure.kind == kind for measure in incident.measures)
        return abs(incident.began - began), not measured, incident.withdrawn, incident.rank

    # A label such as a daemon's can leave an incident that goes on, so the right second is proof enough.
    return sorted(fitting or (each for each in found if each.began == began), key=distance)[:1]


def that_blame(history: History, kind: str, name: str, since: float) -> list[Incident]:
    """`kind` is that of a culprit."""
    query = "SELECT id FROM incidents WHERE (until IS NULL OR until >= ?) AND NOT withdrawn AND instr(record, ?)"
    found = _read(history, (id for (id,) in history.rows(query, (since, msgspec.json.encode(name)))))
    return [each for each in found if name == getattr(each, kind) or (kind, name) in (c[:2] for c in each.culprits)]


def kinds_of(incident: Incident) -> set[str]:
    return {incident.kind, *incident.covers, *(measure.kind for measure in incident.measures)}


def _differences(incident: Incident, kind: str, labels: Mapping[str, str]) -> int:
    """How many of the labels it has only other values for."""
    own = defaultdict(set)
    for measure in incident.measures:
        for name, value in measure.labels.items() if measure.kind == kind else ():
            own[name].add(value)
    for culprit in incident.culprits:
        own[culprit.kind].add(culprit.name)
    for name in _SUBJECTS:
        own[name] |= {getattr(incident, name)} - {""}
    # A value that is not fit for a label is exported as "other".
    return sum(value not in ("", "other", *own[name]) for name, value in labels.items() if own[name])


def cause_of(history: History, incident: Incident) -> Incident:
    """The first in its chain of causes and successors, which may be itself."""
    seen = {incident.id}
    while incident.caused_by not in ("", *seen) and (cause := history.incident(incident.caused_by)):
        incident = cause
        seen.add(cause.id)
    return incident


def that_hit(history: History, runs: Sequence[Run]) -> list[Incident | None]:
    """For each run, the incident that it is part of, if there is one."""
    places = defaultdict(list)
    for place, run in enumerate(runs):
        if run.outcome not in (SUCCEEDED, FINISHED):
            places[run.job].append(place)
    hits: list[Incident | None] = [None] * len(runs)
    if not places:
        return hits
    query = "SELECT id, began, until, jobs FROM incidents WHERE job_count AND NOT withdrawn"
    query += " AND (until IS NULL OR until >= ?) AND began <= ?"
    for id, began, until, jobs in history.rows(query, (min(run.ended for run in runs), max(run.ended for run in runs))):
        own = (place for job in places.keys() & zlib.decompress(jobs).decode().split() for place in places[job])
        during = [place for place in own if began <= runs[place].ended <= (until or _NO_END)]
        for incident in _read(history, [id] if during else []):
            for place in during:
                # An error that a shadow logged is only the answer if no group of runs is.
                if _is_made_of(incident, runs[place]) if incident.of_runs else not hits[place]:
                    hits[place] = incident
    return hits


def _is_made_of(incident: Incident, run: Run) -> bool:
    """Its jobs may also have failed elsewhere, or for another reason."""
    _, side, token, who = group_of(run)
    blamed = not (who and incident.culprits) or any(each.name == who for each in incident.culprits)
    return incident.subject.startswith(f"{side}:{token}:") and blamed


def _read(history: History, ids: Iterable[str]) -> list[Incident]:
    return list(filter(None, map(history.incident, ids)))
