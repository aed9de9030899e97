"""How much a host did in each minute, which is what a fault's share is a share of."""

import math

from htcondor_exporter.observations.observation import add_to

RUNS, RUN_SECONDS, STARTER_EXITS, TRANSFER_BYTES = "runs", "run_seconds", "starter_exits", "transfer_bytes"
SHADOW_STARTS, EVENT_STARTS = "shadow_starts", "event_starts"  # Runs that began, as two logs have them.
EARLIER_RUNS = "earlier_runs"  # Beside an hour's sums, the runs that ended in the day before that hour.
LATER_RUNS = "later_runs"  # Where a log has just begun, the runs of the hours after.
DAY_SECONDS = 25 * 3600
Minutes = dict[int, dict[str, float]]
_BUSY_RUNS = 100


def runs_in(hour: dict[str, float]) -> float:
    """When logs begin, or long jobs have just been submitted, many more runs start than end."""
    return max(hour.get(RUNS, 0), hour.get(SHADOW_STARTS, 0), hour.get(EVENT_STARTS, 0))


def runs_in_day(hour: dict[str, float]) -> float:
    return runs_in(hour) + hour.get(EARLIER_RUNS, 0) + hour.get(LATER_RUNS, 0)


def is_busy(hour: dict[str, float]) -> bool:
    """On such a host something fails every day. On a quieter one, each failure is worth a line."""
    return runs_in(hour) >= _BUSY_RUNS


class Activity:
    def __init__(self, minutes: Minutes) -> None:
        self.minutes = minutes
        self.changed: set[int] = set()  # Until they are saved.
        self._hours: Minutes = {}
        self._runs: dict[int, float] = {}  # By clock hour.
        self._stale_from = math.inf  # The first minute that has changed since those were added up.

    def add(self, name: str, at: int, amount: float = 1) -> None:
        if (sums := self.minutes.get(minute := at // 60)) is None:
            sums = self.minutes[minute] = {}
        sums[name] = sums.get(name, 0) + amount
        self.changed.add(minute)
        if minute < self._stale_from:
            self._stale_from = minute

    def hour_to(self, minute: int) -> dict[str, float]:
        """The sums of the hour that ends with this minute."""
        if self._stale_from < math.inf:
            self._hours = {last: sums for last, sums in self._hours.items() if last < self._stale_from}
            self._runs = {hour: runs for hour, runs in self._runs.items() if hour < self._stale_from // 60}
            self._stale_from = math.inf
        if minute not in self._hours:
            sums = self._hours[minute] = {}
            for each in range(minute - 59, minute + 1):
                if each in self.minutes:
                    add_to(sums, self.minutes[each])
            sums[EARLIER_RUNS] = sum(map(self._runs_in_clock_hour, range(minute // 60 - 24, minute // 60 - 1)))
        return self._hours[minute]

    def runs_between(self, since: int, until: int) -> float:
        return sum(sums.get(RUNS, 0) for sums in filter(None, map(self.minutes.get, range(since // 60, until // 60))))

    def forget(self, before: float) -> None:
        for minute in [minute for minute in self.minutes if minute * 60 < before]:
            del self.minutes[minute]
            self.changed.add(minute)
            self._hours.pop(minute, None)
            self._runs.pop(minute // 60, None)

    def _runs_in_clock_hour(self, hour: int) -> float:
        if hour not in self._runs:
            self._runs[hour] = self.runs_between(hour * 3600, hour * 3600 + 3600)
        return self._runs[hour]
