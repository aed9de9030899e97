import argparse
import json
import os
import re
import socket
import time
from pathlib import Path

import pytest

from htcondor_exporter import __version__
from htcondor_exporter.cli import main
from htcondor_exporter.commands import targets
from servers import exporter, until
from support import ROOT, T0, accepted, cli, died, line, tool, write


def one_line(done, status, words):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
    assert words in done.stderr


@pytest.mark.parametrize(
    "command", [["scan"], ["explain"], ["backfill"], ["serve", "--log-dir"], ["check", "--log-dir"]]
)
def test_a_missing_folder(command, tmp_path):
    one_line(cli(*command, tmp_path / "gone"), 1, "gone: No such file or directory")


@pytest.mark.parametrize("command", [["scan"], ["serve", "--log-dir"]])
def test_an_unreadable_folder(command, logs, monkeypatch, capsys):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("htcondor_exporter.commands.messages.logging.root.handlers", [])
    monkeypatch.setattr(
        "htcondor_exporter.reading.sources.os", type("os", (), {"listdir": refuse})
    )  # Root reads any mode.
    assert main([*command, str(logs)]) == 1
    assert re.fullmatch(r".*cannot read .*log: Permission denied.?\n", capsys.readouterr().err)


def test_a_folder_with_no_htcondor_logs(logs):
    write(logs / "syslog", "2025-03-10 10:00:00 kernel: ERROR something\n")
    write(logs / "photo.jpg", bytes(range(256)) * 50)
    os.mkfifo(logs / "pipe")
    one_line(cli("scan", logs), 1, "no HTCondor logs in")
    with exporter(logs).ready() as process:
        assert process.output().count("no HTCondor logs in") == 1


def test_a_port_in_use(logs):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--log-dir", logs, "--web.listen-address", f"127.0.0.1:{taken.getsockname()[1]}")
    one_line(done, 1, "Address already in use")


def test_the_state_never_goes_into_the_log_folder(logs):
    one_line(cli("serve", "--log-dir", logs, "--state-dir", logs), 2, "never writes")


def test_version_and_usage():
    assert cli("--version").stdout == f"htcondor-exporter {__version__}\n"
    assert cli().returncode == cli("scan").returncode == 2


def test_json_logs_and_a_clean_exit_on_sigterm(logs):
    write(logs / "MasterLog", died(0, 1))
    with exporter(logs, "--log.format", "json", "--log.level", "debug").ready() as process:
        assert cli("probe", "--port", process.port).returncode == 0
        process.popen.terminate()
        assert process.popen.wait(20) == 0
        assert {json.loads(text)["level"] for text in process.output().splitlines()} == {"info", "debug"}
    assert cli("probe", "--port", process.port).returncode == 1


def test_the_demo_unfolds_into_a_crash_loop_and_cleans_up():
    with exporter(None, command="demo").ready() as process:
        until(lambda: process.metrics()("job_holds_total", code=12) == 5)
        until(lambda: process.metrics()("daemon_consecutive_crashes", daemon="schedd") == 3)
        assert f"http://{process.address}/metrics" in process.output()
        folder = Path(re.search(r"explain (.*)", process.output())[1])
        assert "crash_loop" in cli("incidents", folder, "--open", "--format", "csv").stdout
        assert "schedd died 3 times" in " ".join(cli("explain", folder).stdout.split())
        process.popen.terminate()
        assert process.popen.wait(20) == 0
    assert not folder.exists()


def check(logs, *flags, **options):
    return cli("check", "--state-dir", logs.with_name("state"), *flags, **options)


