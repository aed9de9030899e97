"""The status pages: from a request to a template and its values."""

import contextlib
import functools
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from htcondor_exporter.alerting import assets
from htcondor_exporter.engine.pipeline import PipelineState
from htcondor_exporter.engine.service import Published, Service
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.metrics import catalog
from htcondor_exporter.reports import listing, page, runbooks
from htcondor_exporter.reports.audience import Audience
from htcondor_exporter.reports.job_story import job_id
from htcondor_exporter.reports.page import KINDS, Card, Frame
from htcondor_exporter.reports.totals import EVERY_OUTCOME, EVERYTHING, Scope
from htcondor_exporter.storage.history import History
from htcondor_exporter.web.citations import Citations
from htcondor_exporter.web.server import Request, Response
from htcondor_exporter.web.views import DAY, HOUR, WEEK, WINDOWS, View, Views

_HTML_TYPE = "text/html; charset=utf-8"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'"
_HEADERS = (("Content-Security-Policy", _POLICY), ("Cache-Control", "no-store"), ("Referrer-Policy", "same-origin"))
_BY_ROUTE = {kind.route: name for name, kind in KINDS.items()}
_MAX_QUERY = 200


class _Refused(Exception):
    def __init__(self, status: int, title: str, text: str = "") -> None:
        self.status, self.title, self.text = status, title, text


class Site:
    """The pages of one service."""

    def __init__(self, service: Service, metrics_path: str, clock: Callable[[], float] = time.time) -> None:
        self._service = service
        self._clock = clock
        self._metrics_path = metrics_path
        self._views = Views(service, clock)

    def prepare(self) -> None:
        """For a host with many runs, where the first reader should not have to wait."""
        self._views.prepare()
        for name in page.environment().list_templates(["html"]):
            page.environment().get_template(name)

    def answer(self, request: Request, trouble: str = "") -> Response:
        """With `trouble`, which says why there are no numbers to show, only the runbooks are served."""
        published = self._service.published
        frame = self._frame(request, published)
        if state := published and published.tracked():
            frame.host = page.host_name(next(iter(state.liveness.hosts), ""))
        section, *names = [unquote(part) for part in request.path.removesuffix("/").split("/")[1:]] or [""]
        try:
            if section == "runbooks":
                return _runbook(frame, "/".join(names))
            if trouble or published is None or not state:
                raise _Refused(503, trouble, "The runbooks can be read meanwhile.")
            if frame.last not in WINDOWS:
                raise _Refused(400, "No such window", "`last` must be hour, day or week.")
            with contextlib.closing(published.history()) as history:
                return _Visit(self._views, published, state, history, frame).answer(section, names)
        except _Refused as refusal:
            frame.query = {}
            return _html("message", frame, refusal.status, title=refusal.title, text=refusal.text)

    def _frame(self, request: Request, published: Published | None) -> Frame:
        frame = Frame(Audience(False, False), self._clock(), None, path=request.path, metrics_path=self._metrics_path)
        frame.root = "../" * (request.path.count("/") - 1) or "./"
        frame.query = {name: value[:_MAX_QUERY] for name, value in request.query.items()}
        frame.last = frame.query.get("last", DAY)
        if published:
            config = published.config
            frame.audience = Audience.of(request.trusted or config.show_evidence, config.user_names)
            frame.zone, frame.source = config.zone(), str(Path(config.log_dir).absolute())
            frame.roles = [
                labels[0].replace("_", " ") for metric, labels, _ in published.snapshot.gauges if metric is catalog.ROLE
            ]
            others = (Path(file.path).parent for file in published.coverage.files)
            frame.cite = functools.cache(Citations([Path(config.log_dir), *others]))
        return frame


def _html(template: str, frame: Frame, status: int = 200, /, **values: object) -> Response:
    return Response(status, page.fill(template, frame, **values).encode(errors="replace"), _HTML_TYPE, _HEADERS)


def _redirect(link: str) -> Response:
    return Response(303, b"", headers=(("Location", link), *_HEADERS))


