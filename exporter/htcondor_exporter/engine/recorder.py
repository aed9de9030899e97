"""Runs the detectors, and hands on each incident that is new or has changed.

Incidents are worked out afresh from the observations, so a replay that does it once at the end gets the same ones as
`serve`, which does it as the logs grow. Hours after an incident has ended its observations are forgotten, and its
record is final.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import structs

from htcondor_exporter.blame.causes import is_own_ending
from htcondor_exporter.detectors import errors, single_jobs
from htcondor_exporter.detectors.jobs import JobIncidents
from htcondor_exporter.detectors.registry import DETECTORS
from htcondor_exporter.detectors.situation import Situation
from htcondor_exporter.incidents import links
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import SUPERSEDED, UNKNOWN, USER, Incident
from htcondor_exporter.observations.activity import DAY_SECONDS
from htcondor_exporter.observations.episodes import quiet_at
from htcondor_exporter.observations.failure_groups import FailureGroups
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import CONDITION, FAILED_RUNS, RESTARTED_JOB, Condition
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.storage.checkpoint import Leftover, PipelineState
from htcondor_exporter.storage.history import History, Stored
from htcondor_exporter.trackers.base import Context, trim

MEMORY_SECONDS = 6 * 3600  # For so long, a late line or a change of blame can still amend an incident.
_TIDY_SECONDS = 600
_ADDED_UP_SECONDS = 1800
_BLAME_SECONDS = 90  # A bad node's first failures look like a user's, until other nodes' runs have ended.
_MANY, _REST_SECONDS = 30, 5  # With so many incidents, they are worked out only so often.
_MAX_SUBJECTS = 3000
_BATCH = 2000
_MAX_LEFTOVERS = 40
_LEFTOVER_SECONDS = 7 * 86400
_KEPT_MARKS = ("start", "stop", "reload")  # The latest of each says how things stand, however old it is.
_MANY_JOBS = 20_000  # Incidents that have hit so many take as long to work out as many incidents do.


class Recorder:
    def __init__(self, state: PipelineState, context: Context, memory: int = MEMORY_SECONDS) -> None:
        self.groups = FailureGroups(context.observations)
        self.incidents: dict[str, Incident] = {}  # Those that may still change.
        self._leftovers: list[Observation] = []  # Errors that are not understood, and in no incident.
        self._state = state
        self._context = context
        self._memory = memory
        self._of_jobs = JobIncidents()
        self._jobs: dict[str, list[str]] = {}
        self._version = -1
        self._worked_at = self._tidied_at = -math.inf
        self._waiting = False

    def resume(self, history: History) -> Iterator[bool]:
        """After a restart, takes back what may still change. A state that has no incidents yet gives all its runs.

        It yields after each batch."""
        observations = self._context.observations
        since, counted = observations.handed_over, bool(observations.activity.minutes)
        holds = deque(history.holds("at >= ? AND NOT ended_run ORDER BY at", (since,)))
        runs = history.runs("ended >= ? ORDER BY ended", (since,))
        while batch := list(islice(runs, _BATCH)):
            due = [holds.popleft() for _ in range(sum(hold.at <= batch[-1].ended for hold in islice(holds, _BATCH)))]
            self.groups.add(batch, due, again=counted)
            self.groups.make_room()
            yield True
        self.groups.add([], holds)
        unsettled = filter(None, map(history.incident, self._state.unsettled_incidents))
        self.incidents = {each.id: each for each in (*unsettled, *history.incidents(only_open=True))}

    def advance(self, now: int, conditions: Iterable[Condition], final: bool = False) -> list[Stored]:
        """The logs are read up to `now`. With `final`, they end there."""
        observations = self._context.observations
        holding = {observations.condition(condition) for condition in conditions}
        for seen in list(observations.episodes(CONDITION)):
            if not seen.recovered and seen.key not in holding:
                part = observations.part(seen.key, seen.first)
                part.last = part.recovered = max(now, seen.first)
        tidy = not final and abs(now - self._tidied_at) >= _TIDY_SECONDS
        going_on = self._waiting or any(not each.end_reason for each in self.incidents.values())
        news = observations.version != self._version or (going_on and now != self._worked_at)
        costly = len(self.incidents) >= _MANY or sum(map(len, self._jobs.values())) >= _MANY_JOBS
        resting = costly and abs(now - self._worked_at) < _REST_SECONDS
        if not (final or tidy or (news and not resting)):
            return []
        if tidy:
            self._add_up(now)
        situation = Situation(self._context.faults, now, self._state, observations, self._context.source)
        found = [each for detect in (*DETECTORS, *single_jobs.DETECTORS) for each in detect(situation)]
        found += self._of_jobs(situation, self.groups.episodes())
        self._waiting = not final and any(_too_early(each.incident, now) for each in found)
        found = [each for each in found if final or not _too_early(each.incident, now)]
        incidents = links.linked(found, situation.faults, self._state.final_incidents)
        changed = list(self._changes(found, incidents, now))
        explained = {id(seen) for each in found for seen in each.explains}
        self._leftovers = [error for error in errors.leftovers(situation) if id(error) not in explained]
        self._state.leftovers = [
            Leftover(error.subject[0], error.count, error.last, error.facts.get("message", ""), _last_line(error))
            for error in sorted(self._leftovers, key=lambda error: ("marked" not in error.facts, -error.last))
        ][:_MAX_LEFTOVERS]
        for error, fault in islice(errors.too_rare(situation), _MAX_LEFTOVERS if final and not found else 0):
            rare = Leftover(error.subject[1], error.count, error.last, "", _last_line(error), fault.summary)
            self._state.leftovers.append(rare)
        if tidy:
            self._forget(found, incidents, now)
        self._state.unsettled_incidents = sorted(self.incidents)
        self._version, self._worked_at = observations.version, now
        return changed

    def _changes(self, found: Sequence[Found], incidents: Sequence[Incident], now: int) -> Iterator[Stored]:
        before, self.incidents = self.incidents, {incident.id: incident for incident in incidents}
        jobs_before, self._jobs = self._jobs, {each.id: own.jobs for own, each in zip(found, incidents, strict=True)}
        for incident in incidents:
            if incident != before.get(incident.id):
                yield Stored(incident, self._jobs[incident.id])
        for gone in (incident for incident in before.values() if incident.id not in self.incidents):
            jobs = jobs_before.get(gone.id, gone.jobs)
            alike = (each for each in incidents if each.began <= gone.last + 60 and gone.began <= each.last + 60)
            successor = next((each.id for each in alike if self._takes_over(each, gone)), "")
            ending = {"ended": gone.ended or now, "end_reason": SUPERSEDED if successor else UNKNOWN}
            yield Stored(structs.replace(gone, withdrawn=True, caused_by=successor, advice="", **ending), jobs)

    def _takes_over(self, incident: Incident, gone: Incident) -> bool:
        same = incident.subject == gone.subject or (incident.kind, incident.daemon) == (gone.kind, gone.daemon or None)
        return same or not set(gone.jobs).isdisjoint(self._jobs[incident.id])

    def _add_up(self, now: int) -> None:
        observations, self._tidied_at = self._context.observations, now
        observations.handed_over = min(observations.handed_over, now)  # The clock may have been ahead.
        self.groups.hand_over(min(now, max(self._state.last_record.values(), default=now) + 3600) - self._memory)
        for kind in observations.kinds():
            for key in list(observations.keys(kind)):
                observations.add_up(key, now - _ADDED_UP_SECONDS)

    def _forget(self, found: Sequence[Found], incidents: Sequence[Incident], now: int) -> None:
        """A cause and its consequences go together, or what stayed would come back as an incident of its own."""
        observations, latest = self._context.observations, self._state.final_incidents
        families = defaultdict(list)
        for own, incident in zip(found, incidents, strict=True):
            top = incident
            while top.caused_by:
                top = self.incidents[top.caused_by]
            families[top.id].append((own, incident))
        before, kept, final = now - self._memory, set[int](), []
        for family in families.values():
            runs = [seen.last for own, _ in family for seen in own.made_of if seen.kind == FAILED_RUNS]
            over = all(each.end_reason and max(each.ended, each.last) < before for _, each in family)
            if over and max(runs, default=0) < observations.handed_over:
                final += family
            else:
                kept.update(id(seen) for own, _ in family for seen in (*own.made_of, *own.explains))
        unused = [seen for kind in observations.kinds() for seen in observations.episodes(kind)]
        unused = [seen for seen in unused if id(seen) not in kept and self._is_stale(seen, before)]
        for seen in (*unused, *(seen for own, _ in final for seen in own.made_of)):
            observations.forget(seen)
        for _, incident in sorted(final, key=lambda pair: pair[1].began):
            del self.incidents[incident.id]
            latest.pop(incident.subject, None)
            latest[incident.subject] = incident.id
        trim(latest, _MAX_SUBJECTS)
        self.groups.forgotten()
        observations.activity.forget(observations.handed_over - DAY_SECONDS)

    def _is_stale(self, seen: Observation, before: int) -> bool:
        if seen.kind in _KEPT_MARKS and seen is self._context.observations.parts(seen.key)[-1]:
            return False
        if seen.kind == CONDITION and not seen.recovered:
            return False
        if seen.kind == RESTARTED_JOB and not seen.recovered:
            return quiet_at(seen, self._context.observations.patience(seen.key)) < before
        if seen.kind == "unknown" and any(seen is error for error in self._leftovers):
            return seen.last < before - _LEFTOVER_SECONDS
        # What only gives context outlasts what it is the context of.
        return seen.last < before - (2 * 3600 if seen.kind in _KEPT_MARKS else 0)


def _last_line(error: Observation) -> Line | None:
    return error.lines[-1] if error.lines else None


def _too_early(incident: Incident, now: int) -> bool:
    return incident.fault == USER and is_own_ending(incident.why) and 0 <= now - incident.began < _BLAME_SECONDS
