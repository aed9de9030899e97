"""Whether a run or a hold has heard from every log that can still change it."""

import itertools
from collections.abc import Mapping

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.records.windows import ABSENT, AFTERMATH, LATE
from htcondor_exporter.runs.accounts import UNTROUBLED, Account, Job, Joined, JoinedHold
from htcondor_exporter.runs.holds import VERDICT
from htcondor_exporter.runs.matching import is_cut, never_started
from htcondor_exporter.runs.verdict import hold_expected

_MISSING = {
    told: [log for log, there in zip(JOB_LOGS, told, strict=True) if not there]
    for told in itertools.product((False, True), repeat=len(JOB_LOGS))
}


def missing(run: Joined) -> list[str]:
    return _MISSING[
        run.shadow is not None, run.schedd is not None, run.events is not None, run.epoch_history is not None
    ]


def untold(run: Joined) -> list[str]:
    """The logs that have not told of a run, although a run that ends in this way is written to them."""
    logs = missing(run)
    for ended in (run.shadow, run.schedd, run.epoch_history) if logs else ():
        if ended and not is_cut(ended):
            if ended.status in codes.SHADOW_BROKE:
                return [log for log in logs if log != EPOCHS]
            return [log for log in logs if log != EVENTS] if EVENTS in logs and never_started(ended) else logs
    return logs


def run_patience(job: Job, run: Joined, expected: set[str], newest: Mapping[str, int]) -> int:
    """For how long after its first account a run waits. 0 if it has all that it will get."""
    lacking = untold(run)
    killed = run.schedd is not None and run.schedd.status == "signal"
    if run.echo or not (killed or expected.isdisjoint(lacking)):
        return LATE
    if killed:
        # The logs with no end must have been read as far as the start, which they have if they are past the death.
        behind = (log for log in (SHADOW, EVENTS) if log in expected and not getattr(run, log))
        if any(newest.get(log, 0) < run.ended and not _began(getattr(job, log), run) for log in behind):
            return LATE
    patience = ABSENT if SHADOW in lacking or SCHEDD in lacking else 0
    status = (run.shadow or run.schedd or run.events or run.epoch_history or Account()).status
    if status in codes.SHADOW_FINISHED and (run.shadow or run.schedd or run.events):
        return patience
    # A log that has told of the end may be about to add that the job was held or removed.
    for log, account in ((SCHEDD, run.schedd), (EVENTS, run.events), (EPOCHS, run.epoch_history)):
        if account is None or not _may_add(log, account):
            continue
        moved_on = newest.get(log, 0) > account.ended + AFTERMATH
        if log == EVENTS and (_is_held(run) or (not run.schedd and hold_expected(run))):
            return LATE  # The schedd writes that record, and can be late.
        if not moved_on:
            patience = max(patience, LATE if log == SCHEDD and hold_expected(run) else AFTERMATH)
    return patience


def _is_held(run: Joined) -> bool:
    return any((account := getattr(run, log)) and account.trouble and account.trouble.held > 0 for log in JOB_LOGS)


def _may_add(log: str, account: Account) -> bool:
    trouble = account.trouble or UNTROUBLED
    if trouble.held or trouble.removed or trouble.retried or trouble.cut:
        return False
    return log != EPOCHS or account.status == "100"


def _began(account: Account | None, run: Joined) -> bool:
    return account is not None and account.started <= run.ended


def hold_patience(hold: JoinedHold, expected: set[str]) -> int:
    """The same for a hold's record. One with an exact code is counted before that."""
    told = hold.told
    if hold.echo or (SCHEDD in expected and SCHEDD not in told) or (EVENTS in expected and EVENTS not in told):
        return LATE
    if VERDICT in told or (SCHEDD in told and not hold.in_run):
        return 0
    # The run that it ended may be still to come from a log that is behind.
    return LATE if not expected.isdisjoint((SHADOW, EPOCHS)) else ABSENT
