summary: An HTCondor daemon is alive but does not respond.
meaning: >-
  The daemon has not exited, but it has stopped touching its log, as it does every 60 seconds, or the other
  daemons' calls to it time out while its own log is silent.
impact: >-
  A frozen schedd takes no submissions and starts no jobs; a frozen collector empties the pool. The master
  waits an hour (NOT_RESPONDING_TIMEOUT) before it kills the daemon.
advice: >-
  See where it waits with `ps -o pid,stat,wchan:20,cmd -C condor_{{ daemon }}`: state D is a hung file system, and
  T a stopped process. If it does not come back, run `pkill -KILL -o -f ^condor_{{ daemon }}`, and the master
  starts another. A frozen daemon does not hear condor_restart.
diagnosis:
  - ps -o pid,stat,wchan:20,cmd -C condor_{{ daemon }}
  - timeout 5 condor_q
seconds: 150
causes: [master_died, master_silent]
alert:
  name: HTCondorDaemonFrozen
  severity: critical
  labels: [daemon]
  for: 15s
  description: The {{ daemon }} on {{ host }} is running, but has not responded for {{ duration }}.
  silences_in_pool:
    - daemon: collector
      faults: [collector_unreachable, negotiation_stalled, no_matchmaking]
    - daemon: negotiator
      faults: [no_matchmaking]
    - daemon: schedd
      faults: [stuck_slots]
