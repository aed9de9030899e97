"""The shipped rules in promtool: each alert, what must not fire one, and the recordings."""

import json
import os
import re
import shutil
import subprocess
import tarfile
from collections import Counter

import pytest
import yaml

import incidents
import promtool
from alert_cases import BEGAN, CASES, HEARTBEAT, LOOP, MINUTES, RUNNING, Fires, Quiet, eaten, incident
from htcondor_exporter.alerting import rules, runbooks, verdicts
from htcondor_exporter.alerting.conditions import CONDITIONS
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.metrics.catalog import CATALOG
from htcondor_exporter.settings.site import Site
from servers import forky  # noqa: F401
from support import ROOT, died, held, line, need, restarting, started, succeed, unpack, write
from tools import generate

ALERTS = {alert.name: fault for fault, alert in rules.alerts_of(FAULTS)}
RULES = [rule for group in rules.groups(Site(), FAULTS) for rule in group["rules"]]
TARGET = {"team": "htc", "namespace": "batch"}
HEALTHY = {
    "up": "1x999",
    'exporter_build_info{version="0.2.0"}': "1x999",
    'host_role_info{role="access_point"}': "1x999",
    'incidents_open{severity="warning"}': "1x999",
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
    follows_verdict = verdicts.applies_to(ALERTS[f"HTCondor{case.alert}"])
    assert 29 <= alert.last <= (29 if follows_verdict else 33)
    assert alert.unbroken
    [note] = [each for each in notes if (each.get("job"), each["alertname"]) == (job, alert.labels["alertname"])]
    assert case.says in note["description"]
    assert not re.search(r"[{}]|<no value>|error expanding|%!", " ".join(note.values()))
    assert note["runbook_url"].endswith(f"/runbooks/HTCondor{case.alert}")
    if follows_verdict:
        assert re.search(rf"/findings/\w+\?(\w+=[^&]*&)*at={BEGAN}$", note["status_url"])
        assert re.search("`.+`", note["description"]), "it has no command to start with"


@cases(Quiet)
@pytest.mark.slow
def test_it_stays_quiet(job, case, timeline):
    assert [each for each in timeline if (each.labels.get("job"), each.name) == (job, case.alert)] == []


def test_every_alert_has_both_kinds_of_case_and_a_runbook():
    for kind in (Fires, Quiet):
        assert {f"HTCondor{case.alert}" for case in CASES if isinstance(case, kind)} == ALERTS.keys()
    assert {rule["alert"] for rule in RULES if "alert" in rule} == ALERTS.keys()
    assert CONDITIONS.keys() == {fault.kind for fault in ALERTS.values() if not verdicts.applies_to(fault)}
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
    assert linked | set(re.findall(r"HTCondor\w+", silenced)) <= ALERTS.keys()
    for fault in ALERTS.values():
        named = {*fault.alert.silenced_by, *(kind for each in fault.alert.silences_in_pool for kind in each.faults)}
        assert all(FAULTS[kind].alert for kind in named)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A folder with the rules of release 6cb5154, as they were."""
    return extract(ROOT / "tests/recordings/rules-6cb5154.tar.xz", tmp_path_factory.mktemp("released"))


def extract(path, folder):
    with tarfile.open(path) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


def test_every_released_record_and_alert_is_still_there(released):
    def names(found):
        return {(rule.get("record") or rule["alert"], str(rule.get("labels"))) for rule in found}

    groups = [group for file in released.glob("alerts/*") for group in yaml.safe_load(file.read_text())["groups"]]
    old = names(rule for group in groups for rule in group["rules"])
    assert len(old) > 100
    assert old - names(RULES) == set()


def test_kubectl_can_apply_the_rules():
    """It copies the whole resource into an annotation, which may hold 256 KiB."""
    resources = yaml.safe_load_all((ROOT / "deploy/kubernetes/prometheusrule.yaml").read_text())
    assert max(len(json.dumps(resource, separators=(",", ":"))) for resource in resources) < 250 * 1024


def test_a_runbooks_command_does_not_run_until_its_variables_are_set():
    page = runbooks.pages(Site(), FAULTS)["HTCondorExecuteHostEatsJobs"]
    [setting], [command] = re.findall("`(NODE=.*?)`", page), re.findall("`(condor_off .*?)`", page)

    def shell(script):
        return subprocess.run(["sh", "-c", script], capture_output=True, text=True, env={"PATH": os.defpath}).stdout

    assert shell(f"echo {command}") == ""
    assert shell(f"{setting}; echo {command}") == "condor_off -peaceful -startd -name ep2.example.org\n"


def test_runbooks_say_how_to_set_every_variable_and_lose_no_advice():
    for name, page in runbooks.pages(Site(), FAULTS).items():
        assert "{{" not in page
        assert set(re.findall(r"\$\{?([A-Z_]+)", page)) == set(re.findall(r"(?m)^- `(\w+)`:", page)), name
        fault = ALERTS[name]
        assert page.partition("## Mitigation")[2].count(". ") == fault.advice.count(". "), name
        assert page.split("```")[1].count("\n") == max(1, len(fault.diagnosis)) + 1, name


def test_generated_files_are_current():
    stale = [str(path) for path, text in generate.files().items() if not path.exists() or path.read_text() != text]
    assert not stale, "run `make generate`"


HOLDS = 'job_holds_total{code="12",subcode="28",reason="TransferOutputError",fault="site"}'
CRASHES = 'daemon_crashes_total{daemon="schedd",exception="SIGSEGV"}'


def with_old_faults(pattern, old=False, scraped=None):
    """A healthy host whose counters hold faults of days ago. N in the pattern is a series' value."""
    live = {"up": 1, "exporter_state_writable": 1, 'exporter_files{log="master"}': 1}
    stored = {HOLDS: 300, CRASHES: 7, f'exporter_build_info{{version="0.{1 if old else 2}.0"}}': 1}
    stored |= {} if old else {'host_role_info{role="access_point"}': 1, 'incidents_open{severity="info"}': 0}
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
    # The records do count the first event of a new kind, from either release.
    new = {CRASHES.replace("SEGV", "BUS"): "_x75 1x65"}
    series |= target("old release", with_old_faults("Nx140", old=True) | new)
    recent = {'recent_daemon_crashes{daemon="schedd",exception="SIGBUS"}': "_x75 1x59 stale"}
    series |= target("new release", with_old_faults("Nx140") | new | recent)
    found = promtool.fired(series, 140, program=program)
    assert {each.name for each in found} == {"ExporterTooOld"}
    assert not [each for each in found if each.labels["job"].endswith(("False", "new release"))]
    expr = " or ".join(f"max_over_time(htcondor:{name}:increase1h[3h]) > 0" for name in ("daemon_crashes", "job_holds"))
    counted = promtool.query(series, expr, 140, program=program)
    assert sorted((labels["job"], labels["exception"], value) for labels, value in counted) == [
        ("new release", "SIGBUS", 1),
        ("old release", "SIGBUS", 1),
    ]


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
    loop = dict.fromkeys(LOOP, 1)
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


@pytest.mark.parametrize("failed", [1, 8])
def test_failed_scrapes_resolve_nothing(failed):
    def gap(value):
        return f"{value}x9 stale {'_ ' * (failed - 1)}{value}x15"

    series = dict.fromkeys(HEALTHY, gap(1)) | {"up": f"1x9 {'0 ' * failed}1x15"} | eaten(9, when=gap)
    wanted = {"DaemonCrashLooping": "daemon=schedd exception=EXCEPT", "DaemonDown": "daemon=schedd"}
    wanted |= {"SiteFaultHoldSurge": "", "DiskFull": "daemon=schedd kind=disk_full"}
    for name, labels in wanted.items():
        series |= incident(name, labels, when=gap)
    found = promtool.fired(target("a", series), 25)
    lasting = [each.name for each in found if each.unbroken and each.last == 25 and each.first <= 5]
    assert sorted(lasting) == sorted([*wanted, "ExecuteHostEatsJobs"])


def test_a_node_that_eats_jobs_stays_one_alert_while_the_worst_access_point_changes():
    series = target("a", HEALTHY | eaten(9, "ap1", when=lambda value: f"{value}x5 stale"), instance="ap1", rack="r1")
    later = eaten(40, "ap2", cause="SIGILL", when=lambda value: f"_x2 {value}x20")
    [alert] = promtool.fired(series | target("a", HEALTHY | later, instance="ap2", rack="r2"), 20)
    assert (alert.name, alert.first, alert.last, alert.unbroken) == ("ExecuteHostEatsJobs", 0, 20, True)


@pytest.mark.parametrize(
    ("name", "subject", "label"),
    [("DaemonCrashLooping", "daemon=schedd", "exception"), ("UserJobsFailing", "user=bob", "cause")],
)
def test_a_change_of_cause_keeps_the_alert_and_changes_its_words(name, subject, label):
    series = HEALTHY | incident(name, f"{subject} {label}=SIGSEGV", when=lambda value: f"{value}x2 stale")
    series |= incident(name, f"{subject} {label}=SIGKILL", when=lambda value: f"_x3 {value}x9", why="SIGKILL")
    [alert] = promtool.fired(target("a", series), 6)
    assert (alert.labels[label], alert.first, alert.last, alert.unbroken) == ("SIGSEGV", 0, 6, True)
    [note] = promtool.annotated(target("a", series), [(name, 6)])
    assert "for lack of memory" in note["description"]
    assert note["status_url"].endswith(f"?{subject}&at={BEGAN}")


def test_a_relapse_a_minute_after_the_end_is_a_new_alert_with_its_own_cause():
    series = HEALTHY | eaten(9, when=lambda value: f"{value}x8 stale")
    series |= eaten(9, cause="SIGILL", when=lambda value: f"_x13 {value}x9")
    found = promtool.fired(target("a", series), 5, step=15)
    assert {(each.labels["cause"], each.first, each.last) for each in found} == {
        ("exit_127", 0, 2),
        ("SIGILL", 3.25, 5),
    }


def test_a_silent_master_pages_with_scrapes_two_minutes_apart():
    silent = incident("MasterSilent", measure=400, when=lambda value: f"_x4 {value}x9")
    [alert] = promtool.fired(target("a", HEALTHY | silent | {HEARTBEAT: "0 120x20"}), 16, step=120)
    assert (alert.name, alert.first) == ("MasterSilent", 10)


def test_no_target_at_all_pages_but_a_renamed_job_does_not():
    [alert] = promtool.fired({'up{job="node",instance="x"}': "1x20"}, 20)
    assert (alert.name, alert.first) == ("PoolHasNoTargets", 10)
    renamed = target("old", dict.fromkeys(HEALTHY, "1x4 stale")) | target("new", dict.fromkeys(HEALTHY, "_x5 1x20"))
    assert promtool.fired(renamed, 25) == []


def test_an_alerts_links_are_right_from_first_to_last_whichever_group_is_evaluated_first():
    """The pool's rules then see a verdict for a moment after the exporter has ended its incident."""
    series = HEALTHY | eaten(30, when=lambda value: f"{value}x2 stale")
    series = target("a", series | {'exporter_web_info{url="https://ap.example:9"}': "1x9"})
    moments = [("ExecuteHostEatsJobs", minute) for minute in range(5)]
    found = promtool.annotated(series, moments, order=reversed(promtool.GROUPS))
    link = f"https://ap.example:9/findings/bad_node?execute_host=ep2&at={BEGAN}"
    assert [alert["status_url"] for alert in found] == [link] * 3
    assert {alert["runbook_url"] for alert in found} == {"https://ap.example:9/runbooks/HTCondorExecuteHostEatsJobs"}


def test_an_old_exporters_alert_links_to_no_page_that_it_lacks():
    def host(name, series):
        return target("a", series | RUNNING | {f'exporter_web_info{{url="http://{name}"}}': "1x9"}, instance=name)

    old = {name: values for name, values in HEALTHY.items() if "incidents" not in name}
    [alert] = promtool.annotated(host("old", old) | host("new", HEALTHY), [("ExporterTooOld", 6)])
    assert (alert["status_url"], alert["runbook_url"]) == ("http://old/", "http://new/runbooks/HTCondorExporterTooOld")


def test_a_link_names_only_the_subject_if_the_beginning_cannot_be_looked_up():
    series = {name: values for name, values in (HEALTHY | LOOP).items() if "began" not in name}
    [alert] = promtool.annotated(target("a", series), [("DaemonCrashLooping", 6)])
    assert alert["status_url"] == "http://ap/findings/crash_loop?daemon=schedd"


def test_links_go_to_an_exporter_that_answers_at_the_address_that_it_was_scraped_at():
    def host(name, values, up):
        series = dict.fromkeys([*HEALTHY, f'exporter_web_info{{url="https://{name}.example:9"}}'], values)
        return target("a", series | {"up": up} | dict.fromkeys(LOOP, values), instance=name)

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
            "https://second.example:9/findings/crash_loop?daemon=schedd&at=1",
            f"https://second.example:9{runbook}DaemonCrashLooping",
        ),
    ]


