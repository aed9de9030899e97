"""Which stored records are old enough to go."""

from typing import NamedTuple

from htcondor_exporter.metrics.metric import RECENT_SECONDS
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.checkpoint import Checkpoint

MAX_INCIDENTS = 50_000
_DAY = 86400
_LEAP_SECONDS = 6 * 3600


class Retention(NamedTuple):
    since: float  # Older runs and holds go.
    runs: int  # So do those beyond this number, unless they are newer than:
    spared: float
    incidents_since: float = 0


def retention(checkpoint: Checkpoint, config: Config, newest: float) -> Retention:
    """`newest` is the time now, or the end of logs that ended long ago.

    After a leap forward nothing ages until the new time has held for a day, since the clock may simply be wrong.
    """
    if checkpoint.aged and newest - checkpoint.aged > _LEAP_SECONDS:
        checkpoint.leapt = checkpoint.leapt or newest
    else:
        checkpoint.leapt = 0
    if not checkpoint.leapt or newest - checkpoint.leapt >= _DAY:
        checkpoint.aged, checkpoint.leapt = newest, 0
    aged = checkpoint.aged
    return Retention(
        aged - config.keep_days * _DAY, config.keep_runs, newest - RECENT_SECONDS, aged - config.incident_days * _DAY
    )
