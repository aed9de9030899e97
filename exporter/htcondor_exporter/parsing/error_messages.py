"""The error messages that are known. Each kind has its words in `faults/error_faults.py`."""

from collections.abc import Callable

from htcondor_exporter.condor.lognames import CREDMON, DAGMAN, MASTER, NEGOTIATOR, SCHEDD, SHADOW, STARTD, STARTER
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.daemon_messages import GRIDMANAGER, LONG_LIVED
from htcondor_exporter.parsing.disk_messages import FULL_DISK as FULL_DISK
from htcondor_exporter.parsing.disk_messages import full_disk as full_disk
from htcondor_exporter.parsing.peers import host_of
from htcondor_exporter.parsing.rule import ANY, JOB, N, Rule
from htcondor_exporter.parsing.unknown_messages import UNKNOWN_RULE
from htcondor_exporter.patterns import lazy

_NODE = (STARTD, STARTER)
_QUEUE_CLIENTS = (SHADOW, GRIDMANAGER, DAGMAN, "job_router")
_SLOT = r"(?:[\w.\[\]-]{1,100}+: |)"
_WORD = r"[^ \n]{1,500}+"
_SETTING = r"[A-Za-z][\w.]{0,63}+"
_PROCD_CALLS = """continue_family get_usage kill_family register_subfamily signal_process snapshot suspend_family
track_family_via_cgroup unregister_subfamily"""
_URL = lazy(r"URL(?: file)? ?[=:] ?(\w{1,20}://[^\s?)|]{1,300})")
_PLUGIN_ERROR = lazy(r"\|Error: (.{1,300}?)(?: \( ?URL|\||$)")
_HTTP_STATUS = lazy(r"(?:returned error:?|[Ss]tatus(?: code)?:?|HTTP(?:/[\d.]{1,3})?) ([45])\d\d\b")
_HUNG_UP = lazy(r"(?:Connection refused|No such file or directory) \((?:err=)?\d+\)$")
_LOCAL_DAEMON = lazy(r"schedd|collector|startd|negotiator|master|credd")


def _error(
    kind: str,
    logs: tuple[str, ...],
    pattern: str,
    sample: str,
    groups: str = "",
    *,
    variant: str = "",
    prefix: str = "",
    echo: bool = False,
) -> Rule:
    """`groups` says what each group of the pattern is: `about`, `detail`, or a `peer` whose host it is about."""
    names = groups.split()

    def build(origin: ev.Origin, *values: str | None) -> ev.Event:
        found = {name: value for name, value in zip(names, values, strict=True) if value}
        about = host_of(found["peer"]) if "peer" in found else found.get("about", "")
        return ev.KnownError(origin, kind, prefix + about, found.get("detail", ""), variant, echo)

    return Rule(logs, pattern, build, sample)


def _rows(kind: str, logs: tuple[str, ...]) -> Callable[..., Rule]:
    return lambda *row, **more: _error(kind, logs, *row, **more)


def _plugin_failed(origin: ev.Origin, text: str) -> ev.Event:
    url, why = _URL.search(text[:2000]), _PLUGIN_ERROR.search(text[:2000])
    detail = why[1] if why else text.partition("|")[0]
    status = _HTTP_STATUS.search(detail[:300])
    variant = f"http_{status[1]}xx" if status else ""
    return ev.KnownError(origin, "transfer_plugin", url[1] if url else "", detail, variant, echo=True)


def _timed_out(origin: ev.Origin, local: str | None, peer: str, rest: str) -> ev.Event:
    if local or (origin.daemon, peer) == (SHADOW, SCHEDD):
        return ev.PeerSilent(origin, peer, "localhost")
    # The negotiator names a schedd by its submitter.
    return ev.PeerSilent(origin, peer, "" if (origin.daemon, peer) == (NEGOTIATOR, SCHEDD) else host_of(rest))


def _port_busy(origin: ev.Origin, socket: str, rest: str) -> ev.Event | None:
    """HTCondor also says "busy" of a daemon that is not running, or a starter that has just ended."""
    if _HUNG_UP.search(rest.rstrip()[-80:]) and "temporarily unavailable" not in rest:
        return None
    daemon = _LOCAL_DAEMON.match(socket)
    return ev.KnownError(origin, "shared_port_busy", daemon[0] if daemon else "")


