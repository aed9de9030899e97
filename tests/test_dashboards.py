"""Backfills recordings and made-up series into a real Prometheus, and runs the dashboards' queries as Grafana does."""

import json
import re
import tarfile

import pytest
import yaml

from servers import prometheus
from support import ROOT, cli, need, succeed, unpack

DASHBOARDS = {file.stem: json.loads(file.read_text()) for file in sorted(ROOT.glob("grafana/dashboards/*.json"))}
PANELS = [panel for dashboard in DASHBOARDS.values() for panel in dashboard["panels"]]
T = 1_798_171_200  # A whole hour, shortly before the recordings.
# The recordings have no fatal error or missed line, and backfill writes no alerts and nothing about a running exporter.
WITHOUT_DATA = {"Fatal errors", "What was missed", "Firing alerts", "Bytes behind", "Hosts that do not answer"}
WITHOUT_DATA |= {"Processor time", "Memory"}
CRASHES = 'htcondor_daemon_crashes_total{daemon="schedd",exception="SIGSEGV",'


def made_up():
    """Pools with one sample a minute from T on. None is no sample."""
    found = {}

    def host(job, crashes, labels='instance="ap"', recent=()):
        target = f'job="{job}",{labels}}}'
        found[f'htcondor_exporter_build_info{{version="1",{target}'] = [None if n is None else 1 for n in crashes]
        found[CRASHES + target] = [n or None for n in crashes]
        found[CRASHES.replace("daemon_crashes_total", "recent_daemon_crashes") + target] = recent

    host("last step", [2] * 233 + [8] * 3)
    host("unreachable", [2] * 65 + [None] * 100 + [8] * 71)
    host("label added", [2] * 100 + [5] * 20)
    host("label added", [None] * 120 + [5] * 50 + [8] * 66, 'instance="ap",rack="r1"')
    for replica in "ab":
        host("replicas", [2] * 100 + [8] * 136, f'instance="ap",replica="{replica}"')
    host("first of its kind", [0] * 100 + [6] * 136)
    host("new exporter", [None] * 90 + [0] * 3 + [6] * 143, recent=[None] * 93 + [6] * 60)
    host("history", [None] * 90 + [500] * 30 + [506] * 116, recent=[None] * 120 + [6] * 60)
    host("state lost", [50] * 70 + [1] * 30 + [7] * 136)
    host("dead", [0] * 100)
    found |= {f'up{{job="dead",instance="{name}"}}': [1] * 100 + [0] * 136 for name in ("ap", "printer")}
    for n in range(120):
        labels = f'{{job="flapping",instance="ep{n}",daemon="startd"}}'
        found[f"htcondor_daemon_up{labels}"] = [int(not n <= minute - 60 < n + 1 + n % 3) for minute in range(236)]
        found[f"htcondor_daemon_expected_up{labels}"] = [1] * 236
    began = 'htcondor_incident_began_timestamp_seconds{job="over",instance="%s",kind="%s",severity="%s",fault="%s"}'
    for host in "ab":
        found[began % (host, "collector_unreachable", "warning", "site")] = [None] * 100 + [T] * 10
        found[began % (host, "collector_unreachable", "critical", "site")] = [None] * 110 + [T] * 10
    found[began % ("a", "hold", "warning", "user")] = [None] * 100 + [T] * 20
    for name, replica in (("a", 1), ("a", 2), ("b", 1)):
        labels = f'{{job="queue",instance="{name}",replica="{replica}",reason="share"}}'
        found[f"htcondor_waiting_jobs{labels}"] = [7] * 236
        found[f"htcondor_waiting_jobs_since_timestamp_seconds{labels}"] = [T + 600 * (name == "b")] * 236
    alert = 'ALERTS{alertname="HTCondor%s",alertstate="firing",severity="critical",job="dead"%s}'
    found |= {alert % names: [1] * 236 for names in (("AccessPointDown", ',instance="ap"'), ("ExecuteNodesDown", ""))}
    found['htcondor_exporter_web_info{job="dead",instance="ap",url="https://ap.example:1"}'] = [1] * 100
    lines = (
        f"{name} {n} {T + 60 * at}\n" for name in sorted(found) for at, n in enumerate(found[name]) if n is not None
    )
    return "".join(lines) + "# EOF\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With `ends`, the time of each recording's last sample."""
    folder = tmp_path_factory.mktemp("backfill")
    logs = {"faults": unpack("pool-faults", folder)}
    for drill in ("black-hole", "endpoint-outage"):
        with tarfile.open(ROOT / "tests" / "drills" / drill / "log.tar.xz") as archive:
            logs[drill] = folder / drill
            logs[drill].mkdir()
            for member in archive:
                if member.isfile() and re.fullmatch(r"(\./)?log/[^/]+", member.name):
                    (logs[drill] / member.name.rpartition("/")[2]).write_bytes(archive.extractfile(member).read())
    texts = {
        job: cli("backfill", path, "--step", 15, "--job", job, "--instance", "ap:9").stdout
        for job, path in logs.items()
    }
    for text in (*texts.values(), made_up()):
        (folder / "history").write_text(text)
        command = ["tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=744h"]
        succeed(need("promtool"), *command, folder / "history", folder / "data")
    with prometheus(folder, {}) as process:
        process.ends = {job: max(map(int, re.findall(r"(?m) (\d{10})$", text))) for job, text in texts.items()}
        yield process


