"""Lists of runs and holds, and the search for a name. The work for a page is bounded."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from htcondor_exporter.observations.failure_groups import LOST_CORE_SECONDS
from htcondor_exporter.records.record import FINISHED, SUCCEEDED, Hold, Run
from htcondor_exporter.reports import sheet
from htcondor_exporter.reports.sheet import Asked, Sheet
from htcondor_exporter.reports.totals import Scope
from htcondor_exporter.storage.history import History

BAD = "bad"
MAX_MATCHES = 20
BATCH = 10_000  # A list is filtered and sorted within so many records, and links to those before and after them.
OF_A_JOB = 2000  # The latest runs that a job or a cluster lists.
_MAX_NAMES, _MAX_BAD = 10_000, 2000
# A column of `runs`, and the index that leads with it.
_INDEXES = {"execute_host": "runs_by_host", "owner": "runs_by_owner", "endpoint": "runs_by_endpoint"}
_IS_BAD = f"outcome NOT IN ('{SUCCEEDED}', '{FINISHED}')"
_NO_SUCCESS = "outcome != 'succeeded'"  # Word for word as in the index `bad_runs`.
_PLACE = re.compile(r"(\d{1,18})-(\d{1,18})", re.ASCII)
_JOB = "cluster; length(job); job"
_RUN_SORTS = {
    "ended": "ended",
    "job": _JOB,
    "outcome": "outcome; blame; ended",
    "ran": "seconds",
    "lost": "lost_seconds",
}
_RUN_SORTS |= {"user": "owner; ended", "node": "execute_host; ended"}
_HOLD_SORTS = {"ended": "at", "job": _JOB, "outcome": "reason; subcode; at", "user": "owner; at"}


class Place(NamedTuple):
    """A record's place in time. New records do not move it."""

    at: int
    id: int

    def __str__(self) -> str:
        return f"{self.at}-{self.id}"

    @classmethod
    def parse(cls, text: str) -> "Place | None":
        found = _PLACE.fullmatch(text)
        return cls(int(found[1]), int(found[2])) if found else None


class Span(NamedTuple):
    since: float
    until: float
    before: Place | None = None  # Where the batch starts, if it is not the newest.


class Batch(NamedTuple):
    """Where a list lies in its span, if there are too many records for one."""

    first: int
    last: int
    older: Place | None
    has_newer: bool
    newer: Place | None  # None if those are the newest.


class Listed(NamedTuple):
    sheet: Sheet[Any]
    batch: Batch | None = None


class Reason(NamedTuple):
    name: str
    holds: int
    lost_seconds: int
    lost_core_seconds: int


def _source(history: History, scope: Scope, bad: bool = False) -> tuple[str, list[object]]:
    """What follows FROM, with a first condition, by an index in order of `ended`. `bad` may omit successes."""
    index, where = ("bad_runs", _NO_SUCCESS) if bad else ("runs_by_end", "1")
    if scope.column:
        index, where = _INDEXES[scope.column], f"{scope.column} = ? AND {scope.column} != ''"
    return f"{_runs_by(history, index)} WHERE {where}", [scope.name] if scope.column else []


def _runs_by(history: History, index: str) -> str:
    """While the state cannot be written the tables are views, which take no hint of an index."""
    return (
        "runs" if history.rows("SELECT 1 FROM temp.sqlite_master WHERE name = 'runs'") else f"runs INDEXED BY {index}"
    )


def runs(history: History, scope: Scope, span: Span, outcome: str, asked: Asked) -> Listed:
    source, values = _source(history, scope, outcome not in ("", SUCCEEDED))
    wanted = (_IS_BAD, []) if outcome == BAD else ("outcome = ?", [outcome]) if outcome else ("1", [])
    rows, values, batch = _batch(history, source, values, "ended", span)
    page = sheet.of_query(history, f"{rows} AND {wanted[0]}", [*values, *wanted[1]], _RUN_SORTS, "-ended", asked)
    return Listed(page.having(_by_id(history, "runs", page.rows)), batch)


def holds(history: History, span: Span, equal: dict[str, str], asked: Asked) -> Listed:
    """`equal` has our own names of columns."""
    rows, values, batch = _batch(history, "holds WHERE 1", [], "at", span)
    rows += "".join(f" AND {column} = ?" for column in equal)
    page = sheet.of_query(history, rows, [*values, *equal.values()], _HOLD_SORTS, "-ended", asked)
    return Listed(page.having(_by_id(history, "holds", page.rows)), batch)


def reasons(history: History, span: Span) -> list[Reason]:
    """Of a batch of holds, the commonest first. The cost is that of the runs that holds ended in its time."""
    rows, values, batch = _batch(history, "holds WHERE 1", [], "at", span)
    held = f"{_source(history, Scope(), bad=True)[0]} AND outcome = 'hold' AND ended BETWEEN ? AND ?"
    query = f"SELECT reason, sum(ifnull(lost_seconds, 0)), sum({LOST_CORE_SECONDS}) FROM {held} GROUP BY 1"
    costs = {name: lost for name, *lost in history.rows(query, (batch or span)[:2])}
    counts = history.rows(f"SELECT reason, count(*) FROM {rows} GROUP BY 1 ORDER BY 2 DESC, 1", values)
    return [Reason(name, count, *costs.get(name, (0, 0))) for name, count in counts]


