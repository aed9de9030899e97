summary: The exporter refused its new configuration.
area: exporter
meaning: A reload found an error in the configuration file.
impact: The edit is not in force, and the next restart will fail.
advice: Correct the file and run `systemctl reload htcondor-exporter`.
diagnosis:
  - htcondor-exporter check --config.file FILE
alert:
  name: HTCondorExporterConfigRejected
  severity: warning
