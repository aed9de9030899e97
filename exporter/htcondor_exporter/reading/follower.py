"""Every log of one or more folders, as one stream of blocks."""

import heapq
import math
import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from weakref import WeakSet

from msgspec import Struct

from htcondor_exporter.condor.lognames import (
    CORE,
    DAGMAN,
    EPOCHS,
    EVENTS,
    FILE_NAMES,
    JOB_LOGS,
    OTHER,
    SCHEDD,
    SHADOW,
    SITE,
    STARTER,
    is_like_a_daemons,
    own_name,
    split_rotation,
)
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import reason
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import homes, site_files
from htcondor_exporter.reading.family import Block, Family, FamilyState, Shared, Trouble
from htcondor_exporter.reading.folder import Folder, Source
from htcondor_exporter.reading.member import Rank
from htcondor_exporter.reading.repeated_hour import RepeatedHour
from htcondor_exporter.reading.repeats import SharedEvents
from htcondor_exporter.reading.watch import Watch

FOLDER = "folder"  # Stands for a kind of log in troubles with a whole folder.
# There can be thousands of these, so a poll looks at those known to have changed and a few more.
_NUMEROUS = (STARTER, CORE, DAGMAN)
_SWEEP = 64
_MAX_VANISHED = 1000
_MAX_HOME_SEARCHES = 50


class FollowerState(Struct):
    families: dict[str, FamilyState] = {}
    sniffed: dict[str, str] = {}
    homes: dict[str, str] = {}  # By a copy's name, the family that it was found to be of.
    skew: dict[str, int] = {}  # For the time zone that was set when it was found.