_config = _rows("bad_config", LONG_LIVED)
_CONFIGURATION = (
    _config(
        rf"Invalid expression ({_SETTING}): (.*)", "Invalid expression START: '(Owner == \"alice\"'", "about detail"
    ),
    _config(
        rf"WARNING: ignoring invalid ({_SETTING}) expression : (.*)",
        "WARNING: ignoring invalid SYSTEM_PERIODIC_HOLD expression : (a",
        "about detail",
    ),
    _config(
        r"(?:ERROR: Failed to parse|Failed to parse|Error parsing) ([A-Z][A-Z\d_]{3,63}+) expression",
        "Failed to parse SYSTEM_ON_VACATE_COOL_DOWN expression, ignoring it.",
        "about",
    ),
    _config(
        r"(CURB_MATCHMAKING|TransferQueueUserExpr) is set to an invalid expression: (.*)",
        "CURB_MATCHMAKING is set to an invalid expression: (a",
        "about detail",
    ),
    _config(
        r"(JOB_TRANSFORM_\w{1,40}+) ((?:macro|classad) .*)",
        "JOB_TRANSFORM_Site macro stream malformed, ignoring. (err=-1) no such command",
        "about detail",
    ),
    _config(
        r"Unable to parse submit requirement (?:reason |)(\w{1,64}+)",
        "Unable to parse submit requirement MinMemory, ignoring.",
        "about",
        prefix="SUBMIT_REQUIREMENT_",
    ),
    _config(
        r"Ignoring route entry in (JOB_ROUTER_ROUTE_\w{1,40}+)",
        "Ignoring route entry in JOB_ROUTER_ROUTE_Slurm",
        "about",
    ),
    _config(
        rf"invalid configuration : ({_SETTING})=",
        "invalid configuration : STARTD_DETECT_GPUS=yes  see the manual for correct usage",
        "about",
    ),
    _config(
        rf"Warning: Configuration file sets '({_SETTING})=",
        "Warning: Configuration file sets 'COLLECTOR_HOST=:9618'.  This does not look like a valid host name",
        "about",
    ),
    _error(
        "bad_config",
        (MASTER,),
        r"[A-Z_\d]{1,40}+ is in the (DAEMON_LIST) parameter, but (.*)",
        "SHEDD is in the DAEMON_LIST parameter, but there is no executable path for it defined in the config files!",
        "about detail",
    ),
    _error(
        "bad_config",
        (STARTD,),
        r"(?:ERROR: Bad description of|Can't parse attribute [^ \n]++ in description of|Unknown attribute [^ \n]++ in)"
        r" slot type (\d{1,4})",
        'Can\'t parse attribute "cpu" in description of slot type 1',
        "about",
        prefix="SLOT_TYPE_",
    ),
)

_procd = _rows("procd", ANY)
_resources = _rows("out_of_resources", ANY)
_HOST = (
    _procd(
        r"ProcFamilyClient: failed|"
        + "".join(f"{call}: ProcD communication error|" for call in _PROCD_CALLS.split())
        + r"error writing to named pipe|ProcD has failed",
        "ProcFamilyClient: failed to start connection with ProcD",
    ),
    _procd(
        r"ProcFamilyClient: error|LocalClient: error|recover_from_procd_error: |error opening [^ \n]*procd_pipe",
        "recover_from_procd_error: error initializing ProcFamilyClient",
        echo=True,
    ),
    _error(
        "slow_dns",
        ANY,
        r"WARNING: Saw slow DNS query, which may impact entire system: \w{1,20}\(([^)\n]{0,255}+)\) took ",
        "WARNING: Saw slow DNS query, which may impact entire system: getaddrinfo(ep1) took 20.000000 seconds.",
        "about",
    ),
    _resources(
        r"(\*\*\*\* PANIC -- OUT OF FILE DESCRIPTORS|file descriptor safety level exceeded)",
        "**** PANIC -- OUT OF FILE DESCRIPTORS at line 227 in reli_sock.cpp",
        "detail",
    ),
    _resources(
        r"Create_Thread: fork\(\) failed|Create Process: fork\(\) |ForkWorker::Fork: Fork failed|IO: Out of memory",
        "Create_Thread: fork() failed: Cannot allocate memory (12)",
    ),
    _error(
        "clock_jump",
        (MASTER,),
        r"The system clock(?:ed)? (jumped -?\d+ seconds)",
        "The system clock jumped 7200 seconds unexpectedly. Restarting all daemons",
        "detail",
    ),
    _error(
        "hung_child", ANY, rf"ERROR: Child pid {N} appears hung", "ERROR: Child pid 13 appears hung! Killing it hard."
    ),
    _error(
        "log_rotation",
        ANY,
        r"WARNING: Failed to rotate old log",
        "WARNING: Failed to rotate old log into file C:\\condor\\log\\ShadowLog.old!",
    ),
    _error(
        "windows_account",
        ANY,
        r"dynuser(?:::\w++(?:\(\))?)?:? .*?(?:[Ff]ailed|[Uu]nable|[Ee]rror)",
        "dynuser: LsaRemoveAccountRights Failed winerr=87l",
    ),
    _error(
        "windows_acl",
        ANY,
        r"perm:.*?(?:failed|Unable to)",
        "perm::set_acls(C:\\condor\\spool\\1): Unable to set file ACL(err=6).",
    ),
)

