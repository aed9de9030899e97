"""Looks into a log without following it: at its start, at its end, or at a span of time.

A file that cannot be read gives nothing here. Following it reports the cause.
"""

import contextlib
from collections.abc import Iterator

from htcondor_exporter.decoding import utf16_codec
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading.framing import as_text, frame
from htcondor_exporter.reading.tail import BLOCK_BYTES, READ_ERRORS, Tail

_PROBE_BYTES = 32 * 1024


@contextlib.contextmanager
def opened(path: str, inode: int = 0) -> Iterator[Tail]:
    tail = Tail(path, final=False, inode=inode)
    with contextlib.suppress(*READ_ERRORS), contextlib.closing(tail):
        yield tail


def beginning(path: str, length: int) -> str:
    with opened(path) as tail:
        return as_text(tail.peek(0, length))
    return ""


def ending(path: str, length: int) -> str:
    """Whole lines only at the start."""
    with opened(path) as tail:
        codec = utf16_codec(tail.peek(0, 40))
        start, raw = tail.ending(length)
        text = "".join(as_text(raw[at : at + BLOCK_BYTES // 2], codec) for at in range(0, len(raw), BLOCK_BYTES // 2))
        return text.partition("\n")[2] if start else text
    return ""


def between(path: str, kind: str, parser: Parser, first: int, last: int, inode: int = 0) -> Iterator[str]:
    """Blocks that cover the records of those times, found by bisection."""

    def first_time(text: str) -> int:
        return next((at for _, at in parser.records(kind, parser.usual(kind, text))), 0)

    with opened(path, inode) as tail:
        codec = utf16_codec(tail.peek(0, 40))
        offset, high = 0, 0 if tail.compressed else tail.size()
        while high - offset > _PROBE_BYTES:
            middle = (offset + high) // 2 & ~1
            at = first_time(as_text(tail.peek(middle, _PROBE_BYTES // 4), codec).partition("\n")[2])
            offset, high = (middle, high) if 0 < at < first else (offset, middle)
        while (taken := frame(tail.peek(offset, BLOCK_BYTES), codec, kind)).used:
            text = parser.usual(kind, taken.text)
            yield text
            offset += taken.used
            if first_time(text[-_PROBE_BYTES:].partition("\n")[2]) > last:
                return
