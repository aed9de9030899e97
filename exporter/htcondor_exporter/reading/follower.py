"""Every log of one or more folders, as one stream of blocks."""

import math
import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence

from msgspec import Struct

from htcondor_exporter.condor.lognames import CORE, DAGMAN, EPOCHS, JOB_LOGS, STARTER, split_rotation
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import reason
from htcondor_exporter.reading.cursor import HEAD_BYTES
from htcondor_exporter.reading.family import READ_ERRORS, Block, Family, FamilyState, Inspector, Trouble
from htcondor_exporter.reading.folder import Folder, Source
from htcondor_exporter.reading.framing import as_text, utf16_codec
from htcondor_exporter.reading.tail import Tail
from htcondor_exporter.reading.watch import Watch

FOLDER = "folder"  # Stands for a kind of log in troubles with a whole folder.
# There can be thousands of these, so a poll looks at those known to have changed and a few more.
_NUMEROUS = (STARTER, CORE, DAGMAN)
_SWEEP = 64
_MAX_VANISHED = 1000


class FollowerState(Struct):
    families: dict[str, FamilyState] = {}
    sniffed: dict[str, str] = {}


class Follower:
    """With `once`, files are taken as finished. No file stays open after the last block of a poll."""

    def __init__(self, sources: Sequence[Source], inspector: Inspector, state: FollowerState, once: bool) -> None:
        self.folders = [Folder(source, inspector, {} if once else state.sniffed) for source in sources]
        self.families: dict[str, Family] = {}
        self.files: Counter[str] = Counter()
        self.changed: set[str] = set()  # The families whose state has changed or gone, until it is saved.
        self.reached_an_end = False  # Of a log about jobs, since the last `refresh`.
        self._state = state
        self._inspector = inspector
        self._once = once
        self._watch = None if once else Watch(sources[0].folder)
        self._few: list[Family] = []
        self._sweep: deque[Family] = deque()
        self._restless: dict[str, Family] = {}
        self._busy: deque[Family] = deque()
        self._jobs: list[Family] = []
        self._vanished = dict.fromkeys(state.families)
        self._troubles: list[Trouble] = []
        self._turn = False

    def refresh(self, now: float) -> None:
        self.reached_an_end = False
        due = self._relist(now) | self._restless | {family.key: family for family in self._few}
        if self._watch:
            folder = self.folders[0]
            for name in self._watch.written() & folder.logs.keys():
                family = self._family(folder, name, folder.logs[name])
                due[family.key] = family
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
        self._jobs = [f for f in due.values() if f.queue and f.kind in JOB_LOGS]
        self._busy = deque(f for f in due.values() if f.queue and f.kind not in JOB_LOGS)
        for family in due.values():
            self._collect(family)

    def read(self) -> Block | None:
        """The next block, or None when everything found by the last `refresh` has been read."""
        while self._jobs or self._busy:
            self._turn = not self._turn
            if self._jobs and (self._turn or not self._busy):
                family = min(self._jobs, key=lambda f: (f.state.time, f.progress))
                block = family.read()
                if not block:
                    self._jobs.remove(family)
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
        return min((family.state.time for family in self._jobs), default=math.inf)

    def behind(self) -> Counter[str]:
        behind: Counter[str] = Counter()
        for family in (*self._jobs, *self._busy):
            behind[family.kind] += family.behind
        return behind

    def unreadable(self) -> Iterator[tuple[str, str, str]]:
        """The kind, path and cause for everything that cannot be read now."""
        for folder in self.folders:
            if folder.error:
                yield FOLDER, folder.source.folder, reason(folder.error)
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

    def endings(self) -> Iterator[tuple[str, str, float]]:
        """The kind, last few kilobytes and modification time of the main logs, to learn where they end."""
        families = self._few or list(self.families.values())[:_SWEEP]
        for family in families:
            length = HEAD_BYTES * (16 if family.kind == EPOCHS else 1)
            for member in family.queue[-2:]:
                tail = Tail(member.path, final=False)
                try:
                    start = 0 if member.path.lower().endswith(".gz") else max(0, member.size - length) & ~1
                    codec = utf16_codec(tail.peek(0, 40))
                    text = as_text(tail.peek(start, length + 1), codec)
                except READ_ERRORS:
                    continue  # Reading it reports the cause.
                finally:
                    tail.close()
                yield family.kind, text.partition("\n")[2] if start else text, member.modified

    def close(self) -> None:
        if self._watch:
            self._watch.close()

    def _relist(self, now: float) -> dict[str, Family]:
        touched = {}
        for folder in self.folders:
            failed = folder.error
            added, gone = folder.changes(now)
            if folder.error and not failed:
                message = f"cannot read {folder.source.folder}: {reason(folder.error)}"
                self._troubles.append(Trouble(FOLDER, False, message))
            for name, kind in (*gone.items(), *added.items()):
                family = self._family(folder, name, kind)
                touched[family.key] = family
                path = os.path.join(folder.source.folder, name)
                (family.paths.add if name in added else family.paths.discard)(path)
                self.files[kind] += 1 if name in added else -1
        for key, family in touched.items():
            self._vanished.pop(key, None)
            if not family.paths:
                self._vanished[key] = None
        # An empty folder may be a lost mount, and its files may come back.
        while len(self._vanished) > _MAX_VANISHED and self.files.total():
            key = next(iter(self._vanished))
            del self._vanished[key]
            if key.rpartition("/")[0].endswith(_NUMEROUS):
                self.families.pop(key, None)
                self._state.families.pop(key, None)
                self.changed.add(key)
        return touched

    def _family(self, folder: Folder, name: str, kind: str) -> Family:
        key = folder.source.prefix + kind
        if kind in _NUMEROUS:
            key += "/" + printable(split_rotation(name)[0])
        if key not in self.families:
            state = self._state.families.setdefault(key, FamilyState())
            self.families[key] = Family(key, kind, state, self._inspector, self._once)
            if kind not in _NUMEROUS:
                self._few.append(self.families[key])
        return self.families[key]

    def _collect(self, family: Family) -> None:
        if family.changed:
            self.changed.add(family.key)
        self._troubles += family.troubles
        family.changed, family.troubles = False, []
        if family.restless:
            self._restless[family.key] = family
        else:
            self._restless.pop(family.key, None)
