"""Finds what the exporter cannot see, and words the fix for each."""

from collections.abc import Iterator
from itertools import islice

from htcondor_exporter.reading.coverage import UNREADABLE, BlindSpot, LogFiles
from htcondor_exporter.reading.follower import Follower

ACCESS_FIX = "let the exporter's user read it, for example by adding the user to the condor group"
MAX_LISTED = 300


def files(follower: Follower) -> tuple[LogFiles, ...]:
    present = (family for family in follower.families.values() if family.paths)
    return tuple(
        LogFiles(f.kind, min(f.paths), len(f.paths), f.size, f.behind, f.state.time, next(iter(f.errors.values()), ""))
        for f in islice(present, MAX_LISTED)
    )


def unreadable(follower: Follower) -> Iterator[BlindSpot]:
    for kind, path, why in follower.unreadable():
        yield BlindSpot(kind, UNREADABLE, f"cannot read {path}: {why}", ACCESS_FIX)
