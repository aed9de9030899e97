"""HTML with no script and no outside asset: what the status pages and the report share, and the report itself."""

import functools
import re
import socket
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup

from htcondor_exporter import __version__
from htcondor_exporter.blame import wording
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.faults.catalogue import FAULTS, Faults
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.incidents.incident import USER, Incident
from htcondor_exporter.jobs.states import JobStates
from htcondor_exporter.observations.failure_groups import as_run
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import duration, plural, size
from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.reports import incident_search, listing, totals
from htcondor_exporter.reports.audience import Audience
from htcondor_exporter.reports.finding import ENDINGS, Finding, told
from htcondor_exporter.reports.job_story import story
from htcondor_exporter.reports.report import Report
from htcondor_exporter.reports.runbooks import Runbooks
from htcondor_exporter.reports.sheet import PAGE, Asked
from htcondor_exporter.reports.tables import core_hours
from htcondor_exporter.settings.site import Site
from htcondor_exporter.storage.history import History

DAY = "day"
WINDOWS = {"hour": 3600, DAY: 86400, "week": 7 * 86400}
MAX_OPEN, _MAX_ENDED, _MAX_MISTAKES = 12, 8, 3
_PLACE = ("from", "before", "as_of")  # In a query, they say which rows of a table are shown.
_TEMPLATES = Path(__file__).with_name("templates")


class Kind(NamedTuple):
    """A kind of culprit."""

    route: str
    column: str
    noun: str


KINDS = {
    "execute_host": Kind("nodes", "execute_host", "node"),
    "user": Kind("users", "owner", "user"),
    "endpoint": Kind("endpoints", "endpoint", "endpoint"),
}


class Citation(NamedTuple):
    file: str
    note: str = ""


@dataclass
class Frame:
    """What every page has around it, and how it writes links and times."""

    audience: Audience
    now: float
    zone: tzinfo | None
    source: str = ""
    roles: Sequence[str] = ()
    host: str = field(default_factory=socket.gethostname)
    # From this page to the status page, so that links work under a proxy's prefix. None in a file, which has no links.
    root: str | None = None
    path: str = ""
    query: Mapping[str, str] = field(default_factory=dict)
    metrics_path: str = ""
    has_pool: bool = False
    cite: Callable[[Line], Citation] = lambda line: Citation(line.file)

    @property
    def live(self) -> bool:
        return self.root is not None

    @property
    def last(self) -> str:
        return self.query.get("last") or DAY

    def link(self, *parts: str, **query: object) -> str:
        """Keeps the window that the reader chose."""
        window = {"last": self.last} if self.query.get("last") in WINDOWS else {}
        given = {name: value for name, value in (window | query).items() if value is not None}
        return f"{self.root}{'/'.join(quote(part, safe='') for part in parts)}{'?' if given else ''}{urlencode(given)}"

    def here(self, **changes: object) -> str:
        """This page, from its first row, with some of its query changed."""
        query = {**self.query, **dict.fromkeys(_PLACE), **changes}
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.root}{self.path[1:]}{'?' if given else ''}{given}"

    @property
    def again(self) -> str:
        """This page, at the same place."""
        return f"{self.root}{self.path[1:]}{'?' if self.query else ''}{urlencode(self.query)}"

    def paged(self, start: int = 0, **changes: object) -> str:
        """Other rows of this page's table, as it stands now."""
        place = {
            "from": start or None,
            "before": self.query.get("before"),
            "as_of": self.query.get("as_of", int(self.now)),
        }
        return self.here(**(place | changes))

    def time(self, at: float) -> str:
        try:
            return datetime.fromtimestamp(at, self.zone).strftime("%Y-%m-%d %H:%M:%S") if at else ""
        except (ValueError, OverflowError, OSError):
            return ""

    def short(self, at: float) -> str:
        """A live page leaves out today's date, and this year."""
        whole, today = self.time(at), self.time(self.now)
        if not self.live or whole[:4] != today[:4]:
            return whole
        day = "" if whole[:10] == today[:10] else datetime.fromtimestamp(at, self.zone).strftime("%b\xa0%d ")
        return day + whole[11:]

    def ago(self, at: float) -> str:
        span = self.now - at
        if not self.live or not at or span < -5:
            return ""
        return f"{length(max(span, 1))} ago"

    @property
    def zone_name(self) -> str:
        moment = datetime.fromtimestamp(self.now or time.time()).astimezone(self.zone)
        name, offset = getattr(self.zone, "key", "") or moment.strftime("%Z"), moment.strftime("%z")
        return name if name.startswith("UTC") else f"{name} (UTC{offset[:3]}:{offset[3:]})"


class Card(NamedTuple):
    """An incident and its consequences, as one reader may see them."""

    finding: Finding
    runbooks: list[str]


def card(incident: Incident, effects: Sequence[Incident], audience: Audience, runbooks: Runbooks) -> Card:
    finding = told(audience.incident(incident), [audience.incident(each) for each in effects], audience.words)
    return Card(finding, runbooks.of_incidents((incident, *effects)))


class Overview(NamedTuple):
    """The incidents of the status page. A live one has only the worst of each sort, and links to the rest."""

    open: list[Card]
    ended: list[Card]  # The latest first. A live page leaves out minor ones, which would bury an outage.
    mistakes: list[Card]


