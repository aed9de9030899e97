summary: Prometheus has no targets for a pool.
area: exporter
meaning: >-
  No exporter is among Prometheus's targets, or one pool has none left. Prometheus expects a pool if the site's
  file lists it under `pools`, or if it had an access point or a central manager within the last day.
impact: No other alert can fire for the pool, whatever happens in it.
advice: >-
  Check the scrape configuration and its service discovery: the file that `htcondor-exporter targets` writes,
  or the PodMonitor's selector. For a pool that was retired, silence this for a day.
diagnosis:
  - promtool check config /etc/prometheus/prometheus.yml
  - htcondor-exporter targets
alert:
  name: HTCondorPoolHasNoTargets
  severity: critical
  for: 10m
  pooled: true
  description: Prometheus has no exporter to scrape in {{ pool }}.
