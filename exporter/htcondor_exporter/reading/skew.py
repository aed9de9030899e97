"""Finds how far the stamps with no zone are from true time, when they are not in the zone that we assume."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from htcondor_exporter.parsing import marks
from htcondor_exporter.parsing.clock import MAX_ZONE_SECONDS
from htcondor_exporter.parsing.parser import Parser

_ZONE_STEP = 900
_LAG_SECONDS = 5
_VOTERS = 30  # The offset changes with summer time, so only the runs at one end count.
_MAX_RUNS_OF_A_JOB = 50


def whole_zones(difference: float) -> int | None:
    """The nearest distance between two zones, if the difference is that to within a few seconds."""
    nearest = round(difference / _ZONE_STEP) * _ZONE_STEP
    return nearest if abs(difference - nearest) <= _LAG_SECONDS and abs(nearest) < MAX_ZONE_SECONDS else None


def between(parser: Parser, texts: Iterable[tuple[str, str]], newest: bool = True) -> int | None:
    """From the starts and ends of runs that one log has in true time and another in local time. None if too few."""
    clock = parser.clock
    local: dict[tuple[str, bool], list[tuple[int, int]]] = defaultdict(list)
    true: list[tuple[int, tuple[str, bool]]] = []
    for kind, text in texts:
        for mark in marks.of(parser, kind, text):
            if readings := clock.readings(mark.stamp):
                if clock.has_zone(mark.stamp):
                    true.append((readings[0] - clock.skew, (mark.job, mark.is_start)))
                else:
                    local[mark.job, mark.is_start].append(readings)
    shared = sorted((pair for pair in true if pair[1] in local), reverse=newest)[:_VOTERS]
    votes: Counter[int | None] = Counter()
    for at, key in shared:
        votes.update({whole_zones(time - at) for readings in local[key][-_MAX_RUNS_OF_A_JOB:] for time in readings})
    # A job that runs again every hour fits several offsets, and then the one that we have stands.
    fitting = [offset for offset in votes if offset is not None and 2 * votes[offset] >= len(shared)]
    return max(fitting, key=lambda offset: (votes[offset], offset == clock.skew, -abs(offset)), default=None)
