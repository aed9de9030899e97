summary: The HTCondor exporter cannot be scraped.
area: hosts
meaning: >-
  Prometheus gets no metrics from it: the host is dead or cut off, or only its exporter is. The exporter answers
  503 while it first reads the logs on disk, and when its log or state folder hangs.
impact: >-
  No HTCondor alert can start for this host. Nothing is lost: on its return the exporter reads what it missed,
  if the logs are still there.
advice: >-
  Check the host, then start the exporter or fix what its last message names. From another host it answers
  only if `--web.listen-address` is not loopback. For planned work, set a silence in Alertmanager; for a retired
  host, remove the target.
diagnosis:
  - ping -c 3 {{ host }}
  - curl -i http://{{ host }}:19618/-/ready
  - systemctl status htcondor-exporter
causes: [central_manager_down, access_point_down]
alert:
  name: HTCondorExporterDown
  severity: warning
  for: 5m
  description: >-
    {{ instance }} does not answer, so nothing is known about HTCondor there.
