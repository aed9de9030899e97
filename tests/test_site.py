"""`assets --site`, and what Alertmanager makes of the alerts."""

import json
import re
import time

import pytest
import yaml

import promtool
from alert_cases import BEGAN, LOOP, dead, eaten, incident
from servers import alertmanager, until
from support import ROOT, cli, need, succeed
from test_alerts import ALERTS, HEALTHY, target


def assets(tmp_path, text):
    (tmp_path / "site.yml").write_text(text)
    return cli("assets", tmp_path / "out", "--site", tmp_path / "site.yml")


def test_the_documented_file_changes_what_fires_and_where_it_links(tmp_path):
    [example] = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs" / "alerting.md").read_text())
    done = assets(tmp_path, example)
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "out"
    succeed(need("promtool"), "check", "config", "--lint-fatal", folder / "alerts" / "prometheus.yml")
    succeed(need("amtool"), "check-config", folder / "alerts" / "alertmanager.yml")
    # The exporters have the shipped thresholds.
    faults = LOOP | incident("HoldStorm", measure=100, share=0.5) | {"exporter_state_rebuilt_timestamp_seconds": "0x45"}
    series = target("main", HEALTHY | faults | eaten(20, "ap:19618"), instance="ap:19618")
    series |= target("small", HEALTHY | incident("HoldStorm", measure=99, share=0.99) | eaten(19))
    series |= target("large", HEALTHY | incident("HoldStorm", measure=900, share=0.49))
    series |= target("not selected", HEALTHY | faults | dead("access_point"), namespace="other")
    found = promtool.fired(series, 20, folder=folder)
    assert {(each.labels["job"], each.name, each.labels["severity"], each.first) for each in found} == {
        ("main", "DaemonCrashLooping", "critical", 5),
        ("main", "HoldStorm", "info", 15),
        ("main", "ExecuteHostEatsJobs", "warning", 5),
        ("gpu", "PoolHasNoTargets", "critical", 10),
    }
    [note] = promtool.annotated(series, [("ExecuteHostEatsJobs", 6)], folder=folder)
    assert note["runbook_url"] == "https://wiki.example.org/htcondor/HTCondorExecuteHostEatsJobs"
    assert note["status_url"] == f"https://proxy.example.org/condor/ap/findings/bad_node?execute_host=ep2&at={BEGAN}"
    runbook = (folder / "alerts" / "runbooks" / "HTCondorHoldStorm.md").read_text()
    assert "100 times in an hour, if that is 50% or more of all runs. It waits 10 minutes first" in runbook
    board = (folder / "grafana" / "dashboards" / "htcondor-culprits.json").read_text()
    assert "https://proxy.example.org/condor/${__data.fields.host:raw}/nodes/" in board
    assert "${exporter:raw}" not in board
    assert set(re.findall(r"htcondor_\w+\{(\w+)", board)) == {"namespace"}


def test_a_lower_threshold_needs_no_verdict_and_daemon_downs_moves_its_wait(tmp_path):
    site = "thresholds: {HTCondorSlowDNS: 5, HTCondorDaemonDown: 120, HTCondorRunTimeLost: {share: 0.1}}"
    assert assets(tmp_path, site).returncode == 0
    series = incident("SlowDNS", "daemon=schedd kind=slow_dns", 5, 0, 20) | incident("DaemonDown", "daemon=schedd", 3)
    series |= incident("RunTimeLost", measure=7200, verdict=0, share=0.1)
    found = promtool.fired(target("a", HEALTHY | series), 9, folder=tmp_path / "out")
    assert {(each.name, each.first) for each in found} == {("SlowDNS", 5), ("DaemonDown", 7), ("RunTimeLost", 5)}


