"""Daemon logs to events."""

import functools
import re
from collections.abc import Iterator

from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.disk_messages import FULL_DISK, full_disk
from htcondor_exporter.parsing.dumps import stack_dump
from htcondor_exporter.parsing.events import Event, KnownError, Origin
from htcondor_exporter.parsing.excerpt import Excerpt, Placed, has
from htcondor_exporter.parsing.grammar import HEADER, HEADERLESS
from htcondor_exporter.parsing.rule import Fold, Rule

# A line with no header belongs to the message above it if it is indented text, an ad, a dump or an EXCEPT's end.
_CONTINUATION = re.compile(r'[\s"]|\w++ = |Caught signal |Stack dump for |.*\[0x\w+\]$|.*" at line \d')
_PANIC = "**** PANIC -- OUT OF FILE DESCRIPTORS"
_SECONDS = {f"{second:02} ": second for second in range(60)}
_UNSEEN = (None, None, 0)
_LONGEST_BANNER = 500  # From the start of its line. Any other line may quote one many times over.


@functools.lru_cache(maxsize=4096)
def writer_of(fields: str) -> tuple[str, str]:
    """The pid and the job in what a header has after its stamp."""
    pid, job, shadow_pid = grammar.TAG.match(fields).groups("")  # type: ignore[union-attr]
    return shadow_pid or pid, job


