"""Everything that `explain` and the status page say, before it is given a form."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from typing import NamedTuple

from htcondor_exporter.condor.lognames import FILE_NAMES, MASTER, NEGOTIATOR, SCHEDD, STARTD
from htcondor_exporter.detectors import daemons, dags, errors, folding, jobs, outages
from htcondor_exporter.detectors.finding import Finding, Incidents, listing, plural, quoted, times
from htcondor_exporter.engine.pipeline import PipelineState
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.metric import RECENT, Metric
from htcondor_exporter.reading.coverage import BlindSpot, Coverage, LogFiles
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.daemons import CRASH_LOOP
from htcondor_exporter.trackers.journal import Incident
from htcondor_exporter.trackers.liveness import Freeze, freezes
from htcondor_exporter.trackers.roles import daemons_here, roles

TOP_FINDINGS = 6
GOOD = "good"
_MAX_LEFTOVERS = 5
# What cannot be told without each daemon's log.
_TELLS = {MASTER: "whether the daemons are up", SCHEDD: "the job queue", STARTD: "the slots", NEGOTIATOR: "matchmaking"}
FindJobs = Callable[[History, Incidents, float, float], Iterable[Finding]]


class DaemonRow(NamedTuple):
    name: str
    state: str
    crashes: int
    started: int
    version: str


class LogRow(NamedTuple):
    kind: str
    lines: int
    last_record: int
    problems: str


@dataclass
class Report:
    findings: list[Finding]
    omitted: int
    notes: list[str]  # They may quote a log.
    daemons: list[DaemonRow]
    logs: list[LogRow]
    now: float
    zone: tzinfo | None
    roles: list[str] = field(default_factory=list)
    host: str = ""
    files: tuple[LogFiles, ...] = ()
    blind_spots: tuple[BlindSpot, ...] = ()
    unseen: list[str] = field(default_factory=list)  # The kinds of log that this host should have, and were not read.
    not_understood: int = 0  # Error lines that are in no finding.

    def time(self, at: float) -> str:
        return datetime.fromtimestamp(at, self.zone).strftime("%Y-%m-%d %H:%M:%S") if at else ""

    def when(self, finding: Finding) -> str:
        if finding.first == finding.last:
            return self.time(finding.first)
        return f"{self.time(finding.first)} to {self.time(finding.last)}"

    @property
    def blind(self) -> bool:
        troubled = any(log.problems for log in self.logs) or any(spot.serious for spot in self.blind_spots)
        return troubled or not any(log.lines for log in self.logs)

    @property
    def tone(self) -> str:
        """A severity, or GOOD for an all-clear."""
        worst = self.findings[0].severity if self.findings else None
        if worst and worst != INFO:
            return worst
        if self.blind or MASTER in self._in_state("stopped") or self._in_state("down", "crash-looping"):
            return WARNING
        return INFO if worst or self.unseen or self.not_understood or self._in_state("stopped") else GOOD

    @property
    def verdict(self) -> str:
        """It names no user and quotes no log."""
        lines = plural(sum(log.lines for log in self.logs), "line")
        if self.tone == GOOD:
            return f"Nothing is wrong in the {lines} read."
        if self.findings:
            said = [f"{plural(len(self.findings) + self.omitted, 'finding')}, the most serious first."]
        elif self.blind:
            said = ["No fault was found, but not everything could be read."]
        else:
            said = [f"No known fault was found in the {lines} read."]
        if MASTER in (stopped := self._in_state("stopped")):
            said.append("HTCondor is stopped on this host.")
        elif stopped:
            said.append(f"The {listing(stopped)} {'is' if len(stopped) == 1 else 'are'} stopped.")
        if not self.findings or self.findings[0].severity == INFO:
            if down := self._in_state("down"):
                said.append(f"The {listing(down)} {'is' if len(down) == 1 else 'are'} down for now.")
            if self.not_understood:
                were = "was" if self.not_understood == 1 else "were"
                said.append(f"{plural(self.not_understood, 'error line')} {were} not understood.")
            if self.unseen:
                missing = listing([f"{_TELLS[log]} (no {FILE_NAMES[log]})" for log in self.unseen])
                said.append(f"Not checked: {missing}.")
            if self.blind and self.findings:
                said.append("Not everything could be read.")
        return " ".join(said)

    def _in_state(self, *states: str) -> list[str]:
        return [daemon.name for daemon in self.daemons if daemon.state in states]


def build(
    state: PipelineState,
    snapshot: Snapshot,
    history: History,
    zone: tzinfo | None,
    now: float,
    since: float = 0,
    limit: int | None = TOP_FINDINGS,
    *,
    coverage: Coverage | None = None,
    user_names: bool = True,
    find_jobs: FindJobs | None = None,
) -> Report:
    """Without `user_names`, it holds no user's name and no log text."""
    incidents, touched = Incidents(state.incidents, since), _values(snapshot, catalog.DAEMON_HEARTBEAT)
    touched.setdefault(MASTER, _values(snapshot, catalog.HEARTBEAT).get("", 0))
    frozen = freezes(state.liveness, state.daemons.current(), state.last_record, touched)
    # In this order, because each takes the incidents that it accounts for.
    found = _daemon_findings(state, incidents, frozen, touched[MASTER], now)
    found += (find_jobs or jobs.findings)(history, incidents, since, now)
    found += daemons.fatal_errors(incidents, {}, shadows=True)
    found += errors.known_errors(incidents, state.errors.bad_settings, now)
    found += errors.unknown_errors(incidents)
    # Copies, since folding changes them and the caller may keep those about jobs.
    findings = folding.fold([replace(finding) for finding in found])
    shown = findings[:limit] if user_names else [_public(finding) for finding in findings[:limit]]
    left = errors.leftovers(incidents)
    here = daemons_here(state.daemons, state.last_record, touched, now)
    coverage, logs = coverage or Coverage(), list(_log_rows(state, snapshot))
    read = {log.kind for log in logs} | {spot.log for spot in coverage.blind_spots if spot.serious}
    return Report(
        shown,
        len(findings) - len(shown),
        list(_notes(left, user_names)),
        list(_daemon_rows(state, frozen, now)),
        logs,
        now,
        zone,
        roles=[role.replace("_", " ") for role in roles(here)],
        host=next(iter(state.liveness.hosts), ""),
        files=coverage.files,
        blind_spots=coverage.blind_spots,
        unseen=[log for log in _TELLS if log in {MASTER, *here} - read],
        not_understood=sum(error.count for error in left),
    )


