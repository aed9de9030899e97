summary: The schedd turns away a negotiator.
title: The schedd refused to negotiate with a negotiator that it does not know
meaning: A negotiator called that the schedd takes for neither its own pool's nor one that it flocks to.
impact: That negotiator matches none of this schedd's jobs.
advice: >-
  Check that the name in COLLECTOR_HOST or FLOCK_TO resolves to the address from which that negotiator calls.
messages:
  - log: schedd
    pattern: 'Unknown negotiator \(?(?P<about>.{1,300}?)\)?\. +Aborting negotiation'
    sample: 'Unknown negotiator (192.0.2.9).  Aborting negotiation.'
noun: negotiator
per_hour: {warning: 3}
