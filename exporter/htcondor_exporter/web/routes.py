"""What each path answers."""

import gzip
import time

from htcondor_exporter.alerting import assets
from htcondor_exporter.engine.service import INCIDENT_MEMORY_SECONDS, Published, Service
from htcondor_exporter.web.server import Request, Response

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_HTML_TYPE = "text/html; charset=utf-8"
_PAGE_HEADERS = (
    ("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:"),
    ("Cache-Control", "no-store"),
)
_NOT_READY = Response(503, b"Still reading the logs that are on disk\n", headers=(("Retry-After", "2"),))
# Old numbers from a reader that hangs, on a dead NFS mount say, would look like a silent master.
_STALLED_SECONDS = 120
_STALLED = Response(503, b"Reading the log folder or writing the state has hung\n")


def route(service: Service, metrics_path: str, request: Request) -> Response:
    path, published = request.path, service.published
    if path.startswith("/runbooks/") and (runbook := assets.runbook(path.removeprefix("/runbooks/"))):
        return Response(200, runbook)
    if path not in ("/", "/-/healthy", "/-/ready", metrics_path):
        return Response(404, b"Not found\n")
    if time.monotonic() - service.polled > _STALLED_SECONDS:
        return _STALLED
    if path == "/-/healthy":
        return Response(200, b"Healthy\n")
    if published is None:
        return _NOT_READY
    if path == "/-/ready":
        return Response(200, b"Ready\n")
    if path == "/":
        return Response(200, _status_page(published, metrics_path, request.trusted), _HTML_TYPE, _PAGE_HEADERS)
    body = published.snapshot.text().encode()
    if request.accepts_gzip:
        return Response(200, gzip.compress(body, 1), _METRICS_TYPE, (("Content-Encoding", "gzip"),))
    return Response(200, body, _METRICS_TYPE)


def _status_page(published: Published, metrics_path: str, trusted: bool) -> bytes:
    from htcondor_exporter.reports import page, report

    now, config = time.time(), published.config
    tracked = published.tracked()
    made = report.build(
        tracked, published.snapshot, published.history(), config.zone(), now, since=now - INCIDENT_MEMORY_SECONDS
    )
    return page.render(made, trusted or config.show_evidence, metrics_path).encode()
