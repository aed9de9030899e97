"""What the exporter cannot see is read after all, or reported in a metric, to the page and by `check`."""

import os
import shutil
import time

import pytest

from htcondor_exporter.engine.rediscovery import Rediscovery
from htcondor_exporter.reading import sources
from htcondor_exporter.settings import discovery
from htcondor_exporter.settings.config import Config, OwnCounter
from servers import until
from support import T0, Live, cli, died, held, line, put_on_hold, reaped, scan, started, tool, write


def spots(live):
    """The serious ones, which the metric and the page must agree on."""
    exported = set(live.settle().by("exporter_blind_spots", "log", "cause"))
    assert exported == {f"{s.log}/{s.cause}" for s in live.service.published.coverage.blind_spots if s.serious}
    return exported


def check(logs, *flags):
    return cli("check", "--state-dir", logs.with_name("state"), "--log-dir", logs, *flags).stdout


@pytest.fixture
def condor(tmp_path, monkeypatch):
    """Sets what condor_config_val answers."""

    def answer(before="", **values):
        cases = "".join(f"{name}) echo '{value}';; " for name, value in values.items())
        script = f'{before}\ncase $1 in {cases} *) echo "Not defined: $1" >&2; exit 1;; esac'
        monkeypatch.setenv("PATH", tool(tmp_path, "condor_config_val", script)["PATH"])

    return answer


def test_a_log_that_is_deleted_is_missed_until_it_is_back(live, logs):
    write(logs / "MasterLog", line(0, "hello"))
    write(logs / "ShadowLog", line(0, "hello"))
    assert spots(live) == set()
    (logs / "ShadowLog").unlink()
    assert spots(live) == {"shadow/missing"}
    live.kill()
    assert live.settle().by("exporter_unreadable_files", "log") == {"shadow": 1}
    write(logs / "ShadowLog", line(9, "hello"))
    assert live.settle()("exporter_unreadable_files") == 0
    assert [(s.log, s.cause) for s in live.service.published.coverage.blind_spots if s.serious] == [("shadow", "gap")]
    live.poll(86400)
    assert spots(live) == set()


def test_a_log_that_was_rotated_and_not_yet_written_again_is_not_missed(live, logs):
    write(logs / "MasterLog", line(0, "hello"))
    write(logs / "ShadowLog", line(0, "hello"))
    live.poll()
    (logs / "ShadowLog").rename(logs / "ShadowLog.1")
    assert spots(live) == set()


def test_logs_that_were_never_there(live, logs):
    write(logs / "SharedPortLog", line(0, "hello"))
    assert spots(live) == {"master/absent"}
    assert "no MasterLog, so crashes cannot be seen" in check(logs)
    write(logs / "MasterLog", started(0, 9))
    assert spots(live) == {"schedd/absent"}
    assert "condor_config_val SCHEDD_LOG" in check(logs)
    write(logs / "SchedLog", line(0, "hello"))
    assert spots(live) == set()


@pytest.mark.parametrize(("key", "kind"), [("event_log", "events"), ("epoch_history", "epoch_history")])
@pytest.mark.parametrize("path", ["typo", "no/such/folder"])
def test_a_mistyped_path(key, kind, path, logs, tmp_path):
    write(logs / "MasterLog", line(0, "hello"))
    live = Live(logs, tmp_path / "state", **{key: str(tmp_path / path)})
    assert spots(live) == {f"{kind}/missing"}
    assert live.poll()("master_heartbeat_timestamp_seconds")
    flag = "--" + key.replace("_", "-")
    assert f"correct {flag}" in check(logs, flag, tmp_path / path)
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    write(tmp_path / path, "")
    assert spots(live) == set()
    live.kill()


@pytest.mark.parametrize(
    ("form", "setting"),
    [
        ("%m/%d/%y %H:%M:%S CEST", ""),
        ("%m/%d/%y %H:%M:%S +03", ""),
        ("%m/%d/%y %H:%M:%S W. Europe Standard Time", ""),
        ("%m/%d/%y %H:%M:%S CET", "%m/%d/%y %H:%M:%S %Z"),
        ("%a %b %d %H:%M:%S CET %Y", "%a %b %d %H:%M:%S %Z %Y"),
        ("%m/%d/%y %I:%M:%S %p", "%m/%d/%y %I:%M:%S %p"),
        ("%m/%d/%y %H:%M:%S ap1", "%m/%d/%y %H:%M:%S ap1"),
        ("%Y-%m-%dT%H:%M:%S.123456+00:00 ap1.example.org htcondor[77]:", ""),
        ("%b %d %H:%M:%S ap1 condor_master[77]: %m/%d/%y %H:%M:%S", ""),
    ],
)
def test_headers_with_more_in_them(form, setting, logs):
    write(logs / "MasterLog", line(4 * 3600, "The SCHEDD (pid 1) exited with status 4", form))
    metrics = scan(logs, time_format=setting)
    assert (metrics("daemon_crashes_total"), metrics("exporter_last_record_timestamp_seconds")) == (1, T0 + 4 * 3600)


@pytest.mark.parametrize("form", ["%m/%d/%y %I:%M:%S %p", "%m/%d/%y %H:%M:%S [ap1] INFO", "<%H.%M.%S>"])
def test_a_header_that_changes_to_one_that_we_do_not_know(form, live, logs):
    write(logs / "MasterLog", died(0, 1))
    assert spots(live) == set()
    write(logs / "MasterLog", *(line(n, f"The SCHEDD (pid {n}) exited with status 4", form) for n in range(12)))
    assert spots(live) == {"master/header"}
    assert "FAIL  header form" in check(logs)
    write(logs / "MasterLog", died(99, 1))
    assert spots(live) == set()


