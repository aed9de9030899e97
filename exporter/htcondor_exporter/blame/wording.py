"""Each cause in plain words. Nothing here names a user, and only `particulars` draws on a log's text."""

import re

from htcondor_exporter.blame import causes
from htcondor_exporter.blame.causes import ACCESS_POINT, NODE, cause_of, coded_cause, split_blame
from htcondor_exporter.blame.code_words import CODE_WORDS, Words
from htcondor_exporter.blame.lost_paths import SIDE_OF_LOST
from htcondor_exporter.condor import codes
from htcondor_exporter.patterns import lazy
from htcondor_exporter.phrases import sentences
from htcondor_exporter.records.record import (
    EVICTION,
    FAILED,
    FINISHED,
    HOLD,
    NOT_STARTED,
    REMOVED,
    SUCCEEDED,
    Hold,
    Run,
)

_RELEASE = "then `{{ release }}`"
_ERROR_FILE = "Read the job's error file"
_SERVER = f"Ask whoever runs {{{{ endpoint }}}} to fix it, {_RELEASE}."
# The request may be an expression, and one that names itself is undefined, so the shell works the number out.
_DOUBLE = "condor_qedit {{{{ cluster }}}} {0} $(condor_q {{{{ job }}}} -af '2*{0}')"
_CAUSES = {
    "memory_limit": Words(
        "the job used more memory than it asked for",
        "Raise request_memory in the submit file. To give the jobs in the queue twice what they had, run "
        f"`{_DOUBLE.format('RequestMemory')}`, {_RELEASE}.",
    ),
    "disk_limit": Words(
        "the job used more scratch disk than it asked for",
        "Raise request_disk in the submit file. To give the jobs in the queue twice what they had, run "
        f"`{_DOUBLE.format('RequestDisk')}`, {_RELEASE}.",
    ),
    "node_out_of_memory": Words(
        "the node ran out of memory, though the job was within its request",
        "Find what else uses memory on the node, and set some aside with RESERVED_MEMORY (untested).",
    ),
    "procd_lost": Words(
        "the node's starter lost its procd, the daemon that keeps track of a job's processes",
        "Read the node's ProcLog and MasterLog, and look for the out-of-memory killer in its kernel log.",
    ),
    "credentials_missing": Words(
        "the access point could not read the job's credentials from its own store",
        "Check that `condor_config_val SEC_CREDENTIAL_DIRECTORY_OAUTH` names a folder on the access point, and that "
        f"the credential monitor (credmon) runs and fills it, {_RELEASE}. ShadowLog names any file that it lacked.",
    ),
    "container_command": Words(
        "the job's command could not be run in its container image",
        "Correct `executable` in the submit file, or add the command to the image, and submit again.",
    ),
    "registry_failed": Words(
        "the registry of the job's container image did not answer, or limited its pulls",
        f"Wait until the image can be pulled by hand on a node, {_RELEASE}.",
    ),
    "glidein_ended": Words(
        "its glidein came to an end",
        "Glideins leave by design, and the jobs run again by themselves. A job that runs longer than a glidein lasts "
        "needs checkpoints, or it starts over each time.",
    ),
    "several_servers": Words(
        "a transfer failed at several servers in turn",
        "No one server is to blame. Check what they share: the node's network, and the origin that holds the file, "
        f"{_RELEASE}.",
    ),
    "server_full": Words("the server had no room for an output file", _SERVER),
    "starter_gave_up": Words(
        "the starter reported an error after the job had begun",
        "Read the last lines of the slot's StarterLog on the node. If the starter could not connect to send the "
        "output, check the access point's shared port daemon, and the network to it.",
    ),
    "starter_gone": Words(
        "the job's starter was gone when the shadow tried to reconnect, though the node answered",
        "The network is not at fault: the starter died, or the startd restarted. Read the node's StartLog and the end "
        "of the slot's StarterLog.",
    ),
    "link_lost": Words(
        "the connection between the shadow and the job's starter broke",
        "Read the end of the slot's StarterLog on the node. If the starter did not die, look for a firewall that drops "
        "idle connections, or a break in the network.",
    ),
    "no_way_back": Words(
        "the starter could not connect to the access point to transfer files",
        "Check that the node can reach the address that the access point advertises. Look at the firewall on its port "
        "9618, and at its NETWORK_INTERFACE if it is on several networks.",
    ),
    "site_wrapper": Words(
        "the node could not start the site's own wrapper around the job",
        "The job is not at fault. Check the program that USER_JOB_WRAPPER names on the node, and what the reason says "
        f"of it, {_RELEASE}.",
    ),
    "macro_undefined": Words(
        "the slot has no attribute for a $$() macro in the job",
        "Correct the macro's name, require the attribute, or give it a default as in $$(Name:default), and submit "
        "again.",
    ),
    "grid_helper": Words(
        "the helper (GAHP) that talks to the remote site could not be started",
        f"GridmanagerLog has its error. For a remote batch system, try the owner's ssh login by hand, {_RELEASE}.",
    ),
    "grid_refused": Words(
        "the remote site did not take the job",
        "The reason has the site's answer, and GridmanagerLog has more. Check the job's grid_resource, its token or "
        f"proxy, and the queue that it asks for, {_RELEASE}.",
    ),
    "lease_expired": Words(
        "the node did not answer until the job's lease ran out",
        "The node went down or was cut off, so check it and the network to it. `condor_status -direct "
        "{{ execute_host }}` shows whether it answers now.",
    ),
    "claim_gone": Words(
        "the node no longer knew the job's claim when the shadow tried to reconnect",
        "The node or its startd restarted. Its MasterLog says whether that was planned.",
    ),
    "shadow_killed": Words(
        "the shadow died of a signal",
        "Read ShadowLog for the job, and look for the out-of-memory killer on the access point.",
    ),
    "shadow_broke": Words(
        "the shadow could not write its log or ran out of memory",
        'Check the access point\'s memory, and `df -h "$(condor_config_val LOG)"`.',
    ),
    "starter_cannot_log": Words(
        "the starter could not write its log",
        'On the node, check `df -h "$(condor_config_val LOG)"` and that folder\'s permissions.',
    ),
    "no_message": Words(
        "an error ended the run and the event log does not say whose",
        "Read the job's last lines in ShadowLog, then the end of the slot's StarterLog on the node.",
    ),
    "vanished": Words(
        "the job's shadow went away and logged no end",
        "Look in MasterLog and SchedLog for a schedd that died, or an access point that restarted.",
    ),
    "claim_refused": Words(
        "the node refused the claim",
        "The node's StartLog says why. Often START is true at the match and false at the start.",
    ),
    "not_executed": Words(
        "the run ended before the job had got going",
        "Read the end of the slot's StarterLog on the node. The event log and the epoch history give the reason too.",
    ),
    "evicted": Words("", "The execute node's StartLog says why. The jobs run again by themselves."),
    "held": Words(
        "",
        "Fix what the hold's reason says. `condor_q -hold {{ job }}` has it. If the logs given do not, set EVENT_LOG "
        "for next time.",
    ),
    "removed": Words("someone ran condor_rm", "It was asked for, so there is nothing to do about it."),
    "removed_by_policy": Words(
        "a removal rule became true",
        "The rule did what it says. If it should not have, change the submit file's periodic_remove, or the pool's "
        "rule in `condor_config_val -dump SYSTEM_PERIODIC`.",
    ),
    "spool_write": Words(
        "the shadow could not write to the job's spool folder",
        "Look at the permissions of the spool folder and who owns it, not at disk space or preemption.",
    ),
    "quota": Words("a disk quota was used up", f"Delete files or raise the quota where the reason says, {_RELEASE}."),
    "missing_input": Words(
        "an input file does not exist on the access point",
        f"If the path is right, put the file there, {_RELEASE}. Otherwise correct transfer_input_files and submit "
        "again; relative paths start at initialdir.",
    ),
    "missing_proxy": Words(
        "the job's proxy file does not exist on the access point",
        "A login node's /tmp is not the access point's. Keep the proxy in a private folder that both see, name it in "
        "x509userproxy, and submit again.",
    ),
    "unreadable_input": Words(
        "an input file cannot be read on the access point", f"Check the file's path and permissions, {_RELEASE}."
    ),
    "missing_output": Words(
        "the job did not make an output file that it was to send back",
        f"{_ERROR_FILE}: most often it failed before it wrote the file. Otherwise correct transfer_output_files, "
        "whose paths start at the job's scratch folder.",
    ),
    "scratch_emptied": Words(
        "the file with the job's standard output or error was gone from its scratch folder",
        "HTCondor makes that file itself. See whether the job deletes everything in its folder, or a cleaner on the "
        "node empties the execute folder.",
    ),
    "unreadable_output": Words(
        "an output file could not be read on the node", "Have the job leave plain files that its own account can read."
    ),
    "output_path": Words(
        "an output file could not be written on the access point",
        f"Check that the folders in output, error and transfer_output_remaps exist and can be written, {_RELEASE}.",
    ),
    "scratch_write": Words(
        "an input file could not be written to the node's scratch folder",
        "Check the disk and the permissions of `condor_config_val EXECUTE` on the node.",
    ),
    "transfer_cut_off": Words(
        "a file transfer between the access point and the node stalled or was cut off",
        "Check the network and any firewall between them, and the transfer queue with `condor_status -schedd -af Name "
        "TransferQueueNumWaitingToDownload`.",
    ),
    "transfer_stalled": Words(
        "a transfer of the job's files had stalled",
        "Check the server that the files come from, and the transfer queue with `condor_status -schedd -af Name "
        "TransferQueueNumWaitingToDownload`. The slot's StarterLog names the file.",
    ),
    "input_failed": CODE_WORDS["TransferInputError"],
    "output_failed": CODE_WORDS["TransferOutputError"],
    "plugin_missing": Words(
        "the node has no transfer plugin for the URL's scheme",
        "Check the scheme's spelling, and FILETRANSFER_PLUGINS on the node.",
    ),
    "plugin_broken": Words(
        "the node's transfer plugin could not be run", "Run the plugin by hand on the node, with -classad (untested)."
    ),
    "plugin_no_result": Words(
        "the transfer plugin ended without writing its result",
        "It most likely crashed or could not start. The slot's StarterLog has what it printed.",
    ),
    "plugin_failed": Words("a transfer plugin failed", "Try the URL by hand from a node; its message says more."),
    "dns": Words(
        "the server's name could not be resolved", "Check its spelling in the URL, then the nodes' name service."
    ),
    "refused": Words("the server refused the connection", _SERVER),
    "unreachable": Words("there was no route to the server", _SERVER),
    "timeout": Words("a transfer plugin stalled until it timed out", _SERVER),
    "tls": Words(
        "the server's certificate was not accepted",
        f"Check its dates, and that the nodes trust its authority, {_RELEASE}.",
    ),
    "cut_short": Words("the server broke a transfer off", _SERVER),
    "url_denied": Words(
        "access to a URL was denied", f"Check the job's token and its scope, or the file's permissions, {_RELEASE}."
    ),
    "url_exists": Words(
        "there is already a file at an output's URL, and the server does not overwrite it",
        f"If an earlier run left it, move it away, {_RELEASE}. Otherwise give each job's output a name of its own.",
    ),
    "url_missing": Words(
        "there is no file at a URL",
        f"Correct the URL and submit again; or make the file, or an output's folder, {_RELEASE}.",
    ),
    "exit_other": Words("", f"{_ERROR_FILE}."),
    "exit_126": Words(
        "a command was found but could not be run",
        f"{_ERROR_FILE} for the command. Check its execute permission, and that its disk is not mounted noexec.",
    ),
    "exit_127": Words(
        "a command or a shared library was not found",
        f"{_ERROR_FILE} for its name. Check PATH, which a job does not inherit, and that the node has the software.",
    ),
    "SIGKILL": Words(
        "something killed the job outright, most often for lack of memory",
        "If the job used all the memory that it asked for, raise request_memory. `condor_history {{ job }} -limit 1 "
        "-af MemoryUsage RequestMemory` shows both. Otherwise look for the out-of-memory killer in the node's kernel "
        "log.",
    ),
    "SIGILL": Words(
        "the job used an instruction that the node's processor lacks",
        "Build the program for older processors, with no -march=native, or require newer ones by Microarch.",
    ),
    "SIGSEGV": Words(
        "the job made an invalid memory access", f"{_ERROR_FILE}, and run it in a debugger on the same input."
    ),
    "SIGBUS": Words(
        "a file that the job had mapped went away or could not be read",
        "Check the file systems that hold the program and its data, and that nobody replaced them while it ran.",
    ),
    "SIGABRT": Words("the job aborted itself", f"{_ERROR_FILE} for a failed assertion or an uncaught exception."),
    "SIGFPE": Words("the job made an arithmetic error, such as a division by zero", "Check that job's input."),
    "SIGTERM": Words(
        "something asked the job to stop", "Look for a time limit in the job's wrapper, or a node's shutdown."
    ),
    "SIGXCPU": Words(
        "the job used up its limit of processor time", "Check `ulimit -t` in the job's wrapper on the node."
    ),
    "SIGXFSZ": Words(
        "the job wrote a file larger than its limit", "Check `ulimit -f` in the job's wrapper on the node."
    ),
    "SIGPIPE": Words("the job wrote to a pipe that was closed", f"{_ERROR_FILE} for the command that ended first."),
}
# Where a comparison with other runs gives a cause another meaning.
_BY_SIDE = {
    ("memory_limit", NODE): Words(
        "the node ran out of memory and killed the jobs of several users together, which HTCondor reports as each "
        "going over its own limit",
        "Raising request_memory will not help. Read the node's kernel log for what else used the memory, and set that "
        f"much aside with RESERVED_MEMORY (untested), {_RELEASE}.",
    ),
    ("glidein_ended", causes.USER): Words(
        "the job runs longer than its glideins last, so it starts over each time and cannot finish",
        "Have it keep checkpoints with checkpoint_exit_code, split it into shorter jobs, or run it on nodes that stay.",
    ),
    ("disk_full", causes.USER): Words(
        "the job filled the scratch disk of each node that it ran on",
        f"Have the job write less, or raise request_disk to what it needs, {_RELEASE}.",
    ),
    ("FailedToCreateProcess", NODE): Words(
        "the node could not start executables that run elsewhere",
        f"Check that the node has the program and its interpreter, and that its disks are mounted, {_RELEASE}.",
    ),
    ("missing_output", NODE): Words(
        "jobs on the node did not make the output files that they make elsewhere",
        f"Read one job's error file, and check the node's scratch disk and mounts, {_RELEASE}.",
    ),
}
# Where the reason's own words allow better advice than the cause alone does.
_BY_REASON = (
    (
        ("removed_by_policy", "JobPolicy", "SystemPolicy", "StartdHeldJob"),
        lazy(
            r"(?i)^(?!.*\|\|).*(?:(?:wall|run|execution)[ _-]?(?:clock|)[ _-]?time.{0,30}(?:exceed|limit)"
            r"|exceed.{0,30}(?:wall|run) ?time|failed to (?:complete|finish) (?:with|)in \d)"
        ),
        "The job needs more time than the rule allows. Ask for more in the way that the pool provides, split the work, "
        "or keep checkpoints with checkpoint_exit_code.",
    ),
    (
        ("FailedToCreateProcess",),
        lazy("Permission denied"),
        f"Make the file executable with chmod +x, and check that its folders can be entered, {_RELEASE}.",
    ),
)
_OF_THE_QUEUE = lazy(r"`condor_q|\{\{ release \}\}")
# A Windows exception that is like a signal has that signal's advice.
_LIKE_SIGNALS = {0xC0000005: "SIGSEGV", 0xC0000006: "SIGBUS", 0xC000001D: "SIGILL", 0xC0000094: "SIGFPE"}
_LIKE_SIGNALS |= {0xC0000135: "exit_127", 0xC000013A: "SIGTERM"}
# For a path that several users lost at once.
_LOST = {
    "missing_input": "input files of several users were missing on the access point",
    "unreadable_input": "input files of several users could not be read on the access point",
    "output_path": "output files of several users could not be written on the access point",
    "IwdError": "the working folders of several users could not be entered",
    "FailedToCreateProcess": "the nodes could not start the executables of several users",
}
_DISKS = {
    "disk_full": ("a disk on {} is full", "Free space on {}, on the disk of the file that the reason names"),
    "read_only": ("a disk on {} is read-only", "Read the kernel's log on {}: a disk with errors turns read-only"),
    "io_error": ("a disk on {} gave an input/output error", "Read the kernel's log on {}, and check that disk"),
    "stale_mount": ("a network file system on {} is stale or gone", "Check its server, and mount it again on {}"),
    "too_many_files": ("{} has too many open files", "Raise the limit on open files on {}"),
    "out_of_memory": ("{} ran out of memory", "Find what uses the memory on {}"),
}
_HTTP = {401: "unauthorized", 403: "forbidden", 404: "not found", 429: "too many requests", 500: "internal error"}
_HTTP |= {502: "bad gateway", 503: "service unavailable", 504: "gateway timeout", 507: "out of storage"}
_WHOSE = {
    NODE: "the node's fault",
    causes.USER: "the user's doing",
    causes.ENDPOINT: "the server's fault",
    ACCESS_POINT: "the access point's fault",
    causes.SHARED: "a fault that most jobs shared",
    causes.POLICY: "by policy",
    causes.PLANNED: "on purpose",
    causes.UNCLEAR: "the logs cannot tell whose fault",
}
VERBS = {HOLD: "held", EVICTION: "evicted", REMOVED: "removed", NOT_STARTED: "refused"}
_FAILED_URL = re.compile(r"URL file = (\S+://\S+)")
_URL = re.compile(r"\b([a-z][a-z0-9+]{0,30}://[^\s|)'\"]+)")  # Which may be a proxy's.
_SCRATCH = re.compile(r".*[/\\]dir_\d+[/\\](?:scratch/)?")
_LIMIT = re.compile(r"(?:memory limit of|allocated disk \() ?([\d.]+ ?[A-Za-z]+)")
_PEAK = lazy(r"Peak usage: (\d{1,9}) megabytes")
_ERRNO = re.compile(r"errno ?[=:]? ?(\d{1,3})\b")
_QUOTE = 240


