summary: No job gets through a concurrency limit.
area: jobs
meaning: >-
  The negotiator turns down every job that asks for one concurrency limit. NegotiatorLog does not give the limit's
  value, so a limit that has been seen to let jobs through counts only after 6 hours.
impact: Those jobs stay idle beside free slots.
advice: >-
  On the central manager, `condor_config_val -verbose {{ setting }}` shows the limit, and `condor_userprio -long`
  how much of it is in use. If it is 0 by mistake, raise it and run `condor_reconfig`.
diagnosis:
  - condor_config_val -dump _LIMIT
  - condor_userprio -long | grep ConcurrencyLimit
variants:
  group:
    title: An accounting group's quota lets none of its jobs start
    advice: >-
      `condor_userprio -quotas` shows which group it is. If its quota is 0 by mistake, raise its GROUP_QUOTA, or let it
      accept surplus.
seconds: 3600
alert:
  name: HTCondorConcurrencyLimitBlocked
  severity: warning
  labels: [limit]
  description: For {{ duration }}, the negotiator on {{ host }} has let no job through the concurrency limit {{ limit }}.
  step: See there whether it is 0 with `condor_config_val -dump _LIMIT`.
  when: It fires after {{ duration }}.
  daemons: [negotiator]
