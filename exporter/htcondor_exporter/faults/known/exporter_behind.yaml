summary: The exporter cannot keep up with a log.
area: exporter
meaning: Much of a log is waiting to be read.
impact: Alerts come late, and a rotated file may be deleted before it is read.
advice: Give the exporter more CPU, lower the debug level, or simplify your own counters' patterns.
diagnosis:
  - curl -s http://{{ host }}:19618/metrics | grep ^process_
  - condor_config_val -dump _DEBUG
threshold: 10000000
alert:
  name: HTCondorExporterBehind
  severity: warning
  labels: [log]
  for: 10m
  description: >-
    The exporter on {{ host }} is {{ bytes }} behind in its {{ log }} log.
  when: It fires above {{ bytes }}.
