"""TLS and passwords from a file in exporter-toolkit's format, reloaded when it or its certificates change."""

import hashlib
import ipaddress
import logging
import re
import ssl
import time
from pathlib import Path
from typing import Any

from msgspec import Struct

from htcondor_exporter import yamlfile
from htcondor_exporter.errors import UsageError, reason
from htcondor_exporter.web import tls

log = logging.getLogger(__name__)

_HEADERS = (
    "Strict-Transport-Security",
    "X-Content-Type-Options",
    "X-Frame-Options",
    "X-XSS-Protection",
    "Content-Security-Policy",
)
_BCRYPT = re.compile(r"\$2[a-z]?(\$(?:0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53})\s*")
_UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = re.compile(rf"(\d+(?:\.\d*)?|\.\d+)({'|'.join(_UNITS)})")
_MAX_CACHED = 256


class HttpConfig(Struct, forbid_unknown_fields=True):
    headers: dict[str, str | int | None] | None = None  # X-XSS-Protection is often a bare 0.
    http2: bool | None = None  # Only an offer to clients, which all speak HTTP/1.1 too.

    def __post_init__(self) -> None:
        for name, value in self.lines().items():
            if name.lower() not in map(str.lower, _HEADERS):
                raise ValueError(f"header {name} cannot be set; these can: {', '.join(_HEADERS)}")
            if re.search(r"[\x00-\x1f\x7f]", value):
                raise ValueError(f"header {name} has a control character")

    def lines(self) -> dict[str, str]:
        """Each on one line, and as the Latin-1 that stands for its UTF-8 on the wire."""
        given = {name: str(value) for name, value in (self.headers or {}).items() if value is not None}
        return {name: " ".join(value.split()).encode().decode("latin-1") for name, value in given.items()}


class RateLimit(Struct, forbid_unknown_fields=True):
    burst: int | None = None
    interval: str | int | None = None

    def __post_init__(self) -> None:
        self.seconds()

    def seconds(self) -> float:
        """Go reads a bare number as nanoseconds."""
        if not isinstance(self.interval, str) or self.interval == "0":
            return int(self.interval or 0) * 1e-9
        if _DURATION_PART.sub("", self.interval):
            raise ValueError(f"interval {self.interval!r} must look like 1s or 250ms")
        return sum(float(number) * _UNITS[unit] for number, unit in _DURATION_PART.findall(self.interval))


class WebConfig(Struct, forbid_unknown_fields=True):
    tls_server_config: tls.TlsConfig | None = None
    http_server_config: HttpConfig | None = None
    rate_limit: RateLimit | None = None
    basic_auth_users: dict[Any, str] = {}  # YAML reads a name of digits as a number.

    def __post_init__(self) -> None:
        self.users()

    def users(self) -> dict[str, str]:
        users = {}
        for user, hashed in self.basic_auth_users.items():
            if not (match := _BCRYPT.fullmatch(hashed)):
                raise ValueError(f"the password of {user} is not a bcrypt hash; make one with `htpasswd -nBC 10 ''`")
            users[str(user)] = f"$2b{match[1]}"  # Go treats every minor version alike.
        return users


