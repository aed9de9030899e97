"""What each path answers."""

import contextlib
import gzip
import logging
import threading
import time
from typing import TYPE_CHECKING

from htcondor_exporter.engine.service import Published, Service
from htcondor_exporter.metrics import catalog, exposition
from htcondor_exporter.reports import totals
from htcondor_exporter.web.server import Request, Response

if TYPE_CHECKING:
    from htcondor_exporter.web.pages import Site

log = logging.getLogger(__name__)

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECTIONS = ("", "findings", "runs", "holds", "jobs", "users", "nodes", "endpoints", "search", "runbooks")
_NOT_READY = "Still reading the logs that are on disk"
# Old numbers from a reader that hangs, on a dead NFS mount say, would look like a silent master.
_STALLED_SECONDS = 120
_STALLED = "Reading the log folder or writing the state has hung"
_PREPARE_SECONDS = 300


class _Pages:
    """Loads the pages, and their libraries, only for a host that needs them."""

    def __init__(self) -> None:
        self._site: tuple[Service, Site] | None = None
        self._lock = threading.Lock()
        self._prepared = -float("inf")

    def of(self, service: Service, metrics_path: str) -> "Site":
        from htcondor_exporter.web.pages import Site

        with self._lock:
            if self._site is None or self._site[0] is not service:
                self._site = service, Site(service, metrics_path)
            return self._site[1]

    def prepare(self, service: Service, published: Published, metrics_path: str) -> None:
        """With many runs stored, has the totals ready before an alert brings the first reader."""

        def work() -> None:
            try:
                with contextlib.closing(published.history()) as history:
                    many = totals.are_many(history, totals.EVERYTHING, 0)
                if many:
                    self.of(service, metrics_path).prepare()
            except Exception:
                log.exception("a bug kept the status page from being prepared; please report it")

        if time.monotonic() > self._prepared + _PREPARE_SECONDS:
            self._prepared = time.monotonic()
            threading.Thread(target=work, name="pages", daemon=True).start()


_pages = _Pages()


def route(service: Service, metrics_path: str, request: Request) -> Response:
    path, published = request.path, service.published
    stalled = time.monotonic() - service.polled > _STALLED_SECONDS
    trouble = _STALLED if stalled else _NOT_READY if published is None else ""
    if path not in ("/-/healthy", "/-/ready", metrics_path):
        if path.startswith("/") and not path.startswith("//") and path.split("/")[1] in _SECTIONS:
            return _pages.of(service, metrics_path).answer(request, trouble)
        return Response(404, b"Not found\n")
    if path == "/-/healthy" and not stalled:
        return Response(200, b"Healthy\n")
    if stalled or published is None:
        return Response(503, f"{trouble}\n".encode(), headers=() if stalled else (("Retry-After", "2"),))
    if path == "/-/ready":
        return Response(200, b"Ready\n")
    if sum(published.snapshot.counts.get(catalog.RUNS.name, {}).values()) > totals.QUICK_RUNS:
        _pages.prepare(service, published, metrics_path)
    body = exposition.scrape(published.snapshot, request.origin)
    if request.accepts_gzip:
        return Response(200, gzip.compress(body, 1), _METRICS_TYPE, (("Content-Encoding", "gzip"),))
    return Response(200, body, _METRICS_TYPE)
