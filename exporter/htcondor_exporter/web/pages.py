"""The status pages: from a request to the function that answers it."""

import contextlib
import functools
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from htcondor_exporter.engine.service import Published, Service
from htcondor_exporter.errors import UsageError
from htcondor_exporter.metrics import catalog
from htcondor_exporter.reports import page
from htcondor_exporter.reports.audience import Audience
from htcondor_exporter.reports.page import KINDS, Frame
from htcondor_exporter.reports.runbooks import Runbooks
from htcondor_exporter.reports.sheet import BadOrder
from htcondor_exporter.settings import site
from htcondor_exporter.settings.config import Config
from htcondor_exporter.web import incident_pages, job_pages, pool_page, run_pages, search
from htcondor_exporter.web.citations import Citations
from htcondor_exporter.web.own_problems import OwnProblems
from htcondor_exporter.web.server import Request, Response
from htcondor_exporter.web.visit import Refused, Visit, html

_MAX_QUERY = 200
# By the first part of the path and the number of parts that follow it, which are the function's arguments.
_PAGES: dict[tuple[str, int], Callable[..., Response]] = {
    ("", 0): incident_pages.status,
    ("incidents", 0): incident_pages.incidents,
    ("incidents", 1): incident_pages.incident,
    ("findings", 0): incident_pages.status,
    ("findings", 1): incident_pages.of_alert,
    ("findings", 2): incident_pages.of_alert,
    ("api", 2): incident_pages.api,
    ("jobs", 0): job_pages.jobs,
    ("jobs", 1): job_pages.job,
    ("runs", 0): run_pages.runs,
    ("holds", 0): run_pages.holds,
    ("search", 0): search.search,
    ("pool", 0): pool_page.pool,
    **{(about.route, 0): functools.partial(run_pages.names, kind=kind) for kind, about in KINDS.items()},
    **{(about.route, 1): functools.partial(run_pages.named, kind=kind) for kind, about in KINDS.items()},
}


class Pages:
    """Each is worked out from the stored records when it is asked for."""

    def __init__(
        self, service: Service, config: Config, problems: OwnProblems, clock: Callable[[], float] = time.time
    ) -> None:
        """`config` is in force until the service has published its own."""
        self._service = service
        self._clock = clock
        self._config = config
        self._problems = problems
        self._books: tuple[site.Site, Runbooks] | None = None

    def answer(self, request: Request, trouble: str = "") -> Response:
        """With `trouble`, which says why there are no numbers to show, only the runbooks are served."""
        published = self._service.published
        config = published.config if published else self._config
        frame = self._frame(request, config, published)
        if state := published and published.tracked():
            frame.host = page.host_name(next(iter(state.liveness.hosts), ""))
        section, *names = [unquote(part) for part in request.path.removesuffix("/").split("/")[1:]] or [""]
        own_site, runbooks = self._of_site(config)
        try:
            if section == "runbooks":
                return _runbook(frame, runbooks, "/".join(names))
            if trouble or published is None or not state:
                raise Refused(503, trouble, "The runbooks can be read meanwhile.")
            if (section, len(names)) not in _PAGES:
                raise Refused(404, "No such page", "Search for a job, a user or a node, or start from the status page.")
            with contextlib.closing(published.history()) as history:
                visit = Visit(frame, published, state, history, own_site, runbooks, self._problems)
                try:
                    return _PAGES[section, len(names)](visit, *names)
                except BadOrder as error:
                    raise Refused(400, "No such column", str(error)) from None
        except Refused as refusal:
            if section == "api":
                return incident_pages.as_json({"error": f"{refusal.title}. {refusal.text}"}, refusal.status)
            frame.query = {}
            return html("message", frame, refusal.status, title=refusal.title, text=refusal.text)

    def _of_site(self, config: Config) -> tuple[site.Site, Runbooks]:
        """Made again after each reload."""
        books = self._books
        if not books or books[1].faults is not config.faults:
            own_site = books[0] if books else site.Site()
            with contextlib.suppress(UsageError):  # It is being edited, and a reload will say what is wrong.
                own_site = site.load(config.site_file, config.faults_dir)[0]
            books = self._books = own_site, Runbooks(own_site, config.faults)
        return books

    def _frame(self, request: Request, config: Config, published: Published | None) -> Frame:
        audience = Audience.of(request.trusted or config.show_evidence, config.user_names)
        frame = Frame(audience, self._clock(), config.zone(), path=request.path, metrics_path=config.telemetry_path)
        frame.root = "../" * (request.path.count("/") - 1) or "./"
        frame.query = {name: value[:_MAX_QUERY] for name, value in request.query.items()}
        frame.has_pool = bool(config.prometheus_url)
        if published:
            frame.source = str(Path(config.log_dir).absolute())
            frame.roles = [
                labels[0].replace("_", " ") for metric, labels, _ in published.snapshot.gauges if metric is catalog.ROLE
            ]
            others = (Path(file.path).parent for file in published.coverage.files)
            frame.cite = functools.cache(Citations([Path(config.log_dir), *others]))
        return frame


def _runbook(frame: Frame, runbooks: Runbooks, name: str) -> Response:
    if name in runbooks.index:
        return html("runbook", frame, name=name, fault=runbooks.index[name], runbooks=runbooks)
    if name.endswith(".md") and (text := runbooks.markdown.get(name.removesuffix(".md"))):
        return Response(200, text.encode())
    nearest = runbooks.nearest(name) if name else ""
    return html("runbooks", frame, 404 if name else 200, index=runbooks.index, missing=name[:80], nearest=nearest)
