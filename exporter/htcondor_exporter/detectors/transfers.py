"""Transfers that a starter or the schedd saw fail. On an execute node, no record of a run tells of them."""

from collections.abc import Iterator

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import ACCESS_POINT, UNCLEAR, USER, coded_cause, direction_of
from htcondor_exporter.condor.codes import ERRNO_TEXT, UNKNOWN
from htcondor_exporter.condor.lognames import SCHEDD, STARTER
from htcondor_exporter.detectors.situation import Situation, explain, overlap, peak
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import plural, private, times


def failures(situation: Situation) -> Iterator[Found]:
    for failure in situation.seen("transfer"):
        daemon, direction, errno = failure.subject
        files = "files" if direction == UNKNOWN else f"{direction} files"
        summary = f"The {daemon} failed to transfer {files} {times(failure.count)}"
        number = f" (errno {errno}: {ERRNO_TEXT[errno]})" if errno in ERRNO_TEXT and errno != "1" else ""
        yield (_of_schedd if daemon == SCHEDD else _of_run)(situation, failure, summary, number)


def _found(situation: Situation, kind: str, failure: Observation, title: str, summary: str) -> Found:
    subject = ":".join((kind, *failure.subject))
    return situation.found(kind, subject, [failure], title, summary, daemon=failure.subject[0])


def _of_schedd(situation: Situation, failure: Observation, summary: str, number: str) -> Found:
    if failure.subject[1] == "output":
        summary += f"{number}, when someone fetched them with condor_transfer_data."
        found = _found(situation, "transfer_failed", failure, plural(failure.count, "failed file transfer"), summary)
        found.incident.severity, found.incident.fault = INFO, USER
        found.incident.advice = "Check that the folder that they fetch into can be written, and fetch again."
    else:
        found = _found(situation, "spooling_failed", failure, "Spooling of job files failed", f"{summary}{number}.")
        found.incident.likely = (
            "Remote submission (condor_submit -spool or -remote) fails, with no hold to show for it."
        )
        found.incident.measures = [situation.measure("spooling_failed", peak(failure))]
    # The schedd words a failed fetch as it does failed spooling.
    explain(found, (error for error in situation.seen(ERROR, "spooling") if overlap(error, failure)), 1)
    return found


def _of_run(situation: Situation, failure: Observation, summary: str, number: str) -> Found:
    daemon, direction, errno = failure.subject
    title, texts = plural(failure.count, "failed file transfer"), [line.text for line in failure.lines] or [""]
    way = direction_of(texts[0], direction if direction != UNKNOWN else "")
    cause = coded_cause(12 if way == "output" else 13, int(errno) if number else None, texts[0], way)
    advice = f"{situation.faults['transfer_failed'].advice} ShadowLog on the access point shows what became of the job."
    particulars = ""
    if cause and (cause.side != UNCLEAR or not cause.token.endswith("put_failed")):
        why, advice = wording.words_of(cause.token, cause.side).why, wording.advice_of(cause.token, cause.side, False)
        title, summary = f"{title}: {why}", f"{summary} because {why}"
        if (named := wording.particulars(cause.token, texts)).startswith(("The ", "One ")):
            particulars = private(f" {named}")
    found = _found(situation, "transfer_failed", failure, title, f"{summary}{number}.{particulars}")
    found.incident.advice, found.incident.why = situation.advice(advice), cause.token if cause else ""
    if cause and cause.side in (USER, ACCESS_POINT) and daemon == STARTER:
        found.incident.severity = INFO
    if cause and cause.token == "disk_full":
        found.explains += [error for error in situation.seen(ERROR, "disk_full", daemon) if overlap(error, failure)]
    return found
