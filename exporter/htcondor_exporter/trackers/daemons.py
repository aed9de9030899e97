"""Starts, deaths and restarts of the master's daemons."""

from collections.abc import Iterator

from msgspec import Struct, structs

from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import MASTER
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim

RECOVERY_SECONDS = 300  # The master's own MASTER_RECOVER_FACTOR.
CRASH_LOOP = int(FAULTS["crash_loop"].threshold)
MAX_DAEMONS = 100
EXCEPTION = "exception"
_RELOAD_SECONDS = 30
_TOUCH_SECONDS = 150  # A live master touches its log every 60 s.
_CLEAN = "none"
_NO_LOCK = ("Can't get lock", "file_lock(")
_PLANNED_EXITS = ("0", "99")


class Daemon(Struct, omit_defaults=True):
    up: bool = False
    expected: bool = True
    started: int = 0
    crashes: int = 0
    last_crash: int = 0
    cause: str = ""
    ended_by: str = UNKNOWN
    backoff: int = 0
    stopping: bool = False
    stopped_on_request: bool = False
    awaited_path: str = ""
    episode: str = ""  # When the first crash since it last stayed up was.
    went_down: int = 0
    retired: bool = False  # An earlier master ran it, and this one has not.

    def recovered(self, now: float) -> bool:
        return self.up and bool(self.started) and now - self.started >= RECOVERY_SECONDS

    def streak(self, now: float) -> int:
        return 0 if self.recovered(now) else self.crashes

    def go_down(self, at: int) -> None:
        if self.recovered(at):
            self.crashes = self.backoff = 0
        self.went_down = at if self.up or not self.went_down else self.went_down
        self.up = self.stopping = False


class DaemonsState(Struct):
    daemons: dict[str, Daemon] = {}
    pids: dict[str, tuple[str, int]] = {}  # The name that its path suggests, and when it started.
    last_down: str = ""  # Whom the next "restarting" line is about.
    shutting_down: bool = False
    new_master: bool = False
    saw_master_start: bool = False  # If so, `daemons` has all that it runs.
    master_pid: str = ""
    next_pid: str = ""  # From a banner, which may be that of a second master.
    master_spoke: int = 0  # The last start or exit in MasterLog.
    last_master_spoke: int = 0  # The same, before the last banner.
    master_died: int = 0  # As MasterLog itself shows.
    orphaned: tuple[int, str] = (0, "")  # When a daemon last missed its master, and that master's pid.

    def master_death(self) -> int:
        """When the last master died, if it did. The logs that tell are read in no order, so this is worked out."""
        at, pid = self.orphaned
        master = self.daemons.get(MASTER)
        if master and master.up and at >= self.master_spoke and self.master_pid in ("", pid):
            return at
        return self.master_died

    def current(self) -> dict[str, Daemon]:
        """A master that dies takes its daemons with it, and logs no exit for them."""
        if not (at := self.master_death()):
            return self.daemons
        return {
            name: structs.replace(daemon, up=False, went_down=at, crashes=daemon.streak(at)) if daemon.up else daemon
            for name, daemon in self.daemons.items()
        }


