"""Finds the nodes on which jobs fail that do well elsewhere. docs/internals/blame.md gives the method in words.

A node is named in three steps. A CUSUM finds its bad stretches. Witnesses, the same jobs on other nodes at the same
time, must have been fine. And the stretch must be too unlikely to be chance, given how those jobs fare otherwise.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import inf, log
from operator import itemgetter
from statistics import median

from htcondor_exporter.blame import outage_edges
from htcondor_exporter.blame.causes import ENDPOINT, NODE, UNCLEAR, is_own_ending
from htcondor_exporter.blame.racks import QUICK_SECONDS, racks
from htcondor_exporter.blame.run_window import (
    END,
    EVERYBODY,
    HOST,
    JOB,
    OWNER,
    START,
    Failure,
    GoodRun,
    RunWindow,
    Unit,
    by_unit,
    cluster_unit,
    owner_unit,
)

_BREAKS = 0.7  # The share of its runs that the CUSUM takes a bad node to break.
_RECOVERED = 8  # A stretch is over when the CUSUM has fallen this far.
_RARE = 0.03  # No cluster is taken to be safer than this before it has run.
_ODDS = 7  # Chance must be e to this times less likely, for each failure that could have begun a stretch.
_MIN_JOBS = 5
_MIN_JOBS_OF_ONE_CLUSTER = 8  # Neighbouring jobs often share a mistake, and start on one node.
_MIN_JOBS_UNREACHED = 3  # Little but the node can keep one node from a server that the others reach.
_BRIEF_SECONDS, _PAUSE_SECONDS = 300, 1800
_CLEAN, _FLAKY, _MOSTLY = 0.1, 0.3, 0.8
_LUCKY_ENDS = 3
_HALVINGS = 3
_MAX_CAUSES = 20
_MAX_WITNESSES = 500
_MAX_STEPS = 1_000_000  # Spent on witnesses in one judgement. The least likely suspects wait for the next.

# When it counts, its cluster and owner, and the failure unless it was fine.
_Step = tuple[int, Unit, Unit, Failure | None]


@dataclass
class _Stretch:
    node: str
    steps: list[_Step]
    failures: list[Failure]
    score: float
    beside_an_outage: bool = False  # Then only new jobs that were fine elsewhere can tell it from the outage.


@dataclass
class _Witnesses:
    fine: int = 0
    failed: int = 0  # On the nodes that are not as bad as the suspect.
    bad_nodes: int = 0
    running_through: int = 0  # Of those that were fine, the ones that had begun before.

    @property
    def rate(self) -> float:
        return self.failed / (self.failed + self.fine) if self.failed else 0


def judge_nodes(window: RunWindow, suspects: Sequence[Failure], due: set[Failure]) -> dict[Failure, bool]:
    """True for a failure that is its node's doing, False if other nodes were no better. Absent if that is open."""
    by_token, by_node = defaultdict(list), defaultdict(list)
    for failure in suspects:
        if failure.run.execute_host:
            by_token[failure.cause.token].append(failure)
            by_node[failure.run.execute_host].append(failure)
    verdicts: dict[Failure, bool] = {}
    for failures in sorted(by_token.values(), key=len, reverse=True)[:_MAX_CAUSES]:
        counts, needed = Counter(each.run.execute_host for each in failures), _jobs_needed(failures, True)
        if any(counts[each.run.execute_host] >= needed for each in due.intersection(failures)):
            verdicts |= _Comparison(window, failures).verdicts()
    # Bad memory or a bad disk breaks each job in another way.
    left = {node: [each for each in found if not verdicts.get(each)] for node, found in by_node.items()}
    mixed = {
        node
        for node, found in left.items()
        if len(found) >= _MIN_JOBS and _are_of_every_kind(found, by_node[node]) and not due.isdisjoint(found)
    }
    if mixed:
        rest = [failure for found in left.values() for failure in found]
        verdicts |= {each: True for each, named in _Comparison(window, rest).verdicts(mixed) if named}
    return verdicts


