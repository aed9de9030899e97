summary: An execute node went away while it ran jobs.
area: jobs
meaning: >-
  The node did not answer until its jobs' leases ran out, or it no longer knew their claims. It lost power,
  crashed, restarted or was cut off.
impact: Every job that ran there starts over elsewhere.
advice: >-
  Check the node with `condor_status -direct {{ execute_host }}`, and the network to it. If it is back, its
  MasterLog and the kernel's log say why it went.
diagnosis:
  - condor_status -direct {{ execute_host }}
  - grep -h 'Reconnect FAILED' "$(condor_config_val SHADOW_LOG)" | tail
per_hour: {warning: 2, alert: 2}
alert:
  name: HTCondorExecuteHostLost
  severity: warning
  labels: [execute_host]
  pooled: true
  description: >-
    {{ execute_host }} went away, and {{ count }} running jobs were lost with it.
  words_for: execute_host
  words_only: lease_expired|claim_gone|starter_gone|link_lost|ReconnectFailed
