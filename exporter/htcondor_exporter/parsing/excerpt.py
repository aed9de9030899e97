"""A block of decoded log text that knows where its lines stand in their file."""

from collections.abc import Sequence
from itertools import accumulate

from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.parsing.events import Line, Origin
from htcondor_exporter.patterns import lazy

# Ends the time of a record that was made up around words which someone quoted. HTCondor writes fewer digits.
MADE_UP = ".000000Z"
_QUOTED = lazy(r"\.000000Z (?:.*\n\t|)(.*)")
_NEAR = 1200
_STRIDE = 16384


def newlines(data: bytes) -> int:
    """Over a long text, several times as fast as `count`, which goes a character at a time."""
    return len(data) - len(data.replace(b"\n", b""))


def milestones(data: bytes) -> list[int]:
    """How many newlines come before each stride of the data, and last, how many it has."""
    return [0, *accumulate([newlines(data[at : at + _STRIDE]) for at in range(0, len(data), _STRIDE)])]


def has(text: str, words: str) -> bool:
    """For words that few blocks have. Backwards, `str` skips twice as fast."""
    return text.rfind(words) >= 0


class Excerpt:
    """`text` has a newline before and after every line, so that a pattern can start with that literal."""

    def __init__(
        self,
        text: str,
        kind: str,
        stream: str = "",
        file: str = "",
        first_line: int = 1,
        time: int = 0,
        milestones: Sequence[int] = (),
    ) -> None:
        """The text's `milestones` spare counting most of its lines again."""
        self.text = "\n" + text if text.endswith("\n") else f"\n{text}\n"
        self.kind = kind
        self.file = file
        self.stream = stream or kind
        self.time = time  # Of the last record parsed, or else of the one before this excerpt.
        self.unrecognised = 0
        self._position = 0
        self._number = self._first_line = first_line
        self._milestones = milestones

    def line(self, start: int, end: int = 0, words: str = "") -> Line:
        """The line after the newline at `start`, and any further lines up to `end`.

        `words` stand in for a record that is too long to show, or must not be shown.
        """
        text = self.text
        if 0 <= start - self._position < _NEAR:
            self._number += text.count("\n", self._position, start)
        else:
            self._leap(start)
        self._position = start
        shown = words or text[start + 1 : text.find("\n", end if end > start else start + 1)]
        if MADE_UP in shown[:70] and (quoted := _QUOTED.search(shown)):
            shown = quoted[1]
        return Line(self.file, self._number, redact(shown))

    def _leap(self, to: int) -> None:
        position, stride = self._position, (to - 1) // _STRIDE
        if self._milestones and stride * _STRIDE > position:
            position, self._number = stride * _STRIDE + 1, self._first_line + 1 + self._milestones[stride]
        if to < position:
            self._number -= newlines(self.text[to:position].encode("utf-8", "replace"))
        else:
            self._number += newlines(self.text[position:to].encode("utf-8", "replace"))


class Placed(Origin):
    """An origin whose line is numbered and redacted only if someone keeps it, which in a storm few do."""

    excerpt: Excerpt | None = None
    start: int = 0
    end: int = 0
    shown: Line | None = None

    @property  # type: ignore[misc]
    def line(self) -> Line | None:  # type: ignore[override]
        if self.shown is None and self.excerpt:
            self.shown = self.excerpt.line(self.start, self.end)
        return self.shown