def overview(report: Report, frame: Frame, runbooks: Runbooks) -> Overview:
    def cards(findings: Iterable[Finding], most: int) -> list[Card]:
        chosen = islice(findings, most if frame.live else None)
        return [card(each.incident, each.consequences, frame.audience, runbooks) for each in chosen]

    over = [each for each in report.findings if each.incident.end_reason and each.incident.fault != USER]
    over = [each for each in over if each.severity != INFO or not frame.live]
    mistakes = [each for each in report.findings if each.incident.fault == USER]
    return Overview(
        cards(report.going_on, MAX_OPEN),
        sorted(cards(over, _MAX_ENDED), key=lambda each: -each.finding.incident.ended),
        cards(sorted(mistakes, key=lambda each: bool(each.incident.end_reason)), _MAX_MISTAKES),
    )


class Row(NamedTuple):
    """A run or a hold as one reader may see it."""

    record: Run | Hold
    at: int
    how: str
    whose: str
    lost_seconds: int
    incident: Incident | None


def rows(records: Sequence[Run | Hold], history: History, audience: Audience) -> list[Row]:
    runs = [each if isinstance(each, Run) else _run_of(each, history) for each in records]
    return [
        Row(
            audience.record(record),
            record.ended if isinstance(record, Run) else record.at,
            wording.how_it_ended(run),
            wording.whose(run),
            run.lost_seconds or 0,
            incident and audience.incident(incident),
        )
        for record, run, incident in zip(records, runs, incident_search.that_hit(history, runs), strict=True)
    ]


def _run_of(hold: Hold, history: History) -> Run:
    """The run that it ended, or else a stand-in with its cause."""
    where = "cluster = CAST(?1 AS INT) AND job = ?1 AND +outcome = 'hold' ORDER BY abs(ended - ?2) LIMIT 1"
    ended = next(history.runs(where, (hold.job, hold.at)), None) if hold.ended_run else None
    return ended or as_run(hold)


def host_name(logged: str, otherwise: str = "") -> str:
    """HTCondor's name for its host comes first, since a container or a laptop that reads the logs has another."""
    return logged if logged not in ("", "localhost") else otherwise + socket.gethostname()


def prose(text: str) -> Markup:
    """Backticks mark commands. Not Markdown, because these sentences hold names and quotations from logs."""
    parts = re.split(r"`([^`]+)`", printable(text))
    return Markup().join(Markup("<code>%s</code>") % part if index % 2 else part for index, part in enumerate(parts))


def length(seconds: float, zero: str = "0 seconds") -> str:
    return plural(round(seconds / 86400), "day") if seconds > 3 * 86400 else duration(seconds, zero)


def hours(seconds: int | None) -> str:
    """For a column whose heading gives the unit."""
    return (seconds and core_hours(seconds)) or "\N{EN DASH}"


def sentence(text: str) -> str:
    """From one of `check`'s phrases. One that starts with a path or a setting keeps its case."""
    first = text.partition(" ")[0]
    return (text[0].upper() + text[1:] if first.isalpha() and first.islower() else text).removesuffix(".") + "."


def breakable(name: str) -> Markup:
    """Lets a long name in camel case wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[a-z])(?=[A-Z])", name))


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {"prose": prose, "duration": length, "plural": plural, "size": size, "number": "{:,}".format}
    made.filters |= {"sentence": sentence, "breakable": breakable, "hours": hours}
    made.tests["run"] = lambda record: isinstance(record, Run)
    style = Markup((_TEMPLATES / "page.css").read_text("utf-8"))
    made.globals |= {"version": __version__, "style": style, "KINDS": KINDS, "OUTCOMES": totals.EVERY_OUTCOME}
    made.globals |= {
        "ENDINGS": ENDINGS,
        "WINDOWS": WINDOWS,
        "PAGE": PAGE,
        "BATCH": listing.BATCH,
        "OF_A_JOB": listing.OF_A_JOB,
    }
    return made


def fill(template: str, frame: Frame, **values: object) -> str:
    return environment().get_template(f"{template}.html").render(page=frame, **values)


def render(
    report: Report,
    history: History,
    source: str,
    user_names: bool,
    job: str = "",
    faults: Faults = FAULTS,
    states: JobStates | None = None,
) -> str:
    """The report of `explain`, as one file."""
    audience = Audience.of(True, user_names)
    frame = Frame(audience, report.now, report.zone, source, report.roles, host_name(report.host, "Logs read on "))
    if its_story := story(history, job, user_names, states):
        listed = listing.of_job(history, its_story.job, Asked())
        listed = listed._replace(sheet=listed.sheet.having(rows(listed.sheet.rows, history, audience)))
        return fill("job", frame, job=its_story.job, listed=listed, story=its_story, as_of=report.now)
    since, runbooks = min(history.totals.first() or report.now, report.now - 60), Runbooks(Site(), faults)
    return fill(
        "status",
        frame,
        report=report,
        overview=overview(report, frame, runbooks),
        problems=[],
        chart=totals.chart(history, totals.EVERYTHING, since, report.now),
        worst=totals.worst(history, since),
        runbooks=runbooks,
    )
