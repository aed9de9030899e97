summary: The collector drops queries.
title: The collector dropped queries that it had no workers for
meaning: More queries were waiting than COLLECTOR_QUERY_WORKERS_PENDING allows, or they waited too long.
impact: condor_status fails, and a negotiation cycle can be lost.
advice: >-
  The lines with "Query info" in CollectorLog name who asks. Slow down the busiest, or raise
  COLLECTOR_QUERY_WORKERS if the host has the memory.
messages:
  - log: collector
    pattern: 'QueryWorker: (?P<detail>dropping (?:\w+ priority|stale) query request)'
    sample: 'QueryWorker: dropping low priority query request due to max pending workers of 50 ( max 4 reserved 1 active 3 pending 50 )'
  - log: collector
    pattern: 'QueryWorker: (?P<detail>max_worktime expired)'
    sample: 'QueryWorker: max_worktime expired while sending query result to client -- aborting'
per_hour: {info: 10, warning: 100}
