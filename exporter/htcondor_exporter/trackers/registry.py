"""The trackers of everything but job runs, and their state."""

from msgspec import Struct, field

from htcondor_exporter.trackers.base import Context, Tracker
from htcondor_exporter.trackers.daemons import DaemonsState, DaemonTracker
from htcondor_exporter.trackers.journal import Incident
from htcondor_exporter.trackers.liveness import LivenessTracker
from htcondor_exporter.trackers.negotiator import NegotiatorState, NegotiatorTracker
from htcondor_exporter.trackers.processes import ProcessesState, ProcessTracker
from htcondor_exporter.trackers.slots import SlotsState, SlotTracker
from htcondor_exporter.trackers.transfers import TransfersState, TransferTracker


class TrackedState(Struct):
    incidents: dict[str, dict[str, Incident]] = {}
    daemons: DaemonsState = field(default_factory=DaemonsState)
    processes: ProcessesState = field(default_factory=ProcessesState)
    transfers: TransfersState = field(default_factory=TransfersState)
    slots: SlotsState = field(default_factory=SlotsState)
    negotiator: NegotiatorState = field(default_factory=NegotiatorState)


def build(state: TrackedState, context: Context) -> list[Tracker]:
    return [
        DaemonTracker(state.daemons, context),
        LivenessTracker(state.daemons, context),
        ProcessTracker(state.processes, context),
        TransferTracker(state.transfers, context),
        SlotTracker(state.slots, context),
        NegotiatorTracker(state.negotiator, context),
    ]
