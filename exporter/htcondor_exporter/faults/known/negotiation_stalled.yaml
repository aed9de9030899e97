summary: The negotiator is up but finishes no cycle.
meaning: >-
  No negotiation cycle has finished for 20 minutes, or for three times the last cycle's length if that is longer.
impact: Claims in use go on, but no idle job gets a new slot.
advice: >-
  Read the end of NegotiatorLog. If it aborts its cycles, the collector cannot be queried: fix that first.
  If it stops at one submitter, check that schedd, and bound its turn with NEGOTIATOR_MAX_TIME_PER_SCHEDD (untested).
diagnosis:
  - tail -n 50 "$(condor_config_val NEGOTIATOR_LOG)"
  - condor_status -collector
seconds: 1200
causes: [master_died, master_silent, daemon_frozen]
alert:
  name: HTCondorNegotiationStalled
  severity: critical
  labels: [daemon]
  for: 5m
  description: The negotiator on {{ host }} has finished no cycle for {{ duration }}, so no new jobs are matched.
  step: See there where it stops with `tail -n 50 "$(condor_config_val NEGOTIATOR_LOG)"`.
  when: It fires when no cycle has finished for {{ duration }}, nor for three times the length of the last.
  silenced_by: [crash_loop]
