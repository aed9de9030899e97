"""A master that died, was cut off, or did not come back from a reload."""

import math
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import MASTER
from htcondor_exporter.detectors.fatal import Fatal, last_words, name_of
from htcondor_exporter.detectors.situation import (
    GOES_ON,
    Situation,
    cite,
    explain,
    first_from,
    near,
    unexplained,
    whole_of,
    within,
)
from htcondor_exporter.faults.fault import WARNING
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import RECOVERED, UNKNOWN
from htcondor_exporter.observations.episodes import together
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import listing, times
from htcondor_exporter.trackers.daemons import EXCEPTION

_NOTICE_SECONDS = 180  # A daemon looks for its parent every two minutes.
_AGAIN_SECONDS = 900  # Deaths this close together are one incident.
_SYNTAX_ERROR = "A configuration file has a syntax error. The master then dies and cannot log why."
_KEEP_LOGS = "Keep HTCondor's logs and the kernel's log of that time, and find the cause before it comes again."


def deaths(situation: Situation) -> Iterator[Found]:
    groups = together(situation.seen("master_death"), lambda report: report.last + _AGAIN_SECONDS)
    for reports in groups:
        yield _death(situation, reports, is_latest=reports is groups[-1])


def _death(situation: Situation, reports: list[Observation], is_latest: bool) -> Found:
    state, told = situation.state.daemons, sorted(at for report in reports for at in report.times)
    died = [told[0]]  # Each daemon tells of the same death in its own time.
    for at in told:
        if at - died[-1] > _NOTICE_SECONDS:
            died.append(at)
    # With no MasterLog, nothing shows a new master but other daemons' lines that go on.
    unseen = MASTER not in state.daemons and situation.now - told[-1] <= _NOTICE_SECONDS
    dead = is_latest and bool(state.master_death() or unseen)
    starts = situation.times("start")
    back = first_from(starts, told[-1])
    if back == math.inf:  # A new master may have started before the old daemons noticed.
        back = first_from(starts, told[-1] - _NOTICE_SECONDS)
    ending = GOES_ON if dead else (max(told[-1], int(back)), RECOVERED) if back < math.inf else (told[-1], UNKNOWN)
    title = "The master died, and HTCondor is down" if dead else "The master died"
    found = situation.found("master_died", "master_died", reports, title, "", None, ending, daemon=MASTER, lasting=True)
    incident, last_reports = found.incident, [report for report in reports if report.last >= died[-1]]
    incident.count, incident.times, incident.covers = len(died), died[-60:], ["daemon_down"] * dead
    incident.evidence = [report.lines[-1] for report in last_reports if report.lines][:5]
    incident.measures = [situation.measure("master_died", 1, daemon=MASTER)]
    found.anchor, found.afterwards = told[0], _KEEP_LOGS
    summary = _why_it_died(situation, found, died)
    if orphans := sorted({report.subject[0] for report in last_reports} - {MASTER}):
        summary += f" The {listing(list(map(name_of, orphans)))} logged that the master had gone, and shut down."
    if len(died) > 1:
        summary += f" It has died {times(len(died))}."
    incident.summary = summary + (" No master has started since." if dead else " A master has run since.")
    return found


