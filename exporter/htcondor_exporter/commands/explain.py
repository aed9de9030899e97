"""`explain`: what went wrong in some logs, or in a pasted excerpt."""

import argparse
import io
import sys
import tempfile
from pathlib import Path

from htcondor_exporter.commands.progress import Progress
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.reading import paste, sources
from htcondor_exporter.reports import plain, report
from htcondor_exporter.reports import story as story_forms
from htcondor_exporter.reports.job_story import Story, job_id, still_running, story
from htcondor_exporter.settings import config
from htcondor_exporter.storage.history import History


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    if args.job is not None and not job_id(args.job):
        raise UsageError(f"--job {args.job!r} is not a job's ID; give a job such as 12.3, or a cluster such as 12")
    described = ", ".join("standard input" if path == "-" else str(Path(path).absolute()) for path in args.paths)
    with (
        sources.of_paths(args.paths, args.event_log, args.epoch_history) as given,
        tempfile.TemporaryDirectory() as scratch,
    ):
        clock = settings.parser().clock
        found = [part for source in given for part in paste.unpasted(source, Path(scratch), clock)]
        if not found:
            raise Failure(f"no HTCondor log lines in {described}; paste them with the time that each starts with")
        history = History.temporary()
        replay = Replay(found, settings, described, history)
        progress = Progress(replay.follower.behind().total())
        replay.run(progress.listener)
        progress.end()
        text = _told(args, settings, described, replay, history)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if args.format == "html" else None, errors="backslashreplace")
    sys.stdout.write(text)
    return replay.status


def _told(args: argparse.Namespace, settings: config.Config, source: str, replay: Replay, history: History) -> str:
    pipeline, zone, names = replay.pipeline, settings.zone(), settings.user_names
    job = job_id(args.job or "") or ""
    told = story(history, job, names) if job else None
    going = still_running(job, pipeline.runs.all_running(), pipeline.newest) if job else ""
    if going and not told and args.format != "html":
        told = Story(job, f"No ended run and no hold of {job} is logged.", f"`condor_q {job}` shows it now.", [], 0, 0)
    if job and not told:
        why = going or "It may be idle, for which see `condor_q -better-analyze`, or older than these logs."
        raise Failure(f"{source} has no ended run and no hold of {job}. {why}")
    if told and args.format != "html":
        told.summary = f"{told.summary} {going}".strip()
        return (story_forms.as_json if args.format == "json" else story_forms.as_text)(told, zone)
    now, limit = pipeline.newest, None if args.all or args.format == "html" else report.TOP_FINDINGS
    made = report.build(
        pipeline.state,
        pipeline.snapshot(now),
        history,
        zone,
        now,
        limit=limit,
        coverage=replay.coverage(),
        user_names=names,
    )
    if args.format == "html":
        from htcondor_exporter.reports import page  # Its templates are slow to load.

        return page.render(made, history, source, names, job)
    return (plain.as_json if args.format == "json" else plain.as_text)(made)
