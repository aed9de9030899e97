summary: An HTCondor exporter does not answer.
area: hosts
meaning: >-
  Prometheus gets no metrics from it: the host is dead or cut off, or only its exporter is. The exporter answers
  503 while it first reads the logs on disk, and when its log or state folder hangs.
impact: >-
  No HTCondor alert can start for this host. Nothing is lost: on its return the exporter reads what it missed,
  if the logs are still there.
advice: >-
  If the host is up, `systemctl status htcondor-exporter` there says why the exporter is not. Other hosts
  cannot reach one whose `listen_address` is 127.0.0.1. For planned work, set a silence in Alertmanager; for a retired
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
    The exporter on {{ host }} does not answer, so nothing is known about HTCondor there.
