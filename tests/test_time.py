import os
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from support import T0, Live, cli, held, line, scan, write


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


CHICAGO = ZoneInfo("America/Chicago")
SUMMER_ENDS = 1_762_066_800  # 2025-11-02 07:00 UTC, when Chicago goes from 02:00 back to 01:00.


def local(at, form="%m/%d/%y %H:%M:%S"):
    return datetime.fromtimestamp(at, CHICAGO).strftime(form)


def evicted(logs, job, start, end, only=("ShadowLog", "SchedLog", "EventLog")):
    tag = f"({job}.0) ({job}):"
    texts = {
        "ShadowLog": f"{local(start)} {tag} Request to run on <192.0.2.7:1> was ACCEPTED\n"
        f"{local(end)} {tag} **** condor_shadow (condor_SHADOW) pid {job} EXITING WITH STATUS 107\n",
        "SchedLog": f"{local(end)} Shadow pid {job} for job {job}.0 exited with status 107\n",
        "EventLog": f"004 ({job:03}.000.000) {local(end, '%m/%d %H:%M:%S')} Job was evicted.\n\t(0) CPU times\n...\n",
        "epoch_history": f"JobCurrentStartDate = {start}\nVacateReasonCode = 1009\n"
        f'*** EPOCH ClusterId={job} ProcId=0 RunInstanceId=0 Owner="alice" CurrentTime={end}\n',
    }
    for name in only:
        write(logs / name, texts[name])


def evictions(metrics):
    return metrics("job_evictions_total"), metrics("job_lost_seconds_total")


def test_every_line_helps_to_settle_the_repeated_hour(logs):
    start, end = SUMMER_ENDS - 3000, SUMMER_ENDS + 3000  # At 01:10, and at the second 01:50.
    write(logs / "ShadowLog", f"{local(start)} (7.0) (7): Request to run on <192.0.2.7:1> was ACCEPTED\n")
    write(logs / "ShadowLog", *(f"{local(at)} (7.0) (7): of no interest\n" for at in range(start, end, 600)))
    write(logs / "ShadowLog", f"{local(end)} (7.0) (7): **** condor_shadow (condor_SHADOW) EXITING WITH STATUS 107\n")
    metrics = scan(logs, log_timezone="America/Chicago")
    assert (evictions(metrics), metrics("exporter_last_record_timestamp_seconds")) == ((1, 6000), end)


@pytest.mark.parametrize("witness", ["ShadowLog", "epoch_history"])
def test_one_log_shows_the_others_that_summer_time_has_ended(witness, logs):
    if witness == "ShadowLog":
        write(logs / witness, f"{local(SUMMER_ENDS - 5)} (1.0) (1): of no interest\n")
    evicted(logs, 7, SUMMER_ENDS + 600, SUMMER_ENDS + 900, {"ShadowLog", "SchedLog", "EventLog", witness})
    metrics = scan(logs, log_timezone="America/Chicago")
    assert evictions(metrics) == (1, 300)
    assert set(metrics.by("exporter_last_record_timestamp_seconds", "log").values()) == {SUMMER_ENDS + 900}


def test_a_line_that_comes_in_the_repeated_hour_is_of_that_hour(logs, tmp_path):
    live = Live(logs, tmp_path / "state", log_timezone="America/Chicago")
    write(logs / "MasterLog", f"{local(SUMMER_ENDS - 9000)} hello\n")
    live.now = SUMMER_ENDS + 600
    live.poll()
    write(logs / "MasterLog", f"{local(live.now)} hello\n")
    assert live.poll(0)("exporter_last_record_timestamp_seconds") == live.now
    live.kill()


def test_local_logs_in_an_unknown_zone_beside_true_times(logs):
    for job in range(1, 9):
        evicted(logs, job, T0 + 3600 * job - 900, T0 + 3600 * job, ["ShadowLog", "SchedLog", "epoch_history"])
    assert evictions(scan(logs)) == (8, 7200)
    assert "-5 h from the true times of the same runs; set --log-timezone" in cli("scan", logs).stderr


def test_the_offset_is_found_when_a_log_first_appears_and_outlives_a_restart(live, logs):
    write(logs / "MasterLog", f"{local(T0 - 900)} hello\n")
    live.poll()
    evicted(logs, 1, T0 - 600, T0, ["ShadowLog", "SchedLog", "epoch_history"])
    assert evictions(live.give_up()) == (1, 600)
    live.kill()
    for path in logs.iterdir():
        path.write_text("")
    assert live.poll().by("exporter_blind_spots", "cause") == {"zone": 1}


@pytest.mark.parametrize("ahead", [3600, 86400, 5 * 86400, 730 * 86400])
@pytest.mark.parametrize("before", ["", line(0, "hello")])
def test_one_line_from_the_future_moves_no_time(ahead, before, live, logs):
    write(logs / "SchedLog", before, line(ahead, "hello"))
    write(logs / "EventLog", held(0, 3, 0))
    for path in logs.iterdir():
        os.utime(path, (0, T0))
    for metrics in (scan(logs), live.poll()):
        assert set(metrics.by("exporter_last_record_timestamp_seconds", "log").values()) == {T0}
        assert metrics("recent_job_holds") == 1


def test_a_clock_that_has_really_jumped_is_believed_at_its_second_line(live, logs):
    for seconds, believed in ((0, 0), (90_000, 0), (90_001, 90_001), (90_002, 90_002)):
        write(logs / "MasterLog", line(seconds, "hello"))
        os.utime(logs / "MasterLog", (0, live.now))
        assert live.poll()("exporter_last_record_timestamp_seconds") == T0 + believed


@pytest.mark.parametrize("days", [40, 200, 2000])
def test_a_quiet_master_log_does_not_date_new_events(days, live, logs):
    write(logs / "MasterLog", line(-days * 86400, "hello"))
    live.poll()
    write(logs / "EventLog", held(0, 3, 0))
    os.utime(logs / "EventLog", (0, T0))
    os.utime(logs / "MasterLog", (0, T0))
    for metrics in (scan(logs), live.poll()):
        assert metrics("exporter_last_record_timestamp_seconds", log="events") == T0


@pytest.mark.parametrize("assumed", ["UTC", "-06:00"])
def test_logs_in_an_unknown_zone_across_the_end_of_summer_time(assumed, logs):
    for job in range(1, 101):
        end = SUMMER_ENDS + (job - 50) * 420
        evicted(logs, job, end - 300, end, ["ShadowLog", "SchedLog", "epoch_history"])
    metrics = scan(logs, log_timezone=assumed)
    assert (evictions(metrics), metrics("exporter_last_record_timestamp_seconds", log="shadow")) == ((100, 30000), end)
