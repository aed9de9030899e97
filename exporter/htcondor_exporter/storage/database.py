"""The SQLite file: the checkpoint's rows and the history's tables, changed in one transaction."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.storage import format2
from htcondor_exporter.storage.checkpoint import Checkpoint
from htcondor_exporter.storage.format2 import Rows
from htcondor_exporter.storage.history import ADDITIONS, CREATE_INDEXES, CREATE_TABLES, TABLES, History, Stored
from htcondor_exporter.storage.retention import MAX_INCIDENTS, Retention
from htcondor_exporter.storage.totals import ON_REPLACING

SUFFIXES = ("", "-wal", "-shm")
_CREATE_PARTS = "CREATE TABLE parts (key TEXT PRIMARY KEY, value BLOB)"
_WAL_BYTES = 12_000_000  # The more it holds, the more changes to one page share a write to the database.
_PRUNE_SECONDS = 3600
_SUM = "sum"  # The row that holds the sum of the others' checksums. SQLite itself does not notice a changed byte.


class Records(NamedTuple):
    """Records that are not in the file yet."""

    runs: Sequence[Run] = ()
    holds: Sequence[Hold] = ()
    incidents: Sequence[Stored] = ()


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode("utf-8", "replace")))


def _transaction(*statements: str) -> str:
    return ";".join(("BEGIN", *statements, "COMMIT"))


def is_corruption(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _open_to_read(path: Path, guest: bool = False) -> sqlite3.Connection:
    """A `guest` is not the process that writes to it, and leaves even the index of the journal as it is."""
    uri = f"{path.absolute().as_uri()}?mode=ro"
    if Path(f"{path}-shm").exists():
        with contextlib.suppress(sqlite3.OperationalError):
            connection = sqlite3.connect(uri + "&readonly_shm=1" * guest, uri=True)
            connection.execute("PRAGMA user_version")
            return connection
    # No process has it open. This way makes no file beside it, which a full or read-only disk would refuse.
    connection = sqlite3.connect(
        f"{uri}&{'vfs=unix-none' if Path(f'{path}-wal').exists() and os.name == 'posix' else 'immutable=1'}", uri=True
    )
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.exists = False  # And holds what `_few` and `_sums` say.
        self._connection: sqlite3.Connection | None = None
        self._few: Rows = {}
        self._sums: dict[str, int] = {}
        self._total = 0
        self._pruned_at = 0.0

    def load(self, whole: bool = True) -> Checkpoint:
        """Unless it is `whole`, it lacks the rows of which there can be very many.

        Changes nothing. Raises OSError if it cannot be read, and ValueError if it is corrupt."""
        self.path.open("rb").close()
        try:
            with contextlib.closing(_open_to_read(self.path, guest=not whole)) as connection:
                connection.execute("BEGIN")
                for table in TABLES:
                    connection.execute(f"SELECT * FROM {table} ORDER BY id DESC LIMIT 1").fetchall()
                if not whole:
                    few = " AND ".join(["key NOT GLOB ? || '*'"] * len(format2.MANY))
                    return format2.checkpoint_of(
                        dict(connection.execute(f"SELECT * FROM parts WHERE {few}", format2.MANY))
                    )
                return self._read(connection.execute("SELECT key, value FROM parts"))
        except (sqlite3.Error, TypeError, AttributeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (
                sqlite3.SQLITE_CANTOPEN,
                sqlite3.SQLITE_IOERR,
                sqlite3.SQLITE_BUSY,
            ):
                raise OSError(0, str(error), str(self.path)) from None
            raise ValueError(str(error)) from None

    def _read(self, rows: Iterable[tuple[str, bytes]]) -> Checkpoint:
        stored, many = b"", []
        for key, value in rows:
            if key == _SUM:
                stored = value
                continue
            self._sums[key] = _checksum(key, value)
            if format2.is_few(key):
                self._few[key] = value
            else:
                many.append((key, value))
        self._total = sum(self._sums.values())
        if stored != b"%d" % self._total:
            raise ValueError("its checksum does not match")
        checkpoint = format2.checkpoint_of(self._few, many)
        self.exists = True
        return checkpoint

    def save(self, few: Rows, many: Iterable[tuple[str, bytes]], records: Records, retention: Retention) -> None:
        """All or nothing. An empty value removes its row. Raises OSError or sqlite3.Error."""
        if not self.exists:
            self._create(few, many, records, retention)
            return
        if self._connection is None:
            connection = sqlite3.connect(self.path, isolation_level=None)
            connection.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = {2 * _WAL_BYTES};"
                "PRAGMA temp_store = MEMORY"
            )
            [(page_bytes,)] = connection.execute("PRAGMA page_size")
            connection.execute(f"PRAGMA wal_autocheckpoint = {_WAL_BYTES // page_bytes}")
            connection.executescript(_transaction(*ADDITIONS))
            self._connection = connection
        self._write(self._connection, few, many, records, retention)

    def is_gone(self) -> bool:
        """Whether somebody has deleted its file, or the one with its latest changes."""
        needed = (self.path, Path(f"{self.path}-wal"), Path(f"{self.path}-shm"))[: 3 if self._connection else 1]
        return self.exists and not all(map(os.path.exists, needed))

    def write_anew(self) -> None:
        """An open connection can still read deleted files. With none, the next save starts from what is in memory."""
        if self._connection is None:
            self.exists = False
            return
        temporary = self._temporary()
        with contextlib.closing(sqlite3.connect(temporary)) as copy:
            self._connection.backup(copy)
        self.remove_or_keep_as()
        temporary.replace(self.path)
        self.exists = True

    def _temporary(self) -> Path:
        temporary = self.path.with_name(f".{self.path.name}.tmp")
        temporary.unlink(missing_ok=True)
        os.close(os.open(temporary, os.O_CREAT | os.O_WRONLY, 0o600))
        return temporary

    def has_job(self, key: str) -> bool:
        return format2.job_row(key) in self._sums

    def close(self) -> None:
        if self._connection:
            with contextlib.suppress(sqlite3.Error):
                self._connection.close()
        self._connection = None

    def remove_or_keep_as(self, suffix: str = "") -> None:
        self.close()
        self.exists = False
        for each in SUFFIXES:
            file = Path(f"{self.path}{each}")
            if suffix and each != "-shm" and file.exists():
                file.rename(f"{file}{suffix}")
            file.unlink(missing_ok=True)

    def _create(self, few: Rows, many: Iterable[tuple[str, bytes]], records: Records, retention: Retention) -> None:
        """Under another name, so that the file is whole whenever it is there."""
        temporary = self._temporary()
        self._few, self._sums, self._total = {}, {}, 0
        try:
            with contextlib.closing(sqlite3.connect(temporary, isolation_level=None)) as connection:
                # Each run changes a page of several indexes, so small pages make for a quarter of the writing.
                connection.executescript("PRAGMA page_size = 1024; PRAGMA journal_mode = MEMORY")
                # Indexes are quicker to make at once than row by row, and no run is replaced in a new file.
                first = (each for each in (*CREATE_TABLES, *ADDITIONS, _CREATE_PARTS) if each != ON_REPLACING)
                connection.executescript(_transaction(*first))
                self._write(connection, few, many, records, retention)
                connection.executescript(_transaction(*CREATE_INDEXES, ON_REPLACING))
            self.remove_or_keep_as()
            temporary.replace(self.path)
        finally:
            with contextlib.suppress(OSError):
                temporary.unlink()
        self.exists = True

    def _write(
        self,
        connection: sqlite3.Connection,
        few: Rows,
        many: Iterable[tuple[str, bytes]],
        records: Records,
        retention: Retention,
    ) -> None:
        sums: dict[str, int | None] = {}
        gone = [(key, b"") for key in self._few.keys() - few.keys()]
        changed = [(key, value) for key, value in few.items() if self._few.get(key) != value]

        def kept() -> Iterator[tuple[str, bytes]]:
            for rows in (gone, changed, many):
                for key, value in rows:
                    if value:
                        sums[key] = _checksum(key, value)
                        yield key, value
                    elif key in self._sums:
                        sums[key] = None

        put = "INSERT INTO parts VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            connection.executemany(put, kept())
            connection.executemany("DELETE FROM parts WHERE key = ?", ((k,) for k, new in sums.items() if new is None))
            total = self._total + sum((new or 0) - self._sums.get(key, 0) for key, new in sums.items())
            connection.execute(put, (_SUM, b"%d" % total))
            history = History(connection)
            if records.runs or records.holds:
                history.add(records.runs, records.holds)
                history.forget(retention.since, retention.runs, retention.spared)
            if records.incidents:
                history.record(records.incidents)
            if abs(retention.spared - self._pruned_at) >= _PRUNE_SECONDS:
                history.forget_incidents(retention.incidents_since, MAX_INCIDENTS)
                self._pruned_at = retention.spared
        self._few, self._total = few, total
        for key, new in sums.items():
            if new is None:
                del self._sums[key]
            else:
                self._sums[key] = new


def guest_reader(path: Path) -> History:
    """For a command. Raises sqlite3.Error, where `reader` would show no records."""
    history = History(_open_to_read(path, guest=True))
    history.overlay(*Records())
    return history


def reader(path: Path | None, unsaved: Records) -> History:
    """A view for the calling thread that never holds up a save, with the records that could not be saved."""
    try:
        history = History(_open_to_read(path)) if path else History.temporary()
        history.connection.execute("PRAGMA temp_store = MEMORY")
        history.rows("SELECT 1 FROM runs LIMIT 1")
    except sqlite3.Error:
        history = History.temporary()
    history.overlay(*unsaved)
    return history
