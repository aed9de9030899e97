"""`explain`: what went wrong in some logs, in a pasted excerpt, or on the host of a `serve`."""

import argparse
import io
import json
import sys
from pathlib import Path

from htcondor_exporter.commands import source
from htcondor_exporter.errors import Failure
from htcondor_exporter.reports import plain, report
from htcondor_exporter.settings import config
from htcondor_exporter.storage import state
from htcondor_exporter.storage.history import INDEXES

_DAY = 86400


def run(args: argparse.Namespace) -> int:
    settings, job = config.load(args), ""
    if args.job is not None:
        from htcondor_exporter.commands.jobs import checked_id

        job = checked_id(args.job)
    looks_up = bool(job) or args.format == "html"
    indexes = INDEXES if looks_up else ()
    with source.opened(args, settings, quiet=False, good_runs=looks_up, indexes=indexes, jobs=bool(job)) as read:
        text = _of_job(job, args.format, settings, read) if job else _of_all(args, settings, read)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if args.format == "html" else None, errors="backslashreplace")
    sys.stdout.write(text)
    return read.status


def _report(read: source.Source, settings: config.Config, limit: int | None) -> report.Report:
    """A state folder goes back for a year, of which the last day is told."""
    since = read.now - _DAY if state.is_state(Path(read.described)) else 0
    pipeline, names = read.pipeline, settings.user_names
    made = report.build(
        pipeline.state,
        pipeline.snapshot(read.now),
        read.history,
        settings.zone(),
        read.now,
        since,
        limit,
        coverage=read.coverage,
        user_names=names,
    )
    return read.of_all_hosts(made, names)


def _of_all(args: argparse.Namespace, settings: config.Config, read: source.Source) -> str:
    made = _report(read, settings, None if args.all or args.format == "html" else report.TOP_FINDINGS)
    if args.format == "html":
        from htcondor_exporter.reports import page  # Its templates are slow to load.

        return page.render(made, read.history, read.described, settings.user_names, faults=settings.faults)
    return (plain.as_json if args.format == "json" else plain.as_text)(made)


def _of_job(job: str, form: str, settings: config.Config, read: source.Source) -> str:
    """Two access points can each have a job of this id."""
    from htcondor_exporter.commands.jobs import states_by_host
    from htcondor_exporter.reports import story as forms
    from htcondor_exporter.reports.job_story import story

    names, zone = settings.user_names, settings.zone()
    hosts = states_by_host(read, names)
    told = {name: own for name, states in hosts.items() if (own := story(states.history, job, names, states))}
    if not told:
        note = next(filter(None, (states.unnamed() for states in hosts.values())), "")
        why = note or "It was never submitted here, or is older than these logs."
        raise Failure(f"{read.described} has nothing of {job}. {why} `condor_q {job}` shows whether it is queued.")
    if form == "html":
        from htcondor_exporter.reports import page

        host = next(each for each in read.hosts if each.name in told)
        made = _report(host, settings, None)
        return page.render(made, host.history, host.described, names, job, settings.faults, hosts[host.name])
    if form == "json" and len(told) > 1:
        return json.dumps({"hosts": {name: forms.as_fields(own, zone) for name, own in told.items()}}, indent=2) + "\n"
    if form == "json":
        return json.dumps(forms.as_fields(next(iter(told.values())), zone), indent=2) + "\n"
    return "\n".join((f"On {name}:\n" if name else "") + forms.as_text(own, zone) for name, own in told.items())
