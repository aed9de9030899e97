summary: The schedd could not renew a job's proxy.
title: The schedd could not renew a job's proxy
meaning: A client sent a new X.509 proxy for a job, and the schedd failed to store it.
impact: The job loses its access when the old proxy expires.
advice: >-
  The lines just before it in SchedLog say why. Check the job's spool folder, and try the renewal again.
messages:
  - log: schedd
    pattern: '(?:\(cid:\d++\) |)Refresh GSI cred for job (?P<about>[\d.]++) failed'
    sample: Refresh GSI cred for job 12.0 failed
noun: job
