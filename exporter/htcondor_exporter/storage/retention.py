"""Which stored records are old enough to go."""

from typing import NamedTuple

from htcondor_exporter.metrics.metric import RECENT_SECONDS
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.checkpoint import Checkpoint

MAX_INCIDENTS = 50_000
_HOUR, _DAY = 3600, 86400
_LEAP_SECONDS = 6 * _HOUR


class Retention(NamedTuple):
    since: float  # Older runs and holds go.
    runs: int  # So do those beyond this number, unless they are newer than:
    spared: float
    incidents_since: float = 0


def retention(checkpoint: Checkpoint, config: Config, newest: float) -> Retention:
    """`newest` is the time now, or the end of logs that ended long ago.

    After a leap forward nothing ages until the new time has held for a day, since the clock may simply be wrong.
    """
    if not checkpoint.aged or newest - checkpoint.aged <= _LEAP_SECONDS:
        checkpoint.aged, checkpoint.leapt = newest, 0
    elif not 0 <= (held := newest - checkpoint.leapt) <= _DAY + _LEAP_SECONDS:
        checkpoint.leapt = newest  # A second leap is no proof of the first.
    elif held >= _DAY:
        checkpoint.aged, checkpoint.leapt = newest, 0
    # In a backlog, the runs that were just read are old, and their blame may still change.
    read = min(newest, checkpoint.pipeline.horizon or newest)
    since = min(checkpoint.aged - config.keep_days * _DAY, read - _LEAP_SECONDS)
    # By whole hours, so that the totals can be split at any second of the hours that are left.
    return Retention(
        since // _HOUR * _HOUR, config.keep_runs, read - RECENT_SECONDS, checkpoint.aged - config.incident_days * _DAY
    )
