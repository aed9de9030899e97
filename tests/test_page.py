"""The status pages and the HTML report in a real browser."""

import itertools
import re
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

import incidents
from browsing import DESKTOP, PHONE, PREFIX, Pages, chromium, demo, follow
from htcondor_exporter.incidents.incident import Culprit, Incident
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.pool.rows import Row, Sighting
from htcondor_exporter.pool.view import Host, Pool
from htcondor_exporter.records.record import Hold, Run
from servers import alerting, exporter, until
from support import T0, Live, cli, died, event, held, started, unpack, write

pytestmark = pytest.mark.slow

MARKUP = "</li></ul><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\"><b>bold</b>"
SECTIONS = ("incidents", "jobs", "nodes", "users", "endpoints", "runbooks")
_PARTS_OF_CARDS = "return [...document.querySelectorAll('.finding')].map(e => [...e.querySelectorAll('h3, li')].map(e => e.textContent))"
# Each drill, and what its first finding must name.
DRILLS = {
    "black-hole": "ep2.pool.example",
    "endpoint-outage": "origin.example.org",
    "one-user-fails": "bob",
    "access-point-disk-full": "disk",
    "read-only-scratch": ".pool.example",
    "loops-and-dag": "",
    "maintenance": "",
}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as made:
        yield made


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The demo's pages, half a minute after its start."""
    live = Live(tmp_path_factory.mktemp("log"), tmp_path_factory.mktemp("state"))
    demo(live)
    yield Pages(live)
    live.kill()


@pytest.fixture
def url(played):
    with played.served() as address:
        yield address


def test_the_demo_shows_each_culprit_and_leads_to_its_runs(browser, url):
    browser.open(f"{url}/")
    [header] = browser.texts(".site")
    assert re.search(r"access point.*Logs in /\S+ · times in UTC", header)
    assert browser.each(".verdict", "className") == ["verdict critical"]
    titles = browser.texts(".finding[open] h3")
    assert "disk" in titles[0]
    assert "ep4.example.org" in browser.texts(".finding[open] .names a")
    assert len(browser.each(".finding[open] a.runbook")) == len(titles) == 2
    assert "data.example.org" in browser.texts(".timeline a")[0]
    assert browser.texts(".worst.nodes td a") == ["ep4.example.org"]
    assert browser.texts(".worst.endpoints td")[:2] == ["data.example.org", "25"]
    assert {"failed", "hold", "succeeded"} == set(browser.each(".chart rect", "className.baseVal"))

    browser.click(".worst.nodes a", "ep4")
    browser.click(".tabs a", "our")
    assert "failed 64" in browser.texts(".chart .chips a")
    browser.click("td.id a")
    assert browser.texts("h1")[0].startswith("Job 71")
    assert "127" in browser.texts(".story")[0]
    assert "on ep4.example.org" in browser.texts(".facts")[0]
    browser.click("a.incident")
    assert "64 failed runs on ep4.example.org" in browser.texts("h1")[0]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_every_kind_of_page_is_readable_in_light_and_dark_and_has_the_same_navigation(browser, url, width):
    paths = (
        "/ /incidents /findings/crash_loop /findings/bad_endpoint /findings/slow_dns /findings/log_stale /jobs /runs"
    )
    paths += (
        " /holds /jobs/7131.0 /jobs/7149.0 /jobs/7142 /users /users/alice /nodes/ /nodes/ep4.example.org /endpoints"
    )
    paths += " /endpoints/data.example.org /search?q=ep /jobs/1 /runbooks/ /runbooks/HTCondorDaemonCrashLooping"
    for path in paths.split():
        browser.open(url + path, width)
        assert (path, browser.flaws()) == (path, [])
        assert browser.each("header nav a", "href") == [f"{url}/{part}" for part in ("", *SECTIONS)]
        light = browser.run("return getComputedStyle(document.body).backgroundColor")
        browser.scheme("dark")
        assert browser.run("return getComputedStyle(document.body).backgroundColor") != light
        assert (path, browser.flaws()) == (path, [])


def test_a_reader_who_may_see_no_names_is_offered_only_pages_that_open(browser, played):
    with played.served(trusted=False) as url:
        for section in browser.open(f"{url}/").each("header nav a", "href"):
            assert browser.open(section).flaws() == []
            assert not re.search("alice|bob|carol|dmitri|erin", browser.driver.page_source)
            links = {link.partition(PREFIX)[2] for link in browser.each("main a", "href.split('#')[0]")}
            assert {played.answer(link, False).status for link in links} == {200}
        assert browser.texts("header nav a") == ["Status", "Incidents", "Nodes", "Endpoints", "Runbooks"]


