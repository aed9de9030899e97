"""The table of known daemon log messages.

A pattern matches from the start of a message, just after its header, and never in the middle: hold
reasons are user text and can imitate anything. The first rule that matches wins. Every rule carries a
sample, which a test runs.
"""

import enum
import re
from collections.abc import Callable
from typing import NamedTuple

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import (
    MASTER,
    NEGOTIATOR,
    SCHEDD,
    SHADOW,
    STARTD,
    STARTER,
)
from htcondor_exporter.parsing import events as ev


class Fold(enum.Enum):
    """How routine messages between two lines of evidence are spared becoming an event each."""

    NEVER = enum.auto()
    LAST = enum.auto()  # Of those with the same groups, only the last matters.
    COUNT = enum.auto()  # Likewise, and `build` also takes how many there were.
    IF_UNFINISHED = enum.auto()  # It matters only if its job run does not go on to a FINISH.
    FINISH = enum.auto()


class Rule(NamedTuple):
    logs: tuple[str, ...]  # Empty for every daemon's log.
    pattern: str
    build: Callable[..., ev.Event | None]  # Takes the Origin, then the pattern's groups.
    sample: str
    evidence: bool = True  # False for routine messages, whose lines are not worth keeping.
    fold: Fold = Fold.NEVER
    # Words by which a StarterLog, which has a banner for every job, is searched backwards for the last one.
    banner: str = ""


ANY: tuple[str, ...] = ()
TRANSFERRING = (SHADOW, STARTER, SCHEDD)
N = r"\d{1,18}"
JOB = rf"{N}\.{N}"
NAME = r"\w{1,40}"
SLOT = r"(?:([sv][lm][^:]{1,32}+): |)"  # slot1_2 or vm1, or nothing on a machine of one slot.
FULL_DISK = "No space left on device"
_PROCD_CALLS = """continue_family get_usage kill_family register_subfamily signal_process snapshot suspend_family
track_family_via_cgroup unregister_subfamily"""
_ERRNO = re.compile(r"errno[ =:]+(\d{1,4})\b")
_PROGRAM = re.compile(r"(?:.*[\\/])?(?:condor_)?(\w{1,40})", re.ASCII | re.IGNORECASE)


def _program(command: str) -> str:
    """The daemon's usual name, from the command line that starts it."""
    if local := re.search(r" -local-name (\w{1,40})", command, re.ASCII):
        return local[1].lower()
    found = _PROGRAM.match(_path(command))
    return found[1].lower() if found else codes.UNKNOWN


def _path(command: str) -> str:
    return re.split(r" -\w", command)[0].strip()[-200:]


def _host(slot: str | None, address: str | None) -> str:
    if slot and "@" in slot:
        return slot.rpartition("@")[2]
    return (address or "").partition("?")[0].rpartition(":")[0].strip("[]") or slot or ""


def _failed(origin: ev.Origin, receiving: bool, text: str, subcode: str | None = None) -> ev.Event:
    errno = _ERRNO.search(text)
    number = subcode if subcode and subcode != "0" else errno[1] if errno else ""
    return ev.TransferFailed(origin, receiving, number, text, final=bool(subcode or errno))


def _fatal(origin: ev.Origin, message: str, line: str, path: str) -> ev.Event:
    file = re.split(r"[\\/]", path.strip())[-1]
    return ev.Fatal(origin, file if re.fullmatch(r"[\w.+-]{1,64}", file, re.ASCII) else "other", line, message)


def _other_error(origin: ev.Origin) -> ev.Event | None:
    return None if origin.line and FULL_DISK in origin.line.text else ev.KnownError(origin, "other")


def _error(kind: str, pattern: str, sample: str, logs: tuple[str, ...] = ANY) -> Rule:
    return Rule(logs, pattern, lambda o: ev.KnownError(o, kind), sample)


