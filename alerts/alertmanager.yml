# One incident, one page. Made by `htcondor-exporter assets`: copy it, and put in your own receivers.
route:
  receiver: tickets
  group_by: [job, alertname, daemon]
  group_wait: 2m
  group_interval: 5m
  repeat_interval: 12h
  routes:
  - matchers:
    - severity="critical"
    receiver: pager
    group_wait: 10s
    repeat_interval: 4h
  - matchers:
    - alertname=~"HTCondor(EndpointFailing|ExecuteHostEatsJobs)"
    group_wait: 30s
    group_interval: 1m
inhibit_rules:
- source_matchers:
  - alertname="HTCondorAccessPointDown"
  target_matchers:
  - alertname=~"HTCondor(ExporterDown)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorAccessPointDown"
  target_matchers:
  - alertname=~"HTCondor(SlotsStuckClaimedIdle)"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorAccessPointFailingJobs"
  target_matchers:
  - alertname=~"HTCondor(DiskFull|HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorAuthenticationFailures"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorCentralManagerDown"
  target_matchers:
  - alertname=~"HTCondor(ExporterDown)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorCentralManagerDown"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable|NegotiationStalled)"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorClockWrong"
  target_matchers:
  - alertname=~"HTCondor(ExporterLogStale)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  target_matchers:
  - alertname=~"HTCondor(BadConfiguration|DaemonCrashed|DaemonDown|DiskFull|JobQueueUpdatesFailing|JobRouterFailing|NegotiationStalled|RepeatedFatalErrors|SharedPortBusy)"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonCrashed"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonCrashed"
  target_matchers:
  - alertname=~"HTCondor(JobQueueUpdatesFailing)"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  target_matchers:
  - alertname=~"HTCondor(DaemonCrashed|JobQueueUpdatesFailing|JobRouterFailing|RepeatedFatalErrors|SharedPortBusy)"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  target_matchers:
  - alertname=~"HTCondor(JobQueueUpdatesFailing|JobRouterFailing|NegotiationStalled|SharedPortBusy)"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  - daemon=~"startd|starter"
  target_matchers:
  - alertname=~"HTCondor(SlotsStuckClaimedIdle)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDiskFull"
  target_matchers:
  - alertname=~"HTCondor(ScratchFolderFailing)"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorEndpointFailing"
  target_matchers:
  - alertname=~"HTCondor(HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorEndpointFailing"
  target_matchers:
  - alertname=~"HTCondor(HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExecuteHostEatsJobs"
  target_matchers:
  - alertname=~"HTCondor(HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExecuteHostEatsJobs"
  target_matchers:
  - alertname=~"HTCondor(HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExecuteHostEatsJobs"
  target_matchers:
  - alertname=~"HTCondor(DockerFailing|LogicalVolumesFailing|ScratchFolderFailing|SingularityFailing|SlotBroken)"
  - severity!="critical"
  equal: [job, execute_host]
- source_matchers:
  - alertname="HTCondorExecuteNodesDown"
  target_matchers:
  - alertname=~"HTCondor(DaemonCrashLooping|DaemonDown|DaemonFrozen|EvictionsLosingOutput|ExporterDown|JobStartsFailing|MasterDied|MasterSilent|ReconnectsFailing|RunTimeLost|ShadowExceptions)"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExporterBehind"
  target_matchers:
  - alertname=~"HTCondor(ExporterLogStale)"
  equal: [job, instance, log]
- source_matchers:
  - alertname="HTCondorExporterLogTimeWrong"
  target_matchers:
  - alertname=~"HTCondor(ExporterBlindSpot|ExporterLogStale)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExporterLogUnreadable"
  target_matchers:
  - alertname=~"HTCondor(ExporterSeesNoLogs)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExporterLogUnreadable"
  target_matchers:
  - alertname=~"HTCondor(ExporterLogStale)"
  equal: [job, instance, log]
- source_matchers:
  - alertname="HTCondorExporterUnrecognisedLines"
  target_matchers:
  - alertname=~"HTCondor(ExporterBlindSpot|ExporterLogStale)"
  equal: [job, instance, log]
- source_matchers:
  - alertname="HTCondorJobsFailingEverywhere"
  target_matchers:
  - alertname=~"HTCondor(HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorMasterDied"
  target_matchers:
  - alertname=~"HTCondor(BadConfiguration|CollectorUnreachable|DaemonCrashLooping|DaemonDown|DaemonFrozen|JobQueueUpdatesFailing|JobRouterFailing|MasterSilent|NegotiationStalled|RepeatedFatalErrors|SharedPortBusy|SlotsStuckClaimedIdle|StartersDying)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorMasterSilent"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable|DaemonCrashLooping|DaemonDown|DaemonFrozen|JobQueueUpdatesFailing|JobRouterFailing|NegotiationStalled|SharedPortBusy|SlotsStuckClaimedIdle)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorOutOfResources"
  target_matchers:
  - alertname=~"HTCondor(ShadowsCannotStart)"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorRepeatedFatalErrors"
  - daemon=~"startd|starter"
  target_matchers:
  - alertname=~"HTCondor(SlotsStuckClaimedIdle)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorRepeatedFatalErrors"
  - daemon=~"starter"
  target_matchers:
  - alertname=~"HTCondor(StartersDying)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorShadowExceptions"
  target_matchers:
  - alertname=~"HTCondor(RunTimeLost|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorSiteFaultHoldSurge"
  target_matchers:
  - alertname=~"HTCondor(AccessPointFailingJobs|DiskFull|HoldStorm|RunTimeLost|SiteFaultHolds|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorSiteFaultHolds"
  target_matchers:
  - alertname=~"HTCondor(RunTimeLost|TransferBytesDiscarded)"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorUserJobsFailing"
  target_matchers:
  - alertname=~"HTCondor(HoldStorm)"
  equal: [job, instance]
- source_matchers:
  - alertname=~"HTCondorDaemon(CrashLooping|Down|Frozen)"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondor(CollectorUnreachable|NegotiationStalled)"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname=~"HTCondorDaemon(CrashLooping|Down|Frozen)"
  - daemon="schedd"
  target_matchers:
  - alertname=~"HTCondor(SlotsStuckClaimedIdle)"
  - severity!="critical"
  equal: [job]
receivers:
- name: pager
  webhook_configs:
  - url: http://127.0.0.1:5001/pager
- name: tickets
  webhook_configs:
  - url: http://127.0.0.1:5001/tickets
