"""TLS and passwords from a file in exporter-toolkit's format, reloaded when it or its certificates change."""

import hashlib
import ipaddress
import logging
import re
import ssl
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from htcondor_exporter.errors import UsageError, reason
from htcondor_exporter.settings import yamlfile

log = logging.getLogger(__name__)

_VERSIONS = {"TLS12": ssl.TLSVersion.TLSv1_2, "TLS13": ssl.TLSVersion.TLSv1_3}
_CLIENT_AUTH = {
    "NoClientCert": ssl.CERT_NONE,
    "VerifyClientCertIfGiven": ssl.CERT_OPTIONAL,
    "RequireAndVerifyClientCert": ssl.CERT_REQUIRED,
}
_HEADERS = (
    "Strict-Transport-Security",
    "X-Content-Type-Options",
    "X-Frame-Options",
    "X-XSS-Protection",
    "Content-Security-Policy",
)
_BCRYPT = re.compile(r"\$2[aby]\$(?:0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53}")
_MAX_CACHED = 256


class TlsConfig(Struct, forbid_unknown_fields=True):
    cert_file: str
    key_file: str
    client_ca_file: str = ""
    client_auth_type: str = "NoClientCert"
    client_allowed_sans: list[str] = []
    min_version: str = "TLS12"
    max_version: str = "TLS13"

    def __post_init__(self) -> None:
        if self.client_auth_type not in _CLIENT_AUTH:
            raise ValueError(f"client_auth_type must be one of {', '.join(_CLIENT_AUTH)}")
        if not {self.min_version, self.max_version} <= _VERSIONS.keys() or self.min_version > self.max_version:
            raise ValueError("min_version and max_version must be TLS12 or TLS13, the lower first")
        if bool(self.client_ca_file) != (self.client_auth_type != "NoClientCert"):
            raise ValueError("client_ca_file and a client_auth_type that verifies need each other; set both")
        if self.client_allowed_sans and self.client_auth_type != "RequireAndVerifyClientCert":
            raise ValueError("client_allowed_sans needs client_auth_type: RequireAndVerifyClientCert")


class HttpConfig(Struct, forbid_unknown_fields=True):
    headers: dict[str, str] = {}
    http2: bool = False

    def __post_init__(self) -> None:
        if self.http2:
            raise ValueError("http2 is not implemented; remove it or set it to false")
        for name, value in self.headers.items():
            if name.lower() not in map(str.lower, _HEADERS):
                raise ValueError(f"header {name} cannot be set; these can: {', '.join(_HEADERS)}")
            if not (value.isascii() and value.isprintable()):
                raise ValueError(f"header {name} must be one line of ASCII")


class WebConfig(Struct, forbid_unknown_fields=True):
    tls_server_config: TlsConfig | None = None
    http_server_config: HttpConfig = field(default_factory=HttpConfig)
    basic_auth_users: dict[str, str] = {}

    def __post_init__(self) -> None:
        for user, hashed in self.basic_auth_users.items():
            if not _BCRYPT.fullmatch(hashed):
                raise ValueError(f"the password of {user} is not a bcrypt hash; make one with `htpasswd -nBC 10 ''`")


class Policy:
    """One version of the file."""

    def __init__(self, path: str = "") -> None:
        config = yamlfile.load(path, WebConfig) if path else WebConfig()
        self.headers = config.http_server_config.headers
        self.users = config.basic_auth_users
        self.files = [Path(path)] if path else []
        self._tls = config.tls_server_config
        self.context = self._load_tls(self._tls, Path(path)) if self._tls else None
        self._checked: dict[bytes, bool] = {}

    @property
    def authenticates(self) -> bool:
        return bool(self.users) or bool(self.context and self.context.verify_mode == ssl.CERT_REQUIRED)

    def allows_certificate(self, certificate: dict[str, Any] | None) -> bool:
        if not self._tls or not self._tls.client_allowed_sans:
            return True
        names = {_canonical(name) for _, name in (certificate or {}).get("subjectAltName", ()) if isinstance(name, str)}
        return any(_canonical(allowed) in names for allowed in self._tls.client_allowed_sans)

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

    def _load_tls(self, tls: TlsConfig, path: Path) -> ssl.SSLContext:
        files = [path.parent / name for name in (tls.cert_file, tls.key_file, tls.client_ca_file) if name]
        self.files += files
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version, context.maximum_version = _VERSIONS[tls.min_version], _VERSIONS[tls.max_version]
        context.verify_mode = _CLIENT_AUTH[tls.client_auth_type]
        try:
            for file in files:
                file.open("rb").close()
            context.load_cert_chain(files[0], files[1], password=b"")
            if tls.client_ca_file:
                context.load_verify_locations(files[2])
        except ssl.SSLError as error:
            problem = f"the TLS files are not a PEM certificate, its unencrypted key and a PEM CA ({error.reason})"
            raise UsageError(f"{path}: {problem}") from None
        except OSError as error:
            raise UsageError(f"{path}: cannot read {error.filename}: {reason(error)}") from None
        return context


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

    def current(self) -> Policy:
        """A bad or half-written edit leaves the last good policy in force."""
        if (signature := self._signature()) != self._seen or self._problem:
            self._seen = signature
            try:
                # An editor empties a file before it writes it, and that moment must not open the door.
                policy = Policy(self._path)
                if signature[0] and not signature[0][1] and (self._policy.authenticates or self._policy.context):
                    raise UsageError(f"{self._path} is empty; write {{}} in it to turn TLS and passwords off")
            except UsageError as error:
                if str(error) != self._problem:
                    log.error("keeping the last good web configuration: %s", error)
                self._problem = str(error)
            else:
                other_files = policy.files != self._policy.files
                self._policy, self._problem = policy, ""
                if other_files:
                    self._seen = self._signature()
                log.info("reloaded %s", self._path)
        return self._policy

    def _signature(self) -> list[tuple[int, int, int] | None]:
        signature: list[tuple[int, int, int] | None] = []
        for file in self._policy.files:
            try:
                status = file.stat()
                signature.append((status.st_ino, status.st_size, status.st_ctime_ns))
            except OSError:
                signature.append(None)
        return signature
