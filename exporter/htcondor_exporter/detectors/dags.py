"""Findings about DAGs."""

from collections.abc import Iterator

from htcondor_exporter.condor.lognames import DAGMAN, MASTER, SCHEDD
from htcondor_exporter.detectors import finding as words
from htcondor_exporter.detectors.finding import Finding, Incidents, lines_of
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.trackers.dags import ERROR_SECONDS
from htcondor_exporter.trackers.journal import Incident

_REAPED_SECONDS = 5


def findings(incidents: Incidents) -> Iterator[Finding]:
    dags = incidents.take("dag")
    unknown = incidents.look("unknown", DAGMAN)
    for dag in dags:
        errors = [each for each in unknown if _only_near(each, dag.times)]
        if "submit_failed" in dag.facts:
            errors += [e for e in incidents.look("error", "dag_submit") if words.overlap(e, dag, ERROR_SECONDS)]
        incidents.use(*errors)
        yield _failed(dag).based_on(dag, lines_of(errors, 1))
    ends = [at for dag in dags for at in (*dag.times, int(dag.facts.get("ended", 0)))]
    ends += [at for fatal in incidents.ever("fatal", DAGMAN) for at in fatal.times]
    for exits in incidents.take("scheduler_job"):
        if len(words.near(exits.times, ends, 0, _REAPED_SECONDS)) < len(exits.times):
            yield _seen_by_schedd(exits)
    deaths = [at for death in incidents.ever("error", "dagman_died") for at in death.times]
    deaths += [at for fatal in incidents.ever("fatal", DAGMAN) for at in fatal.times]
    for kind, daemon in (("stop", SCHEDD), ("stop", MASTER), ("crash", SCHEDD), ("unclean_start", MASTER)):
        deaths += [at for each in incidents.ever(kind, daemon) for at in each.times]
    for restart in incidents.take("dag_restart"):
        if words.unexplained(restart, deaths):
            yield _restarted(restart)


def _only_near(error: Incident, times: list[int]) -> bool:
    return words.near(error.times, times, ERROR_SECONDS, ERROR_SECONDS) == error.times


def _name(dag: Incident) -> str:
    return f"The DAG {dag.facts['dag']}" if dag.facts.get("dag") else "A DAG"


def _failed(dag: Incident) -> Finding:
    nodes, why = list(dag.names), dag.facts.get("why")
    title = f"{_name(dag)} failed"
    summary = f"{title} {words.times(dag.count)}." if dag.count > 1 else f"{title}."
    finding = Finding(
        FAULTS["dag_failed"].kind, FAULTS["dag_failed"].severity, title, "", FAULTS["dag_failed"].advice, daemon=DAGMAN
    )
    if nodes:
        others = ["others"] if "more_names" in dag.facts else []
        finding.title += (
            f" at node {nodes[0]}" if len(nodes) == 1 else f" at {len(nodes)}{' or more' * len(others)} nodes"
        )
        summary += f" The nodes that failed are {words.listing([*nodes, *others])}." if len(nodes) > 1 else ""
        summary += f" Node {dag.facts.get('node') or nodes[-1]} failed" + (f": {words.quoted(why)}." if why else ".")
    else:
        summary += f" DAGMan logged {words.quoted(why)}." if why else ""
        finding.advice = "Read the end of the DAG's dagman.out, mend what it names, and submit the DAG again."
    if "mended" in dag.facts:
        finding.severity, finding.advice = INFO, "Nothing is left to do."
        summary += " It has since ended with success."
    elif nodes:
        summary += f" {FAULTS['dag_failed'].impact}"
    finding.summary, finding.subject = summary, words.digest(dag.subject[0])
    finding.public = "A DAG failed", f"A DAG failed {words.times(dag.count)}."
    return finding


def _seen_by_schedd(exits: Incident) -> Finding:
    died = exits.subject[0] == "died"
    fault = FAULTS["dagman_died"] if died else FAULTS["dag_failed"]
    title = fault.title if died else "A DAG, or another scheduler universe job, failed"
    summary = (
        f"Scheduler universe jobs {'stopped with a fatal error' if died else 'exited with an error'} "
        f"{words.times(exits.count)}, the first {'being' if len(exits.jobs) < 2 else 'ones being'} "
        f"{words.listing(exits.jobs)}."
        if exits.jobs
        else f"Scheduler universe jobs exited with an error {words.times(exits.count)}."
    )
    advice = "The DAG's dagman.out names the node and the cause: give it to `htcondor-exporter explain`."
    likely = "Nearly all scheduler universe jobs are DAGMan."
    finding = Finding(fault.kind, fault.severity, title, summary, advice, likely, subject="schedd", jobs=exits.jobs)
    return finding.based_on(exits)


def _restarted(restart: Incident) -> Finding:
    fault = FAULTS["dagman_died"]
    what = f"started again {words.times(restart.count)} with no exit before it."
    finding = Finding(fault.kind, fault.severity, "DAGMan died", f"{_name(restart)}: its DAGMan {what}", fault.advice)
    finding.likely = "It was killed, or the access point went down. It goes on from where its logs end."
    finding.subject, finding.public = words.digest(restart.subject[0]), (finding.title, f"A DAGMan {what}")
    return finding.based_on(restart)
