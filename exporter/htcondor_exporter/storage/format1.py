"""State format 1, one JSON file, and its migration. These classes are that file's schema, and never change."""

import zlib

import msgspec
from msgspec import Struct, field

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, SCHEDD, SHADOW
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.runs.accounts import Account, Cause, Job, Joined, JoinedHold, RunsState, Trouble
from htcondor_exporter.runs.index import NAMELESS
from htcondor_exporter.storage.checkpoint import Checkpoint

_SAME_END_SECONDS = 10


class _Run(Struct):
    job: str
    started: int = 0
    host: str = ""
    transfers: int = 0
    failed: str = ""
    errno: str = ""
    final: bool = False
    failure_counted: bool = False
    spool: bool = False
    acl_errors: bool = False
    consumed: int = 0
    held: int = 0
    held_as: str = ""
    vacate_reason: str = ""
    lines: list[Line] = []


class _Entry(Struct):
    key: str
    at: int
    due: float = 0
    seen: list[str] = []
    counted: bool = False
    line: Line | None = None


class _Hold(_Entry):
    pid: str = ""
    after_exit: bool = False
    exact: bool = False
    code: str = "unknown"
    subcode: str = "unknown"
    fault: str = "unknown"


class _Ending(_Entry):
    job: str = ""
    status: str | None = None
    run: _Run | None = None


class _Vacate(_Entry):
    reason: str = ""
    sent: bool = False
    cancelled: bool = False


class _Debt(Struct):
    count: int
    first: int
    last: int


class _Runs(Struct):
    runs: dict[str, _Run] = {}


class _Hosts(Struct):
    hours: dict[int, dict[str, list[int]]] = {}


class _Jobs(Struct):
    runs: _Runs = field(default_factory=_Runs)
    hosts: _Hosts = field(default_factory=_Hosts)
    holds: list[_Hold] = []
    endings: list[_Ending] = []
    vacates: list[_Vacate] = []
    hold_debts: dict[str, _Debt] = {}
    balances: dict[str, int] = {}


class _Pipeline(Struct):
    last_record: dict[str, int] = {}
    horizon: float = 0
    jobs: _Jobs = field(default_factory=_Jobs)


class _State(Struct):
    pipeline: _Pipeline = field(default_factory=_Pipeline)


class _Envelope(Struct):
    crc32: int
    state: msgspec.Raw


def migrate(data: bytes) -> Checkpoint:
    """Raises ValueError if the data is corrupt."""
    envelope = msgspec.json.decode(data, type=_Envelope)
    if zlib.crc32(envelope.state) != envelope.crc32:
        raise ValueError("its checksum does not match")
    # Everything but the jobs has the same names in format 2.
    checkpoint = msgspec.json.decode(envelope.state, type=Checkpoint)
    checkpoint.pipeline.runs = _runs(msgspec.json.decode(envelope.state, type=_State).pipeline)
    return checkpoint


