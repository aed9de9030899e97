summary: An access point does not answer.
area: hosts
meaning: >-
  Prometheus gets no metrics from it: the host is dead or cut off, or only its exporter is. The exporter answers
  503 while it first reads the logs on disk, and when its log or state folder hangs.
impact: >-
  If the host is down, nobody can submit there, and its running jobs are lost when their leases end, after
  40 minutes by default. If only the exporter is, nobody would hear of a fault there.
advice: >-
  Bring the host back before its jobs' leases end; if the host is up, start the exporter. For planned work,
  set a silence in Alertmanager; for a retired host, remove the target.
diagnosis:
  - condor_status -schedd
  - ping -c 3 {{ host }}
  - curl -i http://{{ host }}:19618/-/ready
  - systemctl status htcondor-exporter
alert:
  name: HTCondorAccessPointDown
  severity: critical
  for: 5m
  description: The access point {{ host }} does not answer.
  silences_in_pool:
    - faults: [stuck_slots]
