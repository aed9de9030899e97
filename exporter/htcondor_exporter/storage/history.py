"""The tables of runs, holds and incidents that the commands and the pages look things up in."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple

from htcondor_exporter.incidents.incident import Incident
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
# `until` is NULL while it is open. `jobs` has their ids, joined with spaces and compressed.
_INCIDENT_COLUMNS = "id TEXT PRIMARY KEY, began INT, until INT, caused_by TEXT, withdrawn INT, record BLOB, jobs BLOB"
# A database that was first written without incidents gets these when it is next opened to write.
ADDITIONS = (
    f"CREATE TABLE IF NOT EXISTS incidents ({_INCIDENT_COLUMNS})",
    "CREATE INDEX IF NOT EXISTS incidents_by_end ON incidents (until)",
    "CREATE INDEX IF NOT EXISTS incidents_by_cause ON incidents (caused_by) WHERE caused_by != ''",
)
SCHEMA = (*CREATE_TABLES, *CREATE_INDEXES, *ADDITIONS)
_INCIDENT = msgspec.json.Decoder(Incident)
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


class Stored(NamedTuple):
    incident: Incident
    jobs: Sequence[str]  # All that it hit.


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

    def record(self, incidents: Iterable[Stored], prefix: str = "") -> None:
        """An incident replaces the one with its id."""
        self.connection.executemany(
            f"INSERT OR REPLACE INTO {prefix}incidents VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    *(each.id, each.began, max(each.ended, each.last) if each.end_reason else None),
                    *(
                        each.caused_by,
                        each.withdrawn,
                        msgspec.json.encode(each),
                        zlib.compress(" ".join(jobs).encode()),
                    ),
                )
                for each, jobs in incidents
            ),
        )

    def forget_incidents(self, since: float, most: int) -> None:
        """Drops those that ended before `since`, and the oldest that are over beyond `most`. Undated ones stay."""
        self.connection.execute("DELETE FROM incidents WHERE until BETWEEN 1 AND ?", (since,))
        oldest = "SELECT until FROM incidents ORDER BY until DESC LIMIT 1 OFFSET ?"
        self.connection.execute(f"DELETE FROM incidents WHERE until <= ({oldest})", (most,))

    def incidents(self, since: float = 0, until: float = 2**62, only_open: bool = False) -> list[Incident]:
        """Those that went on at some time in this span."""
        found = self._incidents("until IS NULL AND began <= ? AND NOT withdrawn", (until,))
        if not only_open:
            found += self._incidents("until >= ? AND began <= ? AND NOT withdrawn", (since, until))
        return found

    def incident(self, id: str) -> Incident | None:
        """Also one that was withdrawn."""
        return next(iter(self._incidents("id = ?", (id,))), None)

    def consequences(self, id: str) -> list[Incident]:
        """All that follow from it, directly or not."""
        direct = self._incidents("caused_by = ? AND caused_by != '' AND NOT withdrawn", (id,))
        return [*direct, *(each for effect in direct for each in self.consequences(effect.id))]

    def jobs_of(self, id: str) -> list[str]:
        """All the jobs that an incident or its consequences hit."""
        ids = [id, *(each.id for each in self.consequences(id))]
        packed = (jobs for each in ids for (jobs,) in self.rows("SELECT jobs FROM incidents WHERE id = ?", (each,)))
        return list(dict.fromkeys(job for jobs in packed for job in zlib.decompress(jobs).decode().split()))

    def _incidents(self, where: str, values: Sequence[object]) -> list[Incident]:
        return [_INCIDENT.decode(row) for (row,) in self.rows(f"SELECT record FROM incidents WHERE {where}", values)]

    def overlay(self, runs: Sequence[Run], holds: Sequence[Hold], incidents: Sequence[Stored]) -> None:
        """Shows these too, to this connection alone, without writing to its file."""
        tables = {table: f"{columns}, {_CLUSTER}" for table, columns in TABLES.items()} if runs or holds else {}
        has_incidents = self.rows("SELECT 1 FROM main.sqlite_master WHERE name = 'incidents'")
        if incidents or not has_incidents:
            tables["incidents"] = _INCIDENT_COLUMNS
        for table, columns in tables.items():
            self.connection.execute(f"CREATE TEMP TABLE unsaved_{table} ({columns})")
            saved = f"UNION ALL SELECT * FROM main.{table} WHERE id NOT IN (SELECT id FROM unsaved_{table})"
            known = has_incidents or table in TABLES
            self.connection.execute(
                f"CREATE TEMP VIEW {table} AS SELECT * FROM unsaved_{table} {saved if known else ''}"
            )
        if runs or holds:
            self.add(runs, holds, "unsaved_")
        if incidents:
            self.record(incidents, "unsaved_")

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
