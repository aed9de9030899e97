"""The table of known daemon log messages. The first rule that matches wins."""

from htcondor_exporter.parsing.daemon_messages import DAEMON_RULES
from htcondor_exporter.parsing.error_messages import ERROR_RULES
from htcondor_exporter.parsing.job_messages import JOB_RULES
from htcondor_exporter.parsing.queue_messages import QUEUE_RULES

RULES = (*JOB_RULES, *DAEMON_RULES, *QUEUE_RULES, *ERROR_RULES)
