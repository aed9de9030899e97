"""Pieces of PromQL. They drop a metric's own labels and never list the target's, so a site's labels survive."""

import re

from htcondor_exporter.metrics.catalog import CATALOG

_METRICS = {metric.name: metric for metric in CATALOG}
_NAME = r"htcondor[_:][\w:]+"
_SELECTOR = re.compile(rf'"(?:[^"\\]|\\.)*"|(?<![\w:])({_NAME}|up|ALERTS)\b(\{{)?')


def increase(counter: str) -> str:
    """The name of the record of what a counter counted in the last hour."""
    return f"htcondor:{counter.removeprefix('htcondor_').removesuffix('_total')}:increase1h"


def own_labels(expr: str) -> tuple[str, ...]:
    """The labels that the exporter gives the metrics in an expression."""
    names = (re.sub(r"htcondor:(\w+):increase1h", r"htcondor_\1_total", name) for name in re.findall(_NAME, expr))
    return tuple(dict.fromkeys(label for name in names if name in _METRICS for label in _METRICS[name].labels))


def total(selector: str, *keep: str) -> str:
    """The sum for each target, and for each value of the labels to keep."""
    return f"sum without ({', '.join(label for label in own_labels(selector) if label not in keep)}) ({selector})"


def scoped(expr: str, matchers: str) -> str:
    """With more matchers in every selector of a host's series."""

    def add(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        return f"{found[1]}{{{matchers}, " if found[2] else f"{found[1]}{{{matchers}}}"

    return _SELECTOR.sub(add, expr) if matchers else expr