class Follower:
    """With `once`, files are taken as finished. No file stays open after the last block of a poll."""

    def __init__(self, sources: Sequence[Source], parser: Parser, state: FollowerState, once: bool) -> None:
        sources, self.site_files = site_files.added(sources, parser.site.files)
        self.folders = [Folder(source, parser, {} if once else state.sniffed, once) for source in sources]
        self.families: dict[str, Family] = {}
        self.files: Counter[str] = Counter()
        self.changed: set[str] = set()  # The families whose state has changed or gone, until it is saved.
        self.reached_an_end = False  # Of a log about jobs, since the last `refresh`.
        self.version = 0  # Rises with any change to the files or to how far they are read.
        self.parser = parser
        self._state = state
        self._once = once
        hour = RepeatedHour(parser, lambda: [(f.kind, f.in_order()) for f in self.main if f.kind in JOB_LOGS])
        events = SharedEvents(parser, self._events_read_until)
        self._shared = Shared(parser, once, hour, events, self._daemon_logs, WeakSet())
        self._watch = None if once else Watch(source.folder for source in sources)
        self.main: list[Family] = []  # All but the numerous.
        self._by_file: dict[tuple[str, str], Family] = {}
        self._sweep: deque[Family] = deque()
        self._restless: dict[str, Family] = {}
        self._busy: deque[Family] = deque()
        self._jobs: list[tuple[int, float, str]] = []  # A heap, with the log that is furthest behind on top.
        self._vanished = dict.fromkeys(state.families)
        self._troubles: list[Trouble] = []
        self._turn = False
        for key in state.families.keys() & FILE_NAMES.keys():
            self._family(key)  # So that it is missed.

    def refresh(self, now: float) -> None:
        self.reached_an_end = False
        self._turn = not self._once  # On a live host, the logs that are not about jobs go first.
        due = {}
        for file, then_moved in self._watch.written().items() if self._watch else ():
            if family := self._by_file.get(file):
                due[family.key] = family
                family.unwatched |= then_moved
        due |= self._relist(now) | self._restless | {family.key: family for family in self.main}
        if not self._sweep:
            self._sweep.extend(f for f in self.families.values() if f.kind in _NUMEROUS)
        for _ in range(min(_SWEEP, len(self._sweep))):
            family = self._sweep.popleft()
            due[family.key] = family
        for family in due.values():
            family.refresh(now)
        # A rotation after the listing would have the new file read before the end of the old one.
        if not self._once and any(family.queue for family in due.values()):
            for key, family in self._relist(now).items():
                due[key] = family
                family.refresh(now)
        self._jobs = sorted(_place(f) for f in due.values() if f.queue and f.kind in JOB_LOGS)
        self._busy = deque(f for f in due.values() if f.queue and f.kind not in JOB_LOGS)
        for family in due.values():
            self._collect(family)

    def reorder(self) -> None:
        """For when the meaning of the times in the files has changed."""
        for family in self.families.values():
            family.reorder()
        self._jobs = sorted(_place(self.families[key]) for _, _, key in self._jobs)

    def read(self) -> Block | None:
        """The next block, or None when everything found by the last `refresh` has been read."""
        while self._jobs or self._busy:
            self._turn = not self._turn
            if self._jobs and (self._turn or not self._busy):
                family = self.families[self._jobs[0][2]]
                if block := family.read():
                    heapq.heapreplace(self._jobs, _place(family))
                else:
                    heapq.heappop(self._jobs)
                    self.reached_an_end = True
            else:
                family = self._busy.popleft()
                if block := family.read():
                    self._busy.append(family)
            self._collect(family)
            if block:
                return block
        return None

    @property
    def horizon(self) -> float:
        """The log time up to which every log about jobs has been read."""
        return self._jobs[0][0] if self._jobs else math.inf

    @property
    def condor_logs(self) -> set[str]:
        """The kinds of HTCondor's own logs that are there."""
        return self.files.keys() - {SITE}

    def with_news(self) -> list[Family]:
        """Those in which the last `refresh` found bytes to read."""
        return [f for f in self._queued() if any(not m.cursor or m.cursor.offset != m.size for m in f.queue if m.size)]

    def behind(self) -> Counter[str]:
        behind: Counter[str] = Counter()
        for family in self._queued():
            behind[family.kind] += family.behind
        return behind

    def unreadable(self) -> Iterator[tuple[str, str, str]]:
        """The kind, path and cause for everything that cannot be read now."""
        for folder in self.folders:
            if folder.error and self._matters(folder):
                yield folder.source.kind or FOLDER, folder.source.folder, reason(folder.error)
        for family in self._restless.values():
            for path, why in family.errors.items():
                yield family.kind, path, why

    def collect_all(self) -> None:
        """For a caller that has read the families itself."""
        for family in self.families.values():
            self._collect(family)

    def take_troubles(self) -> list[Trouble]:
        troubles, self._troubles = self._troubles, []
        return troubles

    def close(self) -> None:
        if self._watch:
            self._watch.close()

    def _queued(self) -> list[Family]:
        return [*(self.families[key] for _, _, key in self._jobs), *self._busy]

    def _events_read_until(self) -> float:
        return min((f.position for f in self.main if f.kind == EVENTS and f.queue), default=0)

    def _daemon_logs(self, kind: str | None, since: int) -> list[str]:
        daemons = (
            f for f in self.families.values() if f.kind == (kind or f.kind) and f.kind not in (EVENTS, EPOCHS, SITE)
        )
        recent = (f for f in daemons if f.queue or f.state.time >= since)
        paths = (path for family in recent for path, rank in family.paths.items() if rank is not Rank.OTHER)
        return list(islice(paths, homes.MAX_SEARCHED))

    def _matters(self, folder: Folder) -> bool:
        """Every host's configuration names an epoch history, but only a schedd writes one."""
        source = folder.source
        if source.kind and isinstance(folder.error, FileNotFoundError):
            return False  # The file is reported as missing, if it should be there.
        return not source.optional or bool(self.files[SCHEDD] or self.files[SHADOW])

    def _relist(self, now: float) -> dict[str, Family]:
        touched = {}
        for folder in self.folders:
            failed, place = folder.error, folder.source.folder
            added, gone = folder.changes(now)
            self.version += bool(folder.error) != bool(failed)
            if folder.error and not failed and self._matters(folder):
                message = f"cannot read {place}: {reason(folder.error)}"
                self._troubles.append(Trouble(folder.source.kind or FOLDER, False, message))
            for name in gone:
                if not (family := self._by_file.pop((place, name), None)):
                    continue  # Named twice.
                del family.paths[os.path.join(place, name)]
                self._state.homes.pop(printable(name), None)
                self.files[family.kind] -= 1
                touched[family.key] = family
            searches = _MAX_HOME_SEARCHES
            # Copies come last, when the logs that they may be of are known.
            for rank, name, kind in sorted((folder.rank(name), name, kind) for name, kind in added.items()):
                if (place, name) in self._by_file:
                    continue  # Named twice.
                key = self._key(folder, name, kind)
                if rank is Rank.OTHER and kind in (*_NUMEROUS, OTHER) and (searches := searches - 1) >= 0:
                    key = self._home(folder, name, kind) or key
                family = self._by_file[place, name] = self._family(key)
                if family.kind == OTHER and is_like_a_daemons(base := split_rotation(name)[0]):
                    rank = Rank.OWN if name == base else Rank.GENERATION
                family.paths[os.path.join(place, name)] = rank
                self.files[family.kind] += 1
                touched[key] = family
        if touched:
            self.files, self.version = +self.files, self.version + 1
        for key, family in touched.items():
            self._vanished.pop(key, None)
            if not family.paths:
                self._vanished[key] = None
        # An empty folder may be a lost mount, and its files may come back.
        while len(self._vanished) > _MAX_VANISHED and self.files.total():
            key = next(iter(self._vanished))
            del self._vanished[key]
            if _kind(key) in _NUMEROUS:
                self.families.pop(key, None)
                self._state.families.pop(key, None)
                touched.pop(key, None)
                self._restless.pop(key, None)
                self.changed.add(key)
        return touched

    def _key(self, folder: Folder, name: str, kind: str) -> str:
        key, base = folder.source.prefix + kind, split_rotation(name)[0]
        if kind == SITE:
            file = folder.source.site_name(name) or name
            return f"{key}/{os.path.join(folder.source.folder, file) if folder.source.kind else file}"
        if kind in _NUMEROUS:
            return f"{key}/{printable(own_name(base) or base)}"
        if kind == EVENTS and self._once:
            # Jobs' own logs overlap in time, so they are read side by side.
            logs = self._shared.events.logs
            return logs.setdefault((folder.source.folder, base), f"{key}/{len(logs)}" if logs else key)
        return key

    def _home(self, folder: Folder, name: str, kind: str) -> str | None:
        prefix, known = folder.source.prefix, self._state.homes.get(printable(name))
        if known and not self._once:
            return known
        if not self._once:
            for key in self._state.families:
                self._family(key)  # One whose file was renamed while we were stopped has only its cursors.
        neighbours = [family for family in self.families.values() if family.key.startswith(prefix)]
        home = homes.find(os.path.join(folder.source.folder, name), kind, neighbours, self.parser)
        if home and home.kind != OTHER:
            self._state.homes[printable(name)] = home.key
        return home.key if home else None

    def _family(self, key: str) -> Family:
        if key not in self.families:
            state = self._state.families.setdefault(key, FamilyState())
            family = self.families[key] = Family(key, _kind(key), state, self._shared)
            if family.kind not in _NUMEROUS:
                self.main.append(family)
        return self.families[key]

    def _collect(self, family: Family) -> None:
        self.version += family.changed or bool(family.errors or family.troubles) or family.key in self._restless
        if family.changed:
            self.changed.add(family.key)
        self._troubles += family.troubles
        family.changed, family.troubles = False, []
        if family.restless:
            self._restless[family.key] = family
        else:
            self._restless.pop(family.key, None)


def _place(family: Family) -> tuple[int, float, str]:
    return family.position, family.progress, family.key


def _kind(key: str) -> str:
    """A key is `[PREFIX:]KIND[/NAME]`."""
    return key.partition("/")[0].rpartition(":")[2]
