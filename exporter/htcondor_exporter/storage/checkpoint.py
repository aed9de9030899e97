"""All that the pipeline must remember through a restart. Field names are part of the state's format."""

from msgspec import Struct, field

from htcondor_exporter.metrics.store import Counts, Minutes
from htcondor_exporter.observations.store import ObservedState
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.reading.coverage import BlindSpot
from htcondor_exporter.reading.follower import FollowerState
from htcondor_exporter.records.queue import QueueState
from htcondor_exporter.runs.accounts import RunsState
from htcondor_exporter.storage import journal
from htcondor_exporter.trackers.registry import TrackedState


class Leftover(Struct):
    """An error that came too seldom for an incident."""

    daemon: str
    count: int
    last: int
    message: str
    line: Line | None = None
    known_as: str = ""  # Its fault's summary. Only a replay keeps the errors that have one.


class PipelineState(TrackedState):
    counts: Counts = {}
    minutes: Minutes = {}
    own_labels: dict[str, list[str]] = {}  # The labels that each operator's counter was counted with.
    last_record: dict[str, int] = {}
    horizon: float = 0
    runs: RunsState = field(default_factory=RunsState)
    queue: QueueState = field(default_factory=QueueState)
    observed: ObservedState = field(default_factory=ObservedState)
    unsettled_incidents: list[str] = []  # The ids of those that may still change.
    final_incidents: dict[str, str] = {}  # By subject, the id of the last that can no longer change.
    leftovers: list[Leftover] = []
    incidents: dict[str, dict[str, journal.Entry]] = {}  # Only until the pipeline has migrated them.


class Checkpoint(Struct):
    follower: FollowerState = field(default_factory=FollowerState)
    pipeline: PipelineState = field(default_factory=PipelineState)
    rebuilt: float = 0  # When a corrupt checkpoint was set aside.
    aged: float = 0  # The time by which the age of stored records is reckoned.
    leapt: float = 0  # The time to which the clock leapt from there.
    blind_spots: list[BlindSpot] = []  # The serious ones, for the commands that read the state.