def test_check_gives_the_line_that_turns_the_event_log_on(logs):
    now = int(time.time()) - T0
    write(logs / "MasterLog", died(now, 1))
    write(logs / "ShadowLog", accepted(now))
    done = check(logs, "--log-dir", logs)
    assert done.returncode == 0
    for seen in (
        "ShadowLog alone",
        "EVENT_LOG = $(LOG)/EventLog",
        "is read as",
        "agree with the files",
        "no checkpoint yet",
    ):
        assert seen in done.stdout
    assert not logs.with_name("state").exists()


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (lambda now: died(now - 5 * 3600, 1), "--log-timezone"),
        (lambda now: "[10h00] The SCHEDD\n", "--time-format"),
        (lambda now: "25/03/25 10:00:00 The SCHEDD\n", "day first"),
    ],
)
def test_check_fails_with_a_fix(logs, text, fix):
    write(logs / "MasterLog", text(int(time.time()) - T0))
    done = check(logs, "--log-dir", logs)
    assert done.returncode == 1
    assert fix in done.stdout


def test_settings_are_discovered_with_condor_config_val(logs, tmp_path):
    write(logs / "MasterLog", line(int(time.time()) - T0, "x", "%d.%m.%Y %H:%M:%S"))
    write(tmp_path / "jobs.events", "")
    answers = f"LOG) echo {logs};; EVENT_LOG) echo {tmp_path}/jobs.events;; *) echo '\"%d.%m.%Y %H:%M:%S \"';;"
    done = check(logs, env=tool(tmp_path, "condor_config_val", f"case $1 in {answers} esac"))
    assert done.returncode == 0, done.stdout
    assert "the event log: every hold" in done.stdout


def test_assets_are_written_and_local_edits_kept(tmp_path):
    rules = tmp_path / "alerts" / "jobs.rules.yml"
    assert cli("assets", tmp_path).returncode == 0
    assert rules.read_text() == (ROOT / "alerts" / "jobs.rules.yml").read_text()
    rules.write_text("tuned")
    assert cli("assets", tmp_path, "--runbook-url", "https://wiki.example.org/condor").returncode == 0
    assert rules.with_name("jobs.rules.yml.bak").read_text() == "tuned"
    for files in (tmp_path.glob("alerts/*.rules.yml"), tmp_path.glob("grafana/dashboards/htcondor-jobs.json")):
        assert any("https://wiki.example.org/condor/HTCondorHoldStorm" in file.read_text() for file in files)


def test_targets_remember_a_host_for_the_stated_time():
    groups = targets.merge({"gone": 100, "long-gone": 50, "here": 0}, ["here"], now=200, keep=120, port=1)
    assert [(*g.targets, *g.labels.values()) for g in groups] == [("gone:1", "100", "false"), ("here:1", "200", "true")]


def test_targets_ask_for_no_glideins_only_when_told_to(tmp_path, monkeypatch, capsys):
    script = 'echo ep1; case "$*" in *"-constraint !(IS_GLIDEIN"*) ;; *) echo pilot7;; esac'
    monkeypatch.setenv("PATH", tool(tmp_path, "condor_status", script)["PATH"])
    for no_glideins, expected in ((False, ["ep1:1", "pilot7:1"]), (True, ["ep1:1"])):
        targets.run(argparse.Namespace(keep="7d", port=1, output=None, pool=None, no_glideins=no_glideins))
        assert [group["targets"][0] for group in json.loads(capsys.readouterr().out)] == expected


def test_targets_leave_the_list_alone_when_the_collector_is_down(tmp_path):
    output = tmp_path / "targets.json"
    assert (
        cli(
            "targets", "--output", output, env=tool(tmp_path, "condor_status", "echo EP1.example; echo 'a b'")
        ).returncode
        == 0
    )
    before = output.read_text()
    assert [group["targets"] for group in json.loads(before)] == [["ep1.example:19618"]]
    down = tool(tmp_path, "condor_status", "echo Error: communication error >&2; exit 1")
    one_line(cli("targets", "--output", output, env=down), 1, "communication error")
    assert output.read_text() == before
    output.write_text('[{"targets": ["mine:1"], "labels": {}}]')
    one_line(cli("targets", "--output", output, env=down), 1, "not written by this command")
