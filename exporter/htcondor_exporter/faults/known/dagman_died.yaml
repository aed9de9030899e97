summary: DAGMan, or another scheduler universe job, died.
title: DAGMan or another scheduler universe job died
meaning: >-
  A job that runs on the access point itself, as DAGMan does, was killed by a signal or could not be started.
impact: Its DAG submits no more nodes until it runs again. The schedd restarts a DAGMan that was killed.
advice: >-
  Read the end of the DAG's dagman.out. For signal 9, look for the out-of-memory killer in the kernel's log.
messages:
  - log: schedd
    pattern: scheduler universe job \((?P<about>\d{1,18}+\.\d{1,18}+)\) pid \d{1,18}+ (?P<detail>died with .*)
    sample: scheduler universe job (2.0) pid 9 died with signal 9 (Killed)
  - log: schedd
    pattern: Scheduler universe job pid \d{1,18}+ (?P<detail>killed because it was hung)
    sample: Scheduler universe job pid 9 killed because it was hung - will restart
noun: job
peer: schedd
usual_at_stops: true
causes: [master_died]
