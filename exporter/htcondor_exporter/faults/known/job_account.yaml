summary: A job's owner has no account on a host.
title: The {{ daemon }} could not switch to the account of a job's owner
meaning: The host does not know the user, as when its directory service is down or lacks the account.
impact: The job is held, or fails before it starts.
advice: >-
  Look the user up on this host with `getent passwd {{ about }}`. If the host does not know the user, check sssd,
  LDAP or whatever gives it its accounts.
messages:
  - log: starter
    pattern: 'ERROR: Uid for "(?P<about>[^"\n]{1,200}+)" not found in passwd'
    sample: 'ERROR: Uid for "alice" not found in passwd file and SOFT_UID_DOMAIN is False'
  - log: [schedd, shadow]
    pattern: 'init_user_ids(?:_from_ad|)\(\) failed (?:as|for) user (?P<about>[^ !\n]{1,200}+)'
    sample: 'init_user_ids() failed as user alice'
  - log: schedd
    pattern: '(?:ERROR - |)init_user_ids\((?P<about>[^)\n]{1,200}+)\) failed'
    sample: 'init_user_ids(alice) failed - putting job on hold.'
  - log: [schedd, job_router]
    pattern: 'Failed to find UID and GID for user (?P<about>[^ \n]{1,200}?)\. '
    sample: 'Failed to find UID and GID for user alice. Cannot chown /var/lib/condor/spool/7/0 to user.'
  - log: starter
    pattern: 'ERROR: the submitting host claims to be in our UidDomain \([^)\n]*+\), yet (?P<detail>its hostname \([^)\n]*+\) does not match)'
    sample: 'ERROR: the submitting host claims to be in our UidDomain (example.org), yet its hostname (192.0.2.1) does not match.'
    variant: domain
  - log: schedd
    pattern: 'User (?P<about>[^ \n]{1,200}+) (?P<detail>has no OS user|has OS user [^ \n]++ which is not a valid OS account)'
    sample: 'User alice@example.org has no OS user, aborting transaction'
  - log: [schedd, shadow, job_router]
    pattern: '(?:Failed in |WriteUserLog::initialize: )init_user_ids\((?P<about>[^,)\n]{1,200}+)'
    sample: 'Failed in init_user_ids(alice,)'
variants:
  domain:
    title: The starter runs jobs as nobody, because the access point's name is not in its UID_DOMAIN
    advice: >-
      Such jobs cannot use their owners' files. Fix the access point's reverse DNS record, or set TRUST_UID_DOMAIN
      = True on this node.
noun: user
per_hour: {warning: 3}
causes: [hold]