_key = _rows("host_credential", ANY)
_login = _rows("authentication", ANY)
_denied = _rows("permission_denied", ANY)
_SECURITY = (
    _key(
        r"(SSL Auth: Error loading (?:private key|certificate|CA file).*)",
        "SSL Auth: Error loading private key from file",
        "detail",
    ),
    _key(
        r"SSL Auth: Error (?:initializing server security|creating SSL) context",
        "SSL Auth: Error initializing server security context",
        echo=True,
    ),
    _key(
        r"(Not trying SSL auth because server \w+ \(([^)\n]*+)\) is not readable by HTCondor: Permission denied)",
        "Not trying SSL auth because server key (/etc/condor/hostkey.pem) is not readable by HTCondor: "
        "Permission denied.",
        "detail about",
    ),
    _key(
        r"(?:WARNING: |)(Failed to (?:read|create \w+) token signing key.*)",
        "Failed to read token signing key POOL: Permission denied",
        "detail",
    ),
    _login(
        rf"DC_AUTHENTICATE: required authentication of ({_WORD}) failed:? ?(.*)",
        "DC_AUTHENTICATE: required authentication of 192.0.2.9 failed: AUTHENTICATE:1003:Failed",
        "peer detail",
    ),
    _login(
        rf"DC_AUTHENTICATE: authentication of ({_WORD}) (did not result in a valid mapped user name)",
        "DC_AUTHENTICATE: authentication of <192.0.2.20:40000> did not result in a valid mapped user name, which "
        "is required for this command (1112 QMGMT_WRITE_CMD), so aborting.",
        "peer detail",
    ),
    _login(r"DC_AUTHENTICATE: authenticate failed", "DC_AUTHENTICATE: authenticate failed"),
    _login(
        r"DC_AUTHENTICATE: (Unable to reconcile)!",
        "DC_AUTHENTICATE: Unable to reconcile!",
        "detail",
    ),
    _login(
        r"DC_AUTHENTICATE: reason for authentication failure: (.*)",
        "DC_AUTHENTICATE: reason for authentication failure: AUTHENTICATE:1003:Failed to authenticate with any method",
        "detail",
        echo=True,
    ),
    _login(
        r"(Failed to map SCITOKENS authenticated identity .*?), failing",
        "Failed to map SCITOKENS authenticated identity 'https://issuer.example.org,7', failing authentication",
        "detail",
        echo=True,
    ),
    _login(
        r"SECMAN: required authentication with (.{1,600}?) failed",
        "SECMAN: required authentication with collector cm.example.org failed, so aborting command UPDATE_STARTD_AD.",
        "peer",
        variant="refused",
    ),
    _login(
        r"ERROR: (AUTHENTICATE:\d+:.*|SECMAN:2005:Protocol Error: No auth methods)",
        "ERROR: AUTHENTICATE:1003:Failed to authenticate with any method",
        "detail",
        variant="refused",
        echo=True,
    ),
    _denied(
        rf"DC_AUTHENTICATE: authentication of ({_WORD}) was successful but resulted in "
        r"(a limited authorization which did not include this command \([^)\n]*+\))",
        "DC_AUTHENTICATE: authentication of <192.0.2.9:4000> was successful but resulted in a limited authorization "
        "which did not include this command (1112 QMGMT_WRITE_CMD), so aborting.",
        "peer detail",
        variant="scope",
    ),
    _denied(
        rf"(?:DaemonCore: |)PERMISSION DENIED ((?:to|for) .{{1,300}}? from host ({_WORD})(?: [^:\n]{{0,200}}+|))",
        "PERMISSION DENIED to unauthenticated@unmapped from host 192.0.2.9 for command 1112 (QMGMT_WRITE_CMD), "
        "access level WRITE: reason: no match",
        "detail peer",
    ),
    _denied(r"PERMISSION DENIED |DaemonCore: PERMISSION DENIED ", "PERMISSION DENIED for 421"),
    _denied(
        r'SECMAN: FAILED: (Received "DENIED" from server.*)',
        'SECMAN: FAILED: Received "DENIED" from server for user condor@ep1 using method IDTOKENS.',
        "detail",
        variant="refused",
    ),
    _denied(
        r'ERROR: SECMAN:2010:(Received "DENIED" from server.*)',
        'ERROR: SECMAN:2010:Received "DENIED" from server for user condor@ep1 using method IDTOKENS.',
        "detail",
        variant="refused",
        echo=True,
    ),
)

