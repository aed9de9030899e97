summary: A DAG goes nowhere until someone acts.
meaning: >-
  DAGMan still runs, but a node's job is held, or nodes have been ready for half an hour while none is queued and
  nothing happens.
impact: The nodes that depend on it wait.
advice: >-
  Fix what the hold reason names, then run `condor_release {{ job }}`. Removing that job instead fails its node.
diagnosis:
  - condor_q -all -dag -nobatch
variants:
  hung:
    title: has hung
    advice: >-
      Unless it was halted on purpose, restart its DAGMan with `condor_hold {{ job }}` and then `condor_release {{ job }}`.
      It goes on from its logs. If it hangs again, look for a MaxJobs, MaxIdle or category limit of 0.
causes: [node_log_damaged]
