"""Counts, in plain dictionaries that a checkpoint can hold, with a cap on each metric's series."""

import functools
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from htcondor_exporter.metrics.catalog import DROPPED
from htcondor_exporter.metrics.metric import MAX_SERIES, RECENT, RECENT_SECONDS, RUN_BUCKETS, Metric

# Metric name, then label values joined by SEPARATOR. A histogram's last value is a bucket's index, or "sum".
Counts = dict[str, dict[str, float]]
Minutes = dict[str, dict[str, dict[int, float]]]  # The same, then the minute in which it happened.
Sample = tuple[Metric, tuple[str, ...], float]
SEPARATOR = "|"  # Which no label value holds.
OTHER = "other"
_BUCKET = functools.partial(bisect_left, RUN_BUCKETS)
_FOLD_ROOM = 50
_MAX_MINUTES = 140


class Store:
    def __init__(self, counts: Counts, minutes: Minutes) -> None:
        self.counts = counts
        self.now = math.inf  # A later date is wrong, and must not stay recent until it comes.
        self._minutes = minutes

    def add(self, metric: Metric, *labels: str, amount: float = 1, cap: int = MAX_SERIES, at: float = 0) -> None:
        """`at` is when it happened, which a counter with a gauge of the last hour needs."""
        key = SEPARATOR.join(labels)
        try:
            self.counts[metric.name][key] += amount
        except KeyError:
            series = self.counts.setdefault(metric.name, {})
            if len(series) >= cap:
                key = self._fold(metric, labels, series)
                self.add(DROPPED, "series", amount=bool(amount), at=at)
            series[key] = series.get(key, 0) + amount
        if at and amount and metric.name in RECENT:
            try:
                minutes = self._minutes[metric.name][key]
            except KeyError:
                minutes = self._minutes.setdefault(metric.name, {})[key] = {}
            minute = int(at if at < self.now else self.now) // 60
            minutes[minute] = minutes.get(minute, 0) + amount
            if len(minutes) > _MAX_MINUTES:
                for old in sorted(minutes)[: _MAX_MINUTES // 2]:
                    del minutes[old]

    def recent(self, now: float) -> Iterator[Sample]:
        """What each counter counted in the last hour, to the minute, if anything."""
        first, last = int(now - RECENT_SECONDS) // 60, int(now) // 60
        for name, series in self._minutes.items():
            metric = RECENT[name]
            for key, minutes in series.items():
                if total := sum(amount for minute, amount in minutes.items() if first <= minute <= last):
                    yield metric, tuple(key.split(SEPARATOR)) if metric.labels else (), total

    def declare(self, metric: Metric, label_sets: Iterable[tuple[str, ...]] = ((),)) -> None:
        """Starts series at 0, so that their first event shows as an increase."""
        for labels in label_sets:
            self.add(metric, *labels, amount=0)

    def observe(self, metric: Metric, label: str, lengths: Sequence[float]) -> None:
        for bucket, amount in Counter(map(_BUCKET, lengths)).items():
            self.add(metric, label, str(bucket), amount=amount)
        self.add(metric, label, "sum", amount=sum(lengths))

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
