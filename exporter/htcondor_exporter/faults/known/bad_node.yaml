summary: Jobs fail on one execute node that do well on others.
area: jobs
meaning: >-
  Either the reason names the node's side, such as its scratch disk, or the same clusters ran well on other
  nodes at the same time, by a margin that chance does not explain. The cause label is how the runs ended.
impact: >-
  A node that fails fast is always free, so it takes more jobs than any other. Jobs that exit with an error
  leave the queue, and their owners have to submit them again.
advice: >-
  Take the node out with `condor_off -peaceful -startd -name {{ execute_host }}`, which lets its running jobs
  finish, and bring it back with `condor_on -startd -name {{ execute_host }}`. The failed jobs' error files
  and the node's StarterLogs say what it lacks.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - htcondor-exporter runs "$(condor_config_val LOG)" --by execute_host
per_hour: {warning: 3, alert: 5}
alert:
  name: HTCondorExecuteHostEatsJobs
  severity: warning
  labels: [execute_host, cause]
  sticky: [cause]
  pooled: true
  description: >-
    {{ count }} runs failed on {{ execute_host }} within an hour.
  words_for: execute_host
