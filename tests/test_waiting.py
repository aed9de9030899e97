"""Why nothing starts: the edges of each incident, and that a replay and `serve` agree on them."""

import contextlib
import random
import re

import pytest

from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.queue_messages import QUEUE_RULES
from htcondor_exporter.phrases import shown
from htcondor_exporter.reading import sources
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.history import History
from support import T0, line, scan, unpack, write

SCHEDD = "<192.0.2.1:9618?alias=ap.example.org>"
MISSED = "(pid:9) Failed to send RESCHEDULE to unknown daemon: "
CALLED = "(pid:9) Negotiating for owner: alice@example.org"
NOT_SENT = "(pid:9) Failed to send REQUEST_CLAIM to startd slot1@ep2 <192.0.2.8:9618> for alice: no connection"
FILES = {"schedd": "SchedLog", "startd": "StartLog", "negotiator": "NegotiatorLog", "dagman": "a.dag.dagman.out"}


def replayed(logs):
    with sources.of_paths([str(logs)], None) as found, contextlib.closing(History.temporary()) as history:
        Replay(found, Config(), "the logs", history, jobs=True).run()
        return sorted(history.incidents(), key=lambda each: each.id)


def found_in(logs, lines):
    for at, name, message in sorted(lines, key=lambda each: each[0]):
        write(logs / name, line(at, message))
    return replayed(logs)


def master(*changes):
    """Each change is a time, a daemon, and whether it is started."""
    lines = []
    for at, name, on in ((0, "negotiator", True), (0, "collector", True), (0, "schedd", True), *changes):
        pid = 100 + len(name)
        start = [f'Started DaemonCore process "/usr/sbin/condor_{name}", pid and pgroup = {pid}']
        stop = [f"Sent SIGTERM to {name.upper()} (pid {pid})", f"The {name.upper()} (pid {pid}) exited with status 0"]
        lines += [(at, "MasterLog", text) for text in (start if on else stop)]
    return lines


def schedd(message, *times):
    return [(at, "SchedLog", message) for at in times]


def cycles(times, *messages):
    ends = ("---------- Started Negotiation Cycle ----------", "---------- Finished Negotiation Cycle ----------")
    return [(at, "NegotiatorLog", text) for at in times for text in (ends[0], *sum(messages, ()), ends[1])]


def offer(job, autocluster, answer=""):
    said = f"Rejected {job} alice@x {SCHEDD}: {answer}" if answer else f"Matched {job} bob@x {SCHEDD} preempting none"
    return f"    Request {job}: autocluster {autocluster} (request count 1 of 5)", f"      {said}"


def refused(node, *times):
    return schedd(f"(pid:9) Request was NOT accepted for claim slot1@{node} <192.0.2.7:9618> for alice 1.0", *times)


def ran(node, *times):
    return [
        (
            at,
            "SchedLog",
            f"(pid:9) Started shadow for job 2.{at} on slot1@{node} <192.0.2.7:9618> for bob, (shadow pid = {at})",
        )
        for at in times
    ]


def dag(*lines):
    banner = (0, "** condor_scheduniv_exec.3.0 (CONDOR_DAGMAN) STARTING UP")
    return [(at, FILES["dagman"], text) for at, text in (banner, *lines)]


def node_event(name, node="align", job="8.0"):
    return f"Event: ULOG_{name} for HTCondor Node {node} ({job}.0)"