CVMFS = r"""
summary: A CVMFS repository is stale.
title: "CVMFS repository {{ repository }} is stale"
advice: Run `cvmfs_config reload {{ repository }}`. Ask {{ proxy }} why. Mind {{ '{{' }} braces.
messages:
  - log: startd
    pattern: 'CVMFS: (?P<repository>\S+) is stale at (?P<proxy>\S+)'
    sample: "CVMFS: sw.example.org is stale at squid1"
by: [repository]
per_hour: {warning: 3, alert: 3}
alert: {name: SiteCvmfsStale, severity: warning}
"""


def with_fault(tmp_path, text):
    (tmp_path / "faults").mkdir()
    (tmp_path / "faults" / "cvmfs_stale.yaml").write_text(text)
    return cli("assets", tmp_path / "out", "--faults-dir", tmp_path / "faults")


def test_a_sites_fault_gets_an_alert_and_a_runbook(tmp_path):
    assert with_fault(tmp_path, CVMFS).returncode == 0
    series = target("a", HEALTHY | incident("SiteCvmfsStale", "repository=sw.example.org", 4))
    [note] = promtool.annotated(series, [("SiteCvmfsStale", 5)], folder=tmp_path / "out")
    assert (note["severity"], note["repository"]) == ("warning", "sw.example.org")
    assert note["description"] == (
        "ap: CVMFS repository sw.example.org is stale, 4 times within an hour. "
        "Run `cvmfs_config reload sw.example.org`. Mind {{ braces."
    )
    assert note["status_url"] == f"http://ap/findings/cvmfs_stale?repository=sw.example.org&at={BEGAN}"
    runbook = (tmp_path / "out/alerts/runbooks/SiteCvmfsStale.md").read_text()
    for words in (
        "is stale at squid1",
        "happens 3 times in an hour.",
        'reload "${THE_REPOSITORY:?}"',
        "- `THE_PROXY`:",
    ):
        assert words in runbook


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("SiteCvmfsStale", "HTCondorDiskFull", "HTCondorDiskFull"), ("repository", "instance", "cannot be a label")],
)
def test_a_sites_fault_cannot_take_a_name_that_is_in_use(tmp_path, old, new, message):
    done = with_fault(tmp_path, CVMFS.replace(old, new))
    assert (done.returncode, message in done.stderr, "cvmfs_stale" in done.stderr) == (2, True, True)


def test_with_no_file_it_writes_what_is_shipped(tmp_path):
    assert cli("assets", tmp_path).returncode == 0
    written = {file.relative_to(tmp_path): file.read_text() for file in tmp_path.rglob("*") if file.is_file()}
    shipped = (file for folder in ("alerts", "grafana") for file in (ROOT / folder).rglob("*") if file.is_file())
    assert written == {file.relative_to(ROOT): file.read_text() for file in shipped}


def test_every_alert_can_be_disabled_or_change_its_severity(tmp_path):
    for site in ({"disabled": [*ALERTS]}, {"thresholds": {name: {"severity": "critical"} for name in ALERTS}}):
        assert assets(tmp_path, yaml.safe_dump(site)).returncode == 0
        succeed(need("promtool"), "check", "rules", "--lint-fatal", *tmp_path.glob("out/alerts/*.rules.yml"))


