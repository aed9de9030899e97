summary: Evicted jobs send no output back.
area: jobs
meaning: Jobs that had run on transferred files were evicted, and nothing was transferred back.
impact: The jobs start over. A job that is longer than the time between evictions never finishes.
advice: >-
  Have jobs that can resume set when_to_transfer_output = ON_EXIT_OR_EVICT in the submit file. Files sent back
  on eviction go to the job's spool folder for its next run, not to the submit folder. Or give jobs time to
  finish with MAXJOBRETIREMENTTIME on the nodes (untested).
diagnosis:
  - grep -h 'is being evicted' "$(condor_config_val SHADOW_LOG)" | tail
  - condor_config_val -name {{ execute_host }} -startd -verbose PREEMPT
per_hour: {warning: 1, alert: 3}
share: 0.1
alert:
  name: HTCondorEvictionsLosingOutput
  severity: warning
