summary: Daemons wait long for the lock on their log.
title: Children of the {{ daemon }} wait long for the lock on their log
meaning: A child, usually a shadow, spent over 1% of its time waiting to write to its log.
impact: Jobs start and end slowly, and the host may be near its limit.
advice: Put the folders that LOG and LOCK name on a fast local disk, and turn off debug levels that are not needed.
messages:
  - log: daemons
    pattern: 'WARNING: child process \d+ reports that it has (?P<detail>spent [\d.]++% of its time waiting for a lock)'
    sample: 'WARNING: child process 9 reports that it has spent 12.5% of its time waiting for a lock to its log file.'
per_hour: {info: 10, warning: 100}
