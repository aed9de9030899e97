"""Runs and holds a page at a time, newest first, and the search for a name. The work for a page is bounded."""

import re
from typing import Generic, NamedTuple, TypeVar

from htcondor_exporter.reports.totals import INDEXES, Scope
from htcondor_exporter.runs.record import OUTCOMES, SUCCEEDED, Hold, Run
from htcondor_exporter.storage.history import History

PAGE = 50
BAD = "bad"  # Every outcome but success.
MAX_MATCHES = 20
# A filter that no index serves looks at this many rows for one page, and the next page carries on from there.
_REACH = 10_000
_MAX_NAMES = 10_000
_Record = TypeVar("_Record", Run, Hold)
_JOB = re.compile(r"(\d{1,10})(?:\.(\d{1,10}))?(?:\.0+)?", re.ASCII)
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


def job_id(text: str) -> str:
    """`12` or `12.3`, also from the event log's `(012.003.000)`. Empty if it is neither."""
    found = _JOB.fullmatch(text.strip("() "))
    return ".".join(str(int(part)) for part in found.groups() if part) if found else ""


def runs(history: History, scope: Scope, since: float, outcome: str = "", before: Place | None = None) -> Page[Run]:
    source, values = scope.source(bad=not scope.column and outcome not in ("", SUCCEEDED))
    wanted = ("outcome = ?", [outcome]) if outcome in OUTCOMES else ("outcome != ?", [SUCCEEDED if outcome else ""])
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
    edge = history.rows(f"{rows} {order} LIMIT 1 OFFSET {_REACH}", [*values, int(since), 0])
    oldest = edge[0] if edge else (int(since), 0)
    found = history.rows(f"{rows} AND {wanted[0]} {order} LIMIT {PAGE + 1}", [*values, *oldest, *wanted[1]])
    more = Place(*found[PAGE - 1]) if len(found) > PAGE else Place(*oldest) if edge else None
    return ", ".join(str(row[1]) for row in found[:PAGE]), more


def of_job(history: History, job: str, before: Place | None = None) -> tuple[list[Run | Hold], Place | None]:
    """The runs of a job or a cluster, and the holds that met it idle. This place is a run's id and a hold's."""
    cluster, _, proc = job.partition(".")
    where, values = ("cluster = ? AND job = ?", [int(cluster), job]) if proc else ("cluster = ?", [int(cluster)])
    last_run, last_hold = before or _NEWEST

    def newest(table: str, also: str) -> str:
        # By id, which rises as records are settled: the index has it, and a cluster may have 100,000 rows.
        rows = f"SELECT id FROM {table} INDEXED BY {table}_by_job WHERE {where} AND id < ? AND {also}"
        return f"id IN ({rows} ORDER BY +id DESC LIMIT {PAGE + 1}) ORDER BY id"

    its_runs = list(history.runs(newest("runs", "1"), [*values, last_run]))
    its_holds = list(history.holds(newest("holds", "NOT ended_run"), [*values, last_hold]))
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


def known(history: History, scope: Scope) -> bool:
    source, values = scope.source()
    return bool(history.rows(f"SELECT 1 FROM {source} LIMIT 1", values))


def names(history: History, column: str, text: str) -> list[str]:
    """The names that start with `text`, or failing that contain it, in either case."""
    source = f"runs INDEXED BY {INDEXES[column]} WHERE {column} != ''"
    # One seek for each name, however many runs it has.
    walk = f"""WITH RECURSIVE names(name) AS (
        SELECT (SELECT {column} FROM {source} AND {column} >= ?1 ORDER BY 1 LIMIT 1) UNION ALL
        SELECT (SELECT {column} FROM {source} AND {column} > name ORDER BY 1 LIMIT 1) FROM names WHERE name NOT NULL
        LIMIT ?2) SELECT name FROM names WHERE instr(lower(name), lower(?3)) LIMIT {MAX_MATCHES + 1}"""
    rows = history.rows(walk, [text, MAX_MATCHES + 1, text]) or history.rows(walk, ["", _MAX_NAMES, text])
    return [name for (name,) in rows]