def _runbook(frame: Frame, name: str) -> Response:
    index = runbooks.index()
    if name in index:
        return _html("runbook", frame, entry=index[name], body=runbooks.body(name))
    if name.endswith(".md") and name.removesuffix(".md") in index:
        return Response(200, assets.runbook(name) or b"")
    nearest = runbooks.nearest(name) if name else ""
    return _html("runbooks", frame, 404 if name else 200, entries=index.values(), missing=name[:80], nearest=nearest)


class _Visit:
    """One request for a page that shows what the logs say."""

    def __init__(
        self, views: Views, published: Published, state: PipelineState, history: History, frame: Frame
    ) -> None:
        self._state = state
        self._views, self._published, self._history, self._frame = views, published, history, frame
        self._since = frame.now - WINDOWS[frame.last]

    def answer(self, section: str, names: list[str]) -> Response:
        pages: dict[tuple[str, int], Callable[..., Response]] = {
            ("", 0): self._status,
            ("findings", 0): self._status,
            ("findings", 1): self._findings,
            ("findings", 2): self._findings,
            ("runs", 0): self._runs,
            ("holds", 0): self._holds,
            ("jobs", 1): self._job,
            ("search", 0): self._search,
        }
        if kind := _BY_ROUTE.get(section):
            pages[section, 0] = functools.partial(self._worst, kind)
            pages[section, 1] = functools.partial(self._culprit, kind)
        if (section, len(names)) not in pages:
            raise _Refused(404, "No such page", "Search for a job, a user or a node, or start from the status page.")
        return pages[section, len(names)](*names)

    def _view(self, last: str) -> tuple[View, list[Card]]:
        view = self._views.view(self._published, self._state, self._history, last, self._frame.now)
        return view, page.cards(view.report.findings, self._frame.audience)

    def _totals(self, scope: Scope) -> dict[str, object]:
        added, at = self._views.totals(self._history, scope, self._frame.last, self._frame.now)
        return {"totals": added, "added": at}

    def _status(self) -> Response:
        view, cards = self._view(self._frame.last)
        return _html("status", self._frame, **view._asdict(), cards=cards, **self._totals(EVERYTHING), books={})

    def _findings(self, kind: str, token: str = "") -> Response:
        """With no window chosen it takes the shortest that has the finding, since an alert tells of what is new."""
        frame = self._frame
        named = {(label, frame.query[label]) for label in KINDS if label in frame.query}
        for last in [frame.last] if "last" in frame.query else [DAY, WEEK] if token else [HOUR, DAY, WEEK]:
            view, every = self._view(last)
            cards = [card for card in every if card.finding.kind == kind and token in ("", card.token)]
            if not (token and cards):  # It may have been folded into the finding of its cause.
                cards += [card for card in every if kind in card.finding.covers and kind != card.finding.kind]
            if cards or view.counting:
                frame.last = last
                break
        else:
            frame.last = last
        if not cards and kind not in FAULTS and not any(card.finding.kind == kind for card in every):
            raise _Refused(404, "No such kind of finding", "The status page has all that there are now.")
        cards.sort(key=lambda card: not named & {(each.kind, each.name) for each in card.finding.culprits})
        book = runbooks.of_kind(kind)
        return _html(
            "findings",
            frame,
            **view._asdict(),
            cards=cards,
            others=[card for card in every if not any(card is each for each in cards)],
            fault=FAULTS.get(kind),
            named=sorted(pair for pair in named if pair[0] != "user" or frame.audience.words),
            book=book,
            body=runbooks.body(book) if book else "",
        )

    def _worst(self, kind: str) -> Response:
        self._may_see(users=kind == "user")
        return _html("worst", self._frame, kind=kind, **self._totals(EVERYTHING))

    def _culprit(self, kind: str, name: str) -> Response:
        self._may_see(users=kind == "user")
        scope, frame = Scope(KINDS[kind].column, name), self._frame
        _, cards = self._view(frame.last)
        its = [card for card in cards if any((each.kind, each.name) == (kind, name) for each in card.finding.culprits)]
        holds = listing.holds(self._history, self._since, {"owner": name}).records if kind == "user" else []
        if not (its or holds or listing.known(self._history, scope)):
            raise _Refused(404, f"No run of the {KINDS[kind].noun} {name} is stored", self._kept())
        return self._list_runs(scope, kind=kind, name=name, cards=its, held=bool(holds))

    def _runs(self) -> Response:
        return self._list_runs(EVERYTHING, kind="", name="", cards=[], held=False)

    def _list_runs(self, scope: Scope, **values: object) -> Response:
        frame, outcome = self._frame, self._frame.query.get("outcome", "")
        if outcome not in ("", listing.BAD, *EVERY_OUTCOME):
            raise _Refused(
                400, "No such outcome", f"`outcome` must be {listing.BAD} or one of {', '.join(EVERY_OUTCOME)}."
            )
        runs, more = [], None
        if frame.audience.jobs:
            found, more = listing.runs(self._history, scope, self._since, outcome, self._before())
            runs = page.rows(found, frame.audience)
        return _html("runs", frame, records=runs, more=more, outcome=outcome, **self._totals(scope), **values)

    def _holds(self) -> Response:
        frame = self._frame
        self._may_see(jobs=True, users="user" in frame.query)
        equal = {column: frame.query[key] for key, column in (("reason",) * 2, ("user", "owner")) if key in frame.query}
        holds, more = listing.holds(self._history, self._since, equal, self._before())
        records = page.rows(holds, frame.audience)
        return _html("holds", frame, records=records, more=more, equal=equal, **self._totals(EVERYTHING))

    def _job(self, given: str) -> Response:
        self._may_see(jobs=True)
        frame, job = self._frame, job_id(given)
        if not job:
            raise _Refused(404, "That is no job's id", "A job is written like `12.3`, and its cluster like `12`.")
        records, more = listing.of_job(self._history, job, self._before())
        running = self._published.running(job)
        if not (records or running or self._before()):
            title = f"No run or hold of {'job' if '.' in job else 'cluster'} {job} is stored"
            raise _Refused(404, title, f"It may not have started yet: see `condor_q {job}`. {self._kept()}")
        if running and not frame.audience.words:
            running = (*running[:2], "")
        story, told = self._views.story(self._history, job, frame.audience.words)
        rows = page.rows(records, frame.audience)
        return _html("job", frame, job=job, records=rows, more=more, story=story, told=told, running=running)

    def _search(self) -> Response:
        frame, text = self._frame, self._frame.query.get("q", "").strip()
        if job := job_id(text.strip("()")):
            return _redirect(frame.link("jobs", job))
        matches = []
        for kind, (_, column, _) in KINDS.items():
            # As HTCondor writes them: alice@pool, slot1@node, https://endpoint:8443/file.
            part = text.partition("@")[0] if kind == "user" else text.rpartition("@")[2]
            part = part.partition("://")[2].partition("/")[0].rsplit(":", 1)[0] if "://" in part else part
            if part and (kind != "user" or frame.audience.words):
                found = listing.names(self._history, column, part)
                if kind == "user" and not found and listing.holds(self._history, 0, {column: part}).records:
                    found = [part]
                matches += [(kind, name) for name in ([part] if part in found else found)]
        if len(matches) == 1:
            return _redirect(frame.link(KINDS[matches[0][0]].route, matches[0][1]))
        return _html("search", frame, text=text, matches=matches, limit=listing.MAX_MATCHES)

    def _before(self) -> listing.Place | None:
        text = self._frame.query.get("before", "")
        if text and not listing.Place.parse(text):
            raise _Refused(400, "No such place in the list", "`before` must be as the link to older rows gave it.")
        return listing.Place.parse(text)

    def _kept(self) -> str:
        config = self._published.config
        return f"Runs are stored once they have ended, for {config.keep_days} days and up to {config.keep_runs:,}."

    def _may_see(self, jobs: bool = False, users: bool = False) -> None:
        audience = self._frame.audience
        if (jobs and not audience.jobs) or (users and not audience.words):
            raise _Refused(403, "Not shown here")
