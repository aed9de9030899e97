import asyncio
import base64
import contextlib
import gzip
import http.client
import socket
import ssl
import subprocess
import threading
import time
import types

import bcrypt
import pytest
import yaml

from htcondor_exporter.settings.config import Config
from htcondor_exporter.web.routes import Routes
from htcondor_exporter.web.security import Policy
from htcondor_exporter.web.server import MAX_CONNECTIONS, Request, Response, Server
from htcondor_exporter.web.workers import Abandoned, Workers
from servers import exporter, prometheus, until
from support import T0, cli, died, need, succeed, write

ROUTES = ("/", "/metrics", "/-/healthy", "/-/ready", "/runbooks/HTCondorDaemonDown", "/nothing")


def users(**passwords):
    return {
        "basic_auth_users": {u: bcrypt.hashpw(p.encode(), bcrypt.gensalt(4)).decode() for u, p in passwords.items()}
    }


def basic(credentials):
    return {"Authorization": "Basic " + base64.b64encode(credentials.encode()).decode()}


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    for name, signed in (
        ("ca", False),
        ("server", True),
        ("server2", True),
        ("scraper", True),
        ("peer", True),
        ("stranger", False),
    ):
        command = [need("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        command += ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.crt"]
        command += ["-addext", f"subjectAltName=DNS:{name},IP:127.0.0.1"]
        command += ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:false"] if signed else []
        succeed(*command, cwd=folder)
    return folder


def server_tls(pki, name="server", **more):
    return {"tls_server_config": {"cert_file": f"{pki}/{name}.crt", "key_file": f"{pki}/{name}.key", **more}}


def mutual_tls(pki):
    return server_tls(
        pki,
        client_ca_file=f"{pki}/ca.crt",
        client_auth_type="RequireAndVerifyClientCert",
        client_allowed_sans=["scraper"],
    )


def client(pki, name=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(pki / "ca.crt")
    if name:
        context.load_cert_chain(pki / f"{name}.crt", pki / f"{name}.key")
    return context


@pytest.fixture
def secured(logs, tmp_path):
    write(logs / "MasterLog", died(int(time.time()) - T0, 4242))

    def start(config, **options):
        (tmp_path / "web.yml").write_text(yaml.safe_dump(config))
        return exporter(logs, "--web.config.file", tmp_path / "web.yml").ready(**options)

    return start


def test_routes(secured):
    with secured({"http_server_config": {"headers": {"X-Frame-Options": "deny"}}}) as process:
        assert [process.request(path)[0] for path in ROUTES] == [200] * 5 + [404]
        assert process.request("/runbooks/../../LICENSE")[0] == 404
        assert process.request("/metrics", method="POST")[0] == 405
        assert process.request("/metrics", method="HEAD")[:2] == (200, "")
        assert process.request("/metrics")[2]["X-Frame-Options"] == "deny"


def test_503_until_caught_up_and_when_reading_hangs(live, logs):
    def statuses(service):
        return [Routes(service, Config())(Request(path, False, True)).status for path in ROUTES[:4]]

    assert statuses(types.SimpleNamespace(published=None, polled=time.monotonic())) == [503, 503, 200, 503]
    live.poll()
    assert statuses(live.service) == [200] * 4
    assert b"htcondor_exporter_build_info" in gzip.decompress(
        Routes(live.service, Config())(Request("/metrics", True, True)).body
    )
    live.service.polled -= 121
    assert statuses(live.service) == [503] * 4


def test_nothing_is_published_before_the_history_is_read(live, logs, monkeypatch):
    write(logs / "MasterLog", *(died(n, n) for n in range(20_000)))
    monkeypatch.setattr("htcondor_exporter.engine.service._READ_SECONDS", 0)
    live.start()
    assert live.service.poll(live.now)
    assert live.service.published is None
    assert live.poll()("daemon_crashes_total") == 20_000


def test_evidence_is_shown_only_to_a_trusted_reader(secured, logs):
    foreign = {"Host": "ap.example.org"}
    with secured({}) as process:
        assert "pid 4242" in process.request("/")[1]
        withheld = process.request("/", foreign)[1]
        assert "SIGSEGV" in withheld
        assert "pid 4242" not in withheld
    with secured(users(a="b"), headers=basic("a:b")) as process:
        assert "pid 4242" in process.request("/", foreign | basic("a:b"))[1]
    with exporter(logs, "--web.show-evidence").ready() as process:
        assert "pid 4242" in process.request("/", foreign)[1]


def test_wrong_or_missing_passwords_are_refused_on_every_route(secured, pki):
    wrong = [
        {},
        basic("prom:wrong"),
        basic("nobody:s3cret"),
        basic("prom"),
        basic("prom:" + "x" * 200),
        {"Authorization": "Basic é"},
    ]
    with secured(server_tls(pki) | users(prom="s3cret"), tls=client(pki), headers=basic("prom:s3cret")) as process:
        assert {process.request(path, headers, client(pki))[0] for path in ROUTES for headers in wrong} == {401}
        assert cli("probe", "--port", process.port).returncode == 0


def test_wrong_or_missing_certificates_are_refused_on_every_route(secured, pki):
    with secured(mutual_tls(pki), tls=client(pki, "scraper")) as process:
        for path in ROUTES:
            assert process.request(path, tls=client(pki, "peer"))[0] == 403
            for tls in (None, client(pki), client(pki, "stranger")):
                with pytest.raises((OSError, http.client.HTTPException)):
                    process.request(path, tls=tls)


@pytest.mark.parametrize("how", ["password", "certificate"])
def test_a_real_prometheus_scrapes_through_tls(secured, pki, tmp_path, how):
    if how == "password":
        process = secured(server_tls(pki) | users(prom="s3cret"), tls=client(pki), headers=basic("prom:s3cret"))
        good, bad = ({"basic_auth": {"username": "prom", "password": word}} for word in ("s3cret", "wrong"))
    else:
        process = secured(mutual_tls(pki), tls=client(pki, "scraper"))
        good, bad = (
            {"tls_config": {"cert_file": f"{pki}/{n}.crt", "key_file": f"{pki}/{n}.key"}}
            for n in ("scraper", "stranger")
        )
    jobs = [
        {"job_name": name, "scheme": "https", "static_configs": [{"targets": [process.address]}], **more}
        for name, more in (("good", good), ("bad", bad))
    ]
    for job in jobs:
        job.setdefault("tls_config", {})["ca_file"] = f"{pki}/ca.crt"
    with process, prometheus(tmp_path, {"global": {"scrape_interval": "1s"}, "scrape_configs": jobs}) as server:
        until(lambda: len(server.api("query", query="up")["result"]) == 2)
        assert {r["metric"]["job"]: r["value"][1] for r in server.api("query", query="up")["result"]} == {
            "good": "1",
            "bad": "0",
        }
        assert len(server.api("query", query="htcondor_daemon_crashes_total == 1")["result"]) == 1


@pytest.mark.parametrize("idle", [100, MAX_CONNECTIONS + 50])
def test_idle_connections_do_not_hold_up_a_scrape(secured, pki, idle):
    with secured(server_tls(pki), tls=client(pki)) as process, contextlib.ExitStack() as stack:
        connections = [stack.enter_context(socket.create_connection(("127.0.0.1", process.port))) for _ in range(idle)]
        assert process.request("/metrics", tls=client(pki))[0] == 200
        # The newest is still open, so the scrape did not wait for any to time out.
        connections[-1].setblocking(False)
        with pytest.raises(BlockingIOError):
            connections[-1].recv(1)
        if idle > MAX_CONNECTIONS:
            connections[0].settimeout(20)
            assert connections[0].recv(1) == b""


def test_edits_apply_without_a_restart_and_bad_ones_change_nothing(secured, pki, tmp_path):
    def statuses():
        return [process.request("/metrics", basic(given), client(pki))[0] for given in ("a:old", "a:new")]

    with secured(server_tls(pki) | users(a="old"), tls=client(pki), headers=basic("a:old")) as process:
        (tmp_path / "web.yml").write_text(yaml.safe_dump(server_tls(pki, "server2") | users(a="new")))
        assert statuses() == [401, 200]
        with client(pki).wrap_socket(
            socket.create_connection(("127.0.0.1", process.port)), server_hostname="server2"
        ) as tls:
            assert ("DNS", "server2") in tls.getpeercert()["subjectAltName"]
        for bad in ("rate_limits: {burst: 1}", "", "basic_auth_users: {? [a]: b}"):
            (tmp_path / "web.yml").write_text(bad)
            assert statuses() == [401, 200]


def test_a_full_table_loses_the_longest_idle_of_the_greediest_address(secured):
    def connect(source="127.0.0.1"):
        connection = http.client.HTTPConnection("127.0.0.1", process.port, timeout=20, source_address=(source, 0))
        connection.connect()
        return stack.enter_context(contextlib.closing(connection))

    def ask(connection):
        connection.request("GET", "/-/healthy")
        return connection.getresponse().read()

    with secured({}) as process, contextlib.ExitStack() as stack:
        scraper = connect("127.0.0.2")
        idle = [connect() for _ in range(MAX_CONNECTIONS - 1)]
        assert {ask(connection) for connection in idle} == {b"Healthy\n"}
        first, second, third = connect(), connect(), connect()
        assert {ask(connection) for connection in (third, second, first, scraper)} == {b"Healthy\n"}
        assert idle[0].sock.recv(1) == b""


def test_a_right_password_goes_before_those_who_guessed_wrong(tmp_path, monkeypatch):
    (tmp_path / "web.yml").write_text(yaml.safe_dump(users(prom="right")))
    checked, may_check, check = [], threading.Semaphore(0), Policy.check_password

    def held_check(policy, credentials):
        may_check.acquire()
        checked.append(credentials)
        return check(policy, credentials)

    def send(connection, password):
        connection.request("GET", "/metrics", headers=basic(f"prom:{password}"))

    def status(connection):
        with connection.getresponse() as response:
            response.read()
            return response.status

    monkeypatch.setattr(Policy, "check_password", held_check)
    server = Server("127.0.0.1", 0, str(tmp_path / "web.yml"))
    server.start(lambda _: Response(200, b""), "/metrics")
    scraper, *guessers = (http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=20) for _ in range(41))
    for n, guesser in enumerate(guessers):
        may_check.release()
        send(guesser, n)
        assert status(guesser) == 401
    for n, guesser in enumerate(guessers):
        send(guesser, f"again{n}")
    until(lambda: len(server._passwords._waiting) == 39)
    send(scraper, "right")
    until(lambda: len(server._passwords._waiting) == 40)
    may_check.release(41)
    assert [status(connection) for connection in (scraper, *guessers)] == [200] + [401] * 40
    assert checked[41] == b"prom:right"  # Behind only the check that had begun.


def test_work_for_a_client_that_left_is_not_done():
    async def queue():
        workers, done = Workers(1), []
        jobs = [workers.run(lambda n=n: done.append(n), rank=tuple, gone=lambda n=n: n == 1) for n in range(3)]
        return await asyncio.gather(*jobs, return_exceptions=True), done

    results, done = asyncio.run(queue())
    assert done == [0, 2]
    assert isinstance(results[1], Abandoned)


def test_slow_pages_hold_up_neither_the_scrape_nor_the_probes():
    release, asked = threading.Event(), []

    def answer(request):
        asked.append(request)
        if request.path == "/search":
            release.wait()
        return Response(200, b"")

    def get(path):
        connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=20)
        connection.request("GET", path)
        return connection

    server = Server("127.0.0.1", 0, "")
    server.start(answer, "/m")
    pages = [get("/search?q=a+%C3%A9&q=b&empty=") for _ in range(3)]
    until(lambda: len(asked) == 2)
    assert [get(path).getresponse().status for path in ("/m", "/-/healthy", "/-/ready")] == [200] * 3
    release.set()
    assert [page.getresponse().status for page in pages] == [200] * 3
    assert (asked[0].query, asked[0].origin) == ({"q": "a é", "empty": ""}, server.url)


