summary: The exporter does not understand the times in a log.
area: exporter
meaning: Nearly all of a log's lines begin with no time in a known form.
impact: Those lines are not counted.
advice: >-
  Give HTCondor's DEBUG_TIME_FORMAT as `--time-format`. To count the lines that were missed, stop the exporter
  and remove its state.
diagnosis:
  - condor_config_val DEBUG_TIME_FORMAT
  - 'htcondor-exporter check   # as the exporter''s user, with its flags'
threshold: 5
share: 0.9
alert:
  name: HTCondorExporterUnrecognisedLines
  severity: warning
  labels: [log]
  for: 15m
  description: >-
    The exporter on {{ host }} recognised almost no line of its {{ log }} log in the last hour.
  when: It fires at {{ threshold }} lines in the last hour, if that is {{ share }} or more of the log's lines.
