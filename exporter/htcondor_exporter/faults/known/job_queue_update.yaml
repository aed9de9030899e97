summary: Shadows cannot update the job queue.
title: The {{ daemon }} could not update the job queue
meaning: A shadow could not connect to its schedd, or could not write its job's state there.
impact: A job that finished may be run again, and condor_q shows old values.
advice: >-
  See whether the schedd answers (`timeout 5 condor_q`), and how busy it is with `condor_status -schedd -af
  Name RecentDaemonCoreDutyCycle`.
diagnosis:
  - grep -hE 'update to job queue|connect to queue manager' "$(condor_config_val LOG)"/ShadowLog* | tail
  - timeout 5 condor_q
messages:
  - log: [shadow, gridmanager, dagman, job_router]
    pattern: '(?:Can''t connect to|WARNING: failed to connect to|ERROR: Failed to connect to local) queue manager:? (?P<detail>.*)'
    sample: 'Can''t connect to queue manager: SECMAN:2007:Failed to read resume session response classad from server.'
  - log: [shadow, gridmanager, dagman, job_router]
    pattern: 'Failed to perform final update to job queue|Failed to update job queue|Can''t find address of queue manager|QmgrJobUpdater::updateAttr: failed|Maximum number of job cleanup retry attempts'
    sample: Failed to perform final update to job queue!
    repeats: true
peer: schedd
usual_at_stops: true
per_hour: {warning: 1, alert: 20}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, crash, peer_timeout]
alert:
  name: HTCondorJobQueueUpdatesFailing
  severity: warning
  labels: [daemon, kind]