@pytest.fixture(params=["shipped", "released"])
def rules_folder(request):
    """Sites upgrade exporters and rules at different times, so the released rules must go on working."""
    return ROOT if request.param == "shipped" else request.getfixturevalue("released")


def replayed(logs, folder, **options):
    """At a sample every two minutes, since some of these last for hours."""
    return promtool.fired(*promtool.backfilled({"ap": logs}, step=120, before=0, **options), step=120, folder=folder)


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
def test_each_founding_incident_fires_the_alerts_that_name_it(files, expected, logs, rules_folder):
    incidents.save(files, logs)
    if "SlotsStuckClaimedIdle" in expected:  # The logs must go on for long enough to show that.
        write(logs / "StartLog", line(2400, "DaemonCore: Command received via UDP", incidents.OLD))
    assert {each.name for each in replayed(logs, rules_folder)} == expected


@pytest.mark.slow
def test_one_users_storm_of_holds_is_marked_as_the_users_own(logs):
    reason = "Job has gone over memory limit of 64 megabytes."
    write(logs / "EventLog", *(held(n, 34, 0, reason, job=f"7.{n}") for n in range(30)), held(900, 1, 0, job="8.0"))
    assert [(each.name, each.labels.get("fault")) for each in replayed(logs, ROOT)] == [("HoldStorm", "user")]


