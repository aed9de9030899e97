"""`status` on one host, and on pools that a real Prometheus or VictoriaMetrics scrapes."""

import base64
import contextlib
import json
import os
import re
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import bcrypt
import pytest
import yaml

import incidents
from bench.common import free_port
from htcondor_exporter.errors import Failure
from htcondor_exporter.pool import prometheus as api
from servers import Process, exporter, forky, hosts, prometheus, until  # noqa: F401
from support import ROOT, T0, cli, died, held, line, need, restarting, started, succeed, unpack, write


def status(*args, **options):
    """The exit code, the first line and the rest."""
    done = cli("status", *args, **options)
    first, *rest = done.stdout.splitlines()
    assert first.startswith(f"HTCONDOR {('OK', 'WARNING', 'CRITICAL', 'UNKNOWN')[done.returncode]} - "), done.stderr
    assert "Traceback" not in done.stderr
    return done.returncode, first, rest


def crash(logs, times, at=0):
    for pid in range(times):
        write(logs / "MasterLog", started(at, pid), died(at + 1, pid), restarting(at + 1, 10))
        at += 11


def test_logs_are_judged_as_they_end(logs):
    write(logs / "MasterLog", started(0, 50))
    code, first, rest = status(logs)
    assert (code, rest, "as of 2025-03-10 10:00:00" in first) == (0, [], True)
    crash(logs, 3, 10)
    code, first, [row] = status(logs)
    assert (code, first) == (2, "HTCONDOR CRITICAL - The schedd is crash-looping. | critical=1 warning=0 info=0")
    assert json.loads(cli("incidents", logs, "--format", "json").stdout.splitlines()[0])["id"] in row
    write(logs / "MasterLog", started(60, 9), line(9000, "Preen pid is 5"))
    assert status(logs)[::2] == (0, [])


def test_a_fault_of_the_site_is_a_warning(logs):
    assert status(incidents.save(incidents.eviction_output_lost(3), logs))[0] == 1


def test_users_own_mistakes_are_listed_but_are_no_warning(logs):
    write(logs / "MasterLog", started(0, 50))
    reason = "Job has gone over memory limit of 64 megabytes."
    write(logs / "EventLog", *(held(n, 34, 0, reason, job=f"7.{n}") for n in range(200)))
    code, _, [row] = status(logs)
    assert (code, row.startswith("[user] ")) == (0, True)


@pytest.mark.parametrize("flags", [[], ["--site", "missing.yml"], ["--prometheus.url", "http://127.0.0.1:0"], ["--x"]])
def test_with_nothing_to_read_or_a_wrong_flag_it_cannot_tell(logs, flags):
    assert cli("status", logs, *flags).returncode == 3


def test_a_log_that_cannot_be_read_is_not_well_but_hides_no_fault(logs):
    write(logs / "MasterLog", started(0, 50))
    write(logs / "SchedLog.1.gz", b"\x1f\x8b\x08 damaged")
    assert status(logs)[0] == 3
    crash(logs, 3, 10)
    code, first, _ = status(logs)
    assert (code, "Not everything could be seen." in first) == (2, True)


def test_this_hosts_own_logs_are_not_well_once_its_master_is_silent(logs, tmp_path):
    write(logs / "MasterLog", started(0, 50))
    (tmp_path / "config.yml").write_text(f"log_dir: {logs}")
    assert status(logs, "--config.file", tmp_path / "config.yml")[0] == 0
    os.utime(logs / "MasterLog", (time.time() - 600,) * 2)
    assert status(logs, "--config.file", tmp_path / "config.yml")[0] == 3


