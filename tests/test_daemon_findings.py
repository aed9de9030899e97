"""What a report says of daemons, execute nodes and DAGs."""

import json
import re

import msgspec
import pytest

from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.error_messages import ERROR_RULES
from htcondor_exporter.reports import plain, report
from htcondor_exporter.trackers.errors import shape
from support import T0, died, event, incidents_in, line, replayed, restarting, scan, shadow, started, unpack, write

HOUR, DAY = 3600, 86400
BANNER = "** condor_master (CONDOR_MASTER) STARTING UP"
FILES = {"master": "MasterLog", "schedd": "SchedLog", "shadow": "ShadowLog", "startd": "StartLog"}
FILES |= {"starter": "StarterLog.slot1", "negotiator": "NegotiatorLog", "shared_port": "SharedPortLog"}
FILES |= {"dagman": "flow.dag.dagman.out", "job_router": "JobRouterLog", "collector": "CollectorLog"}
FILES |= {"other": "LibrarianLog"}
COLLECTOR_FAILS = "ERROR: SECMAN:2003:TCP connection to collector cm.example.org:9618 failed."
UPDATE_FAILS = "Failed to start non-blocking update to <192.0.2.1:9618>."


def explain(folder, last=None, **options):
    with replayed(folder) as (replay, history):
        pipeline, now = replay.pipeline, replay.pipeline.newest
        since = now - last if last else 0
        return report.build(pipeline.state, pipeline.snapshot(now), history, None, now, since, None, **options)


def kinds(folder, **options):
    return [(finding.kind, finding.severity) for finding in explain(folder, **options).findings]


def words(finding):
    return " ".join((finding.title, finding.summary, finding.likely, finding.advice))


def log(folder, name, *entries):
    write(folder / name, *(entry if isinstance(entry, str) else line(*entry) for entry in entries))


def healthy_master(folder, *more):
    log(folder, "MasterLog", (0, BANNER), (0, "** PID = 9"), started(0, 15), *more)
    log(folder, "SchedLog", (1, "(pid:15) ** condor_schedd (CONDOR_SCHEDD) STARTING UP"))


def known_errors():
    for rule in ERROR_RULES:
        found = rule.build(ev.Origin(0, ""), *re.match(rule.pattern, rule.sample + "\n").groups())
        if isinstance(found, ev.KnownError):
            yield found.kind, (rule.logs or ("schedd",))[0], rule.sample


SAMPLES = {kind: (daemon, sample) for kind, daemon, sample in reversed(list(known_errors()))}
SAMPLES["disk_full"] = ("shadow", "ReliSock::get_file: write() returned -1: No space left on device (errno=28)")
SAMPLES["peer_timeout"] = ("schedd", "condor_read(): timeout reading 5 bytes from collector at <192.0.2.1:9618>.")


@pytest.mark.parametrize("kind", sorted(SAMPLES))
def test_every_kind_of_error_is_counted_and_has_a_finding_in_the_catalogues_words(kind, logs):
    fault, (daemon, sample) = FAULTS[kind], SAMPLES[kind]
    log(logs, FILES[daemon], *((10 * n, sample) for n in range(100)))
    [finding] = explain(logs).findings
    assert (finding.kind, finding.severity, finding.count) == (kind, fault.severity, 100)
    assert fault.impact in finding.summary
    assert "{" not in finding.title
    assert scan(logs).by("recent_log_errors", "daemon", "kind") == {f"{daemon}/{kind}": 100}


def test_every_cause_is_a_kind_of_fault():
    assert {cause for fault in FAULTS.values() for cause in fault.causes} - set(FAULTS) == set()


