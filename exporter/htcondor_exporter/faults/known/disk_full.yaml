summary: HTCondor ran out of disk space.
title: The {{ daemon }} ran out of disk space
meaning: >-
  A daemon could not write on this host: the disk is full, or out of inodes. What a peer says of its own disk
  does not count.
impact: Output is lost and jobs are held. A full spool or log folder stops the schedd.
advice: Free space or inodes on the disk that holds the file, then `condor_release` any jobs that were held.
diagnosis:
  - grep -hE 'No space left' "$(condor_config_val LOG)"/*Log* | tail
  - df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"
noun: file
peer: any
per_hour: {alert: 1}
alert:
  name: HTCondorDiskFull
  severity: warning
  labels: [daemon, kind]
