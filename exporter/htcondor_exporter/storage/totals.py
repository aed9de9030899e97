"""Totals of runs by the minute, hour and day, which outlast the runs.

Runs are added to them a thousand at a time, in order of id. A query takes the few newer ones from `runs`, and also
those in the odd seconds at each end of its span. So a replay, which never adds any, gets the same answers.

Triggers keep them exact when a run gets another blame, or is deleted before it was added. Those are in the file, so
they also work while a release that knows nothing of totals writes to it.
"""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from htcondor_exporter.blame import causes
from htcondor_exporter.incidents.incident import POLICY, SITE, UNKNOWN, USER
from htcondor_exporter.observations.failure_groups import lost_core_seconds_of
from htcondor_exporter.records.record import FAILED, FINISHED, OUTCOMES, SUCCEEDED

MINUTE, HOUR, DAY = 60, 3600, 86400
END = 2**40
FAULT, NODE, OWNER, ENDPOINT = "fault", "execute_host", "owner", "endpoint"
FAULTS = (SITE, USER, POLICY, UNKNOWN)
_BATCH, _MAX_BATCH = 1000, 50_000
_MAX_CHANGES = 2_000_000  # Only an older release lets them pile up.
MAX_NAMES = 500  # Of each column, for a day whose runs are gone.


class Sums(NamedTuple):
    runs: int = 0
    succeeded: int = 0
    failed: int = 0
    hold: int = 0
    eviction: int = 0
    exception: int = 0
    removed: int = 0
    not_started: int = 0
    finished: int = 0
    seconds: int = 0
    core_seconds: int = 0
    lost_seconds: int = 0
    lost_core_seconds: int = 0
    blamed: int = 0  # The bad runs that were this very node's, user's or server's doing.
    blamed_core_seconds: int = 0

    @property
    def bad(self) -> int:
        return self.runs - self.succeeded - self.finished

    def __add__(self, other: "Sums") -> "Sums":  # type: ignore[override]
        return Sums(*map(sum, zip(self, other, strict=True)))


_SIDE = "substr(blame, 1, instr(blame, ':') - 1)"
# Whose doing a row of `runs` was, as an incident would have it. Empty for a good run.
WHOSE = f"""CASE WHEN outcome IN ('{SUCCEEDED}', '{FINISHED}') THEN ''
    WHEN {_SIDE} IN {(causes.NODE, causes.ENDPOINT, causes.ACCESS_POINT, causes.SHARED)} THEN '{SITE}'
    WHEN {_SIDE} IN {(causes.POLICY, causes.PLANNED)} THEN '{POLICY}'
    WHEN {_SIDE} = '{causes.USER}' OR outcome = '{FAILED}' THEN '{USER}'
    WHEN blame = '' AND fault IN {FAULTS} THEN fault ELSE '{UNKNOWN}' END"""
CORE_SECONDS = "coalesce(seconds, 0) * coalesce(cpus, 1)"


class _Column(NamedTuple):
    name: str  # In SQL, for a row of `runs`. So is:
    is_to_blame: str
    steps: tuple[int, ...] = (DAY, HOUR)

    def amounts(self, times: str = "1") -> dict[str, str]:
        """What a run adds to each of the sums, or a row that stands for `times` runs."""
        lost = f"CASE WHEN outcome = '{SUCCEEDED}' THEN 0 ELSE {lost_core_seconds_of(times)} END"
        return {
            "runs": times,
            **{outcome: f"{times} * (outcome = '{outcome}')" for outcome in (*OUTCOMES, FINISHED)},
            "seconds": "coalesce(seconds, 0)",
            "core_seconds": CORE_SECONDS,
            "lost_seconds": "coalesce(lost_seconds, 0)",
            "lost_core_seconds": lost,
            "blamed": f"CASE WHEN {self.is_to_blame} THEN {times} ELSE 0 END",
            "blamed_core_seconds": f"CASE WHEN {self.is_to_blame} THEN {lost} ELSE 0 END",
        }


