"""Takes a mail or a ticket apart into the logs that it quotes."""

import functools
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from htcondor_exporter.condor import lognames
from htcondor_exporter.condor.lognames import CORE, CREDMON, EPOCHS, EVENTS, KINDS, OTHER, kind_by_message, kind_by_name
from htcondor_exporter.decoding import whole_text
from htcondor_exporter.parsing import grammar
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.rule import NEXT, Rule
from htcondor_exporter.parsing.unknown_messages import UNKNOWN_RULE
from htcondor_exporter.patterns import lazy
from htcondor_exporter.reading.compression import MAGIC
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.undated import with_times

_MAX_PASTE_BYTES = 8_000_000  # Anything longer is a log, and is read as one.
_QUOTE = lazy(r"(?>(?: *+(?:>|&gt;|\||#|//) ?)*)")
# grep's file name and line number, or those of `cat -n`.
_GREP_PREFIX = lazy(
    r"(?:\S{0,300}[\\/])?(\w{1,40}Log[\w.]{0,40}|[\w.-]{1,99}\.dagman\.out|epoch_history[\w.]{0,40})[:-](?:\d+[:-])?"
    r"| {0,5}\d{1,7}\t|\d{1,7}:(?!\d\d:)"
)
_LOG_NAME = lazy(r"\b\w+Log\b|\.dagman\.out\b", re.IGNORECASE)
_RECORD_START = lazy(r"\d{3} \(-?\d+\.-?\d+\.-?\d+\) \d|<c>|\{$|\{.*\"EventTypeNumber\"")
_RECORD_END = lazy(r"(?:\.\.\.|\u2026|\},?)$|.*</c>$")
_ATTRIBUTE = lazy(r"[A-Za-z_]\w* = ")
_NUMBER_IN_A_TABLE = lazy(r"[\d.]+ +- ")
# Where a web page has taken the indentation away, these still start a line of an event.
_EVENT_FIELD = lazy(r'Code -?\d|\(\d\) |Usr \d|[\d.]+ +- |\w[\w ()]{0,30}?\s*: |\w+ = |Trying to |Can not |["<]')
_BELONGS_ABOVE = lazy(r'Caught signal |Stack dump for |.*\[0x\w+\]$|.*" at line \d+ in file \S')
_PROSE = lazy(r"[A-Z][a-z']*,? [a-zI]|[A-Z][a-z]+[,.!]?$|.*\?$|[\w.]+:$|[-=`~]{2}")
_HANGING = " " * 14  # A web page wraps a message under its own start, after the time.
_WRAP_COLUMNS = range(64, 101)
_MAX_UNWRAPPED = 4000
_MAX_GUESSED = 200
# One log has a rule for these, but any daemon can write them.
_ANYBODYS = lazy(r"Error: (?!Ignoring submitter)|Failed to (?:connect|parse)|\*\* |DaemonCore: |File transfer ")
_NO_DAEMON = (EVENTS, EPOCHS, CORE)


@dataclass
class _Line:
    number: int
    text: str
    kind: str | None
    stretch: int  # Lines with no prose between them share it.
    hint: str | None = None


def unpasted(source: Source, scratch: Path, clock: Clock, site_files: Iterable[str] = ()) -> Iterator[Source]:
    """Replaces each file that is not simply a log with one file for each kind of log in it."""
    if source.only is None or source.kind:
        yield source
        return
    site_names = {Path(file).name for file in site_files}
    logs = {name for name in source.only if {name, lognames.split_rotation(name)[0]} & site_names}
    for name in sorted(source.only - logs):
        path = Path(source.folder, name)
        raw = path.read_bytes() if path.stat().st_size <= _MAX_PASTE_BYTES else None
        if raw is None or raw.startswith(MAGIC):
            logs.add(name)
            continue
        text, named = whole_text(raw), kind_by_name(lognames.split_rotation(name)[0])
        if named and (not text.strip() or lognames.kind_by_content(name, text, False) or clock.stamp.search(text)):
            logs.add(name)
            continue
        parts = split(text, clock, named or lognames.kind_by_hint(name))
        for kind, part in parts.items():
            folder = tempfile.mkdtemp(dir=scratch)
            Path(folder, name).write_text(part, "utf-8")
            yield Source(folder, frozenset([name]), kind, prefix=source.prefix)
        if named and not parts:
            logs.add(name)  # Reading it says what is wrong with it.
    if logs:
        yield replace(source, only=frozenset(logs))


