"""What the logs and the spool say about jobs that do not run yet, as typed events."""

from msgspec import Struct

from htcondor_exporter.parsing.events import Event

# The event log, SchedLog and the spool


class JobsSubmitted(Event):
    cluster: int
    procs: list[int]
    notes: str = ""  # The rest of the first one's record, in which DAGMan names the node.


class InputStarted(Event):
    pass


class JobReleased(Event):
    """By a policy. SchedLog has no line for condor_release."""

    reason: str


class StartedInside(Event):
    """A job of the scheduler or local universe, which has no shadow."""


class EndedInside(Event):
    completed: bool  # Otherwise it may be held, removed or started again.
    exit_code: str | None = None


class JobLeft(Event):
    """A record of the schedd's history."""

    owner: str
    removed: bool
    why: str
    dag: str = ""
    node: str = ""


class ScheddAd(Struct, frozen=True):
    """The schedd's own counts. `idle` and `running` leave out the scheduler and local universes."""

    at: int = 0
    jobs: int = 0
    idle: int = 0
    running: int = 0
    held: int = 0
    idle_inside: int = 0  # In those two universes. Likewise:
    running_inside: int = 0
    max_running: int | None = None
    curbed: bool = False
    closed: str = ""  # The setting that lets no job of one of those universes start, while some wait.


class ScheddCounted(Event):
    ad: ScheddAd


class NegotiatorCalled(Event):
    submitter: str | None = None


class NegotiatorMissed(Event):
    """The schedd has new work, and cannot tell the negotiator."""


class ClaimFailed(Event):
    """In SchedLog. In StartLog `node` is empty."""

    node: str
    why: str  # A variant of the fault claim_failed.
    detail: str = ""
    job: str = ""


class ClaimExplained(Event):
    """Why the startd is about to refuse a claim."""

    why: str
    detail: str = ""


# NegotiatorLog


class JobOffered(Event):
    job: str
    autocluster: str
    count: str


class JobRejected(Event):
    job: str
    submitter: str
    schedd: str
    reason: str


class MatchMade(Event):
    job: str
    schedd: str


class GroupsServed(Event):
    """How many accounting groups have idle jobs, and got no slots at all."""

    unserved: str
    surplus: str  # Quota that other groups leave unused.


class TurnSkipped(Event):
    """Of a submitter, of a group, or with no name of everyone."""

    name: str
    why: str


# dagman.out


class DagIdentified(Event):
    """The job of its DAGMan, or for a sub-DAG that of the topmost."""

    job: str


class DagNodeEvent(Event):
    name: str  # Such as JOB_HELD.
    node: str
    job: str


class DagHoldReason(Event):
    reason: str


class DagNodeGoesOn(Event):
    """A failed attempt was not the node's last word."""

    node: str


class DagSubmitting(Event):
    node: str


class DagScriptListed(Event):
    script: str  # PRE or POST.
    command: str


class DagCounted(Event):
    done: int
    busy: int  # Nodes whose job is queued, or whose script runs.
    ready: int
    unready: int
    failed: int


class DagHalted(Event):
    pass


class DagQuiet(Event):
    seconds: str


# XferStatsLog and the epoch history


class TransferWasSlow(Event):
    """`amount` is None where the log does not count what a plugin fetched."""

    seconds: int
    amount: int | None
    server: str = ""
    way: str = "input"