_COLUMNS = {
    FAULT: _Column(WHOSE, "0", (DAY, HOUR, MINUTE)),
    NODE: _Column(NODE, f"blame GLOB '{causes.NODE}:*'"),
    OWNER: _Column(OWNER, f"{WHOSE} = '{USER}'"),
    ENDPOINT: _Column(ENDPOINT, f"blame GLOB '{causes.ENDPOINT}:*'"),
}
_OF_A_RUN = (
    "ended",
    "outcome",
    "owner",
    "execute_host",
    "endpoint",
    "seconds",
    "lost_seconds",
    "cpus",
    "fault",
    "blame",
)
_USED, _SUMS = ", ".join(_OF_A_RUN), ", ".join(Sums._fields)
_ADDED = "(SELECT coalesce(max(id), 0) FROM added_up)"
TABLES = {
    "totals": f"""(step INT, kind TEXT, start INT, name TEXT, {", ".join(f"{name} INT" for name in Sums._fields)},
        PRIMARY KEY (step, kind, start, name)) WITHOUT ROWID""",
    # One row. The runs up to `id` are in the totals, and no run that ended from `whole_from` on has been deleted.
    "added_up": "(id INT, whole_from INT, trimmed_until INT)",
    # Runs that are yet to be added to the totals, or with the sign -1 taken off them.
    "changes": f"(sign INT, {_USED})",
}
_HAS_ROOM = f"(SELECT coalesce(max(rowid), 0) FROM changes) < {_MAX_CHANGES}"
CREATE_TABLES = (
    *(f"CREATE TABLE IF NOT EXISTS {table} {columns}" for table, columns in TABLES.items()),
    "INSERT INTO added_up SELECT 0, 0, 0 WHERE NOT EXISTS (SELECT * FROM added_up)",
)
ON_REPLACING, ON_DELETING = CREATE_TRIGGERS = (
    f"""CREATE TRIGGER IF NOT EXISTS run_replaced BEFORE INSERT ON runs
    WHEN NEW.id <= (SELECT id FROM added_up) AND {_HAS_ROOM} BEGIN
        INSERT INTO changes SELECT -1, {_USED} FROM runs WHERE id = NEW.id;
        INSERT INTO changes SELECT 1, {", ".join(f"NEW.{name}" for name in _OF_A_RUN)} FROM runs WHERE id = NEW.id;
    END""",
    f"""CREATE TRIGGER IF NOT EXISTS run_deleted BEFORE DELETE ON runs BEGIN
        INSERT INTO changes SELECT 1, {", ".join(f"OLD.{name}" for name in _OF_A_RUN)}
            WHERE OLD.id > (SELECT id FROM added_up) AND {_HAS_ROOM};
        UPDATE added_up SET whole_from = (OLD.ended / {HOUR} + 1) * {HOUR} WHERE whole_from <= OLD.ended;
    END""",
)