def inline(pki, **more):
    return {
        "tls_server_config": {"cert": (pki / "server.crt").read_text(), "key": (pki / "server.key").read_text(), **more}
    }


GCM, CHACHA = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256"
HASH = users(a="b")["basic_auth_users"]["a"]
AUTH_TYPES = ("RequestClientCert", "RequireAnyClientCert", "RequireClientCert", "VerifyClientCertIfGiven")
GO_CIPHERS = [
    *(f"TLS_{kind}_WITH_AES_{mode}" for kind in ("RSA", "ECDHE_RSA", "ECDHE_ECDSA") for mode in ("128_CBC_SHA", "256_CBC_SHA", "128_GCM_SHA256", "256_GCM_SHA384")),
    *(CHACHA, CHACHA.replace("ECDSA", "RSA"), "TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"),
]  # fmt: skip


def test_what_promtool_accepts_loads(pki, tmp_path):
    configs = [
        *({key: empty} for key in ("tls_server_config", "http_server_config", "basic_auth_users") for empty in ({}, None)),
        {"tls_server_config": {"min_version": "TLS13", "cert_file": None, "key_file": ""}},
        {"http_server_config": {"http2": True, "headers": None}},
        {"http_server_config": {"headers": {"X-XSS-Protection": 0, "Content-Security-Policy": "a;\n b é\n"}}},
        {"basic_auth_users": {1234: HASH, "b": HASH + "\n", "c": HASH.replace("$2b$", "$2x$")}},
        server_tls(pki, min_version="TLS10", max_version="TLS11", prefer_server_cipher_suites=False),
        server_tls(pki, min_version="TLS13", max_version="TLS12", cipher_suites=None, client_auth_type=""),
        server_tls(pki, curve_preferences=["X25519", "CurveP521", "CurveP384", "CurveP256"], cipher_suites=[]),
        *(server_tls(pki, cipher_suites=[name]) for name in GO_CIPHERS),
        *(server_tls(pki, client_auth_type=kind) for kind in (*AUTH_TYPES, "RequireAndVerifyClientCert")),
        *(server_tls(pki, client_auth_type=kind, client_ca_file=f"{pki}/ca.crt") for kind in AUTH_TYPES),
        server_tls(pki, client_auth_type="RequireAndVerifyClientCert", client_ca_file=f"{pki}/ca.key"),
    ]  # fmt: skip
    files = [tmp_path / f"{n}.yml" for n in range(len(configs))]
    for file, config in zip(files, configs, strict=True):
        file.write_text(yaml.safe_dump(config, sort_keys=False))
        assert bool(Policy(str(file)).context) == bool((config.get("tls_server_config") or {}).get("cert_file"))
    succeed(need("promtool"), "check", "web-config", *files)


