"""How far a long read has come."""

import sys
import time

_PROGRESS_BYTES = 20_000_000


class Progress:
    """On standard error: one line that is redrawn on a terminal, and a line for each quarter elsewhere."""

    def __init__(self, total: int, quiet_elsewhere: bool = False) -> None:
        self._total = total
        self._terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._shown = -1
        self.listener = None if quiet_elsewhere and not self._terminal else self.show

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def show(self, left: int) -> None:
        percent = max(0, 100 - 100 * left // max(1, self._total))
        percent -= 0 if self._terminal else percent % 25
        slow = self._terminal and time.monotonic() - self._started > 1
        if percent > self._shown and (slow or self._total > _PROGRESS_BYTES):
            self._shown = percent
            line = f"Reading {self._total / 1e6:,.0f} MB of logs: {percent}%"
            print(
                f"\r{line}" if self._terminal else line, end="" if self._terminal else "\n", file=sys.stderr, flush=True
            )

    def end(self) -> None:
        if self._terminal and self._shown >= 0:
            print("\r\x1b[K", end="", file=sys.stderr)
