"""Finds where a daemon's log has no line for a while, without reading the time of every line."""

from collections.abc import Iterator

from htcondor_exporter.parsing.clock import Clock


def silences(text: str, before: int, last: int, clock: Clock, shortest: int) -> Iterator[tuple[int, int]]:
    """The times of the lines on both sides of each. `before` is that of the line before the text, or 0."""
    if before and last - before < shortest:
        return
    if (first := clock.stamp.search(text)) is None or not (began := clock.parse(first[0], before)):
        return
    if before and began - before >= shortest:
        yield before, began
    # Halves the text until each part is too short in time, or has only the lines at its ends.
    waiting = [(first.end(), began, len(text), last)]
    while waiting:
        start, since, end, until = waiting.pop()
        if until - since >= shortest:
            stamp = clock.stamp.search(text, (start + end) // 2, end) or clock.stamp.search(text, start, end)
            if stamp is None:
                yield since, until
            elif at := clock.parse(stamp[0], since):
                waiting += [(stamp.end(), at, end, until), (start, since, stamp.start(), at)]
