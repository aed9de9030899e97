"""What the logs say about daemons' lives, slots and negotiation."""

import re

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import (
    CORE,
    CREDMON,
    DAGMAN,
    EPOCHS,
    EVENTS,
    KINDS,
    MASTER,
    NEGOTIATOR,
    OTHER,
    SCHEDD,
    SHADOW,
    STARTD,
    STARTER,
    XFER_STATS,
)
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.health_events import NegotiatedLocally, SlotsRestored, StopBegan
from htcondor_exporter.parsing.peers import hosts_in
from htcondor_exporter.parsing.rule import ANY, JOB, NAME, Fold, N, Rule

GRIDMANAGER = "gridmanager"
# slot1_2, vm1 or any name that the site chose, perhaps with its job. Nothing on a machine of one slot.
SLOT = r"(?:([\w.-]{1,64}+)(?:\[[\d.]{3,40}+\]|): |)"
_OTHERS = (SHADOW, STARTER, GRIDMANAGER, DAGMAN, CREDMON, XFER_STATS, EVENTS, EPOCHS, CORE)
LONG_LIVED = tuple(kind for kind in KINDS if kind not in _OTHERS)  # The master and its children.
# A few messages start with a program's path. No other does, so nothing that the master quotes can pass for them.
_ABSOLUTE = r"(?:/|[A-Za-z]:[\\/])"
_PROGRAM = re.compile(r"(?:.*[\\/])?(?:condor_)?(\w{1,40})", re.ASCII | re.IGNORECASE)


def _program(command: str) -> str:
    """The daemon's usual name, from the command line that starts it."""
    if local := re.search(r" -local-name (\w{1,40})", command, re.ASCII):
        return local[1].lower()
    found = _PROGRAM.match(_path(command))
    return found[1].lower() if found else codes.UNKNOWN


def _path(command: str) -> str:
    return re.split(r" -\w", command, maxsplit=1)[0].strip()[-200:]


def _fatal(origin: ev.Origin, message: str, line: str, path: str) -> ev.Event:
    file = re.split(r"[\\/]", path.strip())[-1]
    return ev.Fatal(origin, file if re.fullmatch(r"[\w.+-]{1,64}", file, re.ASCII) else "other", line, message)


_BANNER = r"\*\* [^ ]++ \(CONDOR_\w+\) STARTING UP"
_PROCESS = (
    Rule((*LONG_LIVED, DAGMAN), _BANNER, ev.ProcessStarted, "** Condor (CONDOR_MASTER) STARTING UP"),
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
        (*LONG_LIVED, SHADOW, DAGMAN),
        rf"\*\*\*\* \S+ \(\w+\) (?:pid ({N}) )?EXITING WITH STATUS (-?{N})",
        lambda o, pid, status: ev.ProcessExited(o, pid or "", status),
        "**** condor_shadow (condor_SHADOW) pid 96 EXITING WITH STATUS 107",
        frequent=True,
    ),
    Rule(
        ANY,
        # The message may go on over lines that have no header, which start with no date.
        rf'ERROR "(.*?(?:\n(?!\d+[/-]\d+|\(?\d{{9}}).*?){{0,30}}?)" at line ({N}) in file ([^"\n]++)(?=\n)',
        _fatal,
        'ERROR "Assertion ERROR on (result)" at line 322 in file ..\\src\\condor_starter.V6.1\\NTsenders.C',
    ),
    Rule(
        tuple(kind for kind in LONG_LIVED if kind not in (MASTER, OTHER)),
        rf"Our parent process \(pid ({N})\) (?:went away|exited)",
        ev.ParentGone,
        "Our parent process (pid 9) went away; shutting down fast",
    ),
    Rule(
        tuple(kind for kind in LONG_LIVED if kind != MASTER),
        r"Got SIG(?:TERM|QUIT)\. +Performing \w+ shutdown",
        StopBegan,
        "Got SIGTERM. Performing graceful shutdown.",
        evidence=False,
    ),
    Rule(LONG_LIVED, r"Got SIGHUP\. ", ev.ReloadBegan, "Got SIGHUP.  Re-reading config files."),
    Rule(
        (MASTER, STARTD),
        r"Reconfiguring all managed daemons|beginning reconfig_resources",
        ev.ReloadEnded,
        "Reconfiguring all managed daemons.",
    ),
    Rule(
        (MASTER, SCHEDD, STARTD, NEGOTIATOR, "collector"),
        r"DaemonCore: [Cc]ommand [Ss]ocket at (<[^>\n]{1,500}+>)",
        lambda o, address: ev.AddressSeen(o, hosts_in(address)),
        "DaemonCore: command socket at <192.0.2.1:9618?addrs=192.0.2.1-9618&alias=ap.example.org&sock=schedd_9_10d8>",
        evidence=False,
    ),
)

