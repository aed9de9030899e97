"""A run and a hold, once everything about them is known. None and "" stand for what the logs do not tell."""

from msgspec import Struct

from htcondor_exporter.parsing.events import Line

SUCCEEDED, FAILED, HOLD, EVICTION, EXCEPTION, REMOVED, NOT_STARTED = OUTCOMES = (
    "succeeded",
    "failed",
    "hold",
    "eviction",
    "exception",
    "removed",
    "not_started",
)
FINISHED = "finished"  # It ended by itself, and no log has its exit code. That is no sign of a fault.
# The one blame that the verdict gives, since only the accounts of a run show that its slot was a glidein's.
GLIDEIN_ENDED = "planned:glidein_ended"


class Run(Struct, gc=False):
    job: str
    ended: int
    outcome: str
    owner: str = ""
    execute_host: str = ""
    started: int | None = None
    seconds: int | None = None
    # Of a hold, eviction, exception or removal, the time since the start or the last checkpoint. Otherwise 0.
    lost_seconds: int | None = 0
    cpus: int | None = None
    exit_code: int | None = None
    signal: int | None = None
    code: int | None = None  # Of the hold or the vacate.
    subcode: int | None = None
    reason: str = ""  # The code's name.
    fault: str = ""  # As the code and its text alone have it: site, user, policy or unknown.
    endpoint: str = ""  # The host of the URL whose transfer failed.
    detail: str = ""  # HTCondor's own words for the cause. Log text, redacted.
    status: str = ""  # The shadow's exit status, or "signal".
    transfer: str = ""  # The direction of a transfer that failed: input or output.
    discarded_bytes: int = 0
    executed: bool | None = None  # The job's program was started.
    output_lost: bool = False  # Evicted after it had run on transferred files, and nothing came back.
    retried: bool = False  # It ended by itself, and its own policy sent it back to the queue.
    acl_errors: bool = False
    evidence: tuple[Line, ...] = ()  # Only of a run that went wrong.
    blame: str = ""  # Whose doing it was, by comparison with other runs. Set after the verdict, and may change.
    id: int = 0  # Rises with each run that is settled.


class Hold(Struct, gc=False):
    """Every hold has one, whether it ended a run or met an idle job."""

    job: str
    at: int
    owner: str = ""
    code: int | None = None
    subcode: int | None = None
    reason: str = ""
    fault: str = ""
    detail: str = ""
    ended_run: bool = False  # Then a `Run` with the outcome `hold` tells of it too.
    evidence: tuple[Line, ...] = ()
    id: int = 0
