"""Messages that are worded as errors and match no rule, less those that healthy pools log."""

import re

from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.disk_messages import FULL_DISK, full_disk
from htcondor_exporter.parsing.rule import ANY, Rule

_WORDS = (
    "ERROR|Error|error|FATAL|Fatal|WARNING|Warning|FAILED|Failed|failed|Failure|Invalid|Unable to|unable to|"
    "Cannot|cannot|Can't|can't|Couldn't|couldn't|Could not|could not"
)
# Its telling word comes third. It is spelt out, since the grammar is quick only with literal starts.
_ACCEPT_FAILED = r"DaemonCore: accept\(\) failed"
# Harmless, and logged for nearly every job. No rule is tried on a message that starts with one of these.
ROUTINE = (
    r"Process exited, pid=\d++, status=(?!127\b)",
    r"Failed to (?:write ToE tag|send job exit status to shadow)",
    r"Failed to open '[^'\n]*\.update\.ad",
    r"(?:slot[^ ]*+ |)Could not read job ClassAd update from starter",
    r"error unregistering pid",
    r"RPC error: disconnected from shadow",
    r"ReliSock::put_file",
)
# Each is the start of a message, or of what follows its first word.
_HARMLESS = (
    *ROUTINE,
    # Probes at start-up for what a host need not have.
    r"WARNING: (?:Condor is running on a loopback|Initializing plugins returned: )",
    r"Cannot determine rotationality",
    r'Failed to insert "condor_power_state',
    r"ioctl\(SIOC",
    r"DockerAPI::detect\(\)",
    r"JavaDetect: ",
    r"Failed to execute .*condor_shadow\.(?:std|pvm)",
    r"my_popenv: Failed to exec (?:[^ ]*java|in child|[^ ]*condor_shadow\.)",
    r"FILETRANSFER: (?:[Ff]ailed to execute|failed to add plugin|Failed to insert)",
    r"SharedPortEndpoint: failed to open ",
    r"Warning: failed to get attribute DAG",
    r"Warning: (?:Submit cycle elapsed|ProcessId not confirmed|category [^ ]*+ has no assigned nodes)",
    r"Cannot open [^ ]*/config\.d: No such file",
    r"Did not tune kernel|Error: Failed to get Linux process capab|Unable to open oom_(?:score_|)adj",
    r"Cannot (?:chown docker image cache|open /proc/self/cgroup|create unix domain socket for \w+ ssh_to_job)",
    r"(?:ERROR: |)(?:Can't|Cannot) send email|Failed to (?:access email program|launch mailer)",
    # A CE has no negotiator, and logs this at each submission.
    r"Can't find address for negotiator",
    # Notices of settings that still work.
    r"WARNING: (?:[^ ]*+ (?:is|are) deprecated|The use of \w+_CRON_NAME|JOB_ROUTER_DEFAULTS |benchmark job list)",
    r"WARNING: (?:[^ ,]*+, ){1,3}[^ ]*+ are deprecated",
    r"Warning: Resetting COLLECTOR_QUERY_WORKERS_RESERVE",
    # A program wrote to its standard error, or a job's own expression had no value.
    r"Warning, hook ",
    r"Failed to (?:evaluate [^ ]*+ (?:as an integer|expression\.)|optimize (?:machine|job) ad )",
    # The collector and the negotiator see ads a moment after they changed.
    r"WARNING: (?:expired|removed|invalidated) \d+ private ads",
    r"Failed to merge update for ",
    r"Could not lookup (?:state|remote user|remote activity)",
    r"Warning: duplicate key [^ ]*+ detected while loading private claim",
    # Races at the start or end of every job.
    r"Error file: ",
    r"Failed to (?:open \.job\.ad|rename update ad|vacate job \(starter|send STARTER_VACATE_JOB)",
    r"RemoteResource::killStarter\(\): ",
    r"check_recovery_file: ",
    r"Error: problem finding resource",
    r"error getting family usage|error polling family usage",
    r"Warning: (?:got matched twice|starter exited while in unexpected state|Job [^ ]*+ is marked dirty)",
    r"Failed to (?:inspect \(for removal\)|remove) container",
    r"Cannot (?:open|stat) file [^ ]*+ for (?:stat / |)peeking",
    r"ProcFamilyDirectCgroupV\d(?: error removing|::(?:get_usage|trimCgroupTree|signal_process|has_been_oom))",
    r"Can't (?:connect to /var/run/docker\.sock|send request to docker server)",
    # A peer hung up, as tools and port scanners do. What follows from it has a message of its own.
    r"DaemonCore: Can't receive command request",
    r"condor_(?:read|write)\(\)",
    r"Buf::(?:read|write)\(\)",
    r"IO: Failed to read packet header",
    r"i/o error result is",
    r"SECMAN: (?:Failed to read resume session|failed to (?:end classad|create non-negotiated|send))",
    r"SharedPortServer: failed to connect",
    r"Failed to request a new token: DAEMON:1:failed to start command",
    r"Failed to (?:prefetch resource request|send RESCHEDULE|send starter error string)",
    r"Failed to (?:receive (?:query|invalidation) on|read ChildAlive packet)|Error flushing CEDAR socket",
    r"Failed to send (?:RELEASE_CLAIM|DEACTIVATE_CLAIM\w*+) to ",
    # Whoever wanted the process goes on to say which it was.
    r"Create_Process: Cannot access specified executable ",
    # Parts of a job's failure, which the job's own records tell.
    r"Do(?:Up|Down)load: ",
    r"get_file\(\): ",
    r"ReliSock::get_file",
    r"Failed to (?:transfer files|start job, exiting|initialize JobInfoCommunicator)",
    r"Unable to start job\.",
    r"(?:JobExit|JIC::transferOutput)\(\) failed",
    r"ERROR: Shadow exited with",
    r"Reconnect FAILED",
    r"locateStarter\(\): ",
    r"Cannot access initial working directory ",
)
_MARKED = re.compile(r"(?:[^ ]*+ )??(?:ERROR|FATAL)\b")


def _unknown(origin: ev.Origin, message: str) -> ev.Event | None:
    if FULL_DISK in message and full_disk(origin, message):
        return None
    return ev.UnknownError(origin, message, bool(_MARKED.match(message)))


UNKNOWN_RULE = Rule(
    ANY,
    rf"(?=(?:[^ \n]*+ |)(?:{_WORDS}|{_ACCEPT_FAILED})\b)(?!(?:[^ \n]*+ |)(?:{'|'.join(_HARMLESS)}))(.*)",
    _unknown,
    "ERROR: the flux capacitor at 192.0.2.9 gave 88",
)