def test_the_keyboard_reaches_evidence_the_runbook_and_the_search(browser, url):
    browser.open(f"{url}/", DESKTOP)
    browser.tab_to(".evidence summary")
    assert browser.run("return getComputedStyle(document.activeElement).outlineStyle") != "none"
    assert browser.each(".evidence[open]") == []
    browser.press(Keys.ENTER)
    assert len(browser.each(".evidence[open]")) == 1
    browser.tab_to("a.runbook")
    browser.press(Keys.ENTER)
    browser.wait_for("/runbooks/HTCondor")
    browser.tab_to("input")
    browser.press("job 7142.0", Keys.ENTER)
    browser.wait_for("/jobs/7142.0")
    assert browser.texts(".present")[0].startswith("held since")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_keyboard_sorts_and_pages_a_table_and_a_reload_keeps_the_place(browser, url, width):
    def follow_link(selector, part):
        browser.tab_to(selector)
        browser.press(Keys.ENTER)
        browser.wait_for(part)
        return browser.texts(".count, td.id")

    browser.open(f"{url}/runs#table", width)
    first = follow_link("th.id a", "sort=job")
    assert first[1:4] == ["7100.0", "7100.1", "7100.2"]
    second = follow_link("[rel=next]", "from=50")
    assert second[0].startswith("51 to 100 of ")
    browser.driver.refresh()
    assert browser.texts(".count, td.id") == second
    assert 0 <= browser.run("return document.querySelector('#table').getBoundingClientRect().top") < 50
    browser.click("[rel=prev]")
    assert browser.texts(".count, td.id") == first


def test_a_page_reloads_itself_only_if_asked_to_and_else_shows_its_age(browser, url):
    assert browser.open(f"{url}/?refresh=3000").each("meta[http-equiv=refresh]", "content") == ["3000"]
    assert browser.open(f"{url}/").each("meta[http-equiv]") == []
    colour = "getComputedStyle(document.querySelector('.reload')).backgroundColor"
    new, old = (browser.run(f"document.getAnimations()[0].currentTime = {ms}; return {colour}") for ms in (0, 125_000))
    assert new != old


def test_the_links_of_a_real_notification_lead_to_the_incident_and_its_runbook(browser, tmp_path):
    def alerts():
        firing = {a["labels"]["alertname"]: a for _, _, sent in list(received) for a in sent["alerts"]}
        node = [alert for alert in firing.values() if alert["labels"].get("execute_host") == "ep4.example.org"]
        return node and "HTCondorDaemonCrashLooping" in firing and (firing["HTCondorDaemonCrashLooping"], node[0])

    with exporter(None, command="demo").ready() as process:
        with alerting(tmp_path, process) as received:
            both = until(alerts, 240, 0.5)
        for alert, named in zip(both, ("schedd", "ep4.example.org"), strict=True):
            name = alert["labels"]["alertname"]
            browser.open(alert["annotations"]["status_url"])
            assert named in browser.texts("h1")[0]
            assert browser.texts(".evidence[open] li")
            browser.click("h2 a", name)
            assert browser.texts("h1") == [name]
            browser.open(alert["annotations"]["runbook_url"])
            assert browser.texts("h1") == [name]
            assert "Mitigation" in browser.texts("article h2")
            browser.click("a.findings")
            assert named in browser.texts("h1")[0]


@pytest.mark.parametrize("drill", DRILLS)
def test_a_drill_reads_well_and_its_links_work_under_a_prefix(browser, live, drill):
    follow(live, f"drills/{drill}/log.tar.xz")
    pages = Pages(live)
    with pages.served() as url:
        for width, scheme in ((DESKTOP, "light"), (PHONE, "dark")):
            browser.open(f"{url}/", width, scheme)
            assert DRILLS[drill] in "".join(browser.texts(".finding[open], .timeline, .lines")[:1])
            assert browser.each(".finding:not([open]):not(.info)") == []
            assert browser.each("cite em") == []  # Every cited line was found where it is said to be.
            assert browser.flaws() == []
        links = set(browser.each("a", "href.split('#')[0]")) - {f"{url}/metrics"}
        assert [link for link in links if not link.startswith(f"{url}/")] == []
        assert {link: pages.answer(link.partition(PREFIX)[2]).status for link in links} == dict.fromkeys(links, 200)
        for address in browser.each("a.address", "href")[:1]:
            assert browser.open(address).flaws() == []
            assert len(browser.each(".finding")) == 1
            browser.click("header nav a", "Nodes")
            assert browser.driver.current_url == f"{url}/nodes"


def test_the_report_prints_all_its_evidence_and_its_runbooks_and_no_card_is_cut(browser, tmp_path):
    logs = unpack("pool-faults", tmp_path / "recorded")
    (tmp_path / "report.html").write_text(cli("explain", logs, "--format", "html").stdout)
    browser.open((tmp_path / "report.html").as_uri(), DESKTOP, "dark")
    assert re.search(rf"access point.*Logs in {logs} · times in UTC", browser.texts(".site")[0])
    assert set(browser.each("a", "getAttribute('href')")) <= {f"#{id}" for id in browser.each("[id]", "id")}
    sheets = browser.printed()
    cards = browser.run(_PARTS_OF_CARDS)
    assert len(cards) > 6
    assert sum(map(len, cards)) > 30
    for parts in cards:
        assert is_on_one_sheet(parts, sheets), parts[0]
    assert "".join(sheets).count("Mitigation") == len(set(browser.each("a.runbook", "hash"))) > 2
    assert browser.flaws() == []


