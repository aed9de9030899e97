"""`runs`: one row for each job run, or their totals."""

import argparse
import contextlib
import io
import re
import sys
from datetime import datetime, tzinfo

from htcondor_exporter.commands.progress import Progress
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.errors import UsageError
from htcondor_exporter.reading import sources
from htcondor_exporter.reports import run_rows, tables
from htcondor_exporter.settings import config
from htcondor_exporter.storage.history import History

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    if not settings.user_names and (args.owner or args.by == "owner"):
        raise UsageError("user names are turned off, so runs cannot be chosen or totalled by owner")
    chosen = _chosen(args)
    _since(args.since, 0, settings.zone())  # A mistake is reported before the logs are read.
    with (
        sources.of_paths(args.paths, args.event_log, args.epoch_history) as found,
        contextlib.closing(History.temporary()) as history,
    ):
        replay = Replay(found, settings, ", ".join(args.paths), history)
        with Progress(replay.follower.behind().total(), quiet_elsewhere=True) as progress:
            newest = replay.run(progress.listener).newest
        where = " AND ".join(("ended >= ?", *chosen))
        values = [_since(args.since, newest, settings.zone()), *chosen.values()]
        if args.by:
            table = run_rows.totals(history, args.by, where, values)
        else:
            table = run_rows.each(history, where, values, settings.zone(), settings.user_names)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        tables.WRITERS[args.format](table, sys.stdout)
    return replay.status


def _chosen(args: argparse.Namespace) -> dict[str, object]:
    """Conditions in SQL, each with its value."""
    wanted: list[tuple[str, object]] = []
    if args.job:
        if not (job := re.fullmatch(r"(\d{1,18})(?:\.(\d{1,18}))?", args.job, re.ASCII)):
            raise UsageError(f"--job {args.job!r} must be a job such as 12.3, or a cluster such as 12")
        wanted.append(("job = ?", f"{int(job[1])}.{int(job[2])}") if job[2] else ("cluster = ?", int(job[1])))
    if args.owner:
        wanted.append(("owner = ?", args.owner.partition("@")[0]))
    if args.execute_host:
        wanted.append(("instr(lower(execute_host) || '.', ?) = 1", args.execute_host.rpartition("@")[2].lower() + "."))
    if args.outcome:
        wanted.append(("outcome = ?", args.outcome))
    return dict(wanted)


def _since(text: str | None, newest: float, zone: tzinfo | None) -> float:
    if not text:
        return 0
    if ago := re.fullmatch(r"(\d{1,9})([smhdw])", text, re.ASCII):
        return newest - int(ago[1]) * _UNITS[ago[2]]
    try:
        moment = datetime.fromisoformat(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"--since {text!r} must be a time such as 2026-12-25T13:00, or a span such as 6h") from None
