summary: A daemon could not set a Windows ACL.
title: The {{ daemon }} could not set a Windows ACL
meaning: Setting the permissions of a job's folder failed.
impact: The job cannot use the folder, and may be held.
advice: Check who owns the folder, and the service's rights.
messages:
  - log: any
    pattern: perm:.*?(?:failed|Unable to)
    sample: 'perm::set_acls(C:\condor\spool\1): Unable to set file ACL(err=6).'
