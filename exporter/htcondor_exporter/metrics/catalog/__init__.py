"""Every metric that the exporter has. docs/metrics.md is generated from these files."""

# ruff: noqa: F403
from htcondor_exporter.metrics.catalog.culprits import *
from htcondor_exporter.metrics.catalog.daemons import *
from htcondor_exporter.metrics.catalog.exporter import *
from htcondor_exporter.metrics.catalog.incidents import *
from htcondor_exporter.metrics.catalog.jobs import *
from htcondor_exporter.metrics.catalog.reading import *
from htcondor_exporter.metrics.metric import CATALOG as CATALOG
