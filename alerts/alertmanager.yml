# One incident, one page. Made by `htcondor-exporter assets`: copy it, and put in your own receivers.
route:
  receiver: tickets
  group_by: [job, alertname, daemon]
  group_wait: 2m
  group_interval: 2m
  repeat_interval: 12h
  routes:
  - matchers:
    - fault="user"
    receiver: users
    group_by: [job, instance]
  - matchers:
    - severity="critical"
    receiver: pager
    group_wait: 10s
    repeat_interval: 4h
  - matchers:
    - alertname=~"HTCondorUserJobsFailing"
    receiver: users
    group_by: [job, alertname, user]
  - matchers:
    - alertname=~"HTCondorEndpointFailing|HTCondorExecuteHostEatsJobs|HTCondorExecuteHostLost"
    group_wait: 1m
    group_interval: 30s
inhibit_rules:
- source_matchers:
  - alertname="HTCondorAccessPointDown"
  target_matchers:
  - alertname=~"HTCondorExporterDown"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorAccessPointDown"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorAccessPointFailingJobs"
  target_matchers:
  - alertname=~"HTCondorDiskFull|HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorAuthenticationFailures"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorAuthenticationFailures"
  target_matchers:
  - alertname=~"HTCondorJobRouterFailing"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorBadConfiguration"
  target_matchers:
  - alertname=~"HTCondorJobRouterFailing|HTCondorSlotBroken"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorCentralManagerDown"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorCentralManagerDown"
  target_matchers:
  - alertname=~"HTCondorExporterDown"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorCentralManagerDown"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable|HTCondorNegotiationStalled"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorClockWrong"
  target_matchers:
  - alertname=~"HTCondorExporterLogStale"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorCollectorUnreachable"
  target_matchers:
  - alertname=~"HTCondorJobRouterFailing"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  target_matchers:
  - alertname=~"HTCondorBadConfiguration|HTCondorDaemonCrashed|HTCondorDaemonDown|HTCondorDiskFull|HTCondorJobQueueUpdatesFailing|HTCondorJobRouterFailing|HTCondorNegotiationStalled|HTCondorNoMatchmaking|HTCondorRepeatedFatalErrors|HTCondorSharedPortBusy|HTCondorSlotBroken"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable|HTCondorNegotiationStalled"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  - daemon="negotiator"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonCrashLooping"
  - daemon="schedd"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonCrashed"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonCrashed"
  target_matchers:
  - alertname=~"HTCondorJobQueueUpdatesFailing|HTCondorJobRouterFailing"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  target_matchers:
  - alertname=~"HTCondorDaemonCrashed|HTCondorJobQueueUpdatesFailing|HTCondorJobRouterFailing|HTCondorNoMatchmaking|HTCondorRepeatedFatalErrors|HTCondorSharedPortBusy"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable|HTCondorNegotiationStalled"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  - daemon="negotiator"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonDown"
  - daemon="schedd"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  target_matchers:
  - alertname=~"HTCondorClaimsFailing|HTCondorJobQueueUpdatesFailing|HTCondorJobRouterFailing|HTCondorNegotiationStalled|HTCondorNoMatchmaking|HTCondorSharedPortBusy"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  - daemon="collector"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable|HTCondorNegotiationStalled"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  - daemon="negotiator"
  target_matchers:
  - alertname=~"HTCondorNoMatchmaking"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  - daemon="schedd"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorDaemonFrozen"
  - daemon=~"startd|starter"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorDiskFull"
  target_matchers:
  - alertname=~"HTCondorScratchFolderFailing"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorEndpointFailing"
  target_matchers:
  - alertname=~"HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorEndpointFailing"
  target_matchers:
  - alertname=~"HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExecuteHostEatsJobs"
  target_matchers:
  - alertname=~"HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExecuteHostEatsJobs"
  target_matchers:
  - alertname=~"HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExecuteHostEatsJobs"
  target_matchers:
  - alertname=~"HTCondorDockerFailing|HTCondorLogicalVolumesFailing|HTCondorScratchFolderFailing|HTCondorSingularityFailing|HTCondorSlotBroken"
  - severity!="critical"
  equal: [job, execute_host]
