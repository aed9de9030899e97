"""What the status pages say, and to whom."""

import gzip
import html
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from urllib.parse import urljoin

import pytest

from browsing import Pages, demo, follow
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.incidents.incident import Culprit, Incident
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import private
from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.reports import listing
from htcondor_exporter.storage.database import Records
from htcondor_exporter.web import citations
from htcondor_exporter.web.server import Request
from servers import exporter, prometheus, until
from support import (
    T0,
    Live,
    accepted,
    cli,
    died,
    event,
    exiting,
    held,
    line,
    reaped,
    restarting,
    shadow,
    started,
    write,
)

HOUR, DAY = 3600, 86400


def touch(live):
    for file in live.logs.iterdir():
        os.utime(file, (live.now, live.now))


@pytest.fixture
def pages(live, logs):
    """Of a healthy host."""
    write(logs / "MasterLog", line(0, "** condor_master (CONDOR_MASTER) STARTING UP"))
    touch(live)
    live.poll()
    return Pages(live)


def tone(pages, address="/"):
    return re.search(r'class="verdict (\w+)', pages.html(address))[1]


def links(pages, address, pattern='href="([^"]*)"', **options):
    return [urljoin(address, html.unescape(found)) for found in re.findall(pattern, pages.html(address, **options))]


def link(pages, address, attribute):
    return next(iter(links(pages, address, f'{attribute} href="([^"]*)"')), None)


def rows(pages, address, pattern=r'<td class="id"><a href="[^"]*">([\d.]+)<'):
    return re.findall(pattern, pages.html(address))


def listed(pages, address, **options):
    """The jobs in a list, on all of its pages."""
    jobs = []
    while address:
        jobs += rows(pages, address, **options)
        address = link(pages, address, 'rel="next"') or link(pages, address, 'class="older"')
    return jobs