class Policy:
    """One version of the file."""

    def __init__(self, path: str = "") -> None:
        config = yamlfile.load(path, WebConfig) if path else WebConfig()
        self.headers = (config.http_server_config or HttpConfig()).lines()
        self.users = config.users()
        self._tls = config.tls_server_config or tls.TlsConfig()
        self.files = [Path(path), *self._tls.files(Path(path).parent)] if path else []
        self.notes: list[str] = []  # Where the result is not what the file might lead one to expect.
        self.context = self._load_tls(Path(path)) if self._tls.enabled else None
        if not self.context and self._tls != tls.TlsConfig():
            self.notes.append("tls_server_config names no certificate, so TLS is off, as in other exporters")
        self._checked: dict[bytes, bool] = {}
        limit = config.rate_limit or RateLimit()
        self._interval, self._burst = limit.seconds(), limit.burst or 0
        self._tokens, self._refilled = float(self._burst), time.monotonic()

    @property
    def authenticates(self) -> bool:
        """A certificate that any public authority may have signed, for any name, tells nothing."""
        required = self.context is not None and self.context.verify_mode == ssl.CERT_REQUIRED
        return bool(self.users) or (required and bool(self._tls.has_authority or self._tls.allowed_names))

    def within_rate_limit(self, now: float) -> bool:
        if self._interval <= 0:
            return True
        self._tokens = min(self._burst, self._tokens + (now - self._refilled) / self._interval)
        self._refilled = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def allows_certificate(self, certificate: dict[str, Any] | None) -> bool:
        if self._tls.allowed_names is None:
            return True
        names = {_canonical(name) for _, name in (certificate or {}).get("subjectAltName", ()) if isinstance(name, str)}
        return any(_canonical(allowed) in names for allowed in self._tls.allowed_names)

    def remembered(self, credentials: bytes) -> bool | None:
        return self._checked.get(hashlib.sha256(credentials).digest())

    def check_password(self, credentials: bytes) -> bool:
        """Slow on purpose, and as slow for an unknown user as for a known one."""
        import bcrypt

        user, _, password = credentials.partition(b":")
        hashed = self.users.get(user.decode(errors="replace"))
        decoy = next(iter(self.users.values()))
        try:
            # bcrypt reads 72 bytes, and so did the tool that made the hash.
            good = bcrypt.checkpw(password[:72], (hashed or decoy).encode()) and bool(hashed)
        except ValueError:
            good = False
        if len(self._checked) >= _MAX_CACHED:  # Guesses must not push out the scraper's entry.
            self._checked = {key: True for key, known in list(self._checked.items()) if known}
        self._checked[hashlib.sha256(credentials).digest()] = good
        return good

    def _load_tls(self, path: Path) -> ssl.SSLContext:
        try:
            return tls.context(self._tls, path.parent, self.notes)
        except ssl.SSLError as error:
            problem = f"TLS needs a PEM certificate and its unencrypted key ({error.reason or 'not PEM'})"
            raise UsageError(f"{path}: {problem}") from None
        except OSError as error:
            raise UsageError(f"{path}: cannot read {error.filename}: {reason(error)}") from None
        except ValueError as error:
            raise UsageError(f"{path}: {error}") from None


def _canonical(name: str) -> str:
    try:
        return str(ipaddress.ip_address(name.strip()))
    except ValueError:
        return name


class Security:
    def __init__(self, path: str) -> None:
        self._path = path
        self._policy = Policy(path)
        self._seen = self._signature()
        self._problem = ""
        self._warn()

    def current(self) -> Policy:
        """A bad or half-written edit leaves the last good policy in force."""
        if (signature := self._signature()) != self._seen or self._problem:
            self._seen = signature
            try:
                # An editor empties a file before it writes it, and that moment must not open the door.
                policy = Policy(self._path)
                if signature[0] and not signature[0][1] and (self._policy.authenticates or self._policy.context):
                    raise UsageError(f"{self._path} is empty; write {{}} in it to turn TLS and passwords off")
            except Exception as error:  # Whatever is wrong, requests must still be answered.
                if str(error) != self._problem:
                    log.error("keeping the last good web configuration: %s", error)
                self._problem = str(error)
            else:
                other_files = policy.files != self._policy.files
                self._policy, self._problem = policy, ""
                if other_files:
                    self._seen = self._signature()
                log.info("reloaded %s", self._path)
                self._warn()
        return self._policy

    def _warn(self) -> None:
        for note in self._policy.notes:
            log.warning("%s: %s", self._path, note)

    def _signature(self) -> list[tuple[int, int, int] | None]:
        signature: list[tuple[int, int, int] | None] = []
        for file in self._policy.files:
            try:
                status = file.stat()
                signature.append((status.st_ino, status.st_size, status.st_ctime_ns))
            except OSError:
                signature.append(None)
        return signature
