"""Snapshots over time, written as OpenMetrics with timestamps."""

from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.metrics.exposition import Snapshot

_Labels = tuple[tuple[str, str], ...]
# The value from each sample on, by that sample's index. None while a gauge is absent.
_Changes = dict[int, float | None]


class History:
    """Keeps only changes, since OpenMetrics wants each series whole before the next begins."""

    def __init__(self) -> None:
        self._times: list[int] = []
        self._headers: dict[str, tuple[str, str]] = {}
        # Family, then labels, then the sample's name and its `le`.
        self._series: dict[str, dict[_Labels, dict[tuple[str, str], _Changes]]] = defaultdict(dict)
        self._last: dict[tuple[str, _Labels, str, str], float] = {}
        self._previous: Snapshot | None = None

    def add(self, at: int, snapshot: Snapshot) -> None:
        index = len(self._times)
        self._times.append(at)
        if snapshot == self._previous:
            return
        self._previous = snapshot
        values = {}
        for family in snapshot.families():
            self._headers[family.name] = family.type, family.documentation
            for sample in family.samples:
                labels = tuple(pair for pair in sample.labels.items() if pair[0] != "le")
                values[family.name, labels, sample.name, sample.labels.get("le", "")] = sample.value
        for key in (*values, *self._last.keys() - values.keys()):
            if values.get(key) != self._last.get(key):
                name, labels, sample_name, bound = key
                self._series[name].setdefault(labels, {}).setdefault((sample_name, bound), {})[index] = values.get(key)
        self._last = values

    def openmetrics(self, target: dict[str, str]) -> Iterator[str]:
        for family, groups in self._series.items():
            kind, text = self._headers[family]
            yield f"# HELP {family} {_escape(text)}\n# TYPE {family} {kind}\n"
            for labels, samples in groups.items():
                shared = (*target.items(), *labels)
                names = [_selector(name, (*shared, ("le", le)) if le else shared) for name, le in samples]
                yield from self._samples(names, list(samples.values()), cumulative=kind != "gauge")
        yield "# EOF\n"

    def _samples(self, names: list[str], changes: list[_Changes], cumulative: bool) -> Iterator[str]:
        # A counter starts at 0 with the first sample, even one that is born later or has counted before.
        starts = [series.get(0) or 0 if cumulative else 0 for series in changes]
        values: list[float | None] = [0 if cumulative else None for _ in changes]
        for index, at in enumerate(self._times):
            for position, series in enumerate(changes):
                values[position] = value = series.get(index, values[position])
                if value is not None:
                    yield f"{names[position]} {value - starts[position]:.15g} {at}\n"


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def _selector(name: str, labels: _Labels) -> str:
    return name + "{" + ",".join(f'{label}="{_escape(value)}"' for label, value in labels) + "}"
