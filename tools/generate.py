"""Writes the files that are made from other files. Usage: python -m tools.generate. A test fails if one is stale."""

from pathlib import Path

from htcondor_exporter.alerting import files as alerting
from htcondor_exporter.alerting import rules
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.settings.site import Site
from tools import dashboards, fault_reference, reference

ROOT = Path(__file__).resolve().parents[1]


def prometheus_rule():
    """In two resources, since `kubectl apply` copies each into an annotation, which may hold 256 KiB."""
    groups = rules.groups(Site(), FAULTS)
    parts = {
        "htcondor-exporter": [group for group in groups if group["name"] != "htcondor-incidents"],
        "htcondor-exporter-incidents": [group for group in groups if group["name"] == "htcondor-incidents"],
    }
    kind = {"apiVersion": "monitoring.coreos.com/v1", "kind": "PrometheusRule"}
    texts = (alerting.dump(kind | {"metadata": {"name": name}, "spec": {"groups": own}}) for name, own in parts.items())
    return "# Made by `make generate`, with the groups of alerts/*.rules.yml; do not edit.\n" + "---\n".join(texts)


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
