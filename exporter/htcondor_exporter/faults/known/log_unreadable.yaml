summary: The exporter cannot read a log.
area: exporter
meaning: A log file, or the folder (`log="folder"`), is gone or cannot be read.
impact: What that log says is not counted until it can be.
advice: >-
  Give the exporter's user read access, or restore the mount. A damaged `.gz` file stays unreadable:
  move it away.
diagnosis:
  - 'htcondor-exporter check   # as the exporter''s user, with its flags'
alert:
  name: HTCondorExporterLogUnreadable
  severity: warning
  labels: [log]
  for: 5m
  description: >-
    The exporter on {{ host }} cannot read its {{ log }} log.
