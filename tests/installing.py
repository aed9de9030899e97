"""The built packages, and what any installed exporter must be able to do."""

import functools
import json
import os
import tempfile
import time
from pathlib import Path

from bench.common import free_port
from servers import Process
from support import ROOT, T0, Metrics, died, need, succeed, write

_SCRATCH = tempfile.TemporaryDirectory(prefix="htcondor-exporter-tests-")


@functools.cache
def _built():
    """Built once for all tests. PACKAGES names a folder that `make packages` has filled already."""
    if given := os.environ.get("PACKAGES"):
        return Path(given)
    for program in ("micromamba", "rpmbuild", "dpkg-deb", "readelf"):
        need(program)
    succeed(need("make"), "packages", f"DIST={_SCRATCH.name}/dist", cwd=ROOT)
    return Path(_SCRATCH.name, "dist")


def package(kind):
    [file] = _built().glob(f"*.{kind}")
    return file


def conda(prefix, *packages):
    options = ["--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
    succeed(need("micromamba"), "create", *options, "--prefix", prefix, *packages)
    return prefix


def crash(logs):
    logs.mkdir(parents=True, exist_ok=True)
    write(logs / "MasterLog", died(int(time.time()) - T0, 4242))


def check_commands(program, logs, out, root=Path("/")):
    """The program is a command's first words. The folders are as it sees them, from its root."""
    assert Metrics(succeed(*program, "scan", logs, cwd="/"))("daemon_crashes_total") == 1
    assert "SIGSEGV" in succeed(*program, "explain", "--format=html", "--log-timezone=Europe/Berlin", logs, cwd="/")
    succeed(*program, "assets", out, cwd="/")
    dashboards = {file.name: json.loads(file.read_text()) for file in (root / out.relative_to("/")).rglob("*.json")}
    assert dashboards.keys() == {file.name for file in ROOT.glob("grafana/dashboards/*.json")}


def check_demo(program):
    port = free_port()
    with Process([*program, "demo", "--web.listen-address", f"127.0.0.1:{port}"], port).ready() as demo:
        assert "schedd" in demo.request("/")[1]
        assert "Mitigation" in demo.request("/runbooks/HTCondorDaemonCrashLooping")[1]
        demo.popen.terminate()
        assert demo.popen.wait(60) == 0
