"""The status pages and the HTML report in a real browser."""

import re
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

import incidents
from browsing import DESKTOP, PHONE, PREFIX, Pages, chromium, follow
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.reports import runbooks
from htcondor_exporter.runs.record import Hold, Run
from servers import alerting, exporter, until
from support import T0, cli, died, held, started, unpack, write

pytestmark = pytest.mark.slow

MARKUP = "</li></ul><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\"><b>bold</b>"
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
def demo():
    with exporter(None, command="demo") as process:
        wanted = ("crash-looping", "ep4.example.org", "data.example.org", "TransferOutputError 5")
        until(lambda: all(part in page for page in [process.request("/")[1]] for part in wanted), 300, 0.5)
        process.url = f"http://{process.address}"
        yield process


def test_the_demo_shows_each_culprit_and_leads_to_its_runs(browser, demo):
    browser.open(f"{demo.url}/")
    [header] = browser.texts(".site")
    assert re.search(r"access point.*Logs in /\S+/log · times in UTC", header)
    assert browser.each(".verdict", "className") == ["verdict critical"]
    titles = browser.texts(".finding[open] h3")
    assert "schedd" in titles[0] or "disk" in titles[0]
    assert {"ep4.example.org", "data.example.org"} <= set(browser.texts(".finding[open] .names a"))
    assert len(browser.each(".finding[open] a.runbook")) == len(titles)
    assert browser.texts(".worst.nodes td a")[0] == "ep4.example.org"
    assert sorted(browser.texts(".worst.users td a")) == ["alice", "bob", "carol", "dmitri"]
    assert browser.texts(".worst.endpoints td")[:2] == ["data.example.org", "25"]
    assert {"failed", "hold", "succeeded"} == set(browser.each(".chart rect", "className.baseVal"))
    assert any(row.startswith("MasterLog up to date") for row in browser.texts(".files tr"))

    browser.click(".worst.nodes a", "ep4")
    browser.click(".tabs a", "our")
    assert "failed 64" in browser.texts(".chart .chips a")
    browser.click(".records strong a")
    assert browser.texts("h1")[0].startswith("Job 71")
    assert "127" in browser.texts(".story")[0]
    assert "on ep4.example.org" in browser.texts(".facts")[0]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_every_kind_of_page_is_readable_in_light_and_dark(browser, demo, width):
    paths = "/ /findings/crash_loop /runs /holds /jobs/7131.0 /jobs/7142 /users/alice /nodes/ /nodes/ep4.example.org"
    paths += " /endpoints/data.example.org /search?q=ep /jobs/1 /runbooks/ /runbooks/HTCondorDaemonCrashLooping"
    for path in paths.split():
        browser.open(demo.url + path, width)
        assert (path, browser.flaws()) == (path, [])
        light = browser.run("return getComputedStyle(document.body).backgroundColor")
        browser.scheme("dark")
        assert browser.run("return getComputedStyle(document.body).backgroundColor") != light
        assert (path, browser.flaws()) == (path, [])


def test_the_keyboard_reaches_evidence_the_runbook_and_the_search(browser, demo):
    browser.open(f"{demo.url}/", DESKTOP)
    browser.tab_to(".evidence summary")
    assert browser.run("return getComputedStyle(document.activeElement).outlineStyle") != "none"
    assert browser.each(".evidence[open]") == []
    browser.press(Keys.ENTER)
    assert len(browser.each(".evidence[open]")) == 1
    browser.tab_to("a.runbook")
    browser.press(Keys.ENTER)
    browser.wait_for("/runbooks/HTCondor")
    browser.tab_to("input")
    browser.press("7131.0", Keys.ENTER)
    browser.wait_for("/jobs/7131.0")
    assert "503" in browser.texts(".records li")[0]


def test_a_page_reloads_itself_only_if_asked_to_and_else_shows_its_age(browser, demo):
    assert "Refresh" not in demo.request("/")[2]
    assert browser.open(f"{demo.url}/?refresh=3000").each("meta[http-equiv=refresh]", "content") == ["3000"]
    assert browser.open(f"{demo.url}/").each("meta[http-equiv]") == []
    colour = "getComputedStyle(document.querySelector('.reload')).backgroundColor"
    new, old = (browser.run(f"document.getAnimations()[0].currentTime = {ms}; return {colour}") for ms in (0, 125_000))
    assert new != old


def test_the_links_of_a_real_notification_lead_to_the_finding_and_its_runbook(browser, demo, tmp_path):
    def alerts():
        firing = {a["labels"]["alertname"]: a for _, _, sent in list(received) for a in sent["alerts"]}
        node = [alert for alert in firing.values() if alert["labels"].get("execute_host") == "ep4.example.org"]
        return node and "HTCondorDaemonCrashLooping" in firing and (firing["HTCondorDaemonCrashLooping"], node[0])

    with alerting(tmp_path, demo) as received:
        both = until(alerts, 240, 0.5)
    for alert, named in zip(both, ("schedd", "ep4.example.org"), strict=True):
        name = alert["labels"]["alertname"]
        browser.open(alert["annotations"]["status_url"])
        assert named in browser.texts(".finding[open]")[0]
        assert browser.texts(".evidence[open] li")
        browser.click("h2 a", name)
        assert browser.texts("h1") == [name]
        browser.open(alert["annotations"]["runbook_url"])
        assert browser.texts("h1") == [name]
        assert "Mitigation" in browser.texts("article h2")
        browser.click("a.findings")
        assert named in browser.texts(".finding[open]")[0]


