"""Numbers, lists and quotations as they read in a sentence."""

import re
from collections.abc import Sequence
from operator import itemgetter
from statistics import median

# Control characters, which log text never has once it is redacted.
_OPEN, _OR, _CLOSE = "\x01", "\x02", "\x03"
_PRIVATE = re.compile(f"{_OPEN}([^{_OR}]*){_OR}([^{_CLOSE}]*){_CLOSE}")


def private(text: str, otherwise: str = "") -> str:
    """Marks words that name a user or quote a log. A reader who may not see those gets `otherwise`."""
    return f"{_OPEN}{shown(text, True)}{_OR}{shown(otherwise, False)}{_CLOSE}" if text else otherwise


def shown(text: str, names: bool) -> str:
    """Text with `private` parts, as one reader gets it."""
    return _PRIVATE.sub(itemgetter(1 if names else 2), text) if _OPEN in text else text


def quoted(text: str) -> str:
    """Log text among a finding's own words, where a backtick would start a command."""
    text = text.replace("`", "'").strip().rstrip(".")
    return text if len(text) > 1 and text[0] == text[-1] == "'" else f'"{text}"'


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def plural(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def listing(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def duration(seconds: float, zero: str = "0 seconds") -> str:
    if seconds >= 5400:
        hours = seconds / 3600
        return plural(round(hours) if hours > 5 else round(hours, 1), "hour")
    if seconds >= 180:
        return plural(round(seconds / 60), "minute")
    return plural(round(seconds), "second") if seconds else zero


def size(amount: int) -> str:
    for unit, scale in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if amount >= scale:
            return f"{amount / scale:,.{0 if amount >= 10 * scale else 1}f} {unit}"
    return plural(amount, "byte") if amount else ""


def typical(spans: Sequence[int]) -> str:
    """How long something usually lasted, or nothing if the spans do not agree."""
    if not spans:
        return ""
    middle = median(spans)
    close = [span for span in spans if middle / 1.5 <= span <= middle * 1.5]
    return f"about {duration(middle)}" if len(close) * 4 >= len(spans) * 3 and middle else ""


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z`])", text)
