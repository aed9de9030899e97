"""Finds nodes that end jobs at once together, though each has run too few to be named alone.

A rack can eat a small cluster in a minute, so that the cluster seems to fail nearly everywhere. But a flaky cluster
fails and passes on the same nodes, while one that meets a rack fails every time on some and never on the others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import lgamma
from typing import NamedTuple

from htcondor_exporter.blame.causes import is_own_ending
from htcondor_exporter.blame.run_window import END, HOST, START, Failure, RunWindow, Unit

QUICK_SECONDS = 30  # A run that fails this soon was doomed when it started.
RACK = 3  # This many nodes that fail together most likely share a fault with others.
_OUTLIVED_SECONDS = 2 * QUICK_SECONDS + 10
_PAUSE_SECONDS = 1800
_CLEAN = 0.1  # At most this share of a cluster's runs may fail on the nodes that work.
_ODDS, _ODDS_OF_A_CLUSTER = 7, 1.5  # As logarithms. Each cluster adds what it has beyond the second.
_STREAK_CHANCE = 0.01


class _Split(NamedTuple):
    """A cluster that failed on some nodes and ran on others, from its first quick failure to its last."""

    first: int
    last: int
    dead: dict[str, list[Failure]]  # By node, of those on which nothing ran well meanwhile.
    usual: float  # Its chance to fail on the other nodes.
    odds: float  # The log of how much better bad nodes explain that than a flaky cluster does.


def racks(window: RunWindow, failures: Sequence[Failure], named: set[Failure]) -> Iterator[Failure]:
    """More of these failures, which have one cause, that are their nodes' doing. `named` are known to be."""
    clusters = defaultdict(list)
    for failure in failures:
        # Of the runs that began later, only the failures are known yet.
        if is_quick(failure) and failure.started <= window.newest - _OUTLIVED_SECONDS:
            clusters[failure.cluster].append(failure)
    bad = {each.run.execute_host for each in named}
    counts = Counter(each.run.execute_host for found in clusters.values() for each in found)
    if sum(count > 1 for count in counts.values()) < RACK:
        return
    splits = (
        _split(window, cluster, found, named)
        for cluster, found in clusters.items()
        if any(counts[node := each.run.execute_host] > 1 and node not in bad for each in found)
        or not named.isdisjoint(found)
    )
    for group in _at_one_time([each for each in splits if each and each.odds > _ODDS_OF_A_CLUSTER]):
        chances: dict[str, float] = defaultdict(lambda: 1)
        for split in group:
            for node, found in split.dead.items():
                chances[node] *= split.usual ** len({each.run.job for each in found})
        nodes = {
            node for node, chance in chances.items() if node in bad or (counts[node] > 1 and chance < _STREAK_CHANCE)
        }
        if len(nodes) >= RACK and sum(split.odds - _ODDS_OF_A_CLUSTER for split in group) >= _ODDS:
            yield from (each for split in group for node in nodes for each in split.dead.get(node, ()))


def is_quick(failure: Failure) -> bool:
    return failure.run.ended - failure.started <= QUICK_SECONDS


def _split(window: RunWindow, cluster: Unit, failures: Sequence[Failure], named: set[Failure]) -> _Split | None:
    first, last = min(each.started for each in failures), max(each.started for each in failures)
    survivors = (each for each in window.unfinished_of.get(cluster, ()) if each[END] - each[START] >= _OUTLIVED_SECONDS)
    passes = [each[HOST] for each in (*window.successes_of.get(cluster, ()), *survivors) if first < each[START] < last]
    if not named.isdisjoint(failures):  # Then runs that got as far as a mistake of their own did not meet this fate.
        passes += [
            each.run.execute_host
            for each in window.failures_by_cluster[cluster]
            if first < each.started < last and each.cause != failures[0].cause and is_own_ending(each.cause.token)
        ]
    if not (working := set(passes)):
        return None
    on_node = defaultdict(list)
    for failure in failures:
        on_node[failure.run.execute_host].append(failure)
    known = {node for node, found in on_node.items() if not named.isdisjoint(found)}
    dead = {
        node: found
        for node, found in on_node.items()
        if node in known or not (node in working or _ran_well(window, node, found))
    }
    strays = len(failures) - sum(map(len, dead.values()))
    if strays > _CLEAN * (strays + len(passes)):
        return None
    jobs = strays + sum(len({each.run.job for each in found}) for found in dead.values())
    by_nodes = _likelihood(len(dead) - len(known), len(working))
    by_nodes += _likelihood(strays, len(passes)) if strays else 0
    usual = (strays + 0.2) / (strays + len(passes) + 1)
    return _Split(first, last, dead, usual, by_nodes - _likelihood(jobs, len(passes)))


def _ran_well(window: RunWindow, node: str, failures: Sequence[Failure]) -> bool:
    first, last = min(each.started for each in failures), max(each.started for each in failures)
    return any(first < each[START] < last for each in window.successes_on.get(node, ()))


def _likelihood(failed: int, passed: int) -> float:
    """Its log, for such a series of trials, if every chance to fail is as likely as any other."""
    return lgamma(failed + 1) + lgamma(passed + 1) - lgamma(failed + passed + 2)


def _at_one_time(splits: Sequence[_Split]) -> list[list[_Split]]:
    groups: list[list[_Split]] = []
    until = 0
    for split in sorted(splits, key=lambda split: split.first):
        if split.first > until:
            groups.append([])
        groups[-1].append(split)
        until = max(until, split.last + _PAUSE_SECONDS)
    return groups
