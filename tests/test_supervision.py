"""`serve` and whoever runs it: signals, systemd's notifications, and the container's probe."""

import os
import signal
import socket
import sys

import pytest

from bench.common import free_port
from servers import Process, exporter, until
from support import EXPORTER, cli, died, tool, write


@pytest.fixture
def systemd(monkeypatch):
    """Gives a function that returns the next notification with a certain key."""
    name = f"htcondor-exporter-test-{os.getpid()}"
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")

    def wait_for(key):
        while True:
            fields = dict(line.split("=", 1) for line in listener.recv(4096).decode().splitlines())
            if key in fields:
                return fields

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{name}")
        listener.settimeout(60)
        yield wait_for


def with_fault(code, logs, *flags):
    """`serve`, after some code has broken a part of it."""
    program = (
        f"from htcondor_exporter.engine.service import Service\n{code}\nfrom htcondor_exporter.cli import main\nmain()"
    )
    port = free_port()
    folders = ["--log-dir", logs, "--state-dir", logs.with_name("state")]
    return Process(
        [sys.executable, "-c", program, "serve", *folders, f"--web.listen-address=127.0.0.1:{port}", *flags], port
    )


def test_systemd_hears_of_the_start_each_poll_a_bad_reload_and_the_stop(systemd, logs, tmp_path):
    (tmp_path / "config.yml").write_text("{}")
    with exporter(logs, "--config.file", tmp_path / "config.yml") as process:
        assert systemd("STATUS") == {"READY": "1", "STATUS": f"Listening on http://{process.address}"}
        assert process.request("/-/healthy")[0] == 200
        assert [systemd("WATCHDOG"), systemd("WATCHDOG")] == [{"WATCHDOG": "1"}] * 2
        (tmp_path / "config.yml").write_text("log_dri: x")
        process.popen.send_signal(signal.SIGHUP)
        assert "did you mean log_dir?" in systemd("STATUS")["STATUS"]
        process.popen.terminate()
        assert systemd("STOPPING") == {"STOPPING": "1"}
        assert process.popen.wait(60) == 0


def test_a_failed_start_is_never_called_ready(systemd, logs, tmp_path):
    with exporter(logs, "--web.config.file", tmp_path / "gone.yml") as process:
        assert systemd("STATUS") == {"STATUS": f"cannot read {tmp_path}/gone.yml: No such file or directory"}
        assert process.popen.wait(60) == 2


def test_a_reload_that_meets_a_bug_keeps_the_old_configuration(logs, tmp_path):
    fault = """
reconfigure = Service.reconfigure
def halfway(self, config, now):
    reconfigure(self, config, now)
    assert not config.counters
Service.reconfigure = halfway"""
    (tmp_path / "config.yml").write_text("{}")
    with with_fault(fault, logs, "--config.file", tmp_path / "config.yml").ready() as process:
        (tmp_path / "config.yml").write_text("counters: [{name: htcondor_own_total, log: master, pattern: died}]")
        process.popen.send_signal(signal.SIGHUP)
        until(lambda: "keeping the old configuration" in process.output())
        write(logs / "MasterLog", died(0, 1))
        until(lambda: process.metrics()("daemon_crashes_total") == 1)
        assert process.metrics()("own_total") is None


def test_sigterm_does_not_wait_for_htcondor_s_tools(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", tool(tmp_path, "condor_config_val", f"touch {tmp_path}/asked; exec sleep 600")["PATH"])
    with exporter(None, "--state-dir", tmp_path / "state") as process:
        until((tmp_path / "asked").exists)
        process.popen.terminate()
        assert (process.popen.wait(60), process.output()) == (0, "")


def test_sigterm_ends_a_poll_that_hangs_and_says_where(logs):
    fault = """
import re
from htcondor_exporter.commands import supervision
supervision.STOP_SECONDS = 0.2
def endless(*_):
    print("hanging", flush=True)
    re.match("(a+)+$", "a" * 99 + "b")
Service.poll = endless"""
    with with_fault(fault, logs) as process:
        until(lambda: "hanging" in process.output())
        process.popen.terminate()
        assert process.popen.wait(60) == 1
        assert "in endless" in process.output()


def test_the_probe_finds_the_address_that_the_environment_sets(logs, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("HTCONDOR_EXPORTER_LISTEN_ADDRESS", f"127.0.0.2:{port}")
    with Process([*EXPORTER, "serve", "--log-dir", logs, "--state-dir", tmp_path / "state"], port) as process:
        until(lambda: f"127.0.0.2:{port}" in process.output())
        assert cli("probe", "--port", port).returncode == 0
    assert cli("probe", "--port", port).returncode == 1
