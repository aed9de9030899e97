"""`check`: what the exporter sees on this host, and the fix for each gap. It changes nothing."""

import argparse
import contextlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, FILE_NAMES, SCHEDD, SHADOW
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import blind_spots, sources, survey, zones
from htcondor_exporter.reading.blind_spots import ACCESS_FIX
from htcondor_exporter.reading.coverage import ABSENT, MISSING, BlindSpot
from htcondor_exporter.reading.follower import Follower, FollowerState
from htcondor_exporter.reading.survey import Ending
from htcondor_exporter.reading.tail import READ_ERRORS, Tail
from htcondor_exporter.settings import config
from htcondor_exporter.storage import state

OK, NOTE, FAIL = "ok", "note", "FAIL"
_EVENT_LOG_FIX = "add `EVENT_LOG = $(LOG)/EventLog` to HTCondor's configuration and run condor_reconfig"
_HOLD_SOURCES = {
    (EVENTS,): (OK, "the event log: every hold, with its code and subcode"),
    (SCHEDD, SHADOW): (NOTE, "SchedLog and ShadowLog: every hold, but some without a code"),
    (SCHEDD,): (NOTE, "SchedLog alone: every hold, but most without a code"),
    (SHADOW,): (NOTE, "ShadowLog alone, which misses most holds on HTCondor 23.8 and later"),
    (EPOCHS,): (NOTE, "the epoch history alone, which misses the holds of jobs that were not running"),
}


class Result(NamedTuple):
    level: str
    topic: str
    seen: str
    fix: str = ""


def run(args: argparse.Namespace) -> int:
    settings = sources.discover(config.load(args))
    results = [*_logs(settings), *_site(settings), _state(settings)]
    for result in results:
        print(printable(f"{result.level:5} {result.topic:14} {result.seen}"))
        if result.fix:
            print(printable(f"{'':20} fix: {result.fix}"))
    return int(any(result.level == FAIL for result in results))


def _logs(settings: config.Config) -> Iterator[Result]:
    now = time.time()
    parser = settings.parser(now)
    follower = Follower(sources.of_host(settings), parser, FollowerState(), once=True)
    follower.refresh(now)
    if not follower.condor_logs:
        yield Result(FAIL, "log folder", survey.no_logs_problem(follower, settings.log_dir), "name it with --log-dir")
        yield from map(_result, blind_spots.never_found(follower, settings, ()))
        return
    yield Result(OK, "log folder", settings.log_dir)
    yield from _files(follower)
    yield from map(_result, blind_spots.unreadable(follower))
    endings = list(survey.endings(follower))
    survey.set_anchor(follower, endings, now)
    parser.clock.skew = zones.skew_at_end(follower, endings, thorough=True) or 0
    yield from _headers(endings, parser)
    yield from map(_result, blind_spots.of_parser(parser))
    if not parser.clock.skew:
        yield _zone(endings, parser, settings)
    yield from map(_result, blind_spots.never_found(follower, settings, blind_spots.started_daemons(endings)))
    logs = follower.condor_logs
    if ended := survey.unlogged_shadow_exit(follower):
        yield _result(blind_spots.stale_shadow_log(follower, ended))
    if source := next((needed for needed in _HOLD_SOURCES if logs.issuperset(needed)), None):
        level, seen = _HOLD_SOURCES[source]
        yield Result(level, "hold source", seen, "" if level == OK else _event_log_fix(settings))
    else:
        yield Result(OK, "hold source", f"none: no {FILE_NAMES[SCHEDD]} or {FILE_NAMES[SHADOW]}, as on an execute node")


def _event_log_fix(settings: config.Config) -> str:
    made = "HTCondor makes the file at the first job event"
    if settings.event_log:
        return f"none needed if {settings.event_log} is right: {made}"
    if isinstance(settings, config.Discovered) and settings.daemons:  # HTCondor was asked, and has none.
        return _EVENT_LOG_FIX
    return (
        f"none needed if `condor_config_val EVENT_LOG` names a file in the log folder: {made}. "
        f"If it names one elsewhere, give --event-log; if none, {_EVENT_LOG_FIX}"
    )


