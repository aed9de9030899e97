summary: The master cannot use the lock that decides which host runs a daemon.
title: The master cannot use its high availability lock
meaning: The lock of a daemon in MASTER_HA_LIST could not be made, or was lost while the daemon ran.
impact: The daemon is stopped here, or no host takes it over.
advice: Check the shared file system that HA_LOCK_URL names, and that the clocks of both hosts agree.
messages:
  - log: master
    pattern: '(?:(?P<about>[\w.-]{1,64}+): |)HA (?P<detail>lock error|poll detected broken lock|Lock creation failed)'
    sample: 'SCHEDD: HA poll detected broken lock: emergency stop!!'
noun: daemon
