"""Sorts bad runs and idle jobs' holds into groups, by whose doing they were and their cause.

A run's blame can change while later runs are compared with it. So the latest runs are kept themselves, and only then
handed to the store as observations.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from htcondor_exporter.blame import causes
from htcondor_exporter.blame.causes import ENDPOINT, NODE, NODE_LOST, UNCLEAR, USER, is_own_ending, split_blame
from htcondor_exporter.blame.wording import blame_of_hold
from htcondor_exporter.observations import activity
from htcondor_exporter.observations.background import is_background, may_grow
from htcondor_exporter.observations.episodes import episodes, quiet_at
from htcondor_exporter.observations.good_runs import GoodRuns, Success
from htcondor_exporter.observations.observation import JOB, MAX_TIMES, Key, Observation, add_to
from htcondor_exporter.observations.recovery import Recovery
from htcondor_exporter.observations.store import FAILED_RUNS, RESTARTED_JOB, Observations
from htcondor_exporter.parsing.events import Origin
from htcondor_exporter.records.record import FAILED, FINISHED, GLIDEIN_ENDED, HOLD, REMOVED, SUCCEEDED, Hold, Run

_MAX_BAD, _MAX_GOOD = 8000, 40_000  # Beyond these, the older half is handed over.
_SITE_SIDES = (NODE, ENDPOINT, causes.ACCESS_POINT, causes.SHARED)
_QUICK_SECONDS, _LONG_SECONDS = 60, 1800
_NODE_STOPPED = (1013, 1014)  # Its startd was shut down, or drained.
_WATCHED_SECONDS = 6 * 3600
_REACH_SECONDS = 1800  # A change can move the start of an episode that began so much earlier.


def group_of(run: Run) -> Key:
    """The side, the cause, and the node, server or user. All that goes wrong on one node or server is one group."""
    side, token = split_blame(run.blame)
    if side in (NODE, ENDPOINT):
        who = run.execute_host if side == NODE else run.endpoint
        return FAILED_RUNS, side, "" if who and token not in NODE_LOST else token, who
    if side == USER or (side == UNCLEAR and is_own_ending(token)):
        return FAILED_RUNS, USER, token, run.owner
    return FAILED_RUNS, side, token, ""


def lost_core_seconds(run: Run) -> int:
    """A job that the site made fail has lost its run too, though it counts as done."""
    spoilt = run.outcome == FAILED and run.blame.startswith(_SITE_SIDES)
    return (max(1, run.seconds or 0) if spoilt else run.lost_seconds or 0) * (run.cpus or 1)


def lost_core_seconds_of(times: str) -> str:
    """The same in SQL, for a row that stands for `times` runs, of which all or none have a length."""
    return f"""coalesce(cpus, 1) * CASE
    WHEN outcome = '{FAILED}' AND substr(blame, 1, instr(blame, ':') - 1) IN {_SITE_SIDES}
        THEN max({times}, coalesce(seconds, 0))
    ELSE coalesce(lost_seconds, 0) END"""


LOST_CORE_SECONDS = lost_core_seconds_of("1")


def as_run(hold: Hold) -> Run:
    """A hold that met an idle job passes for a run with a negative id."""
    run = Run(hold.job, hold.at, HOLD, hold.owner, code=hold.code, subcode=hold.subcode, fault=hold.fault)
    run.detail, run.evidence, run.id = hold.detail, hold.evidence, -hold.id - 1
    run.blame = blame_of_hold(hold.code, hold.subcode, hold.detail, hold.fault)
    return run


class FailureGroups:
    def __init__(self, store: Observations) -> None:
        self._store = store
        self._good = GoodRuns()
        self._recovery = Recovery(self._good, store.activity)
        self._runs: dict[Key, dict[int, dict[int, Run]]] = {}  # Then by minute and id.
        self._group: dict[int, Key] = {}  # By id.
        self._parts: dict[tuple[Key, int], Observation] = {}
        self._episodes: dict[Key, list[Observation]] = {}
        self._serious: dict[Key, list[Observation]] = {}  # Those of them that are more than stray errors.
        self._stale: dict[Key, float] = {}  # From when on a group's episodes must be worked out again.
        self.forgotten()

    def add(self, runs: Sequence[Run], holds: Iterable[Hold], again: bool = False) -> None:
        """`again`: they were added before a restart."""
        before = len(self._good.all)
        self._good.add(runs)
        if self._serious and len(self._good.all) > before:
            self._heed(self._good.all[before:])
        if not again:
            self._count(runs)
        for run in (*(run for run in runs if run.outcome != SUCCEEDED), *(as_run(h) for h in holds if not h.ended_run)):
            if run.outcome != FINISHED and run.blame != GLIDEIN_ENDED:
                self._place(run)

    def blamed_anew(self, runs: Iterable[Run]) -> None:
        for run in runs:
            if key := self._group.get(run.id):
                del self._runs[key][run.ended // 60][run.id]
                self._change(key, run.ended // 60)
                self._place(run)

    def episodes(self) -> Iterator[Observation]:
        """Those that are more than stray errors. Nobody may change them."""
        stale, self._stale = self._stale, {}
        for key, since in stale.items():
            self._episodes[key] = self._episodes_of(key, since)
            self._serious[key] = [episode for episode in self._episodes[key] if not is_background(episode)]
            for kept in (self._episodes, self._serious):
                if not kept[key]:
                    del kept[key]
        for key in sorted(self._serious):
            yield from self._serious[key]

    def _episodes_of(self, key: Key, since: float) -> list[Observation]:
        """An episode that has not changed stays the same object, so that its incident need not be worded again."""
        known = self._episodes.get(key, [])
        kept = max(0, sum(episode.first < since - _REACH_SECONDS for episode in known) - 1)
        start = known[kept].first if kept else 0
        parts = [part for part in (*self._store.parts(key), *self._parts_of(key, start // 60)) if part.first >= start]
        parts.sort(key=lambda part: part.first)
        if kept and parts:
            parts[0] = structs.replace(parts[0], relapses=known[kept].relapses, longest_pause=known[kept].longest_pause)
        found = episodes(parts, self._store.patience(key), self._store.activity, self._recovery.look)
        before = {episode.first: episode for episode in known[kept:]}
        return known[:kept] + [old if (old := before.get(new.first)) and old == new else new for new in found]

    def _heed(self, good: list[Success]) -> None:
        """Marks the episodes of which these runs may say something."""
        first, nodes = min(good)[0], {node for _, _, node, _, _ in good}
        clusters = {job.partition(".")[0] for *_, job in good}
        for key, found in self._serious.items():
            for episode in found:
                related = key[3] in nodes or not clusters.isdisjoint(episode.named("cluster"))
                if related or first <= episode.last or may_grow(episode, first):
                    self._stale[key] = min(self._stale.get(key, math.inf), episode.first)
                    self._store.version += 1
                    break

    def forgotten(self) -> None:
        """The store has lost some episodes."""
        self._stale = dict.fromkeys((*self._episodes, *self._store.keys(FAILED_RUNS), *self._runs), -math.inf)

    def make_room(self) -> None:
        if len(self._group) > _MAX_BAD:
            minutes = sorted(minute for group in self._runs.values() for minute, runs in group.items() for _ in runs)
            self.hand_over(minutes[len(minutes) // 2] * 60 + 60)
        if len(self._good.all) > _MAX_GOOD:
            self.hand_over(sorted(run[0] for run in self._good.all)[-_MAX_GOOD // 2] + 60)

    def hand_over(self, before: float) -> None:
        """The runs that ended before this time keep the blame that they have."""
        store, last = self._store, int(before) // 60 - 1
        self._store.handed_over = max(self._store.handed_over, (last + 1) * 60)
        for key, minutes in list(self._runs.items()):
            for part in self._parts_of(key, 0, last):
                store.part(key, part.first).add(part)
            for minute in [minute for minute in minutes if minute <= last]:
                self._parts.pop((key, minute), None)
                for number in minutes.pop(minute):
                    del self._group[number]
            if not minutes:
                del self._runs[key]
        for key in list(store.keys(FAILED_RUNS)):
            self._add_up(key)
        self._good.forget(self._store.handed_over)
        self.forgotten()

    def _add_up(self, key: Key) -> None:
        """What good runs showed is written down before they are forgotten. Strays go once nothing can join them."""
        store = self._store
        then = next((part.first for part in self._parts_of(key)), math.inf)
        store.add_up(
            key, self._store.handed_over, lambda episode, until: self._recovery.look(episode, min(until, then))
        )
        kept = store.parts(key)
        if not is_background(kept[-1]) and kept[-1].last > self._store.handed_over - _WATCHED_SECONDS:
            self._recovery.look(store.part(key, kept[-1].first), then)
        for episode in filter(is_background, kept):
            if quiet_at(episode, store.patience(key)) < self._store.handed_over - 3600:
                store.forget(episode)

    def _count(self, runs: Sequence[Run]) -> None:
        counts, seconds = Counter(run.ended // 60 for run in runs), dict[int, int]()
        restarted = self._store.keys(RESTARTED_JOB)
        for run in runs:
            seconds[run.ended // 60] = seconds.get(run.ended // 60, 0) + (run.seconds or 0)
            if run.retried and run.outcome == SUCCEEDED and (run.seconds or 0) < _QUICK_SECONDS:
                self._store.note("repeated_job", [run.job], Origin(run.ended, ""), run.job)
            if (run.blame == GLIDEIN_ENDED or run.code in _NODE_STOPPED) and (run.lost_seconds or 0) >= _LONG_SECONDS:
                self._note_restart(run)
            elif restarted and run.outcome in (SUCCEEDED, FAILED, REMOVED) and (RESTARTED_JOB, run.job) in restarted:
                self._store.recovered(RESTARTED_JOB, [run.job], run.ended)
        for minute, count in counts.items():
            self._store.activity.add(activity.RUNS, minute * 60, count)
            self._store.activity.add(activity.RUN_SECONDS, minute * 60, seconds[minute])

    def _note_restart(self, run: Run) -> None:
        seen = self._store.note(RESTARTED_JOB, [run.job], Origin(run.ended, ""), run.job)
        seen.lasted(run.seconds or 0)
        seen.show(run.evidence[-1:])
        seen.facts["owner"] = run.owner
        if run.blame != GLIDEIN_ENDED:
            seen.facts["stopped"] = "yes"
        add_to(seen.sums, {"lost_seconds": run.lost_seconds or 0, "lost_core_seconds": lost_core_seconds(run)})

    def _place(self, run: Run) -> None:
        run.blame = run.blame or causes.cause_of(run).blame
        key, minute = group_of(run), run.ended // 60
        if run.ended < self._store.handed_over:
            self._store.part(key, run.ended).add(_observe(key, [run]))
        else:
            self._runs.setdefault(key, {}).setdefault(minute, {})[run.id] = run
            self._group[run.id] = key
        self._change(key, minute)

    def _change(self, key: Key, minute: int) -> None:
        self._parts.pop((key, minute), None)
        self._stale[key] = min(self._stale.get(key, math.inf), minute * 60)
        self._store.version += 1

    def _parts_of(self, key: Key, first_minute: int = 0, last_minute: float = math.inf) -> Iterator[Observation]:
        for minute, runs in sorted(self._runs.get(key, {}).items()):
            if runs and first_minute <= minute <= last_minute:
                if (key, minute) not in self._parts:
                    self._parts[key, minute] = _observe(key, runs.values())
                yield self._parts[key, minute]


def _observe(key: Key, given: Iterable[Run]) -> Observation:
    runs = sorted(given, key=lambda run: (run.ended, run.job))
    part = Observation(key[0], key[1:], runs[0].ended, runs[-1].ended, len(runs), runs=runs[:2] + runs[2:][-3:])
    part.times = [run.ended for run in runs[-MAX_TIMES:]]
    part.spans = [-1 if run.seconds is None else run.seconds for run in runs[-MAX_TIMES:]]
    sums, names = part.sums, part.names
    for run in runs:
        side, _, token = run.blame.partition(":")
        code = "" if run.code is None else f"{run.code}/{'' if run.subcode is None else run.subcode}"
        for column, name in (
            (JOB, run.job),
            ("cluster", run.job.partition(".")[0]),
            ("owner", run.owner),
            ("execute_host", run.execute_host),
            ("endpoint", run.endpoint),
            ("side", side),
            ("token", token),
            ("outcome", run.outcome),
            ("code", code),
            ("status", run.status),
        ):
            if name:
                counts = names.get(column) or names.setdefault(column, {})
                counts[name] = counts.get(name, 0) + 1
        for name, amount in (
            (run.outcome, 1),
            (f"site_holds {code}", run.outcome == HOLD and run.fault == "site"),
            ("lost_seconds", run.lost_seconds),
            ("lost_core_seconds", lost_core_seconds(run)),
            ("lost_bytes", run.discarded_bytes),
            ("output_lost", run.output_lost),
            ("acl_errors", run.acl_errors),
            ("retried", run.retried),
        ):
            if amount:
                sums[name] = sums.get(name, 0) + amount
    return part
