"""A first look at the logs: where they end, and what to tell the operator when they cannot be used."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.condor.lognames import CORE, DAGMAN, EVENTS, SCHEDD, SHADOW, SITE
from htcondor_exporter.errors import reason
from htcondor_exporter.parsing.clock import DAY, MAX_ZONE_SECONDS, STEP_BACK_SECONDS
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.patterns import lazy
from htcondor_exporter.reading import ends, sampling, skew
from htcondor_exporter.reading.family import Family
from htcondor_exporter.reading.follower import Follower

_MAX_LOGS = 64
_ENDING_BYTES = 4096
_SCHEDD_BYTES = 256 * 1024
_SHADOW_ENDED = lazy(r" Shadow pid \d+ for job \S+ (?:exited with status|reports job exit reason) \d")
SHADOW_LAG_SECONDS = 3900  # More than the hour by which summer time can move a stamp.
TIME_FORMAT_FIX = "set --time-format to HTCondor's DEBUG_TIME_FORMAT"


def day_first_problem(stamp: str) -> str:
    return f"the date in {stamp!r} has its day first; {TIME_FORMAT_FIX}, such as '%d/%m/%y %H:%M:%S'"


class Ending(NamedTuple):
    kind: str
    path: str
    text: str
    modified: float
    stamp: str  # The last one, if any.


def endings(follower: Follower, families: Iterable[Family] | None = None) -> Iterator[Ending]:
    """The last few kilobytes of the main logs."""
    parser = follower.parser
    if families is None:
        main = [family for family in follower.main if family.paths and family.kind != SITE]
        # Beside a DAG's own logs, whose dates may have no year, only its dagman.out has one.
        if all(family.kind == EVENTS for family in main):
            main += [family for family in follower.families.values() if family.kind == DAGMAN and family.paths]
        families = (main or [*follower.families.values()])[:_MAX_LOGS]
    for family in families:
        for member in family.newest(1) if family.kind not in (CORE, SITE) else ():
            for length in (_ENDING_BYTES, 32 * _ENDING_BYTES):  # One record can be longer.
                text = parser.usual(family.kind, sampling.ending(member.path, length))
                if stamp := parser.last_stamp(family.kind, text):
                    break
            yield Ending(family.kind, member.path, text, member.modified, stamp or "")


def unlogged_shadow_exit(follower: Follower) -> int:
    """When SchedLog last showed a shadow end, if ShadowLog has nothing from that time. Otherwise 0."""
    parser = follower.parser

    def last_written(kind: str) -> int:
        found = endings(follower, [family for family in follower.main if family.kind == kind])
        return max((parser.clock.parse(ending.stamp) or 0 for ending in found if ending.stamp), default=0)

    if last_written(SCHEDD) - last_written(SHADOW) <= SHADOW_LAG_SECONDS:
        return 0
    ended = 0
    for member in (m for family in follower.main if family.kind == SCHEDD for m in family.newest(1)):
        text = parser.usual(SCHEDD, sampling.ending(member.path, _SCHEDD_BYTES))
        for found in list(_SHADOW_ENDED.finditer(text))[-1:]:
            line = text[text.rfind("\n", 0, found.start()) + 1 : found.end()]
            ended = max(ended, parser.last_time(SCHEDD, line, 0))
    # A shadow writes before the schedd does, so its log is looked at last.
    return ended if ended - last_written(SHADOW) > SHADOW_LAG_SECONDS else 0


def set_anchor(follower: Follower, found: list[Ending], now: float) -> None:
    """Tells the clock where the logs end, which decides the year of dates that have none."""
    parser, clock = follower.parser, follower.parser.clock
    modified = max((ending.modified for ending in found), default=now)
    clock.move_anchor(modified - 28 * DAY)  # No date is then later than two days after its file.
    dated, undated, doubted, fresh = list[int](), list[int](), list[int](), list[int]()
    for kind, _, text, written, stamp in found:
        if not (last := clock.parse(stamp) if stamp else None):
            continue
        end = ends.believed(parser, kind, text, 0, last, written)
        (dated if clock.has_year(stamp) else undated).append(end)
        if end != last:
            doubted.append(last)
        if abs(end - written) < STEP_BACK_SECONDS:
            fresh.append(end)
    # Two logs that end in the same future are in another zone.
    future = [at for at in (*doubted, *dated, *undated) if at > modified + STEP_BACK_SECONDS]
    dated += [at for at in doubted if sum(abs(at - other) < DAY for other in future) > 1]
    end = max(dated, default=0)
    # A quiet MasterLog can end months before the event log does.
    end = max([end, *fresh, *(at for at in undated if not end or at < end + 180 * DAY)])
    if fresh and end > max(fresh) + 2 * DAY:
        end = max(fresh)
    clock.move_anchor(end or max(doubted, default=modified))
    follower.reorder()


def offset_from_files(found: list[Ending], parser: Parser) -> float | None:
    """A log's last line was written at about its modification time, so a whole zone between them shows.

    None if the files were touched or copied later.
    """
    offsets, ahead = [], []
    for kind, _, text, modified, stamp in found:
        if stamp and not parser.clock.has_zone(stamp) and (readings := parser.clock.readings(stamp)):
            last = readings[readings[1] < modified + 120]
            end = ends.believed(parser, kind, text, 0, last, modified)
            offsets.append((end or last) - modified)
            ahead.append(end - modified)
    if any(abs(offset) < 120 for offset in offsets):
        return 0
    zones: list[float] = list(filter(None, map(skew.whole_zones, offsets)))
    return max(zones or [offset for offset in ahead if 840 <= offset < MAX_ZONE_SECONDS], default=None)


def no_logs_problem(follower: Follower, described: str) -> str:
    for folder in follower.folders:
        if folder.error and folder.source.kind != SITE:
            return f"cannot read {folder.source.folder}: {reason(folder.error)}"
        for name, error in folder.unreadable.items():
            return f"cannot read {Path(folder.source.folder, name)}: {reason(error)}"
    return f"no HTCondor logs in {described}; `condor_config_val LOG` names the folder that has them"
