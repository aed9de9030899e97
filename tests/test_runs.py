"""A run's record from each log alone and from all, and the `runs` command."""

import csv
import io
import json
import os
import pty
import re
import subprocess
from collections import Counter

import pytest

from support import (
    DRILLS,
    EXPORTER,
    T0,
    accepted,
    cli,
    event,
    exiting,
    held,
    line,
    put_on_hold,
    reaped,
    runs_in,
    scan,
    shadow,
    unpack,
    write,
)

DONE = "File transfer completed successfully."
SOURCES = ("ShadowLog", "SchedLog", "EventLog", "epoch_history")
ADDRESS = "<192.0.2.7:9618?addrs=192.0.2.7-9618&alias=ep1.example.org>"


def start(at, job="7.0", pid=70, slot="slot1@ep1.example.org ", owner="alice"):
    return line(at, f"(pid:9) Started shadow for job {job} on {slot}{ADDRESS} for {owner}, (shadow pid = {pid})")


def exited(at, code=0, **who):
    return shadow(at, f"Job {who.get('job', '7.0')} terminated: exited with status {code}", **who) + exiting(
        at, 100, **who
    )


def epoch(started, ended, instance=0, **ad):
    ad = {
        "Environment": '"TOKEN=s3cret"',
        "JobCurrentStartDate": T0 + started,
        "RemoteHost": '"slot1@ep1.example.org"',
    } | ad
    banner = f'*** EPOCH ClusterId=7 ProcId=0 RunInstanceId={instance} Owner="alice" CurrentTime={T0 + ended}\n'
    return "".join(f"{name} = {value}\n" for name, value in ad.items()) + banner


def told(logs, *keys, **files):
    for name, lines in files.items():
        write(logs / name, *lines)
    return [
        tuple(getattr(run, key) for key in keys)
        for run in sorted(runs_in(logs), key=lambda run: (run.ended, run.job, run.status != "108"))
    ]


