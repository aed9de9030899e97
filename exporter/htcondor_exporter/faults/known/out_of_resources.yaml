summary: A daemon ran out of file descriptors, processes or memory.
title: The {{ daemon }} ran out of file descriptors, processes or memory
meaning: A daemon could not open a file or a socket, or could not fork.
impact: It refuses connections or starts no jobs, and may exit.
advice: >-
  Compare the daemon's limits (MAX_FILE_DESCRIPTORS, and those of its service) and the host's memory with the
  number of jobs and peers that it serves.
diagnosis:
  - grep -hE 'Too many open files|Cannot allocate memory|file descriptor' "$(condor_config_val LOG)"/*Log* | tail
messages:
  - log: any
    pattern: (?P<detail>\*\*\*\* PANIC -- OUT OF FILE DESCRIPTORS|file descriptor safety level exceeded)
    sample: '**** PANIC -- OUT OF FILE DESCRIPTORS at line 227 in reli_sock.cpp'
  - log: any
    pattern: 'Create_Thread: fork\(\) failed|Create Process: fork\(\) |ForkWorker::Fork: Fork failed|IO: Out of memory'
    sample: 'Create_Thread: fork() failed: Cannot allocate memory (12)'
per_hour: {warning: 1, alert: 3}
stops_daemons: true
alert:
  name: HTCondorOutOfResources
  severity: warning
  labels: [daemon, kind]
