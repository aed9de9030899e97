"""The rules for one kind of log, joined into a single pattern that runs over a whole block.

Python then sees only the lines that match. The shape of the pattern is what makes the exporter fast:
`re` skips straight to each newline, passes over an alternative that starts with another
literal in a few nanoseconds, and runs `[^ ]` several times faster than any wider class.
"""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from htcondor_exporter.condor.lognames import STARTER
from htcondor_exporter.parsing.events import Event
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.rule import Fold, Rule

HEADERLESS, MESSAGE_START = 2, 1  # Groups of the joined pattern.
# Today's default stamp comes first, and is checked only on the lines that match a rule.
_USUAL_STAMP = "../../.. ..:..:.. "
# (fd:N) (pid:N) (D_ALWAYS), and the shadow's (job) (pid):, or the gridmanager's [pid]
_FIELDS = r" *+(?:[(\[][^ ]*+ )*+"
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^]\\])+\]|.")
_CAPTURE = re.compile(r"\((?!\?)")


class Step(NamedTuple):
    build: Callable[..., Event | None]
    evidence: bool
    fold: Fold
    # The rule's own groups, then its marker twice, so that `group` always returns a tuple.
    groups: tuple[int, ...]


class Grammar(NamedTuple):
    pattern: re.Pattern[str]
    steps: dict[int | None, Step]  # By `lastindex`: each alternative ends in an empty group, its marker.


def stamp(stamps: str) -> str:
    return rf"(?:{_USUAL_STAMP}|(?:{stamps})(?![^ \n]))"


def for_log(kind: str, stamps: str) -> Grammar:
    rules = (rule for rule in RULES if not rule.logs or kind in rule.logs)
    return _join(tuple(rule for rule in rules if not (rule.banner and kind == STARTER)), stamps)


@functools.cache
def _join(rules: tuple[Rule, ...], stamps: str) -> Grammar:
    steps: dict[int | None, Step] = {}
    alternatives, last = [], HEADERLESS
    for rule in rules:
        own = sum(1 for token in _TOKEN.finditer(rule.pattern) if _CAPTURE.match(rule.pattern, token.start()))
        for alternative in [f"(?:{rule.pattern})"] if own else _alternatives(rule.pattern):
            first, last = last + 1, last + own + 1
            steps[last] = Step(rule.build, rule.evidence, rule.fold, (*range(first, last), last, last))
            alternatives.append(f"{alternative}()")
    any_stamp = stamp(stamps)
    headerless = rf"(.++(?:\n(?!{any_stamp}).++)*+)"
    pattern = rf"\n(?>{any_stamp}{_FIELDS}()|{headerless})(?({HEADERLESS})|(?:{'|'.join(alternatives)}))"
    return Grammar(re.compile(pattern, re.ASCII), steps)


def _alternatives(pattern: str) -> Iterator[str]:
    """Splits at each outermost `|`, which brings every first literal up to where `re` can skip by it."""
    start = depth = 0
    for token in _TOKEN.finditer(pattern):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token[0] == "|" and not depth:
            yield pattern[start : token.start()]
            start = token.end()
    yield pattern[start:]


@functools.cache
def header(stamps: str) -> re.Pattern[str]:
    """Captures the stamp, the (pid:N), and the shadow's job and pid."""
    return re.compile(
        rf"\n({stamps}) *+(?:\(fd:\d+\) )?(?:\(pid:(\d{{1,18}})\) )?(?:\([a-zD][^ ]*+ )*+"
        rf"(?:\((?:(\d{{1,18}}\.-?\d{{1,18}})|[^ ]*?)\) \((\d{{1,18}}))?",
        re.ASCII,
    )


@functools.cache
def message(stamps: str) -> re.Pattern[str]:
    """Captures a line without its header."""
    return re.compile(rf"\n{stamp(stamps)}{_FIELDS}(.*)", re.ASCII)
