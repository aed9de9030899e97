import os
from datetime import UTC, datetime

import pytest

from support import T0, cli, scan, write


def a_run(logs, start, end):
    write(logs / "ShadowLog", f"{start} (7.0) (70): Request to run on <192.0.2.7:1> was ACCEPTED\n")
    write(logs / "ShadowLog", f"{end} (7.0) (70): **** condor_shadow (condor_SHADOW) EXITING WITH STATUS 107\n")


@pytest.mark.parametrize("copied", ["2025-01-01", "2025-06-15", "2025-12-02", "2025-12-31T23:55"])
def test_a_run_across_new_year_with_no_year_in_its_dates(logs, copied):
    a_run(logs, "12/31 23:50:00", "1/1 00:10:00")
    os.utime(logs / "ShadowLog", (0, datetime.fromisoformat(copied).replace(tzinfo=UTC).timestamp()))
    assert scan(logs)("job_lost_seconds_total") == 1200


@pytest.mark.parametrize("day", range(0, 365, 9))
def test_no_day_of_copying_splits_a_run_between_two_years(logs, day):
    a_run(logs, "5/1 00:00:00", "5/11 00:00:00")
    os.utime(logs / "ShadowLog", (0, T0 + day * 86400))
    assert scan(logs)("job_lost_seconds_total") == 10 * 86400


def test_an_event_log_takes_its_year_from_the_daemon_logs(logs):
    write(logs / "ShadowLog", "01/31/13 12:00:00 (7.0) (70): Job 7.0 going into Hold state (code 12,2): why\n")
    write(logs / "EventLog", "012 (007.000.000) 01/31 12:00:00 Job was held.\n\twhy\n\tCode 12 Subcode 2\n...\n")
    metrics = scan(logs)
    assert metrics("job_holds_total") == 1
    assert set(metrics.by("exporter_last_record_timestamp_seconds", "log").values()) == {1359633600}


@pytest.mark.parametrize(
    ("start", "end", "seconds"),
    [("03/09/25 01:30:00", "03/09/25 03:30:00", 3600), ("11/02/25 01:50:00", "11/02/25 01:10:00", 1200)],
)
def test_runs_across_daylight_saving_changes(logs, start, end, seconds):
    a_run(logs, start, end)
    assert scan(logs, log_timezone="America/Chicago")("job_lost_seconds_total") == seconds
    assert f'outcome="eviction"}} {seconds}.0' in cli("scan", logs, env=os.environ | {"TZ": "America/Chicago"}).stdout


def test_an_exit_in_the_repeated_hour_counts_once(logs):
    a_run(logs, "11/02/25 01:50:00", "11/02/25 01:10:00")
    write(logs / "SchedLog", "11/02/25 01:10:00 Shadow pid 70 for job 7.0 exited with status 107\n")
    metrics = scan(logs, log_timezone="America/Chicago")
    assert (metrics("shadow_exits_total"), metrics("job_evictions_total"), metrics("job_lost_seconds_total")) == (
        1,
        1,
        1200,
    )


@pytest.mark.parametrize(("zone", "hours"), [("Asia/Tokyo", 9), ("-05:00", -5), ("UTC", 0)])
def test_the_logs_own_time_zone(logs, zone, hours):
    a_run(logs, "03/10/25 09:00:00", "03/10/25 10:00:00")
    assert scan(logs, log_timezone=zone)("exporter_last_record_timestamp_seconds") == T0 - 3600 * hours


@pytest.mark.parametrize("form", ["%d/%m/%y %H:%M:%S", "[%d.%m.%Y %T]", "%Y%m%d-%H%M%S ", "%d %b %I:%M:%S %p"])
def test_debug_time_format(logs, form):
    a_run(logs, *(datetime.fromtimestamp(T0 + days * 86400, UTC).strftime(form) for days in (2, 3)))
    assert scan(logs, time_format=form)("job_lost_seconds_total") == 86400


@pytest.mark.parametrize(("stamp", "cause"), [("13/03/25 10:00:00", "day first"), ("[10h00 13.3.]", "known form")])
def test_a_form_that_needs_the_time_format_says_so(logs, stamp, cause):
    a_run(logs, stamp, stamp)
    done = cli("scan", logs)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "--time-format" in done.stderr
