"""A site's own faults and its harmless lines, applied to a block after HTCondor's rules."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from htcondor_exporter.condor import lognames
from htcondor_exporter.condor.lognames import CORE, EPOCHS, EVENTS, FILE_NAMES, KINDS, SITE
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.faults.fault import ANY_LOG, DAEMON_LOGS, Message
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import grammar, site_lines
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.daemon_messages import LONG_LIVED
from htcondor_exporter.parsing.daemonlog import writer_of
from htcondor_exporter.parsing.excerpt import Excerpt, Placed
from htcondor_exporter.parsing.own_patterns import OwnPattern

_READABLE = tuple(kind for kind in KINDS if kind not in (CORE, EPOCHS))  # The others can hold a job's environment.
_GROUPS = {ANY_LOG: tuple(kind for kind in _READABLE if kind != EVENTS), DAEMON_LOGS: LONG_LIVED}
_MUTABLE = (ev.KnownError, ev.UnknownError, ev.PeerSilent)  # Crashes, exits, holds and runs always count.
_MAX_VALUE = 200
Records = Iterable[tuple[int, int]]  # The position and time of each record of a block.


def resolve(logs: Iterable[str]) -> tuple[set[str], set[str]]:
    """The kinds of HTCondor's logs that a `log` key names, and the other files. Raises ValueError."""
    kinds, files = set[str](), set[str]()
    for log in logs:
        name = Path(log).name
        if (
            not log.isprintable()
            or name in ("", "..")
            or log.endswith("/")
            or (name != log and not Path(log).is_absolute())
        ):
            raise ValueError(f"log {log!r} must be a kind of log, a file's name, or a file's absolute path")
        if re.search(r"[*?]", log):
            raise ValueError(f"log {log!r} has a wildcard; list each file, whose rotated copies are found without one")
        kind = lognames.kind_by_name(name) or name.lower()
        if name != log:
            if name.partition(".")[0] in FILE_NAMES.values():
                raise ValueError(f"log {log!r} is one of HTCondor's; write `log: {kind}`")
            files.add(os.path.normpath(log))
        elif kind in _GROUPS or kind in _READABLE:
            kinds.update(_GROUPS.get(kind, [kind]))
        else:
            _check_file_name(log, kind)
            files.add(log)
    if not kinds and not files:
        raise ValueError("log is empty; name a log, such as startd")
    return kinds, files


def _check_file_name(name: str, kind: str) -> None:
    """A misspelt kind must not pass for a file that is yet to appear."""
    import difflib

    if kind in KINDS or "history" in name:
        raise ValueError(f"log {name!r} cannot be searched, since it can hold a job's environment")
    close = difflib.get_close_matches(name, [*_READABLE, *FILE_NAMES.values()], 1, 0.85)
    if "." not in name and (close or not (kind.endswith("log") or name == "messages")):
        fix = f"did you mean {close[0]}?" if close else f"the kinds are any, {', '.join(_READABLE)}."
        raise ValueError(f"log {name!r} is no kind of log; {fix} Give another file by its absolute path")


class SitePattern(OwnPattern):
    def __init__(self, name: str, logs: Sequence[str], pattern: str) -> None:
        self.kinds, self.files = resolve(logs)
        if self.files:  # In syslog, ^ also stands for the start of the program's own words.
            pattern = re.sub(r"^(?:\(\?[a-z]+\))?\^", lambda m: f"{m[0]}(?:{site_lines.SYSLOG_HEADER})??", pattern)
        one = len(self.kinds) == 1 and not self.files
        super().__init__(name, min(self.kinds) if one else SITE, pattern, ())
        # A file in the log folder goes by its name alone.
        self._names = self.files | set(map(os.path.basename, self.files))

    def applies_to(self, excerpt: Excerpt) -> bool:
        return excerpt.stream.partition("/")[2] in self._names if excerpt.kind == SITE else excerpt.kind in self.kinds

    def fits(self, sample: str) -> bool:
        """Whether it finds the sample, which may be a whole line, as it would in a log."""
        line = sample.strip("\n")
        if self.files:
            line = site_lines.split(line)[1]
        elif EVENTS not in self.kinds and (found := grammar.message(Clock().pattern).match(f"\n{line}")):
            line = found[1]
        return any(self.matches(line.split("\n")))