_MASTER = (
    Rule(
        (MASTER,),
        r"DaemonCore: private command socket at (<[^>\n]{1,500}+>)",
        lambda o, address: ev.AddressSeen(o, hosts_in(address)),
        "DaemonCore: private command socket at <192.0.2.1:0?alias=ap.example.org&sock=master_9_10d8>",
    ),
    Rule((MASTER,), rf"\*\* PID = ({N})", ev.MasterPid, "** PID = 9", evidence=False),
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
        r"ERROR: Create_Process failed trying to start (.+)",
        lambda o, path: ev.DaemonStartFailed(o, _program(path)),
        "ERROR: Create_Process failed trying to start /usr/sbin/condor_schedd",
    ),
    Rule(
        (MASTER,),
        rf"({_ABSOLUTE}[^:\n]*+|condor_[\w.]++): Cannot execute",
        lambda o, path: ev.DaemonStartFailed(o, _program(path)),
        "/usr/sbin/condor_startd: Cannot execute (errno=2, No such file or directory)",
    ),
    Rule(
        (MASTER,),
        rf"Sent SIGKILL to ({NAME})",
        lambda o, name: ev.DaemonKilled(o, name.lower()),
        "Sent SIGKILL to SCHEDD (pid 16) and all its children.",
    ),
    Rule(
        (MASTER,),
        rf"(?:Sent SIG(?:TERM|QUIT) to|Canceling timer to re-start) ({NAME})",
        lambda o, name: ev.StopRequested(o, name.lower()),
        "Sent SIGTERM to SCHEDD (pid 16)",
    ),
    Rule(
        (MASTER,),
        rf"{_ABSOLUTE}[^,\n]*+(?<= was modified), killing (.+)",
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
        rf"Starter pid {N} (?:exited with status (-?{N})|died on signal(?: ({N})|))",
        lambda o, status, signal: ev.StarterExited(o, status or "signal", signal=signal or ""),
        "Starter pid 2104 died on signal 11 (signal 11 (Segmentation fault))",
    ),
    Rule(
        (STARTD,),
        rf"Restored ({N}) broken items",
        lambda o, count: SlotsRestored(o, int(count)),
        "Restored 2 broken items",
    ),
)

_NEGOTIATOR = (
    Rule(
        (NEGOTIATOR,),
        r"--*+ Started Negotiation Cycle",
        ev.CycleStarted,
        "---------- Started Negotiation Cycle ----------",
        evidence=False,
        frequent=True,
    ),
    Rule(
        (NEGOTIATOR,),
        r"--*+ Finished Negotiation Cycle",
        ev.CycleFinished,
        "---------- Finished Negotiation Cycle ----------",
        evidence=False,
        frequent=True,
    ),
    Rule(
        (SCHEDD,),
        r"Finished negotiating for (?=[^ \n]++ in local pool)",
        NegotiatedLocally,
        "Finished negotiating for alice in local pool: 1 matched, 0 rejected",
        evidence=False,
        fold=Fold.LAST,
    ),
)

_GRIDMANAGER = (
    Rule(
        (GRIDMANAGER,),
        r"resource (.{1,300}?) is (?:now|still) (up|down)\b",
        lambda o, resource, state: ev.GridResourceChanged(o, resource, state == "up"),
        "resource ce1.example.org is now down",
    ),
)

_NODE = r"[^ \n]{1,200}+"
_DAGMAN = (
    Rule(
        (DAGMAN,),
        r"(?:Parsing |Writing Rescue DAG to )(?!\d+ dagfiles)([^ \n]{1,300}?)(?: |\.rescue\d+)\.\.\.",
        ev.DagNamed,
        "Writing Rescue DAG to flow.dag.rescue001...",
        evidence=False,
    ),
    Rule(
        (DAGMAN,),
        rf"Node ({_NODE}) (job proc \([\d.]++\) failed with \w+ -?{N})",
        ev.DagAttemptFailed,
        "Node prepare job proc (6.0.0) failed with status 3.",
    ),
    Rule(
        (DAGMAN,),
        rf"(PRE|POST) Script of (?:[Nn]ode|Job) ({_NODE}) ((?:failed|died) .*)",
        lambda o, script, node, why: ev.DagAttemptFailed(o, node, f"{script} script {why}"),
        "POST Script of node node1 failed with status 2",
    ),
    Rule((DAGMAN,), rf"Node Name: ({_NODE})", ev.DagNodeListed, "Node Name: prepare"),
    Rule(
        (DAGMAN,),
        r"Error: (.*)",
        lambda o, why: ev.DagProblem(o, why, of_node=True),
        "Error: Job proc (6.0.0) failed with status 3 (after 2 node retries)",
    ),
    Rule(
        (DAGMAN,),
        r"(?:\.\.\. )?ERROR: (a cycle exists in the dag|DAGMan lost track of node .*|[^ \n]++ \(line \d++\).*"
        r"|aborting DAG because of bad event.*|repeated \(\d++\) .*|Could not open file .*)",
        ev.DagProblem,
        "ERROR: flow.dag (line 3): Unknown node analyze",
    ),
    Rule(
        (DAGMAN,),
        r"(Aborting DAG because we got .*|Aborting because it looks like another instance of DAGMan"
        r"|Failed to parse .*|\n?Unrecognized argument: .*)",
        ev.DagProblem,
        "Aborting DAG because we got the ABORT exit value from a job",
    ),
    Rule(
        (DAGMAN,),
        r"DAG status: [1235] |ERROR: the following (?:job|Node)\(s\) failed|Aborting DAG\.\.\.",
        ev.DagFailed,
        "ERROR: the following job(s) failed:",
    ),
    Rule((DAGMAN,), r"Received SIGUSR1", ev.DagRemoved, "Received SIGUSR1"),
    Rule(
        (DAGMAN,),
        rf"Running: [^ \n]*condor_rm .{{0,40}}?-const DAGManJobId ?=[=?]++ ?({N})",
        ev.DagJobsRemoved,
        "Running: /usr/bin/condor_rm -const DAGManJobId==12",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        # DAGMan exits with 2 when it is removed, and with 3 to be restarted.
        rf"scheduler universe job \(({JOB})\) pid {N} exited with (?:status|code) (?![023]\b)({N})",
        ev.SchedulerJobFailed,
        "scheduler universe job (3.0) pid 94 exited with code 1",
    ),
)

DAEMON_RULES = (*_STARTD, *_NEGOTIATOR, *_PROCESS, *_MASTER, *_GRIDMANAGER, *_DAGMAN)
