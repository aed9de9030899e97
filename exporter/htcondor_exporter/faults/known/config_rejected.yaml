summary: The exporter refused its new configuration.
area: exporter
meaning: A reload found an error in the configuration file.
impact: The edit is not in force, and the next restart will fail.
advice: Correct the file and run `systemctl reload htcondor-exporter`.
diagnosis:
  - journalctl -u htcondor-exporter -n 20
alert:
  name: HTCondorExporterConfigRejected
  severity: warning
  for: 5m
  description: >-
    {{ instance }} runs on its old configuration, and would not start with the new one.
