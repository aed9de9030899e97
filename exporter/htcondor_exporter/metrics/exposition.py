"""Counts and gauges as prometheus-client metric families."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client import core as client
from prometheus_client.registry import Collector

from htcondor_exporter.metrics.catalog import CATALOG
from htcondor_exporter.metrics.metric import RUN_BUCKETS, Metric, gauge
from htcondor_exporter.metrics.store import SEPARATOR, Counts, Sample

WEB_INFO = gauge(
    "exporter_web_info", "url", "Always 1. The address at which this scrape reached the exporter, for links to it."
)
_ORIGIN = re.compile(r"https?://(?:[\w.-]{1,253}|\[[0-9a-fA-F:.]{2,45}\])(?::[0-9]{1,5})?", re.ASCII)


class Snapshot(NamedTuple):
    """Never changed once made, so another thread can write it out."""

    counts: Counts
    gauges: Sequence[Sample]
    own: Sequence[Metric] = ()

    def families(self) -> Iterator[client.Metric]:
        gauges: dict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
        for metric, labels, value in self.gauges:
            gauges[metric.name][labels] = value
        for metric in (*CATALOG, *self.own):
            series = gauges.get(metric.name) or {
                tuple(key.split(SEPARATOR)) if metric.labels else (): value
                for key, value in self.counts.get(metric.name, {}).items()
            }
            if series:
                yield _family(metric, series)

    def registry(self) -> CollectorRegistry:
        registry = CollectorRegistry(auto_describe=False)
        registry.register(_SnapshotCollector(self))
        return registry

    def text(self) -> str:
        return generate_latest(self.registry()).decode()


def scrape(snapshot: Snapshot, origin: str) -> bytes:
    """What `serve` answers: the snapshot, the process's own metrics, and the scheme and host that were asked for."""
    if _ORIGIN.fullmatch(origin):
        snapshot = snapshot._replace(gauges=[*snapshot.gauges, (WEB_INFO, (origin,), 1)])
    registry = snapshot.registry()
    ProcessCollector(registry=registry)
    return generate_latest(registry)


class _SnapshotCollector(Collector):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def collect(self) -> Iterator[client.Metric]:
        return self._snapshot.families()


def _family(metric: Metric, series: dict[tuple[str, ...], float]) -> client.Metric:
    if metric.kind == "histogram":
        histogram = client.HistogramMetricFamily(metric.name, metric.help, labels=metric.labels)
        bounds = [*(str(float(bound)) for bound in RUN_BUCKETS), "+Inf"]
        for label in sorted({labels[0] for labels in series}):
            counts = accumulate(series.get((label, str(index)), 0) for index in range(len(bounds)))
            histogram.add_metric([label], list(zip(bounds, counts, strict=True)), series[label, "sum"])
        return histogram
    make = client.CounterMetricFamily if metric.kind == "counter" else client.GaugeMetricFamily
    family = make(metric.name, metric.help, labels=metric.labels)
    for labels, value in sorted(series.items()):
        # Sums of fractions differ in their last bits with the order of addition.
        family.add_metric(labels, round(value, 6))
        if metric.more_labels:
            more = labels[len(metric.labels) :]
            family.samples[-1].labels.update(zip(more[::2], more[1::2], strict=True))
    return family
