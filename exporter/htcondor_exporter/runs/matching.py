"""Whether two logs tell of the same run.

A job's runs follow one another, so accounts of one run overlap in time and those of two do not. Times are whole
seconds, though, and a job can start again in the second in which it stopped.
"""

from htcondor_exporter.condor.codes import NOT_STARTED_CODES
from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.records.windows import AFTERMATH, LATE, SAME_MOMENT
from htcondor_exporter.runs.accounts import Account, Joined


def fits(run: Joined, log: str, account: Account) -> bool:
    if getattr(run, log):
        return False
    shown = False
    for other in JOB_LOGS:
        if known := getattr(run, other):
            same = _same(log, account, other, known)
            if same is False:
                return False
            shown = shown or bool(same)
    return shown


def never_started(account: Account) -> bool:
    vacate = account.trouble and account.trouble.vacate
    return account.status == "108" or bool(vacate and vacate.code in NOT_STARTED_CODES)


def is_cut(account: Account) -> bool:
    return account.trouble is not None and account.trouble.cut


def _same(log: str, one: Account, other_log: str, other: Account) -> bool | None:
    """False if they cannot be one run, and None if they only do not show that they are."""
    logs = log, other_log
    if EVENTS in logs and never_started(other if log == EVENTS else one):
        return False  # That leaves no event.
    if EPOCHS in logs and (other if log == EPOCHS else one).status == "signal":
        return False  # A shadow that is killed writes no record.
    cut = (one.trouble and one.trouble.cut) or (other.trouble and other.trouble.cut)
    whole = one.started and other.started and not cut
    start, end = (one.started, one.ended) if whole else _span(log, one, other)
    other_start, other_end = (other.started, other.ended) if whole else _span(other_log, other, one)
    overlap = (end if end < other_end else other_end) - (start if start > other_start else other_start)
    if SHADOW in logs and SCHEDD in logs and one.pid and other.pid:
        if one.pid != other.pid:
            return bool(one.started and other.started) and overlap > SAME_MOMENT
        return overlap >= (-SAME_MOMENT if one.started and other.started else -LATE)
    if overlap == 0 and whole and SCHEDD not in logs:
        return abs(end - other_end) <= SAME_MOMENT or None
    return overlap >= 0 or None


def _span(log: str, account: Account, beside: Account) -> tuple[int, int]:
    if is_cut(account):
        # Its end is only a bound, past which other runs may lie. That is of use beside another with no real end.
        vague = is_cut(beside) or beside.status == "signal"
        return account.started, account.ended if vague else account.started
    if account.started:
        return account.started, account.ended
    # A busy schedd reaps a shadow late.
    return account.ended - (LATE if log == SCHEDD else AFTERMATH), account.ended + SAME_MOMENT * (not beside.started)
