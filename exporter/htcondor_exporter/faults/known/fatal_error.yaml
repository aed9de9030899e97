summary: HTCondor processes keep dying at one line of source.
meaning: >-
  A process logged an EXCEPT or a failed assertion, and exited. Starters and shadows are not the master's children,
  so their deaths show here and not as crashes.
impact: Each dead starter or shadow ends a job's run. The slot may stay Claimed/Idle.
advice: Fix what the message names; the lines before it say what led up to it.
diagnosis:
  - grep -h 'ERROR "' "$(condor_config_val LOG)"/*Log* | tail
per_hour: {warning: 1, alert: 3}
causes: [master_died, crash_loop]
alert:
  name: HTCondorRepeatedFatalErrors
  severity: warning
  labels: [daemon, file, line]
  description: >-
    The {{ daemon }} on {{ host }} hit a fatal error in {{ file }} at line {{ line }}, {{ times }} within an hour.
  words_for: daemon
  when: It fires at {{ threshold }} from one line of source in an hour.
  silenced_by: [daemon_down]