_collector = _rows("collector_unreachable", LONG_LIVED)
_ccb = _rows("ccb", ANY)
_skipped = _rows("submitter_skipped", (NEGOTIATOR,))
_NETWORK = (
    Rule(
        LONG_LIVED,
        r"ERROR: SECMAN:2004:Server rejected our session id",
        ev.SessionRejected,
        "ERROR: SECMAN:2004:Server rejected our session id",
        evidence=False,
    ),
    _collector(
        r"ERROR: SECMAN:\d+:TCP (?:auth )?connection to (collector .{1,600}?) failed",
        "ERROR: SECMAN:2003:TCP connection to collector cm1.example.org:9618 failed.",
        "peer",
    ),
    _collector(
        r"Failed to (?:start non-blocking|send non-blocking|send) update to (.*)",
        "Failed to start non-blocking update to <192.0.2.1:9618>.",
        "peer",
        echo=True,
    ),
    _collector(
        r"(Can't resolve) collector ([^;\n]*+); skipping",
        "Can't resolve collector cm1.example.org; skipping update",
        "detail peer",
    ),
    _collector(
        r"Skipping update to collector (.{1,600}?) which has (timed out)",
        "Skipping update to collector cm1.example.org which has timed out in the past",
        "peer detail",
    ),
    _collector(
        r"Failing attempt to update or invalidate collector ad because of [^(\n]*+\((probably an unresolved hostname)"
        r"; daemon name is '([^'\n]*+)'",
        "Failing attempt to update or invalidate collector ad because of missing daemon address (probably an "
        "unresolved hostname; daemon name is 'cm1.example.org').",
        "detail peer",
    ),
    _collector(
        r"Couldn't fetch ads: |Error sending update to collector|Warning: Collector information was not found",
        "Couldn't fetch ads: communication error",
        echo=True,
    ),
    _ccb(
        rf"CCBListener: (?:connection to CCB server ({_WORD}) failed|failed to receive message from CCB server (.*))",
        "CCBListener: connection to CCB server cm1.example.org:9618 failed; will try to reconnect in 60 seconds.",
        "peer peer",
        echo=True,
    ),
    _ccb(
        r"CCBListener: (failed to create reversed connection|no activity from CCB server)",
        "CCBListener: failed to create reversed connection for request id 7 to <192.0.2.1:9618>: failed to connect",
        "detail",
    ),
    _ccb(
        r"CCBClient: (?:deadline expired for reverse|no more CCB servers to try for requesting reversed) "
        r"connection to ([^;\n]*+)",
        "CCBClient: no more CCB servers to try for requesting reversed connection to startd slot1@ep1; giving up.",
        "peer",
        echo=True,
    ),
    _ccb(
        rf"CCBClient: received failure message from CCB server ((?:collector |){_WORD})",
        "CCBClient: received failure message from CCB server collector cm1:9618 in response to request",
        "peer",
    ),
    Rule(
        ("shared_port",),
        r"SharedPortServer: server was busy, failed to connect (?:to |)([\w.-]{1,100}+)(.*)",
        _port_busy,
        "SharedPortServer: server was busy, failed to connect to schedd_1 as requested by TOOL: "
        "Resource temporarily unavailable (err=11)",
    ),
    Rule(
        ANY,
        r"condor_(?:read\(\): timeout reading \d+ bytes from|write\(\): timed out writing \d+ bytes to) "
        r"(local |)(schedd|collector|startd|negotiator|master|credd)\b(.*)",
        _timed_out,
        "condor_read(): timeout reading 5 bytes from collector at <192.0.2.1:9618>.",
    ),
    # A shadow names its schedd, so a bare address is its node's.
    _error(
        "peer_timeout",
        (SHADOW,),
        r"condor_read\(\): timeout reading \d+ bytes from (<.*)",
        "condor_read(): timeout reading 5 bytes from <192.0.2.7:9618>.",
        "peer",
        variant=STARTD,
    ),
    Rule(
        (SCHEDD,),
        r"Timed out requesting claim (.*)",
        lambda o, claim: ev.PeerSilent(o, STARTD, host_of(claim)),
        "Timed out requesting claim slot1@ep1.example.org <192.0.2.7:9618> for alice after REQUEST_CLAIM_TIMEOUT=1800",
    ),
    _skipped(
        rf"Failed to send (?:NEGOTIATE command|submitterName/eom) to {_WORD} \((.*)",
        "Failed to send NEGOTIATE command to alice@example.org (<192.0.2.1:9618>)",
        "peer",
    ),
    _skipped(
        r"Failed to connect to (?:[^ \n]++ \((<.*)|)",
        "Failed to connect to alice@example.org (<192.0.2.1:9618>)",
        "peer",
    ),
    _skipped(r"Error: Ignoring submitter for this", "Error: Ignoring submitter for this cycle", echo=True),
    _error(
        "connection",
        ANY,
        r"ERROR: SECMAN:\d+:(?:TCP connection to (.{1,600}?) failed|(.*))",
        "ERROR: SECMAN:2007:Failed to read resume session response classad from server.",
        "peer detail",
    ),
)

