"""The runs that succeeded lately, which show when a fault of jobs is over."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import merge

from htcondor_exporter.runs.record import SUCCEEDED, Run

# Its end, its start, its node, its owner and its job. A plain tuple, since every good run makes one.
Success = tuple[int, int, str, str, str]
NODE, OWNER, CLUSTER = "execute_host", "owner", "cluster"


class GoodRuns:
    """Indexed only when somebody asks, so a healthy pool pays next to nothing."""

    def __init__(self) -> None:
        self.all: list[Success] = []
        self._by: dict[tuple[str, str], list[Success]] = defaultdict(list)
        self._indexed = 0

    def add(self, runs: Iterable[Run]) -> None:
        self.all += [
            (run.ended, run.started or run.ended, run.execute_host, run.owner, run.job)
            for run in runs
            if run.outcome == SUCCEEDED
        ]

    def forget(self, before: float) -> None:
        self.all = [run for run in self.all if run[0] >= before]
        self._by.clear()
        self._indexed = 0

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
        self._catch_up()
        for name in names:
            if runs := self._by.get((column, name)):
                yield runs, bisect_left(runs, (since,)), bisect_left(runs, (until,))

    def _catch_up(self) -> None:
        for run in sorted(self.all[self._indexed :]):
            _, _, node, owner, job = run
            for key in ((NODE, node), (OWNER, owner), (CLUSTER, job.partition(".")[0])):
                runs = self._by[key]
                if runs and run < runs[-1]:
                    insort(runs, run)
                else:
                    runs.append(run)
        self._indexed = len(self.all)
