import os

import pytest

from support import T0, died, line, restarting, scan, started, write

BANNER = "** condor_master (CONDOR_MASTER) STARTING UP"
EXIT = "**** condor_master (condor_MASTER) pid 1 EXITING WITH STATUS 0"
LOOP = [
    started(0, 1),
    died(2, 1),
    restarting(2),
    started(12, 2),
    died(14, 2),
    restarting(14, 11),
    started(25, 3),
    died(27, 3),
]


def master(logs, *lines):
    write(logs / "MasterLog", *lines)
    return scan(logs)


@pytest.mark.parametrize(
    ("how", "exception"),
    [
        ("died due to signal 11", "SIGSEGV"),
        ("died due to signal 6 (Aborted)", "SIGABRT"),
        ("died due to exception STACK_OVERFLOW", "STACK_OVERFLOW"),
        ("died due to exception -1073741819 ACCESS_VIOLATION", "ACCESS_VIOLATION"),
        ("died due to exception -1073740791 The system detected an overrun", "STACK_BUFFER_OVERRUN"),
        ("died due to exception -529697949 ", "EXCEPTION_E06D7363"),
        ("died due to exception The thread tried something.", "UNKNOWN_EXCEPTION"),
        ("exited with status 4", "EXCEPT"),
        ("exited with status 44", "DPRINTF_ERROR"),
        ("exited with status 1", "EXIT_1"),
        ("was killed because it was no longer responding", "NOT_RESPONDING"),
    ],
)
def test_exceptions(logs, how, exception):
    metrics = master(logs, started(0, 5), died(9, 5, how), restarting(9))
    assert metrics.by("daemon_crashes_total", "daemon", "exception") == {f"schedd/{exception}": 1}
    assert metrics.by("daemon_restarts_total", "daemon", "exception") == {f"schedd/{exception}": 1}


@pytest.mark.parametrize(
    ("request_line", "how"),
    [
        ("Reconfiguring all managed daemons.", "exited with status 0"),
        ("Reconfiguring all managed daemons.", "exited with status 99 (daemon will not restart automatically)"),
        ("Sent SIGTERM to SCHEDD (pid 5)", "exited with status 1"),
        ("Sent SIGQUIT to SCHEDD (pid 5)", "died due to signal 9 (Killed)"),
        ("/usr/sbin/condor_schedd was modified, killing /usr/sbin/condor_schedd.", "died due to signal 15"),
        ("Got SIGTERM. Performing graceful shutdown.", "died due to signal 15"),
    ],
)
def test_stops_that_are_no_crash(logs, request_line, how):
    metrics = master(logs, started(0, 5), line(8, request_line), died(9, 5, how))
    assert metrics("daemon_crashes_total") is None
    assert metrics("daemon_up", daemon="schedd") == metrics("daemon_expected_up", daemon="schedd") == 0


def test_a_request_covers_only_the_process_it_was_sent_to(logs):
    metrics = master(
        logs, started(0, 5), line(1, "Sent SIGTERM to SCHEDD (pid 5)"), died(2, 5), started(3, 6), died(4, 6)
    )
    assert metrics("daemon_crashes_total") == 1


def test_time_down_keeps_the_streak_and_300_seconds_up_end_it(logs, live):
    write(logs / "MasterLog", *LOOP, restarting(27, 3600))
    assert live.poll(3000)("daemon_consecutive_crashes") == 3
    live.kill()
    write(logs / "MasterLog", started(3001, 4))
    waiting, recovered = live.poll(300), live.poll(1)
    assert (waiting("daemon_consecutive_crashes"), waiting("daemon_restart_backoff_seconds")) == (3, 3600)
    assert (recovered("daemon_consecutive_crashes"), recovered("daemon_restart_backoff_seconds")) == (0, 0)
    assert recovered("daemon_crash_cause_timestamp_seconds") is None
    write(logs / "MasterLog", died(3400, 4))
    assert live.poll(100)("daemon_consecutive_crashes") == 1


def test_the_cause_stays_fixed_during_a_loop(logs):
    metrics = master(logs, *LOOP, started(40, 4), died(41, 4, "exited with status 4"))
    assert metrics.by("daemon_crash_cause_timestamp_seconds", "exception") == {"SIGSEGV": T0 + 41}


@pytest.mark.parametrize("stop", [EXIT, "Canceling timer to re-start SCHEDD"])
def test_stopping_a_looping_daemon_is_seen_until_its_next_crash(logs, stop):
    assert master(logs, *LOOP, line(30, stop))("daemon_last_exit_requested") == 1
    assert master(logs, started(50, 4), died(51, 4))("daemon_last_exit_requested") == 0


