summary: Jobs are held for a fault of the site.
area: jobs
meaning: >-
  A job was held for something that its owner cannot fix: a full or read-only disk, an I/O error, a spool folder
  that cannot be written, a server that is down, a missing account.
impact: The run's work is lost, often at its very end, and the next job meets the same fault.
advice: >-
  Read the reasons with `condor_q -all -hold`: they name the host and the file. When that is fixed, release the
  jobs with `{{ release }}`.
diagnosis:
  - condor_q -all -hold
  - htcondor-exporter explain "$(condor_config_val LOG)"
per_hour: {alert: 1}
causes: [site_hold_surge, bad_node, bad_endpoint, bad_access_point, shared_failure]
alert:
  name: HTCondorSiteFaultHolds
  severity: warning
  labels: [code, subcode, reason, fault]
  description: >-
    Jobs on {{ host }} were held for a fault of the site, {{ times }} within an hour (code {{ code }}, subcode
    {{ subcode }}).
  step: See their reasons there with `condor_q -all -hold`.
  words_for: run
  words_only: disk_full|read_only|io_error|stale_mount|too_many_files|out_of_memory|quota|spool_write|output_path|shadow_.*|.*Shadow.*|FailedToAccessUserAccount|UnableToInitUserLog|IwdError|(missing|unreadable)_input|http_.*|dns|refused|unreachable|timeout|tls|cut_short|url_.*|plugin_.*|scratch_write|Transfer.*
  when: It fires at {{ threshold }} of one code in an hour.
  daemons: [schedd, shadow]
