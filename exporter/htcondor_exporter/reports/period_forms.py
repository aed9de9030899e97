"""The report of a period as text, as JSON and as one HTML file."""

import io
import json
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter import __version__
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.faults.fault import CRITICAL, INFO, WARNING
from htcondor_exporter.incidents.incident import POLICY, SITE, UNKNOWN, USER
from htcondor_exporter.phrases import listing, plural, shown
from htcondor_exporter.reports import incident_rows, tables
from htcondor_exporter.reports.period import Figures, Listed, Period, length
from htcondor_exporter.reports.tables import Row, core_hours, iso_time
from htcondor_exporter.storage.totals import ENDPOINT, NODE, OWNER, Sums

_WHOSE = {SITE: "The site's faults", USER: "Users' mistakes", POLICY: "Policy", UNKNOWN: "Not known"}
_WORST = {NODE: ("node", "execute_hosts"), OWNER: ("user", "users"), ENDPOINT: ("server", "endpoints")}
_MAX_INCIDENTS, _MAX_MISTAKES, _MAX_WORST = 20, 5, 5
_STEPS = {"60 seconds": "minute", "60 minutes": "hour", "24 hours": "day", "25 hours": "day", "7 days": "week"}
_METHOD = (
    "A run counts in the period in which it ended. Lost core-hours are the time since the start or the last checkpoint "
    "of runs that were held, evicted, removed or cut off, and all the time of runs that the site made fail. A job that "
    "fails by itself loses none. Policy is the pool's own rules, such as preemption and draining. An incident's jobs "
    "and cost are of its whole length. Alerts are those whose thresholds were reached, before any silence."
)


class Figure(NamedTuple):
    name: str
    value: str
    change: str