class SiteRules:
    def __init__(
        self, messages: Iterable[tuple[str, Message]] = (), harmless: Iterable[tuple[Sequence[str], str]] = ()
    ) -> None:
        """Takes each message with its fault's kind, and each harmless pattern after its logs."""
        self._faults = [(kind, m, SitePattern(f"the fault {kind}", m.logs, m.pattern)) for kind, m in messages]
        self._harmless = [SitePattern(f"harmless[{n}]", *each) for n, each in enumerate(harmless)]
        self._everywhere = [each for each in self._harmless if each.kinds.issuperset(_GROUPS[ANY_LOG])]
        self.patterns = [*(pattern for _, _, pattern in self._faults), *self._harmless]
        self.files = sorted({file for _, _, pattern in self._faults for file in pattern.files})

    def apply(
        self, excerpt: Excerpt, events: list[ev.Event], clock: Clock, before: int, records: Records
    ) -> list[ev.Event]:
        """HTCondor's events, with the site's errors added and the harmless ones taken out.

        `before` is the time of the record before the block.
        """
        if found := list(self._errors(excerpt, clock, before, records)):
            known = set(map(_start, found))
            events = [e for e in events if not (isinstance(e, ev.UnknownError) and _start(e) in known)] + found
        # Only lines that are errors need a look, so `harmless` costs a healthy log nothing.
        harmless = [each for each in self._harmless if each.applies_to(excerpt) or each in self._everywhere]
        starts = sorted({_start(e) for e in events if isinstance(e, _MUTABLE)} - {-1}) if harmless else []
        if not starts:
            return events
        messages = [_message_at(excerpt, start, clock) for start in starts]
        muted = {starts[index] for each in harmless for index, _ in each.matches(messages)}
        return [e for e in events if not (isinstance(e, _MUTABLE) and _start(e) in muted)]

    def _errors(self, excerpt: Excerpt, clock: Clock, before: int, records: Records) -> Iterator[ev.Event]:
        faults = [each for each in self._faults if each[2].applies_to(excerpt)]
        if not faults:
            return
        starts, messages = _messages(excerpt, clock)
        found: dict[tuple[int, str], tuple[Message, dict[str, str]]] = {}
        for kind, message, pattern in faults:
            for index, match in pattern.matches(messages):
                groups = {name: redact(text)[:_MAX_VALUE] for name, text in match.groupdict().items() if text}
                found.setdefault((starts[index], kind), (message, groups))  # A line counts once for a fault.
        if not found:
            return
        dated = list(records)
        for (start, kind), (message, groups) in sorted(found.items(), key=lambda each: each[0]):
            origin = _origin(excerpt, start, _time_at(start, dated, before) or int(clock.anchor), clock)
            yield ev.KnownError(origin, kind, variant=message.variant, echo=message.repeats, groups=groups)


def _start(event: ev.Event) -> int:
    return event.origin.start if isinstance(event.origin, Placed) else -1


def _messages(excerpt: Excerpt, clock: Clock) -> tuple[list[int], list[str]]:
    """Where the newline before each line is, and the line without its header."""
    if excerpt.kind not in (SITE, EVENTS):
        found = list(grammar.message(clock.pattern).finditer(excerpt.text))
        return [line.start() for line in found], [line[1] for line in found]
    lines = excerpt.text[1:-1].split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    return starts, [site_lines.split(line)[1] for line in lines] if excerpt.kind == SITE else lines


def _message_at(excerpt: Excerpt, start: int, clock: Clock) -> str:
    if excerpt.kind not in (SITE, EVENTS) and (found := grammar.message(clock.pattern).match(excerpt.text, start)):
        return found[1]
    line = excerpt.text[start + 1 : excerpt.text.find("\n", start + 1)]
    return site_lines.split(line)[1] if excerpt.kind == SITE else line


def _time_at(start: int, records: list[tuple[int, int]], before: int) -> int:
    """A line with no time of its own has that of the record above it."""
    above = bisect_right(records, start, key=lambda record: record[0])
    return records[above - 1][1] if above else before or (records[0][1] if records else 0)


def _origin(excerpt: Excerpt, start: int, at: int, clock: Clock) -> ev.Origin:
    stamp = None if excerpt.kind in (SITE, EVENTS) else clock.stamp.match(excerpt.text, start + 1)
    pid, job = writer_of(excerpt.text[stamp.end() : stamp.end() + 100].partition("\n")[0]) if stamp else ("", "")
    return Placed(at, excerpt.kind, excerpt.stream, pid, job, None, excerpt, start, start + 1)
