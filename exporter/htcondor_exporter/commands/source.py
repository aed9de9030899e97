"""What a command looks things up in: logs, which it reads to their end, or the state folder of a `serve`."""

import argparse
import contextlib
import re
import sqlite3
import tempfile
import time
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from htcondor_exporter.commands.progress import Progress
from htcondor_exporter.condor.lognames import SCHEDD
from htcondor_exporter.condor.names import is_address
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.incidents import several_hosts
from htcondor_exporter.reading import paste, sources
from htcondor_exporter.reading.coverage import Coverage
from htcondor_exporter.reading.folder import Source as Folder
from htcondor_exporter.reading.hosts import hosts_of
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import state
from htcondor_exporter.storage.database import guest_reader
from htcondor_exporter.storage.history import INDEXES, History, Stored
from htcondor_exporter.trackers.roles import daemons_here

if TYPE_CHECKING:
    from htcondor_exporter.reports.report import Report

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


@dataclass
class Source:
    """Of several hosts, `history` and `coverage` are of all, and `pipeline` is only that of the first."""

    described: str
    history: History
    pipeline: Pipeline  # Its state and gauges are as of `now`.
    coverage: Coverage
    now: int  # The end of the logs, or the last time that `serve` was known to run.
    status: int = 0  # 1 if something could not be read.
    stale: bool = False  # It is a state folder that no `serve` keeps up to date.
    name: str = ""  # Only one of several hosts has it.
    several: tuple["Source", ...] = ()

    @property
    def hosts(self) -> tuple["Source", ...]:
        """Each host alone. Access points come first."""
        return self.several or (self,)

    @property
    def host(self) -> str:
        if self.name or self.several:
            return self.name
        names = [name for name in self.pipeline.state.liveness.hosts if name not in ("localhost", "127.0.0.1", "::1")]
        return min(names, key=is_address, default="")

    @property
    def daemons(self) -> set[str]:
        return daemons_here(self.pipeline.state.daemons, self.pipeline.state.last_record, {}, self.now)

    def of_all_hosts(self, made: "Report", user_names: bool) -> "Report":
        """Adds the other hosts' daemons and logs to a report that was built from `pipeline` and `history`."""
        if not self.several:
            return made
        from htcondor_exporter.reports import report, several_hosts

        with contextlib.closing(History.temporary()) as empty:
            alone = {
                host.name: report.build(
                    *(host.pipeline.state, host.pipeline.snapshot(host.now), empty, made.zone, host.now, made.since),
                    coverage=host.coverage,
                    user_names=user_names,
                )
                for host in self.several
            }
        return several_hosts.joined(made, alone)


@contextlib.contextmanager
def opened(
    args: argparse.Namespace,
    settings: Config,
    incidents: bool = True,
    quiet: bool = True,
    good_runs: bool = True,
    indexes: Collection[str] = INDEXES,
    jobs: bool = False,
) -> Iterator[Source]:
    """A replay is quicker without `incidents`, `good_runs` or `indexes`. Unless `quiet`, it always shows progress.

    With `jobs`, it follows each job's state.
    """
    paths = args.paths or [str(_own_state(settings))]
    if folders := [path for path in paths if state.is_state(Path(path))]:
        if len(paths) > 1:
            raise UsageError(f"{folders[0]} is a state folder, which cannot be read together with anything else")
        with _of_state(Path(folders[0]), settings) as source:
            yield source
        return
    with contextlib.ExitStack() as stack:

        def new_history() -> History:
            return stack.enter_context(contextlib.closing(History.temporary(indexed=False, good_runs=good_runs)))

        hosts = [_replayed(logs, settings, new_history(), incidents, quiet, jobs) for logs in logs_by_host(paths, args)]
        for host in hosts:
            host.history.index(*{*indexes, "bad_runs"})
        source = hosts[0] if len(hosts) == 1 else _joined(hosts, new_history(), settings)
        source.history.index(*indexes)
        yield source


class Logs(NamedTuple):
    """One host's."""

    name: str  # Empty if it is the only one.
    paths: Sequence[str]
    event_log: str | None
    epoch_history: str | None

    def opened(self) -> contextlib.AbstractContextManager[list[Folder]]:
        return sources.of_paths(self.paths, self.event_log, self.epoch_history, alone=not self.name)


def logs_by_host(paths: Sequence[str], args: argparse.Namespace) -> list[Logs]:
    """The files that flags name go with the nearest host, and of equals with an access point."""
    named = [args.event_log, args.epoch_history]
    if len(hosts_of(paths)) == 1:
        return [Logs("", paths, *named)]
    return [
        Logs(name, [path for path in own if path in paths], *(file if file in own else None for file in named))
        for name, own in hosts_of([*paths, *filter(None, named)])
    ]


