"""`jobs`: one row for each job, as it stands now."""

import argparse
import functools
import itertools
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping
from datetime import tzinfo

from htcondor_exporter.commands import source
from htcondor_exporter.condor.lognames import DAGMAN, JOB_LOGS, NEGOTIATOR
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.jobs.present import Present
from htcondor_exporter.jobs.states import JobState, JobStates
from htcondor_exporter.phrases import listing
from htcondor_exporter.reports import tables
from htcondor_exporter.reports.job_story import job_id
from htcondor_exporter.settings import config
from htcondor_exporter.storage import queue_rows

log = logging.getLogger(__name__)

_KEYS = tuple(key for key in JobState._fields if key != "incident")


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    if args.owner and not settings.user_names:
        raise UsageError("user names are turned off, so jobs cannot be chosen by owner")
    job = "" if args.job is None else checked_id(args.job)
    with source.opened(args, settings, jobs=True) as read:
        incident = read.history.incident(args.incident) if args.incident else None
        if args.incident and incident is None:
            raise Failure(f"there is no incident {args.incident!r}; `htcondor-exporter incidents` lists them")
        hosts, listed = states_by_host(read, settings.user_names), {}
        for name, states in hosts.items():
            found = states.each(job, (args.owner or "").partition("@")[0], args.state or "")
            listed[name] = filter(states.hit_by(incident, read.history, name), found) if incident else found
        if args.format == "ids":
            sys.stdout.writelines(f"{each.job}\n" for each in _of_one_host(listed))
        else:
            tables.write(_table(listed, bool(read.several), settings.zone()), args.format, sys.stdout)
        if read.stale:
            log.warning("no `serve` keeps %s up to date, so these states may be old", read.described)
        for name, states in hosts.items():
            if note := states.unnamed():
                log.warning("%s", f"{name}: {note}" if name else note)
    return read.status


def _of_one_host(listed: Mapping[str, Iterator[JobState]]) -> Iterable[JobState]:
    firsts = {name: first for name, jobs in listed.items() if (first := next(jobs, None))}
    if len(firsts) > 1:
        raise UsageError(f"an id means a job on one access point, and {listing(list(firsts))} have jobs; give only one")
    return (each for name, first in firsts.items() for each in itertools.chain([first], listed[name]))


def checked_id(text: str) -> str:
    if not (job := job_id(text)):
        raise UsageError(f"--job {text!r} is not a job's ID; give a job such as 12.3, or a cluster such as 12")
    return job


def states_by_host(read: source.Source, names: bool) -> dict[str, JobStates]:
    """Of logs that were opened with `jobs`, or of a state folder. Hosts with no log about jobs are left out."""
    found = {}
    for host in read.hosts:
        pipeline = host.pipeline
        state = pipeline.state if pipeline.queue else queue_rows.with_jobs(host.history)
        logs = set(state.queue.logs)
        if not read.several or not logs.isdisjoint((*JOB_LOGS, DAGMAN)):
            others = [each for each in read.several if each is not host and NEGOTIATOR in each.pipeline.context.logs]
            incidents = [each for one in (host, *others) for each in one.history.incidents(only_open=True)]
            present = Present(state, logs, incidents, host.now)
            for other in others:
                present.reasons.hear(other.pipeline.state, other.now)
            found[host.name] = JobStates(present, host.history, names)
    return found


def _table(listed: Mapping[str, Iterable[JobState]], several: bool, zone: tzinfo | None) -> tables.Table:
    time = functools.lru_cache(maxsize=256)(lambda at: tables.iso_time(at, zone))

    def row(host: str, job: JobState) -> dict[str, object]:
        cells = {key: getattr(job, key) or None for key in _KEYS} | {"since": time(job.since)}
        return {"host": host, **cells} if several else cells

    def for_people(row: tables.Row) -> Mapping[str, object]:
        cells = {key.upper(): row[key] for key in ("host", "job", "owner", "state") if key in row}
        return cells | {"SINCE": str(row["since"])[:19].replace("T", " "), "NODE": row["dag_node"], "WHY": row["why"]}

    rows = (row(host, job) for host, jobs in listed.items() for job in jobs)
    return tables.Table(("host", *_KEYS) if several else _KEYS, rows, for_people, "No job in these logs matches.")