_queue = _rows("job_queue_update", _QUEUE_CLIENTS)
_limit = _rows("job_limit", (SCHEDD,))
_dagman = _rows("dagman_died", (SCHEDD,))
_submit = _rows("dag_submit", (DAGMAN,))
_grid = _rows("gridmanager", (SCHEDD, GRIDMANAGER))
_credmon = _rows("credmon", (SCHEDD, SHADOW, STARTER, "credd", MASTER))
_ACCESS_POINT = (
    _error("spooling", (SCHEDD,), r"ERROR - Staging of job files failed", "ERROR - Staging of job files failed!"),
    _error(
        "shadow_start",
        (SCHEDD,),
        r"spawnJobHandlerRaw: CreateProcess\(([^,\n]{1,500}+), condor_shadow ",
        "spawnJobHandlerRaw: CreateProcess(/usr/sbin/condor_shadow, condor_shadow 2.0 <192.0.2.1:9618> -) failed",
        "about",
    ),
    _error(
        "accounting_corrupt",
        (NEGOTIATOR,),
        r"WARNING: Encountered corrupt log record",
        "WARNING: Encountered corrupt log record 151 (byte offset 7968)",
    ),
    _error(
        "job_queue_corrupt",
        (SCHEDD,),
        r"WARNING: Encountered corrupt log record",
        "WARNING: Encountered corrupt log record 654 (byte offset 5046225)",
    ),
    _queue(
        r"(?:Can't connect to|WARNING: failed to connect to|ERROR: Failed to connect to local) queue manager:? (.*)",
        "Can't connect to queue manager: SECMAN:2007:Failed to read resume session response classad from server.",
        "detail",
    ),
    _queue(
        r"Failed to perform final update to job queue|Failed to update job queue|Can't find address of queue manager"
        r"|QmgrJobUpdater::updateAttr: failed|Maximum number of job cleanup retry attempts",
        "Failed to perform final update to job queue!",
        echo=True,
    ),
    _error(
        "user_log",
        (SCHEDD, SHADOW, GRIDMANAGER, "job_router"),
        r'WriteUserLog::initialize: safe_open_wrapper\("(.*)"\) failed',
        'WriteUserLog::initialize: safe_open_wrapper("/home/alice/job.log") failed - errno 13 (Permission denied)',
        "about",
    ),
    _error(
        "user_log",
        (SCHEDD, SHADOW, GRIDMANAGER, "job_router"),
        r"WriteUserLog::initialize: failed to open|WARNING:? WriteUserLog::(?:writeEvent|openGlobalLog failed to obt)"
        r"|Unable to log ULOG_",
        "WARNING: WriteUserLog::writeEvent user doWriteEvent() failed on normal log /home/alice/job.log!",
        echo=True,
    ),
    _error("cool_down", (SCHEDD,), rf"Putting job ({JOB}) in cool down", "Putting job 1.0 in cool down.", "about"),
    _error(
        "claim_given_up",
        (SCHEDD,),
        r"Match for (?:cluster |)([\d.]{1,40}+) has had \d+ shadow exceptions",
        "Match for 1.0 has had 5 shadow exceptions, relinquishing.",
        "about",
    ),
    _limit(r"Reached (MAX_JOBS_RUNNING)", "Reached MAX_JOBS_RUNNING: no more can run", "about"),
    _limit(
        r"New(?:Cluster|Proc)\(\): (MAX_JOBS_\w{1,20}+) exceeded",
        "NewProc(): MAX_JOBS_PER_OWNER exceeded for alice, submit failed.  Current total is 10.  Limit is 10.",
        "about",
    ),
    _limit(r"(Swap space (?:estimate reached|exhausted))", "Swap space exhausted! No more jobs can be run!", "detail"),
    _dagman(
        rf"scheduler universe job \(({JOB})\) pid {N} (died with .*)",
        "scheduler universe job (2.0) pid 9 died with signal 9 (Killed)",
        "about detail",
    ),
    _dagman(
        rf"Scheduler universe job pid {N} (killed because it was hung)",
        "Scheduler universe job pid 9 killed because it was hung - will restart",
        "detail",
    ),
    _submit(
        r"ERROR(?: \(-?\d+\)|): Failed to run condor_submit for node ([^ :\n]{1,200}+)",
        "ERROR: Failed to run condor_submit for node prepare with status 1",
        "about",
    ),
    _submit(
        r"Failed to submit job ([^ :\n]{1,200}+): (.*)",
        "Failed to submit job prepare: Can't open file n.sub",
        "about detail",
    ),
    _submit(
        r"(?:ERROR: submit attempt failed, errno=\d+|could not open submit file :) (.*)",
        "could not open submit file : n.sub - can't open file n.sub: No such file or directory",
        "detail",
        echo=True,
    ),
    _submit(
        r"ERROR: submit attempt failed|Job submit try \d+/\d+ failed|(?:Job|Node) submit failed after",
        "Job submit try 1/6 failed, will try again in >= 1 second.",
        echo=True,
    ),
    _grid(
        rf"condor_gridmanager \(PID {N}, user ([^)\n]*+)\) (exited (?!with return code 0\b)[^.\n]*+)",
        "condor_gridmanager (PID 9, user alice) exited with return code 4.",
        "about detail",
    ),
    _grid(
        r"(GAHP command '\w+' failed.*|GAHP: Failed to .*|StartOrFindGManager: .*|The gridmanager had a problem .*)",
        "GAHP command 'CONDOR_JOB_SUBMIT' failed",
        "detail",
    ),
    _credmon(
        r"(CREDMON: credmon failed .*|failed to signal \w+ credmon|could not find local CredD)",
        "CREDMON: credmon failed to produce file : /var/lib/condor/oauth_credentials/alice/scitokens.use",
        "detail",
    ),
    _credmon(
        r"(?:OAuth|Kerberos|Password) (User credentials not up-to-date)\.  Will wait up to (?:10|0) more",
        "OAuth User credentials not up-to-date.  Will wait up to 10 more seconds.",
        "detail",
    ),
    _credmon(
        r"(CONDOR_getcreds: ERROR .*|getUser\w+ failed to get KRB cred.*|check_creds: ERROR: .*"
        r"|Failed to query OAuth from the CredD|ERROR: Bad or missing credential .*)",
        "CONDOR_getcreds: ERROR reading contents of /var/lib/condor/oauth_credentials/alice/scitokens.use",
        "detail",
    ),
    _error(
        "credmon",
        (CREDMON,),
        r"(?:[^ \n]*+ |)((?:Could not|Failed to|Fatal error|Read of access token from|HTTP status failure"
        r"|\w++ missing (?:from|in)|No \w++ refresh token|Token issuer [^ ]++ failed) .*)",
        "Failed to refresh scitokens tokens for user alice",
        "detail",
        variant="own",
        echo=True,
    ),
    _error(
        "job_router",
        ("job_router",),
        r"JobRouter failure \((?:[^)\n]{0,200}?route=([^),\n]{1,100}+)|)[^)\n]*+\): (.*)",
        "JobRouter failure (src=7.0,route=Slurm): failed to submit job",
        "about detail",
    ),
    _error(
        "job_router",
        ("job_router",),
        r"JobRouter (CONFIGURATION ERROR: .*)",
        "JobRouter CONFIGURATION ERROR: Missing GridResource in job route.",
        "detail",
    ),
)

