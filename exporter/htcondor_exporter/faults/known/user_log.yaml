summary: A job's event log cannot be written.
title: The {{ daemon }} could not write a job event log
meaning: Opening, locking or writing a job's own log, or the global event log, failed.
impact: DAGMan and other readers of that log miss events, and the job may be held.
advice: >-
  Check that the file's folder exists, that its owner can write there, and that its file system has locks.
messages:
  - log: [schedd, shadow, gridmanager, job_router]
    pattern: 'WriteUserLog::initialize: safe_open_wrapper\("(?P<about>.*)"\) failed'
    sample: 'WriteUserLog::initialize: safe_open_wrapper("/home/alice/job.log") failed - errno 13 (Permission denied)'
  - log: [schedd, shadow, gridmanager, job_router]
    pattern: 'WriteUserLog::initialize: failed to open|WARNING:? WriteUserLog::(?:writeEvent|openGlobalLog failed to obt)|Unable to log ULOG_'
    sample: 'WARNING: WriteUserLog::writeEvent user doWriteEvent() failed on normal log /home/alice/job.log!'
    repeats: true
noun: file
per_hour: {warning: 3}
causes: [disk_full]
