"""Daemon logs to events."""

import re
from collections.abc import Iterator
from itertools import chain

from htcondor_exporter.condor.lognames import STARTER
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.dumps import stack_dumps
from htcondor_exporter.parsing.error_messages import FULL_DISK, full_disk
from htcondor_exporter.parsing.events import Event, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.grammar import MESSAGE_START
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.rule import Fold

# Any other line with no header belongs to the message above it: indented text, an ad, a dump, an EXCEPT's end.
_STRAY_LINE = re.compile(
    r'\n(?![\s"]|\w+ = |Caught signal |Stack dump for |.*\[0x\w+\]$|.*" at line \d).', re.MULTILINE
)
_UNSEEN = (None, 0)
_BANNER_RULES = [rule for rule in RULES if rule.banner]


class DaemonLogParser:
    """For one excerpt."""

    def __init__(self, excerpt: Excerpt, clock: Clock) -> None:
        self._excerpt = excerpt
        self._clock = clock
        self._header = grammar.header(clock.pattern).match
        self._stamp = ""
        self._origins: dict[str, Origin] = {}  # By header, for the current stamp. Shared, so never changed.

    def parse(self) -> list[Event]:
        excerpt, text, origins = self._excerpt, self._excerpt.text, self._origins
        pattern, steps = grammar.for_log(excerpt.kind, self._clock.pattern)
        events: list[Event] = []
        latest: dict[tuple[object, ...], tuple[re.Match[str], int]] = {}
        unfinished: dict[str, list[re.Match[str]]] = {}  # By the shadow's tag.
        flushed = 0
        last, count, if_unfinished, finish = Fold.LAST, Fold.COUNT, Fold.IF_UNFINISHED, Fold.FINISH

        def emit(match: re.Match[str], *times: int) -> None:
            build, evidence, _, groups = steps[match.lastindex]
            header = text[match.start() : match.end(MESSAGE_START)]
            if origin := origins.get(header) or self._origin(header):
                if evidence:
                    origin = self._with_line(origin, *match.span())
                if event := build(origin, *match.group(*groups)[:-2], *times):
                    events.append(event)

        def flush(until: int) -> None:
            nonlocal flushed
            if excerpt.kind == STARTER:
                events.extend(self._last_banner(flushed, until))
                flushed = until
            for match, times in latest.values():
                emit(match, *([times] if steps[match.lastindex].fold is count else []))
            for match in chain.from_iterable(unfinished.values()):
                emit(match)
            latest.clear()
            unfinished.clear()

        for match in pattern.finditer(text):
            step = steps.get(match.lastindex)
            if step is None:
                excerpt.unrecognised += len(_STRAY_LINE.findall(text, *match.span()))
                events.extend(stack_dumps(excerpt, *match.span()))
                continue
            _, evidence, fold, groups = step
            if fold is last or fold is count:
                key = (match.lastindex, match.group(*groups))
                latest[key] = match, latest.pop(key, _UNSEEN)[1] + 1
                continue
            if fold is if_unfinished or fold is finish:
                tag = text[match.start() : match.end(MESSAGE_START)].partition("(")[2]
                if fold is if_unfinished:
                    unfinished.setdefault(tag, []).append(match)
                    continue
                unfinished.pop(tag, None)
            elif evidence:
                flush(match.start())
            emit(match)
        flush(len(text))
        events.extend(self._full_disks())
        return events

    def _origin(self, header: str) -> Origin | None:
        excerpt, fields = self._excerpt, self._header(header)
        if fields is None:
            excerpt.unrecognised += 1
            return None
        stamp, pid, job, shadow_pid = fields.groups("")
        if stamp != self._stamp:
            at = self._clock.parse(stamp, excerpt.time)
            self._origins.clear()
            if at is None:
                # What happened is still known, and counts, though not when.
                excerpt.unrecognised += 1
                at = excerpt.time or int(self._clock.anchor)
                return Origin(at, excerpt.kind, excerpt.stream, shadow_pid or pid, job)
            self._stamp, excerpt.time = stamp, at
        origin = self._origins[header] = Origin(excerpt.time, excerpt.kind, excerpt.stream, shadow_pid or pid, job)
        return origin

    def _with_line(self, origin: Origin, start: int, end: int | None = None) -> Origin:
        return Origin(origin.at, origin.daemon, origin.stream, origin.pid, origin.job, self._excerpt.line(start, end))

    def _line_at(self, position: int) -> tuple[Origin, int, str] | None:
        """The origin, start and message of the line around a position."""
        text = self._excerpt.text
        start = text.rfind("\n", 0, position)
        line = grammar.message(self._clock.pattern).match(text, start)
        origin = self._origin(text[start : line.start(1)]) if line else None
        return (origin, start, line[1]) if line and origin else None

    def _last_banner(self, start: int, end: int) -> Iterator[Event]:
        for rule in _BANNER_RULES:
            position = end
            while (position := self._excerpt.text.rfind(rule.banner, start, position)) >= 0:
                line = self._line_at(position)
                if line and (match := re.match(rule.pattern, line[2], re.ASCII)):
                    yield from filter(None, [rule.build(line[0], *match.groups())])
                    break

    def _full_disks(self) -> Iterator[Event]:
        """Any message can end in strerror's words, so these are the one thing looked for mid-line."""
        text, position = self._excerpt.text, 0
        while (position := text.find(FULL_DISK, position)) >= 0:
            line = self._line_at(position)
            if line and (event := full_disk(self._with_line(*line[:2]), line[2])):
                yield event
            position = text.find("\n", position)
