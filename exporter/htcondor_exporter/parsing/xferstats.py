"""XferStatsLog to events. Every line is a transfer and only the sums matter, so a block is added up at once."""

import re
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import SHADOW, STARTER
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.events import Event, Origin, Transferred
from htcondor_exporter.parsing.excerpt import Excerpt

# Only a shadow's tag ends in "):". The shadow's copy of "(peer stats from starter):" does not match.
# From 24.4 an upload's seconds are a large negative number, and only its bytes are of use.
_TRANSFER = (
    r" *+(?:\([^ ]*+ )*+(?:(?<=\)(:) )|)File Transfer (Up|Down)load: JobId: [^ ]*+ files: [^ ]*+ "
    r"bytes: (\d{1,18}) seconds: (\d{1,8}(?:\.\d+)?\b|)"
)


def transfers(excerpt: Excerpt, clock: Clock) -> Iterator[Event]:
    stamps = clock.stamp.findall(excerpt.text, max(0, len(excerpt.text) - 2000))
    at = (clock.parse(stamps[-1], excerpt.time) if stamps else None) or excerpt.time
    stamp = grammar.stamp(clock.pattern)
    found = re.findall(rf"\n(?:{stamp}{_TRANSFER}|(?!{stamp}).)", excerpt.text, re.ASCII)
    for tag, way in sorted({row[:2] for row in found}):
        rows = [row for row in found if row[1] == way and row[0] == tag]
        if way:
            origin = Origin(at, SHADOW if tag else STARTER)
            _, _, amounts, seconds = zip(*rows, strict=True)
            yield Transferred(origin, way == "Down", sum(map(int, amounts)), sum(map(float, filter(None, seconds))))
        else:
            excerpt.unrecognised += len(rows)
