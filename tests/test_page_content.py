"""What the status pages say, and to whom."""

import gzip
import html
import os
import re
import subprocess
import sys
import threading
from urllib.parse import urljoin

import pytest
from htcondor_exporter.web.warm import Warm

from browsing import Pages, follow
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.reports import listing, runbooks, totals
from htcondor_exporter.runs.record import Hold, Run
from htcondor_exporter.storage.database import Records
from htcondor_exporter.web import citations, views
from htcondor_exporter.web.server import Request
from servers import until
from support import T0, accepted, cli, died, held, line, started, write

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


def listed(pages, address):
    """The jobs in a list, on all of its pages."""
    jobs = []
    while address:
        jobs += re.findall(r'<strong><a href="[^"]*">([\d.]+)<', pages.html(address))
        address = next(iter(links(pages, address, 'rel="next" href="([^"]*)"')), None)
    return jobs


def run(number, age=0, outcome="succeeded", **fields):
    fields = {"owner": "alice", "execute_host": "ep1.example.org", "seconds": 600, "exit_code": 0} | fields
    return Run(fields.pop("job", f"7.{number}"), T0 - age, outcome, id=number + 1, **fields)


def black_hole(first, age):
    for n in range(first, first + 120):
        common = {"owner": ("alice", "bob", "carol")[n % 3], "execute_host": f"ep{n % 2}.example.org"}
        yield (
            run(n, age, **common)
            if n % 2
            else run(n, age, "failed", exit_code=127, blame="execute_host:exit_127", **common)
        )


def test_counts_and_costs_keep_to_the_window(pages):
    ages = [60] * 2 + [2 * HOUR] * 3 + [3 * DAY] * 4 + [8 * DAY] * 5
    lost = {"lost_seconds": 600, "exit_code": None, "code": 12, "subcode": 28, "reason": "TransferOutputError"}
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
            assert f"{runs} runs {bad} ended badly {cost} lost" in pages.text(f"{path}?last={last}")
        said = pages.text(f"/?last={last}")
        assert f"ep1.example.org {bad} of {runs}" in said
        assert f"TransferOutputError {bad}" in said
        assert cost in said.partition("ended badly")[0]  # In the finding too.
        assert len(listed(pages, f"/runs?last={last}")) == runs
        assert len(listed(pages, f"/holds?last={last}")) == bad


def test_a_daemons_crashes_keep_to_the_window(pages, live, logs):
    for n, at in enumerate([*range(600, 3600, 600), 5 * HOUR]):
        live.now = T0 + at
        write(logs / "MasterLog", started(at - 590, n + 1), died(at, n + 1))
        touch(live)
        live.poll()
    assert "6 times" in pages.text("/?last=day")
    assert "once" in pages.text("/?last=hour")
    assert "6 times" not in pages.text("/?last=hour")


def test_every_hold_of_a_recording_can_be_found(live):
    follow(live, "recordings/pool-faults.tar.xz")
    pages = Pages(live)
    assert len(listed(pages, "/holds")) == live.poll()("job_holds_total") == 13
    by_reason = [job for link in links(pages, "/") if "/holds?" in link for job in listed(pages, link)]
    assert sorted(by_reason) == sorted(listed(pages, "/holds"))
    assert "more, all less serious" not in pages.text("/")
    for job in by_reason:
        assert " held" in pages.text(f"/jobs/{job}")


@pytest.mark.parametrize("reach", [7, 60, 10_000])
def test_paging_gives_each_row_once(pages, monkeypatch, reach):
    monkeypatch.setattr(listing, "_REACH", reach)
    runs = [
        run(n, n // 9, "failed" if n % 40 == 3 else "succeeded", owner="bob" if n % 3 else "alice") for n in range(170)
    ]
    idle = [Hold(f"7.{n}", T0 - n % 20, id=n) for n in range(200, 260)]
    pages.store(runs, idle)
    newest = sorted(runs, key=lambda each: (each.ended, each.id), reverse=True)
    assert listed(pages, "/runs") == [each.job for each in newest]
    assert listed(pages, "/runs?outcome=bad") == [each.job for each in newest if each.outcome == "failed"]
    assert listed(pages, "/users/bob?outcome=failed") == ["7.43", "7.83", "7.163"]
    assert sorted(listed(pages, "/jobs/7")) == sorted(each.job for each in (*runs, *idle))


def test_search(pages):
    pages.store(
        [run(0), run(1, owner="Bob", execute_host="gpu2.example.org", endpoint="data.example.net")],
        [Hold("9.0", T0, "idle", id=1)],
    )
    for text, path in {
        "7.1": "jobs/7.1",
        "(007.001.000)": "jobs/7.1",
        "7": "jobs/7",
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
        ("/runs?outcome=x", 400, "must be bad or one of"),
        ("/runs?before=1-99999999999999999999", 400, "No such place"),
        ("/jobs/99999999999999999999999", 404, "no job's id"),
        ("/jobs/8.1", 404, "condor_q 8.1"),
        ("/users/%ff%00", 404, "is stored"),
        ("/nodes/a/b", 404, "No such page"),
        ("/findings/nothing", 404, "No such kind"),
        ("/runbooks/../../LICENSE", 404, "HTCondorDaemonDown"),
        ("/?refresh=inf", 200, "Coverage"),
    ],
)
def test_a_bad_address_gets_a_page_that_says_why(pages, address, status, said):
    assert said in pages.text(address, status=status)


