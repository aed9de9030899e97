"""Which of the messages that mention a full disk show that this host has one.

The words also come in what a peer says of its own disk, and a user can name a file after them. So a message counts
only if it ends with them, and its form leaves nothing but strerror to stand there.
"""

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, STARTD
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.patterns import lazy

FULL_DISK = "No space left on device"
_END = lazy(rf"(?:: |\(|28\)? ){FULL_DISK}(?:[.)]| ?\((?:errno[ =:]*)?28\)\.?|\"? at line \d+ in file [^ ]+)? *$")
# The group is the file, where the message has one.
_OWN_WRITES = lazy(
    r"ReliSock::get_file: write\(\) returned "
    r"|get_file\(\): Failed to open file (.*), errno = 28"
    r"|DoDownload: (?:consuming rest of [^:]*+: )?[A-Z_]+ at [^ ]++ "
    r"(?:failed to (?:write to file|create directory)|- \|Error: writing to file) (.*): \(errno 28\)"
    r"|couldn't create dir (.*): "
    r"|Failed to create (?:parent )?spool director[^/]*+(.*): "
    r"|Failed to open '(.*)' as standard "
    r"|WriteUserLog(?:::initialize: safe_open_wrapper|: safe_fopen_wrapper_follow)\(\"(.*)\"\) failed - errno 28"
    r"|fsync\(\) failed in WriteUserLog|WriteUserLog (?:fflush|lseek|write)"
    r"|ERROR (?:saving|opening|writing)[^/]* history file"
    r"|(?:ERROR:? )?\"?(?:[Ff]ailed to )?(?:write|fsync|fflush|flush|close)(?:\(\))?(?: failed| error)?: [^/]*+$"
)
# Users' file names and jobs' errors do not reach these logs.
_PLAIN_LOGS = (MASTER, STARTD, NEGOTIATOR, "collector", "credd")
_ERROR = lazy(r"(?:[^ ]*+ ){0,2}?(?i:error|failed|cannot|can't|could not|couldn't|unable)\b")
_QUOTES_PEER = lazy(r"(?:ERROR: )?(?:DC_AUTHENTICATE|SECMAN|AUTHENTICATE|CCB|DaemonCore)|Error: can't find resource")
_LONGEST = 5000


def full_disk(origin: ev.Origin, message: str) -> ev.Event | None:
    """What a message that holds `FULL_DISK` anywhere says about this host."""
    if len(message) > _LONGEST or not _END.search(message):
        return None
    if own := _OWN_WRITES.match(message):
        file = own[own.lastindex] if own.lastindex else ""
        return ev.KnownError(origin, "disk_full", file, echo=message.startswith("DoDownload"))
    if origin.daemon in _PLAIN_LOGS and _ERROR.match(message) and not _QUOTES_PEER.match(message):
        return ev.KnownError(origin, "disk_full")
    return None
