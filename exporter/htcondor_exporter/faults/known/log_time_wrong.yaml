summary: Log times disagree with the clock.
area: exporter
meaning: >-
  The time in the newest line is far from the file's modification time. The exporter assumes another time zone
  than HTCondor's, as is usual in a container.
impact: Totals are right, but ages and the counts of the last hour are not, so alerts may be missed.
advice: Set `--log-timezone` to HTCondor's zone, or mount `/etc/localtime` into the container.
diagnosis:
  - date; tail -n 1 "$(condor_config_val MASTER_LOG)"
threshold: 600
alert:
  name: HTCondorExporterLogTimeWrong
  severity: warning
  for: 15m
  description: The times in new log lines on {{ host }} are off by {{ duration }}.
  when: It fires above {{ duration }}.