HOUR = range(60, 3700, 60)
NO_MATCH, LIMIT = "no match found", "concurrency limit matlab reached"
OFF = (100, "negotiator", False)
QUIET_END = schedd("(pid:9) Number of Active Workers 0", 4000)
READY = "    3       0        0       0      25         12        0"
STORIES = {
    "negotiator off, then on again": (
        master(OFF, (1000, "negotiator", True)) + schedd(CALLED, 50, 1010) + schedd(MISSED, 200, 500, 800),
        [("no_matchmaking", 100, 1000)],
    ),
    "negotiator off on a central manager": (
        master(OFF)
        + cycles((30, 90), offer("1.0", 1, NO_MATCH))
        + [(100, "NegotiatorLog", "**** condor_negotiator (condor_NEGOTIATOR) pid 110 EXITING WITH STATUS 0")]
        + QUIET_END,
        [("no_matchmaking", 100, None)],
    ),
    "negotiator off, and no job waits": (master(OFF) + schedd(CALLED, 50) + QUIET_END, []),
    "negotiator restarted": (
        master(OFF, (130, "negotiator", True)) + schedd(MISSED, 110) + schedd(CALLED, 50, 140),
        [],
    ),
    "everything off": (master(OFF, (101, "schedd", False)) + schedd(MISSED, 100) + QUIET_END, []),
    "remote negotiator gone for a while": (
        schedd(CALLED, 50, 1010) + schedd(MISSED, 200, 500, 800),
        [("no_matchmaking", 200, 1010)],
    ),
    "a CE": (schedd(MISSED, *HOUR), []),
    "limit at 0, then raised": (
        cycles(HOUR, offer("1.0", 1, LIMIT)) + cycles([3720], offer("1.0", 1)),
        [("limit_blocked", 60, 3720)],
    ),
    "limit filled by long jobs": (cycles([10], offer("9.0", 1)) + cycles(HOUR, offer("1.0", 1, LIMIT)), []),
    "limit that lets others through, while one job waits all day": (
        cycles(range(60, 30_000, 600), offer("2.0", 1), offer("1.0", 1, LIMIT)),
        [],
    ),
    "limit that is full all day, while jobs that need none start": (
        cycles([10], offer("9.0", 1)) + cycles(range(60, 30_000, 600), offer("2.0", 2), offer("1.0", 1, LIMIT)),
        [("limit_blocked", 60, None)],
    ),
    "fits nowhere": (cycles(HOUR, offer("1.0", 1, NO_MATCH), offer("2.0", 2)), [("never_matches", 60, None)]),
    "fits nowhere, and is removed": (
        cycles(HOUR[:40], offer("1.0", 1, NO_MATCH), offer("2.0", 2)) + cycles(HOUR[40:]),
        [("never_matches", 60, 2400)],
    ),
    "fitted in the end": (
        cycles(HOUR, offer("1.0", 1, NO_MATCH), offer("2.0", 2)) + cycles([3720], offer("1.0", 1)),
        [],
    ),
    "last in line in a full pool": (cycles(HOUR, offer("2.0", 2), offer("1.0", 1, NO_MATCH)), []),
    "waits for a kind of slot that others like it got": (
        cycles([10], offer("9.0", 1)) + cycles(HOUR, offer("1.0", 1, NO_MATCH), offer("2.0", 2)),
        [],
    ),
    "asks for more than the jobs before it in its cluster": (
        cycles([10], offer("1.0", 3)) + cycles(HOUR, offer("1.2", 1, NO_MATCH), offer("2.0", 2)),
        [("never_matches", 60, None)],
    ),
    "follows jobs of its cluster that started before the logs": (
        cycles(HOUR, offer("1.2", 1, NO_MATCH), offer("2.0", 2)),
        [],
    ),
    "two nodes fail in different ways": (
        refused("ep1", *HOUR) + schedd(NOT_SENT, *HOUR[1:]),
        [("claim_failed", 60, None), ("claim_failed", 120, None)],
    ),
    "a node refuses, then works": (
        refused("ep1", *HOUR[:12]) + ran("ep1", 900) + QUIET_END,
        [("claim_failed", 60, 900)],
    ),
    "a node loses a race now and then": (refused("ep1", *HOUR) + ran("ep1", *range(70, 3700, 60)), []),
    "glideins leave": ([each for n in range(12) for each in refused(f"glidein{n}", 60 * n)], []),
    "a DAG waits for a held node, which is released": (
        dag(
            (10, node_event("JOB_HELD")),
            *((at, f"{at - 10} seconds since last log event") for at in (610, 1210)),
            (1500, node_event("JOB_RELEASED")),
        ),
        [("dag_stuck", 10, 1500)],
    ),
    "a DAG's node is held for a moment": (dag((10, node_event("JOB_HELD")), (90, node_event("JOB_RELEASED"))), []),
    "a DAG hangs, then goes on": (
        dag((10, READY), (1810, "1800 seconds since last log event"), (2000, node_event("SUBMIT"))),
        [("dag_stuck", 10, 2000)],
    ),
    "a DAG waits for a long job": (
        dag((10, READY.replace("0        0", "0        1")), (7210, "7200 seconds since last log event")),
        [],
    ),
}


