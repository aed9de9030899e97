"""Keeps the queue up to date. Only `serve` and the commands that tell of jobs' states run this."""

import math
from collections.abc import Iterable, Iterator, Sequence

from htcondor_exporter.condor.lognames import EVENTS, JOB_LOGS, SHADOW
from htcondor_exporter.condor.names import owner_of
from htcondor_exporter.condor.secrets import redact, redact_reason
from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.jobs.present import Present
from htcondor_exporter.jobs.reasons import REASONS
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.parsing import queue_events as news
from htcondor_exporter.parsing.spool import exit_words
from htcondor_exporter.patterns import lazy
from htcondor_exporter.records import queue, record
from htcondor_exporter.records.queue import (
    COMPLETED,
    GONE,
    HELD,
    IDLE,
    REMOVED,
    RUNNING,
    Batch,
    Mark,
    Queue,
    mark_after,
)
from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.records.windows import SAME_MOMENT
from htcondor_exporter.storage.checkpoint import PipelineState
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, trim
from htcondor_exporter.trackers.dags import name_and_job

_MAX_WHY, _MAX_NAME, _MAX_DAGS = 400, 100, 500
_GAUGE_SECONDS = 15
_MANY_GROUPS = 5000
_COUNTED_A_SECOND = 1000  # A longer queue is counted less often, so that counting takes the same share of the time.
_NODE = lazy(r'DAG Node: (\S+)|DAGNodeName = "([^"]+)"')
_BATCH_NAME = lazy(r'JobBatchName = "([^"]+)\+(\d{1,12})"')
_OF_EVENT = {"held": HELD, "released": IDLE, "aborted": REMOVED, "evicted": IDLE, "shadow_exception": IDLE}
_OF_DAG_EVENT = {
    "SUBMIT": IDLE,
    "EXECUTE": RUNNING,
    "JOB_TERMINATED": COMPLETED,
    "JOB_ABORTED": REMOVED,
    "JOB_HELD": HELD,
    **dict.fromkeys(("JOB_RELEASED", "JOB_EVICTED", "SHADOW_EXCEPTION", "JOB_RECONNECT_FAILED"), IDLE),
}


