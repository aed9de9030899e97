summary: The startd has marked a slot as broken.
title: The startd marked a slot as broken
meaning: A slot could not be set up, or cleaned up after a job, so the startd set its resources aside.
impact: Those cores and that memory run nothing meanwhile. The startd keeps trying to clean up some causes.
advice: >-
  Clear what the reason names, then restart the startd. Stop it with `condor_off -peaceful -startd -name
  {{ execute_host }}`, and when its jobs are done run `condor_on -startd -name {{ execute_host }}`.
diagnosis:
  - grep -hE '[Bb]roken' "$(condor_config_val LOG)"/StartLog* | tail
messages:
  - log: startd
    pattern: '(?:(?P<about>[\w.-]{1,64}+)[\[\d.\]]*+: |)Starter exit code: \d+ which is SlotBrokenCode=\d+ Reason=(?P<detail>.*)'
    sample: 'slot1_1: Starter exit code: 15 which is SlotBrokenCode=5 Reason=Could not clean up Logical Volume'
  - log: startd
    pattern: 'ERROR: (?P<detail>Can''t allocate .*)'
    sample: 'ERROR: Can''t allocate 3rd slot of type 1'
noun: slot
per_hour: {alert: 1}
causes: [bad_config]
alert:
  name: HTCondorSlotBroken
  severity: warning
  for: 5m
  labels: [daemon, kind]
  on_node: true
