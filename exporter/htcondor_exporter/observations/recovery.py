"""What the good runs say of an episode of bad ones: whether it is over, and whether it is more than chance."""

import math
from itertools import islice

from htcondor_exporter.blame.causes import ACCESS_POINT, ENDPOINT, NODE, SHARED, USER
from htcondor_exporter.observations import activity, good_runs
from htcondor_exporter.observations.episodes import SHORTEST_PAUSE
from htcondor_exporter.observations.good_runs import CLUSTER, OWNER, GoodRuns
from htcondor_exporter.observations.observation import COUNT, JOB, Observation
from htcondor_exporter.runs.record import HOLD

_MIN_GOOD, _MAX_GOOD = 3, 100
_CHANCE = 0.001  # Of so many good runs in a row while the fault goes on.
_JOBS_FINISHED = 5
_MAX_WITNESSES = 100
_BUSY_RUNS = 100  # In an hour. On a quieter host every failure is worth a line.
_MIN_FAILURES = 3
_STRAY_SHARE = 0.002  # Of all runs, that one server or one unexplained cause may break by chance.
_USUAL_SHARE = 0.05  # Of the runs that it could have broken.


def _witnesses(episode: Observation) -> tuple[str, list[str]]:
    """The runs that the fault would break, as a column and its names."""
    side, _, who = episode.subject
    if who and side in (NODE, USER):
        return (good_runs.NODE if side == NODE else OWNER), [who]
    return CLUSTER, episode.top(CLUSTER, _MAX_WITNESSES)


class Recovery:
    def __init__(self, good: GoodRuns) -> None:
        self._good = good

    def look(self, episode: Observation, until: float) -> None:
        """Notes what the good runs show. The next failure, if there is one, is at `until`."""
        facts, (side, _, who) = episode.facts, episode.subject
        column, names = _witnesses(episode)
        since = int(facts.get("counted", episode.first))
        facts["good"] = str(int(facts.get("good", 0)) + self._good.count(column, names, since, episode.last + 1))
        facts["counted"] = str(episode.last + 1)
        if not episode.recovered:
            proofs = [] if side == NODE and who else [self._jobs_finished(episode, until)]
            # Other jobs' success proves nothing of a user's mistake, or of what holds one job on the access point.
            if side in (NODE, ENDPOINT, SHARED) or (side == ACCESS_POINT and HOLD not in episode.sums):
                proofs.append(self._works_again(episode, column, names, until))
            if (at := min(proofs)) < until:
                episode.recovered = int(max(at, episode.last + SHORTEST_PAUSE))
        if episode.recovered or until == math.inf:
            self._describe(episode)

    def _works_again(self, episode: Observation, column: str, names: list[str], until: float) -> float:
        """A fault that breaks only some runs needs more good ones in a row to be called over."""
        spared = int(episode.facts["good"]) / (int(episode.facts["good"]) + episode.count)
        needed = min(_MAX_GOOD, max(_MIN_GOOD, math.ceil(math.log(_CHANCE, spared)) if spared else 0))
        later = self._good.between(column, names, episode.last + 1, until)
        ends = (ended for ended, started, *_ in later if started >= episode.last)
        return next(islice(ends, needed - 1, None), math.inf)

    def _jobs_finished(self, episode: Observation, until: float) -> float:
        jobs = episode.named(JOB)
        later = self._good.between(CLUSTER, episode.top(CLUSTER, _MAX_WITNESSES), episode.last + 1, until)
        ends = (ended for ended, *_, job in later if job in jobs)
        return next(islice(ends, min(len(jobs), _JOBS_FINISHED) - 1, None), math.inf) if jobs else math.inf

    def _describe(self, episode: Observation) -> None:
        """Facts for its words. They only grow, since the good runs that showed them are forgotten in time."""
        facts, jobs, nodes = episode.facts, episode.named(JOB), episode.named(good_runs.NODE)
        compared = len(nodes) == 1 and episode.count >= _MIN_FAILURES
        if not (compared or HOLD in episode.sums) or is_stray(episode):
            return
        clusters = episode.top(CLUSTER, _MAX_WITNESSES * 10)
        later = list(self._good.between(CLUSTER, clusters, episode.first, math.inf))
        found = {"finished": len({job for *_, job in later if job in jobs})}
        if compared:
            found["elsewhere"] = sum(ended <= episode.last + 3600 and node not in nodes for ended, _, node, *_ in later)
            found["there"] = self._good.count(good_runs.NODE, nodes, episode.first, episode.last + 1)
        facts |= {name: str(max(count, int(facts.get(name, 0)))) for name, count in found.items()}


def is_stray(episode: Observation) -> bool:
    """Whether a busy host would see as much on any day. One failure of the access point itself is never that."""
    side, _, who = episode.subject
    runs, count = episode.activity.get(activity.RUNS, 0), episode.peaks.get(COUNT, episode.count)
    if runs < _BUSY_RUNS or side == ACCESS_POINT:
        return False
    good = int(episode.facts.get("good", 0))
    if side in (NODE, USER) and who:
        return episode.count < _MIN_FAILURES or episode.count < _USUAL_SHARE * good
    return count < _MIN_FAILURES + _STRAY_SHARE * runs or episode.count < _USUAL_SHARE * good
