"""`status`: what is wrong now, on this host or in the whole pool, told as a Nagios plugin tells it."""

import argparse
import contextlib
import io
import logging
import sys
import time
from collections import Counter
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.faults.fault import CRITICAL, INFO, SEVERITIES, WARNING, Severity
from htcondor_exporter.incidents.incident import USER
from htcondor_exporter.phrases import duration, listing, plural
from htcondor_exporter.settings import config

if TYPE_CHECKING:
    from htcondor_exporter.pool.rows import Row

log = logging.getLogger(__name__)

_STATES = ("OK", "WARNING", "CRITICAL", "UNKNOWN")  # By exit code.
_CANNOT_TELL = 3
_MAX_NAMED = 5


class Problem(NamedTuple):
    severity: Severity
    headline: str
    details: str = ""
    users_own: bool = False


class Status(NamedTuple):
    problems: list[Problem]
    gaps: list[str]  # Why more may be wrong.
    otherwise: str = ""  # What to say if nothing serious is wrong.


def run(args: argparse.Namespace) -> int:
    try:
        status = _found(args)
    except Failure as failure:
        status = Status([], [str(failure)])
    except Exception as error:  # Python would exit with 1, which Nagios takes for a warning about the pool.
        log.exception("please report this bug")
        status = Status([], [f"htcondor-exporter failed with {type(error).__name__}."])
    code, lines = told(status)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print("\n".join(lines))
    return code


def told(status: Status) -> tuple[int, list[str]]:
    """The exit code and the lines. A fault that is known outranks what cannot be told."""
    problems = sorted(status.problems, key=lambda each: (each.users_own, SEVERITIES.index(each.severity)))
    counts = Counter(each.severity for each in problems if not each.users_own)
    if serious := counts[CRITICAL] + counts[WARNING]:
        code = 2 if counts[CRITICAL] else 1
        more = f" And {plural(serious - 1, 'more problem')}." if serious > 1 else ""
        first, gaps = problems[0].headline + more + " Not everything could be seen." * bool(status.gaps), status.gaps
    elif status.gaps:
        code, (first, *gaps) = _CANNOT_TELL, status.gaps
    else:
        code, first, gaps = 0, status.otherwise, []
    rows = (f"[{'user' if p.users_own else p.severity}] {p.headline} {p.details}".strip() for p in problems)
    # Nagios takes whatever follows a bar, on any line, for figures to plot.
    lines = [printable(line).replace("|", "/") for line in (f"HTCONDOR {_STATES[code]} - {first}", *rows, *gaps)]
    if code != _CANNOT_TELL:
        lines[0] += " | " + " ".join(f"{severity}={counts[severity]}" for severity in SEVERITIES)
    return code, lines


def _found(args: argparse.Namespace) -> Status:
    settings = config.load(args)
    if args.paths and args.prometheus_url:
        raise UsageError("give a SOURCE for one host or --prometheus.url for the pool, not both")
    return _of_pool(settings) if settings.prometheus_url and not args.paths else _of_host(args, settings)


