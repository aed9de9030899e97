"""Connections: listening, TLS, timeouts, a cap, and credentials before any route."""

import asyncio
import base64
import ipaddress
import logging
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import NamedTuple

from tornado import httputil
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream, SSLIOStream
from tornado.netutil import add_accept_handler, bind_sockets

from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.web.security import Policy, Security

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 256
IDLE_SECONDS = 30
_MAX_REQUEST_BYTES = 16384
_MAX_PASSWORD_CHECKS = 16


class Request(NamedTuple):
    path: str
    accepts_gzip: bool
    trusted: bool  # Authenticated, or from this machine.


class Response(NamedTuple):
    status: int
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    headers: tuple[tuple[str, str], ...] = ()


_UNAUTHORIZED = Response(401, b"Unauthorized\n", headers=(("WWW-Authenticate", 'Basic realm="htcondor-exporter"'),))


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Server:
    """Binds at once, so that a port in use stops start-up, and serves from its own thread after `start`."""

    def __init__(self, host: str, port: int, web_config_file: str) -> None:
        self._security = Security(web_config_file)
        try:
            self._sockets = bind_sockets(port, host or None, backlog=1024)
        except (OSError, UnicodeError) as error:
            problem = f"cannot listen on {host}:{port}: {reason(error)}"
            raise Failure(f"{problem}; choose another address with --web.listen-address") from None
        scheme = "https" if self._security.current().context else "http"
        shown = f"[{host}]" if ":" in host else host or "localhost"
        self.url = f"{scheme}://{shown}:{self._sockets[0].getsockname()[1]}"
        self._loopback = all(_is_loopback(sock.getsockname()[0]) for sock in self._sockets)
        self._streams: dict[IOStream, bool] = {}  # Oldest first, and whether each has been served.
        self._policy = self._security.current()
        self._passwords = ThreadPoolExecutor(1)
        self._pages = ThreadPoolExecutor(2)
        self._checks = 0
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, route: Callable[[Request], Response]) -> None:
        self._route = route
        threading.Thread(target=lambda: asyncio.run(self._serve()), name="web", daemon=True).start()

    async def _serve(self) -> None:
        self._http = HTTPServer(
            self._on_request,
            idle_connection_timeout=IDLE_SECONDS,
            body_timeout=IDLE_SECONDS,
            max_header_size=_MAX_REQUEST_BYTES,
            max_body_size=_MAX_REQUEST_BYTES,
        )
        for sock in self._sockets:
            add_accept_handler(sock, self._accept)
        await asyncio.Event().wait()

    def _current_policy(self) -> Policy:
        policy = self._security.current()
        if policy is not self._policy and (policy.context or self._policy.context):
            for stream in self._streams:  # They were let in under the old TLS settings.
                stream.close()
        self._policy = policy
        return policy

    def _accept(self, connection: socket.socket, address: tuple[str, int]) -> None:
        context = self._current_policy().context
        self._streams = {stream: served for stream, served in self._streams.items() if not stream.closed()}
        if len(self._streams) >= MAX_CONNECTIONS:
            # Refusing new ones would let idle clients lock Prometheus out, so the oldest idle one goes.
            min(self._streams, key=self._streams.__getitem__).close()
        try:
            # The handshake runs later, without blocking, under the same timeout as the request.
            stream = (
                SSLIOStream(context.wrap_socket(connection, server_side=True, do_handshake_on_connect=False))
                if context
                else IOStream(connection)
            )
        except OSError:
            connection.close()
            return
        stream.max_buffer_size = 4 * _MAX_REQUEST_BYTES
        stream.read_chunk_size = _MAX_REQUEST_BYTES
        self._streams[stream] = False
        self._http.handle_stream(stream, address)

    def _on_request(self, request: httputil.HTTPServerRequest) -> None:
        task = asyncio.create_task(self._answer(request))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, request: httputil.HTTPServerRequest) -> None:
        connection, policy = request.connection, self._current_policy()
        assert connection is not None
        stream: IOStream = connection.stream  # type: ignore[attr-defined]
        if stream.closed():
            return
        try:
            response = await self._respond(request, stream, policy)
        except Exception:
            log.exception("a bug failed a request; please report it")
            response = Response(500, b"Internal error: see the exporter's log\n")
        headers = httputil.HTTPHeaders({"Content-Type": response.content_type, "X-Content-Type-Options": "nosniff"})
        headers.update([*response.headers, *policy.headers.items(), ("Content-Length", str(len(response.body)))])
        start = httputil.ResponseStartLine("HTTP/1.1", response.status, HTTPStatus(response.status).phrase)
        connection.write_headers(start, headers, None if request.method == "HEAD" else response.body)
        connection.finish()

    async def _respond(self, request: httputil.HTTPServerRequest, stream: IOStream, policy: Policy) -> Response:
        if isinstance(stream.socket, ssl.SSLSocket) and not policy.allows_certificate(stream.socket.getpeercert()):
            return Response(403, b"Forbidden: the client certificate's names are not allowed\n")
        if policy.users and (refusal := await self._check_password(request, policy)):
            return refusal
        self._streams[stream] = True
        if request.method not in ("GET", "HEAD"):
            return Response(405, b"Method not allowed\n", headers=(("Allow", "GET, HEAD"),))
        # The Host header keeps a web page from reading a loopback listener under a name of its own.
        trusted = policy.authenticates or (self._loopback and _is_loopback(request.host_name))
        asked = Request(request.path, "gzip" in request.headers.get("Accept-Encoding", ""), trusted)
        if asked.path == "/":  # Slower than the rest, and must not hold up a scrape.
            return await asyncio.get_running_loop().run_in_executor(self._pages, self._route, asked)
        return self._route(asked)

    async def _check_password(self, request: httputil.HTTPServerRequest, policy: Policy) -> Response | None:
        scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
        try:
            credentials = base64.b64decode(encoded.strip(), validate=True)
        except ValueError:
            return _UNAUTHORIZED
        if scheme.lower() != "basic" or b":" not in credentials:
            return _UNAUTHORIZED
        good = policy.remembered(credentials)
        if good is None:
            if self._checks >= _MAX_PASSWORD_CHECKS:
                return Response(429, b"Too many passwords are waiting to be checked\n")
            self._checks += 1
            try:
                loop = asyncio.get_running_loop()
                good = await loop.run_in_executor(self._passwords, policy.check_password, credentials)
            finally:
                self._checks -= 1
        return None if good else _UNAUTHORIZED
