import json
import re
import time
from collections import defaultdict

import pytest
import yaml

import incidents
from htcondor_exporter.metrics.catalog import CATALOG
from servers import alertmanager, until
from support import ROOT, cli, died, line, need, restarting, started, succeed, unpack, write
from tools import generate

ALERTS = ROOT / "alerts"
RULES = [rule for group in generate.rule_groups() for rule in group["rules"]]
ALERT_RULES = {rule["alert"]: rule for rule in RULES if "alert" in rule}


def test_promtool_accepts_the_rules_and_the_example():
    checked = succeed(need("promtool"), "check", "config", "--lint-fatal", ALERTS / "prometheus.yml")
    assert checked.count("rules found") == len(list(ALERTS.glob("*.rules.yml")))


@pytest.mark.parametrize("file", sorted(ALERTS.glob("tests/*.test.yml")), ids=lambda file: file.name)
def test_promtool_unit_tests(file):
    assert "SUCCESS" in succeed(need("promtool"), "test", "rules", file)


def test_every_alert_has_a_runbook_and_tests():
    tested = {test["name"] for file in ALERTS.glob("tests/*.yml") for test in yaml.safe_load(file.read_text())["tests"]}
    assert {file.stem for file in ALERTS.glob("runbooks/*")} == ALERT_RULES.keys()
    for name, rule in ALERT_RULES.items():
        sections = re.findall(r"(?m)^## (.*)", (ALERTS / "runbooks" / f"{name}.md").read_text())
        assert sections == ["Meaning", "Impact", "Diagnosis", "Mitigation"]
        assert rule["annotations"]["runbook_url"].endswith(f"/runbooks/{name}")
        assert f"{name} fires and resolves" in tested
        assert any(test.startswith(f"{name} stays quiet") for test in tested)


def test_rules_and_dashboards_name_only_what_exists():
    known = {metric.name for metric in CATALOG} | {"htcondor_job_run_duration_seconds_bucket"}
    known |= {rule["record"] for rule in RULES if "record" in rule}
    dashboards = "".join(file.read_text() for file in ROOT.glob("grafana/dashboards/*.json"))
    named = set(re.findall(r"\bhtcondor[_:][\w:]+", dashboards + " ".join(rule["expr"] for rule in RULES)))
    assert len(named) > 40
    assert named <= known
    assert set(re.findall(r"runbooks/(HTCondor\w+)", dashboards)) <= ALERT_RULES.keys()


def test_generated_files_are_current():
    stale = [str(path) for path, text in generate.files().items() if path.read_text() != text]
    assert not stale, "run `make generate`"


def assert_fires(logs, tmp_path, expected, by="", linger=30):
    """Replays logs on their own timing through the shipped rules, and for `linger` minutes after they end."""
    series = defaultdict(dict)
    for text in cli("backfill", logs, "--step", "30").stdout.splitlines():
        if not text.startswith("#"):
            name, value, at = text.rsplit(" ", 2)
            series[name][int(at)] = float(value)
    times = sorted({at for values in series.values() for at in values})
    inputs = []
    for name, values in series.items():
        shift = times[0] if "_timestamp_seconds" in name else 0  # promtool's clock starts at 0.
        steps = [f"{values[at] - shift:.3f}" if at in values else "stale" for at in times]
        inputs.append({"series": name, "values": " ".join(steps + steps[-1:] * 2 * linger)})
    check = {
        "expr": f'group by (alertname, {by}) (max_over_time(ALERTS{{alertstate="firing"}}[1w]))',
        "eval_time": f"{(len(times) + 2 * linger - 1) * 30}s",
        "exp_samples": [
            {"labels": f'{{alertname="HTCondor{name}", {labels}}}', "value": 1} for name, labels in expected
        ],
    }
    test = {"interval": "30s", "input_series": inputs, "promql_expr_test": [check]}
    order = yaml.safe_load((ALERTS / "tests" / "jobs.test.yml").read_text())["group_eval_order"]
    document = {"rule_files": [f"{ALERTS}/*.rules.yml"], "group_eval_order": order, "tests": [test]}
    (tmp_path / "replay.yml").write_text(yaml.safe_dump(document))
    assert "SUCCESS" in succeed(need("promtool"), "test", "rules", tmp_path / "replay.yml")


