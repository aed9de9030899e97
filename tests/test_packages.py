"""The deb in a minimal Debian, and the rpm on glibc 2.28. under_systemd.py has the units."""

import base64
import bz2
import gzip
import lzma
import os
import re
import shutil
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import bcrypt
import pytest
import yaml
import zstandard

from bench.common import free_port
from htcondor_exporter import __version__
from htcondor_exporter.cli import build_parser
from installing import check_commands, check_demo, conda, crash, package
from servers import Process
from support import ROOT, Metrics, died, need, need_root, succeed, write

pytestmark = pytest.mark.slow

CONFIG = "etc/htcondor-exporter/config.yml"
OBSOLETE = "usr/lib/htcondor-exporter/obsolete"
UNIT = "htcondor-exporter.service"
STATE = "var/lib/private/htcondor-exporter"
NOBODY = 65534


class System:
    """A tree of files with a package manager."""

    def __init__(self, kind, root):
        self.kind, self.root = kind, root
        self.program = [need("chroot"), f"--userspec={NOBODY}:{NOBODY}", root, "/usr/bin/htcondor-exporter"]

    def install(self, file):
        if self.kind == "rpm":  # No rpm installed this tree's C library, so there is nothing to check against.
            return self._manage("rpm", "--root", self.root, "--upgrade", "--nodeps", file)
        shutil.copy(file, self.root / "tmp/package.deb")
        return self._manage("chroot", self.root, "dpkg", "--force-confold", "-i", "/tmp/package.deb")

    def remove(self):
        manager = ["rpm", "--root", self.root, "-e"] if self.kind == "rpm" else ["chroot", self.root, "dpkg", "-r"]
        return self._manage(*manager, "htcondor-exporter")

    def _manage(self, *command):
        self._running("/bin/busybox")
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self._running("/usr/lib/htcondor-exporter/bin/python3")
        assert done.returncode == 0, done.stdout
        assert "failed" not in done.stdout  # rpm only warns of a script that fails.
        assert "not found" not in done.stdout
        return done.stdout

    def _running(self, program):
        """What a mounted /proc would say. busybox runs sed through it, and the loader finds the bundled libgcc."""
        if self.kind == "rpm":
            (self.root / "proc/self/exe").unlink(missing_ok=True)
            (self.root / "proc/self/exe").symlink_to(program)

    def serve(self, *flags, **options):
        (self.root / STATE).mkdir(parents=True, exist_ok=True)
        os.chown(self.root / STATE, NOBODY, NOBODY)
        port = free_port()
        flags = [f"--config.file=/{CONFIG}", f"--state-dir=/{STATE}", f"--web.listen-address=127.0.0.1:{port}", *flags]
        return Process([*self.program, "serve", *flags], port).ready(**options)


def _glibc_2_28(root, scratch):
    """EL8's C library as conda-forge has it, and a static shell for the package's scripts."""
    [sysroot] = conda(scratch / "sysroot", "sysroot_linux-64=2.28").glob("*/sysroot")
    for folder in ("lib64", "bin", "dev", "tmp", "etc", "proc/self"):
        (root / folder).mkdir(parents=True)
    for name in ("ld-linux-x86-64", "libc", "libm", "libdl", "librt", "libutil", "libpthread"):
        [library] = sysroot.glob(f"lib64/{name}.so.[0-9]")
        shutil.copy(library, root / "lib64")
    assert "version 2.28" in succeed("chroot", root, "/lib64/libc.so.6")
    shutil.copy(need("busybox"), root / "bin")
    for name in ("sh", "sha256sum", "mv", "ln", "rm", "readlink", "sed"):
        (root / "bin" / name).symlink_to("busybox")
    os.mknod(root / "dev/null", stat.S_IFCHR, os.makedev(1, 3))
    (root / "dev/null").chmod(0o666)
    (root / "tmp").chmod(0o1777)


@pytest.fixture(scope="module", params=["deb", "rpm"])
def blank(request, tmp_path_factory):
    need_root()
    root = tmp_path_factory.mktemp(request.param) / "root"
    if request.param == "deb":
        succeed(need("debootstrap"), "--variant=minbase", "bookworm", root)
    else:
        _glibc_2_28(root, root.parent)
    assert not list(root.glob("usr/*/python*"))
    crash(root / "var/log/condor")
    return request.param, root