class DaemonLogParser:
    """For one excerpt."""

    def __init__(self, excerpt: Excerpt, clock: Clock) -> None:
        self._excerpt = excerpt
        self._clock = clock
        self._events: list[Event] = []
        # The last line of each routine message since the last line of evidence, and how many there were.
        self._folded: dict[object, tuple[re.Match[str], grammar.Step, int]] = {}
        self._banners = grammar.banners(excerpt.kind, Fold.NEVER)
        self._next_banner = 0  # None of those that are still to be taken starts before this.
        self._stamp = "\0"  # The last one that was read, with its space.
        self._minutes: dict[str, int] = {}  # By the start of a usual stamp, unless the hour repeats.
        self._origins: dict[str, Origin] = {}  # By header. Events share them, so no tracker may change one.

    def parse(self) -> list[Event]:
        self._look_ahead()
        # The pattern for today's default stamp alone is quicker, to compile and to run.
        position = self._parse_from(0, "")
        if position is not None:
            self._parse_from(position, self._clock.pattern)
        self._flush(len(self._excerpt.text))
        if has(self._excerpt.text, FULL_DISK):
            self._events.extend(self._full_disks())
        return self._events

    def _parse_from(self, position: int, stamps: str) -> int | None:
        """Says where it met a line whose stamp is not among `stamps`, if it did."""
        excerpt, add, folded, origins = self._excerpt, self._events.append, self._folded, self._origins
        text, kind, stream = excerpt.text, excerpt.kind, excerpt.stream
        if not stamps and not grammar.USUAL.match(text) and self._clock.stamp.match(text, 1):
            return 0
        pattern, steps, rare = grammar.for_log(kind, stamps)
        never, last = Fold.NEVER, Fold.LAST
        for match in pattern.finditer(text, position):
            step = steps.get(match.lastindex)
            if step is None:
                if match.lastindex != HEADERLESS:
                    self._rare(rare, match)
                elif not stamps and self._clock.stamp.match(match[HEADERLESS]):
                    return match.start()
                else:
                    self._headerless(match)
                continue
            build, evidence, fold, groups = step
            if fold is not never:
                key = text[match.end(HEADER) : match.end()] if fold is last else match.lastindex
                folded[key] = match, step, folded.pop(key, _UNSEEN)[2] + 1
                continue
            if evidence:
                start = match.start()
                if folded or start > self._next_banner:
                    self._flush(start)
            origin = origins.get(header := match[HEADER]) or self._origin(header)
            if origin is None:
                continue
            if evidence:
                origin = Placed(origin.at, kind, stream, origin.pid, origin.job, None, excerpt, start)
            if event := build(origin, *groups(match)) if groups else build(origin):
                add(event)
        return None

    def _rare(self, rules: grammar.RareRules, line: re.Match[str]) -> None:
        text, start, end = self._excerpt.text, line.start(), line.end(HEADER)
        found = rules.match(text, end, text[end : text.find("\n", end)])
        if found is None:
            return
        rule, match = found
        if rule.evidence:
            self._flush(start)
        origin = self._placed(line[HEADER], start, match.end() if rule.evidence else 0)
        if origin and (event := rule.build(origin, *match.groups())):
            self._events.append(event)

    def _headerless(self, match: re.Match[str]) -> None:
        line = match[HEADERLESS]
        if line.startswith("Stack dump for "):
            self._events.extend(stack_dump(self._excerpt, match.start()))
        elif line.startswith(_PANIC):
            self._panic(match.start())
        elif not _CONTINUATION.match(line):
            self._excerpt.unrecognised += 1

    def _panic(self, start: int) -> None:
        """A daemon with no file descriptor left writes this with no header, so it takes the time of the line above."""
        excerpt = self._excerpt
        above = self._line_at(excerpt.text.rfind("\n", 0, start)) if start else None
        at = above[0].at if above else excerpt.time or int(self._clock.anchor)
        origin = Origin(at, excerpt.kind, excerpt.stream, line=excerpt.line(start))
        self._events.append(KnownError(origin, "out_of_resources", detail=_PANIC))

    def _flush(self, until: int) -> None:
        if until > self._next_banner:
            text, since = self._excerpt.text, self._next_banner
            self._next_banner = len(text)
            for rule in self._banners:
                self._last_banner(rule, since, until)
                if 0 <= (at := text.find(rule.banner, until)) < self._next_banner:
                    self._next_banner = at
        if not self._folded:
            return
        for match, (build, evidence, fold, groups), times in self._folded.values():
            if origin := self._placed(match[HEADER], match.start(), match.end() if evidence else 0):
                given = groups(match) if groups else ()
                if event := build(origin, *given, times) if fold is Fold.COUNT else build(origin, *given):
                    self._events.append(event)
        self._folded.clear()

    def _origin(self, header: str) -> Origin | None:
        """For a header that has not been met yet."""
        excerpt, fields = self._excerpt, header.removeprefix(self._stamp)
        if fields == header and (minute := self._minutes.get(header[:15])) and header[15:18] in _SECONDS:
            self._stamp, excerpt.time, fields = header[:18], minute + _SECONDS[header[15:18]], header[18:]
        elif fields == header:
            stamp = self._clock.stamp.match(header)
            at = self._clock.parse(stamp[0], excerpt.time) if stamp else None
            if stamp is None or at is None:  # What happened is still known, and counts, though not when.
                excerpt.unrecognised += 1
                at = excerpt.time or int(self._clock.anchor)
                return stamp and Origin(at, excerpt.kind, excerpt.stream, *writer_of(header[stamp.end() :]))
            self._stamp, excerpt.time, fields = f"{stamp[0]} ", at, header[stamp.end() + 1 :]
            if header[14:15] == ":" and stamp.end() == 17 and self._clock.readings(stamp[0]) == (at, at):
                self._minutes[header[:15]] = at - _SECONDS.get(header[15:18], at)
        pid, job = writer_of(fields)
        origin = self._origins[header] = Origin(excerpt.time, excerpt.kind, excerpt.stream, pid, job)
        return origin

    def _placed(self, header: str, start: int, shown_until: int) -> Origin | None:
        """Of the line after the newline at `start`. With `shown_until`, it has its line."""
        origin = self._origins.get(header) or self._origin(header)
        if origin is None or not shown_until:
            return origin
        excerpt = self._excerpt
        return Placed(
            origin.at, excerpt.kind, excerpt.stream, origin.pid, origin.job, None, excerpt, start, shown_until
        )

    def _line_at(self, start: int, shown: bool = False) -> tuple[Origin, str] | None:
        """The origin and message of the line after the newline at `start`."""
        text = self._excerpt.text
        line = grammar.message("" if grammar.USUAL.match(text, start) else self._clock.pattern).match(text, start)
        origin = self._placed(text[start + 1 : line.start(1)], start, line.end() * shown) if line else None
        return (origin, line[1]) if line and origin else None

    def _look_ahead(self) -> None:
        """Takes the banners of which only a block's last matters. The lines before them are still to be timed."""
        excerpt = self._excerpt
        before = excerpt.time, excerpt.unrecognised, self._stamp
        for rule in grammar.banners(excerpt.kind, Fold.LAST):
            self._last_banner(rule, 0, len(excerpt.text))
        excerpt.time, excerpt.unrecognised, self._stamp = before
        self._origins.clear()

    def _last_banner(self, rule: Rule, start: int, end: int) -> None:
        text = self._excerpt.text
        while (at := text.rfind(rule.banner, start, end)) >= 0:
            end = text.rfind("\n", 0, at)
            line = self._line_at(end) if at - end < _LONGEST_BANNER else None
            if line and (match := grammar.compiled(rule.pattern).match(line[1])):
                self._events += filter(None, [rule.build(line[0], *match.groups())])
                return

    def _full_disks(self) -> Iterator[Event]:
        """Any message can end in strerror's words, so these are the one thing looked for mid-line."""
        text, position = self._excerpt.text, 0
        while (position := text.find(FULL_DISK, position)) >= 0:
            start = text.rfind("\n", 0, position)
            if line := self._line_at(start, shown=True):
                yield from filter(None, [full_disk(*line)])
            position = text.find("\n", position)
