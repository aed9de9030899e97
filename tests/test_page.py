"""The status page in a real browser."""

import os
import time

import pytest
from selenium import webdriver

import incidents
from servers import exporter
from support import T0, cli, died, held, need, started, write

MARKUP = "</li></ul><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\"><b>bold</b>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium", "chromium-browser")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    for flag in [
        *flags.split(),
        f"user-data-dir={tmp_path_factory.mktemp('profile')}",
        *["no-sandbox"] * (os.geteuid() == 0),
    ]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(need("chromedriver"))) as driver:
        yield driver


@pytest.fixture(params=["live", "file"])
def page(request, browser, logs, tmp_path):
    now = int(time.time()) - T0
    write(
        logs / "MasterLog",
        *(text for n in range(3) for text in (started(now - 40 + 10 * n, n), died(now - 39 + 10 * n, n))),
    )
    write(logs / "EventLog", held(now - 600, 12, 28, f"{MARKUP} <192.0.2.7:1>#{incidents.SECRET} {'x' * 300}"))
    if request.param == "file":
        (tmp_path / "report.html").write_text(cli("explain", logs, "--format", "html").stdout)
        browser.get((tmp_path / "report.html").as_uri())
    else:
        with exporter(logs).ready() as process:
            browser.get(f"http://{process.address}/")
    for summary in browser.find_elements("css selector", ".evidence:not([open]) summary"):
        summary.click()
    return browser


def texts(page, selector):
    return [element.text for element in page.find_elements("css selector", selector)]


def test_findings_timeline_daemons_and_logs(page):
    assert texts(page, ".finding h3") == [
        "CRITICAL The schedd is crash-looping",
        "CRITICAL 1 hold: TransferOutputError, the site's fault",
    ]
    assert len(page.find_elements("css selector", ".timeline circle")) == 4
    rows = texts(page, "tr")
    assert any(row.startswith("schedd crash-looping 3") for row in rows)


def test_markup_in_a_hold_reason_stays_text_and_nothing_is_fetched(page):
    assert any(MARKUP in text for text in texts(page, ".evidence li"))
    assert page.find_elements("css selector", "script, img, b") == []
    assert page.title != "owned"
    assert incidents.SECRET not in page.page_source
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_it_fits_a_phone(page):
    page.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    )
    assert page.execute_script("return document.documentElement.scrollWidth") == 360
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
