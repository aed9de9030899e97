"""How far a file has been read, tied to the file's content rather than its name or inode."""

import enum
from zlib import crc32

from msgspec import Struct

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS
from htcondor_exporter.decoding import utf16_codec
from htcondor_exporter.reading.framing import as_text, event_header_length
from htcondor_exporter.reading.tail import BLOCK_BYTES, Tail

HEAD_BYTES = 4096
_TAIL_BYTES = 256
# Checksums of the head at several lengths let a shorter copy of the file be recognised too.
_MARKS = (64, 256, 1024, HEAD_BYTES)


class Head:
    """The first bytes that tell a file from others: after any event log header, and from a history's first banner."""

    def __init__(self, tail: Tail, kind: str) -> None:
        raw = tail.peek(0, HEAD_BYTES + 1024)
        self.codec = utf16_codec(raw)
        self.start = event_header_length(raw[:1024]) if kind == EVENTS else 0  # Where reading begins.
        self.lines = raw.count(b"\n", 0, self.start)
        self.origin = self.start  # Where `data` begins.
        self.data = raw[self.start : self.start + HEAD_BYTES]
        if kind == EPOCHS:
            # The ads of two jobs can start alike for kilobytes.
            self.origin = _first_banner(tail)
            self.data = tail.peek(self.origin, HEAD_BYTES)

    def text(self) -> str:
        return as_text(self.data, self.codec)

    def marks(self, length: int) -> list[int]:
        sizes = [size for size in _MARKS if size < length] + [length]
        return [crc32(self.data[:size]) for size in sizes if size <= len(self.data)]


def _first_banner(tail: Tail) -> int:
    for length in (4 * HEAD_BYTES, BLOCK_BYTES):
        if (found := (b"\n" + tail.peek(0, length)).find(b"\n*** ")) >= 0:
            return found
    return 0


class Fit(enum.IntEnum):
    NONE = 0
    DIVERGED = 1  # It starts alike, but what was read is no longer what it holds.
    SHORTER = 2  # It starts alike and ends before the position.
    SAME = 3


class Cursor(Struct, omit_defaults=True):
    offset: int = 0
    lines: int = 0
    inode: int = 0
    head_length: int = 0
    marks: list[int] = []
    tail: int = 0
    time: int = 0  # Of the last record read.
    after: int = 0  # Records up to this time were counted from another version of the file.
    skipping: bool = False
    live: bool = False  # Last seen under the name that HTCondor writes to.
    retired: bool = False  # Seen to be renamed away from that name.
    unread: bool = False  # The file had, or may have had, more.
    missing: int = 0  # Times in a row that no file fitted.
    suspect: int = 0  # So many more records are compared with other files', which this one may repeat.
    thinned: int = 0  # The rank of the file, if such records were left out. A better file must not go on from here.
    ahead: int = 0  # The time of a last record that was dated in the future, and not believed.

    def fit(self, head: Head, tail: Tail) -> Fit:
        marks = head.marks(self.head_length)
        if not marks or marks != self.marks[: len(marks)]:
            # After a change of format, the rewritten header is of another length and spills over.
            moved = head.start and self.inode == tail.inode() and self.offset > 1024 + _TAIL_BYTES
            return Fit.SAME if moved and self._tail_fit(tail) is Fit.SAME else Fit.NONE
        if len(marks) < len(self.marks):
            return Fit.SHORTER
        return Fit.SAME if self.head_length < HEAD_BYTES else self._tail_fit(tail)

    def advance(self, head: Head, tail: Tail, last: bytes, used: int) -> None:
        """Moves past `used` bytes, of which `last` are all, or the last few hundred or more."""
        end = self.offset + used
        before = b"" if used >= _TAIL_BYTES else self._read_tail(tail)
        self.tail = crc32((before + last[-_TAIL_BYTES:])[-_TAIL_BYTES:])
        self.offset = end
        self.head_length = min(end - head.origin, len(head.data))
        self.marks = head.marks(self.head_length)

    def _read_tail(self, tail: Tail) -> bytes:
        start = max(0, self.offset - _TAIL_BYTES)
        return tail.peek(start, self.offset - start)

    def _tail_fit(self, tail: Tail) -> Fit:
        found = self._read_tail(tail)
        if len(found) < _TAIL_BYTES:
            return Fit.SHORTER
        return Fit.SAME if crc32(found) == self.tail else Fit.DIVERGED
