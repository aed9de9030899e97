"""The state folder: who owns it, which format it is in, and what to do when it is damaged or cannot be written."""

import contextlib
import logging
import os
import re
import sqlite3
import sys
from pathlib import Path

import msgspec

from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.storage import atomic, format2
from htcondor_exporter.storage.checkpoint import Checkpoint
from htcondor_exporter.storage.database import Database, Records, is_corruption
from htcondor_exporter.storage.format2 import VERSION, Changed, Rows
from htcondor_exporter.storage.retention import Retention

log = logging.getLogger(__name__)

DATABASE = "state.db"
ALIVE_SECONDS = 30  # How often `serve` touches the folder.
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


def is_state(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (_MARKER, DATABASE))  # noqa: PTH113 - never raises


def peek(folder: Path) -> tuple[Checkpoint, float]:
    """For a command, while a `serve` may be using it: all but the many rows, and when that last showed life."""
    try:
        if (version := StateDir(folder).version()) < VERSION:
            raise Failure(f"the state in {folder} has format {version}; start `serve` on it once, which migrates it")
        return Database(folder / DATABASE).load(whole=False), folder.stat().st_mtime
    except OSError as error:
        fix = "run this as the exporter's user" if isinstance(error, PermissionError) else "check the path"
        raise Failure(f"cannot read {error.filename or folder}: {reason(error)}; {fix}") from None
    except NewerVersion as newer:
        raise Failure(f"the state in {folder} {newer}; upgrade") from None
    except (ValueError, RecursionError) as error:
        raise Failure(f"the state in {folder} is corrupt: {error}") from None


def default_dir(log_dir: str, existing: bool = False) -> Path:
    """One folder for each log folder, so that two exporters on a host need no flag to keep apart.

    With `existing`, the one that a `serve` of this host uses, whoever runs it.
    """
    if given := os.environ.get("STATE_DIRECTORY"):  # systemd's StateDirectory=
        return Path(given.split(os.pathsep)[0])
    base = Path("/var/lib/htcondor-exporter")
    name = re.sub(r"[^\w.]+", "-", str(Path(log_dir).resolve())).strip("-")[-200:]
    if existing and (used := next(filter(is_state, (base, base / name)), None)):
        return used
    if not os.access(base, os.W_OK):
        user = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.local/state"
        base = Path(os.path.expanduser(user), "htcondor-exporter")  # noqa: PTH111 - Path's raises with no home
    return base / name


class StateDir:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = Database(path / DATABASE)
        self._marker = path / _MARKER
        self._marked = False
        self._format_1 = b""
        self._lock: int | None = None

    def version(self) -> int:
        """Raises NewerVersion."""
        try:
            version = msgspec.json.decode(self._marker.read_bytes(), type=_Versioned).version
        except FileNotFoundError:
            return VERSION
        if version > VERSION:
            raise NewerVersion(f"has format version {version}, from a newer exporter than this one (format {VERSION})")
        return version

    def read(self) -> Checkpoint:
        try:
            data = self._marker.read_bytes()
            version = self.version()
        except (FileNotFoundError, ValueError, RecursionError):
            if not self.database.path.exists():
                raise
            return self.database.load()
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
        changed: Changed,
        records: Records,
        retention: Retention,
    ) -> None:
        """`changed` has the rows that did since the last save that worked. Raises OSError."""
        self._acquire()
        try:
            if self.is_gone():
                self._restore()
            if not self.database.exists:
                changed = format2.everything(checkpoint)
            self.database.save(few, format2.many_rows(checkpoint, changed), records, retention)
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

    def is_gone(self) -> bool:
        return self.database.is_gone() or (self._marked and not os.path.exists(self._marker))  # noqa: PTH110 - never raises

    def show_life(self) -> None:
        """For the commands that read the state, since an idle exporter writes to no file."""
        with contextlib.suppress(OSError):
            os.utime(self.path)

    def _restore(self) -> None:
        log.warning("the state in %s was deleted; writing it anew", self.path)
        if self._lock is not None:  # It may be of a folder that is gone.
            os.close(self._lock)
        self._lock, self._marked = None, False
        self._acquire()
        if self.database.is_gone():
            self.database.write_anew()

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
