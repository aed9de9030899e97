"""Logs of a real HTCondor 23.9.6 pool."""

import itertools
import re
import subprocess

import pytest

from support import RECORDINGS, Live, holds_in, need, scan, unpack


@pytest.mark.parametrize("case", ["pool-faults", "pool-faults-no-event-log", "pool-healthy"])
def test_recording_gives_the_expected_values(case, tmp_path):
    logs = unpack(case.removesuffix("-no-event-log"), tmp_path)
    if case.endswith("-no-event-log"):
        (logs / "EventLog").unlink()
    metrics = scan(logs)
    expected = re.findall(r"(?m)^(htcondor_\w+)(\S*) (\d+)$", (RECORDINGS / f"{case}.expected").read_text())
    assert len(expected) > 10
    for name, labels, value in expected:
        assert (metrics(name, **dict(re.findall(r'(\w+)="(.*?)"', labels))) or 0) == int(value), name + labels


def test_the_whole_scrape_is_the_golden_one(tmp_path, request):
    golden, text = RECORDINGS / "pool-faults.prom", scan(unpack("pool-faults", tmp_path), execute_hosts=3).text
    if request.config.getoption("--update-golden"):
        golden.write_text(text)
    assert text == golden.read_text()


def test_promtool_finds_nothing_wrong_with_a_live_scrape(tmp_path, live):
    unpack("pool-faults", tmp_path)
    done = subprocess.run(
        [need("promtool"), "check", "metrics"], input=live.poll().text, text=True, capture_output=True
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_one_event_log_that_changed_format_and_rotated(tmp_path):
    logs = unpack("pool-formats", tmp_path)
    job_log = (tmp_path / "jobs.log").read_text()
    for metrics in (scan(logs), scan(logs / "EventLog")):
        assert metrics.by("job_holds_total", "code", "subcode") == holds_in(job_log) == {"13/2": 3, "6/2": 3}
        assert metrics("job_events_total", event="submit") == job_log.count("Job submitted") == 9
        assert metrics("job_events_total", event="generic") == 0
        assert metrics("job_evictions_total") == 3


def test_small_rotating_logs_and_no_event_log(tmp_path):
    metrics = scan(unpack("pool-breakdowns", tmp_path))
    assert metrics.by("job_holds_total", "code", "subcode") == holds_in((tmp_path / "jobs.log").read_text())
    assert metrics.by("daemon_crashes_total", "daemon", "exception") == {
        "defrag/EXCEPT": 7,
        "negotiator/NOT_RESPONDING": 1,
    }
    assert (metrics("job_evictions_total"), metrics("job_evictions_without_output_total")) == (2, 1)


@pytest.mark.parametrize("names", [("ShadowLog", "SchedLog"), ("ShadowLog", "SchedLog", "EventLog")])
def test_counts_do_not_depend_on_which_log_is_read_first(names, tmp_path):
    recorded = unpack("pool-faults", tmp_path)
    expected = scan(*(recorded / name for name in names)).counters()
    for number, order in enumerate(itertools.permutations(names)):
        logs = tmp_path / str(number)
        logs.mkdir()
        for name in names:
            (logs / name).touch()
        live = Live(logs, tmp_path / f"state{number}")
        live.now = 1_798_177_500  # Just after the recording ends.
        live.poll()
        for name in order:
            (logs / name).write_bytes((recorded / name).read_bytes())
            live.poll()
            live.kill()
        assert live.settle().counters() == expected, order
        live.kill()
