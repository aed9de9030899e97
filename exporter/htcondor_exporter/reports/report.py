"""Everything that `explain` and the status page say, before it is given a form."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import NamedTuple

from htcondor_exporter.condor.lognames import MASTER
from htcondor_exporter.engine.pipeline import PipelineState
from htcondor_exporter.faults import daemons, errors, jobs
from htcondor_exporter.faults.fault import CRITICAL, SEVERITIES
from htcondor_exporter.faults.finding import Finding, Incidents, duration, plural, times
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.daemons import CRASH_LOOP

TOP_FINDINGS = 6
_SILENT_SECONDS = 300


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
    notes: list[str]
    daemons: list[DaemonRow]
    logs: list[LogRow]
    now: float
    zone: tzinfo | None

    def time(self, at: float) -> str:
        return datetime.fromtimestamp(at, self.zone).strftime("%Y-%m-%d %H:%M:%S") if at else ""

    def when(self, finding: Finding) -> str:
        if finding.first == finding.last:
            return self.time(finding.first)
        return f"{self.time(finding.first)} to {self.time(finding.last)}"

    @property
    def verdict(self) -> str:
        if self.findings:
            return f"{plural(len(self.findings) + self.omitted, 'finding')}, the most serious first."
        if any(log.problems for log in self.logs) or not self.logs:
            return "No fault was found, but not everything could be read."
        return f"Nothing is wrong in the {plural(sum(log.lines for log in self.logs), 'line')} read."


def build(
    state: PipelineState,
    snapshot: Snapshot,
    history: History,
    zone: tzinfo | None,
    now: float,
    since: float = 0,
    limit: int | None = TOP_FINDINGS,
) -> Report:
    incidents, idle_slots = Incidents(state.incidents, since), state.slots.stuck()
    # In this order, because each takes the incidents that it accounts for.
    findings = [
        *_silent_master(state, snapshot, now),
        *daemons.crashes(incidents, state.daemons.daemons, now),
        *daemons.fatal_errors(incidents, idle_slots),
        *daemons.other_deaths(incidents),
        *daemons.stuck_slots(idle_slots, now),
        *jobs.findings(history, incidents, since, now),
        *errors.known_errors(incidents),
    ]
    findings.sort(key=lambda f: (SEVERITIES.index(f.severity), f.kind != "crash_loop", -f.lost_seconds, -f.count))
    shown = findings[:limit]
    notes = list(errors.leftovers(incidents))
    rows = list(_daemon_rows(state, now))
    return Report(shown, len(findings) - len(shown), notes, rows, list(_log_rows(state, snapshot)), now, zone)


def _silent_master(state: PipelineState, snapshot: Snapshot, now: float) -> Iterator[Finding]:
    master = state.daemons.daemons.get(MASTER)
    for metric, _, touched in snapshot.gauges:
        if metric is catalog.HEARTBEAT and master and master.up and now - touched > _SILENT_SECONDS:
            summary = f"MasterLog has not been touched for {duration(now - touched)}, and shows no clean exit."
            advice = "See whether condor_master runs (`systemctl status condor`), and whether the log disk is full."
            likely, at = "The master was killed or hangs, so the daemon states below are stale.", int(touched)
            yield Finding("master_silent", CRITICAL, "The master is silent", summary, advice, likely, 1, at, at, [at])


def _daemon_rows(state: PipelineState, now: float) -> Iterator[DaemonRow]:
    for name, daemon in sorted(state.daemons.daemons.items()):
        word = "up" if daemon.up else "down" if daemon.expected else "stopped"
        if daemon.streak(now) >= CRASH_LOOP and not daemon.stopped_on_request:
            word = "crash-looping"
        build = state.processes.builds.get(name)
        yield DaemonRow(name, word, daemon.streak(now), daemon.started, build.version if build else "")


def _log_rows(state: PipelineState, snapshot: Snapshot) -> Iterator[LogRow]:
    gauges = {(metric.name, *labels): value for metric, labels, value in snapshot.gauges}
    for kind in sorted(state.counts.get(catalog.READ_ERRORS.name, {})):
        lines, stray, gaps, errors = (
            int(state.counts.get(metric.name, {}).get(kind, 0))
            for metric in (catalog.LINES, catalog.UNRECOGNISED, catalog.GAPS, catalog.READ_ERRORS)
        )
        problems = []
        if gauges.get((catalog.UNREADABLE.name, kind), errors):
            problems.append("cannot be read")
        if stray > max(10, lines / 2):
            problems.append(f"{plural(stray, 'line')} not recognised")
        if gaps:
            problems.append(f"lost unread {times(gaps)}")
        if lines or problems or (catalog.FILES.name, kind) in gauges:
            yield LogRow(kind, lines, state.last_record.get(kind, 0), ", ".join(problems))
