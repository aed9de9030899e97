summary: The collector cannot forward ads.
title: The collector cannot forward ads to another collector
meaning: Sending ads on to the collector that CONDOR_VIEW_HOST names failed.
impact: That collector lacks these ads. If it is the top of a tree of collectors, their slots get no matches.
advice: Check that the collector that `condor_config_val CONDOR_VIEW_HOST` names runs, and lets this one in.
messages:
  - log: collector
    pattern: '(?:Failed to connect to CONDOR_VIEW_HOST|Can''t forward (?:startd private |)classad to View Collector) (?P<peer>[^ \n]{1,500}+)'
    sample: 'Failed to connect to CONDOR_VIEW_HOST cm1.example.org so not forwarding ad.'
noun: collector
peer: collector
usual_at_stops: true
usual_at_restarts: true
per_hour: {info: 10, warning: 100}
causes: [collector_unreachable, authentication]
