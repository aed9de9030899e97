"""What one run's codes and text say of why it ended badly, and of whose side that was on."""

import re
from functools import lru_cache
from typing import NamedTuple

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.holds import NO_CREDENTIALS, NODES_CONTAINER_ERROR, removal_rule, start_failure_code
from htcondor_exporter.records.record import EVICTION, EXCEPTION, FAILED, GLIDEIN_ENDED, HOLD, NOT_STARTED, REMOVED, Run

# `Run.blame` is one of these, a colon, and the cause's token: `execute_host:exit_127`.
NODE, USER, ENDPOINT, ACCESS_POINT = "execute_host", "user", "endpoint", "access_point"
SHARED = "shared"  # Most users on most nodes at once.
POLICY = "policy"  # A rule of the job or the pool did what it says.
PLANNED = "planned"  # A person asked for it.
UNCLEAR = "unknown"  # The logs cannot tell.

NODE_LOST = ("lease_expired", "claim_gone", "ReconnectFailed")  # It lost all its jobs at once, and takes no more.
RECONNECTS = (*NODE_LOST, "starter_gone", "link_lost")


class Cause(NamedTuple):
    token: str  # Short, and from a bounded set, since it becomes a label.
    side: str
    settled: bool = False  # No comparison with other runs can change the side.

    @property
    def blame(self) -> str:
        return f"{self.side}:{self.token}"


def split_blame(blame: str) -> tuple[str, str]:
    """The side and the token."""
    side, _, token = blame.partition(":")
    return side, token


def is_own_ending(token: str) -> bool:
    """Whether the job's program ended the run, and not HTCondor."""
    return token.startswith(("exit_", "SIG", "windows_")) or token == "signal"


def _named(side: str, settled: bool, numbers: str) -> dict[int, Cause]:
    names = codes.HOLD_NAMES | codes.VACATE_NAMES
    return {int(number): Cause(names[number], side, settled) for number in numbers.split()}


_BY_CODE = {
    **_named(PLANNED, True, "1 15 16 1004 1010 1013 1014 1015 1016 1017 1022 1023 1025 1037"),
    **_named(PLANNED, True, "1028 1029 1030 1032 1033 1035"),  # The slot moved on between the match and the start.
    **_named(POLICY, False, "3 26 46 47"),  # A node on which jobs fail or hang trips these.
    **_named(POLICY, True, "5 20 21 27 32 33 1000 1001 1005 1009 1011 1018 1019"),
    **_named(USER, True, "25 37"),
    **_named(USER, False, "4 6 7 8 9 10 14 22 35 43 44"),
    **_named(ACCESS_POINT, True, "17 23 24 48"),
    **_named(NODE, False, "19 28 29 30 31 1007 1012 1020 1021 1024 1031 1036"),
    **_named(UNCLEAR, False, "2 11 18 36 38 39 40 41 42 45 49 1002 1003 1006 1026 1027 1034"),
}
_PLUGIN_SUBCODES = {
    -1001: Cause("plugin_missing", UNCLEAR),
    -1002: Cause("plugin_broken", NODE),
    -1003: Cause("plugin_broken", NODE),
    -1004: Cause("plugin_failed", UNCLEAR),
}
_DISK_ERRNOS = {
    5: "io_error",
    12: "out_of_memory",
    23: "too_many_files",
    24: "too_many_files",
    28: "disk_full",
    30: "read_only",
    107: "stale_mount",
    116: "stale_mount",
}
_TOO_MANY_ARGUMENTS = 7  # E2BIG is the job's doing, whichever program was to get them.
_MAX_TEXT = 1500
_SET_UP_SECONDS = 5  # ShadowLog alone shows a starter that gives up as an eviction, but a very early one.
_STARTED_SECONDS = 120  # A starter that lasts this long has most likely started the job.
_NODE_FULL, _NODE_OUT_OF_MEMORY = Cause("disk_full", NODE), Cause("node_out_of_memory", NODE)
_OOM_KILL = Cause("memory_limit", USER)  # The starter words every kill so, even one for the node's own lack of memory.
_NO_COMMAND = Cause("container_command", USER)
_STALLED, _STALLED_SECONDS = Cause("transfer_stalled", UNCLEAR), 1800