@pytest.mark.parametrize(
    ("drill", "kind", "said"),
    [
        ("config-typo", "master_died", "The master began to re-read its configuration, and logged nothing more"),
        ("frozen-schedd", "daemon_frozen", "The schedd has not exited, but it has not written to SchedLog for 7 min"),
        ("bad-start", "bad_config", "condor_config_val -verbose START"),
    ],
)
def test_one_incident_is_one_finding(drill, kind, said, tmp_path):
    [finding] = explain(unpack(drill, tmp_path)).findings
    assert (finding.kind, finding.severity) == (kind, FAULTS[kind].severity)
    assert said in words(finding)


@pytest.mark.parametrize("drill", ["maintenance", "black-hole", "access-point-disk-full"])
def test_healthy_daemons_leave_no_finding_and_nothing_over(drill, tmp_path):
    folder = unpack(drill, tmp_path)
    ours = set(SAMPLES) - {"command_not_found"} | {"unknown_error", "crash", "daemon_frozen", "master_died"}
    for host in [folder] if drill == "maintenance" else sorted(tmp_path.glob("nodes/*")):
        made = explain(host)
        assert ({finding.kind for finding in made.findings} & ours, made.notes) == (set(), [])


# Errors that are known


def test_the_lines_of_one_failure_count_once_and_name_the_collector(logs):
    log(logs, "StartLog", *((at, text) for at in (0, 300, 600) for text in (COLLECTOR_FAILS, UPDATE_FAILS)))
    [finding] = explain(logs).findings
    assert (finding.severity, finding.count) == ("warning", 3)
    assert "for the collector cm.example.org." in finding.summary
    assert scan(logs)("log_error_streak_seconds", kind="collector_unreachable") == 600


def test_a_collector_that_restarted_is_no_fault(logs):
    log(logs, "StartLog", (0, "ERROR: SECMAN:2004:Server rejected our session id"), (0, UPDATE_FAILS))
    assert kinds(logs) == []
    log(
        logs,
        "StartLog",
        (100, COLLECTOR_FAILS),
        (160, COLLECTOR_FAILS),
        (1000, "slot1: Changing activity: Idle -> Busy"),
    )
    assert kinds(logs) == [("collector_unreachable", "info")]
    assert scan(logs)("log_error_streak_seconds") is None


def test_failures_to_reach_a_daemon_that_is_stopped_on_purpose_are_no_fault(logs):
    healthy_master(logs, died(100, 15, "exited with status 0"), started(1000, 16))
    skipped = "  Error: Ignoring submitter for this cycle"
    log(logs, "NegotiatorLog", *((at, skipped) for at in range(100, 1010, 60)))
    assert kinds(logs) == []
    log(logs, "NegotiatorLog", (1100, skipped))
    assert kinds(logs) == [("submitter_skipped", "warning")]


def test_a_daemon_killed_for_hanging_is_one_finding(logs):
    hung = "ERROR: Child pid 1 appears hung! Killing it hard."
    log(logs, "MasterLog", started(0, 1), (HOUR, hung), died(HOUR, 1, "was killed because it was no longer responding"))
    assert kinds(logs) == [("crash", "warning")]


def test_a_crash_of_another_daemon_does_not_account_for_a_lost_collector(logs):
    log(logs, "MasterLog", started(0, 1), died(5, 1), (6, COLLECTOR_FAILS), started(15, 2))
    assert sorted(kinds(logs)) == [("collector_unreachable", "warning"), ("crash", "warning")]


def test_a_plugins_failure_has_its_url_and_status(logs):
    for at, host, status in ((0, "origin", 503), (9, "origin", 503), (18, "origin", 503), (27, "cache", 404)):
        error = f"|Error: The requested URL returned error: {status} ( URL file = http://{host}.example.org/f?t=1 )|"
        log(
            logs,
            "StarterLog.slot1",
            (at, "FILETRANSFER: plugin /usr/libexec/curl_plugin: exit_code 1 exit_by_signal: 0 exit_signal: 0"),
            (at, f"FILETRANSFER: Multiple file download failed: FILETRANSFER:1:non-zero exit (1) from curl. {error}"),
        )
    server, user = explain(logs).findings
    assert (server.severity, server.culprits) == ("warning", [("endpoint", "origin.example.org", 3)])
    assert 'URL http://origin.example.org/f: "The requested URL returned error: 503"' in server.summary
    assert (user.severity, user.count) == ("info", 1)
    assert scan(logs)("log_errors_total") == 4


