summary: Name lookups are slow.
title: The {{ daemon }} waited for slow DNS lookups
meaning: A daemon waited more than 2 seconds for a DNS query.
impact: The daemon does nothing else while it waits, so its clients time out.
advice: >-
  Check the name servers in /etc/resolv.conf and the reverse records of the pool's hosts, or run a local cache.
diagnosis:
  - grep -hE 'slow DNS' "$(condor_config_val LOG)"/*Log* | tail
messages:
  - log: any
    pattern: 'WARNING: Saw slow DNS query, which may impact entire system: \w{1,20}\((?P<about>[^)\n]{0,255}+)\) took '
    sample: 'WARNING: Saw slow DNS query, which may impact entire system: getaddrinfo(ep1) took 20.000000 seconds.'
noun: name
per_hour: {warning: 3, alert: 20}
alert:
  name: HTCondorSlowDNS
  severity: warning
  labels: [daemon, kind]
