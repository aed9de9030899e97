"""exporter-toolkit's `tls_server_config` as a Python context. What Python cannot do is made stricter, and said."""

import contextlib
import os
import re
import ssl
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

_VERSIONS = ("TLS10", "TLS11", "TLS12", "TLS13")
_UNVERIFIED = ("RequestClientCert", "RequireAnyClientCert", "RequireClientCert")
_NEVER_ASKED = (None, "", "NoClientCert")
_CLIENT_AUTH = ("NoClientCert", "VerifyClientCertIfGiven", "RequireAndVerifyClientCert", *_UNVERIFIED)
# Go's names, and OpenSSL's. As in Go, the suites of TLS 1.3 may be listed but are always on.
_CIPHERS = {
    **dict.fromkeys(("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"), ""),
    **{
        f"TLS_{exchange}_WITH_AES_{bits}_{mode}": f"{prefix}AES{bits}-{suffix}"
        for exchange, prefix in (("RSA", ""), ("ECDHE_RSA", "ECDHE-RSA-"), ("ECDHE_ECDSA", "ECDHE-ECDSA-"))
        for bits, digest in ((128, "SHA256"), (256, "SHA384"))
        for mode, suffix in (("CBC_SHA", "SHA"), (f"GCM_{digest}", f"GCM-{digest}"))
    },
    **{f"TLS_ECDHE_{key}_WITH_CHACHA20_POLY1305_SHA256": f"ECDHE-{key}-CHACHA20-POLY1305" for key in ("RSA", "ECDSA")},
}
# Those that most clients have come first.
_CURVES = {"CurveP256": "prime256v1", "X25519": "X25519", "CurveP384": "secp384r1", "CurveP521": "secp521r1"}
# A Python that came with our packages does not know where this host keeps its authorities.
_HOST_AUTHORITIES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----", re.ASCII)


class TlsConfig(Struct, forbid_unknown_fields=True):
    """A key with nothing after it is not set, hence every None."""

    cert_file: str | None = None
    key_file: str | None = None
    client_ca_file: str | None = None
    cert: str | None = None
    key: str | None = None
    client_ca: str | None = None
    client_auth_type: str | None = None
    client_allowed_sans: list[str] | None = None
    min_version: str | None = None
    max_version: str | None = None
    cipher_suites: list[str] | None = None
    curve_preferences: list[str] | None = None
    prefer_server_cipher_suites: bool | None = None  # Go ignores it too.

    def __post_init__(self) -> None:
        for key, given, known in (
            ("client_auth_type", [self.client_auth_type], _CLIENT_AUTH),
            ("min_version", [self.min_version], _VERSIONS),
            ("max_version", [self.max_version], _VERSIONS),
            ("cipher_suites", self.cipher_suites or [], _CIPHERS),
            ("curve_preferences", self.curve_preferences or [], _CURVES),
        ):
            if unknown := [name for name in given if name and name not in known]:
                raise ValueError(f"{key} has {unknown[0]!r}, and must be one of {', '.join(known)}")
        if self.client_auth_type in _NEVER_ASKED and (self.has_authority or self.client_allowed_sans):
            key = "a client CA" if self.has_authority else "client_allowed_sans"
            raise ValueError(f"{key} would go unused; add client_auth_type: RequireAndVerifyClientCert")
        for key in ("cert", "key"):
            if self.enabled and not (getattr(self, key) or getattr(self, f"{key}_file")):
                raise ValueError(f"add the key {key}_file, or {key}")

    @property
    def has_authority(self) -> bool:
        return bool(self.client_ca_file or self.client_ca)

    @property
    def enabled(self) -> bool:
        return any((self.cert_file, self.cert, self.key_file, self.key, self.has_authority, self.client_auth_type))

    @property
    def allowed_names(self) -> list[str] | None:
        """None allows every client. As in Go, an empty list allows none."""
        return None if self.client_auth_type in _NEVER_ASKED else self.client_allowed_sans

    def files(self, folder: Path) -> list[Path]:
        return [folder / name for name in (self.cert_file, self.key_file, self.client_ca_file) if name]


