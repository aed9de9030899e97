"""The event log's account of each run, or that of a job's own log."""

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.holds import removal_rule
from htcondor_exporter.condor.lognames import EVENTS
from htcondor_exporter.condor.names import host_of, is_glidein
from htcondor_exporter.metrics import catalog
from htcondor_exporter.observations.activity import EVENT_STARTS
from htcondor_exporter.observations.store import HELD_REMOVAL, IDLE_REMOVAL
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.records.windows import AFTERMATH, VACATING
from htcondor_exporter.runs.accounts import Account, Cause, JoinedHold, Trouble
from htcondor_exporter.runs.holds import Holds
from htcondor_exporter.runs.index import Index
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, trim

_USUAL = ("submit", "execute", "evicted", "terminated", "shadow_exception", "held", "reconnect_failed")
_MAX_HELD = 10_000


class EventAccounts(Tracker):
    def __init__(self, index: Index, holds: Holds, context: Context) -> None:
        self._index = index
        self._holds = holds
        self._store, self._observations = context.store, context.observations
        self._were_held: dict[str, None] = {}  # Not stored: it only spares some advice.
        self._by_name = {
            "evicted": self._evicted,
            "held": self._held,
            "aborted": self._aborted,
            "shadow_exception": self._broke,
            "reconnect_failed": self._reconnect_failed,
            "remote_error": self._remote_error,
            "disconnected": self._open,
        }

    def handlers(self) -> Handlers:
        return {
            jobs.JobEvents: lambda event: self._store.add(catalog.JOB_EVENTS, event.name, amount=event.amount),
            jobs.JobExecuting: self._executing,
            jobs.OutputReturned: self._output_returned,
            jobs.JobTerminated: self._terminated,
            jobs.JobNoted: self._noted,
        }

    def found(self, log: str) -> None:
        if log == EVENTS:
            self._store.declare(catalog.JOB_EVENTS, [(name,) for name in _USUAL])

    def _noted(self, event: jobs.JobNoted) -> None:
        if handler := self._by_name.get(event.name):
            handler(event)

    def _executing(self, event: jobs.JobExecuting) -> None:
        origin = event.origin
        job = self._index.job(origin.job)
        if job.events:
            self._index.cut(origin.job, job, EVENTS, origin.at)
        job.events = Account(origin.at, host_of(event.slot, event.address), "", "", int(event.cpus or 0), transfers=1)
        job.events.glidein = is_glidein(event.slot)
        self._observations.activity.add(EVENT_STARTS, origin.at)
        if not event.slot and "sock=schedd_" in event.address:  # DAGMan, or another job inside the schedd.
            job.events.troubled().spent = True

    def _output_returned(self, event: jobs.OutputReturned) -> None:
        job = self._index.jobs.get(event.origin.job)
        if job and (account := job.events):
            self._index.changed.add(event.origin.job)
            account.transfers += 1
            account.saved = event.origin.at

    def _terminated(self, event: jobs.JobTerminated) -> None:
        origin = event.origin
        job = self._index.job(origin.job)
        account = job.events or Account()
        if event.returned and job.events:
            account.transfers, account.saved = account.transfers + 1, origin.at
        _set_exit(account, event)
        if account.exit_code != 0:
            account.troubled().show(origin)
        account.ended, account.status = origin.at, "100"
        self._index.close(origin.job, job, EVENTS, account)

    def _open(self, event: jobs.JobNoted) -> Account:
        job = self._index.job(event.origin.job)
        account = job.events = job.events or Account()
        if event.slot:
            account.host = host_of(event.slot) or account.host
            account.glidein = is_glidein(event.slot)
        return account

    def _close(self, event: jobs.JobNoted, account: Account) -> None:
        account.ended = event.origin.at
        account.troubled().show(event.origin)
        self._index.close(event.origin.job, self._index.job(event.origin.job), EVENTS, account)

    def _just_ended(self, event: jobs.JobNoted, within: int) -> Trouble | None:
        """That of the run whose end this record follows, unless another run has begun."""
        job = self._index.jobs.get(event.origin.job)
        account = None if job is None or job.events else self._index.last(event.origin.job, EVENTS)
        trouble = account.trouble if account and 0 <= event.origin.at - account.ended <= within else None
        return trouble if trouble and not (trouble.held or trouble.removed or trouble.retried) else None

    def _remote_error(self, event: jobs.JobNoted) -> None:
        trouble = self._open(event).troubled()
        if trouble.error is None:
            # The starter's code for a transfer has the old meaning, and the hold's own will follow.
            trouble.error = Cause.of(
                None if event.code in (12, 13) else event.code or None, event.subcode, event.reason
            )
            trouble.show(event.origin)

    def _evicted(self, event: jobs.JobNoted) -> None:
        earlier = self._just_ended(event, AFTERMATH)
        if earlier and not earlier.vacated:  # A reconnect that failed, or an exception, is logged first.
            earlier.vacated = True
            return
        account = self._open(event)
        trouble = account.troubled()
        trouble.vacated, trouble.checkpointed, trouble.sent = True, event.checkpointed, event.sent
        trouble.transferred = None if event.received is None else event.received > 0
        account.cpus = account.cpus or event.cpus
        if event.requeued:
            trouble.retried = True
            _set_exit(account, event.requeued)
        else:
            trouble.vacate = Cause.of(event.code, event.subcode, event.reason)
        self._close(event, account)

    def _broke(self, event: jobs.JobNoted) -> None:
        account = self._open(event)
        trouble = account.troubled()
        trouble.broke, trouble.error = True, trouble.error or Cause.of(None, None, event.reason)
        account.host = account.host or _named_in(event.reason)
        self._close(event, account)

    def _reconnect_failed(self, event: jobs.JobNoted) -> None:
        account = self._open(event)
        account.troubled().vacate = Cause.of(codes.RECONNECT_FAILED, 0, event.reason)
        self._close(event, account)

    def _aborted(self, event: jobs.JobNoted) -> None:
        if event.origin.job in self._were_held:
            self._observations.note(HELD_REMOVAL, [], event.origin, event.origin.job)
        job = self._index.jobs.get(event.origin.job)
        account = job.events if job else None
        if trouble := account.troubled() if account else self._just_ended(event, VACATING):
            trouble.removed = event.origin.at
            vacate = trouble.vacate or Cause()
            if not trouble.broke and vacate.code in (None, codes.JOB_REMOVED, codes.CLAIM_DEACTIVATED):
                trouble.removal = Cause.of(codes.JOB_REMOVED, 0, event.reason)
        elif rule := removal_rule(event.reason):
            seen = self._observations.note(IDLE_REMOVAL, [rule], event.origin, event.origin.job)
            seen.facts["reason"] = Cause.of(None, None, event.reason).detail
        if account:
            self._close(event, account)

    def _held(self, event: jobs.JobNoted) -> None:
        origin, cause = event.origin, Cause.of(event.code, event.subcode, event.reason)
        hold = JoinedHold(origin.at, cause, exact=event.code is not None, line=origin.line)
        job = self._index.job(origin.job)
        if trouble := self._just_ended(event, VACATING):
            trouble.held, trouble.hold = origin.at, cause
            trouble.show(origin)
        elif job.events or event.code in codes.RUN_ONLY_HOLDS:
            account = self._open(event)
            account.troubled().held, account.troubled().hold = origin.at, cause
            account.host = account.host or _named_in(event.reason)
            hold.not_before = account.started
            self._close(event, account)
        self._holds.told(origin.job, EVENTS, hold)
        self._were_held[origin.job] = None
        trim(self._were_held, _MAX_HELD)


def _set_exit(account: Account, event: jobs.JobTerminated) -> None:
    if event.signal:
        account.signal = int(event.signal)
    elif event.exit_code:
        account.exit_code = int(event.exit_code)
    if event.cpus and not account.cpus:
        account.cpus = int(event.cpus)


def _named_in(reason: str) -> str:
    """The node in `Error from slot1@ep1: ...` or `... at execution point slot1@ep1 ...`."""
    slot = next((word for word in reason[:300].split()[:9] if "@" in word and "/" not in word), "")
    return host_of(slot.rstrip(":.,"))
