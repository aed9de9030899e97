import base64
import contextlib
import gzip
import http.client
import socket
import ssl
import time
import types

import bcrypt
import pytest
import yaml

from htcondor_exporter.web.routes import route
from htcondor_exporter.web.server import MAX_CONNECTIONS, Request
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
        return [route(service, "/metrics", Request(path, False, True)).status for path in ROUTES[:4]]

    assert statuses(types.SimpleNamespace(published=None, polled=time.monotonic())) == [503, 503, 200, 503]
    live.poll()
    assert statuses(live.service) == [200] * 4
    assert b"htcondor_exporter_build_info" in gzip.decompress(
        route(live.service, "/metrics", Request("/metrics", True, True)).body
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
        for bad in ("rate_limit: {burst: 1}", ""):
            (tmp_path / "web.yml").write_text(bad)
            assert statuses() == [401, 200]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (lambda pki: {"rate_limit": {"burst": 1}}, "unknown key 'rate_limit'"),
        (lambda pki: server_tls(pki, cipher_suites=["x"]), "unknown key 'cipher_suites'"),
        (lambda pki: server_tls(pki, client_auth_type="RequireAnyClientCert"), "must be one of"),
        (lambda pki: server_tls(pki, client_ca_file="ca.crt"), "need each other"),
        (lambda pki: server_tls(pki, key_file="gone.key"), "gone.key: No such file"),
        (lambda pki: server_tls(pki, key_file=f"{pki}/peer.key"), "KEY_VALUES_MISMATCH"),
        (lambda pki: {"basic_auth_users": {"a": "plain"}}, "not a bcrypt hash"),
        (lambda pki: {"http_server_config": {"http2": True}}, "not implemented"),
    ],
)
def test_what_is_not_implemented_or_wrong_is_refused(config, cause, pki, logs, tmp_path):
    (tmp_path / "web.yml").write_text(yaml.safe_dump(config(pki)))
    done = cli(
        "serve", "--log-dir", logs, "--web.config.file", tmp_path / "web.yml", "--web.listen-address", "127.0.0.1:0"
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
