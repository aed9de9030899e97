"""Runs and holds a page at a time, newest first, and the search for a name. The work for a page is bounded."""

import re
from typing import Generic, NamedTuple, TypeVar

from htcondor_exporter.reports.totals import INDEXES, IS_BAD, QUICK_RUNS, Scope, select
from htcondor_exporter.runs.record import SUCCEEDED, Hold, Run
from htcondor_exporter.storage.history import History

PAGE = 50
BAD = "bad"
MAX_MATCHES = 20
# A filter that no index serves looks at this many rows for one page, and the next page carries on from there.
_REACH = 10_000
_MAX_NAMES = 10_000
_Record = TypeVar("_Record", Run, Hold)
_PLACE = re.compile(r"(\d{1,18})-(\d{1,18})", re.ASCII)
_NEWEST = (10**17, 10**17)


class Place(NamedTuple):
    """A row's place in a list. New rows do not move it, as they would an offset."""

    at: int
    id: int

    def __str__(self) -> str:
        return f"{self.at}-{self.id}"

    @classmethod
    def parse(cls, text: str) -> "Place | None":
        found = _PLACE.fullmatch(text)
        return cls(int(found[1]), int(found[2])) if found else None


class Page(NamedTuple, Generic[_Record]):
    records: list[_Record]
    more: Place | None  # The next page is of the rows before this one.


def runs(history: History, scope: Scope, since: float, outcome: str = "", before: Place | None = None) -> Page[Run]:
    source, values = scope.source(bad=not scope.column and outcome not in ("", SUCCEEDED))
    wanted = (IS_BAD, []) if outcome == BAD else ("outcome = ?", [outcome]) if outcome else ("1", [])
    ids, more = _page(history, (source, values), "ended", since, wanted, before)
    return Page(list(history.runs(f"id IN ({ids}) ORDER BY ended DESC, id DESC")), more)


def holds(history: History, since: float, equal: dict[str, str], before: Place | None = None) -> Page[Hold]:
    """`equal` has our own names of columns."""
    wanted = " AND ".join(["1", *(f"{column} = ?" for column in equal)]), list(equal.values())
    ids, more = _page(history, ("holds INDEXED BY holds_by_time WHERE 1", []), "at", since, wanted, before)
    return Page(list(history.holds(f"id IN ({ids}) ORDER BY at DESC, id DESC")), more)


def _page(
    history: History,
    source: tuple[str, list[object]],
    time: str,
    since: float,
    wanted: tuple[str, list[str]],
    before: Place | None,
) -> tuple[str, Place | None]:
    rows = f"SELECT {time}, id FROM {source[0]} AND ({time}, id) < (?, ?) AND ({time}, id) >= (?, ?)"
    order, values = f"ORDER BY {time} DESC, id DESC", [*source[1], *(before or _NEWEST)]
    edge = select(history, f"{rows} {order} LIMIT 1 OFFSET {_REACH}", [*values, int(since), 0])
    oldest = edge[0] if edge else (int(since), 0)
    found = select(history, f"{rows} AND {wanted[0]} {order} LIMIT {PAGE + 1}", [*values, *oldest, *wanted[1]])
    more = Place(*found[PAGE - 1]) if len(found) > PAGE else Place(*oldest) if edge else None
    return ", ".join(str(row[1]) for row in found[:PAGE]), more


def of_job(history: History, job: str, before: Place | None = None) -> tuple[list[Run | Hold], Place | None]:
    """The runs of a job or a cluster, and the holds that met it idle. This place is a run's id and a hold's."""
    where, values = _of_job(job)
    last_run, last_hold = before or _NEWEST

    def newest(table: str, last: int, also: str) -> str:
        # By id, which rises as records are settled: the index has it, and a cluster may have 100,000 rows.
        rows = f"SELECT id FROM {table} INDEXED BY {table}_by_job WHERE {where} AND +id < ? AND {also}"
        found = select(history, f"{rows} ORDER BY +id DESC LIMIT {PAGE + 1}", [*values, last])
        return f"id IN ({', '.join(str(each) for (each,) in found)}) ORDER BY id"

    its_runs = list(history.runs(newest("runs", last_run, "1")))
    its_holds = list(history.holds(newest("holds", last_hold, "NOT ended_run")))
    records: list[Run | Hold] = []
    while len(records) < PAGE and (its_runs or its_holds):
        if its_holds and (not its_runs or its_holds[-1].at >= its_runs[-1].ended):
            records.append(its_holds.pop())
            last_hold = records[-1].id
        else:
            records.append(its_runs.pop())
            last_run = records[-1].id
    records.sort(key=lambda record: record.ended if isinstance(record, Run) else record.at, reverse=True)
    return records, Place(last_run, last_hold) if its_runs or its_holds else None


def is_large(history: History, job: str) -> bool:
    where, values = _of_job(job)
    queries = (f"SELECT 1 FROM {table} WHERE {where} LIMIT 1 OFFSET {QUICK_RUNS}" for table in ("runs", "holds"))
    return any(history.rows(query, values) for query in queries)


def _of_job(job: str) -> tuple[str, list[object]]:
    cluster, _, proc = job.partition(".")
    return ("cluster = ? AND job = ?", [int(cluster), job]) if proc else ("cluster = ?", [int(cluster)])


def known(history: History, scope: Scope) -> bool:
    source, values = scope.source()
    return bool(select(history, f"SELECT 1 FROM {source} LIMIT 1", values))


def names(history: History, column: str, text: str) -> list[str]:
    """The names that start with `text`, or failing that contain it, in either case."""
    source = f"runs INDEXED BY {INDEXES[column]} WHERE {column} != ''"
    # One seek for each name, however many runs it has.
    walk = f"""WITH RECURSIVE names(name) AS (
        SELECT (SELECT {column} FROM {source} AND {column} >= ?1 ORDER BY 1 LIMIT 1) UNION ALL
        SELECT (SELECT {column} FROM {source} AND {column} > name ORDER BY 1 LIMIT 1) FROM names WHERE name NOT NULL
        LIMIT ?2) SELECT name FROM names WHERE instr(lower(name), lower(?3)) BETWEEN 1 AND ?4 LIMIT {MAX_MATCHES + 1}"""
    rows = select(history, walk, [text, MAX_MATCHES + 1, text, 1]) or select(history, walk, ["", _MAX_NAMES, text, 999])
    return [name for (name,) in rows]
