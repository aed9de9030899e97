"""Writes the files that are made from other files. Usage: python -m tools.generate. A test fails if one is stale."""

from pathlib import Path

from htcondor_exporter.alerting import files as alerting
from htcondor_exporter.alerting import rules
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.settings.site import Site
from tools import dashboards, fault_reference, reference

ROOT = Path(__file__).resolve().parents[1]


def prometheus_rule():
    resource = {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {"name": "htcondor-exporter"},
        "spec": {"groups": rules.groups(Site(), FAULTS)},
    }
    return f"# Made by `make generate`, with the groups of alerts/*.rules.yml; do not edit.\n{alerting.dump(resource)}"


def files():
    return {
        ROOT / "docs" / "metrics.md": reference.page(),
        ROOT / "docs" / "fault-reference.md": fault_reference.page(),
        ROOT / "deploy" / "kubernetes" / "prometheusrule.yaml": prometheus_rule(),
        **{ROOT / name: text for name, text in alerting.made(Site(), FAULTS).items()},
        **{ROOT / "grafana" / "dashboards" / name: text for name, text in dashboards.build().items()},
    }


def main():
    made = files()
    for leftover in set(ROOT.glob("alerts/runbooks/*")) - made.keys():
        leftover.unlink()
    for path, text in made.items():
        path.write_text(text)


if __name__ == "__main__":
    main()
