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
  - log: job_router
    pattern: 'JobRouter failure in (?P<detail>(?:pre|post)-route transform .*)'
    sample: 'JobRouter failure in pre-route transform Defaults: COPY needs 2 arguments.'
    variant: transform
  - log: job_router
    pattern: 'ERROR in route (?P<about>[^ \n]{1,100}+) : (?P<detail>.*)'
    sample: 'ERROR in route Slurm : no such command'
  - log: job_router
    pattern: 'ERROR (?:\([^)\n]*+\) |)(?P<detail>Can''t find address of schedd)'
    sample: 'ERROR (pool cm1.example.org) Can''t find address of schedd'
    repeats: true
  - log: job_router
    pattern: 'Failed to open (?P<detail>[^ \n]{1,500}?job_queue\.log: errno=\d++)'
    sample: 'Failed to open /var/lib/condor/spool/job_queue.log: errno=2'
    variant: no_queue
noun: route
variants:
  transform:
    title: A transform of the job router fails, so jobs are not routed
    advice: >-
      `condor_config_val -dump JOB_ROUTER_TRANSFORM_` prints the transforms; on a CE, use `condor_ce_config_val`.
      Fix the one that is named, then reconfigure the job router.
  no_queue:
    title: The job router cannot read the schedd's queue
    advice: >-
      Check that the schedd runs, and that `condor_config_val JOB_ROUTER_SCHEDD1_JOB_QUEUE_LOG JOB_QUEUE_LOG` leads
      to its file (untested).
peer: schedd
usual_at_stops: true
per_hour: {warning: 1, alert: 10}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, bad_config, collector_unreachable]
alert:
  name: HTCondorJobRouterFailing
  severity: warning
  labels: [daemon, kind]
