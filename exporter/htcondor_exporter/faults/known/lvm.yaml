summary: An execute node cannot manage its jobs' logical volumes.
title: The {{ daemon }} could not manage a job's LVM logical volume
meaning: Making, mounting or removing a job's LVM volume failed.
impact: Jobs fail before they start, and volumes that are left behind use up the disk.
advice: >-
  Check the free space of the volume group, and look for volumes that earlier jobs left. `condor_off -peaceful
  -startd -name {{ execute_host }}` takes the node out meanwhile, and lets its running jobs finish.
diagnosis:
  - grep -hE 'LVM|[Ll]ogical [Vv]olume' "$(condor_config_val LOG)"/Start*Log* | tail
messages:
  - log: [startd, starter]
    pattern: (?P<detail>Failed to (?:setup LVM filesystem|create (?:LVM|new LV) |delete logical volume|cleanup (?:LV|volume manager)|get LVM pool size|allocate loopback device|list logical volumes|poll managed volume).*)
    sample: 'Failed to setup LVM filesystem for job: insufficient free space'
  - log: [startd, starter]
    pattern: '(?P<detail>Last chance cleanup of LV .*|Errors when cleaning up starter LV.*|Error: Failed to (?:get volume|list logi).*|ERROR: Underlying thin pool is out of space|WARNING: Thin pool used by startd .*)'
    sample: 'ERROR: Underlying thin pool is out of space and not recovering; evicting this job but not holding it.'
per_hour: {warning: 1, alert: 3}
alert:
  name: HTCondorLogicalVolumesFailing
  severity: warning
  labels: [daemon, kind]
  on_node: true
