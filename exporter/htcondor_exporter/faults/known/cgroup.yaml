summary: An execute node cannot use cgroups.
title: The {{ daemon }} could not set up a cgroup
meaning: Making a job's cgroup, or setting a limit in it, failed.
impact: Jobs run with no limit on memory, and their use is measured poorly.
advice: >-
  Check that HTCondor runs as root, and that its service has the cgroup tree delegated to it. In a container,
  /sys/fs/cgroup must be writable.
messages:
  - log: [startd, starter]
    pattern: '(?P<detail>Cannot mkdir [^,\n]*+, failing to use cgroups|Error (?:setting cgroup (?!cpu weight|low memory|memory low|memsw|swap)|chown''ing cgroup|writing procid|enabling per-cgroup).*|Create_Process: error tracking family with root \d+ via cgroup.*)'
    sample: Cannot mkdir /sys/fs/cgroup/htcondor, failing to use cgroups
    repeats: true
  - log: [startd, starter]
    pattern: '(?:    |)Cgroup (?P<detail>[^ \n]{1,500}+ is not writeable)'
    sample: 'Cgroup /system.slice/htcondor is not writeable, cannot use cgroups'
    variant: not_writable
    repeats: true
  - log: [startd, starter]
    pattern: 'ProcFamilyDirectCgroupV2::track_family_via_cgroup (?P<detail>error writing to .*)'
    sample: 'ProcFamilyDirectCgroupV2::track_family_via_cgroup error writing to /sys/fs/cgroup/htcondor/cgroup.subtree_control: Device or resource busy'
    repeats: true
variants:
  not_writable:
    title: The {{ daemon }} runs jobs without a cgroup, because it may not write one
    advice: >-
      That is usual in a container or a glidein. On a node of your own, set Delegate=yes for the condor service
      (untested).
    severity: info
