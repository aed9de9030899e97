"""DAGs that failed or are stuck, and DAGMans that died."""

import re
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import DAGMAN, MASTER, SCHEDD
from htcondor_exporter.detectors.situation import Situation, digest, explain, near, overlap, unexplained
from htcondor_exporter.detectors.waiting import ending_of, facts_of
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import RECOVERED, SITE, USER
from htcondor_exporter.observations.observation import JOB, Observation
from htcondor_exporter.observations.store import CONDITION, ERROR
from htcondor_exporter.phrases import duration, listing, plural, private, quoted, times
from htcondor_exporter.trackers.dags import ERROR_SECONDS, WHY

_JOB_ID = re.compile(r" proc \([\d.]+\)")
_REAPED_SECONDS = 5
_MAX_NODES = 8
_MAX_ERRORS = 3
_BRIEF_HOLD_SECONDS = 900


def failures(situation: Situation) -> Iterator[Found]:
    dags, unknown = situation.seen("dag"), situation.seen("unknown", DAGMAN)
    for dag in dags:
        found = _failed(situation, dag)
        errors = [each for each in unknown if near(each.times, dag.times, ERROR_SECONDS, ERROR_SECONDS) == each.times]
        if "submit_failed" in dag.facts:
            errors += [each for each in situation.seen(ERROR, "dag_submit") if overlap(each, dag, ERROR_SECONDS)]
        explain(found, errors, 1)
        yield found
    ends = [at for dag in dags for at in (*dag.times, int(dag.facts.get("ended", 0)))]
    ends += situation.times("fatal", DAGMAN)
    for exits in situation.seen("scheduler_job"):
        if len(near(exits.times, ends, 0, _REAPED_SECONDS)) < len(exits.times):
            yield _seen_by_schedd(situation, exits)


def restarts(situation: Situation) -> Iterator[Found]:
    told = ((ERROR, "dagman_died"), ("fatal", DAGMAN), ("stop", SCHEDD), ("stop", MASTER), ("crash", SCHEDD))
    for restart in situation.seen("dag_restart"):
        if unexplained(restart, [at for key in (*told, ("unclean_start",)) for at in situation.times(*key)]):
            yield situation.found(
                "dagman_died",
                f"dagman_died:{_digest(restart.subject[0])}",
                [restart],
                "DAGMan died",
                f"{_name(restart)}: its DAGMan started again {times(restart.count)} with no exit before it.",
                likely="It was killed, or the access point went down. It goes on from where its logs end.",
            )


def stuck(situation: Situation) -> Iterator[Found]:
    fault = situation.faults["dag_stuck"]
    for seen in (*situation.seen(CONDITION, "dag_held"), *situation.seen(CONDITION, "dag_hung")):
        told, ending = facts_of(seen), ending_of(situation, seen)
        name, held, length = (
            _named(told.get("dag", "")),
            told.get("held", "").split(),
            situation.lasted(seen.first, ending),
        )
        if ending[1] and length < _BRIEF_HOLD_SECONDS:
            continue
        if held:
            which = "a held node" if len(held) == 1 else f"{len(held):,} held nodes"
            title = f"{name} {'waited' if ending[1] else 'waits'} for {which}"
            summary = private(f"Node {told.get('node')}, job {held[0]},", f"Job {held[0]}")
            summary += f" {'was' if ending[1] else 'is'} held" + private(f": {quoted(told.get('reason', 'no reason'))}")
            summary += f". {plural(int(told['waiting']), 'node')} cannot begin yet." if "waiting" in told else "."
            advice = situation.advice(fault.advice, job=held[0])
        else:
            title = f"{name} {'hung' if ending[1] else 'has hung'}"
            summary = (
                f"DAGMan submitted nothing for {duration(length)}, with {plural(int(told.get('ready', 0)), 'node')} "
            )
            summary += "ready and none queued."
            advice = situation.advice(fault.variants["hung"].advice, job=told.get("job", ""))
        subject = f"{fault.kind}:{seen.subject[0]}:{_digest(seen.subject[1])}"
        severity = INFO if held and length < _BRIEF_HOLD_SECONDS else WARNING
        found = situation.found(
            fault.kind, subject, [seen], title, summary, severity, ending, advice=advice, daemon=DAGMAN, fault=USER
        )
        found.incident.lasting = True
        yield _of_jobs(found, told.get("job", ""), *held)


def _digest(stream: str) -> str:
    """A replay numbers its folders in a stream's name, and `serve` does not."""
    return digest(stream.partition("/")[2] or stream)


