"""Daemon logs to events."""

import re
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import STARTER
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.disk_messages import FULL_DISK, full_disk
from htcondor_exporter.parsing.dumps import stack_dumps
from htcondor_exporter.parsing.events import Event, Origin
from htcondor_exporter.parsing.excerpt import Excerpt, Placed
from htcondor_exporter.parsing.grammar import HEADERLESS, MESSAGE_START, USUAL_LENGTH
from htcondor_exporter.parsing.rule import Fold

# A line with no header belongs to the message above it if it is indented text, an ad, a dump or an EXCEPT's end.
_CONTINUATION = re.compile(r'[\s"]|\w++ = |Caught signal |Stack dump for |.*\[0x\w+\]$|.*" at line \d')
_LONGEST_BANNER = 500  # From the start of its line. Any other line may quote one many times over.


class DaemonLogParser:
    """For one excerpt."""

    def __init__(self, excerpt: Excerpt, clock: Clock) -> None:
        self._excerpt = excerpt
        self._clock = clock
        self._events: list[Event] = []
        # The last line of each routine message since the last line of evidence, and how many there were.
        self._folded: dict[tuple[object, ...], tuple[re.Match[str], grammar.Step, int]] = {}
        self._flushed = 0
        self._stamp = "\0"
        self._tags: dict[str, tuple[str, str]] = {}

    def parse(self) -> list[Event]:
        self._events.extend(self._last_banners(0, len(self._excerpt.text), Fold.LAST))
        # The pattern for today's default stamp alone is quicker, to compile and to run.
        position = self._parse_from(0, "")
        if position is not None:
            self._parse_from(position, self._clock.pattern)
        self._flush(len(self._excerpt.text))
        self._events.extend(self._full_disks())
        return self._events

    def _parse_from(self, position: int, stamps: str) -> int | None:
        """Says where it met a line whose stamp is not among `stamps`, if it did."""
        excerpt, add, folded = self._excerpt, self._events.append, self._folded
        text, kind, stream, tags = excerpt.text, excerpt.kind, excerpt.stream, self._tags
        if not stamps and not grammar.USUAL.match(text) and self._clock.stamp.match(text, 1):
            return 0
        pattern, steps, rare = grammar.for_log(kind, stamps)
        never, usual = Fold.NEVER, not stamps
        for match in pattern.finditer(text, position):
            step = steps.get(match.lastindex)
            if step is None:
                if match.lastindex != HEADERLESS:
                    self._rare(rare, match.start(), match.end(MESSAGE_START))
                elif not stamps and self._clock.stamp.match(match[HEADERLESS]):
                    return match.start()
                else:
                    self._headerless(match)
                continue
            build, evidence, fold, groups = step
            if fold is not never:
                key = (match.lastindex, groups and groups(match))
                folded[key] = match, step, folded.pop(key)[2] + 1 if key in folded else 1
                continue
            start, end = match.start(), match.end(MESSAGE_START)
            if evidence:
                if folded or kind == STARTER:
                    self._flush(start)
                origin = self._origin(start, end, match.end())
            # Most lines have the stamp of the last one that matched, and the tag of an earlier one.
            elif usual and text.startswith(self._stamp, start) and (tag := tags.get(text[start + USUAL_LENGTH : end])):
                origin = Origin(excerpt.time, kind, stream, tag[0], tag[1])
            else:
                origin = self._origin(start, end)
            if origin is None:
                continue
            if event := build(origin, *groups(match)) if groups else build(origin):
                add(event)
        return None

    def _rare(self, rules: grammar.RareRules, start: int, end: int) -> None:
        text = self._excerpt.text
        found = rules.match(text, end, text[end : text.find("\n", end)])
        if found is None:
            return
        rule, match = found
        if rule.evidence:
            self._flush(start)
        origin = self._origin(start, end, match.end() if rule.evidence else 0)
        if origin and (event := rule.build(origin, *match.groups())):
            self._events.append(event)

    def _headerless(self, match: re.Match[str]) -> None:
        line, text = match[HEADERLESS], self._excerpt.text
        if line.startswith("Stack dump for "):
            following = text.find("\nStack dump for ", match.end())
            self._events.extend(stack_dumps(self._excerpt, match.start(), following if following > 0 else len(text)))
        elif not _CONTINUATION.match(line):
            self._excerpt.unrecognised += 1

    def _flush(self, until: int) -> None:
        if self._excerpt.kind == STARTER:
            self._events.extend(self._last_banners(self._flushed, until, Fold.NEVER))
            self._flushed = until
        for match, step, times in self._folded.values():
            if origin := self._origin(match.start(), match.end(MESSAGE_START), match.end() if step.evidence else 0):
                groups = step.groups(match) if step.groups else ()
                if event := step.build(origin, *groups, *[times] * (step.fold is Fold.COUNT)):
                    self._events.append(event)
        self._folded.clear()

    def _origin(self, start: int, end: int, shown_until: int = 0) -> Origin | None:
        """From the header between the newline at `start` and `end`. With `shown_until`, it has its line."""
        excerpt, known = self._excerpt, self._stamp
        text, at, fields_start = excerpt.text, excerpt.time, start + len(known)
        if not (text.startswith(known, start) and text[fields_start] == " "):
            stamp = self._clock.stamp.match(text, start + 1)
            parsed = self._clock.parse(stamp[0], at) if stamp else None
            excerpt.unrecognised += parsed is None
            if stamp is None:
                return None
            fields_start = stamp.end()
            if parsed is None:  # What happened is still known, and counts, though not when.
                at = at or int(self._clock.anchor)
            else:
                self._stamp = text[start:fields_start]
                at = excerpt.time = parsed
        fields = text[fields_start:end]
        tag = self._tags.get(fields)
        if tag is None:
            pid, job, shadow_pid = grammar.TAG.match(fields).groups("")  # type: ignore[union-attr]
            tag = self._tags[fields] = shadow_pid or pid, job
        if shown_until:
            return Placed(at, excerpt.kind, excerpt.stream, tag[0], tag[1], None, excerpt, start, shown_until)
        return Origin(at, excerpt.kind, excerpt.stream, tag[0], tag[1])

    def _line_at(self, start: int, shown: bool = False) -> tuple[Origin, str] | None:
        """The origin and message of the line after the newline at `start`."""
        text = self._excerpt.text
        line = grammar.message("" if grammar.USUAL.match(text, start) else self._clock.pattern).match(text, start)
        origin = self._origin(start, line.start(1), line.end() * shown) if line else None
        return (origin, line[1]) if line and origin else None

    def _last_banners(self, start: int, end: int, fold: Fold) -> list[Event]:
        excerpt, found = self._excerpt, list[Event]()
        text, before = excerpt.text, (excerpt.time, excerpt.unrecognised, self._stamp)
        for rule in grammar.banners(excerpt.kind):
            position = end
            while rule.fold is fold and (at := text.rfind(rule.banner, start, position)) >= 0:
                position = text.rfind("\n", 0, at)
                line = self._line_at(position) if at - position < _LONGEST_BANNER else None
                if line and (match := grammar.compiled(rule.pattern).match(line[1])):
                    found += filter(None, [rule.build(line[0], *match.groups())])
                    break
        if fold is Fold.LAST:  # This looked ahead, and the lines before are still to be timed.
            excerpt.time, excerpt.unrecognised, self._stamp = before
        return found

    def _full_disks(self) -> Iterator[Event]:
        """Any message can end in strerror's words, so these are the one thing looked for mid-line."""
        text, position = self._excerpt.text, 0
        while (position := text.find(FULL_DISK, position)) >= 0:
            start = text.rfind("\n", 0, position)
            if line := self._line_at(start, shown=True):
                yield from filter(None, [full_disk(*line)])
            position = text.find("\n", position)
