# What jobs and transfers did in the last hour.
# Made by `htcondor-exporter assets`. Do not edit: give it a file with --site, as docs/alerting.md describes.
groups:
- name: htcondor-jobs
  interval: 1m
  rules:
  - record: htcondor:job_holds:increase1h
    expr: |
      htcondor_recent_job_holds
      or (
        htcondor_job_holds_total - (max_over_time(htcondor_job_holds_total[5m] offset 1h) or 0 * htcondor_job_holds_total) >= 0
        and ignoring (code, subcode, reason, fault) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_holds_total
  - record: htcondor:shadow_exits:increase1h
    expr: |
      htcondor_recent_shadow_exits
      or (
        htcondor_shadow_exits_total - (max_over_time(htcondor_shadow_exits_total[5m] offset 1h) or 0 * htcondor_shadow_exits_total) >= 0
        and ignoring (status, reason) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_shadow_exits_total
  - record: htcondor:job_runs:increase1h
    expr: |
      htcondor_recent_job_runs
      or (
        htcondor_job_runs_total - (max_over_time(htcondor_job_runs_total[5m] offset 1h) or 0 * htcondor_job_runs_total) >= 0
        and ignoring (outcome) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_runs_total
  - record: htcondor:job_evictions:increase1h
    expr: |
      htcondor_recent_job_evictions
      or (
        htcondor_job_evictions_total - (max_over_time(htcondor_job_evictions_total[5m] offset 1h) or 0 * htcondor_job_evictions_total) >= 0
        and ignoring (reason) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_evictions_total
  - record: htcondor:job_evictions_without_output:increase1h
    expr: |
      htcondor_recent_job_evictions_without_output
      or (
        htcondor_job_evictions_without_output_total - (max_over_time(htcondor_job_evictions_without_output_total[5m] offset 1h) or 0 * htcondor_job_evictions_without_output_total) >= 0
        and ignoring () last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_evictions_without_output_total
  - record: htcondor:job_unplanned_evictions_without_output:increase1h
    expr: |
      htcondor_recent_job_unplanned_evictions_without_output
      or (
        htcondor_job_unplanned_evictions_without_output_total - (max_over_time(htcondor_job_unplanned_evictions_without_output_total[5m] offset 1h) or 0 * htcondor_job_unplanned_evictions_without_output_total) >= 0
        and ignoring () last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_unplanned_evictions_without_output_total
  - record: htcondor:job_lost_seconds:increase1h
    expr: |
      htcondor_recent_job_lost_seconds
      or (
        htcondor_job_lost_seconds_total - (max_over_time(htcondor_job_lost_seconds_total[5m] offset 1h) or 0 * htcondor_job_lost_seconds_total) >= 0
        and ignoring (outcome) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_lost_seconds_total
  - record: htcondor:job_unplanned_lost_seconds:increase1h
    expr: |
      htcondor_recent_job_unplanned_lost_seconds
      or (
        htcondor_job_unplanned_lost_seconds_total - (max_over_time(htcondor_job_unplanned_lost_seconds_total[5m] offset 1h) or 0 * htcondor_job_unplanned_lost_seconds_total) >= 0
        and ignoring () last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_unplanned_lost_seconds_total
  - record: htcondor:job_useful_seconds:increase1h
    expr: |
      htcondor_recent_job_useful_seconds
      or (
        htcondor_job_useful_seconds_total - (max_over_time(htcondor_job_useful_seconds_total[5m] offset 1h) or 0 * htcondor_job_useful_seconds_total) >= 0
        and ignoring () last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_useful_seconds_total
  - record: htcondor:job_failed_seconds:increase1h
    expr: |
      htcondor_recent_job_failed_seconds
      or (
        htcondor_job_failed_seconds_total - (max_over_time(htcondor_job_failed_seconds_total[5m] offset 1h) or 0 * htcondor_job_failed_seconds_total) >= 0
        and ignoring () last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_failed_seconds_total
  - record: htcondor:job_reconnects:increase1h
    expr: |
      htcondor_recent_job_reconnects
      or (
        htcondor_job_reconnects_total - (max_over_time(htcondor_job_reconnects_total[5m] offset 1h) or 0 * htcondor_job_reconnects_total) >= 0
        and ignoring (outcome) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_job_reconnects_total
  - record: htcondor:transfer_consumed_bytes:increase1h
    expr: |
      htcondor_recent_transfer_consumed_bytes
      or (
        htcondor_transfer_consumed_bytes_total - (max_over_time(htcondor_transfer_consumed_bytes_total[5m] offset 1h) or 0 * htcondor_transfer_consumed_bytes_total) >= 0
        and ignoring (daemon) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_transfer_consumed_bytes_total
  - record: htcondor:transfer_failures:increase1h
    expr: |
      htcondor_recent_transfer_failures
      or (
        htcondor_transfer_failures_total - (max_over_time(htcondor_transfer_failures_total[5m] offset 1h) or 0 * htcondor_transfer_failures_total) >= 0
        and ignoring (daemon, direction, errno) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_transfer_failures_total
  - record: htcondor:transfer_bytes:increase1h
    expr: |
      htcondor_recent_transfer_bytes
      or (
        htcondor_transfer_bytes_total - (max_over_time(htcondor_transfer_bytes_total[5m] offset 1h) or 0 * htcondor_transfer_bytes_total) >= 0
        and ignoring (daemon, direction) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
        unless on (job, instance) htcondor_host_role_info
      )
      or 0 * htcondor_transfer_bytes_total
  - record: htcondor:runs:increase1h
    expr: |
      sum without (status, reason) (htcondor:shadow_exits:increase1h)
      or sum without (outcome) (htcondor:job_runs:increase1h)
