# Made by `make generate` from alerts/*.rules.yml; do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: htcondor-exporter
spec:
  groups:
  - name: htcondor-daemons
    interval: 15s
    rules:
    - record: htcondor:daemon_crash_loop:crashes
      expr: |
        last_over_time(htcondor_daemon_consecutive_crashes[30m]) >= 3
        unless on (job, instance, daemon) last_over_time(htcondor_daemon_last_exit_requested[30m]) == 1
    - alert: HTCondorDaemonCrashLooping
      expr: |
        htcondor:daemon_crash_loop:crashes * on (job, instance, daemon) group_left (exception) (
          topk by (job, instance, daemon) (1, last_over_time(htcondor_daemon_crash_cause_timestamp_seconds[30m]))
            > bool 0
        )
        or on (job, instance, daemon) htcondor:daemon_crash_loop:crashes
      labels:
        severity: critical
      annotations:
        summary: An HTCondor daemon keeps crashing.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} has crashed {{ $value }} times in a row, of {{ $labels.exception
          }}. The evidence is at http://{{ $labels.instance }}/ or in `htcondor-exporter explain`.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDaemonCrashLooping
    - alert: HTCondorDaemonDown
      expr: |
        htcondor_daemon_up == 0 and htcondor_daemon_expected_up == 1
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: An HTCondor daemon is down and nobody stopped it.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} has been down for 5 minutes. MasterLog says how it ended
          and when the master will try again.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDaemonDown
    - alert: HTCondorMasterSilent
      expr: |
        time() - htcondor_master_heartbeat_timestamp_seconds > 300
        and on (job, instance) htcondor_daemon_up{daemon="master"} == 1
      for: 1m
      labels:
        severity: critical
      annotations:
        summary: The HTCondor master has stopped without a clean exit.
        description: MasterLog on {{ $labels.instance }} has not been touched for {{ $value | humanizeDuration }}. Check that
          condor_master is running.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorMasterSilent
    - alert: HTCondorNegotiationStalled
      expr: |
        time() - htcondor_daemon_start_timestamp_seconds{daemon="negotiator"} > 1200
        and htcondor_daemon_up == 1
        and on (job, instance) htcondor_negotiator_cycles_total
        unless on (job, instance) (
          time() - htcondor_negotiator_last_cycle_timestamp_seconds < 1200
          or time() - htcondor_negotiator_last_cycle_timestamp_seconds
            < 3 * htcondor_negotiator_last_cycle_duration_seconds
          or htcondor_exporter_unreadable_files > 0
          or abs(htcondor_exporter_log_clock_offset_seconds) > 600
        )
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: The negotiator is up but finishes no cycle.
        description: The negotiator on {{ $labels.instance }} has finished no cycle for 20 minutes, so no new jobs are matched.
          Read the end of NegotiatorLog.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorNegotiationStalled
  - name: htcondor-daemon-errors
    interval: 1m
    rules:
    - record: htcondor:daemon_crashes:increase1h
      expr: |
        (
          htcondor_daemon_crashes_total
          and count_over_time(htcondor_daemon_crashes_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_daemon_crashes_total - min_over_time(htcondor_daemon_crashes_total[1h])
    - record: htcondor:fatal_errors:increase1h
      expr: |
        (
          htcondor_fatal_errors_total
          and count_over_time(htcondor_fatal_errors_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_fatal_errors_total - min_over_time(htcondor_fatal_errors_total[1h])
    - record: htcondor:log_errors:increase1h
      expr: |
        (
          htcondor_log_errors_total
          and count_over_time(htcondor_log_errors_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_log_errors_total - min_over_time(htcondor_log_errors_total[1h])
    - record: htcondor:starter_exits:increase1h
      expr: |
        (
          htcondor_starter_exits_total
          and count_over_time(htcondor_starter_exits_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_starter_exits_total - min_over_time(htcondor_starter_exits_total[1h])
    - alert: HTCondorDaemonCrashed
      expr: |
        htcondor:daemon_crashes:increase1h > 0
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon crashed.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} died of {{ $labels.exception }} in the last hour. Keep
          its log and any core file before they rotate away.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDaemonCrashed
    - alert: HTCondorRepeatedFatalErrors
      expr: |
        htcondor:fatal_errors:increase1h >= 3
      labels:
        severity: warning
      annotations:
        summary: HTCondor processes keep dying at one line of source.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} hit a fatal error in {{ $labels.file }} at line {{ $labels.line
          }} {{ $value }} times in the last hour. The ERROR line in its log gives the cause.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorRepeatedFatalErrors
    - alert: HTCondorStartersDying
      expr: |
        sum by (job, instance) (htcondor:starter_exits:increase1h{status=~"4|44|signal"}) >= 3
        > 0.2 * sum by (job, instance) (htcondor:starter_exits:increase1h)
      labels:
        severity: warning
      annotations:
        summary: Starters on an execute node keep dying.
        description: '{{ $value }} starters on {{ $labels.instance }} died in the last hour, over a fifth of all that ended.
          Read the end of the slots'' StarterLogs.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorStartersDying
    - alert: HTCondorSlotsStuckClaimedIdle
      expr: |
        time() - htcondor_slot_oldest_claimed_idle_timestamp_seconds > 900
      for: 2m
      labels:
        severity: warning
      annotations:
        summary: A slot is claimed but runs nothing.
        description: A slot on {{ $labels.instance }} has been Claimed/Idle for {{ $value | humanizeDuration }}. See who holds
          it with `condor_status -claimed`.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSlotsStuckClaimedIdle
    - alert: HTCondorAuthenticationFailures
      expr: |
        sum by (job, instance, daemon) (htcondor:log_errors:increase1h{kind=~"authentication|permission_denied"}) >= 20
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon keeps refusing a peer.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} logged {{ $value }} failed authentications or denied
          requests in the last hour. Its log names the peer.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorAuthenticationFailures
    - alert: HTCondorDiskFull
      expr: |
        htcondor:log_errors:increase1h{kind="disk_full"} > 0
      labels:
        severity: warning
      annotations:
        summary: HTCondor ran out of disk space.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} could not write for lack of space in the last hour. The
          log line names the file.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDiskFull
  - name: htcondor-exporter
    interval: 1m
    rules:
    - record: htcondor:exporter_lines:increase1h
      expr: |
        (
          htcondor_exporter_lines_total
          and count_over_time(htcondor_exporter_lines_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_exporter_lines_total - min_over_time(htcondor_exporter_lines_total[1h])
    - record: htcondor:exporter_unrecognised_lines:increase1h
      expr: |
        (
          htcondor_exporter_unrecognised_lines_total
          and count_over_time(htcondor_exporter_unrecognised_lines_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_exporter_unrecognised_lines_total - min_over_time(htcondor_exporter_unrecognised_lines_total[1h])
    - record: htcondor:exporter_oversize_lines:increase1h
      expr: |
        (
          htcondor_exporter_oversize_lines_total
          and count_over_time(htcondor_exporter_oversize_lines_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_exporter_oversize_lines_total - min_over_time(htcondor_exporter_oversize_lines_total[1h])
    - record: htcondor:exporter_gaps:increase1h
      expr: |
        (
          htcondor_exporter_gaps_total
          and count_over_time(htcondor_exporter_gaps_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_exporter_gaps_total - min_over_time(htcondor_exporter_gaps_total[1h])
    - record: htcondor:exporter_dropped:increase1h
      expr: |
        (
          htcondor_exporter_dropped_total
          and count_over_time(htcondor_exporter_dropped_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_exporter_dropped_total - min_over_time(htcondor_exporter_dropped_total[1h])
    - alert: HTCondorExporterDown
      expr: |
        up{job="htcondor"} == 0
        or (up == 0 and on (job, instance) last_over_time(htcondor_exporter_build_info[6h]))
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The HTCondor exporter cannot be scraped.
        description: '{{ $labels.instance }} has not answered for 5 minutes, so nothing is known about HTCondor there. Check
          the host, then `systemctl status htcondor-exporter`.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterDown
    - alert: HTCondorExporterLogUnreadable
      expr: |
        htcondor_exporter_unreadable_files > 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The exporter cannot read a log.
        description: '{{ $labels.instance }} has not been able to read its {{ $labels.log }} log for 5 minutes. Run `htcondor-exporter
          check` as its user.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterLogUnreadable
    - alert: HTCondorExporterSeesNoLogs
      expr: |
        htcondor_exporter_build_info unless on (job, instance) htcondor_exporter_files > 0
        and on (job, instance) htcondor_exporter_state_writable
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: The exporter finds no HTCondor logs.
        description: '{{ $labels.instance }} has seen no log in its folder for 15 minutes. Compare --log-dir with `condor_config_val
          LOG`.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterSeesNoLogs
    - alert: HTCondorExporterLogStale
      expr: |
        time() - htcondor_exporter_last_record_timestamp_seconds{log=~"schedd|shadow|events"} > 7200
        and on (job, instance) htcondor:runs:increase1h > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: A log has stopped although jobs run.
        description: Runs ended on {{ $labels.instance }} in the last hour, but the newest record in its {{ $labels.log }}
          log is {{ $value | humanizeDuration }} old. Check where HTCondor writes it.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterLogStale
    - alert: HTCondorExporterBehind
      expr: |
        htcondor_exporter_behind_bytes > 10e6
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: The exporter cannot keep up with a log.
        description: '{{ $labels.instance }} is {{ $value | humanize }}B behind in its {{ $labels.log }} log. Check its CPU
          limit and the daemon''s debug level.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterBehind
    - alert: HTCondorExporterUnrecognisedLines
      expr: |
        htcondor:exporter_unrecognised_lines:increase1h >= 5 > 0.9 * htcondor:exporter_lines:increase1h
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: The exporter does not understand a log's headers.
        description: '{{ $labels.instance }} recognised almost no line of its {{ $labels.log }} log in the last hour. Set
          --time-format to DEBUG_TIME_FORMAT.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterUnrecognisedLines
    - alert: HTCondorExporterLogTimeWrong
      expr: |
        abs(htcondor_exporter_log_clock_offset_seconds) > 600
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Log times disagree with the clock.
        description: New log lines on {{ $labels.instance }} are {{ $value | humanizeDuration }} from the time that they were
          written. Set --log-timezone.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterLogTimeWrong
    - alert: HTCondorExporterMissedLines
      expr: |
        sum by (job, instance) (htcondor:exporter_gaps:increase1h) > 0
        or sum by (job, instance) (htcondor:exporter_oversize_lines:increase1h) > 0
        or sum by (job, instance) (htcondor:exporter_dropped:increase1h{what!="series"}) > 0
        or sum by (job, instance) (htcondor_exporter_ignored_files) > 0
      labels:
        severity: warning
      annotations:
        summary: The exporter could not read or keep something.
        description: Counts from {{ $labels.instance }} for the last hour may be short. The Exporter health dashboard shows
          why.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterMissedLines
    - alert: HTCondorExporterStateNotSaved
      expr: |
        htcondor_exporter_state_writable == 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The exporter cannot write its checkpoint.
        description: '{{ $labels.instance }} still serves, but a restart would count again from its last checkpoint. Check
          the state folder''s space and owner.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterStateNotSaved
    - alert: HTCondorExporterStateRebuilt
      expr: |
        time() - htcondor_exporter_state_rebuilt_timestamp_seconds < 3600
      labels:
        severity: info
      annotations:
        summary: The exporter's checkpoint was corrupt.
        description: '{{ $labels.instance }} set its state aside and counted the logs on disk again. Check the state folder''s
          disk.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterStateRebuilt
    - alert: HTCondorExporterConfigRejected
      expr: |
        htcondor_exporter_config_last_reload_successful == 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The exporter refused its new configuration.
        description: '{{ $labels.instance }} runs on its old configuration, and would not start with the new one. Its log
          names the fix.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterConfigRejected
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
  - name: htcondor-jobs
    interval: 1m
    rules:
    - record: htcondor:job_holds:increase1h
      expr: |
        (
          htcondor_job_holds_total
          and count_over_time(htcondor_job_holds_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_job_holds_total - min_over_time(htcondor_job_holds_total[1h])
    - record: htcondor:shadow_exits:increase1h
      expr: |
        (
          htcondor_shadow_exits_total
          and count_over_time(htcondor_shadow_exits_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_shadow_exits_total - min_over_time(htcondor_shadow_exits_total[1h])
    - record: htcondor:job_lost_seconds:increase1h
      expr: |
        (
          htcondor_job_lost_seconds_total
          and count_over_time(htcondor_job_lost_seconds_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_job_lost_seconds_total - min_over_time(htcondor_job_lost_seconds_total[1h])
    - record: htcondor:job_useful_seconds:increase1h
      expr: |
        (
          htcondor_job_useful_seconds_total
          and count_over_time(htcondor_job_useful_seconds_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_job_useful_seconds_total - min_over_time(htcondor_job_useful_seconds_total[1h])
    - record: htcondor:job_evictions_without_output:increase1h
      expr: |
        (
          htcondor_job_evictions_without_output_total
          and count_over_time(htcondor_job_evictions_without_output_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_job_evictions_without_output_total - min_over_time(htcondor_job_evictions_without_output_total[1h])
    - record: htcondor:job_reconnects:increase1h
      expr: |
        (
          htcondor_job_reconnects_total
          and count_over_time(htcondor_job_reconnects_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_job_reconnects_total - min_over_time(htcondor_job_reconnects_total[1h])
    - record: htcondor:transfer_consumed_bytes:increase1h
      expr: |
        (
          htcondor_transfer_consumed_bytes_total
          and count_over_time(htcondor_transfer_consumed_bytes_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_transfer_consumed_bytes_total - min_over_time(htcondor_transfer_consumed_bytes_total[1h])
    - record: htcondor:transfer_bytes:increase1h
      expr: |
        (
          htcondor_transfer_bytes_total
          and count_over_time(htcondor_transfer_bytes_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_transfer_bytes_total - min_over_time(htcondor_transfer_bytes_total[1h])
    - record: htcondor:transfer_failures:increase1h
      expr: |
        (
          htcondor_transfer_failures_total
          and count_over_time(htcondor_transfer_failures_total[1h]) < on (job, instance) group_left ()
            sum by (job, instance) (count_over_time(htcondor_exporter_build_info[1h]))
        )
        or htcondor_transfer_failures_total - min_over_time(htcondor_transfer_failures_total[1h])
    - record: htcondor:runs:increase1h
      expr: |
        sum by (job, instance) (htcondor:shadow_exits:increase1h)
    - alert: HTCondorSiteFaultHolds
      expr: |
        htcondor:job_holds:increase1h{fault="site"} > 0
      labels:
        severity: warning
      annotations:
        summary: Jobs are held for a fault of the site.
        description: '{{ $value }} holds on {{ $labels.instance }} in the last hour were {{ $labels.reason }} (code {{ $labels.code
          }}, subcode {{ $labels.subcode }}), and the user cannot fix them. Read the reasons with `condor_q -all -hold`.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSiteFaultHolds
    - alert: HTCondorSiteFaultHoldSurge
      expr: |
        sum by (job, instance) (htcondor:job_holds:increase1h{fault="site"}) >= 5
        unless sum by (job, instance) (htcondor:job_holds:increase1h{fault="site"}) < 0.25 * htcondor:runs:increase1h
      labels:
        severity: critical
      annotations:
        summary: A fault of the site is holding a large share of jobs.
        description: '{{ $value }} jobs on {{ $labels.instance }} were held for a fault of the site in the last hour, a quarter
          or more of all runs. Check the spool''s space and permissions first.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSiteFaultHoldSurge
    - alert: HTCondorHoldStorm
      expr: |
        sum by (job, instance) (htcondor:job_holds:increase1h{code!="1"}) >= 20
        unless sum by (job, instance) (htcondor:job_holds:increase1h{code!="1"}) < 0.25 * htcondor:runs:increase1h
      labels:
        severity: warning
      annotations:
        summary: Many jobs are being held.
        description: '{{ $value }} jobs on {{ $labels.instance }} were held in the last hour. `condor_q -all -hold` shows
          whether it is one user.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorHoldStorm
    - alert: HTCondorTransferBytesDiscarded
      expr: |
        htcondor:transfer_consumed_bytes:increase1h > 50e6
        unless on (job, instance, daemon)
          htcondor:transfer_consumed_bytes:increase1h < on (job, instance, daemon)
            0.05 * sum by (job, instance, daemon) (htcondor:transfer_bytes:increase1h)
      labels:
        severity: warning
      annotations:
        summary: Transferred files are being thrown away.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} received {{ $value | humanize }}B in the last hour that
          it could not write. Look for `Failed to open file` in its log.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorTransferBytesDiscarded
    - alert: HTCondorShadowExceptions
      expr: |
        sum by (job, instance) (htcondor:shadow_exits:increase1h{status=~"4|44|signal"}) >= 5
        > 0.1 * htcondor:runs:increase1h
      labels:
        severity: warning
      annotations:
        summary: Shadows keep dying.
        description: '{{ $value }} shadows on {{ $labels.instance }} died in the last hour, over a tenth of all runs. Look
          for ERROR in ShadowLog.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorShadowExceptions
    - alert: HTCondorJobStartsFailing
      expr: |
        sum by (job, instance) (htcondor:shadow_exits:increase1h{status="108"}) >= 10
        > 0.25 * htcondor:runs:increase1h
      labels:
        severity: warning
      annotations:
        summary: Matched jobs fail to start.
        description: '{{ $value }} starts on {{ $labels.instance }} failed in the last hour, over a quarter of all runs. Look
          for REFUSED in ShadowLog.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorJobStartsFailing
    - alert: HTCondorRunTimeLost
      expr: |
        sum by (job, instance) (htcondor:job_lost_seconds:increase1h) > 7200
        > sum by (job, instance) (htcondor:job_useful_seconds:increase1h) / 3
      labels:
        severity: warning
      annotations:
        summary: Much run time is being lost.
        description: Runs that ended on {{ $labels.instance }} in the last hour lost {{ $value | humanizeDuration }}, over
          a quarter of all run time. The Jobs dashboard shows to what.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorRunTimeLost
    - alert: HTCondorEvictionsLosingOutput
      expr: |
        sum by (job, instance) (htcondor:job_evictions_without_output:increase1h) >= 3
        unless sum by (job, instance) (htcondor:job_evictions_without_output:increase1h) < 0.1 * htcondor:runs:increase1h
      labels:
        severity: warning
      annotations:
        summary: Evicted jobs send no output back.
        description: '{{ $value }} jobs on {{ $labels.instance }} were evicted in the last hour and no output came back. See
          when_to_transfer_output, and why they are evicted.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorEvictionsLosingOutput
    - alert: HTCondorSpoolingFailed
      expr: |
        sum by (job, instance) (htcondor:transfer_failures:increase1h{daemon="schedd", direction!="output"}) > 0
        or sum by (job, instance) (htcondor:log_errors:increase1h{kind="spooling"}) > 0
      labels:
        severity: warning
      annotations:
        summary: The schedd could not receive a job's files.
        description: Spooling failed {{ $value }} times on {{ $labels.instance }} in the last hour, so remote submissions
          fail. Look for DoDownload in SchedLog.
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSpoolingFailed
    - alert: HTCondorReconnectsFailing
      expr: |
        sum by (job, instance) (htcondor:job_reconnects:increase1h{outcome="failure"}) >= 3
        > 0.05 * htcondor:runs:increase1h
      labels:
        severity: warning
      annotations:
        summary: Shadows cannot reconnect to running jobs.
        description: '{{ $value }} reconnects failed on {{ $labels.instance }} in the last hour. Look for `Reconnect FAILED`
          in ShadowLog.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorReconnectsFailing
    - alert: HTCondorExecuteHostEatsJobs
      expr: |
        htcondor_execute_host_recent_failed_runs >= 5 > 0.8 * htcondor_execute_host_recent_runs
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Nearly every job fails on one execute host.
        description: '{{ $value }} recent runs from {{ $labels.instance }} failed on {{ $labels.execute_host }}, over four
          fifths of all there. Take it out of the pool and read its StarterLogs.'
        runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExecuteHostEatsJobs
