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
    about: str = ""  # The peer, setting, file or URL that it names.
    detail: str = ""  # Why, in the message's own words.
    variant: str = ""  # Tells apart cases of one kind that need different words.
    echo: bool = False  # It often repeats the line before it, and then does not count again.
    groups: dict[str, str] | None = None  # Of a site's pattern, what each named group matched.


class UnknownError(Event):
    """Worded as an error, and known to no rule."""

    message: str
    marked: bool  # With ERROR or FATAL, rather than in milder words.


class SessionRejected(Event):
    """A peer has restarted. One command to it fails, and the next makes a new session."""


class PeerSilent(Event):
    """A call to another daemon timed out."""

    peer: str
    host: str  # "localhost" if it can only be this host, and "" if the line does not say.


class AddressSeen(Event):
    """The names that this host goes by."""

    hosts: list[str]


class ParentGone(Event):
    pid: str


class ReloadBegan(Event):
    pass


class ReloadEnded(Event):
    pass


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


class MasterPid(Event):
    pid: str


class DaemonKilled(Event):
    """By its master, which does so when a stop takes too long, or as it dies itself."""

    daemon: str


# dagman.out, and SchedLog's lines about DAGMan


class DagNamed(Event):
    name: str


class DagAttemptFailed(Event):
    """A node's job or script failed. It may be retried."""

    node: str
    why: str


class DagNodeListed(Event):
    node: str


class DagProblem(Event):
    """What is wrong with the node just listed, or else with the whole DAG."""

    why: str
    of_node: bool = False


class DagFailed(Event):
    pass


class DagJobsRemoved(Event):
    cluster: str  # DAGMan's own.


class DagRemoved(Event):
    pass


class SchedulerJobFailed(Event):
    job: str
    status: str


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
    signal: str = ""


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
