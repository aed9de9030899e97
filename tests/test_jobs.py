import pytest

from htcondor_exporter.condor.holds import fault_of
from support import accepted, event, exiting, held, line, put_on_hold, reaped, scan, shadow, write

MISSING_INPUT = "DoUpload: (Condor error code 13, subcode 2) SHADOW at 192.0.2.1 failed to send file(s)"
DONE = "File transfer completed successfully."


def announce(at, code, subcode, **who):
    return shadow(at, f"Job {who.get('job', '7.0')} going into Hold state (code {code},{subcode}): why", **who)


def pool(logs, shadows=(), schedd=(), events=(), **settings):
    for name, lines in (("ShadowLog", shadows), ("SchedLog", schedd), ("EventLog", events)):
        if lines:
            write(logs / name, *lines)
    return scan(logs, **settings)


def plugin(error, url="http://origin.example.org:8080/f"):
    return f"Transfer input files failure at execution point slot1@ep1 using protocol http. Details: {error} ( URL file = {url} )"


def holds(metrics):
    return metrics.by("job_holds_total", "code", "subcode")


def lost(metrics):
    return metrics.by("job_lost_seconds_total", "outcome")


@pytest.mark.parametrize("present", range(1, 8))
def test_a_hold_counts_once_whichever_logs_there_are(logs, present):
    told = [
        [accepted(0), announce(50, 3, 42), announce(50, 3, 42), exiting(400, 112)],
        [reaped(400, 112), put_on_hold(400)],
        [held(400, 3, 42)],
    ]
    metrics = pool(logs, *(lines if present >> index & 1 else () for index, lines in enumerate(told)))
    assert holds(metrics) == {"unknown/unknown" if present == 2 else "3/42": 1}
    assert metrics("job_evictions_total") == 0


def test_a_job_in_a_release_loop_is_held_each_time(logs):
    turns = [(at, 70 + at) for at in range(0, 20, 4)]
    metrics = pool(
        logs,
        [
            text
            for at, pid in turns
            for text in (accepted(at, pid=pid), shadow(at, MISSING_INPUT, pid=pid), exiting(at + 1, 107, pid=pid))
        ],
        [text for at, pid in turns for text in (reaped(at + 1, 107, pid=pid), put_on_hold(at + 1))],
    )
    assert (holds(metrics), lost(metrics), metrics("job_evictions_total")) == ({"13/2": 5}, {"hold": 5}, 0)
    assert metrics.by("transfer_failures_total", "daemon", "direction", "errno") == {"shadow/input/2": 5}


def test_an_eviction_just_before_a_hold_of_the_same_job(logs):
    metrics = pool(
        logs,
        [
            accepted(0),
            exiting(100, 107),
            accepted(100, pid=71),
            shadow(101, MISSING_INPUT, pid=71),
            exiting(101, 107, pid=71),
        ],
        [reaped(100, 107), reaped(101, 107, pid=71), put_on_hold(101)],
        [event(100, 4, "Job was evicted. Code 1011 Subcode 0"), event(101, 4, "Job was evicted."), held(101, 13, 2)],
    )
    assert (holds(metrics), lost(metrics)) == ({"13/2": 1}, {"eviction": 100, "hold": 1})
    assert metrics.by("job_evictions_total", "reason") == {"StartdPreemptExpression": 1}


def test_holds_from_before_the_event_log_was_turned_on_still_count(logs):
    metrics = pool(logs, (), [put_on_hold(0, "1.0"), put_on_hold(5000, "2.0")], [held(5000, 6, 2, job="2.0")])
    assert holds(metrics) == {"unknown/unknown": 1, "6/2": 1}


def test_an_event_log_in_utc_beside_logs_in_another_zone(logs):
    metrics = pool(logs, [announce(0, 12, 2)], [put_on_hold(0)], [held(6 * 3600, 12, 2, form="%Y-%m-%d %H:%M:%SZ")])
    assert holds(metrics) == {"12/2": 1}


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("via condor_hold (by user alice)", "1/0"),
        ("disk maintenance (by user root)", "1/unknown"),
        ("The job attribute PeriodicHold expression 'x' evaluated to TRUE", "3/unknown"),
        ("The system macro SYSTEM_PERIODIC_HOLD expression 'x' evaluated to TRUE", "26/unknown"),
        ("Something else", "unknown/unknown"),
    ],
)
def test_codes_from_the_schedds_reasons(logs, reason, expected):
    assert holds(pool(logs, schedd=[line(0, f"Job 7.0 put on hold: {reason}")])) == {expected: 1}


