summary: An HTCondor daemon is down and nobody stopped it.
meaning: >-
  The daemon crashed or could not be started, and has not been up for 5 minutes. condor_off and a clean shutdown
  do not count.
impact: Whatever the daemon does for the pool is not being done.
advice: >-
  MasterLog says how it ended and when the master will try again. Fix the cause in the daemon's own log, then
  run `condor_on -daemon {{ daemon }}`.
diagnosis:
  - tail -n 30 "$(condor_config_val MASTER_LOG)"
  - condor_who -daemons
seconds: 300
causes: [master_died, master_silent, crash_loop]
alert:
  name: HTCondorDaemonDown
  severity: critical
  labels: [daemon]
  for: 300s
  for_is_threshold: true
  description: The {{ daemon }} on {{ host }} is down, and nobody stopped it.
  step: See there how it ended with `tail -n 30 "$(condor_config_val MASTER_LOG)"`.
  words_for: daemon
  silences_in_pool:
    - daemon: collector
      faults: [collector_unreachable, negotiation_stalled, no_matchmaking]
    - daemon: negotiator
      faults: [no_matchmaking]
    - daemon: schedd
      faults: [stuck_slots]
