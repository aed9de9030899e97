summary: Many jobs are being held.
area: jobs
meaning: Holds are a large share of all runs. condor_hold is left out.
impact: Slots and transfers are spent on jobs that do not finish.
advice: >-
  If it is one user, tell them, and stop a release loop with `condor_hold {{ cluster }}`. If it is many, look
  for what they share: a file server, an image, a new policy.
diagnosis:
  - condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sort -rn | head
  - htcondor-exporter explain "$(condor_config_val LOG)"
per_hour: {alert: 20}
share: 0.25
causes: [site_hold_surge, user_failures, bad_node, bad_endpoint, bad_access_point, shared_failure]
alert:
  name: HTCondorHoldStorm
  labels: [fault]
  severity: warning
  description: >-
    {{ count }} jobs on {{ host }} were held within an hour.
  step: >-
    See there whose they are with `condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq
    -c`.
  daemons: [schedd, shadow]