class Words:
    """What the text and the page both show. Each table is a list of rows, by heading."""

    def __init__(self, period: Period, host: str, names: bool) -> None:
        self.period, self.host, self.names = period, host, names
        figures, time = period.figures, period.time
        self.title = f"HTCondor report{f' for {host}' if host else ''}"
        self.span = f"{time(figures.since)} to {time(figures.until)} {time(figures.until, '%Z')}"
        self.incidents, self.mistakes = period.incidents[:_MAX_INCIDENTS], period.mistakes[:_MAX_MISTAKES]

    @property
    def summary(self) -> str:
        figures = self.period.figures
        total, counts, still = figures.total, figures.counts, sum(each.family.is_open for each in self.period.incidents)
        if self.period.covered is None and not figures.families:
            return "Nothing is on record for this period."
        which = [f"{counts[CRITICAL]:,} critical"] * bool(counts[CRITICAL]) + [f"{still:,} still open"] * bool(still)
        said = f"The site had {plural(figures.incidents, 'incident') if figures.incidents else 'no incident'}"
        said += f" ({listing(which)})." if which else "."
        if total.lost_core_seconds:
            said += f" {core_hours(total.lost_core_seconds)} of {core_hours(total.core_seconds)} core-hours were lost"
            ours = figures.by_fault[SITE].lost_core_seconds
            said += f", {core_hours(ours) if ours else 'none'} of them by the site's faults."
        elif total.runs:
            said += " No run time was lost."
        return said

    @property
    def figures(self) -> list[Figure]:
        now, before = self.period.figures, self.period.before
        told: dict[str, Callable[[Figures], str]] = {
            "Incidents": lambda each: f"{each.incidents:,}",
            "Pages": lambda each: f"{each.pages:,}",
            "Runs": lambda each: f"{each.total.runs:,}",
            "Core-hours": lambda each: str(core_hours(each.total.core_seconds)),
            "Core-hours lost": lambda each: str(core_hours(each.total.lost_core_seconds)),
            "Share lost": lambda each: _percent(each.lost_share),
        }
        return [Figure(name, tell(now), f"{tell(before)} before" if before else "") for name, tell in told.items()]

    @property
    def comparison(self) -> str:
        if not (before := self.period.before):
            return "There is no comparison, since the records do not cover the period before."
        change = _change(self.period.figures.total.lost_core_seconds, before.total.lost_core_seconds)
        return f"Lost core-hours, against the {length(before.until - before.since)} before: {change}."

    @property
    def by_fault(self) -> list[Row]:
        figures, before, rows = self.period.figures, self.period.before, []
        for fault, sums in figures.by_fault.items():
            lost, whole = sums.lost_core_seconds, figures.total.core_seconds
            row = {"Cause": _WHOSE[fault], "Bad runs": sums.runs, "Core-hours lost": core_hours(lost)}
            row["Share of all"] = _percent(min(1, lost / whole) if whole else None)
            if before:
                then = before.by_fault[fault].lost_core_seconds
                row |= {"Before": core_hours(then), "Change": _change(lost, then)}
            rows.append(row)
        return list(rows) if figures.total.runs else []

    def row(self, listed: Listed) -> Row:
        incident, family = listed.incident, listed.family
        return {
            "Began": self.period.time(incident.began) if incident.began else "",
            "Lasted": ("" if incident.end_reason else "open, ") + length(listed.seconds),
            "Jobs": family.jobs or None,
            "Core-hours lost": core_hours(family.lost_core_seconds or None),
            "Severity": family.severity,
            "Alert": "page" if family.pages else "ticket" if family.alert else "",
            "Id": incident.id,
            "What": f"{incident.host}: " * bool(incident.host) + shown(incident.title, self.names),
        }

    @property
    def unlisted(self) -> str:
        counts = self.period.figures.counts
        rest = {
            "more incident": counts[CRITICAL] + counts[WARNING] - len(self.incidents),
            "minor event": counts[INFO],
            "other mistake" if self.mistakes else "mistake": counts[USER] - len(self.mistakes),
        }
        told = [plural(n, noun) + " of users" * noun.endswith("mistake") for noun, n in rest.items() if n]
        return f"Not listed: {listing(told)}. The command `incidents` lists them all." if told else ""

    @property
    def alerts(self) -> list[Row]:
        return [
            {"Alert": each.alert, "Sent as": "page" if each.pages else "ticket", "Incidents": each.times}
            for each in self.period.alerts
        ]

    @property
    def worst(self) -> dict[str, list[Row]]:
        def row(column: str, name: str, sums: Sums) -> Row:
            return {
                _WORST[column][0].capitalize(): name,
                **({} if column == ENDPOINT else {"Runs": sums.runs}),  # Only a failed transfer names its server.
                "Bad runs": sums.bad,
                "Core-hours lost": core_hours(sums.lost_core_seconds),
                "Runs blamed on it": sums.blamed,
                "Their core-hours": core_hours(sums.blamed_core_seconds),
            }

        found = {}
        for column, worst in self.period.worst.items():
            noun, blamed = _WORST[column][0], {name: sums for name, sums in worst.items() if sums.blamed}
            heading = f"The worst {noun}s" if blamed else f"The {noun}s that lost most, through no fault of theirs"
            found[heading] = [row(column, *each) for each in (blamed or worst).items()][:_MAX_WORST]
        return {heading: rows for heading, rows in found.items() if rows}


def _percent(share: float | None) -> str:
    return "-" if share is None else "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _change(now: int, before: int) -> str:
    if not before:
        return "up from none" if now else "no change"
    percent = round(100 * (now - before) / before)
    return f"{'up' if percent > 0 else 'down'} {abs(percent):,}%" if percent else "no change"


def as_text(words: Words) -> str:
    out = io.StringIO()

    def say(text: str) -> None:
        if text:
            print(f"\n{textwrap.fill(printable(text), 100, break_on_hyphens=False)}", file=out)

    def table(heading: str, rows: Iterable[Row]) -> None:
        if rows := list(rows):
            say(heading.upper())
            tables.write(tables.Table((), rows, lambda row: row), "table", out)

    print(printable(f"{words.title}, {words.span}"), file=out)
    for text in (*words.period.notes, f"{words.summary} {words.comparison}"):
        say(text)
    print(file=out)
    out.writelines(f"{name + ':':18}{value:>10}   {change}".rstrip() + "\n" for name, value, change in words.figures)
    table("What the lost time went to", words.by_fault)
    table("The site's incidents", map(words.row, words.incidents))
    table("Users' largest mistakes", map(words.row, words.mistakes))
    say(words.unlisted)
    table("What would have paged, or made a ticket", words.alerts)
    for heading, rows in words.worst.items():
        table(heading, rows)
    say(_METHOD)
    return out.getvalue()