def _why_it_died(situation: Situation, found: Found, died: list[int]) -> str:
    """The start of the summary. Adds advice and evidence."""
    incident, at = found.incident, died[-1]
    moment, moments = (Observation("", (), each[0], at, len(each), each) for each in ([at], died))
    fatals, dumps = (last_words(situation.seen(kind, MASTER), moment) for kind in ("fatal", "dump"))
    explain(found, last_words(situation.seen("fatal", MASTER), moments), 1)
    explain(found, last_words(situation.seen("dump", MASTER), moments), 4)
    if fatals:
        fatal = Fatal(situation, fatals[0])
        explain(found, fatal.before, 1)
        incident.advice = f"{fatal.advice} Then start HTCondor with `systemctl restart condor` (untested)."
        incident.covers += ["fatal_error", *fatal.covers]
        incident.why, incident.likely = fatal.why, fatal.likely
        return f"The master stopped with a fatal error in {fatal.where}{fatal.said}."
    if dumps:
        incident.covers.append("crash_dump")
        return "The master crashed, and left a stack dump in MasterLog."
    reloads = near(situation.times("reload", "began"), [at], _NOTICE_SECONDS, 0)
    if reloads and first_from(situation.times("reload", "ended"), reloads[-1]) > at:
        incident.likely, incident.why, incident.began = _SYNTAX_ERROR, "bad_config", min(incident.began, reloads[-1])
        cite(found, (each.lines[-1] for each in situation.seen("reload", "began") if reloads[-1] in each.times))
        return "The master began to re-read its configuration, and logged nothing more."
    incident.likely = "It was killed, perhaps for lack of memory, or it met a broken configuration file on a reload."
    return "The master ended with no clean shutdown."


def unclean_starts(situation: Situation) -> Iterator[Found]:
    """A power cut, or a kill of the whole service, leaves no daemon to tell of it."""
    told = situation.times("master_death")
    untold = [start for start in situation.seen("unclean_start") if unexplained(start, told, _NOTICE_SECONDS)]
    for starts in together(untold, lambda start: start.last + _AGAIN_SECONDS):
        whole = whole_of(starts)
        found = situation.found(
            "master_died",
            "master_died:unclean",
            starts,
            "HTCondor was cut off, and started again",
            f"A master started {times(whole.count)} with no shutdown of the last one in MasterLog.",
            WARNING,
            (whole.last, RECOVERED),
            daemon=MASTER,
            likely="The host crashed or lost power, or all of HTCondor was killed at once.",
        )
        found.afterwards = (
            "Read the kernel's log of that time. Jobs that ran here start over, at the latest when their leases end."
        )
        _blame_the_log_folder(situation, found, whole)
        yield found


def _blame_the_log_folder(situation: Situation, found: Found, starts: Observation) -> None:
    """A master that cannot log exits without a word, but may first have seen its daemons do the same."""
    silent = starts.last - max(starts.spans[-1:], default=0)
    crashes = [each for each in situation.seen("crash") if "DPRINTF_ERROR" in each.named(EXCEPTION)]
    crashes = [each for each in crashes if near(each.times, [silent], _NOTICE_SECONDS, 0)]
    if not crashes:
        return
    incident, names = found.incident, sorted({name_of(each.subject[0]) for each in crashes})
    found.anchor, found.host_fault = incident.began, "disk_full"
    incident.began, incident.lasting = min(incident.began, *(each.first for each in crashes)), True
    incident.title = "HTCondor could not write its logs, and was down until it was started again"
    incident.summary = (
        f"The {listing(names)} could not log, and exited with status 44. Then MasterLog breaks off. {incident.summary}"
    )
    incident.likely = "The log folder's disk was full or read-only, which ends the master too."
    found.afterwards = 'Find what happened to the disk, before it comes again: `df -h "$(condor_config_val LOG)"`.'
    outage = Observation("", (), incident.began, starts.last)
    explain(found, (each for each in crashes if each.last < starts.last), 1)
    explain(found, (each for each in situation.seen(ERROR, "user_log") if within(each, outage)), 1)


def unfinished_reloads(situation: Situation) -> Iterator[Found]:
    """Its daemons take two minutes to miss the master, or were killed with it. Their word then takes over."""
    for reload in situation.seen("condition", "unfinished_reload"):
        if not reload.recovered:
            found = situation.found(
                "master_died",
                "master_died:reload",
                [reload],
                "The master did not finish reloading its configuration",
                "The master began to re-read its configuration, and has logged nothing since.",
                WARNING,
                daemon=MASTER,
                lasting=True,
                likely=_SYNTAX_ERROR,
                why="bad_config",
            )
            cite(found, (each.lines[-1] for each in situation.seen("reload", "began") if reload.first in each.times))
            yield found
