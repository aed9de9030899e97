"""Takes a mail or a ticket apart into the logs that it quotes."""

import re
from collections import defaultdict
from dataclasses import dataclass

from htcondor_exporter.condor.lognames import CORE, EVENTS, OTHER, kind_by_message, kind_by_name
from htcondor_exporter.parsing.clock import Clock

_QUOTE = re.compile(r"(?: *(?:>|&gt;|\|) ?)*")
_GREP_PREFIX = re.compile(r"(?:\S*[\\/])?(\w+Log[\w.]*)[:-](?:\d+[:-])? ?")
_LOG_NAME = re.compile(r"\b\w+Log\b", re.IGNORECASE)
_RECORD_START = re.compile(r"\d{3} \(-?\d+\.-?\d+\.-?\d+\) \d|<c>|\{$")
_RECORD_END = re.compile(r"(?:\.\.\.|\u2026|\})$|.*</c>$")
_BELONGS_ABOVE = re.compile(r'Caught signal |Stack dump for |.*\[0x\w+\]$|" at line \d+ in file \S')
_PROSE = re.compile(r"[A-Z][a-z']*,? [a-zI]|[A-Z][a-z]+[,.!]?$|.*\?$|[\w.]+:$|[-=`~]{2}")
_WRAP_COLUMNS = range(64, 101)


@dataclass
class _Line:
    number: int
    text: str
    kind: str | None
    stretch: int  # Lines with no prose between them share it.
    hint: str | None = None


def split(text: str, clock: Clock) -> dict[str, str]:
    """Each kind of log's lines, at the line numbers that they have in `text`."""
    logs: dict[str, list[str]] = defaultdict(list)
    lines = _log_lines(text, clock)
    _fill_in_kinds(lines)
    for line in lines:
        kept = logs[line.kind or OTHER]
        kept.extend([""] * (line.number - len(kept)))
        kept.append(line.text)
    return {kind: "\n".join(kept) + "\n" for kind, kept in logs.items()}


def _log_lines(text: str, clock: Clock) -> list[_Line]:
    lines: list[_Line] = []
    depths: dict[str, int] = {}
    inside: str | None = None  # A kind of record that goes on over several lines.
    hint, stretch, repeated, above = None, 0, False, (0, 0)
    for number, raw in enumerate(text.split("\n")):
        quote = _QUOTE.match(raw)
        prefix = quote[0] if quote else ""
        depth, body = len(prefix.replace(" ", "")), raw[len(prefix) :].rstrip()
        bare = body.strip()
        if grep := _GREP_PREFIX.match(bare):
            hint, bare, stretch = kind_by_name(grep[1]), bare[grep.end() :], stretch + 1
        stamped = clock.stamp.match(bare)
        (width, depth_above), above = above, (0, 0)
        if stamped or _RECORD_START.match(bare) or bare.startswith("Exception code: "):
            inside = None if stamped else CORE if bare.startswith("Exception") else EVENTS
            # A reply quotes what it answers, so a line seen at another depth is the same line again.
            repeated = len(bare) > 20 and depths.setdefault(bare, depth) != depth
            line = _Line(number, bare, inside or kind_by_message(bare), stretch, hint)
            above = (len(raw.rstrip()), depth) if stamped else above
        elif inside and (bare or inside == CORE):
            ends = inside == EVENTS and _RECORD_END.match(bare) and not (bare == "}" and body.startswith("  "))
            line = _Line(number, bare if ends or inside == CORE else f"\t{bare}", inside, stretch)
            inside = None if ends else inside
        elif lines and _BELONGS_ABOVE.match(bare):
            line = _Line(number, bare, None, lines[-1].stretch, hint)
        elif bare and depth == depth_above and _is_wrapped(width, bare):
            if not repeated:
                lines[-1].text += f" {bare}"
                lines[-1].kind = kind_by_message(lines[-1].text)
            above = len(raw.rstrip()), depth
            continue
        else:
            if bare:
                names = [kind for name in _LOG_NAME.findall(bare) if (kind := kind_by_name(name))]
                hint, stretch, repeated = names[-1] if names else hint, stretch + 1, False
            continue
        if not repeated:
            lines.append(line)
    return lines


def _is_wrapped(width: int, rest: str) -> bool:
    """Whether a mail program moved `rest` down from a line of that width."""
    would_not_fit = width + 1 + len(rest.split()[0]) > _WRAP_COLUMNS.start
    return 0 < width < _WRAP_COLUMNS.stop and would_not_fit and not _PROSE.match(rest)


def _fill_in_kinds(lines: list[_Line]) -> None:
    """A line that any daemon could write goes with its neighbours, or else with the log that the prose named."""
    for ordered in (lines, lines[::-1]):
        known: _Line | None = None
        for line in ordered:
            if line.kind is None and known and known.stretch == line.stretch:
                line.kind = known.kind
            known = line if line.kind not in (None, EVENTS, CORE) else None
    previous = None
    for line in lines:
        if line.kind is None:
            line.kind = line.hint if line.hint != EVENTS and line.hint else previous
        if line.kind not in (EVENTS, CORE):
            previous = line.kind
