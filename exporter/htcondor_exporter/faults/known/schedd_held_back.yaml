summary: The schedd's own settings keep it from starting jobs.
area: jobs
meaning: >-
  The schedd's ad, in .schedd_classad, has idle jobs, and MAX_JOBS_RUNNING is 0, CURB_MATCHMAKING is true, or
  START_SCHEDULER_UNIVERSE or START_LOCAL_UNIVERSE is false with no such job running. The ad shows only the present,
  so a later reading of the logs does not find this.
impact: It asks for no new slots, however many are free.
advice: Read the setting with `condor_config_val -verbose MAX_JOBS_RUNNING CURB_MATCHMAKING`.
diagnosis:
  - condor_config_val -verbose MAX_JOBS_RUNNING CURB_MATCHMAKING
  - condor_status -schedd -af Name RecentDaemonCoreDutyCycle TransferQueueNumWaitingToUpload
variants:
  MAX_JOBS_RUNNING:
    title: The schedd starts no job, because MAX_JOBS_RUNNING is 0
    advice: >-
      Unless the access point is being drained, raise it and run `condor_reconfig`. `condor_config_val -verbose
      MAX_JOBS_RUNNING` shows where it is set.
  CURB_MATCHMAKING:
    title: The schedd asks for no matches, because CURB_MATCHMAKING is true
    advice: >-
      See the expression with `condor_config_val -verbose CURB_MATCHMAKING`. By default it is true when the schedd
      is overloaded, or when more transfers wait than may run.
  START_SCHEDULER_UNIVERSE:
    title: No DAG or other scheduler universe job starts, because START_SCHEDULER_UNIVERSE is false
    advice: See where it is set with `condor_config_val -verbose START_SCHEDULER_UNIVERSE`.
  START_LOCAL_UNIVERSE:
    title: No local universe job starts, because START_LOCAL_UNIVERSE is false
    advice: See where it is set with `condor_config_val -verbose START_LOCAL_UNIVERSE`.
seconds: 600
alert:
  name: HTCondorScheddHeldBack
  severity: warning
  labels: [setting]
  for: 600s
  for_is_threshold: true
  description: Jobs wait on {{ host }}, and {{ setting }} keeps its schedd from starting them.
  step: See it there with `condor_config_val -verbose {{ setting }}`.
  daemons: [schedd]
