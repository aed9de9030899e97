"""The time at which a piece of log ends. One line dated in the future does not move it."""

from htcondor_exporter.parsing.clock import DAY, MAX_ZONE_SECONDS, STEP_BACK_SECONDS
from htcondor_exporter.parsing.parser import Parser

_MAX_STRAYS = 10


def believed(parser: Parser, kind: str, text: str, previous: int, last: int, limit: float) -> int:
    """`last` is the last record's time, and `limit` the latest that anything else allows.

    A log can be past the limit as a whole, because of its zone or of a file's time that means nothing.
    So a record is doubted only where the log leaps there and then ends.
    """
    limit += STEP_BACK_SECONDS
    if last <= limit:
        return last
    times = [previous, *dict.fromkeys(at for _, at in parser.records(kind, text, previous))]
    for strays in range(1, min(len(times), _MAX_STRAYS + 1)):
        before, after = times[-strays - 1], times[-strays]
        if after <= limit or (strays > 1 and not before):
            break
        leap = after - before
        if leap > (30 * DAY if before > limit else MAX_ZONE_SECONDS if strays > 1 else STEP_BACK_SECONDS):
            return before
    return last
