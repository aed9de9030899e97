"""Failures by execute host, to find a node that eats jobs."""

import re
from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.trackers.base import trim

_MAX_HOSTS = 20_000
_HOUR = 3600
_HOST_NAME = re.compile(r"[\w.:-]{1,100}", re.ASCII)


class HostsState(Struct):
    # The hour, then the host, then its failed runs and all its runs.
    hours: dict[int, dict[str, list[int]]] = {}


class Hosts:
    """Gauges over the last two clock hours, because counters for a changing top few would grow without end."""

    def __init__(self, state: HostsState, worst: int) -> None:
        self._hours = state.hours
        self._worst = worst

    def ended(self, host: str, at: int, failed: bool) -> None:
        if not self._worst:
            return
        hosts = self._hours.setdefault(at // _HOUR, {})
        if counts := hosts.get(host):
            counts[0] += failed
            counts[1] += 1
        elif _HOST_NAME.fullmatch(host):
            hosts[host] = [int(failed), 1]
            trim(hosts, _MAX_HOSTS)
        if len(self._hours) > 2:
            del self._hours[min(self._hours)]

    def gauges(self, now: float) -> Iterator[Sample]:
        recent = [hosts for hour, hosts in self._hours.items() if hour >= now // _HOUR - 1]
        failing = {host for hosts in recent for host, counts in hosts.items() if counts[0]}
        totals = {host: [sum(hosts.get(host, (0, 0))[i] for hosts in recent) for i in (0, 1)] for host in failing}
        for host in sorted(totals, key=lambda host: (-totals[host][0], host))[: self._worst]:
            yield catalog.HOST_FAILURES, (host,), totals[host][0]
            yield catalog.HOST_RUNS, (host,), totals[host][1]
