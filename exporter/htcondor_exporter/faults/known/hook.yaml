summary: A hook or cron script of the site failed.
title: A hook or cron script of the {{ daemon }} failed
meaning: A job hook, or a script of STARTD_CRON or SCHEDD_CRON, could not be run or exited with an error.
impact: Jobs are held, or the attributes that the script publishes go stale.
advice: Run the script by hand as the user that HTCondor runs it as, and check its path and permissions.
messages:
  - log: [startd, starter, schedd, shadow, job_router]
    pattern: 'ERROR in \w*Hook\w+::\w+: (?P<detail>.*)'
    sample: 'ERROR in HookPrepareJobClient::hookExited: HOOK_PREPARE_JOB (/etc/prep) failed (exited with status 1)'
  - log: [startd, starter, schedd, shadow, job_router]
    pattern: 'CronJob: (?:Error running job ''(?P<about>[^''\n]*+)''|''(?P<about2>[^''\n]*+)'' \(pid \d+\) (?P<detail>exit_status=[1-9]\d*+))'
    sample: 'CronJob: Error running job ''health'''
noun: script
per_hour: {warning: 3}
