summary: A policy removed jobs.
area: jobs
meaning: The job's periodic_remove or the pool's SYSTEM_PERIODIC_REMOVE became true.
impact: The job has left the queue with no output, and has to be submitted again.
advice: >-
  The rule did what it says. If it should not have, change the expression; `condor_config_val -dump SYSTEM_PERIODIC`
  shows the pool's.
per_hour: {warning: 20}
