summary: Transfers to or from one server fail.
area: jobs
meaning: >-
  The server gave a 5xx status, refused the connection, timed out or broke off, and not for one node alone.
  A 404 or a 403 counts only if several users get it at once.
impact: >-
  Every job that needs the server is held or sent back to the queue. If it receives output, their work is lost.
advice: >-
  Check the server {{ endpoint }}, or ask whoever runs it to fix it. When it works again, release the jobs with
  `{{ release }}`.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - condor_q -all -hold
per_hour: {warning: 3, alert: 10}
alert:
  name: HTCondorEndpointFailing
  severity: warning
  labels: [endpoint, cause]
  sticky: [cause]
  pooled: true
  description: >-
    {{ count }} runs failed because of the server {{ endpoint }} within an hour.
  words_for: endpoint
  words_only: http_.*|dns|refused|unreachable|timeout|tls|cut_short|url_.*|plugin_.*
