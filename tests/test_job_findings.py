"""Findings about jobs and `explain --job`, from records made by hand and from recordings of real pools."""

import json

import pytest

from htcondor_exporter.detectors import jobs
from htcondor_exporter.detectors.finding import Incidents
from htcondor_exporter.detectors.troubles import MAX_TROUBLES
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.reports.job_story import MAX_STEPS, story
from htcondor_exporter.runs.record import Hold, Run
from htcondor_exporter.storage.history import History
from support import T0, cli, event, line, unpack, write

MISSING = "Transfer input files failure at ap. Details: reading from file /home/bob/in.dat: (errno 2) No such file"


def stored(runs=(), holds=()):
    history = History.temporary()
    for number, record in enumerate([*runs, *holds]):
        record.id = number
    history.add(runs, holds)
    return history


def found(runs=(), holds=(), since=0, now=T0 + 10**7):
    findings = list(jobs.findings(stored(runs, holds), Incidents({}, since), since, now))
    assert all(kind in FAULTS for finding in findings for kind in (finding.kind, *finding.covers))
    return findings


def explained(*args):
    done = cli("explain", "--format", "json", "--all", *args)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def missing_input(job, at, owner="bob"):
    return Run(job, at, "hold", owner, "ep1", at - 5, 5, 5, code=13, subcode=2, detail=MISSING)


def evicted(job, at, seconds, code=1011, **more):
    return Run(job, at, "eviction", "bob", "ep1", at - seconds, seconds, seconds, code=code, **more)


@pytest.mark.parametrize(("other", "command"), [("7.1", "`condor_release 7`"), ("8.0", "`condor_release CLUSTER`")])
def test_advice_names_the_cluster_if_there_is_one(other, command):
    [finding] = found([missing_input("7.0", T0), missing_input(other, T0)])
    assert command in finding.advice


@pytest.mark.parametrize(("node", "named"), [("ep1.example.org", "ep1.example.org"), ("a;b", "HOST"), ("::1", "HOST")])
def test_advice_names_a_node_only_if_a_shell_can_take_it(node, named):
    [finding] = found([Run("1.0", T0, "eviction", "bob", node, T0 - 9, 9, 9, code=1011)])
    assert f" -name {named} -startd" in finding.advice


def test_a_finding_keeps_exactly_to_its_span():
    runs = [missing_input(f"1.{n // 2}", T0 + n) for n in range(100)]
    [finding] = found(runs, since=T0 + 10, now=T0 + 29)
    assert (finding.count, finding.first, finding.last, finding.lost_seconds) == (20, T0 + 10, T0 + 29, 100)
    assert finding.summary.startswith("10 jobs were held 20 times")
    assert (finding.culprits, finding.jobs[:2]) == ([("user", "bob", 20)], ["1.5", "1.6"])
    assert found(runs, since=T0 + 100) == []


def test_only_the_full_words_name_a_user_or_quote_a_log():
    [finding] = found([missing_input("1.0", T0)])
    assert "bob" in finding.title
    assert "/home/bob/in.dat" in finding.summary
    assert "bob" not in " ".join([*finding.public, finding.subject, finding.advice, finding.likely])


def test_idle_holds_join_the_runs_with_the_same_cause_and_others_count_once():
    holds = [
        Hold("1.0", T0, "bob", 13, 2, detail=MISSING, ended_run=True),
        Hold("1.1", T0, "bob", 13, 2, detail=MISSING),
    ]
    [finding] = found([missing_input("1.0", T0)], holds)
    assert (finding.kind, finding.count) == ("hold", 2)


def test_a_users_mistake_is_a_warning_when_large_and_never_critical():
    severities = [found([missing_input(f"1.{n}", T0) for n in range(count)])[0].severity for count in (3, 5000)]
    assert severities == ["info", "warning"]


def test_planned_work_is_info_however_much_it_costs():
    runs = [evicted(f"{n}.0", T0 + n * 100, 86400, 1014, output_lost=True) for n in range(100)]
    [finding] = found(runs)
    assert (finding.severity, finding.count) == ("info", 100)
    assert "when_to_transfer_output" not in finding.advice


@pytest.mark.parametrize(
    ("ends", "lengths", "limit"),
    [
        ((0, 5000, 9000), (2700, 2702, 2705), "45 minutes"),
        ((0, 1, 2), (86401, 86401, 86402), "24 hours"),
        ((0, 1, 2), (2700, 2701, 2702), None),  # They started together, and lost their node together.
        ((0, 5000, 9000), (900, 2700, 4000), None),
    ],
)
def test_evictions_at_one_run_length(ends, lengths, limit):
    [finding] = found([evicted(f"1.{end}", T0 + end, length) for end, length in zip(ends, lengths, strict=True)])
    assert ("run_limit" in finding.covers) == bool(limit)
    assert not limit or finding.title == f"3 evictions at a limit of {limit}"


