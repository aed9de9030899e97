summary: Jobs fail because of the access point itself.
area: jobs
meaning: >-
  The reason names the access point's side: a disk there is full, read-only or unreachable, the spool cannot
  be written, or an account is missing. The execute nodes are not at fault.
impact: Jobs lose their work as they finish, whoever owns them and wherever they ran.
advice: >-
  Fix the file system or folder that the hold reason names, then release the jobs. To stop new starts meanwhile,
  run `condor_hold -constraint 'JobStatus == 1' -reason 'spool repair'`, and later `condor_release -constraint
  'regexp("^spool repair", HoldReason)'`. Do not lower MAX_JOBS_RUNNING, which evicts running jobs.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - condor_q -all -hold
  - df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"
per_hour: {warning: 1, alert: 3}
alert:
  name: HTCondorAccessPointFailingJobs
  severity: warning
  labels: [cause]
