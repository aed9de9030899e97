summary: A DAG failed.
meaning: DAGMan ended with nodes that failed, or aborted the DAG.
impact: The nodes that depend on a failed one do not run.
advice: >-
  Read the failed node's error file and fix what it names. `condor_submit_dag {{ dag }}`, run again by the
  DAG's owner, finds the rescue file and runs only the nodes that are left.
diagnosis:
  - condor_q -all -dag -nobatch
variants:
  halted:
    title: was halted
    advice: To go on from the rescue file, the DAG's owner runs `condor_submit_dag {{ dag }}`.
causes: [node_log_damaged]
