summary: Many of a pool's execute nodes are lost.
area: exporter
meaning: >-
  A node counts once it has not answered for 5 minutes, or while its master or a daemon is dead, frozen or
  crash-looping. The nodes' own tickets are silenced meanwhile. A label that differs between nodes, such as
  `rack`, comes from just one of the lost nodes.
impact: The pool has lost these nodes' slots, and the jobs that ran there start again.
advice: >-
  Look for what the lost nodes share: power, a switch, a firewall rule, or a configuration or package that
  was just pushed. The Pool overview dashboard lists them. For planned work, set a silence in Alertmanager;
  for a retired host, remove the target.
diagnosis:
  - condor_status -master
  - ping -c 3 {{ host }}
  - curl -i http://{{ host }}:19618/-/ready
  - systemctl status htcondor-exporter
threshold: 3
share: 0.25
alert:
  name: HTCondorExecuteNodesDown
  severity: critical
  pooled: true
  description: >-
    {{ count }} execute nodes of {{ pool }} do not answer, or have lost a daemon. They include
    {{ lost_nodes }}.
  when: >-
    It fires at {{ threshold }} nodes, or all of a smaller pool's, if that is {{ share }} or more of them. Never
    at one.
  silences_in_pool:
    - faults: [exporter_down, master_died, master_silent, crash_loop, daemon_down, daemon_frozen, node_lost,
        reconnect_failed, run_time_lost, shadow_death, start_refused, eviction]
