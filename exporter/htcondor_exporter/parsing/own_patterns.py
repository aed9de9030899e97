"""The patterns that an operator writes. A pattern is code that runs on other people's text, so it is timed."""

import re
import time
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from htcondor_exporter.patterns import lazy

if TYPE_CHECKING:
    import regex

_LABEL_VALUE = lazy(r"[\w.:@+-]{1,64}", re.ASCII)
_TOKEN = lazy(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\{(\d+)(?:,\d*)?\}|.", re.DOTALL)
_MAX_UNROLLED = 20_000
_LINE_SECONDS = 0.1
# A pattern gets this much CPU at once, and earns it back at this share of the time that passes.
_BURST_SECONDS = 1.0
_SHARE = 0.05
_FREE_SECONDS_A_LINE = 50e-6
REPORTED_SECONDS = 3600


def groups_of(pattern: str) -> list[str]:
    """The named groups. Raises ValueError for a pattern that cannot be used."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            names = list(re.compile(pattern).groupindex)
        if _unrolled(pattern) > _MAX_UNROLLED:
            raise OverflowError("it repeats too much; use * or + instead of large counts")
        OwnPattern("", "", pattern, ())
    except Exception as error:  # The two libraries raise half a dozen kinds.
        raise ValueError(f"pattern is not a regular expression: {error}") from None
    return names


def _unrolled(pattern: str) -> int:
    """Its size with every {N} written out, which is how `regex` compiles it."""
    sizes, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            sizes.append(0)
            continue
        if token[1]:
            last *= max(0, int(token[1]) - 1)
        else:
            last = sizes.pop() if token[0] == ")" and len(sizes) > 1 else 1
        sizes[-1] += last
    return sum(sizes)


class OwnPattern:
    def __init__(self, name: str, log: str, pattern: str, labels: tuple[str, ...]) -> None:
        import regex  # Unlike `re` it can time out, and it lets other threads run. Most hosts never need it.

        self.name = name
        self.log = log
        self.skipped = 0  # Lines that there was no time for.
        self._labels = labels
        self._search = regex.compile(pattern).search
        self._allowance = _BURST_SECONDS
        self._counted_at = time.monotonic()
        self._skipped_at = 0.0

    @property
    def is_losing_lines(self) -> bool:
        return bool(self.skipped) and time.monotonic() - self._skipped_at < REPORTED_SECONDS

    def count(self, messages: Sequence[str]) -> Counter[tuple[str, ...]]:
        """Matches by their label values."""
        found = ([match[label] or "" for label in self._labels] for _, match in self.matches(messages))
        return Counter(tuple(v if _LABEL_VALUE.fullmatch(v) else "other" for v in values) for values in found)

    def matches(self, messages: Sequence[str]) -> "list[tuple[int, regex.Match[str]]]":
        """Each match that there was time to find, with its message's index."""
        now = time.monotonic()
        allowance = min(_BURST_SECONDS, self._allowance + (now - self._counted_at) * _SHARE)
        deadline = time.thread_time() + allowance + len(messages) * _FREE_SECONDS_A_LINE
        found, skipped = [], 0
        for index, message in enumerate(messages):
            if (len(message) > 500 or skipped or index % 8 == 7) and time.thread_time() > deadline:
                skipped += len(messages) - index
                break
            try:
                match = self._search(message, timeout=_LINE_SECONDS, concurrent=len(message) > 500)
            except (TimeoutError, MemoryError):
                skipped += 1
                continue
            if match:
                found.append((index, match))
        self._allowance, self._counted_at = deadline - time.thread_time(), now
        if skipped:
            self.skipped, self._skipped_at = self.skipped + skipped, now
        return found
