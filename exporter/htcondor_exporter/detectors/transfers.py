"""Transfers that are slow, and those that a starter or the schedd saw fail, of which no record of a run tells."""

from collections.abc import Iterator

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import ACCESS_POINT, NODE, UNCLEAR, USER, coded_cause, direction_of
from htcondor_exporter.condor.codes import ERRNO_TEXT, UNKNOWN
from htcondor_exporter.condor.lognames import EPOCHS, HISTORY, SCHEDD, SHADOW, STARTER
from htcondor_exporter.detectors.situation import Situation, explain, overlap, peak
from htcondor_exporter.detectors.waiting import facts_of
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.faults.templates import Command
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import Culprit
from htcondor_exporter.observations.activity import RUN_SECONDS
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import CONDITION, ERROR
from htcondor_exporter.phrases import duration, listing, plural, private, size, times, typical
from htcondor_exporter.trackers.transfers import SLOW, STALLED, STALLED_SECONDS

_MIN_SLOW = 5
# The logs that tell of a slow transfer, best first, and the share of all run time that makes it more than chance.
_SLOW_SHARES = {EPOCHS: 0.01, HISTORY: 0.01, STARTER: 0.01, SHADOW: 0.25}


def slow(situation: Situation) -> Iterator[Found]:
    for way in SLOW:
        yield from _slow_one_way(situation, way)


def _slow_one_way(situation: Situation, way: str) -> Iterator[Found]:
    fault, told = situation.faults["slow_transfer"], list[Observation]()
    for log, share in _SLOW_SHARES.items():
        own = [each for each in situation.seen(SLOW[way], log) if not any(overlap(each, better) for better in told)]
        if log == STARTER and not _counts_plugins(situation):
            continue
        for seen in own:
            enough = max(fault.per_hour.info, share * seen.activity.get(RUN_SECONDS, 0))
            if peak(seen) >= _MIN_SLOW and peak(seen, "seconds") >= enough:
                yield _slow(situation, seen, way)
        told += own


def _counts_plugins(situation: Situation) -> bool:
    """The bytes in a starter's line include a plugin's in 25.14, and do not in 23.9."""
    majors = (build.version.partition(".")[0] for build in situation.state.processes.builds.values())
    return any(major.isdigit() and int(major) >= 25 for major in majors)


def _slow(situation: Situation, seen: Observation, way: str) -> Found:
    fault, (log, server), seconds = situation.faults["slow_transfer"], seen.subject, int(seen.sums["seconds"])
    measure = situation.measure(fault.kind, peak(seen, "seconds"), seen.activity.get(RUN_SECONDS, 0), endpoint=server)
    each = f", {typical(seen.spans)} each" if typical(seen.spans) else ""
    rate = "" if log == SHADOW else f", at {size(int(seen.sums['bytes'] / seconds)) or 'under a byte'} a second"
    matters = log != SHADOW and measure.share >= fault.share
    subject, where, doing, advice = server, f" from {server}" if server else "", "waiting for input", fault.advice
    if way == "output":
        subject, where, doing = f"{server}:{way}", f" to {server}" if server else "", "sending output"
        advice = fault.variants[way].advice
    return situation.found(
        fault.kind,
        f"{fault.kind}:{subject}",
        [seen],
        f"{way.capitalize()} transfers{where} {'take long' if log == SHADOW else 'are slow'}",
        f"{plural(seen.count, 'job')} spent {duration(seconds)} of slot time {doing}{each}{rate}. "
        "None of these transfers failed.",
        fault.severity_of(measure.amount) if matters else INFO,
        advice=situation.advice(advice, endpoint=server or Command("the server")),
        likely="They fetch URLs, whose server and size these logs do not give." if log == SHADOW else "",
        endpoint=server,
        about=server,
        why="slow",
        culprits=[Culprit("endpoint", server, seen.count)] if server else [],
        lost_seconds=seconds * (log != SHADOW),
        measures=[measure] * (log != SHADOW),
    )


def stalled(situation: Situation) -> Iterator[Found]:
    """Once they end, the logs tell of them as slow or as failed."""
    fault = situation.faults["slow_transfer"]
    for seen in (each for each in situation.seen(CONDITION, STALLED) if not each.recovered):
        told, length = facts_of(seen), situation.now - seen.first
        count, jobs, long = int(told["count"]), told["jobs"].split(), length >= STALLED_SECONDS
        found = situation.found(
            fault.kind,
            f"{fault.kind}:stalled",
            [seen],
            f"{count:,} jobs are still waiting for their input",
            f"They hold slots and have not begun, the first for {duration(length)}. Among them are "
            f"{listing(jobs[:3])}. No transfer has failed.",
            WARNING if long else INFO,
            advice=situation.advice(fault.advice, endpoint=Command("the server")),
            likely="Their input is large, or its server has stalled. No log names that until a transfer ends.",
            lasting=True,
            why="stalled",
            measures=[situation.measure(fault.kind, count * min(length, 3600))] * long,
        )
        found.jobs, found.incident.jobs, found.incident.job_count = jobs, jobs[:6], count
        yield found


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
        found.host_fault = cause.token if (daemon, cause.side) == (STARTER, NODE) else ""
    return found