def listed(*args):
    done = cli("runs", "--format", "json", *args)
    assert done.returncode == 0, done.stderr
    return [json.loads(text) for text in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def black_hole(tmp_path_factory):
    return unpack("black-hole", tmp_path_factory.mktemp("drill"))


@pytest.mark.parametrize(
    ("source", "owners", "outcomes"),
    [
        ("ShadowLog", {""}, {"failed": 74, "succeeded": 26}),
        ("SchedLog", {"alice", "bob"}, {"finished": 100}),
        ("EventLog", {""}, {"failed": 74, "succeeded": 26}),
        ("epoch_history", {"alice", "bob"}, {"failed": 74, "succeeded": 26}),
    ],
)
def test_each_source_alone_gives_what_it_can(black_hole, source, owners, outcomes):
    runs = runs_in(black_hole / source)
    assert ({run.owner for run in runs}, Counter(run.outcome for run in runs)) == (owners, outcomes)
    assert sum(run.execute_host == "ep2.pool.example" for run in runs) == 74
    assert all(5 <= run.seconds <= 9 for run in runs if run.execute_host != "ep2.pool.example")


@pytest.mark.parametrize(
    "drill", ["black-hole", "one-user-fails", "endpoint-outage", "read-only-scratch", "maintenance"]
)
@pytest.mark.parametrize("without", [(), ("EventLog",), ("epoch_history",)])
def test_each_jobs_last_run_is_what_htcondor_recorded(drill, without, tmp_path):
    logs = unpack(drill, tmp_path)
    for name in without:
        (logs / name).unlink()
    last = {run.job: run for run in sorted(runs_in(logs), key=lambda run: (run.ended, run.id))}
    truth = [text.split() for text in (DRILLS / drill / "truth.txt").read_text().splitlines()[1:]]
    assert last.keys() == {row[0] for row in truth}
    for job, owner, status, exit_code, _, _, code, subcode, _, _, slot, *_ in truth:
        run = last[job]
        assert (run.owner, run.execute_host) == (owner, slot.partition("@")[2]), job
        expected = {
            "3": ("removed",),
            "4": ("succeeded" if exit_code == "0" else "failed", exit_code),
            "5": ("hold", code, subcode),
        }
        assert (
            run.outcome,
            *map(str, {"3": (), "4": (run.exit_code,), "5": (run.code, run.subcode)}[status]),
        ) == expected[status], job


def test_a_job_that_finishes_again_after_its_schedd_crashed_ran_once(tmp_path):
    logs = unpack("pool-faults", tmp_path)
    finished = Counter(run.job for run in runs_in(logs) if run.outcome in ("succeeded", "failed"))
    assert (finished.total(), set(finished.values()), scan(logs)("shadow_exits_total", status=100)) == (28, {1}, 30)


def test_a_run_that_reconnects_after_a_planned_restart_is_one_run(logs):
    schedd = [
        start(0),
        line(50, f"Sent signal 9 to {ADDRESS} [pid 70] for job 7.0"),
        line(50, "Shadow pid 70 died with signal 9 (Killed)"),
    ]
    schedd += [start(60, pid=71, slot=""), reaped(100, 100, pid=71)]
    shadows = [accepted(0), shadow(60, "Trying to reconnect to disconnected job", pid=71), exited(100, pid=71)]
    assert told(logs, "outcome", "seconds", "owner", SchedLog=schedd, ShadowLog=shadows) == [
        ("succeeded", 100, "alice")
    ]
    assert scan(logs).by("shadow_exits_total", "status") == {"100": 1}


def test_a_run_whose_end_no_log_shows_has_no_length(logs):
    assert told(logs, "outcome", "seconds", ShadowLog=[accepted(0), accepted(5000, pid=71), exited(5010, pid=71)]) == [
        ("exception", None),
        ("succeeded", 10),
    ]
    assert listed(logs)[0]["ended"] is None


def test_runs_of_one_job_within_one_second(logs):
    shadows = [
        shadow(9, "Request to run on slot1@ep2 <192.0.2.8:1> was REFUSED"),
        exiting(9, 108),
        accepted(9, pid=71),
        exiting(9, 107, pid=71),
    ]
    events = [event(9, 4, "Job was evicted. Code 1024 Subcode 0")]
    assert told(logs, "outcome", "execute_host", "reason", ShadowLog=shadows, EventLog=events) == [
        ("not_started", "ep2", ""),
        ("eviction", "ep1.example.org", "ScratchDirError"),
    ]


def test_a_hold_at_exit_leaves_two_epoch_records_of_one_run(logs):
    records = [epoch(0, 9, ExitCode=1), epoch(0, 9, ExitCode=1, HoldReasonCode=3, HoldReasonSubCode=7)]
    assert told(logs, "outcome", "code", "subcode", "exit_code", epoch_history=records) == [("hold", 3, 7, 1)]
    assert scan(logs).by("job_holds_total", "code", "subcode") == {"3/7": 1}


def test_what_earlier_runs_left_in_the_ad_is_not_this_runs(logs):
    stale = {
        "ExitCode": 85,
        "ExitBySignal": "true",
        "ExitSignal": 15,
        "LastVacateTime": T0 + 50,
        "JobLastCheckpointTime": T0 + 40,
    }
    records = [epoch(0, 50, VacateReasonCode=1011, **stale), epoch(60, 90, 1, VacateReasonCode=1011, **stale)]
    records.append(epoch(100, 130, 2, **stale | {"ExitCode": 0, "ExitBySignal": "false"}))
    assert told(logs, "outcome", "lost_seconds", "signal", epoch_history=records) == [
        ("eviction", 10, None),
        ("eviction", 30, None),
        ("succeeded", 0, None),
    ]


def test_a_vacate_code_that_the_schedd_does_not_hold_for_is_an_eviction(logs):
    files = {
        "epoch_history": [epoch(0, 9, VacateReasonCode=34, VacateReasonSubCode=102)],
        "SchedLog": [start(0), reaped(9, 107)],
    }
    assert told(logs, "outcome", "reason", **files) == [("eviction", "JobOutOfResources")]
    assert scan(logs)("job_holds_total") == 0


def test_nothing_else_of_a_jobs_ad_is_shown_or_stored(logs, live):
    write(logs / "epoch_history", epoch(0, 9, ExitCode=1), epoch(10, 19, 1, VacateReasonCode=1011))
    live.poll(20)
    assert len(live.give_up().by("job_runs_total", "outcome")) == 2
    assert not [file for file in live.state_dir.iterdir() if b"s3cret" in file.read_bytes()]
    assert "s3cret" not in cli("explain", logs, "--all").stdout + cli("runs", logs, "--format", "csv").stdout


@pytest.mark.parametrize(
    ("transfers", "status", "lost"),
    [
        ([0], 107, 100),
        ([0, 99], 107, 100),
        ([0, 60], 107, 40),
        ([0, 60, 99], 107, 1),
        ([0, 60], 112, 40),
        ([0, 60], 102, 100),
    ],
)
def test_a_checkpoint_keeps_its_work_and_output_at_the_end_does_not(logs, transfers, status, lost):
    assert told(
        logs, "lost_seconds", ShadowLog=[accepted(0), *(shadow(at, DONE) for at in transfers), exiting(100, status)]
    ) == [(lost,)]


def test_a_job_on_a_shared_disk_has_no_output_to_lose(logs):
    shadows = [
        accepted(0),
        accepted(0, "8.0", 80),
        shadow(1, DONE, "8.0", 80),
        exiting(9, 107),
        exiting(9, 107, "8.0", 80),
    ]
    assert told(logs, "job", "output_lost", ShadowLog=shadows) == [("7.0", False), ("8.0", True)]


def test_a_hold_of_the_idle_job_does_not_claim_the_eviction_before_it(logs):
    events = [event(0, 1, f"Job executing on host: {ADDRESS}"), event(100, 4, "Job was evicted."), held(180, 3, 0)]
    assert told(logs, "outcome", "seconds", "execute_host", EventLog=events) == [("eviction", 100, "ep1.example.org")]
    assert scan(logs)("job_holds_total") == 1


def test_a_parallel_job_is_one_run_and_dagman_is_none(logs):
    dagman = [
        event(0, 1, "Job executing on host: <192.0.2.1:9618?sock=schedd_9_10d8>", job="6.0"),
        event(30, 5, "Job terminated.", "(1) Normal termination (return value 0)", job="6.0"),
    ]
    assert told(
        logs, "job", "seconds", ShadowLog=[accepted(0), accepted(1, host="ep2"), exited(20)], EventLog=dagman
    ) == [("7.0", 20)]


@pytest.mark.parametrize(
    ("url", "endpoint"),
    [
        ("http://Origin.example.org:8080/f", "origin.example.org"),
        ("https://bob:p@ss@cache.example.org/f", "cache.example.org"),
        ("https://cache.example.org/home/bob@lab/f", "cache.example.org"),
        ("https://[2001:db8::1]:8443/f", "2001:db8::1"),
        ("file:///no/such", ""),
    ],
)
def test_the_endpoint_is_the_host_of_the_url_that_failed(logs, url, endpoint):
    reason = f"Transfer input files failure at execution point slot1@ep1 using protocol http. Details: error: 503 ( URL file = {url} )"
    assert told(logs, "endpoint", "execute_host", "transfer", EventLog=[held(0, 13, 256, reason)]) == [
        (endpoint, "ep1", "input")
    ]


def test_the_keys_of_a_run(black_hole):
    [run] = listed(black_hole, "--job", "1.0")
    assert re.fullmatch(r"2026-12-25T12:\d\d:\d\d\+00:00", run.pop("started"))
    assert run.pop("ended").endswith("+00:00")
    assert run.pop("execute_host") in ("ep1.pool.example", "ep2.pool.example", "ep3.pool.example")
    assert {key for key, value in run.items() if value is None} == {
        "signal",
        "code",
        "subcode",
        "reason",
        "fault",
        "endpoint",
        "detail",
        "blame",
    }
    assert (run["job"], run["owner"], run["cpus"], run["lost_seconds"]) == ("1.0", "alice", 1, 0)


def test_totals_come_worst_first(black_hole):
    rows = listed(black_hole, "--by", "execute_host")
    assert (rows[0]["execute_host"], rows[0]["runs"], rows[0]["failed"]) == ("ep2.pool.example", 74, 74)
    assert (listed(black_hole, "--by", "reason")[0]["reason"], sum(row["succeeded"] for row in rows)) == (
        "exit code 127",
        26,
    )
    table = cli("runs", black_hole, "--by", "execute_host").stdout.splitlines()
    assert [table[0].split()[:2], table[1].split()[:2]] == [["EXECUTE_HOST", "RUNS"], ["ep2.pool.example", "74"]]


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        (["--job", "2"], 50),
        (["--owner", "bob", "--outcome", "succeeded"], 12),
        (["--execute-host", "ep2"], 74),
        (["--execute-host", "ep"], 0),
        (["--since", "2026-12-26"], 0),
        (["--since", "1h"], 100),
    ],
)
def test_filters(black_hole, flags, count):
    assert len(listed(black_hole, *flags)) == count


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--job", "x"], "such as 12.3"),
        (["--since", "soon"], "such as 6h"),
        (["--no-user-names", "--by", "owner"], "turned off"),
    ],
)
def test_a_mistake_names_its_fix(black_hole, flags, words):
    done = cli("runs", black_hole, *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_one_setting_turns_user_names_off(tmp_path):
    logs = unpack("one-user-fails", tmp_path)
    for command in (
        ["scan"],
        ["backfill"],
        ["runs", "--format", "csv"],
        ["explain", "--all"],
        ["explain", "--job", "3.0"],
        ["explain", "--format", "html"],
    ):
        assert "bob" in cli(*command, logs).stdout
        done = cli(*command, logs, "--no-user-names")
        assert (done.returncode, "bob" in done.stdout, "alice" in done.stdout) == (0, False, False), command


def test_a_jobs_text_stays_text_in_a_spreadsheet(logs):
    write(logs / "EventLog", held(0, 34, -5, '=HYPERLINK("x");@SUM(1) \x1b[2J'))
    [row] = csv.DictReader(io.StringIO(cli("runs", logs, "--format", "csv").stdout))
    assert (row["detail"], row["subcode"]) == ("'=HYPERLINK(\"x\");'@SUM(1) \\x1b[2J", "-5")


def test_a_long_read_shows_progress_on_a_terminal_only(logs):
    write(logs / "SchedLog", *(line(n, "x" * 5000) for n in range(5000)), reaped(5000, 107), put_on_hold(5000))
    assert cli("runs", logs).stderr == ""
    terminal, other_end = pty.openpty()
    subprocess.run([*EXPORTER, "runs", logs], stderr=other_end, stdout=subprocess.DEVNULL, check=True)
    assert b"\rReading 25 MB of logs: " in os.read(terminal, 4000)
    os.close(terminal)
    os.close(other_end)


def by_cache(*caches):
    attempts = "; ".join(
        f"Attempt #{len(caches) - index}: Failed to download from {cache}.example.org:8443: transfer too slow"
        for index, cache in enumerate(caches)
    )
    return f"Transfer input files failure using protocol osdf. Details: {attempts} ( URL file = osdf:///a/f )"


@pytest.mark.parametrize(
    ("caches", "expected"), [("cba", ("", "unknown:several_servers")), ("aa", ("a.example.org", "endpoint:timeout"))]
)
def test_the_last_of_several_caches_is_not_blamed(tmp_path, caches, expected):
    hold = shadow(9, f"Job 7.0 going into Hold state (code 13,256): {by_cache(*caches)}")
    assert told(tmp_path, "endpoint", "blame", ShadowLog=[accepted(0), hold, exiting(9, 112)]) == [expected]


def test_a_hold_with_no_reason_takes_that_of_the_exception_beside_it(tmp_path):
    why = "Error from slot1@ep1: FILETRANSFER:1:non-zero exit (1) from /x/plugin. |Error: 404: not found"
    records = (
        f"007 (7.000.000) 2025-03-10 10:00:00 Shadow exception!\n\t{why}\n...\n",
        "012 (7.000.000) 2025-03-10 10:00:00 Job was held.\n\tReason unspecified\n\tCode 0 Subcode 0\n...\n",
    )
    assert told(tmp_path, "code", "detail", "blame", EventLog=records) == [(0, why, "user:http_404")]


@pytest.mark.parametrize(
    ("ad", "code", "why", "blame"),
    [
        ({"RemoteHost": '"slot1@glidein_1_2@wn1"'}, 1013, "Startd was shutdown", "planned:glidein_ended"),
        ({"MachineAttrGLIDEIN_Site0": '"UCSD"'}, 1008, "Job disconnected too long", "planned:glidein_ended"),
        ({"MATCH_GLIDEIN_Site": '"Unknown"'}, 1008, "Job disconnected too long", "execute_host:lease_expired"),
        ({"MATCH_GLIDEIN_Site": '"UCSD"'}, 1008, "Job not found at execution machine", "execute_host:starter_gone"),
        ({}, 1013, "Startd was shutdown", "planned:StartdShutdown"),
    ],
)
def test_a_glidein_leaves_by_design(tmp_path, ad, code, why, blame):
    record = epoch(0, 600, VacateReasonCode=code, VacateReason=f'"{why}"', **ad)
    assert told(tmp_path, "blame", epoch_history=[record]) == [(blame,)]


@pytest.mark.parametrize(
    ("submitters", "owners"),
    [
        ("physics.alice biology.alice physics.bob", "alice alice bob"),
        ("ann.lee bo.lee", "ann.lee bo.lee"),
        ("ann.lee ann.ray", "ann.lee ann.ray"),
    ],
)
def test_an_accounting_name_is_told_from_a_login_with_a_dot(tmp_path, submitters, owners):
    lines = []
    for n, name in enumerate(submitters.split(), 1):
        lines += [start(n, f"{n}.0", n, owner=name), line(n, f"Shadow pid {n} for job {n}.0 exited with status 100")]
    assert told(tmp_path, "owner", SchedLog=lines) == [(owner,) for owner in owners.split()]
