"""The error messages that are known, and the marks of those that are not."""

import re

from htcondor_exporter.condor.lognames import SCHEDD
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.rule import ANY, JOB, N, Rule

FULL_DISK = "No space left on device"
_PROCD_CALLS = """continue_family get_usage kill_family register_subfamily signal_process snapshot suspend_family
track_family_via_cgroup unregister_subfamily"""


def _other_error(origin: ev.Origin) -> ev.Event | None:
    return None if origin.line and FULL_DISK in origin.line.text else ev.KnownError(origin, "other")


def _error(kind: str, pattern: str, sample: str, logs: tuple[str, ...] = ANY) -> Rule:
    return Rule(logs, pattern, lambda o: ev.KnownError(o, kind), sample)


ERROR_RULES = (
    _error(
        "claim_not_found",
        r"Error: can't find resource with (?:capability|ClaimId)",
        "Error: can't find resource with ClaimId (<192.0.2.7:9618>#1700000000#1#...) for 443",
    ),
    _error(
        "windows_account",
        r"dynuser(?:::\w+(?:\(\))?)?:? .*?(?:[Ff]ailed|[Uu]nable|[Ee]rror)",
        "dynuser: LsaRemoveAccountRights Failed winerr=87l",
    ),
    _error(
        "windows_acl",
        r"perm:.*?(?:failed|Unable to)",
        "perm::set_acls(C:\\condor\\spool\\1): Unable to set file ACL(err=6).",
    ),
    _error(
        "transfer_plugin",
        r"FILETRANSFER: (?:Failed to execute|plugin \S+ returned -?[1-9]|plugin for type \S+ not found)",
        "FILETRANSFER: Failed to execute /usr/libexec/condor/curl_plugin, ignoring",
    ),
    _error(
        "procd",
        r"ProcFamilyClient: failed|"
        + "".join(f"{call}: ProcD communication error|" for call in _PROCD_CALLS.split())
        + r"error writing to named pipe|ProcD has failed",
        "ProcFamilyClient: failed to start connection with ProcD",
    ),
    _error(
        "authentication",
        r"DC_AUTHENTICATE: (?:authenticate failed|required authentication of .* failed)"
        r"|SECMAN: required authentication with .* failed",
        "DC_AUTHENTICATE: required authentication of 192.0.2.9 failed: AUTHENTICATE:1003:Failed",
    ),
    _error(
        "permission_denied",
        r"PERMISSION DENIED |DaemonCore: PERMISSION DENIED ",
        "PERMISSION DENIED to unauthenticated@unmapped from host 192.0.2.9 for command 1112",
    ),
    _error(
        "hung_child",
        rf"ERROR: Child pid {N} appears hung",
        "ERROR: Child pid 13 appears hung! Killing it hard.",
    ),
    _error("spooling", r"ERROR - Staging of job files failed", "ERROR - Staging of job files failed!", (SCHEDD,)),
    _error(
        "job_queue_corrupt",
        r"WARNING: Encountered corrupt log record",
        "WARNING: Encountered corrupt log record 654 (byte offset 5046225)",
    ),
    _error(
        "log_rotation",
        r"WARNING: Failed to rotate old log",
        "WARNING: Failed to rotate old log into file C:\\condor\\log\\ShadowLog.old!",
    ),
    Rule(
        ANY,
        r"ERROR\b|[^ ]*+ ERROR\b",
        _other_error,
        "ERROR: SECMAN:2007:Failed to read resume session response classad from server.",
    ),
)

# Messages that quote a user, and so may mention a full disk that is not there.
QUOTES_USER = re.compile(rf"Job {JOB} |Putting job |Mock terminating |About to exec |Using wrapper ")


def full_disk(origin: ev.Origin, message: str) -> ev.Event | None:
    """What a message that holds `FULL_DISK` anywhere says about this host."""
    return None if QUOTES_USER.match(message) else ev.KnownError(origin, "disk_full")
