"""From settings and arguments to the folders and files to read."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS
from htcondor_exporter.errors import Failure, UsageError, reason
from htcondor_exporter.parsing.clock import expand_format
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.settings.config import Config

# The flag and HTCondor's setting for each file that is often outside the log folder.
NAMED_BY = {EVENTS: ("--event-log", "EVENT_LOG"), EPOCHS: ("--epoch-history", "JOB_EPOCH_HISTORY")}


def discover(config: Config) -> Config:
    """With no log folder given, fills in what HTCondor's own configuration says."""
    if config.log_dir:
        return config
    from htcondor_exporter.condor import host

    time_format = config.time_format or host.setting("DEBUG_TIME_FORMAT")
    try:
        expand_format(time_format)
    except ValueError:
        time_format = ""  # None is set, or it is one that the unrecognised lines will report.
    event_log = config.event_log or host.setting("EVENT_LOG")
    epochs = config.epoch_history or host.setting("JOB_EPOCH_HISTORY")
    return structs.replace(
        config, log_dir=host.find_log_dir(), event_log=event_log, epoch_history=epochs, time_format=time_format
    )


def of_host(config: Config) -> list[Source]:
    try:
        os.listdir(config.log_dir)
    except OSError as error:
        raise Failure(f"cannot read the log folder {config.log_dir}: {reason(error)}") from None
    folder = Source(
        str(Path(config.log_dir).absolute()),
        without_events=bool(config.event_log),
        without_epochs=bool(config.epoch_history),
    )
    return [folder, *_named(EVENTS, config.event_log), *_named(EPOCHS, config.epoch_history)]


@contextlib.contextmanager
def of_paths(paths: Sequence[str], event_log: str | None, epoch_history: str | None = None) -> Iterator[list[Source]]:
    """Standard input and pipes are copied to a temporary folder, since files are read more than once."""
    folders: dict[Path, set[str] | None] = {}
    with tempfile.TemporaryDirectory(prefix="htcondor-exporter-") as scratch:
        for index, given in enumerate(paths):
            try:
                path = _on_disk(given, Path(scratch, "stdin" if given == "-" else f"pipe{index}"))
            except OSError as error:
                raise Failure(f"cannot read {given}: {reason(error)}") from None
            if path.is_dir():
                folders[path.resolve()] = None
            elif (names := folders.setdefault(path.parent.resolve(), set())) is not None:
                names.add(path.name)
        for file in filter(None, (event_log, epoch_history)):
            if not Path(file).exists():
                raise Failure(f"cannot read {file}: No such file or directory")
        events, epochs = bool(event_log), bool(epoch_history)
        sources = [
            Source(str(folder), None if names is None else frozenset(names), None, events, f"{index}:", epochs)
            for index, (folder, names) in enumerate(folders.items())
        ]
        yield sources + _named(EVENTS, event_log) + _named(EPOCHS, epoch_history)


def _on_disk(given: str, spare: Path) -> Path:
    path = Path(given).absolute()
    if given != "-" and path.is_dir():
        os.listdir(path)
        return path
    with contextlib.nullcontext(sys.stdin.buffer) if given == "-" else path.open("rb") as stream:
        if given != "-" and path.is_file() and not given.startswith(("/dev/std", "/dev/fd/")):
            return path
        with spare.open("ab") as copy:
            shutil.copyfileobj(stream, copy)
    return spare


def _named(kind: str, path: str | None) -> list[Source]:
    if not path:
        return []
    file = Path(path).absolute()
    if file.is_dir():
        flag, knob = NAMED_BY[kind]
        raise UsageError(f"{flag} needs a file, and {path} is a folder; `condor_config_val {knob}` names it")
    return [Source(str(file.parent), frozenset([file.name]), kind)]
