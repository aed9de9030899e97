"""XferStatsLog to events. Every line is a transfer and only the sums matter, so a block is added up at once."""

from collections import Counter
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import SHADOW, STARTER
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.events import Event, Origin, Transferred
from htcondor_exporter.parsing.excerpt import Excerpt

# Only a shadow's tag ends in "):". The shadow's copy of "(peer stats from starter):" does not match.
# From 24.4 an upload's seconds are a large negative number, and only its bytes are of use.
_TRANSFER = (
    r"(?:\([^ ]*+ (?:\([^ ]*+ |)(?=F)| *+(?>(?:\([^ ]*+ )*))(?:(?<=\)(:) )|)File Transfer ([UD])[^ ]*+ JobId: [^ ]*+ "
    r"files: [^ ]*+ bytes: (\d{1,18}+) seconds: (\d{1,8}+(?:\.\d++|)\b|)"
)


def transfers(excerpt: Excerpt, clock: Clock) -> Iterator[Event]:
    text = excerpt.text
    stamps = clock.stamp.findall(text, max(0, len(text) - 2000))
    at = (clock.parse(stamps[-1], excerpt.time) if stamps else None) or excerpt.time
    found = _rows(text, "")
    if ("", "", "", "") in found:
        found = _rows(text, clock.pattern)
    excerpt.unrecognised += found.pop(("", "", "", ""), 0)
    for tag, way in sorted({row[:2] for row in found}):
        rows = [(int(row[2]), float(row[3] or 0), n) for row, n in found.items() if row[1] == way and row[0] == tag]
        amount, seconds = sum(size * n for size, _, n in rows), sum(length * n for _, length, n in rows)
        yield Transferred(Origin(at, SHADOW if tag else STARTER), way == "D", amount, seconds)


def _rows(text: str, stamps: str) -> Counter[tuple[str, ...]]:
    """A line with no header gives an empty row."""
    stamp = grammar.stamp(stamps)
    return Counter(grammar.compiled(rf"\n(?:{stamp}{_TRANSFER}|(?!{stamp}).)").findall(text))
