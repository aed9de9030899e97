"""The observations that may still change an incident."""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from htcondor_exporter.blame.causes import ACCESS_POINT, PLANNED, POLICY, UNCLEAR
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.observations.activity import Activity, Minutes
from htcondor_exporter.observations.episodes import Patience, Witness, episodes
from htcondor_exporter.observations.observation import JOB, Key, Observation
from htcondor_exporter.parsing.events import Line, Origin

ERROR, FAILED_RUNS, CONDITION = "error", "runs", "condition"
IDLE_REMOVAL, HELD_REMOVAL, RESTARTED_JOB = "idle_removal", "held_removal", "restarted_job"
DISCONNECTED = "disconnected"
MAX_KEYS = 500  # Of one kind, except:
_ROOMIER = {FAILED_RUNS: 50_000, "crash": 10_000, RESTARTED_JOB: 10_000}
_MAX_MINUTES = 120  # Of one key, before the older half is added up.
_WRONG_DATE_SECONDS, _WEEK = 120, 7 * 86400
_RESTART_SECONDS = 12 * 3600  # A job may wait so long in the queue between two runs.
# These kinds end only when the logs show it. An episode of any other is also over after a quiet time.
_LASTING = frozenset(("crash", "start_failed", "grid", CONDITION, "setting"))
# Each time that these happened matters, so they are never added up.
_MARKS = frozenset(("start", "stop", "reload", "master_death", "unclean_start", "complaint", "silence"))


class Condition(NamedTuple):
    """Something that is wrong for a while, and shows in no one line."""

    kind: str  # Of fault.
    subject: str
    since: int
    anchor: int = 0  # Tells it from earlier ones, where `since` depends on more than the logs' lines.
    facts: tuple[str, ...] = ()
    line: Line | None = None


class ObservedState(Struct):
    parts: dict[str, dict[Any, dict[int, Observation]]] = {}  # By kind, then `Key`, then the minute of `first`.
    activity: Minutes = {}
    handed_over: int = 0  # It has the bad runs that ended before this time. Later ones are read from their table.


