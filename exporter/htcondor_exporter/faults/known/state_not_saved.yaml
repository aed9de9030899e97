summary: The exporter cannot save its state.
area: exporter
meaning: The state folder is full or read-only.
impact: After a restart it reads again from where it last saved, and misses what has been rotated away since.
advice: Free space in the state folder, or fix its permissions. The exporter recovers without a restart.
diagnosis:
  - 'htcondor-exporter check   # as the exporter''s user, with its flags'
alert:
  name: HTCondorExporterStateNotSaved
  severity: warning
  for: 5m
  description: >-
    The exporter on {{ host }} still works, but cannot save its state, so a restart could lose incidents and counts.
