"""One poll of a live log folder: read, count, checkpoint, and only then publish."""

import contextlib
import logging
import math
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator, Set
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.blame.attribution import MIN_WINDOW
from htcondor_exporter.condor.lognames import JOB_LOGS, MASTER
from htcondor_exporter.engine.intake import Intake
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.engine.saving import Pace, Saver
from htcondor_exporter.incidents.incident import USER
from htcondor_exporter.jobs.present import Present
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.metric import RECENT_SECONDS
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.reading import sources
from htcondor_exporter.reading.coverage import Coverage
from htcondor_exporter.reading.family import Block
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.follower import FOLDER
from htcondor_exporter.reading.spool import Spool
from htcondor_exporter.runs.settling import REMEMBERED
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import format2, state
from htcondor_exporter.storage.checkpoint import PipelineState
from htcondor_exporter.storage.database import Records, reader
from htcondor_exporter.storage.history import History
from htcondor_exporter.storage.retention import retention

log = logging.getLogger(__name__)

_READ_SECONDS = 0.4
_LEAP_SECONDS = 10
_CATCH_UP_SAVE_SECONDS = 5  # Nothing is published yet, so a kill loses only that much work.
_IDLE_SAVE_SECONDS = 300  # For incidents that only grow older.
_RELOADED = 100_000  # The most runs that are compared again after a restart.


class Published(NamedTuple):
    """What the web server may show: nothing in it can be taken back by a crash."""

    snapshot: Snapshot
    config: Config
    coverage: Coverage
    rows: format2.Rows
    database: Path | None
    unsaved: Records
    present: Callable[..., Present]  # Each job's state, given the open incidents and the time.

    def tracked(self) -> PipelineState:
        """A copy of the caller's own, without the runs that are not settled."""
        return format2.checkpoint_of(self.rows).pipeline

    def history(self) -> History:
        """For the calling thread, which closes it."""
        return reader(self.database, self.unsaved)


