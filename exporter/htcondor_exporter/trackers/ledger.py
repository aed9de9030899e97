"""Joins what several logs say about one thing, in whatever order the logs are read."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Generic, TypeVar

from msgspec import Struct

from htcondor_exporter.metrics import catalog
from htcondor_exporter.trackers.base import Context

MAX_ENTRIES = 20_000
_KEPT_SECONDS = 3600
# For a log that is unreadable for a while, or that is in UTC when the others are not.
_AWAITED_SECONDS = 15 * 3600
_SWEEP_SECONDS = 600
_DEBT_SECONDS = 120
_ANY = ""


class Entry(Struct, omit_defaults=True):
    key: str
    at: int
    due: float = 0  # When to stop waiting for the other logs.
    seen: list[str] = []  # The logs that have told of it.
    counted: bool = False


class Debt(Struct):
    """Entries that were pushed out by the limit before one log had told of them."""

    count: int
    first: int
    last: int


Debts = dict[str, Debt]  # By log.
_E = TypeVar("_E", bound=Entry)


class Ledger(Generic[_E]):
    """Entries stay after they are counted, so that a log that comes late does not count them again."""

    def __init__(
        self, entries: list[_E], debts: Debts, logs: tuple[str, ...], context: Context, count: Callable[[_E], None]
    ) -> None:
        self._entries = entries
        self._debts = debts
        self._logs = logs
        self._context = context
        self._count = count
        self._lacking: dict[tuple[str, str], list[_E]] = {}
        self._open: dict[int, _E] = {}
        self._swept = 0.0
        for entry in entries:
            self._index(entry)

    def add(self, entry: _E) -> _E:
        if len(self._entries) >= MAX_ENTRIES:
            self._push_out(self._entries.pop(0))
        self._entries.append(entry)
        self._index(entry)
        return entry

    def repays(self, log: str, at: int) -> bool:
        """Whether a record that matches no entry is of one that was pushed out, and so is counted already."""
        debt = self._debts.get(log)
        if debt and debt.count and debt.first - _DEBT_SECONDS <= at <= debt.last + _DEBT_SECONDS:
            debt.count -= 1
            return True
        return False

    def lacking(self, key: str, log: str) -> list[_E]:
        """The entries that a log has not told of yet, oldest first."""
        return self._lacking.get((key, log), [])

    def latest(self, key: str) -> Iterator[_E]:
        return reversed(self.lacking(key, _ANY)[-64:])

    def waiting(self) -> Iterator[_E]:
        """The newest of the entries that are not counted yet."""
        return islice(reversed(self._open.values()), 1000)

    def witness(self, entry: _E, log: str) -> None:
        entry.seen.append(log)
        self._unlist(entry, log)

    def count(self, entry: _E) -> None:
        if not entry.counted:
            entry.counted = True
            del self._open[id(entry)]
            self._count(entry)

    def settle(self, ready: Callable[[_E], bool]) -> bool:
        """Counts the entries that are ready, and says if there were any."""
        due = [entry for entry in self._open.values() if ready(entry)]
        for entry in due:
            self.count(entry)
        return bool(due)

    def expire(self, awaited: Collection[str] = ()) -> None:
        """Forgets old entries: later if one of the `awaited` logs may still tell of them."""
        horizon = self._context.horizon
        if not self._entries or self._swept <= horizon < self._swept + _SWEEP_SECONDS:
            return
        self._swept = horizon
        # The horizon leaps when old logs are caught up with, and their last lines may have a twin to come.
        recent = self._entries[-1].at - 60
        kept = []
        for entry in self._entries:
            seconds = _KEPT_SECONDS if all(log in entry.seen for log in awaited) else _AWAITED_SECONDS
            if entry.due + seconds < horizon and entry.at < recent:
                self._forget(entry)
            else:
                kept.append(entry)
        self._entries[:] = kept

    def _push_out(self, entry: _E) -> None:
        if not entry.counted:
            self._context.store.add(catalog.DROPPED, "joins")
        self._forget(entry)
        for log in self._context.logs.intersection(self._logs).difference(entry.seen):
            debt = self._debts.get(log)
            if not debt or entry.at > debt.last + _DEBT_SECONDS:
                debt = self._debts[log] = Debt(0, entry.at, entry.at)
            debt.count += 1
            debt.last = max(debt.last, entry.at)

    def _index(self, entry: _E) -> None:
        for log in (_ANY, *self._logs):
            if log not in entry.seen:
                self._lacking.setdefault((entry.key, log), []).append(entry)
        if not entry.counted:
            self._open[id(entry)] = entry

    def _unlist(self, entry: _E, log: str) -> None:
        entries = self._lacking[entry.key, log]
        del entries[next(index for index, other in enumerate(entries) if other is entry)]
        if not entries:
            del self._lacking[entry.key, log]

    def _forget(self, entry: _E) -> None:
        self.count(entry)
        for log in (_ANY, *self._logs):
            if log not in entry.seen:
                self._unlist(entry, log)
