"""When `serve` writes its state, and what it keeps in memory until a write has worked."""

import logging
import math
from collections.abc import Iterable

from htcondor_exporter.errors import reason
from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.storage import format2
from htcondor_exporter.storage.checkpoint import Checkpoint
from htcondor_exporter.storage.database import Records
from htcondor_exporter.storage.history import Stored
from htcondor_exporter.storage.retention import Retention
from htcondor_exporter.storage.state import StateDir

log = logging.getLogger(__name__)

_BUSY_SAVE_SECONDS, _QUICK_SAVES = 7, 3
_MAX_UNSAVED = 50_000  # Runs, and as many holds.
_MAX_UNSAVED_INCIDENTS = 2000
_RETRIED_A_SECOND = 500  # A save that fails costs as much as one that works, so a large one is seldom tried again.


class Pace:
    """Allows a few saves in quick succession, and then one every few seconds, which writes far less."""

    def __init__(self) -> None:
        self._allowed: float = _QUICK_SAVES + 1
        self._asked_at = -math.inf

    def allows(self, now: float) -> bool:
        earned = abs(now - self._asked_at) / _BUSY_SAVE_SECONDS  # A clock that was set back holds nothing up.
        self._allowed, self._asked_at = min(self._allowed + earned, _QUICK_SAVES + 1), now
        if self._allowed < 1:
            return False
        self._allowed -= 1
        return True


class Saver:
    """Takes records as a `History` does, and writes them together with the checkpoint."""

    def __init__(self, state_dir: StateDir, checkpoint: Checkpoint) -> None:
        self.writable = True  # The last save worked.
        self.runs: list[Run] = []
        self.incidents: dict[str, Stored] = {}
        self._holds: list[Hold] = []
        self._changed = format2.Changed()
        self._state_dir = state_dir
        self._checkpoint = checkpoint
        self._tried_at = -math.inf

    def add(self, runs: Iterable[Run] = (), holds: Iterable[Hold] = ()) -> None:
        self.runs += runs
        self._holds += holds

    def record(self, incidents: Iterable[Stored]) -> None:
        self.incidents.update((stored.incident.id, stored) for stored in incidents)

    def unsaved(self) -> Records:
        return Records(tuple(self.runs), tuple(self._holds), tuple(self.incidents.values()))

    def save(self, few: format2.Rows, changed: format2.Changed, kept: Retention, now: float, last: bool) -> int:
        """Empties `changed`. Says how many records it had to drop, since the state cannot be written."""
        self._changed.take(changed)
        waiting = len(self.runs) + len(self._holds) + len(self._changed.jobs)
        if not (self.writable or last) and abs(now - self._tried_at) < waiting // _RETRIED_A_SECOND:
            return 0
        self._tried_at, path = now, self._state_dir.path
        try:
            self._state_dir.save(self._checkpoint, few, self._changed, self.unsaved(), kept)
        except OSError as error:
            if self.writable:
                outlook = "still serving, but a restart will count again from the last checkpoint"
                log.error("cannot write the state in %s: %s; %s", path, reason(error), outlook)
            self.writable = False
            return self._drop_oldest()
        if not self.writable:
            log.info("the state in %s can be written again", path)
        self.writable, self._changed = True, format2.Changed()
        self.runs, self._holds, self.incidents = [], [], {}
        return 0

    def _drop_oldest(self) -> int:
        before = len(self.runs) + len(self._holds) + len(self.incidents)
        del self.runs[:-_MAX_UNSAVED], self._holds[:-_MAX_UNSAVED]
        self.incidents = dict(list(self.incidents.items())[-_MAX_UNSAVED_INCIDENTS:])
        if len(self._changed.jobs) > _MAX_UNSAVED:  # Most of them came and went, and were never in the file.
            jobs, stored = self._checkpoint.pipeline.runs.jobs, self._state_dir.database.has_job
            self._changed.jobs = {key for key in self._changed.jobs if key in jobs or stored(key)}
        return before - len(self.runs) - len(self._holds) - len(self.incidents)