def test_a_state_folder_tells_the_present_only_while_serve_runs(logs):
    now, state = int(time.time()) - T0, logs.with_name("state")
    write(logs / "MasterLog", started(now - 90, 50))
    with exporter(logs).ready():
        until(lambda: status(state)[0] == 0)
        crash(logs, 3, now - 40)
        (logs.parent / "config.yml").write_text(f"state_dir: {state}")
        until(lambda: status("--config.file", logs.parent / "config.yml")[0] == 2)
    os.utime(state, (time.time() - 600,) * 2)
    code, first, rest = status(state)
    assert (code, rest, "(10 minutes); start the exporter" in first) == (3, [], True)


def host(role, *found):
    """A scrape. Each incident is its kind, severity, jobs and further labels."""
    series = ['exporter_build_info{version="9"} 1', 'exporter_files{log="master"} 1']
    series += [f'host_role_info{{role="{role}"}} 1', f'incidents_open{{severity="warning"}} {len(found)}']
    for kind, severity, jobs, more in found:
        pairs = {"kind": kind, "severity": severity, "fault": "site"} | dict(re.findall(r"(\w+)=(\S+)", more))
        labels = ",".join(f'{name}="{value}"' for name, value in pairs.items())
        series += [f"incident_began_timestamp_seconds{{{labels}}} {T0}", f"incident_jobs{{{labels}}} {jobs}"]
    return series


NODE, AP, CM = "execute_node", "access_point", "central_manager"
CUT_OFF = ("collector_unreachable", "warning", 0, "daemon=startd")
UNMATCHED = ("no_matchmaking", "critical", 50, "daemon=negotiator why=unreachable")
EP2 = "execute_host=ep2.example.org why=read_only"
# Each pool's hosts, its exit code, and a pattern for each line after the first.
POOLS = {
    "healthy": ({"ap": host(AP), "ep1": host(NODE)}, 0, []),
    "mistakes": (
        {name: host(AP, ("hold", "warning", 90, "fault=user user=bob why=missing_input")) for name in ("a", "b")},
        0,
        [r"\[user\] .*\(bob\), seen on a and b\. Cause: an input file does not exist.* 180 jobs"],
    ),
    "frozen": (
        {"cm": host(CM, ("daemon_frozen", "critical", 0, "daemon=collector"))}
        | {"ap": host(AP, UNMATCHED)}
        | {f"ep{n}": host(NODE, CUT_OFF) for n in range(399)},
        2,
        [rf"\[critical\] .*on cm, .* and 398 more\..* http://cm/findings/daemon_frozen\?daemon=collector&at={T0}$"],
    ),
    "switched off": (
        {"cm": host(CM), "ap": host(AP, ("bad_node", "warning", 9, EP2), CUT_OFF), "ep2": host(NODE, CUT_OFF)},
        1,
        [r"\[warning\] .*\(ep2.example.org\), seen on ap\.", r"\[warning\] The startd cannot reach .* on ap and ep2\."],
    ),
    "switched off while jobs wait": (
        {"cm": host(CM, ("no_matchmaking", "critical", 0, "daemon=collector why=turned_off"))}
        | {"ap": host(AP, UNMATCHED, CUT_OFF), "ep1": host(NODE, CUT_OFF)},
        2,
        [r"\[critical\] .*\(collector\), seen on cm, ap and ep1\. Cause: turned off\."],
    ),
    "negotiator off": (
        {"ap1": host(AP, UNMATCHED), "ap2": host(AP, UNMATCHED), "ep1": host(NODE, CUT_OFF)},
        2,
        [r"\[critical\] .*\(negotiator\), seen on ap1 and ap2\.", r"\[warning\] .* on ep1\."],
    ),
    "bad node": (
        {name: host(AP, ("bad_node", "warning", 20, EP2)) for name in ("ap1", "ap2")}
        | {name: host(NODE, ("scratch_dir", "warning", 40, "daemon=starter")) for name in ("ep2:19618", "ep3:19618")},
        1,
        [r".*\(ep2.example.org\), seen on ap1, ap2 and ep2:19618\. Cause: .*read-only.* 40 jobs", ".* on ep3:19618"],
    ),
    "bad server": (
        {"ap": host(AP, ("hold", "warning", 30, "endpoint=origin why=http_503"))}
        | {"ep1": host(NODE, ("transfer_failed", "warning", 0, "daemon=starter why=http_503"))}
        | {"ep2": host(NODE, ("transfer_plugin", "warning", 0, "daemon=starter endpoint=origin"))},
        1,
        [r".*\(origin\), seen on ap, ep2 and ep1\. Cause: the server answered a transfer with HTTP 503"],
    ),
    "one host": (
        {"ep2": host(CM, ("bad_node", "warning", 9, EP2), ("daemon_frozen", "critical", 0, "daemon=collector"))},
        2,
        [r"\[critical\] The collector is alive but", r"\[warning\] .*\(ep2.example.org\)"],
    ),
    "a little at each": (
        {f"ap{n}": host(AP, ("bad_node", "info", 2, EP2)) for n in range(3)},
        1,
        [r"\[warning\] .* 6 jobs"],
    ),
    "down": (
        {"ap": host(AP), "ep1": None, "ep2": None},
        1,
        [r"\[warning\] 2 hosts: ep1 and ep2\. Each does not answer\."],
    ),
    "all down": ({"ap": None}, 1, [r"\[warning\] The host ap does not answer", "No exporter reports"]),
    "old": ({"ap": host(AP), "ep1": host(NODE)[:2]}, 3, []),
    "blind": ({"ap": [*host(AP), 'exporter_unreadable_files{log="schedd"} 1']}, 3, []),
    "later release": (
        {"ap": host(AP, ("new_kind", "critical", 0, "why=http_x|y"), ("hold", "warning", 1, "why=http_x"))},
        2,
        [r"\[critical\] new_kind, seen on ap\. Cause: http x/y\.", r"\[warning\] .*Cause: http x\."],
    ),
}


