summary: The exporter cannot write its checkpoint.
area: exporter
meaning: The state folder is full or read-only.
impact: After a restart, lines that have been rotated away since are missing from the counters.
advice: Free space in the state folder, or fix its permissions. The exporter recovers without a restart.
diagnosis:
  - 'htcondor-exporter check   # as the exporter''s user, with its flags'
alert:
  name: HTCondorExporterStateNotSaved
  severity: warning
  for: 5m
  description: >-
    {{ instance }} still serves, but a restart would count again from its last checkpoint.