def test_a_daemon_is_known_by_its_name_and_not_its_program(logs):
    view = "/usr/sbin/condor_collector"
    metrics = master(
        logs,
        *(started(0, 1, view), started(0, 2, view)),
        *(died(5, 2, name="VIEW_SERVER"), restarting(5, path=view), started(15, 3, view)),
    )
    assert metrics.by("daemon_restarts_total", "daemon") == {"view_server": 1}
    assert metrics.by("daemon_up", "daemon") == {"master": 1, "collector": 1, "view_server": 1}


@pytest.mark.parametrize(
    "path", [r"C:\Program Files\HTCondor - new\bin\Condor_Schedd.exe", "/opt/c/condor_schedd -f -l /var/log"]
)
def test_a_daemons_name_in_an_awkward_path(logs, path):
    assert master(logs, started(0, 1, path)).by("daemon_up", "daemon") == {"master": 1, "schedd": 1}


def test_a_new_master_forgets_the_old_ones_children_but_a_second_one_does_not(logs):
    metrics = master(logs, line(0, BANNER), started(0, 1), line(50, BANNER))
    assert metrics("daemon_up", daemon="schedd") == 1
    metrics = master(logs, started(51, 2, "/usr/sbin/condor_startd"))
    assert metrics.by("daemon_up", "daemon") == {"master": 1, "startd": 1}


def test_a_daemon_that_cannot_start_is_down(logs):
    metrics = master(logs, line(0, "/usr/sbin/condor_schedd: Cannot execute (errno=2, No such file)"), restarting(0))
    assert (metrics("daemon_up", daemon="schedd"), metrics("daemon_expected_up", daemon="schedd")) == (0, 1)
    assert metrics.by("daemon_restarts_total", "exception") == {"START_FAILED": 1}


def test_the_heartbeat_is_the_touch_and_needs_no_new_line(logs, live):
    write(logs / "MasterLog", started(0, 1))
    first = live.poll()("master_heartbeat_timestamp_seconds")
    os.utime(logs / "MasterLog", (0, first + 60))
    assert live.poll()("master_heartbeat_timestamp_seconds") == pytest.approx(first + 60, abs=0.01)


def test_an_empty_master_log_says_nothing_about_the_master(logs):
    assert master(logs, "")("daemon_up") is None


def test_the_newest_version_of_each_daemon(logs):
    for name, at, version in (
        ("StarterLog.slot1", 9, "24.0.1"),
        ("StarterLog.slot2", 0, "23.0.9"),
        ("StartLog", 0, "9.0.17"),
    ):
        write(
            logs / name,
            line(at, f"** $CondorVersion: {version} date $"),
            line(at, "** $CondorPlatform: X86_64-Rocky_9.4 $"),
        )
    found = scan(logs).by("daemon_build_info", "daemon", "version", "platform")
    assert found == {"starter/24.0.1/X86_64-Rocky_9.4": 1, "startd/9.0.17/X86_64-Rocky_9.4": 1}


def test_negotiation_cycles(logs):
    start, finish = (f"---------- {word} Negotiation Cycle ----------" for word in ("Started", "Finished"))
    write(logs / "NegotiatorLog", line(0, start), line(60, start), line(67, finish), line(120, start))
    metrics = scan(logs)
    assert metrics("negotiator_last_cycle_duration_seconds") == 7
    assert metrics("negotiator_last_cycle_timestamp_seconds") == T0 + 67


GONE = "Our parent process (pid 9) went away; shutting down fast"
RUNNING = [line(0, BANNER), line(0, "** PID = 9"), started(0, 15)]
TIMEOUT = "condor_read(): timeout reading 5 bytes from schedd {}."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("SchedLog", line(50, GONE)),
        ("CollectorLog", line(50, GONE)),
        (
            "MasterLog",
            line(50, 'ERROR "PREEN_INTERVAL in the condor configuration is too low" at line 1 in file m.cpp'),
        ),
        ("MasterLog", line(50, "Sent SIGKILL to SCHEDD (pid 15) and all its children.")),
        ("MasterLog", line(50, EXIT.replace("STATUS 0", "STATUS 1"))),
        ("MasterLog", f"Stack dump for process 9 at timestamp {T0 + 50} (1 frames)\n"),
    ],
)
def test_a_dead_master_takes_its_daemons_down_until_the_next_one(name, text, logs):
    write(logs / "MasterLog", *RUNNING)
    write(logs / name, text)
    metrics = scan(logs)
    assert (metrics("daemon_up"), metrics.by("daemon_expected_up", "daemon")) == (0, {"master": 1, "schedd": 1})
    assert metrics.by("host_role_info", "role") == {"access_point": 1}
    metrics = master(logs, line(60, BANNER), line(60, "** PID = 9"), started(60, 16))
    assert metrics.by("daemon_up", "daemon") == {"master": 1, "schedd": 1}


