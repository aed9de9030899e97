summary: Shadows keep dying.
area: jobs
meaning: >-
  Runs ended because the shadow hit a fatal error or was killed. Older releases report an execute node's errors
  in this way too.
impact: Each job goes back to the queue and starts over.
advice: >-
  Look for ERROR in ShadowLog. If the messages name one execute node, read its StarterLogs. For signal 9, look
  for the out-of-memory killer on the access point.
diagnosis:
  - grep -h 'ERROR "' "$(condor_config_val SHADOW_LOG)" | tail
  - grep -h 'Shadow pid .* died' "$(condor_config_val SCHEDD_LOG)" | tail
per_hour: {warning: 1, alert: 5}
share: 0.1
alert:
  name: HTCondorShadowExceptions
  severity: warning
  description: >-
    {{ count }} shadows on {{ host }} died within an hour.
  daemons: [schedd, shadow]
