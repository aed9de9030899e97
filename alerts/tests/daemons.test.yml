rule_files:
- ../*.rules.yml
evaluation_interval: 1m
group_eval_order:
- htcondor-daemons
- htcondor-daemon-errors
- htcondor-jobs
- htcondor-exporter
- htcondor-fleet
tests:

- name: HTCondorDaemonCrashLooping fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_consecutive_crashes{job="htcondor",instance="h",daemon="schedd"}
    values: 0x9 3x59 0x50
  - series: htcondor_daemon_crash_cause_timestamp_seconds{job="htcondor",instance="h",daemon="schedd",exception="SIGSEGV"}
    values: _x10 600x59 stale
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashLooping", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity, daemon, exception) (ALERTS{alertname="HTCondorDaemonCrashLooping", alertstate="firing"})
    eval_time: 65m
    exp_samples:
    - labels: '{severity="critical", daemon="schedd", exception="SIGSEGV"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashLooping", alertstate="firing"})
    eval_time: 71m
    exp_samples: []

- name: HTCondorDaemonCrashLooping stays quiet after two crashes
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_consecutive_crashes{job="htcondor",instance="h",daemon="schedd"}
    values: 0x9 2x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashLooping", alertstate="firing"})
    eval_time: 65m
    exp_samples: []

- name: HTCondorDaemonCrashLooping stays quiet once the daemon is stopped on purpose
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_consecutive_crashes{job="htcondor",instance="h",daemon="schedd"}
    values: 0x9 5x110
  - series: htcondor_daemon_last_exit_requested{job="htcondor",instance="h",daemon="schedd"}
    values: 0x9 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashLooping", alertstate="firing"})
    eval_time: 65m
    exp_samples: []

- name: HTCondorDaemonCrashLooping outlasts an exporter restart, and names the newest cause
  interval: 1m
  input_series:
  - series: htcondor_daemon_consecutive_crashes{job="htcondor",instance="h",daemon="schedd"}
    values: 4x9 stale _x15 4x10
  - series: htcondor_daemon_crash_cause_timestamp_seconds{job="htcondor",instance="h",daemon="schedd",exception="SIGBUS"}
    values: 10x2 stale
  - series: htcondor_daemon_crash_cause_timestamp_seconds{job="htcondor",instance="h",daemon="schedd",exception="EXCEPT"}
    values: _x3 180x6 stale _x15 180x10
  alert_rule_test:
  - eval_time: 20m
    alertname: HTCondorDaemonCrashLooping
    exp_alerts:
    - exp_labels:
        severity: critical
        job: htcondor
        instance: h
        daemon: schedd
        exception: EXCEPT
      exp_annotations:
        summary: An HTCondor daemon keeps crashing.
        description: schedd on h has crashed 4 times in a row, of EXCEPT. The evidence is at http://h/ or in `htcondor-exporter explain`.
        runbook_url: http://h/runbooks/HTCondorDaemonCrashLooping

- name: HTCondorDaemonDown fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="schedd"}
    values: 1x9 0x29 1x80
  - series: htcondor_daemon_expected_up{job="htcondor",instance="h",daemon="schedd"}
    values: 1x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity, daemon) (ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="critical", daemon="schedd"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorDaemonDown stays quiet after condor_off
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="schedd"}
    values: 1x9 0x110
  - series: htcondor_daemon_expected_up{job="htcondor",instance="h",daemon="schedd"}
    values: 1x9 0x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorDaemonDown stays quiet during a restart
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="schedd"}
    values: 1x18 0x1 1x100
  - series: htcondor_daemon_expected_up{job="htcondor",instance="h",daemon="schedd"}
    values: 1x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorMasterSilent fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_master_heartbeat_timestamp_seconds{job="htcondor",instance="h"}
    values: 0+60x9 540x29 2400+60x80
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="master"}
    values: 1x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorMasterSilent", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorMasterSilent", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="critical"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorMasterSilent", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorMasterSilent stays quiet after a clean exit
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_master_heartbeat_timestamp_seconds{job="htcondor",instance="h"}
    values: 0+60x9 540x110
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="master"}
    values: 1x9 0x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorMasterSilent", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorNegotiationStalled fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_start_timestamp_seconds{job="htcondor",instance="h",daemon="negotiator"}
    values: '0x120'
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="negotiator"}
    values: 1x120
  - series: htcondor_negotiator_cycles_total{job="htcondor",instance="h"}
    values: 9x120
  - series: htcondor_negotiator_last_cycle_timestamp_seconds{job="htcondor",instance="h"}
    values: 0+60x9 540x49 3600+60x60
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"})
    eval_time: 45m
    exp_samples:
    - labels: '{severity="critical"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorNegotiationStalled stays quiet when cycles are long
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_start_timestamp_seconds{job="htcondor",instance="h",daemon="negotiator"}
    values: '0x120'
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="negotiator"}
    values: 1x120
  - series: htcondor_negotiator_cycles_total{job="htcondor",instance="h"}
    values: 9x120
  - series: htcondor_negotiator_last_cycle_timestamp_seconds{job="htcondor",instance="h"}
    values: '0x120'
  - series: htcondor_negotiator_last_cycle_duration_seconds{job="htcondor",instance="h"}
    values: 1500x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"})
    eval_time: 45m
    exp_samples: []

- name: HTCondorNegotiationStalled stays quiet on a standby
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_start_timestamp_seconds{job="htcondor",instance="h",daemon="negotiator"}
    values: '0x120'
  - series: htcondor_daemon_up{job="htcondor",instance="h",daemon="negotiator"}
    values: '0x120'
  - series: htcondor_negotiator_cycles_total{job="htcondor",instance="h"}
    values: 9x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"})
    eval_time: 45m
    exp_samples: []

- name: HTCondorDaemonCrashed fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_crashes_total{job="htcondor",instance="h",daemon="schedd",exception="SIGBUS"}
    values: _x10 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashed", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity, exception) (ALERTS{alertname="HTCondorDaemonCrashed", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning", exception="SIGBUS"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashed", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorDaemonCrashed stays quiet about history found at the first start
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_crashes_total{job="htcondor",instance="h",daemon="schedd",exception="SIGBUS"}
    values: 7x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashed", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorDaemonCrashed stays quiet when the counter is rebuilt
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_daemon_crashes_total{job="htcondor",instance="h",daemon="schedd",exception="SIGBUS"}
    values: 7x9 2x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDaemonCrashed", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorRepeatedFatalErrors fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_fatal_errors_total{job="htcondor",instance="h",daemon="starter",file="NTsenders.C",line="321"}
    values: _x10 1 2 3x108
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorRepeatedFatalErrors", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity, file) (ALERTS{alertname="HTCondorRepeatedFatalErrors", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning", file="NTsenders.C"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorRepeatedFatalErrors", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorRepeatedFatalErrors stays quiet at two
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_fatal_errors_total{job="htcondor",instance="h",daemon="starter",file="NTsenders.C",line="321"}
    values: _x10 2x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorRepeatedFatalErrors", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorStartersDying fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_starter_exits_total{job="htcondor",instance="h",status="4"}
    values: 0x9 3x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorStartersDying", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorStartersDying", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorStartersDying", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorStartersDying stays quiet on a busy node
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_starter_exits_total{job="htcondor",instance="h",status="4"}
    values: 0x9 3x110
  - series: htcondor_starter_exits_total{job="htcondor",instance="h",status="0"}
    values: 0x9 300x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorStartersDying", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorSlotsStuckClaimedIdle fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_slot_oldest_claimed_idle_timestamp_seconds{job="htcondor",instance="h"}
    values: 0x40 stale
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSlotsStuckClaimedIdle", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorSlotsStuckClaimedIdle", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorSlotsStuckClaimedIdle", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorSlotsStuckClaimedIdle stays quiet between jobs
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_slot_oldest_claimed_idle_timestamp_seconds{job="htcondor",instance="h"}
    values: 0+60x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSlotsStuckClaimedIdle", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorAuthenticationFailures fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_log_errors_total{job="htcondor",instance="h",daemon="schedd",kind="authentication"}
    values: _x10 25x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorAuthenticationFailures", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorAuthenticationFailures", alertstate="firing"})
    eval_time: 25m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorAuthenticationFailures", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorAuthenticationFailures stays quiet at a few
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_log_errors_total{job="htcondor",instance="h",daemon="schedd",kind="authentication"}
    values: _x10 3x110
  - series: htcondor_log_errors_total{job="htcondor",instance="h",daemon="schedd",kind="other"}
    values: _x10 90x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorAuthenticationFailures", alertstate="firing"})
    eval_time: 25m
    exp_samples: []

- name: HTCondorDiskFull fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_log_errors_total{job="htcondor",instance="h",daemon="schedd",kind="disk_full"}
    values: _x10 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDiskFull", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorDiskFull", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorDiskFull", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorDiskFull stays quiet at other errors
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_log_errors_total{job="htcondor",instance="h",daemon="schedd",kind="other"}
    values: _x10 9x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorDiskFull", alertstate="firing"})
    eval_time: 20m
    exp_samples: []
