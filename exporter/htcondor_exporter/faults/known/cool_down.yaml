summary: The schedd put jobs in cool-down.
title: The schedd put jobs in cool-down
meaning: After a run that failed, SYSTEM_ON_VACATE_COOL_DOWN keeps the job from being matched for a while.
impact: The job is idle, though there may be free slots.
advice: Find why the job's last run ended; the cool-down ends by itself.
messages:
  - log: schedd
    pattern: Putting job (?P<about>\d{1,18}+\.\d{1,18}+) in cool down
    sample: Putting job 1.0 in cool down.
noun: job
peer: any
severity: info
causes: [dag_failed]
