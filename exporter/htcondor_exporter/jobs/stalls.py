"""Jobs that hold a slot and are still waiting for their input. No log has a line for that until it ends."""

import math
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import EVENTS
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.runs.accounts import RunsState
from htcondor_exporter.trackers.base import Context, Handlers, Tracker
from htcondor_exporter.trackers.matches import facts
from htcondor_exporter.trackers.transfers import STALLED, STALLED_SECONDS

_FEW, _MANY = 3, 10
_SHORT_SECONDS, _LOOK_SECONDS = 120, 20


class StallTracker(Tracker):
    """A job on a shared disk logs no transfer, so only the event log can show that a job has not begun."""

    def __init__(self, runs: RunsState, context: Context) -> None:
        self._runs = runs
        self._context = context
        self._found: tuple[float, Condition | None] = -math.inf, None

    def handlers(self) -> Handlers:
        return {}

    def conditions(self, now: int) -> Iterator[Condition]:
        if abs(now - self._found[0]) >= _LOOK_SECONDS:
            self._found = now, self._stalled(now)
        yield from filter(None, self._found[1:])

    def _stalled(self, now: int) -> Condition | None:
        runs, until = self._runs, self._context.last_record.get(EVENTS, 0)
        if not until:
            return None
        since = runs.missed.get(EVENTS, (0, 0))[1]
        shadows = [(job.shadow, job, key) for key, job in runs.jobs.items() if job.shadow and not job.runs]
        waiting = sorted(
            (shadow.started, key)
            for shadow, job, key in shadows
            if not (job.events or shadow.transfers or shadow.trouble)
            and max(since, now - 86400) < shadow.started <= min(until + 5, now - _SHORT_SECONDS)
        )
        most = len(waiting) >= _FEW and 2 * len(waiting) >= len(shadows)
        if not (most or (len(waiting) >= _MANY and now - waiting[_MANY - 1][0] >= STALLED_SECONDS)):
            return None
        told = facts(count=len(waiting), jobs=" ".join(key for _, key in waiting[:_MANY]))
        return Condition(STALLED, "", waiting[0][0], facts=told)
