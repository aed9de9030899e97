"""Totals of the stored runs: outcomes over time, and the nodes, users and endpoints with the most bad ends."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from htcondor_exporter.runs.record import FINISHED, OUTCOMES, SUCCEEDED
from htcondor_exporter.storage.history import History

BARS = 30
MAX_WORST = 5
_CORES = "total(lost_seconds * ifnull(cpus, 1))"
# A column of `runs`, and the index that leads with it.
INDEXES = {"execute_host": "runs_by_host", "owner": "runs_by_owner", "endpoint": "runs_by_endpoint"}
EVERY_OUTCOME = (SUCCEEDED, FINISHED, *OUTCOMES[1:])
IS_BAD = f"outcome NOT IN ('{SUCCEEDED}', '{FINISHED}')"
_NO_SUCCESS = "outcome != 'succeeded'"  # Word for word as in the index `bad_runs`.


class Scope(NamedTuple):
    """The runs of one node, user or endpoint, or with no column all of them."""

    column: str = ""
    name: str = ""

    def source(self, bad: bool = False) -> tuple[str, list[object]]:
        """What follows FROM, with a first condition, by an index in order of `ended`. `bad` omits successes."""
        if not self.column:
            return "runs INDEXED BY " + (f"bad_runs WHERE {_NO_SUCCESS}" if bad else "runs_by_end WHERE 1"), []
        where = f"{self.column} = ? AND {self.column} != ''" + (f" AND {_NO_SUCCESS}" if bad else "")
        return f"runs INDEXED BY {INDEXES[self.column]} WHERE {where}", [self.name]


EVERYTHING = Scope()


class Named(NamedTuple):
    name: str
    bad: int
    runs: int  # 0 for an endpoint, which only a failed transfer names.
    lost_seconds: int
    lost_core_seconds: int

    @property
    def share(self) -> float:
        return self.bad / self.runs if self.runs else 0


class Totals(NamedTuple):
    since: int
    step: int
    bars: list[Counter[str]]  # The outcomes in each step from `since` on.
    outcomes: Counter[str]
    lost_seconds: int
    lost_core_seconds: int
    worst: dict[str, list[Named]]

    @property
    def bad(self) -> int:
        return self.outcomes.total() - self.outcomes[SUCCEEDED] - self.outcomes[FINISHED]

    @property
    def tallest(self) -> int:
        return max(bar.total() for bar in self.bars)


def select(history: History, query: str, values: Sequence[object] = ()) -> list[Any]:
    try:
        return history.rows(query, values)
    except sqlite3.OperationalError as error:
        # While the state cannot be written the tables are views, which take no hint of an index.
        if "no such index" not in str(error):
            raise
        return history.rows(re.sub(r" INDEXED BY \w+", "", query), values)


def add_up(history: History, scope: Scope, since: float, now: float) -> Totals:
    """Reads only the rows of bad ends where it can. The rest are counted in an index."""
    start = int(since)
    step = max(1, -((start - int(now)) // BARS))
    (every, values), (bad, _) = scope.source(), scope.source(bad=True)
    bars: list[Counter[str]] = [Counter() for _ in range(BARS)]
    lost = cores = 0
    query = f"SELECT min((ended - ?) / ?, {BARS - 1}), outcome, count(*), total(lost_seconds), {_CORES} FROM {bad} AND ended >= ?"
    for index, outcome, count, seconds, core in select(
        history, f"{query} GROUP BY 1, 2", [start, step, *values, start]
    ):
        bars[index][outcome] = count
        lost, cores = lost + int(seconds), cores + int(core)
    for index, bar in enumerate(bars):
        # The last bar also takes what a fast clock dated in the future.
        span = [start + index * step, start + (index + 1) * step if index < BARS - 1 else 2**62]
        [(count,)] = select(history, f"SELECT count(*) FROM {every} AND ended >= ? AND ended < ?", [*values, *span])
        bar[SUCCEEDED] = max(0, count - bar.total())
    worst = {column: _named(history, scope, column, start) for column in INDEXES if column != scope.column}
    worst = {
        column: sorted((e for e in rows if e.bad), key=lambda e: -e.bad)[:MAX_WORST] for column, rows in worst.items()
    }
    return Totals(start, step, bars, sum(bars, Counter()), lost, cores, worst)


def by_name(history: History, column: str, since: float, now: float) -> tuple[int, list[Named]]:
    return int(since), _named(history, EVERYTHING, column, int(since))


def _named(history: History, scope: Scope, column: str, since: int) -> list[Named]:
    source, values = scope.source()
    sums = f"total({IS_BAD}), {'0' if column == 'endpoint' else 'count(*)'}, total(lost_seconds), {_CORES}"
    query = f"SELECT {column}, {sums} FROM {source} AND ended >= ? AND {column} != '' GROUP BY 1"
    return [Named(name, *map(int, numbers)) for name, *numbers in select(history, query, [*values, since])]


def holds(history: History, since: float) -> list[tuple[str, int]]:
    """By reason, idle jobs' holds included."""
    return history.rows("SELECT reason, count(*) FROM holds WHERE at >= ? GROUP BY 1 ORDER BY 2 DESC, 1", [since])
