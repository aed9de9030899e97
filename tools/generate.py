"""Writes the files that are made from other files. Usage: python -m tools.generate. A test fails if one is stale."""

from pathlib import Path

import yaml

from htcondor_exporter.metrics.catalog import CATALOG
from tools import dashboards

ROOT = Path(__file__).resolve().parents[1]
_NOTICE = "Made by `make generate` from {}; do not edit."


class _Dumper(yaml.SafeDumper):
    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def rule_groups():
    files = sorted((ROOT / "alerts").glob("*.rules.yml"))
    return [group for file in files for group in yaml.safe_load(file.read_text())["groups"]]


def prometheus_rule():
    resource = {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {"name": "htcondor-exporter"},
        "spec": {"groups": rule_groups()},
    }
    body = yaml.dump(resource, Dumper=_Dumper, sort_keys=False, width=120)
    return f"# {_NOTICE.format('alerts/*.rules.yml')}\n{body}"


def metric_reference():
    def table(metrics):
        rows = (
            f"| `{m.name}` | {m.kind} | {', '.join(f'`{label}`' for label in m.labels)} | {m.help} |\n" for m in metrics
        )
        return "| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n" + "".join(rows)

    own = [metric for metric in CATALOG if metric.name.startswith("htcondor_exporter_")]
    return (
        f"# Metrics\n\n<!-- {_NOTICE.format('exporter/htcondor_exporter/metrics/catalog.py')} -->\n\n"
        "A metric is absent on a host that lacks the log it comes from. [Counting](counting.md) has the rules\n"
        "behind the values, and [Reliability](reliability.md#limits) the cap on series.\n\n"
        f"## HTCondor\n\n{table(metric for metric in CATALOG if metric not in own)}\n## The exporter\n\n{table(own)}"
    )


def alert_list():
    rules = [rule for group in rule_groups() for rule in group["rules"] if "alert" in rule]
    rules.sort(key=lambda rule: ("critical", "warning", "info").index(rule["labels"]["severity"]))
    rows = (
        f"| [{r['alert']}](runbooks/{r['alert']}.md) | {r['labels']['severity']} | {r['annotations']['summary']} |\n"
        for r in rules
    )
    return (
        f"# Alerts\n\n<!-- {_NOTICE.format('alerts/*.rules.yml')} -->\n\n"
        "Each name links to its runbook, which gives the threshold.\n\n"
        "| Alert | Severity | Summary |\n|---|---|---|\n" + "".join(rows)
    )


def files():
    return {
        ROOT / "docs" / "metrics.md": metric_reference(),
        ROOT / "alerts" / "README.md": alert_list(),
        ROOT / "deploy" / "kubernetes" / "prometheusrule.yaml": prometheus_rule(),
        **{ROOT / "grafana" / "dashboards" / name: text for name, text in dashboards.build().items()},
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
