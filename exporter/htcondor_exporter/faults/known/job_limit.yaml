summary: The schedd is at a limit on jobs.
title: The schedd reached a limit on jobs
meaning: >-
  The schedd starts or takes no more jobs, because of MAX_JOBS_RUNNING or a like limit, or a lack of swap.
impact: Jobs stay idle though there may be free slots, or submissions are refused.
advice: >-
  Raise the limit if the access point has the memory for more shadows. Do not lower MAX_JOBS_RUNNING: that
  evicts running jobs.
messages:
  - log: schedd
    pattern: Reached (?P<about>MAX_JOBS_RUNNING)
    sample: 'Reached MAX_JOBS_RUNNING: no more can run'
  - log: schedd
    pattern: 'New(?:Cluster|Proc)\(\): (?P<about>MAX_JOBS_\w{1,20}+) exceeded'
    sample: 'NewProc(): MAX_JOBS_PER_OWNER exceeded for alice, submit failed.  Current total is 10.  Limit is 10.'
  - log: schedd
    pattern: (?P<detail>Swap space (?:estimate reached|exhausted))
    sample: Swap space exhausted! No more jobs can be run!
noun: limit
severity: info
