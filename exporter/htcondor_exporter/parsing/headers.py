"""Line headers with more in them than HTCondor's own, reduced to the usual form.

This happens once for a block, and only if its first or last line shows the need, so the parsers' patterns
stay as short as the usual header allows.
"""

import functools
import re

from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.patterns import lazy

# A list, since a message can start with any other word in capitals.
_ZONE = (
    r"A[CEKW]?[DS]T|BST|[CEW]AT|[CEMW]ES?T|[CEHIMNP][DS]T|ChST|GMT|HKT|[JK]ST|MSK|NZ[DS]T|PKT|SA?ST|UTC|WI(?:B|TA?)"
    r"|[+-][01]\d(?:[034][05])?|(?:[A-Z][A-Za-z.]{1,15} ){1,4}(?:Standard|Daylight|Summer|Universal) Time"
)
_ZONE_FIRST = re.compile(rf" (?:{_ZONE})(?![^ .])")
_SYSLOG_TAG = r"(?:[\w.-]{1,255} )?(?:ht)?condor[\w.-]{0,40}(?:\[(\d{1,10})\])?: ?"
# The parsers skip the indentation of a message only where it follows the time.
_INDENTED = lazy(r"(\(D_[\w:|]{1,60}+\) ) +")
_JUDGED_LINES = 10
_TIME_OF_DAY = lazy(r".{0,40}?\d\d[:h.]?\d\d[:m.]?\d\d")
_KNOWN = lazy(
    r'\(|\*{2,} |\*{20}|Started DaemonCore process "|The \w+ \(pid \d+\) |restarting /|Sent SIG\w+ to '
    r"|(?:\S+: )?(?:Changing (?:state|activity)|State change: )|-{10} \w+ Negotiation|Shadow pid \d|Putting job \d"
)
_KNOWN_LATER = lazy(rf"(?:\S+ ){{1,3}}(?:\(pid:\d+\) |\(\d+\.\d+\) \(\d+\): |(?!\()(?:{_KNOWN.pattern}))")
_USUAL_START = lazy("../../.. ..:..:.. ")


@functools.cache
def _zoned(stamps: str) -> re.Pattern[str]:
    return re.compile(rf"^((?>{stamps})) (?:{_ZONE})(?:\.\d{{1,9}})?(?= |$)", re.ASCII | re.MULTILINE)


@functools.cache
def _syslog(stamps: str) -> re.Pattern[str]:
    """The journal puts its header before HTCondor's own. LOG_TO_SYSLOG writes none."""
    return re.compile(rf"^(?!\d\d?/)((?>{stamps})) {_SYSLOG_TAG}((?=(?:{stamps}) ))?", re.ASCII | re.MULTILINE)


def _without_tag(found: re.Match[str]) -> str:
    if found[3] is not None:
        return ""
    return f"{found[1]} (pid:{found[2]}) " if found[2] else f"{found[1]} "


def usual(text: str, clock: Clock) -> str:
    """Every line keeps its number."""
    if any(
        "condor" in " ".join(rest.split(maxsplit=2)[:2]) and "/" not in stamp[:3] for stamp, rest in _ends(text, clock)
    ):
        text = _syslog(clock.pattern).sub(_without_tag, text)
    rests = [rest for _, rest in _ends(text, clock)]
    if any(map(_ZONE_FIRST.match, rests)):
        text = _zoned(clock.pattern).sub(r"\1", text)
    if any("(D_" in rest for rest in rests):
        text = _INDENTED.sub(r"\1", text)
    if clock.custom and (first := clock.stamp.search(text)) and _USUAL_START.match(first[0]):
        # The parsers would take the rest of such a stamp, say its PM, for the start of the message.
        text = clock.stamp.sub(lambda m: clock.with_offset(at) if (at := clock.parse(m[0])) else m[0], text)
    return text


def _ends(text: str, clock: Clock) -> list[tuple[str, str]]:
    """The first and the last line's stamp, with the start of what follows it."""
    stamps = (clock.stamp.search(text), clock.stamp.match(text, text.rfind("\n", 0, -1) + 1))
    return [(stamp[0], text[stamp.end() : stamp.end() + 320].partition("\n")[0]) for stamp in stamps if stamp]


def is_unknown(text: str, clock: Clock) -> bool:
    """Whether the last lines have no time that the clock knows, and are not the rest of a long message either."""
    lines = [line for line in text.rpartition("\n")[0].split("\n") if line[:1].strip()]
    last = lines[-_JUDGED_LINES:]
    if not last or any(map(clock.stamp.match, last)):
        return False
    return all(map(_TIME_OF_DAY.match, last)) or not clock.stamp.search(text)


def is_half_known(text: str, clock: Clock) -> bool:
    """Whether the last lines all have the same word after their time, and only then a message that we know."""
    stamps = list(clock.stamp.finditer(text))[-_JUDGED_LINES:]
    rests = [text[stamp.end() : stamp.end() + 200].partition("\n")[0].lstrip() for stamp in stamps]
    if any(map(_KNOWN.match, rests)) or not any(map(_KNOWN_LATER.match, rests)):
        return False
    return len({re.sub(r"\d+", "0", rest.partition(" ")[0]) for rest in rests}) == 1
