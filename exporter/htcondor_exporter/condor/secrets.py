"""Makes log text safe to keep and show."""

import re

_KEYS = ("token", "secret", "passw", "signature", "credential", "authz", "key", "claimid", "claim_id", "sig=")
# Words without which the pattern cannot match, the pattern, and what is left of a match.
_SECRETS = (
    # A claim id or capability is an address followed by "#" and its secret.
    (("#",), r"(>|&gt;)#[^\s)]+", r"\1#[redacted]"),
    (("eyj",), r"\beyJ[\w-]{4,}(?:\.[\w-]*){0,2}", "[redacted]"),
    (("bearer",), r"(?i)\b(Bearer(?: |%20))[\w.~+/=-]+", r"\1[redacted]"),
    (("://",), r"(://)[^/\s:@]+:[^/\s@]+@", r"\1[redacted]@"),
    (
        _KEYS,
        r"(?i)((?:token|secret|password|passwd|signature|credential|authz|api_?key|transfer_?key"
        r"|claim_?id|[?&]sig)[\"']?\s?[=:]\s?[\"']?)(?![<\[])[^\s&\"';]+",
        r"\1[redacted]",
    ),
)
# Terminal escapes, and the marks that reorder text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MAX_SHOWN = 600


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def redact(text: str) -> str:
    """One bounded line with no claim id, token or control character."""
    text = " ".join(part.strip() for part in text[: 2 * MAX_SHOWN].split("\n"))
    lowered = text.lower()
    for clues, pattern, replacement in _SECRETS:
        if any(map(lowered.__contains__, clues)):
            text = re.sub(pattern, replacement, text)
    text = printable(text)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " ..."
