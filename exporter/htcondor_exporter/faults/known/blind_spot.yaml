summary: The exporter cannot see all that HTCondor logs.
area: exporter
meaning: >-
  The `cause` label says why. `absent`: a daemon runs, but its log is not there.
  `header`: a log's lines begin with no time in a known form. `config`:
  condor_config_val could not say where the logs are. `zone`: the logs are in another time zone. `pattern`: one of
  your own patterns was too slow, and is switched off.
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
    The exporter on {{ host }} may miss faults (log: {{ log }}).
  words_for: blind_spot