def has_own_words(token: str, side: str) -> bool:
    """Whether a cause reads differently once the blame has moved to this side."""
    return (
        side == ACCESS_POINT
        or (token, side) == ("memory_limit", NODE)
        or (side == causes.SHARED and token in SIDE_OF_LOST)
    )


def words_of(token: str, side: str = "") -> Words:
    if token in SIDE_OF_LOST and side in (ACCESS_POINT, causes.SHARED):
        host = "the access point" if SIDE_OF_LOST[token] == ACCESS_POINT else "the execute nodes"
        return Words(
            _LOST.get(token, f"files of several users could not be opened on {host}"),
            f"The jobs are not at fault. Check that the file system with that path is mounted on {host}, and that "
            f"nobody moved the path or changed its permissions, {_RELEASE}.",
        )
    if words := _BY_SIDE.get((token, side)) or _CAUSES.get(token) or CODE_WORDS.get(token):
        return words
    if token in _DISKS:
        host = "the access point" if side == ACCESS_POINT else "the execute node"
        why, advice = _DISKS[token]
        return Words(why.format(host), f"{advice.format(host)}, {_RELEASE}.")
    kind, _, number = token.partition("_")
    if kind == "http":
        status = int(number)
        like = "url_denied" if status in (401, 403) else "url_missing" if side == causes.USER else "refused"
        meaning = f" ({_HTTP[status]})" if status in _HTTP else ""
        return Words(f"the server answered a transfer with HTTP {status}{meaning}", _CAUSES[like].advice)
    if kind == "windows":
        return _CAUSES[_LIKE_SIGNALS.get(int(number, 16), "exit_other")]
    if kind == "exit" and number.isdigit() and (signal := codes.SIGNAL_NAMES.get(str(int(number) - 128))) in _CAUSES:
        why, advice = _CAUSES[signal]
        return Words(f"{why}: a shell reports {signal} in this way", advice)
    return _CAUSES["exit_other"]