def test_a_hold_in_6_4_has_no_code(logs):
    assert holds(pool(logs, [shadow(0, "Job 7.0 going into Hold state: why")])) == {"unknown/unknown": 1}


def test_a_missed_deferral_time(logs):
    assert holds(pool(logs, [exiting(0, 114)], [reaped(0, 114), put_on_hold(0)])) == {"20/0": 1}


def test_holds_with_no_end_of_run_between_them(logs):
    assert holds(pool(logs, [announce(0, 3, 1), announce(0, 3, 2), announce(0, 3, 2), announce(500, 3, 2)])) == {
        "3/1": 1,
        "3/2": 2,
    }


@pytest.mark.parametrize(
    ("code", "subcode", "reason", "fault"),
    [
        ("12", "28", "", "site"),
        ("12", "13", "failed to write to file /data/7/0/cluster7.proc0.subproc0.tmp/out: (errno 13)", "site"),
        ("12", "2", "reading from file /var/lib/condor/execute/dir_1/out: (errno 2)", "user"),
        ("13", "2", "reading from file /var/lib/condor/spool/7/0/cluster7.proc0.subproc0/in: (errno 2)", "user"),
        ("12", "122", "", "user"),
        ("6", "8", "", "user"),
        ("1", "28", "failed to write to file /var/lib/condor/spool/x", "user"),
        ("3", "28", "", "policy"),
        ("13", "256", "", "unknown"),
        ("13", "256", plugin("The requested URL returned error: 404"), "user"),
        ("13", "256", plugin("The requested URL returned error: 403", "http://h/timeout/503"), "user"),
        ("13", "256", plugin("The requested URL returned error: 503"), "site"),
        ("12", "256", plugin("Failed to connect to h port 80 after 0 ms: Could not connect to server"), "site"),
        ("13", "256", plugin("Connection timed out after 300 milliseconds"), "site"),
        ("13", "256", plugin("Aborted due to lack of progress"), "site"),
        ("13", "256", plugin("Could not resolve host: typo.example"), "unknown"),
        ("12", "1", "non-zero exit (1) from p. |Error: 404: not found ( URL file =  )|", "user"),
        ("13", "62", "", "site"),
    ],
)
def test_faults(code, subcode, reason, fault):
    assert fault_of(int(code), int(subcode), reason) == fault


def test_a_reused_shadow_gives_one_outcome_a_run(logs):
    reporting = "Reporting job exit reason 100 and attempting to fetch new job."
    metrics = pool(
        logs,
        [
            *(accepted(0), shadow(10, reporting), shadow(10, "Switching to new job 7.1")),
            *(accepted(10, "7.1"), shadow(40, reporting, "7.1"), exiting(40, 100, "?.?")),
        ],
        [line(at, f"Shadow pid 70 for job 7.{n} reports job exit reason 100.") for n, at in enumerate((10, 40))],
    )
    assert (metrics.by("shadow_exits_total", "status"), metrics("job_useful_seconds_total")) == ({"100": 2}, 40)


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        (102, {"removed": 9}),
        (108, {}),
        (113, {"removed": 9}),
        (107, {"eviction": 9}),
        (116, {"eviction": 9}),
        (119, {"exception": 9}),
    ],
)
def test_which_exits_are_evictions(logs, status, outcome):
    metrics = pool(logs, [accepted(0), shadow(9, "Job 7.0 is being evicted"), exiting(9, status)], [reaped(9, status)])
    assert (lost(metrics), metrics("job_evictions_total")) == (outcome, "eviction" in outcome)


@pytest.mark.parametrize(("transfers", "without_output"), [(0, 1), (1, 1), (2, 0)])
def test_whether_output_came_back(logs, transfers, without_output):
    metrics = pool(logs, [accepted(0), *[shadow(1, DONE)] * transfers, exiting(9, 107)])
    assert (metrics("job_evictions_total"), metrics("job_evictions_without_output_total")) == (1, without_output)


def test_evictions_in_the_event_log_alone(logs):
    evicted = [event(at, 4, "Job was evicted.", job=f"{at}.0") for at in (1, 2, 3)]
    metrics = pool(logs, events=[*evicted, held(3, 1, 0, job="1.0"), event(3, 9, "Job was aborted.", job="2.0")])
    assert metrics("job_evictions_total") == 1


