summary: A hook or cron script of the site failed.
title: A hook or cron script of the {{ daemon }} failed
meaning: >-
  A job hook, or a script of STARTD_CRON or SCHEDD_CRON, could not be run, exited with an error or was killed.
impact: A failed hook can hold jobs. The attributes that a cron script publishes are missing or out of date.
advice: Run the script by hand as the user that HTCondor runs it as, and check its path and permissions.
messages:
  - log: [startd, starter, schedd, shadow, job_router]
    pattern: 'ERROR in \w*Hook\w+::\w+: (?P<detail>.*)'
    sample: 'ERROR in HookPrepareJobClient::hookExited: HOOK_PREPARE_JOB (/etc/prep) failed (exited with status 1)'
  - log: [startd, starter, schedd, shadow, job_router]
    pattern: 'CronJob: (?:Error running job ''(?P<about>[^''\n]*+)''|''(?P<about2>[^''\n]*+)'' \(pid \d+\) (?P<detail>exit_status=[1-9]\d*+))'
    sample: 'CronJob: Error running job ''health'''
  - log: [startd, schedd]
    pattern: 'CronJob: ''(?!(?:kflops|mips)'')(?P<about>[^''\n]*+)'' \(pid \d+\) (?P<detail>exit_signal=(?!1\b|15\b)\d++)'
    sample: 'CronJob: ''health'' (pid 9) exit_signal=11'
  - log: [startd, schedd]
    pattern: 'CronJob: Job ''(?P<about>[^''\n]*+)'' is (?P<detail>still running)'
    sample: 'CronJob: Job ''health'' is still running!'
    variant: slow
  - log: job_router
    pattern: '(?:Translate|Status|Exit|Cleanup)Client::hookExited \([^)\n]*+\): Hook (?P<about>[^ \n]{1,500}+) \(pid \d+\) (?P<detail>exited with return status \d++)'
    sample: 'TranslateClient::hookExited (src=7.0,route=Slurm): Hook /etc/translate (pid 9) exited with return status 1.  Ignoring output.'
noun: script
variants:
  slow:
    title: A cron script of the {{ daemon }} was still running when it was due again
    advice: Find what the script waits for, or give it a longer period.
per_hour: {warning: 3}
usual_at_stops: true