def _of_host(args: argparse.Namespace, settings: config.Config) -> Status:
    from htcondor_exporter.commands import source  # The engine is slow to import, and the pool does not need it.
    from htcondor_exporter.reports import report

    zone = settings.zone()
    with source.opened(args, settings, good_runs=False, indexes=()) as read:
        if read.stale:
            when = _since(read.now, time.time(), zone)
            raise Failure(f"No `serve` has kept {read.described} up to date {when}; start the exporter.")
        made = report.build(
            read.pipeline.state,
            read.pipeline.snapshot(read.now),
            read.history,
            zone,
            read.now,
            since=read.now,
            limit=None,
            coverage=read.coverage,
            user_names=settings.user_names,
        )
    made = read.of_all_hosts(made, settings.user_names)
    problems = [
        Problem(
            each.severity,
            f"{each.title.rstrip('.')}.",
            f"Open {_since(each.incident.began, read.now, zone)}, as incident {each.incident.id}.",
            each.incident.fault == USER,
        )
        for each in made.findings
        if not each.incident.end_reason
    ]
    gaps = [f"{spot.seen} {spot.fix}".strip() for spot in made.blind_spots if spot.serious]
    if (made.blind or read.status) and not gaps:
        gaps.append(f"Not everything in {read.described} could be read; `htcondor-exporter check` says why.")
    if made.tone == WARNING and not gaps and all(each.severity == INFO for each in made.going_on):
        problems.append(Problem(WARNING, made.verdict))  # Such as HTCondor being stopped, which is no incident.
    old = time.time() - read.now > settings.faults["master_silent"].threshold
    as_of = f" That is as of {made.time(read.now)}, where the logs end." if old else ""
    return Status(problems, gaps + _own_master_is_silent(args.paths, settings) * old, made.verdict + as_of)


def _own_master_is_silent(paths: list[str], settings: config.Config) -> list[str]:
    """Logs may be old copies, but if they are this host's own, their end must not pass for the present."""
    from htcondor_exporter.reading import sources

    with contextlib.suppress(Failure, OSError):
        own = Path(sources.discover(settings).log_dir)
        silence = time.time() - (own / "MasterLog").stat().st_mtime
        if silence > settings.faults["master_silent"].threshold and any(own.samefile(path) for path in paths):
            return [f"The master has not touched its log for {duration(silence)}, so the present is not known."]
    return []


def _of_pool(settings: config.Config) -> Status:
    from htcondor_exporter.pool import view
    from htcondor_exporter.settings.site import load

    site, faults = load(settings.site_file, settings.faults_dir)
    pool = view.ask(settings.prometheus_url, settings.prometheus_config_file, site, faults)
    several = len({row.first.pool for row in pool.rows} | {host.pool for host in pool.unanswered + pool.unseen}) > 1
    problems = [_of_row(row, several, settings) for row in pool.rows]
    gaps = list(pool.gaps)
    for hosts in view.alike([*pool.unanswered, *pool.unseen]):
        first, names = hosts[0], _some([host.instance for host in hosts])
        role, where = first.role or "host", f" in {first.pool}" * several
        if len(hosts) == 1:
            sentence = f"The {role} {names}{where} {first.problem}."
        else:
            sentence = f"{plural(len(hosts), role)}{where}: {names}. Each {first.problem}."
        if first in pool.unanswered:
            problems.append(Problem(first.severity, sentence))
        else:
            gaps.append(sentence)
    return Status(problems, gaps, f"Nothing serious is wrong with the site on {plural(pool.answering, 'host')}.")


def _of_row(row: "Row", several_pools: bool, settings: config.Config) -> Problem:
    first = row.first
    hidden = first.subject == first.user and not settings.user_names
    subject = (
        f" ({first.subject})" if first.subject and not (hidden or row.title.startswith(f"The {first.subject}")) else ""
    )
    hosts = _some(list(dict.fromkeys(each.instance for each in row.sightings)))
    details = [
        f"Cause: {row.cause}." * bool(row.cause),
        f"Open {_since(row.began, time.time(), settings.zone())}.",
        f"It hit {plural(row.jobs, 'job')}." * bool(row.jobs),
        first.url * (not hidden),
    ]
    headline = f"{row.title.rstrip('.')}{subject}, seen on {hosts}{f' in {first.pool}' * several_pools}."
    return Problem(row.severity, headline, " ".join(filter(None, details)), first.fault == USER)


def _some(names: list[str]) -> str:
    return listing(names if len(names) <= _MAX_NAMED else [*names[:3], f"{len(names) - 3:,} more"])


def _since(then: float, now: float, zone: tzinfo | None) -> str:
    return f"since {datetime.fromtimestamp(then, zone):%Y-%m-%d %H:%M:%S} ({duration(max(0, now - then))})"