def filled(expr, job, seconds=3600, step=60):
    for name, value in {
        "$job": job,
        "$instance": ".+",
        "$__interval": f"{step}s",
        "$__rate_interval": "2m",
        "$__range": f"{seconds}s",
    }.items():
        expr = expr.replace(name, value)
    return expr


def run(server, target, job, step=60):
    """Each series' labels and values, over a recording's last hour or the made-up pools' last 175 minutes."""
    end, seconds = (server.ends[job], 3600) if job in server.ends else (T + 235 * 60, 175 * 60)
    query = filled(target["expr"], job, seconds, step)
    if target.get("instant"):
        return [(r["metric"], [float(r["value"][1])]) for r in server.api("query", query=query, time=end)["result"]]
    # Grafana rounds both ends down to the step.
    result = server.api(
        "query_range", query=query, start=(end - seconds) // step * step, end=end // step * step, step=step
    )
    return [(r["metric"], [float(value) for _, value in r["values"]]) for r in result["result"]]


def shown(server, title, job, step=60, column=0):
    return run(server, next(panel for panel in PANELS if panel["title"] == title)["targets"][column], job, step)


def total(found):
    return sum(sum(values) for _, values in found)


def test_every_panel_runs_and_has_data_if_its_events_were_recorded(server):
    def has_data(panel):
        return any([run(server, target, job) for target in panel["targets"] for job in (*server.ends, "queue")])  # noqa: C419

    assert {panel["title"] for panel in PANELS if not has_data(panel)} == WITHOUT_DATA


@pytest.mark.parametrize("step", [60, 720])
@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Crashes", 5),
        ("Hosts with crashes", 5),
        ("Holds", 13),
        ("Holds by code", 13),
        ("Shadow outcomes", 45),
        ("Discarded bytes", 6024690),
    ],
)
def test_rare_events_show_as_whole_counts(server, title, expected, step):
    assert total(shown(server, title, "faults", step)) == expected


@pytest.mark.parametrize(
    "job",
    [
        "last step",
        "unreachable",
        "label added",
        "replicas",
        "first of its kind",
        "new exporter",
        "history",
        "state lost",
    ],
)
def test_the_bars_and_the_table_both_show_six_crashes(server, job):
    assert total(shown(server, "Crashes", job, step=600)) == 6
    assert total(shown(server, "Hosts with crashes", job)) == 6


def test_only_exporters_count_as_down(server):
    assert total(shown(server, "Exporters down", "dead")) == 1
    assert [labels["instance"] for labels, _ in shown(server, "Hosts that do not answer", "dead")] == ["ap"]


