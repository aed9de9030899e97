import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from htcondor_exporter import __version__
from htcondor_exporter.alerting.rules import GROUPS
from htcondor_exporter.cli import build_parser
from installing import check_commands, check_demo, conda, crash
from support import ROOT, Metrics, died, need, need_root, succeed, write

EPOCH = """ClusterId = 1
ProcId = 0
Owner = "alice"
*** EPOCH ClusterId=1 ProcId=0 RunInstanceId=0 Owner="alice" CurrentTime=1741600800
"""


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
    found = f"{len(list(ROOT.glob('alerts/*.rules.yml')))} rule files found"
    assert found in succeed(need("promtool"), "check", "config", tmp_path / "prometheus.yml")


@pytest.mark.parametrize("example", ["sidecar", "sidecar-access-point"])
def test_the_kubernetes_examples_fit_together(example, tmp_path):
    sidecar, monitor, *rules = (
        resource["spec"]
        for name in (example, "podmonitor", "prometheusrule")
        for resource in yaml.safe_load_all((ROOT / f"deploy/kubernetes/{name}.yaml").read_text())
    )
    pod = sidecar["template"]
    exporter = pod["spec"]["containers"][1]
    assert monitor["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    assert monitor["podMetricsEndpoints"][0]["port"] == exporter["ports"][0]["name"]
    assert exporter["image"].endswith(f":{__version__}")
    assert {mount["name"] for mount in exporter["volumeMounts"]} == {each["name"] for each in pod["spec"]["volumes"]}
    assert build_parser().parse_args(exporter["livenessProbe"]["exec"]["command"][1:]).command == "probe"
    assert build_parser().parse_args(exporter.get("args", ["serve"])).command == "serve"
    groups = [group for rule in rules for group in rule["groups"]]
    assert sorted(group["name"] for group in groups) == sorted(GROUPS)
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": groups}))
    assert "SUCCESS" in succeed(need("promtool"), "check", "rules", tmp_path / "rules.yml")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, which must therefore be whole too."""
    folder = tmp_path_factory.mktemp("dist")
    succeed(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def oldest(tmp_path_factory):
    if sys.version_info[:2] == (3, 11):
        return Path(sys.executable)
    return conda(tmp_path_factory.mktemp("oldest") / "env", "python=3.11") / "bin/python"


@pytest.fixture(scope="module")
def newest(tmp_path_factory):
    """conda-forge's newest Python, with pipx and uv beside it."""
    prefix = conda(tmp_path_factory.mktemp("newest") / "env", "python")
    succeed(prefix / "bin/python", "-m", "venv", prefix / "tools")
    succeed(prefix / "tools/bin/pip", "install", "pipx", "uv")
    return prefix / "tools/bin/python"


@pytest.fixture
def works(logs, tmp_path, monkeypatch):
    def check(program):
        crash(logs)
        check_commands([program], logs, tmp_path / "assets")
        check_demo([program])

    monkeypatch.delenv("PYTHONPATH", raising=False)
    return check


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("python", ["oldest", "newest"])
def test_installed_outside_the_checkout(python, source, wheel, works, request, tmp_path):
    need("git")
    succeed(request.getfixturevalue(python), "-m", "venv", tmp_path / "venv")
    succeed(tmp_path / "venv/bin/pip", "install", wheel if source == "wheel" else f"git+{ROOT.as_uri()}")
    works(tmp_path / "venv/bin/htcondor-exporter")


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["pipx", "uv tool"])
def test_installed_by_a_tool(tool, newest, oldest, works, tmp_path):
    folders = {"PIPX_HOME": "pipx", "PIPX_BIN_DIR": "bin", "PIPX_MAN_DIR": "man"}
    folders |= {"UV_TOOL_DIR": "uv", "UV_TOOL_BIN_DIR": "bin", "UV_CACHE_DIR": "cache"}
    environment = os.environ | {name: str(tmp_path / folder) for name, folder in folders.items()}
    succeed(newest, "-m", *tool.split(), "install", "--python", oldest, ROOT, env=environment)
    works(tmp_path / "bin/htcondor-exporter")


@pytest.mark.slow
def test_installed_from_a_wheelhouse_with_no_network(oldest, works, tmp_path):
    need_root()
    succeed(oldest, "-m", "venv", tmp_path / "venv")
    pip, house = tmp_path / "venv/bin/pip", tmp_path / "wheelhouse"
    succeed(pip, "wheel", "--constraint", "constraints.txt", "--wheel-dir", house, ".", cwd=ROOT)
    succeed("unshare", "--net", pip, "--isolated", "install", "--no-index", "--find-links", house, "htcondor-exporter")
    works(tmp_path / "venv/bin/htcondor-exporter")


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
    container = succeed(*buildah, "from", "--pull-never", "exporter").strip()
    write(logs / "MasterLog", died(0, 1))
    (tmp_path / "spool").mkdir()
    write(tmp_path / "spool/epoch_history", EPOCH)
    mounts = ["-v", f"{logs}:/var/log/condor:ro", "-v", f"{tmp_path}/spool:/var/lib/condor/spool:ro"]
    # Arguments replace the whole CMD. In a network of its own, the image can keep its own port.
    arguments = [*image["Cmd"], "--log-timezone=UTC", "--epoch-history=/var/lib/condor/spool/epoch_history"]
    script = f"""
        ip link set lo up
        "$@" {shlex.join(image["Entrypoint"] + arguments)} &
        for _ in $(seq 120); do curl -fs --noproxy '*' http://127.0.0.2:19618/metrics && break; sleep 1; done
        "$@" {shlex.join(image["Healthcheck"]["Test"][1:])}
        kill $(pgrep --newest --uid 65532 --full 'htcondor-exporter serve')
        wait $!
    """
    alone = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "bash", "-ec", script, "bash"]
    metrics = Metrics(succeed(*alone, *buildah, "run", *mounts, container))
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_writable")) == (1, 1)
    assert metrics("exporter_lines_total", log="epoch_history") > 0
    assert {file.stat().st_uid for file in tmp_path.glob("images/*/*/userdata/buildah-volumes/*/state.*")} == {65532}
    shutil.rmtree(tmp_path / "images", ignore_errors=True)
