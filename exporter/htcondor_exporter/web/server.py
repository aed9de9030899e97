"""Connections: listening, TLS, timeouts, a cap, and credentials before any route."""

import asyncio
import base64
import ipaddress
import logging
import socket
import ssl
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from types import MappingProxyType
from typing import NamedTuple

from tornado import httputil
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream, SSLIOStream
from tornado.netutil import add_accept_handler, bind_sockets

from htcondor_exporter.errors import Failure, reason
from htcondor_exporter.web.security import Policy, Security
from htcondor_exporter.web.workers import Abandoned, Workers

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 256
IDLE_SECONDS = 30
_MAX_REQUEST_BYTES = 16384
_MAX_GUESSERS = 4096
_PROBES = ("/-/healthy", "/-/ready")


class Request(NamedTuple):
    path: str
    accepts_gzip: bool
    trusted: bool  # Authenticated, or from this machine.
    query: Mapping[str, str] = MappingProxyType({})  # The first value of each name.
    origin: str = ""  # The scheme, and the Host header as the client sent it.


class Response(NamedTuple):
    status: int
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    headers: tuple[tuple[str, str], ...] = ()


_UNAUTHORIZED = Response(401, b"Unauthorized\n", headers=(("WWW-Authenticate", 'Basic realm="htcondor-exporter"'),))


@dataclass(slots=True)
class _Client:
    """One connection."""

    stream: IOStream
    address: str
    active: float  # When it connected, or was last answered.
    waiting: bool = False
    wrong_passwords: int = 0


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
        self._clients: dict[IOStream, _Client] = {}
        self._wrong_passwords: Counter[str] = Counter()  # By address.
        self._policy = self._security.current()
        self._passwords = Workers(1)
        self._pages = Workers(2)
        self._pool_pages = Workers(4)  # They wait for Prometheus.
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, route: Callable[[Request], Response], metrics_path: str) -> None:
        self._route = route
        self._quick = {metrics_path, *_PROBES}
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
            for stream in self._clients:  # They were let in under the old TLS settings.
                stream.close()
        self._policy = policy
        return policy

    def _accept(self, connection: socket.socket, address: tuple[str, int]) -> None:
        context = self._current_policy().context
        self._clients = {stream: client for stream, client in self._clients.items() if not stream.closed()}
        if len(self._clients) >= MAX_CONNECTIONS:
            self._make_room()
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
        self._clients[stream] = _Client(stream, address[0], time.monotonic())
        self._http.handle_stream(stream, address)

    def _make_room(self) -> None:
        """Refusing new connections would let idle ones lock Prometheus out, so the greediest address loses one."""
        held = Counter(client.address for client in self._clients.values())
        least_wanted = min(
            self._clients.values(),
            key=lambda client: (-held[client.address], -client.wrong_passwords, client.waiting, client.active),
        )
        least_wanted.stream.close()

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
        client = self._clients[stream]
        client.waiting = True
        try:
            response = await self._respond(request, client, policy)
        except Abandoned:
            return
        except Exception:
            log.exception("a bug failed a request; please report it")
            response = Response(500, b"Internal error: see the exporter's log\n")
        client.waiting, client.active = False, time.monotonic()
        headers = httputil.HTTPHeaders({"Content-Type": response.content_type, "X-Content-Type-Options": "nosniff"})
        headers.update([*response.headers, *policy.headers.items(), ("Content-Length", str(len(response.body)))])
        start = httputil.ResponseStartLine("HTTP/1.1", response.status, HTTPStatus(response.status).phrase)
        connection.write_headers(start, headers, None if request.method == "HEAD" else response.body)
        connection.finish()

    async def _respond(self, request: httputil.HTTPServerRequest, client: _Client, policy: Policy) -> Response:
        stream = client.stream
        if isinstance(stream.socket, ssl.SSLSocket) and not policy.allows_certificate(stream.socket.getpeercert()):
            return Response(403, b"Forbidden: the client certificate's names are not allowed\n")
        if policy.users and not await self._has_password(request, client, policy):
            return _UNAUTHORIZED
        # After the password, so that strangers cannot use up the scraper's share.
        if not policy.within_rate_limit(time.monotonic()):
            return Response(429, b"Too many requests for the web configuration's rate_limit\n")
        if request.method not in ("GET", "HEAD"):
            return Response(405, b"Method not allowed\n", headers=(("Allow", "GET, HEAD"),))
        # The Host header keeps a web page from reading a loopback listener under a name of its own.
        trusted = policy.authenticates or (self._loopback and _is_loopback(request.host_name))
        query = {name: values[0].decode(errors="replace") for name, values in request.query_arguments.items()}
        origin = f"{'https' if isinstance(stream, SSLIOStream) else 'http'}://{request.host}"
        asked = Request(request.path, "gzip" in request.headers.get("Accept-Encoding", ""), trusted, query, origin)
        if asked.path in self._quick:
            return self._route(asked)
        # Pages are slower, and must not hold up a scrape.
        workers = self._pool_pages if asked.path.rstrip("/") == "/pool" else self._pages
        return await workers.run(lambda: self._route(asked), rank=tuple, gone=stream.closed)

    async def _has_password(self, request: httputil.HTTPServerRequest, client: _Client, policy: Policy) -> bool:
        scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
        try:
            credentials = base64.b64decode(encoded.strip(), validate=True)
        except ValueError:
            return False
        if scheme.lower() != "basic" or b":" not in credentials:
            return False
        good = policy.remembered(credentials)
        if good is None:
            # A check is slow on purpose. Nobody is turned away, but whoever has guessed wrong waits behind the rest.
            good = await self._passwords.run(
                lambda: policy.check_password(credentials),
                rank=lambda: (self._wrong_passwords[client.address], client.wrong_passwords),
                gone=client.stream.closed,
            )
        if good:
            self._wrong_passwords.pop(client.address, None)
        else:
            if len(self._wrong_passwords) >= _MAX_GUESSERS:
                self._wrong_passwords.clear()
            self._wrong_passwords[client.address] += 1
            client.wrong_passwords += 1
        return good
