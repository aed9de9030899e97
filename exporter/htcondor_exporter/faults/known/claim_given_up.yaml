summary: The schedd gave up a slot on which shadows kept failing.
title: The schedd gave up matches after repeated shadow exceptions
meaning: A match reached MAX_SHADOW_EXCEPTIONS.
impact: The job waits for another match.
advice: Read the job's last lines in ShadowLog, and the StarterLog of the node that it was matched to.
messages:
  - log: schedd
    pattern: Match for (?:cluster |)(?P<about>[\d.]{1,40}+) has had \d+ shadow exceptions
    sample: Match for 1.0 has had 5 shadow exceptions, relinquishing.
noun: job
per_hour: {warning: 3}
causes: [shadow_death, fatal_error]
