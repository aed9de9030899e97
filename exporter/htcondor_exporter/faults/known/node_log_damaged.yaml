summary: DAGMan cannot follow the log of its nodes' jobs.
title: DAGMan cannot follow the log of its nodes' jobs
meaning: The DAG's nodes.log could not be read, or has events that are missing, repeated or out of order.
impact: DAGMan loses track of nodes, so it waits for ever or aborts the DAG.
advice: >-
  Check that no other DAG or program writes the DAG's nodes.log, and that its disk is local and not full. Check too
  that no node's name has a macro in it. Then submit the DAG again.
messages:
  - log: dagman
    pattern: 'BAD EVENT: (?P<detail>job .*)'
    sample: 'BAD EVENT: job (8.0.0) executing, submit count < 1 (0)'
  - log: dagman
    pattern: 'ERROR: (?P<detail>failure to read job log|unknown log error)'
    sample: 'ERROR: failure to read job log'
