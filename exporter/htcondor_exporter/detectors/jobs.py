"""Incidents of jobs: one for each episode of a group of bad runs, or for several that are plainly one fault."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from htcondor_exporter.blame.causes import ACCESS_POINT, NODE, USER, is_own_ending
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW, STARTD, STARTER
from htcondor_exporter.detectors.bad_runs import BadRuns
from htcondor_exporter.detectors.job_text import JobText
from htcondor_exporter.detectors.situation import Ending, Situation, cite, digest, overlap, peak, whole_of
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.incidents import incident as incidents
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import MAX_EVIDENCE
from htcondor_exporter.observations.episodes import together
from htcondor_exporter.observations.observation import JOB, Observation
from htcondor_exporter.observations.store import ERROR, HELD_REMOVAL
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import times
from htcondor_exporter.records.record import EVICTION, EXCEPTION, HOLD

_MAX_APART = 3  # So many nodes or users with one cause at one time get an incident each. More share one.
_SAME_START_SECONDS, _RACK_SECONDS = 900, 3600
_SHADOWS_JOB = re.compile(r" \((\d+\.\d+)\) \(\d+\): ")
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


class JobIncidents:
    """It keeps each incident until its episodes change, since words are slow to make and most stay the same."""

    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], tuple[BadRuns, Found]] = {}

    def __call__(self, situation: Situation, episodes: Iterable[Observation]) -> Iterator[Found]:
        earlier, self._made = self._made, {}
        removed = {job for each in situation.seen(HELD_REMOVAL) for job in each.named(JOB)}
        for group in _one_fault_each(situation, episodes):
            ending, gone = situation.ending(*group), sum(len(each.named(JOB).keys() & removed) for each in group)
            key = (*map(id, group), *(situation.over_at(each) > situation.now for each in group), ending, gone)
            bad, found = self._made[key] = earlier.get(key) or _made(situation, group, ending, gone)
            found = replace(found, incident=structs.replace(found.incident), explains=[])
            echoes = [
                each for each in _echoes(situation, bad) if overlap(each, bad.seen) and _same_jobs(each, bad.seen)
            ]
            found.explains += echoes
            cite(found, (line for each in echoes for line in _own_lines(each, bad)[:1]))
            kinds = {
                each.subject[0] if each.kind == ERROR else "fatal_error" for each in echoes if each.kind != "transfer"
            }
            found.incident.covers = [*found.incident.covers, *sorted(kinds)]
            yield found


def _one_fault_each(situation: Situation, episodes: Iterable[Observation]) -> Iterator[list[Observation]]:
    """Many nodes that fail alike at one time are one fault. Many users' few mistakes are too little for one each."""
    alike = defaultdict(list)
    for episode in episodes:
        side, _, who = episode.subject
        if who and (side == NODE or (side == USER and peak(episode) < situation.faults["user_failures"].threshold)):
            alike[side, episode.commonest("token")].append(episode)
        else:
            yield [episode]
    for (side, _), found in alike.items():
        for group in together(found, _in_company_until) if side == NODE else _batches(found):
            if len({episode.subject for episode in group}) > _MAX_APART:
                yield group
            else:
                yield from ([episode] for episode in group)


def _in_company_until(node: Observation) -> int:
    """Nodes are never blamed for exit codes by chance, and in a quiet pool a rack may meet no job for a long while."""
    return node.last + (_RACK_SECONDS if is_own_ending(node.commonest("token")) else _SAME_START_SECONDS)


def _batches(found: list[Observation]) -> Iterable[list[Observation]]:
    """By the quarter of an hour in which they began, so that a day of small mistakes is not one long incident."""
    batches = defaultdict(list)
    for episode in sorted(found, key=lambda episode: (episode.first, episode.subject)):
        batches[episode.first // _SAME_START_SECONDS].append(episode)
    return batches.values()


def _made(situation: Situation, group: list[Observation], ending: Ending, removed: int) -> tuple[BadRuns, Found]:
    bad = BadRuns(group, situation)
    text, seen = JobText(bad, situation, removed), bad.seen
    side, token, who = seen.subject
    subject = ":".join((side, token, digest(who) if side == USER else who))
    found = situation.found(
        bad.kind, subject, group, text.title(), text.summary(), bad.severity, ending, advice=text.advice()
    )
    incident, found.afterwards, found.suspect = found.incident, text.afterwards(), ""
    incident.of_runs = True
    incident.likely, incident.why, incident.fault = text.likely(), bad.token, bad.whose
    incident.measures, incident.covers, incident.culprits = bad.measures(bool(ending[1])), bad.covers, bad.culprits
    for name in ("lost_seconds", "lost_core_seconds", "lost_bytes"):
        setattr(incident, name, bad.total(name))
    if len(incident.culprits) == 1:
        setattr(incident, incident.culprits[0].kind, incident.culprits[0].name)
        incident.about = incident.execute_host or incident.endpoint
    lines = dict.fromkeys(line for run in seen.runs[:2] + seen.runs[-1:] for line in run.evidence[-6:])
    incident.evidence = sorted(list(lines)[:MAX_EVIDENCE], key=lambda line: (line.file, line.number))
    if bad.side == ACCESS_POINT and bad.token == "disk_full":
        found.host_fault = bad.token
    return bad, found


def _same_jobs(echo: Observation, runs: Observation) -> bool:
    """Also if either log names none."""
    jobs, others = echo.named(JOB), runs.named(JOB)
    return not (jobs and others) or not jobs.keys().isdisjoint(others)


def _own_lines(echo: Observation, bad: BadRuns) -> list[Line]:
    """Other jobs may have logged the same error at the time. A line that names no job may be any user's."""
    tagged = ((line, _SHADOWS_JOB.search(line.text)) for line in echo.lines)
    return [line for line, job in tagged if (job[1] in bad.seen.named(JOB) if job else bad.side != USER)]


def _echoes(situation: Situation, bad: BadRuns) -> Iterator[Observation]:
    seen = bad.seen
    kinds = [kind for token in seen.named("token") for kind in _ECHOES.get(token, ())]
    if any(code in (12, 13) for code, _ in bad.codes) or any(run.transfer for run in seen.runs):
        kinds.append("transfer_plugin")
        yield from (each for each in situation.seen("transfer") if each.subject[0] != SCHEDD)
    if bad.total(EVICTION):
        kinds += _AFTER_EVICTION
    for kind in dict.fromkeys(kinds):
        yield from (each for each in situation.seen(ERROR, kind) if each.subject[1] in (SHADOW, STARTER, STARTD))
    if bad.total(EXCEPTION) or (bad.total(HOLD) and "4" in seen.named("status")):
        yield from situation.seen("fatal", SHADOW)


def repeated(situation: Situation) -> Iterator[Found]:
    """Jobs that succeed at once and are started again. A job that is meant to repeat waits in between."""
    enough = 2 * situation.faults["job_loop"].threshold
    loops = [e for e in situation.seen("repeated_job") if e.count >= enough and e.last - e.first < 300 * e.count]
    for group in situation.together(loops):
        whole = whole_of(group)
        jobs, job = whole.named(JOB), whole.commonest(JOB)
        yield situation.found(
            "job_loop",
            "job_loop:succeeded",
            group,
            f"{f'Job {job} keeps' if len(jobs) == 1 else f'{len(jobs):,} jobs keep'} starting over after succeeding",
            f"Job {job} exited with code 0 {times(jobs[job])}, each within a minute, and went back to the queue.",
            INFO,
            advice="Its on_exit_remove stays false. If that is not meant, correct it in the submit file.",
            fault=incidents.USER,
        )
