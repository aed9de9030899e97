summary: Jobs wait, and none runs.
area: jobs
title: Jobs wait, and none starts
meaning: >-
  The negotiator has asked for this schedd's jobs for half an hour, or for 30 cycles, and in that time none ran. The
  schedd's ad, in .schedd_classad, must show it, so a later reading of the logs does not find this.
impact: No work gets done.
advice: >-
  `condor_status -compact` shows whether there are nodes, and whether they are busy or drained. If some are free,
  `condor_q -all -idle -better-analyze:summary` shows whether they reject the jobs or the jobs reject them.
diagnosis:
  - condor_status -af Name State Start
causes: [limit_blocked, no_matchmaking, master_died, daemon_frozen, crash_loop, daemon_down]
