"""Whose doing each failure was, by comparison with the runs around it. It has no clock."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from htcondor_exporter.blame.bad_nodes import judge_nodes
from htcondor_exporter.blame.causes import ACCESS_POINT, ENDPOINT, NODE, POLICY, SHARED, UNCLEAR, USER, is_own_ending
from htcondor_exporter.blame.lost_paths import SIDE_OF_LOST, lost_paths
from htcondor_exporter.blame.racks import is_quick
from htcondor_exporter.blame.run_window import (
    END,
    HOST,
    JOB,
    OWNER,
    START,
    Failure,
    RunWindow,
    Unit,
    cluster_unit,
    owner_unit,
)
from htcondor_exporter.patterns import lazy

_MINUTE = 60
_URL = lazy(r"://[^\s/]++/[^\s,;)']++")
_OOM_KILL, _OOM_SECONDS = "memory_limit", 30
_FINAL_SECONDS = 1800  # After this, the runs that showed a node to be bad begin to leave the window.
_OUTLIVED_SECONDS = 10
_MOST = 0.6
_MIN_SHARED = 5
_MIN_USERS_REFUSED = 3
# Two users often make these mistakes at the same time.
_COMMON = {"exit_1", "exit_2", "missing_output", "http_404", "url_missing", *SIDE_OF_LOST} - {"IwdError"}
# A job can bring these on any node that it runs on.
_PROVOKED = frozenset(
    {"disk_full", "node_out_of_memory", "ContainerError", "HookPrepareJobFailure", "starter_gone", "link_lost"}
)
# The access point reads and writes these, so no node can be at fault.
_NEVER_THE_NODE = frozenset(token for token, side in SIDE_OF_LOST.items() if side == ACCESS_POINT)


def sides(window: RunWindow) -> dict[Failure, str]:
    """Of the failures whose side may have changed."""
    due = window.due()
    if not due:
        return {}
    for failure in due:
        failure.compared = window.newest
    failures, nodes = [each for each in window.failures if each.cause.token != _OOM_KILL], {}
    if window.on_one_node:  # Then there is only a user to compare with another.
        failures = [each for each in failures if each.side == UNCLEAR]
    else:
        suspects = [each for each in failures if each.cause.side != NODE and each.cause.token not in _NEVER_THE_NODE]
        nodes = judge_nodes(window, suspects, due)
    found = dict.fromkeys(_killed_together(window), NODE)
    by_token = defaultdict(list)
    for failure in failures:
        # A node's blame stands unless it is disproved, and soon.
        named = failure.side == NODE
        final = named and failure.run.ended < window.newest - _FINAL_SECONDS
        if failure.cause.side != NODE and (final or nodes.get(failure, named)):
            found[failure] = NODE
        else:
            by_token[failure.cause.token].append(failure)
    for token, alike in by_token.items():
        cleared = [each for each in alike if each.side == NODE and each.cause.side != NODE]
        if not cleared and due.isdisjoint(alike):
            continue
        unsure = {each.party for each in due.intersection(alike) if each.side == UNCLEAR}
        unsure.update(each.party for each in (alike if token in _PROVOKED else cleared))
        if unsure:
            found |= _by_party(window, alike, unsure)
        if alike[0].cause.side not in (ENDPOINT, POLICY) and not window.on_one_node:
            unprovoked = [each for each in alike if each.cause.side != NODE or found.get(each) != USER]
            shared = list(_shared(window, unprovoked, due))
            servers = {each.run.endpoint for each in shared}
            side = ENDPOINT if len(servers) == 1 and "" not in servers else SIDE_OF_LOST.get(token, SHARED)
            found |= dict.fromkeys(shared, side)
        if alike[0].cause.side == USER:
            found |= dict.fromkeys(_refused_alike(alike), ENDPOINT)
            if blamed := {_url(each) for each in alike if found.get(each, each.side) == ENDPOINT} - {""}:
                same = [each for each in failures if each.cause.token == token and _url(each) in blamed]
                found |= dict.fromkeys(_relapsed(same, found), ENDPOINT)
    with_paths = [each for each in window.failures if each.cause.token in SIDE_OF_LOST and found.get(each) != NODE]
    return found if due.isdisjoint(with_paths) else found | lost_paths(window, with_paths)


def _killed_together(window: RunWindow) -> Iterator[Failure]:
    """Jobs reach their own memory limits one by one. A node that runs out kills those of several users at once."""
    on_node = defaultdict(list)
    for failure in window.failures:
        if failure.cause.token == _OOM_KILL and failure.run.execute_host:
            on_node[failure.run.execute_host].append(failure)
    for kills in on_node.values():
        if len(kills) < 3:
            continue
        kills.sort(key=lambda each: each.run.ended)
        times = [each.run.ended for each in kills]
        for first, at in enumerate(times):
            together = kills[first : min(first + 50, bisect_right(times, at + _OOM_SECONDS))]
            sound = [each for each in together if _fits_elsewhere(window, each)] if len(together) >= 3 else []
            jobs = Counter(each.party for each in sound)
            if len(jobs) >= 3 or (len(jobs) == 2 and min(jobs.values()) >= 2):
                yield from together


def _fits_elsewhere(window: RunWindow, failure: Failure) -> bool:
    """Whether the job's cluster mostly does well on other nodes. One that ran nowhere else needs a known owner."""
    node, cluster = failure.run.execute_host, failure.cluster
    runs, failed = window.nodes_of(cluster), window.failures_of[cluster]
    runs_elsewhere, failed_elsewhere = runs.total() - runs[node], failed.total() - failed[node]
    if failed_elsewhere:
        runs_elsewhere += len(window.unfinished_of.get(cluster, ()))
    return 2 * failed_elsewhere < runs_elsewhere if runs_elsewhere else bool(failure.run.owner)