def _of_jobs(found: Found, *jobs: str) -> Found:
    """DAGMan's own job comes first, which is how a DAG's story finds its incidents."""
    found.jobs = list(filter(None, jobs))
    found.incident.jobs, found.incident.job_count = found.jobs[:_MAX_NODES], len(found.jobs)
    return found


def _name(dag: Observation) -> str:
    return _named(dag.facts.get("dag", ""))


def _named(name: str) -> str:
    return private(f"The DAG {name}", "A DAG") if name else "A DAG"


def _errors(dag: Observation, nodes: list[str]) -> str:
    """Each node's own. Nodes that failed alike are told together."""
    alike: dict[str, list[str]] = {}
    for node in nodes:
        why = dag.facts.get(WHY + node) or (dag.facts.get("why", "") if node == dag.facts.get("node") else "")
        script = f". The script is {quoted(name)}" if (name := dag.facts.get(f"script {node}")) else ""
        alike.setdefault(_JOB_ID.sub("", quoted(why)) + script if why else "", []).append(node)
    said = []
    for why, own in list(alike.items())[:_MAX_ERRORS]:
        shown = listing([*own[:_MAX_NODES], "others"] if len(own) > _MAX_NODES else own)
        said.append(f" Node{'s' * (len(own) > 1)} {shown} failed{f': {why}' if why else ''}.")
    return private("".join(said) + (" Other nodes failed in other ways." if len(alike) > _MAX_ERRORS else ""))


def _failed(situation: Situation, dag: Observation) -> Found:
    fault, nodes, why = situation.faults["dag_failed"], list(dag.named()), dag.facts.get("why")
    running, count = dag.facts.get("running"), max(len(nodes), int(dag.facts.get("failed", 0)))
    halted = "halted" in dag.facts and not count
    title = f"{_name(dag)} {'was halted' if halted else 'failed'}"
    name = dag.facts.get("dag", "")
    summary = f"{title} {times(dag.count)}." if dag.count > 1 else f"{title}."
    if running:
        title = f"{_name(dag)} is still running, with {plural(count, 'failed node')}"
        summary = f"{title}, so it cannot succeed."
    elif count:
        title += private(f" at node {nodes[0]}") if count == len(nodes) == 1 else f" at {plural(count, 'node')}"
    if count:
        summary += _errors(dag, nodes)
        advice = private(situation.advice(fault.advice, dag=name), situation.advice(fault.advice))
        reasons = (dag.facts.get(WHY + node, "") for node in nodes)
        if any("script" in each and not each.lower().startswith("job failed") for each in reasons):
            advice = (
                f"Run the script that failed by hand, from the DAG's folder: DAGMan keeps none of its output. {advice}"
            )
    elif halted:
        summary += " Someone asked for that, so DAGMan submitted no more nodes, wrote a rescue file and exited."
        again = fault.variants["halted"].advice
        advice = private(situation.advice(again, dag=name), situation.advice(again))
    else:
        summary += private(f" DAGMan logged {quoted(why)}." if why else "")
        advice = "Read the end of the DAG's dagman.out, fix what it names, and submit the DAG again."
    subject = f"{fault.kind}:{_digest(dag.subject[0])}"
    found = situation.found(fault.kind, subject, [dag], title, summary, advice=advice, daemon=DAGMAN, fault=USER)
    if halted or found.incident.end_reason == RECOVERED:
        found.incident.severity = INFO
    if found.incident.end_reason == RECOVERED:
        found.incident.summary += " It has since ended with success."
    else:
        found.incident.summary += f" {fault.impact}" if nodes else ""
        found.afterwards = advice  # A DAG that failed stays so until its owner acts.
    return _of_jobs(found, dag.facts.get("job", ""))


def _seen_by_schedd(situation: Situation, exits: Observation) -> Found:
    died, jobs = exits.subject[0] == "died", exits.top(JOB)
    fault = situation.faults["dagman_died" if died else "dag_failed"]
    which = f", the first {'being' if len(jobs) < 2 else 'ones being'} {listing(jobs)}" if jobs else ""
    found = situation.found(
        fault.kind,
        f"{fault.kind}:schedd",
        [exits],
        fault.title if died else "A DAG, or another scheduler universe job, failed",
        f"Scheduler universe jobs {'stopped with a fatal error' if died else 'exited with an error'} "
        f"{times(exits.count)}{which}.",
        advice="The DAG's dagman.out names the node and the cause: give it to `htcondor-exporter explain`.",
        likely="Nearly all scheduler universe jobs are DAGMan.",
        fault=SITE if died else USER,
    )
    found.afterwards = found.incident.advice
    return found
