"""What each path answers."""

import gzip
import threading
import time
from typing import TYPE_CHECKING

from htcondor_exporter.engine.service import Service
from htcondor_exporter.metrics import exposition
from htcondor_exporter.settings.config import Config
from htcondor_exporter.web.own_problems import OwnProblems
from htcondor_exporter.web.server import Request, Response

if TYPE_CHECKING:
    from htcondor_exporter.web.pages import Pages

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECTIONS = {"", "incidents", "findings", "jobs", "runs", "holds", "nodes", "users", "endpoints", "pool"}
_SECTIONS |= {"search", "runbooks", "api"}
_NOT_READY = "Still reading the logs that are on disk"
# Old numbers from a reader that hangs, on a dead NFS mount say, would look like a silent master.
_STALLED_SECONDS = 120
_STALLED = "Reading the log folder or writing the state has hung"


class Routes:
    def __init__(self, service: Service, config: Config) -> None:
        self.problems = OwnProblems(time.time())
        self._service = service
        self._config = config
        self._pages: Pages | None = None
        self._lock = threading.Lock()

    def __call__(self, request: Request) -> Response:
        path, published = request.path, self._service.published
        stalled = time.monotonic() - self._service.polled > _STALLED_SECONDS
        trouble = _STALLED if stalled else _NOT_READY if published is None else ""
        if path not in ("/-/healthy", "/-/ready", self._config.telemetry_path):
            if path.startswith("/") and not path.startswith("//") and path.split("/")[1] in _SECTIONS:
                return self._loaded_pages().answer(request, trouble)
            return Response(404, b"Not found\n")
        if path == "/-/healthy" and not stalled:
            return Response(200, b"Healthy\n")
        if stalled or published is None:
            return Response(503, f"{trouble}\n".encode(), headers=() if stalled else (("Retry-After", "2"),))
        if path == "/-/ready":
            return Response(200, b"Ready\n")
        self.problems.look(published, time.time())  # Whatever an alert was made of is then remembered.
        body = exposition.scrape(published.snapshot, request.origin)
        if request.accepts_gzip:
            return Response(200, gzip.compress(body, 1), _METRICS_TYPE, (("Content-Encoding", "gzip"),))
        return Response(200, body, _METRICS_TYPE)

    def _loaded_pages(self) -> "Pages":
        """Most hosts are never looked at, and are spared the pages' libraries."""
        from htcondor_exporter.web.pages import Pages

        with self._lock:
            self._pages = self._pages or Pages(self._service, self._config, self.problems)
            return self._pages
