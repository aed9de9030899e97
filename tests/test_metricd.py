"""HTCondor's own condor_metricd also writes metrics that start with htcondor_, and one Prometheus may scrape both."""

import os
import re

import pytest

from htcondor_exporter.metrics.catalog import CATALOG
from support import ROOT, succeed

SETTINGS = """
use feature : METRICD
METRICD = $(LIBEXEC)/condor_metricd
METRICD_VERBOSITY = 100
METRICD_INTERVAL = 2
"""
SCENARIO = """
await grep -q htcondor_TotalIdleJobs /var/log/condor/metrics.prom
python3 -c 'import urllib.request as u; print(u.urlopen("http://127.0.0.1:9618/metrics").read().decode())'
"""


def test_our_names_have_no_capital_letter():
    assert [metric.name for metric in CATALOG if not metric.name.islower()] == []


@pytest.mark.slow
def test_each_of_its_default_names_has_a_capital_letter(trees, tmp_path):
    tree = trees("forky")
    (tmp_path / "scenario.sh").write_text(SCENARIO)
    scrape = succeed(
        ROOT / "tests/pool/run", tree, tmp_path / "scenario.sh", env=os.environ | {"EXTRA_CONFIG": SETTINGS}
    )
    served = set(re.findall(r"(?m)^# TYPE (\S+)", scrape))
    assert "htcondor_TotalIdleJobs_jobs" in served  # A definition's name keeps its case.
    assert list(filter(str.islower, served)) == []

    # A small pool does not set off every definition. A name is, or ends in, the last text of its expression.
    definitions = (tree / "etc/condor/metrics.d/00_default_metrics").read_text()
    names = re.findall(r'(?m)^\s*(?:Name|Regex)\s*=.*"([^"]+)"\)?;', definitions)
    assert len(names) == len(re.findall(r"(?m)^\[", definitions)) > 100
    assert [name for name in names if not re.search("[A-Z]", name)] == []
