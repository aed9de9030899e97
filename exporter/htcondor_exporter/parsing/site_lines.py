"""The times and messages in a file that is not HTCondor's, such as syslog or a CVMFS log."""

import re
from collections.abc import Iterator

from htcondor_exporter.parsing.clock import CTIME, ISO, MONTHS, SLASHED
from htcondor_exporter.patterns import lazy

_DAY_FIRST = rf"\d\d?[ /](?:{'|'.join(MONTHS)})[ /]\d{{4}}[ :]"
_WITH_ZONE = rf"(?:\d\d-\d\d-\d{{4}} |{_DAY_FIRST})\d\d:\d\d:\d\d(?: [A-Z]{{1,5}}(?=\])| UTC| GMT| [+-]\d\d(?:\d\d)?)?"
_DATE = rf"{ISO}|{CTIME}|{_WITH_ZONE}"
_FIRST = lazy(
    rf"(?:<\d{{1,3}}>(?:1 )?)?\[?({_DATE}|{SLASHED}|1\d{{9}}(?:\.\d{{1,9}})?(?= ))\]?[:,]? *(?:\((?:pid|fd):\d+\) )*",
    re.ASCII,
)
_LAST = lazy(rf"\[({_WITH_ZONE})\]$", re.ASCII)  # CVMFS's debug log ends each line with its time.
_FIELD = lazy(rf'(?:\[|\b(?:time|timestamp|ts)"?[=:] ?"?)({_DATE})', re.ASCII)  # JSON, logfmt and web servers.
# A zone's name is left out: CVMFS writes local time, though some versions call it UTC.
_PARTS = lazy(r"(\d\d?)[ /-](\w+)[ /-](\d{4})[ :](\S+) ?([+-]\d+|)", re.ASCII)
_NEAR = 100  # A time that is further inside a line is part of its message.
# What syslog puts between the time and the program's own words.
SYSLOG_HEADER = r"[\w.-]{1,255} [\w./@-]{1,100}(?:\[\d{1,10}\])?: "


def split(line: str) -> tuple[str, str]:
    """The line's stamp in a form that the clock reads, or "" if it has none, and its message."""
    if found := _FIRST.match(line):
        return _usual(found[1]), line[found.end() :]
    if line.endswith("]") and (found := _LAST.search(line, max(0, len(line) - 40))):
        return _usual(found[1]), line[: found.start()].rstrip()
    found = _FIELD.search(line, 0, _NEAR)
    return _usual(found[1]) if found else "", line


def stamps(text: str) -> Iterator[tuple[int, str]]:
    """The position and stamp of each line that has one."""
    position = 0
    for line in text.split("\n"):
        if stamp := split(line)[0]:
            yield position, stamp
        position += len(line) + 1


def _usual(stamp: str) -> str:
    if parts := _PARTS.match(stamp):
        first, second, year, time, zone = parts.groups()
        month, day = (MONTHS.index(second) + 1, int(first)) if second in MONTHS else (int(first), int(second))
        if month > 12:
            month, day = day, month
        return f"{year}-{month:02}-{day:02} {time}{zone and zone.ljust(5, '0')}"
    # The clock would take a date with its day first for a sign that HTCondor's own logs are misread.
    return "" if stamp[2:3] == "/" and stamp[:2] > "12" else stamp
