"""Snapshots over time, written as OpenMetrics with timestamps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.store import Counts, Sample

_Labels = tuple[tuple[str, str], ...]


@dataclass
class _Samples:
    """Everything of one sample name."""

    header: str
    cumulative: bool
    # For each series, the index of each sample at which its value changes, and the value. None while it is absent.
    changes: dict[_Labels, list[tuple[int, float | None]]] = field(default_factory=lambda: defaultdict(list))
    last: dict[_Labels, float] = field(default_factory=dict)

    def update(self, index: int, values: dict[_Labels, float]) -> None:
        for labels in (*values, *self.last.keys() - values.keys()):
            if values.get(labels) != self.last.get(labels):
                self.changes[labels].append((index, values.get(labels)))
        self.last = values


class History:
    """Keeps only changes, since OpenMetrics wants each series whole before the next begins."""

    def __init__(self) -> None:
        self._times: list[int] = []
        self._samples: dict[str, _Samples] = {}
        self._counts: Counts = {}
        self._gauges: dict[str, list[Sample]] = {}

    def __len__(self) -> int:
        return len(self._times)

    def repeat(self, at: int) -> None:
        self._times.append(at)

    def add(self, at: int, snapshot: Snapshot) -> bool:
        """Says whether any value is new."""
        index = len(self._times)
        self._times.append(at)
        gauges: dict[str, list[Sample]] = defaultdict(list)
        for sample in snapshot.gauges:
            gauges[sample[0].name].append(sample)
        for name in self._gauges.keys() - gauges.keys():
            self._samples[name].update(index, {})
        # Few metrics change in one step, and making a family is what takes the time.
        changed = Snapshot(
            {name: series for name, series in snapshot.counts.items() if series != self._counts.get(name)},
            [sample for name, samples in gauges.items() if samples != self._gauges.get(name) for sample in samples],
            snapshot.own,
        )
        self._counts, self._gauges = snapshot.counts, gauges
        for family in changed.families() if changed.counts or changed.gauges else ():
            values: dict[str, dict[_Labels, float]] = defaultdict(dict)
            for each in family.samples:
                values[each.name][tuple(each.labels.items())] = each.value
            for name, series in values.items():
                if name not in self._samples:
                    # Python's OpenMetrics parser rejects a histogram with more than one timestamp.
                    head, kind = (name, "unknown") if family.type == "histogram" else (family.name, family.type)
                    header = f"# HELP {head} {_escape(family.documentation)}\n# TYPE {head} {kind}\n"
                    self._samples[name] = _Samples(header, cumulative=kind != "gauge")
                self._samples[name].update(index, series)
        return bool(changed.counts or changed.gauges)

    def openmetrics(self, target: dict[str, str]) -> Iterator[str]:
        """In pieces that each hold whole lines."""
        endings = [f" {at}\n" for at in self._times]
        for name, samples in self._samples.items():
            yield samples.header
            for labels, changes in samples.changes.items():
                # As in a scrape, the target's label wins, and the metric's own is renamed.
                own = ((f"exported_{label}" if label in target else label, text) for label, text in labels)
                pairs = ",".join(f'{label}="{_escape(text)}"' for label, text in (*target.items(), *own))
                # A counter that is born later is 0 until then, so that its first event shows as an increase.
                steps = [(0, 0.0 if samples.cumulative else None), *changes]
                for (start, value), end in zip(steps, [*(index for index, _ in changes), len(endings)], strict=True):
                    if value is not None and start < end:
                        head = f"{name}{{{pairs}}} {value:.15g}"
                        yield head + head.join(endings[start:end])
        yield "# EOF\n"


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
