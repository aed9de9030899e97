"""Every alert, fired in promtool, and its links followed in Chromium while its fault is open and once it is over."""

import re
from urllib.parse import urlsplit

import pytest
from msgspec import structs

import promtool
from alert_cases import BEGAN, CASES, HEARTBEAT, Fires
from browsing import Pages, chromium
from htcondor_exporter import __version__
from htcondor_exporter.alerting import verdicts
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.incidents.incident import Incident, Measure
from htcondor_exporter.incidents.verdict import gauges
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.exposition import Snapshot
from htcondor_exporter.metrics.metric import RECENT
from htcondor_exporter.reading.coverage import BlindSpot
from support import T0, line, write
from test_alerts import ALERTS, HEALTHY, target

pytestmark = pytest.mark.slow

ADDRESS = "https://ap.example:9"
NOW = BEGAN + 1500
# What makes each of the exporter's own problems, and what its page must then say.
OWN = {
    "config_rejected": ([(catalog.CONFIG_LOADED, (), 0)], "reload was refused"),
    "state_not_saved": ([(catalog.STATE_WRITABLE, (), 0)], "cannot be written"),
    "state_rebuilt": ([(catalog.STATE_REBUILT, (), NOW - 60)], "set aside"),
    "no_logs": ([(catalog.FILES, ("master",), 0)], "no HTCondor log"),
    "exporter_behind": ([(catalog.BEHIND, ("shadow",), 11e6)], "11 MB of the shadow log"),
    "log_time_wrong": ([(catalog.CLOCK_OFFSET, (), -3600)], "60 minutes earlier"),
    "missed_lines": ([(RECENT[catalog.GAPS.name], ("shadow",), 1)], "1 file of the shadow log went away"),
    "log_stale": (
        [(catalog.LAST_RECORD, ("events",), NOW - 30 * 3600), (RECENT[catalog.RUNS.name], ("failed",), 1)],
        "events log is 30 hours old",
    ),
    "unrecognised_lines": (
        [(RECENT[catalog.UNRECOGNISED.name], ("schedd",), 95), (RECENT[catalog.LINES.name], ("schedd",), 100)],
        "95 of 100 lines of the schedd log",
    ),
    "log_unreadable": (BlindSpot("schedd", "unreadable", "cannot read SchedLog", "let it"), "Cannot read SchedLog"),
    "blind_spot": (BlindSpot("folder", "zone", "the times are off", "set the zone"), "The times are off"),
}
# The exporter cannot see these for itself, so its page says what it can. An old one has only its status page.
FROM_OUTSIDE = {
    "clock_wrong": (".problem", "This host's clock said"),
    "exporter_too_old": ("footer", f"htcondor-exporter {__version__}"),
}


def labels_of(fault):
    return {label: "site" if label == "fault" else f"the_{label}" for label in fault.labels}


def exported(incident):
    """The series that an exporter gives for it, from the first minute on."""
    text = Snapshot({}, list(gauges([incident], FAULTS, True))).text()
    found = {name: f"{float(value):.15g}x30" for name, value in re.findall(r"(?m)^htcondor_(alert_.*) (\S+)$", text)}
    return found | {HEARTBEAT: "0x30"}


@pytest.fixture(scope="module")
def fired():
    """The labels and annotations of each alert, as they are while it fires."""
    cases = {f"HTCondor{case.alert}": case.series for case in reversed(CASES) if isinstance(case, Fires)}
    series = {}
    for name, fault in ALERTS.items():
        own = exported(incident(fault, labels_of(fault), "")) if verdicts.applies_to(fault) else cases[name]
        own = HEALTHY | own
        series |= target(
            name, own | {f'exporter_web_info{{url="{ADDRESS}"}}': own['exporter_build_info{version="0.2.0"}']}
        )
    notes = promtool.annotated(series, [(name.removeprefix("HTCondor"), 26) for name in ALERTS])
    found = {note["alertname"]: note for note in notes if note.get("job", note["alertname"]) == note["alertname"]}
    assert found.keys() == ALERTS.keys()
    return found


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as made:
        yield made


@pytest.fixture
def pages(live, logs):
    write(logs / "MasterLog", line(NOW - T0, "** condor_master (CONDOR_MASTER) STARTING UP"))
    live.now = NOW
    live.poll()
    return Pages(live)


def path_of(link):
    assert link.startswith(f"{ADDRESS}/")
    return link.removeprefix(ADDRESS)


