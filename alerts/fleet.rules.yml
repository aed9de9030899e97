# Pool-wide views that are cheap to query however many hosts there are. A pool is one `job` label.
groups:
  - name: htcondor-fleet
    interval: 1m
    rules:
      - record: job_daemon:htcondor_daemons_down:count
        expr: |
          sum by (job, daemon) (htcondor_daemon_expected_up * (1 - htcondor_daemon_up))

      - record: job_daemon_exception:htcondor_daemon_crashes:increase1h
        expr: |
          sum by (job, daemon, exception) (htcondor:daemon_crashes:increase1h)

      - record: job_daemon_version:htcondor_daemons:count
        expr: |
          count by (job, daemon, version) (htcondor_daemon_build_info)

      - record: job_reason_fault:htcondor_job_holds:increase1h
        expr: |
          sum by (job, reason, fault) (htcondor:job_holds:increase1h)

      - record: job_reason:htcondor_shadow_exits:increase1h
        expr: |
          sum by (job, reason) (htcondor:shadow_exits:increase1h)

      - record: job_outcome:htcondor_job_lost_seconds:increase1h
        expr: |
          sum by (job, outcome) (htcondor:job_lost_seconds:increase1h)

      - record: job:htcondor_job_useful_seconds:increase1h
        expr: |
          sum by (job) (htcondor:job_useful_seconds:increase1h)

      - record: job_state_activity:htcondor_slots:sum
        expr: |
          sum by (job, state, activity) (htcondor_slots)