def _daemon_findings(
    state: PipelineState, incidents: Incidents, frozen: Mapping[str, Freeze], touched: float, now: float
) -> list[Finding]:
    current = state.daemons.current()
    idle_slots = {} if state.daemons.master_death() else state.slots.stuck()
    # Logs that are followed are known up to now. Copies have ended, and no more is to be waited for.
    read = int(now) if touched else state.last_record.get(NEGOTIATOR, 0)
    waited = now if touched else math.inf
    found = [
        *outages.master_deaths(incidents, state.daemons, now),
        *outages.unclean_starts(incidents),
        *outages.unfinished_reload(incidents, state.daemons, state.last_record.get(MASTER, 0), waited),
        *outages.silent_master(current, touched, now),
        *outages.frozen(frozen, now),
        *daemons.crashes(incidents, current, now),
        *daemons.start_failures(incidents, current),
        *daemons.fatal_errors(incidents, idle_slots, shadows=False),
        *daemons.other_deaths(incidents),
        *outages.stuck_slots(idle_slots, now),
        *outages.stalled_negotiation(state.negotiator, current.get(NEGOTIATOR), read, now),
        *outages.grid_resources(incidents, state.grid, now),
        *dags.findings(incidents),
    ]
    return [*found, *outages.down(current, found, now)]


def _values(snapshot: Snapshot, wanted: Metric) -> dict[str, float]:
    """A gauge of at most one label, by that label."""
    return {"".join(labels): value for metric, labels, value in snapshot.gauges if metric is wanted}


def _public(finding: Finding) -> Finding:
    title, summary = finding.public or (finding.title, finding.summary)
    culprits = [culprit for culprit in finding.culprits if culprit.kind != "user"]
    return replace(finding, title=title, summary=summary, evidence=[], culprits=culprits)


def _notes(left: list[Incident], quote: bool) -> Iterator[str]:
    for error in left[:_MAX_LEFTOVERS]:
        where = f" at {error.lines[-1].file}:{error.lines[-1].number}" if error.lines and quote else ""
        said = f": {quoted(error.facts.get('message', ''))}" if quote else ""
        yield f"The {error.subject[0]} logged an error that is not known, {times(error.count)}{where}{said}."
    if len(left) > _MAX_LEFTOVERS:
        yield f"{plural(len(left) - _MAX_LEFTOVERS, 'other unknown error')} came once or twice."


def _daemon_rows(state: PipelineState, frozen: Mapping[str, Freeze], now: float) -> Iterator[DaemonRow]:
    for name, daemon in sorted(state.daemons.current().items()):
        if daemon.retired and not daemon.up:
            continue
        word = "frozen" if name in frozen else "up" if daemon.up else "down" if daemon.expected else "stopped"
        if daemon.streak(now) >= CRASH_LOOP and not daemon.stopped_on_request:
            word = "crash-looping"
        build = state.processes.builds.get(name)
        yield DaemonRow(name, word, daemon.streak(now), daemon.started, build.version if build else "")


def _log_rows(state: PipelineState, snapshot: Snapshot) -> Iterator[LogRow]:
    unreadable, files = _values(snapshot, catalog.UNREADABLE), _values(snapshot, catalog.FILES)
    gaps = _values(snapshot, RECENT[catalog.GAPS.name])
    for kind in sorted(state.counts.get(catalog.READ_ERRORS.name, {})):
        lines, stray, errors = (
            int(state.counts.get(metric.name, {}).get(kind, 0))
            for metric in (catalog.LINES, catalog.UNRECOGNISED, catalog.READ_ERRORS)
        )
        problems = []
        if unreadable.get(kind, errors):
            problems.append("cannot be read")
        if stray > max(10, lines / 2):
            problems.append(f"{plural(stray, 'line')} not recognised")
        if kind in gaps:
            problems.append(f"lost unread {times(int(gaps[kind]))} in the last hour")
        if lines or problems or kind in files:
            yield LogRow(kind, lines, state.last_record.get(kind, 0), ", ".join(problems))