def incident(fault, labels, title, began=BEGAN, **fields):
    """Of another kind than the alert's, as most are: a group of holds, say, is a measure of several faults."""
    measures = [Measure(fault.kind, max(1000, fault.threshold), labels)]
    words = {"title": title, "summary": "What the logs show.", "advice": "What to try.", "alert": fault.alert.name}
    own = {"id": f"{fault.kind}{len(title)}", "subject": fault.kind, "began": began, "last": began + 60}
    return Incident(kind="hold", severity=fault.severity, measures=measures, **words | own | fields)


def test_each_link_shows_its_own_incident_and_runbook_while_it_is_open_and_afterwards(browser, pages, fired):
    alerts = {name: note for name, note in fired.items() if verdicts.applies_to(ALERTS[name])}
    faults = {name: (ALERTS[name], labels_of(ALERTS[name])) for name in alerts}
    ours = {name: incident(*faults[name], f"The one of {name}") for name in alerts}
    earlier = {"began": BEGAN - 400, "ended": BEGAN - 300, "end_reason": "quiet"}
    others = [incident(*faults[name], "An earlier one", **earlier) for name in alerts]
    for name in alerts:
        if labels := dict.fromkeys(verdicts.subject(ALERTS[name], ALERTS[name].alert), "another"):
            others.append(incident(ALERTS[name], labels, "Another's, of that second", job_count=99, subject="another"))
    pages.store(incidents=[*others, *ours.values()])

    with pages.served() as url:
        for name, note in alerts.items():
            browser.open(url + path_of(note["status_url"]))
            assert browser.texts("h1, .verdict .when, h2 a") == [
                f"{ALERTS[name].severity.upper()} The one of {name}",
                "Open since 10:26:40, for 25 minutes. Last seen 24 minutes ago.",
                name,
            ]
            assert "Mitigation" in browser.texts("article h2")
        over = {"ended": BEGAN + 120, "end_reason": "recovered", "advice": ""}
        relapses = [incident(*faults[name], "A relapse", BEGAN + 300) for name in alerts]
        pages.store(incidents=[*relapses, *(structs.replace(each, **over) for each in ours.values())])
        for name, note in alerts.items():
            browser.open(url + path_of(note["status_url"]))
            assert browser.texts("h1, .verdict .when, .relapse a, h2 a") == [
                f"OVER The one of {name}",
                "Ended at 10:28:40 (23 minutes ago), after 120 seconds: the logs show it working again.",
                "A relapse",
                name,
            ]


def test_each_link_about_the_exporter_shows_that_problem_while_it_lasts_and_afterwards(browser, pages, live, fired):
    healthy = live.service.published
    with pages.served() as url:
        for kind, (cause, said) in OWN.items():
            [(name, note)] = [(name, note) for name, note in fired.items() if ALERTS[name].kind == kind]
            live.service.published = (
                healthy._replace(coverage=healthy.coverage._replace(blind_spots=(cause,)))
                if isinstance(cause, BlindSpot)
                else healthy._replace(snapshot=healthy.snapshot._replace(gauges=[*healthy.snapshot.gauges, *cause]))
            )
            for tag in (note["severity"].upper(), "OVER"):
                browser.open(url + path_of(note["status_url"]))
                [problem] = browser.texts(".problem")
                assert problem.startswith(f"{tag} {note['summary']}")
                assert said in problem
                assert ("Fix" in problem) == (tag != "OVER")
                assert browser.texts("h2 a") == [name]
                live.service.published = healthy
        for name, note in fired.items():
            if (kind := ALERTS[name].kind) in FROM_OUTSIDE:
                selector, said = FROM_OUTSIDE[kind]
                assert said in browser.open(url + path_of(note["status_url"])).texts(selector)[0]
            elif not (kind in OWN or verdicts.applies_to(ALERTS[name])):  # No exporter answers, so Prometheus is asked.
                assert note["status_url"].startswith("http://prometheus.test/targets"), name


def test_each_runbook_link_shows_that_runbook_with_the_alerts_severity(browser, pages, fired):
    with pages.served() as url:
        for name, note in fired.items():
            link = urlsplit(note["runbook_url"])
            browser.open(url + (link.fragment or link.path))  # With no exporter left, it is Prometheus's page.
            assert browser.texts("h1, .severity .tag") == [name, ALERTS[name].alert.severity.upper()]
            assert "Mitigation" in browser.texts("article h2")
            assert browser.flaws() == []
