summary: An execute node lost contact with an access point.
title: A lease expired, because the access point fell silent
meaning: A claim's or a job's lease ran out, because the schedd or the shadow stopped renewing it.
impact: The job is killed, and its run time is lost.
advice: Check that the access point was up at that time, and the network between it and this node.
messages:
  - log: [startd, starter]
    pattern: '(?:[\w.\[\]-]{1,100}+: |)State change: (?P<detail>claim lease expired)'
    sample: 'slot1_1: State change: claim lease expired (condor_schedd gone?), evicting claim'
  - log: [startd, starter]
    pattern: (?P<detail>No reconnect from shadow for \d+ seconds)
    sample: No reconnect from shadow for 2400 seconds, aborting job execution!
peer: schedd
usual_at_stops: true
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, crash]
