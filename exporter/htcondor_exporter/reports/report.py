"""Everything that `explain` and the status page say, before it is given a form."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from typing import NamedTuple

from htcondor_exporter.condor.lognames import FILE_NAMES, MASTER, NEGOTIATOR, SCHEDD, STARTD
from htcondor_exporter.detectors.fatal import name_of
from htcondor_exporter.faults.fault import INFO, WARNING, Severity, worst
from htcondor_exporter.incidents.incident import POLICY, USER, Incident
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.metric import RECENT, Metric
from htcondor_exporter.phrases import listing, plural, quoted, times
from htcondor_exporter.reading.coverage import BlindSpot, Coverage, LogFiles
from htcondor_exporter.reports.finding import Finding, families, told
from htcondor_exporter.storage.checkpoint import Leftover, PipelineState
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.daemons import CRASH_LOOP
from htcondor_exporter.trackers.roles import daemons_here, roles

TOP_FINDINGS = 6
GOOD = "good"
MINOR = "minor"
_TOP_OF_USERS = 3
_MAX_LEFTOVERS = 5
_BUSY_RUNS = 100
_EXCERPT_LINES = 200
# What cannot be told without each daemon's log.
_TELLS = {MASTER: "whether the daemons are up", SCHEDD: "the job queue", STARTD: "the slots", NEGOTIATOR: "matchmaking"}


class DaemonRow(NamedTuple):
    name: str
    state: str
    crashes: int
    started: int
    version: str
    went_down: int  # 0 if it is up.


class LogRow(NamedTuple):
    kind: str
    lines: int
    last_record: int
    problems: str


@dataclass
class Report:
    findings: list[Finding]  # What is open comes first, and in each state the site's faults before users' mistakes.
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
    background: str = ""  # A sentence on the runs that ended badly and are in no finding.
    since: float = 0
    # Of all findings: open, over, and users' mistakes. MINOR counts the open ones that are only `info`.
    counts: Counter[str] = field(default_factory=Counter)
    own_problems: list[Severity] = field(default_factory=list)  # The exporter's, blind spots aside.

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
    def going_on(self) -> list[Finding]:
        """What is wrong now, users' own mistakes aside."""
        return [each for each in self.findings if not each.incident.end_reason and each.incident.fault != USER]

    @property
    def tone(self) -> str:
        """A severity, or GOOD for an all-clear. It is about the present."""
        if (severity := worst(*(each.severity for each in self.going_on), *self.own_problems)) != INFO:
            return severity
        if self.blind or MASTER in self._in_state("stopped") or self._in_state("down", "crash-looping"):
            return WARNING
        # What the site's own policy does, such as draining a node, is nothing wrong.
        unplanned = any(each.incident.fault != POLICY for each in self.going_on)
        return INFO if unplanned or self.unseen or self.not_understood or self._in_state("stopped") else GOOD

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences)

    @property
    def sentences(self) -> list[str]:
        """The verdict, which begins with the present. It names no user and quotes no log."""
        lines, counts = plural(sum(log.lines for log in self.logs), "line"), self.counts
        read = "" if self.since else f" in the {lines} read"
        serious = counts["open"] - counts[MINOR]
        if serious:
            said = [f"{_are(serious, 'incident')} open."]
        elif self.tone == GOOD:
            said = ["Nothing is wrong with the site now." if self.findings else f"Nothing is wrong{read or ' now'}."]
        elif self.blind:
            which = "serious " if counts[MINOR] else "open " if counts else ""
            said = [f"No {which}fault was found, but not everything could be read."]
        elif counts[MINOR]:
            said = ["No serious fault is going on."]
        else:
            said = ["No known fault is going on." if self.findings else f"No known fault was found{read}."]
        if counts[MINOR]:
            said.append(f"{_are(counts[MINOR], 'minor incident')} open{' too' if serious else ''}.")
        if self.own_problems:
            said.append(f"The exporter has {plural(len(self.own_problems), 'problem')} of its own.")
        if counts["over"]:
            said.append(f"{_are(counts['over'], 'incident')} over.")
        if counts[USER]:
            said.append(f"Users made {plural(counts[USER], 'mistake')} of their own.")
        if MASTER in (stopped := self._in_state("stopped")):
            said.append("HTCondor is stopped on this host.")
        elif stopped:
            said.append(f"The {listing(stopped)} {'is' if len(stopped) == 1 else 'are'} stopped.")
        if all(each.severity == INFO for each in self.going_on):
            if down := self._in_state("down"):
                said.append(f"The {listing(down)} {'is' if len(down) == 1 else 'are'} down for now.")
            if self.not_understood:
                were = "was" if self.not_understood == 1 else "were"
                said.append(f"{plural(self.not_understood, 'error line')} {were} not understood.")
            if self.unseen:
                missing = listing([f"{_TELLS[log]} (no {FILE_NAMES[log]})" for log in self.unseen])
                said.append(f"Not checked: {missing}.")
        if self.blind and serious:
            said.append("Not everything could be read.")
        return said

    def _in_state(self, *states: str) -> list[str]:
        return [daemon.name for daemon in self.daemons if daemon.state in states]


