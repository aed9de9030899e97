"""Incidents of jobs, from records made by hand and from recordings of real pools."""

import json
import subprocess

import pytest

from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.records.record import GLIDEIN_ENDED, Hold, Run
from htcondor_exporter.reports.finding import families, told
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.checkpoint import PipelineState
from support import T0, accepted, cli, event, held, incidents_in, line, shadow, tool, unpack, write

MISSING = "Transfer input files failure at ap. Details: reading from file /home/bob/in.dat: (errno 2) No such file"
HOUR = 3600


def found(runs=(), holds=(), later=0, names=True, source=""):
    """The findings, so many seconds after the last record."""
    for number, record in enumerate([*runs, *holds]):
        record.id = number
    pipeline = Pipeline(PipelineState(), Config().parser(), Config())
    pipeline.context.source = source
    pipeline.recorder.groups.add(sorted(runs, key=lambda run: run.ended), holds)
    pipeline.diagnose(max(run.ended for run in runs) + later, final=True)
    findings = [told(top, effects, names) for top, effects in families(pipeline.recorder.incidents.values())]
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


def refused(job, at, owner="bob"):
    detail = "Transfer input files failure. The requested URL returned error: 503 ( URL file = http://data/f )"
    return Run(
        job,
        at,
        "hold",
        owner,
        f"ep{at % 50}",
        at - 5,
        5,
        5,
        code=13,
        subcode=256,
        detail=detail,
        fault="site",
        endpoint="data",
    )


def good(job, at, node="ep1", seconds=30):
    return Run(job, at, "succeeded", "bob", node, at - seconds, seconds, exit_code=0)


def busy(hours, cluster=900):
    """A good run every 5 seconds, of a cluster that proves nothing of any other."""
    return [good(f"{cluster}.{n}", T0 + 5 * n, f"ep{100 + n % 50}") for n in range(hours * 720)]


@pytest.mark.parametrize(
    ("jobs", "command"),
    [
        (2, "`condor_release 7.0 8.0`"),
        (
            9,
            "`condor_release -constraint 'HoldReasonCode == 13 && HoldReasonSubCode == 2 && member(ClusterId, {7, 8})'`",
        ),
    ],
)
def test_advice_releases_by_ids_or_by_both_codes(jobs, command):
    [finding] = found([missing_input(f"{7 + n % 2}.{n // 2}", T0 + n) for n in range(jobs)])
    assert command in finding.advice


def test_advice_looks_the_jobs_up_where_it_can_and_a_shell_takes_the_command(tmp_path):
    [finding] = found([missing_input(f"7.{n}", T0) for n in range(2)], source="/state of $HOME's")
    command = next(part for part in finding.advice.split("`") if part.startswith("condor_release"))
    tool(tmp_path, "htcondor-exporter", 'printf "%s|" "$@" >&2; echo 7.0 7.1')
    done = subprocess.run(
        ["sh", "-c", command], env=tool(tmp_path, "condor_release", 'echo "$#"'), capture_output=True, text=True
    )
    assert done.stdout == "2\n"
    assert done.stderr == f"jobs|/state of $HOME's|--incident|{finding.incident.id}|--state|held|--format|ids|"


@pytest.mark.parametrize(("node", "named"), [("ep1.example.org", True), ("a;b", False), ("::1", False)])
def test_advice_names_a_node_only_if_a_shell_can_take_it(node, named):
    [finding] = found([Run("1.0", T0, "eviction", "bob", node, T0 - 9, 9, 9, code=1011)])
    assert (f" -name {node} -startd" in finding.advice) == (" -name " in finding.advice) == named


def test_a_finding_adds_up_its_runs():
    [finding] = found([missing_input(f"1.{n // 2}", T0 + n) for n in range(10, 30)])
    assert (finding.count, finding.first, finding.last, finding.lost_seconds) == (20, T0 + 10, T0 + 29, 100)
    assert finding.summary.startswith("10 jobs were held 20 times")
    assert (finding.culprits, finding.jobs[:2]) == ([("user", "bob", 20)], ["1.5", "1.6"])


def test_only_the_full_words_name_a_user_or_quote_a_log():
    [full], [public] = (found([missing_input("1.0", T0)], names=names) for names in (True, False))
    assert "bob" in full.title
    assert "/home/bob/in.dat" in full.summary
    assert "bob" not in " ".join([public.title, public.summary, public.incident.subject, public.advice, public.likely])


