"""`assets --site`, and what Alertmanager makes of the alerts."""

import json
import re
import time

import pytest
import yaml

import promtool
from alert_cases import LOOP, blamed, dead, holds, runs
from htcondor_exporter.settings.site import ALERTS
from servers import alertmanager, until
from support import ROOT, cli, need, succeed
from test_alerts import HEALTHY, target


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
    faults = LOOP | holds(100, "user") | runs(200) | {"exporter_state_rebuilt_timestamp_seconds": "0x45"}
    series = target(
        "main", HEALTHY | faults | blamed("execute_host", "ep2", "exit_1", 20, "ap:19618"), instance="ap:19618"
    )
    series |= target("small", HEALTHY | holds(99, "user") | runs(100) | blamed("execute_host", "ep2", "exit_1", 19))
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
    assert note["status_url"] == "https://proxy.example.org/condor/ap/findings/bad_node?execute_host=ep2"
    runbook = (folder / "alerts" / "runbooks" / "HTCondorHoldStorm.md").read_text()
    assert "at 100 in the last hour, if that is 50% or more of all runs. It must last 10 minutes." in runbook
    board = (folder / "grafana" / "dashboards" / "htcondor-culprits.json").read_text()
    assert "https://proxy.example.org/condor/${__data.fields.host:raw}/nodes/" in board
    assert "${exporter:raw}" not in board
    assert set(re.findall(r"htcondor_\w+\{(\w+)", board)) == {"namespace"}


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
        series |= target("same", HEALTHY | blamed("execute_host", "ep2", "exit_1", count), namespace=namespace)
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
        [alert("CentralManagerDown", "cm"), alert("ExporterDown", "cm")]
        + [alert("CollectorUnreachable", node) for node in NODES],
        {("pager", "CentralManagerDown", 1)},
    ),
    "power cut": (
        [alert("ExecuteNodesDown", ""), alert("ReconnectsFailing"), *(alert("ExporterDown", node) for node in NODES)],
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
    "one user": (
        [alert("UserJobsFailing", "ap1", user="bob"), alert("HoldStorm", "ap1"), alert("HoldStorm", "ap2")],
        {("tickets", "UserJobsFailing", 1), ("tickets", "HoldStorm", 1)},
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
    waits = ("group_wait: 10s", "group_wait: 8s"), ("group_wait: 30s", "group_wait: 8s"), ("wait: 2m", "wait: 8s")
    sent = [{"labels": labels | {"job": job}} for job, (alerts, _) in INCIDENTS.items() for labels in alerts]
    with alertmanager(tmp_path_factory.mktemp("alertmanager"), *waits) as (manager, received):
        for batch in (sent, [{"labels": alert("HoldStorm", job="last")}]):
            headers = {"Content-Type": "application/json"}
            assert manager.request("/api/v2/alerts", headers, method="POST", body=json.dumps(batch))[0] == 200
            time.sleep(3)
        until(lambda: any(note["groupLabels"]["job"] == "last" for _, _, note in received))
        until(lambda: len(received) > sum(len(expected) for _, expected in INCIDENTS.values()))
    return received


@pytest.mark.parametrize("incident", INCIDENTS)
def test_alertmanager_makes_one_notification_of_one_incident(incident, notifications):
    assert INCIDENTS[incident][1] == {
        (to, note["groupLabels"]["alertname"].removeprefix("HTCondor"), len(note["alerts"]))
        for _, to, note in notifications
        if note["groupLabels"]["job"] == incident
    }
