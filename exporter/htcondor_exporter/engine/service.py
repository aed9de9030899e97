"""One poll of a live log folder: read, count, checkpoint, and only then publish."""

import logging
import math
import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from htcondor_exporter.condor.lognames import MASTER, SCHEDD, STARTD
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.errors import reason
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.store import Counts, Sample
from htcondor_exporter.parsing.clock import MAX_ZONE_SECONDS
from htcondor_exporter.reading import sources
from htcondor_exporter.reading.family import Block
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.follower import FOLDER, Follower
from htcondor_exporter.reading.survey import day_first_problem, no_logs_problem, set_anchor
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import state

log = logging.getLogger(__name__)

INCIDENT_MEMORY_SECONDS = 86400
_READ_SECONDS = 0.5
_LEAP_SECONDS = 10
# A large checkpoint is written less often, so that the disk sees about this many bytes a second at most.
_WRITE_RATE = 5_000_000
_CATCH_UP_SAVE_SECONDS = 2


class Published(NamedTuple):
    """What the web server may show: nothing in it can be taken back by a crash."""

    snapshot: Snapshot
    checkpoint: bytes
    config: Config


class Service:
    def __init__(self, config: Config, state_dir: state.StateDir, now: float) -> None:
        self.published: Published | None = None  # None until the history on disk has been read.
        self.config_loaded = True
        self.polled = time.monotonic()
        self._state_dir = state_dir
        found = sources.of_host(config)
        self._checkpoint = state_dir.load(now)
        self._saved = b""
        self._saved_at = now
        self._counts: Counts = {}
        self._unsaved = self._writable = True
        self._clock_offset: int | None = None
        self._anchored_at = now
        self._warned: set[str] = set()
        self._start(config, found, now)

    def reconfigure(self, config: Config, now: float) -> None:
        found = sources.of_host(config)
        self._follower.close()
        self._start(config, found, now)

    def poll(self, now: float) -> bool:
        """Says whether there is more to read at once."""
        follower, pipeline = self._follower, self._pipeline
        clock = self._parser.clock
        clock.move_anchor(clock.anchor + now - self._anchored_at)
        self._anchored_at = now
        follower.refresh(now)
        if not pipeline.newest and follower.files:
            set_anchor(follower, self._parser, now)
        changed = pipeline.found(follower.files)
        more, counted = self._read(now)
        changed |= counted
        for trouble in follower.take_troubles():
            changed = True
            pipeline.troubled(trouble)
            log.warning("%s", trouble.message)
        self._warn()
        self._unsaved |= changed or follower.changed
        follower.changed = False
        self._publish(now, caught_up=not more)
        self.polled = time.monotonic()
        return more

    def close(self, now: float) -> None:
        if self._unsaved:
            self._save(now)
        self._follower.close()
        self._state_dir.close()

    def _start(self, config: Config, found: list[Source], now: float) -> None:
        self._config = config
        self._parser = config.parser(now)
        self._follower = Follower(found, self._parser, self._checkpoint.follower, once=False)
        self._pipeline = Pipeline(self._checkpoint.pipeline, self._parser, config, INCIDENT_MEMORY_SECONDS)
        self._pipeline.store.declare(catalog.READ_ERRORS, [(FOLDER,)])
        self._follower.refresh(now)
        set_anchor(self._follower, self._parser, now)
        self._anchored_at = now
        self._unsaved = True

    def _read(self, now: float) -> tuple[bool, bool]:
        """Says whether there is more to read, and whether a join was counted."""
        follower, pipeline = self._follower, self._pipeline
        deadline, counted = time.monotonic() + _READ_SECONDS, False
        pipeline.move(0, now)
        while block := follower.read():
            self._feed(block, now)
            # A log whose end has been reached may have grown since, so it sets no horizon until the next look.
            if not follower.reached_an_end and pipeline.state.horizon < follower.horizon < math.inf:
                counted |= pipeline.advance(follower.horizon, now)
            if time.monotonic() > deadline:
                return True, counted
        if now - pipeline.state.horizon > _LEAP_SECONDS:
            # Everything read so far is about to be due. The logs ended at different moments, so look once more.
            pipeline.move(now, now)
            return True, counted
        return False, pipeline.advance(now, now) or counted

    def _feed(self, block: Block, now: float) -> None:
        try:
            self._pipeline.feed(block)
        except Exception:
            # Stopping would meet the same block again at every start, and leave the pool unwatched.
            log.exception("a bug skipped part of %s from line %d on; please report it", block.file, block.first_line)
            self._pipeline.store.add(catalog.DROPPED, "blocks")
        # Only a line that came while we watched is as old as its file: a copy or a heartbeat moves that time too.
        fresh = self.published and abs(now - block.written) < 60 and block.time != block.previous
        offset = block.time - int(block.written)
        if fresh and block.kind in (MASTER, SCHEDD, STARTD) and abs(offset) < MAX_ZONE_SECONDS:
            self._clock_offset = offset

    def _warn(self) -> None:
        problems = {}
        if stamp := self._parser.clock.day_first:
            problems["day first"] = day_first_problem(stamp)
        if not self._follower.files and "empty" not in self._warned:
            problems["empty"] = no_logs_problem(self._follower, self._config.log_dir) + "; waiting for them"
        if self._clock_offset and abs(self._clock_offset) >= 840:
            hours = self._clock_offset / 3600
            problems["zone"] = f"new log lines are {hours:+.2g} h from this host's time; set --log-timezone"
        for key in problems.keys() - self._warned:
            self._warned.add(key)
            log.warning("%s", problems[key])

    def _publish(self, now: float, caught_up: bool) -> None:
        ready = caught_up or self.published is not None
        if self._unsaved:
            pause = len(self._saved) / _WRITE_RATE if ready else _CATCH_UP_SAVE_SECONDS
            if (self.published or not ready) and abs(now - self._saved_at) < pause and pause > 0.25:
                return
            self._save(now)
        if ready:
            snapshot = self._pipeline.snapshot(now, self._health(), self._counts)
            self.published = Published(snapshot, self._saved, self._config)

    def _save(self, now: float) -> None:
        self._saved, self._saved_at = state.encode(self._checkpoint), now
        self._counts = self._pipeline.store.copy()
        try:
            self._state_dir.save(self._saved)
        except OSError as error:
            if self._writable:
                log.error(
                    "cannot write the state in %s: %s; still serving, but a restart will count again from the "
                    "last checkpoint",
                    self._state_dir.path,
                    reason(error),
                )
            self._writable = False
        else:
            if not self._writable:
                log.info("the state in %s can be written again", self._state_dir.path)
            self._unsaved, self._writable = False, True

    def _health(self) -> Iterator[Sample]:
        follower = self._follower
        behind, unreadable = follower.behind(), Counter(kind for kind, _, _ in follower.unreadable())
        for kind, files in follower.files.items():
            yield catalog.FILES, (kind,), files
            yield catalog.BEHIND, (kind,), behind[kind]
        for kind in (*follower.files, FOLDER):
            yield catalog.UNREADABLE, (kind,), unreadable[kind]
        yield catalog.IGNORED_FILES, (), sum(folder.ignored for folder in follower.folders)
        yield catalog.STATE_WRITABLE, (), self._writable
        yield catalog.CONFIG_LOADED, (), self.config_loaded
        if self._checkpoint.rebuilt:
            yield catalog.STATE_REBUILT, (), self._checkpoint.rebuilt
        if self._clock_offset is not None:
            yield catalog.CLOCK_OFFSET, (), self._clock_offset
        # A log that cannot be read says nothing about the master: it may have exited cleanly.
        master = follower.families.get(MASTER)
        if master and master.paths and master.heartbeat and not unreadable[MASTER] + unreadable[FOLDER]:
            yield catalog.HEARTBEAT, (), master.heartbeat
