"""The exporter following a real HTCondor pool. Needs root, and builds a Debian tree on first use."""

import calendar
import json
import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from servers import alerting, exporter, until
from support import ROOT, cli, holds_in, need, need_root, scan, succeed, tool

pytestmark = pytest.mark.slow
SCENARIOS = ROOT / "tests" / "pool"


class Pool:
    def __init__(self, root):
        self.root, self.logs = root, root / "var/log/condor"

    def command(self, scenario):
        return [SCENARIOS / "run", self.root, SCENARIOS / f"{scenario}.sh"]

    def play(self, scenario):
        config = SCENARIOS / f"{scenario}.config"
        succeed(
            *self.command(scenario), env=os.environ | {"EXTRA_CONFIG": config.read_text() if config.exists() else ""}
        )
        time.sleep(25)  # The longest that a join waits.

    def text(self, pattern):
        return "".join(file.read_text() for file in self.root.glob(pattern))

    def shadow_exits(self):
        schedd = self.text("var/log/condor/SchedLog*")
        statuses = re.findall(
            r"Shadow pid \d+ for job \S+ (?:exited with status|reports job exit reason) (\d+)", schedd
        )
        return Counter(statuses + ["signal"] * len(re.findall(r"Shadow pid \d+ died with signal", schedd)))


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    need_root()
    need("debootstrap")
    root = Path(os.environ.get("POOL_ROOT") or tmp_path_factory.mktemp("pool") / "tree")  # Not pytest's mode 700.
    succeed(SCENARIOS / "run", root, os.devnull)
    return root


@pytest.fixture
def pool(tree):
    for file in (tree / "var/log/condor").iterdir():
        if file.is_file():
            file.unlink()
    return Pool(tree)


def following(pool, tmp_path):
    return exporter(None, "--log-dir", pool.logs, "--state-dir", tmp_path / "state").ready()


def test_a_crash_loop_pages_once_and_holds_match_the_jobs_own_logs(pool, tmp_path):
    with following(pool, tmp_path) as process, alerting(tmp_path, process) as received:
        pool.play("faults")
        metrics = process.metrics()
    holds = holds_in(pool.text("home/*/w/job.log"))
    assert holds.total() >= 12
    assert metrics.by("job_holds_total", "code", "subcode") == holds
    assert metrics.counters() == scan(pool.logs).counters()

    stamp = re.findall(r"(?m)^(\S+ \S+) The SCHEDD \(pid \d+\) died", pool.text("var/log/condor/MasterLog"))[2]
    [(arrived, page)] = [(at, note) for at, to, note in received if to == "pager" and note["status"] == "firing"]
    delay = arrived - calendar.timegm(time.strptime(stamp, "%m/%d/%y %H:%M:%S"))
    print(f"The page arrived {delay:.0f} s after the third crash.")
    assert 0 < delay < 60
    [alert] = page["alerts"]
    assert [alert["labels"][key] for key in ("alertname", "daemon", "exception")] == [
        "HTCondorDaemonCrashLooping",
        "schedd",
        "SIGABRT",
    ]


def test_hangs_excepts_and_small_rotating_logs_with_no_event_log(pool, tmp_path):
    with following(pool, tmp_path) as process:
        pool.play("breakdowns")
        metrics = process.metrics()
    assert len(list(pool.logs.glob("ShadowLog.*"))) > 2
    assert (metrics("job_hold_source_info", source="schedd_and_shadow_logs"), metrics("exporter_gaps_total")) == (1, 0)
    holds = holds_in(pool.text("home/*/w/job.log"))
    assert metrics.by("job_holds_total", "code", "subcode") == holds == {"13/2": 3, "12/2": 3, "3/7": 1}
    assert metrics.by("shadow_exits_total", "status") == pool.shadow_exits()
    assert metrics("shadow_exits_total", status=4) == metrics("fatal_errors_total", daemon="shadow") > 0
    excepts = pool.text("var/log/condor/DefragLog").count('ERROR "')
    assert metrics.by("daemon_crashes_total", "daemon", "exception") == {
        "negotiator/NOT_RESPONDING": 1,
        "defrag/EXCEPT": excepts,
    }
    assert (
        metrics("daemon_consecutive_crashes", daemon="defrag")
        == metrics("fatal_errors_total", daemon="defrag")
        == excepts
        > 3
    )
    evictions = pool.shadow_exits()["107"] - holds["13/2"] - holds["12/2"]
    assert metrics("job_evictions_total") == evictions >= 2
    assert metrics("job_evictions_without_output_total") == evictions - 1
    assert metrics.counters() == scan(pool.logs).counters()


def test_an_event_log_that_rotates_and_changes_format(pool, tmp_path):
    with following(pool, tmp_path) as process:
        pool.play("formats")
        metrics = process.metrics()
    assert (pool.logs / "EventLog.1").exists()
    assert metrics.by("job_holds_total", "code", "subcode") == holds_in(pool.text("home/*/w/job.log"))
    assert metrics.counters() == scan(pool.logs).counters()
    assert (metrics("job_events_total", event="submit"), metrics("exporter_gaps_total")) == (9, 0)


def test_targets_keep_a_host_that_dropped_out_of_the_collector(pool, tmp_path):
    output = tmp_path / "targets.json"

    def listed(*flags):
        assert cli("targets", "--output", output, *flags, env=env).returncode == 0
        return {g["targets"][0]: g["labels"]["__meta_htcondor_in_collector"] for g in json.loads(output.read_text())}

    with subprocess.Popen(pool.command("targets")) as scenario:
        try:
            until((pool.logs / ".ready").exists, 120)
            inside = ["nsenter", "--all", "--root", "--wd", "--target", succeed("pgrep", "-P", scenario.pid).strip()]
            env = tool(tmp_path, "condor_status", f'exec {" ".join(inside)} /usr/bin/condor_status "$@"')
            ad = 'Name = "ep9.pool.example"\nMachine = "ep9.pool.example"\nMyAddress = "<127.0.0.1:9>"\n'
            succeed(*inside, "condor_advertise", "UPDATE_MASTER_AD", input=f'MyType = "DaemonMaster"\n{ad}')
            until(lambda: len(listed()) == 2, pause=1)
            [own] = listed().keys() - {"ep9.pool.example:19618"}
            query = f'MyType = "Query"\nTargetType = "DaemonMaster"\n{ad}Requirements = Name == "ep9.pool.example"\n'
            succeed(*inside, "condor_advertise", "INVALIDATE_MASTER_ADS", input=query)
            until(lambda: listed() == {own: "true", "ep9.pool.example:19618": "false"}, pause=1)
            assert listed("--keep", "0") == {own: "true"}
        finally:
            (pool.logs / ".done").touch()