def test_a_live_page_prints_the_evidence_that_is_folded_away(browser, url):
    sheets = browser.open(f"{url}/", DESKTOP).printed()
    cards = browser.run(_PARTS_OF_CARDS)
    assert sum(map(len, cards)) > 10
    assert all(is_on_one_sheet(parts, sheets) for parts in cards)


def is_on_one_sheet(parts, sheets):
    wanted = ["".join(part.split()).lower() for part in parts]
    return any(all(part in sheet.lower() for part in wanted) for sheet in sheets)


def test_markup_in_every_name_stays_text_on_every_page(browser, live, logs, monkeypatch):
    user, node, endpoint = (f"{kind}{MARKUP}{'x' * 80}" for kind in ("user", "node", "endpoint"))
    write(logs / "MasterLog", started(0, 1), died(1, 1))
    write(logs / "EventLog", event(0, 0, "Job submitted from host: <192.0.2.1:1>", f"DAG Node: {MARKUP}", job="8.0"))
    write(logs / "EventLog", held(1, 13, 2, MARKUP, job="8.0"))
    live.settings = {"prometheus_url": "http://prometheus.test"}
    live.settle()
    detail = f"https://{endpoint}/?a=1&amp;b [link](javascript:alert(1)) {MARKUP}"
    evidence = Line(MARKUP, 1, detail)
    words = {"owner": user, "reason": f"Reason{MARKUP}", "detail": detail, "evidence": (evidence,)}
    place = {"execute_host": node, "endpoint": endpoint, "code": 13, "subcode": 256, "blame": "execute_host:held"}
    about = dict.fromkeys(("subject", "title", "summary", "likely", "advice"), detail)
    about |= {"kind": "bad_node", "severity": "critical", "began": T0, "last": T0, "jobs": ["7.1"], "job_count": 1}
    about |= {"culprits": [Culprit("user", user, 1), Culprit("execute_host", node, 1)], "evidence": [evidence]}
    pages = Pages(live)
    pages.store(
        [Run(f"7.{n}", T0, "hold", id=n, transfer="input", **place, **words) for n in range(1, 31)],
        [Hold(f"7.{n}", T0, id=n, code=13, ended_run=n < 31, **words) for n in range(1, 33)],
        [
            Incident(id="a", previous="c", **about),
            Incident(id="b", caused_by="a", **about),
            Incident(id="c", ended=T0, end_reason="quiet", **about),
        ],
    )
    seen = Sighting(MARKUP, node, MARKUP, "critical", "site", T0, execute_host=node, url=f"http://a.test/{MARKUP}")
    down = Host(MARKUP, node, "access point", "does not answer", "critical")
    pool = Pool([Row("critical", MARKUP, T0, 1, 1, [seen], MARKUP)], [down] * 25, [], 1, [MARKUP])
    monkeypatch.setattr("htcondor_exporter.pool.view.ask", lambda *_: pool)

    named = {"users": user, "nodes": node, "endpoints": endpoint}
    paths = ["/", "/runs", "/holds", "/jobs", "/jobs/7.1", "/jobs/7", "/jobs/8.0", "/jobs?incident=a", "/pool"]
    paths += ["/incidents", "/incidents/a", "/incidents/b", "/incidents/c", *(f"/{route}" for route in named)]
    paths += [f"/{route}/{quote(name, safe='')}" for route, name in named.items()]
    given = quote(MARKUP, safe="")
    paths += [f"/search?q={given}", f"/nodes/{given}", f"/holds?user={given}", f"/findings/crash_loop?endpoint={given}"]
    paths += [f"/jobs?user={given}", f"/incidents?kind={given}", f"/runbooks/{given}"]
    with pages.served() as url:
        for path, width in itertools.product(paths, (PHONE, DESKTOP)):
            browser.open(url + path, width)
            assert (path, browser.flaws()) == (path, [])
            assert "</li></ul><script>" in browser.texts("main")[0], path
            assert browser.each("a[href^=javascript]") == []
        browser.open(f"{url}/users").click("td.main a")
        assert browser.texts("h1") == [f"User {user}"]


def test_markup_in_a_logged_reason_stays_text_in_the_report(browser, logs, tmp_path):
    write(logs / "EventLog", held(0, 12, 28, f"{MARKUP} <192.0.2.7:1>#{incidents.SECRET} {'x' * 300}"))
    (tmp_path / "report.html").write_text(cli("explain", logs, "--format", "html").stdout)
    browser.open((tmp_path / "report.html").as_uri())
    assert any(MARKUP in text for text in browser.texts(".evidence li"))
    assert incidents.SECRET not in browser.driver.page_source
    assert browser.flaws() == []