def split(text: str, clock: Clock, hint: str | None = None) -> dict[str, str]:
    """Each kind of log's lines, at the line numbers that they have in `text`."""
    lines = _log_lines(text, clock, hint) or _log_lines(with_times(text, clock.anchor), clock, hint)
    _fill_in_kinds(lines)
    if _guess_kinds([line for line in lines if line.kind is None][:_MAX_GUESSED], clock):
        _fill_in_kinds(lines)
    logs: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        kept = logs[line.kind or OTHER]
        kept.extend([""] * (line.number - len(kept)))
        kept.append(line.text)
    return {kind: "\n".join(kept) + "\n" for kind, kept in logs.items()}


def _log_lines(text: str, clock: Clock, hint: str | None) -> list[_Line]:
    reader = _Reader(clock, hint)
    for number, raw in enumerate(text.split("\n")):
        reader.take(number, _without_backticks(raw.rstrip()))
    return reader.lines


def _without_backticks(line: str) -> str:
    """Markdown's marks around inline code. A fence is left, and reads as prose."""
    return line if "``" in line or line.count("`") > 2 else line.removeprefix("`").removesuffix("`")


class _Reader:
    """Sorts lines into prose and log lines, the latter without their quoting."""

    def __init__(self, clock: Clock, hint: str | None) -> None:
        self.lines: list[_Line] = []
        self._clock = clock
        self._hint = hint
        self._stretch = 0
        self._depths: dict[str, int] = {}
        self._repeated = False  # The record is one that the mail quotes again.
        self._inside: str | None = None  # A kind of record that goes on over several lines.
        self._margin = ""  # What the paste has put before the record's first line.
        self._above = (0, 0)  # The width and the depth of quoting of the log line just above, if there is one.
        self._ad: list[_Line] = []  # Attributes, which only a banner shows to be a record of the epoch history.

    def take(self, number: int, raw: str) -> None:
        body, depth = self._unquoted(raw)
        bare = body.strip()
        if bare.startswith("```"):
            self._inside = None
        (width, depth_above), self._above = self._above, (len(raw), depth)
        indented = body.startswith((f"{self._margin} ", f"{self._margin}\t"))
        follows = bool(width) and depth == depth_above
        if self._inside == EVENTS and indented and body[len(self._margin)] == "\t" and not _RECORD_END.match(bare):
            self._keep(number, body[len(self._margin) :], EVENTS)  # Whatever a user's words in it look like.
        elif lognames.is_epoch_banner(bare):
            self._open(body, depth, None)
            self.lines += self._ad if not self._repeated else []
            self._keep(number, bare, EPOCHS)
            self._ad, self._above = [], (0, 0)
        elif self._clock.stamp.match(bare) and not _NUMBER_IN_A_TABLE.match(bare):
            self._open(body, depth, None)
            self._keep(number, bare, kind_by_message(bare))
        elif _RECORD_START.match(bare) or bare.startswith("Exception code: "):
            self._open(body, depth, CORE if bare.startswith("Exception") else EVENTS)
            self._keep(number, bare, self._inside)
            self._inside = None if bare.endswith(("}", "</c>")) else self._inside
        elif self._inside and (bare or self._inside == CORE):
            self._in_record(number, body, bool(bare) and follows and not indented and _is_wrapped(width, bare))
        elif _ATTRIBUTE.match(bare) and not (follows and indented):
            self._ad.append(_Line(number, bare, EPOCHS, self._stretch))
            self._above = (0, 0)  # What is wrapped from it may be a job's environment, and joins no log line.
        elif follows and bare and body.startswith(self._margin + _HANGING) and not _BELONGS_ABOVE.match(bare):
            self._unwrap(bare)
        elif self.lines and (_BELONGS_ABOVE.match(bare) or (follows and bare and indented)):
            self._keep(number, body[len(self._margin) :] if indented and follows else bare, None)
        elif bare and follows and _is_wrapped(width, bare):
            self._unwrap(bare)
        else:
            self._above = (0, 0)
            if bare:
                names = [kind for name in _LOG_NAME.findall(bare) if (kind := kind_by_name(name))]
                self._hint, self._repeated = names[-1] if names else self._hint, False
                self._stretch += 1

    def _unquoted(self, raw: str) -> tuple[str, int]:
        quote = _QUOTE.match(raw)
        prefix = quote[0] if quote else ""
        body = raw[len(prefix) :]
        if grep := _GREP_PREFIX.match(body) or _GREP_PREFIX.match(body, len(body) - len(body.lstrip(" "))):
            if grep[1] and (kind := kind_by_name(grep[1])) != self._hint:
                self._hint, self._stretch = kind, self._stretch + 1
            body = body[grep.end() :]
        return body, len(prefix.replace(" ", ""))

    def _open(self, body: str, depth: int, inside: str | None) -> None:
        bare = body.strip()
        self._inside, self._margin = inside, body[: len(body) - len(body.lstrip())]
        # A reply quotes what it answers, so a line seen at another depth is the same line again.
        self._repeated = len(bare) > 20 and self._depths.setdefault(bare, depth) != depth
        if not bare.startswith("***"):
            self._ad = []

    def _in_record(self, number: int, body: str, wrapped: bool) -> None:
        bare = body.strip()
        nested = bare.startswith("}") and body.startswith(f"{self._margin} ")
        if self._inside == EVENTS and _RECORD_END.match(bare) and not nested:
            self._keep(number, "..." if bare == "\u2026" else bare, EVENTS)
            self._inside, self._above = None, (0, 0)
        elif self._inside == EVENTS and wrapped and not _EVENT_FIELD.match(bare):
            self._unwrap(bare)
        else:
            self._keep(number, bare if self._inside == CORE else f"\t{bare}", self._inside)

    def _keep(self, number: int, text: str, kind: str | None) -> None:
        if not self._repeated:
            self.lines.append(_Line(number, text, kind, self._stretch, self._hint))

    def _unwrap(self, rest: str) -> None:
        if not self._repeated and self.lines and len((last := self.lines[-1]).text) < _MAX_UNWRAPPED:
            last.text += f" {rest}"
            last.kind = last.kind or kind_by_message(last.text[-200 - len(rest) :])


