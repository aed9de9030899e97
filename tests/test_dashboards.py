"""Backfills the fault recording into a real Prometheus, and runs every dashboard query against it."""

import json
import re

import pytest
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from servers import prometheus
from support import ROOT, Metrics, cli, died, need, scan, succeed, unpack, write

DASHBOARDS = {file.stem: json.loads(file.read_text()) for file in sorted(ROOT.glob("grafana/dashboards/*.json"))}
PANELS = [panel for dashboard in DASHBOARDS.values() for panel in dashboard["panels"]]
START, END = 1_798_177_140, 1_798_177_440  # The recording, and a minute before.
# The recording has no fatal error, and backfill writes neither alerts nor the gauges of a running exporter.
WITHOUT_DATA = {"Fatal errors", "Firing alerts", "Bytes behind"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backfill")
    (folder / "history").write_text(
        cli("backfill", unpack("pool-faults", folder), "--step", "15", "--execute-hosts", "3").stdout
    )
    succeed(need("promtool"), "tsdb", "create-blocks-from", "openmetrics", folder / "history", folder / "data")
    with prometheus(folder, {}) as process:
        yield process


def filled(expr):
    for name, value in {"$job": ".+", "$instance": ".+", "$__interval": "1m", "$__range": "1h"}.items():
        expr = expr.replace(name, value)
    return expr


def run(server, target):
    """Every value that a query gives."""
    if target.get("instant"):
        return [float(r["value"][1]) for r in server.api("query", query=filled(target["expr"]), time=END)["result"]]
    result = server.api("query_range", query=filled(target["expr"]), start=START, end=END, step=60)["result"]
    return [float(value) for each in result for _, value in each["values"]]


def test_every_panel_runs_and_has_data_if_its_events_were_recorded(server):
    empty = {panel["title"] for panel in PANELS if not [v for target in panel["targets"] for v in run(server, target)]}
    assert empty == WITHOUT_DATA


@pytest.mark.parametrize(
    ("title", "total"),
    [
        ("Crashes", 5),
        ("Hosts with crashes", 5),
        ("Holds", 13),
        ("Holds by code", 13),
        ("Shadow outcomes", 45),
        ("Discarded bytes", 6024690),
    ],
)
def test_rare_events_show_as_whole_counts(server, title, total):
    [target] = next(panel["targets"] for panel in PANELS if panel["title"] == title)
    assert sum(run(server, target)) == total


@pytest.mark.parametrize("name", DASHBOARDS)
def test_variables_and_the_crash_annotation(server, name):
    for variable in DASHBOARDS[name]["templating"]["list"][1:]:
        selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        assert (
            len(server.api(f"label/{label}/values", **{"match[]": filled(selector), "start": START, "end": END})) == 1
        )
    assert sum(run(server, *DASHBOARDS[name]["annotations"]["list"])) == 5


@pytest.mark.parametrize("name", DASHBOARDS)
def test_the_checklist(name):
    dashboard = DASHBOARDS[name]
    source, job, instance, _ = variables = dashboard["templating"]["list"]
    assert (source["name"], source["label"], job["label"], instance["label"]) == (
        "datasource",
        "Data source",
        "Job",
        "Instance",
    )
    assert all(variable["multi"] and variable["allValue"] == ".+" for variable in (job, instance))
    assert all(variable["refresh"] == 2 for variable in variables[1:])
    assert dashboard["editable"] is False
    assert [link["type"] for link in dashboard["links"] if "placement" not in link] == ["dashboards", "link"]
    assert len({panel["id"] for panel in dashboard["panels"]}) == len(dashboard["panels"])
    for panel in dashboard["panels"]:
        assert panel["title"] and panel["description"] and panel["fieldConfig"]["defaults"]["unit"]
        assert panel["datasource"]["uid"] == "${datasource}"
        assert panel["gridPos"]["x"] + panel["gridPos"]["w"] <= 24
        assert len({target["refId"] for target in panel["targets"]}) == len(panel["targets"]) > 0
        for target in panel["targets"]:
            selectors = re.findall(
                r"\b(?:htcondor_\w+|up|ALERTS)\b(.{0,40})",
                re.sub(r"\b(htcondor_|up\{|ALERTS)", r"\n\1", target["expr"]),
            )
            assert selectors
            assert all(selector.startswith('{job=~"$job", instance=~"$instance"') for selector in selectors)


def test_backfill_is_strict_openmetrics_that_starts_at_0_and_ends_as_scan_does(tmp_path):
    logs = unpack("pool-faults", tmp_path)
    text = cli("backfill", logs, "--job", "j", "--instance", "i").stdout
    assert len(list(text_string_to_metric_families(text))) > 30
    first, last = {}, {}
    for name, value in re.findall(r"(?m)^(h\S+) (\S+) \d+$", re.sub(r'job="j",instance="i",?', "", text)):
        first.setdefault(name, value)
        last[name] = value
    first, last = (Metrics("\n".join(f"{k} {v}" for k, v in values.items())) for values in (first, last))
    assert first.counters(own=True) == {}
    assert last.counters(own=True) == scan(logs).counters(own=True)


def test_backfill_leaves_out_old_days_and_says_so(logs):
    write(logs / "MasterLog", died(-9 * 86400, 1), died(0, 2))
    done = cli("backfill", logs, "--days", "1", "--step", "300")
    values = re.findall(r"(?m)^htcondor_daemon_crashes_total\S+ (\S+)", done.stdout)
    assert (values[0], values[-1], len(values)) == ("0", "1", 289)
    assert "--days" in done.stderr
