"""One instant query to Prometheus's HTTP API, or to a server that has the same, such as VictoriaMetrics."""

import base64
import contextlib
import http.client
import socket
import ssl
import threading
import urllib.parse
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from htcondor_exporter import yamlfile
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.decoding import whole_text
from htcondor_exporter.errors import Failure, UsageError, reason

TIMEOUT_SECONDS = 8.0  # Under the 10 that Nagios's own plugins take.
MAX_BYTES = 50_000_000


class _Part(Struct, forbid_unknown_fields=True):
    pass


class _BasicAuth(_Part):
    username: str
    password: str = ""
    password_file: str = ""


class _Authorization(_Part):
    type: str = "Bearer"
    credentials: str = ""
    credentials_file: str = ""


class _Tls(_Part):
    ca_file: str = ""
    cert_file: str = ""
    key_file: str = ""


class Access(_Part):
    """Some of the keys of Prometheus's own HTTP client, as in promtool's --http.config.file."""

    basic_auth: _BasicAuth | None = None
    authorization: _Authorization | None = None
    tls_config: _Tls = field(default_factory=_Tls)

    def __post_init__(self) -> None:
        if self.basic_auth and self.authorization:
            raise ValueError("give basic_auth or authorization, not both")


class Series(Struct):
    metric: dict[str, str]
    value: tuple[float, float]  # The time, and the value.


class _Data(Struct):
    result: list[Series]


class _Reply(Struct):
    status: str
    data: _Data | None = None
    error: str = ""
    warnings: list[str] = []  # Some of the data could not be read. `infos` are only hints about the query.
    partial: bool = field(default=False, name="isPartial")  # A VictoriaMetrics cluster lacks a storage node.


class Answer(NamedTuple):
    series: list[Series]
    gaps: list[str]  # Why some series may be missing.


def query(url: str, config_file: str, expr: str, timeout: float = TIMEOUT_SECONDS) -> Answer:
    """Raises Failure, or UsageError if the address or the file is wrong."""
    parts = _checked(url)
    access = yamlfile.load(config_file, Access) if config_file else Access()
    folder = Path(config_file).parent  # Paths in the file start at its own folder.
    try:
        headers = {"Content-Type": "application/x-www-form-urlencoded", **_credentials(access, folder)}
        tls = _tls(access.tls_config, folder) if parts.scheme == "https" else None
    except (OSError, ValueError) as error:
        raise UsageError(
            f"{config_file}: cannot use {getattr(error, 'filename', '') or 'it'}: {reason(error)}"
        ) from None
    form = urllib.parse.urlencode({"query": expr, "timeout": f"{timeout:g}"})
    try:
        status, body = _post(parts, tls, headers, form, timeout)
    except TimeoutError:
        raise Failure(f"Prometheus at {url} did not answer in {timeout:g} seconds") from None
    except (OSError, http.client.HTTPException, ValueError) as error:
        raise Failure(f"cannot ask Prometheus at {url}: {_line(reason(error))}") from None
    return _answer(url, status, body)


def _checked(url: str) -> urllib.parse.SplitResult:
    if "@" in url:  # It is not repeated, since it may hold a password.
        raise UsageError("Prometheus's address must not hold a password; put basic_auth in --prometheus.config.file")
    with contextlib.suppress(ValueError):
        parts = urllib.parse.urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.query:
            return parts
    raise UsageError(f"Prometheus's address {url!r} must look like http://prometheus.example.org:9090")


def _credentials(access: Access, folder: Path) -> dict[str, str]:
    def secret(text: str, file: str) -> str:
        if file:
            with (folder / file).open("rb") as opened:
                text = whole_text(opened.read(65536)).strip()
        if not text.isprintable():
            raise ValueError("a password or token must be one line")
        return text

    if basic := access.basic_auth:
        pair = f"{basic.username}:{secret(basic.password, basic.password_file)}"
        return {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}
    if token := access.authorization:
        return {"Authorization": f"{token.type} {secret(token.credentials, token.credentials_file)}"}
    return {}


def _tls(files: _Tls, folder: Path) -> ssl.SSLContext:
    for file in filter(None, (files.ca_file, files.cert_file, files.key_file)):
        (folder / file).open().close()  # The ssl module's errors do not name the file.
    context = ssl.create_default_context(cafile=folder / files.ca_file if files.ca_file else None)
    if files.cert_file:
        context.load_cert_chain(folder / files.cert_file, folder / (files.key_file or files.cert_file), password="")
    return context


def _post(
    parts: urllib.parse.SplitResult, tls: ssl.SSLContext | None, headers: dict[str, str], form: str, timeout: float
) -> tuple[int, bytes]:
    """It follows no redirect, which could take the password to another host."""
    if tls:
        connection: http.client.HTTPConnection = http.client.HTTPSConnection(parts.netloc, timeout=timeout, context=tls)
    else:
        connection = http.client.HTTPConnection(parts.netloc, timeout=timeout)
    late = threading.Event()

    def hang_up(sock: socket.socket) -> None:
        late.set()
        with contextlib.suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)

    with contextlib.closing(connection):
        connection.connect()
        # A socket's time-out is for each read, so it would never end an answer that trickles.
        deadline = threading.Timer(timeout, hang_up, [connection.sock])
        deadline.start()
        try:
            connection.request("POST", f"{parts.path.rstrip('/')}/api/v1/query", form, headers)
            response = connection.getresponse()
            return response.status, response.read(MAX_BYTES + 1)
        finally:
            deadline.cancel()
            if late.is_set():
                raise TimeoutError


def _answer(url: str, status: int, body: bytes) -> Answer:
    if len(body) > MAX_BYTES:
        raise Failure(f"the answer of Prometheus at {url} is over {MAX_BYTES // 10**6} MB; narrow the site's selector")
    if status in (401, 403):
        raise Failure(f"Prometheus at {url} refused us (HTTP {status}); check the password in --prometheus.config.file")
    try:
        reply = msgspec.json.decode(body, type=_Reply, strict=False)
    except ValueError:
        raise Failure(f"{url} did not answer as Prometheus does (HTTP {status}); check the address") from None
    if reply.status != "success" or status // 100 != 2 or not reply.data:
        raise Failure(f"Prometheus at {url} could not run the query (HTTP {status}): {_line(reply.error)}")
    gaps = [f"Prometheus warns: {_line(warning)}" for warning in reply.warnings[:5]]
    return Answer(reply.data.result, gaps + ["Prometheus says that its answer is partial."] * reply.partial)


def _line(text: str) -> str:
    return printable(" ".join(text.split())[:300])
