summary: A job keeps starting over.
area: jobs
meaning: One job ran again and again without finishing, or was held and released over and over.
impact: It takes a slot each time, and will not finish by itself.
advice: Fix the cause, and bound the retries with max_retries, or with NumHolds in the release expression.
diagnosis:
  - condor_q {{ job }} -af HoldReason NumHolds LastRemoteHost
threshold: 5
