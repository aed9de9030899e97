"""The table of known daemon log messages. The first rule that matches wins."""

from htcondor_exporter.parsing.daemon_messages import DAEMON_RULES
from htcondor_exporter.parsing.error_messages import ERROR_RULES
from htcondor_exporter.parsing.job_messages import JOB_RULES

# Each run writes some of these, on a good day or in a storm. So do the rules that fold.
_OFTEN = ("EXITING WITH", "Negotiation Cycle")
FREQUENT_RULES = frozenset((*JOB_RULES, *(rule for rule in DAEMON_RULES if any(w in rule.sample for w in _OFTEN))))
RULES = (*JOB_RULES, *DAEMON_RULES, *ERROR_RULES)
