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
    pattern: (?P<detail>\*\*\*\* PANIC -- OUT OF FILE DESCRIPTORS)
    sample: '**** PANIC -- OUT OF FILE DESCRIPTORS at line 227 in reli_sock.cpp'
  - log: any
    pattern: 'Create_Thread: fork\(\) failed|Create Process: fork\(\) |ForkWorker::Fork: Fork failed|IO: Out of memory'
    sample: 'Create_Thread: fork() failed: Cannot allocate memory (12)'
  - log: any
    pattern: '(?:WARNING: cannot register TCP update socket from|Aborting registration of socket) .*?: (?P<detail>file descriptor safety level exceeded: +limit \d++)'
    sample: 'WARNING: cannot register TCP update socket from <192.0.2.7:40100>: file descriptor safety level exceeded:  limit 819,  registered socket count 819,  fd 825'
  - log: any
    pattern: 'Create_(?:Process|Thread): pipe\(\) failed with errno \d+ \((?P<detail>[^)\n]*+)'
    sample: 'Create_Process: pipe() failed with errno 24 (Too many open files).'
  - log: collector
    pattern: 'ERROR: Create_Thread failed trying to fork'
    sample: 'ERROR: Create_Thread failed trying to fork a QueryWorker!'
    repeats: true
per_hour: {warning: 1, alert: 3}
stops_daemons: true
alert:
  name: HTCondorOutOfResources
  severity: warning
  labels: [daemon, kind]
