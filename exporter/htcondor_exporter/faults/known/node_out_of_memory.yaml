summary: An execute node ran out of memory.
title: The node ran out of memory and evicted jobs that were within their request
meaning: >-
  The kernel killed a job that was within its own request, because the machine as a whole had no memory left.
impact: The job starts over elsewhere, through no fault of its own.
advice: >-
  Find what else uses memory on the node, and keep some back from jobs with RESERVED_MEMORY.
diagnosis:
  - grep -hE 'system is out of memory' "$(condor_config_val LOG)"/StarterLog* | tail
messages:
  - log: starter
    pattern: Evicting job because system is out of memory
    sample: 'Evicting job because system is out of memory, even though the job is below requested memory: Usage is 10 Mb'
per_hour: {warning: 1, alert: 3}
alert:
  name: HTCondorNodeOutOfMemory
  severity: warning
  labels: [daemon, kind]
