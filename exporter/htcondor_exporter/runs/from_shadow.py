"""ShadowLog's account of each run, from ACCEPTED to the last shadow's end."""

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import SHADOW
from htcondor_exporter.condor.names import host_of, is_glidein
from htcondor_exporter.metrics import catalog
from htcondor_exporter.observations.activity import SHADOW_STARTS
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.records.windows import REPEATED
from htcondor_exporter.runs.accounts import Account, Cause, Job, JoinedHold
from htcondor_exporter.runs.holds import Holds
from htcondor_exporter.runs.index import NAMELESS, Index
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim
from htcondor_exporter.trackers.transfers import direction_of

MAX_PIDS = 250_000
_FIRST_TO_LOG_TRANSFERS = (7, 6)


class ShadowAccounts(Tracker):
    def __init__(self, index: Index, holds: Holds, context: Context) -> None:
        self._index = index
        self._holds = holds
        self._store, self._activity = context.store, context.observations.activity
        # A shadow's last line may have no job in its header.
        self._jobs = {job.shadow.pid: key for key, job in index.jobs.items() if job.shadow}

    def handlers(self) -> Handlers:
        return {
            jobs.RunAccepted: self._accepted,
            jobs.RunRefused: self._refused,
            jobs.TransferSucceeded: self._transfer_succeeded,
            jobs.JobExited: self._job_exited,
            jobs.ShadowSwitched: lambda event: self._end(event.origin, "100"),
            jobs.RunRequeued: self._requeued,
            jobs.RunRemoved: self._removed,
            jobs.ShadowHeld: self._held,
            jobs.Disconnected: self._disconnected,
            jobs.Reconnected: self._reconnected,
            jobs.ReconnectFailed: self._reconnect_failed,
            ev.ProcessExited: self._exited,
            ev.Fatal: self._fatal,
            ev.TransferFailed: self._transfer_failed,
            ev.BytesConsumed: self._consumed,
            ev.KnownError: self._error,
            ev.VersionSeen: self._version,
        }

    def found(self, log: str) -> None:
        if log == SHADOW:
            self._store.declare(catalog.DISCONNECTS)
            self._store.declare(catalog.RECONNECTS, [("success",), ("failure",)])

    def _find(self, origin: ev.Origin, resumes: bool = False) -> tuple[str, Job, Account]:
        """The account that a line belongs to. A shadow that `resumes` another's run logs no ACCEPTED."""
        key = origin.job or self._jobs.get(origin.pid) or NAMELESS + origin.pid
        job = self._index.jobs.get(key)
        if job and (account := job.shadow) and account.pid == origin.pid:
            self._index.changed.add(key)
            return key, job, account
        if "-" in key:  # It stages common files, which is no job's run.
            return key, Job(), Account()
        job = self._index.job(key)
        account = job.shadow
        if account and resumes:
            self._jobs.pop(account.pid, None)
            account.pid = origin.pid
        else:
            if account:
                self._jobs.pop(account.pid, None)
                self._index.cut(key, job, SHADOW, origin.at)
            account = job.shadow = Account(0, "", origin.pid)
        self._jobs[origin.pid] = key
        if len(self._jobs) > MAX_PIDS:
            trim(self._jobs, MAX_PIDS)
        return key, job, account

    def _accepted(self, event: jobs.RunAccepted) -> None:
        account = self._find(origin := event.origin)[2]
        if not account.started:  # A parallel job is accepted once for each node.
            account.started, account.host = origin.at, host_of(event.slot, event.address)
            account.glidein = is_glidein(event.slot)
            self._activity.add(SHADOW_STARTS, origin.at)
        if event.transferred is not None:
            self._index.state.logs_transfers = True
            account.transfers, account.saved = account.transfers + 1, origin.at

    def _refused(self, event: jobs.RunRefused) -> None:
        account = self._find(event.origin)[2]
        account.started, account.host = account.started or event.origin.at, host_of(event.slot, event.address)
        account.troubled().show(event.origin)

    def _transfer_succeeded(self, event: jobs.TransferSucceeded) -> None:
        self._index.state.logs_transfers = True
        key, job, account = self._find(event.origin, True)
        account.transfers += 1
        account.saved = event.origin.at
        if (trouble := account.trouble) and trouble.transfer == "output":  # It was tried again.
            trouble.transfer, trouble.final, trouble.error = "", False, None
        if event.exit_code:
            account.exit_code = int(event.exit_code)
        if event.ended is None:
            return
        if event.ended_pid and event.ended_pid != event.origin.pid:
            self._end(ev.Origin(event.origin.at, SHADOW, event.origin.stream, event.ended_pid), "100")
        elif "-" not in key:
            self._close(event.origin, "100", key, job, account)

    def _job_exited(self, event: jobs.JobExited) -> None:
        account = self._find(event.origin, True)[2]
        if event.exit_code == "0":
            account.exit_code = 0
            return
        account.exit_code = int(event.exit_code) if event.exit_code else None
        account.signal = int(event.signal) if event.signal else None
        account.troubled().show(event.origin)

    @only_in(SHADOW)
    def _exited(self, event: ev.ProcessExited) -> None:
        event.origin.pid = event.origin.pid or event.pid
        self._end(event.origin, event.status)

    @only_in(SHADOW)
    def _fatal(self, event: ev.Fatal) -> None:
        trouble = self._find(event.origin)[2].troubled()
        trouble.error = trouble.error or Cause.of(None, None, event.message)
        self._end(event.origin, "4")

    def _end(self, origin: ev.Origin, status: str) -> None:
        finished = status in codes.SHADOW_FINISHED
        key, job, account = self._find(origin, finished)
        if "-" in key:
            return
        if not finished:
            trouble = account.troubled()
            trouble.show(origin)
            if account.started:
                trouble.transferred = account.transfers > 0 or not self._index.state.logs_transfers
        self._close(origin, status, key, job, account)

    def _close(self, origin: ev.Origin, status: str, key: str, job: Job, account: Account) -> None:
        self._jobs.pop(origin.pid, None)
        account.ended, account.status = origin.at, status
        self._index.close(key, job, SHADOW, account)

    def _held(self, event: jobs.ShadowHeld) -> None:
        origin = event.origin
        key, _, account = self._find(ev.Origin(origin.at, SHADOW, "", origin.pid, origin.job or event.job), True)
        trouble, code = account.troubled(), int(event.code) if event.code else None
        subcode = int(event.subcode) if event.subcode else None
        # A shadow can announce one hold several times. If the run's start is not known, it may be another run.
        last = trouble.hold
        same = last and (last.code, last.subcode) == (code, subcode) and abs(origin.at - trouble.held) <= REPEATED
        trouble.held = origin.at
        if not last or not (same or account.started):
            trouble.hold = Cause.of(code, subcode, event.reason)
            trouble.show(origin)
            hold = JoinedHold(origin.at, trouble.hold, 0, account.started, True, code is not None, line=origin.line)
            self._holds.told(key, SHADOW, hold)

    @only_in(SHADOW)
    def _transfer_failed(self, event: ev.TransferFailed) -> None:
        origin = event.origin
        if "-" in origin.job:
            return
        account = self._find(origin)[2]
        trouble = account.troubled()
        if event.receiving is not None:
            direction = direction_of(SHADOW, event.receiving)
        else:
            direction = trouble.transfer or ("output" if account.transfers else "input" if account.started else UNKNOWN)
        if trouble.transfer == "input" and direction == "output":
            return  # The job never ran, so it has no stdout to send either.
        trouble.transfer = direction
        trouble.final |= event.final
        if event.text and (trouble.error is None or (event.errno and trouble.error.subcode is None)):
            trouble.error = Cause.of(
                codes.TRANSFER_HOLD_CODES[direction], int(event.errno) if event.errno else None, event.text
            )
            trouble.show(origin)
        if not trouble.failure_counted:
            trouble.failure_counted = True
            self._store.add(catalog.TRANSFER_FAILURES, SHADOW, direction, event.errno or UNKNOWN, at=origin.at)

    @only_in(SHADOW)
    def _consumed(self, event: ev.BytesConsumed) -> None:
        self._find(event.origin)[2].troubled().discarded += event.amount

    @only_in(SHADOW)
    def _error(self, event: ev.KnownError) -> None:
        if event.kind == "windows_acl" and event.origin.job:
            trouble = self._find(event.origin)[2].troubled()
            if not trouble.acl_errors:
                trouble.show(event.origin)
            trouble.acl_errors = True

    @only_in(SHADOW)
    def _version(self, event: ev.VersionSeen) -> None:
        if tuple(map(int, event.version.split("."))) >= _FIRST_TO_LOG_TRANSFERS:
            self._index.state.logs_transfers = True

    def _requeued(self, event: jobs.RunRequeued) -> None:
        trouble = self._find(event.origin, True)[2].troubled()
        trouble.retried = True
        trouble.show(event.origin)

    def _removed(self, event: jobs.RunRemoved) -> None:
        trouble = self._find(event.origin, True)[2].troubled()
        trouble.removal = Cause.of(codes.JOB_REMOVED, 0, event.reason)
        trouble.show(event.origin)

    def _disconnected(self, event: jobs.Disconnected) -> None:
        key, _, account = self._find(event.origin, True)
        if "-" not in key:
            self._store.add(catalog.DISCONNECTS)
            account.disconnected = account.disconnected or event.origin.at

    def _reconnected(self, event: jobs.Reconnected) -> None:
        if "-" not in event.origin.job:
            self._store.add(catalog.RECONNECTS, "success", at=event.origin.at)
            self._find(event.origin, True)[2].disconnected = 0

    def _reconnect_failed(self, event: jobs.ReconnectFailed) -> None:
        if "-" not in event.origin.job:
            self._store.add(catalog.RECONNECTS, "failure", at=event.origin.at)
            trouble = self._find(event.origin, True)[2].troubled()
            trouble.vacate = Cause.of(codes.RECONNECT_FAILED, 0, event.reason)
            trouble.show(event.origin)
