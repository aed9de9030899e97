"""Raw bytes, as any tool may have saved them, to text that ends at the end of a record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, SITE
from htcondor_exporter.decoding import plain_text, utf16_codec
from htcondor_exporter.parsing.excerpt import milestones
from htcondor_exporter.reading.tail import BLOCK_BYTES

KEPT_OF_OVERSIZE = 4096
_RECORD_END = re.compile(rb"(?:\n\.\.\.|\n\}|\n\{.*\}|</c>)[ \t\r,]*\n")
_LATER_HEADER = re.compile(rb"\n(?:\d+[/-]\d|\(?\d{9})")
_EVENT_HEADER = re.compile(rb"Global JobLog:")


class Frame(NamedTuple):
    used: int  # Raw bytes that this frame stands for; 0 if no record is whole yet.
    text: str
    lines: int
    oversize: bool = False
    skipping: bool = False  # The rest of an oversize line is still to come.
    milestones: Sequence[int] = ()  # Only if the text has a character for each byte.


def event_header_length(head: bytes) -> int:
    """The length of an event log's own header record, which HTCondor rewrites in place and is no job's."""
    if not _EVENT_HEADER.search(head, 0, 600):
        return 0
    end = _RECORD_END.search(head)
    return end.end() if end and _EVENT_HEADER.search(head, 0, end.end()) else 0


def _whole_events(data: bytes) -> int:
    if (end := data.rfind(b"\n...\n", max(0, len(data) - 8192))) >= 0 and not _RECORD_END.search(data, end + 4):
        return end + 5
    for start in (max(0, len(data) - 8192), 0):
        if ends := [found.end() for found in _RECORD_END.finditer(b"\n" + data[start:])]:
            return start + ends[-1] - 1
    return 0


def _whole_ads(data: bytes) -> int:
    """A record of a history file ends with its banner."""
    lines_end = data.rfind(b"\n")
    banner = data.rfind(b"\n*** ", 0, max(0, lines_end)) + 1
    return data.find(b"\n", banner) + 1 if banner or data.startswith(b"*** ") else 0


def _whole_messages(data: bytes) -> int:
    end = data.rfind(b"\n") + 1
    opened = data.rfind(b' ERROR "', max(0, end - 4096), end)
    if opened >= 0 and b'" at line ' not in data[opened:end] and not _LATER_HEADER.search(data, opened, end):
        return data.rfind(b"\n", 0, opened) + 1  # An EXCEPT whose last line is still to come.
    return end


def _whole_lines(data: bytes) -> int:
    return data.rfind(b"\n") + 1


_WHOLE = {EVENTS: _whole_events, EPOCHS: _whole_ads, SITE: _whole_lines}


def frame(raw: bytes, codec: str = "", kind: str = "", final: bool = True, skipping: bool = False) -> Frame:
    """`final` says that the file will not grow, so that an unfinished last record is taken as it is."""
    full = len(raw) >= BLOCK_BYTES
    data = raw
    if codec:
        data = raw[: len(raw) & ~1].decode(codec, "surrogatepass").encode("utf-8", "surrogatepass")
    # A power cut leaves NULs where lines were. Replacing byte for byte keeps offsets true.
    plain = data.replace(b"\0", b"\n") if b"\0" in data else data
    if b"\n" not in plain and b"\r" in plain[:-1]:
        plain = data = plain.replace(b"\r", b"\n")

    oversize, kept = False, memoryview(plain)  # A view, since each copy of a block costs as much as decoding it.
    if skipping:
        end = plain.find(b"\n") + 1
        kept, skipping, end = kept[:0], not end, end or len(plain)
    else:
        end = len(plain) if final and not full else _WHOLE.get(kind, _whole_messages)(plain)
        if full and not end:
            end = plain.rfind(b"\n") + 1
        kept = kept[:end] if plain is data else memoryview(re.sub(rb"\0+", b"\n", data[:end]))
        if full and not end:
            kept, end, oversize, skipping = memoryview(plain)[:KEPT_OF_OVERSIZE], len(plain), True, True

    used = len(data[:end].decode("utf-8", "surrogatepass").encode(codec, "surrogatepass")) if codec else end
    text = str(kept, "utf-8", "htcondor-cp1252")
    if "\r" in text:
        text = text.replace("\r", "")
    text, counted = plain_text(text), milestones(data)
    lines = counted[-1] - data.count(b"\n", end)
    return Frame(used, text, lines, oversize, skipping, counted if plain is data and len(text) == end else ())


def as_text(raw: bytes, codec: str | None = None) -> str:
    """A sample of a file, for a look at what it holds."""
    return frame(raw, utf16_codec(raw) if codec is None else codec).text
