summary: A scheduler universe job cannot start.
area: jobs
title: A scheduler universe job cannot start, because the schedd cannot open one of its files
meaning: The schedd could not open the input, output or error file of a job that runs on the access point itself.
impact: The job is not held. It stays idle, and the schedd tries again for ever.
advice: >-
  Find the job with `condor_q -all -constraint 'JobUniverse == 7 && JobStatus == 1' -af:j Owner Iwd In Out Err`.
  Its owner can fix the file, or remove the job.
messages:
  - log: schedd
    pattern: 'Open of (?P<about>[^\n]{1,400}?) failed, errno 2\b'
    sample: Open of params.in failed, errno 2
    variant: missing
  - log: schedd
    pattern: 'Open of (?P<about>[^\n]{1,400}?) failed, (?P<detail>errno \d++)'
    sample: Open of /home/alice/out failed, errno 13
variants:
  missing:
    title: A scheduler universe job cannot start, because a file or folder that it needs does not exist
    advice: >-
      Find the job with `condor_q -all -constraint 'JobUniverse == 7 && JobStatus == 1' -af:j Owner Iwd In Out Err`.
      Its owner can make the file or its folder, or remove the job.
noun: file
severity: info