def context(config: TlsConfig, folder: Path, notes: list[str]) -> ssl.SSLContext:
    """Raises OSError or ValueError. Adds a note for each way in which the result is stricter than what was asked."""
    made = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _set_protocol(made, config, notes)
    _set_curves(made, config.curve_preferences or [], notes)
    with _file(config.cert_file, config.cert, folder) as cert, _file(config.key_file, config.key, folder) as key:
        made.load_cert_chain(cert, key, password=b"")
    _set_clients(made, config, folder, notes)
    return made


def _set_protocol(made: ssl.SSLContext, config: TlsConfig, notes: list[str]) -> None:
    asked = (config.min_version or "TLS12", config.max_version or "TLS13")
    lowest = max(asked[0], "TLS12")
    if ciphers := [_CIPHERS[name] for name in config.cipher_suites or [] if _CIPHERS.get(name)]:
        made.set_ciphers(":".join(ciphers))
    elif config.cipher_suites:
        lowest = "TLS13"
    highest = max(asked[1], lowest)
    if (lowest, highest) != asked:
        notes.append(f"the lowest version served is {lowest}, and the highest {highest}")
    made.minimum_version, made.maximum_version = (ssl.TLSVersion[f"TLSv1_{name[-1]}"] for name in (lowest, highest))


def _set_curves(made: ssl.SSLContext, curves: list[str], notes: list[str]) -> None:
    if not curves:
        return
    if set_groups := getattr(made, "set_groups", None):  # From Python 3.15. Older ones can name only one curve.
        set_groups(":".join(_CURVES[name] for name in dict.fromkeys(curves)))
        return
    for name in filter(curves.__contains__, _CURVES):
        with contextlib.suppress(ValueError, ssl.SSLError):
            made.set_ecdh_curve(_CURVES[name])
            if len(set(curves)) > 1:
                notes.append(f"of curve_preferences, only {name} is offered")
            return
    raise ValueError("this Python has none of curve_preferences; add CurveP256")


def _set_clients(made: ssl.SSLContext, config: TlsConfig, folder: Path, notes: list[str]) -> None:
    kind = config.client_auth_type
    pem = (folder / config.client_ca_file).read_text("latin-1") if config.client_ca_file else config.client_ca or ""
    if kind in _NEVER_ASKED or (kind == "RequestClientCert" and config.allowed_names is None):
        return  # A certificate that is neither needed nor checked decides nothing.
    optional = kind == "VerifyClientCertIfGiven" and config.allowed_names is None
    made.verify_mode = ssl.CERT_OPTIONAL if optional else ssl.CERT_REQUIRED
    made.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # As in Go, the authority need not be a root.
    if not config.has_authority:
        made.load_default_certs(ssl.Purpose.CLIENT_AUTH)
        bundles = () if os.environ.get("SSL_CERT_FILE") else map(Path, _HOST_AUTHORITIES)
        pem = next((bundle.read_text("latin-1") for bundle in bundles if bundle.is_file()), "")
        notes.append("with no client_ca_file, client certificates are verified against this host's authorities")
    for certificate in _CERTIFICATE.findall(pem):
        with contextlib.suppress(ssl.SSLError):
            made.load_verify_locations(cadata=certificate)
    if kind in _UNVERIFIED:
        notes.append(f"{kind} is served as RequireAndVerifyClientCert")
    if config.has_authority and not made.cert_store_stats()["x509"]:
        notes.append("the client CA holds no PEM certificate, so every client certificate is refused")
    if config.allowed_names == []:
        notes.append("client_allowed_sans is empty, so every client is refused")


@contextlib.contextmanager
def _file(name: str | None, text: str | None, folder: Path) -> Iterator[Path]:
    """Python loads keys only from files. On Linux an inline one stays in memory."""
    if name:
        (folder / name).open("rb").close()  # OpenSSL's own error would not name the file.
        yield folder / name
        return
    with contextlib.ExitStack() as stack:
        if hasattr(os, "memfd_create") and Path("/proc/self/fd").is_dir():
            descriptor = os.memfd_create("pem")
            stack.callback(os.close, descriptor)
            path = Path(f"/proc/self/fd/{descriptor}")
        else:
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "pem")
        path.write_bytes((text or "").encode())
        yield path
