"""What all trackers share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.metrics.store import Sample, Store
from htcondor_exporter.observations.store import Condition, Observations
from htcondor_exporter.parsing.events import Event

# An event's class to the method that takes it.
Handlers = dict[type[Event], Callable[[Any], None]]
_Value = TypeVar("_Value")


def only_in(*logs: str) -> Callable[[_Value], _Value]:
    """Marks a handler that is given only the events of these kinds of log."""

    def mark(handler: _Value) -> _Value:
        handler.__dict__["logs"] = logs
        return handler

    return mark


def handles(handler: Callable[[Any], None], log: str) -> bool:
    return log in getattr(handler, "logs", (log,))


@dataclass
class Context:
    store: Store
    observations: Observations
    faults: Faults
    logs: set[str] = field(default_factory=set)  # The kinds of log that are on disk.
    last_record: dict[str, int] = field(default_factory=dict)  # The time of each kind's newest record.
    touched: dict[str, float] = field(default_factory=dict)  # When each live log was last touched, in `serve`.
    source: str = ""  # What a command must be given to find these incidents again, if that is one path.
    horizon: float = 0  # Every log about jobs has been read up to this time.
    now: float = math.inf
    watching: bool = False  # `serve` has read what was on disk, so a line that it reads now is new.

    def wait_starts(self, at: int) -> float:
        """When the wait for another log begins. Holds up even if the logs' time zone is not the one assumed."""
        start = at if at < self.now else self.now
        return start if start > self.horizon else self.horizon

    def no_later_than_now(self, at: int) -> int:
        """A wrong date in the future must not hold a state until that date comes."""
        return int(min(at, self.now))


class Tracker:
    def handlers(self) -> Handlers:
        raise NotImplementedError

    def found(self, log: str) -> None:
        """A kind of log has turned up, so its known series can start at 0."""

    def spoke(self, log: str) -> None:
        """A block of this kind of log, with a dated record, is about to be parsed."""

    def began(self, log: str, at: int) -> None:
        """A file of this kind of log is about to be read from this time on."""

    def gauges(self, now: float) -> Iterator[Sample]:
        return iter(())

    def conditions(self, now: int) -> Iterator[Condition]:
        """What is wrong at this moment, and no line says."""
        return iter(())


def trim(entries: dict[str, _Value], limit: int) -> int:
    """Drops the oldest tenth of a dictionary that is over its limit, and says how many went."""
    if len(entries) <= limit:
        return 0
    dropped = list(entries)[: limit // 10 + 1]
    for key in dropped:
        del entries[key]
    return len(dropped)
