"""What ShadowLog, SchedLog and StarterLog say about jobs and their transfers."""

import re

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW, STARTER
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.rule import JOB, Fold, N, Rule

TRANSFERRING = (SHADOW, STARTER, SCHEDD)
_ERRNO = re.compile(r"errno[ =:]+(\d{1,4})\b")


def _host(slot: str | None, address: str | None) -> str:
    if slot and "@" in slot:
        return slot.rpartition("@")[2]
    return (address or "").partition("?")[0].rpartition(":")[0].strip("[]") or slot or ""


def _failed(origin: ev.Origin, receiving: bool, text: str, subcode: str | None = None) -> ev.Event:
    errno = _ERRNO.search(text)
    number = subcode if subcode and subcode != "0" else errno[1] if errno else ""
    return ev.TransferFailed(origin, receiving, number, text, final=bool(subcode or errno))


_SHADOW = (
    Rule(
        (SHADOW,),
        r"Request to run on (?:(?!<|was )([^ ]++) |)(?:<([^>]*+)> |)was ACCEPTED",
        lambda o, slot, address: ev.RunAccepted(o, _host(slot, address)),
        "Request to run on slot1_5@ep1.example.org <192.0.2.7:9618?noUDP> was ACCEPTED",
        evidence=False,
    ),
    Rule(
        (SHADOW,),
        r"File transfer completed successfully",
        ev.TransferSucceeded,
        "File transfer completed successfully.",
        evidence=False,
        fold=Fold.IF_UNFINISHED,
    ),
    Rule(
        (SHADOW,),
        r"Switching to new job ",
        ev.RunFinished,
        "Switching to new job 1.8",
        evidence=False,
        fold=Fold.FINISH,
    ),
    Rule(
        (SHADOW,),
        rf"Job ({JOB}) going into Hold state(?: \(code ({N}),(-?{N})\))?:? ?(.*)",
        lambda o, job, code, subcode, why: ev.ShadowHeld(o, job, code or codes.UNKNOWN, subcode or codes.UNKNOWN, why),
        "Job 8.0 going into Hold state (code 3,42): The job attribute PeriodicHold expression is TRUE",
    ),
    Rule(
        (SHADOW,),
        rf"Job {JOB} is being put back in the job queue",
        ev.RunRequeued,
        "Job 8.0 is being put back in the job queue: The job attribute OnExitRemove is FALSE",
    ),
    Rule(
        (SHADOW,),
        r"Trying to reconnect to disconnected job",
        ev.Disconnected,
        "Trying to reconnect to disconnected job",
    ),
    Rule(
        (SHADOW,),
        r"Reconnect (SUCCESS|FAILED)",
        lambda o, result: ev.ReconnectEnded(o, result == "SUCCESS"),
        "Reconnect FAILED: Job disconnected too long: JobLeaseDuration (2400 seconds) expired",
    ),
)

_SCHEDD = (
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) for job {JOB} reports job exit reason 100\b",
        lambda o, pid, count: ev.ShadowReaped(o, pid, "", "100", count),
        "Shadow pid 72 for job 1.0 reports job exit reason 100.",
        evidence=False,
        fold=Fold.COUNT,
    ),
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) (?:for job ({JOB}) )?exited with status (-?{N})",
        lambda o, pid, job, status: ev.ShadowReaped(o, pid, job or "", status),
        "Shadow pid 96 for job 4.0 exited with status 107",
    ),
    Rule(
        (SCHEDD,),
        rf"Shadow pid ({N}) (?:for job ({JOB}) )?(?:died with |successfully killed because )",
        lambda o, pid, job: ev.ShadowReaped(o, pid, job or "", "signal"),
        "Shadow pid 416 died with signal 9 (Killed)",
    ),
    Rule(
        (SCHEDD,),
        rf"Putting job ({JOB}) on hold *(?=\n)",
        lambda o, job: ev.ScheddHeld(o, job, None),
        "Putting job 4.0 on hold",
    ),
    Rule(
        (SCHEDD,),
        rf"Job ({JOB}) put on hold:? ?(.*)",
        ev.ScheddHeld,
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
        TRANSFERRING,
        rf"get_file\(\): consumed ({N}) bytes of file transmission",
        lambda o, amount: ev.BytesConsumed(o, int(amount)),
        "get_file(): consumed 3000000 bytes of file transmission",
    ),
    Rule(
        TRANSFERRING,
        r"get_file\(\): (Failed to open file .*)",
        lambda o, text: _failed(o, True, text),
        "get_file(): Failed to open file /data/a.bin, errno = 2: No such file or directory.",
    ),
    Rule(
        TRANSFERRING,
        # "exiting at <line>" is left out: a good transfer logs it too, at D_FULLDEBUG.
        r"DoDownload: ((?:consuming rest of|exiting with \w+ errors|[A-Z_]+ (?:at|failed) |\|?Error"
        r"|FILETRANSFER:).*)",
        lambda o, text: _failed(o, True, text),
        "DoDownload: SHADOW at 192.0.2.1 failed to write to file /data/a.bin: (errno 28) No space",
    ),
    Rule(
        TRANSFERRING,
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

JOB_RULES = (*_SHADOW, *_SCHEDD, *_TRANSFER)
