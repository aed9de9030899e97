summary: Jobs went over their memory limit.
title: Jobs went over their memory limit
meaning: The kernel killed a job at its cgroup's memory limit.
impact: The job is held.
advice: The job's owner should raise request_memory. The node is not at fault.
messages:
  - log: starter
    pattern: 'Job was held due to OOM event: (?P<detail>.*)'
    sample: 'Job was held due to OOM event: Job has gone over cgroup memory limit of 128 megabytes.'
severity: info
causes: [hold]