def scrape_configs(address, pools):
    def target(pool, name):
        path = f"/{list(pools).index(pool)}-{name}"
        return {"targets": [address], "labels": {"instance": name, "__metrics_path__": path}}

    return [{"job_name": pool, "static_configs": [target(pool, name) for name in pools[pool]]} for pool in pools]


@pytest.fixture(scope="module")
def scraped(tmp_path_factory):
    """The made-up pools, and one with what real exporters make of a drill."""
    logs = unpack("read-only-scratch", tmp_path_factory.mktemp("drill"))
    folders = {"ap": logs} | {node.name: node for node in logs.parent.glob("nodes/*")}
    drill = {name: re.findall("(?m)^htcondor_(.*)", cli("scan", path).stdout) for name, path in folders.items()}
    drill = {name: [*series, 'exporter_files{log="master"} 1'] for name, series in drill.items()}  # As `serve` adds.
    pools = {pool: found for pool, (found, _, _) in POOLS.items()} | {"drill": drill}
    paths = {f"{n}-{name}": scrape for n, found in enumerate(pools.values()) for name, scrape in found.items()}
    with hosts(paths) as address:
        yield {"global": {"scrape_interval": "3s"}, "scrape_configs": scrape_configs(address, pools)}, len(paths)


@pytest.fixture(scope="module")
def installed(scraped, tmp_path_factory):
    with prometheus(tmp_path_factory.mktemp("prometheus"), scraped[0]) as process:
        yield url_once_scraped(process, scraped[1])


@pytest.fixture(scope="module", params=["prometheus", "victoria-metrics"])
def newer(request, forky, scraped, tmp_path_factory):  # noqa: F811
    folder, port = tmp_path_factory.mktemp(request.param), free_port()
    if request.param == "prometheus":
        process = prometheus(folder, scraped[0], forky)
    else:
        (folder / "scrape.yml").write_text(yaml.safe_dump(scraped[0]))
        flags = [f"-httpListenAddr=127.0.0.1:{port}", f"-storageDataPath={folder}/vm"]
        process = Process([forky / request.param, *flags, f"-promscrape.config={folder}/scrape.yml"], port).ready()
    with process:
        yield url_once_scraped(process, scraped[1])


