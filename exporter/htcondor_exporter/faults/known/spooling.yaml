summary: The schedd could not stage a job's files.
title: The schedd could not stage a job's files
meaning: Receiving the input files of a job submitted with -spool or -remote failed.
impact: The submission fails, and leaves no hold to show for it.
advice: >-
  Read the SchedLog lines just before it. Check the spool's space and permissions, and the user's credential.
messages:
  - log: schedd
    pattern: ERROR - Staging of job files failed
    sample: ERROR - Staging of job files failed!
causes: [disk_full, spooling_failed]
