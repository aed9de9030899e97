"""The literal text with which a pattern's matches start, found without the cost of compiling it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_LONGEST = 21
_STRUCTURE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|[()|]")
_LITERAL = re.compile(r"(?:(?:[^\\.^$*+?{}\[\]|()]|\\\W)(?![*+?{]))*")
_OPENING = re.compile(r"\((?:\?[:=]|(?!\?))")
# A group for a first word that may be missing, such as a slot's name.
_FIRST_WORD = re.compile(r"\(\?:\(?\[(?:\^ |\\w).* \|\)")
_CAPTURE = re.compile(r"\((?!\?(?!P<))")


class Starts(NamedTuple):
    first: tuple[str, ...]  # Of the message.
    second: tuple[str, ...]  # Of what follows its first word.


def alternatives(pattern: str) -> Iterator[str]:
    """Splits at each outermost `|`."""
    start = depth = 0
    for token in _STRUCTURE.finditer(pattern) if "|" in pattern else ():
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "|" and not depth:
            yield pattern[start : token.start()]
            start = token.end()
    yield pattern[start:]


def captures(pattern: str) -> int:
    return sum(
        token[0] == "(" and bool(_CAPTURE.match(pattern, token.start())) for token in _STRUCTURE.finditer(pattern)
    )


def without_captures(pattern: str) -> str:
    return _STRUCTURE.sub(lambda token: "(?:" if _CAPTURE.match(pattern, token.start()) else token[0], pattern)


def first_word(pattern: str) -> str:
    """The pattern's leading group, if that is for a first word that may be missing."""
    group = pattern[: _group_end(pattern)] if pattern.startswith("(?:") else ""
    return group if _FIRST_WORD.fullmatch(group) else ""


def starts(pattern: str) -> Starts | None:
    """None if some match can start with anything."""
    first: list[str] = []
    second: list[str] = []
    for alternative in alternatives(pattern):
        if alternative.startswith("(?="):
            alternative = alternative[3 : _group_end(alternative) - 1]
        word = first_word(alternative)
        found = [start for each in alternatives(alternative[len(word) :]) for start in _literals(each)]
        if "" in found:
            return None
        first += found
        second += found if word else ()
    return Starts(tuple(first), tuple(second))


def any_of(texts: Iterable[str]) -> str:
    """A pattern for text that starts with one of these. `re` tries branches in turn, so they are nested by letter."""
    groups: dict[str, list[str]] = {}
    for text in texts:
        groups.setdefault(text[:1], []).append(text)
    if "" in groups:
        return ""
    branches = []
    for alike in groups.values():
        shared, last = min(alike), max(alike)
        while not last.startswith(shared):
            shared = shared[:-1]
        rest = any_of(text[len(shared) :] for text in alike) if len(alike) > 1 else ""
        branches.append(re.escape(shared).replace("\\ ", " ") + rest)
    return f"(?:{'|'.join(branches)})" if branches else "(?!)"


def _group_end(pattern: str) -> int:
    depth = 0
    for token in _STRUCTURE.finditer(pattern):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return token.end()
    return len(pattern)


def _literals(pattern: str, before: str = "") -> list[str]:
    """Of a pattern with no outermost `|`."""
    literal = _LITERAL.match(pattern)
    rest = pattern[literal.end() :] if literal else pattern
    before += re.sub(r"\\(.)", r"\1", literal[0]) if literal else ""
    opening = _OPENING.match(rest) if len(before) < _LONGEST - 4 else None
    if opening is None or opening[0] == "(?=":
        return [before[:_LONGEST]]
    end = _group_end(rest)
    inner, after = list(alternatives(rest[opening.end() : end - 1])), rest[end:]
    if after.startswith("?") and not after.startswith(("??", "?+")):
        inner, after = [*inner, ""], after[1:]
    elif after.startswith(("*", "+", "{", "?")):
        return [before]
    return [start for each in inner for start in _literals(each + after, before)]
