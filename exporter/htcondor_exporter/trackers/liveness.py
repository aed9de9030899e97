"""The host's roles, and which of its daemons show signs of life."""

from collections.abc import Iterator

from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.trackers.base import Context, Handlers, Tracker
from htcondor_exporter.trackers.daemons import DaemonsState
from htcondor_exporter.trackers.roles import daemons_here, roles


class LivenessTracker(Tracker):
    def __init__(self, daemons: DaemonsState, context: Context) -> None:
        self._daemons = daemons
        self._context = context

    def handlers(self) -> Handlers:
        return {}

    def gauges(self, now: float) -> Iterator[Sample]:
        context = self._context
        here = daemons_here(self._daemons, context.last_record, context.touched, now)
        for role in roles(here):
            yield catalog.ROLE, (role,), 1
        for name, touched in context.touched.items():
            if name in here or name == "master":
                yield catalog.DAEMON_HEARTBEAT, (name,), touched
