summary: The master cannot start a daemon.
meaning: MasterLog says that the daemon's program cannot be executed.
impact: The daemon stays down.
advice: >-
  Repair the installation, or the path in the configuration. Then run `condor_on -daemon {{ daemon }}`.
diagnosis:
  - tail -n 30 "$(condor_config_val MASTER_LOG)"
severity: critical
stops_daemons: true
