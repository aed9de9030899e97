"""The rules for one kind of log, as a single pattern that runs over a whole block.

Python then sees only the lines that may match, and the shape of the pattern is what makes the exporter fast:

- `re` skips straight to each newline, passes over an alternative that starts with another literal in a few
  nanoseconds, and runs `[^ ]` several times faster than any wider class.
- The commonest messages that no rule wants are turned away first, before their header is taken apart.
- A rule for a frequent message is in the pattern whole. Of a rare one there are only its first letters, and its own
  pattern is compiled when a line first has them. So hundreds of rare rules cost little at start-up or for each line.
"""

import functools
import re
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from htcondor_exporter.condor.lognames import SHADOW, STARTER
from htcondor_exporter.parsing import prefixes
from htcondor_exporter.parsing.events import Event
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.routine_messages import ROUTINE_OF_SLOTS, ROUTINE_STARTS, USUAL_FIELDS
from htcondor_exporter.parsing.rule import Fold, Rule
from htcondor_exporter.parsing.unknown_messages import ROUTINE

HEADER, HEADERLESS = 1, 2  # Groups of the joined pattern.
# Today's default stamp comes first, and is checked only on the lines that match a rule.
_USUAL_STAMP = "../../.. ..:..:.. "
USUAL = re.compile(f"\n{_USUAL_STAMP}")
# (fd:N) (pid:N) (D_ALWAYS), the shadow's (job) (pid):, and the gridmanager's [pid]. Most lines have up to two, and a
# branch costs a third of what a repeat does.
_FIELDS = (
    r"(?:\([^ ]*+ (?:\([^ ]*+ (?:\([^ ]*+ (?>(?:\([^ ]*+ )*)|)|(?:\[\d++\] |))"
    r"|\[\d++\] |  *+(?>(?:[(\[][^ ]*+ )*)|)"
)
_MAX_REMEMBERED = 2000


# A rule's `build`, `evidence` and `fold`, and what takes its groups from a match. A plain tuple unpacks quickest.
Step = tuple[Callable[..., Event | None], bool, Fold, Callable[[re.Match[str]], tuple[str | None, ...]] | None]


def _letters(starts: tuple[str, ...]) -> set[str]:
    return {start[:2] for start in starts}


class RareRules:
    def __init__(self, rules: list[tuple[Rule, prefixes.Starts | None]]) -> None:
        self._rules = [(rule, s, s and _letters(s.first), s and _letters(s.second)) for rule, s in rules]
        self._by_letters: dict[str, list[tuple[Rule, prefixes.Starts | None]]] = {}
        self._unmatched: set[str] = set()  # Healthy daemons repeat a few messages that only start like an error.

    def match(self, text: str, start: int, message: str) -> tuple[Rule, re.Match[str]] | None:
        if message in self._unmatched:
            return None
        second = message.partition(" ")[2]
        for rule, starts in self._candidates(message[:2], second[:2]):
            possible = starts is None or message.startswith(starts.first) or second.startswith(starts.second)
            if possible and (found := compiled(rule.pattern).match(text, start)):
                return rule, found
        if len(message) < 300 and not message.startswith('ERROR "'):  # The next lines may complete that.
            if len(self._unmatched) > _MAX_REMEMBERED:
                self._unmatched.clear()
            self._unmatched.add(message)
        return None

    def _candidates(self, first: str, second: str) -> list[tuple[Rule, prefixes.Starts | None]]:
        key = f"{first}\n{second}"
        if key not in self._by_letters:
            if len(self._by_letters) > _MAX_REMEMBERED:
                self._by_letters.clear()
            one, two = {first, first[:1]}, {second, second[:1]}
            self._by_letters[key] = [
                (rule, starts)
                for rule, starts, firsts, seconds in self._rules
                if starts is None or (firsts and one & firsts) or (seconds and two & seconds)
            ]
        return self._by_letters[key]


class Grammar(NamedTuple):
    pattern: re.Pattern[str]
    # By `lastindex`: each frequent rule ends in an empty group, its marker. The last group is a message that a rare
    # rule may match.
    steps: dict[int | None, Step]
    rare: RareRules