_scratch = _rows("scratch_dir", _NODE)
_lvm = _rows("lvm", _NODE)
_cgroup = _rows("cgroup", _NODE)
_singularity = _rows("singularity", (STARTER,))
_docker = _rows("docker", _NODE)
_exec = _rows("job_exec", (STARTER,))
_plugin = _rows("transfer_plugin", (STARTER, SHADOW))
_hook = _rows("hook", (*_NODE, SCHEDD, SHADOW, "job_router"))
_lease = _rows("lease_expired", _NODE)
_EXECUTE_NODE = (
    _scratch(
        r"couldn't (?:create dir|chown dir|move to) (.*): ([^:\n]*+)(?=\n)",
        "couldn't create dir /var/lib/condor/execute/dir_7: Read-only file system",
        "about detail",
    ),
    _scratch(
        r"(Failed to create scratch directory|UNABLE TO SET PERMISSIONS ON EXECUTE DIRECTORY"
        r"|Could not encrypt execute directory|Scratch execute directory disappeared)",
        "Scratch execute directory disappeared unexpectedly, declining to put job on hold.",
        "detail",
    ),
    _lvm(
        r"(Failed to (?:setup LVM filesystem|create (?:LVM|new LV) |delete logical volume|cleanup (?:LV|volume manager)"
        r"|get LVM pool size|allocate loopback device|list logical volumes|poll managed volume).*)",
        "Failed to setup LVM filesystem for job: insufficient free space",
        "detail",
    ),
    _lvm(
        r"(Last chance cleanup of LV .*|Errors when cleaning up starter LV.*"
        r"|Error: Failed to (?:get volume|list logi).*|ERROR: Underlying thin pool is out of space"
        r"|WARNING: Thin pool used by startd .*)",
        "ERROR: Underlying thin pool is out of space and not recovering; evicting this job but not holding it.",
        "detail",
    ),
    _error(
        "slot_broken",
        (STARTD,),
        r"(?:([\w.-]{1,64}+)[\[\d.\]]*+: |)Starter exit code: \d+ which is SlotBrokenCode=\d+ Reason=(.*)",
        "slot1_1: Starter exit code: 15 which is SlotBrokenCode=5 Reason=Could not clean up Logical Volume",
        "about detail",
    ),
    _error(
        "slot_broken",
        (STARTD,),
        r"ERROR: (Can't allocate .*)",
        "ERROR: Can't allocate 3rd slot of type 1",
        "detail",
    ),
    _cgroup(
        r"(Cannot mkdir [^,\n]*+, failing to use cgroups|Error (?:setting cgroup|chown'ing cgroup|writing procid"
        r"|enabling per-cgroup).*|Create_Process: error tracking family with root \d+ via cgroup.*)",
        "Cannot mkdir /sys/fs/cgroup/htcondor, failing to use cgroups",
        "detail",
        echo=True,
    ),
    _singularity(
        r"(Singularity enabled but setup failed|Singularity job has been requested but .*|SINGULARITY is undefined"
        r"|Non zero return code \d+ from singularity test.*|Error running singularity test job: .*)",
        "Singularity enabled but setup failed; failing job.",
        "detail",
        echo=True,
    ),
    _docker(
        r"(DockerAPI::(?:rm returned docker_hung|createContainer\(.* failed).*|Declaring a hung docker"
        r"|Docker (?:is not responding|test container ran incorrectly)|Failed to launch Docker universe job.*"
        r"|Error running docker job: .*|Aborting DockerProc::StartJob: .*)",
        "DockerAPI::rm returned docker_hung. Taking Docker universe offline",
        "detail",
        echo=True,
    ),
    _error(
        "container_image",
        (STARTER,),
        r"(Cannot pull image .*|Singularity support was requested but unable to determine the image)",
        "Cannot pull image example/app:7",
        "detail",
        echo=True,
    ),
    _error(
        "node_out_of_memory",
        (STARTER,),
        r"Evicting job because system is out of memory",
        "Evicting job because system is out of memory, even though the job is below requested memory: Usage is 10 Mb",
    ),
    _error(
        "job_out_of_memory",
        (STARTER,),
        r"Job was held due to OOM event: (.*)",
        "Job was held due to OOM event: Job has gone over cgroup memory limit of 128 megabytes.",
        "detail",
    ),
    _error(
        "job_wrapper",
        (STARTER,),
        r"Cannot find/execute USER_JOB_WRAPPER file (.*)",
        "Cannot find/execute USER_JOB_WRAPPER file /opt/site/wrapper",
        "about",
    ),
    _exec(
        r"Create_Process\(([^,\n]*+),.*?, \.\.\.\) failed: (.*)",
        "Create_Process(/scratch/bad.sh,, ...) failed: (errno=8: 'Exec format error')",
        "about detail",
    ),
    _exec(
        r"Failed to open '(.*)' as standard \w+: (.*)",
        "Failed to open '/home/alice/out' as standard output: Permission denied (errno 13)",
        "about detail",
    ),
    Rule(
        (STARTER, SHADOW),
        r"FILETRANSFER: Multiple file download failed: (.*)",
        _plugin_failed,
        "FILETRANSFER: Multiple file download failed: FILETRANSFER:1:non-zero exit (1) from /usr/libexec/curl_plugin. "
        "|Error: The requested URL returned error: 503 ( URL file = http://origin.example.org/f )|",
    ),
    _plugin(
        rf"FILETRANSFER: plugin (?:{_WORD} |)((?:returned|exit_code) (?:-?[1-9]\d*+|0 exit_by_signal: 1)"
        r"|was killed after running for \d+ seconds)",
        "FILETRANSFER: plugin /usr/libexec/condor/curl_plugin: exit_code 1 exit_by_signal: 0 exit_signal: 0",
        "detail",
    ),
    _plugin(
        rf"FILETRANSFER: (plugin for type {_WORD} not found)",
        "FILETRANSFER: plugin for type osdf not found! (l=7000)",
        "detail",
        echo=True,
    ),
    _plugin(
        rf"FILETRANSFER: Test URL ({_WORD}) download failed by plugin (.*)",
        "FILETRANSFER: Test URL https://cache.example.org/t download failed by plugin /usr/libexec/p: timed out",
        "about detail",
    ),
    _hook(
        r"ERROR in \w*Hook\w+::\w+: (.*)",
        "ERROR in HookPrepareJobClient::hookExited: HOOK_PREPARE_JOB (/etc/prep) failed (exited with status 1)",
        "detail",
    ),
    _hook(
        r"CronJob: (?:Error running job '([^'\n]*+)'|'([^'\n]*+)' \(pid \d+\) (exit_status=[1-9]\d*+))",
        "CronJob: Error running job 'health'",
        "about about detail",
    ),
    _lease(
        rf"{_SLOT}State change: (claim lease expired)",
        "slot1_1: State change: claim lease expired (condor_schedd gone?), evicting claim",
        "detail",
    ),
    _lease(
        r"(No reconnect from shadow for \d+ seconds)",
        "No reconnect from shadow for 2400 seconds, aborting job execution!",
        "detail",
    ),
    _error(
        "claim_not_found",
        (STARTD,),
        r"Error: can't find resource with (?:capability|ClaimId)",
        "Error: can't find resource with ClaimId (<192.0.2.7:9618>#1700000000#1#...) for 443",
    ),
)

ERROR_RULES = (*_CONFIGURATION, *_HOST, *_SECURITY, *_NETWORK, *_ACCESS_POINT, *_EXECUTE_NODE, UNKNOWN_RULE)
