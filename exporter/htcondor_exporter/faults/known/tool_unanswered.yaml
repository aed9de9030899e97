summary: A tool could not reach a daemon.
title: A tool could not reach a daemon
meaning: A command such as condor_q could not connect. Only its own output shows this, when that is given to `explain`.
impact: The command failed.
advice: >-
  Check that the daemon runs on that host, and the address, the port and the firewall on the way to it. If the
  address is wrong, `condor_config_val -verbose COLLECTOR_HOST` shows where it comes from.
messages:
  - log: other
    pattern: 'CEDAR:6001:(?P<detail>Failed to connect) to (?P<peer><[^>\n]{1,500}+>)'
    sample: 'CEDAR:6001:Failed to connect to <192.0.2.1:9618?alias=cm.example.org&sock=collector>'
  - log: other
    pattern: 'SECMAN:2007:(?P<detail>Failed to .*)'
    sample: 'SECMAN:2007:Failed to end classad message.'
    variant: no_answer
  - log: other
    pattern: 'attempt to connect to (?P<peer><[^>\n]{1,500}+>) failed: (?P<detail>[^.(\n]{0,99}\w)'
    sample: 'attempt to connect to <192.0.2.1:9618> failed: Connection refused (connect errno = 111).'
    variant: attempt
variants:
  attempt:
    title: A connection to a daemon failed
    severity: info
    advice: >-
      If it was refused, nothing listens on that port: check that HTCondor runs there. If it timed out or had no
      route, check the address and the firewall. The next lines of the log say what the connection was for.
  no_answer:
    title: A daemon took a tool's connection, but did not answer
    advice: >-
      Most often the daemon is too busy, so try again and query it less often. Its log shows what it was doing,
      and whether it restarted or refused the connection.
peer: any
causes: [collector_unreachable, ccb, claim_failed]
