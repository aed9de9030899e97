summary: A host's clock is wrong.
area: exporter
meaning: >-
  The master touches its log every minute as it should, but the file's time is not Prometheus's. If the log
  folder is on a file server, that server's clock may be the wrong one.
impact: Tokens and certificates may be refused, and ages on dashboards are wrong.
advice: Start the host's time service, and check that it reaches its servers.
diagnosis:
  - timedatectl
  - date -u
threshold: 180
alert:
  name: HTCondorClockWrong
  severity: warning
  for: 5m
  description: The clock on {{ host }} is about {{ duration }} from Prometheus's.
  when: It fires at {{ duration }}, give or take a minute.