@pytest.mark.parametrize(
    ("daemon", "message", "full"),
    [
        ("starter", "couldn't create dir /execute/dir_7: {}", True),
        ("starter", "DoDownload: STARTER at 192.0.2.7 - |Error: writing to file /execute/in: (errno 28) {}", True),
        ("shadow", "DoDownload: SHADOW at 192.0.2.1 failed to write to file /spool/out: (errno 28) {}", True),
        ("shadow", "get_file(): Failed to open file /data/out, errno = 28: {}.", True),
        ("startd", "ERROR: could not write /var/log/condor/.startd_address.new: {} (28)", True),
        ("schedd", 'ERROR "write to /spool/job_queue.log failed, errno = 28" at line 9 in file a/classad_log.h', True),
        ("shadow", "DoUpload: SHADOW at 192.0.2.1 failed to send file(s); STARTER at 192.0.2.7: (errno 28) {}", False),
        ("shadow", 'ERROR "Error from slot1@ep1: couldn\'t create dir /e: {}" at line 5 in file a.cpp', False),
        ("shadow", "Job 7.0 going into Hold state (code 13,28): writing to file /e/in: (errno 28) {}", False),
    ],
)
def test_a_disk_is_full_only_on_the_host_that_has_it(daemon, message, full, logs):
    log(logs, FILES[daemon], (0, message.format("No space left on device")))
    assert scan(logs).by("log_errors_total", "kind").get("disk_full") == (1 if full else None)


@pytest.mark.parametrize(("line_before", "spooling"), [("DoUpload", None), ("DoDownload", 1)])
def test_a_failed_fetch_is_not_a_spooling_fault(line_before, spooling, logs):
    failure = f"(pid:352) {line_before}: SCHEDD at 192.0.2.1 failed to move a file: (errno 13) Permission denied"
    log(logs, "SchedLog", (0, failure), (0, "(pid:15) ERROR - Staging of job files failed!"))
    assert scan(logs)("log_errors_total", kind="spooling") == spooling


def test_a_bad_setting_lasts_until_a_reload_without_it(logs):
    reload = "Got SIGHUP.  Re-reading config files."
    log(logs, "StartLog", (0, reload), (0, "Invalid expression START: '(a'"), (3 * DAY, "Swap space: 0"))
    assert scan(logs).by("daemon_bad_setting_info", "daemon", "setting") == {"startd/START": 1}
    assert kinds(logs, last=HOUR) == [("bad_config", "warning")]
    log(logs, "StartLog", (3 * DAY + 1, reload))
    assert scan(logs)("daemon_bad_setting_info") is None
    [incident] = incidents_in(logs)
    assert (incident.ended, incident.end_reason, incident.advice) == (T0 + 3 * DAY + 1, "recovered", "")


def test_unknown_lines_that_come_only_with_a_known_error_are_part_of_it(logs):
    skipped = ("CronJobParams: No path found for job 'b'; skipping", "Failed to initialize job 'b'; skipping")
    log(logs, "StartLog", *((0, text) for text in skipped), (50, "Failed to frobnicate"))
    made = explain(logs)
    assert [len(finding.evidence) for finding in made.findings] == [2]
    assert ["frobnicate" in note for note in made.notes] == [True]


