summary: Calls to another daemon time out.
title: The {{ variant }} did not answer the {{ daemon }} in time
meaning: A daemon connected to a schedd, a collector or a startd, which then did not answer in time.
impact: The caller does nothing else while it waits. Jobs of a schedd that does not answer get no matches.
advice: 'Look at the peer: it is frozen or overloaded, or a firewall drops its packets.'
messages:
  - log: shadow
    pattern: 'condor_read\(\): timeout reading \d+ bytes from (?P<peer><.*)'
    sample: 'condor_read(): timeout reading 5 bytes from <192.0.2.7:9618>.'
    variant: startd
usual_at_stops: true
per_hour: {warning: 3}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down]
