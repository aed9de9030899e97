"""What the good runs say of an episode of bad ones: how many it spared, and whether it is over."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from htcondor_exporter.blame.causes import ACCESS_POINT, ENDPOINT, NODE, PLANNED, POLICY, SHARED, UNCLEAR, USER
from htcondor_exporter.observations import activity, good_runs
from htcondor_exporter.observations.background import MIN_FAILURES, is_background, size_up
from htcondor_exporter.observations.episodes import SERVED_AFTER, SHORTEST_PAUSE
from htcondor_exporter.observations.good_runs import CLUSTER, OWNER, GoodRuns, Success
from htcondor_exporter.observations.observation import JOB, WORKS_SINCE, Observation
from htcondor_exporter.records.record import FAILED, HOLD, NOT_STARTED

_MIN_GOOD, _MAX_GOOD = 3, 100
_CHANCE = 0.001  # Of so many good runs in a row while the fault goes on.
_JOBS_FINISHED = 5
_MAX_WITNESSES = 100
_LONG_RUN = 4 * 3600


class _Proof(NamedTuple):
    complete: float  # When the last of its good runs ended.
    began: int  # When the first of them started.

    @classmethod
    def of(cls, runs: Iterator[Success], needed: int) -> "_Proof":
        found = list(islice(runs, needed))
        return cls(found[-1][0], min(run[1] for run in found)) if len(found) == needed else _NO_PROOF


_NO_PROOF = _Proof(math.inf, 0)


def _witnesses(episode: Observation) -> tuple[str, list[str]]:
    """The runs that the fault would break, as a column and its names."""
    side, _, who = episode.subject
    if who and side in (NODE, USER):
        return (good_runs.NODE if side == NODE else OWNER), [who]
    return CLUSTER, episode.top(CLUSTER, _MAX_WITNESSES)


def _hits_any_job(episode: Observation) -> bool:
    """Other jobs' success proves nothing of a user's mistake, or of what holds one job on the access point."""
    side = episode.subject[0]
    if side == UNCLEAR:
        return episode.sums.get(NOT_STARTED) == episode.count
    return side in (NODE, ENDPOINT, SHARED) or (side == ACCESS_POINT and HOLD not in episode.sums)


class Recovery:
    def __init__(self, good: GoodRuns, done: activity.Activity) -> None:
        self._good, self._done = good, done

    def look(self, episode: Observation, until: float) -> None:
        """Notes what the good runs show. The next failure, if there is one, is at `until`."""
        facts, (side, _, who) = episode.facts, episode.subject
        size_up(episode, self._done)
        if until < math.inf and side in (PLANNED, POLICY) and activity.is_busy(episode.activity):
            return  # These come all day here, and a few jobs that finish between two of them prove nothing.
        column, names = _witnesses(episode)
        since = int(facts.get("counted", episode.first))
        facts["good"] = str(int(facts.get("good", 0)) + self._good.count(column, names, since, episode.last + 1))
        facts["counted"] = str(episode.last + 1)
        if side == ENDPOINT and until < math.inf and self._began_well(episode, until):
            facts[SERVED_AFTER] = str(episode.last)
        if not episode.recovered:
            run_again = episode.sums.get(FAILED, 0) < episode.count or "retried" in episode.sums
            proofs = [self._jobs_finished(episode, until) if run_again and not (side == NODE and who) else _NO_PROOF]
            if _hits_any_job(episode):
                proofs.append(self._works_again(episode, column, names, until))
            if (proof := min(proofs)).complete < until:
                episode.recovered = int(max(proof.complete, episode.last + SHORTEST_PAUSE))
                facts[WORKS_SINCE] = str(max(proof.began, episode.last))
        if episode.recovered or until == math.inf:
            self._describe(episode)

    def _began_well(self, episode: Observation, until: float) -> bool:
        """Whether one of its users began a good run between its last failure and the next."""
        later = self._good.between(OWNER, episode.top(OWNER, _MAX_WITNESSES) or [""], episode.last, until + _LONG_RUN)
        return any(episode.last < started < until for _, started, *_ in later)

    def _works_again(self, episode: Observation, column: str, names: list[str], until: float) -> _Proof:
        """A fault that breaks only some runs needs more good ones in a row to be called over."""
        spared = int(episode.facts["good"]) / (int(episode.facts["good"]) + episode.count)
        needed = min(_MAX_GOOD, max(_MIN_GOOD, math.ceil(math.log(_CHANCE, spared)) if spared else 0))
        later = self._good.between(column, names, episode.last + 1, until)
        return _Proof.of((run for run in later if run[1] >= episode.last), needed)

    def _jobs_finished(self, episode: Observation, until: float) -> _Proof:
        jobs = episode.named(JOB)
        later = self._good.between(CLUSTER, episode.top(CLUSTER, _MAX_WITNESSES), episode.last + 1, until)
        return _Proof.of((run for run in later if run[-1] in jobs), min(len(jobs), _JOBS_FINISHED) or 1)

    def _describe(self, episode: Observation) -> None:
        """Facts for its words. They only grow, since the good runs that showed them are forgotten in time."""
        facts, jobs, nodes = episode.facts, episode.named(JOB), episode.named(good_runs.NODE)
        compared = len(nodes) == 1 and episode.count >= MIN_FAILURES
        if not (compared or HOLD in episode.sums) or is_background(episode):
            return
        clusters = episode.top(CLUSTER, _MAX_WITNESSES * 10)
        later = list(self._good.between(CLUSTER, clusters, episode.first, math.inf))
        found = {"finished": len({job for *_, job in later if job in jobs})}
        if compared:
            found["elsewhere"] = sum(ended <= episode.last + 3600 and node not in nodes for ended, _, node, *_ in later)
            found["there"] = self._good.count(good_runs.NODE, nodes, episode.first, episode.last + 1)
        facts |= {name: str(max(count, int(facts.get(name, 0)))) for name, count in found.items()}