def test_a_grid_resource_is_down_until_it_is_up(logs):
    resource = "GridResource: condor ce1.example.org ce1.example.org:9619"
    log(
        logs,
        "EventLog",
        *(event(at, 26, "Detected Down Grid Resource", resource, form="%Y-%m-%d %H:%M:%S") for at in (0, 1)),
    )
    log(logs, "GridmanagerLog.alice", (1, "[77] resource ce1.example.org is still down"))
    [finding] = explain(logs).findings
    assert (finding.title, finding.count) == ("The grid resource ce1.example.org is down", 1)
    assert set(scan(logs).by("grid_resource_down_timestamp_seconds", "resource")) == {"ce1.example.org"}
    log(logs, "GridmanagerLog.alice", (900, "[77] resource ce1.example.org is now up"))
    assert scan(logs)("grid_resource_down_timestamp_seconds") is None


# Errors that are not


def test_200_of_an_unknown_error_are_one_finding(logs):
    healthy_master(logs)
    message = "(pid:15) ERROR: widget {0} of user u{0} at <192.0.2.{0}:9618> broke in /tmp/x{0} ('{1}')"
    log(logs, "SchedLog", *((n, message.format(n, "ab" * (n % 7))) for n in range(200)))
    [finding] = explain(logs).findings
    assert (finding.kind, finding.severity, finding.count) == ("unknown_error", "warning", 200)
    assert "ERROR: widget 199 of user" in finding.summary
    assert scan(logs)("log_errors_total", kind="other") == 200


def test_shapes_differ_by_their_words_alone():
    assert shape("Failed to stat /a/b for user alice (errno=2)") == shape(
        "Failed to stat C:\\c for user bob (errno=13)"
    )
    assert shape("Failed to stat /a/b") != shape("Failed to lock /a/b")


def test_a_flood_of_different_errors_is_bounded_and_leaves_the_one_that_repeats(logs, live):
    def word(number):
        return "".join(chr(97 + int(digit)) for digit in str(number))

    log(logs, "SchedLog", *((n, f"ERROR: {word(n) if n % 10 else 'the same'} thing") for n in range(2000)))
    live.poll(2000)
    assert len(msgspec.json.encode(live.service.published.tracked().incidents)) < 30_000
    assert [finding["count"] for finding in live.findings()] == [200]


# The verdict


def test_nothing_is_wrong_only_if_nothing_is_left_over_or_unseen(logs):
    healthy_master(logs)
    assert (explain(logs).verdict, explain(logs).tone) == ("Nothing is wrong in the 4 lines read.", "good")
    log(logs, "SchedLog", (2, "ERROR: no idea"))
    made = explain(logs)
    assert made.verdict == "No known fault was found in the 5 lines read. 1 error line was not understood."
    assert made.notes == ['The schedd logged an error that is not known, once at SchedLog:2: "ERROR: no idea".']
    (logs / "SchedLog").unlink()
    assert explain(logs).verdict.endswith("Not checked: the job queue (no SchedLog).")


def test_the_verdict_without_a_master_log(logs):
    log(logs, "ShadowLog", shadow(0, "Initializing a VANILLA shadow for job 7.0"))
    assert plain.as_text(explain(logs)) == (
        "No known fault was found in the 1 line read. Not checked: whether the daemons are up (no MasterLog).\n"
        "\nChecked: the shadow log.\n"
    )


def test_the_verdict_says_what_is_stopped(logs):
    healthy_master(logs, (5, "Sent SIGTERM to SCHEDD (pid 15)"), died(6, 15, "exited with status 0"))
    assert explain(logs).verdict.endswith("lines read. The schedd is stopped.")
    log(logs, "MasterLog", (9, "**** condor_master (condor_MASTER) pid 9 EXITING WITH STATUS 0"))
    assert explain(logs).verdict.endswith("lines read. HTCondor is stopped on this host.")
    assert explain(logs).tone == "warning"