# All in lower case, and compiled when first needed. The first that matches wins.
_URL_PHRASES = (
    ("no space left|disk quota exceeded|failure writing output to dest", _NODE_FULL),
    ("not resolve|no such host|name or service not known|failure in name resolution", Cause("dns", UNCLEAR)),
    ("connection refused|couldn't connect|could not connect|failed to connect", Cause("refused", ENDPOINT)),
    ("no route to host|network is unreachable", Cause("unreachable", ENDPOINT)),
    (
        "timed out|timeout|time-out|too slow|slowtransfer|stoppedtransfer|no progress|deadline exceeded"
        "|killed after running|did not exit after",
        Cause("timeout", ENDPOINT),
    ),
    ("certificate|x509:|ssl connect|tls handshake", Cause("tls", ENDPOINT)),
    (
        "connection reset|short download|unexpected eof|transfer closed|empty reply|partial file|recv failure"
        "|not match expected size",
        Cause("cut_short", ENDPOINT),
    ),
    ("plugin for type [^ ]+ not found|no plugin", _PLUGIN_SUBCODES[-1001]),
    ("plugin .{0,80}unable to open output file", Cause("plugin_no_result", UNCLEAR)),
    ("already exists", Cause("url_exists", USER)),
    ("permission denied|authoriz|forbidden|credential|token", Cause("url_denied", USER)),
    (
        "not found|filenotfound|no such file|does not exist|could not open file|no namespace found",
        Cause("url_missing", USER),
    ),
)
_NODE_LACKS = r"\b(?:node|system|machine|host) (?:is |ran |has run |is running )?(?:out of|low on) "
_NODE_PHRASES = ((_NODE_LACKS + "memory", _NODE_OUT_OF_MEMORY), (_NODE_LACKS + "(?:disk|scratch|space)", _NODE_FULL))
# Codes 6, 35 and 45 pass on whatever the container runtime said.
_CONTAINER_PHRASES = (
    ("no space left on device", _NODE_FULL),
    ("docker daemon", _BY_CODE[1021]),
    (
        r"error running docker job: .*(?:\bexec: |exec format|exec user process|executable file not found)",
        _NO_COMMAND,
    ),
    ("error running docker job: ", _BY_CODE[1021]),
    (
        "toomanyrequests|pull rate limit|i/o timeout|handshake timeout|connection refused|service unavailable",
        Cause("registry_failed", UNCLEAR),
    ),
)
_PHRASES = (
    *_NODE_PHRASES,
    ("over (?:cgroup )?memory limit|out-of-memory event|requesting more memory|higher request_memory", _OOM_KILL),
    ("exceeded allocated disk|exceeded request_disk|exhausted (?:its )?scratch", Cause("disk_limit", USER, True)),
    ("job not found at execution machine", Cause("starter_gone", NODE)),
    ("claim not found at execution machine", Cause("claim_gone", NODE)),
    ("thin pool is out of space|^error from .*no space left on device", _NODE_FULL),
    (r"^error from .*\bprocd\b", Cause("procd_lost", NODE)),
    ("file transfer stalled", _STALLED),
    ("disconnected too long|leaseduration|lease (?:has )?expired", Cause("lease_expired", NODE)),
    ("scratch dir|execute director|create dir ", _BY_CODE[1024]),
    ("cannot connect to the docker daemon|cannot inspect exited container|runtime failed to start", _BY_CODE[1021]),
    (
        "manifest unknown|manifest for|pull access denied|unable to find image|image architecture|cannot pull image"
        "|invalid image name",
        _BY_CODE[35],
    ),
    ("singularity|apptainer", _BY_CODE[45]),
    ("starter failed to initialize", _BY_CODE[1007]),
    ("can no longer talk to condor_starter", Cause("link_lost", NODE)),
    ("could not initiate file transfer", Cause("no_way_back", NODE)),
    ("executable file not found", _NO_COMMAND),
    (r"^cannot expand \$\$", Cause("macro_undefined", USER, True)),
    ("^failed to start gahp", Cause("grid_helper", UNCLEAR)),
    ("^error connecting to schedd|^attempts to submit failed", Cause("grid_refused", UNCLEAR)),
    # Some releases log the reason of an eviction without its code.
    ("^startd was draining", _BY_CODE[1014]),
    ("^startd was shutdown", _BY_CODE[1013]),
    ("^claim vacated by the administrator", _BY_CODE[1010]),
    ("^user requested the job to vacate", _BY_CODE[1004]),
    ("^job vacated by schedd", _BY_CODE[1022]),
    ("^preempt expression", _BY_CODE[1011]),
    ("^preempted for a priority user", _BY_CODE[1019]),
    ("^preempted for a higher ranked job", _BY_CODE[1018]),
    ("^startd except", _BY_CODE[1012]),
)
_FROM_STARTER = r"error from \S+: |error from starter on "  # The shadow only passes it on.
_OVER = r"(?:usage|exceed|limit|\bused\b|too much|\bover\b|out of)"
_POLICY_MEMORY = rf"residentsetsize|imagesize|memory.{{0,30}}{_OVER}|{_OVER}.{{0,30}}memory"
_POLICY_DISK = rf"disk.{{0,30}}{_OVER}|{_OVER}.{{0,30}}disk"
_UNDERUSED = r"too (?:low|little)|less than|wast(?:e|ing)|under-?(?:us|utili)|\bunder \d|over-?request"
# An expression with several ways to become true does not say which it was.
_OTHER_LIMITS = r"time\(\)|currenttime|wallclock|numjobstarts|numshadowstarts|jobruncount|diskusage"
_SITES_WRAPPER = r"failed to execute '[^']*(?:condor|user)[_-]job[_-]wrapper[^'/]*'|glexec call exited"
_POLICY_TRANSFER = r"transferring(?:in|out)put|transfer(?:in|out)started|transfer[^.]{0,60}(?:too long|stalled|stuck)"
_AT_EXIT = r"on_?exit_?hold"
_PLUGIN = ("url file =", "using protocol", "non-zero exit", "multi-file plugin", "transfer plugin", "plugin for type")
_PROBE = r"filetransfer:1:(?:filetransfer: )?failed to execute \S+(?: -classad|, ignoring)[^|]*"
_URLS_AND_PATHS = r"(?<![^\s=('\"])(?:\w+://|/)\S*"
_HTTP = r"(?:error:?|status(?: code)?[:=]?|returned|http(?:/[\d.]+)?|response(?: code)?:?) \(?([45]\d\d)\b(?![.:]\d)"
_ERRNO = r"errno ?[=:]? ?(\d{1,3})\b"
_WRITING = ("writing to file", "write to file", "failed to create ", "failed to open ", "error writing")
_READING = ("reading from", "read from file")
_OUTPUT = r"transfer output files|starter at \S+ failed to send|shadow at \S+ failed to write"
_INPUT = r"transfer input files|shadow at \S+ failed to send|starter at \S+ failed to (?:write|receive file )"
_CUT_OFF = r"timed out|timeout|connect|socket|goahead|error: (?:sending|receiving) file"
_STANDARD_OUTPUT = r"/_condor_std(?:out|err): "  # The starter makes these, not the job.
_SPOOL = r"cluster\d+\.proc\d+\.subproc\d|condor[\\/]+spool[\\/]"
FILE = re.compile(
    r"(?:(?:reading from|writing to|write to|to open)(?: file)?|working directory) '?([^\n|;]{1,400}?)'?"
    r"(?:: \(errno|, errno| as standard|: [A-Z])|Failed to execute '([^']{1,400})'"
)


