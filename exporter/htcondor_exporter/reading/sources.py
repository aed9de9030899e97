"""From settings and arguments to the folders and files to read."""

import contextlib
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS
from htcondor_exporter.errors import Failure, UsageError, reason
from htcondor_exporter.reading import hosts
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.settings.config import Config, Discovered

log = logging.getLogger(__name__)

# The flag and HTCondor's setting for each file that is often outside the log folder.
NAMED_BY = {EVENTS: ("--event-log", "EVENT_LOG"), EPOCHS: ("--epoch-history", "JOB_EPOCH_HISTORY")}


def discover(config: Config) -> Discovered:
    """Fills in what HTCondor's own configuration says."""
    from htcondor_exporter.settings import discovery

    return discovery.discover(config)


def named_files(config: Config) -> dict[str, str]:
    """The logs whose paths are set, by the operator or by HTCondor."""
    moved = config.moved if isinstance(config, Discovered) else {}
    return moved | {kind: path for kind, path in ((EVENTS, config.event_log), (EPOCHS, config.epoch_history)) if path}


def of_host(config: Config) -> list[Source]:
    try:
        os.listdir(config.log_dir)
    except OSError as error:
        raise Failure(f"cannot read the log folder {config.log_dir}: {reason(error)}") from None
    folder = Source(str(Path(config.log_dir).absolute()), followed=True, spool=config.spool_dir)
    given = named_files(config.given or config if isinstance(config, Discovered) else config)
    named = [_named(kind, path, optional=kind not in given) for kind, path in named_files(config).items()]
    return [_beside(folder, named), *named]


@contextlib.contextmanager
def of_paths(
    paths: Sequence[str], event_log: str | None, epoch_history: str | None = None, alone: bool = True
) -> Iterator[list[Source]]:
    """One host's logs. Unless it is `alone`, files at this machine's paths are not taken for its own.

    Standard input and pipes are copied to a temporary folder, since files are read more than once.
    """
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
        files = {kind: file for kind, file in ((EVENTS, event_log), (EPOCHS, epoch_history)) if file}
        for file in files.values():
            if not Path(file).exists():
                raise Failure(f"cannot read {file}: No such file or directory")
        named = [_named(kind, file) for kind, file in files.items()]
        sources = []
        originals = hosts.originals(paths) if len(folders) > 1 else {}
        indexes = {folder: index for index, folder in enumerate(folders)}
        for folder, names in folders.items():
            # A copy is read as more files of the same logs, so that what both have counts once.
            index = indexes.get(originals.get(folder, folder), indexes[folder])
            only = None if names is None else frozenset(names)
            sources.append(Source(str(folder), only, prefix=f"{index}:", this_host=alone))
            if names is None:
                spool, elsewhere = _elsewhere(folder)
                sources[-1] = replace(sources[-1], spool=spool)
                named += [replace(s, prefix=f"{index}:") for s in elsewhere if s.kind not in files]
        yield [*(_beside(source, named) for source in sources), *named]


def _elsewhere(folder: Path) -> tuple[str, list[Source]]:
    """If this is the host's own log folder, its spool and the logs that HTCondor writes outside it."""
    if not shutil.which("condor_config_val"):
        return "", []
    found = discover(Config(log_dir=str(folder)))
    if found.problem:
        log.debug("looking only in %s: %s", folder, found.problem)
    files = named_files(found).items()
    return found.spool_dir, [_named(kind, path, optional=True) for kind, path in files if os.path.isfile(path)]


def _beside(source: Source, named: list[Source]) -> Source:
    kinds = {other.kind for other in named}
    here = [other for other in named if os.path.realpath(other.folder) == os.path.realpath(source.folder)]
    taken = frozenset(name for other in here for name in other.only or ())
    return replace(source, without_events=EVENTS in kinds, without_epochs=EPOCHS in kinds, without=taken)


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


def _named(kind: str, path: str, optional: bool = False) -> Source:
    file = Path(path).absolute()
    if not optional and os.path.isdir(file):
        flag, knob = NAMED_BY[kind]
        raise UsageError(f"{flag} needs a file, and {path} is a folder; `condor_config_val {knob}` names it")
    return Source(str(file.parent), frozenset([file.name]), kind, own=True, optional=optional)
