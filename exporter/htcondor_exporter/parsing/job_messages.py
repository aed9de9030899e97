"""What ShadowLog, SchedLog and StarterLog say about jobs and their transfers."""

import re

from htcondor_exporter.condor.lognames import SCHEDD, SHADOW, STARTER
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.parsing.rule import JOB, NEXT, N, Rule

_TRANSFERRING = (SHADOW, STARTER, SCHEDD)
_ERRNO = re.compile(r"errno[ =:]+(\d{1,4})\b|non-zero exit \((\d{1,3})\) from")
_ANY_JOB = rf"{N}\.-?{N}"  # A negative proc is a shadow that stages common files.
_ON = r"Request to run on (?:(?!<|was )([^ ]++) |)(?:<([^ ]*)> |)was "
_MATCH = r"""(?:([^ <"]++) |)"?<([^ ]*)>"?(?: for ([^ ,)]++)|)"""
# From 24 on, the line after this has no job in its header. The groups are the stamp, and then that line's pid.
_REPORTED = rf"\n(?=(?P<stamp>.{{18}}))\1Reporting job .*+\n(?:\1|(?P=stamp)\(\?\.\?\) \(({N})\): )"
_NOT_QUEUED = r"(?:\n(?s:.{14}+):.. \([^ ]*+ \([^ ]*+ Not entering transfer queue.*+|)"  # Of no interest.
# The lines that come next and say the same again. A starter has its log to itself, so there any process's line does.
_ONCE_MORE = rf"(?:{NEXT}DoDownload: exiting with upload errors|)"
_STARTER_AGAIN = (
    r"(?>(?:\n(?s:.{14}+):.. \(pid:\d++\) "
    r"(?:File transfer failed \(|DoDownload: exiting with upload errors|Failed to transfer files).*+)*)"
)
_DOWNLOAD = (  # "exiting at <line>" is left out: a good transfer logs it too, at D_FULLDEBUG.
    r"DoDownload: ((?:consuming rest of|exiting with \w+ errors|[A-Z_]+ (?:at|failed) |\|?Error|FILETRANSFER:).*)"
)
_EXITING_100 = rf"\*\*\*\* condor_shadow \(condor_SHADOW\) pid {N} EXITING WITH STATUS 100\b"


def _number_in(text: str) -> re.Match[str] | None:
    """Without a literal to start with, `re` would try the pattern at every e and n."""
    if "non-zero exit" in text:
        return _ERRNO.search(text)
    return _ERRNO.search(text, at) if (at := text.find("errno")) >= 0 else None


def _failed(origin: ev.Origin, receiving: bool, text: str, subcode: str | None = None) -> ev.Event:
    found = _number_in(text) if not subcode or subcode == "0" else None
    number = (found[1] or str(int(found[2]) * 256)) if found else "" if subcode == "0" else subcode or ""
    return ev.TransferFailed(origin, receiving, number, text, bool(subcode or found))


_SHADOW = (
    Rule(
        (SHADOW,),
        rf"{_ON}ACCEPTED{_NOT_QUEUED}(?:{NEXT}File transfer completed successfully()|)",
        jobs.RunAccepted,
        "Request to run on slot1_5@ep1.example.org <192.0.2.7:9618?noUDP> was ACCEPTED",
        evidence=False,
    ),
    Rule(
        (SHADOW,),
        rf"File transfer completed successfully(?:\.{NEXT}(?:Sending DEACT.*+{NEXT}|)"
        rf"Job [^ ]++ terminated: exited with status (0)\b"
        rf"(?:{_REPORTED}(?:Switching to new job |{_EXITING_100})()|)|)",
        jobs.TransferSucceeded,
        "File transfer completed successfully.",
        evidence=False,
    ),
    Rule((SHADOW,), r"Switching to new job ", jobs.ShadowSwitched, "Switching to new job 1.8", evidence=False),
    Rule(
        (SHADOW,),
        r"Job [^ ]++ terminated: exited with status (0)\b",
        jobs.JobExited,
        "Job 1.0 terminated: exited with status 0",
        evidence=False,
    ),
    Rule(
        (SHADOW,),
        rf"Job {JOB} terminated: (?:exited with status (-?{N})|killed by signal (-?{N}))",
        jobs.JobExited,
        "Job 1.0 terminated: killed by signal 11",
    ),
    Rule((SHADOW,), _ON + "REFUSED", jobs.RunRefused, "Request to run on slot1@ep1 <192.0.2.7:9618> was REFUSED"),
    Rule(
        (SHADOW,),
        rf"Job ({JOB}) going into Hold state(?: \(code ({N}),(-?{N})\))?:? ?(.*)",
        jobs.ShadowHeld,
        "Job 8.0 going into Hold state (code 3,42): The job attribute PeriodicHold expression is TRUE",
    ),
    Rule(
        (SHADOW,),
        rf"Job {JOB} is being put back in the job queue:? ?(.*)",
        jobs.RunRequeued,
        "Job 8.0 is being put back in the job queue: The job attribute OnExitRemove is FALSE",
    ),
    Rule(
        (SHADOW,),
        rf"Job {JOB} is being removed:? ?(.*)",
        jobs.RunRemoved,
        "Job 8.0 is being removed: The job attribute PeriodicRemove expression is TRUE",
    ),
    Rule(
        (SHADOW,),
        r"Trying to reconnect to disconnected job",
        jobs.Disconnected,
        "Trying to reconnect to disconnected job",
        evidence=False,
    ),
    Rule(
        (SHADOW,),
        r"Reconnect SUCCESS",
        jobs.Reconnected,
        "Reconnect SUCCESS: connection re-established",
        evidence=False,
    ),
    Rule(
        (SHADOW,),
        r"Reconnect FAILED:? ?(.*)",
        jobs.ReconnectFailed,
        "Reconnect FAILED: Job disconnected too long: JobLeaseDuration (2400 seconds) expired",
    ),
)

