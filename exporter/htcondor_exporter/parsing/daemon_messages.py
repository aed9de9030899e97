"""What the logs say about daemons' lives, slots and negotiation."""

import re

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, SHADOW, STARTD, STARTER
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.rule import ANY, NAME, Fold, N, Rule

SLOT = r"(?:([sv][lm][^:]{1,32}+): |)"  # slot1_2 or vm1, or nothing on a machine of one slot.
_PROGRAM = re.compile(r"(?:.*[\\/])?(?:condor_)?(\w{1,40})", re.ASCII | re.IGNORECASE)


def _program(command: str) -> str:
    """The daemon's usual name, from the command line that starts it."""
    if local := re.search(r" -local-name (\w{1,40})", command, re.ASCII):
        return local[1].lower()
    found = _PROGRAM.match(_path(command))
    return found[1].lower() if found else codes.UNKNOWN


def _path(command: str) -> str:
    return re.split(r" -\w", command)[0].strip()[-200:]


def _fatal(origin: ev.Origin, message: str, line: str, path: str) -> ev.Event:
    file = re.split(r"[\\/]", path.strip())[-1]
    return ev.Fatal(origin, file if re.fullmatch(r"[\w.+-]{1,64}", file, re.ASCII) else "other", line, message)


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

DAEMON_RULES = (*_STARTD, *_NEGOTIATOR, *_PROCESS, *_MASTER)
