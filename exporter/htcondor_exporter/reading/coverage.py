"""What is being read and what is not, as plain data for `check`, the metrics and the pages."""

import os
from typing import NamedTuple

# Why something is not seen.
UNREADABLE = "unreadable"
MISSING = "missing"  # It was there, or the operator named it.
ABSENT = "absent"  # It was never there, though its daemon runs.
HEADER = "header"
CONFIG = "config"
ZONE = "zone"
PATTERN = "pattern"
GAP = "gap"
OFF = "off"  # HTCondor does not write it.


class LogFiles(NamedTuple):
    """One log with its generations and copies."""

    log: str
    path: str  # Of the live file, or else of the newest.
    files: int
    size: int
    behind: int
    last_record: int  # 0 if there is none.
    problem: str = ""  # Why one of the files cannot be read.

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


class BlindSpot(NamedTuple):
    """Its words hold paths and `commands`, but no log text and no user's name."""

    log: str
    cause: str
    seen: str
    fix: str
    serious: bool = True  # Otherwise only a note, which does not stand in the way of an all-clear.
    at: float = 0  # When it began, if that is known.

    @property
    def topic(self) -> str:
        topics = {HEADER: "header form", CONFIG: "configuration", ZONE: "time zone", PATTERN: "own pattern"}
        logs = {"events": "event log", "epoch_history": "epoch history", "folder": "log folder", "site": "site's file"}
        return topics.get(self.cause) or logs.get(self.log, self.log)


class Coverage(NamedTuple):
    files: tuple[LogFiles, ...] = ()
    blind_spots: tuple[BlindSpot, ...] = ()
