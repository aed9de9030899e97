summary: Jobs fail because of the access point itself.
area: jobs
meaning: >-
  The reason names the access point's side: a disk there is full, read-only or unreachable, the spool cannot
  be written, or an account is missing. The execute nodes are not at fault.
impact: Jobs lose their work as they finish, whoever owns them and wherever they ran.
advice: >-
  Fix the file system or folder that the hold reason names. Then release the jobs with `{{ release }}`. To stop
  new starts meanwhile, run `condor_hold -constraint 'JobStatus == 1' -reason 'spool repair'`, and later
  `condor_release -constraint 'regexp("^spool repair", HoldReason)'`. Do not lower MAX_JOBS_RUNNING, which evicts
  running jobs.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - condor_q -all -hold
  - df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"
per_hour: {warning: 1, alert: 3}
alert:
  name: HTCondorAccessPointFailingJobs
  severity: warning
  labels: [cause]
  sticky: [cause]
  description: >-
    {{ count }} runs failed within an hour because of the access point {{ host }} itself.
  step: Find the file or folder there with `condor_q -all -hold`, and fix it.
  words_for: access_point
  words_only: disk_full|read_only|io_error|stale_mount|too_many_files|out_of_memory|quota|spool_write|output_path|shadow_.*|.*Shadow.*|FailedToAccessUserAccount|UnableToInitUserLog|IwdError|(missing|unreadable)_input
  silenced_by: [site_hold_surge]
