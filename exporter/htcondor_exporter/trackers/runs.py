"""Job runs as ShadowLog shows them, from ACCEPTED to the shadow's end."""

from collections.abc import Callable

from msgspec import Struct

from htcondor_exporter.condor.codes import SHADOW_FINISHED, UNKNOWN
from htcondor_exporter.condor.holds import is_spool_write
from htcondor_exporter.condor.lognames import SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, trim
from htcondor_exporter.trackers.transfers import direction_of

MAX_RUNS = 100_000
_MAX_LINES = 4


class Run(Struct, omit_defaults=True):
    job: str
    started: int = 0  # 0 if its start is not in the logs.
    host: str = ""
    transfers: int = 0  # That succeeded: input, then output.
    failed: str = ""  # The direction of a transfer that failed.
    errno: str = ""
    final: bool = False
    failure_counted: bool = False
    spool: bool = False
    acl_errors: bool = False
    consumed: int = 0
    held: int = 0  # When the shadow last announced a hold.
    held_as: str = ""
    vacate_reason: str = ""
    lines: list[ev.Line] = []

    def show(self, origin: ev.Origin) -> None:
        if origin.line and len(self.lines) < _MAX_LINES:
            self.lines.append(origin.line)


class RunsState(Struct):
    runs: dict[str, Run] = {}  # By the shadow's pid.


# Takes the run, the line that ended it, and the shadow's status: None if it went without a word.
OnEnd = Callable[[Run, ev.Origin, str | None], None]


class RunTracker(Tracker):
    def __init__(self, state: RunsState, context: Context, on_end: OnEnd) -> None:
        self._runs = state.runs
        self._pids = {run.job: pid for pid, run in state.runs.items()}
        self._store = context.store
        self._journal = context.journal
        self._on_end = on_end

    def handlers(self) -> Handlers:
        return {
            ev.RunAccepted: self._accepted,
            ev.RunFinished: lambda event: self._end(event.origin, "100"),
            ev.ProcessExited: self._exited,
            ev.Fatal: self._fatal,
            ev.TransferSucceeded: self._transfer_succeeded,
            ev.TransferFailed: self._transfer_failed,
            ev.BytesConsumed: self._consumed,
            ev.KnownError: self._error,
            ev.RunRequeued: self._requeued,
            ev.Disconnected: self._disconnected,
            ev.ReconnectEnded: self._reconnect_ended,
        }

    def found(self, log: str) -> None:
        if log == SHADOW:
            self._store.declare(catalog.DISCONNECTS)
            self._store.declare(catalog.RECONNECTS, [("success",), ("failure",)])

    def run(self, origin: ev.Origin, resumed: bool = False) -> Run:
        """The run that a line belongs to. A shadow that has `resumed` another's logs no ACCEPTED."""
        run = self._runs.get(origin.pid)
        if run and origin.job in ("", run.job):
            return run
        earlier = self._pids.get(origin.job) if resumed else None
        run = self.take(earlier) if earlier is not None else None
        return self._begin(origin, run or Run(origin.job))

    def take(self, pid: str, started_by: int | None = None) -> Run | None:
        run = self._runs.get(pid)
        if run is None or (started_by is not None and run.started > started_by):
            return None
        if self._pids.get(run.job) == pid:
            del self._pids[run.job]
        return self._runs.pop(pid)

    def _begin(self, origin: ev.Origin, run: Run) -> Run:
        runs = self._runs
        # A run whose pid or job turns up anew was killed, or died with its schedd.
        for pid in (origin.pid, self._pids.get(run.job)):
            if pid in runs and (earlier := self.take(pid)) and earlier.started:
                self._on_end(earlier, ev.Origin(origin.at, SHADOW, pid=pid), None)
        runs[origin.pid] = run
        if run.job:
            self._pids[run.job] = origin.pid
        if len(runs) > MAX_RUNS:
            self._store.add(catalog.DROPPED, "runs", amount=trim(runs, MAX_RUNS))
            self._pids = {run.job: pid for pid, run in runs.items()}
        return run

    def _accepted(self, event: ev.RunAccepted) -> None:
        origin = event.origin
        self._begin(origin, Run(origin.job, origin.at, event.host))

    def _exited(self, event: ev.ProcessExited) -> None:
        if event.origin.daemon == SHADOW:
            event.origin.pid = event.origin.pid or event.pid
            self._end(event.origin, event.status)

    def _fatal(self, event: ev.Fatal) -> None:
        if event.origin.daemon == SHADOW:
            self._end(event.origin, "4")

    def _end(self, origin: ev.Origin, status: str) -> None:
        run = self.run(origin, resumed=status in SHADOW_FINISHED)
        self.take(origin.pid)
        self._on_end(run, origin, status)

    def _transfer_succeeded(self, event: ev.TransferSucceeded) -> None:
        run = self._runs.get(event.origin.pid)
        if run and run.job == event.origin.job:
            run.transfers += 1
            run.failed = run.errno = ""

    def _transfer_failed(self, event: ev.TransferFailed) -> None:
        if event.origin.daemon != SHADOW:
            return
        run = self.run(event.origin)
        if event.receiving is not None:
            run.failed = direction_of(SHADOW, event.receiving)
        elif not run.failed:
            run.failed = "output" if run.transfers else "input" if run.started else UNKNOWN
        if not run.failure_counted or (event.errno and not run.errno):
            run.show(event.origin)
        run.errno = run.errno or event.errno
        run.final |= event.final
        run.spool = run.spool or is_spool_write(event.text)
        if not run.failure_counted:
            run.failure_counted = True
            subject = (SHADOW, run.failed, run.errno or UNKNOWN)
            self._store.add(catalog.TRANSFER_FAILURES, *subject)
            self._journal.note("transfer", subject, event.origin, run.job)

    def _consumed(self, event: ev.BytesConsumed) -> None:
        if event.origin.daemon == SHADOW:
            self.run(event.origin).consumed += event.amount

    def _error(self, event: ev.KnownError) -> None:
        if event.origin.daemon == SHADOW and event.kind == "windows_acl" and event.origin.job:
            run = self.run(event.origin)
            if not run.acl_errors:
                run.show(event.origin)
            run.acl_errors = True

    def _requeued(self, event: ev.RunRequeued) -> None:
        run = self.run(event.origin)
        run.vacate_reason = "JobShouldRequeue"
        run.show(event.origin)

    def _disconnected(self, event: ev.Disconnected) -> None:
        self.run(event.origin, resumed=True)
        self._store.add(catalog.DISCONNECTS)

    def _reconnect_ended(self, event: ev.ReconnectEnded) -> None:
        self._store.add(catalog.RECONNECTS, "success" if event.succeeded else "failure")
        if not event.succeeded:
            run = self.run(event.origin)
            run.vacate_reason = "ReconnectFailed"
            run.show(event.origin)
