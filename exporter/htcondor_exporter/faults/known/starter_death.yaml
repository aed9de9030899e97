summary: Starters on an execute node keep dying.
meaning: Starters ended with a fatal error, a failure to write their log, or a signal.
impact: The node takes jobs and loses them.
advice: >-
  Read the end of the slot's StarterLog. `condor_off -peaceful -startd -name {{ execute_host }}` takes the
  node out while you fix the cause, and lets its running jobs finish.
diagnosis:
  - grep 'Starter pid' "$(condor_config_val STARTD_LOG)" | tail
  - htcondor-exporter explain "$(condor_config_val LOG)"
per_hour: {warning: 1, alert: 3}
share: 0.2
causes: [master_died]
alert:
  name: HTCondorStartersDying
  severity: warning
  description: >-
    {{ count }} starters on {{ host }} died within an hour.
  step: Take the node out with `condor_off -peaceful -startd -name {{ execute_host }}`, and read its StarterLogs.
  words_for: daemon
  when: It fires at {{ threshold }} in an hour, if that is {{ share }} or more of all starters that ended.
  silenced_by: [fatal_error]
  daemons: [starter]
