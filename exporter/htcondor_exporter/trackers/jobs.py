"""Routes what ShadowLog, SchedLog and the event log say about jobs to the ledgers that join it."""

from collections.abc import Iterator

from msgspec import Struct, field

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import EVENTS, JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, trim
from htcondor_exporter.trackers.endings import Ending, Endings, count_exit
from htcondor_exporter.trackers.holds import Hold, Holds
from htcondor_exporter.trackers.hosts import Hosts, HostsState
from htcondor_exporter.trackers.ledger import Debts
from htcondor_exporter.trackers.runs import Run, RunsState, RunTracker
from htcondor_exporter.trackers.vacates import Vacate, Vacates

_MAX_BALANCES = 50_000
_REPEAT_SECONDS = 60
_USUAL_EVENTS = ("submit", "execute", "evicted", "terminated", "shadow_exception", "held", "reconnect_failed")


class JobsState(Struct):
    runs: RunsState = field(default_factory=RunsState)
    hosts: HostsState = field(default_factory=HostsState)
    holds: list[Hold] = []
    endings: list[Ending] = []
    vacates: list[Vacate] = []
    hold_debts: Debts = {}
    ending_debts: Debts = {}
    # For each shadow pid, the finished runs that ShadowLog has shown less those that SchedLog has.
    balances: dict[str, int] = {}
    last_reaped: tuple[str, str, str] = ("", "", "")  # Job, pid and status.


class JobTracker(Tracker):
    def __init__(self, state: JobsState, context: Context, worst_hosts: int) -> None:
        self._state = state
        self._context = context
        self.runs = RunTracker(state.runs, context, self._run_ended)
        self._hosts = Hosts(state.hosts, worst_hosts)
        self._holds = Holds(state.holds, state.hold_debts, context, lambda hold: self._endings.run_before(hold))
        self._vacates = Vacates(state.vacates, context)
        self._endings: Endings = Endings(
            state.endings, state.ending_debts, context, self.runs, self._holds, self._vacates, self._hosts
        )

    def handlers(self) -> Handlers:
        return {
            ev.ShadowReaped: self._reaped,
            ev.ShadowHeld: self._shadow_held,
            ev.ScheddHeld: self._schedd_held,
            ev.JobHeld: self._event_held,
            ev.JobEvicted: self._vacates.told,
            ev.JobAborted: lambda event: self._vacates.cancel(event.origin),
            ev.JobInterrupted: self._interrupted,
            ev.JobEvents: lambda event: self._context.store.add(catalog.JOB_EVENTS, event.name, amount=event.amount),
        }

    def found(self, log: str) -> None:
        store = self._context.store
        if log in JOB_LOGS:
            self._holds.declare()
            store.declare(catalog.EVICTIONS, [(UNKNOWN,)])
            store.declare(catalog.EVICTIONS_WITHOUT_OUTPUT)
        if log in (SHADOW, SCHEDD):
            for status in ("100", "107", "108", "112", "4"):
                count_exit(self._context, status, amount=0)
        if log == SHADOW:
            store.declare(catalog.LOST_SECONDS, [("hold",), ("eviction",), ("exception",)])
            store.declare(catalog.USEFUL_SECONDS)
            for outcome in ("finished", "hold", "eviction", "exception"):
                store.declare(catalog.RUN_DURATION, [(outcome, "sum")])
        if log == EVENTS:
            store.declare(catalog.JOB_EVENTS, [(name,) for name in _USUAL_EVENTS])

    def gauges(self, now: float) -> Iterator[Sample]:
        yield from self._holds.gauges()
        yield from self._hosts.gauges(now)

    def settle(self) -> bool:
        """Counts whatever need not wait any longer, and says if there was any."""
        counted = [self._holds.settle(), self._endings.settle(), self._vacates.settle()]  # Each uses those before.
        logs = self._context.logs
        self._holds.ledger.expire(logs.intersection(JOB_LOGS))
        self._endings.ledger.expire(logs & {SHADOW, SCHEDD})
        self._vacates.ledger.expire()
        return any(counted)

    def _finished(self, pid: str, status: str, change: int) -> None:
        """Both logs show a finished run, and either can be ahead or rotated away: the one ahead counts it."""
        balances = self._state.balances
        balance = balances.pop(pid, 0) + change
        if balance * change > 0:
            count_exit(self._context, status, min(abs(balance), abs(change)))
        if balance:
            balances[pid] = balance
            trim(balances, _MAX_BALANCES)

    def _run_ended(self, run: Run, origin: ev.Origin, status: str | None) -> None:
        if status is None or status not in codes.SHADOW_FINISHED:
            self._endings.told(origin, origin.pid, run.job, status, run)
            return
        self._finished(origin.pid, status, 1)
        if run.started:
            seconds = max(0, origin.at - run.started)
            self._context.store.add(catalog.USEFUL_SECONDS, amount=seconds)
            self._context.store.observe(catalog.RUN_DURATION, "finished", seconds)
            self._hosts.ended(run.host, origin.at, failed=False)

    def _reaped(self, event: ev.ShadowReaped) -> None:
        if event.status in codes.SHADOW_FINISHED:
            self._finished(event.pid, event.status, -event.count)
        else:
            self._state.last_reaped = event.job, event.pid, event.status
            self._endings.told(event.origin, event.pid, event.job, event.status)

    def _shadow_held(self, event: ev.ShadowHeld) -> None:
        origin = event.origin
        origin.job = origin.job or event.job
        run = self.runs.run(origin)
        # A shadow can announce one hold several times. If the run's start is not known, it may be another run.
        held_as = f"{event.code}/{event.subcode}"
        another = not run.started and (held_as != run.held_as or abs(origin.at - run.held) > _REPEAT_SECONDS)
        if not run.held or another:
            self._holds.told(origin, event.job, origin.pid, event.code, event.subcode, event.reason)
        run.held, run.held_as = origin.at, held_as

    def _schedd_held(self, event: ev.ScheddHeld) -> None:
        job, pid, status = self._state.last_reaped
        if event.reason is not None or job != event.job:
            pid = status = ""
        self._state.last_reaped = "", "", ""
        if status == "114":
            self._holds.told(event.origin, job, pid, codes.MISSED_DEFERRAL_HOLD_CODE, "0", "")
        else:
            self._holds.told(event.origin, event.job, pid, UNKNOWN, UNKNOWN, event.reason)

    def _event_held(self, event: ev.JobHeld) -> None:
        self._vacates.cancel(event.origin)
        self._holds.told(event.origin, event.origin.job, "", event.code, event.subcode, event.reason)

    def _interrupted(self, event: ev.JobInterrupted) -> None:
        if SHADOW not in self._context.logs:
            self._context.journal.note(event.name, [], event.origin, event.origin.job)