@pytest.mark.parametrize(("lines", "expected"), STORIES.values(), ids=STORIES)
def test_a_replay_and_a_serve_that_is_killed_give_the_same(lines, expected, logs, live):
    luck, ordered = random.Random(1), sorted(lines, key=lambda each: each[0])
    for step in sorted({-(-at // 240) * 240 for at, *_ in ordered}):
        while ordered and ordered[0][0] <= step:
            at, name, message = ordered.pop(0)
            write(logs / name, line(at, message))
        live.poll(max(1, T0 + step - live.now))
        if ordered and luck.random() < 0.3:
            live.kill()
    live.poll(5)
    kinds = {"no_matchmaking", "limit_blocked", "never_matches", "claim_failed", "dag_stuck"}

    def outline(incidents):
        own = sorted((each for each in incidents if each.kind in kinds), key=lambda each: each.id)
        return [(each.id, each.kind, each.began - T0, each.ended - T0 if each.ended else None) for each in own]

    assert sorted(each[1:] for each in outline(replayed(logs))) == expected
    with contextlib.closing(live.service.published.history()) as history:
        assert outline(history.incidents()) == outline(replayed(logs))


def ad(logs, at, running):
    counts = {"MyCurrentTime": T0 + at, "TotalJobAds": 9, "TotalIdleJobs": 5, "TotalRunningJobs": running}
    write(logs / ".schedd_classad", *(f"{name} = {n}\n" for name, n in (counts | {"TotalHeldJobs": 0}).items()))


@pytest.mark.parametrize(
    ("users", "running", "last_run", "expected"),
    [
        (("alice", "bob"), 0, 100, [("warning", 100)]),
        (("alice",), 0, 100, [("info", 100)]),
        (("alice", "bob"), 1, 100, []),
        (("alice", "bob"), 0, 3000, []),
    ],
)
def test_jobs_that_wait_are_an_incident_only_once_none_has_run_for_long(users, running, last_run, expected, logs):
    ad(logs, 3660, running)
    lines = [each for user in users for each in schedd(CALLED.replace("alice", user), *HOUR)]
    found = found_in(logs, [*lines, (last_run, "ShadowLog", "(1.0) (9): Not entering transfer queue")])
    assert [(each.severity, each.began - T0) for each in found if each.kind == "nothing_starts"] == expected


@pytest.mark.parametrize(("running", "called", "expected"), [(0, [], 1), (3, [], 0), (0, range(90, 600, 60), 0)])
def test_a_negotiator_that_is_turned_away_matters_only_if_no_other_serves(running, called, expected, logs):
    ad(logs, 600, running)
    denied = (
        "(pid:9) PERMISSION DENIED to cm@x from host 192.0.2.9 for command 416 (NEGOTIATE), access level NEGOTIATOR"
    )
    found = found_in(logs, schedd(denied, *HOUR[:10]) + schedd(CALLED, *called))
    assert sum(each.kind == "no_matchmaking" for each in found) == expected


def test_each_failed_node_has_its_own_error(logs):
    incidents = found_in(
        logs,
        dag(
            (5, "Submitting HTCondor Node prep job(s)..."),
            (5, 'From submit: ERROR: Can\'t open "/home/alice/in.dat"  with flags 00 (No such file or directory)'),
            (5, "ERROR: submit attempt failed"),
            (6, "Node fit job proc (6.0.0) failed with status 3."),
            (6, "Warning: something that has nothing to do with it"),
            (6, "ERROR: the following job(s) failed:"),
            (6, "      Node Name: prep"),
            (6, "          Error: Job submit failed"),
            (6, "      Node Name: fit"),
            (6, "          Error: Job proc (6.0.0) failed with status 3"),
        ),
    )
    [found] = (each for each in incidents if each.kind == "dag_failed")
    errors = dict(re.findall(r'Node (\w+) failed: "(.*?)"\.(?: |$)', shown(found.summary, True)))
    assert "in.dat" in errors["prep"]
    assert errors["fit"] == "Job failed with status 3"


def test_an_uploads_length_is_worked_out_where_htcondor_logs_its_start_instead(logs, tmp_path):
    upload = "(2.0) (9>10): File Transfer Upload: JobId: 2.0 files: 2 bytes: 69 seconds: -{}.52 dest: 192.0.2.7"
    # The last is as it looks in logs of a zone two hours from the one assumed.
    write(logs / "XferStatsLog", *(line(at, upload.format(T0)) for at in (64, 2000, 7203)))
    assert scan(logs)("transfer_seconds_total", daemon="shadow", direction="input") == 64 + 2000 + 3
    assert 1400 < scan(unpack("slow-origin", tmp_path / "drill"))("transfer_seconds_total") < 1700


@pytest.mark.parametrize(("runs", "alert"), [(0, "HTCondorClaimsFailing"), (400, "")])
def test_a_few_refusals_on_each_of_several_nodes_alert_only_as_a_share_of_all_runs(runs, alert, logs):
    lines = [each for node in range(4) for each in refused(f"ep{node}", 500, 510, 520)]
    for at in range(1, runs + 1):
        lines += ran("good", at) + schedd(f"(pid:9) Shadow pid {at} for job 2.{at} exited with status 100", at + 5)
    assert [(each.count, each.alert) for each in found_in(logs, lines)] == [(12, alert)]


def test_a_large_download_on_23_is_not_taken_for_a_slow_one(logs):
    download = "(pid:9) File Transfer Download: JobId: 1.{} files: 2 bytes: 37 seconds: 147.24 dest: 192.0.2.1"
    lines = [(n + 200, "XferStatsLog", download.format(n)) for n in range(8)]
    assert found_in(logs, [*lines, (0, "StartLog", "** $CondorVersion: 23.9.6 2024-08-08 $")]) == []
    assert [each.kind for each in found_in(logs, [(1, "StartLog", "** $CondorVersion: 25.14.1 $")])] == [
        "slow_transfer"
    ]


def test_mangled_lines_of_the_new_rules_never_raise(logs):
    luck = random.Random(7)
    assert set(QUEUE_RULES) <= set(RULES)
    for at in range(3000):
        rule = luck.choice(QUEUE_RULES)
        cut, noise = (
            luck.randrange(len(rule.sample)),
            luck.choice(["", " ", "9" * 30, "<", ">", "\0", "-", "`", ".", "é"]),
        )
        message = rule.sample if at % 3 == 0 else rule.sample[:cut] + noise + rule.sample[cut + luck.randrange(9) :]
        write(logs / FILES[rule.logs[0]], line(at, message))
    assert "claim_failed" in {each.kind for each in replayed(logs)}
