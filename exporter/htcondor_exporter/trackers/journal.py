"""A bounded record of what went wrong, with the lines that show it, for `explain` and the status page."""

from collections.abc import Iterable, Mapping

from msgspec import Struct, structs

from htcondor_exporter.parsing.events import Line, Origin

MAX_INCIDENTS_OF_A_KIND = 20
_ROOMIER = {"error": 80, "unknown": 40}
MAX_LINES = 10
MAX_TIMES = 60
MAX_JOBS = 6
MAX_NAMES = 8
MAX_PERIODS = 300
_LATEST_LINES = 3
# Up to each age, how many seconds share a period. That is at most 240 periods, and one for all that is older.
_RESOLUTION = ((3900, 60), (90_000, 1200), (8 * 86400, 7200))


class Period(Struct, array_like=True, omit_defaults=True):
    first: int
    last: int
    count: int = 0
    sums: dict[str, float] = {}

    def add(self, other: "Period") -> None:
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)
        self.count += other.count
        _add(self.sums, other.sums)


class Incident(Struct, omit_defaults=True):
    """All the times that one thing happened."""

    kind: str
    subject: list[str]
    count: int = 0
    first: int = 0
    last: int = 0
    times: list[int] = []  # The latest ones.
    jobs: list[str] = []  # The first few.
    lines: list[Line] = []  # Of the first few times, and of the latest.
    facts: dict[str, str] = {}
    sums: dict[str, float] = {}
    spans: list[int] = []  # How long the process or run had lasted, the latest times.
    pids: list[str] = []  # The latest ones.
    periods: dict[int, Period] = {}  # By their start, so that a report can keep to a window.
    names: dict[str, int] = {}  # The latest peers, settings or files, and when each was last named.

    def happened(self, at: int) -> None:
        if not self.periods:
            self.periods = self._from_times()
        self.count += 1
        self.first, self.last = min(self.first, at), max(self.last, at)
        self.times.append(at)
        del self.times[:-MAX_TIMES]
        if len(self.periods) >= MAX_PERIODS:
            self._coarsen()
        if period := self.periods.get(at - at % 60):
            period.first, period.last, period.count = min(period.first, at), max(period.last, at), period.count + 1
        else:
            self.periods[at - at % 60] = Period(at, at, 1)

    def show(self, lines: Iterable[Line | None]) -> None:
        for line in lines:
            if line and line not in self.lines:
                self.lines.append(line)
        del self.lines[MAX_LINES - _LATEST_LINES : -_LATEST_LINES]

    def cost(self, sums: Mapping[str, float], span: int | None = None) -> None:
        """Of the time that was noted last."""
        _add(self.sums, sums)
        if self.times and (period := self.periods.get(self.times[-1] // 60 * 60)):
            _add(period.sums, sums)
        if span is not None:
            self.spans = [*self.spans[1 - MAX_TIMES :], span]

    def name(self, name: str, at: int) -> None:
        self.names[name] = max(at, self.names.pop(name, 0))
        if len(self.names) > MAX_NAMES:
            del self.names[next(iter(self.names))]
            self.facts["more_names"] = "yes"

    def since(self, start: float) -> "Incident":
        """The part from some time on. A period that the time falls in is kept whole, and `first` then says so."""
        if self.first >= start or not self.last:
            return self
        periods = {key: each for key, each in (self.periods or self._from_times()).items() if each.last >= start}
        whole = Period(self.last, self.last)
        for period in periods.values():
            whole.add(period)
        times = [at for at in self.times if at >= whole.first]
        return structs.replace(
            self,
            count=whole.count,
            first=whole.first,
            sums=whole.sums,
            periods=periods,
            times=times,
            jobs=self.jobs if whole.count == self.count else [],
            lines=self.lines if whole.count == self.count else self.lines[-min(whole.count, _LATEST_LINES) :],
            spans=self.spans[-whole.count :],
            pids=self.pids[-whole.count :],
            names={name: at for name, at in self.names.items() if at >= whole.first},
        )

    def _from_times(self) -> dict[int, Period]:
        """A checkpoint of an earlier release has no periods."""
        periods: dict[int, Period] = {}
        for at in self.times:
            periods.setdefault(at - at % 60, Period(at, at)).add(Period(at, at, 1))
        return periods

    def _coarsen(self) -> None:
        periods: dict[int, Period] = {}
        for period in self.periods.values():
            step = next((step for age, step in _RESOLUTION if self.last - period.last <= age), 0)
            key = period.last - period.last % step if step else 0
            periods.setdefault(key, Period(period.first, period.last)).add(period)
        self.periods = periods


def merged(incidents: Iterable[Incident]) -> Incident:
    """Several as one, with the subject of the earliest."""
    parts = sorted(incidents, key=lambda part: part.first)
    whole = Incident(parts[0].kind, parts[0].subject, first=parts[0].first)
    for part in parts:
        whole.count += part.count
        whole.last = max(whole.last, part.last)
        whole.times = sorted([*whole.times, *part.times])[-MAX_TIMES:]
        whole.jobs = list(dict.fromkeys([*whole.jobs, *part.jobs]))[:MAX_JOBS]
        whole.spans = [*whole.spans, *part.spans][-MAX_TIMES:]
        whole.pids = [*whole.pids, *part.pids][-MAX_LINES:]
        whole.facts |= part.facts
        whole.show(part.lines)
        _add(whole.sums, part.sums)
        for key, period in (part.periods or part._from_times()).items():
            whole.periods.setdefault(key, Period(period.first, period.last)).add(period)
        for name, at in part.names.items():
            whole.name(name, at)
    if len(whole.periods) >= MAX_PERIODS:
        whole._coarsen()
    return whole


def _add(sums: dict[str, float], more: Mapping[str, float]) -> None:
    for name, amount in more.items():
        sums[name] = sums.get(name, 0) + amount


class Journal:
    """With `memory`, an incident that has been quiet for that many seconds starts over."""

    def __init__(self, incidents: dict[str, dict[str, Incident]], memory: float | None = None) -> None:
        self._incidents = incidents
        self._memory = memory

    def note(self, kind: str, subject: Iterable[str], origin: Origin, job: str = "") -> Incident:
        subject, at = list(subject), origin.at
        incidents, key = self._incidents.setdefault(kind, {}), "|".join(subject)
        incident = incidents.pop(key, None)
        if incident is None or (self._memory and at - incident.last > self._memory):
            incident = Incident(kind, subject, first=at)
            if len(incidents) >= _ROOMIER.get(kind, MAX_INCIDENTS_OF_A_KIND):
                # The smallest of the older half goes, so that a flood of one-offs leaves the big ones.
                older = list(incidents)[: len(incidents) // 2]
                del incidents[min(older, key=lambda name: incidents[name].count)]
        incidents[key] = incident
        incident.happened(at)
        if origin.pid:
            incident.pids = [*incident.pids[1 - MAX_LINES :], origin.pid]
        if job and job not in incident.jobs and len(incident.jobs) < MAX_JOBS:
            incident.jobs.append(job)
        incident.show([origin.line])
        return incident

    def find(self, kind: str, subject: Iterable[str]) -> Incident | None:
        return self._incidents.get(kind, {}).get("|".join(subject))

    def move(self, kind: str, subject: list[str], to: list[str]) -> None:
        """Makes an incident part of another."""
        incidents = self._incidents.get(kind, {})
        if part := incidents.pop("|".join(subject), None):
            whole = merged(filter(None, (incidents.pop("|".join(to), None), part)))
            whole.subject = to
            incidents["|".join(to)] = whole

    def forget_last(self, kind: str, subject: list[str]) -> None:
        """Takes back the time that was noted last, for a later line has shown that it belongs elsewhere."""
        incident = self.find(kind, subject)
        if incident is None or not incident.times:
            return
        at = incident.times.pop()
        incident.count -= 1
        del incident.lines[-1:]
        if period := incident.periods.get(at - at % 60):
            period.count -= 1
            if not period.count:
                del incident.periods[at - at % 60]
        incident.last = max((period.last for period in incident.periods.values()), default=0)
        if not incident.count:
            del self._incidents[kind]["|".join(subject)]
