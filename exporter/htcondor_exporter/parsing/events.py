"""What the logs say, as typed events. Parsers make them and trackers consume them."""

from msgspec import Struct


class Line(Struct, frozen=True, array_like=True, gc=False):
    """A piece of evidence: redacted log text and where it stands."""

    file: str
    number: int
    text: str


class Origin(Struct, gc=False):
    """When and by whom a message was written."""

    at: int
    daemon: str
    stream: str = ""
    pid: str = ""
    job: str = ""
    line: Line | None = None


class Event(Struct, gc=False):
    origin: Origin


# Any daemon


class ProcessStarted(Event):
    pass


class ProcessExited(Event):
    pid: str
    status: str


class VersionSeen(Event):
    version: str


class PlatformSeen(Event):
    platform: str


class Fatal(Event):
    """An EXCEPT or a failed ASSERT."""

    file: str
    source_line: str
    message: str


class KnownError(Event):
    kind: str


class CrashDump(Event):
    """A Unix stack dump or a Windows core file. `function` is the first frame outside the crash handler."""

    function: str
    frames: list[Line]


class BytesConsumed(Event):
    amount: int


class TransferFailed(Event):
    """One of the several lines that a failed transfer writes."""

    receiving: bool | None
    errno: str = ""
    text: str = ""
    final: bool = False  # HTCondor will not retry.
    closes: bool = False  # The last line about this transfer.


class Counted(Event):
    """Matches of an operator's own pattern."""

    name: str
    labels: tuple[str, ...]
    amount: int


# MasterLog


class DaemonStarted(Event):
    path: str
    daemon: str
    pid: str


class DaemonExited(Event):
    daemon: str
    pid: str
    exception: str
    stays_down: bool = False


class DaemonStartFailed(Event):
    daemon: str


class RestartScheduled(Event):
    path: str
    daemon: str
    seconds: int


class StopRequested(Event):
    """Of one daemon, or of all of them if `daemon` is empty."""

    daemon: str = ""


# ShadowLog


class RunAccepted(Event):
    host: str


class TransferSucceeded(Event):
    pass


class RunFinished(Event):
    """A shadow finished its job and took another."""


class RunRequeued(Event):
    """The job ended, and its own policy sends it back to the queue."""


class ShadowHeld(Event):
    job: str
    code: str
    subcode: str
    reason: str


class Disconnected(Event):
    pass


class ReconnectEnded(Event):
    succeeded: bool


# SchedLog


class ShadowReaped(Event):
    pid: str
    job: str
    status: str
    count: int = 1


class ScheddHeld(Event):
    """`reason` is None when the hold follows a shadow's exit."""

    job: str
    reason: str | None


# StartLog


class SlotChanged(Event):
    slot: str
    state: str | None
    activity: str | None
    previous_activity: str = ""


class SlotPartitionable(Event):
    slot: str


class SlotDeleted(Event):
    slot: str


class StarterExited(Event):
    status: str
    count: int = 1


# NegotiatorLog


class CycleStarted(Event):
    pass


class CycleFinished(Event):
    pass


# GridmanagerLog, and events 025 and 026


class GridResourceChanged(Event):
    resource: str  # As logged, such as "condor ce1.example.org ce1.example.org:9619".
    up: bool


# XferStatsLog


class Transferred(Event):
    receiving: bool
    amount: int
    seconds: float


# The event log


class JobEvents(Event):
    name: str
    amount: int


class JobHeld(Event):
    code: str
    subcode: str
    reason: str


class JobEvicted(Event):
    code: str
    sent_bytes: float


class JobAborted(Event):
    pass


class JobInterrupted(Event):
    """By a `shadow_exception` or a `reconnect_failed`."""

    name: str
