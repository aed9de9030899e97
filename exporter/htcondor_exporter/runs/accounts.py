"""What each log says about a run, and what is waiting to be joined. All of it is stored, by its fields' names."""

import functools

from msgspec import Struct

from htcondor_exporter.condor import holds
from htcondor_exporter.condor.secrets import redact_reason
from htcondor_exporter.parsing.events import Line, Origin

_MAX_LINES = 4


class Cause(Struct, frozen=True, omit_defaults=True, gc=False):
    """A hold's or a vacate's code with its reason, or a reason alone."""

    code: int | None = None
    subcode: int | None = None
    detail: str = ""
    fault: str = ""
    endpoint: str = ""

    @classmethod
    @functools.lru_cache(maxsize=64)  # Several records of one end have the same reason.
    def of(cls, code: int | None, subcode: int | None, reason: str) -> "Cause":
        """From the whole of a reason, of which only a redacted part is kept."""
        if reason == "Reason unspecified":  # What the event log writes for none.
            reason = ""
        return cls(
            code, subcode, redact_reason(reason), holds.fault_of(code, subcode, reason), holds.endpoint_of(code, reason)
        )


class Trouble(Struct, omit_defaults=True, gc=False):
    """The part of an account that a run which goes well does not need."""

    vacate: Cause | None = None
    hold: Cause | None = None
    removal: Cause | None = None
    error: Cause | None = None  # Of a failed transfer, with the code that a hold for it would get, or in words only.
    held: int = 0  # When the log told of a hold, or else 0. Likewise:
    removed: int = 0
    vacated: bool = False
    broke: bool = False  # A shadow exception.
    retried: bool = False
    checkpointed: bool = False  # As it was vacated.
    transfer: str = ""  # The direction of a transfer that failed.
    final: bool = False  # HTCondor will not try that transfer again.
    failure_counted: bool = False
    discarded: int = 0
    acl_errors: bool = False
    sent: int | None = None  # Bytes, by the job.
    transferred: bool | None = None  # It ran on transferred files, not on a shared disk.
    executed: bool | None = None
    cut: bool = False  # The log shows no end: `ended` is when the job was next started.
    stopped: bool = False  # The schedd killed the shadow on purpose, and the job runs on.
    spent: bool = False  # Its run was settled without it, or it is no run.
    site: str = ""  # Of the glidein that it ran on.
    lines: list[Line] = []

    def show(self, origin: Origin) -> None:
        if len(self.lines) < _MAX_LINES and (line := origin.line):
            self.lines.append(line)


UNTROUBLED = Trouble()  # Never changed.


class Account(Struct, omit_defaults=True, gc=False):
    """One log's view of one run. 0, "" and None are what it does not tell."""

    started: int = 0
    host: str = ""
    pid: str = ""  # Of the last shadow. In the epoch history, the run's instance.
    owner: str = ""
    cpus: int = 0
    ended: int = 0
    status: str = ""  # The shadow's. The logs that lack it have 100 for a job that ended by itself.
    exit_code: int | None = None
    signal: int | None = None
    transfers: int = 0  # That succeeded, beginning with the input.
    saved: int = 0  # When the last of them ended.
    trouble: Trouble | None = None
    glidein: bool = False  # By the slot's name.
    disconnected: int = 0  # Since when its shadow has been trying to reconnect.

    def troubled(self) -> Trouble:
        if self.trouble is None:
            self.trouble = Trouble()
        return self.trouble


class Accounts(Struct, omit_defaults=True, gc=False):
    """A place for each log, named as its kind is."""

    shadow: Account | None = None
    schedd: Account | None = None
    events: Account | None = None
    epoch_history: Account | None = None


class Joined(Accounts):
    """The accounts of one run that has ended."""

    ended: int = 0  # In the first of them to arrive.
    since: float = 0  # When the wait for the others began.
    exit_counted: bool = False
    counted: bool = False  # Its outcome and its length.
    echo: bool = False  # So far only told by a log that came too late, about a time that is counted already.
    carried: bool = False  # Format 1 counted it and has its evidence, so it gets no record.


class JoinedHold(Struct, omit_defaults=True, gc=False):
    at: int
    cause: Cause
    since: float = 0
    not_before: int = 0  # The start of the run that it ended.
    in_run: bool = False
    exact: bool = False
    told: list[str] = []  # The logs that have told of it, and the run's verdict.
    owner: str = ""
    line: Line | None = None
    counted: bool = False
    echo: bool = False
    carried: bool = False


class Job(Accounts):
    """Its own accounts are of the run that is going on. The lists are oldest first."""

    runs: list[Joined] = []
    holds: list[JoinedHold] = []


class RunsState(Struct):
    jobs: dict[str, Job] = {}
    # For each log, the first and last end that was counted without it. What it tells of that time later is an echo.
    missed: dict[str, tuple[int, int]] = {}
    missed_holds: dict[str, tuple[int, int]] = {}
    silent: list[str] = []  # Logs that were waited for in vain, and are not until they speak again.
    logs_transfers: bool = False  # This HTCondor logs the transfers that succeed.
    last_run: int = 0  # The newest record's id. Likewise:
    last_hold: int = 0
    dotted_names: set[str] = set()  # Of the submitters in SchedLog.
    # By pid, the finished runs whose exit format 1 counted from SchedLog alone, and the time of the last.
    exits_counted: dict[str, tuple[int, int]] = {}
    # The failed and all runs of each host by clock hour, as format 1 kept them.
    earlier_hosts: dict[int, dict[str, list[int]]] = {}
