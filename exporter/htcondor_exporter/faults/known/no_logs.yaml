summary: The exporter finds no HTCondor logs.
area: exporter
meaning: The folder exists but holds no HTCondor log.
impact: The host looks healthy whatever happens on it.
advice: Correct `--log-dir` or the container's mount.
diagnosis:
  - condor_config_val LOG
  - 'htcondor-exporter check   # as the exporter''s user, with its flags'
causes: [log_unreadable]
alert:
  name: HTCondorExporterSeesNoLogs
  severity: warning
  labels: [version]
  for: 15m
  description: >-
    The exporter on {{ host }} sees no log in its folder.