class QueueTracker(Tracker):
    def __init__(self, state: PipelineState, context: Context, user_names: bool) -> None:
        self.queue = Queue(state.queue)
        self._batches = state.queue.batches
        self._state = state
        self._context = context
        self._user_names = user_names
        self._counted: tuple[float, list[Sample]] = -math.inf, []
        self._recent: Present | None = None
        self._last_held = ""

    def handlers(self) -> Handlers:
        return {
            news.JobsSubmitted: self._submitted,
            news.JobReleased: self._released,
            news.JobLeft: self._left,
            news.DagNodeEvent: self._node_event,
            news.DagHoldReason: self._node_held,
            news.InputStarted: self._input_started,
            jobs.ShadowStarted: self._shadow_started,
            jobs.JobNoted: self._noted,
            jobs.JobTerminated: self._terminated,
            news.StartedInside: self._started_inside,
            news.EndedInside: self._ended_inside,
            ev.SchedulerJobFailed: self._failed_inside,
            ev.KnownError: self._died_inside,
            ev.DagNamed: self._dag_named,
            ev.DagJobsRemoved: self._dag_jobs_removed,
        }

    def found(self, log: str) -> None:
        self._state.queue.logs = sorted(self._context.logs)

    @property
    def wants_history(self) -> bool:
        """A whole event log has all that the history has, but for the jobs from before it begins."""
        has_gaps = self._state.counts.get(catalog.GAPS.name, {}).get(EVENTS)
        return self._context.now == math.inf or EVENTS not in self._context.logs or bool(has_gaps)

    def present(self, incidents: Iterable[Incident], now: int, recent: bool = False) -> Present:
        """With `recent`, a long queue is given as it was last counted, which spares going through it again."""
        if recent and (counted := self._recent) and len(counted.groups) > _MANY_GROUPS:
            return counted
        return Present(self._state, self._context.logs, incidents, now)

    def waiting(self, incidents: Iterable[Incident], now: float) -> Iterator[Sample]:
        rest = max(_GAUGE_SECONDS, (len(self._batches) + len(self._state.runs.jobs)) // _COUNTED_A_SECOND)
        if abs(now - self._counted[0]) >= rest and not self._context.logs.isdisjoint(JOB_LOGS):
            present = self.present(incidents, int(now))
            waiting, self._recent = present.waiting(), present
            samples: list[Sample] = [(catalog.WAITING, (each,), waiting.get(each, (0, 0))[0]) for each in REASONS]
            samples += [(catalog.WAITING_SINCE, (each,), since) for each, (_, since) in waiting.items() if since]
            self._counted = now, samples
        return iter(self._counted[1])

    def settled(self, runs: Sequence[Run], holds: Iterable[Hold]) -> None:
        """For what the event log does not tell, which is everything on a host that has none."""
        if self._context.now == math.inf:  # Nothing will be saved.
            self.queue.changed.clear()
        leave = self.queue.leave
        for run in runs:
            if (run.outcome != record.SUCCEEDED or run.retried) and (mark := mark_after(run)).state not in GONE:
                self._infer(run.job, mark, run.started or 0, run.owner)
            elif self._batches:
                leave(run.job, run.ended)
        for hold in holds:
            if not hold.ended_run:
                self._infer(hold.job, Mark(0, HELD, hold.at, hold.detail or hold.reason, False), 0, hold.owner)

    def _infer(self, job: str, new: Mark, started: int, owner: str) -> None:
        key, new.jobs = queue.place(job)
        known = batch.mark_of(new.jobs) if (batch := self._batches.get(key)) else None
        if new.jobs and queue.overrides(new, known, started):
            new.why = new.why[:_MAX_WHY]
            batch = self.queue.put(key, new)
        if batch and owner and batch.owner != owner:
            self.queue.batch(key).owner = owner

    def _say(self, job: str, state: str, at: int, why: str = "") -> Batch | None:
        key, bit = queue.place(job)
        known = batch.mark_of(bit) if (batch := self._batches.get(key)) else None
        # A job that is held or removed as it runs may be evicted only afterwards.
        stays = known and known.firm and known.state in (HELD, REMOVED) and why.startswith(queue.INTERRUPTED)
        if bit and not (stays or (known and known.since > at + SAME_MOMENT)):
            return self.queue.put(key, Mark(bit, state, at, redact_reason(why)[:_MAX_WHY] if why else ""))
        return batch

    def _submitted(self, event: news.JobsSubmitted) -> None:
        node = _NODE.search(event.notes) if event.notes else None
        named = _BATCH_NAME.search(event.notes) if node else None
        for key, jobs_here in queue.places(event.cluster, event.procs).items():
            for mark in batch.marks if (batch := self._batches.get(key)) else ():
                jobs_here &= ~mark.jobs if mark.since >= event.origin.at else -1  # Another log has told what came next.
            if jobs_here:
                batch = self.queue.put(key, Mark(jobs_here, IDLE, event.origin.at))
            if batch and node:
                self._label(key, node[1] or node[2], *((f"{named[2]}.0", named[1]) if named else ()))

    def _label(self, key: int, node: str, dag: str = "", name: str = "") -> None:
        batch = self.queue.batch(key)
        batch.node, batch.dag = redact(node)[:_MAX_NAME], dag or batch.dag
        self._name_dag(name, dag)

    def _dag_named(self, event: ev.DagNamed) -> None:
        """Even one that never submits a node."""
        self._name_dag(*name_and_job(self._state.dags, event.origin.stream))

    def _name_dag(self, name: str, dag: str) -> None:
        names = self._state.queue.dag_names
        if dag and name and dag not in names:
            names[dag] = redact(name)[:_MAX_NAME]
            trim(names, _MAX_DAGS)

    def _noted(self, event: jobs.JobNoted) -> None:
        if state := _OF_EVENT.get(event.name):
            lead = {"released": queue.RELEASED, "held": "", "aborted": ""}.get(event.name, queue.INTERRUPTED)
            why = f"{lead}: {event.reason}" if lead and event.reason else lead or event.reason
            self._say(event.origin.job, state, event.origin.at, why)

    def _input_started(self, event: news.InputStarted) -> None:
        if SHADOW not in self._context.logs:
            self._say(event.origin.job, queue.TRANSFERRING, event.origin.at)

    def _shadow_started(self, event: jobs.ShadowStarted) -> None:
        if not event.slot:  # It reconnects to a job that outlived the last schedd.
            self._say(event.job, RUNNING, event.origin.at)

    def _terminated(self, event: jobs.JobTerminated) -> None:
        """Most have the record of their run to come. A job that ran inside the schedd, as DAGMan does, has none."""
        job = self._state.runs.jobs.get(event.origin.job)
        if job is None or (job.events and job.events.trouble) or EVENTS in self._state.runs.missed:
            self._say(event.origin.job, COMPLETED, event.origin.at, exit_words(event.exit_code, event.signal))

    def _mark(self, job: str) -> Mark | None:
        key, bit = queue.place(job)
        return batch.mark_of(bit) if (batch := self._batches.get(key)) else None

    def _started_inside(self, event: news.StartedInside) -> None:
        origin, known = event.origin, self._mark(event.origin.job)
        if EVENTS not in self._context.logs and not (known and known.state in GONE and known.since >= origin.at):
            self._say(origin.job, RUNNING, origin.at)

    def _ended_inside(self, event: news.EndedInside) -> None:
        origin, known = event.origin, self._mark(event.origin.job)
        if EVENTS in self._context.logs or (known and known.state in GONE):
            return
        if event.completed:
            self._say(origin.job, COMPLETED, origin.at, exit_words(event.exit_code, None))
        elif known and known.state == RUNNING:  # Its time stays, so that a hold just before this line is still news.
            self._say(origin.job, queue.UNKNOWN, known.since, "Its process ended, and it has not started again")

    def _failed_inside(self, event: ev.SchedulerJobFailed) -> None:
        origin = ev.Origin(event.origin.at, event.origin.daemon, job=event.job)
        # After any other status, DAGMan is started again.
        self._ended_inside(news.EndedInside(origin, event.status == "1", event.status))

    def _died_inside(self, event: ev.KnownError) -> None:
        if event.kind == "dagman_died":
            self._ended_inside(
                news.EndedInside(ev.Origin(event.origin.at, event.origin.daemon, job=event.about), False)
            )

    def _released(self, event: news.JobReleased) -> None:
        if EVENTS not in self._context.logs:
            self._say(event.origin.job, IDLE, event.origin.at, f"{queue.RELEASED}: {event.reason}")

    def _left(self, event: news.JobLeft) -> None:
        origin, (key, bit) = event.origin, queue.place(event.origin.job)
        self._state.queue.history_from = min(self._state.queue.history_from or origin.at, origin.at)
        # `serve` has seen the last run of any other job.
        if bit and (event.removed or self._mark(origin.job) or self._context.now == math.inf):
            batch = self._say(origin.job, REMOVED if event.removed else COMPLETED, origin.at, event.why)
            if batch and key in self._batches:
                batch.owner = owner_of(event.owner) if self._user_names else ""
                if event.node:
                    self._label(key, event.node, event.dag)

    def _node_event(self, event: news.DagNodeEvent) -> None:
        key, bit = queue.place(event.job)
        state = _OF_DAG_EVENT.get(event.name)
        if state and self._context.logs.isdisjoint(JOB_LOGS):
            lead = {"SUBMIT": "", "JOB_RELEASED": queue.RELEASED}.get(
                event.name, queue.INTERRUPTED if state == IDLE else ""
            )
            self._say(event.job, state, event.origin.at, lead)
            self._last_held = event.job if state == HELD else ""
        if bit and event.name == "SUBMIT":
            name, dag = name_and_job(self._state.dags, event.origin.stream)
            self._label(key, event.node, dag, name)

    def _dag_jobs_removed(self, event: ev.DagJobsRemoved) -> None:
        """DAGMan exits without waiting for their events."""
        for key, batch in list(self._batches.items()) if self._context.logs.isdisjoint(JOB_LOGS) else ():
            left = sum(mark.jobs for mark in batch.marks if mark.state not in GONE)
            if left and batch.dag == f"{event.cluster}.0":
                self.queue.put(key, Mark(left, REMOVED, event.origin.at, "DAGMan removed it as the DAG ended"))

    def _node_held(self, event: news.DagHoldReason) -> None:
        if self._last_held:
            self._say(self._last_held, HELD, event.origin.at, event.reason)
