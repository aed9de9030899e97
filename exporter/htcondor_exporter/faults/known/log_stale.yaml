summary: A log has stopped although jobs run.
area: exporter
meaning: >-
  Jobs are ending, which SchedLog, ShadowLog and the event log all record, yet one of them has nothing new.
impact: Counts that need that log are too low, and holds may lack their codes.
advice: Point `--log-dir` or `--event-log` at the file in use, and remove a leftover one.
diagnosis:
  - condor_config_val SCHEDD_LOG SHADOW_LOG EVENT_LOG
threshold: 7200
causes: [log_unreadable, log_time_wrong, clock_wrong, unrecognised_lines, exporter_behind]
alert:
  name: HTCondorExporterLogStale
  severity: warning
  labels: [log]
  for: 15m
  description: >-
    Runs ended on {{ host }} in the last hour, but the newest record in its {{ log }} log is {{ duration }}
    old.
  when: It fires after {{ duration }}.
