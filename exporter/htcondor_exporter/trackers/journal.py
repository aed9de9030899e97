"""A bounded record of what went wrong, with the lines that show it, for `explain` and the status page."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from htcondor_exporter.parsing.events import Line, Origin

MAX_INCIDENTS_OF_A_KIND = 20
MAX_LINES = 10
MAX_TIMES = 60
MAX_JOBS = 6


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

    def show(self, lines: Iterable[Line | None]) -> None:
        for line in lines:
            if line and line not in self.lines:
                self.lines.append(line)
        del self.lines[MAX_LINES - 3 : -3]

    def cost(self, sums: Mapping[str, float], span: int | None = None) -> None:
        for name, amount in sums.items():
            self.sums[name] = self.sums.get(name, 0) + amount
        if span is not None:
            self.spans = [*self.spans[1 - MAX_TIMES :], span]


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
            if len(incidents) >= MAX_INCIDENTS_OF_A_KIND:
                # The smallest of the older half goes, so that a flood of one-offs leaves the big ones.
                older = list(incidents)[: MAX_INCIDENTS_OF_A_KIND // 2]
                del incidents[min(older, key=lambda name: incidents[name].count)]
        incidents[key] = incident
        incident.count += 1
        incident.first, incident.last = min(incident.first, at), max(incident.last, at)
        incident.times = [*incident.times[1 - MAX_TIMES :], at]
        if origin.pid:
            incident.pids = [*incident.pids[1 - MAX_LINES :], origin.pid]
        if job and job not in incident.jobs and len(incident.jobs) < MAX_JOBS:
            incident.jobs.append(job)
        incident.show([origin.line])
        return incident

    def find(self, kind: str, subject: Iterable[str]) -> Incident | None:
        return self._incidents.get(kind, {}).get("|".join(subject))
