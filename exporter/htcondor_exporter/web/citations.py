"""Finds a cited line again, since its log may have been rotated. It compares text, and never hands any out."""

import bisect
import os
import re
import stat
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from htcondor_exporter.condor.lognames import split_rotation
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.decoding import utf16_codec
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.reading.framing import as_text
from htcondor_exporter.reports.page import Citation

_STRIDE = 1 << 16
_RECORD_BYTES = 1 << 14
_MAX_FILES = 64
_SECONDS_A_PAGE = 0.06  # Of this thread's CPU time.
_EPOCH_BANNER = re.compile(r"\*\*\* .*?ClusterId=(\d+) ProcId=(\d+)")
_PACKED = (".gz", ".xz", ".bz2", ".zst")


class _OutOfTime(Exception):
    pass


@dataclass
class _Index:
    """How many lines end before each stride of one file. A rename keeps it true, and each page can add to it."""

    head: bytes
    lines: list[int] = field(default_factory=lambda: [0])


_indexes: dict[tuple[int, int], _Index] = {}


class Citations:
    """For one page. Rotation renames or copies a whole file, so a line keeps its number."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = list(dict.fromkeys(folders))
        self._families: dict[str, list[Path]] | None = None
        self._left = _SECONDS_A_PAGE

    def __call__(self, line: Line) -> Citation:
        if not line.text:
            return Citation(line.file)
        self._deadline = time.thread_time() + self._left
        try:
            return self._find(line)
        except _OutOfTime:
            return Citation(line.file, "when it was read")
        finally:
            self._left = self._deadline - time.thread_time()

    def _find(self, line: Line) -> Citation:
        unchecked = False
        for path in sorted(self._family(line.file), key=lambda path: path.name != line.file):
            try:
                if path.suffix in _PACKED:
                    unchecked = True
                elif stat.S_ISREG(path.stat().st_mode) and self._holds(path, line):
                    return Citation(path.name)
            except OSError:
                unchecked = True
        if unchecked:
            return Citation(line.file, "when it was read; now in a compressed or unreadable file, or gone")
        return Citation(line.file, "when it was read; that file has gone")

    def _family(self, name: str) -> list[Path]:
        if self._families is None:
            self._families = {}
            for folder in self._folders:
                for each in os.listdir(folder) if os.access(folder, os.R_OK) and folder.is_dir() else ():  # noqa: PTH208
                    self._families.setdefault(split_rotation(each)[0], []).append(folder / each)
        return self._families.get(split_rotation(name)[0], [])

    def _holds(self, path: Path, line: Line) -> bool:
        if time.thread_time() > self._deadline:
            raise _OutOfTime
        with path.open("rb") as file:
            head, status = file.read(1024), os.fstat(file.fileno())
            if utf16_codec(head):
                raise _OutOfTime
            index = _indexes.get((status.st_dev, status.st_ino))
            if index is None or index.head != head or (len(index.lines) - 1) * _STRIDE > status.st_size:
                if len(_indexes) >= _MAX_FILES:
                    _indexes.clear()
                index = _indexes[status.st_dev, status.st_ino] = _Index(head)
            return _same(self._record(file, index, line.number), line.text)

    def _record(self, file: BinaryIO, index: _Index, number: int) -> str:
        """The text from the start of a line on."""
        lines = list(index.lines)  # Another page may be adding to it too.
        file.seek((len(lines) - 1) * _STRIDE)
        while lines[-1] < number - 1 and len(data := file.read(_STRIDE)) == _STRIDE:
            lines.append(lines[-1] + data.count(b"\n"))
            if time.thread_time() > self._deadline:
                index.lines = lines
                raise _OutOfTime
        index.lines = lines
        stride = max(0, bisect.bisect_left(lines, number - 1) - 1)
        file.seek(stride * _STRIDE)
        skip = number - 1 - lines[stride]
        parts = file.read(_STRIDE + _RECORD_BYTES).split(b"\n", skip)
        return as_text(parts[-1][:_RECORD_BYTES], "") if len(parts) > skip >= 0 else ""


def _same(record: str, cited: str) -> bool:
    first = redact(record.partition("\n")[0])
    if first.startswith(("{", "<c>")):  # An event in JSON or XML is cited by a summary that starts with its time.
        return cited.partition(" ")[0] in record.partition("\n}")[0].partition("</c>")[0]
    if banner := _EPOCH_BANNER.match(first):  # So is an ad of the epoch history, by one that starts with its job.
        return cited.startswith(f"job {banner[1]}.{banner[2]}:")
    return bool(first) and cited.startswith(first[:300])
