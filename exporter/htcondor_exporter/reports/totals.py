"""What the pages show of the stored totals: outcomes over time, and the nodes, users and endpoints with bad runs."""

import math
from typing import NamedTuple

from htcondor_exporter.records.record import FINISHED, OUTCOMES, SUCCEEDED
from htcondor_exporter.storage.history import History
from htcondor_exporter.storage.totals import DAY, END, ENDPOINT, FAULT, HOUR, NODE, OWNER, Sums

MAX_WORST = 5
EVERY_OUTCOME = (SUCCEEDED, FINISHED, *OUTCOMES[1:])
COLUMNS = (NODE, OWNER, ENDPOINT)
_BARS = 32
_STEPS = (5, 10, 30, 60, 120, 300, 600, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR)


class Scope(NamedTuple):
    """The runs of one node, user or endpoint, or with no column all of them."""

    column: str = ""
    name: str = ""


EVERYTHING = Scope()


class Chart(NamedTuple):
    since: int
    step: int
    bars: list[tuple[int, Sums]]  # When each starts. All but the first start at a round time.
    total: Sums

    @property
    def tallest(self) -> int:
        return max(sums.runs for _, sums in self.bars)


def chart(history: History, scope: Scope, since: float, now: float) -> Chart:
    column, name = (scope.column, scope.name) if scope.column else (FAULT, None)
    start = history.totals.edge(since, column)
    least = (now - start) / _BARS
    step = next((step for step in _STEPS if step >= least), DAY * math.ceil(least / DAY))
    starts = [start, *range(start // step * step + step, int(now) + 1, step)]
    # The last bar also takes what a fast clock dated in the future.
    spans = zip(starts, [*starts[1:], END], strict=True)
    bars = [(first, history.totals.total(first, until, column, name)) for first, until in spans]
    return Chart(start, step, bars, sum((sums for _, sums in bars), Sums()))


def worst(history: History, since: float) -> dict[str, dict[str, Sums]]:
    """For each column, the names that were to blame for the most runs."""
    found = {column: history.totals.worst(column, since, most=MAX_WORST, order=("blamed",)) for column in COLUMNS}
    return {column: {name: sums for name, sums in named.items() if sums.blamed} for column, named in found.items()}
