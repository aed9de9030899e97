"""The shipped rules in promtool: each alert, what must not fire one, and the recordings."""

import re
import tarfile
from collections import Counter

import pytest
import yaml

import incidents
import promtool
from alert_cases import CASES, LOOP, MINUTES, Fires, Quiet, blamed, daemon, holds, runs
from htcondor_exporter.alerting import rules
from htcondor_exporter.alerting.conditions import CONDITIONS
from htcondor_exporter.metrics.catalog import CATALOG
from htcondor_exporter.settings.site import ALERTS, Site
from servers import forky  # noqa: F401
from support import ROOT, died, line, need, restarting, started, succeed, unpack, write
from tools import generate

RULES = [rule for group in rules.groups(Site()) for rule in group["rules"]]
TARGET = {"team": "htc", "namespace": "batch"}
HEALTHY = {
    "up": "1x999",
    'exporter_build_info{version="0.2.0"}': "1x999",
    'host_role_info{role="access_point"}': "1x999",
}
DRILLS = [
    file.parent
    for file in sorted(ROOT.glob("tests/drills/**/expected.txt"))
    if re.search(r"(?m)^(fires|unfired) ", file.read_text())
]


def target(job, series, **labels):
    """The series as Prometheus stores them for one pool."""
    named = {}
    for text, values in series.items():
        name = text.partition("{")[0]
        pairs = {"job": job, "instance": "ap"} | TARGET | labels | dict(promtool.LABEL.findall(text))
        inside = ",".join(f'{label}="{value}"' for label, value in pairs.items())
        named[f"{'' if name == 'up' else 'htcondor_'}{name}{{{inside}}}"] = values
    return named


def every_case():
    """Each case is a pool of its own, so that one run of promtool does them all."""
    found = {}
    for index, case in enumerate(CASES):
        found |= target(f"case{index}", HEALTHY | case.series)
    return found


@pytest.fixture(scope="module", params=["installed", pytest.param("forky", marks=pytest.mark.slow)])
def program(request):
    return need("promtool") if request.param == "installed" else str(request.getfixturevalue("forky") / "promtool")


@pytest.fixture(scope="module")
def timeline(program):
    return promtool.fired(every_case(), MINUTES, program=program)


@pytest.fixture(scope="module")
def notes(program):
    return promtool.annotated(every_case(), [(name.removeprefix("HTCondor"), 26) for name in ALERTS], program=program)


def cases(kind):
    found = [(f"case{index}", case) for index, case in enumerate(CASES) if isinstance(case, kind)]
    return pytest.mark.parametrize(("job", "case"), found, ids=[f"{c.alert} {getattr(c, 'why', '')}" for _, c in found])


@cases(Fires)
@pytest.mark.slow
def test_it_fires_once_with_the_targets_labels_and_resolves(job, case, timeline, notes):
    [alert] = [each for each in timeline if (each.labels.get("job"), each.name) == (job, case.alert)]
    expected = {"alertname": f"HTCondor{case.alert}", "severity": case.severity, "job": job, "instance": "ap"} | TARGET
    expected |= dict(pair.split("=") for pair in case.labels.split())
    assert alert.labels == {label: value for label, value in expected.items() if value}
    # A window of 5 minutes holds one sample fewer from Prometheus 3 on.
    assert case.minute - (case.alert == "ExecuteNodesDown") <= alert.first <= case.minute
    assert 29 <= alert.last <= 33
    assert alert.unbroken
    [note] = [each for each in notes if (each.get("job"), each["alertname"]) == (job, alert.labels["alertname"])]
    assert case.says in note["description"]
    assert not re.search(r"[{}]|<no value>|error expanding|%!", " ".join(note.values()))
    assert note["runbook_url"].endswith(f"/runbooks/HTCondor{case.alert}")


@cases(Quiet)
@pytest.mark.slow
def test_it_stays_quiet(job, case, timeline):
    assert [each for each in timeline if (each.labels.get("job"), each.name) == (job, case.alert)] == []


def test_every_alert_has_both_kinds_of_case_and_a_runbook():
    for kind in (Fires, Quiet):
        assert {f"HTCondor{case.alert}" for case in CASES if isinstance(case, kind)} == ALERTS.keys()
    assert {rule["alert"] for rule in RULES if "alert" in rule} == ALERTS.keys()
    assert CONDITIONS.keys() == {name for name, fault in ALERTS.items() if not fault.signal}
    assert {file.stem for file in ROOT.glob("alerts/runbooks/*")} == ALERTS.keys()
    for file in ROOT.glob("alerts/runbooks/*"):
        assert re.findall(r"(?m)^## (.*)\n\n\S", file.read_text()) == ["Meaning", "Impact", "Diagnosis", "Mitigation"]


