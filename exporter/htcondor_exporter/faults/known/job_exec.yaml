summary: A starter could not start a job's program.
title: The starter could not start a job's program
meaning: Running the executable, or opening its standard input or output, failed.
impact: The job is held.
advice: >-
  Check the program's #! line, line endings and permissions, and the paths in the submit file. If the same
  job runs on other nodes, look for what this one lacks.
messages:
  - log: starter
    pattern: 'Create_Process\((?P<about>[^,\n]*+),.*?, \.\.\.\) failed: (?P<detail>.*)'
    sample: 'Create_Process(/scratch/bad.sh,, ...) failed: (errno=8: ''Exec format error'')'
  - log: starter
    pattern: 'Failed to open ''(?P<about>.*)'' as standard \w+: (?P<detail>.*)'
    sample: 'Failed to open ''/home/alice/out'' as standard output: Permission denied (errno 13)'
noun: file
per_hour: {warning: 20}
causes: [hold]
