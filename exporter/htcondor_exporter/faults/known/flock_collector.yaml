summary: The schedd cannot reach a collector that its own pool does not depend on.
title: The schedd cannot reach a collector that it flocks to
meaning: >-
  The schedd's updates to one collector fail, while the local negotiator still finds the schedd or the master's
  updates get through. That collector is one of FLOCK_TO, or a spare.
impact: Jobs cannot go to that pool. The local pool is not affected.
advice: >-
  Ask whoever runs that collector, or take it out of the list that `condor_config_val -verbose FLOCK_TO` shows.
noun: collector
per_hour: {warning: 3}
causes: [authentication, permission_denied]
