summary: The exporter could not read or keep something.
area: exporter
meaning: >-
  A rotated log was deleted unread, a line was over 512 KiB, or a limit on files, runs or joins was reached.
impact: Counts for that time may be too low.
advice: >-
  See which on the Exporter health dashboard. For gaps, keep more log: raise `MAX_<SUBSYS>_LOG`, `MAX_NUM_<SUBSYS>_LOG`
  or `EVENT_LOG_MAX_ROTATIONS`. For ignored files, remove old per-job StarterLogs. `what="blocks"` is a bug:
  please report the traceback in the exporter's log.
diagnosis:
  - curl -s http://{{ host }}:19618/metrics | grep -E 'exporter_(gaps|oversize|dropped|ignored)'
alert:
  name: HTCondorExporterMissedLines
  severity: warning
  description: Counts from {{ instance }} for the last hour may be short.
