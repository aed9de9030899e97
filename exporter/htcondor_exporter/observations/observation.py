"""A bounded summary of the times that one thing happened. Field names are part of the state's format."""

from collections.abc import Iterable, Mapping
from heapq import nlargest

from msgspec import Struct

from htcondor_exporter.parsing.events import Line
from htcondor_exporter.records.record import Run

MAX_LINES = 10
MAX_TIMES = 60
MAX_JOBS = 100_000
MAX_NAMES = 2500
_LATEST = 3  # Lines and runs are those of the first few times, and of so many of the latest.
_MAX_RUNS = 5
JOB, ABOUT = "job", "about"  # Columns of `names`. A line is about a peer, a setting or a file.
COUNT = "count"
WORKS_SINCE = "works_since"  # A fact, where that was some time before the logs could prove it.

Key = tuple[str, ...]  # The kind, then the subject.


class Observation(Struct, omit_defaults=True):
    """It covers one minute at first. Those of one episode are later added up into one."""

    kind: str
    subject: tuple[str, ...]
    first: int
    last: int
    count: int = 0
    times: list[int] = []  # The latest ones. So are:
    spans: list[int] = []  # How long the process or run had lasted, or -1.
    pids: list[str] = []
    lines: list[Line] = []
    runs: list[Run] = []
    facts: dict[str, str] = {}
    sums: dict[str, float] = {}
    names: dict[str, dict[str, int]] = {}  # For each column, how often each name came.
    recovered: int = 0  # When, after `last`, the logs showed it working again.

    # Only an episode has the rest.
    peaks: dict[str, float] = {}  # The count and each sum in its busiest hour.
    last_hour: list[tuple[int, dict[str, float]]] = []  # The same for each of its last 60 minutes.
    activity: dict[str, float] = {}  # All that the host did in the hour with the highest count.
    relapses: int = 0  # Episodes that came shortly before it, one after the other.
    longest_pause: int = 0  # Between any two of those.

    @property
    def key(self) -> Key:
        return self.kind, *self.subject

    def happened(self, at: int, pid: str = "", line: Line | None = None) -> None:
        self.count += 1
        self.first, self.last = min(self.first, at), max(self.last, at)
        self.times.append(at)
        del self.times[:-MAX_TIMES]
        if pid:
            self.pids.append(pid)
            del self.pids[:-MAX_LINES]
        self.show([line])

    def show(self, lines: Iterable[Line | None]) -> None:
        for line in lines:
            if line and line not in self.lines:
                self.lines.append(line)
        del self.lines[MAX_LINES - _LATEST : -_LATEST]

    def lasted(self, seconds: int) -> None:
        self.spans.append(seconds)
        del self.spans[:-MAX_TIMES]

    def name(self, name: str, column: str = ABOUT) -> None:
        counts = self.names.setdefault(column, {})
        if name in counts or len(counts) < _most(column):
            counts[name] = counts.get(name, 0) + 1

    def named(self, column: str = ABOUT) -> dict[str, int]:
        return self.names.get(column, {})

    def top(self, column: str = ABOUT, most: int = 6) -> list[str]:
        """The commonest names. Of equals, those that came first."""
        counts = self.named(column)
        return nlargest(most, counts, key=counts.__getitem__)

    def commonest(self, column: str = ABOUT) -> str:
        return next(iter(self.top(column, 1)), "")

    def add(self, later: "Observation") -> None:
        self.count += later.count
        self.recovered = later.recovered if later.last >= self.last else self.recovered
        self.first, self.last = min(self.first, later.first), max(self.last, later.last)
        self.times = sorted(self.times + later.times)[-MAX_TIMES:]
        self.spans = (self.spans + later.spans)[-MAX_TIMES:]
        self.pids = (self.pids + later.pids)[-MAX_LINES:]
        self.runs += later.runs
        del self.runs[_MAX_RUNS - _LATEST : -_LATEST]
        self.show(later.lines)
        self.facts |= later.facts
        add_to(self.sums, later.sums)
        for column, counts in later.names.items():
            if column not in self.names:
                self.names[column] = dict(counts)
                continue
            own, most = self.names[column], _most(column)
            for name, count in counts.items():
                if name in own or len(own) < most:
                    own[name] = own.get(name, 0) + count


def merged(parts: Iterable[Observation]) -> Observation:
    """Several as a new one, with the subject of the earliest. Its peaks are their sum."""
    ordered = sorted(parts, key=lambda part: (part.first, part.subject))
    whole = Observation(ordered[0].kind, ordered[0].subject, ordered[0].first, ordered[0].last)
    for part in ordered:
        whole.add(part)
        add_to(whole.peaks, part.peaks)
    whole.activity = max(ordered, key=lambda part: part.count).activity
    return whole


def add_to(sums: dict[str, float], more: Mapping[str, float], times: int = 1) -> None:
    for name, amount in more.items():
        sums[name] = sums.get(name, 0) + times * amount


def _most(column: str) -> int:
    return MAX_JOBS if column == JOB else MAX_NAMES