- source_matchers:
  - alertname="HTCondorExecuteHostLost"
  target_matchers:
  - alertname=~"HTCondorReconnectsFailing|HTCondorRunTimeLost"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExecuteHostLost"
  target_matchers:
  - alertname=~"HTCondorReconnectsFailing|HTCondorRunTimeLost"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExecuteNodesDown"
  target_matchers:
  - alertname=~"HTCondorEvictionsLosingOutput|HTCondorExecuteHostLost|HTCondorJobStartsFailing|HTCondorReconnectsFailing|HTCondorRunTimeLost|HTCondorShadowExceptions"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExecuteNodesDown"
  target_matchers:
  - alertname=~"HTCondorDaemonCrashLooping|HTCondorDaemonDown|HTCondorDaemonFrozen|HTCondorExporterDown|HTCondorMasterDied|HTCondorMasterSilent"
  - severity!="critical"
  equal: [job]
- source_matchers:
  - alertname="HTCondorExporterBehind"
  target_matchers:
  - alertname=~"HTCondorExporterLogStale"
  equal: [job, instance, log]
- source_matchers:
  - alertname="HTCondorExporterLogTimeWrong"
  target_matchers:
  - alertname=~"HTCondorExporterBlindSpot|HTCondorExporterLogStale"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExporterLogUnreadable"
  target_matchers:
  - alertname=~"HTCondorExporterSeesNoLogs"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorExporterLogUnreadable"
  target_matchers:
  - alertname=~"HTCondorExporterLogStale"
  equal: [job, instance, log]
- source_matchers:
  - alertname="HTCondorExporterUnrecognisedLines"
  target_matchers:
  - alertname=~"HTCondorExporterBlindSpot|HTCondorExporterLogStale"
  equal: [job, instance, log]
- source_matchers:
  - alertname="HTCondorJobsFailingEverywhere"
  target_matchers:
  - alertname=~"HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorMasterDied"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable|HTCondorMasterSilent"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorMasterDied"
  target_matchers:
  - alertname=~"HTCondorBadConfiguration|HTCondorClaimsFailing|HTCondorDaemonCrashLooping|HTCondorDaemonDown|HTCondorDaemonFrozen|HTCondorJobQueueUpdatesFailing|HTCondorJobRouterFailing|HTCondorNegotiationStalled|HTCondorNoMatchmaking|HTCondorRepeatedFatalErrors|HTCondorSharedPortBusy|HTCondorSlotBroken"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorMasterDied"
  - daemon=~"startd|starter"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorMasterDied"
  - daemon=~"starter"
  target_matchers:
  - alertname=~"HTCondorStartersDying"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorMasterSilent"
  target_matchers:
  - alertname=~"HTCondorClaimsFailing|HTCondorCollectorUnreachable|HTCondorDaemonCrashLooping|HTCondorDaemonDown|HTCondorDaemonFrozen|HTCondorJobQueueUpdatesFailing|HTCondorJobRouterFailing|HTCondorNegotiationStalled|HTCondorNoMatchmaking|HTCondorSharedPortBusy|HTCondorSlotsStuckClaimedIdle"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorOutOfResources"
  target_matchers:
  - alertname=~"HTCondorCollectorUnreachable|HTCondorSharedPortFailing"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorOutOfResources"
  target_matchers:
  - alertname=~"HTCondorClaimsFailing|HTCondorJobRouterFailing|HTCondorShadowsCannotStart"
  equal: [job, instance, daemon]
- source_matchers:
  - alertname="HTCondorRepeatedFatalErrors"
  - daemon=~"startd|starter"
  target_matchers:
  - alertname=~"HTCondorSlotsStuckClaimedIdle"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorRepeatedFatalErrors"
  - daemon=~"starter"
  target_matchers:
  - alertname=~"HTCondorStartersDying"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorShadowExceptions"
  target_matchers:
  - alertname=~"HTCondorRunTimeLost|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorSiteFaultHoldSurge"
  target_matchers:
  - alertname=~"HTCondorAccessPointFailingJobs|HTCondorDiskFull|HTCondorHoldStorm|HTCondorRunTimeLost|HTCondorSiteFaultHolds|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorSiteFaultHolds"
  - fault!="user"
  target_matchers:
  - alertname=~"HTCondorRunTimeLost|HTCondorTransferBytesDiscarded"
  equal: [job, instance]
- source_matchers:
  - alertname="HTCondorUserJobsFailing"
  target_matchers:
  - alertname=~"HTCondorHoldStorm|HTCondorRunTimeLost"
  - fault="user"
  equal: [job, instance]
receivers:
- name: pager
  webhook_configs:
  - url: http://127.0.0.1:5001/pager
- name: tickets
  webhook_configs:
  - url: http://127.0.0.1:5001/tickets
- name: users
  webhook_configs:
  - url: http://127.0.0.1:5001/users