def _is_wrapped(width: int, rest: str) -> bool:
    """Whether a mail program moved `rest` down from a line of that width."""
    would_not_fit = width + 1 + len(rest.split()[0]) > _WRAP_COLUMNS.start
    return 0 < width < _WRAP_COLUMNS.stop and would_not_fit and not _PROSE.match(rest)


def _guess_kinds(lines: list[_Line], clock: Clock) -> bool:
    """Gives a line the kind of the one log whose rules know its message, and says whether any got one."""
    for line in lines:
        if (message := grammar.message(clock.pattern).match(f"\n{line.text}")) and not _ANYBODYS.match(message[1]):
            logs = (rule.logs for rule in _telling_rules() if re.match(rule.pattern, f"{message[1]}\n"))
            kinds = {kind for each in logs for kind in each or KINDS} - {OTHER}
            line.kind = kinds.pop() if len(kinds) == 1 else None
    return any(line.kind for line in lines)


@functools.cache
def _telling_rules() -> list[Rule]:
    """Less those that take any error, and less each one's optional part about the next line."""
    rules = (rule for rule in RULES if rule is not UNKNOWN_RULE and rule.logs != (CREDMON,))
    return [rule._replace(pattern=rule.pattern.replace(NEXT, "(?!)")) for rule in rules]


def _fill_in_kinds(lines: list[_Line]) -> None:
    """A line that any daemon could write goes with its neighbours, or else with the log that the prose named."""
    for ordered in (lines, lines[::-1]):
        known: _Line | None = None
        for line in ordered:
            if line.kind is None and known and known.stretch == line.stretch:
                line.kind = known.kind
            known = line if line.kind not in (None, *_NO_DAEMON) else None
    previous = None
    for line in lines:
        if line.kind is None:
            line.kind = line.hint if line.hint and line.hint not in _NO_DAEMON else previous
        if line.kind not in _NO_DAEMON:
            previous = line.kind