def why_of(token: str, side: str, outcome: str) -> str:
    why = words_of(token, side).why
    if outcome == HOLD and causes.is_own_ending(token):
        return f"the job {ending(token)}, which its policy holds it for" + (f": {why}" if why else "")
    return why


def advice_of(token: str, side: str, held: bool, detail: str = "", gone: bool = False) -> str:
    """`gone`: the jobs have left the queue, so no command can reach them."""
    special = (advice for tokens, words, advice in _BY_REASON if token in tokens and words.search(detail))
    advice = next(special, "") if side in (causes.USER, causes.POLICY) else ""
    advice = advice or words_of(token, side).advice
    if not held or gone:
        advice = advice.replace(f", {_RELEASE}", "")
    return " ".join(each for each in sentences(advice) if not _OF_THE_QUEUE.search(each)) if gone else advice


def ending(token: str) -> str:
    """Of a program: what it did, as it follows "the job"."""
    if token.startswith("exit_"):
        return "exited with an error" if token == "exit_other" else f"exited with code {token[5:]}"
    if token.startswith("windows_"):
        name = codes.WINDOWS_EXCEPTIONS[int(token[8:], 16)].replace("_", " ").lower()
        return f"died of Windows exception 0x{token[8:]} ({name})"
    return f"died of {'a signal' if token == 'signal' else token}"


