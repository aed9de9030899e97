summary: The exporter has a blind spot.
area: exporter
meaning: >-
  The `cause` label says which: lines with no known `header`, a `config` that condor_config_val could not give,
  logs in another time `zone`, or a `pattern` of your own that was too slow and is switched off.
impact: A fault there would go unseen.
advice: 'Run `htcondor-exporter check`, or open the status page: both give the fix.'
diagnosis:
  - 'htcondor-exporter check   # as the exporter''s user, with its flags'
causes: [unrecognised_lines, log_time_wrong]
alert:
  name: HTCondorExporterBlindSpot
  severity: warning
  labels: [log, cause]
  for: 20m
  description: >-
    {{ instance }} has a blind spot (log {{ log }}, cause {{ cause }}).
