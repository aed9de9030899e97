"""State that a release wrote opens whole. The stored files stand for what is on operators' disks: never rewrite them."""

import calendar
import itertools
import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from htcondor_exporter.settings.config import OwnCounter
from support import RECORDINGS, ROOT, T0, Live, Metrics, scan, unpack, write

# These are about the files and the process, not the state.
PASSING = ("exporter_build_info", "exporter_files", "exporter_behind", "master_heartbeat", "exporter_log_clock")


def released(counters):
    """Without what format 1 had no count of, and what is now counted by other rules."""
    new = ("job_runs_total", "unplanned", "failed_seconds", "useful_seconds", "log_errors", "unrecognised")
    return {
        key: value
        for key, value in counters.items()
        if not any(name in key[0] for name in new) and ("outcome", "removed") not in key[1]
    }


def test_format_1_of_a_real_pool(live, logs, tmp_path):
    """The stored file stopped midway through the fault recording, with joins open."""
    unpack("pool-faults", tmp_path)
    expected = scan(logs).counters(own=True)
    live.state_dir.mkdir()
    shutil.copy(RECORDINGS / "state-format-1.json", live.state_dir / "state.json")
    (logs / "StarterLog.slot1_8").unlink()  # Read to its end before, so only the state has its counts.
    live.now = 1_798_177_500
    metrics = live.settle()
    assert metrics("exporter_state_rebuilt_timestamp_seconds") is None
    assert released(metrics.counters(own=True)) == released(expected)
    # That release took the 5 s of five failed runs for useful.
    assert metrics("job_useful_seconds_total") == scan(logs)("job_useful_seconds_total") + 5


@pytest.fixture
def upgraded(tmp_path):
    """On a file of release 0.1.0 in which all 140 fields are in use, beside what that release made of it."""
    logs = unpack("state-format-1-full", tmp_path)
    for file in logs.iterdir():
        os.utime(file, (T0, T0))
    (tmp_path / "state").mkdir()
    (tmp_path / "state.json").rename(tmp_path / "state" / "state.json")
    own = OwnCounter("site_hooks_total", "SchedLog", r"^Hook (?P<hook>\w+)", ["hook"])
    live = Live(logs, tmp_path / "state", execute_hosts=3, counters=[own])
    live.now = T0 + 1200
    yield live
    live.kill()


def differences(metrics, scrape, *but):
    ignored = tuple(f"htcondor_{name}" for name in (*PASSING, *but))
    expected = {
        key: value for key, value in Metrics(scrape.read_text()).samples.items() if not key[0].startswith(ignored)
    }
    assert len(expected) > 150
    return {
        key: (metrics.samples.get(key), value) for key, value in expected.items() if metrics.samples.get(key) != value
    }


def test_every_counter_and_gauge_of_format_1_comes_back(upgraded, tmp_path):
    # The gap is a generation that the release had missed once, and reports at its next look.
    assert differences(upgraded.poll(0), tmp_path / "at-rest.prom", "exporter_gaps") == {}


def test_every_finding_of_format_1_comes_back(upgraded, tmp_path):
    upgraded.poll(0)
    before = json.loads((tmp_path / "findings.json").read_text())["findings"]
    assert len(before) > 10
    assert lost(before, upgraded.incidents()) == []


def lost(findings, incidents):
    """The findings of a release that are no incident now, and the costs that have changed."""

    def stands_for(incident, finding):
        last = calendar.timegm(time.strptime(finding["last"], "%Y-%m-%d %H:%M:%S"))
        return (incident.kind, incident.count) == (finding["kind"], finding["count"]) and incident.began <= last

    gone = [finding["title"] for finding in findings if not any(stands_for(each, finding) for each in incidents)]
    costs = ("lost_seconds", "lost_bytes")
    return gone + [c for c in costs if sum(f[c] for f in findings) != sum(getattr(each, c) for each in incidents)]


@pytest.mark.parametrize("days", [0, 3])
def test_format_2_as_it_was_released_opens_whole_and_its_findings_become_incidents(days, tmp_path):
    """6cb5154 wrote it from the fault recording, and printed the rest. The logs are gone since."""
    unpack("state-format-2", tmp_path).mkdir()
    write(tmp_path / "log" / "MasterLog", "")
    live = Live(tmp_path / "log", tmp_path / "state")
    live.now = 1_798_177_800 + days * 86400
    metrics, incidents = live.poll(0), live.incidents()
    assert metrics.counters() == Metrics((tmp_path / "metrics.prom").read_text()).counters()
    assert [run.job for run in live.runs()] == (tmp_path / "runs.txt").read_text().split()
    before = json.loads((tmp_path / "findings.json").read_text())["findings"]
    assert len(before) > 10
    assert lost(before, incidents) == []
    live.kill()
    live.poll(0)
    assert live.incidents() == incidents
    live.kill()


def test_what_format_1_left_open_ends_as_it_would_have(upgraded, tmp_path):
    for file in (tmp_path / "more").iterdir():
        write(upgraded.logs / file.name, file.read_bytes())
    upgraded.poll(10)
    upgraded.poll(2000)
    assert differences(upgraded.settle(), tmp_path / "in-the-end.prom") == {}


KILLED_AT = """
import os, sys
from pathlib import Path
from support import T0, Live

steps = int(sys.argv[3])

def count(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "sqlite3.connect") or (event == "open" and sys.argv[2] in str(arguments[0])):
        steps -= 1
        if steps < 0:
            os.kill(os.getpid(), 9)

live = Live(Path(sys.argv[1]), Path(sys.argv[2]))
live.now = T0 + 1200
sys.addaudithook(count)
live.poll(0)
"""


@pytest.mark.slow
def test_a_kill_at_any_step_of_the_migration_loses_nothing(upgraded, tmp_path):
    """Each start gets one file operation further than the last before it is killed, on what that one left."""
    original = (upgraded.state_dir / "state.json").read_bytes()
    for steps in itertools.count():
        command = [sys.executable, "-c", KILLED_AT, upgraded.logs, upgraded.state_dir, str(steps)]
        status = subprocess.run(command, cwd=ROOT / "tests").returncode
        if status == 0:
            break
        assert status == -9
    assert steps > 10
    assert (upgraded.state_dir / "state.json.format-1").read_bytes() == original
    metrics = upgraded.poll(0)
    assert differences(metrics, tmp_path / "at-rest.prom", "exporter_gaps") == {}
