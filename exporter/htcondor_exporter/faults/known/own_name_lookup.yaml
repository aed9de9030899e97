summary: A daemon cannot look up the name of its own host.
title: The {{ daemon }} could not look up its own host name in DNS
meaning: The lookup failed as the daemon started, as it does when HTCondor starts before the network is up.
impact: >-
  The daemon starts late, and may take a short name or the loopback address, where no other host can reach it.
advice: >-
  Check that `getent hosts "$(hostname)"` answers, then restart HTCondor. Start its service after the network is
  online, or put the name in /etc/hosts.
diagnosis:
  - getent hosts "$(hostname)"
  - condor_config_val FULL_HOSTNAME IP_ADDRESS
messages:
  - log: daemons
    pattern: 'init_local_hostname(?:_impl|): ipv6_getaddrinfo\(\) returned (?P<detail>EAI_AGAIN) for ''(?P<about>[^''\n]{0,255}+)'''
    sample: 'init_local_hostname_impl: ipv6_getaddrinfo() returned EAI_AGAIN for ''ep1.example.org''.  Will try again after sleeping 3 seconds (try 2 of 20).'
  - log: daemons
    pattern: 'init_local_hostname(?:_impl|): ipv6_getaddrinfo\(\) (?:could not look up ''(?P<about>[^''\n]{0,255}+)'': (?P<detail>[^(\n]*[^(\n ])|(?P<detail2>never succeeded))'
    sample: 'init_local_hostname_impl: ipv6_getaddrinfo() could not look up ''ep1'': Name or service not known (-2).  Error is not recoverable; giving up.  Problems are likely.'
  - log: daemons
    pattern: 'Something went wrong identifying my hostname'
    sample: 'Something went wrong identifying my hostname and IP address.'
    repeats: true
noun: name
per_hour: {warning: 5}
