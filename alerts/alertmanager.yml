# One incident, one page. Put your own pager and ticket queue in the receivers.
route:
  receiver: tickets
  # Not by instance: a fault that strikes a hundred hosts at once is still one incident.
  group_by: [job, alertname, daemon]
  group_wait: 2m
  group_interval: 5m
  repeat_interval: 12h
  routes:
    - matchers: ['severity="critical"']
      receiver: pager
      group_wait: 10s
      repeat_interval: 4h

inhibit_rules:
  - source_matchers: ['alertname="HTCondorDaemonCrashLooping"']
    target_matchers:
      - alertname=~"HTCondor(DaemonDown|DaemonCrashed|RepeatedFatalErrors|NegotiationStalled|DiskFull)"
    equal: [job, instance, daemon]
  - source_matchers: ['alertname="HTCondorDaemonDown"']
    target_matchers: ['alertname=~"HTCondor(DaemonCrashed|RepeatedFatalErrors)"']
    equal: [job, instance, daemon]
  # What the logs last said about a dead master's daemons is stale.
  - source_matchers: ['alertname="HTCondorMasterSilent"']
    target_matchers:
      - alertname=~"HTCondor(DaemonCrashLooping|DaemonDown|NegotiationStalled|SlotsStuckClaimedIdle)"
    equal: [job, instance]
  - source_matchers: ['alertname="HTCondorSiteFaultHoldSurge"']
    target_matchers: ['alertname=~"HTCondor(SiteFaultHolds|HoldStorm|ExecuteHostEatsJobs|DiskFull)"']
    equal: [job, instance]
  # These are what a fault costs; the alert for its cause says more.
  - source_matchers: ['alertname=~"HTCondor(SiteFaultHolds|SiteFaultHoldSurge|ShadowExceptions)"']
    target_matchers: ['alertname=~"HTCondor(TransferBytesDiscarded|RunTimeLost)"']
    equal: [job, instance]
  - source_matchers: ['alertname="HTCondorRepeatedFatalErrors"', 'daemon="starter"']
    target_matchers: ['alertname=~"HTCondor(StartersDying|SlotsStuckClaimedIdle)"']
    equal: [job, instance]

receivers:
  - name: pager
    webhook_configs:
      - url: http://127.0.0.1:5001/pager
  - name: tickets
    webhook_configs:
      - url: http://127.0.0.1:5001/tickets
