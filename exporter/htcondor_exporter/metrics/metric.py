"""What a metric is, and how one joins the catalogue."""

from typing import Literal, NamedTuple

MAX_SERIES = 200
RECENT_SECONDS = 3600
RUN_BUCKETS = (60, 300, 900, 1800, 3600, 7200, 10800, 14400, 21600, 43200, 86400, 172800)
Kind = Literal["counter", "gauge", "histogram"]


class Metric(NamedTuple):
    name: str
    kind: Kind
    labels: tuple[str, ...]
    help: str
    # Past the cap on series, these groups of labels become `other`, one group after the other.
    folds: tuple[tuple[str, ...], ...] = ()
    # Its series differ in their labels. After the values of `labels`, a sample has further names and values in turn.
    more_labels: bool = False


CATALOG: list[Metric] = []
RECENT: dict[str, Metric] = {}  # By a counter's name, the gauge of what it counted in the last hour.


def define(kind: Kind, name: str, labels: str, text: str, *folds: str) -> Metric:
    groups = tuple(tuple(fold.split()) for fold in folds)
    CATALOG.append(Metric(f"htcondor_{name}", kind, tuple(labels.split()), text, groups))
    return CATALOG[-1]


def counter(name: str, labels: str, text: str, *folds: str, recent: bool = False) -> Metric:
    metric = define("counter", f"{name}_total", labels, text, *folds)
    if recent:
        RECENT[metric.name] = gauge(f"recent_{name}", labels, f"The part of {metric.name} logged in the last hour.")
    return metric


def gauge(name: str, labels: str, text: str, more_labels: bool = False) -> Metric:
    CATALOG.append(Metric(f"htcondor_{name}", "gauge", tuple(labels.split()), text, more_labels=more_labels))
    return CATALOG[-1]
