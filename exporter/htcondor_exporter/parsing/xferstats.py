"""XferStatsLog to events. Every line is a transfer and mostly the sums matter, so a block is added up at once."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import SHADOW, STARTER
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import DAY, Clock
from htcondor_exporter.parsing.events import Event, Origin, Transferred
from htcondor_exporter.parsing.excerpt import Excerpt, Placed
from htcondor_exporter.parsing.queue_events import TransferWasSlow
from htcondor_exporter.parsing.slow_transfers import SLOW_SECONDS, is_slow

# Only a shadow's tag ends in "):". The shadow's copy of "(peer stats from starter):" does not match.
# From 24.4 an upload's seconds are a large negative number: 0 less the time at which it began.
_TRANSFER = (
    r"(?:\([^ ]*+ (?:\([^ ]*+ |)(?=F)| *+(?>(?:\([^ ]*+ )*))(?:(?<=\)(:) )|)File Transfer ([UD])[^ ]*+ JobId: [^ ]*+ "
    r"files: [^ ]*+ bytes: (\d{1,18}+) seconds: (\d{1,8}+(?:\.\d++|)\b|-\d{10}+\b|)"
)
_NO_HEADER = ("",) * 5
_ZONE_STEP, _BRIEF_SECONDS = 900, 60


def transfers(excerpt: Excerpt, clock: Clock) -> Iterator[Event]:
    text = excerpt.text
    stamps = clock.stamp.findall(text, max(0, len(text) - 2000))
    at = (clock.parse(stamps[-1], excerpt.time) if stamps else None) or excerpt.time
    found = _rows(text, form := "")
    if _NO_HEADER in found:
        found = _rows(text, form := clock.pattern)
    excerpt.unrecognised += found.pop(_NO_HEADER, 0)
    time_of = functools.cache(lambda stamp: clock.parse(stamp.rstrip(), at) or 0)
    sums: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0])
    slow = {}
    for row, count in found.items():
        stamp, tag, way, size, length = row
        seconds = _since(time_of(stamp) - clock.skew + int(length)) if length[:1] == "-" else float(length or 0)
        own = sums[tag, way]
        own[0] += int(size) * count
        own[1] += seconds * count
        if seconds >= SLOW_SECONDS and (way == "U") == bool(tag) and is_slow(seconds, int(size)):
            slow[row] = int(seconds)
    for (tag, way), (amount, seconds) in sorted(sums.items()):
        yield Transferred(Origin(at, SHADOW if tag else STARTER), way == "D", int(amount), seconds)
    for line in _pattern(form).finditer(text) if slow else ():
        if took := slow.get(line.groups("")):
            job = line[0].partition("JobId: ")[2].partition(" ")[0]
            origin = Placed(
                time_of(line[1]) or at, SHADOW if line[2] else STARTER, "", "", job, None, excerpt, line.start()
            )
            # A shadow's bytes leave out what a plugin fetched.
            yield TransferWasSlow(origin, took, None if line[2] else int(line[4]))


def _since(seconds: int) -> int:
    """A whole number of quarter hours, and a moment more, is the logs' time zone being another than we assume."""
    rest = seconds % _ZONE_STEP
    if 0 <= seconds < DAY and rest > _BRIEF_SECONDS:
        return seconds
    return rest if rest <= _BRIEF_SECONDS and abs(seconds) < DAY else 0


def _pattern(stamps: str) -> re.Pattern[str]:
    stamp = grammar.stamp(stamps)
    return grammar.compiled(rf"\n(?:({stamp}){_TRANSFER}|(?!{stamp}).)")


def _rows(text: str, stamps: str) -> Counter[tuple[str, ...]]:
    """A line with no header gives an empty row."""
    return Counter(_pattern(stamps).findall(text))
