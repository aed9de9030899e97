"""Blocks to events to trackers to metrics. `serve`, `scan`, `explain` and `backfill` all run this."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from htcondor_exporter import __version__
from htcondor_exporter.blame.attribution import Attribution
from htcondor_exporter.condor.lognames import EPOCHS, NEGOTIATOR, SCHEDD
from htcondor_exporter.engine.recorder import MEMORY_SECONDS, Recorder
from htcondor_exporter.incidents import verdict
from htcondor_exporter.jobs.disconnects import DisconnectTracker
from htcondor_exporter.jobs.stalls import StallTracker
from htcondor_exporter.jobs.tracker import QueueTracker
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.store import Sample, Store
from htcondor_exporter.observations.store import Observations
from htcondor_exporter.parsing.epochs import epochs
from htcondor_exporter.parsing.events import Counted, Event
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.parsing.silences import silences
from htcondor_exporter.reading.family import Block, Trouble
from htcondor_exporter.reading.spool import Spool
from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.runs.tracker import RunTracker
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import journal
from htcondor_exporter.storage.checkpoint import PipelineState
from htcondor_exporter.storage.history import Stored
from htcondor_exporter.trackers import registry
from htcondor_exporter.trackers.base import Context, handles
from htcondor_exporter.trackers.liveness import SILENT_SECONDS

_MAY_FREEZE = (SCHEDD, "collector", NEGOTIATOR)
_FEW_RUNS = 50_000


class Keeper(Protocol):
    """Where records go. One that has been given before replaces the one with its id."""

    def add(self, runs: Iterable[Run] = (), holds: Iterable[Hold] = ()) -> None: ...

    def record(self, incidents: Iterable[Stored]) -> None: ...


class Pipeline:
    def __init__(
        self,
        state: PipelineState,
        parser: Parser,
        config: Config,
        history: Keeper | None = None,
        incidents: bool = True,
        jobs: bool = False,
    ) -> None:
        """Without `incidents` it only counts, which is quicker. With `jobs` it also follows each job's state."""
        self._user_labels = config.user_names and config.users > 0
        self._by_site = config.by_site
        self.state = state
        self._history = history
        self._due = 0.0
        self.store = Store(state.counts, state.minutes)
        self._parser = parser
        observations = Observations(state.observed, config.faults)
        self.context = context = Context(self.store, observations, config.faults, last_record=state.last_record)
        context.horizon = state.horizon
        for entry in (entry for entries in state.incidents.values() for entry in entries.values()):
            journal.migrate(entry, state, observations)
        state.incidents = {}
        # The runs that it may need again after a restart must still be stored, which the last hour's always are.
        memory = MEMORY_SECONDS if config.keep_runs >= _FEW_RUNS else 2400
        self.recorder = Recorder(state, context, memory) if incidents else None
        self.runs = RunTracker(state.runs, context, config.user_names)
        self.attribution = Attribution(config, self.runs.all_running)
        self.attribution.earlier = state.runs.earlier_hosts
        self.queue = QueueTracker(state, context, config.user_names) if jobs else None
        of_running_jobs = StallTracker(state.runs, context), DisconnectTracker(state.runs, context)
        optional = [*registry.only_for_incidents(state, context), *of_running_jobs] if incidents else []
        optional += filter(None, [self.queue])
        self._trackers = (*registry.build(state, context), *optional, self.runs)
        self._handlers: dict[type[Event], list[Callable[[Any], None]]] = defaultdict(list)
        for tracker in self._trackers:
            for kind, handler in tracker.handlers().items():
                self._handlers[kind].append(handler)
        self._handlers_of = functools.cache(self._handlers_for)
        self._own = {counter.name: counter.metric() for counter in config.counters}
        self._handlers[Counted].append(self._count_own)
        for metric in self._own.values():
            if state.own_labels.get(metric.name) != list(metric.labels):
                state.own_labels[metric.name], state.counts[metric.name] = list(metric.labels), {}
            if not metric.labels:
                self.store.declare(metric)

    def found(self, logs: Iterable[str]) -> bool:
        """Takes the kinds of log that are on disk, and says if any is new."""
        new = [log for log in logs if log not in self.context.logs]
        for log in new:
            self.context.logs.add(log)
            for metric in (
                catalog.LINES,
                catalog.UNRECOGNISED,
                catalog.OVERSIZE,
                catalog.READ_ERRORS,
                catalog.GAPS,
            ):
                self.store.declare(metric, [(log,)])
            for tracker in self._trackers:
                tracker.found(log)
        return bool(new)

    def feed(self, block: Block) -> None:
        excerpt = Excerpt(
            block.text, block.kind, block.stream, block.file, block.first_line, block.previous, block.milestones
        )
        if block.time:
            for tracker in self._trackers:
                tracker.spoke(block.kind)
            if block.first_line == 1 or block.kind not in self.state.last_record:
                _, at = next(self._parser.records(block.kind, block.text[:4000], block.previous), (0, block.time))
                for tracker in self._trackers:
                    tracker.began(block.kind, at)
        handlers = self._handlers_of(block.kind)
        skew = self._parser.clock.skew
        events = epochs(excerpt, skew, self._by_site) if block.kind == EPOCHS else self._parser.parse(excerpt)
        for event in events:
            for handle in handlers[type(event)]:
                handle(event)
        if self.recorder and block.kind in _MAY_FREEZE:
            for since, until in silences(block.text, block.previous, block.time, self._parser.clock, SILENT_SECONDS):
                self.context.observations.part(("silence", block.kind), since).last = until
        read = self._read_at(block.time)
        self.store.add(catalog.LINES, block.kind, amount=block.lines, at=read)
        self.store.add(catalog.UNRECOGNISED, block.kind, amount=excerpt.unrecognised, at=read)
        self.store.add(catalog.OVERSIZE, block.kind, amount=block.oversize, at=read)
        if block.time:
            last = self.state.last_record
            last[block.kind] = max(block.time, last.get(block.kind, 0)) if "/" in block.stream else block.time

    def read_spool(self, spool: Spool) -> bool:
        """Once the logs are read to their ends. Says whether it had anything new."""
        handlers, any_at_all = self._handlers_of(SCHEDD), False
        history = self.queue is not None and self.queue.wants_history
        for event in spool.read(self._parser.clock.skew, history) if self.recorder else ():
            for handle in handlers[type(event)]:
                handle(event)
            any_at_all = True
        return any_at_all

    def troubled(self, trouble: Trouble) -> None:
        metric = catalog.GAPS if trouble.gap else catalog.READ_ERRORS
        self.store.add(metric, trouble.kind, at=self._read_at(self.newest))

    def advance(self, horizon: float, now: float = math.inf) -> bool:
        """Moves on to the time up to which the logs about jobs are read. Says if that counted anything."""
        self.move(horizon, now)
        self._due = self.context.horizon
        return self.settle()

    def settle(self, judge_at: float | None = None) -> bool:
        """The same, with no more time having passed: only what every log has told of since."""
        settler, now = self.runs.settler, self.context.now
        counted = settler.settle(self._due)
        runs, holds = settler.take()
        if runs or holds:
            self.attribution.add(runs, holds)
            if self.queue:
                self.queue.settled(runs, holds)
        blamed = self.attribution.judge(judge_at or now, force=self._due == math.inf)
        if self.recorder and (runs or holds or blamed):
            self.recorder.groups.add(runs, holds)
            self.recorder.groups.blamed_anew(blamed)
            self.recorder.groups.make_room()
        if self._history and (runs or holds or blamed):
            self._history.add([*runs, *blamed], holds)
        if now == math.inf:  # Nothing will be saved.
            observations = self.context.observations
            for unsaved in (self.runs.index.changed, observations.changed, observations.activity.changed):
                unsaved.clear()
        return counted or bool(blamed)

    def diagnose(self, now: int, final: bool = False) -> None:
        """Brings the incidents up to a time until which every log is read."""
        conditions = (condition for tracker in self._trackers for condition in tracker.conditions(now))
        changed = self.recorder.advance(now, conditions, final) if self.recorder else []
        if self._history and changed:
            self._history.record(changed)

    def move(self, horizon: float, now: float) -> None:
        """Moves the horizon, and leaves what is then due for the next `advance`."""
        context = self.context
        context.now = context.observations.now = self.store.now = now
        context.horizon = min(now, max(context.horizon, horizon))
        if context.horizon < math.inf:
            self.state.horizon = context.horizon

    @property
    def newest(self) -> int:
        return max(self.state.last_record.values(), default=0)

    def gauges(self, now: float) -> Iterator[Sample]:
        yield catalog.BUILD_INFO, (__version__,), 1
        for log, at in self.state.last_record.items():
            yield catalog.LAST_RECORD, (log,), at
        yield from self.store.recent(now)
        yield from self.attribution.gauges(now)
        if self.recorder:
            yield from verdict.gauges(self.recorder.incidents.values(), self.context.faults, self._user_labels)
            yield from self.queue.waiting(self.recorder.incidents.values(), now) if self.queue else ()
        for tracker in self._trackers:
            yield from tracker.gauges(now)

    def snapshot(self, now: float, more: Iterable[Sample] = ()) -> Snapshot:
        return Snapshot(self.store.copy(), [*self.gauges(now), *more], list(self._own.values()))

    def _handlers_for(self, log: str) -> dict[type[Event], list[Callable[[Any], None]]]:
        wanted = {kind: [each for each in listed if handles(each, log)] for kind, listed in self._handlers.items()}
        return defaultdict(list, wanted)

    def _read_at(self, logged: float) -> float:
        """Reading happens now, whatever the lines say. A replay has no now."""
        return logged if self.context.now == math.inf else self.context.now

    def _count_own(self, event: Counted) -> None:
        self.store.add(self._own[event.name], *event.labels, amount=event.amount)
