"""The story of one job or one cluster, for `explain --job` and the job's page."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import ACCESS_POINT, ENDPOINT, NODE, PLANNED, POLICY, SHARED, cause_of
from htcondor_exporter.detectors.bad_runs import run_limit
from htcondor_exporter.detectors.commands import release
from htcondor_exporter.faults import templates
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.jobs.states import JobState, JobStates
from htcondor_exporter.observations.failure_groups import as_run
from htcondor_exporter.phrases import duration, listing, plural, times
from htcondor_exporter.records.queue import HELD, IDLE
from htcondor_exporter.records.record import (
    EVICTION,
    EXCEPTION,
    FAILED,
    FINISHED,
    HOLD,
    NOT_STARTED,
    REMOVED,
    SUCCEEDED,
    Run,
)
from htcondor_exporter.reports.job_state import standing
from htcondor_exporter.storage.history import History

MAX_STEPS = 50
_MAX_RUNS = 10_000
_NOTHING = "These logs show nothing to change."
_GOOD = (SUCCEEDED, FINISHED)
_ID = re.compile(r"(\d{1,12})(?:\.(\d{1,9})(?:\.0+)?)?", re.ASCII)
_ENDS = {
    SUCCEEDED: "succeeded",
    FINISHED: "finished",
    FAILED: "failed",
    HOLD: "ended in a hold",
    EVICTION: "ended in an eviction",
    EXCEPTION: "ended in a shadow exception",
    REMOVED: "ended in a removal",
    NOT_STARTED: "did not start",
}


class Step(NamedTuple):
    """A run, or a hold that met the job while it was idle."""

    job: str
    started: int | None
    ended: int
    execute_host: str
    seconds: int | None
    outcome: str
    how: str
    whose: str
    detail: str  # Log text.


@dataclass
class Story:
    job: str
    summary: str
    advice: str
    steps: list[Step]  # The latest, in order. Of a large cluster, those that went wrong come first in the choice.
    omitted: int
    lost_seconds: int
    states: list[JobState] = field(default_factory=list)  # Of the job, or of the first in a cluster or a DAG.


class _Past(NamedTuple):
    summary: str
    advice: str
    steps: list[Step]
    omitted: int
    lost_seconds: int
    of_hold: str  # If the advice is about a hold, whose doing that was.
    next_time: str  # The advice without its commands for a job in the queue.


def job_id(text: str) -> str | None:
    """12.3 for 012.003.000, as the event log writes it. None for what is neither a job nor a cluster."""
    found = _ID.fullmatch(text.strip())
    return ".".join(str(int(part)) for part in found.groups() if part) if found else None


def story(
    history: History, job: str, names: bool = True, states: JobStates | None = None, most_runs: int = _MAX_RUNS
) -> Story | None:
    """None if nothing is known of it. Without `names` it has no owner and no log text."""
    if not (wanted := job_id(job)):
        return None
    now = standing(states, wanted) if states else None
    past = _past(history, wanted, most_runs, names, "It" if now and "." in wanted else "")
    if now is None:
        return Story(wanted, *past[:5]) if past else None
    if past is None:
        held = f"Fix what the reason names, then run `condor_release {wanted}`." if now.counts[HELD] else _NOTHING
        return Story(wanted, now.words, now.advice or held, [], 0, 0, now.rows)
    advice = past.advice
    if past.of_hold and not now.counts[HELD]:
        # It was released or removed since, so what the hold called for is at most for the next time.
        again = now.advice and past.of_hold != PLANNED
        advice = f"{now.advice} If it is held again: {advice}" if again else now.advice or _NOTHING
        if not now.advice and now.counts[REMOVED] and past.next_time and past.of_hold != PLANNED:
            advice = f"Before it is submitted again: {past.next_time}"
    elif now.advice and (advice == _NOTHING or any(each.state == IDLE and each.incident for each in now.rows)):
        advice = now.advice  # What keeps a job from starting comes before what went wrong in a run.
    return Story(wanted, f"{now.words} {past.summary}", advice, past.steps, past.omitted, past.lost_seconds, now.rows)


def _past(history: History, wanted: str, most_runs: int, names: bool, called: str) -> _Past | None:
    """Its runs and holds."""
    where, values = _selection(wanted)
    latest = history.latest_runs(where, values, most_runs + 1)
    idle = f"{where} AND NOT ended_run"
    if cut := len(latest) > most_runs:  # The plus keeps each query from going through the whole cluster's index.
        where = f"+{where} AND id IN ({', '.join(str(id) for (id,) in latest[:-1])})"
    totals = history.rows(
        f"SELECT outcome, count(*), total(lost_seconds), max(owner) FROM runs WHERE {where} GROUP BY 1 ORDER BY 2 DESC",
        values,
    )
    [(idle_holds, holder)] = history.rows(f"SELECT count(*), max(owner) FROM holds WHERE {idle}", values)
    if not totals and not idle_holds:
        return None
    order = "ended DESC, id DESC" if "." in wanted else f"outcome IN {_GOOD}, ended DESC, id DESC"
    runs = list(history.runs(f"{where} ORDER BY {order} LIMIT {MAX_STEPS}", values))
    runs += map(as_run, history.holds(f"{idle} ORDER BY at DESC LIMIT {MAX_STEPS}", values))
    runs.sort(key=lambda run: (run.ended, run.started is None, run.id))
    runs = runs[-MAX_STEPS:]
    count, lost = sum(row[1] for row in totals), int(sum(row[2] for row in totals))

    owner = max([holder or "", *(row[3] for row in totals)]) if names else ""
    who = f"{'Job' if '.' in wanted else 'Cluster'} {wanted}" + (f" of {owner}" if owner else "")
    said = [f"Only its latest {most_runs:,} runs are told here."] if cut else []
    said += [_counts(history, called or who, wanted, where, {row[0]: row[1] for row in totals}, idle_holds)]
    worst = _telling_run(history, wanted, where, runs)
    if worst:
        last = "The last time" if worst is runs[-1] and "." in wanted else "Before that" if "." in wanted else ""
        lead = f"{last if len(runs) > 1 else 'That time'}, it" if last else f"Most often a job, such as {worst.job},"
        said.append(f"{lead} {'' if worst.outcome == FAILED else 'was '}{wording.how_it_ended(worst)}.")
        said += [wording.particulars(wording.blame_of(worst)[1], [worst.detail])] if names else []
        if worst.execute_host and wording.blame_of(worst)[0] == NODE:
            said.append(f"The node {worst.execute_host} was at fault.")
    said += [f"Lost: {duration(lost)} of run time."] if lost else []
    steps = [_step(run, names) for run in runs]
    finished = "." in wanted and runs[-1].outcome in _GOOD and not runs[-1].retried
    advice = _NOTHING if finished or not worst else _advice(worst, runs)
    advice = _filled(advice, wanted, worst, names) if worst else advice
    of_hold = wording.blame_of(worst)[0] if worst and worst.outcome == HOLD and not finished else ""
    next_time = _filled(_advice(worst, runs, gone=True), wanted, worst, names) if worst and of_hold else ""
    return _Past(" ".join(filter(None, said)), advice, steps, count + idle_holds - len(steps), lost, of_hold, next_time)


def _selection(job: str) -> tuple[str, tuple[object, ...]]:
    cluster = int(job.partition(".")[0])
    return ("cluster = ? AND job = ?", (cluster, job)) if "." in job else ("cluster = ?", (cluster,))


def _counts(history: History, who: str, job: str, where: str, outcomes: dict[str, int], idle_holds: int) -> str:
    held = f"was held {times(idle_holds)} while idle" if idle_holds else ""
    if not outcomes:
        return f"{who} has no run in these logs, and {held}."
    values = _selection(job)[1]
    [(jobs, nodes, node)] = history.rows(
        "SELECT count(DISTINCT job), count(DISTINCT nullif(execute_host, '')), max(execute_host) "
        f"FROM runs WHERE {where}",
        values,
    )
    count = sum(outcomes.values())
    said = f"{who} had {plural(count, 'run')}" + ("" if "." in job else f" of {plural(jobs, 'job')}")
    said += f" on {node if nodes == 1 else plural(nodes, 'node')}" if nodes else ""
    if len(outcomes) == 1:
        said += f", {'which' if count == 1 else 'all of which'} {_ENDS[next(iter(outcomes))]}"
    else:
        said += f": {listing([f'{amount:,} {_ENDS[outcome]}' for outcome, amount in outcomes.items()])}"
    return f"{said}. It {held}." if held else f"{said}."


def _telling_run(history: History, job: str, where: str, runs: list[Run]) -> Run | None:
    """The one to explain: a job's last trouble, or the latest of a cluster's commonest. Planned work comes last."""
    bad = [run for run in reversed(runs) if run.outcome not in _GOOD]
    if "." not in job:
        values = _selection(job)[1]
        commonest = (
            f"SELECT blame FROM runs WHERE {where} AND blame != '' AND blame NOT LIKE '{PLANNED}:%' "
            "GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"
        )
        bad[:0] = history.runs(f"{where} AND blame = ({commonest}) ORDER BY ended DESC LIMIT 1", values * 2)
    elif bad and bad[0].outcome == HOLD:  # Why it is held is what is asked, even if someone did it on purpose.
        return bad[0]
    return next((run for run in bad if wording.blame_of(run)[0] != PLANNED), bad[0] if bad else None)


def _advice(run: Run, runs: list[Run], gone: bool = False) -> str:
    side, token = wording.blame_of(run)
    named_side = side if side == ACCESS_POINT else cause_of(run).side
    advice = wording.advice_of(token, named_side, run.outcome == HOLD, run.detail, gone or run.outcome == REMOVED)
    evictions = [each for each in runs if each.outcome == EVICTION and wording.blame_of(each)[0] == POLICY]
    if limit := run_limit([(each.ended, each.seconds) for each in evictions], FAULTS["run_limit"].threshold):
        return f"It is evicted after {duration(limit)} each time, so it outlasts a limit. {FAULTS['run_limit'].advice}"
    if side in (NODE, ENDPOINT, ACCESS_POINT, SHARED):
        again = "Submit it again" if run.outcome == FAILED and not run.retried else "Nothing in the job needs to change"
        for_the_site = f" For them: {advice}" if side == cause_of(run).side else ""
        return f"{again}: this was {wording.whose_side(side)}, so tell the pool's administrators.{for_the_site}"
    if run.output_lost and side == POLICY:
        return FAULTS["eviction"].advice
    if sum(each.job == run.job and each.outcome == run.outcome for each in runs) >= FAULTS["job_loop"].threshold:
        return f"{advice} It keeps starting over. {FAULTS['job_loop'].advice}"
    return advice


def _filled(advice: str, job: str, run: Run, names: bool) -> str:
    return templates.advice(
        advice,
        job=job if "." in job else run.job,
        cluster=job.partition(".")[0],
        release=release([job], ()),
        execute_host=run.execute_host,
        endpoint=run.endpoint or templates.Command("the server"),
        user=run.owner if names else "",
    )


def _step(run: Run, names: bool) -> Step:
    how = wording.how_it_ended(run)
    if run.id < 0:
        how = how.replace("held", "held while idle", 1)
    whose, detail = wording.whose(run), run.detail if names else ""
    return Step(run.job, run.started, run.ended, run.execute_host, run.seconds, run.outcome, how, whose, detail)
