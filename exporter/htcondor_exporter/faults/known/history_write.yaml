summary: A daemon cannot write its history of jobs.
title: The {{ daemon }} could not write its history of jobs
meaning: Opening, writing or rotating the history file failed.
impact: Jobs that end are missing from condor_history, and from accounting that reads it.
advice: Check the space and the permissions of the folder of the file that `condor_config_val HISTORY` names.
messages:
  - log: [schedd, startd]
    pattern: 'ERROR (?:opening|saving to) history file (?:fp |)\((?P<about>.*?)\): (?!No space left)(?P<detail>.*)'
    sample: 'ERROR opening history file (/var/lib/condor/spool/history): Permission denied'
  - log: [schedd, startd]
    pattern: '(?:ERROR: failed to write job class ad to history file|Failed to rotate history file to) (?P<about>.*)'
    sample: 'ERROR: failed to write job class ad to history file /var/lib/condor/spool/history'
    repeats: true
noun: file
causes: [disk_full]
