summary: The exporter refused its new configuration.
area: exporter
meaning: A reload found an error in the configuration file, the site's file or a fault's file.
impact: The edit is not in force, and the next restart will fail.
advice: >-
  See the file and the error with `systemctl status htcondor-exporter`, correct it, and run
  `systemctl reload htcondor-exporter`.
diagnosis:
  - journalctl -u htcondor-exporter -n 20
alert:
  name: HTCondorExporterConfigRejected
  severity: warning
  for: 5m
  description: >-
    The exporter on {{ host }} runs on its old configuration, and would not start with the new one.