def _replayed(logs: Logs, settings: Config, history: History, incidents: bool, quiet: bool, jobs: bool) -> Source:
    described = ", ".join("standard input" if path == "-" else str(Path(path).absolute()) for path in logs.paths)
    with logs.opened() as given, tempfile.TemporaryDirectory() as scratch:
        parser = settings.parser()
        parts = (paste.unpasted(source, Path(scratch), parser.clock, parser.site.files) for source in given)
        found = [part for each in parts for part in each]
        if not found:
            raise Failure(f"no HTCondor log lines in {described}; paste them with the time that each starts with")
        replay = Replay(found, settings, described, history, incidents, jobs)
        with contextlib.closing(replay.follower):
            with Progress(replay.follower.behind().total(), quiet_elsewhere=quiet) as progress:
                pipeline = replay.run(progress.listener)
            return Source(
                described, history, pipeline, replay.coverage(), pipeline.newest, replay.status, name=logs.name
            )


def _joined(hosts: list[Source], history: History, settings: Config) -> Source:
    pairs = sorted(
        ((host, _seen(host)) for host in hosts), key=lambda pair: (SCHEDD not in pair[1].daemons, pair[0].name)
    )
    hosts, joined = [host for host, _ in pairs], several_hosts.joined([seen for _, seen in pairs], settings.faults)
    for (host, seen), incidents in zip(pairs, joined, strict=True):
        history.take(host.history, host.name)
        copies = zip(incidents, seen.incidents, strict=True)
        history.record(Stored(copy, host.history.own_jobs(own.id)) for copy, own in copies)
    spots = (spot._replace(seen=f"{host.name}: {spot.seen}") for host in hosts for spot in host.coverage.blind_spots)
    return Source(
        ", ".join(host.described for host in hosts),
        history,
        hosts[0].pipeline,
        Coverage(tuple(file for host in hosts for file in host.coverage.files), tuple(spots)),
        max(host.now for host in hosts),
        max(host.status for host in hosts),
        several=tuple(hosts),
    )


def _seen(host: Source) -> several_hosts.Seen:
    tracked, history = host.pipeline.state, host.history
    stopped = {name for name, daemon in tracked.daemons.current().items() if not daemon.up and not daemon.expected}
    return several_hosts.Seen(
        host.name, tracked.liveness.hosts, host.daemons, stopped, history.incidents(), history.runs_of, history.own_jobs
    )


def _own_state(settings: Config) -> Path:
    try:
        folder = Path(settings.state_dir or state.default_dir(sources.discover(settings).log_dir, existing=True))
    except Failure as failure:
        raise UsageError(f"name the logs or the state folder to read, since {failure}") from None
    if not state.is_state(folder):
        raise UsageError(f"no `serve` keeps its state in {folder}; name its state folder, or the logs to read")
    return folder


@contextlib.contextmanager
def _of_state(folder: Path, settings: Config) -> Iterator[Source]:
    checkpoint, alive = state.peek(folder)
    pipeline = Pipeline(checkpoint.pipeline, settings.parser(), settings, incidents=False)
    now = int(time.time())
    stale = now - alive > 4 * state.ALIVE_SECONDS
    coverage = Coverage((), tuple(checkpoint.blind_spots))
    try:
        with contextlib.closing(guest_reader(folder / state.DATABASE)) as history:
            yield Source(str(folder.absolute()), history, pipeline, coverage, int(alive) if stale else now, stale=stale)
    except (sqlite3.Error, msgspec.DecodeError, zlib.error) as error:
        raise Failure(f"cannot read the records in {folder / state.DATABASE}: {error}") from None


def moment(flag: str, text: str | None, now: float, zone: tzinfo | None, otherwise: float) -> float:
    """The time that --since or --until names."""
    if not text:
        return otherwise
    if ago := re.fullmatch(r"(\d{1,9})([smhdw])", text, re.ASCII):
        return now - int(ago[1]) * _UNITS[ago[2]]
    try:
        given = datetime.fromisoformat(text)
        if not 1970 <= given.year <= 9000:
            raise UsageError(f"{flag} {text!r} must be in the years 1970 to 9000")
        return (given if given.tzinfo else given.replace(tzinfo=zone)).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"{flag} {text!r} must be a time such as 2026-12-25T13:00, or a span such as 6h") from None


def span(args: argparse.Namespace, now: float, zone: tzinfo | None) -> tuple[float, float]:
    """It includes the first time and not the second."""
    since, until = moment("--since", args.since, now, zone, 0), moment("--until", args.until, now, zone, 2**62)
    if args.since and args.until and since > until and now:
        raise UsageError(f"--since {args.since} is later than --until {args.until}")
    return since, until
