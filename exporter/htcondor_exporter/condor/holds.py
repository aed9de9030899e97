"""What a hold's or a vacate's code and reason say: whose fault it is, and which transfer and server failed."""

import functools
import re

from htcondor_exporter.condor.codes import JOB_REMOVED, UNKNOWN
from htcondor_exporter.patterns import lazy

_TRANSFER_CODES = (12, 13)
_ERRNO_CODES = frozenset({6, 7, 8, 9, 10, 12, 13, 14, 22, 36})
_LONGEST = 10_000  # Of a reason that is searched. A user can make it any length.

# (start of the reason, code, subcode), for the holds that the schedd logs without a code.
_CODES_BY_REASON = (
    (lazy(r"via condor_hold"), 1, 0),
    (lazy(r"The job attribute \w+ expression .* evaluated to UNDEFINED"), 5, None),
    (lazy(r"The system macro \w+ expression .* evaluated to UNDEFINED"), 27, None),
    (lazy(r"The job attribute \w+ expression "), 3, None),
    (lazy(r"The system macro "), 26, None),
    (lazy(r".*\(by user [^)]+\)\s*$"), 1, None),
)

# A site can give its rule words of its own. HTCondor adds "(by user NAME)" to those of a person.
_BY_A_RULE = lazy(r"(?i)^the (?:job attribute|system macro) |periodic_?remove|\bremoved due to |\bexceed")
_JOBS_OWN_RULES = ("PeriodicRemove", "TimerRemove", "OnExitRemove")
_START_FAILURES = (
    (lazy("(?i)failed to execute '|error running docker job"), 6),
    (lazy("(?i)failed to open '.*' as standard (?:output|error)"), 7),
    (lazy("(?i)failed to open '.*' as standard input"), 8),
    (lazy("(?i)unable to establish standard (?:output|error)"), 9),
    (lazy("(?i)unable to establish standard input"), 10),
    (lazy("(?i)cannot access initial working directory"), 14),
    (lazy("(?i)failed to initialize user log"), 22),
)

_FAULT_BY_CODE = {
    **dict.fromkeys((1, 15, 16, 25, 34, 35, 37, 43, 44, 1004, 1023), "user"),
    **dict.fromkeys((3, 5, 20, 21, 26, 27, 32, 33, 46, 47), "policy"),
    **dict.fromkeys((1000, 1001, 1010, 1011, *range(1013, 1020), 1022, 1025, 1029, 1030, 1037), "policy"),
    **dict.fromkeys((11, 17, 19, 23, 24, 28, 29, 30, 31, 39, 48), "site"),
    **dict.fromkeys((1002, 1007, 1008, 1012, 1020, 1021, 1024, 1031, 1036), "site"),
}
# EIO, ENOMEM, ENFILE, EMFILE, ENOSPC, EROFS, a plugin's time-out, a connection that was reset, timed out or refused,
# ENOTCONN, ESTALE, and "the transfer plugin does not work".
_SITE_SUBCODES = frozenset({5, 12, 23, 24, 28, 30, 62, 104, 107, 110, 111, 113, 116, -1002, -1003})
# EPERM, ENOENT, ENOEXEC, EACCES, ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP, EDQUOT.
_USER_SUBCODES = frozenset({1, 2, 8, 13, 20, 21, 36, 40, 122})
# A job's spool folder is recognised by its own name, since SPOOL may be called anything.
_SPOOL_WRITE = lazy(
    r"(?:write to|writing to|to open) file [^;|]{0,500}?(?:cluster\d+\.proc\d+\.subproc\d|condor[\\/]+spool[\\/])",
    re.IGNORECASE,
)
_NODE_WRITES = lazy(r"at execution point \S+ while receiving files|STARTER at \S+ failed to write to file")

_URL = lazy(r"[A-Za-z][\w+.-]{0,30}://[^\s|;]*")
_URL_HOST = lazy(
    r"://(?:[^\s|;/]{0,300}@|[\w-]{0,100}:[^\s|;]{0,300}@)?(\[[\da-fA-F:.]{2,45}\]|[A-Za-z\d][\w.-]{0,252})"
)
_FAILED_URL = lazy(r"URL file = ([^\s|;]+)")
_SERVER = lazy(r"\b(?:from|to|host:?) ((?:[A-Za-z][\w-]{0,62}\.){1,8}[A-Za-z]{2,20})(?::\d| port \d)")
# The OSDF plugin tries one cache after another, and lists them all.
_ATTEMPT = lazy(r"Attempt #\d+: [^;]{0,80}?\b(?:from|to) (?:https?://)?([\w-]{1,63}\.[\w.-]{1,189})")
NO_CREDENTIALS = "Job credentials are not available"  # The shadow could not read the access point's own store.
# A container runtime's words for what its own host lacks, whatever the image.
NODES_CONTAINER_ERROR = lazy(
    r"(?i)requested cpus are not available|could not select device driver|error gathering device information"
    r"|nvidia-container-cli: (?:initialization|device|detection) error|unknown (?:or invalid |)runtime"
)
_HTTP_STATUS = lazy(
    r"(?i)(?:returned error:?|error:|status(?: code)?[ :=]*|HTTP(?:/[\d.]+| error| response)?:?|returned"
    r"|response code:?) ?\(?([45]\d\d)\b"
)
_SERVERS_FAULT = lazy(
    r"(?i)connection (?:refused|reset)|time(?:d ?|-| )?out|(?:failed to|could ?n.t|could not) connect|no route to host"
    r"|network is unreachable|too slow|transfer closed|empty reply|short download|stall"
    r"|lack of progress|no space left|unexpected EOF|not match expected size"
    r"|temporary failure in name|certificate (?:problem|has expired|verify failed)|SSL connect error|recv failure"
)
_USERS_FAULT = lazy(
    r"(?i)not found|no such file|could not open file|permission denied|does not exist|malformed|already exists"
)
_DIRECTION = re.compile(
    r"Transfer (input|output) files|(STARTER|SHADOW) (?:at \S{1,60} )?failed to send|Failed to (transfer) files"
    r"|STARTER at \S{1,60} failed to (receive) file "
)
_DIRECTIONS = {"STARTER": "output", "SHADOW": "input", "transfer": "input", "receive": "input"}


