summary: DAGMan could not submit a node.
title: DAGMan could not submit a node's job
meaning: An attempt to submit a node's job failed. DAGMan tries 6 times, then fails the node.
impact: The node, and all that depend on it, wait or fail.
advice: >-
  Submit the node's file by hand from the DAG's folder to see the error, and check that the schedd answers.
messages:
  - log: dagman
    pattern: 'ERROR(?: \(-?\d+\)|): Failed to run condor_submit for node (?P<about>[^ :\n]{1,200}+)'
    sample: 'ERROR: Failed to run condor_submit for node prepare with status 1'
  - log: dagman
    pattern: 'Failed to submit job (?P<about>[^ :\n]{1,200}+): (?P<detail>.*)'
    sample: 'Failed to submit job prepare: Can''t open file n.sub'
  - log: dagman
    pattern: '(?:ERROR: submit attempt failed, errno=\d+|could not open submit file :) (?P<detail>.*)'
    sample: 'could not open submit file : n.sub - can''t open file n.sub: No such file or directory'
    repeats: true
  - log: dagman
    pattern: 'From submit: ERROR:? (?P<detail>.*)'
    sample: 'From submit: ERROR: Can''t open "/home/alice/in.dat"  with flags 00 (No such file or directory)'
    repeats: true
  - log: dagman
    pattern: 'ERROR: submit attempt failed|Job submit try \d+/\d+ failed|(?:Job|Node) submit failed after'
    sample: Job submit try 1/6 failed, will try again in >= 1 second.
    repeats: true
noun: node
peer: schedd
usual_at_stops: true
per_hour: {warning: 3}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down]