_BANNER = r"\*\* [^ ]++ \(CONDOR_\w+\) STARTING UP"
_PROCESS = (
    Rule((MASTER, STARTD), _BANNER, ev.ProcessStarted, "** Condor (CONDOR_MASTER) STARTING UP"),
    Rule(
        (STARTER,),
        _BANNER,
        ev.ProcessStarted,
        "** condor_starter (CONDOR_STARTER) STARTING UP",
        evidence=False,
        banner=") STARTING UP",
    ),
    Rule(
        ANY,
        r"\*\* \$CondorVersion: (\d{1,3}\.\d{1,3}\.\d{1,3})",
        ev.VersionSeen,
        "** $CondorVersion: 23.9.6 2024-08-08 BuildID: 748275 $",
        evidence=False,
        fold=Fold.LAST,
        banner="$CondorVersion: ",
    ),
    Rule(
        ANY,
        r"\*\* \$CondorPlatform: ([\w.+-]{1,48}) ",
        ev.PlatformSeen,
        "** $CondorPlatform: x86_64_AlmaLinux9 $",
        evidence=False,
        fold=Fold.LAST,
        banner="$CondorPlatform: ",
    ),
    Rule(
        (MASTER, SHADOW, STARTD),
        rf"\*\*\*\* \S+ \(\w+\) (?:pid ({N}) )?EXITING WITH STATUS (-?{N})",
        lambda o, pid, status: ev.ProcessExited(o, pid or "", status),
        "**** condor_shadow (condor_SHADOW) pid 96 EXITING WITH STATUS 107",
    ),
    Rule(
        ANY,
        # The message may go on over lines that have no header, which start with no date.
        rf'ERROR "(.*?(?:\n(?!\d+[/-]\d+|\(?\d{{9}}).*?){{0,30}}?)" at line ({N}) in file (.+)',
        _fatal,
        'ERROR "Assertion ERROR on (result)" at line 322 in file ..\\src\\condor_starter.V6.1\\NTsenders.C',
    ),
)

_MASTER = (
    Rule(
        (MASTER,),
        rf'Started (?:DaemonCore )?process "(.+)", pid and pgroup = ({N})',
        lambda o, command, pid: ev.DaemonStarted(o, _path(command), _program(command), pid),
        'Started DaemonCore process "/usr/sbin/condor_schedd", pid and pgroup = 16',
    ),
    Rule(
        (MASTER,),
        rf"The ({NAME}) \(pid ({N})\) died due to signal (\d{{1,3}})",
        lambda o, name, pid, signal: ev.DaemonExited(o, name.lower(), pid, codes.signal_name(signal)),
        "The SCHEDD (pid 16) died due to signal 11 (Segmentation fault)",
    ),
    Rule(
        (MASTER,),
        rf"The ({NAME}) \(pid ({N})\) died due to exception(?: +(-?{N}))?(?: +([A-Z][A-Z_]{{4,40}}) *(?=\n))?",
        lambda o, name, pid, code, word: ev.DaemonExited(
            o, name.lower(), pid, codes.windows_exception_name(code, word)
        ),
        "The SCHEDD (pid 1004) died due to exception -1073741819 ACCESS_VIOLATION",
    ),
    Rule(
        (MASTER,),
        rf"The ({NAME}) \(pid ({N})\) exited with status (-?{N})( \(daemon will not restart)?",
        lambda o, name, pid, status, final: ev.DaemonExited(
            o, name.lower(), pid, "none" if final else codes.exit_name(status), bool(final)
        ),
        "The SCHEDD (pid 812) exited with status 4",
    ),
    Rule(
        (MASTER,),
        rf"The ({NAME}) \(pid ({N})\) was killed because it was no longer responding",
        lambda o, name, pid: ev.DaemonExited(o, name.lower(), pid, "NOT_RESPONDING"),
        "The NEGOTIATOR (pid 13) was killed because it was no longer responding",
    ),
    Rule(
        (MASTER,),
        rf"restarting (.+) in ({N}) seconds",
        lambda o, path, wait: ev.RestartScheduled(o, _path(path), _program(path), int(wait)),
        "restarting /usr/sbin/condor_schedd in 10 seconds",
    ),
    Rule(
        (MASTER,),
        r"ERROR: Create_Process failed trying to start (.+)|(?=\S)(.+?): Cannot execute",
        lambda o, one, other: ev.DaemonStartFailed(o, _program(one or other)),
        "ERROR: Create_Process failed trying to start /usr/sbin/condor_schedd",
    ),
    Rule(
        (MASTER,),
        rf"(?:Sent SIG(?:TERM|QUIT|KILL) to|Canceling timer to re-start) ({NAME})",
        lambda o, name: ev.StopRequested(o, name.lower()),
        "Sent SIGTERM to SCHEDD (pid 16)",
    ),
    Rule(
        (MASTER,),
        r"(?=\S).+? was modified, killing (.+)",
        lambda o, path: ev.StopRequested(o, _program(path)),
        "/usr/sbin/condor_schedd was modified, killing /usr/sbin/condor_schedd.",
    ),
    Rule(
        (MASTER,),
        r"Got SIG(?:TERM|QUIT)\. +Performing \w+ shutdown|All daemons are gone",
        ev.StopRequested,
        "Got SIGQUIT.  Performing fast shutdown.",
    ),
)