def cause_of(run: Run) -> Cause:
    """Of a run that did not succeed."""
    cause = _stated_cause(run)
    if cause == _BY_CODE[1007] and (run.executed or (run.executed is None and (run.seconds or 0) > _STARTED_SECONDS)):
        return Cause("starter_gave_up", NODE)
    # Whatever ended a run that had waited this long for its input, the wait is what went wrong.
    waited = run.executed is False and (run.seconds or 0) >= _STALLED_SECONDS and run.outcome != NOT_STARTED
    return (
        _STALLED if waited and (cause.side in (PLANNED, POLICY) or cause.token in ("not_executed", "held")) else cause
    )


def _stated_cause(run: Run) -> Cause:
    outcome, text = run.outcome, run.detail[:_MAX_TEXT].lower()
    if run.blame == GLIDEIN_ENDED:
        return Cause(split_blame(GLIDEIN_ENDED)[1], PLANNED, True)
    # A policy often holds the jobs that fail. One that stops a running job causes a signal itself.
    held_at_exit = run.code in (3, 26) and (run.exit_code or (run.signal and re.search(_AT_EXIT, text)))
    if outcome == FAILED or (outcome == HOLD and held_at_exit):
        if (status := (run.signal or run.exit_code or 0) & 0xFFFFFFFF) in codes.WINDOWS_EXCEPTIONS:
            return Cause(f"windows_{status:X}", UNCLEAR)
        if run.signal:
            return Cause(codes.SIGNAL_NAMES.get(str(run.signal), "signal"), UNCLEAR)
        known = run.exit_code is not None and 0 < run.exit_code < 256
        return Cause(f"exit_{run.exit_code}" if known else "exit_other", UNCLEAR)
    if outcome == REMOVED:
        cause = _by_phrase(_PHRASES, text)
        if cause and cause.token.endswith("_limit") and run.status != "113":
            return cause
        by_rule = run.status == "113" or removal_rule(run.detail)
        return Cause("removed_by_policy", POLICY) if by_rule else Cause("removed", PLANNED, True)
    if outcome == EXCEPTION and run.status in ("signal", "44", "105"):
        return Cause("shadow_killed" if run.status == "signal" else "shadow_broke", ACCESS_POINT, True)
    if cause := coded_cause(run.code, run.subcode, run.detail, run.transfer, run.fault, run.endpoint):
        return cause
    if run.code == 1008 or run.reason == "ReconnectFailed" or run.status == "116":
        return Cause("ReconnectFailed", NODE)
    if outcome == EXCEPTION:
        if not run.detail and any("Shadow exception!" in line.text for line in run.evidence):
            return Cause("no_message", UNCLEAR)
        if not (run.status or run.detail) and run.seconds is None:
            return Cause("vanished", UNCLEAR, True)
        return Cause("ShadowException", UNCLEAR)
    if outcome == NOT_STARTED:
        return Cause("claim_refused", UNCLEAR)
    at_once = run.executed is None and run.seconds is not None and run.seconds <= _SET_UP_SECONDS
    if outcome == EVICTION and (run.executed is False or at_once) and not run.code:
        return Cause("not_executed", UNCLEAR)
    if outcome == HOLD and run.code == 0 and text and "unspecified" not in text:
        return Cause("Unspecified", UNCLEAR)
    return Cause("held", UNCLEAR) if outcome == HOLD else Cause("evicted", POLICY, True)