def test_without_user_names_no_log_text_is_left(logs):
    for daemon, sample in SAMPLES.values():
        log(logs, FILES[daemon], *((n * 10, f"{sample} alice") for n in range(10)))
    log(logs, "SchedLog", (200, "ERROR: alice broke it"), *((300, "ERROR: alice again") for _ in range(5)))
    log(logs, "SchedLog", (400, 'ERROR "no account for alice" at line 1 in file a.cpp'))
    log(logs, "MasterLog", started(399, 1), died(400, 1, "exited with status 4"))
    log(logs, "alice.dag.dagman.out", (0, "Node alice job proc (6.0.0) failed with status 3."), (0, "Aborting DAG..."))
    assert plain.as_json(explain(logs)).count("alice") > 20
    made = explain(logs, user_names=False)
    assert "alice" not in plain.as_json(made)
    assert len(made.findings) == len(explain(logs).findings) > 20


# Crashes


def crash_loop(folder, start, how, pid):
    for n in range(3):
        log(folder, "MasterLog", started(start + 20 * n, pid + n), died(start + 20 * n + 2, pid + n, how))


def test_a_loop_takes_its_start_cause_and_advice_from_its_own_crashes(logs):
    for n in range(4):
        log(logs, "MasterLog", started(n * HOUR, n + 1), died(n * HOUR + 900, n + 1, "died due to signal 9"))
    log(logs, "MasterLog", started(3 * HOUR + 910, 5), died(5 * HOUR - 10, 5, "exited with status 0"))
    crash_loop(logs, 5 * HOUR, "exited with status 4", 10)
    log(logs, "SchedLog", (100, '(pid:77) ERROR "old news" at line 1 in file old.cpp'))
    fatal = 'ERROR "Invalid expression for MAX_JOBS_RUNNING (x) in condor configuration." at line 2 in file config.cpp'
    log(logs, "SchedLog", *((5 * HOUR + 20 * n + 1, f"(pid:{10 + n}) {fatal}") for n in range(3)))
    loop, *lone, old = sorted(
        explain(logs).findings, key=lambda finding: (finding.kind == "fatal_error", -finding.first)
    )
    assert (loop.kind, loop.severity, loop.count, loop.first) == ("crash_loop", "critical", 3, T0 + 5 * HOUR + 2)
    assert "condor_config_val -verbose MAX_JOBS_RUNNING" in loop.advice
    assert not re.search("SIGKILL|memory|old", words(loop))
    assert ({each.kind for each in lone}, sum(each.count for each in lone), old.kind) == ({"crash"}, 4, "fatal_error")
    assert all("SIGKILL" in each.summary and "out-of-memory" in each.advice for each in lone)


def test_only_the_latest_loop_is_still_going_on(logs):
    crash_loop(logs, 0, "died due to signal 9", 1)
    log(logs, "MasterLog", started(100, 7), died(HOUR, 7))
    crash_loop(logs, HOUR + 10, "died due to signal 11", 10)
    found = [(incident.title, incident.state, incident.count) for incident in incidents_in(logs)]
    assert found == [("The schedd is crash-looping", "open", 4), ("The schedd crash-looped", "over", 3)]


def test_lone_crashes_are_incidents_of_their_own_until_they_keep_coming(logs):
    times = [DAY, 4 * DAY, *(7 * DAY - 3 * HOUR + 600 * n for n in range(5))]
    for pid, at in enumerate(times, 1):
        log(logs, "MasterLog", started(at - 400, pid), died(at, pid, "died due to signal 9"))
    log(logs, "MasterLog", started(7 * DAY - 400, 99), died(7 * DAY, 99))
    found = sorted(incidents_in(logs), key=lambda incident: incident.began)
    assert [each.count for each in found] == [1, 1, 1, 1, 3, 1]
    assert [each.previous for each in found[1:]] == [each.id for each in found[:-1]]
    latest = explain(logs, HOUR).findings[0]
    assert latest.summary.startswith("The schedd died once of SIGSEGV")
    assert [evidence.number for evidence in latest.evidence] == [16]


def test_a_daemon_that_is_still_down_shows_in_every_window(logs):
    log(logs, "MasterLog", started(0, 1), died(5, 1), restarting(5, 3600), (2 * HOUR, "Preen pid is 7"))
    assert kinds(logs) == kinds(logs, last=HOUR) == [("crash", "critical")]
    assert [(each.state, each.alert) for each in incidents_in(logs)] == [("open", "HTCondorDaemonDown")]


