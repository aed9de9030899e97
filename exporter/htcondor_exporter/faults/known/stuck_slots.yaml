summary: A slot is claimed but runs nothing.
meaning: >-
  A slot has been Claimed/Idle for 15 minutes. Between two jobs that state lasts seconds. Partitionable slots
  are left out.
impact: The slot does no work, and nobody else can have it.
advice: >-
  See who holds the claim with `condor_status -claimed`, then read that submit host's ShadowLog. `condor_vacate
  -fast {{ slot }}@{{ host }}` frees the slot. A dedicated scheduler keeps idle claims on purpose.
diagnosis:
  - condor_status -constraint 'State == "Claimed" && Activity == "Idle"' -af Name ClientMachine EnteredCurrentActivity
seconds: 900
causes: [master_died, master_silent, daemon_frozen]
alert:
  name: HTCondorSlotsStuckClaimedIdle
  severity: warning
  for: 2m
  description: A slot on {{ host }} has been Claimed/Idle for {{ duration }}.
  silenced_by: [fatal_error]
  daemons: [startd, starter]