class Totals:
    """A span includes its start and not its end. A column is FAULT, NODE, OWNER or ENDPOINT."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def total(self, since: float = 0, until: float = END, column: str = FAULT, name: str | None = None) -> Sums:
        """Of all runs, or of one node, user or server."""
        return sum(self.by(column, since, until, None if name is None else [name]).values(), Sums())

    def by(
        self,
        column: str,
        since: float = 0,
        until: float = END,
        names: Sequence[str] | None = None,
        fields: Sequence[str] = Sums._fields,
    ) -> dict[str, Sums]:
        """For each name, or each of `names`, that has runs. Good runs are the fault "".

        It is quicker with fewer `fields`. The other sums are then 0, but for `runs`.
        """
        fields = list(dict.fromkeys(["runs", *fields]))
        rows, values = self._rows(column, since, until, fields, names)
        sums = ", ".join(f"sum({name})" if name in fields else "0" for name in Sums._fields)
        query = f"SELECT name, {sums} FROM ({rows}) GROUP BY 1 HAVING sum(runs) > 0"
        return {name: Sums(*rest) for name, *rest in self._connection.execute(query, values)}

    def worst(
        self, column: str, since: float = 0, until: float = END, most: int = 10, order: Sequence[str] = ("bad",)
    ) -> dict[str, Sums]:
        """Of those with bad runs, the highest first. `order` has fields of `Sums`, or "bad". Quicker than `by`."""
        bad = ("runs", SUCCEEDED, FINISHED)
        fields = list(dict.fromkeys([*bad, *(name for name in order if name != "bad")]))
        rows, values = self._rows(column, since, until, fields, only_bad=True)
        sums = {name: f"sum({' - '.join(bad) if name == 'bad' else name})" for name in (*order, "bad")}
        ranked = ", ".join(f"{each} DESC" for each in sums.values())
        query = f"SELECT name FROM ({rows}) GROUP BY 1 HAVING {sums['bad']} > 0 ORDER BY {ranked}, 1 LIMIT {most:d}"
        names = [name for (name,) in self._connection.execute(query, values)]
        found = self.by(column, since, until, names)
        return {name: found[name] for name in names if name in found}

    def edge(self, at: float, column: str = FAULT) -> int:
        """The time that a span really starts or ends at.

        Where the runs are gone it is the nearest hour, and for the other columns the nearest midnight in UTC.
        """
        [(whole_from,)] = self._connection.execute("SELECT coalesce(max(whole_from), 0) FROM added_up")
        at = math.ceil(min(max(at, 0), END))
        step = 1 if at >= whole_from else HOUR if column == FAULT or at >= whole_from // DAY * DAY else DAY
        return int((at + step // 2) // step * step)

    @property
    def trimmed_until(self) -> int:
        """Before it, names are kept only by the day, and only the worst."""
        return int(self._connection.execute("SELECT total(trimmed_until) FROM added_up").fetchone()[0])

    def first(self) -> int | None:
        """When the earliest run ended. If it is gone, the start of that hour."""
        [(stored, added, waiting)] = self._connection.execute(
            f"""SELECT (SELECT ended FROM runs WHERE ended > 0 ORDER BY ended LIMIT 1),
            (SELECT min(start) FROM totals WHERE step = {HOUR} AND kind = '{FAULT}' AND start > 0),
            (SELECT min(ended) FROM changes WHERE ended > 0)"""
        )
        gone = added if added and self.edge(added + 1) != added + 1 else None
        return min((at for at in (stored, gone, waiting) if at), default=None)

    def _rows(
        self,
        kind: str,
        since: float,
        until: float,
        fields: Sequence[str],
        names: Sequence[str] | None = None,
        only_bad: bool = False,
    ) -> tuple[str, dict[str, object]]:
        """One query, and so one view of the file, for rows that add up to the span. Each has a name and `fields`."""
        column, values = _COLUMNS[kind], dict[str, object]()

        def given(value: object) -> str:
            values[f"v{len(values)}"] = value
            return f":v{len(values) - 1}"

        since, until = self.edge(since, kind), self.edge(until, kind)
        chosen = "" if names is None else f"IN ({', '.join(map(given, names))})"
        amounts = column.amounts()

        def of_runs(table: str, where: str, sign: str = "") -> str:
            where += f" AND {column.name} != ''" * (kind != FAULT) + f" AND {column.name} {chosen}" * bool(chosen)
            where += f" AND outcome != '{SUCCEEDED}'" * only_bad
            each = ", ".join(f"{sign}{amounts[field]} AS {field}" for field in fields)
            return f"SELECT {column.name} AS name, {each} FROM {table} WHERE {where}"

        [(added,)] = self._connection.execute(f"SELECT {_ADDED} > 0 OR EXISTS (SELECT * FROM changes)")
        parts, whole = [], []
        for step, first, last in _pieces(since, until, column.steps if added else ()):
            span = f"BETWEEN {given(first)} AND {given(last - 1)}"
            if not step:
                parts.append(of_runs("runs", f"ended {span}"))
                continue
            whole += [first, last]
            where = f"step = {step} AND kind = '{kind}' AND start {span}"
            if chosen:  # Every period has a row of faults, and with its start a name is found at once.
                starts = f"SELECT start FROM totals WHERE step = {step} AND kind = '{FAULT}' AND start {span}"
                where = f"step = {step} AND kind = '{kind}' AND start IN ({starts}) AND name {chosen}"
            where += f" AND runs > {SUCCEEDED} + {FINISHED}" * only_bad
            parts.append(f"SELECT name, {', '.join(fields)} FROM totals WHERE {where}")
        if whole:
            span = f"+ended BETWEEN {given(min(whole))} AND {given(max(whole) - 1)}"
            newer = f"(SELECT * FROM runs NOT INDEXED WHERE id > {_ADDED})"
            parts += [of_runs(newer, span), of_runs("changes", span, "sign * ")]
        return " UNION ALL ".join(parts or [of_runs("changes", "0")]), values

    def bring_up_to_date(self, batch: int = _BATCH) -> None:
        """Once so many runs wait. A row of totals is then written once for many runs."""
        execute = self._connection.execute
        [(added, newest, changes)] = execute(
            f"SELECT {_ADDED}, (SELECT coalesce(max(id), 0) FROM runs), (SELECT coalesce(max(rowid), 0) FROM changes)"
        )
        if max(0, newest - added) + changes < batch:
            return
        # The runs of an older release are added over several saves, so that none takes long.
        [(last,)] = execute(
            f"SELECT coalesce(max(id), ?1) FROM (SELECT id FROM runs WHERE id > ?1 ORDER BY id LIMIT {_MAX_BATCH})",
            (added,),
        )
        # Runs that differ only in their lengths become one row first. Those of no length lose a second each.
        alike = f"ended / {MINUTE}, outcome, owner, execute_host, endpoint, cpus, fault, blame, seconds > 0"
        summed = _USED.replace(" seconds", " sum(seconds)").replace("lost_seconds", "sum(lost_seconds)")
        execute(f"CREATE TEMP TABLE IF NOT EXISTS adding (sign, times, {_USED})")
        execute(
            f"""INSERT INTO adding SELECT 1, count(*), {summed} FROM runs WHERE id > {added} AND id <= {last}
                GROUP BY {alike}
            UNION ALL SELECT sign, 1, {_USED} FROM changes"""
        )
        added_to = ", ".join(f"{name} = {name} + excluded.{name}" for name in Sums._fields)
        for kind, column in _COLUMNS.items():
            sums = ", ".join(f"sum(sign * {amount})" for amount in column.amounts("times").values())
            named = "1" if kind == FAULT else f"{column.name} != ''"
            finest = column.steps[-1]
            steps = " UNION ALL ".join(f"SELECT {step} AS size" for step in column.steps)
            execute(
                f"""WITH finest (start, name, {_SUMS}) AS
                    (SELECT ended / {finest} * {finest}, {column.name}, {sums} FROM adding WHERE {named} GROUP BY 1, 2)
                INSERT INTO totals SELECT size, '{kind}', start / size * size, name, {_SUMS} FROM finest, ({steps})
                WHERE 1 ON CONFLICT (step, kind, start, name) DO UPDATE SET {added_to}"""
            )
        execute("DELETE FROM adding")
        execute("DELETE FROM changes")
        execute("UPDATE added_up SET id = ?", (last,))

    def add_before_deleting(self, where: str, values: Sequence[object]) -> None:
        """Or a run that is stored again with another blame would count twice."""
        if self._connection.execute(f"SELECT 1 FROM runs WHERE {where} AND +id > {_ADDED} LIMIT 1", values).fetchall():
            self.bring_up_to_date(1)

    def trim(self, now: float) -> None:
        """Of the days whose runs are gone, it keeps the faults by the hour, and the worst names by the day."""
        execute = self._connection.execute
        limit = (int(now) // HOUR + 2) * HOUR  # The clock may have been ahead.
        execute(
            "UPDATE added_up SET whole_from = ?1, trimmed_until = min(trimmed_until, ?1) WHERE whole_from > ?1",
            (limit,),
        )
        [(since, until)] = execute(f"SELECT trimmed_until / {DAY} * {DAY}, whole_from / {DAY} * {DAY} FROM added_up")
        if until <= since:
            return
        self.bring_up_to_date(1)
        for kind, column in _COLUMNS.items():
            execute("DELETE FROM totals WHERE step = ? AND kind = ? AND start < ?", (column.steps[-1], kind, until))
            days = f"step = {DAY} AND kind = '{kind}' AND start >= {since} AND start < {until}"
            order = "blamed_core_seconds DESC, blamed DESC, lost_core_seconds DESC, runs DESC, name"
            places = f"SELECT start, name, row_number() OVER (PARTITION BY start ORDER BY {order}) AS place FROM totals"
            minor = f"SELECT start, name FROM ({places} WHERE {days}) WHERE place > {MAX_NAMES}"
            execute(f"DELETE FROM totals WHERE {days} AND (+start, +name) IN ({minor})")
        execute("UPDATE added_up SET trimmed_until = ?", (until,))

    def forget(self, since: float) -> None:
        """Whole days go, but none that still has its runs."""
        [(whole_from,)] = self._connection.execute("SELECT whole_from FROM added_up")
        self._connection.executemany(
            "DELETE FROM totals WHERE step = ? AND kind = ? AND start < ?",
            [
                (step, kind, min(since, whole_from) // DAY * DAY)
                for kind, column in _COLUMNS.items()
                for step in column.steps
            ],
        )


def _pieces(since: int, until: int, steps: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Covers a span with the longest periods that fit: their length, start and end. The odd seconds have length 0."""
    if since >= until:
        return
    if not steps:
        yield 0, since, until
        return
    step, first, last = steps[0], -(-since // steps[0]) * steps[0], until // steps[0] * steps[0]
    if first >= last:
        yield from _pieces(since, until, steps[1:])
    else:
        yield from (*_pieces(since, first, steps[1:]), (step, first, last), *_pieces(last, until, steps[1:]))
