"""The two files of the schedd's spool that anyone may read: its own ad, and the history of the jobs that left.

job_queue.log holds claim ids, and is never opened.
"""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from htcondor_exporter.condor.lognames import EPOCHS, HISTORY, SCHEDD
from htcondor_exporter.errors import reason
from htcondor_exporter.parsing import spool
from htcondor_exporter.parsing.events import Event, Origin
from htcondor_exporter.parsing.queue_events import ScheddAd, ScheddCounted
from htcondor_exporter.reading.coverage import UNREADABLE, BlindSpot
from htcondor_exporter.reading.folder import Source

AD = ".schedd_classad"
_MAX_AD_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 20
_MAX_GENERATIONS = 20
_Parse = Callable[[str, int], Iterator[Event]]


class Spool:
    """Each `read` gives what is new since the last."""

    def __init__(self, sources: Sequence[Source], given: str = "") -> None:
        beside = [source.folder for source in sources if source.only is None or source.kind == EPOCHS]
        self._folders = list(dict.fromkeys(filter(None, (given, *(source.spool for source in sources), *beside))))
        self._ad_seen: tuple[int, int, int] | None = None
        # For each way of reading the history, by inode, which a history keeps when it is rotated.
        self._offsets: dict[_Parse, dict[int, int]] = {}
        self._epochs = [Path(each.folder, name) for each in sources if each.kind == EPOCHS for name in each.only or ()]
        self._histories: list[Path] = []
        self._live_inode = 0
        self._problems: dict[str, str] = {}

    def read(self, skew: int, history: bool) -> Iterator[Event]:
        ad = self._find(AD)
        if path := self._find(HISTORY):
            yield from self._history(path, skew, spool.departures) if history else ()
            # Before 24 there is no epoch history, and no other log on an access point shows a slow transfer.
            if not (self._find(EPOCHS) or any(map(os.path.isfile, self._epochs))):
                yield from self._history(path, skew, spool.slow_transfers)
        if ad and (counts := self._counts(ad, skew)):
            yield ScheddCounted(Origin(counts.at, SCHEDD), counts)

    def blind_spots(self) -> list[BlindSpot]:
        fix = "jobs' states are worked out without it"
        return [
            BlindSpot("spool", UNREADABLE, f"{path} {why}", fix, serious=False) for path, why in self._problems.items()
        ]

    def _find(self, name: str) -> Path | None:
        return next((Path(each, name) for each in self._folders if os.path.isfile(os.path.join(each, name))), None)

    def _counts(self, path: Path, skew: int) -> ScheddAd | None:
        try:
            status = path.stat()
            if (signature := (status.st_ino, status.st_mtime_ns, skew)) == self._ad_seen:
                return None
            with _opened(path) as file:
                counts = spool.schedd_ad(file.read(_MAX_AD_BYTES).decode(errors="replace"), skew)
        except OSError as error:
            self._problems[str(path)] = f"cannot be read: {reason(error)}"
            return ScheddAd()
        self._ad_seen = signature
        self._problems.pop(str(path), None)
        if counts is None:
            self._problems[str(path)] = "is cut short or garbled"
        return counts or ScheddAd()

    def _history(self, live: Path, skew: int, parse: _Parse) -> Iterator[Event]:
        try:
            if (inode := live.stat().st_ino) != self._live_inode:
                self._live_inode = inode
                self._histories = [*sorted(live.parent.glob(f"{HISTORY}.[0-9]*T*[0-9]"))[-_MAX_GENERATIONS:], live]
            offsets = {}
            for path in filter(Path.is_file, self._histories):
                with _opened(path) as file:
                    status = os.fstat(file.fileno())
                    known = self._offsets.get(parse, {}).get(status.st_ino, 0)
                    file.seek(known if known <= status.st_size else 0)
                    yield from _records(file, skew, parse)
                    offsets[status.st_ino] = file.tell()
            self._offsets[parse] = offsets
            self._problems.pop(str(live), None)
        except OSError as error:
            self._problems[str(live)] = f"cannot be read: {reason(error)}"


def _opened(path: Path) -> BinaryIO:
    """Never waits, as opening a pipe of that name would."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "not a plain file")
    return os.fdopen(descriptor, "rb")


def _records(file: BinaryIO, skew: int, parse: _Parse) -> Iterator[Event]:
    """Leaves the file after its last whole record. One that is larger than a chunk is passed over."""
    while data := file.read(_CHUNK_BYTES):
        last_line = data.rfind(b"\n")
        banner = data.rfind(b"\n*** ", 0, max(0, last_line))
        whole = data.find(b"\n", banner + 1) + 1 if banner >= 0 else 0
        yield from parse(data[:whole].decode(errors="replace").replace("\r\n", "\n"), skew)
        if whole or len(data) < _CHUNK_BYTES:
            file.seek(whole - len(data), os.SEEK_CUR)
        if len(data) < _CHUNK_BYTES:
            return