def crawl(pages, trusted):
    """Every page that links lead to, runbooks apart."""
    seen, left = {}, ["/"]
    while left:
        address = left.pop().partition("#")[0]
        if address not in seen and not re.search("runbooks|metrics|last=|outcome=", address) and len(seen) < 60:
            seen[address] = pages.html(address, trusted)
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
    assert any("/findings/" in address for address in seen)
    assert any("/jobs/" in address for address in seen) == trusted
    assert [address for address, page in seen.items() if re.search(r"alice|bob|carol|<samp>[^<]", page)] == []
    for address in (
        "/users/bob",
        "/users/nobody",
        "/users/",
        "/holds?user=bob",
        *["/jobs/1.0", "/holds"] * (not trusted),
    ):
        assert "Not shown here" in pages.text(address, trusted=trusted, status=403)
    assert "Nothing is named" in pages.text("/search?q=bob", trusted=trusted)
    assert "bob" not in pages.text("/findings/crash_loop?user=bob", trusted=trusted)
    if trusted:
        (logs.parent / "config.yml").write_text("user_names: false")
        report = cli("explain", logs, "--format", "html", "--config.file", logs.parent / "config.yml").stdout
        assert "Who and where" in report
        assert not re.search("alice|bob|carol", report)


def test_the_link_of_every_kind_lands_somewhere_useful_when_it_has_passed(pages):
    for kind, fault in FAULTS.items():
        said = pages.text(f"/findings/{kind}?execute_host=ep9")
        assert "show no finding of this kind" in said
        assert "Runs of ep9" in said
        assert "MasterLog up to date" in said
        if fault.alert:
            assert f"Runbook: {fault.alert}" in said
            assert f"/findings/{kind}" in links(pages, f"/runbooks/{fault.alert}")


def test_runbooks_link_only_to_pages_that_exist_and_are_served_before_the_logs_are_read(pages, live):
    for name in runbooks.index():
        for link in links(pages, f"/runbooks/{name}"):
            assert not link.startswith("/runbooks/") or link.split("/")[2].partition("#")[0] in ("", *runbooks.index())
    assert pages.answer("/runbooks/HTCondorDaemonDown.md").body.startswith(b"# HTCondorDaemonDown")
    live.service.published = None
    assert pages.site.answer(Request("/runbooks/HTCondorDaemonDown", False, True), "Still reading").status == 200
    assert pages.site.answer(Request("/", False, True), "Still reading").status == 503


def test_an_alerts_link_finds_the_finding_in_the_shortest_window_that_has_it(pages):
    pages.store(black_hole(0, 3 * DAY))
    [address] = links(pages, "/?last=week", 'class="address" href="([^"?]*)')
    for path in (address, address.rpartition("/")[0]):
        assert 'aria-current="true" aria-label="Last week' in pages.html(path)
        assert "ep0.example.org ×60" in pages.text(path)  # noqa: RUF001
    pages.store(black_hole(200, 60))
    assert 'aria-current="true" aria-label="Last hour' in pages.html(address.rpartition("/")[0])
    assert address in links(pages, "/", 'class="address" href="([^"]*)"')


def test_a_healthy_host_is_green_and_names_its_files(pages):
    assert tone(pages) == "good"
    assert "MasterLog up to date" in pages.text("/")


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
    assert "MasterLog up to date" not in pages.text("/")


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


@pytest.fixture
def keeper_runs():
    before = set(threading.enumerate())
    return lambda: any(thread.name == "totals" for thread in set(threading.enumerate()) - before)


def test_a_host_with_few_runs_is_always_fresh_and_does_nothing_in_the_background(pages, keeper_runs):
    for n in range(1, 4):
        pages.store([run(n), run(n + 10)])
        pages.site.prepare()
        assert f"{2 * n} runs 0 ended badly" in pages.text("/")
    assert not keeper_runs()


def test_with_many_runs_the_page_says_how_old_it_is_and_still_shows_what_is_new(
    pages, live, logs, monkeypatch, keeper_runs
):
    monkeypatch.setattr(totals, "QUICK_RUNS", 150)
    monkeypatch.setattr("htcondor_exporter.web.warm._ASKED_REST", 1e9)
    pages.store(run(n, 2 * HOUR) for n in range(1000, 1200))
    gate, history = threading.Event(), views.Views._history
    monkeypatch.setattr(views.Views, "_history", lambda self: gate.wait() and history(self))
    assert tone(pages) == "warning"
    assert "still being gone through" in pages.text("/")
    gate.set()
    until(lambda: "200 runs" in pages.text("/") and tone(pages) == "good")

    pages.store(black_hole(0, 0))
    write(logs / "MasterLog", *(text for n in range(1, 4) for text in (started(2 * n, n), died(2 * n + 1, n))))
    touch(live)
    live.poll(30)
    said = pages.text("/")
    assert "findings about jobs are as of 10:00:01, 30 seconds ago" in said
    assert "200 runs" in said
    assert "crash-looping" in said.partition("Daemons")[0]
    assert "ep0.example.org" in said

    monkeypatch.setattr("htcondor_exporter.web.warm._ASKED_REST", 0)
    until(lambda: "320 runs" in pages.text("/"))
    live.now += 8 * DAY
    pages.site.prepare()
    until(lambda: not keeper_runs())


def test_a_result_that_fails_is_logged_and_the_next_is_still_worked_out(caplog, keeper_runs):
    warm = Warm()
    assert warm.get("bad", lambda: 1 / 0, patience=60) is None
    assert warm.get("good", lambda: 5, patience=60) == 5
    assert "ZeroDivisionError" in caplog.text
    until(lambda: not keeper_runs())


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
    assert "Running since 10:00:00 on ep1.example.org" in Pages(live).text("/jobs/7.0")