def test_promtool_accepts_the_rules_and_the_example(program):
    checked = succeed(program, "check", "config", "--lint-fatal", ROOT / "alerts" / "prometheus.yml")
    assert checked.count("rules found") == 4


def test_rules_and_dashboards_name_only_what_exists():
    known = {metric.name for metric in CATALOG} | {"htcondor_job_run_duration_seconds_bucket"}
    known |= {rule["record"] for rule in RULES if "record" in rule}
    dashboards = "".join(file.read_text() for file in ROOT.glob("grafana/dashboards/*.json"))
    named = set(re.findall(r"(?<![\w:])htcondor[_:][\w:]+", dashboards + yaml.safe_dump(RULES, width=9999)))
    assert len(named) > 100
    assert named <= known
    silenced = (ROOT / "alerts" / "alertmanager.yml").read_text()
    linked = set(re.findall(r"runbooks/(HTCondor\w+)", dashboards))
    linked |= {f"HTCondor{name}" for names in re.findall(r"HTCondor\((.*)\)", silenced) for name in names.split("|")}
    assert linked <= ALERTS.keys()


def test_the_released_recording_rules_are_still_there():
    counters = """daemon_crashes fatal_errors log_errors starter_exits exporter_lines exporter_unrecognised_lines
        exporter_oversize_lines exporter_gaps exporter_dropped job_holds shadow_exits job_lost_seconds job_useful_seconds
        job_evictions_without_output job_reconnects transfer_consumed_bytes transfer_bytes transfer_failures runs"""
    others = """htcondor:daemon_crash_loop:crashes job_daemon:htcondor_daemons_down:count job_daemon_version:htcondor_daemons:count
        job_daemon_exception:htcondor_daemon_crashes:increase1h job_reason_fault:htcondor_job_holds:increase1h
        job_reason:htcondor_shadow_exits:increase1h job_outcome:htcondor_job_lost_seconds:increase1h
        job:htcondor_job_useful_seconds:increase1h job_state_activity:htcondor_slots:sum"""
    released = {f"htcondor:{name}:increase1h" for name in counters.split()} | set(others.split())
    assert released <= {rule.get("record") for rule in RULES}


def test_generated_files_are_current():
    stale = [str(path) for path, text in generate.files().items() if not path.exists() or path.read_text() != text]
    assert not stale, "run `make generate`"


HOLDS = 'job_holds_total{code="12",subcode="28",reason="TransferOutputError",fault="site"}'
CRASHES = 'daemon_crashes_total{daemon="schedd",exception="SIGSEGV"}'


def with_old_faults(pattern, old=False, scraped=None):
    """A healthy host whose counters hold faults of days ago. N in the pattern is a series' value."""
    live = {"up": 1, "exporter_state_writable": 1, 'exporter_files{log="master"}': 1}
    stored = {HOLDS: 300, CRASHES: 7, f'exporter_build_info{{version="0.{1 if old else 2}.0"}}': 1}
    stored |= {} if old else {'host_role_info{role="access_point"}': 1}
    return {
        name: ((scraped or pattern) if name in live else pattern).replace("N", str(value))
        for name, value in (live | stored).items()
    }


@pytest.mark.slow
def test_history_fires_nothing_whatever_happens_to_the_series(program):
    series = {}
    for old in (False, True):
        stays, leaves, comes = (with_old_faults(text, old) for text in ("Nx140", "Nx69 stale", "_x70 Nx70"))
        series |= target(f"label added {old}", leaves) | target(f"label added {old}", comes, rack="r1")
        series |= target(f"restarted with a label {old}", with_old_faults("Nx69", old))
        series |= target(f"restarted with a label {old}", comes, rack="r1")
        series |= target(f"sample lost {old}", stays | {HOLDS: "300x69 _ 300x69", CRASHES: "7x69 stale 7x69"})
        series |= target(f"replicas {old}", stays, replica="a") | target(f"replicas {old}", comes, replica="b")
        backfilled = with_old_faults("Nx140", old, scraped="_x70 Nx70")
        series |= target(f"backfilled {old}", backfilled | {HOLDS: "0x69 300x70", CRASHES: "_x70 7x70"})
    upgraded = with_old_faults("Nx69 stale", old=True) | with_old_faults("_x71 Nx69", scraped="Nx69 0 Nx69")
    upgraded |= {"exporter_state_writable": "1x140", HOLDS: "300x69 stale 320x69", CRASHES: "_x71 7x69"}
    series |= target("upgraded", upgraded)
    # The same inputs can fire: the first event of a new kind, from either release.
    new = {CRASHES.replace("SEGV", "BUS"): "_x75 1x65"}
    series |= target("old release", with_old_faults("Nx140", old=True) | new)
    recent = {'recent_daemon_crashes{daemon="schedd",exception="SIGBUS"}': "_x75 1x59 stale"}
    series |= target("new release", with_old_faults("Nx140") | new | recent)
    found = promtool.fired(series, 140, program=program)
    assert [(each.labels["job"], each.name, each.labels.get("exception"), each.first) for each in found] == [
        ("new release", "DaemonCrashed", "SIGBUS", 75),
        ("old release", "DaemonCrashed", "SIGBUS", 75),
    ]
    assert all(134 <= each.last <= 138 for each in found)


