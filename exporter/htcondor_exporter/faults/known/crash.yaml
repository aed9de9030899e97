summary: An HTCondor daemon crashed.
meaning: A daemon died, and nobody had asked it to.
impact: 'Usually little: the master restarts it in 10 seconds. A startd''s jobs start over.'
advice: >-
  Keep its log and any core file before they rotate away. For EXCEPT, fix what the last ERROR line of the daemon's
  log names. For DPRINTF_ERROR, free space in the log folder or fix its permissions. For SIGKILL, look for
  the out-of-memory killer in the kernel's log. For NOT_RESPONDING, look for a hung file system or slow name
  lookups. For SIGSEGV or ACCESS_VIOLATION, keep the stack dump or core file for a bug report, and try another
  release.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
  - grep -E 'died due to|exited with status|no longer responding' "$(condor_config_val MASTER_LOG)" | tail
per_hour: {alert: 1}
causes: [crash_loop]
alert:
  name: HTCondorDaemonCrashed
  severity: warning
  labels: [daemon, exception]
  description: The {{ daemon }} on {{ host }} died {{ times }} within an hour.
  step: See there how it ended with `htcondor-exporter explain "$(condor_config_val LOG)"`.
  words_for: daemon
  silenced_by: [daemon_down]
