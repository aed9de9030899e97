import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bench.common import free_port
from servers import Process, until
from support import ROOT, died, need, need_root, succeed, write


@pytest.mark.parametrize("unit", ["htcondor-exporter.service", "htcondor-exporter@.service"])
def test_systemd_accepts_the_unit(unit, tmp_path):
    text = (ROOT / "deploy" / "systemd" / unit).read_text()
    (tmp_path / unit).write_text(text.replace("/opt/htcondor-exporter/bin", str(Path(sys.executable).parent)))
    path = tmp_path / unit.replace("@", "@ce")
    done = subprocess.run([need("systemd-analyze"), "verify", path], capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    succeed("systemd-analyze", "security", "--offline=true", "--threshold=20", path)


def test_the_compose_file_is_valid_and_mounts_what_exists():
    services = json.loads(succeed(need("docker-compose"), "config", "--format", "json", cwd=ROOT))["services"]
    assert services.keys() == {"exporter", "prometheus", "alertmanager", "grafana"}
    for service in services.values():
        assert all(Path(volume["source"]).exists() for volume in service.get("volumes", []))
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}


def test_the_compose_prometheus_finds_the_rules(tmp_path):
    shutil.copy(ROOT / "deploy" / "compose" / "prometheus.yml", tmp_path)
    shutil.copytree(ROOT / "alerts", tmp_path / "alerts")
    assert "4 rule files found" in succeed(need("promtool"), "check", "config", tmp_path / "prometheus.yml")


def test_the_kubernetes_examples_fit_together(tmp_path):
    sidecar, monitor, rule = (
        yaml.safe_load((ROOT / f"deploy/kubernetes/{name}.yaml").read_text())["spec"]
        for name in ("sidecar", "podmonitor", "prometheusrule")
    )
    pod = sidecar["template"]
    assert monitor["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    assert monitor["podMetricsEndpoints"][0]["port"] == pod["spec"]["containers"][1]["ports"][0]["name"]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(rule))
    assert "SUCCESS" in succeed(need("promtool"), "check", "rules", tmp_path / "rules.yml")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, logs, tmp_path):
    if source == "wheel":
        succeed(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT)
        [package] = tmp_path.glob("dist/*.whl")
    else:
        need("git")
        package = f"git+{ROOT.as_uri()}"
    succeed(sys.executable, "-m", "venv", tmp_path / "venv")
    succeed(tmp_path / "venv/bin/pip", "install", package)
    program, port = tmp_path / "venv/bin/htcondor-exporter", free_port()
    write(logs / "MasterLog", died(0, 1))
    assert 'exception="SIGSEGV"} 1.0' in succeed(program, "scan", logs, cwd=tmp_path)
    succeed(program, "assets", tmp_path / "out", cwd=tmp_path)
    assert len(list(tmp_path.glob("out/grafana/dashboards/*.json"))) == 4
    with Process([program, "demo", "--web.listen-address", f"127.0.0.1:{port}"], port).ready() as demo:
        assert "The schedd" in demo.request("/")[1]
        assert "## Mitigation" in demo.request("/runbooks/HTCondorDaemonCrashLooping")[1]


@pytest.mark.slow
def test_the_image_builds_and_serves_as_a_non_root_user(logs, tmp_path, monkeypatch):
    need_root()
    monkeypatch.setenv("BUILDAH_ISOLATION", "chroot")
    buildah = [need("buildah"), "--storage-driver=vfs", "--root", tmp_path / "images", "--runroot", tmp_path / "run"]
    # No registry is needed: the base is Debian with Python, and this host's CAs so that pip works.
    base = succeed(*buildah, "from", "scratch").strip()
    tree = Path(succeed(*buildah, "mount", base).strip())
    succeed(need("debootstrap"), "--variant=minbase", "--include=python3-venv", "bookworm", tree)
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", tree / "etc/ssl/certs")
    succeed(*buildah, "config", "--env", "PIP_CERT=/etc/ssl/certs/ca-certificates.crt", "--env", "PATH=/usr/bin", base)
    succeed(*buildah, "commit", "--rm", base, "base")
    succeed(
        *buildah,
        "build",
        "--format=docker",
        "--pull-never",
        "--build-arg=BASE_IMAGE=localhost/base",
        "-t",
        "exporter",
        ROOT,
    )

    image = json.loads(succeed(*buildah, "inspect", "--type=image", "exporter"))["Docker"]["config"]
    container, port = succeed(*buildah, "from", "--pull-never", "exporter").strip(), free_port()
    write(logs / "MasterLog", died(0, 1))
    run = [*buildah, "run", "-v", f"{logs}:/var/log/condor:ro", container]
    with Process(
        [*run, *image["Entrypoint"], *image["Cmd"], f"--web.listen-address=127.0.0.1:{port}"], port
    ).ready() as process:
        pid = int(succeed("pgrep", "--newest", "-U", "65532", "-f", f"127.0.0.1:{port}"))
        try:
            metrics = process.metrics()
            assert (metrics("daemon_crashes_total"), metrics("exporter_state_writable")) == (1, 1)
            assert [
                file.stat().st_uid for file in tmp_path.glob("images/*/*/userdata/buildah-volumes/*/state.json")
            ] == [65532]
            succeed(*run, *image["Healthcheck"]["Test"][1:], "--port", port)
        finally:
            os.kill(pid, 15)
        until(lambda: process.popen.poll() is not None)
        assert process.popen.returncode == 0
    shutil.rmtree(tmp_path / "images", ignore_errors=True)
