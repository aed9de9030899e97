summary: Jobs are evicted whenever they reach one run length.
area: jobs
meaning: Evictions came after nearly the same run time, so a limit ends them and not chance.
impact: A job that needs longer than the limit never finishes, and loses its whole run each time.
advice: >-
  Split the work, have the job keep checkpoints with checkpoint_exit_code, or send it to nodes that allow longer
  runs. `condor_config_val -name {{ execute_host }} -startd -verbose PREEMPT` shows a node's rule.
threshold: 3