def blame_of(run: Run) -> tuple[str, str]:
    return split_blame(run.blame or cause_of(run).blame)


def blame_of_hold(code: int | None, subcode: int | None, detail: str, fault: str) -> str:
    cause = coded_cause(code, subcode, detail, fault=fault)
    return cause.blame if cause else f"{causes.UNCLEAR}:held"


def how_it_ended(run: Run) -> str:
    if run.outcome == SUCCEEDED:
        return "succeeded, and its own policy sent it back to the queue" if run.retried else "succeeded"
    if run.outcome == FINISHED:
        return "finished, with an exit code that is not in these logs"
    side, token = blame_of(run)
    why = why_of(token, side, run.outcome)
    if run.outcome == FAILED:
        what = f"exited with code {run.exit_code}" if run.exit_code else ending(token)
        if run.exit_code and token.startswith("windows_"):
            what += f", so it {ending(token)}"
        return what + (f": {why}" if why else "") + ("; retried" if run.retried else "")
    return VERBS.get(run.outcome, "interrupted") + (f" because {why}" if why else ", for no reason that is logged")


def why_held(hold: Hold) -> str:
    side, token = split_blame(blame_of_hold(hold.code, hold.subcode, hold.detail, hold.fault))
    return words_of(token, side).why or "the logs do not say why"


