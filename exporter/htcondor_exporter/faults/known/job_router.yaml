summary: The job router fails to route jobs.
title: The job router failed to route jobs
meaning: The job router could not claim, transform, submit or update a job, or could not load a route.
impact: Jobs that reach the CE stay idle and never get to the batch system.
advice: >-
  Read the failure in JobRouterLog, and check the route that it names and the schedd that it submits to.
diagnosis:
  - grep -hE 'JobRouter failure' "$(condor_config_val LOG)"/JobRouterLog* | tail
  - condor_router_q
messages:
  - log: job_router
    pattern: 'JobRouter failure \((?:[^)\n]{0,200}?route=(?P<about>[^),\n]{1,100}+)|)[^)\n]*+\): (?P<detail>.*)'
    sample: 'JobRouter failure (src=7.0,route=Slurm): failed to submit job'
  - log: job_router
    pattern: 'JobRouter (?P<detail>CONFIGURATION ERROR: .*)'
    sample: 'JobRouter CONFIGURATION ERROR: Missing GridResource in job route.'
noun: route
peer: schedd
usual_at_stops: true
per_hour: {warning: 1, alert: 10}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down]
alert:
  name: HTCondorJobRouterFailing
  severity: warning
  labels: [daemon, kind]
