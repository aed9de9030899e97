"""The exporter following a real HTCondor pool. Needs root, and builds a Debian tree on first use."""

import calendar
import contextlib
import json
import os
import re
import subprocess
import time
from collections import Counter

import pytest

from servers import alerting, exporter, until
from support import ROOT, Live, cli, holds_in, scan, succeed, tool

pytestmark = pytest.mark.slow
SCENARIOS = ROOT / "tests" / "pool"


class Pool:
    def __init__(self, root):
        self.root, self.logs = root, root / "var/log/condor"
        self.epochs = root / "var/spool/condor/epoch_history"

    def command(self, scenario):
        return [SCENARIOS / "run", self.root, SCENARIOS / f"{scenario}.sh"]

    def play(self, scenario):
        config = SCENARIOS / f"{scenario}.config"
        output = succeed(
            *self.command(scenario), env=os.environ | {"EXTRA_CONFIG": config.read_text() if config.exists() else ""}
        )
        time.sleep(15)  # For a line that may follow the last exit.
        return output

    def text(self, pattern):
        return "".join(file.read_text() for file in self.root.glob(pattern))

    def shadow_exits(self):
        schedd = self.text("var/log/condor/SchedLog*")
        statuses = re.findall(
            r"Shadow pid \d+ for job \S+ (?:exited with status|reports job exit reason) (\d+)", schedd
        )
        return Counter(statuses + ["signal"] * len(re.findall(r"Shadow pid \d+ died with signal", schedd)))


@pytest.fixture(params=["trixie"])
def pool(request, trees):
    pool = Pool(trees(request.param))
    for file in (*pool.logs.iterdir(), *pool.epochs.parent.glob("epoch_history*")):
        if file.is_file():
            file.unlink()
    return pool


def following(pool, tmp_path, *flags):
    return exporter(None, "--log-dir", pool.logs, "--state-dir", tmp_path / "state", *flags).ready()


@contextlib.contextmanager
def taken_up(pool, tmp_path, **settings):
    """A pool that stops can leave runs waiting for its logs, so this goes on from the state with a clock that moves."""
    later = Live(pool.logs, tmp_path / "state", **settings)
    later.now = time.time()
    yield later
    later.kill()


def assert_ends_like_a_scan(pool, tmp_path):
    with taken_up(pool, tmp_path) as later:
        assert later.give_up().counters() == scan(pool.logs).counters()


@pytest.mark.parametrize("pool", ["trixie", "forky"], indirect=True)
def test_runs_agree_with_condor_history_and_condor_q_job_by_job(pool, tmp_path):
    flags = ("--epoch-history", pool.epochs)
    with following(pool, tmp_path, *flags) as process:
        truth = [text.split()[1:] for text in pool.play("runs").splitlines() if text.startswith("truth: ")]
        metrics = process.metrics()
    listed = [json.loads(text) for text in cli("runs", pool.logs, *flags, "--format", "json").stdout.splitlines()]
    last = {run["job"]: run for run in listed}
    assert len(truth) == len(last) == 32
    for job, owner, status, by_signal, exit_code, signal, code, subcode, slot in truth:
        expected = {"owner": owner, "execute_host": slot.partition("@")[2], "outcome": "removed"}
        if status == "5":
            expected |= {"outcome": "hold", "code": int(code), "subcode": int(subcode)}
        elif status == "4" and by_signal == "true":
            expected |= {"outcome": "failed", "signal": int(signal), "exit_code": None}
        elif status == "4":
            expected |= {"outcome": "failed" if int(exit_code) else "succeeded", "exit_code": int(exit_code)}
        assert {key: last[job][key] for key in expected} == expected, job
    assert len({run["execute_host"] for run in listed}) == 3
    outcomes = Counter(run["outcome"] for run in listed)
    assert [metrics("job_runs_total", outcome=each) for each in ("succeeded", "failed")] == [14, 9]
    with taken_up(pool, tmp_path, epoch_history=str(pool.epochs)) as later:
        assert later.give_up().by("job_runs_total", "outcome") == outcomes
        records = later.runs()
    del outcomes["not_started"]  # A slot that is still cleaning up may refuse the next job.
    assert outcomes == {"succeeded": 14, "failed": 9, "hold": 10, "removed": 1, "eviction": 1}
    # What `serve` stored while it followed the pool is the same.
    keys = ("job", "owner", "execute_host", "outcome", "exit_code", "signal", "code", "subcode", "seconds")
    stored = [tuple(getattr(run, key) for key in keys) for run in records]
    assert Counter(stored) == Counter(tuple(run[key] for key in keys) for run in listed)


