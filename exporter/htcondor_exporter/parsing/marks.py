"""The starts and ends of runs as each log stamps them, to compare the logs' clocks. Nothing is counted here."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, SCHEDD, SHADOW
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.patterns import lazy

_JOB = r"(?P<job>\d{1,9}\.\d{1,9})"
_MESSAGES = {
    SHADOW: rf"\({_JOB}\) \(\d+\): (?:(?P<start>Request to run on )|\*\*\*\* condor_shadow|Reporting job exit"
    r"|Job \S+ (?:terminated|is being evicted|going into Hold))",
    SCHEDD: rf"(?:(?P<start>Started shadow for job )|Shadow pid \d+ for job |Putting job "
    rf"|Job (?=\S+ put on hold)){_JOB}",
}
_BANNER = lazy(
    r"^\*\*\* (?:(SPAWN) |EPOCH )?ClusterId=(\d{1,9}) ProcId=(\d{1,9}) .{0,500} CurrentTime=(\d{9,10})\b", re.M | re.A
)
_STARTED = lazy(r"JobCurrentStartDate = (\d{9,10})\b", re.ASCII)
_TITLE = lazy(r"(\d\d\d) \((-?\d{1,18})\.(-?\d{1,18})\.", re.ASCII)
_ATTRIBUTE = lazy(r'(?<!\\)"(EventTypeNumber|Cluster|Proc)"(?:\s*:\s*|>\s*<i>)(-?\d{1,18})', re.ASCII)
_ENDING_EVENTS = (4, 5, 7, 12)


class Mark(NamedTuple):
    position: int  # Of its record.
    job: str
    is_start: bool
    stamp: str


class EventId(NamedTuple):
    start: int
    end: int
    number: int
    job: str
    stamp: str


def events(parser: Parser, text: str) -> Iterator[EventId]:
    found = list(parser.stamps(EVENTS, text))
    ends = [start for start, _ in found[1:]] + [len(text)] * bool(found)
    for (start, stamp), end in zip(found, ends, strict=True):
        if title := _TITLE.match(text, start):
            number, cluster, proc = map(int, title.groups())
        else:
            ad = dict(_ATTRIBUTE.findall(text, start, end))
            number, cluster, proc = (int(ad.get(name, -1)) for name in ("EventTypeNumber", "Cluster", "Proc"))
        yield EventId(start, end, number, f"{cluster}.{proc}", stamp)


def of(parser: Parser, kind: str, text: str) -> Iterator[Mark]:
    if kind == EVENTS:
        yield from (Mark(e.start, e.job, False, e.stamp) for e in events(parser, text) if e.number in _ENDING_EVENTS)
    elif kind == EPOCHS:
        for banner in _BANNER.finditer(text):
            start, job = max(0, text.rfind("\n*** ", 0, max(0, banner.start() - 1))), f"{banner[2]}.{banner[3]}"
            # Only from 24.9 on has a run's start a record of its own.
            if not banner[1] and (started := _STARTED.search(text, start, banner.start())):
                yield Mark(start, job, True, started[1])
            yield Mark(start, job, bool(banner[1]), banner[4])
    elif kind in _MESSAGES:
        for found in _lines(kind, parser.clock.pattern).finditer(text):
            yield Mark(found.start(), found["job"], bool(found["start"]), found[1])


@functools.cache
def _lines(kind: str, stamps: str) -> re.Pattern[str]:
    return re.compile(rf"^({stamps}) ++(?>(?:\([a-zD][^ \n]*+ )*){_MESSAGES[kind]}", re.ASCII | re.MULTILINE)
