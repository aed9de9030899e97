summary: Jobs wait, and no negotiator matches them.
area: jobs
meaning: >-
  The negotiator or the collector was turned off, or the schedd cannot reach the negotiator or turns it away, and
  jobs are left waiting. A daemon that is off while no job waits is no fault.
impact: Claims in use go on, but no idle job gets a new slot.
advice: >-
  On the central manager, `condor_who -daemons` shows whether the negotiator and the collector run, and `condor_on
  -daemon negotiator` starts one that is off. If both run, check the way there from the access point.
diagnosis:
  - condor_status -negotiator
  - condor_who -daemons
variants:
  denied:
    title: denied the negotiator permission
    advice: >-
      On the access point, `condor_config_val -schedd ALLOW_NEGOTIATOR DENY_NEGOTIATOR` shows who may negotiate. Let
      in the identity that the PERMISSION DENIED line names, and run `condor_reconfig`.
seconds: 300
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down]
alert:
  name: HTCondorNoMatchmaking
  severity: critical
  labels: [daemon]
  for: 300s
  for_is_threshold: true
  description: Jobs wait, and nothing matches them. As {{ host }} sees it, the {{ daemon }} is off or cannot be reached.
  step: If it was turned off and forgotten, run `condor_on -daemon {{ daemon }}` on the central manager.
  when: It fires once jobs have waited for a further {{ duration }}, after the 90 seconds that a restart may take.
