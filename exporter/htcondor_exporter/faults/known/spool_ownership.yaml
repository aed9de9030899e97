summary: A job's files in the spool cannot be given to their owner.
title: The {{ daemon }} could not change the owner of a job's files in the spool
meaning: A spooled job's files pass between the condor account and the job's owner, and chown failed.
impact: The job cannot read its input, or its owner cannot fetch its output.
advice: >-
  Check that HTCondor runs as root, and that the folder that `condor_config_val SPOOL` names is not on a file
  system that squashes root.
messages:
  - log: [schedd, job_router, other]
    pattern: '(?:Error: Unable to chown ''?|Attempting to chown '')(?P<about>[^''\n]{1,500}?)''? (?:to |)from \d'
    sample: 'Attempting to chown ''/var/lib/condor/spool/7/0/cluster7.proc0.subproc0'' from 104 to 1000.1000, but the path was unexpectedly owned by 0'
  - log: [schedd, job_router]
    pattern: 'Failed to chown (?P<about>[^\n]{1,500}?) from \d'
    sample: 'Failed to chown /var/lib/condor/spool/7/0/cluster7.proc0.subproc0 from 104 to 1000.1000.'
    repeats: true
noun: file
per_hour: {warning: 5}
causes: [job_account]
