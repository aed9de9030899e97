"""Counts, in plain dictionaries that a checkpoint can hold, with a cap on each metric's series."""

from bisect import bisect_left
from collections.abc import Iterable

from htcondor_exporter.metrics.catalog import DROPPED, MAX_SERIES, RUN_BUCKETS, Metric

# Metric name, then label values joined by SEPARATOR. A histogram's last value is a bucket's index, or "sum".
Counts = dict[str, dict[str, float]]
Sample = tuple[Metric, tuple[str, ...], float]
SEPARATOR = "|"  # Which no label value holds.
OTHER = "other"
_FOLD_ROOM = 50


class Store:
    def __init__(self, counts: Counts) -> None:
        self.counts = counts

    def add(self, metric: Metric, *labels: str, amount: float = 1, cap: int = MAX_SERIES) -> None:
        key = SEPARATOR.join(labels)
        try:
            self.counts[metric.name][key] += amount
        except KeyError:
            series = self.counts.setdefault(metric.name, {})
            if len(series) >= cap:
                key = self._fold(metric, labels, series)
                self.add(DROPPED, "series", amount=bool(amount))
            series[key] = series.get(key, 0) + amount

    def declare(self, metric: Metric, label_sets: Iterable[tuple[str, ...]] = ((),)) -> None:
        """Starts series at 0, so that their first event shows as an increase."""
        for labels in label_sets:
            self.add(metric, *labels, amount=0)

    def observe(self, metric: Metric, label: str, seconds: float) -> None:
        self.add(metric, label, str(bisect_left(RUN_BUCKETS, seconds)))
        self.add(metric, label, "sum", amount=seconds)

    def copy(self) -> Counts:
        return {name: dict(series) for name, series in self.counts.items()}

    @staticmethod
    def _fold(metric: Metric, labels: tuple[str, ...], series: dict[str, float]) -> str:
        values = dict(zip(metric.labels, labels, strict=True))
        for tier, names in enumerate(metric.folds, 1):
            values |= dict.fromkeys(names, OTHER)
            key = SEPARATOR.join(values.values())
            if key in series or len(series) < MAX_SERIES + tier * _FOLD_ROOM:
                return key
        return SEPARATOR.join([OTHER] * len(labels))
