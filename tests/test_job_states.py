"""Each job's present state: `jobs`, the start of `explain --job`, and the two files of the spool."""

import contextlib
import functools
import json
import os
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import support
from htcondor_exporter.cli import main
from htcondor_exporter.jobs.states import JobStates
from htcondor_exporter.parsing import spool
from htcondor_exporter.parsing.queue_events import ScheddAd
from htcondor_exporter.reading.family import Trouble
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.spool import Spool
from htcondor_exporter.records import queue
from support import (
    DRILLS,
    ROOT,
    T0,
    accepted,
    exiting,
    line,
    put_on_hold,
    reaped,
    shadow,
    started,
    succeed,
    unpack,
    write,
)

event, held = (functools.partial(each, form="%Y-%m-%d %H:%M:%S") for each in (support.event, support.held))
STATUS = {"1": "idle", "2": "running", "3": "removed", "4": "completed", "5": "held", "7": "running"}
MISSING = "Transfer input files failure at access point ap: reading from file /home/a/in: (errno 2) No such file"


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr("logging.root.handlers", [])
    monkeypatch.setattr("gc.freeze", lambda: None)

    def output(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return output


@pytest.fixture
def jobs(run):
    return lambda *args: {row["job"]: row for row in map(json.loads, run("jobs", *args, "--format=json").splitlines())}


@pytest.fixture
def states(jobs):
    return lambda *args: {job: row["state"] for job, row in jobs(*args).items()}


def submitted(at, *ids):
    return "".join(event(at, 0, "Job submitted from host: <192.0.2.1:9618>", job=job) for job in ids)


def executing(at, job):
    return event(at, 1, "Job executing on host: <192.0.2.7:9618>", "SlotName: slot1@ep1.example.org", job=job)


def terminated(at, job):
    return event(at, 5, "Job terminated.", "(1) Normal termination (return value 0)", job=job)


def released(at, job):
    return event(at, 13, "Job was released.", "via condor_release (by user alice)", job=job)


def removed(at, job):
    return event(at, 9, "Job was aborted.", "via condor_rm (by user alice)", job=job)


def ad(at, idle=0, running=0, held=0, **more):
    counts = {"TotalIdleJobs": idle, "TotalRunningJobs": running, "TotalHeldJobs": held, "MyCurrentTime": T0 + at}
    return "".join(
        f"{name} = {value}\n" for name, value in (counts | {"TotalJobAds": idle + running + held} | more).items()
    )


def left(at, job, status=3):
    cluster, proc = job.split(".")
    return (
        f'ClusterId = {cluster}\nEnteredCurrentStatus = {T0 + at}\nEnvironment = "TOKEN=hush"\nJobStatus = {status}\n'
        f'ProcId = {proc}\nRemoveReason = "via condor_rm (by user alice)"\n'
        f'*** Offset = 0 ClusterId = {cluster} ProcId = {proc} Owner = "alice" CompletionDate = 0\n'
    )


def every_state(logs):
    write(
        logs / "EventLog",
        submitted(0, *(f"7.{proc}" for proc in range(7))),
        executing(10, "7.1"),
        executing(10, "7.2"),
        terminated(20, "7.2"),
        *(held(30, 1, 0, "via condor_hold (by user alice)", job=job) for job in ("7.3", "7.4", "7.5")),
        released(30, "7.4"),
        removed(40, "7.5"),
        removed(40, "7.6"),
    )
    return dict(
        zip(
            (f"7.{n}" for n in range(7)),
            ["idle", "running", "completed", "held", "idle", "removed", "removed"],
            strict=True,
        )
    )


@pytest.mark.parametrize(
    "drill",
    ["dag-stuck", "full-pool", "limit-zero", "claims-refused", "storm", "loops-and-dag", "queue-handling", "sub-dag"],
)
def test_states_agree_with_htcondors_own_account(drill, tmp_path, states):
    rows = (text.split() for text in (DRILLS / drill / "truth.txt").read_text().splitlines())
    truth = {
        row[0]: STATUS[row[2]] for row in rows if len(row) > 10 and row[1] in ("alice", "bob") and row[2] in STATUS
    }
    assert len(truth) > 5
    assert states(unpack(drill, tmp_path)) == truth


def test_a_users_own_log_gives_every_state(logs, states, jobs):
    expected = every_state(logs)
    write(logs / "EventLog", submitted(50, "8.0"), event(60, 40, "Started transferring input files", job="8.0"))
    assert states((logs / "EventLog").rename(logs / "job.log")) == expected | {"8.0": "transferring"}
    assert jobs(logs, "--job=7.4")["7.4"]["since"] == "2025-03-10T10:00:30+00:00"


def test_a_state_folder_gives_the_same_through_kills(logs, live, states, monkeypatch):
    expected = every_state(logs)
    text = (logs / "EventLog").read_text()
    (logs / "EventLog").unlink()
    live.now += 40
    for record in text.split("...\n")[:-1]:
        write(logs / "EventLog", record + "...\n")
        live.poll(5)
        live.kill()
    assert live.give_up()("waiting_jobs") == 2
    monkeypatch.setattr("time.time", lambda: live.now)
    assert states(live.state_dir) == expected
    assert live.poll(60)("waiting_jobs_since_timestamp_seconds") == T0


def test_only_jobs_that_an_incident_still_holds_are_given_for_release(logs, run):
    ids = [f"7.{proc}" for proc in range(5)]
    write(logs / "EventLog", submitted(0, *ids), *(held(10, 13, 2, MISSING, job=job) for job in ids))
    write(logs / "EventLog", *(released(11, job) for job in ids[1:4]), removed(11, "7.4"))
    write(logs / "EventLog", held(12, 1, 0, "via condor_hold (by user alice)", job="7.1"))
    write(logs / "EventLog", held(13, 13, 2, MISSING, job="7.2"))
    [incident] = (
        each for each in map(json.loads, run("incidents", logs, "--format=json").splitlines()) if each["jobs"] == 5
    )
    assert run("jobs", logs, "--incident", incident["id"], "--state=held", "--format=ids") == "7.0\n7.2\n"
    assert run("jobs", logs, "--incident", incident["id"], "--format=ids").split() == ["7.0", *ids[2:]]


def test_a_story_starts_with_the_state_and_advises_no_release_once_released(logs, run):
    every_state(logs)

    def story(job):
        return json.loads(run("explain", logs, "--job", job, "--format=json"))

    assert story("7.3")["summary"].startswith("Job 7.3 is held")
    assert "condor_release 7.3" in story("7.3")["advice"]
    assert story("7.4")["summary"].startswith("Job 7.4 is idle")
    assert "-better-analyze 7.4" in story("7.4")["advice"]
    assert story("7.5")["summary"].startswith("Job 7.5 was removed")
    assert "condor_release" not in story("7.5")["advice"]
    assert story("7")["summary"].startswith("Cluster 7 has 4 jobs in the queue: 2 idle, 1 running and 1 held.")
    assert main(["explain", str(logs), "--job=99"]) == 1


@pytest.mark.parametrize(
    ("sizes", "on_hold", "expected"),
    [
        ((3, 2), 2, ["idle", "held"]),
        ((2, 2, 5), 2, ["unknown", "unknown", "idle"]),
        ((1, 2, 4), 3, ["held", "held", "idle"]),
        ((3, 2), 0, ["idle", "idle"]),
    ],
)
def test_jobs_submitted_on_hold_are_found_from_the_schedds_totals(sizes, on_hold, expected, logs, states):
    write(logs / "EventLog", *(submitted(0, f"{n}.{proc}") for n, size in enumerate(sizes, 1) for proc in range(size)))
    write(logs / ".schedd_classad", ad(30, idle=sum(sizes) - on_hold, held=on_hold))
    found = states(logs)
    assert [found[f"{n}.0"] for n in range(1, len(sizes) + 1)] == expected


def test_held_jobs_from_before_the_logs_make_no_idle_job_held(logs, states):
    write(logs / "EventLog", submitted(0, "1.0", "1.1"))
    write(logs / ".schedd_classad", ad(30, idle=2, held=2))
    assert set(states(logs).values()) == {"idle"}


def test_without_an_event_log_the_history_shows_a_removal(logs, live, jobs):
    for job, pid in (("7.0", 70), ("7.1", 71)):
        write(logs / "ShadowLog", accepted(0, job, pid), exiting(0, 107, job, pid))
        write(logs / "SchedLog", reaped(0, 107, job, pid), put_on_hold(0, job))
    write(logs / "history", left(60, "7.1"), left(60, "9.0"))
    found = jobs(logs)
    assert {job: row["state"] for job, row in found.items()} == {"7.0": "held", "7.1": "removed", "9.0": "removed"}
    assert "hush" not in json.dumps(found)
    live.give_up()
    with contextlib.closing(live.service.published.history()) as history:
        followed = JobStates(live.service.published.present([], live.now), history).each()
        assert {job.job: job.state for job in followed} == {job: row["state"] for job, row in found.items()}


def test_after_a_gap_in_the_event_log_the_history_shows_what_left(logs, live):
    live.now += 10
    write(logs / "EventLog", submitted(0, "7.0", "7.1"))
    assert live.poll()("waiting_jobs") == 2
    write(logs / "history", left(5, "7.1"))
    assert live.settle()("waiting_jobs") == 2
    live.service._pipeline.troubled(Trouble("events", True, "a generation is gone"))
    assert live.settle()("waiting_jobs") == 1


@pytest.mark.parametrize("sign", ["ad", "restart", "age", None])
def test_a_job_whose_end_was_missed_does_not_run_for_ever(sign, logs, jobs):
    write(logs / "ShadowLog", accepted(0), shadow(1, "File transfer completed successfully."))
    write(logs / "MasterLog", started(100 if sign == "restart" else -100, 15))
    write(logs / "SchedLog", line(61 * 86400 if sign == "age" else 1000, "(pid:15) Number of Active Workers 0"))
    write(logs / ".schedd_classad", ad(1000, running=int(sign != "ad")))
    assert jobs(logs)["7.0"]["state"] == ("unknown" if sign else "running")


def test_a_hold_that_the_schedd_no_longer_counts_is_unknown_and_names_the_log_that_would_tell(logs, jobs):
    write(logs / "SchedLog", line(0, "(pid:9) Job 7.0 put on hold: via condor_hold (by user alice)"))
    write(logs / ".schedd_classad", ad(100, idle=1))
    assert jobs(logs)["7.0"]["state"] == "unknown"
    assert "EVENT_LOG" in jobs(logs)["7.0"]["why"]


@pytest.mark.parametrize(("history_from", "state"), [(-50, "idle"), (50, "unknown")])
def test_a_hold_that_is_gone_was_released_if_the_history_would_show_a_removal(history_from, state, logs, states):
    write(logs / "SchedLog", line(0, "(pid:9) Job 7.0 put on hold: via condor_hold (by user alice)"))
    write(logs / "history", left(history_from, "3.0"))
    write(logs / ".schedd_classad", ad(100, idle=1))
    assert states(logs)["7.0"] == state


def test_without_an_event_log_jobs_inside_the_schedd_and_a_release_by_hand_are_seen(tmp_path, states):
    logs = unpack("queue-handling", tmp_path)
    expected = states(logs)
    (logs / "EventLog").unlink()
    assert [expected[job] for job in ("4.1", "6.0", "8.0")] == ["idle", "running", "running"]
    assert states(logs) == {job: state for job, state in expected.items() if job not in ("1.0", "1.1")}


@pytest.mark.parametrize(
    ("end", "state", "trouble"),
    [
        ("exited with code 0", "completed", False),
        ("exited with code 1", "completed", True),
        ("exited with code 3", "unknown", False),
        ("exited with code 4", "unknown", True),
        ("died with signal 9 (Killed)", "unknown", True),
    ],
)
def test_a_scheduler_universe_job_stops_running_with_its_process(end, state, trouble, logs, states, run):
    begin = ("Successfully created sched universe process", "Starting add_shadow_birthdate(3.0)")
    write(logs / "SchedLog", *(line(0, f"(pid:9) {text}") for text in begin))
    assert states(logs) == {"3.0": "running"}
    write(logs / "SchedLog", line(60, f"(pid:9) scheduler universe job (3.0) pid 94 {end}"))
    assert states(logs) == {"3.0": state}
    assert bool(run("incidents", logs, "--format=json").strip()) == trouble


def test_a_users_own_log_warns_that_an_untouched_job_may_be_on_hold(logs, run):
    every_state(logs)
    told = {job: " ".join(run("explain", logs, f"--job={job}").split()) for job in ("7.0", "7.4")}
    assert "submitted on hold" in told["7.0"]
    assert "submitted on hold" not in told["7.4"]


def test_a_hold_while_idle_names_nobody_without_user_names(logs, run):
    write(logs / "EventLog", submitted(0, "7.0"), held(30, 1, 0, "via condor_hold (by user alice)", job="7.0"))
    for form in ("text", "json"):
        assert "alice" in run("explain", logs, "--job=7.0", f"--format={form}")
        told = run("explain", logs, "--job=7.0", f"--format={form}", "--no-user-names")
        assert "while idle" in told
        assert "alice" not in told


def test_without_user_names_there_is_no_owner_and_no_log_text(tmp_path, run):
    logs = unpack("dag-stuck", tmp_path)
    for command in (["jobs"], ["explain", "--job=1.0"], ["explain", "--job=8.0"]):
        assert "alice" in run(*command, logs)
        told = run(*command, logs, "--no-user-names")
        assert not any(word in told for word in ("alice", "reads.fq", "genome", "align"))


@given(st.integers(0, 300), st.integers(1, 200), st.lists(st.integers(0, 300), max_size=3))
def test_a_batchs_bits_name_the_jobs_that_were_put_in(first, count, more):
    procs = [*range(first, first + count), *more]
    named = {job for key, bits in queue.places(7, procs).items() for job, _ in queue.jobs_in(key, bits)}
    assert named == {f"7.{proc}" for proc in procs}


def test_a_million_idle_jobs_take_little_memory_and_the_queue_has_a_limit(monkeypatch):
    tracemalloc.start()
    jobs = queue.Queue(state := queue.QueueState())
    for proc in range(0, 1_000_000, 64):
        jobs.put(queue.place_of(7, proc)[0], queue.Mark(2**64 - 1, queue.IDLE, T0))
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 8e6
    monkeypatch.setattr(queue, "MAX_BATCHES", 20_000)
    for cluster in range(8, 10_000):
        key, bit = queue.place_of(cluster, 0)
        jobs.put(key, queue.Mark(bit, queue.IDLE, T0))
    assert len(state.batches) <= 20_000
    assert state.dropped


def test_a_healthy_site_with_100000_idle_jobs_raises_nothing(tmp_path, live):
    flags = ("--runs=1500", "--hours=3", "--idle=100000", f"--end={T0}")
    succeed(sys.executable, ROOT / "tests" / "simulate_site.py", tmp_path, *flags)
    truth = json.loads((tmp_path / "truth.json").read_text())["jobs"]
    metrics = live.settle()
    counts = live.service.published.present([], live.now).counts()
    assert {state: counts[state] for state in truth} == truth
    assert metrics("waiting_jobs") == truth["idle"] >= 100_000
    assert metrics("waiting_jobs", reason="fits_no_slot") == 0
    # The simulated users do make mistakes of their own.
    assert {each["kind"] for each in live.findings()} <= {"job_failed", "hold", "eviction", "user_failures"}


# The spool


def test_the_ads_curb_is_worked_out_from_its_own_numbers():
    default = "(RecentDaemonCoreDutyCycle > 0.98) || (TransferQueueNumWaitingToUpload > TransferQueueMaxUploading)"
    numbers = {"TransferQueueNumWaitingToUpload": 0, "TransferQueueMaxUploading": 100}

    def curbed(expression, duty):
        return spool.schedd_ad(ad(0, CurbMatchmaking=expression, RecentDaemonCoreDutyCycle=duty, **numbers)).curbed

    assert [curbed(default, 0.99), curbed(default, 3.5e-3), curbed("true", 0)] == [True, False, True]
    assert not any(curbed(text, 1) for text in ("Other > 1", "f(1)", "1 / 0", "(" * 300, "9 ** 9 ** 9", '"yes"'))


WHOLE_AD = ad(0, idle=12, running=345, held=67, MaxJobsRunning=10000)
HISTORY = left(0, "1.0") + left(5, "22.3", 4) + left(9, "333.45")
damage = st.tuples(st.integers(0, 600), st.integers(0, 600), st.binary(max_size=20))


def test_a_half_written_ad_gives_no_wrong_count():
    whole = spool.schedd_ad(WHOLE_AD)
    assert whole == ScheddAd(T0, 424, 12, 345, 67, max_running=10000)
    for length in range(len(WHOLE_AD)):
        assert spool.schedd_ad(WHOLE_AD[:length]) in (None, ScheddAd(T0, 424, 12, 345, 67))


@given(damage)
def test_a_garbled_ad_or_history_never_raises_or_invents_a_job(change):
    start, length, noise = change
    text = [(each[:start] + noise.decode("latin-1") + each[start + length :]) for each in (WHOLE_AD, HISTORY)]
    if counts := spool.schedd_ad(text[0]):
        assert counts.idle + counts.running + counts.held <= counts.jobs
    assert not list(spool.slow_transfers(text[1]))
    gone = {(each.origin.job, each.removed) for each in spool.departures(text[1])}
    assert gone <= {("1.0", True), ("22.3", False), ("333.45", True)}


def test_the_history_is_read_once_as_it_grows_and_rotates(logs):
    reader, found = Spool([Source(str(logs))]), []
    for start in range(0, len(HISTORY), 37):
        write(logs / "history", HISTORY[start : start + 37])
        found += reader.read(0, history=True)
    write(logs / "history", left(10, "4.0"))
    (logs / "history").rename(logs / "history.20250310T100000")
    write(logs / "history", left(11, "5.0"))
    found += reader.read(0, history=True)
    assert [each.origin.job for each in found] == ["1.0", "22.3", "333.45", "4.0", "5.0"]


def test_a_garbled_ad_is_a_blind_spot_and_a_pipe_is_not_opened(logs):
    write(logs / ".schedd_classad", WHOLE_AD[:40])
    os.mkfifo(logs / "history")
    reader = Spool([Source(str(logs))])
    assert [each.ad for each in reader.read(0, history=True)] == [ScheddAd()]
    assert ["garbled" in spot.seen for spot in reader.blind_spots()] == [True]


def test_the_jobs_that_dagman_removes_as_it_ends(logs, run):
    messages = (
        "** condor_scheduniv_exec.7.0 (CONDOR_DAGMAN) STARTING UP",
        "Event: ULOG_SUBMIT for HTCondor Node a (8.0.0) {03/10/25 10:00:00}",
        "Event: ULOG_SUBMIT for HTCondor Node b (9.0.0) {03/10/25 10:00:00}",
        "Event: ULOG_JOB_TERMINATED for HTCondor Node a (8.0.0) {03/10/25 10:00:00}",
        "Running: /usr/bin/condor_rm -const DAGManJobId==7",
    )
    write(logs / "a.dag.dagman.out", *(line(at, message) for at, message in enumerate(messages)))
    rows = map(json.loads, run("jobs", "--format=json", logs).splitlines())
    assert {row["job"]: row["state"] for row in rows} == {"8.0": "completed", "9.0": "removed"}
