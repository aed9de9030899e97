"""`scan`: the metrics of some logs, as of their newest line."""

import argparse
import contextlib
import sys
from collections.abc import Iterable

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from htcondor_exporter.commands import source
from htcondor_exporter.commands.progress import Progress
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.settings import config


class _Hosts(Collector):
    """Of several hosts, each series gets the label `instance`, as it would from Prometheus."""

    def __init__(self) -> None:
        self._families: dict[str, Metric] = {}

    def add(self, snapshot: Snapshot, host: str) -> None:
        for family in snapshot.families():
            if host:
                family.samples = [each._replace(labels=each.labels | {"instance": host}) for each in family.samples]
            if (known := self._families.setdefault(family.name, family)) is not family:
                known.samples += family.samples

    def collect(self) -> Iterable[Metric]:
        return self._families.values()


def run(args: argparse.Namespace) -> int:
    settings, hosts, status = config.load(args), _Hosts(), 0
    for logs in source.logs_by_host(args.paths, args):
        with logs.opened() as found:
            replay = Replay(found, settings, ", ".join(logs.paths))
            with contextlib.closing(replay.follower):
                with Progress(replay.follower.behind().total(), quiet_elsewhere=True) as progress:
                    pipeline = replay.run(progress.listener)
                hosts.add(pipeline.snapshot(pipeline.newest), logs.name)
                status |= replay.status
    registry = CollectorRegistry(auto_describe=False)
    registry.register(hosts)
    sys.stdout.write(generate_latest(registry).decode())
    return status