def _refused_alike(failures: Sequence[Failure]) -> Iterator[Failure]:
    """A 403 is one user's mistake, but not when a server gives it to several in the same minute, job after job."""
    minutes = defaultdict(list)
    for failure in failures:
        if failure.run.endpoint and failure.run.owner:
            minutes[failure.run.endpoint, failure.run.ended // _MINUTE].append(failure)
    needed = _MIN_USERS_REFUSED + (failures[0].cause.token in _COMMON)
    wide = {
        key
        for key, found in minutes.items()
        if sum(count > 1 for count in Counter(each.owner for each in found).values()) >= needed
    }
    for (endpoint, minute), found in minutes.items():
        if any((endpoint, near) in wide for near in (minute - 1, minute, minute + 1)):
            yield from found


def _url(failure: Failure) -> str:
    url = _URL.search(failure.run.detail) if failure.run.endpoint else None
    return url[0] if url else ""


def _relapsed(failures: Sequence[Failure], found: dict[Failure, str]) -> Iterator[Failure]:
    """Of URLs that their server was blamed for. It is again, when one fails for several users on sound nodes."""
    minutes = defaultdict(list)
    for failure in failures:
        minutes[_url(failure), failure.run.ended // _MINUTE].append(failure)
    wide = set()
    for key, alike in minutes.items():
        runs = [each.run for each in alike if found.get(each) != NODE]
        owners, nodes = {run.owner for run in runs} - {""}, {run.execute_host for run in runs}
        if len(runs) >= _MIN_SHARED and len(owners) > 1 and len(nodes) > 1:
            wide.add(key)
    for (url, minute), alike in minutes.items():
        if any((url, near) in wide for near in (minute - 1, minute, minute + 1)):
            yield from alike


def _by_party(window: RunWindow, failures: Sequence[Failure], unsure: set[Unit]) -> Iterator[tuple[Failure, str]]:
    parties: dict[Unit, list[Failure]] = defaultdict(list)
    askers = defaultdict(set)
    for failure in failures:
        parties[failure.party].append(failure)
        askers[failure.run.endpoint].add(failure.party)
    token = failures[0].cause.token
    by_program = is_own_ending(token) or token == "SingularityTestFailed"
    others_on = Counter(node for own in parties.values() for node in {each.run.execute_host for each in own})
    for own in map(parties.__getitem__, unsure):
        nodes = {failure.run.execute_host for failure in own} - {""}
        follows_the_jobs = by_program and _follows_the_jobs(window, own, nodes)
        provoked = token in _PROVOKED and len(nodes) >= 3 and all(others_on[node] == 1 for node in nodes)
        for failure in own:
            side = failure.cause.side
            if (side == NODE and provoked) or (side == UNCLEAR and follows_the_jobs):
                side = USER
            elif side == UNCLEAR and failure.run.endpoint and len(askers[failure.run.endpoint]) > 1:
                side = ENDPOINT
            elif side == UNCLEAR:
                side = failure.side if failure.side != NODE else UNCLEAR
            yield failure, failure.side if failure.side in (SHARED, ACCESS_POINT) else side


def _follows_the_jobs(window: RunWindow, failures: Sequence[Failure], nodes: set[str]) -> bool:
    """Whether these failures of one party are theirs, and cannot be put down to where they ran."""
    if len(nodes) > 3:
        return True
    clusters = {failure.cluster for failure in failures}
    first, last = min(each.started for each in failures), math.inf
    if len(failures) > 1 and any(unit in window.successes_of for unit in clusters):
        last = max(each.started for each in failures)  # A spell in which nothing else ran there may not be theirs.
    if any(first <= each[START] <= last for node in nodes for each in reversed(window.successes_on.get(node, ()))):
        return True
    if any(each[HOST] not in nodes for unit in clusters for each in window.successes_of.get(unit, ())):
        return False
    return len(nodes) > 1 or (bool(nodes) and window.successes_on.keys() == nodes)


def _shared(window: RunWindow, failures: Sequence[Failure], due: set[Failure]) -> Iterable[Failure]:
    """The failures of the minutes in which most users failed on most nodes, and of the minutes beside those."""
    if len(failures) < _MIN_SHARED:
        return ()
    minutes = defaultdict(list)
    for failure in failures:
        minutes[failure.run.ended // _MINUTE].append(failure)
    on_nodes = failures[0].cause.side == NODE
    near_due = {each.run.ended // _MINUTE + step for each in due.intersection(failures) for step in (-1, 0, 1)}
    wide = {
        minute: found
        for minute, found in minutes.items()
        if len(found) >= _MIN_SHARED
        and minute in near_due
        and len({each.run.execute_host for each in found}) > 1 + on_nodes
        and (on_nodes or len({each.party for each in found}) > 1)
    }
    outages = {minute for minute, found in wide.items() if _is_outage(window, found, minute, on_nodes)}
    return (each for minute, found in minutes.items() if outages & {minute - 1, minute, minute + 1} for each in found)


def _began_well_among(window: RunWindow, failures: Sequence[Failure]) -> int:
    """How many runs of the same clusters began among the quick failures and outlived them. They may not end for hours,
    so a minute in which two flaky clusters start has next to no good run that ends."""
    quick = [each for each in failures if is_quick(each)]
    if not quick:
        return 0
    first, last = min(each.started for each in quick), max(each.started for each in quick)
    longest = max(each.run.ended - each.started for each in quick)
    return sum(
        first < each[START] < last and each[END] - each[START] > longest + _OUTLIVED_SECONDS
        for cluster in {each.cluster for each in quick}
        for each in (*window.successes_of.get(cluster, ()), *window.unfinished_of.get(cluster, ()))
    )


def _is_outage(window: RunWindow, failures: Sequence[Failure], minute: int, on_nodes: bool) -> bool:
    first, last = min(each.run.ended for each in failures), max(each.run.ended for each in failures)
    fine = window.successes_by_minute.get(minute, [])
    if len(failures) >= 4 * _MIN_SHARED:  # Fewer can come in a row by chance.
        fine = [each for each in fine if first < each[END] < last]
    nodes = {failure.run.execute_host for failure in failures}
    if on_nodes:
        working = {each[HOST] for each in fine} | {
            each[HOST] for each in window.unfinished if each[START] <= last <= each[END]
        }
        return len(nodes) >= _MOST * len(nodes | working)
    failed = Counter(failure.party for failure in failures)
    passed = Counter(owner_unit(each[OWNER]) if each[OWNER] else cluster_unit(each[JOB]) for each in fine)
    fewest = 1 if len(failed) >= _MIN_SHARED else 2  # One user's storm and another's stray failure are no outage.
    down = {party for party, count in failed.items() if count >= max(fewest, 4 * passed[party])}
    # Among many users, a few fail in the same minute by chance.
    needed = max(2, min(_MIN_SHARED, len(window.owners) // 3))
    if len(down) < needed or len(down) < _MOST * len(failed.keys() | passed.keys()):
        return False
    if len(nodes) < _MOST * len(nodes | {each[HOST] for each in fine}):
        return False
    if 4 * _began_well_among(window, failures) > len(failures):
        return False
    # Jobs that fail now and did well at another time rule out a mistake in each of them.
    proven = {each.party for each in failures if each.party in down and each.cluster in window.successes_of}
    if len(proven) >= 2 and len(fine) <= len(failures) / 10:
        return True
    return bool(failures[0].run.owner) and len(down) >= (4 if failures[0].cause.token in _COMMON else 2)
