"""One poll of a live log folder: read, count, checkpoint, and only then publish."""

import logging
import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from htcondor_exporter.engine.intake import Intake
from htcondor_exporter.engine.pipeline import Pipeline, PipelineState
from htcondor_exporter.errors import reason
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.store import Counts, Sample
from htcondor_exporter.reading import sources
from htcondor_exporter.reading.family import Block
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.follower import FOLDER
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import state
from htcondor_exporter.storage.history import History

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

    def tracked(self) -> PipelineState:
        """A copy of the caller's own."""
        return state.decode(self.checkpoint).pipeline

    def history(self) -> History:
        """For the calling thread, which closes it."""
        return History.temporary()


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
        self._start(config, found, now)

    def reconfigure(self, config: Config, now: float) -> None:
        found = sources.of_host(config)
        self._follower.close()
        self._start(config, found, now)

    def poll(self, now: float) -> bool:
        """Says whether there is more to read at once."""
        follower, pipeline = self._follower, self._pipeline
        self._intake.look(now, dated=bool(pipeline.newest))
        pipeline.context.touched = self._intake.touched()
        changed = pipeline.found(follower.files)
        more, counted = self._read(now)
        changed |= counted
        for trouble in follower.take_troubles():
            changed = True
            pipeline.troubled(trouble)
            log.warning("%s", trouble.message)
        self._intake.warn()
        self._unsaved |= changed or bool(follower.changed)
        follower.changed.clear()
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
        self._intake = Intake(config, found, self._checkpoint.follower, now)
        self._follower = self._intake.follower
        self._pipeline = Pipeline(self._checkpoint.pipeline, self._intake.parser, config, INCIDENT_MEMORY_SECONDS)
        self._pipeline.store.declare(catalog.READ_ERRORS, [(FOLDER,)])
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
        if self.published:
            self._intake.watched(block, now)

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
        yield from self._intake.gauges()
        yield catalog.STATE_WRITABLE, (), self._writable
        yield catalog.CONFIG_LOADED, (), self.config_loaded
        if self._checkpoint.rebuilt:
            yield catalog.STATE_REBUILT, (), self._checkpoint.rebuilt