def codes_from_reason(reason: str) -> tuple[int | None, int | None]:
    ends = reason if len(reason) < 1000 else reason[:500] + reason[-200:]
    return next(((code, subcode) for pattern, code, subcode in _CODES_BY_REASON if pattern.match(ends)), (None, None))


def holds_by_codes(code: int | None, subcode: int | None) -> bool:
    """Whether the schedd holds a job that was vacated with these."""
    return code is not None and 0 < code < 1000 and (subcode or 0) > -1000


def removal_rule(reason: str) -> str:
    """The name of the policy that removed a job, or "" if none did. One in other words is taken for the pool's."""
    if "(by user " in reason or not _BY_A_RULE.search(reason, 0, _LONGEST):
        return ""
    return next((name for name in _JOBS_OWN_RULES if name in reason[:200]), "SYSTEM_PERIODIC_REMOVE")


def start_failure_code(reason: str) -> int | None:
    """The hold code for the words of a job that could not be started, which a shadow exception has without one."""
    return next((code for words, code in _START_FAILURES if words.search(reason)), None)


def is_spool_write(reason: str) -> bool:
    clue = "subproc" in reason or "spool" in reason.lower()
    return clue and _SPOOL_WRITE.search(reason, 0, _LONGEST) is not None


def fault_of(code: int | None, subcode: int | None, reason: str) -> str:
    """Who has to act: `site`, `user`, `policy` (a rule did what it says) or `unknown`."""
    if code == JOB_REMOVED and removal_rule(reason):
        return "policy"
    if (code == 4 and NO_CREDENTIALS in reason) or (code in (6, 35, 45) and "no space left on" in reason.lower()):
        return "site"
    if code in (6, 35) and NODES_CONTAINER_ERROR.search(reason, 0, _LONGEST):
        return "site"
    if code is not None and code not in _ERRNO_CODES:
        return _FAULT_BY_CODE.get(code, UNKNOWN)
    if subcode in _SITE_SUBCODES:
        return "site"
    if code is None or code in _TRANSFER_CODES:
        if _by_plugin(reason):  # The subcode is then its exit status, or a constant.
            return _plugins_fault(reason[:_LONGEST])
        if is_spool_write(reason) or (subcode == 122 and _NODE_WRITES.search(reason, 0, _LONGEST)):
            return "site"
    return "user" if subcode in _USER_SUBCODES else UNKNOWN


def endpoint_of(code: int | None, reason: str) -> str:
    """The host of the URL whose transfer failed, or else the server that a plugin's error names, if only one."""
    if (code is not None and code not in _TRANSFER_CODES) or not _by_plugin(reason):
        return ""
    reason = reason[:_LONGEST]
    if "Attempt #" in reason and len(set(_ATTEMPT.findall(reason))) > 1:
        return ""
    failed = _FAILED_URL.search(reason)
    found = (failed and _URL_HOST.search(failed[1])) or _URL_HOST.search(reason) or _SERVER.search(reason)
    return found[1].strip("[].").lower() if found else ""


def transfer_of(code: int | None, reason: str) -> str:
    """The direction of a failed transfer. Before 9.12 the code gave the side that failed, so the words come first."""
    if code not in _TRANSFER_CODES:
        return ""
    if found := _DIRECTION.search(reason):
        return found[1] or _DIRECTIONS[found[2] or found[3] or found[4]]
    return "output" if code == 12 else "input"


@functools.lru_cache(maxsize=1)  # Its fault and its endpoint are asked for in turn.
def _by_plugin(reason: str) -> bool:
    return "URL file = " in reason or "non-zero exit" in reason or " using protocol " in reason


def _plugins_fault(reason: str) -> str:
    # A URL is the user's own text, and a plugin that is merely not installed is listed with every failure.
    words = _URL.sub("", reason.partition("FILETRANSFER: Failed to execute")[0])
    if status := _HTTP_STATUS.search(words):
        return "site" if status[1] >= "500" or status[1] in ("408", "429") else "user"
    return "site" if _SERVERS_FAULT.search(words) else "user" if _USERS_FAULT.search(words) else UNKNOWN
