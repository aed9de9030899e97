summary: A daemon took too long to stop.
title: A daemon did not stop in the time that the master allows
meaning: The master's wait for a graceful or a fast shutdown ran out, and it went on to harder means.
impact: Jobs that were still saving their work are cut off.
advice: Read the end of that daemon's log to see what it waited for.
messages:
  - log: master
    pattern: 'Timeout for (?P<detail>(?:graceful|fast) shutdown has expired) for (?P<about>\w{1,40}+)'
    sample: 'Timeout for graceful shutdown has expired for STARTD.'
noun: daemon
severity: info
