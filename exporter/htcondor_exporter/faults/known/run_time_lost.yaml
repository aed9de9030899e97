summary: Much run time is being lost.
area: jobs
meaning: >-
  Runs that ended in a hold, an eviction or an exception are a large share of all run time. Time before a checkpoint
  is not counted.
impact: That work has to be done again.
advice: >-
  Follow the finding that lost the most. Runs that all end at the same age point to a limit, or to a failure
  when output is sent back.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - htcondor-exporter runs "$(condor_config_val LOG)" --by reason
per_hour: {alert: 7200}
share: 0.25
causes: [site_holds, shadow_death, bad_node, bad_endpoint, bad_access_point, shared_failure]
alert:
  name: HTCondorRunTimeLost
  labels: [fault]
  severity: warning
  description: Runs that ended on {{ host }} within an hour lost {{ duration }}.
  step: See there what lost the most with `htcondor-exporter runs "$(condor_config_val LOG)" --by reason`.
  when: >-
    It fires at {{ duration }} in an hour, if that is {{ share }} or more of all run time. Planned work is left
    out.
  silenced_by: [node_lost, user_failures]
  daemons: [schedd, shadow]