@pytest.mark.parametrize(
    "lines",
    [
        [line(9, BANNER), line(9, "** PID = 70"), line(9, 'ERROR "Can\'t get lock on "/l"" at line 1 in file m.cpp')],
        [line(9, "Sent SIGQUIT to SCHEDD (pid 15)"), line(99, "Sent SIGKILL to SCHEDD (pid 15) and all its children.")],
    ],
)
def test_what_is_not_the_masters_death(lines, logs):
    assert master(logs, *RUNNING, *lines)("daemon_up", daemon="master") == 1


def test_an_orphan_of_the_last_master_says_nothing_of_this_one(logs):
    write(logs / "CollectorLog", line(100, GONE))
    metrics = master(logs, *RUNNING, line(30, BANNER), line(30, "** PID = 70"), started(30, 71))
    assert metrics.by("daemon_up", "daemon") == {"master": 1, "schedd": 1}


def test_an_orphan_with_a_date_in_the_future_does_not_outlast_the_next_master(logs, live):
    write(logs / "MasterLog", *RUNNING)
    write(logs / "SchedLog", line(5 * 86400, GONE))
    assert live.poll(10)("daemon_up") == 0
    write(logs / "MasterLog", line(20, BANNER), line(20, "** PID = 9"), started(20, 16))
    assert live.poll(20)("daemon_up") == 2


def test_roles_outlast_a_shutdown_but_not_a_master_that_runs_other_daemons(logs):
    write(logs / "StartLog", line(0, "left over"))
    assert master(logs, *RUNNING, line(9, EXIT)).by("host_role_info", "role") == {"access_point": 1}
    metrics = master(logs, line(20, BANNER), started(20, 1, "/usr/sbin/condor_negotiator"))
    assert metrics.by("host_role_info", "role") == {"central_manager": 1}


def test_roles_come_from_live_logs_when_the_masters_start_has_rotated_away(logs):
    write(logs / "SchedLog", line(0, "left over"))
    write(logs / "StartLog", line(90_000, "slot1: Changing activity: Idle -> Busy"))
    assert master(logs, line(90_001, "Preen pid is 7")).by("host_role_info", "role") == {"execute_node": 1}


def frozen(live, **touched):
    """The heartbeat is a file's ctime, which a test cannot set."""
    live.poll()
    live.service._intake.touched = lambda: {log: T0 + at for log, at in touched.items()}
    return live.poll().by("daemon_unresponsive", "daemon")


def test_a_daemon_that_no_longer_touches_its_log_is_frozen(logs, live):
    write(logs / "MasterLog", *RUNNING)
    write(logs / "SchedLog", line(1, "hello"))
    live.poll(600)
    assert frozen(live, master=600, schedd=541) == {}
    assert frozen(live, master=600, schedd=420) == {"schedd": 1}
    assert [finding["kind"] for finding in live.findings()] == ["daemon_frozen"]
    assert live.poll()("daemon_heartbeat_timestamp_seconds", daemon="schedd") == T0 + 420
    assert frozen(live, master=430, schedd=420) == {}
    write(logs / "MasterLog", died(601, 15), started(602, 16))
    assert frozen(live, master=900, schedd=420) == {}


def test_a_log_on_a_file_server_with_a_slow_clock_shows_life_by_moving(logs, live):
    write(logs / "MasterLog", *RUNNING)
    write(logs / "SchedLog", line(1, "hello"))
    live.poll(100)
    for _ in range(12):
        live.poll(28)
        assert frozen(live, master=live.now - T0, schedd=live.now - T0 - 600) == {}
    stopped_at = live.now - T0 - 602
    live.poll(200)
    assert frozen(live, master=live.now - T0, schedd=stopped_at) == {"schedd": 1}


@pytest.mark.parametrize(("host", "expected"), [("192.0.2.1", {"schedd": 1}), ("192.0.2.99", {})])
def test_timeouts_show_a_frozen_schedd_only_if_it_is_this_hosts(host, expected, logs):
    write(logs / "MasterLog", *RUNNING, line(0, "DaemonCore: command socket at <192.0.2.1:9618?sock=master_9>"))
    write(logs / "SchedLog", line(1, "hello"))
    for at in (70, 100, 130):
        failed = f"    Failed to send NEGOTIATE command to alice@example.org (<{host}:9618?sock=schedd_9>)"
        write(logs / "NegotiatorLog", line(at, TIMEOUT.format("alice@example.org")), line(at, failed))
    assert scan(logs).by("daemon_unresponsive", "daemon") == expected
    write(logs / "SchedLog", line(140, "back again"))
    assert scan(logs)("daemon_unresponsive") == 0
