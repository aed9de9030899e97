"""Each job as it stands now: those in the queue, and those that the table of runs shows to have left it."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import USER
from htcondor_exporter.condor.lognames import EVENTS
from htcondor_exporter.detectors.situation import digest
from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.jobs.present import Group, Present
from htcondor_exporter.observations.failure_groups import as_run, group_of
from htcondor_exporter.phrases import plural, private, shown
from htcondor_exporter.records import queue
from htcondor_exporter.records.queue import GONE, HELD, IDLE, RUNNING, TRANSFERRING, UNKNOWN
from htcondor_exporter.records.record import HOLD, Run
from htcondor_exporter.records.windows import NEARBY, VACATING
from htcondor_exporter.storage.history import History

_LAST_RUNS = (
    "SELECT job, max(ended), outcome, owner, execute_host, exit_code, signal, retried, detail, reason FROM runs "
    "WHERE {where} AND job != '' GROUP BY cluster, job ORDER BY cluster"
)
_WITHOUT_TEXT = {HELD: "", IDLE: "It went back to the queue"}


class JobState(NamedTuple):
    job: str
    owner: str
    state: str
    since: int
    why: str
    dag: str = ""  # The name of its DAG's file, or else the job of its DAGMan.
    dag_node: str = ""
    dag_job: str = ""
    execute_host: str = ""
    reason: str = ""  # Of an idle job, one of `reasons.REASONS`.
    incident: str = ""  # That keeps it idle.

    @property
    def order(self) -> tuple[int, ...]:
        return _order(self.job)


def _order(job: str) -> tuple[int, ...]:
    return tuple(map(int, job.split(".")))


class JobStates:
    """Without `names`, no job has an owner or a DAG's name, and `why` has no log text."""

    def __init__(self, present: Present, history: History, names: bool = True) -> None:
        self.present = present
        self.history = history
        self.names = names
        self._owners: dict[int, str] = {}  # By cluster.

    def each(self, job: str = "", owner: str = "", state: str = "", gone: bool = True) -> Iterator[JobState]:
        """In order of their ids. `job` may be a cluster. Without `gone`, only those that are still in the queue."""
        cluster = int(job.partition(".")[0]) if job else None
        groups = self.present.groups if cluster is None else self.present.of_cluster(cluster)
        in_table = gone and state in ("", UNKNOWN, *GONE)
        if not in_table:
            groups = [each for each in groups if each.state == state or (not state and each.state not in GONE)]
        found = self._merged(self.of_groups(groups), self._ended(job) if in_table else ())
        return (
            each
            for each in found
            if state in ("", each.state) and owner in ("", each.owner) and ("." not in job or each.job == job)
        )

    def of_jobs(self, jobs: Collection[str]) -> Iterator[JobState]:
        """Of a few jobs, in order of their ids."""
        keys = {queue.place(job)[0] for job in jobs}
        queued = self.of_groups(each for each in self.present.groups if each.key in keys)
        ended = (each for job in sorted(jobs, key=_order) for each in self._ended(job))
        return (each for each in self._merged(queued, ended) if each.job in jobs)

    def of_dag(self, dag: str) -> Iterator[JobState]:
        """The jobs that one DAGMan and those of its sub-DAGs submitted, as far as the logs tie them to it."""
        submitted = defaultdict(set)
        for key, batch in dict(self.present.state.queue.batches).items():
            if batch.dag:
                submitted[batch.dag].add(queue.cluster_of(key))
        clusters, dags = set[int](), [dag]
        while dags:
            clusters |= (own := submitted.pop(dags.pop(), set()))
            dags += (job for each in own if (job := f"{each}.0") in submitted)
        groups = [each for each in self.present.groups if queue.cluster_of(each.key) in clusters] if clusters else []
        return self._merged(self.of_groups(groups), (e for each in sorted(clusters) for e in self._ended(str(each))))

    def hit_by(self, incident: Incident, incidents: History, host: str = "") -> Callable[[JobState], bool]:
        """A held job counts only if the hold that it has now is one of the incident's. `host` is one of several."""
        family = {each.id: each for each in (incident, *incidents.consequences(incident.id))}
        hit = defaultdict(list)
        for each in (each for each in family.values() if each.host == host):
            for job in incidents.own_jobs(each.id):
                hit[job].append(each)

        def is_hit(job: JobState) -> bool:
            if job.state != HELD or job.job not in hit:
                return job.job in hit or job.incident in family
            hold = self._hold(job)
            return any(_is_part_of(hold, each) if each.of_runs else _lasts(each, job) for each in hit[job.job])

        return is_hit

    def unnamed(self) -> str:
        """A sentence on the jobs that the schedd counts and no log names."""
        present = self.present
        known = sum(count for state, count in present.counts().items() if state not in GONE)
        if EVENTS not in present.logs:
            has = f"The schedd has {plural(present.ad.jobs, 'job')}. " if present.ad else ""
            return (
                f"{has}Without the event log, a job is known only once it starts or is held, and condor_release "
                "leaves no line. Setting EVENT_LOG turns it on."
            )
        if present.state.queue.dropped:
            return "The queue was too long to keep, so its oldest jobs are missing."
        if ad := present.ad:
            [(left,)] = self.history.rows("SELECT count(*) FROM runs WHERE ended >= ?", (ad.at - NEARBY,))
            left += sum(each.jobs.bit_count() for each in present.groups if each.state in GONE and each.since >= ad.at)
            if ad.jobs > known + left:
                return "The schedd has more jobs than these, which were submitted before the event log begins."
        return ""

    def _hold(self, job: JobState) -> Run | None:
        """The record of the hold that it has now."""
        at, values = job.since, (job.order[0], job.job)
        where = "cluster = ? AND job = ? AND {} BETWEEN ? AND ?"
        holds = list(self.history.holds(where.format("at"), (*values, at - NEARBY, at + NEARBY)))
        hold = min(holds, key=lambda each: (abs(each.at - at), -each.id), default=None)
        ends = f"outcome = '{HOLD}' AND {where.format('ended')}"
        runs = self.history.runs(ends, (*values, at - NEARBY, at + VACATING))
        run = min(runs, key=lambda each: (abs(each.ended - at), -each.id), default=None)
        record = as_run(hold) if hold and not hold.ended_run else run
        # An older hold's record must not stand in for one that is not settled yet.
        going = self.present.state.runs.jobs.get(job.job)
        newer = [each.cause for each in (going.holds if going else ()) if each.at >= at and not each.echo]
        return None if record and newer and newer[-1].code != record.code else record

    def of_groups(self, groups: Iterable[Group]) -> Iterator[JobState]:
        present, names = self.present, self.names
        for cluster, own in itertools.groupby(groups, lambda each: queue.cluster_of(each.key)):
            alike = list(own)
            owner = next((each.owner for each in alike if each.owner), "") or self._owner(cluster, alike[0].key)
            reason = present.reason(cluster, owner) if any(each.state == IDLE for each in alike) else None
            for key, batch_groups in itertools.groupby(alike, lambda each: each.key):
                jobs = []
                for group in batch_groups:
                    waits = reason if group.state == IDLE else None
                    why = shown(". ".join(filter(None, (_why(group), waits and waits.words))), names)
                    told = (owner if names else "", group.state, group.since, why, *self._dag(key), group.execute_host)
                    rest = (waits.name, waits.incident) if waits else ("", "")
                    jobs += [(bit, JobState(job, *told, *rest)) for job, bit in queue.jobs_in(key, group.jobs)]
                yield from (job for _, job in sorted(jobs))

    def owner(self, group: Group) -> str:
        if not self.names or group.owner:
            return group.owner if self.names else ""
        if (cluster := queue.cluster_of(group.key)) not in self._owners:
            self._owners[cluster] = self._owner(cluster, group.key)
        return self._owners[cluster]

    def _dag(self, key: int) -> tuple[str, str, str]:
        batch = self.present.batch(key)
        name = self.present.state.queue.dag_names.get(batch.dag) if self.names else ""
        return name or batch.dag, batch.node if self.names else "", batch.dag

    def _owner(self, cluster: int, key: int) -> str:
        """The event log names no owner."""
        if owner := self.present.reasons.owner(cluster):
            return owner
        for table in ("runs", "holds"):
            if rows := self.history.rows(f"SELECT owner FROM {table} WHERE cluster = ? LIMIT 1", (cluster,)):
                return str(rows[0][0])
        dag = self.present.batch(key).dag
        return self.present.batch(queue.place(dag)[0]).owner if dag else ""

    def _ended(self, job: str) -> Iterator[JobState]:
        where, values = ("cluster = ?", [int(job.partition(".")[0])]) if job else ("1", list[object]())
        if "." in job:
            where, values = f"{where} AND job = ?", [*values, job]
        rows = self.history.connection.execute(_LAST_RUNS.format(where=where), values)
        for _, own in itertools.groupby(rows, lambda row: row[0].partition(".")[0]):
            for name, ended, outcome, owner, node, code, signal, retried, detail, reason in sorted(
                own, key=lambda row: _order(row[0])
            ):
                run = Run(name, ended, outcome, exit_code=code, signal=signal, retried=retried, reason=reason)
                run.detail = detail if self.names else ""
                mark = queue.mark_after(run)
                if mark.state not in GONE:
                    mark.state, mark.why = UNKNOWN, f"It was last logged as {mark.state}, and has been lost sight of"
                dag = self._dag(queue.place(name)[0])
                yield JobState(name, owner if self.names else "", mark.state, ended, mark.why, *dag, node)

    @staticmethod
    def _merged(queued: Iterable[JobState], ended: Iterable[JobState]) -> Iterator[JobState]:
        """The queue has the last word, unless it missed the end of a run."""
        both = heapq.merge(queued, ended, key=lambda each: each.order)
        for _, alike in itertools.groupby(both, lambda each: each.job):
            first, *rest = alike
            yield (
                rest[0]
                if rest and rest[0].state in GONE and rest[0].since > first.since - (first.state in GONE)
                else first
            )


def _why(group: Group) -> str:
    if group.state in (RUNNING, TRANSFERRING):
        where = f" on {group.execute_host}" if group.execute_host else ""
        return f"It runs{where}" if group.state == RUNNING else f"It has a slot{where}, and waits for its input files"
    return (
        private(group.why.rstrip("."), _WITHOUT_TEXT.get(group.state, "")) if group.quoted and group.why else group.why
    )


def _lasts(incident: Incident, job: JobState) -> bool:
    """For an incident that is no group of runs, such as a DAG that waits for a held node."""
    return incident.lasting and not incident.end_reason and job.state == HELD and incident.kind == "dag_stuck"


def _is_part_of(hold: Run | None, incident: Incident) -> bool:
    if hold is None or not incident.began <= hold.ended <= incident.last:
        return False
    _, side, token, who = group_of(hold)
    if incident.subject == ":".join((side, token, digest(who) if side == USER else who)):
        return True
    # Several nodes or users that fail alike share one incident.
    alike = incident.subject.startswith(f"{side}:") and wording.blame_of(hold)[1] == incident.why
    return alike and any(each.name == who for each in incident.culprits)
