summary: A fault of the site is holding a large share of jobs.
area: jobs
meaning: Holds that their owners cannot fix are a large share of all runs that ended.
impact: Running jobs will lose their work as they finish, until this is fixed.
advice: >-
  Read the reasons with `condor_q -all -hold`, and fix the disk or server that they name. To stop new starts
  meanwhile, run `condor_hold -constraint 'JobStatus == 1' -reason 'spool repair'`, and later `condor_release
  -constraint 'regexp("^spool repair", HoldReason)'`. Do not lower MAX_JOBS_RUNNING, which evicts running jobs.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"
per_hour: {alert: 5}
share: 0.25
alert:
  name: HTCondorSiteFaultHoldSurge
  severity: critical
  for: 1m
  description: >-
    {{ count }} jobs on {{ host }} were held for a fault of the site within an hour.
  step: See their reasons there with `condor_q -all -hold`.
  words_for: run
  words_only: disk_full|read_only|io_error|stale_mount|too_many_files|out_of_memory|quota|spool_write|output_path|shadow_.*|.*Shadow.*|FailedToAccessUserAccount|UnableToInitUserLog|IwdError|(missing|unreadable)_input|http_.*|dns|refused|unreachable|timeout|tls|cut_short|url_.*|plugin_.*|scratch_write
  when: >-
    It fires at {{ threshold }} in an hour, if that is {{ share }} or more of all runs. Holds on the one execute
    node that is most to blame are left out.
  daemons: [schedd, shadow]
