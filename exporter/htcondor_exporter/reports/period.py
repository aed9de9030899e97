"""What broke in a period and what it cost, before `report` gives it a form."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from htcondor_exporter.alerting.rules import by_role
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import CRITICAL, INFO, SEVERITIES, WARNING
from htcondor_exporter.incidents.incident import USER, Incident
from htcondor_exporter.phrases import duration, plural
from htcondor_exporter.storage.history import History
from htcondor_exporter.storage.totals import DAY, ENDPOINT, FAULT, FAULTS, HOUR, MAX_NAMES, NODE, OWNER, Sums

MAX_LISTED = 200  # Of the site's incidents, and of users' mistakes.
_MAX_WORST = 20
_MAX_BARS = 62
_SLACK = 0.02  # The first run ends a little after the logs begin. So much of a period may be missing unremarked.
_MAX_SLACK_SECONDS = 6 * HOUR
_COSTLIEST = ("blamed_core_seconds", "blamed", "lost_core_seconds")


class Family(NamedTuple):
    """An incident that follows from no other, with the cost and the most serious alert of all that follow from it."""

    id: str
    severity: str
    of_user: bool
    is_open: bool
    began: int
    jobs: int
    lost_core_seconds: int
    alert: str
    pages: bool


class Listed(NamedTuple):
    incident: Incident
    family: Family
    seconds: int


@dataclass(frozen=True)
class Figures:
    since: int
    until: int
    by_fault: dict[str, Sums]
    total: Sums
    families: list[Family]

    @property
    def lost_share(self) -> float | None:
        return min(1, self.total.lost_core_seconds / self.total.core_seconds) if self.total.core_seconds else None

    @cached_property
    def counts(self) -> dict[str, int]:
        """The site's incidents by severity, and users' mistakes."""
        found = Counter(USER if each.of_user else each.severity for each in self.families)
        return {name: found[name] for name in (*SEVERITIES, USER)}

    @property
    def incidents(self) -> int:
        return self.counts[CRITICAL] + self.counts[WARNING]

    @property
    def pages(self) -> int:
        return sum(each.pages for each in self.families)


class Bar(NamedTuple):
    since: int
    until: int
    by_fault: dict[str, Sums]


class Alerted(NamedTuple):
    alert: str
    pages: bool
    times: int


@dataclass
class Period:
    asked: tuple[int, int]
    covered: tuple[int, int] | None  # The part of that for which there are records.
    complete: bool
    figures: Figures
    before: Figures | None  # Of the period before, if the records cover that.
    bars: list[Bar]
    incidents: list[Listed]  # Those that reached a warning, the worst first. So are:
    mistakes: list[Listed]
    worst: dict[str, dict[str, Sums]]  # By column of the totals, then by name.
    alerts: list[Alerted]
    notes: list[str]
    zone: tzinfo | None

    def time(self, at: float, form: str = "%Y-%m-%d %H:%M") -> str:
        return _local(at, self.zone).strftime(form)


class Records(NamedTuple):
    history: History
    faults: Faults
    now: int  # They end here.
    started: int  # The earliest start of a daemon that they show, or 0.
    nodes: Collection[str]  # The values of `Incident.host` that are only execute nodes, whose faults page nobody.


def build(records: Records, since: float, until: float, zone: tzinfo | None, user_names: bool) -> Period:
    history, totals, end = records.history, records.history.totals, records.now + 1
    asked = max(0, math.ceil(since)), max(0, math.ceil(until))
    since, until = totals.edge(since), totals.edge(until)
    first_run = totals.first()
    [(first_incident,)] = history.rows("SELECT min(began) FROM incidents WHERE began > 0")
    first = first_run or min(filter(None, (first_incident, records.started)), default=records.now)
    slack = min(max(60, _SLACK * (asked[1] - asked[0])), _MAX_SLACK_SECONDS)
    covered = (max(since, first), min(until, end)) if first < until and since < end else None
    complete = covered is not None and first - slack <= since and until - slack <= end
    figures = _figures(records, since, until)
    earlier = 2 * since - min(until, end)
    before = _figures(records, totals.edge(earlier), since) if complete and first - slack <= earlier else None
    serious = sorted((each for each in figures.families if each.severity != INFO), key=_rank)
    alerts = Counter((each.alert, each.pages) for each in figures.families if each.alert)
    columns = (NODE, OWNER, ENDPOINT) if user_names else (NODE, ENDPOINT)
    period = Period(
        asked,
        covered,
        complete,
        figures,
        before,
        [Bar(*span, _by_fault(history, *span)) for span in pairwise(_edges(*covered, zone))] if covered else [],
        _listed(records, [each for each in serious if not each.of_user]),
        _listed(records, [each for each in serious if each.of_user]),
        {column: totals.worst(column, since, until, _MAX_WORST, _COSTLIEST) for column in columns},
        sorted((Alerted(*key, n) for key, n in alerts.items()), key=lambda each: (not each.pages, -each.times, each)),
        [],
        zone,
    )
    period.notes += _limits(period, records, first_run, first, slack)
    return period


def _limits(period: Period, records: Records, first_run: int | None, first: int, slack: float) -> Iterator[str]:
    figures, time = period.figures, period.time
    if period.covered is None:
        yield f"The records cover none of this period. They run from {time(first)} to {time(records.now)}."
    elif not period.complete:
        start = f"the earliest run on record ended at {time(first)}" if first_run else f"they begin at {time(first)}"
        why = [start] * (first - slack > figures.since)
        why += [f"they end at {time(records.now)}"] * (figures.until - slack > records.now)
        have, asked = (length(until - since) for since, until in (period.covered, period.asked))
        yield f"The records cover only {have} of the {asked} asked for: {', and '.join(why)}."
    if not first_run:
        yield "No job run is on record, so there are no costs. Those come from an access point's logs."
    if (figures.since, figures.until) != period.asked and period.covered:
        yield "Runs this old are kept only as totals, so the period is rounded to whole hours."
    if figures.total.runs and max(figures.since, first) < records.history.totals.trimmed_until:
        yield (
            f"For days whose runs are gone, the tables of the worst count whole days in UTC, "
            f"and only each day's {MAX_NAMES} worst names."
        )


def length(seconds: float) -> str:
    return plural(round(seconds / DAY, 1), "day") if seconds >= 2 * DAY else duration(seconds)


def _by_fault(history: History, since: int, until: int) -> dict[str, Sums]:
    return dict.fromkeys(FAULTS, Sums()) | history.totals.by(FAULT, since, until)


def _figures(records: Records, since: int, until: int) -> Figures:
    by_fault = _by_fault(records.history, since, until)
    families = list(_families(records, since, until))
    return Figures(since, until, {name: by_fault[name] for name in FAULTS}, sum(by_fault.values(), Sums()), families)


def _families(records: Records, since: int, until: int) -> Iterator[Family]:
    """From the plain columns, since a year has too many records to decode."""
    columns = "id, caused_by, severity, fault, until IS NULL, began, job_count, lost_core_seconds, alert"
    query = f"SELECT {columns} FROM incidents WHERE began < ?2 AND NOT withdrawn AND"
    found = records.history.rows(
        f"{query} until >= ?1 UNION ALL {query} until IS NULL AND ?1 <= ?3", (since, until, records.now)
    )
    rows, effects = {row[0]: row for row in found}, defaultdict(list)
    for row in found:
        top = row
        while top[1] in rows:
            top = rows[top[1]]
        effects[top[0]].append(row)
    alerting = {fault.alert.name: (fault, fault.alert) for fault in records.faults.values() if fault.alert}

    def pages(name: str, id: str) -> bool:
        fault, alert = alerting[name]
        if alert.severity != CRITICAL or alert.for_users:
            return False
        incident = records.history.incident(id) if records.nodes and by_role(fault, alert) else None
        return incident is None or incident.host not in records.nodes

    for id, members in effects.items():
        _, _, severity, whose, is_open, began, jobs, lost, alert = rows[id]
        paged = False
        if alert or len(members) > 1:
            jobs, lost = max(row[6] for row in members), sum(row[7] for row in members)
            alerts = [(pages(row[8], row[0]), row[0] == id, row[8]) for row in members if row[8] in alerting]
            paged, _, alert = max(alerts, default=(False, False, ""))
        severity = WARNING if alert and severity == INFO else severity
        yield Family(id, severity, whose == USER, bool(is_open), began, jobs, lost, alert, paged)


def _rank(family: Family) -> tuple[object, ...]:
    return family.severity != CRITICAL, -family.jobs - family.lost_core_seconds / HOUR, family.began, family.id


def _listed(records: Records, families: Sequence[Family]) -> list[Listed]:
    found = ((records.history.incident(family.id), family) for family in families[:MAX_LISTED])
    return [
        Listed(each, family, max(0, (each.ended if each.end_reason else records.now) - each.began) if each.began else 0)
        for each, family in found
        if each
    ]


def _local(at: float, zone: tzinfo | None) -> datetime:
    return datetime.fromtimestamp(at, UTC).astimezone(zone)


def _edges(since: int, until: int, zone: tzinfo | None) -> list[int]:
    """Of the bars of a chart: some minutes or hours, or days that begin at local midnight."""
    if until - since <= 2 * DAY:
        step = next(step for step in (60, 300, 900, HOUR) if (until - since) / step <= _MAX_BARS)
        return [since, *range((since // step + 1) * step, until, step), until]
    days = next((n for n in (1, 7) if until - since <= n * DAY * _MAX_BARS), (until - since) // (DAY * _MAX_BARS) + 1)
    midnight = _local(since, zone).replace(hour=0, minute=0, second=0, tzinfo=zone)
    later = (int((midnight + timedelta(days * n)).timestamp()) for n in range(1, _MAX_BARS + 2))
    return [since, *(at for at in later if at < until), until]
