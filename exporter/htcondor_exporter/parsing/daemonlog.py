"""Daemon logs to events.

All rules for one kind of log are joined into one pattern that runs over a whole block, so Python sees
only the lines that match. Each alternative ends in an empty group, and `lastindex` names the rule.
"""

import re
from collections.abc import Iterator

from htcondor_exporter.events import Event, KnownError, Origin
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.dumps import stack_dumps
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.messages import FULL_DISK, QUOTES_USER, RULES, Rule

# Today's default stamp comes first and is left unchecked here, which halves the cost of a line.
_USUAL_STAMP = "../../.. ..:..:.. "
# (fd:N) (pid:N) (D_ALWAYS), and the shadow's (job) (pid):
_FIELDS = r"(?:\([^ \n]*+ )*+"
# Lines that belong to the message above them: indented text, crash dumps, the end of an EXCEPT.
_STRAY_LINE = re.compile(r'\n(?![\s"]|Caught signal |Stack dump for |.*\[0x\w+\]$|.*" at line \d).', re.MULTILINE)


class DaemonLogParser:
    def __init__(self, kind: str, clock: Clock) -> None:
        self._kind = kind
        self._clock = clock
        stamp = rf"(?:{_USUAL_STAMP}|(?:{clock.pattern})(?![^ \n]))"
        self._header = re.compile(
            rf"\n({clock.pattern}) *+(?:\(fd:\d+\) )?(?:\(pid:(\d{{1,18}})\) )?(?:\([a-zD][^ \n]*+ )*+"
            rf"(?:\((?:(\d{{1,18}}\.\d{{1,18}})|[^ \n]*?)\) \((\d{{1,18}})[^ \n]*: )?{_FIELDS}",
            re.ASCII,
        )
        self._messages = re.compile(rf"\n{stamp} *+{_FIELDS}(.*)", re.ASCII)
        self._rules: dict[int | None, tuple[Rule, slice]] = {}
        alternatives, groups = [], 1
        for rule in RULES:
            if not rule.logs or kind in rule.logs:
                own = re.compile(rule.pattern).groups
                self._rules[groups + own + 1] = rule, slice(groups, groups + own)
                alternatives.append(f"(?:{rule.pattern})()")
                groups += own + 1
        headerless = rf"(.++(?:\n(?!{stamp}).++)*+)"
        self._pattern = re.compile(
            rf"\n(?>{stamp} *+{_FIELDS}|{headerless})(?(1)|(?:{'|'.join(alternatives)}))", re.ASCII
        )

    def parse(self, excerpt: Excerpt) -> list[Event]:
        events: list[Event] = []
        waiting: dict[tuple[str, ...], re.Match[str]] = {}
        for match in self._pattern.finditer(excerpt.text):
            found = self._rules.get(match.lastindex)
            if found is None:
                excerpt.unrecognised += len(_STRAY_LINE.findall(excerpt.text, *match.span()))
                events.extend(stack_dumps(excerpt, *match.span()))
                continue
            rule, groups = found
            if rule.last_wins:
                key = (rule.pattern, *match.groups()[groups])
                waiting.pop(key, None)
                waiting[key] = match
                continue
            if waiting and rule.evidence:
                self._flush(excerpt, waiting, events)
            self._emit(excerpt, match, events)
        self._flush(excerpt, waiting, events)
        events.extend(self._full_disks(excerpt))
        return events

    def messages(self, excerpt: Excerpt) -> list[str]:
        """Every message without its header."""
        return self._messages.findall(excerpt.text)

    def _flush(self, excerpt: Excerpt, waiting: dict[tuple[str, ...], re.Match[str]], events: list[Event]) -> None:
        for match in waiting.values():
            self._emit(excerpt, match, events)
        waiting.clear()

    def _emit(self, excerpt: Excerpt, match: re.Match[str], events: list[Event]) -> None:
        rule, groups = self._rules[match.lastindex]
        origin = self._origin(excerpt, match.start())
        if origin is None:
            return
        if rule.evidence:
            origin.line = excerpt.line(*match.span())
        if event := rule.build(origin, *match.groups()[groups]):
            events.append(event)

    def _origin(self, excerpt: Excerpt, start: int) -> Origin | None:
        header = self._header.match(excerpt.text, start)
        if header is None:
            excerpt.unrecognised += 1
            return None
        stamp, pid, job, shadow_pid = header.groups("")
        at = self._clock.parse(stamp, excerpt.time)
        if at is None:
            # What happened is still known, and counts, though not when.
            excerpt.unrecognised += 1
            at = excerpt.time or int(self._clock.anchor)
        excerpt.time = at
        return Origin(at, self._kind, excerpt.stream, shadow_pid or pid, job)

    def _full_disks(self, excerpt: Excerpt) -> Iterator[Event]:
        """Any message can end in strerror's words, so these are the one thing looked for mid-line."""
        text = excerpt.text
        for needle in FULL_DISK:
            position = text.find(needle)
            while position >= 0:
                start = text.rfind("\n", 0, position)
                message = self._messages.match(text, start)
                if message and not QUOTES_USER.match(message[1]) and (origin := self._origin(excerpt, start)):
                    origin.line = excerpt.line(start)
                    yield KnownError(origin, "disk_full")
                position = text.find(needle, text.find("\n", position))
