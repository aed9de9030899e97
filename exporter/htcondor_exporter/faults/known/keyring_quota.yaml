summary: The kernel's quota of keys is used up.
title: The master could not make a keyring, because the kernel's quota of keys is used up
meaning: >-
  The master starts a new session keyring, and root may own no more keys. The error, 122, is worded as a disk
  quota, but no disk is involved.
impact: The master exits, and HTCondor does not start.
advice: Compare `cat /proc/key-users` with `sysctl kernel.keys.root_maxkeys`, and raise that limit.
messages:
  - log: master
    pattern: 'Error during DISCARD_SESSION_KEYRING_ON_STARTUP, suggest increasing'
    sample: 'Error during DISCARD_SESSION_KEYRING_ON_STARTUP, suggest increasing /proc/sys/kernel/keys/root_maxkeys'
stops_daemons: true