class Service:
    def __init__(self, config: Config, state_dir: state.StateDir, now: float) -> None:
        self.published: Published | None = None  # None until the history on disk has been read.
        self.config_loaded = True
        self.polled = time.monotonic()
        self._state_dir = state_dir
        found = sources.of_host(config)
        self._checkpoint = state_dir.load(now)
        self._rows: format2.Rows = {}
        self._saver, self._pace = Saver(state_dir, self._checkpoint), Pace()
        self._saved_at = now
        self._alive_at = -math.inf
        self._unsaved = True
        self._out_of_time = False  # The last poll was.
        self._resuming: Iterator[bool] | None = None
        self._urgent = False
        self._verdicts: Set[tuple[str, ...]] = set()
        self._start(config, found, now)

    def reconfigure(self, config: Config, now: float) -> None:
        found = sources.of_host(config)
        deque(self._resuming or (), maxlen=0)
        self._save(now, last=True)
        self._follower.close()
        self._start(config, found, now)

    def poll(self, now: float) -> bool:
        """Says whether there is more to read at once."""
        if self._resuming and next(self._resuming, False):
            self.polled = time.monotonic()
            return True
        self._resuming = None
        if found := self._intake.rediscovered():
            self.reconfigure(found, now)
        follower, pipeline = self._follower, self._pipeline
        self._intake.look(now, dated=bool(pipeline.newest))
        pipeline.context.touched = self._intake.touched()
        changed = pipeline.found(follower.files)
        more, counted = self._read(now)
        changed |= counted
        changed |= not more and pipeline.read_spool(self._spool)
        for trouble in follower.take_troubles():
            changed = True
            pipeline.troubled(trouble)
            log.warning("%s", trouble.message)
        self._intake.warn()
        # During a backlog the incidents are known only as far as the logs about jobs are read.
        if not more or self.published:
            pipeline.diagnose(int(pipeline.state.horizon if more else now))
            overdue = abs(now - self._saved_at) >= _IDLE_SAVE_SECONDS
            changed |= self._has_news() or (overdue and bool(self._saver.incidents))
            pipeline.context.watching = True
        changed |= not more and self._note_blind_spots()
        self._unsaved |= changed or bool(follower.changed) or self._state_dir.is_gone()
        if abs(now - self._alive_at) >= state.ALIVE_SECONDS:
            self._state_dir.show_life()
            self._alive_at = now
        self._publish(now, caught_up=not more)
        self.polled = time.monotonic()
        return more

    def close(self, now: float) -> None:
        if self._unsaved and not self._resuming:
            self._save(now, last=True)
        self._follower.close()
        self._state_dir.close()

    def _start(self, config: Config, found: list[Source], now: float) -> None:
        self._config = config
        self._intake = Intake(config, found, self._checkpoint.follower, now)
        self._follower = self._intake.follower
        self._pipeline = Pipeline(self._checkpoint.pipeline, self._intake.parser, config, self._saver, jobs=True)
        assert self._pipeline.queue
        self._queue, self._spool = self._pipeline.queue, Spool(found)
        self._intake.parser.tell_of_the_queue(inputs=False)
        self._pipeline.context.source = str(self._state_dir.path.absolute())
        self._pipeline.store.declare(catalog.READ_ERRORS, [(FOLDER,)])
        self._unsaved = True
        self._resuming = self._resume(now)

    def _resume(self, now: float) -> Iterator[bool]:
        """Takes back the stored runs that still matter. In steps, since the first start after an upgrade needs all."""
        with (
            contextlib.closing(reader(self._database(), self._saver.unsaved())) as history,
            contextlib.suppress(sqlite3.Error),
        ):
            since = now - RECENT_SECONDS
            [(count,)] = history.rows("SELECT count(*) FROM runs WHERE ended >= ?", (since,))
            runs = list(history.runs("1 ORDER BY ended DESC LIMIT ?", (min(max(count, MIN_WINDOW), _RELOADED),)))[::-1]
            self._pipeline.attribution.add(runs, history.holds("at >= ? ORDER BY at LIMIT ?", (since, _RELOADED)))
            self._pipeline.runs.settler.remember(list(history.runs("1 ORDER BY id DESC LIMIT ?", (REMEMBERED,)))[::-1])
            if self._pipeline.recorder:
                yield from self._pipeline.recorder.resume(history)

    def _read(self, now: float) -> tuple[bool, bool]:
        """Says whether there is more to read, and whether a join was counted."""
        follower, pipeline = self._follower, self._pipeline
        deadline, counted = time.monotonic() + _READ_SECONDS, False
        in_backlog, self._out_of_time = self._out_of_time and self.published, False
        pipeline.move(0, now)
        while block := follower.read():
            self._feed(block, now)
            # A log whose end has been reached may have grown since, so it sets no horizon until the next look.
            if not follower.reached_an_end and pipeline.state.horizon < follower.horizon < math.inf:
                counted |= pipeline.advance(follower.horizon, now)
            elif block.kind in JOB_LOGS:
                counted |= pipeline.settle()
            self._out_of_time = time.monotonic() > deadline
            # A crash does not wait for the rest of a storm's turn.
            if self._out_of_time or (in_backlog and block.kind == MASTER and block.written):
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
            self._pipeline.store.add(catalog.DROPPED, "blocks", at=now)
        self._urgent |= block.kind == MASTER
        if self.published:
            self._intake.watched(block, now)

    def _publish(self, now: float, caught_up: bool) -> None:
        ready = caught_up or self.published is not None
        if self._unsaved and self.published and self._can_wait(now):
            return
        if self._unsaved and (ready or abs(now - self._saved_at) >= _CATCH_UP_SAVE_SECONDS):
            self._save(now)
        if ready:
            coverage = self._intake.coverage()
            self.published = Published(
                self._pipeline.snapshot(now, self._health()),
                self._config,
                coverage._replace(blind_spots=(*coverage.blind_spots, *self._spool.blind_spots())),
                self._rows,
                self._database(),
                self._saver.unsaved(),
                self._queue.present,
            )

    def _note_blind_spots(self) -> bool:
        """For the commands that read the state. Says whether they are others than before."""
        spots = [spot for spot in self._intake.coverage().blind_spots if spot.serious]
        if changed := [spot[:2] for spot in spots] != [spot[:2] for spot in self._checkpoint.blind_spots]:
            self._checkpoint.blind_spots = spots
        return changed

    def _has_news(self) -> bool:
        """Whether an incident has begun, ended or become more serious, and not only grown older or larger."""
        incidents = self._pipeline.recorder.incidents.values() if self._pipeline.recorder else ()
        verdicts = {(each.fault, each.id, each.state, each.severity, each.alert) for each in incidents}
        news, self._verdicts = verdicts - self._verdicts, verdicts
        self._urgent |= any(fault != USER for fault, *_ in news)
        return bool(news)

    def _can_wait(self, now: float) -> bool:
        """While runs keep ending, several polls share one save. News does not wait."""
        urgent, self._urgent = self._urgent, False
        return not urgent and bool(self._saver.runs) and not self._pace.allows(now)

    def _database(self) -> Path | None:
        database = self._state_dir.database
        return database.path if database.exists else None

    def _save(self, now: float, last: bool = False) -> None:
        runs, observations = self._pipeline.runs, self._pipeline.context.observations
        runs.settler.count_what_is_certain(runs.index.changed)
        changed = format2.Changed(
            families=self._follower.changed,
            jobs=runs.index.changed,
            observed=observations.changed,
            activity=observations.activity.changed,
            batches=self._queue.queue.changed,
        )
        kept = retention(self._checkpoint, self._config, min(now, self._pipeline.newest))
        self._rows, self._saved_at = format2.few_rows(self._checkpoint), now
        if dropped := self._saver.save(self._rows, changed, kept, now, last):
            self._pipeline.store.add(catalog.DROPPED, "records", amount=dropped, at=now)
        self._unsaved = not self._saver.writable

    def _health(self) -> Iterator[Sample]:
        yield from self._intake.gauges()
        yield catalog.STATE_WRITABLE, (), self._saver.writable
        yield catalog.CONFIG_LOADED, (), self.config_loaded
        if self._checkpoint.rebuilt:
            yield catalog.STATE_REBUILT, (), self._checkpoint.rebuilt
