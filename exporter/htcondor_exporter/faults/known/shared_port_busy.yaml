summary: The shared port daemon cannot hand over connections.
title: The shared port found a daemon too busy to take connections
meaning: The daemon behind the shared port takes connections more slowly than they come.
impact: Clients time out or are turned away.
advice: >-
  Find what keeps that daemon busy. For a schedd, see `condor_status -schedd -af Name RecentDaemonCoreDutyCycle`:
  near 1, it has no time to spare.
diagnosis:
  - grep -hE 'server was busy' "$(condor_config_val LOG)"/SharedPortLog* | tail
noun: daemon
peer: any
per_hour: {warning: 5, alert: 50}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down]
alert:
  name: HTCondorSharedPortBusy
  severity: warning
  labels: [daemon, kind]
