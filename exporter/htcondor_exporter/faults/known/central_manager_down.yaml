summary: A central manager does not answer.
area: hosts
meaning: >-
  Prometheus gets no metrics from it: the host is dead or cut off, or only its exporter is. The exporter answers
  503 while it first reads the logs on disk, and when its log or state folder hangs.
impact: >-
  If the host is down, no new job is matched, and running jobs go on. If only the exporter is, nobody would
  hear of a fault there.
advice: >-
  If `condor_status -collector` fails too, bring the host back; if it answers, start the exporter. For planned
  work, set a silence in Alertmanager; for a retired host, remove the target.
diagnosis:
  - condor_status -collector
  - ping -c 3 {{ host }}
  - curl -i http://{{ host }}:19618/-/ready
  - systemctl status htcondor-exporter
alert:
  name: HTCondorCentralManagerDown
  severity: critical
  for: 5m
  description: The central manager {{ host }} does not answer.
  silences_in_pool:
    - faults: [collector_unreachable, negotiation_stalled, no_matchmaking]