@pytest.mark.slow
def test_a_healthy_pool_fires_nothing(tmp_path, rules_folder):
    assert replayed(unpack("pool-healthy", tmp_path), rules_folder, after=30) == []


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
def test_a_drill_fires_what_it_should_under_the_shipped_rules_and_the_released_ones(drill, tmp_path, released):
    if (drill / "log").is_dir():
        shutil.copytree(drill, tmp_path, dirs_exist_ok=True)
    else:
        extract(drill / "log.tar.xz", tmp_path)
    hosts = {"ap": tmp_path / "log"} | {node.name: node for node in tmp_path.glob("nodes/*")}
    series, minutes = promtool.backfilled(hosts, before=1)
    # Later drills are of faults for which that release had no alert.
    its_drills = (ROOT / "tests/recordings/drills-6cb5154.txt").read_text().split()
    for folder in (ROOT, released) if drill.relative_to(ROOT / "tests/drills").as_posix() in its_drills else (ROOT,):
        found = promtool.fired(series, minutes, step=30, folder=folder)
        texts = [", ".join(f'{label}="{value}"' for label, value in each.labels.items()) for each in found]
        for verb, wanted in re.findall(r"(?m)^(fires|unfired) (.*)", (drill / "expected.txt").read_text()):
            matching = [text for text in texts if all(re.search(part, text, re.I) for part in wanted.split(" && "))]
            assert bool(matching) == (verb == "fires"), f"{folder.name}: {verb} {wanted}: {texts}"