def test_pools_with_one_job_label_are_told_apart_by_pool_labels(tmp_path):
    assert assets(tmp_path, "pool_labels: [namespace]").returncode == 0
    series = {}
    for namespace, count in (("a", 3), ("b", 3), ("c", 5)):
        series |= target("same", HEALTHY | eaten(count), namespace=namespace)
    assert [each.labels["namespace"] for each in promtool.fired(series, 6, folder=tmp_path / "out")] == ["c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("selecter: a", "did you mean selector?"),
        ("selector: job=htcondor", "must be label matchers"),
        ("selector: 'job=~\"(\"'", "is no regular expression"),
        ("disabled: [HoldStorm]", "did you mean HTCondorHoldStorm?"),
        ("thresholds: {HTCondorHoldStorm: -1}", "must be above 0"),
        ("thresholds: {HTCondorHoldStorm: {share: 25}}", "from 0 to 1"),
        (
            "thresholds: {HTCondorHoldStorm: {treshold: 25}}",
            "HTCondorHoldStorm: unknown key treshold; it takes threshold",
        ),
        ("thresholds: {HTCondorHoldStorm: {for: soon}}", "such as 10m"),
        ("thresholds: {HTCondorExporterDown: 5}", "has no threshold"),
        ("thresholds: {HTCondorDiskFull: {share: 0.5}}", "has no share"),
        ("pool_labels: []", "such as [job]"),
        ("status_url: https://{name}", "such as https://{host}:19618"),
        ("runbook_url: wiki", "must be an http or https address"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, text, message):
    done = assets(tmp_path, text)
    assert message in done.stderr
    assert done.returncode == 2
    assert not (tmp_path / "out").exists()


def alert(name, instance="ap", **labels):
    labels = {"severity": ALERTS[f"HTCondor{name}"].severity, "instance": instance} | labels
    return {"alertname": f"HTCondor{name}"} | labels


NODES = [f"ep{n}" for n in range(800)]
# What fires, and the notifications that come of it with their numbers of alerts.
INCIDENTS = {
    "crash loop": (
        [
            alert(name, host, daemon="schedd")
            for host in ("ap1", "ap2")
            for name in ("DaemonCrashLooping", "DaemonDown", "DaemonCrashed", "RepeatedFatalErrors")
        ]
        + [alert("SlotsStuckClaimedIdle", "ep1"), alert("DaemonCrashed", "ap1", daemon="defrag")],
        {("pager", "DaemonCrashLooping", 2), ("tickets", "DaemonCrashed", 1)},
    ),
    "dead master": (
        [alert("MasterDied", daemon="master"), alert("MasterSilent")]
        + [alert("DaemonDown", daemon=name) for name in ("schedd", "collector")],
        {("pager", "MasterDied", 1)},
    ),
    "dead central manager": (
        [alert("CentralManagerDown", "cm"), alert("ExporterDown", "cm"), alert("NoMatchmaking", daemon="negotiator")]
        + [alert("CollectorUnreachable", node) for node in NODES],
        {("pager", "CentralManagerDown", 1)},
    ),
    "power cut": (
        [alert("ExecuteNodesDown", ""), alert("ReconnectsFailing"), *(alert("ExporterDown", node) for node in NODES)]
        + [alert("ExecuteHostLost", execute_host=node) for node in NODES[:20]],
        {("pager", "ExecuteNodesDown", 1)},
    ),
    "full disks": (
        [alert("DiskFull", node, daemon="starter") for node in NODES],
        {("tickets", "DiskFull", 800)},
    ),
    "bad node": (
        [alert("ExecuteHostEatsJobs", "ap1", execute_host="ep2")]
        + [alert(name, host) for name in ("SiteFaultHolds", "HoldStorm", "RunTimeLost") for host in ("ap1", "ap2")]
        + [alert("ScratchFolderFailing", f"{node}:19618", execute_host=node) for node in ("ep2", "ep3")]
        + [alert("SiteFaultHoldSurge", "ap3")],
        {
            ("tickets", "ExecuteHostEatsJobs", 1),
            ("tickets", "ScratchFolderFailing", 1),
            ("pager", "SiteFaultHoldSurge", 1),
        },
    ),
    "rack": (
        [alert("ExecuteHostEatsJobs", f"ap{n % 2}", execute_host=node) for n, node in enumerate(NODES[:20])],
        {("tickets", "ExecuteHostEatsJobs", 20)},
    ),
    "lost node": (
        [alert("ExecuteHostLost", "ap1", execute_host="ep3")]
        + [alert(name, host) for name in ("ReconnectsFailing", "RunTimeLost") for host in ("ap1", "ap2")],
        {("tickets", "ExecuteHostLost", 1)},
    ),
    "one user": (
        [alert("UserJobsFailing", user="bob"), alert("HoldStorm", fault="user"), alert("HoldStorm")],
        {("users", "UserJobsFailing", 1), ("tickets", "HoldStorm", 1)},
    ),
    "too few of a user's jobs to name the user": (
        [alert("HoldStorm", fault="user"), alert("RunTimeLost")],
        {("users", "HoldStorm", 1), ("tickets", "RunTimeLost", 1)},
    ),
    "the site's holds": (
        [alert("SiteFaultHolds", fault="site"), alert("RunTimeLost"), alert("TransferBytesDiscarded", daemon="shadow")],
        {("tickets", "SiteFaultHolds", 1)},
    ),
    "full spool": (
        [
            alert("SiteFaultHoldSurge"),
            alert("AccessPointFailingJobs", cause="disk_full"),
            alert("DiskFull", daemon="shadow"),
            alert("TransferBytesDiscarded", daemon="shadow"),
            *map(alert, ("SiteFaultHolds", "HoldStorm", "RunTimeLost")),
        ],
        {("pager", "SiteFaultHoldSurge", 1)},
    ),
    "starter's assertion": (
        [
            *(alert("RepeatedFatalErrors", daemon="starter"), alert("StartersDying"), alert("SlotsStuckClaimedIdle")),
            *(alert("RepeatedFatalErrors", "ep1", daemon="defrag"), alert("StartersDying", "ep1")),
        ],
        {("tickets", "RepeatedFatalErrors", 1), ("tickets", "StartersDying", 1)},
    ),
}


@pytest.fixture(scope="module")
def notifications(tmp_path_factory):
    """Each incident is in a pool of its own. A last ticket, which waits longest, shows that all have been sent."""
    waits = ("group_wait: 10s", "group_wait: 8s"), ("group_wait: 1m", "group_wait: 8s"), ("wait: 2m", "wait: 8s")
    sent = [{"labels": labels | {"job": job}} for job, (alerts, _) in INCIDENTS.items() for labels in alerts]
    with alertmanager(tmp_path_factory.mktemp("alertmanager"), *waits) as (manager, received):
        for batch in (sent, [{"labels": alert("HoldStorm", job="last")}]):
            headers = {"Content-Type": "application/json"}
            assert manager.request("/api/v2/alerts", headers, method="POST", body=json.dumps(batch))[0] == 200
            time.sleep(3)
        until(lambda: any(note["groupLabels"]["job"] == "last" for _, _, note in received))
        until(lambda: len(received) > sum(len(expected) for _, expected in INCIDENTS.values()))
    return received


def test_the_documented_silence_quiets_one_incident(tmp_path):
    [command] = re.findall(r"(?s)```sh\n(amtool.*?)```", (ROOT / "docs/an-alert-fired.md").read_text())
    need("amtool")
    sent = [{"labels": alert("ExecuteHostEatsJobs", execute_host=f"ep{n}.pool.example")} for n in (2, 3)]
    with alertmanager(tmp_path) as (manager, _):
        succeed("sh", "-c", command.replace("127.0.0.1:9093", manager.address))
        manager.request("/api/v2/alerts", {"Content-Type": "application/json"}, method="POST", body=json.dumps(sent))
        found = json.loads(manager.request("/api/v2/alerts")[1])
    assert {each["labels"]["execute_host"][:3]: each["status"]["state"] for each in found} == {
        "ep2": "suppressed",
        "ep3": "active",
    }


@pytest.mark.parametrize("incident", INCIDENTS)
def test_alertmanager_makes_one_notification_of_one_incident(incident, notifications):
    assert INCIDENTS[incident][1] == {
        (to, note["commonLabels"]["alertname"].removeprefix("HTCondor"), len(note["alerts"]))
        for _, to, note in notifications
        if note["groupLabels"]["job"] == incident
    }
