"""Which log a file is, by its name or else by what it holds."""

import re

from htcondor_exporter.patterns import lazy

MASTER = "master"
SCHEDD = "schedd"
SHADOW = "shadow"
STARTD = "startd"
STARTER = "starter"
NEGOTIATOR = "negotiator"
XFER_STATS = "xfer_stats"
EVENTS = "events"
EPOCHS = "epoch_history"
HISTORY = "history"  # Read apart from the logs, and only for the states of jobs.
DAGMAN = "dagman"
CREDMON = "credmon"
CORE = "core"
OTHER = "other"
SITE = "site"  # A file that is not HTCondor's, which one of the site's own faults names.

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
# The setting that gives each log's path.
LOG_SETTINGS = {
    **{kind: f"{kind.upper()}_LOG" for kind in (MASTER, SCHEDD, SHADOW, STARTD, STARTER, NEGOTIATOR, "collector")},
    XFER_STATS: "SHADOW_STATS_LOG",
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
    r"|.*\.(?:lock|swp|tar|t[gx]z|tar\.\w+)$|.*~$"
)
_DATE = r"[._-]20\d\d-?\d\d-?\d\d(?:[T_-]?\d\d(?:[-:_]?\d\d){0,4})?"
_PACKED = r"\.(?:gz|xz|lzma|bz2|zstd?|zip|lz[4o]?|7z|Z)"
# logrotate's `extension` puts the number or date before the name's ending.
_ROTATED = re.compile(
    rf"(?i)(?:(?:\.old|\.bak|{_DATE}|-\d{{8,10}}|\.(\d{{1,4}}))(?:\.\d{{1,2}})??(\.(?:log|txt|out))?)?(?:{_PACKED})?$"
)
# The name that HTCondor gives each of the logs that a host has many of.
_ONE_OF_MANY = re.compile(
    r"(?i)starterlog(?:\.testing|\.[a-z]+\d+(?:_\d+)*|\.\d+\.\d+|\.\d{3,})?|core\.\w+\.win32|.*?\.dagman\.out"
    r"|gridmanagerlog\.[\w@-]+"
)
_DAEMON_LOG = lazy(r"(?!\w*(?:Error|Debug|Status))[A-Z]\w*Log")
_JOB_STARTER_LOG = lazy(r"(?i)starterlog(?:\.\d+\.\d+|\.\d{3,})$")

_BANNER = lazy(r"\(CONDOR_([A-Z_]+)\) STARTING UP|\(condor_([A-Z_]+)\) (?:pid \d+ )?EXITING WITH")
# Messages that only one daemon writes, for a renamed log or an excerpt that has no banner.
_TELLTALES = (
    (SHADOW, r"\([\d?]+\.[\d?]+\) \(\d+(?:\)?>\(?\d+)?\): |Initializing an? \w+ shadow for job|Shadow\.V6"),
    (
        MASTER,
        r"Started (?:DaemonCore )?process \"|The \w+ \(pid \d+\) (?:died|exited|was killed)"
        r"|restarting \S.* in \d+ seconds|Sent SIG\w+ to \w+ \(pid|Sending obituary|master\.V6",
    ),
    (
        SCHEDD,
        r"Shadow pid \d+ |Putting job \S+ on hold|Job \S+ put on hold|Started shadow for|Negotiating for owner"
        r"|JobFilesWorkerThread|Staging of job files|SCHEDD at |schedd\.V6|job_queue\.log|corrupt log record",
    ),
    (
        STARTD,
        r"Changing (?:state|activity)|(?-i:State change: )|Starter pid \d+ |can't find resource with|dynuser: "
        r"|startd\.V6",
    ),
    (
        STARTER,
        r"Process exited, pid=|Communicating with shadow|starter\.V6|Running job as user|All jobs have exited",
    ),
    (NEGOTIATOR, r"(?:Started|Finished) Negotiation Cycle|negotiator\.V6"),
    ("job_router", r" JobRouter(?: \(src=|: | failure | warning)| Routes will be matched in this order"),
    (
        DAGMAN,
        r"DAG status: \d|Of \d+ nodes total|Aborting DAG|Rescue DAG|Event: ULOG_|Script of node |Hold reason: "
        r"|Node \S+ job proc \(|Node (?:Name|Status|return val): |Submitting (?:HT)?Condor Node|Retrying node "
        r"|condor_dagman[/\\]\w+\.cpp",
    ),
)
# Left for `re` to compile, since a folder with the usual names never needs it.
_TELLTALE = "(?i)" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TELLTALES)
_XFER_STATS = lazy(r"File Transfer (?:Upload|Download): JobId")
# Captures an event's number. Those from 100 on are a startd's own (STARTD_EVENTLOG), and tell of no job.
_EVENT = lazy(
    r'(?m)^(\d{3}) \(-?\d+\.-?\d+\.-?\d+\) \d|<a n="EventTypeNumber">\s*(?:<i>(\d+))?|"EventTypeNumber"\s*:\s*(\d*)'
)
_EPOCH = lazy(r"(?m)^\*\*\* (?:[A-Z]+ )?ClusterId=-?\d+ ProcId=-?\d+ RunInstanceId=")
_DAGMAN_NAME = lazy(r"(?i)\.dagman\.out\b")
_CORE = lazy(r"(?m)^Exception code: [0-9A-F]{8}")
_CORE_NAME = lazy(r"(?i)core\.(\w+)\.win32")
_STARTED = lazy(r'(?m)^[^"\n]{0,80} Started DaemonCore process "[^"\n]*condor_([a-z]+)(?:\.exe)?"')
_NAME_HINT = lazy(r"(?i)master|sched|shadow|starter|startd|negotiator|collector|dagman")
_NATIVE_HEADER = lazy(r"(?m)^\d\d?/\d\d?(?:/\d\d)? \d\d:\d\d:\d\d")


def split_rotation(name: str) -> tuple[str, int]:
    """The live log's name, and the N of a generation called `.N` (else 0)."""
    if _JOB_STARTER_LOG.match(name):
        return name, 0
    suffix = _ROTATED.search(name, 1)
    return (name[: suffix.start()] + (suffix[2] or ""), int(suffix[1] or 0)) if suffix else (name, 0)


def own_name(name: str) -> str | None:
    """HTCondor's name for the log that a file is, or was copied from, if the file's name starts with it."""
    if found := _ONE_OF_MANY.match(name):
        return found[0]
    first = name.partition(".")[0]
    return first if first.lower() in _BY_NAME else None


def is_like_a_daemons(name: str) -> bool:
    """For daemons that have no kind of their own, such as the one that writes LibrarianLog."""
    return _DAEMON_LOG.fullmatch(name) is not None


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
    telltale = re.search(_TELLTALE, text)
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
    return kind_by_hint(name) or OTHER


def kind_by_hint(name: str) -> str | None:
    """For a name such as `my-schedd.txt`."""
    hint = _NAME_HINT.search(name)
    return hint[0].lower().replace("sched", SCHEDD) if hint else None


def is_epoch_banner(line: str) -> bool:
    return _EPOCH.match(line) is not None


def started_daemons(master_log: str) -> list[str]:
    return _STARTED.findall(master_log)


def daemon_of_core(name: str) -> str:
    found = _CORE_NAME.match(name)
    return found[1].lower() if found else ""
