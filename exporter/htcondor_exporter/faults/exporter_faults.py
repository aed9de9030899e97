"""The faults of the exporter, and of watching a fleet."""

from htcondor_exporter.faults.fault import Fault

EXPORTER_FAULTS: tuple[Fault, ...] = ()
