"""The logs in one folder: which files are there, and of what kind."""

import os
import stat
from collections import deque
from dataclasses import dataclass

from htcondor_exporter.condor import lognames
from htcondor_exporter.condor.lognames import (
    CORE,
    EPOCHS,
    EVENTS,
    SITE,
    STARTER,
    is_followed,
    kind_by_name,
    split_rotation,
)
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading.family import RACY_SECONDS
from htcondor_exporter.reading.framing import as_text
from htcondor_exporter.reading.member import Rank
from htcondor_exporter.reading.tail import READ_ERRORS, Tail

MAX_FILES = 50_000
_SNIFF_BYTES = 65536
_SNIFFS_PER_POLL = 50


@dataclass(frozen=True)
class Source:
    folder: str
    only: frozenset[str] | None = None  # File names, each with its generations. None is all.
    kind: str | None = None  # Set when the operator has said what the files are.
    without_events: bool = False  # The event log is elsewhere.
    prefix: str = ""  # Keeps the logs of several folders apart.
    without_epochs: bool = False  # The epoch history is elsewhere.
    own: bool = False  # HTCondor writes to the file in `only`, so that others named after it are its copies.
    optional: bool = False  # HTCondor's configuration names it, though this host may never write it.
    without: frozenset[str] = frozenset()  # Files, each with its generations, that another source has.
    site_names: frozenset[str] = frozenset()  # Files, each with its generations, that the site's own faults read.
    followed: bool = False  # It is the folder that HTCondor writes to here, and no copy.
    spool: str = ""  # The schedd's spool, if it is known.
    this_host: bool = True  # As far as is known, so that the files at this machine's paths belong with it.

    def site_name(self, name: str) -> str | None:
        """The one of `site_names` that a file is, or is a generation of."""
        if not self.site_names:
            return None
        return next((each for each in (name, split_rotation(name)[0]) if each in self.site_names), None)


class Folder:
    def __init__(self, source: Source, parser: Parser, sniffed: dict[str, str], once: bool) -> None:
        self.source = source
        self.logs: dict[str, str] = {}  # File name to kind.
        self.error: OSError | None = None
        self.unreadable: dict[str, Exception] = {}  # Of the files whose kind is not known.
        self.ignored = 0
        self._parser = parser
        self._once = once
        self._sniffed = sniffed  # Live name to kind. Stored, so that a file stays what it was taken for.
        self._names: set[str] = set()
        self._listed: tuple[int, int] | None = None
        self._unknown: dict[str, tuple[int, int] | None] = {}
        self._rota: deque[str] = deque()

    def rank(self, name: str) -> Rank:
        base = split_rotation(name)[0]
        only = self.source.only or frozenset[str]()
        if site_name := self.source.site_name(name):
            return Rank.OWN if name == site_name else Rank.GENERATION
        if self.source.own and name in only:
            return Rank.OWN
        # A starter adds its slot's name to the one that STARTER_LOG gives.
        moved = self.source.own and (base in only or (self.source.kind == STARTER and base.rpartition(".")[0] in only))
        if moved or base == lognames.own_name(base):
            return Rank.OWN if name == base else Rank.GENERATION
        return Rank.OTHER

    def changes(self, now: float) -> tuple[dict[str, str], dict[str, str]]:
        """The logs that have appeared and those that have gone, with their kinds."""
        new: list[str] = []
        gone: dict[str, str] = {}
        try:
            status = os.stat(self.source.folder)
            signature = (status.st_ino, status.st_mtime_ns)
            if signature != self._listed or self.error:
                names = set(filter(self._is_wanted, os.listdir(self.source.folder)))
                self._listed = signature if abs(now - status.st_mtime) > RACY_SECONDS else None
                for name in self._names - names:
                    self._unknown.pop(name, None)
                    self.unreadable.pop(name, None)
                    if name in self.logs:
                        gone[name] = self.logs.pop(name)
                fresh = sorted(names - self._names)
                room = max(0, MAX_FILES - len(names) + len(fresh))
                ignored = {name for name in fresh[room:] if kind_by_name(name) in (None, STARTER, CORE)}
                new, self.ignored = [name for name in fresh if name not in ignored], len(ignored)
                self._names = names - ignored
            self.error = None
        except OSError as error:
            self.error = error
            return {}, {}
        if not self._rota:
            self._rota.extend(self._unknown)
        retried = [self._rota.popleft() for _ in range(min(_SNIFFS_PER_POLL, len(self._rota)))]
        added = {}
        for name in [*new, *(name for name in retried if name in self._unknown)]:
            if kind := self._classify(name):
                self.logs[name] = added[name] = kind
                self._unknown.pop(name, None)
        return added, gone

    def _is_wanted(self, name: str) -> bool:
        only = self.source.only
        if only is None or name in only or (self.source.own and name.startswith(tuple(only)) and name[-1] != "~"):
            return True
        return split_rotation(name)[0] in only

    def _classify(self, name: str) -> str | None:
        source, base = self.source, split_rotation(name)[0]
        if source.site_name(name):
            return SITE
        if source.only is None and (not is_followed(name) or (source.without and {name, base} & source.without)):
            return None
        if source.own and self.rank(name) is Rank.OTHER:
            # Named after the log, but it may be anything.
            return source.kind if self._sniff(name) in (source.kind, lognames.OTHER) else None
        if kind := source.kind or kind_by_name(base):
            elsewhere = {EVENTS: source.without_events, EPOCHS: source.without_epochs}
            return None if elsewhere.get(kind) else kind
        kind = self._sniffed.get(printable(base)) or self._sniff(name)
        # Beside the event log, other files of events are the jobs' own logs, which repeat it.
        repeats = kind == EVENTS and source.only is None and (source.without_events or self._has_event_log())
        if repeats or (kind == EPOCHS and source.without_epochs):
            self._unknown.pop(name, None)
            return None
        if kind:
            self._sniffed[printable(base)] = kind
        return kind

    def _has_event_log(self) -> bool:
        return any(kind_by_name(name) == EVENTS for name in self._names)

    def _sniff(self, name: str) -> str | None:
        path = os.path.join(self.source.folder, name)
        tail = Tail(path, final=False)
        last = self._unknown.setdefault(name, None)
        try:
            status = os.stat(path)
            signature = (status.st_ino, min(status.st_size, _SNIFF_BYTES))
            if signature == last or not stat.S_ISREG(status.st_mode):
                return None
            text = as_text(tail.peek(0, _SNIFF_BYTES))
        except READ_ERRORS as error:
            self.unreadable[name] = error
            return None
        finally:
            tail.close()
        self.unreadable.pop(name, None)
        self._unknown[name] = signature
        # A file stays what it is taken for, so half a line must not decide that.
        return self._parser.identify(name, text if self._once else text[: text.rfind("\n") + 1])
