"""The tables of runs, holds and incidents that the commands and the pages look things up in."""

import sqlite3
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.observations.failure_groups import group_of
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.records.record import FINISHED, SUCCEEDED, Hold, Run
from htcondor_exporter.storage import totals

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
INDEXES = {statement.split()[2]: statement for statement in CREATE_INDEXES}
# `until` is NULL while it is open. `jobs` has their ids, joined with spaces and compressed.
_INCIDENT_COLUMNS = """id TEXT PRIMARY KEY, until INT, began INT, withdrawn INT, caused_by TEXT, kind TEXT,
    severity TEXT, fault TEXT, job_count INT, lost_core_seconds INT, alert TEXT, record BLOB, jobs BLOB"""
_PLAIN = ("began", "withdrawn", "caused_by", "kind", "severity", "fault", "job_count", "lost_core_seconds", "alert")
_MAX_INCIDENT_BYTES = 200_000_000
_IDS_OF_A_HOST = 2**40
_PAGE = 500
# A database that was first written without incidents gets these when it is next opened to write.
ADDITIONS = (
    f"CREATE TABLE IF NOT EXISTS incidents ({_INCIDENT_COLUMNS})",
    f"CREATE INDEX IF NOT EXISTS incidents_by_end ON incidents (until, {', '.join(_PLAIN)}, id)",
    "CREATE INDEX IF NOT EXISTS incidents_by_cause ON incidents (caused_by) WHERE caused_by != ''",
    *totals.CREATE_TABLES,
    *totals.CREATE_TRIGGERS,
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


_BULKY = ("summary", "likely", "advice", "times", "jobs", "evidence", "covers", "measures")
# Decoding with this passes over what a list does not show, which is most of a record.
_BRIEF: msgspec.json.Decoder[Any] = msgspec.json.Decoder(
    msgspec.defstruct(
        "Brief",
        [(name, Any, None) for name in _BULKY],
        bases=(Incident,),
        rename={name: f"no {name}" for name in _BULKY},
        kw_only=True,
        gc=False,
    )
)


class Stored(NamedTuple):
    incident: Incident
    jobs: Sequence[str]  # All that it hit.


class History:
    """For one thread. `where` is SQL that we wrote, with `?` for every value."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.totals = totals.Totals(connection)
        self.hosts: list[str] = []  # Only if it has the records of several.
        self._counted: int | None = None  # Good runs, if it does not store them.

    @classmethod
    def temporary(cls, indexed: bool = True, good_runs: bool = True) -> "History":
        """In memory while it is small, and gone when it is closed. Without `good_runs` it only counts those."""
        history = cls(sqlite3.connect(""))
        history._counted = None if good_runs else 0
        history.connection.execute("PRAGMA journal_mode = OFF")
        for statement in (*CREATE_TABLES, *ADDITIONS):
            if statement not in totals.CREATE_TRIGGERS:  # They would slow a replay, which adds up nothing.
                history.connection.execute(statement)
        if indexed:
            history.index(*INDEXES)
        return history

    def index(self, *names: str) -> None:
        """Quicker at once than row by row."""
        for name in names:
            self.connection.execute(INDEXES[name].replace("INDEX", "INDEX IF NOT EXISTS", 1))

    def count_runs(self, since: float = 0) -> int:
        """If it only counts good runs, it gives all of those."""
        return self.totals.total(since).runs + (self._counted or 0)

    def take(self, other: "History", host: str) -> None:
        """Copies the runs and holds of one of several hosts. Their ids then tell whose they are."""
        first = len(self.hosts) * _IDS_OF_A_HOST
        self.hosts.append(host)
        if other._counted is not None:
            self._counted = (self._counted or 0) + other._counted
        for table, names in _NAMES.items():
            rows = other.connection.execute(f"SELECT id + {first}, {', '.join(names[1:])}, cluster FROM {table}")
            self.connection.executemany(f"INSERT INTO {table} VALUES ({'?, ' * len(names)}?)", rows)

    def host_of(self, record: Run | Hold) -> str:
        return self.hosts[record.id // _IDS_OF_A_HOST] if self.hosts else ""

    def is_of(self, host: str) -> str:
        """A condition in SQL for the runs or holds of one host."""
        return f"id / {_IDS_OF_A_HOST} = {self.hosts.index(host)}" if self.hosts else "1"

    @property
    def distinct_job(self) -> str:
        """In SQL. Two access points can each have a job 1.0."""
        return f"id / {_IDS_OF_A_HOST} || ' ' || job" if self.hosts else "job"

    def add(self, runs: Iterable[Run] = (), holds: Iterable[Hold] = (), prefix: str = "") -> None:
        """A record replaces the one with its id."""
        if self._counted is not None:  # A good run is never given twice.
            given = list(runs)
            runs = [run for run in given if run.outcome != SUCCEEDED]
            self._counted += len(given) - len(runs)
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
        self.totals.bring_up_to_date()
        for table, time in (("runs", "ended"), ("holds", "at")):
            beyond = f"id <= (SELECT max(id) FROM {table}) - ? AND +{time} < ?"
            for old, values in ((f"{time} < ?", [since]), (beyond, [most, spared])):
                if table == "runs":
                    self.totals.add_before_deleting(old, values)
                self.connection.execute(f"DELETE FROM {table} WHERE {old}", values)
        self.totals.trim(spared)

    def record(self, incidents: Iterable[Stored], prefix: str = "") -> None:
        """An incident replaces the one with its id."""
        plain = attrgetter(*_PLAIN)
        self.connection.executemany(
            f"INSERT OR REPLACE INTO {prefix}incidents VALUES (?, ?, {'?, ' * len(_PLAIN)}?, ?)",
            (
                (
                    each.id,
                    max(each.ended, each.last) if each.end_reason else None,
                    *plain(each),
                    msgspec.json.encode(each),
                    zlib.compress(" ".join(jobs).encode()),
                )
                for each, jobs in incidents
            ),
        )

    def forget_incidents(self, since: float, most: int, most_bytes: int = _MAX_INCIDENT_BYTES) -> None:
        """Drops totals and incidents from before `since`. Undated incidents stay.

        Where too many are over, the oldest notes and users' mistakes go first, so that they push out no outage.
        """
        self.totals.forget(since)
        self.connection.execute("DELETE FROM incidents WHERE until BETWEEN 1 AND ?", (since,))
        size = "length(record) + length(jobs)"
        [(count, used)] = self.rows(f"SELECT count(*), total({size}) FROM incidents WHERE until IS NOT NULL")
        if count > most or used > most_bytes:
            best_first = "ORDER BY withdrawn, fault = 'user' OR severity = 'info', until DESC, id"
            self.connection.execute(
                f"""DELETE FROM incidents WHERE rowid IN (SELECT row FROM (
                    SELECT rowid AS row, count(*) OVER best AS place, sum({size}) OVER best AS used
                    FROM incidents WHERE until IS NOT NULL WINDOW best AS ({best_first}))
                WHERE place > ? OR used > ?)""",
                (most, most_bytes),
            )

    def incidents(
        self, since: float = 0, until: float = 2**62, only_open: bool = False, brief: bool = False
    ) -> list[Incident]:
        """Those that went on at some time in this span. If `brief`, with only a title for words, and no evidence."""
        found = self._incidents("until IS NULL AND began <= ? AND NOT withdrawn", (until,), brief)
        if not only_open:
            found += self._incidents("until >= ? AND began <= ? AND NOT withdrawn", (since, until), brief)
        return found

    def incident(self, id: str) -> Incident | None:
        """Also one that was withdrawn."""
        return next(iter(self._incidents("id = ?", (id,))), None)

    def consequences(self, id: str) -> list[Incident]:
        """All that follow from it, directly or not."""
        direct = self._incidents("caused_by = ? AND caused_by != '' AND NOT withdrawn", (id,))
        return [*direct, *(each for effect in direct for each in self.consequences(effect.id))]

    def jobs_of(self, id: str, host: str = "") -> list[str]:
        """All the jobs that an incident or its consequences hit. Of several hosts, `host` chooses one's."""
        family = filter(None, (self.incident(id), *self.consequences(id)))
        chosen = (each for each in family if not (host and self.hosts) or each.host == host)
        return list(dict.fromkeys(job for each in chosen for job in self.own_jobs(each.id)))

    def own_jobs(self, id: str) -> list[str]:
        rows = self.rows("SELECT jobs FROM incidents WHERE id = ?", (id,))
        return [job for (packed,) in rows for job in zlib.decompress(packed).decode().split()]

    def runs_of(self, incident: Incident) -> list[Run]:
        """The bad runs that it is made of, or else that its jobs had while it lasted. The earliest come first."""
        if not (jobs := set(self.own_jobs(incident.id))):
            return []
        bad = f"outcome != '{SUCCEEDED}' AND outcome != '{FINISHED}' AND {self.is_of(incident.host)}"
        span = incident.began, max(incident.last, incident.ended if incident.lasting else 0)
        runs = [run for run in self.runs(f"{bad} AND ended BETWEEN ? AND ? ORDER BY ended", span) if run.job in jobs]
        if not incident.of_runs:
            return runs
        # Its jobs may also have failed elsewhere, or for another reason.
        culprits = {"", *(each.name for each in incident.culprits)}

        def is_part(run: Run) -> bool:
            _, side, token, who = group_of(run)
            return incident.subject.startswith(f"{side}:{token}:") and (who in culprits or not incident.culprits)

        return list(filter(is_part, runs))

    def _incidents(self, where: str, values: Sequence[object], brief: bool = False) -> list[Incident]:
        decode = (_BRIEF if brief else _INCIDENT).decode
        return [
            decode(row) for (row,) in self.connection.execute(f"SELECT record FROM incidents WHERE {where}", values)
        ]

    def overlay(self, runs: Sequence[Run], holds: Sequence[Hold], incidents: Sequence[Stored]) -> None:
        """Shows these too, to this connection alone, without writing to its file."""
        tables = {table: f"{columns}, {_CLUSTER}" for table, columns in TABLES.items()} if runs or holds else {}
        present = {name for (name,) in self.rows("SELECT name FROM main.sqlite_master")}
        for table in totals.TABLES.keys() - present:  # Only an older release has written to it.
            self.connection.execute(f"CREATE TEMP TABLE {table} {totals.TABLES[table]}")
        has_incidents = "incidents" in present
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

    def latest_runs(self, where: str, values: Sequence[object], most: int) -> list[Any]:
        """The rows of ids, newest first. `where` starts with the cluster."""
        query = f"SELECT id FROM runs WHERE {{}} ORDER BY id DESC LIMIT {most}"
        # A large cluster that is still running fills the newest rows, which spares sorting all its others.
        if self.rows(f"SELECT 1 FROM runs WHERE {where} LIMIT 1 OFFSET {5 * most}", values):
            newest = self.rows(query.format(f"+{where} AND id > (SELECT max(id) FROM runs) - {20 * most}"), values)
            if len(newest) == most:
                return newest
        return self.rows(query.format(where), values)

    def runs(self, where: str = "1", values: Sequence[object] = ()) -> Iterator[Run]:
        """`where` may end in ORDER BY and LIMIT."""
        return (Run(**fields) for fields in self._records("runs", where, values))

    def many_runs(self, where: str, values: Sequence[object] = ()) -> Iterator[Run]:
        """The same for a reader that may pause, as a pager does. An open query would make `serve`'s journal grow."""
        ids = array("q", (id for (id,) in self.connection.execute(f"SELECT id FROM runs WHERE {where}", values)))
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            found = {run.id: run for run in self.runs(f"id IN ({', '.join('?' * len(page))})", page.tolist())}
            yield from (found[id] for id in page if id in found)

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
