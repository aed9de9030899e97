"""The trackers of everything but job runs, and their state."""

from msgspec import Struct, field

from htcondor_exporter.trackers.base import Context, Tracker
from htcondor_exporter.trackers.claims import ClaimsState, ClaimTracker
from htcondor_exporter.trackers.daemons import DaemonsState, DaemonTracker
from htcondor_exporter.trackers.dags import DagsState, DagTracker
from htcondor_exporter.trackers.errors import ErrorsState, ErrorTracker
from htcondor_exporter.trackers.grid import GridState, GridTracker
from htcondor_exporter.trackers.liveness import LivenessState, LivenessTracker
from htcondor_exporter.trackers.matches import MatchesState, MatchTracker
from htcondor_exporter.trackers.matchmaking import MatchmakingState, MatchmakingTracker
from htcondor_exporter.trackers.negotiator import NegotiatorState, NegotiatorTracker
from htcondor_exporter.trackers.processes import ProcessesState, ProcessTracker
from htcondor_exporter.trackers.slots import SlotsState, SlotTracker
from htcondor_exporter.trackers.transfers import TransfersState, TransferTracker


class TrackedState(Struct):
    daemons: DaemonsState = field(default_factory=DaemonsState)
    processes: ProcessesState = field(default_factory=ProcessesState)
    transfers: TransfersState = field(default_factory=TransfersState)
    slots: SlotsState = field(default_factory=SlotsState)
    negotiator: NegotiatorState = field(default_factory=NegotiatorState)
    liveness: LivenessState = field(default_factory=LivenessState)
    errors: ErrorsState = field(default_factory=ErrorsState)
    dags: DagsState = field(default_factory=DagsState)
    grid: GridState = field(default_factory=GridState)
    matches: MatchesState = field(default_factory=MatchesState)
    matchmaking: MatchmakingState = field(default_factory=MatchmakingState)
    claims: ClaimsState = field(default_factory=ClaimsState)


def build(state: TrackedState, context: Context) -> list[Tracker]:
    return [
        DaemonTracker(state.daemons, context),
        LivenessTracker(state.liveness, state.daemons, context),
        ErrorTracker(state.errors, context),
        DagTracker(state.dags, context),
        GridTracker(state.grid, context),
        ProcessTracker(state.processes, context),
        TransferTracker(state.transfers, context),
        SlotTracker(state.slots, state.daemons, context),
        NegotiatorTracker(state.negotiator, state.daemons, context),
    ]


def only_for_incidents(state: TrackedState, context: Context) -> list[Tracker]:
    """These count nothing."""
    return [
        MatchTracker(state.matches, context),
        MatchmakingTracker(state.matchmaking, state.daemons, context),
        ClaimTracker(state.claims, context),
    ]