def test_an_outage_ends_when_its_released_jobs_succeed_and_then_advises_nothing():
    outage = [refused(f"1.{n}", T0 + n) for n in range(12)]
    again = [good(f"1.{n}", T0 + 400 + n) for n in range(12)]
    [going], [over] = found(outage, later=300), found(outage + again)
    assert (going.incident.state, going.incident.alert) == ("open", "HTCondorSiteFaultHoldSurge")
    assert (over.incident.id, over.incident.end_reason) == (going.incident.id, "recovered")
    assert (over.incident.ended, over.advice) == (T0 + 370, "")


@pytest.mark.parametrize(("others", "end_reason"), [(2, ""), (3, "recovered")])
def test_a_refused_start_is_over_once_others_start_whatever_becomes_of_that_job(others, end_reason):
    refusal = Run("1.0", T0, "not_started", "bob", "ep1", T0, 0, status="108")
    [finding] = found([refusal, *(good(f"1.{n + 1}", T0 + 100 + n) for n in range(others))], later=300)
    assert (finding.kind, finding.incident.end_reason) == ("start_refused", end_reason)


def test_an_outage_that_went_quiet_is_not_made_longer_by_good_runs_hours_later():
    outage = [refused(f"1.{n}", T0 + n) for n in range(12)]
    [finding] = found(outage + [good(f"1.{n}", T0 + 9 * HOUR + n) for n in range(12)])
    assert (finding.incident.end_reason, finding.incident.ended) == ("quiet", T0 + 11)


def test_stray_errors_are_no_incident_and_do_not_stretch_an_outage():
    strays = [refused(f"2.{n}", T0 + 1500 + 2400 * n) for n in range(8)]
    outage = [refused(f"1.{n}", T0 + 2 * HOUR + 10 * n) for n in range(100)]
    assert found(busy(6) + strays) == []
    [finding] = found(busy(6) + strays + outage)
    assert (finding.first, finding.last) == (T0 + 2 * HOUR, T0 + 2 * HOUR + 990)


def test_a_surge_of_evictions_is_over_although_a_few_come_all_day():
    steady = [evicted(f"2.{n}", T0 + 400 * n, 300, 1014) for n in range(54)]
    surge = [evicted(f"1.{n}", T0 + HOUR + n, 300, 1014) for n in range(300)]
    assert found(busy(6) + steady) == []
    assert [finding.incident.state for finding in found(busy(6) + steady + surge)] == ["over"]


def test_one_hold_that_is_the_access_points_own_fault_alerts_on_a_busy_host():
    detail = (
        "Transfer output files failure at access point: writing to file /spool/cluster1.proc0.subproc0/x: (errno 13)"
    )
    hold = Run("1.0", T0 + HOUR, "hold", "bob", "ep1", T0, HOUR, HOUR, code=12, subcode=13, detail=detail, fault="site")
    [finding] = found([*busy(1), hold])
    assert finding.incident.alert == "HTCondorSiteFaultHolds"


def test_the_sites_faults_come_before_users_mistakes_and_open_before_over():
    old = [refused(f"1.{n}", T0 + n) for n in range(500)]
    theirs = [missing_input(f"2.{n}", T0 + 5 * HOUR) for n in range(900)]
    new = [
        Run(f"3.{n}", T0 + 5 * HOUR, "failed", "al", "ep2", exit_code=1, blame="execute_host:exit_1") for n in range(6)
    ]
    assert [finding.count for finding in found(old + theirs + new)] == [6, 500, 900]


def test_a_node_that_flaps_is_not_a_new_incident_at_every_flap():
    def flap(number):
        at = T0 + number * 600
        bad = [
            Run(f"{number}.{n}", at + n, "failed", "al", "ep2", exit_code=1, blame="execute_host:exit_1")
            for n in range(8)
        ]
        return bad + [good(f"{number}.{n}", at + 200 + n, "ep2") for n in range(8, 20)]

    incidents = [each.incident for each in found([run for number in range(12) for run in flap(number)])]
    first, second, third = sorted(incidents, key=lambda incident: incident.began)
    assert (second.previous, third.previous, third.count, third.state) == (first.id, second.id, 80, "open")


@pytest.mark.parametrize(("count", "severities"), [(2, []), (3, ["info"]), (5, ["warning"])])
def test_glideins_leave_unremarked_until_one_job_keeps_outliving_them(count, severities):
    others = [evicted(f"2.{n}", T0 + n * 60, 2 * HOUR, 1013, blame=GLIDEIN_ENDED) for n in range(300)]
    runs = [evicted("1.0", T0 + n * 9 * HOUR, 8 * HOUR, 1013, blame=GLIDEIN_ENDED) for n in range(count)]
    findings = found(others + runs)
    assert [finding.severity for finding in findings] == severities
    assert all(finding.jobs == ["1.0"] and "checkpoint" in finding.advice for finding in findings)


