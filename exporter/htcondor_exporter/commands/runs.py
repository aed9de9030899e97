"""`runs`: one row for each job run, or their totals."""

import argparse
import json
import re
import sys

from htcondor_exporter.commands import source
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.reports import run_rows, tables
from htcondor_exporter.settings import config
from htcondor_exporter.storage.history import History


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    if not settings.user_names and (args.owner or args.by == "owner"):
        raise UsageError("user names are turned off, so runs cannot be chosen or totalled by owner")
    chosen, zone = _chosen(args), settings.zone()
    source.span(args, 0, zone)  # A mistake is reported before the logs are read.
    with source.opened(args, settings, incidents=bool(args.incident), indexes=()) as read:
        conditions = ["ended >= ? AND ended < ?", *chosen]
        values = [*source.span(args, read.now, zone), *chosen.values()]
        if args.incident:
            conditions.append("id IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(_of_incident(read.history, args.incident)))
        where = " AND ".join(conditions)
        if args.by:
            table = run_rows.totals(read.history, args.by, where, values, zone)
        else:
            table = run_rows.each(read.history, where, values, zone, settings.user_names)
        tables.write(table, args.format, sys.stdout)
    return read.status


def _of_incident(history: History, id: str) -> list[int]:
    """The ids of its runs, and of its consequences'."""
    if (incident := history.incident(id)) is None:
        raise Failure(f"there is no incident {id!r}; `htcondor-exporter incidents` lists them")
    return [run.id for each in (incident, *history.consequences(id)) for run in history.runs_of(each)]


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
    if args.endpoint:
        wanted.append(("lower(endpoint) = ?", args.endpoint.lower()))
    if args.outcome:
        wanted.append(("outcome = ?", args.outcome))
    return dict(wanted)