def stamp(stamps: str) -> str:
    """With no other `stamps`, only the usual one."""
    return rf"(?:{_USUAL_STAMP}|(?:{stamps})(?![^ \n]))" if stamps else _USUAL_STAMP


@functools.cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


_starts = functools.cache(prefixes.starts)


def _is_frequent(rule: Rule) -> bool:
    return bool(rule.logs) and (rule.frequent or rule.fold is not Fold.NEVER)


def _is_banner(rule: Rule, kind: str) -> bool:
    return bool(rule.banner) and (kind == STARTER or (kind == SHADOW and rule.fold is Fold.LAST))


@functools.cache
def banners(kind: str, fold: Fold) -> list[Rule]:
    """The rules that are searched for backwards, since this log has a banner for every job."""
    return [rule for rule in RULES if rule.fold is fold and _is_banner(rule, kind)]


@functools.cache
def for_log(kind: str, stamps: str) -> Grammar:
    rules = [rule for rule in RULES if (not rule.logs or kind in rule.logs) and not _is_banner(rule, kind)]
    rare = [(rule, _starts(rule.pattern)) for rule in rules if not _is_frequent(rule)]
    branches, steps = _frequent(list(filter(_is_frequent, rules)))
    first = prefixes.any_of(start for _, starts in rare if starts for start in starts.first)
    second = prefixes.any_of(start for _, starts in rare if starts for start in starts.second)
    whole = "".join(f"|{prefixes.without_captures(rule.pattern)}" for rule, starts in rare if starts is None)
    branches.append(rf"(?={first}|[^ ]*+ {second}{whole})(?!{'|'.join(ROUTINE)})()")
    start = rf"\n{_not_routine(kind)}(?>({stamp(stamps)}{_FIELDS})|(.++))"
    pattern = rf"{start}(?({HEADERLESS})|(?:{'|'.join(branches)}))"
    return Grammar(compiled(pattern), steps, RareRules(rare))


def _not_routine(kind: str) -> str:
    """For the start of a line. With DOTALL, `re` steps over most of the stamp without a look."""
    if kind in ROUTINE_OF_SLOTS:
        routine = f"slot[^ ]*+ {prefixes.any_of(ROUTINE_OF_SLOTS[kind])}"
    elif kind in ROUTINE_STARTS:
        routine = USUAL_FIELDS.get(kind, "") + prefixes.any_of(ROUTINE_STARTS[kind])
    else:
        return ""
    return rf"(?!(?s:.{{14}}+):.. {routine})"


def _getter(groups: tuple[int, ...]) -> Callable[[re.Match[str]], tuple[str | None, ...]] | None:
    if len(groups) == 1:
        return lambda match: (match[groups[0]],)
    return itemgetter(*groups) if groups else None


def _frequent(rules: list[Rule]) -> tuple[list[str], dict[int | None, Step]]:
    """Rules that start with the same first word, a slot's name, look for it once."""
    by_word: dict[str, list[Rule]] = {}
    for rule in rules:
        by_word.setdefault(prefixes.first_word(rule.pattern), []).append(rule)
    branches: list[str] = []
    steps: dict[int | None, Step] = {}
    last = HEADERLESS
    for word, alike in sorted(by_word.items()):
        shared = range(last + 1, last + 1 + prefixes.captures(word))
        last += len(shared)
        rests = []
        for rule in alike:
            rest = rule.pattern.removeprefix(word)
            first, last = last + 1, last + prefixes.captures(rest) + 1
            steps[last] = rule.build, rule.evidence, rule.fold, _getter((*shared, *range(first, last)))
            rests.append(f"(?:{rest})()")
        branches += [f"{word}(?:{'|'.join(rests)})"] if word else rests
    return branches, steps


# Captures the (pid:N), and the shadow's job and pid.
TAG = re.compile(
    r" *+(?:\(fd:\d+\) |)(?:\(pid:(\d{1,18})\) |)(?>(?:\([a-zD][^ ]*+ )*)"
    r"(?:\((?:(\d{1,18}\.-?\d{1,18})|[^ ]*?)\) \((\d{1,18}))?",
    re.ASCII,
)


@functools.cache
def message(stamps: str) -> re.Pattern[str]:
    """Captures a line without its header."""
    return compiled(rf"\n{stamp(stamps)}{_FIELDS}(.*)")
