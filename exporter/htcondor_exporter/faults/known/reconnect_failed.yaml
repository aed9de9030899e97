summary: Shadows cannot reconnect to running jobs.
area: jobs
meaning: >-
  A shadow lost its starter. Either the node answered that the job was gone, or nothing answered until the
  job's lease ran out.
impact: Each job's run is lost.
advice: >-
  Check whether the execute nodes restarted or were cut off. If the access point is sometimes down for longer
  than JOB_DEFAULT_LEASE_DURATION, raise that (untested).
diagnosis:
  - grep -h 'Reconnect FAILED' "$(condor_config_val SHADOW_LOG)" | tail
per_hour: {warning: 1, alert: 3}
share: 0.05
alert:
  name: HTCondorReconnectsFailing
  severity: warning
  description: >-
    {{ count }} reconnects failed on {{ host }} within an hour.
  about: The node that was lost is {{ about }}; try `condor_status -direct {{ about }}`.
  words_for: execute_host
  words_only: lease_expired|claim_gone|starter_gone|link_lost|ReconnectFailed
  silenced_by: [node_lost]
  daemons: [schedd, shadow]