def bad_runs(history: History, scope: Scope, span: Span) -> tuple[list[Run], bool]:
    """The latest, without their words, and whether there may be more in the span."""
    rows, values, batch = _batch(history, *_source(history, scope), "ended", span)
    columns = (
        "job",
        "ended",
        "outcome",
        "owner",
        "execute_host",
        "endpoint",
        "seconds",
        "lost_seconds",
        "cpus",
        "blame",
    )
    query = f"SELECT {', '.join(columns)} FROM {rows} AND {_IS_BAD} ORDER BY ended DESC LIMIT {_MAX_BAD}"
    found = [Run(**dict(zip(columns, row, strict=True))) for row in history.rows(query, values)]
    return found, bool(batch) or len(found) == _MAX_BAD


def _batch(
    history: History, source: str, values: Sequence[object], time: str, span: Span
) -> tuple[str, list[object], Batch | None]:
    rows = f"{source} AND ({time}, id) >= (?, ?) AND ({time}, id) < (?, ?)"
    oldest, newest = Place(int(span.since), 0), Place(int(span.until) + 1, 0)
    top = span.before or newest

    def after_a_batch(low: Place, high: Place, way: str, skipped: int) -> list[Place]:
        query = f"SELECT {time}, id FROM {rows} ORDER BY {time} {way}, id {way} LIMIT 2 OFFSET {skipped}"
        return [Place(*row) for row in history.rows(query, [*values, *low, *high])]

    below = after_a_batch(oldest, top, "DESC", BATCH - 1)
    older = below[0] if len(below) > 1 else None
    above = after_a_batch(top, newest, "ASC", BATCH) if span.before else []
    batch = Batch((older or oldest).at, min(top.at, int(span.until)), older, bool(span.before), next(iter(above), None))
    return rows, [*values, *(older or oldest), *top], batch if older or span.before else None


def of_job(history: History, job: str, asked: Asked) -> Listed:
    """The latest runs of a job or a cluster, and the holds that met it idle."""
    cluster, _, proc = job.partition(".")
    where, values = ("cluster = ?1 AND job = ?2", [int(cluster), job]) if proc else ("cluster = ?1", [int(cluster)])
    latest = history.latest_runs(where, values, OF_A_JOB + 1)
    ids = ", ".join(str(id) for (id,) in latest[:OF_A_JOB])
    columns = "ended, cluster, job, outcome, blame, seconds, lost_seconds, owner, execute_host"
    source = f"""(SELECT id, {columns} FROM runs WHERE id IN ({ids})
        UNION ALL SELECT ~id, at, cluster, job, 'hold', reason, NULL, 0, owner, '' FROM holds
        WHERE {where} AND NOT ended_run)"""
    page = sheet.of_query(history, source, values, _RUN_SORTS, "-ended", asked)
    records = [_by_id(history, "runs", [id]) if id >= 0 else _by_id(history, "holds", [~id]) for id in page.rows]
    batch = Batch(0, 0, None, False, None) if len(latest) > OF_A_JOB else None
    return Listed(page.having([record for found in records for record in found]), batch)


def _by_id(history: History, table: str, ids: list[int]) -> list[Run | Hold]:
    where = f"id IN ({', '.join(map(str, ids))})"
    found: dict[int, Run | Hold] = {
        each.id: each for each in (history.runs if table == "runs" else history.holds)(where)
    }
    return [found[id] for id in ids if id in found]


def known(history: History, scope: Scope) -> bool:
    source, values = _source(history, scope)
    return bool(history.rows(f"SELECT 1 FROM {source} LIMIT 1", values))


def has_holds(history: History, user: str) -> bool:
    """Among the latest batch, since no index has the user."""
    latest = f"SELECT owner FROM holds ORDER BY id DESC LIMIT {BATCH}"
    return bool(history.rows(f"SELECT 1 FROM ({latest}) WHERE owner = ? LIMIT 1", [user]))


def names(history: History, column: str, text: str) -> list[str]:
    """The names that start with `text`, or failing that contain it, in either case."""
    source = f"{_runs_by(history, _INDEXES[column])} WHERE {column} != ''"
    # One seek for each name, however many runs it has.
    walk = f"""WITH RECURSIVE names(name) AS (
        SELECT (SELECT {column} FROM {source} AND {column} >= ?1 ORDER BY 1 LIMIT 1) UNION ALL
        SELECT (SELECT {column} FROM {source} AND {column} > name ORDER BY 1 LIMIT 1) FROM names WHERE name NOT NULL
        LIMIT ?2) SELECT name FROM names WHERE instr(lower(name), lower(?3)) BETWEEN 1 AND ?4 LIMIT {MAX_MATCHES + 1}"""
    rows = history.rows(walk, [text, MAX_MATCHES + 1, text, 1]) or history.rows(walk, ["", _MAX_NAMES, text, 999])
    return [name for (name,) in rows]
