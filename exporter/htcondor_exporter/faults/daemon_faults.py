"""The faults of HTCondor's daemons."""

from htcondor_exporter.faults.fault import Fault

DAEMON_FAULTS: tuple[Fault, ...] = ()
