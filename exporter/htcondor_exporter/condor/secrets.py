"""Makes log text safe to keep and show."""

import functools
import re
import string

from htcondor_exporter.patterns import lazy

MAX_SHOWN = 600
_END, _LONGEST_REASON = 400, 5000
_KEYS = ("token", "secret", "passw", "signature", "credential", "authz", "key", "claimid", "claim_id", "sig=", "pwd=")
_CLUES = (*_KEYS, "://", "#", "eyj", "bearer", "basic ")
_WITHOUT_NUMBERS = bytes.maketrans(
    (string.ascii_uppercase + string.digits).encode(), (string.ascii_lowercase + "0" * 10).encode()
)
# A claim id or capability is an address followed by "#" and its secret.
_CLAIM = lazy(r"(>|&gt;)#[^\s)]+")
_JWT = lazy(r"\beyJ[\w-]{4,}(?:\.[\w-]*){0,2}")
_BEARER = lazy(r"(?i)\b(Bearer(?: |%20)|Authorization: ?Basic )[\w.~+/=-]+")
_KEYED = lazy(
    r"(?i)((?:token|secret|password|passwd|signature|credential|authz|(?:api|access|transfer)[_-]?key"
    r"|claim_?id|[?&](?:sig|pwd))[\"']?\s?[=:]\s?[\"']?)(?![<\[]|token verification )[^\s&\"';]+"
)
_AFTER_SCHEME = lazy(r"(?<=://)(?:[^\s:]++|:(?!//))+")
# With no dot in the name, `name:123/` may as well be a user and the start of a password.
_HOST_AND_PATH = lazy(r"(?:[\w-]*+|(?:[\w-]++\.[\w.-]++|localhost|\[[\da-fA-F:.]++\])(?::\d{1,5})?)[/?]")
# Terminal escapes, and the marks that reorder text.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_CONTROLS, lambda found: ascii(found[0])[1:-1], text)


def _without_login(found: re.Match[str]) -> str:
    """People write passwords unescaped, so a login runs to the last @ unless a host and a path come first."""
    url, mark, digest = found[0].partition("@sha256:")  # Of a container image.
    if "@" not in url or _HOST_AND_PATH.match(url):
        return found[0]
    return f"[redacted]@{url.rpartition('@')[2]}{mark}{digest}"


@functools.lru_cache(maxsize=64)  # Several trackers keep the same reason.
def redact_reason(text: str) -> str:
    """A long one keeps its end too, since that is where HTCondor puts the cause."""
    if not MAX_SHOWN < len(text) <= _LONGEST_REASON:
        return redact(text)
    whole = redact(text, _LONGEST_REASON)
    return whole if len(whole) <= MAX_SHOWN + _END else f"{whole[:MAX_SHOWN]} ... {whole[-_END:]}"


def redact(text: str, most: int = MAX_SHOWN) -> str:
    """One bounded line with no claim id, token, password or control character."""
    cut = text[: 2 * most]
    shown = " ".join(map(str.strip, cut.split("\n"))) if "\n" in cut else cut.strip()
    if not shown.isascii() or _has_a_clue(shown.encode().translate(_WITHOUT_NUMBERS)):
        shown = _without_secrets(shown, long=len(text) > len(cut))
    return shown if len(shown) <= most else shown[:most] + " ..."


@functools.lru_cache(maxsize=256)
def _has_a_clue(shape: bytes) -> bool:
    """No clue has a digit, so one look serves all the lines of a storm that differ only in their numbers."""
    text = shape.decode()
    return not text.isprintable() or any(clue in text for clue in _CLUES)


def _without_secrets(text: str, long: bool) -> str:
    """Each pattern runs only if its clue is there."""
    if "://" in text:
        if long and "://" in (word := text.rpartition(" ")[2]):
            # The cut may have taken the @ that shows a password for what it is.
            text += "" if _HOST_AND_PATH.match(word.rpartition("://")[2]) else "@"
        text = _AFTER_SCHEME.sub(_without_login, text) if "@" in text else text
    if "#" in text:
        text = _CLAIM.sub(r"\1#[redacted]", text)
    if "eyJ" in text:
        text = _JWT.sub("[redacted]", text)
    lowered = text.lower()
    if "bearer" in lowered or "basic " in lowered:
        text = _BEARER.sub(r"\1[redacted]", text)
    if any(key in lowered for key in _KEYS):
        text = _KEYED.sub(r"\1[redacted]", text)
    return printable(text)
