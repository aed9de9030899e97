summary: HTCondor ran out of disk space.
title: The {{ daemon }} ran out of disk space
meaning: >-
  A daemon could not write on this host: the disk is full, or out of inodes. What a peer says of its own disk
  does not count.
impact: Output is lost and jobs are held. A full spool or log folder stops the schedd.
advice: Free space or inodes on the disk that holds the file. Then release the jobs that it held with `{{ release }}`.
diagnosis:
  - grep -hE 'No space left' "$(condor_config_val LOG)"/*Log* | tail
  - df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"
noun: file
peer: any
per_hour: {alert: 1}
stops_daemons: true
alert:
  name: HTCondorDiskFull
  severity: warning
  labels: [daemon, kind]
  description: The {{ daemon }} on {{ host }} could not write for lack of space, {{ times }} within an hour.
  step: Find the full disk there with `df -h; df -i`, and free space on it.
  silenced_by: [crash_loop, site_hold_surge, bad_access_point]
