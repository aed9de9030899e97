"""Grid resources that are down."""

import re
from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.peers import host_of
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, trim

_MAX_RESOURCES = 50
_NEWS_SECONDS = 86400  # With no job left for it, nothing says that a resource is up again.
_LABEL = re.compile(r"[\w.:-]{1,100}", re.ASCII)


class Resource(Struct, array_like=True):
    down_since: int  # 0 while it is up.
    news: int


class GridState(Struct):
    resources: dict[str, Resource] = {}

    def is_down(self, host: str) -> bool:
        """When there was last news of it, however long ago."""
        return host in self.resources and bool(self.resources[host].down_since)

    def down(self, now: float) -> dict[str, int]:
        return {
            host: each.down_since
            for host, each in self.resources.items()
            if each.down_since and now - each.news < _NEWS_SECONDS
        }


def _host(resource: str) -> str:
    """Of "condor ce1.example.org ce1.example.org:9619" or "batch slurm alice@login.example.org"."""
    words = resource[:600].split()
    host = next((host for host in map(host_of, words) if "." in host), host_of(words[-1]) if words else "")
    return host if _LABEL.fullmatch(host) else "other"


class GridTracker(Tracker):
    def __init__(self, state: GridState, context: Context) -> None:
        self._state = state
        self._context = context

    def handlers(self) -> Handlers:
        return {ev.GridResourceChanged: self._changed}

    def gauges(self, now: float) -> Iterator[Sample]:
        for host, since in self._state.down(now).items():
            yield catalog.GRID_RESOURCE_DOWN, (host,), since

    def _changed(self, event: ev.GridResourceChanged) -> None:
        """Each job's event log and the gridmanager tell of the same outage, and are read in no order."""
        resources, host = self._state.resources, _host(event.resource)
        at = self._context.no_later_than_now(event.origin.at)
        resource = resources.setdefault(host, Resource(0, 0))
        trim(resources, _MAX_RESOURCES)
        if at < resource.news:
            return
        resource.news = at
        if event.up:
            resource.down_since = 0
            self._context.observations.recovered("grid", [host], at)
        elif not resource.down_since:
            resource.down_since = at
            self._context.observations.note("grid", [host], event.origin, event.origin.job)
