summary: The schedd could not receive a job's files.
area: jobs
meaning: >-
  The schedd failed to receive the input files of a job submitted with -spool or -remote, as every job that
  reaches a CE is.
impact: The submission fails, and leaves no hold or crash to show for it.
advice: >-
  Read the SchedLog lines just before the failure. They give the cause: the spool's space or permissions, a
  credential that cannot be delegated, or a client that hung up.
diagnosis:
  - grep -h -B3 'failed to transfer files for job' "$(condor_config_val SCHEDD_LOG)" | tail -n 20
  - df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"
per_hour: {alert: 1}
alert:
  name: HTCondorSpoolingFailed
  severity: warning
  description: Spooling failed {{ times }} on {{ host }} within an hour, so remote submissions fail.
  words_for: access_point
  words_only: disk_full|read_only|io_error|stale_mount|too_many_files|out_of_memory|quota
  daemons: [schedd]
