"""Findings about jobs: one for each trouble in the history, with what the daemons logged of it folded in."""

from collections.abc import Iterator

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import ACCESS_POINT, UNCLEAR, USER, coded_cause, direction_of
from htcondor_exporter.condor.codes import ERRNO_TEXT, UNKNOWN
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW, STARTD, STARTER
from htcondor_exporter.detectors import format1
from htcondor_exporter.detectors.finding import MAX_EVIDENCE, Finding, Incidents, lines_of, plural, times
from htcondor_exporter.detectors.telling import Telling
from htcondor_exporter.detectors.troubles import TOP, Trouble, troubles
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.runs.record import EVICTION, EXCEPTION, HOLD
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.journal import Incident

_SLACK = 60
# The kinds of error that the shadow, the starter or the startd logs along with a cause.
_ECHOES = {
    "disk_full": ("disk_full",),
    "quota": ("disk_full",),
    "spool_write": ("windows_acl",),
    "memory_limit": ("job_out_of_memory",),
    "disk_limit": ("job_out_of_disk", "disk_full"),
    "node_out_of_memory": ("node_out_of_memory",),
    "lease_expired": ("lease_expired", "peer_timeout"),
    "FailedToCreateProcess": ("job_exec",),
    "UnableToInitUserLog": ("user_log",),
    "ScratchDirError": ("scratch_dir", "lvm"),
    "SingularityTestFailed": ("singularity",),
    "InvalidDockerImage": ("container_image", "docker"),
    "ContainerError": ("docker",),
    "HookPrepareJobFailure": ("hook",),
    "HookShadowPrepareJobFailure": ("hook",),
}
_AFTER_EVICTION = ("claim_not_found", "windows_account")
_QUICK_RESTARTS = """
SELECT job, count(*), min(ended), max(ended) FROM runs
WHERE retried AND outcome = 'succeeded' AND seconds < 60 AND ended BETWEEN ? AND ?
GROUP BY job HAVING count(*) >= ? AND max(ended) - min(ended) < 300 * count(*) ORDER BY 2 DESC, 1"""