CAUSE = 'daemon="schedd", exception="ACCESS_VIOLATION"'


@pytest.mark.parametrize(
    ("files", "by", "expected"),
    [
        (
            incidents.schedd_crash_loop(),
            "daemon, exception",
            [("DaemonCrashLooping", CAUSE), ("DaemonCrashed", CAUSE), ("DaemonDown", 'daemon="schedd"')],
        ),
        (
            incidents.spool_write_hold(),
            "reason",
            [("SiteFaultHolds", 'reason="TransferOutputError"'), ("TransferBytesDiscarded", ""), ("RunTimeLost", "")],
        ),
        (
            incidents.starter_assert(),
            "file",
            [("RepeatedFatalErrors", 'file="NTsenders.C"'), ("StartersDying", ""), ("SlotsStuckClaimedIdle", "")],
        ),
        (incidents.eviction_output_lost(3), "", [("EvictionsLosingOutput", "")]),
    ],
    ids=["crash loop", "spool", "starter", "eviction"],
)
def test_each_founding_incident_fires_the_alerts_that_name_it(files, by, expected, logs, tmp_path):
    assert_fires(incidents.save(files, logs), tmp_path, expected, by)


def test_a_healthy_pool_fires_nothing(tmp_path):
    assert_fires(unpack("pool-healthy", tmp_path), tmp_path, [], linger=180)


def test_a_loop_pages_through_an_hour_of_back_off_and_only_until_recovery(logs, tmp_path):
    at = 0
    for pid in range(14):
        wait = min(3600, 9 + 2**pid)
        write(logs / "MasterLog", started(at, pid), died(at + 1, pid), restarting(at + 1, wait))
        at += 1 + wait
    write(logs / "MasterLog", started(at, 99), line(at + 600, "Preen pid is 5"))
    assert_fires(logs, tmp_path, [("DaemonCrashLooping", ""), ("DaemonCrashed", ""), ("DaemonDown", "")])
    # The same replay again: unbroken from the third crash until 300 s after the last start.
    document = yaml.safe_load((tmp_path / "replay.yml").read_text())
    firing = 'count_over_time(ALERTS{alertname="HTCondorDaemonCrashLooping"}[1w])'
    minutes = (at + 300 - 24) / 60
    check = document["tests"][0]["promql_expr_test"][0]
    check |= {"expr": f"sum(abs({firing} - {minutes}) < bool 2)", "exp_samples": [{"labels": "{}", "value": 1}]}
    (tmp_path / "replay.yml").write_text(yaml.safe_dump(document))
    assert "SUCCESS" in succeed(need("promtool"), "test", "rules", tmp_path / "replay.yml")


def test_alertmanager_makes_one_page_of_one_incident(tmp_path):
    def alert(name, instance="ap1", **labels):
        severity = ALERT_RULES[f"HTCondor{name}"]["labels"]["severity"]
        return {
            "labels": {
                "alertname": f"HTCondor{name}",
                "severity": severity,
                "job": "htcondor",
                "instance": instance,
                **labels,
            }
        }

    names = ("DaemonCrashLooping", "DaemonDown", "DaemonCrashed", "RepeatedFatalErrors")
    sent = [alert(name, host, daemon="schedd") for host in ("ap1", "ap2") for name in names] + [alert("HoldStorm")]
    with alertmanager(tmp_path, ("group_wait: 10s", "group_wait: 1s"), ("group_wait: 2m", "group_wait: 2s")) as (
        manager,
        received,
    ):
        assert (
            manager.request(
                "/api/v2/alerts", {"Content-Type": "application/json"}, method="POST", body=json.dumps(sent)
            )[0]
            == 200
        )
        until(lambda: len(received) >= 2)
        time.sleep(1)  # Anything not inhibited would come with the ticket.
    delivered = [(to, note["commonLabels"]["alertname"], len(note["alerts"])) for _, to, note in received]
    assert delivered == [("pager", "HTCondorDaemonCrashLooping", 2), ("tickets", "HTCondorHoldStorm", 1)]