def incident(number, age=0, **fields):
    words = {"id": f"id{number}", "kind": "crash", "subject": "s", "title": f"Number {number}", "summary": "It did."}
    times = {"began": T0 - age - 60, "last": T0 - age, "ended": T0 - age, "end_reason": "quiet", "severity": "warning"}
    return Incident(**words | times | fields)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The demo, half a minute after its start."""
    live = Live(tmp_path_factory.mktemp("demo"), tmp_path_factory.mktemp("state"))
    demo(live)
    yield Pages(live)
    live.kill()


def run(number, age=0, outcome="succeeded", **fields):
    fields = {"owner": "alice", "execute_host": "ep1.example.org", "seconds": 600, "exit_code": 0} | fields
    return Run(fields.pop("job", f"7.{number}"), T0 - age, outcome, id=number + 1, **fields)


def test_counts_and_costs_keep_to_the_window(pages):
    ages = [60] * 2 + [2 * HOUR] * 3 + [3 * DAY] * 4 + [8 * DAY] * 5
    lost = {
        "lost_seconds": 600,
        "cpus": 4,
        "exit_code": None,
        "code": 12,
        "subcode": 28,
        "reason": "TransferOutputError",
    }
    pages.store(
        [run(n, age, "hold", **lost) for n, age in enumerate(ages)] + [run(50, 0), run(51, DAY - 60)],
        [
            Hold(f"7.{n}", T0 - age, reason="TransferOutputError", ended_run=True, id=n + 1)
            for n, age in enumerate(ages)
        ],
    )
    for last, runs, bad, minutes in (("hour", 3, 2, 20), ("day", 7, 5, 50), ("week", 11, 9, 90)):
        cost = "1.5 hours" if minutes == 90 else f"{minutes} minutes"
        for path in ("/", "/users/alice", "/nodes/ep1.example.org"):
            said = f"{runs} runs {bad} ended badly {cost} cut short {minutes / 15:.1f} core-hours lost"
            assert said in pages.text(f"{path}?last={last}")
        lost = f"{minutes / 60:.1f} {minutes / 15:.1f}"
        assert f"ep1.example.org {runs} {bad} {bad / runs:.1%} 0 {lost}" in pages.text(f"/nodes?last={last}")
        assert re.search(f"alice {runs} {bad} .*? {lost}", pages.text(f"/users?last={last}"))
        assert f"TransferOutputError {bad} {lost}" in pages.text(f"/holds?last={last}")
        assert len(listed(pages, f"/runs?last={last}")) == runs
        assert len(listed(pages, f"/holds?last={last}")) == bad


def test_the_status_page_leads_with_the_present(played):
    said = played.text("/")
    order = [
        "2 incidents are open.",
        "a disk on the access point is full",
        "With it The schedd is crash-looping",
        "failed runs on ep4.example.org",
        "Open since 09:10:00, for 50 minutes.",
        "Ended in the last day",
        "because of data.example.org",
        "(5 hours ago), after 60 minutes: the logs show it working again.",
        "Users' own mistakes",
    ]
    assert sorted(order, key=said.index) == order
    assert (
        "Try" not in played.text(links(played, "/", r'<a class="critical" href="([^"]*)"')[0]).partition("Runbook")[0]
    )


def test_the_demos_crash_loop_ends_and_its_job_still_waits(live):
    wait, pages = demo(live), Pages(live)
    assert "The schedd is not running" in pages.text("/jobs/7149.0")
    wait(480)
    assert re.search(
        r"1 incident is open\..*ep4.example.org.*Ended in the last day.*disk on the access", pages.text("/")
    )
    assert "over The schedd crash-looped" in pages.text("/findings/crash_loop?daemon=schedd")
    assert re.search(r"idle since 09:20:00 .*matches no slot", pages.text("/jobs/7149.0"))


def test_a_page_says_the_same_of_a_crash_loop_whatever_its_window(pages, live, logs):
    for n in range(17):
        live.now = T0 + 1000 * (n + 1)
        write(logs / "MasterLog", started(live.now - T0 - 2, n + 1), died(live.now - T0, n + 1))
        touch(live)
        live.poll()
    for address in ("/?last=hour", "/findings/crash_loop", "/findings/crash?daemon=schedd", "/findings/crash/0a1b2c3d"):
        assert "died 17 times" in pages.text(address)


def test_a_daemon_that_is_down_says_since_when_and_for_how_long(pages, live, logs):
    write(logs / "MasterLog", started(1, 7), died(2, 7), restarting(2, 3600))
    live.poll()
    live.now += 3 * HOUR
    touch(live)
    live.poll()
    said = pages.text("/?last=hour")
    assert "Open since 10:00:02, for 3 hours." in said
    assert "down since 10:00:02 (3 hours)" in said
    assert "Open since 10:00:02, for 3 hours." in pages.text("/findings/daemon_down?daemon=schedd")


def test_users_mistakes_and_planned_work_leave_a_host_healthy(pages):
    going_on = {"ended": 0, "end_reason": ""}
    mistakes = [incident(n, fault="user", **going_on) for n in range(3)]
    pages.store(incidents=[*mistakes, incident(5, fault="policy", severity="info", **going_on), incident(6, 60)])
    assert tone(pages) == "good"
    assert "Healthy. Nothing is wrong with the site now." in pages.text("/")
    pages.store(incidents=[incident(7, severity="info", **going_on)])
    assert "No serious fault is going on. 2 minor incidents are open." in pages.text("/")
    pages.store(incidents=[incident(8, **going_on)])
    assert tone(pages) == "warning"


def test_minor_incidents_do_not_push_an_outage_off_the_timeline(pages):
    pages.store(incidents=[incident(99, 20 * HOUR), *(incident(n, n, severity="info") for n in range(40))])
    assert rows(pages, "/", r'class="title">([^<]*)') == ["Number 99"]
    assert "minor ones too (41)" in pages.text("/")


def test_the_all_clear_of_a_window_claims_no_count_of_lines(pages):
    assert "Healthy. Nothing is wrong now. Last hour" in pages.text("/?last=hour")


def test_a_users_page_has_the_node_and_the_server_behind_their_bad_runs(played):
    behind = played.text("/users/alice").partition("ended badly")[0]
    assert re.search(r"on ep4.example.org[^.]*? Behind 24 bad runs here", behind)
    assert re.search(r"of data.example.org[^.]*? Behind 8 bad runs here", behind)
    assert "carol" not in behind


def test_a_run_counts_only_for_the_incident_that_it_is_part_of(pages):
    def node(number, name):
        about = {"subject": f"execute_host::{name}", "culprits": [Culprit("execute_host", name, 1)], "of_runs": True}
        return incident(number, jobs=["7.0"], job_count=1, **about)

    ends = [("ep1", "execute_host:exit_127"), ("ep2", "execute_host:exit_127"), ("ep1", "user:exit_1")]
    runs = [run(n, 9, "failed", job="7.0", execute_host=host, blame=blame) for n, (host, blame) in enumerate(ends)]
    pages.store(runs, incidents=[node(1, "ep1"), node(2, "ep2")])
    assert pages.text("/users/alice").count("Behind 1 bad run here") == 2
    assert links(pages, "/jobs/7.0", 'class="incident" href="([^"]*)"') == ["/incidents/id2", "/incidents/id1"]


def test_a_black_holes_own_page_tells_of_the_jobs_that_it_failed(pages, live, logs):
    write(logs / "StarterLog.slot1", *(line(n, f"(pid:{n}) Process exited, pid=9, status=127") for n in range(42)))
    live.settle()
    assert tone(pages) != "good"
    assert re.search("exit with code 127.*42 times", pages.text("/"))


def test_holds_have_their_cause_their_cost_and_their_incident(played):
    [address] = [each for each in links(played, "/holds") if each.endswith("reason=TransferOutputError")]
    said = played.text(address)
    assert "TransferOutputError 5 15.0 42.0" in said
    assert said.count("held because a disk on the access point is full") == said.count("lost 3 hours") == 5
    [cause] = set(links(played, address, 'class="incident" href="([^"]*)"'))
    assert "5 holds: a disk on the access point is full" in played.text(cause)
    hit = links(played, cause, r'href="([^"]*)">All that it hit')[0]
    assert listed(played, hit) == ["7142.0", "7142.1", "7142.2", "7143.0", "7143.1"]
    assert played.text(hit).count(" held ") == 5


def test_every_hold_of_a_recording_can_be_found(live):
    follow(live, "recordings/pool-faults.tar.xz")
    pages = Pages(live)
    assert len(listed(pages, "/holds")) == live.poll()("job_holds_total") == 13
    by_reason = [job for link in links(pages, "/holds") if "reason=" in link for job in listed(pages, link)]
    assert sorted(by_reason) == sorted(listed(pages, "/holds"))
    for job in by_reason:
        assert " held" in pages.text(f"/jobs/{job}")


def hold_of(live, job, user, reason, code=13, subcode=2, at=5):
    pid, place = int(float(job)), "slot1@ep1.example.org <192.0.2.7:9618>"
    write(
        live.logs / "SchedLog",
        line(0, f"(pid:9) Started shadow for job {job} on {place} for {user}, (shadow pid = {pid})"),
    )
    error = f"DoUpload: (Condor error code {code}, subcode {subcode}) SHADOW at 192.0.2.1 failed to send file(s) to <192.0.2.7:1>: {reason}"
    hold = f"Job {job} going into Hold state (code {code},{subcode}): Transfer input files failure at access point ap: {reason}"
    write(
        live.logs / "ShadowLog",
        accepted(0, job, pid),
        shadow(at, error, job, pid),
        shadow(at, hold, job, pid),
        exiting(at, 112, job, pid),
    )
    write(live.logs / "SchedLog", reaped(at, 112, job, pid))


def test_an_incident_cites_its_own_users_lines_and_log_text_is_never_code(pages, live):
    for job, user in (("1.0", "alice"), ("2.0", "bob")):
        hold_of(live, job, user, f"reading from file /home/{user}/in_`date`.dat: (errno 2) No such file or directory")
    live.give_up()
    assert {each.user for each in live.incidents() if each.of_runs} == {"alice", "bob"}
    for each in (each for each in live.incidents() if each.of_runs):
        page = pages.html(f"/incidents/{each.id}")
        assert "in_`date`.dat" in page
        assert {"alice": "bob", "bob": "alice"}[each.user] not in page
    for address in (f"/incidents/{each.id}", "/jobs/2.0", "/jobs", "/holds", "/"):
        assert "<code>date" not in pages.html(address)


@pytest.mark.parametrize("batch", [7, 60, 10_000])
def test_paging_gives_each_row_once(pages, monkeypatch, batch):
    monkeypatch.setattr(listing, "BATCH", batch)
    runs = [
        run(n, n // 9, "failed" if n % 40 == 3 else "succeeded", owner="bob" if n % 3 else "alice") for n in range(170)
    ]
    pages.store(runs)
    newest = sorted(runs, key=lambda each: (each.ended, each.id), reverse=True)
    assert listed(pages, "/runs") == [each.job for each in newest]
    assert listed(pages, "/runs?outcome=bad") == [each.job for each in newest if each.outcome == "failed"]
    assert listed(pages, "/users/bob?outcome=failed") == ["7.43", "7.83", "7.163"]
    address, seen = "/runs", []
    while older := link(pages, address, 'class="older"'):
        address, seen = older, [*seen, rows(pages, address)]
    assert len(seen) == 169 // batch
    for before in reversed(seen):
        address = link(pages, address, 'class="newer"')
        assert rows(pages, address) == before


def test_a_clusters_page_has_each_run_and_each_hold_that_met_an_idle_job(pages):
    runs, idle = [run(n, n) for n in range(70)], [Hold(f"7.{n}", T0 - n % 20, id=n - 200) for n in range(200, 260)]
    pages.store(runs, idle)
    assert listed(pages, "/jobs/7?sort=job") == [each.job for each in (*runs, *idle)]


def test_every_column_sorts_both_ways_and_pages_both_ways(pages, live, logs):
    count = 130
    pages.store(
        [
            run(n, n, "hold", seconds=n, lost_seconds=n * 7 % count, execute_host=f"ep{n}", owner=f"u{n}")
            for n in range(count)
        ],
        [Hold(f"7.{n}", T0 - n, f"u{n}", id=n + 1) for n in range(count)],
        [incident(n, n * HOUR, job_count=n * 7 % count, lost_core_seconds=n) for n in range(count)],
    )
    write(
        logs / "EventLog",
        *(event(n // 9, 0, "Job submitted from host: <192.0.2.1:9618>", job=f"9.{n}") for n in range(count)),
    )
    live.settle()
    first_cell = {"pattern": r'<tr>\s*(?:<td.*\n)*?<td class="(?:id|main)">.*?<a href="[^"]*">([^<]*)<'}
    for path, noun in (
        ("/runs", "runs"),
        ("/holds", "holds"),
        ("/nodes", "nodes"),
        ("/incidents", "incidents"),
        ("/jobs", "jobs"),
    ):
        assert f"1 to 50 of {count} {noun}" in pages.text(path)
        every = sorted(listed(pages, path, **first_cell))
        assert len(set(every)) == count
        for sorted_once in links(pages, path, r'<th [^>]*><a href="([^"]*)"'):
            turned = links(pages, sorted_once, r'aria-sort="\w+"><a href="([^"]*)"')[0]
            assert sorted(listed(pages, turned, **first_cell)) == every
            second = link(pages, sorted_once, 'rel="next"')
            assert rows(pages, link(pages, second, 'rel="prev"'), **first_cell) == rows(
                pages, sorted_once, **first_cell
            )
    assert listed(pages, "/runs?sort=-lost") == [f"7.{n}" for n in sorted(range(count), key=lambda n: -(n * 7 % count))]
    assert listed(pages, "/jobs?sort=-job") == [f"9.{n}" for n in reversed(range(count))]
    assert listed(pages, "/incidents?sort=-cost", **first_cell) == [f"Number {n}" for n in reversed(range(count))]
    assert f"101 to 130 of {count}" in pages.text("/incidents?from=5000")


def test_a_reload_keeps_the_place_while_new_rows_come(pages, live):
    pages.store([run(n, n) for n in range(120)])
    second = link(pages, "/runs", 'rel="next"')
    before = rows(pages, second)
    live.now += 600
    pages.store([run(n, -300) for n in range(200, 220)])
    assert rows(pages, link(pages, second, 'class="reload"')) == before
    assert "1 to 50 of 140 runs" in pages.text(links(pages, second, r'href="([^"]*)">Show the latest')[0])


def test_the_api_gives_the_rows_of_the_command(played):
    given = json.loads(played.answer("/api/v1/incidents").body)
    printed = cli("incidents", played.published.database.parent, "--format", "json").stdout.splitlines()
    assert given["incidents"] == [json.loads(row) for row in printed]
    assert (given["total"], given["next"]) == (len(printed), None)
    assert {row["state"] for row in json.loads(played.answer("/api/v1/incidents?state=open").body)["incidents"]} == {
        "open"
    }
    assert "must be open or over" in json.loads(played.answer("/api/v1/incidents?state=x").body)["error"]


def test_the_api_pages_through_a_year(pages):
    pages.store(incidents=[incident(n, n * 7 * HOUR) for n in range(1200)])
    ids, more = [], ""
    while more is not None:
        given = json.loads(pages.answer(f"/api/v1/incidents{more}").body)
        ids, more = ids + [row["id"] for row in given["incidents"]], given["next"]
    assert sorted(ids) == sorted(f"id{n}" for n in range(1200))


def test_a_link_to_a_withdrawn_incident_leads_to_its_successor(pages):
    successor = incident(2, kind="bad_node", ended=0, end_reason="")
    gone = incident(1, 30, kind="job_failed", withdrawn=True, end_reason="superseded", caused_by="id2")
    pages.store(incidents=[gone, successor])
    for address in (f"/findings/job_failed?at={gone.began}", "/incidents/id1"):
        assert re.search("withdrawn Number 1.*now part of this incident warning Number 2", pages.text(address))
    assert "Number 1" not in pages.text("/incidents")


def test_a_link_finds_its_incident_by_name_and_by_time(pages):
    def node(number, name, age):
        return incident(number, age, kind="hold", covers=["bad_node"], culprits=[Culprit("execute_host", name, 9)])

    pages.store(incidents=[node(1, "ep1", 200 * DAY), node(2, "ep1", DAY), node(3, "ep2", HOUR)])
    for query, shown in {
        "": "Number 3",
        "?execute_host=ep1": "Number 2",
        f"?execute_host=ep1&at={T0 - 200 * DAY - 60}": "Number 1",
        f"?execute_host=ep1&at={T0 - 200 * DAY}": "Number 1",  # A late line has moved its beginning.
        f"?execute_host=ep1&at={T0 - 100 * DAY}": "no such incident that began at 2024-11-30",
        "?execute_host=ep9": "Runs of ep9",
    }.items():
        assert shown in pages.text(f"/findings/bad_node{query}"), query


def test_an_incident_and_its_first_runbook_have_one_severity(played):
    for address in links(played, "/", 'class="address" href="([^"]*)"'):
        book = links(played, address, 'class="runbook" href="([^"]*)"')[0]
        assert len({re.search(r'class="tag (\w+)', played.html(each))[1] for each in (address, book)}) == 1


def test_search(pages):
    pages.store(
        [run(0), run(1, owner="Bob", execute_host="gpu2.example.org", endpoint="data.example.net")],
        [Hold("9.0", T0, "idle", id=1)],
        [incident(1)],
    )
    for text, path in {
        "7.1": "jobs/7.1",
        "(007.001.000)": "jobs/7.1",
        "7": "jobs/7",
        "job 7.1": "jobs/7.1",
        "id1": "incidents/id1",
        "ep1.example.org:9618": "nodes/ep1.example.org",
        "<ep1.example.org:9618?sock=startd>": "nodes/ep1.example.org",
        "TransferInputError": "holds?reason=TransferInputError",
        "HTCondorDiskFull": "runbooks/HTCondorDiskFull",
        "alice@pool.example": "users/alice",
        "bob": "users/Bob",
        "idle": "users/idle",
        "slot1_2@ep1.example.org": "nodes/ep1.example.org",
        "pu2": "nodes/gpu2.example.org",
        "https://data.example.net:8443/a/b": "endpoints/data.example.net",
    }.items():
        response = pages.answer(f"/search?q={text}")
        assert (response.status, dict(response.headers)["Location"]) == (303, f"./{path}")
        assert pages.answer(f"/{path}").status == 200
    assert "ep1.example.org node gpu2.example.org node" in pages.text("/search?q=example.org")
    assert "Nothing is named like %" in pages.text("/search?q=%25")


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("/?last=year", 400, "hour, day or week"),
        ("/runs?outcome=x", 400, "must be bad, succeeded"),
        ("/runs?before=1-99999999999999999999", 400, "No such place"),
        ("/jobs/99999999999999999999999", 404, "no job's id"),
        ("/jobs/8.1", 404, "condor_q 8.1"),
        ("/incidents/nothing", 404, "kept for 400 days"),
        ("/incidents?sort=id;--", 400, "must be one of ended"),
        ("/incidents?from=-1", 400, "whole number"),
        ("/findings/crash?at=1e99", 400, "whole number"),
        ("/runs?as_of=99999999999", 200, "None in the last day"),
        ("/runs?as_of=1", 200, "None in the last day"),
        ("/incidents?self=1&start=2", 200, "None."),
        ("/pool", 404, "--prometheus.url"),
        ("/users/%ff%00", 404, "is stored"),
        ("/nodes/a/b", 404, "No such page"),
        ("/findings/nothing", 404, "No such kind"),
        ("/runbooks/../../LICENSE", 404, "HTCondorDaemonDown"),
        ("/?refresh=inf", 200, "Logs read"),
    ],
)
def test_a_bad_address_gets_a_page_that_says_why(pages, address, status, said):
    assert said in pages.text(address, status=status)


def crawl(pages, trusted):
    """Every page that links lead to, runbooks apart."""
    seen, left = {}, ["/"]
    while left:
        address = left.pop().partition("#")[0]
        if (
            address not in seen
            and not re.search("runbooks|metrics|last=|outcome=|sort=|from=", address)
            and len(seen) < 60
        ):
            seen[address] = pages.html(address, trusted).partition("<h2>Runbook:")[0]  # Its examples have a user.
            left = links(pages, address, trusted=trusted) + left
    return seen


@pytest.mark.parametrize("why", ["untrusted", "user_names"])
def test_users_and_log_text_are_withheld(live, logs, why):
    write(logs / "GridmanagerLog.alice", line(0, "[7] a line"))
    follow(live, "drills/one-user-fails/log.tar.xz")
    assert "bob" in Pages(live).text("/")
    if why == "user_names":  # The runs that are stored already have their owners.
        live.service.close(live.now)
        live.service, live.settings = None, {"user_names": False}
        live.poll()
    pages, trusted = Pages(live), why == "user_names"
    seen = crawl(pages, trusted)
    assert any("/nodes/" in address for address in seen)
    assert any("/incidents/" in address for address in seen)
    assert any("/jobs/" in address for address in seen) == trusted
    assert [address for address, page in seen.items() if re.search(r"alice|bob|carol|<samp>[^<]", page)] == []
    for address in (
        "/users/bob",
        "/users/nobody",
        "/users/",
        "/holds?user=bob",
        "/jobs?user=bob",
        *["/jobs/1.0", "/jobs", "/holds"] * (not trusted),
    ):
        assert "Not shown here" in pages.text(address, trusted=trusted, status=403)
    given = pages.answer("/api/v1/incidents", trusted).body.decode()
    assert "job_failed" in given
    assert not re.search("alice|bob|carol", given)
    assert "Nothing is named" in pages.text("/search?q=bob", trusted=trusted)
    assert "bob" not in pages.text("/findings/crash_loop?user=bob", trusted=trusted)
    if trusted:
        (logs.parent / "config.yml").write_text("user_names: false")
        report = cli("explain", logs, "--format", "html", "--config.file", logs.parent / "config.yml").stdout
        assert "Logs read" in report
        assert not re.search("alice|bob|carol", report)


def test_private_words_of_an_incident_reach_only_a_trusted_reader(pages):
    texts = dict.fromkeys(("title", "summary", "likely", "advice"), f"Of {private('mallory', 'a user')}.")
    fields = texts | {"user": "mallory", "culprits": [Culprit("user", "mallory", 1)], "jobs": ["77.1"], "ended": 0}
    fields |= {"end_reason": "", "evidence": [Line("GridmanagerLog.mallory", 1, "mallory")], "severity": "critical"}
    pages.store(incidents=[incident(1, previous="id2", **fields), incident(2, caused_by="id1", **fields)])
    for address in ("/", "/incidents", "/incidents/id1", "/incidents/id2", "/findings/crash", "/api/v1/incidents"):
        assert b"mallory" in pages.answer(address).body
        assert not re.search(rb"mallory|>77\.1<|[\x01-\x03]", pages.answer(address, trusted=False).body), address


def test_the_link_of_every_kind_lands_somewhere_useful_with_nothing_stored(pages):
    for kind, fault in FAULTS.items():
        said = pages.text(f"/findings/{kind}")
        assert "This host now Healthy." in said
        if fault.alert:
            assert f"Runbook: {fault.alert.name}" in said
            assert f"/findings/{kind}" in links(pages, f"/runbooks/{fault.alert.name}")


def test_runbooks_link_only_to_pages_that_exist_and_are_served_before_the_logs_are_read(pages, live):
    books = {f"/runbooks/{fault.alert.name}" for fault in FAULTS.values() if fault.alert}
    assert books <= set(links(pages, "/runbooks"))
    for address in (*books, "/findings/daemon_down"):
        assert {each for each in links(pages, address) if "HTCondor" in each and "#" not in each} <= books
    assert pages.answer("/runbooks/HTCondorDaemonDown.md").body.startswith(b"# HTCondorDaemonDown")
    live.service.published = None
    assert pages.site.answer(Request("/runbooks/HTCondorDaemonDown", False, True), "Still reading").status == 200
    assert pages.site.answer(Request("/", False, True), "Still reading").status == 503


def test_a_sites_own_fault_gets_its_incident_and_its_runbook(live, logs, tmp_path):
    (tmp_path / "faults").mkdir()
    (tmp_path / "faults" / "stale.yaml").write_text(
        """{summary: A repository is stale., title: "{{ repository }} is stale", advice: Run `reload it`., by: [repository],
        messages: [{log: startd, pattern: '(?P<repository>\\S+) is stale', sample: a is stale}], alert: {name: SiteStale}}"""
    )
    write(logs / "StartLog", line(0, "one.example is stale"), line(0, "two.example is stale"))
    live.settings = {"faults_dir": str(tmp_path / "faults")}
    live.settle()
    said = Pages(live).text(f"/findings/stale?repository=two.example&at={T0}")
    assert re.search("warning two.example is stale.*Runbook: SiteStale.*Mitigation Run reload it", said)
    assert "one.example" not in said
    report = cli("explain", logs, "--format", "html", "--faults-dir", tmp_path / "faults").stdout
    assert 'id="SiteStale"' in report


def test_a_rejected_configuration_shows_with_its_reason_and_afterwards_as_over(logs, tmp_path):
    def page(**options):
        return process.request("/findings/config_rejected", **options)[1]

    write(logs / "MasterLog", line(0, "hello"))
    (file := tmp_path / "config.yml").write_text("keep_days: 3")
    with exporter(logs, "--config.file", file).ready() as process:
        file.write_text("keep_dayz: 3")
        process.popen.send_signal(signal.SIGHUP)
        until(lambda: "keep_dayz" in page())
        assert "The exporter has 1 problem of its own" in process.request("/")[1]
        assert "keep_dayz" not in page(headers={"Host": "ap.example.org"})
        file.write_text("keep_days: 4")
        process.popen.send_signal(signal.SIGHUP)
        until(lambda: "was gone by" in page())


def test_the_pool_page_has_a_real_prometheus_s_incidents_and_hosts(live, logs, tmp_path):
    with exporter(None, command="demo").ready() as host, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        targets = [host.address, f"127.0.0.1:{closed.getsockname()[1]}"]
        job = {"job_name": "htcondor", "scrape_interval": "1s", "static_configs": [{"targets": targets}]}
        with prometheus(tmp_path, {"scrape_configs": [job]}) as server:
            live.settings = {"prometheus_url": f"http://{server.address}"}
            live.poll()
            pages = Pages(live)
            until(
                lambda: all(part in pages.answer("/pool").body for part in (b"ep4.example.org", b"not answer")),
                pause=0.3,
            )
            assert f"{targets[1]} does not answer" in pages.text("/pool")
            assert tone(pages, "/pool") == "critical"
            [address] = {each for each in links(pages, "/pool") if "ep4" in each}
            assert "failed runs on ep4.example.org" in host.request(address.removeprefix(f"http://{host.address}"))[1]
        said = pages.text("/pool", status=502)
        assert "Prometheus cannot be asked, so nothing is known" in said
        assert server.address in said
        assert server.address not in pages.text("/pool", status=502, trusted=False)


def test_a_prometheus_that_hangs_holds_up_no_other_page(logs):
    write(logs / "MasterLog", line(0, "hello"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        with exporter(logs, "--prometheus.url", f"http://127.0.0.1:{silent.getsockname()[1]}").ready() as process:
            statuses = []
            readers = [threading.Thread(target=lambda: statuses.append(process.request("/pool")[0])) for _ in range(3)]
            for reader in readers:
                reader.start()
            calls = [silent.accept()[0] for _ in readers]
            assert [process.request(path)[0] for path in ("/", "/incidents", "/metrics")] == [200] * 3
            assert statuses == []
            for call in calls:
                call.close()
            for reader in readers:
                reader.join()
    assert statuses == [502] * 3


@pytest.mark.parametrize("old", [True, False])
def test_jobs_that_end_while_shadowlog_is_old_or_absent_are_a_blind_spot(live, logs, old):
    write(logs / "MasterLog", line(0, "** condor_master (CONDOR_MASTER) STARTING UP"))
    write(logs / "SchedLog", *(reaped(0, 100, f"7.{n}", n + 1) for n in range(100)))
    if old:
        write(logs / "ShadowLog", line(-30 * HOUR, "hello"))
    touch(live)
    live.settle()
    assert tone(Pages(live)) == "warning"
    assert re.search(
        r"Blind spot SchedLog shows jobs ending.*? Fix condor_config_val SHADOW_LOG", Pages(live).text("/")
    )


def test_a_removed_log_folder_leaves_no_row_green(pages, live, logs):
    shutil.rmtree(logs)
    live.settle()
    assert tone(pages) == "warning"
    assert "state good" not in pages.html("/")
    assert "Cannot read" in pages.text("/findings/log_unreadable?log=folder")


def test_a_healthy_host_is_green_and_names_its_files(pages):
    assert tone(pages) == "good"
    assert "MasterLog read to its end" in pages.text("/")


def test_no_master_log_is_a_blind_spot_with_its_fix(live, logs):
    write(logs / "SchedLog", line(0, "(pid:9) ** condor_schedd (CONDOR_SCHEDD) STARTING UP"))
    touch(live)
    live.settle()
    assert tone(Pages(live)) in ("warning", "critical")
    assert re.search(r"Blind spot [^.]*MasterLog.*? Fix \w", Pages(live).text("/"))


def test_a_master_log_that_is_deleted_is_a_blind_spot(pages, live, logs):
    (logs / "MasterLog").unlink()
    live.settle()
    assert tone(pages) in ("warning", "critical")
    assert re.search(r"Blind spot .*? Fix \w", pages.text("/"))
    assert "MasterLog read to its end" not in pages.text("/")


@pytest.mark.parametrize("hours", [-6, 6])
def test_logs_in_another_time_zone_are_a_blind_spot(live, logs, hours):
    for n in range(4):
        write(logs / "MasterLog", line(live.now - T0 + hours * HOUR, f"Preen pid is {n}"))
        touch(live)
        live.poll()
    assert tone(Pages(live)) in ("warning", "critical")
    assert "--log-timezone" in Pages(live).text("/")


def test_a_gap_has_a_date_and_expires(pages, live, logs):
    live.service.close(live.now)
    live.service = None
    (logs / "MasterLog").unlink()
    write(logs / "MasterLog", line(100, "** condor_master (CONDOR_MASTER) STARTING UP"), line(100, "Another file"))
    live.now = T0 + 100
    touch(live)
    live.settle()
    assert tone(pages) == "warning"
    assert re.search(r"Blind spot.*?2025-03-10", pages.text("/"))
    live.now += 2 * DAY
    touch(live)
    live.poll()
    assert tone(pages) == "good"


@pytest.mark.parametrize(
    "lines",
    [
        [line(1, "**** condor_master (condor_MASTER) pid 5 EXITING WITH STATUS 0")],
        [started(1, 7), died(2, 7)],
    ],
    ids=["stopped", "down"],
)
def test_the_verdict_is_not_green_over_a_daemon_that_is_still_gone(pages, live, logs, lines):
    write(logs / "MasterLog", *lines)
    live.settle()
    live.now += 3 * HOUR
    touch(live)
    live.poll()
    assert tone(pages, "/?last=hour") in ("warning", "critical")


def cited(pages):
    return [re.sub("<[^>]*>", "", found) for found in re.findall("<cite>(.*?)</cite>", pages.html("/jobs/7.0"))]


def test_evidence_follows_its_line_through_rotations(pages, live, logs):
    def generation(job):
        return [held(n, 1, 0, job=f"{job}.{n + 1}") for n in range(-1, 1)]

    write(logs / "EventLog", *generation(7))
    live.settle()
    assert cited(pages) == ["EventLog:1"]
    (logs / "EventLog").rename(logs / "EventLog.old")
    write(logs / "EventLog", *generation(8))
    assert cited(pages) == ["EventLog.old:1"]
    (logs / "EventLog.2.gz").write_bytes(gzip.compress((logs / "EventLog.old").read_bytes()))
    (logs / "EventLog.old").unlink()
    assert cited(pages) == ["EventLog:1 when it was read; now in a compressed or unreadable file, or gone"]
    (logs / "EventLog.2.gz").unlink()
    assert cited(pages) == ["EventLog:1 when it was read; that file has gone"]


def test_a_line_is_found_anywhere_in_a_large_file_and_in_its_copy(logs, monkeypatch):
    monkeypatch.setattr(citations, "_SECONDS_A_PAGE", 60)
    lines = [line(n, f"message {n} {'x' * (n % 90)}") for n in range(6000)]
    write(logs / "ShadowLog", *lines)
    for name in ("ShadowLog", "ShadowLog.1"):
        cite = citations.Citations([logs])
        for n in (5999, 0, *range(880, 990), 3000):
            assert cite(Line("ShadowLog", n + 1, lines[n].strip())) == (name, "")
        assert "gone" in cite(Line("ShadowLog", 7, lines[7].strip())).note
        assert "gone" in cite(Line("ShadowLog", 7000, lines[7].strip())).note
        write(logs / "ShadowLog.1", (logs / "ShadowLog").read_bytes())
        (logs / "ShadowLog").write_text("".join(reversed(lines[6:300])))
    monkeypatch.setattr(citations, "_SECONDS_A_PAGE", -1)
    assert citations.Citations([logs])(Line("ShadowLog", 1, lines[0].strip())) == ("ShadowLog", "when it was read")


def test_the_libraries_of_the_pages_are_not_loaded_to_serve_metrics():
    code = "import sys, htcondor_exporter.commands.serve; print({'jinja2', 'markdown_it'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_pages_show_the_runs_that_could_not_be_saved(live, logs, monkeypatch):
    """A full disk is when the page is wanted most."""
    write(logs / "EventLog", held(0, 1, 0))
    live.settle()
    published, unsaved = live.service.published, Records([run(5, outcome="failed", exit_code=1)], [])
    monkeypatch.setattr(live.service, "published", published._replace(unsaved=unsaved))
    pages = Pages(live)
    assert "1 run 1 ended badly" in pages.text("/")
    assert listed(pages, "/users/alice?outcome=bad") == ["7.5"]
    assert sorted(listed(pages, "/jobs/7")) == ["7.0", "7.5"]
    assert listed(pages, "/holds") == ["7.0"]
    assert pages.answer("/search?q=ep1").status == 303


def test_a_job_that_is_running_is_found(live, logs):
    write(logs / "ShadowLog", accepted(0))
    live.settle()
    assert re.search(r"running since 10:00:00 .* ep1.example.org", Pages(live).text("/jobs/7.0"))
    assert listed(Pages(live), "/jobs?state=running") == ["7.0"]
