"""One known daemon log message.

A pattern matches from the start of a message, just after its header, and never in the middle: hold
reasons are user text and can imitate anything. The first rule that matches wins. Every rule carries a
sample, which a test runs.
"""

import enum
from collections.abc import Callable
from typing import NamedTuple

from htcondor_exporter.parsing import events as ev


class Fold(enum.Enum):
    """How routine messages between two lines of evidence are spared becoming an event each."""

    NEVER = enum.auto()
    LAST = enum.auto()  # Of those that match the same text, only the last matters.
    COUNT = enum.auto()  # Only the rule's last is built, and `build` also takes how many there were.


class Rule(NamedTuple):
    logs: tuple[str, ...]  # Empty for every daemon's log.
    pattern: str
    build: Callable[..., ev.Event | None]  # Takes the Origin, then the pattern's groups.
    sample: str
    evidence: bool = True  # False for routine messages, whose lines are not worth keeping.
    fold: Fold = Fold.NEVER
    # Words by which a log that has a banner for every job is searched backwards for the last one.
    banner: str = ""
    frequent: bool = False  # Each run writes it, on a good day or in a storm. So do the messages that fold.


ANY: tuple[str, ...] = ()
N = r"\d{1,18}+"
JOB = rf"{N}\.{N}"
# In a frequent rule, on to the message of the next line, if the same process wrote it in the same second. Each line
# that a rule takes in this way must also have a rule of its own, or be of no interest.
NEXT = r"\n\1"
NAME = r"\w{1,40}"
