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
  - log: starter
    pattern: 'Error running docker job: .*?exec: ["''](?P<about>[^"''\n]*+)["'']: (?P<detail>.*)'
    sample: 'Error running docker job: runc create failed: exec: ''analyze'': executable file not found in $PATH: unknown, going on hold'
    variant: container
noun: file
variants:
  container:
    title: A job's command cannot be run in its container image
    advice: The job's owner should correct the executable in the submit file, or the image. Docker itself works.
    severity: info
per_hour: {warning: 20}
causes: [hold]