def test_a_fatal_error_is_told_with_the_error_just_before_it(logs):
    log(logs, "SchedLog", (0, "ERROR: long ago"), (600, "(pid:5) Failed to open /srv/queue: Permission denied"))
    log(logs, "SchedLog", (600, '(pid:5) ERROR "Failed to initialize job queue log!" at line 1 in file qmgmt.cpp'))
    made = explain(logs)
    [finding] = made.findings
    assert 'Just before, it logged "Failed to open /srv/queue: Permission denied".' in finding.summary
    assert (made.not_understood, "long ago" in words(finding)) == (1, False)


def test_a_fatal_error_is_not_quoted_as_its_own_cause(logs):
    log(logs, "SchedLog", (0, 'ERROR "write to /spool/q failed, errno = 28" at line 9 in file a/classad_log.h'))
    [finding] = explain(logs).findings
    assert "Just before" not in words(finding)


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("failed to open log /q, errno = 24", "MAX_FILE_DESCRIPTORS"),
        ("failed to open log /q, errno = 13", "each folder above it"),
        ("failed to open log /q, errno = 130", "Fix what the message names"),
        ("Failed to start local listener (USE_SHARED_PORT=true)", "DAEMON_SOCKET_DIR"),
    ],
)
def test_a_fatal_error_has_advice_for_its_cause(message, advice, logs):
    log(logs, "SchedLog", (0, f'ERROR "{message}" at line 9 in file a.cpp'))
    [finding] = explain(logs).findings
    assert advice in finding.advice


def test_accounts_that_cannot_be_looked_up_are_one_finding(logs):
    log(
        logs, "SchedLog", *((at, f"Failed in init_user_ids({user},)") for at, user in enumerate(["al", "bo", "cy"] * 5))
    )
    assert kinds(logs) == [("job_account", "warning")]


def test_the_folder_that_the_procd_lacks_is_named(logs):
    missing = "error opening watchdog pipe /run/condor/procd_pipe.watchdog: No such file or directory (2)"
    log(
        logs, "MasterLog", (0, BANNER), (0, missing), (0, 'ERROR "unable to restart the ProcD" at line 1 in file a.cpp')
    )
    [finding] = explain(logs).findings
    assert (finding.kind, "`ls -ld /run/condor`" in finding.advice) == ("master_died", True)


def test_a_quota_of_keys_is_not_a_disk(logs):
    fatal = 'ERROR "Failed DISCARD_SESSION_KEYRING_ON_STARTUP=True errno=122" at line 1 in file master.cpp'
    log(logs, "MasterLog", (0, BANNER), (0, fatal))
    [incident] = (each for each in incidents_in(logs) if not each.caused_by)
    assert (incident.why, "Disk" in incident.summary, "root_maxkeys" in incident.advice) == (
        "keyring_quota",
        False,
        True,
    )


@pytest.mark.parametrize(("frame", "zone", "found"), [("_EXCEPT_", 0, 1), ("_EXCEPT_", 2, 1), ("crunch", 2, 2)])
def test_an_except_and_its_dump_are_one_death_in_any_time_zone(logs, frame, zone, found):
    dump = f"Stack dump for process 7 at timestamp {T0 - zone * HOUR} (1 frames)\ncondor_starter({frame}+0x1)[0x1]\n"
    log(logs, "StarterLog.slot1", (0, 'ERROR "Assertion ERROR on (x)" at line 1 in file a.cpp'), dump)
    assert len(incidents_in(logs)) == found


def test_a_handshake_that_a_shutdown_cuts_is_no_fault(logs):
    cut = "DC_AUTHENTICATE: required authentication of 192.0.2.9 failed: AUTHENTICATE:1002:Failure performing handshake"
    log(logs, "CollectorLog", (0, "Got SIGQUIT.  Performing fast shutdown."), (20, cut))
    assert kinds(logs) == []
    log(logs, "CollectorLog", (900, cut))
    assert kinds(logs) == [("authentication", "warning")]


