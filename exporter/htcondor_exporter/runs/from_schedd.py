"""SchedLog's account of each run, from the start of its shadow to the hold that may follow its exit."""

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.holds import codes_from_reason
from htcondor_exporter.condor.lognames import SCHEDD
from htcondor_exporter.condor.names import host_of, owner_of
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.records.windows import NEARBY
from htcondor_exporter.runs.accounts import Account, Cause, JoinedHold
from htcondor_exporter.runs.from_shadow import MAX_PIDS
from htcondor_exporter.runs.holds import Holds
from htcondor_exporter.runs.index import NAMELESS, Index
from htcondor_exporter.trackers.base import Handlers, Tracker, trim


class ScheddAccounts(Tracker):
    def __init__(self, index: Index, holds: Holds, user_names: bool) -> None:
        self._index = index
        self._holds = holds
        self._user_names = user_names
        # A shadow that dies of a signal is logged by its pid alone.
        self._jobs = {job.schedd.pid: key for key, job in index.jobs.items() if job.schedd and job.schedd.pid}

    def handlers(self) -> Handlers:
        return {
            jobs.JobMatched: self._matched,
            jobs.ShadowStarted: self._started,
            jobs.ShadowReused: self._reused,
            jobs.ShadowStopped: self._stopped,
            jobs.ShadowReaped: self._reaped,
            jobs.ScheddHeld: self._held,
        }

    def _owner(self, submitter: str | None) -> str:
        name = owner_of(submitter) if self._user_names else ""
        if "." in name:
            self._index.owners.saw(name)
        return name

    def _begin(self, key: str, account: Account) -> None:
        job = self._index.job(key)
        if job.schedd and job.schedd.pid:  # With no pid, the job was matched and no shadow was started.
            self._jobs.pop(job.schedd.pid, None)
            self._index.cut(key, job, SCHEDD, account.started)
        job.schedd = account

    def _assign(self, key: str, account: Account, pid: str) -> None:
        account.pid, self._jobs[pid] = pid, key
        if len(self._jobs) > MAX_PIDS:
            trim(self._jobs, MAX_PIDS)

    def _open(self, key: str) -> Account:
        job = self._index.job(key)
        job.schedd = job.schedd or Account()
        return job.schedd

    def _matched(self, event: jobs.JobMatched) -> None:
        account = Account(event.origin.at, host_of(event.slot, event.address), "", self._owner(event.owner))
        self._begin(event.job, account)
        if event.reused_pid and event.reused_for == event.job:
            self._assign(event.job, account, event.reused_pid)
        elif event.reused_pid and event.reused_for:
            self._reused(jobs.ShadowReused(event.origin, event.reused_pid, event.reused_for))

    def _started(self, event: jobs.ShadowStarted) -> None:
        host, owner = host_of(event.slot, event.address), self._owner(event.owner)
        if event.slot or not event.owner:  # Releases that name no owner name no slot either.
            self._begin(event.job, account := Account(event.origin.at, host, "", owner))
        else:
            account = self._open(event.job)
            account.host, account.owner = account.host or host, owner
            self._jobs.pop(account.pid, None)
            if account.trouble:
                account.trouble.stopped = False
        self._assign(event.job, account, event.pid)

    def _reused(self, event: jobs.ShadowReused) -> None:
        account = self._open(event.job)
        if account.pid or not account.started:
            self._begin(event.job, account := Account(event.origin.at))
        self._assign(event.job, account, event.pid)

    def _stopped(self, event: jobs.ShadowStopped) -> None:
        account = self._open(event.job)
        account.troubled().stopped = True
        self._assign(event.job, account, event.pid)

    def _reaped(self, event: jobs.ShadowReaped) -> None:
        index, known = self._index, self._jobs.pop(event.pid, None)
        key = event.job or known or NAMELESS + event.pid
        job = index.job(key)
        if "-" in key:  # It staged common files, which is no job's run.
            del index.jobs[key]
            return
        account = job.schedd or Account()
        if event.status not in codes.SHADOW_FINISHED:
            trouble = account.troubled()
            if trouble.stopped and event.status == "signal":
                return
            trouble.show(event.origin)
            if event.how:
                trouble.error = Cause(detail=f"The shadow {event.how}")
        account.ended, account.status, account.pid = event.origin.at, event.status, event.pid
        index.close(key, job, SCHEDD, account)

    def _held(self, event: jobs.ScheddHeld) -> None:
        origin, key = event.origin, event.job
        if event.reason is None:
            account = self._after_exit(key, origin.at)
            missed_deferral = account is not None and account.status == "114"
            cause = Cause.of(codes.MISSED_DEFERRAL, 0, "") if missed_deferral else Cause()
        else:
            account = self._index.job(key).schedd
            if account is None or not account.pid:
                # If the job runs all the same, its start is no longer in the log, and the exit will show it.
                account = None
            cause = Cause.of(*codes_from_reason(event.reason), event.reason)
        hold = JoinedHold(
            origin.at, cause, in_run=event.reason is None, exact=cause.subcode is not None, line=origin.line
        )
        if account:
            trouble = account.troubled()
            trouble.held, trouble.hold = origin.at, cause
            trouble.show(origin)
            hold.in_run, hold.not_before, hold.owner = True, account.started, account.owner
        self._holds.told(key, SCHEDD, hold)

    def _after_exit(self, key: str, at: int) -> Account | None:
        account = self._index.last(key, SCHEDD)
        fresh = account and abs(at - account.ended) <= NEARBY and not account.troubled().held
        return account if fresh else None
