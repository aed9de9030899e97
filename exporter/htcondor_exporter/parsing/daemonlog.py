"""Daemon logs to events."""

import re
from collections.abc import Iterator

from htcondor_exporter.events import Event, KnownError, Origin
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.dumps import stack_dumps
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.messages import FULL_DISK, QUOTES_USER

# Any other line with no header belongs to the message above it: indented text, a dump, an EXCEPT's end.
_STRAY_LINE = re.compile(r'\n(?![\s"]|Caught signal |Stack dump for |.*\[0x\w+\]$|.*" at line \d).', re.MULTILINE)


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
        waiting: dict[tuple[object, ...], tuple[re.Match[str], int]] = {}

        def emit(match: re.Match[str], *count: int) -> None:
            rule, groups = steps[match.lastindex]
            header = text[match.start() : match.end(grammar.MESSAGE_START)]
            if not (origin := origins.get(header) or self._origin(header)):
                return
            if rule.evidence:
                origin = self._with_line(origin, *match.span())
            if event := rule.build(origin, *match.group(*groups)[:-2], *count):
                events.append(event)

        def flush() -> None:
            for match, count in waiting.values():
                emit(match, *([count] if steps[match.lastindex].rule.counted else []))
            waiting.clear()

        for match in pattern.finditer(text):
            step = steps.get(match.lastindex)
            if step is None:
                excerpt.unrecognised += len(_STRAY_LINE.findall(text, *match.span()))
                events.extend(stack_dumps(excerpt, *match.span()))
            elif step.rule.last_wins:
                key = (match.lastindex, match.group(*step.groups))
                waiting[key] = match, waiting.pop(key, (match, 0))[1] + 1
            else:
                if waiting and step.rule.evidence:
                    flush()
                emit(match)
        flush()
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

    def _full_disks(self) -> Iterator[Event]:
        """Any message can end in strerror's words, so these are the one thing looked for mid-line."""
        text = self._excerpt.text
        for needle in FULL_DISK:
            position = text.find(needle)
            while position >= 0:
                start = text.rfind("\n", 0, position)
                line = grammar.message(self._clock.pattern).match(text, start)
                if line and not QUOTES_USER.match(line[1]) and (origin := self._origin(text[start : line.start(1)])):
                    yield KnownError(self._with_line(origin, start), "disk_full")
                position = text.find(needle, text.find("\n", position))