def test_a_lack_of_ports_is_not_blamed_on_the_broker(logs):
    failures = (
        "Sock::bind failed: errno = 98 Address already in use",
        "Failed to send CCB_REQUEST to collector cm:1: x",
    )
    log(logs, "SchedLog", *((at, text) for at in range(0, 300, 40) for text in failures))
    [finding] = explain(logs).findings
    assert (finding.kind, finding.covers, "broker" in finding.advice) == ("no_free_ports", ["ccb"], False)


@pytest.mark.parametrize(("first", "fires"), [(2, 1), (HOUR, 0)])
def test_a_host_that_never_got_into_the_pool_alerts_sooner(logs, first, fires):
    healthy_master(logs, (first, COLLECTOR_FAILS))
    log(logs, "SchedLog", *((first + at, COLLECTOR_FAILS) for at in (0, 75, 150)))
    assert scan(logs)("alert_verdict", alert="HTCondorCollectorUnreachable") == fires


def test_a_master_that_falls_back_to_the_loopback_address(logs):
    def start(at, address):
        socket = f"DaemonCore: private command socket at <{address}:0?sock=master_9>"
        log(logs, "MasterLog", (at, BANNER), (at, socket))
        return [(each.kind, each.state) for each in incidents_in(logs)]

    assert start(0, "127.0.0.1") == start(100, "192.0.2.1") == []
    assert start(200, "127.0.0.1") == [("bad_config", "open")]
    assert start(DAY, "192.0.2.1") == [("bad_config", "over")]


def test_stalled_negotiation(logs):
    start, finish = (f"---------- {word} Negotiation Cycle ----------" for word in ("Started", "Finished"))
    log(logs, "NegotiatorLog", (0, start), (1, finish), (60, start), (1100, "Phase 1"))
    assert kinds(logs) == []
    log(logs, "NegotiatorLog", (1300, "Phase 1"))
    assert kinds(logs) == [("negotiation_stalled", "critical")]


# DAGs

DAG_BANNER = "** condor_scheduniv_exec.3.0 (CONDOR_DAGMAN) STARTING UP"
DAG_EXIT = "**** condor_scheduniv_exec.3.0 (condor_DAGMAN) pid 94 EXITING WITH STATUS {}"
NODE_FAILED = "Node prepare job proc (6.0.0) failed with status 3."


def dag(folder, *messages, at=0):
    log(folder, FILES["dagman"], *((at, message) for message in messages))


def test_a_failed_dag_is_one_finding_with_its_node_until_it_succeeds(logs):
    dag(logs, DAG_BANNER, NODE_FAILED, "DAG status: 2 (DAG_STATUS_NODE_FAILED)", "Aborting DAG...", DAG_EXIT.format(1))
    log(logs, "SchedLog", (1, "scheduler universe job (3.0) pid 94 exited with code 1"))
    [finding] = explain(logs).findings
    assert (finding.title, finding.severity, finding.count) == ("The DAG flow.dag failed at node prepare", "warning", 1)
    dag(logs, DAG_BANNER, DAG_EXIT.format(0), at=900)
    assert kinds(logs) == [("dag_failed", "info")]


@pytest.mark.parametrize(
    "messages",
    [
        [NODE_FAILED, "Retrying node prepare (retry #1 of 2)...", DAG_EXIT.format(0)],
        ["Received SIGUSR1", "Aborting DAG...", DAG_EXIT.format(2)],
        [DAG_EXIT.format(3), DAG_BANNER],
    ],
)
def test_retries_removals_and_restarts_of_a_dag_are_no_fault(messages, logs):
    dag(logs, DAG_BANNER, *messages)
    assert kinds(logs) == []


