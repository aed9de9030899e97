summary: Matched jobs fail to start.
area: jobs
meaning: 'Shadows exited with status 108: the slot was matched, but the job never started.'
impact: Jobs wait while slots stay idle.
advice: >-
  Read the StartLog of the slots named in ShadowLog. Often START is true at the match and false at the start,
  or a firewall is in the way.
diagnosis:
  - grep -h 'was REFUSED' "$(condor_config_val SHADOW_LOG)" | tail
per_hour: {alert: 10}
share: 0.25
alert:
  name: HTCondorJobStartsFailing
  severity: warning
  labels: [fault]
  description: >-
    {{ count }} jobs on {{ host }} failed to start within an hour.
  daemons: [schedd, shadow]
