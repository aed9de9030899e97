"""The recent runs that are compared with each other, in the shapes that the comparisons need."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter

from msgspec import Struct

from htcondor_exporter.blame.causes import Cause
from htcondor_exporter.runs.record import Run

# A run that did not fail: its start, its end, its node, its owner and its job. A plain tuple, since every good run
# makes one.
GoodRun = tuple[int, int, str, str, str]
# The runs that should fare alike: those of one cluster, those of one owner, or those of everybody.
Unit = tuple[str, str]
EVERYBODY: Unit = ("", "")


class Failure(Struct, gc=False, eq=False):
    run: Run
    cause: Cause
    side: str  # As last judged.
    started: int
    cluster: Unit
    owner: Unit
    party: Unit  # Whose it is. With no owner, each cluster may be somebody else's.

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

    def nodes_of(self, unit: Unit) -> Counter[str]:
        """How many of the unit's runs ended on each node."""
        if unit not in self._nodes_of:
            nodes = self._nodes_of[unit] = Counter(map(itemgetter(2), self.successes_of.get(unit, ())))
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
            nodes.update(map(itemgetter(2), self.successes))
        return len(nodes) < 2 and nodes.issuperset(map(itemgetter(2), self.unfinished))

    @cached_property
    def successes_on(self) -> dict[str, list[GoodRun]]:
        found = defaultdict(list)
        for each in self.successes:
            found[each[2]].append(each)
        return dict(found)

    @cached_property
    def succeeded_jobs(self) -> set[str]:
        return set(map(itemgetter(4), self.successes))

    @cached_property
    def successes_by_minute(self) -> dict[int, list[GoodRun]]:
        found = defaultdict(list)
        for each in self.successes:
            found[each[1] // 60].append(each)
        return dict(found)

    @cached_property
    def successes_of(self) -> dict[Unit, list[GoodRun]]:
        return by_unit(self.successes)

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
        clusters[each[4].partition(".")[0]].append(each)
        owners[each[3]].append(each)
    return {
        EVERYBODY: list(passes),
        **{("cluster", name): found for name, found in clusters.items()},
        **{owner_unit(name): found for name, found in owners.items()},
    }