def test_a_brief_eviction_is_no_warning_and_a_costly_one_is():
    severities = [found([evicted("1.0", T0, seconds, output_lost=True)])[0].severity for seconds in (2, 3 * HOUR)]
    assert severities == ["info", "warning"]


@pytest.mark.parametrize(
    ("reason", "fault"),
    [
        ("The system macro SYSTEM_PERIODIC_REMOVE expression 'QDate < 5' evaluated to TRUE", "policy"),
        ("Job removed due to being held for 7 days", "policy"),
        ("The job attribute PeriodicRemove expression 'QDate < 5' evaluated to TRUE", "user"),
    ],
)
def test_a_policy_that_removes_waiting_jobs(logs, reason, fault):
    write(logs / "EventLog", *(event(n, 9, "Job was aborted.", reason, job=f"4.{n}") for n in range(25)))
    write(logs / "EventLog", event(30, 9, "Job was aborted.", "via condor_rm (by user bob)", job="5.0"))
    [incident] = incidents_in(logs)
    assert (incident.kind, incident.job_count, incident.severity) == ("removed_by_policy", 25, "warning")
    assert incident.fault == fault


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
        ((0, 90000, 180000), (86401, 86401, 86402), "24 hours"),
        ((0, 5000, 9000), (2700, 2702, 2705), "45 minutes"),
        ((0, 1, 2), (86401, 86401, 86402), "24 hours"),
        ((0, 1, 2), (2700, 2701, 2702), None),  # They started together, and lost their node together.
        ((0, 4000, 9000), (900, 2700, 4000), None),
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


def test_many_users_small_mistakes_share_a_finding():
    [finding] = found([Run(f"{n}.0", T0, "failed", f"u{n % 400}", exit_code=1) for n in range(4800)])
    assert (finding.count, finding.severity) == (4800, "info")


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


def test_a_stray_error_in_the_first_minutes_of_a_large_hosts_logs_is_background():
    assert found([refused("2.0", T0 - 60), *busy(2)]) == []
    assert [finding.count for finding in found([refused("2.0", T0 - 60), *busy(1)[:20]])] == [1]


def eaten(node, at, count):
    blame = "execute_host:exit_127"
    return [Run(f"{at}.{n}", at + n, "failed", "bob", node, at, 1, exit_code=127, blame=blame) for n in range(count)]


def test_a_black_hole_begins_with_its_first_few_failures():
    [finding] = found(eaten("ep1", T0, 4) + eaten("ep1", T0 + 800, 50))
    assert (finding.first, finding.count) == (T0, 54)


def test_a_rack_in_a_quiet_pool_is_one_incident_although_it_meets_no_job_for_a_while():
    [finding] = found([run for n in range(4) for run in eaten(f"ep{n}", T0 + 1500 * n, 10)])
    assert len(finding.culprits) == 4
    assert finding.advice.count("-name ep0") == 1


@pytest.mark.parametrize(("names", "whose"), [(True, "bob"), (False, "the owner")])
def test_a_users_holds_are_left_to_the_user_and_cast_no_doubt_on_nodes(names, whose):
    runs = [missing_input(f"1.{n}", T0 + n) for n in range(30)]
    for number, run in enumerate(runs):
        run.execute_host = f"ep{number}"
    [finding] = found(runs, later=2 * HOUR, names=names)
    assert finding.advice.startswith(f"This is for {whose} to fix. ")
    assert "spread over 30 nodes" in finding.summary
    assert "ep1" not in finding.summary
    assert finding.summary.endswith("Held jobs stay held until they are released.")


def test_a_hold_reason_that_came_without_a_job_id_names_none():
    [finding] = found([missing_input("0.0", T0)])
    assert finding.summary.startswith("A job was held")
    assert "0.0" not in finding.advice


def test_explain_breaks_no_command_across_lines(tmp_path):
    text = cli("explain", unpack("black-hole", tmp_path)).stdout
    commands = [line for line in text.splitlines() if "`" in line]
    assert any("condor_off" in line and "-name" in line for line in commands)
    assert all(line.count("`") % 2 == 0 for line in commands)


