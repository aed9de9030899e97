"""The faults of jobs."""

from htcondor_exporter.faults.fault import Fault

JOB_FAULTS: tuple[Fault, ...] = ()
