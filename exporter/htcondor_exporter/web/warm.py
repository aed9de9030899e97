"""Keeps results that are slow to work out ready, from one thread that mostly rests."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

log = logging.getLogger(__name__)

# A result is worked out again after this many times what it cost: when a reader asks for it, and when nobody does.
_ASKED_REST, _STANDING_REST = 10, 200
_MIN_STANDING_SECONDS = 60
_MAX_ENTRIES = 64


@dataclass
class _Entry:
    work: Callable[[], Any]
    standing: bool
    result: Any = None
    finished: float = 0
    cost: float = 0
    wanted: bool = True
    ready: threading.Event = field(default_factory=threading.Event)

    def due(self) -> float:
        if self.wanted:
            return 0
        rest = max(_MIN_STANDING_SECONDS, self.cost * _STANDING_REST)
        return self.finished + rest if self.standing else float("inf")


class Warm:
    """The thread runs only while there is something to do or to keep."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._changed = threading.Condition()
        self._running = False

    def get(self, key: Hashable, work: Callable[[], Any], patience: float = 0, standing: bool = False) -> Any:
        """The latest result, after waiting `patience` seconds at most for a newer one. None if there is none yet."""
        with self._changed:
            entry = self._entries.pop(key) if key in self._entries else _Entry(work, standing)
            self._entries[key] = entry
            if len(self._entries) > _MAX_ENTRIES:
                del self._entries[next(old for old, each in self._entries.items() if not each.standing)]
            if not entry.wanted and time.monotonic() > entry.finished + entry.cost * _ASKED_REST:
                entry.wanted, entry.ready = True, threading.Event()
            self._changed.notify()
            if not self._running:
                self._running = True
                threading.Thread(target=self._keep, name="totals", daemon=True).start()
        if entry.cost < patience:
            entry.ready.wait(patience)
        return entry.result

    def holds(self, key: Hashable) -> bool:
        return key in self._entries

    def forget(self, key: Hashable) -> None:
        with self._changed:
            if key in self._entries:
                del self._entries[key]
                self._changed.notify()

    def _keep(self) -> None:
        while entry := self._next():
            started = time.thread_time()
            try:
                entry.result = entry.work()
            except Exception:
                entry.result = None
                log.exception("a bug kept the status page from adding up the runs; please report it")
            with self._changed:
                entry.cost, entry.finished, entry.wanted = time.thread_time() - started, time.monotonic(), False
                entry.ready.set()
            time.sleep(min(entry.cost, 1))  # Whatever readers ask for, the logs are read first.

    def _next(self) -> _Entry | None:
        with self._changed:
            while True:
                entry = min(self._entries.values(), key=lambda each: (each.due(), each.cost), default=None)
                if entry is None or entry.due() == float("inf"):
                    self._running = False
                    return None
                if entry.due() <= time.monotonic():
                    return entry
                self._changed.wait(entry.due() - time.monotonic())
