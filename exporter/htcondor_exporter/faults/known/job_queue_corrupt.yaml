summary: The job queue log is damaged.
title: The {{ daemon }} met a corrupt record in its queue log
meaning: The schedd met a corrupt record in job_queue.log, often after a full disk or a power cut.
impact: The last changes to the queue are lost, or the schedd does not start.
advice: Copy job_queue.log in the spool before any repair.
messages:
  - log: schedd
    pattern: 'WARNING: Encountered corrupt log record'
    sample: 'WARNING: Encountered corrupt log record 654 (byte offset 5046225)'
stops_daemons: true