@pytest.fixture
def system(blank, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", "/tmp")
    succeed("cp", "-a", blank[1], tmp_path / "root")
    yield System(blank[0], tmp_path / "root")
    shutil.rmtree(tmp_path / "root")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    succeed("dpkg-deb", "--extract", package("deb"), folder)
    return folder


@pytest.fixture(scope="module")
def earlier(files, tmp_path_factory):
    """The folder of an earlier revision, which has one more file and another default configuration."""
    folder = tmp_path_factory.mktemp("earlier")
    shutil.copytree(files, folder / "tree")
    write(folder / "tree" / OBSOLETE, "")
    write(folder / "tree" / CONFIG, "# An older comment.\n")
    succeed(sys.executable, ROOT / "packaging/build.py", "--revision=0", "--tree", folder / "tree", folder)
    return folder


def test_the_packages_need_only_the_c_library():
    assert succeed("dpkg-deb", "--field", package("deb"), "Depends") == "libc6 (>= 2.28)\n"
    requires = succeed("rpm", "--query", "--requires", "--package", package("rpm")).splitlines()
    assert {name for name in requires if not name.startswith("rpmlib(")} == {"/bin/sh", "libc.so.6(GLIBC_2.28)(64bit)"}


def test_it_runs_where_there_is_no_python(system):
    system.install(package(system.kind))
    assert succeed(*system.program, "--version") == f"htcondor-exporter {__version__}\n"
    check_commands(system.program, Path("/var/log/condor"), Path("/tmp/assets"), system.root)
    check_demo(system.program)

    everything = """
import importlib, pkgutil, htcondor_exporter as top
for module in pkgutil.walk_packages(top.__path__, "htcondor_exporter."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)"""
    succeed(*system.program[:-1], "/usr/lib/htcondor-exporter/bin/python3", "-IBc", everything)

    (system.root / "tmp/old").mkdir()
    for n, (suffix, library) in enumerate({"gz": gzip, "xz": lzma, "bz2": bz2, "zst": zstandard}.items(), 1):
        write(system.root / f"tmp/old/MasterLog.{n}.{suffix}", library.compress(died(-1000 * n, n).encode()))
    assert Metrics(succeed(*system.program, "scan", "/tmp/old"))("daemon_crashes_total") == 4

    hashed = bcrypt.hashpw(b"b", bcrypt.gensalt(4)).decode()
    write(system.root / "tmp/web.yml", yaml.safe_dump({"basic_auth_users": {"a": hashed}}))
    write(system.root / CONFIG, "counters: [{name: htcondor_own_total, log: master, pattern: 'd.ed'}]\n")
    headers = {"Authorization": "Basic " + base64.b64encode(b"a:b").decode()}
    with system.serve("--web.config.file=/tmp/web.yml", headers=headers) as process:
        assert process.request("/")[0] == 401
        assert "pid 4242" in process.request("/", headers)[1]
        metrics = Metrics(process.request("/metrics", headers)[1])
        assert (metrics("own_total"), metrics("exporter_state_writable")) == (1, 1)


def test_an_upgrade_keeps_the_settings_and_the_counts_and_a_removal_leaves_no_program(system, earlier):
    root = system.root
    system.install(*earlier.glob(f"*.{system.kind}"))
    write(root / CONFIG, "users: 7\n")
    with system.serve() as process:
        assert process.metrics()("daemon_crashes_total") == 1
        process.popen.terminate()
        assert process.popen.wait(60) == 0
    enabled = root / "etc/systemd/system/multi-user.target.wants" / UNIT
    enabled.parent.mkdir(parents=True, exist_ok=True)
    enabled.symlink_to(f"/usr/lib/systemd/system/{UNIT}")

    system.install(package(system.kind))
    assert (root / CONFIG).read_text().endswith("users: 7\n")
    assert ((root / OBSOLETE).exists(), enabled.is_symlink()) == (False, True)
    (root / "var/log/condor/MasterLog").unlink()  # So that only the state can know of the crash.
    with system.serve() as process:
        assert process.metrics()("daemon_crashes_total") == 1

    system.remove()
    assert (list(root.glob("usr/**/*htcondor*")), enabled.is_symlink()) == ([], False)
    assert any("users: 7" in file.read_text() for file in root.glob(f"{CONFIG}*"))
    assert any((root / STATE).iterdir())
    if system.kind == "deb":
        succeed("chroot", root, "dpkg", "--purge", "htcondor-exporter")
        assert [*root.glob("etc/htcondor*"), *root.glob("var/lib/**/htcondor*")] == []


def test_the_unit_of_a_venv_install_gives_way_unless_it_was_edited(system):
    units = system.root / "etc/systemd/system"
    shutil.copytree(ROOT / "packaging/units-0.1.0", units, dirs_exist_ok=True)
    write(units / "htcondor-exporter@.service", "# Edited.\n")
    enabled = units / "multi-user.target.wants" / UNIT
    enabled.parent.mkdir(exist_ok=True)
    enabled.symlink_to(f"/etc/systemd/system/{UNIT}")

    assert "htcondor-exporter@.service was edited" in system.install(package(system.kind))
    assert {file.name for file in units.glob("htcondor*")} == {f"{UNIT}.before-package", "htcondor-exporter@.service"}
    assert enabled.readlink() == Path("/usr/lib/systemd/system", UNIT)
    assert yaml.safe_load((system.root / CONFIG).read_text()) == {"listen_address": "127.0.0.1:19618"}
    unit = (system.root / "usr/lib/systemd/system" / UNIT).read_text()
    assert f"\nExecStart=/usr/bin/htcondor-exporter serve --config.file=/{CONFIG} $ARGS\n" in unit
    assert "\nStateDirectory=htcondor-exporter\n" in unit


def test_both_packages_hold_the_same_files_with_rules_and_dashboards(files):
    listed = succeed("rpm", "--query", "--list", "--package", package("rpm")).splitlines()
    assert {f"/{file.relative_to(files)}" for file in files.rglob("*") if file.is_file()} <= set(listed)
    share = files / "usr/share/htcondor-exporter"
    for pattern in ("alerts/*.rules.yml", "grafana/dashboards/*.json"):
        assert {file.name for file in share.glob(pattern)} == {file.name for file in ROOT.glob(pattern)}
    succeed(need("promtool"), "check", "rules", *share.glob("alerts/*.rules.yml"))


def test_every_dependency_has_its_licence(files):
    licences = files / "usr/share/licenses/htcondor-exporter"
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {re.match(r"[\w-]+", line)[0] for line in required if "win32" not in line}
    index = (licences / "README").read_text()
    for name in names | {"python", "openssl", "libsqlite", "libgcc", "htcondor-exporter"}:
        assert re.search(rf"(?m)^{name} +\d", index)
        assert sum(file.stat().st_size for file in (licences / name).rglob("*") if file.is_file()) > 200
    assert ("GNU General Public License" in index) == ("pygtail" in names)


def test_the_man_page_has_every_command_and_flag(files):
    page = files / "usr/share/man/man1/htcondor-exporter.1.gz"
    done = subprocess.run([need("man"), "--warnings", "--local-file", page], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    for name, command in build_parser()._subparsers._group_actions[0].choices.items():
        assert re.search(rf"(?m)^ +{name}\b", done.stdout)
        assert all(flag in done.stdout for flag in re.findall(r"--[\w.-]+", command.format_usage()))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("se", ["serve"]),
        ("--log.level debug serve --web.l", ["--web.listen-address"]),
        ("explain --format h", ["html"]),
        ("explain --format = j", ["json"]),
        ("scan --web", []),
        ("scan s", []),  # Bash then offers files.
    ],
)
def test_completion(typed, offered, files):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _htcondor_exporter; echo "${COMPREPLY[@]}"'
    completion = files / "usr/share/bash-completion/completions/htcondor-exporter"
    assert succeed("bash", "-c", script, completion, "htcondor-exporter", *typed.split()).split() == offered
