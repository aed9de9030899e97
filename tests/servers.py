"""Real programs on loopback: the exporter, Prometheus, Alertmanager, and a webhook that records pages."""

import contextlib
import http.client
import json
import subprocess
import tempfile
import threading
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

import pytest
import yaml

from bench.common import free_port
from support import EXPORTER, ROOT, Metrics, need, succeed


def until(condition, seconds=60, pause=0.05):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(OSError, http.client.HTTPException):
            if value := condition():
                return value
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)


class Process:
    def __init__(self, command, port):
        self.port, self.address = port, f"127.0.0.1:{port}"
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.popen = subprocess.Popen(list(map(str, command)), stdout=self._output, stderr=self._output)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.popen.kill()
        self.popen.wait()
        print(self.output()[-3000:])
        self._output.close()

    def output(self):
        self._output.seek(0)
        return self._output.read()

    def request(self, path, headers=None, tls=None, method="GET", body=None):
        """The status, the body and the headers."""
        assert self.popen.poll() is None, self.output()
        if tls:
            connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=20, context=tls)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace"), response.headers

    def ready(self, **options):
        try:
            until(lambda: self.request("/-/ready", **options)[0] == 200, pause=0.02)
        except BaseException:
            self.__exit__()
            raise
        return self

    def metrics(self):
        status, body, _ = self.request("/metrics")
        return Metrics(body) if status == 200 else None

    def api(self, path, **parameters):
        status, body, _ = self.request(f"/api/v1/{path}?{urllib.parse.urlencode(parameters)}")
        assert status == 200, body
        return json.loads(body)["data"]


def follow(process, url, **options):
    """Opens a link to this server as a browser would."""
    link = urllib.parse.urlsplit(url)
    assert link.netloc == process.address
    answer = process.request(link._replace(scheme="", netloc="").geturl(), **options)
    if answer[0] // 100 == 3:
        return follow(process, urllib.parse.urljoin(url, answer[2]["Location"]), **options)
    return answer


def firing(received, name):
    """When each notification of an alert came, its receiver, and its alerts."""
    notes = ((at, to, note["alerts"]) for at, to, note in received if note["status"] == "firing")
    return [(at, to, alerts) for at, to, alerts in notes if alerts[0]["labels"]["alertname"] == f"HTCondor{name}"]


def exporter(logs, *flags, command="serve"):
    port = free_port()
    folders = ["--log-dir", logs, "--state-dir", logs.with_name("state")] if logs else []
    return Process([*EXPORTER, command, *folders, "--web.listen-address", f"127.0.0.1:{port}", *flags], port)


def prometheus(folder, config, programs=None, port=None, flags=(), **reaching):
    """`programs` is a folder with other builds than the installed ones."""
    program, port = programs / "prometheus" if programs else need("prometheus"), port or free_port()
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    flags = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data", *flags]
    return Process([program, *flags, f"--web.listen-address=127.0.0.1:{port}"], port).ready(**reaching)


@contextlib.contextmanager
def alertmanager(folder, *edits, programs=None):
    """With the shipped configuration. Also gives a list that fills with (time, receiver, notification)."""
    program = programs / "prometheus-alertmanager" if programs else need("prometheus-alertmanager", "alertmanager")
    port, received = free_port(), []

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self):
            notification = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            received.append((time.time(), self.path.strip("/"), notification))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Webhook) as hook:
        threading.Thread(target=hook.serve_forever, daemon=True).start()
        text = (ROOT / "alerts" / "alertmanager.yml").read_text()
        for old, new in ((":5001/", f":{hook.server_port}/"), *edits):
            assert old in text
            text = text.replace(old, new)
        (folder / "alertmanager.yml").write_text(text)
        flags = [f"--config.file={folder}/alertmanager.yml", f"--storage.path={folder}/am", "--cluster.listen-address="]
        with Process([program, *flags, f"--web.listen-address=127.0.0.1:{port}"], port).ready() as process:
            yield process, received
        hook.shutdown()


@contextlib.contextmanager
def alerting(folder, target, programs=None, port=None):
    """The shipped Prometheus and Alertmanager configurations, with only their addresses changed.

    `target` is an exporter, or several by the names of their hosts. `port` is for Prometheus.
    """
    named = target if isinstance(target, dict) else {target.address: target}
    with alertmanager(folder, programs=programs) as (manager, received):
        config = yaml.safe_load((ROOT / "alerts" / "prometheus.yml").read_text())
        config["rule_files"] = [str(ROOT / "alerts" / pattern) for pattern in config["rule_files"]]
        config["alerting"]["alertmanagers"][0]["static_configs"][0]["targets"] = [manager.address]
        config["scrape_configs"][0]["static_configs"] = [
            {"targets": [each.address], "labels": {"instance": name}} for name, each in named.items()
        ]
        with prometheus(folder, config, programs, port):
            yield received


@contextlib.contextmanager
def hosts(scrapes):
    """One server that answers /NAME with that host's scrape, or with an error if that is None."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(503 if scrapes[self.path[1:]] is None else 200)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()
            self.wfile.write("".join(f"htcondor_{line}\n" for line in scrapes[self.path[1:]] or ()).encode())

        def log_message(self, *_):
            pass

    class Server(HTTPServer):
        request_queue_size = 1024

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def forky(trees):
    """The folder with Prometheus 3, Alertmanager and VictoriaMetrics from Debian's forky, which run outside it."""
    tree = trees("forky")
    programs = tree / "opt/monitoring/usr/bin"
    if not (programs / "vmalert").exists():
        script = """set -e; cd "$(mktemp -d)"; apt-get update -qq
            apt-get download prometheus promtool prometheus-alertmanager victoria-metrics
            for package in *.deb; do dpkg -x "$package" /opt/monitoring; rm "$package"; done"""
        succeed("chroot", tree, "env", "-u", "TMPDIR", "sh", "-c", script)
    return programs