def findings(history: History, incidents: Incidents, since: float, now: float) -> Iterator[Finding]:
    yield from format1.findings(incidents)
    for trouble in sorted(troubles(history, since, now), key=lambda trouble: (-trouble.count, trouble.subject)):
        finding = Telling(trouble, history, now).finding()
        echoes = [each for each in _echoes(trouble, incidents) if _during(each, trouble)]
        incidents.use(*echoes)
        kinds = {
            each.subject[0] if each.kind == "error" else "fatal_error" for each in echoes if each.kind != "transfer"
        }
        finding.covers += sorted(kinds)
        more = [line for line in lines_of(echoes, 1) if line not in finding.evidence][: MAX_EVIDENCE // 3]
        finding.evidence = finding.evidence[: MAX_EVIDENCE - len(more)] + more
        yield finding
    yield from _restarts(history, since, now)
    for failure in incidents.take("transfer"):
        yield _transfer(failure, incidents)


def _during(incident: Incident, trouble: Trouble) -> bool:
    return incident.first - _SLACK <= trouble.last and trouble.first - _SLACK <= incident.last


def _echoes(trouble: Trouble, incidents: Incidents) -> Iterator[Incident]:
    kinds = [kind for token in trouble.tokens for kind in _ECHOES.get(token, ())]
    if any(code in (12, 13) for code, _ in trouble.codes) or any(run.transfer for run in trouble.samples):
        kinds.append("transfer_plugin")
        yield from (each for each in incidents.look("transfer") if each.subject[0] != SCHEDD)
    if trouble.outcomes[EVICTION]:
        kinds += _AFTER_EVICTION
    for kind in dict.fromkeys(kinds):
        yield from (each for each in incidents.look("error", kind) if each.subject[1] in (SHADOW, STARTER, STARTD))
    if trouble.outcomes[EXCEPTION] or (trouble.outcomes[HOLD] and trouble.statuses["4"]):
        yield from incidents.look("fatal", SHADOW)


def _restarts(history: History, since: float, now: float) -> Iterator[Finding]:
    """Jobs that succeed at once and are started again. A job that is meant to repeat waits in between."""
    query = (
        f"SELECT *, count(*) OVER (), sum(runs) OVER (), min(first) OVER (), max(last) OVER () FROM again LIMIT {TOP}"
    )
    fault = FAULTS["job_loop"]
    rows = history.rows(
        f"WITH again (job, runs, first, last) AS ({_QUICK_RESTARTS}) {query}", (since, now, 2 * fault.threshold)
    )
    if rows:
        job, runs, _, _, jobs, count, first, last = rows[0]
        title = f"{f'Job {job} keeps' if jobs == 1 else f'{jobs:,} jobs keep'} starting over after succeeding"
        summary = f"Job {job} exited with code 0 {times(runs)}, each within a minute, and went back to the queue."
        advice = "Its on_exit_remove stays false. If that is not meant, correct it in the submit file."
        finding = Finding(fault.kind, INFO, title, summary, advice, "", count, first, last, [first, last])
        finding.jobs, finding.subject = [row[0] for row in rows], "succeeded"
        yield finding


def _transfer(failure: Incident, incidents: Incidents) -> Finding:
    """Of failures that no run accounts for, as on an execute node, which has no records of runs."""
    daemon, direction, errno = failure.subject
    files = "files" if direction == UNKNOWN else f"{direction} files"
    summary = f"The {daemon} failed to transfer {files} {times(failure.count)}"
    number = f" (errno {errno}: {ERRNO_TEXT[errno]})" if errno in ERRNO_TEXT and errno != "1" else ""
    subject = ":".join(failure.subject)
    if daemon == SCHEDD and direction != "output":
        fault = FAULTS["spooling_failed"]
        likely = "Remote submission (condor_submit -spool or -remote) is failing, with no hold to show for it."
        finding = Finding(
            fault.kind, fault.severity, "Spooling of job files failed", f"{summary}{number}.", fault.advice
        )
        finding.likely, finding.subject = likely, subject
        return finding.based_on(failure, lines_of(incidents.take("error", "spooling"), 1))
    fault, texts = FAULTS["transfer_failed"], [line.text for line in failure.lines]
    title = plural(failure.count, "failed file transfer")
    if daemon == SCHEDD:
        echoes = incidents.take("error", "spooling")  # The schedd words a failed fetch as it does failed spooling.
        summary += f"{number}, when someone fetched them with condor_transfer_data."
        advice = "Check that the folder that they fetch into can be written, and fetch again."
        return Finding(fault.kind, INFO, title, summary, advice, subject=subject).based_on(failure, lines_of(echoes, 1))
    way = direction_of(texts[0] if texts else "", direction if direction != UNKNOWN else "")
    cause = coded_cause(12 if way == "output" else 13, int(errno) if number else None, texts[0] if texts else "", way)
    told = cause is not None and (cause.side != UNCLEAR or not cause.token.endswith("put_failed"))
    advice = f"{fault.advice} ShadowLog on the access point shows what became of the job."
    if cause and told:
        why, advice = wording.words_of(cause.token, cause.side)
        title, summary = f"{title}: {why}", f"{summary} because {why}"
        if cause.token == "disk_full":
            incidents.use(*(each for each in incidents.look("error", "disk_full") if each.subject[1] == daemon))
    elsewhere = cause is not None and cause.side in (USER, ACCESS_POINT) and daemon == STARTER
    finding = Finding(fault.kind, INFO if elsewhere else fault.severity, title, f"{summary}{number}.", advice)
    finding.subject, finding.public = subject, (title, finding.summary)
    if cause and told and (named := wording.particulars(cause.token, texts)).startswith(("The ", "One ")):
        finding.summary += f" {named}"
    return finding.based_on(failure)