def test_jobs_that_keep_starting_over():
    def titles(count, outcome, code):
        runs = [Run("1.0", T0 + n * 9, outcome, seconds=2, exit_code=code, retried=True) for n in range(count)]
        return [(finding.kind, finding.severity, finding.count) for finding in found(runs)]

    assert titles(3, "failed", 1) == [("job_failed", "info", 3)]
    assert titles(15, "failed", 1) == [("job_loop", "warning", 15)]
    assert titles(15, "succeeded", 0) == [("job_loop", "info", 15)]
    assert titles(3, "succeeded", 0) == []


def test_all_that_goes_wrong_on_one_node_is_one_finding_and_many_such_nodes_share_one():
    def on(node, number, token):
        return Run(f"1.{number}", T0, "failed", "bob", node, exit_code=1, blame=f"execute_host:{token}")

    [one] = found([on("ep1", n, "exit_1" if n else "SIGSEGV") for n in range(9)])
    [many] = found([on(f"ep{n % 30}", n, "exit_1") for n in range(90)])
    assert (one.kind, one.culprits) == ("bad_node", [("execute_host", "ep1", 9)])
    assert (many.count, many.title.partition(":")[0]) == (90, "90 failed runs on 30 nodes")


def test_any_number_of_troubles_makes_a_few_findings_that_miss_no_run():
    runs = [Run(f"{n}.0", T0, "failed", f"u{n % 500}", exit_code=1 + n % 255) for n in range(5000)]
    findings = found(runs)
    assert sum(finding.count for finding in findings) == 5000
    assert len({finding.subject for finding in findings}) == len(findings) <= MAX_TROUBLES + 1


def test_a_shadows_fatal_error_folds_under_the_runs_that_it_ended(logs):
    error = 'ERROR "Error from slot1@ep1: Failed to create scratch dir" at line 5 in file pseudo_ops.cpp'
    for n in range(4):
        write(
            logs / "ShadowLog", line(n * 9, f"(1.{n}) (7{n}): Request to run on slot1@ep1 <192.0.2.7:1> was ACCEPTED")
        )
        write(logs / "ShadowLog", line(n * 9 + 1, f"(1.{n}) (7{n}): {error}"))
    [finding] = explained(logs)["findings"]
    assert (finding["count"], finding["culprits"]) == (4, [{"kind": "execute_host", "name": "ep1", "count": 4}])


def test_a_node_whose_starters_give_up_is_named_from_the_daemons_logs_alone(tmp_path):
    logs = unpack("read-only-scratch", tmp_path)
    for name in ("EventLog", "epoch_history"):
        (logs / name).unlink()
    [finding] = explained(logs)["findings"]
    assert finding["culprits"] == [{"kind": "execute_host", "name": "ep3.pool.example", "count": 68}]


def test_three_faults_at_once_on_a_real_pool(tmp_path):
    """23.9.6. The counts are condor_history's and condor_q's, which are in the recording's truth.txt."""
    findings = explained(unpack("jobs-three-at-once", tmp_path))["findings"]
    assert [(*finding["culprits"][0].values(), finding["title"].partition(": ")[2]) for finding in findings] == [
        ("execute_host", "ep2.pool.example", 8, "the server refused the connection"),
        ("execute_host", "ep3.pool.example", 7, "a disk on the execute node is full"),
        ("user", "bob", 12, "the jobs exited with code 1"),
    ]


@pytest.mark.parametrize("without", ["nothing", "EventLog"])
def test_one_of_each_fault_on_a_real_pool(without, tmp_path):
    """25.14.1. The recording's scenario.sh says what was done to each job."""
    logs = unpack("jobs-one-of-each", tmp_path)
    (logs / without).unlink(missing_ok=True)
    titles = " | ".join(finding["title"] for finding in explained(logs)["findings"])
    expected = [
        "6 holds: a transfer plugin stalled",
        "3 evictions at a limit of 21 seconds",
        "1 failed reconnect on localhost: the job's starter was gone",
        "1 hold: the server's name could not be resolved",
        "1 hold of bob: the server answered a transfer with HTTP 403",
        "2 removals: a removal rule became true",
        "1 eviction: the node was drained",
        "1 hold: the job ran into its time limit",
        "1 hold of bob: the executable could not be started",
        "1 hold of bob: an output file could not be written on the access point",
        "2 failed runs of bob: the jobs died of SIGILL",
    ]
    assert [title for title in expected if title not in titles] == []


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
    assert told["summary"].startswith("Cluster 7 had 2 runs of 1 job on 2 nodes")


@pytest.mark.parametrize(
    ("job", "status", "said"),
    [
        ("7.x", 2, "not a job's ID"),
        ("", 2, "not a job's ID"),
        ("9" * 30, 2, "not a job's ID"),
        ("8.0", 1, "no hold of 8.0"),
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
    assert summary.endswith("A run of it on ep3 had not ended when the logs do, 1.8 hours after it began.")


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
