"""The runs that succeeded lately, which show when a fault of jobs is over."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from operator import itemgetter

from htcondor_exporter.records.record import SUCCEEDED, Run

# Its end, its start, its node, its owner and its job. A plain tuple, since every good run makes one.
Success = tuple[int, int, str, str, str]
NODE, OWNER, CLUSTER = "execute_host", "owner", "cluster"
_NAME_OF: dict[str, Callable[[Success], str]] = {NODE: itemgetter(2), OWNER: itemgetter(3)}
_NAME_OF[CLUSTER] = lambda run: run[4].partition(".")[0]


class GoodRuns:
    """Indexed only when somebody asks, so a healthy pool pays next to nothing."""

    def __init__(self) -> None:
        self.all: list[Success] = []
        self._by: dict[str, dict[str, list[Success]]] = {}  # By column and name, in order of their ends.
        self._indexed: dict[str, int] = {}

    def add(self, runs: Iterable[Run]) -> None:
        self.all += [
            (run.ended, run.started or run.ended, run.execute_host, run.owner, run.job)
            for run in runs
            if run.outcome == SUCCEEDED
        ]

    def forget(self, before: float) -> None:
        self.all = [run for run in self.all if run[0] >= before]
        self._by.clear()
        self._indexed.clear()

    def count(self, column: str, names: Iterable[str], since: float, until: float) -> int:
        """Of these nodes, owners or clusters, the runs that ended from `since` on and before `until`."""
        return sum(high - low for _, low, high in self._ranges(column, names, since, until))

    def between(self, column: str, names: Iterable[str], since: float, until: float) -> Iterator[Success]:
        """The same runs, in order of their ends."""
        ranges = self._ranges(column, names, since, until)
        return merge(*(map(runs.__getitem__, range(low, high)) for runs, low, high in ranges if low < high))

    def _ranges(
        self, column: str, names: Iterable[str], since: float, until: float
    ) -> Iterator[tuple[list[Success], int, int]]:
        index, first, last = self._index(column), (since,), (until,)
        for runs in filter(None, map(index.get, names)):
            if runs[-1][0] >= since and runs[0][0] < until:
                yield runs, bisect_left(runs, first), bisect_left(runs, last)

    def _index(self, column: str) -> dict[str, list[Success]]:
        index = self._by.setdefault(column, {})
        if not (new := self.all[self._indexed.get(column, 0) :]):
            return index
        self._indexed[column] = len(self.all)
        added = defaultdict(list)
        for name, run in zip(map(_NAME_OF[column], new), new, strict=True):
            added[name].append(run)
        for name, runs in added.items():
            index.setdefault(name, []).extend(runs)
            index[name].sort()
        return index
