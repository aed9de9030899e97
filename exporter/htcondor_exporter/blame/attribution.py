"""Keeps a window of recent runs, has their failures judged, and gives the gauges by user, node and endpoint."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from htcondor_exporter.blame.causes import (
    ACCESS_POINT,
    ENDPOINT,
    NODE,
    PLANNED,
    POLICY,
    RECONNECTS,
    SHARED,
    USER,
    cause_of,
    split_blame,
)
from htcondor_exporter.blame.comparison import sides
from htcondor_exporter.blame.run_window import Failure, GoodRun, RunWindow
from htcondor_exporter.blame.top_n import LastHour, Tally, largest
from htcondor_exporter.metrics.catalog import culprits as catalog
from htcondor_exporter.metrics.metric import RECENT_SECONDS
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.records.record import EXCEPTION, FINISHED, HOLD, SUCCEEDED, Hold, Run
from htcondor_exporter.settings.config import Config

Running = Callable[[], Iterable[tuple[str, str, str, int | None]]]  # The job, its owner, its node and its start.

_LIVE_SECONDS = 10
_RECHECK_SECONDS = 90
MIN_WINDOW = 2000  # So many runs stay in the window however old they are, so that sparse logs are judged too.
_BATCH = MIN_WINDOW
_MAX_PASSES = 30_000
_MAX_FAILURES = 4000
_MAX_OF_ONE_KIND = 1000  # Of one cause and one user that is already blamed, so that a storm leaves room for the rest.
_MAX_CAUSES = 20


class Attribution:
    def __init__(self, config: Config, running: Running) -> None:
        # From state of format 1: by the hour and the host, the failed runs and all runs.
        self.earlier: dict[int, dict[str, list[int]]] = {}
        self._running = running
        self._users = Tally(catalog.BY_USER, config.users if config.user_names else 0)
        self._nodes = Tally(catalog.BY_HOST, config.execute_hosts)
        self._endpoints = Tally(catalog.BY_ENDPOINT, config.endpoints)
        self._named = {
            USER: (self._users, attrgetter("owner")),
            NODE: (self._nodes, attrgetter("execute_host")),
            ENDPOINT: (self._endpoints, attrgetter("endpoint")),
        }
        self._not_the_users = LastHour()
        self._nameless = {ACCESS_POINT: LastHour(), SHARED: LastHour()}
        self._successes: list[GoodRun] = []
        self._stopped: list[GoodRun] = []
        self._failures: list[Failure] = []
        self._changed: dict[int, Run] = {}
        self._new_runs = self._new_failures = self._newest = self._latest = 0
        self._judged = -math.inf

    def add(self, runs: Sequence[Run], holds: Iterable[Hold] = ()) -> None:
        """Gives each bad run the blame that its own text bears out, unless it was stored with one."""
        if self._users.shown:
            for hold in holds:
                self._users.holds.add(hold.owner, hold.at)
                self._latest = max(self._latest, hold.at)
        for start in range(0, len(runs), _BATCH):
            self._add(runs[start : start + _BATCH])
            # Half a window at a time keeps the work linear, and no run leaves the window unjudged.
            if self._new_failures >= _MAX_FAILURES / 2 or self._new_runs >= max(_BATCH, len(self._successes) / 2):
                self._judge(self._newest)

    def judge(self, now: float, force: bool = False) -> list[Run]:
        """The runs whose blame has changed. `now` is infinite in a replay, which then only judges in batches."""
        # With nothing new, the jobs that are still running become better witnesses for a while.
        recheck_due = (
            now < math.inf and self._failures and self._judged < self._failures[-1].run.ended + _RECHECK_SECONDS
        )
        waiting = self._new_runs or recheck_due
        if waiting and (force or (now < math.inf and abs(now - self._judged) >= _LIVE_SECONDS)):
            self._judge(now if now < math.inf else self._newest)
        changed, self._changed = self._changed, {}
        return list(changed.values())

    def gauges(self, now: float) -> Iterator[Sample]:
        if now > self._latest + 2 * RECENT_SECONDS and not self.earlier:  # A backfill asks for every idle minute.
            return
        for tally in (self._users, self._endpoints):
            if tally.shown:
                yield from tally.gauges(now)
        if self._nodes.shown:
            yield from self._node_gauges(now)
        for side, metric in ((ACCESS_POINT, catalog.ACCESS_POINT_BLAMED), (SHARED, catalog.SHARED_BLAMED)):
            totals = self._nameless[side].totals(now)
            yield from ((metric, (cause,), totals[cause]) for cause in largest(totals, _MAX_CAUSES))

    def _node_gauges(self, now: float) -> Iterator[Sample]:
        failed: Counter[str] = Counter(self._not_the_users.totals(now))
        earlier_runs: Counter[str] = Counter()
        for hour, hosts in self.earlier.items():
            for host, counts in hosts.items() if hour >= now // 3600 - 1 else ():
                failed[host] += counts[0]
                earlier_runs[host] += counts[1]
        for metric, labels, value in self._nodes.gauges(now, [failed]):
            if metric is catalog.HOST_RUNS:
                yield catalog.HOST_FAILURES, labels, failed[labels[0]]
                value += earlier_runs[labels[0]]
            yield metric, labels, value

    def _add(self, runs: Sequence[Run]) -> None:
        remember, minute = self._successes.append, -1
        users: dict[str, int] = {}
        nodes: dict[str, int] = {}
        for run in runs:
            ended, owner, node = run.ended, run.owner, run.execute_host
            if ended // 60 != minute:
                minute, users, nodes = ended // 60, self._users.runs.minute(ended), self._nodes.runs.minute(ended)
                self._latest = max(self._latest, ended)
            users[owner] = users.get(owner, 0) + 1
            nodes[node] = nodes.get(node, 0) + 1
            if run.outcome == SUCCEEDED:
                remember((run.started or ended, ended, node, owner, run.job))
            elif run.outcome != FINISHED:  # Which has no exit code, and so proves nothing.
                self._add_bad(run)
        self._new_runs += len(runs)
        self._newest = max(run.ended for run in runs[-50:])

    def _add_bad(self, run: Run) -> None:
        cause, at = cause_of(run), run.ended
        side, token = split_blame(run.blame)
        if token != cause.token:
            side, run.blame = cause.side, cause.blame
            self._changed[id(run)] = run
        if run.endpoint:
            self._endpoints.runs.add(run.endpoint, at)
        lost = run.lost_seconds or 0
        for tally, name in ((self._users, run.owner), (self._nodes, run.execute_host), (self._endpoints, run.endpoint)):
            if not (name and tally.shown):
                continue
            tally.failures.add(name, at, side != PLANNED)
            if run.outcome == HOLD and tally is not self._users:  # A user's holds are counted with the idle ones.
                tally.holds.add(name, at)
            if lost:
                tally.lost_seconds.add(name, at, lost)
                tally.lost_core_seconds.add(name, at, lost * (run.cpus or 1))
        self._count_blame(run, side, cause.token, 1)
        if not cause.settled:
            self._failures.append(Failure.of(run, cause, side))
            self._new_failures += 1
        elif side in (PLANNED, POLICY) and run.started and run.executed is not False:
            self._stopped.append((run.started, at, run.execute_host, run.owner, run.job))

    def _count_blame(self, run: Run, side: str, token: str, amount: int) -> None:
        if side in self._nameless:
            self._nameless[side].add(token, run.ended, amount)
        elif side in self._named:
            tally, name_of = self._named[side]
            if (name := name_of(run)) and tally.shown:
                tally.blamed.add(f"{token} {name}", run.ended, amount)
        broke = (
            run.outcome == EXCEPTION or token in RECONNECTS or (run.outcome == HOLD and run.fault not in (USER, POLICY))
        )
        if side == NODE or (broke and side not in (USER, POLICY, PLANNED)):
            self._not_the_users.add(run.execute_host, run.ended, amount)

    def _judge(self, now: float) -> None:
        def unfinished() -> Iterator[GoodRun]:
            yield from self._stopped
            for job, owner, node, started in self._running():
                if started and node:
                    yield started, int(now), node, owner, job

        if self._failures:
            for failure, side in sides(RunWindow(self._failures, self._successes, unfinished)).items():
                if side != failure.side:
                    run, token = failure.run, failure.cause.token
                    self._count_blame(run, failure.side, token, -1)
                    self._count_blame(run, side, token, 1)
                    failure.side, run.blame = side, f"{side}:{token}"
                    self._changed[id(run)] = run
        self._judged, self._new_runs, self._new_failures = now, 0, 0
        self._forget()

    def _forget(self) -> None:
        """Successes and failures leave together, or what stayed would look better or worse than it was."""
        successes, failures = self._successes, self._thinned()
        oldest: float = -math.inf
        if len(successes) > _BATCH:
            oldest = min(self._newest - RECENT_SECONDS, successes[-_BATCH][1])
        if len(successes) > _MAX_PASSES:
            oldest = max(oldest, successes[-_MAX_PASSES][1])
        if len(failures) > _MAX_FAILURES:
            oldest = max(oldest, failures[-_MAX_FAILURES].run.ended)
        if oldest > -math.inf:
            self._successes = [each for each in successes[-_MAX_PASSES:] if each[1] >= oldest]
        self._failures = [each for each in failures[-_MAX_FAILURES:] if each.run.ended >= oldest]
        del self._stopped[:-_BATCH]

    def _thinned(self) -> list[Failure]:
        if len(self._failures) <= _MAX_FAILURES / 2:
            return self._failures
        seen: Counter[object] = Counter()
        kept = []
        for failure in reversed(self._failures):
            if failure.side == failure.cause.side == USER:
                seen[kind := (failure.party, failure.cause.token)] += 1
                if seen[kind] > _MAX_OF_ONE_KIND:
                    continue
            kept.append(failure)
        return kept[::-1]