_SCHEDD = (
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) for job ({_ANY_JOB}) (?:reports job exit reason |exited with status )(100)\b",
        jobs.ShadowReaped,
        "Shadow pid 72 for job 1.0 reports job exit reason 100.",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) switching to job ({JOB})",
        jobs.ShadowReused,
        "Shadow pid 72 switching to job 1.8.",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"match \({_MATCH}\) switching to job ({JOB})"
        # The rule above has this line when a block ends before it.
        rf"(?:\n[^S\n]*+Shadow pid ({N}) switching to job ({JOB})|)",
        jobs.JobMatched,
        "match (slot1@ep1.example.org <192.0.2.7:9618> for alice) switching to job 1.8",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Started shadow for job ({_ANY_JOB}) on {_MATCH}, \(shadow pid = ({N})",
        jobs.ShadowStarted,
        "Started shadow for job 1.0 on slot1@ep1.example.org <192.0.2.7:9618> for alice, (shadow pid = 72)",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) (?:for job ({_ANY_JOB}) )?exited with status (-?{N})",
        jobs.ShadowReaped,
        "Shadow pid 96 for job 4.0 exited with status 107",
    ),
    # A shadow that is killed for hanging is then logged as having exited with status 4.
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) (?:for job ({JOB}) )?(died with .{{0,80}})",
        lambda origin, pid, job, how: jobs.ShadowReaped(origin, pid, job, how=how),
        "Shadow pid 416 died with signal 9 (Killed)",
    ),
    Rule(
        (SCHEDD,),
        rf"Sent signal 9 to (?:<no match>|[^ ]++) \[pid ({N})\] for job ({_ANY_JOB})",
        jobs.ShadowStopped,
        "Sent signal 9 to <192.0.2.7:9618> [pid 600] for job 3.0",
        evidence=False,
    ),
    Rule((SCHEDD,), rf"Putting job ({JOB}) on hold *(?=\n)", jobs.ScheddHeld, "Putting job 4.0 on hold"),
    Rule(
        (SCHEDD,),
        rf"Job ({JOB}) put on hold:? ?(.*)",
        jobs.ScheddHeld,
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
        _TRANSFERRING,
        rf"get_file\(\): consumed (?!0 )({N}) bytes of file transmission",
        lambda o, amount: ev.BytesConsumed(o, int(amount)),
        "get_file(): consumed 3000000 bytes of file transmission",
    ),
    Rule(
        _TRANSFERRING,
        r"get_file\(\): (Failed to open file .*)",
        lambda o, text: _failed(o, True, text),
        "get_file(): Failed to open file /data/a.bin, errno = 2: No such file or directory.",
    ),
    *(
        Rule(
            logs,
            _DOWNLOAD + repeats,
            lambda o, text: _failed(o, True, text),
            "DoDownload: SHADOW at 192.0.2.1 failed to write to file /data/a.bin: (errno 28) No space",
        )
        for logs, repeats in (((STARTER,), _STARTER_AGAIN), ((SHADOW, SCHEDD), _ONCE_MORE))
    ),
    Rule(
        _TRANSFERRING,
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

JOB_RULES = tuple(rule._replace(frequent=True) for rule in (*_SHADOW, *_SCHEDD, *_TRANSFER))