def test_the_last_hours_records_have_zeros_and_count_replicas_once():
    series = with_old_faults("Nx9") | {'recent_daemon_crashes{daemon="schedd",exception="SIGSEGV"}': "2x9"}
    series = target("a", series, replica="a") | target("a", series, replica="b")
    names = "htcondor:job_holds:increase1h|job_daemon_exception:htcondor_daemon_crashes:increase1h"
    found = promtool.query(series, f'{{__name__=~"{names}"}}', 3)
    assert Counter((labels["__name__"].split(":")[0], value) for labels, value in found) == {
        ("htcondor", 0): 2,
        ("job_daemon_exception", 2): 1,
    }


@pytest.mark.slow
def test_pages_last_for_as_long_as_the_host_is_down(program):
    def dying(series):
        """Scrapes fail from minute 20 on. A sample is 4 minutes here, which keeps the test short."""
        return {name: f"{values}x4 stale" for name, values in series.items()} | {"up": "1x4 0x150"}

    ap = dict.fromkeys(HEALTHY, 1)
    loop = dict.fromkeys(LOOP, 4)
    old = {'exporter_build_info{version="0.1.0"}': 1, 'daemon_up{daemon="schedd"}': 1}
    series = target("any name", dying(ap | loop)) | target("old release", dying(old))
    series |= target("node", dying({'host_role_info{role="execute_node"}': 1} | loop))
    found = promtool.fired(series, 572, step=240, program=program)
    assert {(each.labels["job"], each.name, each.labels["severity"], each.first) for each in found} == {
        ("any name", "DaemonCrashLooping", "critical", 0),
        ("any name", "AccessPointDown", "critical", 28),
        ("any name", "ExporterDown", "warning", 28),
        ("old release", "AccessPointDown", "critical", 28),
        ("old release", "ExporterDown", "warning", 28),
        ("node", "DaemonCrashLooping", "warning", 0),
        ("node", "ExporterDown", "warning", 28),
    }
    assert all(each.unbroken and each.last == 572 for each in found)


def test_one_failed_scrape_resolves_nothing():
    faults = LOOP | daemon("schedd", "0x45") | holds(50, "site") | runs(50) | blamed("execute_host", "ep2", "exit_1", 9)
    values = {name: re.findall(r"([\d.]+)x(?:24|45)", text)[0] for name, text in faults.items()} | dict.fromkeys(
        HEALTHY, 1
    )
    series = {name: f"{value}x14 stale {value}x10" for name, value in values.items()} | {"up": "1x14 0 1x10"}
    found = promtool.fired(target("a", series), 25)
    assert {each.name for each in found if each.unbroken and each.last == 25} == {each.name for each in found}
    assert {each.name for each in found} >= {
        "DaemonCrashLooping",
        "DaemonDown",
        "SiteFaultHoldSurge",
        "ExecuteHostEatsJobs",
    }


def test_a_node_that_eats_jobs_stays_one_alert_while_the_worst_access_point_changes():
    gauge = 'execute_host_recent_blamed_runs{execute_host="ep2",cause="exit_127"}'
    series = target("a", HEALTHY | {gauge: "9x5 stale"}, instance="ap1", rack="r1")
    series |= target("a", HEALTHY | {gauge: "1+5x20"}, instance="ap2", rack="r2")
    [alert] = promtool.fired(series, 20)
    assert (alert.name, alert.first, alert.last, alert.unbroken) == ("ExecuteHostEatsJobs", 0, 20, True)


def test_no_target_at_all_pages_but_a_renamed_job_does_not():
    [alert] = promtool.fired({'up{job="node",instance="x"}': "1x20"}, 20)
    assert (alert.name, alert.first) == ("PoolHasNoTargets", 10)
    renamed = target("old", dict.fromkeys(HEALTHY, "1x4 stale")) | target("new", dict.fromkeys(HEALTHY, "_x5 1x20"))
    assert promtool.fired(renamed, 25) == []


