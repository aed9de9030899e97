summary: Jobs of most users fail on most nodes at once.
area: jobs
meaning: >-
  In the same minutes, most users' runs ended in the same way on most of the nodes, so no one node or user
  explains it.
impact: The pool does little useful work while it lasts.
advice: >-
  Look for what all the jobs share: a file server, a software mount, a licence server, the access point's network,
  or a change of configuration. A failed job's error file usually names it.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - htcondor-exporter runs "$(condor_config_val LOG)" --by reason
per_hour: {warning: 5, alert: 20}
alert:
  name: HTCondorJobsFailingEverywhere
  severity: warning
  labels: [cause]
  sticky: [cause]
  description: >-
    {{ count }} runs from {{ host }} failed within an hour, for most users and on most nodes.
  words_for: run
