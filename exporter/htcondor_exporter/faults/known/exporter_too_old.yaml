summary: An exporter is too old for these alert rules.
area: exporter
meaning: >-
  The rules alert on the incidents that each exporter reports, and this one is too old to report any.
impact: No alert about HTCondor's daemons or jobs can fire for this host, whatever happens on it.
advice: >-
  Upgrade the exporter on {{ host }}. Until all are upgraded, keep the rules of the older release, which work with
  old and new exporters alike.
diagnosis:
  - htcondor-exporter --version
alert:
  name: HTCondorExporterTooOld
  severity: warning
  labels: [version]
  for: 5m
  description: >-
    {{ host }} runs release {{ version }} of the exporter, so no alert about its daemons or jobs can fire.
