"""The status pages at a time that the test sets, under a proxy's prefix, and Chromium to look at them with."""

import base64
import contextlib
import html
import os
import re
import sqlite3
import tarfile
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from selenium import webdriver

from htcondor_exporter.commands.demo import play
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.history import SCHEMA, History, Stored
from htcondor_exporter.web import pages as web
from htcondor_exporter.web.own_problems import OwnProblems
from htcondor_exporter.web.server import Request
from support import ROOT, need, succeed

PREFIX = "/condor/ap1"
PHONE, DESKTOP = 360, 1200


class _WithHistory:
    def __init__(self, published, file):
        self._published, self._file = published, file

    def __getattr__(self, name):
        return getattr(self._published, name)

    def history(self):
        return History(sqlite3.connect(self._file))


class Pages:
    """What a `Live` service shows. After `store`, its runs, holds and incidents are the ones given there."""

    def __init__(self, live):
        self._live, self._file = live, None
        self.site = web.Pages(self, Config(), OwnProblems(live.now), lambda: live.now)

    @property
    def published(self):
        published = self._live.service.published
        return _WithHistory(published, self._file) if self._file else published

    def store(self, runs=(), holds=(), incidents=()):
        new, self._file = not self._file, self._live.logs.with_name("stored.db")
        with contextlib.closing(sqlite3.connect(self._file)) as connection, connection:
            for statement in SCHEMA if new else ():
                connection.execute(statement)
            History(connection).add(runs, holds)
            History(connection).record(Stored(each, each.jobs) for each in incidents)

    def answer(self, address, trusted=True):
        parts = urlsplit(address)
        return self.site.answer(Request(parts.path, False, trusted, dict(parse_qsl(parts.query, True))))

    def html(self, address, trusted=True, status=200):
        response = self.answer(address, trusted)
        assert response.status == status, response.body[-1500:]
        return response.body.decode().partition("</style>")[2]

    def text(self, address, **options):
        spaced = re.sub(r"</(?:li|p|dt|td|th|h[123])>", " ", self.html(address, **options))
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())

    @contextlib.contextmanager
    def served(self, trusted=True):
        """The address of the status page, less its last slash."""
        pages = self

        class Proxy(BaseHTTPRequestHandler):
            def do_GET(self):
                if not self.path.startswith(f"{PREFIX}/"):
                    return self.send_error(404, "outside the prefix")
                response = pages.answer(self.path.removeprefix(PREFIX), trusted)
                self.send_response(response.status)
                for header in (("Content-Type", response.content_type), *response.headers):
                    self.send_header(*header)
                self.end_headers()
                return self.wfile.write(response.body)

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
            finally:
                server.shutdown()


def demo(live):
    """Has `live` read the demo's past. Gives a function that plays so many more seconds of it."""
    player = play(live.logs, live.now, lambda: live.now)

    def wait(seconds):
        for _ in range(seconds // 10):
            live.now += 10
            next(player)
            live.poll(0)

    wait(30)
    return wait


def follow(live, archive):
    """Has `live` read a recording, as at the moment of its last line."""
    with tarfile.open(ROOT / "tests" / archive) as files:
        for member in files:
            if member.isfile() and re.fullmatch(r"(\./)?log/[^/]+", member.name):
                (live.logs / member.name.rpartition("/")[2]).write_bytes(files.extractfile(member).read())
    ends = {}
    for file in live.logs.iterdir():
        if stamps := re.findall(r"(?m)^\d\d/\d\d/\d\d \d\d:\d\d:\d\d", file.read_text(errors="replace")):
            ends[file] = datetime.strptime(stamps[-1], "%m/%d/%y %H:%M:%S").replace(tzinfo=UTC).timestamp()
    live.now = max(ends.values())
    for file in live.logs.iterdir():
        os.utime(file, (live.now, live.now))
    live.settle()


class Browser:
    def __init__(self, driver, folder):
        self.driver, self._folder = driver, folder

    def open(self, url, width=PHONE, scheme="light"):
        self._width = width
        metrics = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": width == PHONE}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.scheme(scheme)
        self.driver.get(url)
        return self

    def scheme(self, name):
        features = [{"name": "prefers-color-scheme", "value": name}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def run(self, script, *values):
        return self.driver.execute_script(script, *values)

    def each(self, selector, what="innerText"):
        return self.run(f"return [...document.querySelectorAll(arguments[0])].map(e => e.{what})", selector)

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.each(selector)]

    def click(self, selector, text=""):
        next(e for e in self.driver.find_elements("css selector", selector) if text in e.text).click()

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(150):
            self.press(webdriver.Keys.TAB)
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
        raise AssertionError(f"the keyboard does not reach {selector}")

    def wait_for(self, part):
        deadline = time.monotonic() + 60
        while not self.run("return location.href.includes(arguments[0]) && document.readyState == 'complete'", part):
            assert time.monotonic() < deadline, self.driver.current_url
            time.sleep(0.02)

    def unfold(self):
        self.run("document.querySelectorAll('details').forEach(e => e.open = true)")

    def flaws(self):
        """Whatever sticks out of the screen, is too small or too faint to read, or came from elsewhere."""
        self.unfold()
        return self.run(_FLAWS, self._width)

    def printed(self):
        """The text of each sheet, without its spaces, since lines wrap anywhere."""
        file = self._folder / "printed.pdf"
        file.write_bytes(base64.b64decode(self.driver.execute_cdp_cmd("Page.printToPDF", {})["data"]))
        return ["".join(sheet.split()) for sheet in succeed(need("pdftotext"), "-raw", file, "-").split("\f")]


@contextlib.contextmanager
def chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium", "chromium-browser")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    for flag in [*flags.split(), f"user-data-dir={folder}/profile", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(need("chromedriver"))) as driver:
        yield Browser(driver, folder)


# The contrast is WCAG's, and 4.5 is its level AA.
_FLAWS = """
const flaws = new Set(), width = document.documentElement.clientWidth;
const channels = c => c.match(/[\\d.]+/g).map(n => c.startsWith("color(") ? +n : n / 255);
const light = c => {
  const [r, g, b] = channels(c).map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4);
  return .2126 * r + .7152 * g + .0722 * b + .05;
};
const ground = e => {
  const colour = getComputedStyle(e).backgroundColor;
  return channels(colour)[3] === 0 ? ground(e.parentElement) : colour;
};
if (document.documentElement.scrollWidth > width || width > arguments[0]) flaws.add("scrolls sideways");
for (const e of document.querySelectorAll("body *:not(title, .unseen, .skip)")) {
  const text = [...e.childNodes].filter(n => n.nodeType == 3).map(n => n.data).join("").trim();
  if (!text || !e.checkVisibility()) continue;
  const style = getComputedStyle(e), ratio = light(style.color) / light(ground(e)), name = text.slice(0, 40);
  if (e.getBoundingClientRect().right > width + 1) flaws.add(`sticks out: ${name}`);
  if (parseFloat(style.fontSize) < 12) flaws.add(`small: ${name}`);
  if (Math.max(ratio, 1 / ratio) < 4.5) flaws.add(`faint: ${name}`);
  if (text.includes("`") && !e.closest("samp, code")) flaws.add(`backtick: ${name}`);
}
if (document.querySelector("script, img, iframe, b")) flaws.add("has an element that no template has");
if (performance.getEntriesByType("resource").length) flaws.add("fetched something");
return [...flaws];
"""
