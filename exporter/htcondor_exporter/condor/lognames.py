"""Which log a file is, by its name or else by what it holds."""

import re

MASTER = "master"
SCHEDD = "schedd"
SHADOW = "shadow"
STARTD = "startd"
STARTER = "starter"
NEGOTIATOR = "negotiator"
XFER_STATS = "xfer_stats"
EVENTS = "events"
EPOCHS = "epoch_history"
DAGMAN = "dagman"
CREDMON = "credmon"
CORE = "core"
OTHER = "other"

FILE_NAMES = {
    MASTER: "MasterLog",
    SCHEDD: "SchedLog",
    SHADOW: "ShadowLog",
    STARTD: "StartLog",
    STARTER: "StarterLog",
    NEGOTIATOR: "NegotiatorLog",
    XFER_STATS: "XferStatsLog",
    EVENTS: "EventLog",
    EPOCHS: "epoch_history",
    "collector": "CollectorLog",
    "shared_port": "SharedPortLog",
    "credd": "CredLog",
    "defrag": "DefragLog",
    "gangliad": "GangliadLog",
    "gridmanager": "GridmanagerLog",
    "had": "HADLog",
    "job_router": "JobRouterLog",
    "kbdd": "KbdLog",
    "replication": "ReplicationLog",
    "rooster": "RoosterLog",
}
KINDS = (*FILE_NAMES, DAGMAN, CREDMON, CORE, OTHER)
# These tell of the same jobs, so they are read side by side in time order.
JOB_LOGS = (SHADOW, SCHEDD, EVENTS, EPOCHS)

_BY_NAME = {name.lower(): kind for kind, name in FILE_NAMES.items()} | {
    "scheddlog": SCHEDD,
    "startdlog": STARTD,
    "credmonoauthlog": CREDMON,
    "credmonkrblog": CREDMON,
    "credmonlog": CREDMON,
}
_NOT_FOLLOWED = re.compile(
    r"\.|(?:matchlog|proclog|toollog|scheddrestartreport|(?!epoch_history)\w*history|\w*auditlog|epeventlog"
    r"|dprintf_failure|job_queue|kerneltuning)\b"
    r"|.*\.(?:lock|swp|tar|tgz|tar\.gz|xz|bz2|zst|zip)$|.*~$"
)
_ROTATED = re.compile(r"(?i)(?:\.old|\.bak|\.\d{8}T\d{6}|-\d{8}(?:-?\d{2,10})?|\.(\d{1,4}))?(?:\.\d{1,2})??(?:\.gz)?$")
_JOB_STARTER_LOG = re.compile(r"(?i)starterlog(?:\.\d+\.\d+|\.\d{3,})$")

_BANNER = re.compile(r"\(CONDOR_([A-Z_]+)\) STARTING UP|\(condor_([A-Z_]+)\) (?:pid \d+ )?EXITING WITH")
# Messages that only one daemon writes, for a renamed log or an excerpt that has no banner.
_TELLTALES = (
    (SHADOW, r"\([\d?]+\.[\d?]+\) \(\d+(?:\)?>\(?\d+)?\): |Initializing an? \w+ shadow for job|Shadow\.V6"),
    (
        MASTER,
        r"Started (?:DaemonCore )?process \"|The \w+ \(pid \d+\) (?:died|exited|was killed)"
        r"|restarting \S.* in \d+ seconds|Sent SIG\w+ to \w+ \(pid|Sending obituary",
    ),
    (
        SCHEDD,
        r"Shadow pid \d+ |Putting job \S+ on hold|Job \S+ put on hold|Started shadow for|Negotiating for owner"
        r"|JobFilesWorkerThread|Staging of job files|SCHEDD at |schedd\.V6|job_queue\.log|corrupt log record",
    ),
    (
        STARTD,
        r"Changing (?:state|activity)|State change: |Starter pid \d+ |can't find resource with|dynuser: ",
    ),
    (
        STARTER,
        r"Process exited, pid=|Communicating with shadow|starter\.V6|Running job as user|All jobs have exited",
    ),
    (NEGOTIATOR, r"(?:Started|Finished) Negotiation Cycle"),
    (
        DAGMAN,
        r"DAG status: \d|Of \d+ nodes total|Aborting DAG|Rescue DAG|Event: ULOG_|Script of node |condor_dagman"
        r"|Node \S+ job proc \(|Node (?:Name|Status|return val): |Submitting (?:HT)?Condor Node|Retrying node ",
    ),
)
_TELLTALE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TELLTALES), re.IGNORECASE)
_XFER_STATS = re.compile(r"File Transfer (?:Upload|Download): JobId")
# Captures an event's number. Those from 100 on are a startd's own (STARTD_EVENTLOG), and tell of no job.
_EVENT = re.compile(
    r'(?m)^(\d{3}) \(-?\d+\.-?\d+\.-?\d+\) \d|<a n="EventTypeNumber">\s*(?:<i>(\d+))?|"EventTypeNumber"\s*:\s*(\d*)'
)
_EPOCH = re.compile(r"(?m)^\*\*\* (?:[A-Z]+ )?ClusterId=-?\d+ ProcId=-?\d+ RunInstanceId=")
_DAGMAN_NAME = re.compile(r"(?i)\.dagman\.out\b")
_CORE = re.compile(r"(?m)^Exception code: [0-9A-F]{8}")
_CORE_NAME = re.compile(r"(?i)core\.(\w+)\.win32")
_NAME_HINT = re.compile(r"(?i)master|sched|shadow|starter|startd|negotiator|collector")
_NATIVE_HEADER = re.compile(r"(?m)^\d\d?/\d\d?(?:/\d\d)? \d\d:\d\d:\d\d")


def split_rotation(name: str) -> tuple[str, int]:
    """The live log's name, and the N of a generation called `.N` (else 0)."""
    if _JOB_STARTER_LOG.match(name):
        return name, 0
    suffix = _ROTATED.search(name, 1)
    return (name[: suffix.start()], int(suffix[1] or 0)) if suffix else (name, 0)


def is_followed(name: str) -> bool:
    """False for the files in a log folder that repeat another log or are no log at all."""
    return not _NOT_FOLLOWED.match(name.lower())


def kind_by_name(name: str) -> str | None:
    if _CORE_NAME.match(name):
        return CORE
    if _DAGMAN_NAME.search(name):
        return DAGMAN
    return _BY_NAME.get(name.partition(".")[0].lower())


def kind_by_message(text: str) -> str | None:
    """The daemon that wrote some daemon log lines, if they show it."""
    if banner := _BANNER.search(text):
        daemon = (banner[1] or banner[2]).lower()
        return daemon if daemon in (*FILE_NAMES, DAGMAN) else OTHER
    if _XFER_STATS.search(text):
        return XFER_STATS
    telltale = _TELLTALE.search(text)
    return telltale.lastgroup if telltale else None


def kind_by_content(name: str, text: str, has_header: bool) -> str | None:
    """`has_header` says that some line starts with a time in a form that the parser knows."""
    if _EPOCH.search(text):
        return EPOCHS
    if numbers := [int("".join(groups)[:4] or 0) for groups in _EVENT.findall(text)]:
        return None if any(100 <= number < 200 for number in numbers) else EVENTS
    if _CORE.search(text):
        return CORE
    if not has_header:
        return None
    if kind := kind_by_message(text):
        return kind
    if not _NATIVE_HEADER.search(text):
        return None
    hint = _NAME_HINT.search(name)
    return hint[0].lower().replace("sched", SCHEDD) if hint else OTHER


def daemon_of_core(name: str) -> str:
    found = _CORE_NAME.match(name)
    return found[1].lower() if found else ""
