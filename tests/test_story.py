"""`explain --job`."""

import json

import pytest

from htcondor_exporter.records.record import Run
from htcondor_exporter.reports.job_story import MAX_STEPS, story
from htcondor_exporter.storage.history import History
from support import T0, cli, event, write

MISSING = "Transfer input files failure at ap. Details: reading from file /home/bob/in.dat: (errno 2) No such file"


def stored(runs=(), holds=()):
    history = History.temporary()
    for number, record in enumerate([*runs, *holds]):
        record.id = number
    history.add(runs, holds)
    return history


def explained(*args):
    done = cli("explain", "--format", "json", "--all", *args)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def missing_input(job, at, owner="bob"):
    return Run(job, at, "hold", owner, "ep1", at - 5, 5, 5, code=13, subcode=2, detail=MISSING)


@pytest.fixture
def own_log(logs):
    """A user's own log: evicted, held for memory, released, held while idle."""
    execute = "Job executing on host: <192.0.2.{0}:9618?alias=ep{0}.example.org>"
    write(
        logs / "EventLog",
        event(0, 1, execute.format(1)),
        event(600, 4, "Job was evicted. Code 1019 Subcode 0"),
        event(700, 1, execute.format(2)),
        event(
            1900, 12, "Job was held.", "Job has gone over cgroup memory limit of 128 megabytes.", "Code 34 Subcode 102"
        ),
        event(2000, 13, "Job was released."),
        event(9000, 12, "Job was held.", "via condor_hold (by user a)", "Code 1 Subcode 0", job="7.1"),
    )
    return logs


def test_the_story_of_a_job(own_log):
    told = explained(own_log, "--job", "007.000.000")
    assert [(step["execute_host"], step["seconds"], step["outcome"]) for step in told["steps"]] == [
        ("ep1.example.org", 600, "eviction"),
        ("ep2.example.org", 1200, "hold"),
    ]
    assert (told["job"], told["lost_seconds"]) == ("7.0", 1800)
    assert "more memory than it asked for. The limit was 128 megabytes." in told["summary"]
    for form in ("text", "html"):
        said = " ".join(cli("explain", own_log, "--job", "7.0", "--format", form).stdout.split())
        assert "Raise request_memory" in said
        assert "better priority" in said


def test_the_story_of_a_cluster_has_its_idle_holds(own_log):
    told = explained(own_log, "--job", "7")
    assert told["steps"][-1]["how"] == "held while idle because someone ran condor_hold"
    assert told["summary"].startswith("Cluster 7 has 2 jobs in the queue: 1 idle and 1 held.")
    assert "Cluster 7 had 2 runs of 1 job on 2 nodes" in told["summary"]


@pytest.mark.parametrize(
    ("job", "status", "said"),
    [
        ("7.x", 2, "not a job's ID"),
        ("", 2, "not a job's ID"),
        ("9" * 30, 2, "not a job's ID"),
        ("8.0", 1, "has nothing of 8.0"),
    ],
)
def test_a_bad_or_unknown_id(job, status, said, own_log):
    done = cli("explain", own_log, "--job", job)
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr


def test_a_run_that_has_not_ended_is_told(own_log):
    write(own_log / "EventLog", event(3000, 1, "Job executing on host: <192.0.2.3:9618?alias=ep3>", job="9.0"))
    write(own_log / "EventLog", event(9600, 13, "Job was released.", job="7.1"))
    summary = explained(own_log, "--job", "9.0")["summary"]
    assert summary == "Job 9.0 is running, and has been for 1.8 hours. It runs on ep3."


def test_a_long_story_is_cut_and_keeps_what_went_wrong():
    runs = [missing_input("1.0", T0), *(Run(f"1.{n}", T0 + n, "succeeded", "bob") for n in range(1, 500))]
    told = story(stored(runs), "1", names=False)
    assert (len(told.steps), told.omitted, told.steps[0].outcome) == (MAX_STEPS, 500 - MAX_STEPS, "hold")
    assert "transfer_input_files" in told.advice
    assert "bob" not in repr(told)


def test_a_story_does_not_blame_the_job_for_a_bad_node():
    run = Run("1.0", T0, "failed", "bob", "ep2", exit_code=127, blame="execute_host:exit_127")
    told = story(stored([run]), "1.0")
    assert "The node ep2 was at fault." in told.summary
    assert told.advice.startswith("Submit it again")


@pytest.mark.parametrize("later", [0, 500])
def test_the_latest_runs_of_a_large_cluster_whether_or_not_it_still_runs(later):
    runs = [Run(f"{1 if n < 200 and n % 2 else 2}.{n}", T0 + n, "succeeded") for n in range(200 + later)]
    assert stored(runs).latest_runs("cluster = ?", (1,), 3) == [(199,), (197,), (195,)]
