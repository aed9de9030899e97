"""Finds the files and folders that several users lost at once, which is the site's fault and not each user's."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from htcondor_exporter.blame.causes import ACCESS_POINT, SHARED, path_in
from htcondor_exporter.blame.run_window import END, START, Failure, RunWindow, Unit

_ON_ACCESS_POINT = ("missing_input", "unreadable_input", "output_path", "IwdError", "UnableToInitUserLog")
_STREAMED = ("UnableToOpenInputStream", "UnableToOpenOutputStream")
_ON_NODES = ("FailedToCreateProcess", "UnableToOpenInput", "UnableToOpenOutput")
# Whose fault it is when the path of such a cause is lost.
SIDE_OF_LOST = dict.fromkeys((*_ON_ACCESS_POINT, *_STREAMED), ACCESS_POINT) | dict.fromkeys(_ON_NODES, SHARED)

_TOGETHER_SECONDS = 600
_MIN_STREAK = 3
_NOT_A_PROGRAM = 8  # ENOEXEC: the file is there.
_SCRATCH = re.compile(r"/dir_\d+/")


class _Streak(NamedTuple):
    """Failures of one cluster, between which none of its jobs began well."""

    failures: list[Failure]
    ran_before: bool


def lost_paths(window: RunWindow, failures: Iterable[Failure]) -> dict[Failure, str]:
    """The side of each failure that met a path which other users had lost too."""
    paths = {
        each: path
        for each in sorted(failures, key=lambda each: each.started)
        if each.run.subcode != _NOT_A_PROGRAM and (path := _site_path(each.run.detail))
    }
    if len({each.party for each in paths}) < 2:
        return {}
    below: dict[str, list[Failure]] = defaultdict(list)
    for failure, path in paths.items():
        for folder in _with_folders(path):
            below[folder].append(failure)
    found = {}
    for folder, failed in below.items():
        for burst in _bursts(failed) if len({each.party for each in failed}) > 1 else ():
            for failure in _hit(window, folder, burst, paths):
                found[failure] = SIDE_OF_LOST[failure.cause.token]
    return found


@lru_cache(4096)
def _site_path(detail: str) -> str:
    """The path that a reason names, unless it is the job's own scratch folder."""
    path = path_in(detail).replace("\\", "/").rstrip("/")
    return path if (path.startswith("/") or path[1:3] == ":/") and not _SCRATCH.search(path) else ""


def _with_folders(path: str) -> list[str]:
    parts = path.split("/", 8)
    return ["/".join(parts[:depth]) for depth in range(2, len(parts) + 1)]


def _bursts(failures: Sequence[Failure]) -> Iterator[Sequence[Failure]]:
    first = 0
    for index in range(1, len(failures) + 1):
        if index == len(failures) or failures[index].started - failures[index - 1].started > _TOGETHER_SECONDS:
            yield failures[first:index]
            first = index


def _hit(window: RunWindow, folder: str, burst: Sequence[Failure], paths: dict[Failure, str]) -> Iterable[Failure]:
    """The failures that are explained by the loss of `folder`, which may be a file too."""
    if len({each.party for each in burst}) < 2:
        return ()
    on_nodes = all(each.cause.token in _ON_NODES for each in burst)
    if on_nodes and len({each.run.execute_host for each in burst}) < 2:
        return ()
    if not on_nodes and len(_owners(each for each in burst if paths[each] == folder)) > 1:
        return burst  # Two users do not make the same typing mistake.
    streaks = list(_streaks(window, burst))
    hit: list[Failure] = []
    for streak in streaks:
        began = streak.failures[0].started
        together = [each for each in streaks if 0 <= each.failures[0].started - began <= _TOGETHER_SECONDS]
        if _prove_a_loss(window, folder, together, paths):
            ended = max(each.failures[-1].started for each in together)
            hit += [each for each in burst if began <= each.started <= ended]
    return hit


def _prove_a_loss(window: RunWindow, folder: str, streaks: Sequence[_Streak], paths: dict[Failure, str]) -> bool:
    firsts = [each.failures[0] for each in streaks]
    if len(_owners(each for each in firsts if paths[each] == folder)) > 1:
        return True
    outside_homes = [each for each in firsts if each.run.owner not in paths[each].split("/")]
    if folder.count("/") > 1 and len(_owners(outside_homes)) >= 3:
        return True
    stopped = [each.failures[0] for each in streaks if each.ran_before]
    parties = {each.party for each in stopped}
    if len(parties) != 2:
        return len(parties) > 2
    # Two users may each come to the end of their own input files, but then other jobs still start.
    began, ended = max(each.started for each in stopped), max(each.failures[-1].started for each in streaks)
    others_began = any(began < each[START] < ended for each in (*window.successes, *window.unfinished))
    return len(_owners(set(stopped).intersection(outside_homes))) > 1 or not others_began


def _owners(failures: Iterable[Failure]) -> set[str]:
    return {each.run.owner for each in failures} - {""}


def _streaks(window: RunWindow, failures: Sequence[Failure]) -> Iterator[_Streak]:
    clusters: dict[Unit, list[Failure]] = defaultdict(list)
    for failure in failures:
        clusters[failure.cluster].append(failure)
    for cluster, own in clusters.items():
        if len(own) < _MIN_STREAK:
            continue
        going = [each for each in window.unfinished_of.get(cluster, ()) if each[END] - each[START] > 30]
        good_starts = sorted(each[START] for each in (*window.successes_of.get(cluster, ()), *going))
        after: dict[int, list[Failure]] = defaultdict(list)
        for failure in own:
            after[bisect_left(good_starts, failure.started)].append(failure)
        for streak in after.values():
            if len({each.run.job for each in streak}) >= _MIN_STREAK:
                yield _Streak(streak, bisect_right(good_starts, streak[0].started) > 0)