def whose(run: Run) -> str:
    return "" if run.outcome in (SUCCEEDED, FINISHED) else whose_side(blame_of(run)[0])


def whose_side(side: str) -> str:
    return _WHOSE[side]


def errno_words(token: str, code: int | None, subcode: int | None, detail: str) -> str:
    """A plugin's subcode is its exit status or a constant, so only a plain file's error is read as an errno."""
    if causes.is_by_plugin(subcode, detail) or token in ("memory_limit", "disk_limit"):
        return ""
    found = _ERRNO.search(detail)
    number = found[1] if found else str(subcode) if str(code) in codes.ERRNO_SUBCODE_HOLDS and subcode != 1 else ""
    if number == "122" and not causes.is_disk_quota(122, detail.lower()):
        return ""
    return f"errno {number}: {codes.ERRNO_TEXT[number]}" if number in codes.ERRNO_TEXT else ""


def particulars(token: str, details: list[str]) -> str:
    """A sentence with the file, the URL or the limit that some runs' texts name, or else with one of the texts."""
    details = [text.replace("`", "'") for text in details if text]  # A backtick would start a command.
    for noun, pattern in (("limit", _LIMIT), ("URL", _FAILED_URL), ("URL", _URL), ("file", causes.FILE)):
        found = [match[match.lastindex or 0] for text in details if (match := pattern.search(text))]
        if names := list(dict.fromkeys(_SCRATCH.sub("", name).rstrip(":,")[:_QUOTE] for name in found)):
            said = f"The {noun} was {names[0]}." if len(names) == 1 else f"One {noun} was {names[0]}."
            if peaks := [int(peak[1]) for text in details if noun == "limit" and (peak := _PEAK.search(text))]:
                said += f" The most that a job was seen to use was {max(peaks)} megabytes."
            return f"{said} {_quoted(details[0])}" if token.endswith("_failed") else said
    return _quoted(details[0]) if details else ""


def _quoted(whole: str) -> str:
    text = whole.rpartition("Details: ")[2].rpartition("|Error: ")[2]
    text = (text if " expression '" in text else text.partition("|")[0]).strip(" .") or whole
    return f'HTCondor says: "{text[:_QUOTE]}{"..." if len(text) > _QUOTE else ""}".'
