summary: A job matches no slot.
area: jobs
meaning: >-
  The negotiator found no match for the first job of a cluster for half an hour, or for 30 cycles, and no job like it
  has started. In three of those cycles a job after it got a free slot, so the pool was not simply full.
impact: The jobs that ask for the same stay idle.
advice: >-
  `condor_q -better-analyze {{ job }}` shows which requirement no slot meets. Correct it with `condor_qedit`, or
  remove the jobs and submit them again.
severity: info