def as_json(words: Words) -> str:
    period, zone = words.period, words.period.zone

    def span(since: int, until: int) -> dict[str, object]:
        return {"since": iso_time(since, zone), "until": iso_time(until, zone)}

    def sums(each: Sums, blamed: bool = False) -> dict[str, int]:
        return {key: value for key, value in each._asdict().items() if blamed or not key.startswith("blamed")}

    def figures(each: Figures) -> dict[str, object]:
        return {
            **span(each.since, each.until),
            **sums(each.total),
            "lost_share": each.lost_share,
            "by_fault": {fault: sums(own) for fault, own in each.by_fault.items()},
            "incident_counts": each.counts,
            "pages": each.pages,
        }

    def incident(each: Listed) -> Row:
        own = incident_rows.row(each.incident, "" if each.incident.host else words.host, zone, words.names)
        family = each.family
        more = {"jobs": family.jobs, "lost_core_seconds": family.lost_core_seconds, "alert": family.alert or None}
        return {**own, **more, "seconds": each.seconds, "paged": family.pages}

    document = {
        **figures(period.figures),
        "host": words.host or None,
        "complete": period.complete,
        "covered": span(*period.covered) if period.covered else None,
        "notes": period.notes,
        "previous": figures(period.before) if period.before else None,
        "incidents": [incident(each) for each in (*period.incidents, *period.mistakes)],
        "alerts": [each._asdict() for each in period.alerts],
        "worst": {
            _WORST[column][1]: [{"name": name, **sums(each, blamed=True)} for name, each in worst.items()]
            for column, worst in period.worst.items()
        },
        "over_time": [
            span(bar.since, bar.until)
            | sums(sum(bar.by_fault.values(), Sums()))
            | {"lost_by_fault": {fault: bar.by_fault[fault].lost_core_seconds for fault in _WHOSE}}
            for bar in period.bars
        ],
    }
    return json.dumps(document, indent=2) + "\n"


class Chart(NamedTuple):
    title: str
    top: str  # The value at its upper edge.
    bars: list[
        tuple[str, list[tuple[str, float]]]
    ]  # For each, a label, and its parts' classes and heights from 0 to 1.


def _chart(title: str, period: Period, field: str, unit: int) -> Chart | None:
    """The scale ends at a round number."""
    amounts = [{fault: getattr(bar.by_fault[fault], field) / unit for fault in _WHOSE} for bar in period.bars]
    if not (highest := max((sum(each.values()) for each in amounts), default=0)):
        return None
    steps = (step * 10.0**power for power in range(-4, 16) for step in (1, 2, 3, 4, 6, 8))
    top = next((step for step in steps if step >= highest), highest)
    days = period.bars[-1].until - period.bars[0].since > 2 * 86400
    bars = [
        (period.time(bar.since, "%b %d" if days else "%H:%M"), [(fault, n / top) for fault, n in each.items() if n])
        for bar, each in zip(period.bars, amounts, strict=True)
    ]
    return Chart(title, f"{top:,.10g}", bars)


def as_html(words: Words) -> str:
    import jinja2  # Slow to load.

    period = words.period
    step = length(max((bar.until - bar.since for bar in period.bars), default=0))
    each = _STEPS.get(step, step)
    charts = (
        _chart(f"Core-hours lost each {each}", period, "lost_core_seconds", 3600),
        _chart(f"Runs that ended badly each {each}", period, "runs", 1),
    )
    since, until = period.covered or period.asked

    def place(listed: Listed) -> tuple[float, float]:
        """On a line that stands for the period, in percent: where it starts, and how long it is."""
        began = listed.incident.began
        start, end = (min(1, max(0, (at - since) / max(1, until - since))) for at in (began, began + listed.seconds))
        return round(min(99, 100 * start), 2), round(max(1, 100 * (end - start)), 2)

    template: jinja2.Template = jinja2.Template(
        (Path(__file__).with_name("templates") / "period.html").read_text("utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def cell(value: object) -> str:
        return f"{value:,}" if isinstance(value, int) else printable(str(value or "-"))

    return template.render(
        words=words,
        charts=[*filter(None, charts)],
        whose=_WHOSE,
        place=place,
        cell=cell,
        method=_METHOD,
        version=__version__,
    )