def test_an_alert_from_a_hosts_first_scrape_has_its_links_whichever_group_is_evaluated_first():
    gauge = 'execute_host_recent_blamed_runs{execute_host="ep2",cause="exit_127"}'
    series = target("a", HEALTHY | {gauge: "30", 'exporter_web_info{url="https://ap.example:9"}': "1"})
    [alert] = promtool.annotated(series, [("ExecuteHostEatsJobs", 0)], order=reversed(promtool.GROUPS))
    assert alert["status_url"] == "https://ap.example:9/findings/bad_node?execute_host=ep2"
    assert alert["runbook_url"] == "https://ap.example:9/runbooks/HTCondorExecuteHostEatsJobs"


def test_links_go_to_an_exporter_that_answers_at_the_address_that_it_was_scraped_at():
    def host(name, values, up):
        series = dict.fromkeys([*HEALTHY, f'exporter_web_info{{url="https://{name}.example:9"}}'], values)
        return target("a", series | {"up": up} | dict.fromkeys(LOOP, values.replace("1x", "3x")), instance=name)

    series = host("first", "1x4 stale", "1x4 0x30") | host("second", "1x19 stale", "1x19 0x30")
    found = promtool.annotated(series, [("DaemonCrashLooping", 15), ("AccessPointDown", 30)])
    down, runbook = "http://prometheus.test/targets?search=", "/runbooks/HTCondor"
    assert sorted((each["instance"], each["status_url"], each["runbook_url"]) for each in found) == [
        (
            "first",
            f"{down}first",
            f"http://prometheus.test/alerts?search=HTCondorAccessPointDown#{runbook}AccessPointDown",
        ),
        ("first", f"{down}first", f"https://second.example:9{runbook}DaemonCrashLooping"),
        (
            "second",
            f"{down}second",
            f"http://prometheus.test/alerts?search=HTCondorAccessPointDown#{runbook}AccessPointDown",
        ),
        (
            "second",
            "https://second.example:9/findings/crash_loop",
            f"https://second.example:9{runbook}DaemonCrashLooping",
        ),
    ]


def replayed(logs, **options):
    """At a sample every two minutes, since some of these last for hours."""
    return promtool.fired(*promtool.backfilled({"ap": logs}, step=120, before=0, **options), step=120)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (incidents.schedd_crash_loop(), {"DaemonCrashLooping", "DaemonCrashed", "DaemonDown"}),
        (incidents.spool_write_hold(), {"SiteFaultHolds", "TransferBytesDiscarded", "RunTimeLost"}),
        (incidents.starter_assert(), {"RepeatedFatalErrors", "StartersDying", "SlotsStuckClaimedIdle"}),
        (incidents.eviction_output_lost(3), {"EvictionsLosingOutput"}),
    ],
    ids=["crash loop", "spool", "starter", "eviction"],
)
@pytest.mark.slow
def test_each_founding_incident_fires_the_alerts_that_name_it(files, expected, logs):
    assert {each.name for each in replayed(incidents.save(files, logs), ageing=True)} == expected


@pytest.mark.slow
def test_a_healthy_pool_fires_nothing(tmp_path):
    assert replayed(unpack("pool-healthy", tmp_path), after=30) == []


@pytest.mark.slow
def test_a_loop_pages_through_an_hour_of_back_off_and_only_until_recovery(logs):
    at = 0
    for pid in range(13):
        wait = min(3600, 9 + 2**pid)
        write(logs / "MasterLog", started(at, pid), died(at + 1, pid), restarting(at + 1, wait))
        at += 1 + wait
    write(logs / "MasterLog", started(at, 99), line(at + 600, "Preen pid is 5"))
    found = promtool.fired(*promtool.backfilled({"ap": logs}, step=120, before=0, after=0), step=120)
    [page] = [each for each in found if each.name == "DaemonCrashLooping"]
    # From the third crash, at 24 s, until 300 s after the last start.
    assert page.unbroken
    assert page.last - page.first == pytest.approx((at + 300 - 24) / 60, abs=3)


@pytest.mark.parametrize("drill", DRILLS, ids=lambda folder: folder.name)
@pytest.mark.slow
def test_a_drill_fires_what_it_should(drill, tmp_path):
    with tarfile.open(drill / "log.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    hosts = {"ap": tmp_path / "log"} | {node.name: node for node in tmp_path.glob("nodes/*")}
    found = promtool.fired(*promtool.backfilled(hosts, before=1), step=30)
    texts = [", ".join(f'{label}="{value}"' for label, value in each.labels.items()) for each in found]
    for verb, wanted in re.findall(r"(?m)^(fires|unfired) (.*)", (drill / "expected.txt").read_text()):
        matching = [text for text in texts if all(re.search(part, text, re.I) for part in wanted.split(" && "))]
        assert bool(matching) == (verb == "fires"), f"{verb} {wanted}: {texts}"
