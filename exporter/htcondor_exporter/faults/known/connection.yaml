summary: Connections to other daemons keep failing.
title: Connections of the {{ daemon }} failed
meaning: A peer refused a connection, or hung up during the security handshake, as it does while it restarts.
impact: Each failure loses one command, which is usually sent again.
advice: The next line of the log says which command failed. Check that the peer runs, and read its log.
messages:
  - log: any
    pattern: 'ERROR: SECMAN:\d+:(?:TCP connection to (?P<peer>.{1,600}?) failed|(?P<detail>.*))'
    sample: 'ERROR: SECMAN:2007:Failed to read resume session response classad from server.'
    fallback: true
  - log: any
    pattern: 'ChildAliveMsg: (?P<detail>failed to send DC_CHILDALIVE to parent)'
    sample: 'ChildAliveMsg: failed to send DC_CHILDALIVE to parent daemon at <192.0.2.1:9618> (try 1 of 3): CEDAR:6001:Failed to connect'
  - log: any
    pattern: 'DaemonCommandProtocol: (?P<detail>deadline for security handshake) with (?P<peer>[^ \n]{1,500}+)'
    sample: 'DaemonCommandProtocol: deadline for security handshake with <192.0.2.7:40100> has expired.'
peer: any
usual_at_stops: true
severity: info
per_hour: {info: 10, warning: 1}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, crash, peer_timeout,
  collector_unreachable, submitter_skipped, no_free_ports, out_of_resources]