def test_an_except_that_aborts_is_one_outcome(logs):
    fatal = shadow(30, 'ERROR "gone" at line 1 in file a.cpp')
    metrics = pool(logs, [accepted(0), fatal], [line(30, "Shadow pid 70 died with signal 6 (Aborted)")])
    assert (metrics("shadow_exits_total"), lost(metrics)) == (1, {"exception": 30})


@pytest.mark.parametrize("afterwards", [[], [accepted(31, pid=71)], [exiting(31, 108, pid=71)], [accepted(900, "8.0")]])
def test_a_killed_shadow_loses_its_run(logs, afterwards):
    metrics = pool(logs, [accepted(0), *afterwards], [line(30, "Shadow pid 70 died with signal 9 (Killed)")])
    assert (metrics("shadow_exits_total", status="signal"), lost(metrics)) == (1, {"exception": 30})


def test_a_reconnected_run_keeps_its_start(logs):
    texts = ("Trying to reconnect to disconnected job", "Reconnect FAILED: lease expired")
    metrics = pool(logs, [accepted(0), *(shadow(500, text, pid=71) for text in texts), exiting(10800, 116, pid=71)])
    assert (lost(metrics), metrics.by("job_evictions_total", "reason")) == ({"eviction": 10800}, {"ReconnectFailed": 1})
    assert (metrics("job_disconnects_total"), metrics.by("job_reconnects_total", "outcome")) == (1, {"failure": 1})
    buckets = [metrics("job_run_duration_seconds_bucket", outcome="eviction", le=le) for le in ("7200.0", "10800.0")]
    assert buckets == [0, 1]


def test_spooling_failures_count_once_each(logs):
    def failure(pid):
        yield line(0, f"(pid:{pid}) DoDownload: SCHEDD at 192.0.2.1 - |Error: receiving file /spool/x")
        yield line(0, f"(pid:{pid}) (cid:5) generalJobFilesWorkerThread(): failed to transfer files for job 7.0")
        yield line(0, "(pid:9) ERROR - Staging of job files failed!")

    metrics = pool(logs, schedd=[*failure(100), *failure(101), *failure(101)])
    assert metrics.by("transfer_failures_total", "daemon", "direction") == {"schedd/input": 3}


def test_each_starter_has_one_failure_whatever_its_child_logs(logs):
    for at in (0, 5):
        write(logs / "StarterLog.slot1", line(at, "** condor_starter (CONDOR_STARTER) STARTING UP"))
        write(
            logs / "StarterLog.slot1", line(at, "(pid:6) DoDownload: SHADOW at 192.0.2.1 failed to send: (errno 2) No")
        )
        write(
            logs / "StarterLog.slot1",
            line(at, "(pid:5) File transfer failed (status=0)."),
            line(at, "(pid:5) Failed to transfer files"),
        )
    assert scan(logs).by("transfer_failures_total", "daemon", "direction", "errno") == {"starter/input/2": 2}


def test_only_the_worst_execute_hosts_are_named_and_only_on_request(logs):
    runs = [(host, 4) for host in "aaabbc"] + [("a", 100), ("d", 100)]
    lines = [
        text
        for n, (host, status) in enumerate(runs)
        for text in (accepted(n, f"{n}.0", n, host), exiting(n, status, f"{n}.0", n))
    ]
    assert pool(logs, lines, execute_hosts=0)("execute_host_recent_runs") is None
    metrics = scan(logs, execute_hosts=2)
    assert metrics.by("execute_host_recent_failed_runs", "execute_host") == {"a": 3, "b": 2}
    assert metrics.by("execute_host_recent_runs", "execute_host") == {"a": 4, "b": 2}


@pytest.mark.parametrize("hours_off", [0, -6, 6])
def test_the_live_join_waits_for_the_other_log_even_in_the_wrong_zone(logs, live, hours_off):
    at = hours_off * 3600
    write(logs / "ShadowLog", accepted(at))
    write(logs / "SchedLog", line(at, "Starting"))
    live.poll()
    write(logs / "SchedLog", reaped(at + 2, 107), put_on_hold(at + 2))
    assert holds(live.poll()) == holds(live.poll(10)) == {}
    write(logs / "ShadowLog", shadow(at + 2, MISSING_INPUT), exiting(at + 2, 107))
    assert holds(live.poll()) == holds(live.settle()) == {"13/2": 1}
    assert live.poll().by("job_hold_source_info", "source") == {"schedd_and_shadow_logs": 1}


