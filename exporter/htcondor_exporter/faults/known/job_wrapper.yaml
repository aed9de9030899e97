summary: An execute node's job wrapper is missing.
title: The starter could not run the site's job wrapper
meaning: The file that USER_JOB_WRAPPER names does not exist, or cannot be run.
impact: The node takes jobs and fails each before it starts.
advice: >-
  Restore the file that `condor_config_val USER_JOB_WRAPPER` names, or correct the setting. `condor_off -peaceful
  -startd -name {{ execute_host }}` takes the node out meanwhile, and lets its running jobs finish.
messages:
  - log: starter
    pattern: Cannot find/execute USER_JOB_WRAPPER file (?P<about>.*)
    sample: Cannot find/execute USER_JOB_WRAPPER file /opt/site/wrapper
noun: file
