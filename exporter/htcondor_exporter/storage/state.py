"""The checkpoint: positions, counters and open joins in one file, written all or nothing."""

import contextlib
import logging
import os
import re
import sys
import zlib
from pathlib import Path

import msgspec
from msgspec import Struct, field

from htcondor_exporter.engine.pipeline import PipelineState
from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.reading.follower import FollowerState
from htcondor_exporter.storage import atomic

log = logging.getLogger(__name__)

# A new field with a default needs no new version. Any other change does, with a migration in `decode`.
VERSION = 1
FILE_NAME = "state.json"


class Checkpoint(Struct):
    follower: FollowerState = field(default_factory=FollowerState)
    pipeline: PipelineState = field(default_factory=PipelineState)
    rebuilt: float = 0  # When a corrupt checkpoint was set aside.


class _Versioned(Struct):
    version: int


class _Envelope(_Versioned):
    crc32: int
    state: msgspec.Raw


class NewerVersion(Failure):
    pass


def encode(checkpoint: Checkpoint) -> bytes:
    body = msgspec.json.encode(checkpoint)
    return msgspec.json.encode(_Envelope(VERSION, zlib.crc32(body), msgspec.Raw(body)))


def decode(data: bytes) -> Checkpoint:
    """Raises ValueError if the data is corrupt."""
    version = msgspec.json.decode(data, type=_Versioned).version
    if version > VERSION:
        raise NewerVersion(f"has format version {version}, from a newer exporter than this one (format {VERSION})")
    envelope = msgspec.json.decode(data, type=_Envelope)
    if zlib.crc32(envelope.state) != envelope.crc32:
        raise ValueError("its checksum does not match")
    return msgspec.json.decode(envelope.state, type=Checkpoint)


def verify(folder: Path) -> None:
    """Reads the state and changes nothing. Raises OSError, NewerVersion, or ValueError if it is corrupt."""
    decode((folder / FILE_NAME).read_bytes())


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
        self._file = path / FILE_NAME
        self._lock: int | None = None

    def load(self, now: float) -> Checkpoint:
        with contextlib.suppress(OSError):  # The first save says what is wrong.
            self._acquire()
        try:
            return decode(self._file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return Checkpoint()
        except OSError as error:
            raise Failure(f"cannot read {self._file}: {reason(error)}; give it to the exporter's user") from None
        except NewerVersion as newer:
            raise Failure(f"{self._file} {newer}; upgrade, or use another --state-dir") from None
        except (ValueError, RecursionError) as error:
            aside = self._file.with_name(f"{FILE_NAME}.corrupt-{int(now)}")
            try:
                self._file.rename(aside)
            except OSError:
                aside = self._file
            log.error("the state is corrupt (%s): kept as %s; rebuilding counters from the logs", error, aside)
            return Checkpoint(rebuilt=now)

    def save(self, data: bytes) -> None:
        self._acquire()
        atomic.write(self._file, data, 0o600)

    def close(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None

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