def test_schedlog_alone_shows_a_failed_dag(logs):
    log(logs, "SchedLog", (1, "scheduler universe job (3.0) pid 94 exited with status 1"))
    [finding] = json.loads(plain.as_json(explain(logs)))["findings"]
    assert (finding["kind"], finding["jobs"], finding["culprits"]) == ("dag_failed", ["3.0"], [])


def test_dagmans_death_is_told_once_by_either_log(logs):
    dag(logs, DAG_BANNER)
    dag(logs, DAG_BANNER, at=60)
    assert kinds(logs) == [("dagman_died", "warning")]
    log(logs, "SchedLog", (50, "scheduler universe job (3.0) pid 94 died with signal 9 (Killed)"))
    assert kinds(logs) == [("dagman_died", "warning")]


# The master


def test_a_master_that_starts_with_no_shutdown_before_it(logs):
    healthy_master(logs, (HOUR, BANNER), started(HOUR, 16))
    [finding] = explain(logs).findings
    assert (finding.title, finding.first) == ("HTCondor was cut off, and started again", T0 + HOUR)
    log(logs, "SchedLog", (900, "Our parent process (pid 9) went away; shutting down fast"))
    [finding] = explain(logs).findings
    assert (finding.title, finding.first, finding.incident.ended) == ("The master died", T0 + 900, T0 + HOUR)


def test_a_master_log_that_ends_as_a_reload_begins(logs):
    healthy_master(logs, (60, "Got SIGHUP.  Re-reading config files."))
    assert kinds(logs) == [("master_died", "warning")]
    log(logs, "MasterLog", (60, "Reconfiguring all managed daemons."))
    assert kinds(logs) == []


@pytest.mark.parametrize("drill", ["daemon-faults-23", "daemon-faults-25"])
def test_each_real_nodes_fault_is_its_only_finding(drill, tmp_path):
    unpack(drill, tmp_path)
    assert {node.name: [kind for kind, _ in kinds(node)] for node in tmp_path.glob("nodes/*")} == {
        "lost": ["collector_unreachable"],
        "stranger": ["authentication"],
        "typo": ["crash_loop" if drill.endswith("23") else "bad_config"],
        "fatal": ["master_died"],
        "missing": ["start_failed"],
        "killed": ["master_died"],
        "healthy": [],
    }


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("JobRouterLog", "JobRouter WARNING: JOB_ROUTER_ENTRIES are no longer supported. New configuration"),
        ("StartLog", "CronJobParams: No path found for job 'health'; skipping"),
    ],
)
def test_a_complaint_at_start_up_lasts_until_a_reload_without_it(logs, name, message):
    log(logs, name, (0, message), (DAY, "Still here"))
    assert [(each.kind, each.end_reason) for each in incidents_in(logs)] == [("bad_config", "")]
    log(logs, name, (DAY + 1, "Got SIGHUP.  Re-reading config files."), (DAY + HOUR, "Still here"))
    assert [(each.kind, each.end_reason) for each in incidents_in(logs)] == [("bad_config", "recovered")]


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("Ran out of system resources", "SLOT_TYPE"),
        ("fsync of /spool/job_queue.log failed, errno = 5", "kernel's log"),
        ("write to /spool/job_queue.log failed, errno = 122", "disk quota"),
        ("Assertion ERROR on (slot)", "a bug in HTCondor"),
    ],
)
def test_a_fatal_error_gets_the_advice_for_its_cause(logs, message, advice):
    log(logs, "StartLog", (0, f'ERROR "{message}" at line 7 in file a.cpp'))
    assert [advice in finding.advice for finding in explain(logs).findings] == [True]


def test_an_indented_message_after_its_category(logs):
    said = ("ERROR: the following job(s) failed:", "      Node Name: fit", "          Error: Job failed with status 1")
    log(logs, "flow.dag.dagman.out", *((0, f"(D_ALWAYS) {text}") for text in said))
    assert ["at node fit" in finding.title for finding in explain(logs).findings] == [True]
