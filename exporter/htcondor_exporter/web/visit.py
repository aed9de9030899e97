"""One request for a page: what it may read, and the answers that it can give."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass

from htcondor_exporter.engine.service import Published
from htcondor_exporter.reports import page, report
from htcondor_exporter.reports.page import Frame
from htcondor_exporter.reports.runbooks import Runbooks
from htcondor_exporter.reports.sheet import Asked
from htcondor_exporter.settings.site import Site
from htcondor_exporter.storage.checkpoint import PipelineState
from htcondor_exporter.storage.history import History
from htcondor_exporter.storage.totals import END, HOUR
from htcondor_exporter.web.own_problems import OwnProblems, Problem
from htcondor_exporter.web.server import Response

_HTML_TYPE = "text/html; charset=utf-8"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'"
HEADERS = (("Content-Security-Policy", _POLICY), ("Cache-Control", "no-store"), ("Referrer-Policy", "same-origin"))


class Refused(Exception):
    """Its text is our own, and may have `commands`. With none, the page says what is withheld from this reader."""

    def __init__(self, status: int, title: str, text: str = "") -> None:
        self.status, self.title, self.text = status, title, text


def html(template: str, frame: Frame, status: int = 200, /, **values: object) -> Response:
    return Response(status, page.fill(template, frame, **values).encode(errors="replace"), _HTML_TYPE, HEADERS)


def redirect(link: str) -> Response:
    return Response(303, b"", headers=(("Location", link), *HEADERS))


@dataclass
class Visit:
    frame: Frame
    published: Published
    state: PipelineState
    history: History
    site: Site
    runbooks: Runbooks
    own: OwnProblems

    def html(self, template: str, status: int = 200, /, **values: object) -> Response:
        return html(template, self.frame, status, **values)

    @functools.cached_property
    def problems(self) -> list[Problem]:
        return self.own.look(self.published, self.frame.now)

    def report(self, since: float) -> report.Report:
        published, frame = self.published, self.frame
        faults = published.config.faults
        own = [faults[each.kind].severity for each in self.problems if not (each.ended or each.is_blind_spot)]
        made = report.build(
            *(self.state, published.snapshot, self.history, frame.zone, frame.now, since, None),
            coverage=published.coverage,
            user_names=frame.audience.words,
            most_of_each=page.MAX_OPEN,
        )
        made.own_problems = own
        return made

    def choice(self, name: str, choices: Collection[str], usual: str = "") -> str:
        if (given := self.frame.query.get(name) or usual) not in choices:
            *others, last = filter(None, choices)
            raise Refused(
                400, "This address asks for something unknown", f"`{name}` must be {', '.join(others)} or {last}."
            )
        return given

    def number(self, name: str) -> int | None:
        if not (given := self.frame.query.get(name)):
            return None
        if not re.fullmatch(r"[0-9]{1,11}", given):
            raise Refused(
                400, "This address has a bad number", f"`{name}` must be a whole number, as our links have it."
            )
        return int(given)

    @property
    def asked(self) -> Asked:
        return Asked(self.frame.query.get("sort", ""), self.number("from") or 0)

    @property
    def as_of(self) -> float:
        """Sorting or paging a table pins its time, so that new rows do not move the reader's place."""
        return self.number("as_of") or self.frame.now

    @property
    def until(self) -> float:
        """Unless the time is pinned, it takes in what a clock that is ahead of ours has dated."""
        return self.number("as_of") or END

    @property
    def since(self) -> float:
        """A day or a week starts on a whole hour, as the stored totals do."""
        length = page.WINDOWS[self.choice("last", page.WINDOWS, page.DAY)]
        return max(0, (self.as_of - length) // HOUR * HOUR if length > HOUR else self.as_of - length)

    def may_see(self, jobs: bool = False, users: bool = False) -> None:
        audience = self.frame.audience
        if (jobs and not audience.jobs) or (users and not audience.words):
            raise Refused(403, "Not shown here")