def test_logs_that_htcondor_writes_elsewhere_are_read(condor, logs, tmp_path):
    condor(LOG=logs, MASTER_LOG=tmp_path / "m.txt", STARTER_LOG=logs / "job", EVENT_LOG=tmp_path / "ev")
    write(tmp_path / "m.txt.old", died(0, 1))
    write(tmp_path / "m.txt", died(1, 2))
    write(tmp_path / "ev", held(0, 3, 0))
    write(logs / "job.slot1_1", line(0, 'ERROR "boom" at line 3 in file a.cpp'))
    metrics = scan(logs)
    assert (metrics("daemon_crashes_total"), metrics("job_holds_total")) == (2, 1)
    assert "m.txt and 1 more" in check(logs)
    (other := tmp_path / "copied").mkdir()
    assert sources.named_files(sources.discover(Config(log_dir=str(other)))) == {}


def test_a_log_that_goes_to_syslog(condor, logs):
    condor(LOG=logs, DAEMON_LIST="MASTER, STARTD", STARTD_LOG="SYSLOG")
    write(logs / "MasterLog", line(0, "hello"))
    assert "HTCondor writes no StartLog" in check(logs)


def test_an_execute_node_does_not_miss_an_epoch_history(condor, logs, tmp_path):
    condor(LOG=logs, JOB_EPOCH_HISTORY=tmp_path / "spool" / "epoch_history", EVENT_LOG=logs / "EventLog")
    write(logs / "MasterLog", line(0, "hello"))
    assert "fix" not in check(logs)


def test_a_configuration_that_gives_no_answer_is_reported_and_asked_again(condor, logs, tmp_path):
    slow = tmp_path / "slow"
    slow.touch()
    condor(f"[ -e {slow} ] && exec sleep 60", LOG=logs, EVENT_LOG=tmp_path / "ev")
    first = discovery.discover(Config(log_dir=str(logs)), timeout=0.2)
    assert ("no answer" in first.problem, first.event_log) == (True, "")
    slow.unlink()
    again = Rediscovery(first)
    found = until(lambda: again.poll(time.monotonic() * 100, urgent=True))
    assert (found.problem, found.event_log) == ("", str(tmp_path / "ev"))


def test_a_configuration_that_fails_fails_check(condor, logs):
    condor("echo 'Configuration Error Line 3' >&2; exit 1")
    write(logs / "MasterLog", line(0, "hello"))
    assert "FAIL  configuration  condor_config_val failed: Configuration Error Line 3" in check(logs)


@pytest.mark.parametrize("hours", [-6, 6])
def test_logs_in_another_zone(hours, live, logs):
    write(logs / "MasterLog", line(hours * 3600, "hello"))
    os.utime(logs / "MasterLog", (0, T0))
    assert spots(live) == {"folder/zone"}
    assert f"{hours:+} h" in live.service.published.coverage.blind_spots[0].seen


def test_a_slow_pattern_loses_only_the_line_that_it_is_slow_on(logs, tmp_path):
    counter = OwnCounter("a_total", "schedd", r"(?P<x>(?:a|aa|\w)+) failed$", ["x"])
    write(logs / "MasterLog", line(0, "hello"))
    write(
        logs / "SchedLog",
        line(0, "it failed"),
        line(0, "a" * 100_000 + "! failed"),
        put_on_hold(0),
        line(1, "it failed"),
    )
    live = Live(logs, tmp_path / "state", counters=[counter])
    assert spots(live) == {"schedd/pattern"}
    assert 'a_total{x="it"} 2.0' in live.poll().text
    live.kill()


@pytest.mark.parametrize("old", [True, False])
def test_jobs_that_end_while_shadowlog_is_old_or_absent(live, logs, old):
    write(logs / "MasterLog", line(0, "hello"))
    write(logs / "SchedLog", line(0, "hello"))
    if old:
        write(logs / "ShadowLog", line(-30 * 3600, "hello"))
    assert spots(live) == set()
    write(logs / "SchedLog", reaped(1, 100), line(2, "hello") * 500)
    assert spots(live) == {"shadow/absent"}
    assert "condor_config_val SHADOW_LOG" in check(logs)
    live.kill()
    assert spots(live) == {"shadow/absent"}
    write(logs / "ShadowLog", line(3, "hello"))
    assert spots(live) == set()


def test_a_removed_log_folder_shows_in_the_row_of_each_file(live, logs):
    def problems():
        live.settle()
        return [row.problem for row in live.service.published.coverage.files]

    write(logs / "MasterLog", line(0, "hello"))
    write(logs / "StarterLog.slot1", line(0, "hello"))
    assert problems() == ["", ""]
    saved = shutil.copytree(logs, logs.with_name("saved"))
    shutil.rmtree(logs)
    assert problems() == ["its folder cannot be read: No such file or directory"] * 2
    saved.rename(logs)
    assert problems() == ["", ""]


def test_check_asks_for_the_event_log_only_if_it_is_known_not_to_be_set(logs, condor):
    write(logs / "MasterLog", line(0, "hello"))
    write(logs / "SchedLog", line(0, "hello"))
    condor()
    assert "fix: none needed if `condor_config_val EVENT_LOG` names" in check(logs)
    condor(LOG=logs, DAEMON_LIST="MASTER SCHEDD", EVENT_LOG=logs / "EventLog")
    assert "EVENT_LOG" not in check(logs)
    condor(LOG=logs, DAEMON_LIST="MASTER SCHEDD")
    assert "fix: add `EVENT_LOG = " in check(logs)
