"""The tables of runs and holds that findings, `runs` and the pages look things up in."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import astuple

from htcondor_exporter.parsing.events import Line
from htcondor_exporter.runs.record import SUCCEEDED, Hold, Run

# Part of the state's format. Queries may also use `cluster`, and the indexes that are named here.
_RUN_COLUMNS = """id INTEGER PRIMARY KEY, job TEXT, ended INT, outcome TEXT, owner TEXT, execute_host TEXT, started INT,
    seconds INT, lost_seconds INT, cpus INT, exit_code INT, signal INT, code INT, subcode INT, reason TEXT, fault TEXT,
    endpoint TEXT, detail TEXT, status TEXT, transfer TEXT, discarded_bytes INT, executed INT, output_lost INT,
    retried INT, acl_errors INT, blame TEXT, evidence BLOB"""
_HOLD_COLUMNS = """id INTEGER PRIMARY KEY, job TEXT, at INT, owner TEXT, code INT, subcode INT, reason TEXT, fault TEXT,
    detail TEXT, ended_run INT, evidence BLOB"""
_CLUSTER = "cluster INT"
TABLES = {"runs": _RUN_COLUMNS, "holds": _HOLD_COLUMNS}
CREATE_TABLES = tuple(f"CREATE TABLE {table} ({columns}, {_CLUSTER})" for table, columns in TABLES.items())
CREATE_INDEXES = (
    "CREATE INDEX runs_by_end ON runs (ended)",
    "CREATE INDEX runs_by_job ON runs (cluster, job)",
    "CREATE INDEX runs_by_owner ON runs (owner, ended)",
    "CREATE INDEX runs_by_host ON runs (execute_host, ended)",
    "CREATE INDEX runs_by_endpoint ON runs (endpoint, ended) WHERE endpoint != ''",
    "CREATE INDEX bad_runs ON runs (ended) WHERE outcome != 'succeeded'",
    "CREATE INDEX holds_by_time ON holds (at)",
    "CREATE INDEX holds_by_job ON holds (cluster, job)",
)
SCHEMA = (*CREATE_TABLES, *CREATE_INDEXES)
_NAMES = {table: [column.split()[0] for column in columns.split(",")] for table, columns in TABLES.items()}
_FLAGS = ("executed", "output_lost", "retried", "acl_errors", "ended_run")
_LINES = msgspec.json.Decoder(tuple[Line, ...])

# Most runs succeed, and are alike from `exit_code` on. Writing that part into the statement halves the cost of a row.
_FIELDS = Run.__struct_fields__
_OWN = _FIELDS.index("exit_code")
_USUAL = astuple(Run("", 0, SUCCEEDED, exit_code=0, status="100", executed=True))[_OWN:-1]
_CONSTANTS = ["NULL" if each is None else str(+each) if isinstance(each, int) else f"'{each or ''}'" for each in _USUAL]
_USUAL_ROW = f"({', '.join(_FIELDS)}, cluster) VALUES ({'?, ' * _OWN}{', '.join(_CONSTANTS)}, ?, CAST(?1 AS INT))"

# Without these, `sqlite3` looks in vain for a way to adapt each such value, which costs more than storing it.
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(bytes, bytes)
sqlite3.register_adapter(type(None), {None: None}.get)


class History:
    """For one thread. `where` is SQL that we wrote, with `?` for every value."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    @classmethod
    def temporary(cls) -> "History":
        """In memory while it is small, and gone when it is closed."""
        connection = sqlite3.connect("")
        connection.execute("PRAGMA journal_mode = OFF")
        for statement in SCHEMA:
            connection.execute(statement)
        return cls(connection)

    def add(self, runs: Iterable[Run] = (), holds: Iterable[Hold] = (), prefix: str = "") -> None:
        """A record replaces the one with its id."""
        usual, others = [], []
        for run in {run.id: run for run in runs}.values():
            values = astuple(run)
            if values[_OWN:-1] == _USUAL:
                usual.append((*values[:_OWN], run.id))
            else:
                others.append(run)
        for table, records in (("runs", others), ("holds", holds)):
            names, encode = _NAMES[table], msgspec.json.encode
            plain = attrgetter(*names[:-1])
            self.connection.executemany(
                f"INSERT OR REPLACE INTO {prefix}{table} VALUES ({'?, ' * len(names)}CAST(?2 AS INT))",
                ((*plain(record), encode(record.evidence) if record.evidence else "") for record in records),
            )
        # Last, since a large row that goes between two others splits their page.
        self.connection.executemany(f"INSERT OR REPLACE INTO {prefix}runs {_USUAL_ROW}", usual)

    def forget(self, since: float, most: int, spared: float) -> None:
        """Drops what is older than `since`, and beyond the `most` newest what is older than `spared`."""
        for table, time in (("runs", "ended"), ("holds", "at")):
            self.connection.execute(f"DELETE FROM {table} WHERE {time} < ?", (since,))
            beyond = f"id <= (SELECT max(id) FROM {table}) - ?"
            self.connection.execute(f"DELETE FROM {table} WHERE {beyond} AND +{time} < ?", (most, spared))

    def overlay(self, runs: Iterable[Run], holds: Iterable[Hold]) -> None:
        """Shows these too, to this connection alone, without writing to its file."""
        for table, columns in TABLES.items():
            self.connection.execute(f"CREATE TEMP TABLE unsaved_{table} ({columns}, {_CLUSTER})")
        self.add(runs, holds, "unsaved_")
        for table in TABLES:
            self.connection.execute(
                f"CREATE TEMP VIEW {table} AS SELECT * FROM unsaved_{table} UNION ALL "
                f"SELECT * FROM main.{table} WHERE id NOT IN (SELECT id FROM unsaved_{table})"
            )

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def runs(self, where: str = "1", values: Sequence[object] = ()) -> Iterator[Run]:
        """`where` may end in ORDER BY and LIMIT."""
        return (Run(**fields) for fields in self._records("runs", where, values))

    def holds(self, where: str = "1", values: Sequence[object] = ()) -> Iterator[Hold]:
        return (Hold(**fields) for fields in self._records("holds", where, values))

    def close(self) -> None:
        self.connection.close()

    def _records(self, table: str, where: str, values: Sequence[object]) -> Iterator[dict[str, Any]]:
        names = _NAMES[table]
        flags = [name for name in _FLAGS if name in names]
        for row in self.connection.execute(f"SELECT {', '.join(names)} FROM {table} WHERE {where}", values):
            fields = dict(zip(names, row, strict=True))
            fields["evidence"] = _LINES.decode(fields["evidence"]) if fields["evidence"] else ()
            for name in flags:
                fields[name] = None if fields[name] is None else bool(fields[name])
            yield fields
