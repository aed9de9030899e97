import os
import resource

import pytest

from htcondor_exporter.engine import service
from htcondor_exporter.engine.saving import Pace
from htcondor_exporter.reading import folder
from htcondor_exporter.reading.tail import BLOCK_BYTES
from htcondor_exporter.runs import settling
from support import Metrics, accepted, cli, died, exiting, held, line, scan, shadow, write


@pytest.mark.slow
def test_50000_subcodes_and_a_300_mb_line_fit_in_256_mb(logs):
    write(logs / "EventLog", *(held(n // 10, 3, n, job=f"{n}.0") for n in range(50_000)), held(5001, 12, 5))
    write(
        logs / "ShadowLog",
        *(shadow(n // 10, f"Job {n}.0 going into Hold state (code 3,{n}): x", f"{n}.0", n) for n in range(50_000)),
    )
    write(logs / "MasterLog", died(0, 1), line(0, "x").strip())
    for _ in range(300):
        write(logs / "MasterLog", b"x" * 1_000_000)
    write(logs / "MasterLog", "\n", died(1, 2))
    done = cli("scan", logs, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256_000_000,) * 2))
    (logs / "MasterLog").unlink()
    assert done.returncode == 0, done.stderr
    metrics = Metrics(done.stdout)
    assert len(metrics.samples) <= 2000
    assert metrics("job_holds_total", code=3) == 50_000
    assert metrics("job_holds_total", code=3, subcode="other") > 49_000
    assert metrics("job_holds_total", code=12, subcode=5, fault="site") == 1
    assert (metrics("daemon_crashes_total"), metrics("exporter_oversize_lines_total")) == (2, 1)


def test_totals_stay_right_when_every_label_overflows(logs):
    write(logs / "EventLog", *(held(n, 100 + n, n, job=f"{n}.0") for n in range(1000)))
    write(logs / "MasterLog", *(died(n, n, f"exited with status {n + 100}", f"D{n}") for n in range(1000)))
    metrics = scan(logs)
    assert metrics("job_holds_total") == metrics("daemon_crashes_total") == 1000
    assert len(metrics.samples) < 2500


def test_an_oversize_line_still_counts_by_its_start_even_across_a_restart(live, logs):
    write(logs / "ShadowLog", shadow(0, "Job 7.0 going into Hold state (code 3,1): " + "x" * BLOCK_BYTES).strip())
    live.poll()
    live.kill()
    write(logs / "ShadowLog", exiting(0, 4), exiting(1, 112))
    metrics = live.settle()
    assert (metrics("job_holds_total"), metrics("exporter_oversize_lines_total")) == (1, 1)
    assert metrics.by("shadow_exits_total", "status") == {"112": 1}


def test_a_crash_is_published_ahead_of_a_backlog_and_does_not_starve_it(logs, live, monkeypatch):
    write(logs / "MasterLog", died(0, 1))
    live.poll()
    write(logs / "EventLog", *(held(0, 3, 1, job=f"{n}.0") for n in range(BLOCK_BYTES // 30)))
    with monkeypatch.context() as patch:
        patch.setattr(service, "_READ_SECONDS", -1)
        assert live.service.poll(live.now)
    monkeypatch.setattr(service, "_READ_SECONDS", 3600)
    for crashes, behind in ((2, True), (3, False)):
        write(logs / "MasterLog", died(crashes, crashes))
        live.service.poll(live.now)
        metrics = Metrics(live.service.published.snapshot.text())
        assert (metrics("daemon_crashes_total"), metrics("exporter_behind_bytes") > 0) == (crashes, behind)


def test_runs_past_the_limit_are_dropped_and_said_to_be(logs, live, monkeypatch):
    monkeypatch.setattr(settling, "MAX_JOBS", 10)
    write(logs / "ShadowLog", *(accepted(n, f"{n}.0", n) for n in range(12)))
    live.poll(12)
    write(logs / "ShadowLog", *(exiting(20, 100, f"{n}.0", n) for n in range(2, 12)))
    live.settle()
    write(logs / "ShadowLog", *(exiting(200, 100, f"{n}.0", n) for n in range(2)))
    metrics = live.settle()
    assert (metrics("shadow_exits_total"), metrics("exporter_dropped_total", what="runs")) == (12, 2)
    assert metrics("job_run_duration_seconds_count") == 10


def test_files_past_the_limit_are_said_to_be_ignored_and_the_main_logs_are_not(live, logs, monkeypatch):
    monkeypatch.setattr(folder, "MAX_FILES", 5)
    for job in range(9):
        write(logs / f"StarterLog.{job}.0", line(0, "ERROR: x"))
    live.poll()
    write(logs / "MasterLog", died(0, 1))
    metrics = live.poll()
    assert (metrics("daemon_crashes_total"), metrics("log_errors_total"), metrics("exporter_ignored_files")) == (
        1,
        5,
        4,
    )


@pytest.mark.parametrize("notified", [True, False])
@pytest.mark.slow
def test_a_poll_looks_at_few_of_10000_starter_logs(live, logs, monkeypatch, notified):
    for job in range(10_000):
        write(logs / f"StarterLog.{job}.0", line(0, "ERROR: the same in every file"))
    assert live.settle()("log_errors_total") == 10_000
    if not notified:
        live.service._follower._watch.close()
    looks, stat = [], os.stat
    monkeypatch.setattr(os, "stat", lambda path, **options: looks.append(path) or stat(path, **options))
    write(logs / "StarterLog.7777.0", line(1, "ERROR: one more"))
    polls = next(n for n in range(1, 200) if live.poll()("log_errors_total") == 10_001)
    assert len(looks) / polls < 100
    assert polls == 1 or not notified


def test_lines_with_no_known_header_are_counted(logs):
    write(logs / "SchedLog", line(0, "fine"), "[10h00] not fine\n" * 3, "\n\tindented\n")
    assert scan(logs)("exporter_unrecognised_lines_total") == 3


@pytest.mark.parametrize("late", ["SchedLog", "EventLog"])
def test_more_holds_at_once_than_can_be_joined_still_count_once(live, logs, monkeypatch, late):
    monkeypatch.setattr(settling, "MAX_JOBS", 20)
    texts = {
        "SchedLog": [line(0, f"Job {n}.0 put on hold: via condor_hold (by user alice)") for n in range(100)],
        "EventLog": [held(0, 1, 0, job=f"{n}.0", form="%F %T") for n in range(100)],
    }
    for name, lines in texts.items():
        write(logs / name, *(lines if name != late else []))
    live.poll()
    live.kill()
    write(logs / late, *texts[late])
    metrics = live.settle()
    assert (metrics.by("job_holds_total", "code"), metrics("exporter_dropped_total", what="joins")) == ({"1": 100}, 80)


def test_saves_come_at_once_after_a_rest_and_then_7_seconds_apart():
    pace = Pace()
    for start in (1000, 2000, 500):  # The last is after the clock was set back.
        allowed = [second for second in range(60) if pace.allows(start + second * 1.001)]
        assert allowed == [0, 1, 2, 3, *range(7, 60, 7)]
