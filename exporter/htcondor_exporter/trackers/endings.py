"""How runs that did not finish ended, and what that cost.

Exit status 107 stands for evictions and, since 23.8, for most holds too. Which it was shows only in
what SchedLog or the event log says next, so an ending waits a little before it is classed.
"""

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import EVENTS, SCHEDD, SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context
from htcondor_exporter.trackers.holds import WAIT_SECONDS, Hold, Holds
from htcondor_exporter.trackers.hosts import Hosts
from htcondor_exporter.trackers.ledger import Debts, Entry, Ledger
from htcondor_exporter.trackers.runs import Run, RunTracker
from htcondor_exporter.trackers.vacates import Vacates

_SAME_EXIT_SECONDS = 600
# The schedd logs a hold straight after the exit, but a poll can fall between the two lines.
_SHORT_WAIT_SECONDS = 3
_NEW_LOG_WAIT_SECONDS = 8  # For a log that is not on disk, in case it is about to be.


class Ending(Entry):
    """Keyed by the shadow's pid."""

    job: str = ""
    status: str | None = None  # None while all that is known is that the job runs elsewhere now.
    run: Run | None = None
    line: ev.Line | None = None


class Endings:
    def __init__(
        self,
        entries: list[Ending],
        debts: Debts,
        context: Context,
        runs: RunTracker,
        holds: Holds,
        vacates: Vacates,
        hosts: Hosts,
    ) -> None:
        self.ledger = Ledger(entries, debts, (SHADOW, SCHEDD), context, self._class)
        self._context = context
        self._runs = runs
        self._holds = holds
        self._vacates = vacates
        self._hosts = hosts

    def told(self, origin: ev.Origin, pid: str, job: str, status: str | None, run: Run | None = None) -> None:
        log, at = origin.daemon, origin.at
        ending = next((e for e in self.ledger.lacking(pid, log) if _fits(e, job, at, status, run)), None)
        if ending is None:
            if status and self.ledger.repays(log, at):
                return
            ending = self.ledger.add(Ending(pid, at, self._context.deadline(at, WAIT_SECONDS)))
        self.ledger.witness(ending, log)
        if status and not ending.status:
            count_exit(self._context, status)
        if status and (log == SHADOW or not ending.status):
            ending.status, ending.at = status, at
            ending.line = None if ending.counted else origin.line
        ending.job = ending.job or job
        if not ending.counted:
            ending.run = run or ending.run
            missing = {SHADOW, SCHEDD}.difference(ending.seen)
            if not missing & self._context.logs:
                wait = _NEW_LOG_WAIT_SECONDS if missing else _SHORT_WAIT_SECONDS
                ending.due = min(ending.due, self._context.deadline(at, wait))

    def run_before(self, hold: Hold) -> Run | None:
        pid = hold.pid or next((e.key for e in self.ledger.waiting() if e.job == hold.key), "")
        near = (e for e in self.ledger.latest(pid) if abs(e.at - hold.at) <= _SAME_EXIT_SECONDS)
        return next((ending.run for ending in near if ending.run and ending.job == hold.key), None)

    def settle(self) -> bool:
        return self.ledger.settle(self._ready)

    def _ready(self, ending: Ending) -> bool:
        if ending.due > self._context.horizon and ending.status not in codes.SHADOW_HELD:
            return False
        hold = self._hold(ending)
        if ending.due > self._context.horizon:
            return bool(hold and hold.counted and ending.run)
        return hold is None or hold.counted

    def _hold(self, ending: Ending) -> Hold | None:
        lead: int | None = 2
        if ending.status == "102":  # A hold by command comes first, and the job may take its time to stop.
            lead = _SAME_EXIT_SECONDS
        elif SCHEDD in ending.seen and ending.status in codes.SHADOW_REQUEUED | codes.SHADOW_BROKE:
            lead = None  # The schedd saw this exit, so it has logged any hold that came of it.
        return self._holds.of_run(ending.job, ending.key, ending.run.started if ending.run else 0, ending.at, lead)

    def _class(self, ending: Ending) -> None:
        if ending.status and not ending.run:
            ending.run = self._runs.take(ending.key, started_by=ending.at)  # A killed shadow logs no end.
        run, status = ending.run or Run(ending.job), ending.status
        ending.job = ending.job or run.job
        hold = self._hold(ending)
        if hold:
            self._holds.ledger.count(hold)
        # With no other log to ask, a transfer error that HTCondor will not retry means a hold.
        alone = SCHEDD not in ending.seen and EVENTS not in self._context.logs
        if hold or run.held or status in codes.SHADOW_HELD or (status == "107" and alone and run.failed and run.final):
            self._lost(ending, run, "hold", hold)
        elif status in codes.SHADOW_REQUEUED:
            self._lost(ending, run, "eviction")
        elif status in codes.SHADOW_BROKE:
            self._lost(ending, run, "exception")
        # If SchedLog comes late with a hold, the run's transfer error still gives its code.
        run.lines, ending.line = [], None
        ending.run = run if run.failed and SCHEDD not in ending.seen else None

    def _lost(self, ending: Ending, run: Run, outcome: str, hold: Hold | None = None) -> None:
        store, journal = self._context.store, self._context.journal
        origin = ev.Origin(ending.at, SHADOW, pid=ending.key, line=ending.line)
        seconds = max(0, ending.at - run.started) if run.started else None
        if seconds is not None and ending.status != "101":  # A checkpoint keeps the work.
            store.add(catalog.LOST_SECONDS, outcome, amount=seconds)
            store.observe(catalog.RUN_DURATION, outcome, seconds)
        hosts_fault = outcome == "exception" or bool(hold and hold.fault in ("site", codes.UNKNOWN))
        if outcome == "eviction":
            reason = run.vacate_reason or ("ReconnectFailed" if ending.status == "116" else "")
            kept = run.transfers > 1 or ending.status == "101" or reason == "JobShouldRequeue"
            incident = self._vacates.evicted(origin, ending.job, reason, kept if kept or run.started else None)
            hosts_fault = reason == "ReconnectFailed"
        elif outcome == "exception":
            incident = journal.note("shadow_death", [ending.status or ""], origin, ending.job)
        elif hold and (noted := journal.find("hold", hold.subject)):
            incident = noted
        else:
            incident = journal.note("uncoded_hold", [run.failed, run.errno], origin, ending.job)
        self._hosts.ended(run.host, ending.at, hosts_fault)
        incident.cost({"seconds": seconds or 0, "bytes": run.consumed}, seconds)
        incident.show([*run.lines, ending.line])
        incident.facts["status"] = ending.status or ""
        if run.failed:
            incident.facts["transfer"] = run.failed
        if run.acl_errors:
            incident.facts["acl_errors"] = "yes"


def count_exit(context: Context, status: str, amount: int = 1) -> None:
    name = codes.SHADOW_EXIT_NAMES.get(status, codes.UNKNOWN)
    context.store.add(catalog.SHADOW_EXITS, status, name, amount=amount)


def _fits(ending: Ending, job: str, at: int, status: str | None, run: Run | None) -> bool:
    if job and ending.job and job != ending.job:
        return False
    if status is None:
        return run is not None and run.started <= ending.at <= at + 2
    if ending.status is None:
        return ending.run is not None and ending.run.started <= at <= ending.at + 2
    apart = abs(ending.at - at)  # By an hour, if only one log showed that summer time had ended.
    return apart <= _SAME_EXIT_SECONDS or (abs(apart - 3600) <= 3 and status == ending.status)
