"""How a job, a cluster or a DAG stands now, in sentences. A story starts with these."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from htcondor_exporter.jobs.present import ON_HOLD
from htcondor_exporter.jobs.states import JobState, JobStates
from htcondor_exporter.phrases import duration, listing, plural, quoted, shown
from htcondor_exporter.records.queue import COMPLETED, GONE, HELD, IDLE, REMOVED, RUNNING, STATES, TRANSFERRING, UNKNOWN

MAX_ROWS = 50
_MAX_NODES = 3
_DAG_SECONDS = 30 * 86400
_IS = {TRANSFERRING: "is transferring its input", COMPLETED: "completed", REMOVED: "was removed"}
_IS |= {UNKNOWN: "is in an unknown state"}


class Standing(NamedTuple):
    words: str
    advice: str  # Empty where its runs should decide.
    rows: list[JobState]
    counts: Counter[str]
    owner: str = ""


def standing(states: JobStates, job: str) -> Standing | None:
    """None if nothing is known of it."""
    cluster = int(job.partition(".")[0])
    dag = _of_dag(states, job if "." in job else f"{job}.0")
    if "." not in job and not dag:
        return _of_cluster(states, cluster)
    own = next(states.each(job), None)
    if own is None:
        return dag and dag._replace(words=f"Job {job} is a DAG. {dag.words}")
    node = f", node {own.dag_node} of {f'the DAG {own.dag}' if own.dag else 'a DAG'}," if own.dag_node else ""
    name = states.present.state.queue.dag_names.get(own.job) if states.names else ""
    what = f", which runs {f'the DAG {name}' if name else 'a DAG'}," if dag else node
    ago, when = states.present.now - own.since, ""
    if ago >= 1 and own.state != UNKNOWN:
        when = f" {duration(ago)} ago" if own.state in GONE else f", and has been for {duration(ago)}"
    words = f"Job {own.job}{_of(own.owner)}{_plain(what)} {_is(own, when)}"
    counts = Counter([own.state])
    if dag:
        return Standing(f"{words} {dag.words}".rstrip(), dag.advice or _advice(states, own), [own, *dag.rows], counts)
    return Standing(words, _advice(states, own), [own], counts, own.owner)


def _of(owner: str) -> str:
    return f" of {owner}" if owner else ""


def _sentence(words: str) -> str:
    return f" {words[0].upper()}{_plain(words[1:])}." if words else ""


def _is(job: JobState, when: str = "") -> str:
    """Its state and why, from the verb on."""
    state = _IS.get(job.state, f"is {job.state}") + when
    is_log_text = job.state in (HELD, REMOVED) and job.why not in ("", ON_HOLD)
    return f"{state}: {quoted(job.why)}." if is_log_text else f"{state}.{_sentence(job.why)}"


def _plain(text: str) -> str:
    """A backtick in log text would start a command."""
    return text.replace("`", "'")


def _counted(counts: Counter[str]) -> str:
    return listing([f"{counts[state]:,} {state}" for state in STATES if counts[state]])


def _of_cluster(states: JobStates, cluster: int) -> Standing | None:
    counts: Counter[str] = Counter()
    for group in states.present.of_cluster(cluster):
        counts[group.state] += group.jobs.bit_count()
    queued = Counter({state: count for state, count in counts.items() if state not in GONE})
    if not queued:
        if not (rows := list(islice(states.each(str(cluster)), MAX_ROWS)) if counts else []):
            return None
        removed = next((each for each in rows if each.state == REMOVED), None)
        words = f"Cluster {cluster}{_of(rows[0].owner)} has no job left in the queue."
        words += (
            f" {plural(counts[REMOVED], 'job')} left it by removal. Job {removed.job} {_is(removed)}" if removed else ""
        )
        return Standing(words, "", rows, counts, rows[0].owner)
    rows = list(islice(states.each(str(cluster), gone=False), MAX_ROWS))
    words = (
        f"Cluster {cluster}{_of(rows[0].owner)} has {plural(queued.total(), 'job')} in the queue: {_counted(queued)}."
    )
    examples = [
        next(states.each(str(cluster), state=state, gone=False)) for state in (HELD, IDLE, UNKNOWN) if queued[state]
    ]
    words += "".join(f" Job {each.job} {_is(each)}" for each in examples)
    return Standing(words, _advice(states, examples[0] if examples else rows[0]), rows, counts, rows[0].owner)


def _of_dag(states: JobStates, job: str) -> Standing | None:
    nodes, state = list(states.of_dag(job)), states.present.state
    if not (nodes or job in state.queue.dag_names or any(run.job == job for run in list(state.dags.runs.values()))):
        return None
    counts = Counter(each.state for each in nodes)
    said = [f"Of its nodes' jobs, these logs have {_counted(counts)}."] if nodes else []
    incidents = states.history.incidents(states.present.now - _DAG_SECONDS)
    dags = {job, *(each.job for each in nodes)}  # A node may run a sub-DAG.
    own = [each for each in incidents if each.kind.startswith("dag_") and dags.intersection(each.jobs[:1])]
    own = sorted((each for each in own if each.advice or each.kind == "dag_failed"), key=lambda each: each.rank)
    said += [shown(each.summary, states.names) for each in own[:_MAX_NODES]]
    waiting = [each for state in (HELD, IDLE) for each in nodes if each.state == state][:_MAX_NODES]
    for each in waiting if not any(each.kind == "dag_stuck" for each in own) else ():
        said.append(f"{f'Node {_plain(each.dag_node)}, job' if each.dag_node else 'Job'} {each.job} {_is(each)}")
    advice = shown(own[0].advice, states.names) if own else ""
    if waiting and not advice:
        advice = _advice(states, waiting[0]) or f"Give `--job {waiting[0].job}` to see what to do about that node."
    return Standing(" ".join(said), advice, nodes[:MAX_ROWS], counts)


def _advice(states: JobStates, job: JobState) -> str:
    if job.state == IDLE:
        advice = states.present.reason(job.order[0], job.owner).advice
        if not states.present.ad and not states.present.was_touched(job.job):
            advice += " A job that was submitted on hold looks the same in these logs: `condor_q {job}` tells."
        return shown(advice, states.names).replace("{job}", job.job)
    if job.state == HELD and job.why == ON_HOLD:
        return f"If it is ready to run, `condor_release {job.job}` lets it."
    return {
        RUNNING: "Nothing: it is running.",
        TRANSFERRING: f"If this lasts, see what it fetches with `condor_q {job.job} -af TransferInput`.",
        UNKNOWN: f"`condor_q {job.job}` or `condor_history {job.job}` shows what became of it.",
    }.get(job.state, "")
