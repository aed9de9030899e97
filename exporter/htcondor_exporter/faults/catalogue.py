"""Every kind of fault."""

from htcondor_exporter.faults.daemon_faults import DAEMON_FAULTS
from htcondor_exporter.faults.exporter_faults import EXPORTER_FAULTS
from htcondor_exporter.faults.job_faults import JOB_FAULTS

FAULTS = {fault.kind: fault for fault in (*DAEMON_FAULTS, *JOB_FAULTS, *EXPORTER_FAULTS)}
