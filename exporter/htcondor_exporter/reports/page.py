"""HTML with no script and no outside asset: what the status pages and the report share, and the report itself."""

import functools
import re
import socket
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup

from htcondor_exporter import __version__
from htcondor_exporter.blame import wording
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.detectors.finding import Finding, duration, plural, size
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.reports import listing, runbooks, totals
from htcondor_exporter.reports.audience import Audience, token
from htcondor_exporter.reports.job_story import story
from htcondor_exporter.reports.report import Report
from htcondor_exporter.runs.record import Hold, Run
from htcondor_exporter.storage.history import History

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
    last: str = ""
    metrics_path: str = ""
    cite: Callable[[Line], Citation] = lambda line: Citation(line.file)

    @property
    def live(self) -> bool:
        return self.root is not None

    def link(self, *parts: str, **query: object) -> str:
        """Keeps the window that the reader chose."""
        given = {name: value for name, value in ({"last": self.query.get("last")} | query).items() if value is not None}
        return f"{self.root}{'/'.join(quote(part, safe='') for part in parts)}{'?' if given else ''}{urlencode(given)}"

    def here(self, **changes: object) -> str:
        """This page, from its first row, with some of its query changed."""
        query = {**self.query, "before": None, **changes}
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.root}{self.path[1:]}{'?' if given else ''}{given}"

    def time(self, at: float) -> str:
        try:
            return datetime.fromtimestamp(at, self.zone).strftime("%Y-%m-%d %H:%M:%S") if at else ""
        except (ValueError, OverflowError, OSError):
            return ""

    def short(self, at: float) -> str:
        """Without the date, if that is the page's own."""
        return self.time(at).removeprefix(self.time(self.now)[:11])

    def ago(self, at: float) -> str:
        span = self.now - at
        if not self.live or not at or span < -5:
            return ""
        return f"{plural(round(span / 86400), 'day')} ago" if span > 172800 else f"{duration(max(span, 1))} ago"

    @property
    def zone_name(self) -> str:
        moment = datetime.fromtimestamp(self.now or time.time()).astimezone(self.zone)
        name, offset = getattr(self.zone, "key", "") or moment.strftime("%Z"), moment.strftime("%z")
        return name if name.startswith("UTC") else f"{name} (UTC{offset[:3]}:{offset[3:]})"


class Card(NamedTuple):
    """A finding as one reader may see it."""

    finding: Finding
    token: str
    runbook: str

    @property
    def anchor(self) -> str:
        return f"{self.finding.kind}-{self.token}"


def cards(findings: Iterable[Finding], audience: Audience) -> list[Card]:
    made: dict[str, Card] = {}
    for finding in findings:
        card = first = Card(audience.finding(finding), token(finding), runbooks.of_kind(finding.kind, *finding.covers))
        while card.anchor in made:
            card = first._replace(token=f"{first.token}-{len(made)}" if card is first else f"{card.token}x")
        made[card.anchor] = card
    return list(made.values())


class Row(NamedTuple):
    """A run or a hold as one reader may see it."""

    record: Run | Hold
    how: str
    whose: str


def rows(records: Iterable[Run | Hold], audience: Audience) -> list[Row]:
    return [
        Row(audience.record(each), wording.how_it_ended(each), wording.whose(each))
        if isinstance(each, Run)
        else Row(audience.record(each), f"held: {wording.why_held(each)}", "")
        for each in records
    ]


def host_name(logged: str, otherwise: str = "") -> str:
    """HTCondor's name for its host comes first, since a container or a laptop that reads the logs has another."""
    return logged if logged not in ("", "localhost") else otherwise + socket.gethostname()


def prose(text: str) -> Markup:
    """Backticks mark commands. Not Markdown, because these sentences hold names and quotations from logs."""
    parts = re.split(r"`([^`]+)`", printable(text))
    return Markup().join(Markup("<code>%s</code>") % part if index % 2 else part for index, part in enumerate(parts))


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
    made.filters |= {"prose": prose, "duration": duration, "plural": plural, "size": size, "number": "{:,}".format}
    made.filters |= {"sentence": sentence, "breakable": breakable}
    made.tests["run"] = lambda record: isinstance(record, Run)
    style = Markup((_TEMPLATES / "page.css").read_text("utf-8"))
    made.globals |= {"version": __version__, "style": style, "KINDS": KINDS, "OUTCOMES": totals.EVERY_OUTCOME}
    return made


def fill(template: str, frame: Frame, **values: object) -> str:
    return environment().get_template(f"{template}.html").render(page=frame, **values)


def render(
    report: Report, history: History | None = None, source: str = "", user_names: bool = True, job: str = ""
) -> str:
    """The report of `explain`, as one file."""
    audience = Audience.of(True, user_names)
    frame = Frame(audience, report.now, report.zone, source, report.roles, host_name(report.host, "Logs read on "))
    if history and (told := story(history, job, user_names)):
        records, more = listing.of_job(history, told.job)
        shown = rows(records, audience)
        return fill("job", frame, job=told.job, records=shown, more=more, story=told, told=0, running=None)
    added = None
    if history:
        [(first,)] = history.rows("SELECT min(ended) FROM runs")
        added = totals.add_up(history, totals.EVERYTHING, min(first or report.now, report.now - 60), report.now)
    found = cards(report.findings, audience)
    books = {card.runbook: runbooks.body(card.runbook, False) for card in found if card.runbook}
    return fill(
        "status", frame, report=report, cards=found, totals=added, added=0, counted=0, counting=False, books=books
    )
