"""Slow work beside the event loop, in an order that no one client can take over."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Abandoned(Exception):
    """The client left before its turn came."""


class _Waiter(NamedTuple):
    turn: asyncio.Future[None]
    rank: Callable[[], tuple[int, ...]]
    gone: Callable[[], bool]


class Workers:
    """Not a ThreadPoolExecutor: that is first come, first served, and Python waits for its whole queue at exit."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._waiting: list[_Waiter] = []

    async def run(self, work: Callable[[], T], rank: Callable[[], tuple[int, ...]], gone: Callable[[], bool]) -> T:
        """The lowest rank goes first, and of equals the earliest."""
        loop = asyncio.get_running_loop()
        waiter = _Waiter(loop.create_future(), rank, gone)
        self._waiting.append(waiter)
        self._next()
        await waiter.turn
        done: asyncio.Future[T] = loop.create_future()
        try:
            threading.Thread(target=_perform, args=(work, done), name="worker", daemon=True).start()
            return await done
        finally:
            self._free += 1
            self._next()

    def _next(self) -> None:
        for waiter in [waiter for waiter in self._waiting if waiter.gone()]:
            self._waiting.remove(waiter)
            waiter.turn.set_exception(Abandoned())
        if self._free and self._waiting:
            first = min(self._waiting, key=lambda waiter: waiter.rank())
            self._waiting.remove(first)
            self._free -= 1
            first.turn.set_result(None)


def _perform(work: Callable[[], Any], done: asyncio.Future[Any]) -> None:
    try:
        done.get_loop().call_soon_threadsafe(done.set_result, work())
    except Exception as error:
        done.get_loop().call_soon_threadsafe(done.set_exception, error)
