"""The faults of HTCondor's daemons: their lives and deaths here, and the errors that they log in `error_faults`."""

from htcondor_exporter.faults.error_faults import ERROR_FAULTS, EXPLAIN, LOG
from htcondor_exporter.faults.fault import CRITICAL, WARNING, Fault

_MASTER_LOG = 'tail -n 30 "$(condor_config_val MASTER_LOG)"'
_DEATHS = "grep -E 'died due to|exited with status|no longer responding' \"$(condor_config_val MASTER_LOG)\" | tail"
_BY_EXCEPTION = (
    "For EXCEPT, fix what the last ERROR line of the daemon's log names. For DPRINTF_ERROR, free space in the log "
    "folder or mend its permissions. For SIGKILL, look for the out-of-memory killer in the kernel's log. For "
    "NOT_RESPONDING, look for a hung file system or slow name lookups. For SIGSEGV or ACCESS_VIOLATION, keep the "
    "stack dump or core file for a bug report, and try another release."
)
_NO_MASTER = ("master_died", "master_silent")

MASTER_DIED = Fault(
    "master_died",
    CRITICAL,
    "The HTCondor master died, and its daemons went with it.",
    "The master logged a fatal error or killed its daemons, or they logged that their parent went away. A master "
    "that meets a broken configuration file on a reload dies without a word.",
    "HTCondor is down on this host, and nothing in HTCondor will start it again.",
    "Run `condor_config_val LOG`: if a configuration file is broken, it names the file and the line. Mend the "
    "cause, then start HTCondor with `systemctl restart condor` (untested).",
    ("condor_config_val LOG", "pgrep -a condor_master"),
    alert="HTCondorMasterDied",
)
MASTER_SILENT = Fault(
    "master_silent",
    CRITICAL,
    "The HTCondor master has stopped without a clean exit.",
    "A live master touches MasterLog every 60 seconds (TOUCH_LOG_INTERVAL). It has not for 5 minutes, and its log "
    "shows no exit: it was killed, it hangs, or the host came back from a crash without it.",
    "Nothing restarts the daemons on this host, and the exporter's daemon states for it are stale.",
    "See whether it runs with `pgrep -a condor_master`. If it does, check that the log's disk can be written and "
    "that the clock is right. If not, start it with `systemctl restart condor` (untested).",
    ("pgrep -a condor_master", 'stat "$(condor_config_val MASTER_LOG)"'),
    alert="HTCondorMasterSilent",
    threshold=300,
    causes=("master_died",),
)
CRASH_LOOP = Fault(
    "crash_loop",
    CRITICAL,
    "An HTCondor daemon keeps crashing.",
    "The daemon has died three times or more without staying up for 5 minutes in between. The exception label is "
    "what ended the third. It lasts until the daemon has stayed up for 5 minutes, or someone stops it.",
    "A schedd that is down takes no submissions and starts no jobs, and its running jobs are lost when their leases "
    "end. A startd takes its node's jobs with it. The master waits longer after each crash, up to an hour.",
    f"{_BY_EXCEPTION} Then `condor_on -daemon NAME` skips the master's wait.",
    (EXPLAIN, _DEATHS),
    alert="HTCondorDaemonCrashLooping",
    threshold=3,
)
CRASH = Fault(
    "crash",
    WARNING,
    "An HTCondor daemon crashed.",
    "A daemon died, and nobody had asked it to.",
    "Usually little: the master restarts it in 10 seconds. A startd's jobs start over.",
    f"Keep its log and any core file before they rotate away. {_BY_EXCEPTION}",
    (EXPLAIN, _DEATHS),
    alert="HTCondorDaemonCrashed",
    causes=("crash_loop",),
)
DAEMON_DOWN = Fault(
    "daemon_down",
    CRITICAL,
    "An HTCondor daemon is down and nobody stopped it.",
    "The daemon crashed or could not be started, and has not been up for 5 minutes. condor_off and a clean shutdown "
    "do not count.",
    "Whatever the daemon does for the pool is not being done.",
    "MasterLog says how it ended and when the master will try again. Fix the cause in the daemon's own log, then "
    "run `condor_on -daemon NAME`.",
    (_MASTER_LOG, "condor_who -daemons"),
    alert="HTCondorDaemonDown",
    threshold=300,
    causes=(*_NO_MASTER, "crash_loop"),
)
START_FAILED = Fault(
    "start_failed",
    CRITICAL,
    "The master cannot start a daemon.",
    "MasterLog says that the daemon's program cannot be executed.",
    "The daemon stays down.",
    "Repair the installation, or the path in the configuration. Then run `condor_on -daemon NAME`.",
    (_MASTER_LOG,),
)
FROZEN = Fault(
    "daemon_frozen",
    CRITICAL,
    "An HTCondor daemon is alive but does not respond.",
    "The daemon has not exited, but it has stopped touching its log, as it does every 60 seconds, or the other "
    "daemons' calls to it time out while its own log is silent.",
    "A frozen schedd takes no submissions and starts no jobs; a frozen collector empties the pool. The master waits "
    "an hour (NOT_RESPONDING_TIMEOUT) before it kills the daemon.",
    "See where it waits with `ps -o pid,stat,wchan:20,cmd -C condor_NAME`: state D is a hung file system, and T a "
    "stopped process. If it does not come back, `kill -KILL PID`, and the master starts another. condor_restart "
    "cannot reach a frozen daemon.",
    ("ps -o pid,stat,wchan:20,cmd -C condor_schedd", "timeout 5 condor_q"),
    alert="HTCondorDaemonFrozen",
    threshold=150,
    causes=_NO_MASTER,
)
NEGOTIATION_STALLED = Fault(
    "negotiation_stalled",
    CRITICAL,
    "The negotiator is up but finishes no cycle.",
    "No negotiation cycle has finished for 20 minutes, or for three times the last cycle's length if that is longer.",
    "Claims in use go on, but no idle job gets a new slot.",
    "Read the end of NegotiatorLog. If it aborts its cycles, the collector cannot be queried: fix that first. If it "
    "stops at one submitter, check that schedd, and bound its turn with NEGOTIATOR_MAX_TIME_PER_SCHEDD (untested).",
    ('tail -n 50 "$(condor_config_val NEGOTIATOR_LOG)"', "condor_status -collector"),
    alert="HTCondorNegotiationStalled",
    threshold=1200,
    causes=(*_NO_MASTER, "daemon_frozen"),
)
FATAL_ERROR = Fault(
    "fatal_error",
    WARNING,
    "HTCondor processes keep dying at one line of source.",
    "A process logged an EXCEPT or a failed assertion, and exited. Starters and shadows are not the master's "
    "children, so their deaths show here and not as crashes.",
    "Each dead starter or shadow ends a job's run. The slot may stay Claimed/Idle.",
    "Fix what the message names; the lines before it say what led up to it.",
    (f"grep -h 'ERROR \"' {LOG}/*Log* | tail",),
    alert="HTCondorRepeatedFatalErrors",
    threshold=3,
    notable=1,
    causes=("master_died", "crash_loop"),
)
CRASH_DUMP = Fault(
    "crash_dump",
    WARNING,
    "An HTCondor process left a stack dump.",
    "A log holds a stack dump, or the folder a core file, and no line of MasterLog goes with it.",
    "A starter or shadow that crashes ends its job's run.",
    "Report the stack to the HTCondor developers with the version, or try another release.",
    causes=("master_died",),
)
STARTER_DEATH = Fault(
    "starter_death",
    WARNING,
    "Starters on an execute node keep dying.",
    "Starters ended with a fatal error, a failure to write their log, or a signal.",
    "The node takes jobs and loses them.",
    "Read the end of the slot's StarterLog. `condor_off -peaceful -startd -name HOST` takes the node out while you "
    "fix the cause, and lets its running jobs finish.",
    ("grep 'Starter pid' \"$(condor_config_val STARTD_LOG)\" | tail", EXPLAIN),
    alert="HTCondorStartersDying",
    threshold=3,
    share=0.2,
    notable=1,
    causes=("master_died",),
)
STUCK_SLOTS = Fault(
    "stuck_slots",
    WARNING,
    "A slot is claimed but runs nothing.",
    "A slot has been Claimed/Idle for 15 minutes. Between two jobs that state lasts seconds. Partitionable slots are "
    "left out.",
    "The slot does no work, and nobody else can have it.",
    "See who holds the claim with `condor_status -claimed`, then read that submit host's ShadowLog. "
    "`condor_vacate -fast SLOT@HOST` frees the slot. A dedicated scheduler keeps idle claims on purpose.",
    (
        'condor_status -constraint \'State == "Claimed" && Activity == "Idle"\' '
        "-af Name ClientMachine EnteredCurrentActivity",
    ),
    alert="HTCondorSlotsStuckClaimedIdle",
    threshold=900,
    causes=(*_NO_MASTER, "daemon_frozen"),
)
GRID_RESOURCE_DOWN = Fault(
    "grid_resource_down",
    WARNING,
    "A grid resource cannot be reached.",
    "The gridmanager has marked a CE, a batch system or a cloud service as down, and not yet as up again.",
    "Jobs for that resource wait, and the state of those already there is not known.",
    "Check the resource's service, the network to it and the job's credential. GridmanagerLog has the error of the "
    "last attempt. The jobs go on by themselves when it answers.",
    ("condor_status -grid",),
    alert="HTCondorGridResourceDown",
    threshold=900,
)
DAG_FAILED = Fault(
    "dag_failed",
    WARNING,
    "A DAG failed.",
    "DAGMan ended with nodes that failed, or aborted the DAG.",
    "The nodes that depend on a failed one do not run.",
    "Read the failed node's error file and fix what it names. `condor_submit_dag FILE.dag`, run again by the DAG's "
    "owner, finds the rescue file and runs only the nodes that are left.",
    ("condor_q -all -dag -nobatch",),
)
UNKNOWN_ERROR = Fault(
    "unknown_error",
    WARNING,
    "A daemon keeps logging an error that the exporter does not know.",
    "Lines that are worded as errors match no known message, harmless or not. They are grouped by their shape, with "
    "numbers, paths and addresses masked.",
    "Not known.",
    "Read the lines before the first one in its log, and look up its words in HTCondor's manual or mailing list.",
    (EXPLAIN,),
    threshold=10,
    floor=3,
    causes=("master_died", "crash_loop", "crash", "fatal_error", "dag_failed"),
)

DAEMON_FAULTS: tuple[Fault, ...] = (
    MASTER_DIED,
    MASTER_SILENT,
    CRASH_LOOP,
    CRASH,
    DAEMON_DOWN,
    START_FAILED,
    FROZEN,
    NEGOTIATION_STALLED,
    FATAL_ERROR,
    CRASH_DUMP,
    STARTER_DEATH,
    STUCK_SLOTS,
    GRID_RESOURCE_DOWN,
    DAG_FAILED,
    UNKNOWN_ERROR,
    *ERROR_FAULTS,
)