def test_firing_alerts_have_their_hosts_address_and_need_no_host(server):
    rows = {labels["alertname"]: labels.get("url") for labels, _ in shown(server, "Firing alerts", "dead")}
    assert rows == {"HTCondorAccessPointDown": "https://ap.example:1", "HTCondorExecuteNodesDown": None}


def test_the_overview_begins_with_the_incidents(server):
    assert [panel["title"] for panel in DASHBOARDS["htcondor-overview"]["panels"][:2]] == [
        "Open incidents",
        "Incidents over time",
    ]
    since, jobs, _, at = (shown(server, "Open incidents", "black-hole", column=n) for n in range(4))
    [(labels, [began])] = at
    assert (labels["kind"], labels["execute_host"], labels["url"]) == ("bad_node", "ep2.pool.example", "http://ap:9")
    assert (since, jobs) == ([(labels, [1000 * began])], [(labels, [74])])  # Grafana joins columns by their labels.
    assert shown(server, "Open incidents", "over") == []
    [(labels, states)] = shown(server, "Incidents over time", "over")
    assert labels == {"job": "over", "kind": "collector_unreachable"}
    assert states[:10] + states[-10:] == [0] * 10 + [1] * 10


def test_waiting_jobs_are_added_up_over_access_points_but_not_replicas(server):
    [(_, jobs)], [(_, seconds)] = (shown(server, title, "queue") for title in ("Jobs that wait", "Longest wait"))
    assert (jobs[-1], seconds[-1]) == (14, 235 * 60)


def test_up_and_down_has_the_40_worst_rows(server):
    rows = {labels["instance"] for labels, _ in shown(server, "Up and down", "flapping")}
    assert rows == {f"ep{n}" for n in range(2, 120, 3)}


def test_who_and_where_names_the_culprits(server):
    [(node, share)], [(_, failed)] = (shown(server, "Worst nodes", "black-hole", column=n) for n in (0, 2))
    assert (node["execute_host"], node["url"], share, failed) == ("ep2.pool.example", "http://ap:9", [1], [74])
    users = {labels["user"]: values for labels, values in shown(server, "Worst users", "black-hole")}
    assert users == {"alice": [36 / 50], "bob": [38 / 50]}
    endpoints = shown(server, "Worst endpoints", "endpoint-outage", column=3)
    assert [labels["endpoint"] for labels, values in endpoints if values != [0]] == ["origin.example.org"]


@pytest.mark.parametrize("name", DASHBOARDS)
def test_variables_and_the_crash_annotation(server, name):
    *choices, runbooks = DASHBOARDS[name]["templating"]["list"][1:]
    for variable, expected in zip(choices, ("faults", "ap:9"), strict=True):
        selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        assert expected in server.api(f"label/{label}/values", **{"match[]": filled(selector, "faults")})
    query = {"expr": re.fullmatch(r"query_result\((.*)\)", runbooks["query"])[1], "instant": True}
    assert [labels["url"] for labels, _ in run(server, query, "faults")] == ["http://ap:9"]
    assert total(run(server, *DASHBOARDS[name]["annotations"]["list"], "faults")) == 5


def test_a_tables_unit_is_only_on_its_values():
    tables = [panel["fieldConfig"]["defaults"] for panel in PANELS if panel["type"] == "table"]
    assert len(tables) > 8
    assert all(defaults["unit"] == "string" and "noValue" not in defaults for defaults in tables)


def test_provisioning_leaves_a_sites_own_data_source_alone():
    [file] = ROOT.glob("grafana/provisioning/datasources/*")
    [source] = yaml.safe_load(file.read_text())["datasources"]
    assert not source.get("isDefault")
    assert all("htcondor" in name.lower() for name in (file.name, source["name"], source["uid"]))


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
            selectors = re.findall(r"\b(?:htcondor_\w+|up|ALERTS)\b(?=(.{0,40}))", target["expr"])
            assert selectors
            scopes = ('{job=~"$job", instance=~"$instance"', '{job=~"$job|", instance=""')
            assert all(selector.startswith(scopes) for selector in selectors)
