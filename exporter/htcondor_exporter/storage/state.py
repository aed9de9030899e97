"""The state folder: who owns it, which format it is in, and what to do when it is damaged or cannot be written."""

import contextlib
import logging
import os
import re
import sqlite3
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.storage import atomic, format2
from htcondor_exporter.storage.database import Database, Records, Retention, is_corruption
from htcondor_exporter.storage.format2 import VERSION, Checkpoint, Rows

log = logging.getLogger(__name__)

DATABASE = "state.db"
# All of format 1. Now it only names the format, which also keeps an older release from starting afresh here.
_MARKER = "state.json"
_BACKUP = "state.json.format-1"


class _Versioned(msgspec.Struct):
    version: int


class NewerVersion(Failure):
    pass


def verify(folder: Path) -> None:
    """Reads the state and changes nothing. Raises OSError, NewerVersion, or ValueError if it is corrupt."""
    StateDir(folder).read()


def default_dir(log_dir: str) -> Path:
    """One folder for each log folder, so that two exporters on a host need no flag to keep apart."""
    if given := os.environ.get("STATE_DIRECTORY"):  # systemd's StateDirectory=
        return Path(given.split(os.pathsep)[0])
    base = Path("/var/lib/htcondor-exporter")
    if not os.access(base, os.W_OK):
        user = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.local/state"
        base = Path(os.path.expanduser(user), "htcondor-exporter")  # noqa: PTH111 - Path's raises with no home
    return base / re.sub(r"[^\w.]+", "-", str(Path(log_dir).resolve())).strip("-")[-200:]


class StateDir:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = Database(path / DATABASE)
        self._marker = path / _MARKER
        self._marked = False
        self._format_1 = b""
        self._lock: int | None = None

    def read(self) -> Checkpoint:
        try:
            data = self._marker.read_bytes()
            version = msgspec.json.decode(data, type=_Versioned).version
        except (FileNotFoundError, ValueError, RecursionError):
            if not self.database.path.exists():
                raise
            return self.database.load()
        if version > VERSION:
            raise NewerVersion(f"has format version {version}, from a newer exporter than this one (format {VERSION})")
        if version < VERSION:  # A database beside it is from a migration that was cut short, and was never served.
            from htcondor_exporter.storage import format1

            checkpoint, self._format_1 = format1.migrate(data), data
            return checkpoint
        if not self.database.path.exists():
            raise ValueError(f"{DATABASE} is gone")
        self._marked = True
        return self.database.load()

    def load(self, now: float) -> Checkpoint:
        with contextlib.suppress(OSError):  # The first save says what is wrong.
            self._acquire()
        try:
            return self.read()
        except (FileNotFoundError, NotADirectoryError):
            return Checkpoint()
        except OSError as error:
            raise Failure(f"cannot read {error.filename}: {reason(error)}; give it to the exporter's user") from None
        except NewerVersion as newer:
            raise Failure(f"{self._marker} {newer}; upgrade, or use another --state-dir") from None
        except (ValueError, RecursionError) as error:
            aside = self._set_aside(now)
            log.error("the state is corrupt (%s): kept as %s; rebuilding counters from the logs", error, aside)
            return Checkpoint(rebuilt=now)

    def save(
        self,
        checkpoint: Checkpoint,
        few: Rows,
        changed: tuple[Iterable[str], Iterable[str]],
        records: Records,
        retention: Retention,
    ) -> None:
        """`changed` has the families and the jobs that did since the last save that worked. Raises OSError."""
        self._acquire()
        if not self.database.exists:
            changed = checkpoint.follower.families, checkpoint.pipeline.runs.jobs
        try:
            self.database.save(few, format2.many_rows(checkpoint, *changed), records, retention)
        except sqlite3.Error as error:
            self.database.close()
            if is_corruption(error):  # The counters are in memory, so the next save makes a new file from them.
                self._marked = True
                log.error("the stored runs are corrupt: kept as %s", self._set_aside(retention.spared))
            raise OSError(0, str(error)) from None
        if not self._marked:
            if self._format_1:
                atomic.write(self.path / _BACKUP, self._format_1, 0o600)
                log.info("migrated the state to format %d; the old file is kept as %s", VERSION, _BACKUP)
            atomic.write(self._marker, msgspec.json.encode(_Versioned(VERSION)), 0o600)
            self._marked, self._format_1 = True, b""

    def close(self) -> None:
        self.database.close()
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None

    def _set_aside(self, now: float) -> Path:
        suffix = f".corrupt-{int(now)}"
        damaged = self.database.path if self.database.path.exists() else self._marker
        try:
            self.database.remove_or_keep_as(suffix)
            if not self._marked and self._marker.exists():
                self._marker.rename(f"{self._marker}{suffix}")
        except OSError:
            return damaged
        finally:
            self._marked = False
        return Path(f"{damaged}{suffix}")

    def _acquire(self) -> None:
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        if self._lock is not None:
            return
        if sys.platform == "win32":
            import msvcrt

            descriptor = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT)
        else:
            import fcntl

            descriptor = os.open(self.path, os.O_RDONLY)  # The folder itself, which works when it is read-only.
        try:
            if sys.platform == "win32":
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            os.close(descriptor)
            raise Failure(
                f"another exporter is using the state in {self.path}; give each its own --state-dir"
            ) from None
        except OSError as error:
            log.warning("cannot lock %s: %s; make sure that no other exporter uses it", self.path, reason(error))
        self._lock = descriptor
