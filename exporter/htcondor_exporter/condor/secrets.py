"""Makes log text safe to keep and show."""

import re

_SECRETS = (
    # A claim id or capability is an address followed by "#" and its secret.
    (re.compile(r"(>|&gt;)#[^\s)]+"), r"\1#[redacted]"),
    (re.compile(r"\beyJ[\w-]{4,}(?:\.[\w-]*){0,2}"), "[redacted]"),
    (re.compile(r"(?i)\b(Bearer(?: |%20))[\w.~+/=-]+"), r"\1[redacted]"),
    (re.compile(r"(://)[^/\s:@]+:[^/\s@]+@"), r"\1[redacted]@"),
    (
        re.compile(
            r"(?i)((?:token|secret|password|passwd|signature|credential|authz|api_?key|transfer_?key"
            r"|claim_?id|[?&]sig)[\"']?\s?[=:]\s?[\"']?)(?![<\[])[^\s&\"';]+"
        ),
        r"\1[redacted]",
    ),
)
# Terminal escapes, and the marks that reorder text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MAX_SHOWN = 600


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def redact(text: str) -> str:
    """One bounded line with no claim id, token or control character."""
    text = " ".join(part.strip() for part in text[: 2 * MAX_SHOWN].split("\n"))
    for pattern, replacement in _SECRETS:
        text = pattern.sub(replacement, text)
    text = printable(text)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " ..."
