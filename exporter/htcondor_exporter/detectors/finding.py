"""A finding, and the wording that all of them share."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import duration, listing, plural, quoted, size, times, typical  # noqa
from htcondor_exporter.trackers.journal import MAX_JOBS, Incident

MAX_EVIDENCE = 12


class Culprit(NamedTuple):
    kind: str  # user, execute_host or endpoint
    name: str
    count: int  # type: ignore[assignment]


@dataclass
class Finding:
    """Beside `evidence`, its words may name users, files and peers. `public` is for a reader who may not see those."""

    kind: str
    severity: str
    title: str
    summary: str  # What the logs show.
    advice: str
    likely: str = ""  # What they only suggest.
    count: int = 0
    first: int = 0
    last: int = 0
    times: list[int] = field(default_factory=list)
    lost_seconds: int = 0
    lost_bytes: int = 0
    evidence: list[Line] = field(default_factory=list)
    culprits: list[Culprit] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)  # The first few that it hit.
    subject: str = ""  # Tells it from others of its kind, and stays the same while it lasts. No log text.
    daemon: str = ""  # The daemon that is at fault, or that must be for a cause to account for this.
    lasting: bool = False  # It went on from `first` to `last`, rather than happening at `times`.
    covers: list[str] = field(default_factory=list)  # The other kinds of fault that are folded into this one.
    public: tuple[str, str] | None = None  # A title and a summary, if its own name a user or quote a log.

    def based_on(self, incident: Incident, *related: Iterable[Line]) -> "Finding":
        self.count, self.first, self.last, self.times = incident.count, incident.first, incident.last, incident.times
        self.lost_seconds += int(incident.sums.get("seconds", 0))
        self.lost_bytes += int(incident.sums.get("bytes", 0))
        others = list(dict.fromkeys(line for lines in related for line in lines))[: MAX_EVIDENCE // 2]
        lines = dict.fromkeys([*incident.lines[: MAX_EVIDENCE - len(others)], *others])
        files = list(dict.fromkeys(line.file for line in lines))
        self.evidence = sorted(lines, key=lambda line: (files.index(line.file), line.number))
        if lost := [text for text in (size(self.lost_bytes), duration(self.lost_seconds, "")) if text]:
            self.summary += f" Lost: {' of output and '.join(lost)} of {'run time' if self.lost_seconds else 'output'}."
        return self


class Incidents:
    """The journal as findings draw on it. What one finding takes, no other reports again."""

    def __init__(self, incidents: dict[str, dict[str, Incident]], since: float) -> None:
        self.since = since
        self._whole = incidents
        self._left = {
            kind: [incident.since(since) for incident in group.values() if incident.last >= since or not incident.last]
            for kind, group in incidents.items()
        }

    def ever(self, kind: str, *subject: str) -> list[Incident]:
        """Whole, taken or not, and from before the window too: the background of what is in it, or still goes on."""
        found = self._whole.get(kind, {}).values()
        return [each for each in found if tuple(each.subject[: len(subject)]) == subject]

    def look(self, kind: str, *subject: str) -> list[Incident]:
        return [each for each in self._left.get(kind, []) if tuple(each.subject[: len(subject)]) == subject]

    def take(self, kind: str, *subject: str) -> list[Incident]:
        found = self.look(kind, *subject)
        self.use(*found)
        return found

    def use(self, *incidents: Incident) -> None:
        for incident in incidents:
            self._left[incident.kind] = [each for each in self._left[incident.kind] if each is not incident]


def overlap(one: Incident, other: Incident, slack: int = 60) -> bool:
    return one.first - slack <= other.last and other.first - slack <= one.last


def near(times: Iterable[int], others: Sequence[int], before: int, after: int) -> list[int]:
    """Those of some times that are at most `before` seconds before one of the others, or `after` after it."""
    return [at for at in times if any(-before <= at - other <= after for other in others)]


def unexplained(restarts: Incident, ends: Sequence[int], slack: int = 0) -> list[int]:
    """The restarts of a process before which, in the span since it last showed life, none of these ends lies."""
    pairs = zip(reversed(restarts.times), reversed(restarts.spans), strict=False)
    return sorted(at for at, span in pairs if not any(at - span <= end <= at + slack for end in ends))


def digest(text: str) -> str:
    """Stands for log text in a finding's subject."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def lines_of(incidents: Iterable[Incident], each: int = 2) -> list[Line]:
    return [line for incident in incidents for line in incident.lines[:each]]


def jobs_were(incident: Incident) -> str:
    jobs = incident.jobs
    if len(jobs) <= 1:
        return f"Job {jobs[0]} was" if jobs else "A job was"
    return f"Jobs {listing([*jobs[:3], 'others'] if len(jobs) >= MAX_JOBS else jobs)} were"
