summary: An execute node cannot use cgroups.
title: The {{ daemon }} could not set up a cgroup
meaning: Making a job's cgroup, or setting a limit in it, failed.
impact: Jobs run with no limit on memory, and their use is measured poorly.
advice: >-
  Check that HTCondor runs as root, and that its service has the cgroup tree delegated to it. In a container,
  /sys/fs/cgroup must be writable.
messages:
  - log: [startd, starter]
    pattern: '(?P<detail>Cannot mkdir [^,\n]*+, failing to use cgroups|Error (?:setting cgroup|chown''ing cgroup|writing procid|enabling per-cgroup).*|Create_Process: error tracking family with root \d+ via cgroup.*)'
    sample: Cannot mkdir /sys/fs/cgroup/htcondor, failing to use cgroups
    repeats: true
