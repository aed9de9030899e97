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

- name: HTCondorExporterDown fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: up{job="htcondor",instance="h"}
    values: 1x9 0x29 1x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterDown", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterDown", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterDown", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterDown stays quiet during a restart
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: up{job="htcondor",instance="h"}
    values: 1x18 0x1 1x100
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterDown", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterDown stays quiet about other exporters
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: up{job="node",instance="h"}
    values: '0x120'
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterDown", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterLogUnreadable fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_unreadable_files{job="htcondor",instance="h",log="shadow"}
    values: 0x9 1x29 0x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogUnreadable", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogUnreadable", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogUnreadable", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterLogUnreadable stays quiet at a blip
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_unreadable_files{job="htcondor",instance="h",log="shadow"}
    values: 0x18 1x1 0x100
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogUnreadable", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterSeesNoLogs fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_state_writable{job="htcondor",instance="h"}
    values: 1x120
  - series: htcondor_exporter_files{job="htcondor",instance="h",log="shadow"}
    values: _x40 1x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterSeesNoLogs", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterSeesNoLogs", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterSeesNoLogs", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterSeesNoLogs stays quiet with one log
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_state_writable{job="htcondor",instance="h"}
    values: 1x120
  - series: htcondor_exporter_files{job="htcondor",instance="h",log="shadow"}
    values: 1x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterSeesNoLogs", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterLogStale fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_last_record_timestamp_seconds{job="htcondor",instance="h",log="shadow"}
    values: -9000x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogStale", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogStale", alertstate="firing"})
    eval_time: 30m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogStale", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterLogStale stays quiet in an idle pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_last_record_timestamp_seconds{job="htcondor",instance="h",log="shadow"}
    values: -9000x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 0x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogStale", alertstate="firing"})
    eval_time: 30m
    exp_samples: []

- name: HTCondorExporterBehind fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_behind_bytes{job="htcondor",instance="h",log="shadow"}
    values: 0x9 50000000x29 0x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterBehind", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterBehind", alertstate="firing"})
    eval_time: 25m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterBehind", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterBehind stays quiet at a small lag
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_behind_bytes{job="htcondor",instance="h",log="shadow"}
    values: 0x9 9000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterBehind", alertstate="firing"})
    eval_time: 25m
    exp_samples: []

- name: HTCondorExporterUnrecognisedLines fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_unrecognised_lines_total{job="htcondor",instance="h",log="shadow"}
    values: 0x9 50x110
  - series: htcondor_exporter_lines_total{job="htcondor",instance="h",log="shadow"}
    values: 0x9 50x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterUnrecognisedLines", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterUnrecognisedLines", alertstate="firing"})
    eval_time: 30m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterUnrecognisedLines", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterUnrecognisedLines stays quiet at messages of several lines
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_unrecognised_lines_total{job="htcondor",instance="h",log="shadow"}
    values: 0x9 50x110
  - series: htcondor_exporter_lines_total{job="htcondor",instance="h",log="shadow"}
    values: 0x9 500x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterUnrecognisedLines", alertstate="firing"})
    eval_time: 30m
    exp_samples: []

- name: HTCondorExporterLogTimeWrong fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_log_clock_offset_seconds{job="htcondor",instance="h"}
    values: 0x9 -3600x29 0x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogTimeWrong", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogTimeWrong", alertstate="firing"})
    eval_time: 30m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogTimeWrong", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterLogTimeWrong stays quiet at seconds
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_log_clock_offset_seconds{job="htcondor",instance="h"}
    values: 0x9 2x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterLogTimeWrong", alertstate="firing"})
    eval_time: 30m
    exp_samples: []

- name: HTCondorExporterMissedLines fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_gaps_total{job="htcondor",instance="h",log="shadow"}
    values: 0x9 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterMissedLines", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterMissedLines", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterMissedLines", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterMissedLines stays quiet when series are only folded
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_dropped_total{job="htcondor",instance="h",what="series"}
    values: _x10 9x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterMissedLines", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterStateNotSaved fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_state_writable{job="htcondor",instance="h"}
    values: 1x9 0x29 1x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateNotSaved", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateNotSaved", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateNotSaved", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterStateNotSaved stays quiet while it is saved
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_state_writable{job="htcondor",instance="h"}
    values: 1x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateNotSaved", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterStateRebuilt fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_state_rebuilt_timestamp_seconds{job="htcondor",instance="h"}
    values: _x10 600x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateRebuilt", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateRebuilt", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="info"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateRebuilt", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterStateRebuilt stays quiet about an old rebuild
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_state_rebuilt_timestamp_seconds{job="htcondor",instance="h"}
    values: -9000x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterStateRebuilt", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExporterConfigRejected fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_config_last_reload_successful{job="htcondor",instance="h"}
    values: 1x9 0x29 1x80
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterConfigRejected", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterConfigRejected", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterConfigRejected", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExporterConfigRejected stays quiet after a good reload
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_exporter_config_last_reload_successful{job="htcondor",instance="h"}
    values: 1x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExporterConfigRejected", alertstate="firing"})
    eval_time: 20m
    exp_samples: []
