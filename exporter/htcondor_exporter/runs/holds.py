"""Each hold once, although three logs and its run's verdict may tell of it, and only some know its code."""

from htcondor_exporter.condor.lognames import SHADOW
from htcondor_exporter.records.windows import NEARBY, SAME_MOMENT, VACATING
from htcondor_exporter.runs.accounts import JoinedHold
from htcondor_exporter.runs.index import Index, within
from htcondor_exporter.trackers.base import Context

VERDICT = "verdict"  # Tells of a hold as a log does.
_TRIED = 2000


class Holds:
    def __init__(self, index: Index, context: Context) -> None:
        self._index = index
        self._context = context

    def told(self, key: str, teller: str, new: JoinedHold) -> None:
        index = self._index
        job = index.unsettled[key] = index.job(key)
        # ShadowLog tells of few holds, so what matters is whether their runs were counted without it.
        missed = (index.state.missed if teller == SHADOW else index.state.missed_holds).get(teller)
        echo = within(missed, teller, new.not_before, new.at)
        for hold in job.holds[-_TRIED:]:
            if teller not in hold.told and _same(hold, new):
                break
        else:
            if not (echo and missed and new.at < missed[1] - NEARBY):
                new.told, new.since, new.echo = [teller], self._context.wait_starts(new.at), echo
                job.holds.append(new)
            return
        hold.told.append(teller)
        hold.echo &= echo
        hold.in_run |= new.in_run
        if new.not_before > hold.not_before:
            hold.not_before = new.not_before
        hold.owner = new.owner or hold.owner
        # A verdict has weighed all that the logs say of the run, the schedd's reason included.
        better = new.exact or (new.cause.code is not None and (teller == VERDICT or hold.cause.code is None))
        blank = not (hold.cause.detail or hold.cause.code) and (hold.cause.code is None or new.cause.code is not None)
        if blank or (better and not hold.exact and not hold.counted):
            hold.cause, hold.exact, hold.line = new.cause, new.exact, new.line or hold.line


def _same(one: JoinedHold, other: JoinedHold) -> bool:
    apart = abs(one.at - other.at)
    if one.at < other.not_before or other.at < one.not_before:
        return False
    if apart > SAME_MOMENT and None not in (one.cause.code, other.cause.code):
        if one.exact and other.exact and (one.cause.code, one.cause.subcode) != (other.cause.code, other.cause.subcode):
            return False
        if one.cause.code != other.cause.code and not (one.in_run and other.in_run):
            return False
    return apart <= (VACATING if one.in_run or other.in_run else NEARBY)
