summary: Jobs are held for a fault of the site.
area: jobs
meaning: >-
  A job was held for something that its owner cannot fix: a full or read-only disk, an I/O error, a spool folder
  that cannot be written, a server that is down, a missing account.
impact: The run's work is lost, often at its very end, and the next job meets the same fault.
advice: >-
  Read the reasons with `condor_q -all -hold`: they name the host and the file. Fix that, then release the
  jobs by their code, as in `condor_release -constraint 'HoldReasonCode == 12'`.
diagnosis:
  - condor_q -all -hold
  - htcondor-exporter explain "$(condor_config_val LOG)"
per_hour: {alert: 1}
causes: [site_hold_surge, bad_node, bad_endpoint, bad_access_point, shared_failure]
alert:
  name: HTCondorSiteFaultHolds
  severity: warning
  labels: [code, subcode, reason, fault]
