"""What a detector is given, and the parts of an incident that every detector fills in alike."""

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from htcondor_exporter.faults import templates
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import Severity
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import MAX_EVIDENCE, QUIET, RECOVERED, Incident, Measure
from htcondor_exporter.observations import episodes
from htcondor_exporter.observations.observation import COUNT, JOB, WORKS_SINCE, Key, Observation, merged
from htcondor_exporter.observations.store import Observations
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.trackers.registry import TrackedState

Ending = tuple[int, str]  # When and why.
GOES_ON: Ending = (0, "")


@dataclass(frozen=True)
class Situation:
    faults: Faults
    now: int
    state: TrackedState
    observations: Observations
    source: str = ""  # The state folder or log folder, for commands that look an incident up again.
    _seen: dict[Key, list[Observation]] = field(default_factory=dict)

    def seen(self, kind: str, *subject: str) -> list[Observation]:
        """The episodes of this kind whose subject starts so."""
        if (key := (kind, *subject)) not in self._seen:
            self._seen[key] = list(self.observations.episodes(kind, *subject))
        return self._seen[key]

    def times(self, kind: str, *subject: str) -> list[int]:
        return sorted(at for episode in self.seen(kind, *subject) for at in episode.times)

    def over_at(self, episode: Observation) -> float:
        quiet = episodes.quiet_at(episode, self.observations.patience(episode.key))
        return min(quiet, episodes.recovered_at(episode))

    def ending(self, *parts: Observation) -> Ending:
        """Of episodes that are one incident. What only went quiet ended with its last sign."""
        if any(self.over_at(part) > self.now for part in parts):
            return GOES_ON
        last = max(parts, key=lambda part: part.last)
        if episodes.recovered_at(last) <= self.over_at(last):
            return max(int(part.facts.get(WORKS_SINCE, part.recovered)) for part in parts if part.recovered), RECOVERED
        return last.last, QUIET

    def together(self, found: Iterable[Observation]) -> list[list[Observation]]:
        return episodes.together(found, self.over_at)

    def advice(self, text: str, **names: str) -> str:
        host = next((name for name in self.state.liveness.hosts if name != "localhost"), "")
        own = host or templates.Command('"$(hostname -f)"')
        return templates.advice(text, **({"host": own, "execute_host": own} | names))

    def found(
        self,
        kind: str,
        subject: str,
        parts: Sequence[Observation],
        title: str,
        summary: str,
        severity: Severity | None = None,
        ending: Ending | None = None,
        **fields: Any,
    ) -> Found:
        """Unless they are given, its severity and advice are the fault's, and it ends as its episodes do."""
        fault, whole = self.faults[kind], whole_of(parts)
        jobs = whole.top(JOB)
        if "advice" not in fields:
            fields["advice"] = self.advice(fault.advice, daemon=fields.get("daemon", ""), job="".join(jobs[:1]))
        incident = Incident(
            kind=kind,
            subject=subject,
            severity=severity or fault.severity_of(peak(whole)),
            title=title,
            summary=summary,
            began=whole.first,
            last=whole.last,
            count=whole.count,
            times=whole.times,
            jobs=jobs,
            job_count=len(whole.named(JOB)),
            evidence=whole.lines,
            **fields,
        )
        incident.ended, incident.end_reason = ending or self.ending(*parts)
        return Found(incident, list(parts), list(whole.named(JOB)), suspect=incident.daemon)

    def measure(self, kind: str, amount: float, whole: float = 0, **labels: str) -> Measure:
        """`whole` is what the amount is a share of."""
        return Measure(kind, amount, labels, round(min(1, amount / whole), 4) if whole else 1)

    def lasted(self, since: int, ending: Ending) -> int:
        return max(0, (ending[0] or self.now) - since)


def whole_of(parts: Sequence[Observation]) -> Observation:
    return parts[0] if len(parts) == 1 else merged(parts)


def peak(episode: Observation, name: str = COUNT) -> float:
    """The count, or one of the sums, in its busiest hour."""
    return episode.peaks.get(name, 0) if episode.peaks else episode.count


def explain(found: Found, others: Iterable[Observation], lines: int = 2) -> None:
    """Makes it the cause of other episodes, and shows a few lines of each."""
    others = list(others)
    found.explains += others
    cite(found, (line for other in others for line in other.lines[:lines]))


def cite(found: Found, more: Iterable[Line]) -> None:
    incident = found.incident
    others = [line for line in dict.fromkeys(more) if line not in incident.evidence][: MAX_EVIDENCE // 2]
    lines = [*incident.evidence[: MAX_EVIDENCE - len(others)], *others]
    files = list(dict.fromkeys(line.file for line in lines))
    incident.evidence = sorted(lines, key=lambda line: (files.index(line.file), line.number))


def overlap(one: Observation, other: Observation, slack: int = 60) -> bool:
    return one.first - slack <= other.last and other.first - slack <= one.last


def within(inner: Observation, outer: Observation, slack: int = 60) -> bool:
    return outer.first - slack <= inner.first and inner.last <= outer.last + slack


def near(times: Iterable[int], others: Sequence[int], before: int, after: int) -> list[int]:
    """Those of some times that are at most `before` seconds before one of the others, or `after` after it."""
    return [at for at in times if any(-before <= at - other <= after for other in others)]


def unexplained(restarts: Observation, ends: Sequence[int], slack: int = 0) -> list[int]:
    """The restarts of a process before which, in the span since it last showed life, none of these ends lies."""
    pairs = zip(reversed(restarts.times), reversed(restarts.spans), strict=False)
    return sorted(at for at, span in pairs if not any(at - span <= end <= at + slack for end in ends))


def first_from(times: Iterable[int], since: float) -> float:
    return min((at for at in times if at >= since), default=math.inf)


def digest(text: str) -> str:
    """Stands for a user's name or log text in a subject."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
