summary: The exporter could not read or keep something.
area: exporter
meaning: >-
  A rotated log was deleted unread, a line was over 512 KiB, or there were more files or running jobs than the exporter follows.
impact: Counts for that time may be too low.
advice: >-
  The Exporter health dashboard shows what was missed. For gaps, keep more log: raise `MAX_<SUBSYS>_LOG`, `MAX_NUM_<SUBSYS>_LOG`
  or `EVENT_LOG_MAX_ROTATIONS`. For ignored files, remove old per-job StarterLogs. `what="blocks"` is a bug:
  please report the traceback in the exporter's log.
diagnosis:
  - curl -s http://{{ host }}:19618/metrics | grep -E 'exporter_(gaps|oversize|dropped|ignored)'
alert:
  name: HTCondorExporterMissedLines
  severity: warning
  description: The exporter on {{ host }} missed some log lines, so the last hour's counts may be too low.