def url_once_scraped(process, targets):
    until(lambda: len(process.api("query", query="up")["result"]) == targets, 120, 1)
    return f"http://{process.address}"


def of_pool(url, pool, folder):
    (folder / "site.yml").write_text(f'selector: job="{pool}"')
    return status("--prometheus.url", url, "--site", folder / "site.yml")


def check_pool(url, pool, folder):
    code, first, rows = of_pool(url, pool, folder)
    _, wanted, patterns = POOLS[pool]
    assert (code, len(rows)) == (wanted, len(patterns)), (first, rows)
    for row, pattern in zip(rows, patterns, strict=True):
        assert re.match(pattern, row), row


@pytest.mark.parametrize("pool", POOLS)
def test_one_cause_is_one_row(installed, pool, tmp_path):
    check_pool(installed, pool, tmp_path)


@pytest.mark.slow
def test_newer_servers_give_the_same_rows(newer, tmp_path):
    for pool in POOLS:
        check_pool(newer, pool, tmp_path)


def test_a_real_nodes_own_account_joins_that_of_its_access_point(installed, tmp_path):
    code, _, [row] = of_pool(installed, "drill", tmp_path)
    assert code == 1
    assert re.search(r"\((ep\d)\.pool\.example\), seen on ap and \1\.", row)


def test_rows_name_their_pool_where_there_are_several(installed):
    code, first, _ = status("--prometheus.url", installed)
    assert (code, bool(re.search(r"seen on .* in [a-z ]+\.", first))) == (2, True)


def test_no_exporter_at_all_is_not_a_healthy_pool(installed, tmp_path):
    code, first, _ = of_pool(installed, "mistyped", tmp_path)
    assert (code, "has no series of any exporter" in first) == (3, True)


def test_with_the_rules_a_lost_access_point_is_critical(tmp_path):
    scrapes = {"0-ap": host(AP), "0-ep1": host(NODE)}
    rules = yaml.safe_load((ROOT / "alerts/daemons.rules.yml").read_text())["groups"][0] | {"interval": "1s"}
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": [rules]}))
    with hosts(scrapes) as address:
        config = {"global": {"scrape_interval": "1s"}, "rule_files": [f"{tmp_path}/rules.yml"]}
        with prometheus(tmp_path, config | {"scrape_configs": scrape_configs(address, {"a": ["ap", "ep1"]})}) as server:
            until(lambda: server.api("query", query="htcondor:host_role:rank == 2")["result"], pause=0.5)
            scrapes["0-ap"] = None
            until(lambda: server.api("query", query="up == 0")["result"], pause=0.5)
            code, first, _ = status("--prometheus.url", f"http://{server.address}")
    assert (code, "The access point ap does not answer." in first) == (2, True)