@lru_cache(256)  # A storm repeats itself.
def coded_cause(
    code: int | None, subcode: int | None, detail: str, transfer: str = "", fault: str = "", endpoint: str = ""
) -> Cause | None:
    """What a hold or vacate code and its text say, if anything."""
    text, by_code = detail[:_MAX_TEXT].lower(), _BY_CODE.get(code or 0)
    if code in (21, 26, 34) and (cause := _by_phrase(_NODE_PHRASES, text)):
        return cause
    if code == 4 and NO_CREDENTIALS in detail:
        return Cause("credentials_missing", ACCESS_POINT, True)
    if code in (None, 6, 35) and NODES_CONTAINER_ERROR.search(text):
        return _BY_CODE[1021]
    if code in (6, 35, 45) and (cause := _by_phrase(_CONTAINER_PHRASES, text)):
        return cause
    if code in (3, 21, 26):  # A site often enforces its limits with a policy of its own.
        if re.search(_POLICY_TRANSFER, text):
            return _STALLED
        memory, disk = re.search(_POLICY_MEMORY, text), re.search(_POLICY_DISK, text)
        either = "||" in text and re.search(_OTHER_LIMITS, text)
        if bool(memory) != bool(disk) and not either and not re.search(_UNDERUSED, text):
            return Cause("memory_limit" if memory else "disk_limit", USER, True)
    if code == 34:
        if subcode == 102 or (subcode != 104 and "memory" in text):
            return _OOM_KILL
        return Cause("disk_limit" if subcode == 104 or "disk" in text else "JobOutOfResources", USER, True)
    if by_code and by_code.settled and code not in (1005, 1009):  # Those two only say that the run was ended.
        return by_code
    if "dprintf hit fatal errors" in text and re.match(_FROM_STARTER, text):  # Any transfer broke off because of it.
        return Cause("starter_cannot_log", NODE)
    direction = direction_of(text, transfer)
    vague = code in (None, 0, 1002, 1005, 1007, 1009)
    if code in (12, 13) or (vague and (endpoint or direction or "non-zero exit" in text)):
        return _of_transfer(code, subcode, text, direction, fault, endpoint)
    if code in (6, 7, 8, 9, 10, 14, 22):
        if token := _DISK_ERRNOS.get(subcode or _errno(text)):
            return Cause(token, NODE if code in (6, 7, 8) else ACCESS_POINT)
        if code == 6 and re.search(_SITES_WRAPPER, text) and (subcode or _errno(text)) != _TOO_MANY_ARGUMENTS:
            return Cause("site_wrapper", NODE)
        return Cause("quota", USER, True) if code != 6 and is_disk_quota(subcode, text) else by_code
    if by_code and code not in (1002, 1003, 1005, 1006, 1007, 1009):
        return by_code
    if meant := start_failure_code(text):
        return coded_cause(meant, None, detail)
    relayed = code in (None, 0, 1002) and re.match(_FROM_STARTER, text)
    return _by_phrase(_PHRASES, text) or (_BY_CODE[1007] if relayed else by_code)


