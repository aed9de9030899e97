summary: An HTCondor daemon keeps crashing.
meaning: >-
  The daemon has died three times or more without staying up for 5 minutes in between. The exception label
  is what ended the third. It lasts until the daemon has stayed up for 5 minutes, or someone stops it.
impact: >-
  A schedd that is down takes no submissions and starts no jobs, and its running jobs are lost when their leases
  end. A startd takes its node's jobs with it. The master waits longer after each crash, up to an hour.
advice: >-
  For EXCEPT, fix what the last ERROR line of the daemon's log names. For DPRINTF_ERROR, free space in the
  log folder or fix its permissions. For SIGKILL, look for the out-of-memory killer in the kernel's log. For
  NOT_RESPONDING, look for a hung file system or slow name lookups. For SIGSEGV or ACCESS_VIOLATION, keep the
  stack dump or core file for a bug report, and try another release. Then `condor_on -daemon {{ daemon }}`
  skips the master's wait.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - grep -E 'died due to|exited with status|no longer responding' "$(condor_config_val MASTER_LOG)" | tail
threshold: 3
alert:
  name: HTCondorDaemonCrashLooping
  severity: critical
  labels: [daemon, exception]
  sticky: [exception]
  description: The {{ daemon }} on {{ host }} has crashed {{ count }} times in a row.
  step: Read its last lines there with `tail -n 30 "$(condor_config_val {{ daemon }}_LOG)"`.
  words_for: daemon
  when: It fires at {{ threshold }} crashes in a row.
  silenced_by: [master_silent, master_died]
  silences_in_pool:
    - daemon: collector
      faults: [collector_unreachable, negotiation_stalled, no_matchmaking]
    - daemon: negotiator
      faults: [no_matchmaking]
    - daemon: schedd
      faults: [stuck_slots]