def _runs(old: _Pipeline) -> RunsState:
    state, read = RunsState(earlier_hosts=old.jobs.hosts.hours), old.last_record

    def job(key: str) -> Job:
        return state.jobs.setdefault(key, Job())

    for pid, run in old.jobs.runs.runs.items():
        job(run.job or NAMELESS + pid).shadow = _account(pid, run)
    for hold in old.jobs.holds:
        cause = Cause(_number(hold.code), _number(hold.subcode), hold.line.text if hold.line else "", hold.fault)
        joined = JoinedHold(hold.at, cause, old.horizon, 0, hold.after_exit or bool(hold.pid), hold.exact, hold.seen)
        joined.line, joined.counted, joined.carried = hold.line, hold.counted, hold.counted
        job(hold.key).holds.append(joined)
    for ending in old.jobs.endings:
        if ending.status and not (ending.counted and len(ending.seen) > 1):
            waiting = job(ending.job or NAMELESS + ending.key)
            waiting.runs.append(_ended(ending, ending.status, waiting, old.horizon))
    for vacate in old.jobs.vacates:
        _add_vacate(vacate, state, alone=not read.keys() & {SHADOW, SCHEDD}, since=old.horizon)

    # Runs were counted as far as ShadowLog was read, so the other logs' word on that time is an echo.
    counted = read.get(SHADOW) or read.get(SCHEDD) or read.get(EVENTS, 0)
    echoing = {EPOCHS, EVENTS, SCHEDD, SHADOW} - {next((log for log in (SHADOW, SCHEDD, EVENTS) if log in read), "")}
    state.missed = dict.fromkeys(echoing, (0, counted)) if counted else {}
    state.missed_holds = {log: (0, counted) for log in (SCHEDD, EVENTS) if counted and log not in read}
    state.missed_holds |= {log: (debt.first, debt.last) for log, debt in old.jobs.hold_debts.items() if debt.count}
    if read.get(SCHEDD, 0) >= read.get(SHADOW, 0):
        state.exits_counted = {pid: (-ahead, read[SCHEDD]) for pid, ahead in old.jobs.balances.items() if ahead < 0}
    return state


def _number(text: str) -> int | None:
    return int(text) if text.lstrip("-").isdigit() else None


def _account(pid: str, run: _Run) -> Account:
    trouble = Trouble(transfer=run.failed, final=run.final, failure_counted=run.failure_counted, lines=run.lines)
    trouble.discarded, trouble.acl_errors, trouble.held = run.consumed, run.acl_errors, run.held
    trouble.retried = run.vacate_reason == "JobShouldRequeue"
    if run.held:
        code, _, subcode = run.held_as.partition("/")
        trouble.hold = Cause.of(_number(code), _number(subcode), "")
    if run.failed in codes.TRANSFER_HOLD_CODES:
        words = run.lines[-1].text if run.lines else ""
        trouble.error = Cause.of(codes.TRANSFER_HOLD_CODES[run.failed], _number(run.errno), words)
        trouble.error = msgspec.structs.replace(trouble.error, fault="site") if run.spool else trouble.error
    if run.vacate_reason == "ReconnectFailed":
        trouble.vacate = Cause.of(codes.RECONNECT_FAILED, 0, "")
    return Account(
        run.started, run.host, pid, transfers=run.transfers, trouble=None if trouble == Trouble() else trouble
    )


def _ended(ending: _Ending, status: str, job: Job, since: float) -> Joined:
    run = Joined(ended=ending.at, since=since, exit_counted=True, counted=ending.counted, carried=ending.counted)
    if SHADOW in ending.seen:
        run.shadow = _account(ending.key, ending.run or _Run(ending.job))
        run.shadow.ended, run.shadow.status, run.shadow.troubled().transferred = ending.at, status, True
        run.shadow.troubled().lines += filter(None, [ending.line])
    if SCHEDD in ending.seen:
        run.schedd = Account(pid=ending.key, ended=ending.at, status=status)
        for hold in job.holds:
            if hold.in_run and SCHEDD in hold.told and abs(hold.at - ending.at) <= _SAME_END_SECONDS:
                run.schedd.troubled().held = hold.at
    return run


def _add_vacate(vacate: _Vacate, state: RunsState, alone: bool, since: float) -> None:
    code = next((int(number) for number, name in codes.VACATE_NAMES.items() if name == vacate.reason), None)
    trouble = Trouble(vacate=Cause.of(code, code and 0, ""), vacated=True, sent=int(vacate.sent))
    account = Account(ended=vacate.at, trouble=trouble)
    runs = state.jobs[vacate.key].runs if vacate.key in state.jobs else []
    run = next((run for run in runs if not run.events and abs(run.ended - vacate.at) <= _SAME_END_SECONDS), None)
    if run:
        account.started = run.shadow.started if run.shadow else 0
        run.events = account
    elif alone and not vacate.counted and not vacate.cancelled:
        state.jobs.setdefault(vacate.key, Job()).runs.append(Joined(events=account, ended=vacate.at, since=since))
