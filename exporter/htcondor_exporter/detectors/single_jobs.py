"""Jobs that come to nothing although no run of theirs is at fault: they outlive their nodes, or a policy removes
them while they wait."""

from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.blame import causes, wording
from htcondor_exporter.blame.code_words import Words
from htcondor_exporter.detectors.situation import Situation, digest, whole_of
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import POLICY, USER, Culprit
from htcondor_exporter.observations.observation import JOB
from htcondor_exporter.observations.store import IDLE_REMOVAL, RESTARTED_JOB
from htcondor_exporter.phrases import duration, plural, private, quoted, times

_CHANCE_RESTARTS = 2  # Any job can be so unlucky.
_STOPPED = Words(
    "its nodes are drained or stopped more often than it takes to run",
    "Split the work, or have the job keep checkpoints with checkpoint_exit_code. On the nodes, MAXJOBRETIREMENTTIME "
    "gives jobs time to finish.",
)


def outliving(situation: Situation) -> Iterator[Found]:
    by_owner = defaultdict(list)
    for job in situation.seen(RESTARTED_JOB):
        if job.count > _CHANCE_RESTARTS:
            by_owner[job.facts["owner"]].append(job)
    for owner, jobs in by_owner.items():
        for group in situation.together(jobs):
            whole, worst = whole_of(group), max(group, key=lambda job: job.count)
            count, whose = len(whole.named(JOB)), private(owner and f" of {owner}")
            who = f"Job {worst.subject[0]}{whose} keeps" if count == 1 else f"{count:,} jobs{whose} keep"
            stopped = "stopped" in worst.facts
            words = _STOPPED if stopped else wording.words_of("glidein_ended", causes.USER)
            ends = "nodes stop" if stopped else "glideins end"
            end = "a drain or a shutdown" if stopped else "the end of its glidein"
            found = situation.found(
                "job_loop",
                f"job_loop:glidein_ended:{digest(owner)}",
                group,
                f"{who} starting over as {ends}",
                f"Job {worst.subject[0]} was cut off {times(worst.count)} by {end}, after up to "
                f"{duration(max(worst.spans))}. Lost: {duration(whole.sums['lost_seconds'])} of run time.",
                WARNING if worst.count >= situation.faults["job_loop"].threshold else INFO,
                likely=f"{words.why.capitalize()}.",
                advice=words.advice,
                fault=USER,
                why="StartdDraining" if stopped else "glidein_ended",
                user=owner,
                culprits=[Culprit(causes.USER, owner, whole.count)] if owner else [],
                lost_seconds=int(whole.sums["lost_seconds"]),
                lost_core_seconds=int(whole.sums["lost_core_seconds"]),
            )
            found.afterwards = "" if all(job.recovered for job in group) else words.advice
            yield found


def removed_while_waiting(situation: Situation) -> Iterator[Found]:
    fault = situation.faults["removed_by_policy"]
    for removals in situation.seen(IDLE_REMOVAL):
        rule, jobs = removals.subject[0], plural(removals.count, "job")
        is_pools = rule.startswith("SYSTEM")
        found = situation.found(
            fault.kind,
            f"{fault.kind}:{rule}",
            [removals],
            f"A policy removed {jobs}: {'the pool' if is_pools else 'the submit file'}'s {rule}",
            f"{rule} removed {jobs} from the queue, such as {removals.commonest(JOB)}"
            f"{private(': ' + quoted(removals.facts['reason']))}. {fault.impact}",
            fault=POLICY if is_pools else USER,
            why="removed_by_policy",
        )
        found.afterwards = found.incident.advice
        yield found


DETECTORS = (outliving, removed_while_waiting)
