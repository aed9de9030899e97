"""Findings about jobs: holds with their transfer errors, evictions, and shadows that died."""

from collections.abc import Iterator

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW, STARTER
from htcondor_exporter.faults import finding as words
from htcondor_exporter.faults.fault import CRITICAL, INFO, WARNING
from htcondor_exporter.faults.finding import Finding, Incidents, lines_of, overlap
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.journal import Incident

_SEVERITY = {"site": CRITICAL, UNKNOWN: WARNING}
_READ_REASON = "Read the reason with `condor_q -hold`, fix what it names, then `condor_release` the jobs."
_POLICY = "The rule did what it says. If it should not have, change the expression that the reason quotes."
# A hold code, why it happens, and what to try.
_HOLDS = {
    "1": ("someone ran condor_hold", "Nothing is broken. `condor_release` lets the jobs run again."),
    "3": ("the job's own hold expression became true", _POLICY),
    "6": ("the executable could not be started", "Check its #! line, its line endings and its permissions."),
    "7": ("the output file could not be opened", "Check the submit file's output and error paths."),
    "8": ("the input file could not be opened", "Check the submit file's input path."),
    "12": ("a file transfer failed", "Check that the job makes every output file, and that each destination exists."),
    "13": ("a file transfer failed", "Check that every file to transfer exists and can be read."),
    "14": ("the working folder could not be entered", "Check that initialdir exists on the submit host."),
    "21": ("the execute node's policy held it", _POLICY),
    "26": ("the pool's SYSTEM_PERIODIC_HOLD became true", _POLICY),
    "34": ("it used more memory or disk than it asked for", "Raise request_memory or request_disk."),
    UNKNOWN: ("", "The logs given do not say why. See `condor_q -hold`, and turn on EVENT_LOG for next time."),
}
_CUT_OFF = "The execute node went down, or was cut off for longer than the job's lease."
_CHECK_NODES = "Check the execute nodes that the jobs ran on, and the network to them."
_FULL = ("28", "122")


def _errno(number: str) -> str:
    return f"errno {number}" + (f": {codes.ERRNO_TEXT[number]}" if number in codes.ERRNO_TEXT else "")


def _after(incident: Incident) -> str:
    span = words.typical(incident.spans) if min(incident.spans, default=0) >= 60 else ""
    return f" {'Each' if incident.count > 1 else 'The'} run had lasted {span}." if span else ""


def findings(history: History, incidents: Incidents, since: float, now: float) -> Iterator[Finding]:
    for find in (holds, evictions, shadow_deaths, transfers):
        yield from find(incidents)


def holds(incidents: Incidents) -> Iterator[Finding]:
    for hold in incidents.take("hold"):
        code, subcode, fault, spool = hold.subject
        why, advice = _HOLDS.get(code, ("", _READ_REASON))
        direction, status = hold.facts.get("transfer"), hold.facts.get("status")
        name = codes.HOLD_NAMES.get(code, UNKNOWN)
        numbers = "/".join(filter(None, (code, hold.facts["subcode"])))
        details = ["code not logged" if code == UNKNOWN else f"code {numbers} {name}"]
        if status:
            details.append(f"shadow status {status}")
        related = [t for t in incidents.look("transfer") if code in ("12", "13") and _same_failure(t, hold)]
        related += [e for e in incidents.look("shadow_exception") if set(e.jobs) <= set(hold.jobs)]
        likely = ""
        if direction and code in ("12", "13"):
            why = f"the transfer of {direction} files failed"
        if spool:
            why = "the shadow could not write to the job's spool folder"
            advice = "Look at the permissions of the spool folder and who owns it, not at disk space or preemption."
        if "acl_errors" in hold.facts:
            why += " after ACL errors"
            likely = "Setting the folder's ACL failed, so the folder that receives the output was never made."
            related += incidents.look("error", "windows_acl", SHADOW)
        if code in codes.ERRNO_SUBCODE_HOLDS and subcode in codes.ERRNO_TEXT:
            why += f" ({_errno(subcode)})"
            if subcode in _FULL:
                advice = f"Free space or quota {'in the spool' if spool else 'where the reason says'}, then release."
                related += [e for e in incidents.look("error", "disk_full") if overlap(e, hold) and e.jobs]
            elif fault == "site" and subcode not in ("1", "2", "13"):
                advice = "Check the file system that the reason names: is it mounted, writable and sound?"
        incidents.use(*related)
        summary = f"{words.jobs_were(hold)} held {words.times(hold.count)} ({', '.join(details)})"
        summary += f" because {why}." if why else "."
        whose = {"site": "the site's fault", "user": "the user's doing", "policy": "by policy"}.get(fault)
        title = f"{words.plural(hold.count, 'hold')}: {'cause not logged' if code == UNKNOWN else name}"
        finding = Finding("hold", _SEVERITY.get(fault, INFO), title, summary + _after(hold), advice, likely)
        finding.title += f", {whose}" if whose else ""
        yield finding.based_on(hold)

    for hold in incidents.take("uncoded_hold"):
        direction, errno = hold.subject
        incidents.use(*(t for t in incidents.look("transfer", SHADOW, direction) if overlap(t, hold)))
        cause = f"a failed transfer of {direction} files" if direction else "a shadow status that asks for a hold"
        summary = f"{words.jobs_were(hold)} stopped {words.times(hold.count)} by {cause}"
        summary += f" ({_errno(errno)})." if errno else "."
        likely = "The jobs were put on hold; SchedLog or the event log would confirm it."
        yield Finding("hold", WARNING, "Runs ended in an error", summary, _READ_REASON, likely).based_on(hold)