def test_a_crash_loop_pages_once_and_holds_match_the_jobs_own_logs(pool, tmp_path):
    with following(pool, tmp_path) as process, alerting(tmp_path, process) as received:
        pool.play("faults")
        metrics = process.metrics()
    holds = holds_in(pool.text("home/*/w/job.log"))
    assert holds.total() >= 12
    assert metrics.by("job_holds_total", "code", "subcode") == holds
    assert_ends_like_a_scan(pool, tmp_path)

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
    assert_ends_like_a_scan(pool, tmp_path)


def test_an_event_log_that_rotates_and_changes_format(pool, tmp_path):
    with following(pool, tmp_path) as process:
        pool.play("formats")
        metrics = process.metrics()
    assert (pool.logs / "EventLog.1").exists()
    assert metrics.by("job_holds_total", "code", "subcode") == holds_in(pool.text("home/*/w/job.log"))
    assert_ends_like_a_scan(pool, tmp_path)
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


@contextlib.contextmanager
def playing(pool, scenario):
    """Gives a function that reads the scenario's output up to a line."""
    with subprocess.Popen(pool.command(scenario), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield lambda last: list(iter(lambda: process.stdout.readline() or f"{last}\n", f"{last}\n"))
        finally:
            process.kill()


def jobs_in(source, *flags):
    return {
        row["job"]: row for row in map(json.loads, cli("jobs", source, "--format=json", *flags).stdout.splitlines())
    }


@pytest.mark.parametrize(("pool", "waits"), [("trixie", True), ("forky", False)], indirect=["pool"])
def test_jobs_agree_with_condor_q_and_a_negotiator_that_is_left_off_pages(pool, waits, tmp_path):
    spool, settings = pool.epochs.parent, tmp_path / "settings.yaml"
    for name in ("history", ".schedd_classad"):
        (spool / name).unlink(missing_ok=True)
    settings.write_text(f"spool_dir: {spool}\n")
    names = {"1": "idle", "2": "running", "3": "removed", "4": "completed", "5": "held"}
    with (
        following(pool, tmp_path, "--config.file", settings) as process,
        alerting(tmp_path, process) if waits else contextlib.nullcontext() as received,
        playing(pool, "queue") as read_until,
    ):
        truth = [text.split()[1:] for text in read_until("ready") if text.startswith("truth: ")]
        assert Counter(names[status] for *_, status in truth) == {
            "idle": 3,
            "running": 2,
            "held": 6,
            "completed": 3,
            "removed": 1,
        }
        for source in ([pool.logs, "--config.file", settings], [tmp_path / "state"]):
            listed = jobs_in(*source)
            assert {job: row["state"] for job, row in listed.items()} == {job: names[now] for job, _, now in truth}
            assert all(listed[job]["owner"] in (owner, None) for job, owner, _ in truth)
            incidents = map(json.loads, cli("incidents", *source, "--format=json").stdout.splitlines())
            [missing] = [each["id"] for each in incidents if "holds of alice" in each["title"]]
            assert list(jobs_in(*source, "--incident", missing, "--state=held")) == ["6.0", "6.1"]
        until(lambda: process.metrics()("waiting_jobs") == 3)
        if waits:
            (pool.root / "tmp/go").touch()
            read_until("off")
            off = time.time()
            while time.time() - off < 900 and not any(to == "pager" for _, to, _ in received):
                time.sleep(1)
            [(arrived, page)] = [(at, note) for at, to, note in received if to == "pager"]
            print(f"The page arrived {arrived - off:.0f} s after the negotiator was turned off.")
            [alert] = page["alerts"]
            assert (alert["labels"]["alertname"], alert["labels"]["daemon"]) == ("HTCondorNoMatchmaking", "negotiator")
            assert process.metrics()("waiting_jobs", reason="no_matchmaking") == 3