@pytest.mark.parametrize(
    ("settings", "accepted", "refused"),
    [
        ({"cipher_suites": [CHACHA]}, ["-tls1_2 -cipher CHACHA20", "-tls1_3"], ["-tls1_2 -cipher AES"]),
        ({"cipher_suites": ["TLS_AES_128_GCM_SHA256"]}, ["-tls1_3"], ["-tls1_2"]),
        ({"cipher_suites": [GCM], "max_version": "TLS12"}, ["-cipher AES128+AESGCM"], ["-cipher AES256 -tls1_2", "-tls1_3"]),
        ({"min_version": "TLS10"}, ["-tls1_2"], ["-tls1_1 -cipher ALL:@SECLEVEL=0"]),
        ({"curve_preferences": ["CurveP521", "CurveP384"]}, ["-groups P-384"], ["-groups X25519:P-256"]),
    ],
)  # fmt: skip
def test_only_the_listed_versions_ciphers_and_curves_connect(settings, accepted, refused, secured, pki):
    def connects(options):
        command = [need("openssl"), "s_client", "-connect", process.address, *options.split()]
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0

    with secured(inline(pki, **settings), tls=client(pki)) as process:
        assert [options for options in accepted + refused if connects(options)] == accepted


@pytest.mark.parametrize(
    ("kind", "names", "let_in"),
    [
        ("RequestClientCert", None, [None, "scraper", "peer", "stranger"]),
        ("RequestClientCert", ["scraper"], ["scraper"]),
        ("VerifyClientCertIfGiven", None, [None, "scraper", "peer"]),
        ("VerifyClientCertIfGiven", ["scraper"], ["scraper"]),
        ("RequireAnyClientCert", None, ["scraper", "peer"]),
        ("RequireAndVerifyClientCert", [], []),
    ],
)
def test_each_client_auth_type_is_at_least_as_strict_as_in_go(kind, names, let_in, pki, logs, tmp_path):
    def gets_in(name):
        with contextlib.suppress(OSError, http.client.HTTPException):
            return process.request("/-/healthy", tls=client(pki, name))[0] == 200

    config = inline(pki, client_ca=(pki / "ca.crt").read_text(), client_auth_type=kind, client_allowed_sans=names)
    (tmp_path / "web.yml").write_text(yaml.safe_dump(config))
    with exporter(logs, "--web.config.file", tmp_path / "web.yml") as process:
        until(lambda: "listening on" in process.output())
        assert list(filter(gets_in, [None, "scraper", "peer", "stranger"])) == let_in
        assert ("is served as RequireAndVerifyClientCert" in process.output()) == (
            kind == "RequireAnyClientCert" or (kind == "RequestClientCert" and bool(names))
        )


