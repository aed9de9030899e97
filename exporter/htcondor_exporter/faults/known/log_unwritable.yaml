summary: A daemon stopped because it could not write its log.
title: A daemon stopped because it could not write its log
meaning: >-
  The daemon says so on its standard error, or in a file dprintf_failure.* in the log folder. Give that text to
  `explain`.
impact: It exits with status 44 each time that it starts.
advice: >-
  Check that the folders that `condor_config_val LOG LOCK` prints exist, have space, and belong to condor, as do the
  files in them.
messages:
  - log: other
    pattern: 'dprintf\(\) had a fatal error in pid \d++ ?(?P<detail>.*)'
    sample: 'dprintf() had a fatal error in pid 9 Can''t open "/var/log/condor/MasterLog" errno: 13 (Permission denied)'
