"""Line headers with more in them than HTCondor's own, reduced to the usual form.

This happens once for a block, and only if its first or last line shows the need, so the parsers' patterns
stay as short as the usual header allows.
"""

import functools
import re

# A list, since a message can start with any other word in capitals.
_ZONE = (
    r"A[CEKW]?[DS]T|BST|[CEW]AT|[CEMW]ES?T|[CEHIMNP][DS]T|ChST|GMT|HKT|[JK]ST|MSK|NZ[DS]T|PKT|SA?ST|UTC|WI(?:B|TA?)"
    r"|[+-][01]\d(?:[034][05])?|(?:[A-Z][A-Za-z.]{1,15} ){1,4}(?:Standard|Daylight|Summer|Universal) Time"
)
_LONGEST = 200


@functools.cache
def _zoned(stamps: str) -> re.Pattern[str]:
    return re.compile(rf"^((?>{stamps})) (?:{_ZONE})(?:\.\d{{1,9}})?(?= |$)", re.ASCII | re.MULTILINE)


def usual(text: str, stamps: str) -> str:
    """`stamps` is the clock's pattern. Every line keeps its number."""
    zoned = _zoned(stamps)
    if zoned.search(text, 0, _LONGEST) or zoned.match(text, text.rfind("\n", 0, -1) + 1):
        return zoned.sub(r"\1", text)
    return text