def test_a_certificate_from_any_public_authority_is_not_trusted_with_evidence(pki, tmp_path):
    (tmp_path / "web.yml").write_text(yaml.safe_dump(server_tls(pki, client_auth_type="RequireAndVerifyClientCert")))
    policy = Policy(str(tmp_path / "web.yml"))
    assert (policy.context.verify_mode, policy.authenticates) == (ssl.CERT_REQUIRED, False)


def test_the_rate_limit(secured, tmp_path):
    with secured({}) as process:
        (tmp_path / "web.yml").write_text(
            yaml.safe_dump(users(a="b") | {"rate_limit": {"burst": 2, "interval": "1h30m"}})
        )
        given = ["a:wrong", "a:wrong", "a:b", "a:b", "a:b"]
        assert [process.request("/metrics", basic(each))[0] for each in given] == [401, 401, 200, 200, 429]
    policy, now = Policy(str(tmp_path / "web.yml")), time.monotonic()
    assert [policy.within_rate_limit(now + later) for later in (0, 0, 5399, 5401, 5402)] == [
        True,
        True,
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (lambda pki: {"rate_limit": {"interval": "soon"}}, "must look like 1s"),
        (lambda pki: server_tls(pki, cipher_suites=["TLS_RSA_WITH_RC4_128_SHA"]), "must be one of"),
        (lambda pki: server_tls(pki, client_ca_file="ca.crt"), "a client CA would go unused"),
        (lambda pki: server_tls(pki, client_allowed_sans=["scraper"]), "client_allowed_sans would go unused"),
        (lambda pki: {"tls_server_config": {"client_auth_type": "RequireAnyClientCert"}}, "add the key cert_file"),
        (lambda pki: server_tls(pki, key_file="gone.key"), "gone.key: No such file"),
        (lambda pki: server_tls(pki, key_file=f"{pki}/peer.key"), "KEY_VALUES_MISMATCH"),
        (lambda pki: {"basic_auth_users": {"a": "plain"}}, "not a bcrypt hash"),
    ],
)
def test_what_is_wrong_is_refused(config, cause, pki, logs, tmp_path):
    (tmp_path / "web.yml").write_text(yaml.safe_dump(config(pki)))
    done = cli(
        "serve", "--log-dir", logs, "--web.config.file", tmp_path / "web.yml", "--web.listen-address", "127.0.0.1:0"
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
