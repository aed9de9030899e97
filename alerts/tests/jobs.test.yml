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

- name: HTCondorSiteFaultHolds fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="12",subcode="2",reason="TransferOutputError",fault="site"}
    values: _x10 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHolds", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity, reason) (ALERTS{alertname="HTCondorSiteFaultHolds", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning", reason="TransferOutputError"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHolds", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorSiteFaultHolds stays quiet at a user's mistake
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="13",subcode="2",fault="user"}
    values: _x10 5000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHolds", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorSiteFaultHoldSurge fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="12",subcode="2",reason="TransferOutputError",fault="site"}
    values: _x10 5x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 6x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="critical"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorSiteFaultHoldSurge stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="12",subcode="2",reason="TransferOutputError",fault="site"}
    values: _x10 50x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 50000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorSiteFaultHoldSurge stays quiet at a user's mistake
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="13",subcode="2",fault="user"}
    values: _x10 5000x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorHoldStorm fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="13",subcode="2",fault="user"}
    values: _x10 20x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 30x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorHoldStorm", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorHoldStorm", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorHoldStorm", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorHoldStorm stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="13",subcode="2",fault="user"}
    values: _x10 200x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 50000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorHoldStorm", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorHoldStorm stays quiet at condor_hold
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="1",fault="user"}
    values: _x10 5000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorHoldStorm", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorHoldStorm stays quiet in a small pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_holds_total{job="htcondor",instance="h",code="13",subcode="2",fault="user"}
    values: _x10 3x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 3x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorHoldStorm", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorTransferBytesDiscarded fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_transfer_consumed_bytes_total{job="htcondor",instance="h",daemon="shadow"}
    values: 0x9 73000000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorTransferBytesDiscarded", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorTransferBytesDiscarded", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorTransferBytesDiscarded", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorTransferBytesDiscarded stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_transfer_consumed_bytes_total{job="htcondor",instance="h",daemon="shadow"}
    values: 0x9 73000000x110
  - series: htcondor_transfer_bytes_total{job="htcondor",instance="h",daemon="shadow",direction="input"}
    values: 0x9 900000000000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorTransferBytesDiscarded", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorShadowExceptions fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="4"}
    values: 0x9 5x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorShadowExceptions", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorShadowExceptions", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorShadowExceptions", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorShadowExceptions stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="4"}
    values: 0x9 5x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 50000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorShadowExceptions", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorShadowExceptions stays quiet in a small pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="4"}
    values: 0x9 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorShadowExceptions", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorJobStartsFailing fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="108"}
    values: 0x9 10x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorJobStartsFailing", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorJobStartsFailing", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorJobStartsFailing", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorJobStartsFailing stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="108"}
    values: 0x9 10x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 50000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorJobStartsFailing", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorJobStartsFailing stays quiet in a small pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="108"}
    values: 0x9 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorJobStartsFailing", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorRunTimeLost fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_lost_seconds_total{job="htcondor",instance="h",outcome="hold"}
    values: 0x9 10800x110
  - series: htcondor_job_useful_seconds_total{job="htcondor",instance="h"}
    values: 0x9 3600x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorRunTimeLost", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorRunTimeLost", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorRunTimeLost", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorRunTimeLost stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_lost_seconds_total{job="htcondor",instance="h",outcome="hold"}
    values: 0x9 10800x110
  - series: htcondor_job_useful_seconds_total{job="htcondor",instance="h"}
    values: 0x9 90000000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorRunTimeLost", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorEvictionsLosingOutput fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_evictions_without_output_total{job="htcondor",instance="h"}
    values: 0x9 3x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorEvictionsLosingOutput", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorEvictionsLosingOutput", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorEvictionsLosingOutput", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorEvictionsLosingOutput stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_evictions_without_output_total{job="htcondor",instance="h"}
    values: 0x9 3x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 50000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorEvictionsLosingOutput", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorSpoolingFailed fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_transfer_failures_total{job="htcondor",instance="h",daemon="schedd",direction="input",errno="28"}
    values: _x10 1x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSpoolingFailed", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorSpoolingFailed", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorSpoolingFailed", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorSpoolingFailed stays quiet at a shadow's failure
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_transfer_failures_total{job="htcondor",instance="h",daemon="shadow",direction="input"}
    values: _x10 9x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorSpoolingFailed", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorReconnectsFailing fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_reconnects_total{job="htcondor",instance="h",outcome="failure"}
    values: 0x9 3x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorReconnectsFailing", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity) (ALERTS{alertname="HTCondorReconnectsFailing", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorReconnectsFailing", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorReconnectsFailing stays quiet in a large pool
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_reconnects_total{job="htcondor",instance="h",outcome="failure"}
    values: 0x9 3x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 50000x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorReconnectsFailing", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorReconnectsFailing stays quiet when they succeed
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_job_reconnects_total{job="htcondor",instance="h",outcome="success"}
    values: 0x9 30x110
  - series: htcondor_shadow_exits_total{job="htcondor",instance="h",status="100"}
    values: 0x9 5x110
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorReconnectsFailing", alertstate="firing"})
    eval_time: 20m
    exp_samples: []

- name: HTCondorExecuteHostEatsJobs fires and resolves
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_execute_host_recent_failed_runs{job="htcondor",instance="h",execute_host="ep7"}
    values: 0x9 9x29 stale
  - series: htcondor_execute_host_recent_runs{job="htcondor",instance="h",execute_host="ep7"}
    values: 10x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExecuteHostEatsJobs", alertstate="firing"})
    eval_time: 5m
    exp_samples: []
  - expr: count by (severity, execute_host) (ALERTS{alertname="HTCondorExecuteHostEatsJobs", alertstate="firing"})
    eval_time: 20m
    exp_samples:
    - labels: '{severity="warning", execute_host="ep7"}'
      value: 1
  - expr: count by (severity) (ALERTS{alertname="HTCondorExecuteHostEatsJobs", alertstate="firing"})
    eval_time: 80m
    exp_samples: []

- name: HTCondorExecuteHostEatsJobs stays quiet at a host that mostly works
  interval: 1m
  input_series:
  - series: htcondor_exporter_build_info{job="htcondor",instance="h",version="1"}
    values: 1x120
  - series: htcondor_execute_host_recent_failed_runs{job="htcondor",instance="h",execute_host="ep7"}
    values: 0x9 9x29 stale
  - series: htcondor_execute_host_recent_runs{job="htcondor",instance="h",execute_host="ep7"}
    values: 200x120
  promql_expr_test:
  - expr: count by (severity) (ALERTS{alertname="HTCondorExecuteHostEatsJobs", alertstate="firing"})
    eval_time: 20m
    exp_samples: []
