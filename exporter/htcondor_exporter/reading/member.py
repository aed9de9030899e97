"""One file of a log."""

import enum
from dataclasses import dataclass

from htcondor_exporter.reading.cursor import Cursor, Head
from htcondor_exporter.reading.tail import Tail


class Rank(enum.IntEnum):
    """What a file's name says. Where two files have the same record, it is read from the first of these."""

    OWN = 0  # The name that HTCondor writes to.
    GENERATION = 1
    OTHER = 2  # A copy, an excerpt, a per-level log, a second daemon's log, or a log that was renamed.


@dataclass(slots=True)
class Member:
    path: str
    inode: int
    size: int
    modified: float
    rank: Rank
    live: bool  # It is written to, as far as its name and its neighbours' tell.
    first: int | None = None  # The time of its first record, once that was needed.
    cursor: Cursor | None = None
    settled: bool = False  # Nothing is left to read unless the file changes.
    retry_at: float = 0
    opened: tuple[Tail, Head] | None = None  # During a backlog. Seeking in a compressed file would start over.
