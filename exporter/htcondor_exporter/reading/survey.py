"""A first look at the logs: where they end, and what to tell the operator when they cannot be used."""

from pathlib import Path

from htcondor_exporter.errors import reason
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading.follower import Follower

TIME_FORMAT_FIX = "set --time-format to HTCondor's DEBUG_TIME_FORMAT"


def day_first_problem(stamp: str) -> str:
    return f"the date in {stamp!r} has its day first; {TIME_FORMAT_FIX}, such as '%d/%m/%y %H:%M:%S'"


def set_anchor(follower: Follower, parser: Parser, now: float) -> None:
    """Tells the clock where the logs end, which decides the year of dates that have none."""
    endings = list(follower.endings())
    stamps = filter(None, (parser.last_stamp(kind, text) for kind, text, _ in endings))
    parser.clock.set_anchor(stamps, max((modified for _, _, modified in endings), default=now))
    for family in follower.families.values():
        family.reorder()


def no_logs_problem(follower: Follower, described: str) -> str:
    for folder in follower.folders:
        if folder.error:
            return f"cannot read {folder.source.folder}: {reason(folder.error)}"
        for name, error in folder.unreadable.items():
            return f"cannot read {Path(folder.source.folder, name)}: {reason(error)}"
    return f"no HTCondor logs in {described}; `condor_config_val LOG` names the folder that has them"