def test_catching_up_with_old_logs_between_two_lines_about_one_hold(logs, live):
    write(logs / "ShadowLog", accepted(0), announce(5, 3, 1), exiting(5, 112))
    live.poll(10 * 86400)
    write(logs / "SchedLog", reaped(5, 112), put_on_hold(5))
    metrics = live.settle()
    assert (holds(metrics), metrics("shadow_exits_total")) == ({"3/1": 1}, 1)


def test_old_joins_leave_the_checkpoint(logs, live):
    write(logs / "EventLog", *(held(100 * n, 3, 0, job=f"{n}.0", form="%F %T") for n in range(100)))
    assert live.poll(86400)("job_holds_total") == 100
    assert live.service._checkpoint.pipeline.runs.jobs == {}


def test_a_hold_that_the_schedd_logs_late_still_gets_its_code(logs, live):
    write(logs / "ShadowLog", accepted(0), shadow(1, MISSING_INPUT), exiting(1, 107))
    live.settle()
    write(logs / "SchedLog", reaped(1, 107), put_on_hold(1))
    metrics = live.settle()
    assert (holds(metrics), lost(metrics)) == ({"13/2": 1}, {"hold": 1})


def test_an_earlier_hold_does_not_claim_a_later_run_with_the_same_pid(logs):
    metrics = pool(logs, [accepted(0), announce(5, 3, 1), exiting(5, 112), accepted(60), exiting(90, 107)])
    assert lost(metrics) == {"hold": 5, "eviction": 30}


def test_a_log_that_grows_while_the_others_are_caught_up_with(logs, live):
    write(logs / "ShadowLog", accepted(0))
    write(logs / "SchedLog", reaped(500, 107), put_on_hold(500), line(900, "Later"))
    live.now += 10 * 86400
    live.start()
    assert live.service.poll(live.now)
    write(logs / "ShadowLog", shadow(500, MISSING_INPUT), exiting(500, 107))
    metrics = live.poll(0)
    assert (holds(metrics), lost(metrics)) == ({"13/2": 1}, {"hold": 500})


def test_a_checkpoint_on_eviction_loses_no_time(logs):
    metrics = pool(logs, [accepted(0), exiting(500, 101)], [reaped(500, 101)])
    assert (metrics("job_evictions_total"), metrics("job_lost_seconds_total")) == (1, 0)


def test_a_hold_by_command_comes_long_before_the_run_ends(logs):
    command = line(100, "Job 7.0 put on hold: via condor_hold (by user alice)")
    metrics = pool(logs, [accepted(0), exiting(400, 102)], [command, reaped(400, 102)])
    assert (holds(metrics), lost(metrics)) == ({"1/0": 1}, {"hold": 400})


def test_holds_with_different_codes_are_two_holds(logs):
    assert holds(pool(logs, [announce(0, 3, 1)], events=[held(30, 34, 102)])) == {"3/1": 1, "34/102": 1}


def test_an_inferred_failure_to_write_to_the_spool_is_the_sites(logs):
    error = (
        "DoDownload: SHADOW at x failed to write to file /s/cluster7.proc0.subproc0.tmp/a: (errno 13) Permission denied"
    )
    metrics = pool(logs, [accepted(0), shadow(9, error), exiting(9, 107)], [reaped(9, 107), put_on_hold(9)])
    assert metrics.by("job_holds_total", "code", "subcode", "fault") == {"12/13/site": 1}


def test_a_log_that_is_half_a_day_late_counts_nothing_again(logs, live):
    write(logs / "SchedLog", line(0, "Starting"))
    write(logs / "ShadowLog", accepted(0), announce(5, 3, 1), exiting(5, 112))
    live.poll(10)
    write(logs / "ShadowLog", announce(600, 3, 2, job="8.0", pid=80), exiting(600, 112, "8.0", 80))
    live.poll(600)
    live.poll(12 * 3600)
    live.settle()
    write(logs / "SchedLog", reaped(5, 112), put_on_hold(5))
    metrics = live.settle()
    assert (holds(metrics), metrics("shadow_exits_total")) == ({"3/1": 1, "3/2": 1}, 2)


@pytest.mark.parametrize(("sent", "without_output"), [(0, 1), (50, 0)])
def test_the_event_log_shows_that_output_came_back(logs, sent, without_output):
    evicted = event(9, 4, "Job was evicted.", f"{sent}  -  Run Bytes Sent By Job")
    metrics = pool(logs, [accepted(0), shadow(1, DONE), exiting(9, 107)], [reaped(9, 107)], [evicted])
    assert metrics("job_evictions_without_output_total") == without_output
