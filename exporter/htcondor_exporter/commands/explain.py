"""`explain`: what went wrong in some logs, in a pasted excerpt, or on the host of a `serve`."""

import argparse
import io
import sys

from htcondor_exporter.commands import source
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.reports import plain, report
from htcondor_exporter.reports import story as story_forms
from htcondor_exporter.reports.job_story import Story, job_id, still_running, story
from htcondor_exporter.settings import config


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    if args.job is not None and not job_id(args.job):
        raise UsageError(f"--job {args.job!r} is not a job's ID; give a job such as 12.3, or a cluster such as 12")
    with source.opened(args, settings, quiet=False) as read:
        text = _told(args, settings, read)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if args.format == "html" else None, errors="backslashreplace")
    sys.stdout.write(text)
    return read.status


def _told(args: argparse.Namespace, settings: config.Config, read: source.Source) -> str:
    pipeline, history, zone, names = read.pipeline, read.history, settings.zone(), settings.user_names
    job = job_id(args.job or "") or ""
    told = story(history, job, names) if job else None
    going = still_running(job, pipeline.runs.all_running(), pipeline.newest) if job else ""
    if going and not told and args.format != "html":
        told = Story(job, f"No ended run and no hold of {job} is logged.", f"`condor_q {job}` shows it now.", [], 0, 0)
    if job and not told:
        why = going or "It may be idle, for which see `condor_q -better-analyze`, or older than these logs."
        raise Failure(f"{read.described} has no ended run and no hold of {job}. {why}")
    if told and args.format != "html":
        told.summary = f"{told.summary} {going}".strip()
        return (story_forms.as_json if args.format == "json" else story_forms.as_text)(told, zone)
    made = report.build(
        pipeline.state,
        pipeline.snapshot(read.now),
        history,
        zone,
        read.now,
        limit=None if args.all or args.format == "html" else report.TOP_FINDINGS,
        coverage=read.coverage,
        user_names=names,
    )
    if args.format == "html":
        from htcondor_exporter.reports import page  # Its templates are slow to load.

        return page.render(made, history, read.described, names, job)
    return (plain.as_json if args.format == "json" else plain.as_text)(made)
