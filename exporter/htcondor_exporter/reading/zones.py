"""Finds the zone that the logs are in, when it is not the one that we assume, by their runs' true times."""

import functools
from datetime import datetime, tzinfo

from htcondor_exporter.condor.lognames import JOB_LOGS
from htcondor_exporter.parsing.clock import DAY
from htcondor_exporter.reading import sampling, skew
from htcondor_exporter.reading.follower import Follower
from htcondor_exporter.reading.survey import Ending

_MAX_LOGS = 64
_ENDING_BYTES = (64 * 1024, 4 * 1024 * 1024)  # The longer is for logs that were copied minutes apart.
_SAMPLE_CHARACTERS = 128 * 1024
_MONTHS_OF_CHANGES = (3, 4, 9, 10, 11)


def skew_at_end(follower: Follower, endings: list[Ending], thorough: bool) -> int | None:
    """How far local stamps are from the true times of the same runs. None if the logs do not tell."""
    parser = follower.parser
    if len({parser.clock.has_zone(e.stamp) for e in endings if e.kind in JOB_LOGS and e.stamp}) < 2:
        return None
    logs = [(f.kind, m.path) for f in follower.main[:_MAX_LOGS] if f.kind in JOB_LOGS for m in f.newest(2)]
    for length in _ENDING_BYTES if thorough else _ENDING_BYTES[:1]:
        texts = ((kind, parser.usual(kind, sampling.ending(path, length))) for kind, path in logs)
        if (offset := skew.between(parser, texts)) is not None:
            return offset
    return None


def with_summer_time(follower: Follower, endings: list[Ending]) -> tzinfo | None:
    """A zone that fits, if the skew at the start of the logs is not the one at their end. Before anything is read."""
    parser, clock = follower.parser, follower.parser.clock
    families = [f for f in follower.main[:_MAX_LOGS] if f.kind in JOB_LOGS and f.position]
    start, end = max((family.position for family in families), default=0), int(clock.anchor)
    days = range(max(start, end - 366 * DAY), end + DAY, DAY)
    if not any(int(clock.format(day)[5:7]) in _MONTHS_OF_CHANGES for day in days):
        return None
    true = {ending.kind for ending in endings if clock.has_zone(ending.stamp)}

    @functools.cache
    def sample(index: int, at: int) -> tuple[str, str]:
        family = families[index]
        texts = (text for path in family.in_order() for text in sampling.between(path, family.kind, parser, at, at))
        text = next((text for text in texts if parser.last_time(family.kind, text, 0) >= at), "")
        return family.kind, text[:_SAMPLE_CHARACTERS]

    # The logs begin at different times, and either kind of stamp may be an hour off.
    for at, shift in ((start, 0), (start + 3600, -3600), (start, 3600)):
        texts = [sample(index, at + shift * (family.kind not in true)) for index, family in enumerate(families)]
        if (early := skew.between(parser, texts, newest=False)) is not None:
            wanted = {at - early: clock.offset(at) + early, end - clock.skew: clock.offset(end) + clock.skew}
            return _zone_with(wanted) if early != clock.skew else None
    return None


def _zone_with(offsets: dict[int, int]) -> tzinfo | None:
    import zoneinfo

    for name in sorted(zoneinfo.available_timezones()):
        zone = zoneinfo.ZoneInfo(name)
        found = (datetime.fromtimestamp(at, zone).utcoffset() for at in offsets)
        if [offset.total_seconds() if offset else 0 for offset in found] == list(offsets.values()):
            return zone
    return None
