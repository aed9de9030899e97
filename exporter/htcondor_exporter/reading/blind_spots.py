"""Finds what the exporter cannot see, and words the fix for each."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from htcondor_exporter.condor import lognames
from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, FILE_NAMES, LOG_SETTINGS, MASTER, SCHEDD, SHADOW, SITE
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import reason
from htcondor_exporter.parsing import headers
from htcondor_exporter.parsing.clock import DAY
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import coverage, sources, survey
from htcondor_exporter.reading.coverage import BlindSpot, LogFiles
from htcondor_exporter.reading.family import Family
from htcondor_exporter.reading.follower import FOLDER, Follower
from htcondor_exporter.reading.survey import TIME_FORMAT_FIX, Ending
from htcondor_exporter.settings.config import Config, Discovered

ACCESS_FIX = "let the exporter's user read it, for example by adding the user to the condor group"
ZONE_FIX = "set --log-timezone to the zone that HTCondor runs in"
MAX_LISTED = 300
_ROTATION_SECONDS = 1.5  # HTCondor has no file under the live name for an instant.
_RECREATION_SECONDS = 150


def files(follower: Follower) -> tuple[LogFiles, ...]:
    main = {family.key for family in follower.main}
    others = (family for family in follower.families.values() if family.key not in main)
    present = (family for group in (follower.main, others) for family in group if family.paths)
    failed = {f.source.folder: f"its folder cannot be read: {reason(f.error)}" for f in follower.folders if f.error}

    def problem(family: Family) -> str:
        return failed.get(os.path.dirname(family.path)) or min(family.errors.values(), default="")

    return tuple(
        LogFiles(f.kind, printable(f.path), len(f.paths), f.size, f.behind, f.state.time, problem(f))
        for f in islice(present, MAX_LISTED)
    )


def fix_for_unreadable(why: str, kind: str) -> str:
    if "denied" in why:
        return "let the exporter's user read it; `ls -l` shows its group" if kind == SITE else ACCESS_FIX
    folder = kind == FOLDER
    return "check that it is there, and mounted" if folder else "repair it, or move it out of the folder if it is old"


def unreadable(follower: Follower) -> Iterator[BlindSpot]:
    for kind, path, why in islice(follower.unreadable(), MAX_LISTED):
        fix = fix_for_unreadable(why, kind)
        yield BlindSpot(kind, coverage.UNREADABLE, printable(f"cannot read {path}: {why}"), fix)
    yield from _missing_site_files(follower)


def _missing_site_files(follower: Follower) -> Iterator[BlindSpot]:
    """One that was rotated and is not yet written again is not missing."""
    if not follower.site_files or follower.folders[0].error:
        return
    families = (f for f in follower.main if f.kind == SITE and (f.errors or f.heartbeat or f.newest(1)))
    there = {f.key.partition("/")[2] for f in families if f.paths and (f.errors or not f.state.vanished)}
    denied = {path for _, path, _ in follower.unreadable()}
    for file in follower.site_files:
        if file not in there and os.path.dirname(file) not in denied:
            path = os.path.join(follower.folders[0].source.folder, file)
            seen = printable(f"{path} is not a file here, so the site's faults that read it cannot be seen")
            yield BlindSpot(SITE, coverage.MISSING, seen, "correct `log` in the fault's file, or take it off this host")


def stale_shadow_log(follower: Follower, ended: int) -> BlindSpot:
    """`ended` is when SchedLog showed a shadow end."""
    state = "has nothing of them" if follower.files[SHADOW] else "is not there"
    seen = f"SchedLog shows jobs ending at {follower.parser.clock.format(ended)}, but ShadowLog {state}"
    fix = "`condor_config_val SHADOW_LOG` names the file; link it into the log folder, or let the shadows write to it"
    return BlindSpot(SHADOW, coverage.ABSENT, f"{seen}, so why runs fail cannot be seen", fix)


def lost(follower: Follower, now: float) -> Iterator[BlindSpot]:
    """Logs that were there, and lines that were."""
    for family in follower.main if not follower.folders[0].error else ():
        state, name = family.state, FILE_NAMES.get(family.kind, family.key.removeprefix(f"{SITE}/"))
        if state.gap and now - state.gap < DAY:
            fix = "keep rotated files in the log folder, and enough of them (`MAX_NUM_<SUBSYS>_LOG`)"
            fix = "keep rotated files beside it, and enough of them" if family.kind == SITE else fix
            seen = f"a generation of {name} went away before it was read to its end"
            yield BlindSpot(family.kind, coverage.GAP, seen, fix, at=state.gap)
        # A renamed log is made again at the next write. Only the master's is needed before that, for its heartbeat.
        wait = _ROTATION_SECONDS if state.vanished else _RECREATION_SECONDS if family.kind == MASTER else DAY
        # A daemon can be taken off a host for good, and its log with it.
        if (
            state.gone
            and family.kind in FILE_NAMES
            and now - state.gone > wait
            and (family.kind == MASTER or now - state.gone < DAY)
        ):
            fix = "if HTCondor still writes to the deleted file, `condor_reconfig` makes it open a new one"
            yield BlindSpot(family.kind, coverage.MISSING, f"{name} was there, and is gone", fix, at=state.gone)


def never_found(follower: Follower, config: Config, started: Iterable[str]) -> Iterator[BlindSpot]:
    """Logs that should be there. `started` are the daemons that MasterLog tells of."""
    if follower.folders[0].error:
        return
    known = config if isinstance(config, Discovered) else Discovered(given=config)
    logs, named = follower.condor_logs, sources.named_files(config)
    if known.problem:
        seen = f"{known.problem}, so logs outside {config.log_dir} may be missed"
        fix = "run `condor_config_val LOG` as the exporter's user; if it is slow, so is this host's DNS"
        yield BlindSpot(FOLDER, coverage.CONFIG, printable(seen), fix)
    unreadable = {kind for kind, _, _ in follower.unreadable()}
    for kind, path in sources.named_files(known.given or config).items():
        if kind not in logs | unreadable:
            flag, setting = sources.NAMED_BY[kind]
            fix = f"correct {flag}; `condor_config_val {setting}` names the file, which the first job makes"
            yield BlindSpot(kind, coverage.MISSING, printable(f"{path} is not there"), fix)
    # A MasterLog on its own was copied, and says nothing about this folder.
    expected = {MASTER, *known.daemons, *(started if len(logs) > 1 and not known.daemons else ())}
    expected |= {SHADOW} & known.unwritten.keys() if SCHEDD in expected else set()
    for kind in sorted(expected & LOG_SETTINGS.keys()):
        cost = "crashes" if kind == MASTER else f"the {kind.replace('_', ' ')}"
        if kind in known.unwritten:
            seen = f"HTCondor writes no {FILE_NAMES[kind]}, so {cost} cannot be seen"
            yield BlindSpot(kind, coverage.ABSENT, seen, f"take `{known.unwritten[kind]}` out of its configuration")
        elif kind not in logs | unreadable and not (kind in follower.families and follower.families[kind].state.named):
            seen = f"no {named.get(kind, FILE_NAMES[kind])}, so {cost} cannot be seen"
            fix = (
                f"`condor_config_val {LOG_SETTINGS[kind]}` names the file; correct --log-dir, or link the file into it"
            )
            yield BlindSpot(kind, coverage.ABSENT, printable(seen), fix)
    if EPOCHS not in logs | unreadable and logs & {SCHEDD, SHADOW} and not (known.given or config).epoch_history:
        yield _no_epoch_history(config.epoch_history)


def _no_epoch_history(path: str) -> BlindSpot:
    cost = "so runs have no cores, and some no owner, endpoint or reason"
    if path:
        fix = "none needed if no job has run yet: HTCondor makes the file at the first run"
        return BlindSpot(EPOCHS, coverage.OFF, printable(f"{path} is not there, {cost}"), fix, serious=False)
    fix = "give --epoch-history; before HTCondor 23.10, first set `JOB_EPOCH_HISTORY = $(SPOOL)/epoch_history`"
    return BlindSpot(EPOCHS, coverage.OFF, f"there is no epoch history, {cost}", fix, serious=False)


def started_daemons(endings: Iterable[Ending]) -> set[str]:
    return {daemon for e in endings if e.kind == MASTER for daemon in lognames.started_daemons(e.text)}


def header(ending: Ending, parser: Parser) -> BlindSpot | None:
    kind, name = ending.kind, FILE_NAMES.get(ending.kind, f"the {ending.kind} log")
    if kind in (EVENTS, EPOCHS):
        if ending.stamp or ending.text.count("\n") < 2000 * (kind == EPOCHS) + 50:
            return None  # Its first record may not be whole yet.
        flag, setting = sources.NAMED_BY[kind]
        fix = f"give {flag} the file that `condor_config_val {setting}` names"
        return BlindSpot(kind, coverage.HEADER, printable(f"no record is recognised in {ending.path}"), fix)
    if headers.is_unknown(ending.text, parser.clock):
        return BlindSpot(kind, coverage.HEADER, f"no time is recognised at the end of {name}", TIME_FORMAT_FIX)
    if headers.is_half_known(ending.text, parser.clock):
        seen = f"the lines of {name} have something unknown between their time and their message"
        return BlindSpot(kind, coverage.HEADER, seen, TIME_FORMAT_FIX)
    if os.path.basename(ending.path).lower().startswith(("syslog", "messages", "daemon.log")) and kind in LOG_SETTINGS:
        seen = f"{ending.path} is read as {name}, so the lines of other daemons in it are missed"
        return BlindSpot(kind, coverage.HEADER, printable(seen), "give each daemon its own file, as HTCondor does")
    return None


def zone(offset: float, evidence: str) -> BlindSpot:
    return BlindSpot(FOLDER, coverage.ZONE, f"the logs' times are {offset / 3600:+.3g} h from {evidence}", ZONE_FIX)


def of_parser(parser: Parser) -> Iterator[BlindSpot]:
    clock = parser.clock
    if clock.day_first:
        yield BlindSpot(FOLDER, coverage.HEADER, "dates are not month first", survey.day_first_problem(clock.day_first))
    if clock.skew:
        # The counts are right, since true times are moved beside the others. When things happened is not.
        yield zone(clock.skew, "the true times of the same runs")
    if clock.guessed_zone:
        seen = (
            f"the logs are in another zone and span a change of summer time; read as {clock.guessed_zone}, which fits"
        )
        yield BlindSpot(FOLDER, coverage.ZONE, seen, ZONE_FIX)
    for own in (*parser.own, *parser.site.patterns):
        if own.is_losing_lines:
            seen = f"the pattern of {own.name} is too slow, and {own.skipped:,} lines were not counted with it"
            fix = r"anchor it with ^ or \b, and avoid a repeat inside a repeat, such as `(\w+\s*)+`"
            yield BlindSpot(own.log, coverage.PATTERN, seen, fix)
