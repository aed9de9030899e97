"""DAGs that failed, and DAGMans that died."""

from collections.abc import Iterator

from htcondor_exporter.condor.lognames import DAGMAN, MASTER, SCHEDD
from htcondor_exporter.detectors.situation import Situation, digest, explain, near, overlap, unexplained
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import RECOVERED, SITE, USER
from htcondor_exporter.observations.observation import JOB, Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import listing, private, quoted, times
from htcondor_exporter.trackers.dags import ERROR_SECONDS

_REAPED_SECONDS = 5
_MAX_NODES = 8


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
                f"dagman_died:{digest(restart.subject[0])}",
                [restart],
                "DAGMan died",
                f"{_name(restart)}: its DAGMan started again {times(restart.count)} with no exit before it.",
                likely="It was killed, or the access point went down. It goes on from where its logs end.",
            )


def _name(dag: Observation) -> str:
    return private(f"The DAG {dag.facts['dag']}", "A DAG") if dag.facts.get("dag") else "A DAG"


def _failed(situation: Situation, dag: Observation) -> Found:
    fault, nodes, why = situation.faults["dag_failed"], list(dag.named()), dag.facts.get("why")
    title = f"{_name(dag)} failed"
    summary = f"{title} {times(dag.count)}." if dag.count > 1 else f"{title}."
    if nodes:
        title += private(f" at node {nodes[0]}") if len(nodes) == 1 else f" at {len(nodes):,} nodes"
        shown = [*nodes[:_MAX_NODES], "others"] if len(nodes) > _MAX_NODES else nodes
        summary += private(f" The nodes that failed are {listing(shown)}." if len(nodes) > 1 else "")
        summary += private(f" Node {dag.facts.get('node') or nodes[-1]} failed" + (f": {quoted(why)}." if why else "."))
        advice = private(situation.advice(fault.advice, dag=dag.facts.get("dag", "")), situation.advice(fault.advice))
    else:
        summary += private(f" DAGMan logged {quoted(why)}." if why else "")
        advice = "Read the end of the DAG's dagman.out, fix what it names, and submit the DAG again."
    subject = f"{fault.kind}:{digest(dag.subject[0])}"
    found = situation.found(fault.kind, subject, [dag], title, summary, advice=advice, daemon=DAGMAN, fault=USER)
    if found.incident.end_reason == RECOVERED:
        found.incident.severity = INFO
        found.incident.summary += " It has since ended with success."
    else:
        found.incident.summary += f" {fault.impact}" if nodes else ""
        found.afterwards = advice  # A DAG that failed stays so until its owner acts.
    return found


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
