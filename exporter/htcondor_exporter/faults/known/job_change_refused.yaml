summary: The schedd refused a change to a job.
title: The schedd refused a change to a job
meaning: A client tried to change a job that belongs to another user, or to act as another user.
impact: The change or the submission is dropped.
advice: >-
  See which user the client is mapped to, with `condor_ping -verbose WRITE`. Only a job's owner and
  QUEUE_SUPER_USERS may change it.
messages:
  - log: schedd
    pattern: '(?P<detail>(?:OwnerCheck|UserCheck)\([^)\n]*+\) failed in .*)'
    sample: UserCheck(bob@example.org) failed in SetAttribute for job 12.0
  - log: schedd
    pattern: '(?P<detail>(?:SetAttribute|SetEffectiveOwner) security violation: .*)'
    sample: 'SetEffectiveOwner security violation: setting owner to alice when active owner is "bob"'
severity: info
causes: [authentication]
