"""Each hold once, although up to three logs tell of it and only some know its code."""

from collections.abc import Callable, Iterator

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.holds import codes_from_reason, fault_of, is_spool_write
from htcondor_exporter.condor.lognames import EVENTS, JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.metric import MAX_SERIES
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context
from htcondor_exporter.trackers.ledger import Debts, Entry, Ledger
from htcondor_exporter.trackers.runs import Run

WAIT_SECONDS = 20
_SAME_HOLD_SECONDS = 120
# A shadow announces a hold, then waits for the job to vacate, and only then does the schedd log it.
_VACATE_SECONDS = 3600
_ZONE_STEP = 900
# Subcodes that users pick must leave room for the errnos that alerts depend on.
_FREE_SUBCODE_CAP = 100
_USUAL = (("1", "0", "user"), ("12", "2", "user"), ("13", "2", "user"), ("12", "28", "site"))


class Hold(Entry):
    pid: str = ""  # Of the shadow, if one had a part in it.
    after_exit: bool = False
    exact: bool = False
    code: str = UNKNOWN
    subcode: str = UNKNOWN
    fault: str = UNKNOWN
    spool: bool = False
    line: ev.Line | None = None
    has_reason: bool = False

    @property
    def subject(self) -> list[str]:
        subcode = "" if self.code in codes.FREE_SUBCODE_HOLDS else self.subcode
        return [self.code, subcode, self.fault, "spool" if self.spool else ""]


class Holds:
    """`ended_run` gives the run that a hold followed, once ShadowLog has shown its end."""

    def __init__(
        self, entries: list[Hold], debts: Debts, context: Context, ended_run: Callable[[Hold], Run | None]
    ) -> None:
        self.ledger = Ledger(entries, debts, JOB_LOGS, context, self._count)
        self._context = context
        self._ended_run = ended_run

    def declare(self) -> None:
        label_sets = [(code, subcode, codes.HOLD_NAMES[code], fault) for code, subcode, fault in _USUAL]
        self._context.store.declare(catalog.HOLDS, label_sets)

    def gauges(self) -> Iterator[Sample]:
        if source := hold_source(self._context.logs):
            yield catalog.HOLD_SOURCE, (source,), 1

    def told(self, origin: ev.Origin, job: str, pid: str, code: str, subcode: str, reason: str | None) -> None:
        """A log tells of a hold. The schedd's lines have no code, and after a shadow's exit no reason."""
        log = origin.daemon
        exact = code != UNKNOWN and log != SCHEDD
        hold = self._match(job, log, origin.at, pid, (code, subcode) if exact else None)
        if hold is None:
            if self.ledger.repays(log, origin.at):
                return
            due = self._context.deadline(origin.at, WAIT_SECONDS)
            hold = self.ledger.add(Hold(job, origin.at, due))
        self.ledger.witness(hold, log)
        hold.pid = hold.pid or pid
        hold.after_exit |= reason is None
        if hold.counted:
            return
        if reason is not None and (exact or not hold.has_reason):
            if code == UNKNOWN:
                code, subcode = codes_from_reason(reason)
            hold.code, hold.subcode, hold.fault = code, subcode, fault_of(code, subcode, reason)
            hold.spool, hold.has_reason, hold.line = is_spool_write(reason), True, origin.line
        hold.exact, hold.line = exact, hold.line or origin.line
        if exact:
            self.ledger.count(hold)

    def settle(self) -> bool:
        return self.ledger.settle(self._ready)

    def of_run(self, job: str, pid: str, started: int, ended: int, lead: int | None) -> Hold | None:
        """The hold that ended a run: its shadow's, or else one from up to `lead` seconds before the end."""
        holds = list(self.ledger.latest(job))
        since = max(started, ended - _VACATE_SECONDS)
        own = next((h for h in holds if pid and h.pid == pid and since <= h.at <= ended + _SAME_HOLD_SECONDS), None)
        if own or lead is None:
            return own
        since = max(started, ended - lead)
        return next((h for h in holds if not h.pid and since <= h.at <= ended + 5), None)

    def _ready(self, hold: Hold) -> bool:
        logs = self._context.logs
        if hold.due <= self._context.horizon:
            return True
        if EVENTS in logs and EVENTS not in hold.seen:
            return False
        shadow_to_come = hold.after_exit and (bool(hold.pid) or SHADOW in logs)
        return not shadow_to_come or self._ended_run(hold) is not None

    def _match(self, job: str, log: str, at: int, pid: str, exact: tuple[str, str] | None) -> Hold | None:
        fallback = None
        for hold in self.ledger.lacking(job, log):
            apart = abs(hold.at - at)
            if pid and hold.pid:
                if pid == hold.pid and apart <= _VACATE_SECONDS:
                    return hold
            elif exact and hold.exact and exact != (hold.code, hold.subcode) and apart > 2:
                continue
            elif apart <= _SAME_HOLD_SECONDS:
                return hold
            elif fallback is None and _far_but_same(hold, log, at):
                fallback = hold
        return fallback

    def _count(self, hold: Hold) -> None:
        run = self._ended_run(hold) if hold.after_exit and hold.code == UNKNOWN else None
        if run and run.failed in codes.TRANSFER_HOLD_CODES:
            hold.code, hold.subcode = codes.TRANSFER_HOLD_CODES[run.failed], run.errno or UNKNOWN
            hold.spool = run.spool
            hold.fault = "site" if run.spool else fault_of(hold.code, hold.subcode, "")
        cap = _FREE_SUBCODE_CAP if hold.code in codes.FREE_SUBCODE_HOLDS else MAX_SERIES
        name = codes.HOLD_NAMES.get(hold.code, UNKNOWN)
        self._context.store.add(catalog.HOLDS, hold.code, hold.subcode, name, hold.fault, cap=cap)
        origin = ev.Origin(hold.at, "", line=hold.line)
        incident = self._context.journal.note("hold", hold.subject, origin, hold.key)
        if incident.facts.setdefault("subcode", hold.subcode) != hold.subcode:
            incident.facts["subcode"] = ""
        hold.line = None


def hold_source(logs: set[str]) -> str | None:
    if EVENTS in logs:
        return "event_log"
    if SCHEDD in logs:
        return "schedd_and_shadow_logs" if SHADOW in logs else "schedd_log"
    return "shadow_log" if SHADOW in logs else None


def _far_but_same(hold: Hold, log: str, at: int) -> bool:
    announced_before = hold.at - at if log == SHADOW else at - hold.at if hold.seen[0] == SHADOW else -1
    if 0 < announced_before <= _VACATE_SECONDS:
        return True
    apart = abs(hold.at - at)  # By a whole time zone, if the event log alone is in UTC.
    return EVENTS in (log, *hold.seen) and (apart + 3) % _ZONE_STEP <= 6 and apart < 15 * 3600