@pytest.mark.parametrize("drill", DRILLS)
def test_a_drill_reads_well_and_its_links_work_under_a_prefix(browser, live, drill):
    follow(live, f"drills/{drill}/log.tar.xz")
    pages = Pages(live)
    with pages.served() as url:
        for width, scheme in ((DESKTOP, "light"), (PHONE, "dark")):
            browser.open(f"{url}/", width, scheme)
            assert DRILLS[drill] in "".join(browser.texts(".finding[open]")[:1])
            assert browser.each(".finding:not([open]):not(.info)") == []
            assert browser.each("cite em") == []  # Every cited line was found where it is said to be.
            assert browser.flaws() == []
        links = set(browser.each("a", "href.split('#')[0]")) - {f"{url}/metrics"}
        assert [link for link in links if not link.startswith(f"{url}/")] == []
        assert {link: pages.answer(link.partition(PREFIX)[2]).status for link in links} == dict.fromkeys(links, 200)
        for address in browser.each("a.address", "href")[:1]:
            assert browser.open(address).flaws() == []
            assert len(browser.each(".finding")) == 1
            browser.click("header nav a", "Runs")
            assert browser.driver.current_url == f"{url}/runs"


def test_every_runbook_fits_a_phone(browser, live):
    live.poll()
    with Pages(live).served() as url:
        browser.open(f"{url}/runbooks/HTCondorDaemonCrashLoop")
        assert browser.texts(".nearest a") == ["HTCondorDaemonCrashLooping"]
        assert browser.texts(".records a") == list(runbooks.index())
        browser.open(f"{url}/runbooks/HTCondorDaemonDown")
        # All in one page, to spare a load for each.
        browser.run(
            "document.querySelector('article').innerHTML = arguments[0]", "".join(map(runbooks.body, runbooks.index()))
        )
        assert browser.flaws() == []
        assert browser.texts("article h2").count("Mitigation") == len(runbooks.index())


@pytest.mark.parametrize("form", ["report", "live"])
def test_every_line_of_evidence_prints_and_no_card_is_cut(browser, live, tmp_path, form):
    if form == "report":
        logs = unpack("pool-faults", tmp_path / "recorded")
        (tmp_path / "report.html").write_text(cli("explain", logs, "--format", "html").stdout)
        browser.open((tmp_path / "report.html").as_uri(), DESKTOP, "dark")
        assert re.search(rf"access point.*Logs in {logs} · times in UTC", browser.texts(".site")[0])
        assert browser.each("a:not([href^='#'])") == []
    else:
        follow(live, "recordings/pool-faults.tar.xz")
        with Pages(live).served() as url:
            browser.open(f"{url}/", DESKTOP)
    sheets = browser.printed()
    cards = browser.run(
        "return [...document.querySelectorAll('.finding')].map(e => [...e.querySelectorAll('h3, li')].map(e => e.textContent))"
    )
    assert len(cards) > 6
    assert sum(map(len, cards)) > 30
    for parts in cards:
        wanted = ["".join(part.split()).lower() for part in parts]
        assert any(all(part in sheet.lower() for part in wanted) for sheet in sheets), parts[0]
    assert browser.flaws() == []


def test_markup_in_a_user_a_host_a_url_and_a_reason_stays_text_on_every_page(browser, live, logs):
    write(logs / "MasterLog", started(0, 1), died(1, 1))
    live.settle()
    user, node, endpoint = (f"{kind}{MARKUP}{'x' * 80}" for kind in ("user", "node", "endpoint"))
    detail = f"https://{endpoint}/?a=1&amp;b [link](javascript:alert(1)) {MARKUP}"
    words = {"owner": user, "reason": f"Reason{MARKUP}", "detail": detail, "evidence": (Line(MARKUP, 1, detail),)}
    place = {"execute_host": node, "endpoint": endpoint, "code": 13, "subcode": 256, "fault": "site"}
    pages = Pages(live)
    pages.store(
        [Run(f"7.{n}", T0, "hold", id=n, transfer="input", **place, **words) for n in range(1, 31)],
        [Hold(f"7.{n}", T0, id=n, code=13, ended_run=n < 31, **words) for n in range(1, 33)],
    )
    named = {"users": user, "nodes": node, "endpoints": endpoint}
    paths = ["/", "/runs", "/holds", "/jobs/7.1", "/jobs/7", *(f"/{route}" for route in named)]
    paths += [f"/{route}/{quote(name, safe='')}" for route, name in named.items()]
    given = quote(MARKUP, safe="")
    paths += [f"/search?q={given}", f"/nodes/{given}", f"/holds?user={given}", f"/findings/crash_loop?endpoint={given}"]
    with pages.served() as url:
        paths += [link.removeprefix(url) for link in browser.open(f"{url}/").each("a.address", "href")[:1]]
        for path in [*paths, f"/runbooks/{given}"]:
            browser.open(url + path)
            assert (path, browser.flaws()) == (path, [])
            assert "</li></ul><script>" in browser.texts("main")[0], path
            assert browser.each("a[href^=javascript]") == []
        browser.open(f"{url}/").click(".worst.users a")
        assert browser.texts("h1") == [f"User {user}"]


def test_markup_in_a_logged_reason_stays_text_in_the_report(browser, logs, tmp_path):
    write(logs / "EventLog", held(0, 12, 28, f"{MARKUP} <192.0.2.7:1>#{incidents.SECRET} {'x' * 300}"))
    (tmp_path / "report.html").write_text(cli("explain", logs, "--format", "html").stdout)
    browser.open((tmp_path / "report.html").as_uri())
    assert any(MARKUP in text for text in browser.texts(".evidence li"))
    assert incidents.SECRET not in browser.driver.page_source
    assert browser.flaws() == []