def _site(settings: config.Config) -> Iterator[Result]:
    own = [fault for fault in settings.faults.values() if fault.kind not in FAULTS]
    for fault in own:
        logs = ", ".join(dict.fromkeys(log for message in fault.messages for log in message.logs))
        alert = f"alert {fault.alert.name} at {fault.threshold:g} an hour" if fault.alert else "no alert"
        yield Result(OK, "site's fault", f"{fault.kind}: in {logs}; {alert}")
    if settings.faults_dir and not own:
        yield Result(NOTE, "site's fault", f"none in {settings.faults_dir}", "end each file's name in .yaml")
    for each in settings.harmless:
        yield Result(OK, "harmless", f"in {', '.join(each.logs)}: {each.pattern}")


def _result(spot: BlindSpot) -> Result:
    # A log that is not there yet must not fail the installation of a new host.
    failed = spot.serious and spot.cause not in (ABSENT, MISSING)
    return Result(FAIL if failed else NOTE, spot.topic, spot.seen, spot.fix)


def _files(follower: Follower) -> Iterator[Result]:
    for kind in sorted(follower.files):
        families = [family for family in follower.families.values() if family.kind == kind and family.paths]
        problems = [problem for f in families for path in f.paths if path not in f.errors and (problem := _try(path))]
        count = len(problems) or follower.files[kind]
        more = f" and {count - 1} more" if count > 1 else ""
        if problems:
            path, why = problems[0]
            yield Result(FAIL, kind, f"cannot read {path}: {why}{more}", blind_spots.fix_for_unreadable(why, kind))
        elif not any(family.errors for family in families):
            size = sum(family.size for family in families)
            yield Result(OK, kind, f"{Path(families[0].path).name}{more}, {size:,} bytes, readable")


def _try(path: str) -> tuple[str, str] | None:
    with contextlib.closing(Tail(path, final=False)) as tail:
        try:
            if Path(path).is_file():
                tail.peek(0, 1)
        except READ_ERRORS as error:
            return path, reason(error)
    return None


def _headers(endings: list[Ending], parser: Parser) -> Iterator[Result]:
    spots = {spot.log: spot for ending in endings if (spot := blind_spots.header(ending, parser))}
    yield from map(_result, spots.values())
    forms = {re.sub(r"\d+|[A-Z][a-z]+", "0", e.stamp): e.stamp for e in endings if e.stamp and e.kind not in spots}
    for stamp in forms.values() if not parser.clock.day_first else ():
        if at := parser.clock.parse(stamp):
            yield Result(OK, "header form", f"{stamp!r} is read as {parser.clock.format(at)}")


def _zone(endings: list[Ending], parser: Parser, settings: config.Config) -> Result:
    zone = settings.log_timezone or f"this host's ({time.strftime('%Z %z')})"
    offset = survey.offset_from_files(endings, parser)
    if offset is None:
        return Result(NOTE, "time zone", f"{zone}; not confirmed, as the files were touched after their last lines")
    if offset:
        spot = blind_spots.zone(offset, "the times at which they were written")
        return Result(FAIL, spot.topic, f"{zone}, but {spot.seen}", spot.fix)
    return Result(OK, "time zone", f"{zone}; the last lines agree with the files' times")


def _state(settings: config.Config) -> Result:
    folder = Path(settings.state_dir) if settings.state_dir else state.default_dir(settings.log_dir)
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        fix = "make it a folder that the exporter's user owns, or name another with --state-dir"
        return Result(FAIL, "state folder", f"{folder} cannot be written", fix)
    if shutil.disk_usage(nearest).free < 1_000_000:
        return Result(FAIL, "state folder", f"{folder} is on a full disk", "free some space, or change --state-dir")
    try:
        state.verify(folder)
    except FileNotFoundError:
        return Result(OK, "state folder", f"{folder} can be written; no checkpoint yet")
    except OSError as error:
        return Result(FAIL, "state folder", f"cannot read {error.filename}: {reason(error)}", ACCESS_FIX)
    except Failure as newer:
        return Result(FAIL, "state folder", f"{folder} {newer}", "upgrade, or use another --state-dir")
    except ValueError as error:
        fix = "none needed: serve sets it aside and counts the logs again"
        return Result(NOTE, "state folder", f"the checkpoint in {folder} is corrupt: {error}", fix)
    return Result(OK, "state folder", f"{folder} can be written; its checkpoint is sound")