class Observations:
    def __init__(self, state: ObservedState, faults: Faults) -> None:
        self.activity = Activity(state.activity)
        self.changed: set[tuple[Key, int]] = set()  # Until they are saved.
        self.version = 0  # Rises with every change.
        self.now = math.inf
        self._parts: dict[str, dict[Key, dict[int, Observation]]] = state.parts
        self._state = state
        self._faults = faults
        self._episodes: dict[Key, list[Observation]] = {}
        self._latest: dict[Key, Observation] = {}
        self._room: dict[Key, int] = {}

    @property
    def handed_over(self) -> int:
        return self._state.handed_over

    @handed_over.setter
    def handed_over(self, time: int) -> None:
        self._state.handed_over = time

    def note(self, kind: str, subject: Iterable[str], origin: Origin, job: str = "") -> Observation:
        """Counts one more time. The caller may add facts to the result, but must not keep it."""
        at = origin.at if origin.at <= self.now + _WRONG_DATE_SECONDS else int(self.now)
        part = self.part((kind, *subject), at)
        part.happened(at, origin.pid, origin.line)
        part.recovered = 0
        if job:
            part.name(job, JOB)
        return part

    def part(self, key: Key, at: int) -> Observation:
        """The one for this minute, to be changed."""
        keys, minute = self._parts.setdefault(key[0], {}), at // 60
        if (parts := keys.get(key)) is None:
            self._make_room(keys, _ROOMIER.get(key[0], MAX_KEYS))
            parts = keys[key] = {}
        if (part := parts.get(minute)) is None:
            if len(parts) >= self._room.get(key, _MAX_MINUTES) and key[0] != FAILED_RUNS:
                self.add_up(key, sorted(parts)[-_MAX_MINUTES // 2] * 60)
                self._room[key] = len(parts) + max(_MAX_MINUTES, len(parts)) // 2
            part = parts[minute] = Observation(key[0], key[1:], at, at)
        self._latest[key] = part
        self._change(key, minute)
        return part

    def latest(self, kind: str, *subject: str) -> Observation | None:
        """What was noted last of it, to be changed."""
        key = (kind, *subject)
        if not (parts := self._parts.get(kind, {}).get(key)):
            return None
        part = self._latest.get(key) or parts[max(parts)]
        self._change(key, part.first // 60)
        return part

    def recovered(self, kind: str, subject: Iterable[str], at: int) -> None:
        if (part := self.latest(kind, *subject)) and not part.recovered:
            part.recovered = max(at, part.last)

    def condition(self, condition: Condition, over: int = 0) -> Key:
        """Notes that it holds, or that it did until the time `over`."""
        key = (CONDITION, condition.kind, condition.subject, str(condition.anchor or condition.since))
        if not (parts := self.parts(key)):
            self.part(key, condition.since).happened(condition.since, line=condition.line)
            parts = self.parts(key)
        if (parts[0].recovered, parts[0].facts) != (over, facts := dict.fromkeys(condition.facts, "yes")):
            part = self.part(key, parts[0].first)
            part.last, part.recovered, part.facts = max(over, part.first), over, facts
        return key

    def take_back(self, kind: str, *subject: str) -> None:
        """Forgets the time that was noted last, since a later line has shown that it belongs elsewhere."""
        if (part := self.latest(kind, *subject)) and part.times and not part.last_hour:
            part.count -= 1
            del part.times[-1:], part.lines[-1:]
            part.last = max(part.times, default=part.last)
            if not part.count:
                self.forget(part)

    def keys(self, kind: str) -> Collection[Key]:
        return self._parts.setdefault(kind, {}).keys()

    def kinds(self) -> list[str]:
        """All but that of bad runs, whose episodes `FailureGroups` gives."""
        return [kind for kind in self._parts if kind != FAILED_RUNS]

    def parts(self, key: Key) -> list[Observation]:
        return [part for _, part in sorted(self._parts.get(key[0], {}).get(key, {}).items())]

    def patience(self, key: Key) -> Patience:
        if key[0] in _LASTING:
            return Patience()
        if key[0] == FAILED_RUNS:
            longer = {POLICY: _WEEK, ACCESS_POINT: 6 * 3600}.get(key[1], 0)
            return Patience(3600, by_length=longer, fades=key[1] in (POLICY, PLANNED, UNCLEAR))
        if key[0] == RESTARTED_JOB:
            return Patience(_RESTART_SECONDS, by_length=_WEEK)
        fault = self._faults.get(key[1]) if key[0] == ERROR else None
        return Patience(fault.quiet if fault else 3600, by_pace=True)

    def episodes(self, kind: str, *subject: str) -> Iterator[Observation]:
        """Of every key that starts so. Nobody may change them."""
        for key in self.keys(kind):
            if key[1 : 1 + len(subject)] == subject:
                if key not in self._episodes:
                    parts = self.parts(key)
                    whole = parts if kind in _MARKS else episodes(parts, self.patience(key), self.activity)
                    self._episodes[key] = whole
                yield from self._episodes[key]

    def add_up(self, key: Key, before: float, witness: Witness | None = None) -> None:
        """Replaces the older minutes by their episodes."""
        old = [part for part in self.parts(key) if part.last < before]
        if key[0] not in _MARKS and any(not part.last_hour for part in old):
            parts, whole = self._parts[key[0]][key], episodes(old, self.patience(key), self.activity, witness)
            for part in old:
                del parts[part.first // 60]
                self._change(key, part.first // 60)
            for episode in whole[:-1]:
                del episode.last_hour[:-1]  # It cannot go on.
            parts.update((episode.first // 60, episode) for episode in whole)
            self._latest.pop(key, None)

    def forget(self, episode: Observation) -> None:
        key = episode.key
        parts = self._parts.get(episode.kind, {}).get(key, {})
        for minute in [minute for minute in parts if episode.first // 60 <= minute <= episode.last // 60]:
            del parts[minute]
            self._change(key, minute)
        self._latest.pop(key, None)
        if not parts:
            self._parts.get(episode.kind, {}).pop(key, None)
            self._room.pop(key, None)

    def _change(self, key: Key, minute: int) -> None:
        self.changed.add((key, minute))
        self.version += 1
        self._episodes.pop(key, None)

    def _make_room(self, keys: dict[Key, dict[int, Observation]], limit: int) -> None:
        """The rarest fifth goes, so that a flood of one-offs leaves what repeats."""
        if len(keys) >= limit:
            for key in sorted(keys, key=lambda key: sum(part.count for part in keys[key].values()))[: limit // 5]:
                for part in list(keys[key].values()):
                    self.forget(part)
