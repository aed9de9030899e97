summary: Many of one user's jobs fail through a mistake of their own.
area: jobs
meaning: >-
  The user's jobs fail wherever they run, or the reason names their mistake, such as a missing input file or
  too small a request_memory.
impact: Slots and transfers are spent on jobs that do not finish. Nothing in the pool is broken.
advice: >-
  Tell the user, with the cause. `condor_hold {{ cluster }}` stops a cluster meanwhile, and evicts those of
  its jobs that run.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - condor_history {{ user }} -limit 5 -af:j ExitCode LastRemoteHost
  - condor_q -hold {{ user }}
per_hour: {alert: 50}
share: 0.2
alert:
  name: HTCondorUserJobsFailing
  severity: warning
  labels: [user, cause]
  sticky: [cause]
  for_users: true
  description: >-
    {{ count }} runs of {{ user }} failed within an hour, from {{ host }}.
  step: Tell the user; `condor_history {{ user }} -limit 5` and `condor_q -hold {{ user }}` show the jobs.
  words_for: user
  when: It fires at {{ threshold }} in an hour, if that is {{ share }} or more of the user's runs.