@contextlib.contextmanager
def answering(code, *pieces, pause=0, headers=()):
    """A server that sends these pieces to any request."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(code)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            with contextlib.suppress(OSError):
                for piece in pieces:
                    self.wfile.write(piece.encode())
                    time.sleep(pause)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--query.max-samples=1", "(HTTP 422): query processing would load too many samples"),
        ("--query.timeout=1ms", "(HTTP 503): query timed out"),
        ("", "Prometheus warns: remote_read"),
    ],
)
def test_an_error_or_a_warning_of_a_real_prometheus_is_not_well(tmp_path, flag, words):
    names = [f"ep{n}" for n in range(50)]
    with hosts({f"0-{name}": host(NODE) for name in names}) as address, answering(500, "broken") as remote:
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": scrape_configs(address, {"a": names})}
        config["remote_read"] = [] if flag else [{"url": remote, "read_recent": True}]
        with prometheus(tmp_path, config, flags=filter(None, [flag])) as server:
            url = f"http://{server.address}"
            code, first, _ = until(lambda: words in (told := status("--prometheus.url", url))[1] and told, pause=1)
    assert code == 3, first


def test_tls_and_a_password_with_a_real_prometheus(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    succeed(need("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject)
    files = {"cert_file": str(certificate), "key_file": str(key)}
    web = {
        "tls_server_config": files
        | {"client_ca_file": str(certificate), "client_auth_type": "RequireAndVerifyClientCert"},
        "basic_auth_users": {"me": bcrypt.hashpw(b"secret", bcrypt.gensalt(4)).decode()},
    }
    (tmp_path / "web.yml").write_text(yaml.safe_dump(web))
    (tmp_path / "password").write_text("secret\n")
    tls = ssl.create_default_context(cafile=certificate)
    tls.load_cert_chain(certificate, key)
    reaching = {"tls": tls, "headers": {"Authorization": f"Basic {base64.b64encode(b'me:secret').decode()}"}}
    right = {"tls_config": files | {"ca_file": certificate.name}}
    right["basic_auth"] = {"username": "me", "password_file": "password"}

    def asked(**changes):
        (tmp_path / "client.yml").write_text(yaml.safe_dump(right | changes))
        return status(
            "--prometheus.url", f"https://{server.address}", "--prometheus.config.file", tmp_path / "client.yml"
        )

    with hosts({"0-ap": host(AP)}) as address:
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": scrape_configs(address, {"a": ["ap"]})}
        with prometheus(tmp_path, config, flags=[f"--web.config.file={tmp_path}/web.yml"], **reaching) as server:
            until(lambda: asked()[0] == 0, pause=1)
            for changes, words in (
                ({"basic_auth": {"username": "me", "password": "wrong"}}, "refused us (HTTP 401)"),
                ({"tls_config": files}, "certificate verify failed"),
                ({"tls_config": {"ca_file": certificate.name}}, "cannot ask Prometheus"),
                ({"tls_config": {"ca_file": "gone.pem"}}, "gone.pem: No such file"),
            ):
                code, first, _ = asked(**changes)
                assert (code, words in first) == (3, True), first


ONE_HOST = {"result": [{"metric": {"htcondor_part": "answering", "job": "a"}, "value": [T0, "1"]}]}


@pytest.mark.parametrize(
    ("code", "body", "exit_code", "words"),
    [
        (200, {"status": "success", "data": ONE_HOST, "infos": ["a hint"]}, 0, "on 1 host"),
        (200, {"status": "success", "data": ONE_HOST, "isPartial": True}, 3, "its answer is partial"),
        (200, {"status": "error", "data": ONE_HOST, "error": "a\nb|c\x1b[2J"}, 3, "a b/c\\x1b[2J"),
        (200, "<html>Log in</html>", 3, "did not answer as Prometheus does (HTTP 200)"),
        (200, '{"status": "success", "data": {"result": [', 3, "did not answer as Prometheus does"),
        (502, "Bad Gateway", 3, "(HTTP 502)"),
        (302, "", 3, "(HTTP 302)"),
    ],
)
def test_what_a_cluster_or_a_proxy_may_answer(code, body, exit_code, words):
    with answering(code, body if isinstance(body, str) else json.dumps(body), headers=[("Location", "/x")]) as url:
        got, first, rest = status("--prometheus.url", url)
    assert (got, words in first, rest) == (exit_code, True, []), first


def test_an_answer_that_trickles_is_given_up():
    with answering(200, *" " * 300, pause=0.1) as url, pytest.raises(Failure, match=r"did not answer in 0\.5 seconds"):
        api.query(url, "", "up", timeout=0.5)


def test_a_prometheus_that_has_stopped_is_not_a_healthy_pool():
    with answering(200) as url:
        pass
    code, first, _ = status("--prometheus.url", url)
    assert (code, "Connection refused" in first) == (3, True)
    code, first, _ = status("--prometheus.url", url.replace("//", "//me:secret@"))
    assert (code, "secret" in first) == (3, False)
