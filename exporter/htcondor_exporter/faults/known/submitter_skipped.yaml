summary: The negotiator cannot negotiate with a schedd.
title: The negotiator skipped submitters whose schedd it could not reach
meaning: The negotiator gave up on a submitter for a cycle, because talking to its schedd failed.
impact: That submitter's idle jobs get no matches.
advice: >-
  Check that the schedd runs and that the central manager can connect to it. After a schedd stops, this goes
  on until its ads expire.
messages:
  - log: negotiator
    pattern: Failed to send (?:NEGOTIATE command|submitterName/eom) to [^ \n]{1,500}+ \((?P<peer>.*)
    sample: Failed to send NEGOTIATE command to alice@example.org (<192.0.2.1:9618>)
  - log: negotiator
    pattern: Failed to connect to (?:[^ \n]++ \((?P<peer><.*)|)
    sample: Failed to connect to alice@example.org (<192.0.2.1:9618>)
  - log: negotiator
    pattern: 'Error: Ignoring submitter for this'
    sample: 'Error: Ignoring submitter for this cycle'
    repeats: true
noun: host
peer: schedd
usual_at_stops: true
usual_at_restarts: true
per_hour: {warning: 5}
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, crash, peer_timeout, authentication]
