"""The last hour's counts for each user, node or endpoint, and which few of them are shown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest
from itertools import chain, zip_longest

from htcondor_exporter.metrics.catalog.culprits import CulpritMetrics
from htcondor_exporter.metrics.metric import RECENT_SECONDS
from htcondor_exporter.metrics.store import Sample

_NAME = re.compile(r"[\w.:@+-]{1,100}", re.ASCII)
_MAX_MINUTES = 180
_MAX_NAMES_A_MINUTE = 25_000
_MAX_CAUSES = 4


class LastHour:
    """Amounts by name. Adding only touches one minute; the totals catch up when they are asked for."""

    def __init__(self) -> None:
        self._new: dict[int, dict[str, int]] = {}
        self._summed: dict[int, dict[str, int]] = {}
        self._totals: dict[str, int] = {}

    def minute(self, at: int) -> dict[str, int]:
        """The amounts to add to."""
        if (amounts := self._new.get(at // 60)) is None:
            if len(self._new) >= _MAX_MINUTES:
                for old in sorted(self._new)[: _MAX_MINUTES // 3]:
                    del self._new[old]
            amounts = self._new[at // 60] = {}
        elif len(amounts) > _MAX_NAMES_A_MINUTE:
            for name in nsmallest(_MAX_NAMES_A_MINUTE // 5, amounts, key=amounts.__getitem__):
                del amounts[name]
        return amounts

    def add(self, name: str, at: int, amount: int = 1) -> None:
        if name and amount:
            amounts = self._new.get(at // 60)
            if amounts and name in amounts:
                amounts[name] += amount
            else:
                self.minute(at)[name] = amount

    def totals(self, now: float) -> Mapping[str, int]:
        first, last = int(now - RECENT_SECONDS) // 60, int(now) // 60
        for minute in [minute for minute in self._summed if minute < first]:
            _merge(self._totals, self._summed.pop(minute), -1)
        for minute in [minute for minute in self._new if minute <= last]:
            amounts = self._new.pop(minute)
            if minute >= first:
                _merge(self._totals, amounts)
                _merge(self._summed.setdefault(minute, {}), amounts)
        return self._totals


def _merge(totals: dict[str, int], amounts: dict[str, int], sign: int = 1) -> None:
    for name, amount in amounts.items():
        if total := totals.get(name, 0) + sign * amount:
            totals[name] = total
        else:
            totals.pop(name, None)


def is_label(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def largest(amounts: Mapping[str, int], count: int) -> list[str]:
    """Of the names that can be labels."""
    top = nsmallest(count, ((-amount, name) for name, amount in amounts.items() if amount > 0))
    if all(is_label(name) for _, name in top):
        return [name for _, name in top]
    return largest({name: amount for name, amount in amounts.items() if is_label(name)}, count)


class Tally:
    """Of one dimension."""

    def __init__(self, metrics: CulpritMetrics, shown: int) -> None:
        self.shown = shown
        self.runs, self.failures, self.holds = LastHour(), LastHour(), LastHour()
        self.lost_seconds, self.lost_core_seconds = LastHour(), LastHour()
        self.blamed = LastHour()  # By the cause, a space and the name.
        self._metrics = metrics

    def gauges(self, now: float, also: Iterable[Mapping[str, int]] = ()) -> Iterator[Sample]:
        """`also` are further measures of who is worst."""
        columns = (self.runs, self.failures, self.holds, self.lost_seconds, self.lost_core_seconds)
        totals = [column.totals(now) for column in columns]
        causes: dict[str, dict[str, int]] = defaultdict(dict)
        for key, count in self.blamed.totals(now).items():
            cause, _, name = key.partition(" ")
            causes[name][cause] = count
        blamed = {name: sum(counts.values()) for name, counts in causes.items()}
        # The measures take turns, so that the worst by each is shown.
        ranks = [largest(measure, self.shown) for measure in (blamed, totals[1], totals[4], totals[2], *also)]
        names = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*ranks))))
        if len(names) < self.shown:
            names |= dict.fromkeys(largest(totals[0], self.shown))
        for name in list(names)[: self.shown]:
            for metric, amounts in zip(self._metrics, totals, strict=False):
                yield metric, (name,), amounts.get(name, 0)
            counts = causes.get(name, {})
            for cause in (top := largest(counts, _MAX_CAUSES)):
                yield self._metrics.blamed_runs, (name, cause), counts[cause]
            if rest := sum(count for cause, count in counts.items() if cause not in top and count > 0):
                yield self._metrics.blamed_runs, (name, "other"), rest
