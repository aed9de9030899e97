summary: A daemon killed a child that had stopped responding.
title: The {{ daemon }} killed a child that hung
meaning: A child sent no sign of life for NOT_RESPONDING_TIMEOUT, an hour by default.
impact: A shadow or starter that is killed ends its job's run.
advice: Look for a slow or dead file system, slow name lookups, or swapping on this host.
messages:
  - log: any
    pattern: 'ERROR: Child pid \d{1,18}+ appears hung'
    sample: 'ERROR: Child pid 13 appears hung! Killing it hard.'