def is_disk_quota(subcode: int | None, text: str) -> bool:
    """The kernel gives errno 122 for its quota of keys too, and on Windows it means that a buffer was too small."""
    return (_errno(text) or subcode) == 122 and not re.search(r"keyring|keyctl|data area passed|\b[a-z]:\\", text)


def direction_of(text: str, known: str = "") -> str:
    """The text decides, because before 9.12 the codes 12 and 13 meant writing and reading, in either direction."""
    text = text.lower()
    if text.startswith(("transfer input files", "transfer output files")):
        return text.split(" ", 2)[1]
    return "output" if re.search(_OUTPUT, text) else "input" if re.search(_INPUT, text) else known


def path_in(detail: str) -> str:
    """The file or folder that a reason names, or ""."""
    found = FILE.search(detail)
    return (found[1] or found[2]).strip('"') if found else ""


def is_by_plugin(subcode: int | None, text: str) -> bool:
    """A plugin's subcode is 62 for a time-out, or else its wait status."""
    return bool(subcode and (subcode == 62 or subcode % 256 == 0)) or _has(text.lower(), _PLUGIN)


def _of_transfer(code: int | None, subcode: int | None, text: str, direction: str, fault: str, endpoint: str) -> Cause:
    if subcode in _PLUGIN_SUBCODES:
        return _PLUGIN_SUBCODES[subcode]
    text = re.sub(_PROBE, "", text)
    if endpoint or is_by_plugin(subcode, text):
        cause = _of_plugin(subcode, re.sub(_URLS_AND_PATHS, "", text), fault)
        if cause.side == ENDPOINT and not endpoint and re.search("attempt #[2-9]", text):
            return Cause("several_servers", UNCLEAR)
        return Cause("server_full", ENDPOINT) if cause == _NODE_FULL and endpoint and direction == "output" else cause
    direction = direction or ("output" if code == 12 else "input")
    errno = _errno(text) or subcode or 0
    writing = _has(text, _WRITING) or (errno in (28, 30, 122) and not _has(text, _READING))
    at_access_point = writing == (direction == "output")
    if token := _DISK_ERRNOS.get(errno):
        return Cause(token, ACCESS_POINT, True) if at_access_point else Cause(token, NODE)
    if writing and at_access_point and re.search(_SPOOL, text):
        return Cause("spool_write", ACCESS_POINT, True)
    if errno == 122:
        if not is_disk_quota(subcode, text):
            return Cause(f"{direction}_failed", UNCLEAR)
        return Cause("quota", USER, True) if at_access_point else _NODE_FULL
    if errno in (32, 104, 110) or (not errno and re.search(_CUT_OFF, text)):
        return Cause("transfer_cut_off", UNCLEAR)
    if writing:
        return Cause("output_path", USER) if at_access_point else Cause("scratch_write", NODE)
    if errno == 2 and direction == "output" and re.search(_STANDARD_OUTPUT, text):
        return Cause("scratch_emptied", UNCLEAR)
    if errno == 2:
        return Cause("missing_proxy" if direction == "input" and "/x509up_" in text else f"missing_{direction}", USER)
    if errno in (1, 13, 20, 21, 36, 40) or "symlinks to directories" in text:
        return Cause(f"unreadable_{direction}", USER)
    return Cause(f"{direction}_failed", UNCLEAR)


def _of_plugin(subcode: int | None, text: str, fault: str) -> Cause:
    if found := re.search(_HTTP, text):
        status = int(found[1])
        return Cause(f"http_{status}", ENDPOINT if status >= 500 or status in (408, 429) else USER)
    if subcode == 62:
        return Cause("timeout", ENDPOINT)
    side = {"site": ENDPOINT, "user": USER}.get(fault, UNCLEAR)
    return _by_phrase(_URL_PHRASES, text) or Cause("plugin_failed", side)


def _has(text: str, phrases: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, phrases))


def _errno(text: str) -> int:
    return int(found[1]) if (found := re.search(_ERRNO, text)) else 0


def _by_phrase(phrases: tuple[tuple[str, Cause], ...], text: str) -> Cause | None:
    return next((cause for pattern, cause in phrases if re.search(pattern, text)), None) if text else None
