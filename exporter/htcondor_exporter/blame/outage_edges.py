"""Where an outage of nodes begins, and which other nodes it has hit, once some are known to end jobs at once.

Everything here is about one cause, times are those at which runs started, and runs are in that order.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import prod
from operator import attrgetter, itemgetter

from htcondor_exporter.blame.racks import QUICK_SECONDS, RACK, is_quick
from htcondor_exporter.blame.run_window import EVERYBODY, HOST, START, Failure, GoodRun, RunWindow, Unit

_PAUSE_SECONDS = 3600  # Failures further apart than this are not of one outage.
_AFTERWARDS_SECONDS = 1800  # In a quiet pool, an outage may last so long after the last job that is known to meet it.
_STREAK, _STREAK_SECONDS = 3, 300
_RELAPSE_JOBS = 5
_NEIGHBOURS = 8  # On each side, in the order of their names.
_ANY_NODE = 0.05  # The highest odds that a node is bad too, if it only fails at the same time as several others.
_BESIDE_SECONDS = 600
_ODDS = 30
_ROUNDS = 5
_NEW_CLUSTER = 0.03  # The chance that the first job of a cluster fails so on a healthy node.
_SAFEST = 0.005
_STARTED = attrgetter("started")

GoodRunsOn = Callable[[str], Sequence[GoodRun]]
GoodRunsOf = Callable[[Unit], Sequence[GoodRun]]


def outages(named: Sequence[Failure]) -> list[list[Failure]]:
    found: list[list[Failure]] = []
    for failure in sorted(named, key=_STARTED):
        if not found or failure.started - found[-1][-1].run.ended > _PAUSE_SECONDS:
            found.append([])
        found[-1].append(failure)
    return found


def strays_before(outage: Sequence[Failure], good_on: GoodRunsOn) -> list[Failure]:
    """The odd failures before its first streak, after which its nodes still began good runs."""
    pairs = zip(outage, outage[_STREAK - 1 :], strict=False)
    streak = next((a.started for a, b in pairs if b.started - a.started <= _STREAK_SECONDS), 0)
    starts = (each[START] for node in _by_node(outage) for each in good_on(node))
    last_good = max((at for at in starts if at < streak), default=0)
    early = _by_node([each for each in outage if each.started < min(last_good, streak - _STREAK_SECONDS)])
    return [each for found in early.values() if len(found) < _STREAK for each in found]


def on_its_nodes(outage: Sequence[Failure], failures: Sequence[Failure], good_on: GoodRunsOn) -> Iterator[Failure]:
    """The other quick failures on a bad node that are near a known one, with no good run begun there in between."""
    on_node = _by_node(failures)
    for node, known in _by_node(outage).items():
        if len(known) == len(on_node[node]):
            continue
        times, good = [each.started for each in known], sorted(each[START] for each in good_on(node))
        for failure in filter(is_quick, on_node[node]):
            at, good_before = bisect_left(times, failure.started), bisect_left(good, failure.started)
            near = (each for each in times[max(0, at - 1) : at + 1] if abs(each - failure.started) <= _PAUSE_SECONDS)
            if any(bisect_left(good, each) == good_before for each in near):
                yield failure


def relapses(outage: Sequence[Failure], failures: Sequence[Failure], good_on: GoodRunsOn) -> Iterator[Failure]:
    """A node that has just been bad needs no witnesses when it eats job after job again, while no other node does."""
    on_node = _by_node(failures)
    for node, known in _by_node(outage).items():
        last, good = known[-1].started, sorted(each[START] for each in good_on(node))
        streaks = defaultdict(list)
        for failure in filter(is_quick, on_node[node]):
            if 0 < failure.started - last <= _PAUSE_SECONDS:
                streaks[bisect_right(good, failure.started)].append(failure)
        for streak in streaks.values():
            if len({each.run.job for each in streak}) >= _RELAPSE_JOBS:
                meanwhile = (each for each in failures if streak[0].started <= each.started <= streak[-1].started)
                if all(each.run.execute_host == node for each in meanwhile):
                    yield from streak


def on_more_nodes(
    outage: Sequence[Failure], failures: Sequence[Failure], window: RunWindow, good_on: GoodRunsOn, good_of: GoodRunsOf
) -> Iterator[Failure]:
    """With several nodes down, one more takes less proof, and least if it stands among them, as names tell."""
    bad, first, last = set(_by_node(outage)), outage[0].started, outage[-1].started
    if len(bad) < RACK:
        return
    during = [each for each in failures if first - QUICK_SECONDS <= each.started <= last + _AFTERWARDS_SECONDS]
    suspects = {
        node: found
        for node, found in _by_node(list(filter(is_quick, during))).items()
        if node not in bad and not _began(good_on(node), found[0].started, found[-1].started)
    }
    if not suspects:
        return
    seen = {*window.successes_on, *window.failures_of[EVERYBODY], *(each[HOST] for each in window.unfinished)}
    row = sorted(seen, key=_in_a_row)
    places = {node: place for place, node in enumerate(row)}
    works = cache(lambda node: _began(good_on(node), first, last))

    def odds_by_neighbours(node: str) -> float:
        near = row[max(0, places[node] - _NEIGHBOURS) : places[node] + _NEIGHBOURS + 1]
        down = len(bad.intersection(near))
        return 0 if down < 2 or works(node) else (down - 1) / (1 + sum(works(each) for each in set(near) - bad))

    def odds_by_time(at: int) -> float:
        low, high = (bisect_left(outage, at + step, key=_STARTED) for step in (-_BESIDE_SECONDS, _BESIDE_SECONDS))
        beside = {each.run.execute_host for each in outage[low:high]}
        return min(_ANY_NODE, len(bad) / len(row)) if len(beside) >= RACK else 0

    anywhere = {node: odds_by_time(found[-1].started) for node, found in suspects.items()}
    for _ in range(_ROUNDS):  # Each node that is named makes its neighbours likelier.
        odds = {node: max(odds_by_neighbours(node), anywhere[node]) for node in suspects}
        doubtful = bad | {node for node in suspects if odds[node] >= 1}
        failed_at: dict[Unit, list[int]] = defaultdict(list)
        for failure in failures:
            if failure.run.execute_host not in doubtful:
                failed_at[failure.cluster].append(failure.started)
        more = [
            node
            for node, found in suspects.items()
            if odds[node] >= _ODDS * _chance_if_healthy(found, node not in doubtful, failed_at, good_of)
        ]
        if not more:
            return
        bad.update(more)
        yield from (each for node in more for each in suspects.pop(node))


def _chance_if_healthy(
    failures: Sequence[Failure], counted: bool, failed_at: dict[Unit, list[int]], good_of: GoodRunsOf
) -> float:
    """Of one node's failures, by how their clusters fared elsewhere: on the whole, or meanwhile if that was worse.

    `counted`: these failures are among those in `failed_at`.
    """
    chance, start = 1.0, itemgetter(START)
    low, high = failures[0].started - _STREAK_SECONDS, failures[-1].started + _STREAK_SECONDS
    for cluster, count in Counter(each.cluster for each in failures).items():
        jobs = len({each.run.job for each in failures if each.cluster == cluster})
        bad, good, own = failed_at[cluster], good_of(cluster), count * counted
        on_the_whole = _chance_of_streak(jobs, len(bad) - own, len(good))
        failed = bisect_right(bad, high) - bisect_left(bad, low) - own
        passed = bisect_right(good, high, key=start) - bisect_left(good, low, key=start)
        chance *= max(on_the_whole, _chance_of_streak(jobs, failed, passed) if failed else 0)
    return chance


def _chance_of_streak(jobs: int, failed: int, passed: int) -> float:
    """Each failure makes the next less of a surprise."""
    return prod(max(_SAFEST, (failed + n + _NEW_CLUSTER) / (failed + n + passed + 1)) for n in range(jobs))


def _began(runs: Sequence[GoodRun], first: int, last: int) -> bool:
    return any(first <= each[START] <= last for each in runs)


def _by_node(failures: Sequence[Failure]) -> dict[str, list[Failure]]:
    found = defaultdict(list)
    for failure in failures:
        found[failure.run.execute_host].append(failure)
    return found


def _in_a_row(node: str) -> str:
    """So that node9 comes just before node10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), node)