def _same_failure(transfer: Incident, hold: Incident) -> bool:
    daemon, direction, errno = transfer.subject
    agrees = errno in (hold.subject[1], UNKNOWN) and direction == hold.facts.get("transfer", direction)
    return daemon != SCHEDD and agrees and overlap(transfer, hold, 600)


def evictions(incidents: Incidents) -> Iterator[Finding]:
    for eviction in incidents.take("eviction"):
        reason, output = eviction.subject
        status = eviction.facts.get("status")
        details = ", ".join(filter(None, (status and f"shadow status {status}", reason)))
        summary = f"{words.jobs_were(eviction)} evicted {words.times(eviction.count)}"
        summary += f" ({details})" if details else ""
        finding = Finding("eviction", INFO, words.plural(eviction.count, "eviction"), summary, "")
        finding.advice = "The execute node's StartLog says why. The jobs run again by themselves."
        if output == "lost":
            finding.severity = WARNING
            finding.title += " with no output"
            finding.summary += " and no output came back"
            finding.likely = "By default, output is only transferred when a job exits by itself."
            finding.advice = (
                "See when_to_transfer_output = ON_EXIT_OR_EVICT in the submit file. Files sent back on eviction "
                "go to the job's spool folder for its next run, not to the submit folder."
            )
        if reason == "ReconnectFailed":
            finding.severity = WARNING
            finding.likely = _CUT_OFF
            finding.advice = _CHECK_NODES
        finding.summary += "."
        # What the startd logged as the claim ended belongs to the eviction, not to a fault of its own.
        aftermath = [e for kind in ("claim_not_found", "windows_account") for e in incidents.look("error", kind)]
        aftermath = [error for error in aftermath if overlap(error, eviction, 10)]
        incidents.use(*aftermath)
        yield finding.based_on(eviction, lines_of(aftermath, 1))


def shadow_deaths(incidents: Incidents) -> Iterator[Finding]:
    for death in incidents.take("shadow_death"):
        status = death.subject[0]
        how = "a signal" if status == "signal" else f"status {status} ({codes.SHADOW_EXIT_NAMES[status]})"
        summary = f"{words.jobs_were(death)} interrupted {words.times(death.count)} when the shadow died of {how}."
        advice = "Read ShadowLog for the job. For a signal, look for the out-of-memory killer on the submit host."
        yield Finding("shadow_death", WARNING, "Shadows died", summary + _after(death), advice).based_on(death)
    for death in incidents.take("shadow_exception"):
        summary = f"{words.jobs_were(death)} interrupted {words.times(death.count)} by a shadow exception."
        advice = "The message names the cause; ShadowLog and the slot's StarterLog have the details."
        yield Finding("shadow_death", WARNING, "Shadow exceptions", summary, advice).based_on(death)
    for loss in incidents.take("reconnect_failed"):
        summary = f"{words.jobs_were(loss)} disconnected {words.times(loss.count)} and could not be reconnected."
        yield Finding("reconnect_failed", WARNING, "Reconnects failed", summary, _CHECK_NODES, _CUT_OFF).based_on(loss)


def transfers(incidents: Incidents) -> Iterator[Finding]:
    """The failures that no hold accounts for."""
    for failure in incidents.take("transfer"):
        daemon, direction, errno = failure.subject
        files = "files" if direction == UNKNOWN else f"{direction} files"
        summary = f"The {daemon} failed to transfer {files} {words.times(failure.count)}"
        summary += "." if errno == UNKNOWN else f" ({_errno(errno)})."
        if daemon == SCHEDD and direction != "output":
            advice = (
                "Read the SchedLog lines just before the failure. Check the spool's space and the users' credentials."
            )
            likely = "Remote submission (condor_submit -spool or -remote) is failing, with no hold to show for it."
            finding = Finding("spooling_failed", CRITICAL, "Spooling of job files failed", summary, advice, likely)
            yield finding.based_on(failure, lines_of(incidents.take("error", "spooling"), 1))
        else:
            other = "ShadowLog on the submit host" if daemon == STARTER else "the log of the other side"
            advice = f"Fix what the error names; {other} shows what became of the job."
            yield Finding("transfer_failed", WARNING, "File transfers failed", summary, advice).based_on(failure)
