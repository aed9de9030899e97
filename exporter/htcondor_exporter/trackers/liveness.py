"""The host's roles, and the daemons that are up and yet show no sign of life."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from htcondor_exporter.condor.lognames import MASTER, SCHEDD
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker
from htcondor_exporter.trackers.daemons import Daemon, DaemonsState
from htcondor_exporter.trackers.roles import daemons_here, roles

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_MAX_HOSTS = 8
_MAX_COMPLAINTS = 10
SAME_CALL_SECONDS = 2
# A daemon that two calls waited for in vain has been silent this long. After one call, twice as long.
SILENT_SECONDS = 90


class LivenessState(Struct):
    hosts: list[str] = []  # This host's names and addresses.
    complaints: dict[str, list[int]] = {}  # By daemon of this host, when the latest calls to it timed out.
    unplaced_timeout: int = 0  # The negotiator says which schedd it was only in a later line.


class Freeze(NamedTuple):
    since: int  # Its last sign of life.
    untouched: bool
    complained_of: bool


def _freezes(
    state: LivenessState, daemons: Mapping[str, Daemon], context: Context, moved: Mapping[str, float]
) -> dict[str, Freeze]:
    found, last_record, touched = {}, context.last_record, context.touched
    for name in (touched.keys() | state.complaints.keys()) & last_record.keys():
        daemon, wrote, touch = daemons.get(name), last_record[name], touched.get(name, 0)
        if name == MASTER or (daemon and not daemon.up):
            continue
        # Beside the master's, so that a stalled disk, a paused host or a longer interval blames no daemon.
        # A log with no line since the daemon's start is not the one that it writes.
        untouched = bool(daemon and touch and wrote >= daemon.started > 0)
        alive = max(wrote, touch, moved.get(name, 0), daemon.started if daemon else 0)
        untouched &= touched.get(MASTER, 0) - alive > context.faults["daemon_frozen"].threshold
        later = [at for at in state.complaints.get(name, ()) if at > alive + SAME_CALL_SECONDS]
        complained_of = bool(later) and max(later) - alive >= SILENT_SECONDS * (1 if len(later) > 1 else 2)
        if untouched or complained_of:
            found[name] = Freeze(int(alive), untouched, complained_of)
    return found


class LivenessTracker(Tracker):
    def __init__(self, state: LivenessState, daemons: DaemonsState, context: Context) -> None:
        self._state = state
        self._daemons = daemons
        self._context = context
        self._last_look: tuple[int, dict[str, float]] = 0, {}
        # When each log's time stamp was last seen to move. A file server's clock may be slow.
        self._moved: dict[str, float] = {}

    def handlers(self) -> Handlers:
        return {ev.AddressSeen: self._address, ev.PeerSilent: self._silent, ev.KnownError: self._error}

    def gauges(self, now: float) -> Iterator[Sample]:
        context = self._context
        here = daemons_here(self._daemons, context.last_record, context.touched, now)
        for role in roles(here):
            yield catalog.ROLE, (role,), 1
        for name, touched in context.touched.items():
            if name in here or name == MASTER:
                yield catalog.DAEMON_HEARTBEAT, (name,), touched
        frozen = _freezes(self._state, self._daemons.current(), context, self._moved)
        for name in sorted(here & context.last_record.keys()):
            yield catalog.UNRESPONSIVE, (name,), name in frozen

    def conditions(self, now: int) -> Iterator[Condition]:
        (then, before), touched = self._last_look, self._context.touched
        self._moved |= {name: then for name, at in touched.items() if at > before.get(name, at)}
        self._last_look = now, dict(touched)
        for name, freeze in _freezes(self._state, self._daemons.current(), self._context, self._moved).items():
            facts = ("untouched",) * freeze.untouched + ("complained_of",) * freeze.complained_of
            yield Condition("daemon_frozen", name, freeze.since, self._context.last_record[name], facts)

    def _address(self, event: ev.AddressSeen) -> None:
        self._state.hosts = list(dict.fromkeys([*event.hosts, *self._state.hosts]))[:_MAX_HOSTS]

    def _silent(self, event: ev.PeerSilent) -> None:
        if event.host:
            self._complain(event.peer, event.host, event.origin)
        elif event.peer == SCHEDD:
            self._state.unplaced_timeout = event.origin.at

    def _error(self, event: ev.KnownError) -> None:
        at = event.origin.at
        if event.kind == "submitter_skipped" and abs(at - self._state.unplaced_timeout) <= SAME_CALL_SECONDS:
            self._state.unplaced_timeout = 0
            self._complain(SCHEDD, event.about, event.origin)
        elif event.kind == "shared_port_busy" and event.about:
            self._complain(event.about, "localhost", event.origin)

    def _complain(self, daemon: str, host: str, origin: ev.Origin) -> None:
        if host in _LOOPBACK or host in self._state.hosts:
            complaints, at = self._state.complaints, self._context.no_later_than_now(origin.at)
            self._context.observations.note("complaint", [daemon], origin)
            complaints[daemon] = sorted([*complaints.get(daemon, ()), at])[-_MAX_COMPLAINTS:]
