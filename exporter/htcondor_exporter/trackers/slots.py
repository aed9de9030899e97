"""The state of each slot, and how starters end."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.condor.codes import UNKNOWN, signal_name
from htcondor_exporter.condor.lognames import MASTER, STARTD
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.observations.activity import STARTER_EXITS
from htcondor_exporter.observations.store import ERROR, Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.health_events import SlotsRestored
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim
from htcondor_exporter.trackers.daemons import DaemonsState

MAX_SLOTS = 10_000
_STATES = {"owner", "unclaimed", "matched", "claimed", "preempting", "backfill", "drained", "shutdown"}
_ACTIVITIES = {"idle", "busy", "suspended", "vacating", "killing", "benchmarking", "retiring", "cleaning"}
# The state that an activity implies, for a slot whose last change of state has been rotated away.
_STATE_OF = {
    "busy": "claimed",
    "suspended": "claimed",
    "retiring": "claimed",
    "cleaning": "claimed",
    "benchmarking": "unclaimed",
}
_USUAL = (("unclaimed", "idle"), ("claimed", "idle"), ("claimed", "busy"))


class Slot(Struct, array_like=True):
    state: str = UNKNOWN
    activity: str = "idle"
    since: int = 0
    partitionable: bool = False
    line: ev.Line | None = None  # Kept only while Claimed/Idle.


class SlotsState(Struct):
    slots: dict[str, Slot] = {}
    startd_died: int = 0  # From MasterLog, which is read apart from StartLog.
    last_change: int = 0
    restored: int = 0  # Of the broken ones, while others are still broken.

    def current(self) -> dict[str, Slot]:
        return self.slots if self.last_change > self.startd_died else {}

    def stuck(self) -> dict[str, Slot]:
        """A partitionable slot can be Claimed/Idle for as long as its dynamic slots work."""
        return {name: slot for name, slot in self.current().items() if slot.line and not slot.partitionable}


class SlotTracker(Tracker):
    def __init__(self, state: SlotsState, daemons: DaemonsState, context: Context) -> None:
        self._daemons = daemons
        self._state = state
        self._context = context
        self._stuck_seconds = context.faults["stuck_slots"].threshold

    def handlers(self) -> Handlers:
        return {
            ev.SlotChanged: self._changed,
            ev.SlotPartitionable: self._partitionable,
            SlotsRestored: self._restored,
            ev.SlotDeleted: self._deleted,
            ev.StarterExited: self._starter_exited,
            ev.ProcessStarted: self._forget,
            ev.ProcessExited: self._forget,
            ev.Fatal: self._forget,
            ev.DaemonStarted: self._daemon_started,
            ev.DaemonExited: self._daemon_exited,
        }

    def found(self, log: str) -> None:
        if log == STARTD:
            self._context.store.declare(catalog.STARTER_EXITS, [("0",), ("4",), ("signal",)])

    def gauges(self, now: float) -> Iterator[Sample]:
        if STARTD not in self._context.logs:
            return
        counts = Counter(dict.fromkeys(_USUAL, 0))
        counts.update((slot.state, slot.activity) for slot in self._state.current().values() if slot.since)
        for labels, count in counts.items():
            yield catalog.SLOTS, labels, count
        oldest = min((slot.since for slot in self._state.stuck().values()), default=None)
        yield catalog.CLAIMED_IDLE_SECONDS, (), 0 if oldest is None else max(0, int(now) - oldest)
        if oldest is not None:
            yield catalog.CLAIMED_IDLE_SINCE, (), oldest

    def conditions(self, now: int) -> Iterator[Condition]:
        for name, slot in self._state.stuck().items() if not self._daemons.master_death() else ():
            if now - slot.since >= self._stuck_seconds:
                yield Condition("stuck_slots", name, slot.since, line=slot.line)

    def _freed(self, name: str, slot: Slot, at: int) -> None:
        if at - slot.since >= self._stuck_seconds and not slot.partitionable:
            self._context.observations.condition(Condition("stuck_slots", name, slot.since, line=slot.line), over=at)

    def _slot(self, name: str) -> Slot:
        slots = self._state.slots
        if name not in slots:
            if dropped := trim(slots, MAX_SLOTS):
                self._context.store.add(catalog.DROPPED, "slots", amount=dropped, at=self._state.last_change)
            slots[name] = Slot()
            if "_" in name and (parent := slots.get(name.rpartition("_")[0])):
                parent.partitionable = True
        return slots[name]

    def _changed(self, event: ev.SlotChanged) -> None:
        slot = self._slot(event.slot)
        if slot.line:
            self._freed(event.slot, slot, event.origin.at)
        if event.activity:
            activity = event.activity.lower()
            slot.activity = activity if activity in _ACTIVITIES else UNKNOWN
            if slot.state == UNKNOWN:
                slot.state = _STATE_OF.get(activity) or _STATE_OF.get(event.previous_activity.lower(), UNKNOWN)
        if event.state:
            slot.state = event.state.lower() if event.state.lower() in _STATES else UNKNOWN
        slot.since = self._state.last_change = event.origin.at
        slot.line = event.origin.line if (slot.state, slot.activity) == ("claimed", "idle") else None

    def _partitionable(self, event: ev.SlotPartitionable) -> None:
        self._slot(event.slot).partitionable = True

    def _restored(self, event: SlotsRestored) -> None:
        """The line does not say which, so the fault is over once as many are restored as broke."""
        observations, key = self._context.observations, (ERROR, "slot_broken", STARTD)
        broke = sum(each.count for each in observations.episodes(*key) if not each.recovered)
        self._state.restored += event.count
        if self._state.restored >= broke:
            self._state.restored = 0
            observations.recovered(ERROR, key[1:], event.origin.at)

    def _deleted(self, event: ev.SlotDeleted) -> None:
        self._state.slots.pop(event.slot, None)

    @only_in(STARTD, MASTER)
    def _forget(self, event: ev.Event) -> None:
        if event.origin.daemon == STARTD:
            self._state.slots.clear()
        elif isinstance(event, ev.ProcessExited):
            self._state.startd_died = event.origin.at

    def _daemon_exited(self, event: ev.DaemonExited) -> None:
        if event.daemon == STARTD:
            self._state.startd_died = event.origin.at

    def _daemon_started(self, event: ev.DaemonStarted) -> None:
        """A death with a wrong date must not hide the slots until that date."""
        if event.daemon == STARTD and self._state.startd_died >= event.origin.at:
            self._state.startd_died = event.origin.at - 1

    def _starter_exited(self, event: ev.StarterExited) -> None:
        self._context.store.add(catalog.STARTER_EXITS, event.status, amount=event.count, cap=20, at=event.origin.at)
        self._context.observations.activity.add(STARTER_EXITS, event.origin.at, event.count)
        if event.status in ("4", "44", "signal"):
            seen = self._context.observations.note("starter_exit", [event.status], event.origin)
            if event.signal:
                seen.name(signal_name(event.signal))