_SHADOW = (
    Rule(
        (SHADOW,),
        r"Request to run on (?:(?!<|was )([^ ]++) |)(?:<([^>]*+)> |)was ACCEPTED",
        lambda o, slot, address: ev.RunAccepted(o, _host(slot, address)),
        "Request to run on slot1_5@ep1.example.org <192.0.2.7:9618?noUDP> was ACCEPTED",
        evidence=False,
    ),
    Rule(
        (SHADOW,),
        r"File transfer completed successfully",
        ev.TransferSucceeded,
        "File transfer completed successfully.",
        evidence=False,
        fold=Fold.IF_UNFINISHED,
    ),
    Rule(
        (SHADOW,),
        r"Switching to new job ",
        ev.RunFinished,
        "Switching to new job 1.8",
        evidence=False,
        fold=Fold.FINISH,
    ),
    Rule(
        (SHADOW,),
        rf"Job ({JOB}) going into Hold state(?: \(code ({N}),(-?{N})\))?:? ?(.*)",
        lambda o, job, code, subcode, why: ev.ShadowHeld(o, job, code or codes.UNKNOWN, subcode or codes.UNKNOWN, why),
        "Job 8.0 going into Hold state (code 3,42): The job attribute PeriodicHold expression is TRUE",
    ),
    Rule(
        (SHADOW,),
        rf"Job {JOB} is being put back in the job queue",
        ev.RunRequeued,
        "Job 8.0 is being put back in the job queue: The job attribute OnExitRemove is FALSE",
    ),
    Rule(
        (SHADOW,),
        r"Trying to reconnect to disconnected job",
        ev.Disconnected,
        "Trying to reconnect to disconnected job",
    ),
    Rule(
        (SHADOW,),
        r"Reconnect (SUCCESS|FAILED)",
        lambda o, result: ev.ReconnectEnded(o, result == "SUCCESS"),
        "Reconnect FAILED: Job disconnected too long: JobLeaseDuration (2400 seconds) expired",
    ),
)

_SCHEDD = (
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) for job {JOB} reports job exit reason 100\b",
        lambda o, pid, count: ev.ShadowReaped(o, pid, "", "100", count),
        "Shadow pid 72 for job 1.0 reports job exit reason 100.",
        evidence=False,
        fold=Fold.COUNT,
    ),
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) (?:for job ({JOB}) )?exited with status (-?{N})",
        lambda o, pid, job, status: ev.ShadowReaped(o, pid, job or "", status),
        "Shadow pid 96 for job 4.0 exited with status 107",
    ),
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) (?:for job ({JOB}) )?(?:died with |successfully killed because )",
        lambda o, pid, job: ev.ShadowReaped(o, pid, job or "", "signal"),
        "Shadow pid 416 died with signal 9 (Killed)",
    ),
    Rule(
        (SCHEDD,),
        rf"Putting job ({JOB}) on hold *(?=\n)",
        lambda o, job: ev.ScheddHeld(o, job, None),
        "Putting job 4.0 on hold",
    ),
    Rule(
        (SCHEDD,),
        rf"Job ({JOB}) put on hold:? ?(.*)",
        ev.ScheddHeld,
        "Job 11.1 put on hold: via condor_hold (by user alice)",
    ),
    Rule(
        (SCHEDD,),
        r"generalJobFilesWorkerThread\(\): failed to transfer files",
        lambda o: ev.TransferFailed(o, None, closes=True),
        "generalJobFilesWorkerThread(): failed to transfer files for job 17.0",
    ),
)