@pytest.mark.parametrize(("owner", "began"), [("carol", HOUR), ("bob", HOUR + 1200)])
def test_an_outage_begins_with_a_lone_error_unless_that_users_jobs_did_well_after_it(owner, began):
    outage = [refused(f"1.{n}", T0 + HOUR + 1200 + 10 * n) for n in range(100)]
    [finding] = found([*busy(2), refused("2.0", T0 + HOUR, owner), *outage])
    assert finding.first == T0 + began


OVER_MEMORY = "Error from slot1@ep1: Job has gone over memory limit of 2000 megabytes. Peak usage: 9000 megabytes."


@pytest.mark.parametrize("removed", [0, 1, 2])
def test_no_command_is_advised_for_jobs_that_have_all_left_the_queue(logs, removed):
    write(logs / "EventLog", *(held(n, 34, 102, OVER_MEMORY, job=f"4.{n}") for n in range(2)))
    write(logs / "EventLog", *(event(9, 9, "Job was aborted.", "via condor_rm", job=f"4.{n}") for n in range(removed)))
    [finding] = explained(logs)["findings"]
    assert "Raise request_memory" in finding["advice"]
    assert "9000 megabytes" in finding["summary"]
    assert ("condor_" in finding["advice"], "removed" in finding["summary"]) == (removed < 2, removed > 0)
    story = " ".join(cli("explain", "--job", "4.0", logs).stdout.split())
    assert "Raise request_memory" in story
    assert ("condor_qedit" in story) == (not removed)


@pytest.mark.parametrize(
    ("code", "reason", "advised"),
    [
        (21, "Error from slot1@ep1: Job failed to complete in 72 hrs", "more time"),
        (26, "The job's wall clock time exceeded its limit", "more time"),
        (26, "The system macro SYSTEM_PERIODIC_HOLD expression 'WallTime > Limit || x' evaluated to TRUE", "change it"),
        (6, "Error from slot1@ep1: Failed to execute '/a.sh': (errno=13: 'Permission denied')", "chmod +x"),
        (6, "Error from slot1@ep1: Failed to execute '/a.sh': (errno=8: 'Exec format error')", "processor"),
    ],
)
def test_advice_follows_the_words_of_the_reason(code, reason, advised):
    [finding] = found([Run("1.0", T0, "hold", "bob", "ep1", T0 - 900, 900, 900, code=code, detail=reason)])
    assert advised in finding.advice


@pytest.mark.parametrize(("statuses", "incidents"), [((503,) * 8, 1), ((500, 503, 504, 502) * 2, 0)])
def test_a_few_errors_of_every_kind_from_one_server_are_no_outage_on_a_busy_host(statuses, incidents):
    runs = [refused(f"1.{n}", T0 + 2 * HOUR + 10 * n) for n in range(len(statuses))]
    for run, status in zip(runs, statuses, strict=True):
        run.detail = run.detail.replace("503", str(status))
    assert len(found([*busy(3), *runs])) == incidents


def out_of_touch(logs, hosts, seconds, last_words="Attempting to locate disconnected starter"):
    jobs = [{"job": f"1.{n}", "pid": 70 + n} for n in range(len(hosts))]
    write(logs / "ShadowLog", *(accepted(0, host=host, **who) for host, who in zip(hosts, jobs, strict=True)))
    for at, message in ((60, "Trying to reconnect to disconnected job"), (60 + seconds, last_words)):
        write(logs / "ShadowLog", *(shadow(at, message, **who) for who in jobs))
    return [(each.title, each.job_count, each.state) for each in incidents_in(logs)]


@pytest.mark.parametrize(
    ("hosts", "seconds", "titles"),
    [
        (["ep1", "ep1", "ep2"], 120, [("2 jobs lost contact with ep1", 2, "open")]),
        (["ep1", "ep2", "ep3", "ep4"] * 2, 600, [("8 jobs lost contact with 4 nodes", 8, "open")]),
        (["ep1", "ep1"], 60, []),
        (["ep1", "ep1"], 2 * HOUR, []),
        (["glidein_1_2@wn1"] * 2, 600, []),
    ],
)
def test_jobs_that_have_lost_their_node_are_told_of_before_their_leases_end(logs, hosts, seconds, titles):
    assert out_of_touch(logs, hosts, seconds) == titles


def test_jobs_that_have_reconnected_are_no_incident(logs):
    assert out_of_touch(logs, ["ep1", "ep1"], 600, "Reconnect SUCCESS: connection re-established") == []
