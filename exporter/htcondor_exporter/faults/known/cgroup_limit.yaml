summary: An execute node cannot set a lesser cgroup limit.
title: The {{ daemon }} could not set a job's CPU share, swap limit or devices in its cgroup
meaning: >-
  The job's cgroup was made, but one of its settings could not be written. The memory limit is set apart from
  these.
impact: Jobs can take more CPU or swap than their share, or see GPUs that are not theirs.
advice: >-
  Check that the controller that the message names is delegated to the condor service, and that the kernel
  accounts for swap.
messages:
  - log: [startd, starter]
    pattern: 'Error setting cgroup (?P<detail>(?:cpu weight|low memory limit|memory low limit|memsw limit|swap limit) .*)'
    sample: 'Error setting cgroup cpu weight of 100 in cgroup /sys/fs/cgroup/htcondor/slot1_1: No such file or directory'
  - log: [startd, starter]
    pattern: 'cgroup v2 (?P<detail>bpf program failed to load.*|could not attach gpu device limiter.*)'
    sample: 'cgroup v2 could not attach gpu device limiter to cgroup: Operation not permitted'
severity: info
causes: [cgroup]
