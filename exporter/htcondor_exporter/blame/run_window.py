"""The recent runs that are compared with each other, in the shapes that the comparisons need."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Final

from msgspec import Struct

from htcondor_exporter.blame.causes import Cause
from htcondor_exporter.records.record import Run

# A run that did not fail. A plain tuple, since every good run makes one, which is read by these names.
GoodRun = tuple[int, int, str, str, str]
START: Final = 0
END: Final = 1
HOST: Final = 2
OWNER: Final = 3
JOB: Final = 4
# The runs that should fare alike: those of one cluster, those of one owner, or those of everybody.
Unit = tuple[str, str]
EVERYBODY: Unit = ("", "")
_FULL = 2000  # With fewer good runs than this, none has left the window yet.


class Failure(Struct, gc=False, eq=False):
    run: Run
    cause: Cause
    side: str  # As last judged.
    started: int
    cluster: Unit
    owner: Unit
    party: Unit  # Whose it is. With no owner, each cluster may be somebody else's.
    compared: int = 0  # When it was last compared with other runs.

    @classmethod
    def of(cls, run: Run, cause: Cause, side: str) -> "Failure":
        cluster, owner = cluster_unit(run.job), owner_unit(run.owner)
        return cls(run, cause, side, run.started or run.ended, cluster, owner, owner if run.owner else cluster)


def cluster_unit(job: str) -> Unit:
    return "cluster", job.partition(".")[0]


def owner_unit(owner: str) -> Unit:
    return "owner", owner


class RunWindow:
    """Indexes are built when first asked for, so a quiet pool pays for none."""

    def __init__(
        self, failures: Sequence[Failure], successes: Sequence[GoodRun], unfinished: Callable[[], Iterable[GoodRun]]
    ) -> None:
        """`unfinished` gives the runs that are still going, or that were stopped on purpose."""
        self.failures = failures
        self.successes = successes
        self._unfinished = unfinished
        self._nodes_of: dict[Unit, Counter[str]] = {}

    @cached_property
    def newest(self) -> int:
        ends = [each[END] for each in self.successes[-50:]] + [each.run.ended for each in self.failures[-50:]]
        return max(ends, default=0)

    @cached_property
    def complete_since(self) -> int:
        """Of the runs that began before this, those that failed quickly may have left the window."""
        return self.successes[0][END] if len(self.successes) >= _FULL else 0

    def due(self) -> set[Failure]:
        """The failures that are worth comparing now. In a busy pool, each waits until it is half as old again."""
        if len(self.successes) < _FULL:
            return set(self.failures)
        now = self.newest
        return {each for each in self.failures if 2 * abs(now - each.compared) >= each.compared - each.run.ended}

    def nodes_of(self, unit: Unit) -> Counter[str]:
        """How many of the unit's runs ended on each node."""
        if unit not in self._nodes_of:
            nodes = self._nodes_of[unit] = Counter(map(itemgetter(HOST), self.successes_of.get(unit, ())))
            nodes.update(self.failures_of.get(unit, ()))
        return self._nodes_of[unit]

    @cached_property
    def unfinished(self) -> list[GoodRun]:
        return list(self._unfinished())

    @cached_property
    def unfinished_of(self) -> dict[Unit, list[GoodRun]]:
        return by_unit(self.unfinished)

    @cached_property
    def on_one_node(self) -> bool:
        nodes = {failure.run.execute_host for failure in self.failures}
        if len(nodes) < 2:
            nodes.update(map(itemgetter(HOST), self.successes))
        return len(nodes) < 2 and nodes.issuperset(map(itemgetter(HOST), self.unfinished))

    @cached_property
    def successes_on(self) -> dict[str, list[GoodRun]]:
        found = defaultdict(list)
        for each in self.successes:
            found[each[HOST]].append(each)
        return dict(found)

    @cached_property
    def owners(self) -> set[str]:
        return set(map(itemgetter(OWNER), self.successes))

    @cached_property
    def succeeded_jobs(self) -> set[str]:
        return set(map(itemgetter(JOB), self.successes))

    @cached_property
    def successes_by_minute(self) -> dict[int, list[GoodRun]]:
        found = defaultdict(list)
        for each in self.successes:
            found[each[END] // 60].append(each)
        return dict(found)

    @cached_property
    def successes_of(self) -> dict[Unit, list[GoodRun]]:
        return by_unit(self.successes)

    @cached_property
    def failures_by_cluster(self) -> dict[Unit, list[Failure]]:
        found = defaultdict(list)
        for failure in self.failures:
            found[failure.cluster].append(failure)
        return dict(found)

    @cached_property
    def failures_of(self) -> dict[Unit, Counter[str]]:
        """How many failures each unit had on each node."""
        found: dict[Unit, Counter[str]] = defaultdict(Counter)
        for failure in self.failures:
            for unit in (failure.cluster, failure.owner, EVERYBODY):
                found[unit][failure.run.execute_host] += 1
        return dict(found)


def by_unit(passes: Sequence[GoodRun]) -> dict[Unit, list[GoodRun]]:
    clusters, owners = defaultdict(list), defaultdict(list)
    for each in passes:
        clusters[each[JOB].partition(".")[0]].append(each)
        owners[each[OWNER]].append(each)
    return {
        EVERYBODY: list(passes),
        **{("cluster", name): found for name, found in clusters.items()},
        **{owner_unit(name): found for name, found in owners.items()},
    }