def _are(count: int, noun: str) -> str:
    return f"{plural(count, noun)} {'is' if count == 1 else 'are'}"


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
    most_of_each: int | None = None,
) -> Report:
    """Without `user_names`, it holds no user's name and no log text.

    `most_of_each` limits the site's open incidents, those that are over, and the same of users, each for itself.
    """
    touched, frozen = _values(snapshot, catalog.DAEMON_HEARTBEAT), _values(snapshot, catalog.UNRESPONSIVE)
    incidents = history.incidents(since)
    found = families(incidents)
    counts = Counter(USER if top.fault == USER else top.state for top, _ in found)
    total = counts.total()
    counts.update(MINOR for top, _ in found if top.fault != USER and not top.end_reason and top.severity == INFO)
    if limit is not None:  # Neither kind crowds out the other.
        theirs = [family for family in found if family[0].fault == USER]
        ours = [family for family in found if family[0].fault != USER][:limit]
        theirs = sorted(theirs, key=lambda family: family[0].rank)[: max(_TOP_OF_USERS, limit - len(ours))]
        found = sorted([*ours, *theirs], key=lambda family: family[0].rank)
    if most_of_each is not None:
        seen: Counter[tuple[bool, str]] = Counter()
        found = [family for family in found if _count(seen, family[0]) <= most_of_each]
    findings = [told(top, effects, user_names) for top, effects in found]
    shown = findings if user_names else [replace(finding, evidence=[]) for finding in findings]
    left = [error for error in state.leftovers if error.last >= since and not error.known_as]
    here = daemons_here(state.daemons, state.last_record, touched, now)
    coverage, logs = coverage or Coverage(), list(_log_rows(state, snapshot))
    read = {log.kind for log in logs} | {spot.log for spot in coverage.blind_spots if spot.serious}
    # In an excerpt, one such line is most likely what was asked about.
    rare = (
        [each for each in state.leftovers if each.known_as] if sum(log.lines for log in logs) <= _EXCERPT_LINES else []
    )
    stray_runs = _background(history, since, sum(each.count for each in incidents if each.of_runs))
    return Report(
        shown,
        total - len(shown),
        list(_notes([*left, *rare], user_names)),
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
        background=" ".join(filter(None, (stray_runs, _usual_errors(state, incidents, now)))),
        since=since,
        counts=counts,
    )


def _count(seen: Counter[tuple[bool, str]], incident: Incident) -> int:
    seen[key := (incident.fault == USER, incident.state)] += 1
    return seen[key]


def _background(history: History, since: float, in_incidents: int) -> str:
    runs = history.count_runs(since)
    strays = history.totals.total(since).bad - in_incidents if runs >= _BUSY_RUNS else 0
    if strays <= 0:
        return ""
    return f"Background: {strays:,} of {runs:,} runs ({strays / runs:.1%}) ended badly here and there, as on any day."


def _usual_errors(state: PipelineState, incidents: list[Incident], now: float) -> str:
    """On a small pool a steady known error is an incident, and is not told twice."""
    told = {each.kind for each in incidents if not each.end_reason} - {"unknown_error"}
    rates = sorted(state.errors.usual_rates(now).items(), key=lambda rate: -rate[1])
    said = [f"{kind.replace('_', ' ')} {rate:,.{0 if rate >= 1 else 1}f}" for kind, rate in rates if kind not in told]
    return f"Error lines that are usual here, per hour: {listing(said)}." if said else ""


def _values(snapshot: Snapshot, wanted: Metric) -> dict[str, float]:
    """A gauge of at most one label, by that label."""
    return {"".join(labels): value for metric, labels, value in snapshot.gauges if metric is wanted}


def _notes(left: list[Leftover], quote: bool) -> Iterator[str]:
    for error in left[:_MAX_LEFTOVERS]:
        where = f" at {error.line.file}:{error.line.number}" if error.line and quote else ""
        said = f": {quoted(error.message)}" if quote else ""
        if error.known_as:
            yield f"Logged {times(error.count)}{where}, which is too seldom for an incident: {error.known_as}"
        else:
            yield f"The {name_of(error.daemon)} logged an error that is not known, {times(error.count)}{where}{said}."
    if len(left) > _MAX_LEFTOVERS:
        yield f"{plural(len(left) - _MAX_LEFTOVERS, 'other error')} came once or twice."


def _daemon_rows(state: PipelineState, frozen: dict[str, float], now: float) -> Iterator[DaemonRow]:
    for name, daemon in sorted(state.daemons.current().items()):
        if daemon.retired and not daemon.up:
            continue
        word = "frozen" if frozen.get(name) else "up" if daemon.up else "down" if daemon.expected else "stopped"
        if daemon.streak(now) >= CRASH_LOOP and not daemon.stopped_on_request:
            word = "crash-looping"
        build = state.processes.builds.get(name)
        yield DaemonRow(
            name,
            word,
            daemon.streak(now),
            daemon.started,
            build.version if build else "",
            daemon.went_down * (not daemon.up),
        )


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
