summary: The HTCondor master has stopped without a clean exit.
meaning: >-
  A live master touches MasterLog every 60 seconds (TOUCH_LOG_INTERVAL). It has not for 5 minutes, and its
  log shows no exit: it was killed, it hangs, or the host came back from a crash without it.
impact: Nothing restarts the daemons on this host, and the exporter's daemon states for it are stale.
advice: >-
  See whether it runs with `pgrep -a condor_master`. If it does, check that the log's disk can be written and
  that the clock is right. If not, start it with `systemctl restart condor` (untested).
diagnosis:
  - pgrep -a condor_master
  - stat "$(condor_config_val MASTER_LOG)"
seconds: 300
causes: [master_died]
alert:
  name: HTCondorMasterSilent
  severity: critical
  for: 1m
  description: The master on {{ host }} has shown no sign of life for {{ duration }}.
  when: It fires after {{ duration }}. A wrong clock does not fire it.
