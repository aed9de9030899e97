summary: Jobs were put on hold.
area: jobs
meaning: A job was stopped and stays in the queue until it is released or removed.
impact: Its run, if it had one, is lost.
advice: Read the reason with `condor_q -hold {{ job }}`, and fix what it names. Then run `{{ release }}`.
diagnosis:
  - condor_q -all -hold
