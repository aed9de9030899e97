"""Snapshots over time, written as OpenMetrics with timestamps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from htcondor_exporter.metrics.exposition import Snapshot

_Labels = tuple[tuple[str, str], ...]


@dataclass
class _Samples:
    """Everything of one sample name."""

    header: str
    cumulative: bool
    # For each series, its value from a sample on, by that sample's index. None while it is absent.
    changes: dict[_Labels, dict[int, float | None]] = field(default_factory=dict)


class History:
    """Keeps only changes, since OpenMetrics wants each series whole before the next begins."""

    def __init__(self) -> None:
        self._times: list[int] = []
        self._samples: dict[str, _Samples] = {}
        self._last: dict[tuple[str, _Labels], float] = {}
        self._previous: Snapshot | None = None

    def add(self, at: int, snapshot: Snapshot) -> None:
        index = len(self._times)
        self._times.append(at)
        if snapshot == self._previous:
            return
        self._previous = snapshot
        values = {}
        for family in snapshot.families():
            for sample in family.samples:
                if sample.name not in self._samples:
                    # Python's OpenMetrics parser rejects a histogram with more than one timestamp.
                    name, kind = (sample.name, "unknown") if family.type == "histogram" else (family.name, family.type)
                    header = f"# HELP {name} {_escape(family.documentation)}\n# TYPE {name} {kind}\n"
                    self._samples[sample.name] = _Samples(header, cumulative=kind != "gauge")
                values[sample.name, tuple(sample.labels.items())] = sample.value
        for key in (*values, *self._last.keys() - values.keys()):
            if values.get(key) != self._last.get(key):
                self._samples[key[0]].changes.setdefault(key[1], {})[index] = values.get(key)
        self._last = values

    def openmetrics(self, target: dict[str, str]) -> Iterator[str]:
        for name, samples in self._samples.items():
            yield samples.header
            for labels, changes in samples.changes.items():
                pairs = ",".join(f'{label}="{_escape(text)}"' for label, text in (*target.items(), *labels))
                # A counter is 0 at the first sample, even one that is born later or has counted before.
                value, start = (0.0, changes.get(0) or 0) if samples.cumulative else (None, 0)
                for index, at in enumerate(self._times):
                    if (value := changes.get(index, value)) is not None:
                        yield f"{name}{{{pairs}}} {round(value - start, 6):.15g} {at}\n"
        yield "# EOF\n"


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
