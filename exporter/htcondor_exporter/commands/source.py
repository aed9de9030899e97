"""What a command looks things up in: logs, which it reads to their end, or the state folder of a `serve`."""

import argparse
import contextlib
import re
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path

from htcondor_exporter.commands.progress import Progress
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.reading import paste, sources
from htcondor_exporter.reading.coverage import Coverage
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import state
from htcondor_exporter.storage.database import Records, reader
from htcondor_exporter.storage.history import History

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


@dataclass
class Source:
    described: str
    history: History
    pipeline: Pipeline  # Its state and gauges are as of `now`.
    coverage: Coverage
    now: int  # The end of the logs, or the last time that `serve` was known to run.
    status: int = 0  # 1 if something could not be read.
    stale: bool = False  # It is a state folder that no `serve` keeps up to date.

    @property
    def host(self) -> str:
        return next((name for name in self.pipeline.state.liveness.hosts if name != "localhost"), "")


@contextlib.contextmanager
def opened(args: argparse.Namespace, settings: Config, incidents: bool = True, quiet: bool = True) -> Iterator[Source]:
    """Without `incidents`, a replay does not work those out. Unless `quiet`, progress is shown off a terminal too."""
    paths = args.paths or [str(_own_state(settings))]
    if folders := [path for path in paths if state.is_state(Path(path))]:
        if len(paths) > 1:
            raise UsageError(f"{folders[0]} is a state folder, which cannot be read together with anything else")
        source = _of_state(Path(folders[0]), settings)
        with contextlib.closing(source.history):
            yield source
        return
    described = ", ".join("standard input" if path == "-" else str(Path(path).absolute()) for path in paths)
    with (
        sources.of_paths(paths, args.event_log, args.epoch_history) as given,
        tempfile.TemporaryDirectory() as scratch,
        contextlib.closing(History.temporary()) as history,
    ):
        parser = settings.parser()
        parts = (paste.unpasted(source, Path(scratch), parser.clock, parser.site.files) for source in given)
        found = [part for each in parts for part in each]
        if not found:
            raise Failure(f"no HTCondor log lines in {described}; paste them with the time that each starts with")
        replay = Replay(found, settings, described, history, incidents)
        with Progress(replay.follower.behind().total(), quiet_elsewhere=quiet) as progress:
            pipeline = replay.run(progress.listener)
        yield Source(described, history, pipeline, replay.coverage(), pipeline.newest, replay.status)


def _own_state(settings: Config) -> Path:
    try:
        folder = Path(settings.state_dir or state.default_dir(sources.discover(settings).log_dir, existing=True))
    except Failure as failure:
        raise UsageError(f"name the logs or the state folder to read, since {failure}") from None
    if not state.is_state(folder):
        raise UsageError(f"no `serve` keeps its state in {folder}; name its state folder, or the logs to read")
    return folder


def _of_state(folder: Path, settings: Config) -> Source:
    checkpoint, alive = state.peek(folder)
    pipeline = Pipeline(checkpoint.pipeline, settings.parser(), settings, incidents=False)
    now = int(time.time())
    stale = now - alive > 4 * state.ALIVE_SECONDS
    history = reader(folder / state.DATABASE, Records())
    coverage = Coverage((), tuple(checkpoint.blind_spots))
    return Source(str(folder.absolute()), history, pipeline, coverage, int(alive) if stale else now, stale=stale)


def moment(flag: str, text: str | None, now: float, zone: tzinfo | None, otherwise: float) -> float:
    """The time that --since or --until names."""
    if not text:
        return otherwise
    if ago := re.fullmatch(r"(\d{1,9})([smhdw])", text, re.ASCII):
        return now - int(ago[1]) * _UNITS[ago[2]]
    try:
        given = datetime.fromisoformat(text)
        return (given if given.tzinfo else given.replace(tzinfo=zone)).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"{flag} {text!r} must be a time such as 2026-12-25T13:00, or a span such as 6h") from None


def span(args: argparse.Namespace, now: float, zone: tzinfo | None) -> tuple[float, float]:
    since, until = moment("--since", args.since, now, zone, 0), moment("--until", args.until, now, zone, 2**62)
    if args.since and args.until and since > until and now:
        raise UsageError(f"--since {args.since} is later than --until {args.until}")
    return since, until