_TRANSFER = (
    Rule(
        TRANSFERRING,
        rf"get_file\(\): consumed ({N}) bytes of file transmission",
        lambda o, amount: ev.BytesConsumed(o, int(amount)),
        "get_file(): consumed 3000000 bytes of file transmission",
    ),
    Rule(
        TRANSFERRING,
        r"get_file\(\): (Failed to open file .*)",
        lambda o, text: _failed(o, True, text),
        "get_file(): Failed to open file /data/a.bin, errno = 2: No such file or directory.",
    ),
    Rule(
        TRANSFERRING,
        # "exiting at <line>" is left out: a good transfer logs it too, at D_FULLDEBUG.
        r"DoDownload: ((?:consuming rest of|exiting with \w+ errors|[A-Z_]+ (?:at|failed) |\|?Error"
        r"|FILETRANSFER:).*)",
        lambda o, text: _failed(o, True, text),
        "DoDownload: SHADOW at 192.0.2.1 failed to write to file /data/a.bin: (errno 28) No space",
    ),
    Rule(
        TRANSFERRING,
        rf"DoUpload: (?:\(Condor error code {N}, subcode (-?{N})\) ?|(?=[A-Z_]+ (?:at|failed) |\|?Error))(.*)",
        lambda o, subcode, text: _failed(o, False, text, subcode),
        "DoUpload: (Condor error code 13, subcode 2) SHADOW at 192.0.2.1 failed to send file(s)",
    ),
    Rule(
        (STARTER,),
        r"Failed to transfer files(.*)",
        lambda o, text: _failed(o, True, text),
        "Failed to transfer files: reading from file /data/in.dat: (errno 2) No such file or directory",
    ),
    Rule(
        (SHADOW, STARTER),
        r"File transfer failed \(status=",
        lambda o: ev.TransferFailed(o, None),
        "File transfer failed (status=0).",
    ),
)

_STARTD = (
    Rule(
        (STARTD,),
        rf"{SLOT}Changing activity: ([^ ]*+) -> (\w++)",
        lambda o, slot, previous, activity: ev.SlotChanged(o, slot or "", None, activity, previous),
        "vm1: Changing activity: Busy -> Idle",
        fold=Fold.LAST,
    ),
    Rule(
        (STARTD,),
        rf"{SLOT}(?:Changing state: [^ ]*+ -> Delete|(?:Slot [^ ]*+|Resource) no longer needed, deleting)",
        lambda o, slot: ev.SlotDeleted(o, slot or ""),
        "slot1_2: Slot slot1_2 no longer needed, deleting",
        evidence=False,
        fold=Fold.LAST,
    ),
    Rule(
        (STARTD,),
        rf"{SLOT}Changing state(?: and activity|): [^ ]*+ -> (\w++)(?:/(\w++)|)",
        lambda o, slot, state, activity: ev.SlotChanged(o, slot or "", state, activity),
        "slot1_2: Changing state and activity: Claimed/Busy -> Preempting/Vacating",
        fold=Fold.LAST,
    ),
    Rule(
        (STARTD,),
        rf"{SLOT}New pSlot ",
        lambda o, slot: ev.SlotPartitionable(o, slot or ""),
        "slot1: New pSlot allocated",
        evidence=False,
    ),
    Rule(
        (STARTD,),
        rf"Starter pid {N} exited with status (0)\b",
        ev.StarterExited,
        "Starter pid 1652 exited with status 0",
        evidence=False,
        fold=Fold.COUNT,
    ),
    Rule(
        (STARTD,),
        rf"Starter pid {N} (?:exited with status (-?{N})|died on signal)",
        lambda o, status: ev.StarterExited(o, status or "signal"),
        "Starter pid 2104 died on signal 11 (signal 11 (Segmentation fault))",
    ),
)

_NEGOTIATOR = (
    Rule(
        (NEGOTIATOR,),
        r"-+ Started Negotiation Cycle",
        ev.CycleStarted,
        "---------- Started Negotiation Cycle ----------",
        evidence=False,
    ),
    Rule(
        (NEGOTIATOR,),
        r"-+ Finished Negotiation Cycle",
        ev.CycleFinished,
        "---------- Finished Negotiation Cycle ----------",
        evidence=False,
    ),
)

_ERRORS = (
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

RULES = (*_SHADOW, *_SCHEDD, *_STARTD, *_NEGOTIATOR, *_TRANSFER, *_PROCESS, *_MASTER, *_ERRORS)

# Messages that quote a user, and so may mention a full disk that is not there.
QUOTES_USER = re.compile(rf"Job {JOB} |Putting job |Mock terminating |About to exec |Using wrapper ")
