"""`check`: what the exporter sees on this host, and the fix for each gap. It changes nothing."""

import argparse
import os
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.condor.lognames import CORE, EPOCHS, EVENTS, FILE_NAMES, MASTER, SCHEDD, SHADOW
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.parsing.clock import MAX_ZONE_SECONDS
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import sources
from htcondor_exporter.reading.follower import Follower, FollowerState
from htcondor_exporter.reading.survey import TIME_FORMAT_FIX, day_first_problem, no_logs_problem, set_anchor
from htcondor_exporter.settings import config
from htcondor_exporter.storage import state

OK, NOTE, FAIL = "ok", "note", "FAIL"
_ACCESS_FIX = "let the exporter's user read it, for example by adding the user to the condor group"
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
    results = [*_logs(settings), _state(settings)]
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
    if not follower.files:
        yield Result(FAIL, "log folder", no_logs_problem(follower, settings.log_dir), "name it with --log-dir")
        return
    yield Result(OK, "log folder", settings.log_dir)
    yield from _files(follower)
    set_anchor(follower, parser, now)
    endings = [ending for ending in follower.endings() if ending[0] != CORE and ending[1].strip()]
    yield from _headers(endings, parser)
    yield _zone(endings, parser, settings)
    logs = set(follower.files)
    if MASTER not in logs:
        fix = "point --log-dir at the folder that `condor_config_val MASTER_LOG` names"
        yield Result(NOTE, "daemons", "no MasterLog, so crashes cannot be seen", fix)
    if settings.event_log and EVENTS not in logs:
        fix = "check the path; HTCondor makes the file at the first job event"
        yield Result(NOTE, "event log", f"{settings.event_log} is not there", fix)
    if EPOCHS not in logs and logs & {SCHEDD, SHADOW}:
        yield _no_epoch_history(settings.epoch_history)
    if source := next((needed for needed in _HOLD_SOURCES if logs.issuperset(needed)), None):
        level, seen = _HOLD_SOURCES[source]
        fix = f"{_EVENT_LOG_FIX}; if it is on already but elsewhere, give --event-log"
        yield Result(level, "hold source", seen, "" if level == OK else fix)
    else:
        yield Result(OK, "hold source", f"none: no {FILE_NAMES[SCHEDD]} or {FILE_NAMES[SHADOW]}, as on an execute node")


def _no_epoch_history(path: str) -> Result:
    cost = "so runs have no cores, and some no owner, endpoint or reason"
    if not path:
        fix = "give --epoch-history; before HTCondor 23.10, first set `JOB_EPOCH_HISTORY = $(SPOOL)/epoch_history`"
        return Result(NOTE, "epoch history", f"none, {cost}", fix)
    try:
        os.scandir(Path(path).parent).close()
    except PermissionError as error:
        return Result(FAIL, "epoch history", f"cannot read {Path(path).parent}: {reason(error)}", _ACCESS_FIX)
    except OSError:
        pass
    fix = "check the path with `condor_config_val JOB_EPOCH_HISTORY`; HTCondor makes the file at the first run"
    return Result(NOTE, "epoch history", f"{path} is not there, {cost}", fix)


def _files(follower: Follower) -> Iterator[Result]:
    for kind in sorted(follower.files):
        paths = sorted(path for f in follower.families.values() if f.kind == kind for path in f.paths)
        size, problems = 0, []
        for path in paths:
            try:
                if Path(path).is_file() or not Path(path).exists():
                    with Path(path).open("rb") as file:
                        size += file.seek(0, os.SEEK_END)
            except OSError as error:
                problems.append(f"cannot read {path}: {reason(error)}")
        more = f" and {len(problems or paths) - 1} more" if len(problems or paths) > 1 else ""
        if problems:
            yield Result(FAIL, kind, problems[0] + more, _ACCESS_FIX)
        else:
            yield Result(OK, kind, f"{Path(paths[0]).name}{more}, {size:,} bytes, readable")


def _headers(endings: list[tuple[str, str, float]], parser: Parser) -> Iterator[Result]:
    forms: dict[str, str] = {}
    for kind in sorted({kind for kind, _, _ in endings}):
        stamps = [stamp for log, text, _ in endings if log == kind and (stamp := parser.last_stamp(kind, text))]
        if not stamps:
            yield Result(FAIL, "header form", f"no time is recognised at the end of the {kind} log", TIME_FORMAT_FIX)
        for stamp in stamps:
            forms.setdefault(re.sub(r"\d+|[A-Z][a-z]+", "0", stamp), stamp)
    if parser.clock.day_first:
        yield Result(FAIL, "header form", "dates are not month first", day_first_problem(parser.clock.day_first))
        return
    for stamp in forms.values():
        if at := parser.clock.parse(stamp):
            yield Result(OK, "header form", f"{stamp!r} is read as {parser.clock.format(at)}")


def _zone(endings: list[tuple[str, str, float]], parser: Parser, settings: config.Config) -> Result:
    """A log's last line was written at about its modification time, so a whole zone between them shows."""
    zone = settings.log_timezone or f"this host's ({time.strftime('%Z %z')})"
    offsets = [at - modified for kind, text, modified in endings if (at := parser.last_time(kind, text, 0))]
    if any(abs(offset) < 120 for offset in offsets):
        return Result(OK, "time zone", f"{zone}; the last lines agree with the files' times")
    zoned = [offset for offset in offsets if abs(offset) < MAX_ZONE_SECONDS and (offset + 5) % 900 < 10]
    if zoned or any(offset > 0 for offset in offsets):
        seen = f"{zone}, but the last lines are {max(zoned or offsets) / 3600:+.1f} h from the files' times"
        return Result(FAIL, "time zone", seen, "set --log-timezone to the zone that HTCondor runs in")
    return Result(NOTE, "time zone", f"{zone}; not confirmed, as the files were touched after their last lines")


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
        return Result(FAIL, "state folder", f"cannot read {error.filename}: {reason(error)}", _ACCESS_FIX)
    except Failure as newer:
        return Result(FAIL, "state folder", f"{folder} {newer}", "upgrade, or use another --state-dir")
    except ValueError as error:
        fix = "none needed: serve sets it aside and counts the logs again"
        return Result(NOTE, "state folder", f"the checkpoint in {folder} is corrupt: {error}", fix)
    return Result(OK, "state folder", f"{folder} can be written; its checkpoint is sound")