class DaemonTracker(Tracker):
    def __init__(self, state: DaemonsState, context: Context) -> None:
        self._state = state
        self._context = context
        self._store = context.store
        self._observations = context.observations
        self._heartbeat = 0.0, 0  # The time of MasterLog's last touch, and when that was first seen.

    def handlers(self) -> Handlers:
        return {
            ev.ProcessStarted: self._master_started,
            ev.ProcessExited: self._master_exited,
            ev.DaemonStarted: self._started,
            ev.DaemonExited: self._exited,
            ev.DaemonStartFailed: self._start_failed,
            ev.RestartScheduled: self._restart_scheduled,
            ev.StopRequested: self._stop_requested,
            ev.MasterPid: self._master_pid,
            ev.DaemonKilled: self._killed,
            ev.Fatal: self._fatal,
            ev.CrashDump: self._dumped,
            ev.ParentGone: self._orphaned,
            ev.ReloadBegan: self._reload,
            ev.ReloadEnded: self._reload,
        }

    def spoke(self, log: str) -> None:
        """Its banner may have been rotated away, and a master that has exited says so."""
        if log == MASTER:
            self._state.daemons.setdefault(MASTER, Daemon(up=True))

    def gauges(self, now: float) -> Iterator[Sample]:
        for name, daemon in self._state.current().items():
            yield catalog.UP, (name,), daemon.up
            yield catalog.EXPECTED_UP, (name,), daemon.expected
            if daemon.started:
                yield catalog.STARTED, (name,), daemon.started
            if name != MASTER:
                yield catalog.CONSECUTIVE_CRASHES, (name,), daemon.streak(now)
                yield catalog.LAST_EXIT_REQUESTED, (name,), daemon.stopped_on_request
                yield catalog.BACKOFF, (name,), 0 if daemon.recovered(now) else daemon.backoff
                if daemon.streak(now):
                    yield catalog.CRASH_CAUSE, (name, daemon.cause), daemon.last_crash

    def conditions(self, now: int) -> Iterator[Condition]:
        context, current = self._context, self._state.current()
        touched, wrote = context.touched.get(MASTER, 0), context.last_record.get(MASTER, 0)
        if MASTER in current and current[MASTER].up:
            if (
                touched
                and now - touched > context.faults["master_silent"].threshold
                and not self._touches(touched, now)
            ):
                yield Condition("master_silent", MASTER, int(touched))
            began, ended = (self._last_reload(word) for word in ("began", "ended"))
            # A copy of MasterLog has ended, and no more is to be waited for.
            waited = not touched or now - began >= _RELOAD_SECONDS
            if max(ended, self._state.master_spoke) < began == wrote and waited:
                yield Condition("unfinished_reload", MASTER, began)
        for name, daemon in current.items() if not self._state.master_death() else ():
            long = 0 < daemon.went_down <= now - context.faults["daemon_down"].threshold
            if daemon.expected and not daemon.up and long:
                yield Condition("daemon_down", name, daemon.went_down)

    def _touches(self, touched: float, now: int) -> bool:
        """A heartbeat that is old but moves is a wrong clock. One that was only just seen is given time to move."""
        if touched != self._heartbeat[0]:
            self._heartbeat = touched, now
        return now - self._heartbeat[1] < _TOUCH_SECONDS

    def _last_reload(self, word: str) -> int:
        return max((seen.last for seen in self._observations.episodes("reload", word)), default=0)

    def _daemon(self, name: str) -> Daemon:
        daemons = self._state.daemons
        if name not in daemons:
            trim(daemons, MAX_DAEMONS)
            daemons[name] = Daemon()
        return daemons[name]

    @only_in(MASTER)
    def _master_started(self, event: ev.ProcessStarted) -> None:
        self._state.daemons[MASTER] = Daemon(up=True, started=event.origin.at)
        self._state.shutting_down = False
        if self._state.master_died:
            self._all_down(self._state.master_died, requested=False)
        self._state.last_master_spoke = self._state.master_spoke
        self._state.master_died, self._state.master_spoke = 0, event.origin.at
        # A second master writes a banner and dies on the lock. Only one that starts a daemon is new.
        self._state.new_master = True

    @only_in(MASTER)
    def _master_exited(self, event: ev.ProcessExited) -> None:
        origin, state = event.origin, self._state
        if state.master_died or not (state.shutting_down or event.status in _PLANNED_EXITS):
            self._master_died(origin)
            return
        self._all_down(origin.at, requested=True)
        master = self._daemon(MASTER)
        master.go_down(origin.at)
        master.expected = False
        self._planned("stop", MASTER, origin.at)

    def _master_pid(self, event: ev.MasterPid) -> None:
        self._state.next_pid = event.pid

    def _master_died(self, origin: ev.Origin) -> None:
        if not self._state.master_died:
            self._state.master_died = origin.at
            self._observations.note("master_death", [MASTER], origin)

    def _fatal(self, event: ev.Fatal) -> None:
        running = any(daemon.up for name, daemon in self._state.daemons.items() if name != MASTER)
        if event.origin.daemon == MASTER and not (running and event.message.startswith(_NO_LOCK)):
            self._master_died(event.origin)

    def _dumped(self, event: ev.CrashDump) -> None:
        origin, state = event.origin, self._state
        if origin.daemon == MASTER and origin.at and origin.pid in (state.master_pid or origin.pid, state.next_pid):
            self._master_died(origin)

    def _killed(self, event: ev.DaemonKilled) -> None:
        if not (self._daemon(event.daemon).stopping or self._state.shutting_down):
            self._master_died(event.origin)

    def _orphaned(self, event: ev.ParentGone) -> None:
        at = self._context.no_later_than_now(event.origin.at)
        self._state.orphaned = max(self._state.orphaned, (at, event.pid))
        self._observations.note("master_death", [event.origin.daemon], event.origin)

    def _reload(self, event: ev.ReloadBegan | ev.ReloadEnded) -> None:
        if event.origin.daemon == MASTER:
            seen = self._observations.note(
                "reload", ["began" if type(event) is ev.ReloadBegan else "ended"], event.origin
            )
            del seen.lines[:-1]

    def _planned(self, what: str, daemon: str, at: int) -> None:
        """Around these times, errors are to be expected."""
        self._observations.note(what, [daemon], ev.Origin(at, daemon))

    def _master_lives(self, at: int) -> None:
        self._state.master_spoke, self._state.master_died = at, 0

    def _all_down(self, at: int, requested: bool) -> None:
        self._state.pids.clear()
        for name, daemon in self._state.daemons.items():
            if name != MASTER:
                daemon.go_down(at)
                daemon.expected, daemon.awaited_path = False, ""
                daemon.stopped_on_request |= requested

    def _started(self, event: ev.DaemonStarted) -> None:
        state, at = self._state, event.origin.at
        if state.new_master:
            if any(old.up for each, old in state.daemons.items() if each != MASTER):
                origin = ev.Origin(state.master_spoke, MASTER, line=event.origin.line)
                unclean = self._observations.note("unclean_start", [MASTER], origin)
                unclean.lasted(state.master_spoke - state.last_master_spoke)
            self._all_down(at, requested=False)
            state.saw_master_start, state.master_pid = True, state.next_pid
            for each, old in state.daemons.items():
                old.retired = each != MASTER
        state.new_master = state.shutting_down = False
        state.last_down = ""
        self._master_lives(at)
        master = self._daemon(MASTER)
        master.up = master.expected = True
        # The line has a path and no name, and two daemons can share a program.
        awaited = (name for name, daemon in state.daemons.items() if daemon.awaited_path == event.path)
        name = next(awaited, event.daemon)
        daemon = self._daemon(name)
        self._came_back(name, daemon, at)
        daemon.go_down(at)
        daemon.up, daemon.expected, daemon.started, daemon.awaited_path = True, True, at, ""
        daemon.retired = False
        state.pids[event.pid] = name, at
        trim(state.pids, MAX_DAEMONS)
        self._planned("start", name, at)

    def _exited(self, event: ev.DaemonExited) -> None:
        state, at = self._state, event.origin.at
        daemon = self._daemon(event.daemon)
        self._master_lives(at)
        guess, started = state.pids.pop(event.pid, (event.daemon, 0))
        if guess != event.daemon:
            daemon.up, daemon.started = True, started
            if all(name != guess for name, _ in state.pids.values()) and guess != MASTER:
                state.daemons.pop(guess, None)
        lived = at - daemon.started if daemon.up and daemon.started else None
        requested = daemon.stopping or state.shutting_down
        daemon.go_down(at)
        state.last_down = event.daemon
        if requested or event.exception == _CLEAN:
            daemon.ended_by, daemon.expected = _CLEAN, False
            daemon.stopped_on_request |= requested or event.stays_down
            self._planned("stop", event.daemon, at)
            return
        daemon.ended_by, daemon.expected, daemon.stopped_on_request = event.exception, True, False
        daemon.crashes += 1
        daemon.last_crash = at
        if daemon.crashes <= CRASH_LOOP:
            daemon.cause = event.exception
        self._store.add(catalog.CRASHES, event.daemon, event.exception, at=at)
        origin = ev.Origin(at, event.daemon, pid=event.pid, line=event.origin.line)
        if daemon.crashes == 1:
            daemon.episode = str(at)
        seen = self._observations.note("crash", [event.daemon, daemon.episode], origin)
        seen.name(event.exception, EXCEPTION)
        seen.facts |= {"in_a_row": str(daemon.crashes), EXCEPTION: daemon.cause, "restarted": ""}
        if lived is not None:
            seen.lasted(lived)

    def _came_back(self, name: str, daemon: Daemon, at: int) -> None:
        """Tells the crash or the failed start that kept it down."""
        if daemon.up or not daemon.went_down:
            return
        crash = self._observations.latest("crash", name, daemon.episode) if daemon.crashes else None
        failed = self._observations.latest("start_failed", name)
        for seen in filter(None, (crash, failed if failed and not failed.recovered else None)):
            seen.facts["restarted"] = str(at)
            if daemon.expected and at - daemon.went_down >= self._context.faults["daemon_down"].threshold:
                seen.facts["longest_down"] = str(at - daemon.went_down)
        self._observations.recovered("start_failed", [name], at)

    def _start_failed(self, event: ev.DaemonStartFailed) -> None:
        daemon = self._daemon(event.daemon)
        daemon.go_down(event.origin.at)
        daemon.ended_by, daemon.expected, daemon.retired = "START_FAILED", True, False
        self._state.last_down = event.daemon
        self._observations.note("start_failed", [event.daemon], event.origin)

    def _restart_scheduled(self, event: ev.RestartScheduled) -> None:
        state = self._state
        if event.daemon == MASTER:
            return
        named = state.daemons.get(event.daemon)
        name = event.daemon if named and not named.up and not named.awaited_path else state.last_down
        name, state.last_down = name or event.daemon, ""
        daemon = self._daemon(name)
        daemon.go_down(event.origin.at)
        daemon.expected, daemon.backoff, daemon.awaited_path = True, event.seconds, event.path
        self._store.add(catalog.RESTARTS, name, daemon.ended_by, at=event.origin.at)
        daemon.ended_by = UNKNOWN

    def _stop_requested(self, event: ev.StopRequested) -> None:
        self._state.shutting_down |= not event.daemon
        self._planned("stop", event.daemon or MASTER, event.origin.at)
        for name, daemon in self._state.daemons.items():
            if name != MASTER and event.daemon in ("", name) and not daemon.up:
                daemon.expected, daemon.stopped_on_request = False, True
        if event.daemon:
            self._daemon(event.daemon).stopping = True
