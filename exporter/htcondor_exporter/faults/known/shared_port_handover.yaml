summary: A daemon cannot take connections from the shared port.
title: The {{ daemon }} cannot accept connections from the shared port
meaning: >-
  The daemon failed to accept a connection that condor_shared_port handed to it, or to make the socket for that.
impact: Nothing can reach the daemon, which may also spin on the error and fill its log.
advice: >-
  Look for denials by SELinux or AppArmor, as with `ausearch -m avc -ts recent`. Check that the daemon has file
  descriptors left, and the permissions of DAEMON_SOCKET_DIR.
diagnosis:
  - grep -h 'SharedPortEndpoint. failed' "$(condor_config_val LOG)"/*Log* | tail
messages:
  - log: any
    pattern: 'SharedPortEndpoint: failed to (?:accept connection|get ancillary data|receive message containing forwarded socket)'
    sample: 'SharedPortEndpoint: failed to accept connection on 5f3a/schedd_9_10d8'
  - log: any
    pattern: 'ERROR: SharedPortEndpoint: (?P<detail>failed to (?:bind to|listen on|open listener socket).*)'
    sample: 'ERROR: SharedPortEndpoint: failed to bind to /run/condor/schedd_9_10d8: Permission denied'
  - log: any
    pattern: 'ERROR: SharedPortEndpoint: (?P<detail>full listener socket name is too long)'
    sample: 'ERROR: SharedPortEndpoint: full listener socket name is too long. Consider changing DAEMON_SOCKET_DIR'
peer: any
per_hour: {info: 3, warning: 30, alert: 100}
causes: [out_of_resources]
alert:
  name: HTCondorSharedPortFailing
  severity: warning
