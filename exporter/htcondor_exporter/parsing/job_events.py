"""What the logs say about jobs, as typed events. Numbers stay text where only a rare run needs their value."""

from htcondor_exporter.parsing.events import Event

# ShadowLog, whose header has the job and the shadow's pid


class RunAccepted(Event):
    slot: str
    address: str | None
    transferred: str | None = None  # Not None if a `TransferSucceeded` comes next.


class RunRefused(Event):
    slot: str
    address: str | None


class TransferSucceeded(Event):
    """With the lines that end a good run, if they come next."""

    exit_code: str | None = None  # As in `JobExited`.
    stamp: str | None = None
    ended_pid: str | None = None  # Of the shadow that `ended`, which may be another.
    ended: str | None = None  # Not None if a shadow switched to a new job, or exited with status 100.


class JobExited(Event):
    exit_code: str | None
    signal: str | None = None


class ShadowSwitched(Event):
    """A shadow finished its job and took another."""


class RunRequeued(Event):
    """The job ended, and its own policy sends it back to the queue."""

    reason: str


class RunRemoved(Event):
    reason: str


class ShadowHeld(Event):
    job: str
    code: str | None
    subcode: str | None
    reason: str


class Disconnected(Event):
    pass


class Reconnected(Event):
    pass


class ReconnectFailed(Event):
    reason: str


# SchedLog


class JobMatched(Event):
    """A claim is about to run another job."""

    slot: str | None
    address: str
    owner: str | None
    job: str
    reused_pid: str | None = None  # If the next line has a shadow that switches,
    reused_for: str | None = None  # and the job that it switches to.


class ShadowStarted(Event):
    """With no slot, to reconnect to a job that runs already."""

    job: str
    slot: str | None
    address: str
    owner: str | None
    pid: str


class ShadowReused(Event):
    pid: str
    job: str


class ShadowStopped(Event):
    """By a schedd that is shutting down, so that the next one can reconnect."""

    pid: str
    job: str


class ShadowReaped(Event):
    pid: str
    job: str | None
    status: str = "signal"
    how: str = ""  # Of one that died, such as "died with signal 9 (Killed)".


class ScheddHeld(Event):
    """`reason` is None when the hold follows a shadow's exit."""

    job: str
    reason: str | None = None


# The event log


class JobEvents(Event):
    name: str
    amount: int


class JobExecuting(Event):
    slot: str | None
    address: str
    cpus: str | None


class OutputReturned(Event):
    pass


class JobTerminated(Event):
    exit_code: str | None
    signal: str | None
    cpus: str | None = None
    returned: bool = False  # It stands for an `OutputReturned` too.


class JobNoted(Event):
    """A record about a run that does not simply start or finish. `name` is the event's."""

    name: str
    reason: str = ""
    code: int | None = None
    subcode: int | None = None
    slot: str = ""
    sent: int | None = None
    received: int | None = None
    checkpointed: bool = False
    requeued: JobTerminated | None = None
    cpus: int = 0


# The epoch history


class EpochEnded(Event):
    """The few attributes of a job's ad that say how a run ended."""

    instance: int
    owner: str
    slot: str
    started: int
    cpus: int
    checkpointed: int
    exit_code: int | None = None
    signal: int | None = None
    vacated: bool = False
    code: int | None = None
    subcode: int | None = None
    held: bool = False
    reason: str = ""
    # Only read for a run that went wrong:
    executed: bool = False
    transferred: bool = False
    site: str = ""  # Of a glidein.
    by_site: bool = False  # Then every run has its site, which stands in for its node.
