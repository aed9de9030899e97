"""Runs rules over made-up or backfilled series in promtool, and gives back what fired and when."""

import json
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.alerting.rules import GROUPS
from support import ROOT, cli, need

LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')


class Fired(NamedTuple):
    name: str  # Without HTCondor.
    labels: dict
    first: float  # In minutes.
    last: float
    unbroken: bool


def _got(series, step, checks, folder, program, order=GROUPS):
    """promtool prints only what it did not expect, so nothing is expected."""
    inputs = [{"series": name, "values": values} for name, values in series.items()]
    rules = "".join(file.read_text() for file in Path(folder).glob("alerts/*.rules.yml"))
    plan = {
        "rule_files": [f"{folder}/alerts/*.rules.yml"],
        "evaluation_interval": f"{step}s",
        "group_eval_order": [group for group in order if f"name: {group}\n" in rules],
        "tests": [{"interval": f"{step}s", "external_url": "http://prometheus.test", "input_series": inputs, **checks}],
    }
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "plan.yml").write_text(json.dumps(plan))
        command = [program or need("promtool"), "test", "rules", f"{scratch}/plan.yml"]
        done = subprocess.run(command, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert "got:" in output if done.returncode else "SUCCESS" in output, output[-3000:]
    assert "err:" not in output, output[-3000:]
    return output.split("got:")[1:]


def query(series, expr, minute, step=60, folder=ROOT, program=None):
    """Each result's labels and value."""
    checks = {"promql_expr_test": [{"expr": expr, "eval_time": f"{round(minute * 60)}s"}]}
    got = "".join(_got(series, step, checks, folder, program))
    return [(dict(LABEL.findall(labels)), float(value)) for labels, value in re.findall(r"\{(.*?)\} ([-+\dE.]+)", got)]


def fired(series, minutes, step=60, **options):
    firing, window = 'ALERTS{alertstate="firing"}', f"{round(minutes * 60) + step}s"
    expr = " or ".join(
        f'label_replace({how}_over_time(timestamp({firing})[{window}:{step}s]), "how", "{how}", "", "")'
        for how in ("min", "max", "count")
    )
    found = defaultdict(dict)
    for labels, value in query(series, expr, minutes, step, **options):
        how = labels.pop("how")
        del labels["alertstate"]
        found[tuple(sorted(labels.items()))][how] = value
    return [
        Fired(
            dict(labels)["alertname"].removeprefix("HTCondor"),
            dict(labels),
            at["min"] / 60,
            at["max"] / 60,
            at["max"] - at["min"] == (at["count"] - 1) * step,
        )
        for labels, at in sorted(found.items())
    ]


def annotated(series, alerts, folder=ROOT, program=None, order=GROUPS):
    """The labels and annotations, in one dictionary, of what fires of each (alert, minute)."""
    names = ((name if name == "SiteCvmfsStale" else f"HTCondor{name}", at) for name, at in alerts)
    checks = {"alert_rule_test": [{"alertname": name, "eval_time": f"{at}m"} for name, at in names]}
    got = "".join(_got(series, 60, checks, folder, program, order))
    texts = re.findall(r"Labels:(.*\n\s*Annotations:.*)", got)
    return [{name: json.loads(f'"{value}"') for name, value in LABEL.findall(text)} for text in texts]


def backfilled(hosts, step=30, before=10, after=20, job="htcondor", flags=()):
    """The series of each host's log folder, and their length in minutes. Afterwards all stays as it ended."""
    points, ends = defaultdict(dict), {}
    for host, folder in hosts.items():
        instance = f"{host}.pool.example:19618"
        done = cli("backfill", folder, "--step", step, "--job", job, "--instance", instance, *flags)
        assert done.returncode == 0, done.stderr
        for name, value, at in re.findall(r"(?m)^(h.*) (\S+) (\d+)$", done.stdout):
            points[host, name][int(at)] = float(value)
            ends[host] = max(ends.get(host, 0), int(at))
    zero = min(min(values) for values in points.values()) - before * 60  # promtool's clock starts at 0.
    times = range(zero, max(ends.values()) + after * 60 + 1, step)
    series = {f'up{{job="{job}",instance="{host}.pool.example:19618"}}': f"1x{len(times)}" for host in hosts}
    for (host, name), values in points.items():
        texts = []
        for at in times:
            value = 1 if "exporter_build_info" in name else values.get(min(at, ends[host]))
            if value and "_timestamp_seconds" in name:
                value += max(0, at - ends[host]) - zero
            gone = "stale" if texts and texts[-1] not in ("_", "stale") else "_"
            texts.append(gone if value is None else f"{value:.15g}")
        series[name] = " ".join(texts)
    return series, (times[-1] - zero) / 60
