summary: The collector drops ads that it cannot use.
title: The collector dropped ads that it could not use
meaning: An update did not parse, or lacked the name or address by which the collector files it.
impact: Whatever sent it is missing from the pool.
advice: >-
  The lines before it in CollectorLog say which attribute is missing. Look at the sender's name settings, or at the
  script that runs condor_advertise.
messages:
  - log: collector
    pattern: 'Could not make hashkey'
    sample: 'Could not make hashkey --- ignoring ad'
  - log: collector
    pattern: 'Received malformed ad'
    sample: 'Received malformed ad from command (0). Ignoring.'
    repeats: true
per_hour: {info: 3, warning: 10}