def _are_of_every_kind(left: Sequence[Failure], all_there: Sequence[Failure]) -> bool:
    """A black hole takes so many jobs that it also meets the odd failures that any node has."""
    commonest = max(Counter(failure.cause.token for failure in all_there).values())
    return len({failure.cause.token for failure in left}) > 2 and commonest <= _MOSTLY * len(all_there)


class _Comparison:
    """Of all nodes, for one kind of failure."""

    def __init__(self, window: RunWindow, failures: Sequence[Failure]) -> None:
        self._window = window
        self._age = median(failure.run.ended - failure.started for failure in failures)
        self._quick = self._age <= QUICK_SECONDS
        self._moment = itemgetter(START if self._quick else END)
        self._failures = sorted(failures, key=self._when)
        self._on: dict[str, list[Failure]] = defaultdict(list)
        self._of: dict[Unit, list[Failure]] = defaultdict(list)
        for failure in self._failures:
            self._on[failure.run.execute_host].append(failure)
            for unit in (failure.cluster, failure.owner, EVERYBODY):
                self._of[unit].append(failure)
        # A run that has outlived the failures by far did not meet their fate.
        outlived = 2 * self._age + 10
        survivors = [each for each in window.unfinished if each[END] - each[START] >= outlived]
        self._survivors_of = by_unit(survivors)
        self._survivors_on: dict[str, list[GoodRun]] = defaultdict(list)
        for each in survivors if self._quick else ():
            self._survivors_on[each[HOST]].append(each)
        self._fine: dict[Unit, list[GoodRun]] = {}
        self._shares: dict[Unit, tuple[Counter[str], dict[str, float], float]] = {}
        self._lucky: dict[Unit, bool] = {}
        self._sick: set[str] = set()
        self._in_sick_stretches: Counter[Unit] = Counter()
        self._steps_left = _MAX_STEPS

    def verdicts(self, only: set[str] | None = None) -> Iterator[tuple[Failure, bool]]:
        stretches = [
            stretch
            for node, failures in self._on.items()
            if len(failures) >= _MIN_JOBS_UNREACHED
            for stretch in self._stretches(node, failures)
        ]
        for stretch in filter(_is_sick, stretches):
            self._sick.add(stretch.node)
            for failure in stretch.failures:
                self._in_sick_stretches.update((failure.cluster, failure.owner, EVERYBODY))
        stretches.sort(key=lambda stretch: (stretch.failures[-1].side == NODE, -stretch.score, stretch.node))
        found: dict[Failure, bool] = {}
        for stretch in stretches:
            if only is None or stretch.node in only:
                found.update(self._verdicts_in(stretch, _HALVINGS))
        if only is None:
            found |= dict.fromkeys(racks(self._window, self._failures, set(self._named(found))), True)
        if only is None and self._quick:
            self._find_edges(found)
        share = self._share_without(self._named(found))
        for failure, verdict in found.items():
            yield failure, verdict and share(failure.cluster, failure.run.execute_host) <= 0.9

    def _find_edges(self, found: dict[Failure, bool]) -> None:
        failures, good_on, good_of = self._failures, cache(self._passes_on), self._fine_runs
        share = self._share_without(named := self._named(found))
        for outage in outage_edges.outages(named):
            near = outage_edges.on_its_nodes(outage, failures, good_on)
            for failure in (*near, *outage_edges.relapses(outage, failures, good_on)):
                if share(failure.cluster, failure.run.execute_host) <= _CLEAN:
                    found[failure] = True
        for outage in outage_edges.outages(self._named(found)):
            strays = dict.fromkeys(outage_edges.strays_before(outage, good_on), False)
            proper = [each for each in outage if each not in strays]
            more = outage_edges.on_more_nodes(proper, failures, self._window, good_on, good_of)
            found |= strays | dict.fromkeys(more, True)

    def _named(self, found: dict[Failure, bool]) -> list[Failure]:
        return [each for each in self._failures if found.get(each, each.side == NODE)]

    def _share_without(self, named: Sequence[Failure]) -> Callable[[Unit, str], float]:
        return cache(partial(self._share_beyond, frozenset(each.run.execute_host for each in named)))

    def _passes_on(self, node: str) -> list[GoodRun]:
        return [*self._window.successes_on.get(node, ()), *self._survivors_on.get(node, ())]

    def _share_beyond(self, bad: frozenset[str], unit: Unit, node: str) -> float:
        """Like `_elsewhere`, without the bad nodes."""
        self._elsewhere(unit, node)
        runs, shares, total = self._shares[unit]
        left_out = [name for name in bad | {node} if name in runs]
        others = len(runs) - len(left_out)
        return (total - sum(shares.get(name, 0) for name in left_out)) / others if others else 0

    def _verdicts_in(self, stretch: _Stretch, halvings: int) -> Iterator[tuple[Failure, bool]]:
        """An outage of everything hides a bad node for a part of its stretch, so the other parts are tried alone."""
        named = self._judge(stretch)
        parts: dict[Failure, bool] = {}
        if named is False and halvings and len(stretch.failures) >= 4 * _MIN_JOBS:
            for half in _halves(stretch):
                parts |= self._verdicts_in(half, halvings - 1)
        for failure in stretch.failures if named is not None else ():
            yield failure, parts.get(failure, bool(named))

    def _when(self, failure: Failure) -> int:
        return failure.started if self._quick else failure.run.ended

    def _trial_of(self, failure: Failure) -> object:
        """A job that is tried again mostly does the same again, so it counts once, unless it is known to be sound."""
        by_htcondor = failure.cause.side == UNCLEAR and not is_own_ending(failure.cause.token)
        return failure if by_htcondor and failure.run.job in self._window.succeeded_jobs else failure.run.job or failure

    def _fine_runs(self, unit: Unit) -> list[GoodRun]:
        if unit not in self._fine:
            survivors = self._survivors_of.get(unit, []) if self._quick else []
            self._fine[unit] = sorted([*self._window.successes_of.get(unit, ()), *survivors], key=self._moment)
        return self._fine[unit]

    def _fine_count(self, unit: Unit) -> int:
        """Long runs outlast the quick failures that began beside them, and would make a flaky cluster look sound."""
        if self._quick:
            runs = self._fine_runs(unit)
            return len(runs) - bisect_left(runs, self._window.complete_since, key=self._moment)
        return len(self._window.successes_of.get(unit, ())) + len(self._survivors_of.get(unit, ()))

    def _elsewhere(self, unit: Unit, node: str) -> float | None:
        """The unit's share of such failures on other nodes. Each node has one vote, however many jobs it ate."""
        if unit not in self._shares:
            runs = self._window.nodes_of(unit)
            if survivors := self._survivors_of.get(unit):
                runs = runs + Counter(map(itemgetter(HOST), survivors))
            failed = Counter(failure.run.execute_host for failure in self._of.get(unit, ()))
            shares = {name: count / runs[name] for name, count in failed.items()}
            self._shares[unit] = runs, shares, sum(shares.values())
        runs, shares, total = self._shares[unit]
        others = len(runs) - (node in runs)
        return (total - shares.get(node, 0)) / others if others else None

    def _chance(self, failure: Failure) -> float:
        for unit in (failure.cluster, failure.owner):
            if (share := self._elsewhere(unit, failure.run.execute_host)) is not None:
                return min(max(share, _RARE), 1 - _RARE)
        return 0.5

    def _stretches(self, node: str, failures: list[Failure]) -> Iterator[_Stretch]:
        """The CUSUM, stepping from failure to failure, since most nodes have a few among many good runs."""
        passes = self._passes_on(node)
        if all(failure.owner == failures[0].owner for failure in failures):
            owner = failures[0].run.owner  # The node may lack what only one user needs.
            passes = [each for each in passes if each[OWNER] == owner]
        passes.sort(key=self._moment)
        moments = list(map(self._moment, passes))
        before = [bisect_right(moments, self._when(failure)) for failure in failures]
        first = last = 0
        total = peak = 0.0
        for index, failure in enumerate(failures):
            total += log(1 - _BREAKS + _BREAKS / self._chance(failure))
            if total > peak:
                peak, last = total, index
            pause = self._when(failures[index + 1]) - self._when(failure) if index + 1 < len(failures) else inf
            # A node that ate job after job and then stopped is not taken to be at it still, though nothing ran there.
            long_pause = pause > max(_PAUSE_SECONDS, self._when(failure) - self._when(failures[first]))
            passed = before[index + 1] - before[index] if pause < inf else 0
            streak = index - first >= (2 if passed else 2 * _MIN_JOBS)
            stopped = pause == inf or (self._quick and streak and long_pause)
            total += -inf if stopped else passed * log(1 - _BREAKS)
            if total <= 0 or total < peak - _RECOVERED:
                if len(found := failures[first : last + 1]) >= _jobs_needed(found, True):
                    yield _Stretch(node, self._steps(passes[before[first] : before[last]], found), found, peak)
                first, total, peak = index + 1, 0, 0

    def _steps(self, passes: list[GoodRun], failures: list[Failure]) -> list[_Step]:
        steps: list[_Step] = [
            (self._moment(each), cluster_unit(each[JOB]), owner_unit(each[OWNER]), None) for each in passes
        ]
        steps += [(self._when(each), each.cluster, each.owner, each) for each in failures]
        return sorted(steps, key=itemgetter(0))

    def _judge(self, stretch: _Stretch) -> bool | None:
        failures = stretch.failures
        clusters = Counter(failure.cluster for failure in failures)
        needed = _jobs_needed(failures, len(clusters) > 1)
        bar = log(len(self._failures)) + (_ODDS / 3 if needed == _MIN_JOBS_UNREACHED else _ODDS)
        named_before = any(failure.side == NODE for failure in failures)
        if not named_before and (self._jobs_alike(failures) < needed or self._odds(stretch, 0) < bar):
            return None
        if self._steps_left <= 0:
            return named_before or None
        seen = self._witnesses(stretch, clusters)
        if seen.rate > len(failures) / len(stretch.steps) / 3:
            return False
        if (seen.bad_nodes or stretch.beside_an_outage) and (seen.fine < 3 or seen.rate > _CLEAN):
            return False
        if seen.bad_nodes and 2 * sum(self._streaks_end_by_luck(each.cluster) for each in failures) > len(failures):
            return named_before or None  # At any time, some nodes look bad with such jobs, and others are lucky.
        if seen.fine == seen.running_through > 0 and self._recovered_quickly(stretch):
            return False  # No other node began a job meanwhile, so any of them might have done the same.
        thin = seen.fine - seen.running_through < 3 or len(failures) < 2 * _MIN_JOBS_OF_ONE_CLUSTER
        if len(clusters) == 1 and thin and is_own_ending(failures[0].cause.token) and self._recovered_quickly(stretch):
            return False  # A claim takes job after job of a flaky cluster, until one keeps running.
        habits = (self._elsewhere(cluster, stretch.node) or 0 for cluster in clusters)
        if seen.fine == seen.running_through and not seen.bad_nodes and min(habits) > _FLAKY:
            return None  # The jobs that still run elsewhere are only the lucky ones of clusters that often fail so.
        return named_before or (seen.fine > 0 and self._odds(stretch, seen.rate) >= bar) or None

    def _streaks_end_by_luck(self, cluster: Unit) -> bool:
        """Whether, time and again, a node that failed job after job of it ran the next, while others kept failing."""
        if cluster in self._lucky:
            return self._lucky[cluster]
        failures, nodes, minutes = self._of[cluster], set(), set()
        for each in self._fine_runs(cluster) if self._quick else ():
            node, start = each[HOST], each[START]
            own = self._on.get(node, [])
            before = bisect_left(own, start, key=self._when)
            streak = own[max(0, before - _MIN_JOBS) : before]
            if len(streak) == _MIN_JOBS and start - streak[0].started <= _MIN_JOBS * QUICK_SECONDS:
                later = bisect_right(failures, start + QUICK_SECONDS, key=self._when)
                if later < len(failures) and failures[later].started <= start + _BRIEF_SECONDS:
                    nodes.add(node)
                    minutes.add(start // 60)
        return self._lucky.setdefault(cluster, min(len(nodes), len(minutes)) >= _LUCKY_ENDS)

    def _jobs_alike(self, failures: Sequence[Failure]) -> int:
        """A long run that failed in the end is no part of a streak of quick failures that began beside it."""
        slow = {each for each in failures if self._quick and each.run.ended - each.started > 3 * QUICK_SECONDS}
        return max(len(set(map(self._trial_of, found))) for found in (slow, set(failures) - slow))

    def _recovered_quickly(self, stretch: _Stretch) -> bool:
        first, last = stretch.failures[0].started, stretch.failures[-1].started
        failing = self._on[stretch.node][-1] is not stretch.failures[-1]
        soon_fine = any(0 < each[START] - last <= _BRIEF_SECONDS for each in self._passes_on(stretch.node))
        return last - first <= _BRIEF_SECONDS and not failing and soon_fine

    def _witnesses(self, stretch: _Stretch, clusters: Counter[Unit]) -> _Witnesses:
        """The closest kin that there are. A cluster or two that ran nowhere else may simply be broken."""
        owners = Counter(failure.owner for failure in stretch.failures)
        circles = [[unit for unit, _ in clusters.most_common(50) if not self._fails_everywhere(unit)]]
        if len(clusters) >= 3:
            circles.append([unit for unit, _ in owners.most_common(50) if not self._fails_everywhere(unit)])
        if len(owners) >= 3:
            circles.append([EVERYBODY])
        seen = _Witnesses()
        for units in circles:
            seen = self._meanwhile(stretch, units)
            # Jobs that were already running say nothing about an outage that only hits new ones, so they only count
            # while there is no sign of one, or beside a new one that was fine.
            from_the_start = self._when(stretch.failures[0]) <= min(
                map(self._moment, self._window.successes_on.get(stretch.node, ())), default=inf
            )
            no_outage = not (seen.failed or stretch.beside_an_outage) and (
                seen.fine or seen.bad_nodes <= from_the_start
            )
            if seen.fine < 3 and no_outage:
                seen.running_through = self._running_through(stretch, units)
                seen.fine += seen.running_through
            if seen.fine >= 3 or seen.failed or seen.bad_nodes:
                break
        if not any(circles):
            seen.bad_nodes += 1
        return seen

    def _fails_everywhere(self, unit: Unit) -> bool:
        nowhere_fine = unit not in self._window.successes_of and unit not in self._survivors_of
        return nowhere_fine and len(self._window.failures_of[unit]) > 1

    def _meanwhile(self, stretch: _Stretch, units: Sequence[Unit]) -> _Witnesses:
        edge = len(stretch.failures) // 10  # A stray failure at either end must not widen it.
        first, last = self._when(stretch.failures[edge]), self._when(stretch.failures[-1 - edge])
        fine: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        for unit in units:
            passes, failures, start, end = self._fine_runs(unit), self._of[unit], first, last
            low, high = bisect_left(passes, start, key=self._moment), bisect_right(passes, end, key=self._moment)
            if high - low > _MAX_WITNESSES:
                low = (low + high - _MAX_WITNESSES) // 2
                high = low + _MAX_WITNESSES
                start, end = self._moment(passes[low]), self._moment(passes[high - 1])
            during = failures[
                bisect_left(failures, start, key=self._when) : bisect_right(failures, end, key=self._when)
            ]
            fine.update(map(itemgetter(HOST), passes[low:high]))
            failed.update(failure.run.execute_host for failure in during)
            self._steps_left -= high - low + len(during)
        del fine[stretch.node], failed[stretch.node]
        bad = {node for node, count in failed.items() if node in self._sick and count > 2 * fine[node]}
        return _Witnesses(
            fine.total() - sum(fine[node] for node in bad), failed.total() - sum(failed[node] for node in bad), len(bad)
        )

    def _running_through(self, stretch: _Stretch, units: Sequence[Unit]) -> int:
        first, last, count = stretch.failures[0].run.ended, stretch.failures[-1].run.ended, 0
        for unit in units:
            for passes in (self._window.successes_of.get(unit, ()), self._survivors_of.get(unit, ())):
                self._steps_left -= len(passes) // 4
                count += sum(
                    each[START] <= last and each[END] >= first and each[HOST] != stretch.node for each in passes
                )
        return count

    def _odds(self, stretch: _Stretch, meanwhile: float) -> float:
        """The log of how much better a bad node explains the stretch than its jobs' own habits do.

        Those habits go on being learnt inside the stretch, so a cluster that never ran well is soon expected to fail.
        """
        inside: Counter[Unit] = Counter()
        failed_inside: Counter[Unit] = Counter()
        for _, cluster, owner, failure in stretch.steps:
            inside.update((cluster, owner))
            failed_inside.update((cluster, owner) if failure else ())
        # Other bad nodes are no measure of the jobs, if the rest are clean.
        left_out = self._in_sick_stretches if meanwhile <= _CLEAN else Counter()
        habits: dict[Unit, list[float]] = {}
        for unit in inside:
            failed = len(self._of.get(unit, ())) - left_out[unit]
            failed -= 0 if left_out and _is_sick(stretch) else failed_inside[unit]
            fine = self._fine_count(unit)
            runs = failed + max(0, fine - inside[unit] + failed_inside[unit])
            habits[unit] = [failed, runs]
        chances, tried, met = [], set(), set()
        for _, cluster, owner, failure in stretch.steps:
            if failure and self._trial_of(failure) in tried:
                continue
            usual = max(_RARE, (habits[owner][0] + _RARE) / (habits[owner][1] + 1))
            chance = max(meanwhile, (habits[cluster][0] + usual) / (habits[cluster][1] + 1))
            chances.append((chance, failure is not None))
            for unit in (cluster,) if cluster in met else (cluster, owner):
                habits[unit][0] += failure is not None
                habits[unit][1] += 1
            met.add(cluster)
            tried.add(failure and self._trial_of(failure))
        return max(
            sum(log(1 - breaks + (breaks / chance if failed else 0)) for chance, failed in chances)
            for breaks in (0.4, _BREAKS, 0.98)
        )


def _jobs_needed(failures: Sequence[Failure], of_several_clusters: bool) -> int:
    if all(each.cause.side == ENDPOINT or each.cause.token == "dns" for each in failures):
        return _MIN_JOBS_UNREACHED
    return _MIN_JOBS if of_several_clusters else _MIN_JOBS_OF_ONE_CLUSTER


def _halves(stretch: _Stretch) -> Iterator[_Stretch]:
    middle = len(stretch.steps) // 2
    for steps in (stretch.steps[:middle], stretch.steps[middle:]):
        if failures := [step[3] for step in steps if step[3]]:
            yield _Stretch(stretch.node, steps, failures, stretch.score, True)


def _is_sick(stretch: _Stretch) -> bool:
    return len(stretch.failures) >= max(_MIN_JOBS, _BREAKS * len(stretch.steps))
