# HTCondor's daemons. The increase1h rules stand in for increase(), which misses the first event of a series
# that is born at 1. A series with fewer samples than its exporter was born within the hour, so all of its value
# is new.
groups:
  - name: htcondor-daemons
    interval: 15s
    rules:
      # Not a rate, since the master's back-off spaces crashes up to an hour apart. The last value is held while
      # the exporter restarts. A daemon that an operator has since stopped or restarted is in hand.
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
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} has crashed {{ $value }} times in a row, of {{
            $labels.exception }}. The evidence is at http://{{ $labels.instance }}/ or in `htcondor-exporter
            explain`.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDaemonCrashLooping

      - alert: HTCondorDaemonDown
        expr: |
          htcondor_daemon_up == 0 and htcondor_daemon_expected_up == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: An HTCondor daemon is down and nobody stopped it.
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} has been down for 5 minutes. MasterLog says how it
            ended and when the master will try again.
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
          description: >-
            MasterLog on {{ $labels.instance }} has not been touched for {{ $value | humanizeDuration }}.
            Check that condor_master is running.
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
          description: >-
            The negotiator on {{ $labels.instance }} has finished no cycle for 20 minutes, so no new jobs are
            matched. Read the end of NegotiatorLog.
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
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} died of {{ $labels.exception }} in the last hour.
            Keep its log and any core file before they rotate away.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDaemonCrashed

      - alert: HTCondorRepeatedFatalErrors
        expr: |
          htcondor:fatal_errors:increase1h >= 3
        labels:
          severity: warning
        annotations:
          summary: HTCondor processes keep dying at one line of source.
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} hit a fatal error in {{ $labels.file }} at line {{
            $labels.line }} {{ $value }} times in the last hour. The ERROR line in its log gives the cause.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorRepeatedFatalErrors

      - alert: HTCondorStartersDying
        expr: |
          sum by (job, instance) (htcondor:starter_exits:increase1h{status=~"4|44|signal"}) >= 3
          > 0.2 * sum by (job, instance) (htcondor:starter_exits:increase1h)
        labels:
          severity: warning
        annotations:
          summary: Starters on an execute node keep dying.
          description: >-
            {{ $value }} starters on {{ $labels.instance }} died in the last hour, over a fifth of all that
            ended. Read the end of the slots' StarterLogs.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorStartersDying

      - alert: HTCondorSlotsStuckClaimedIdle
        expr: |
          time() - htcondor_slot_oldest_claimed_idle_timestamp_seconds > 900
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A slot is claimed but runs nothing.
          description: >-
            A slot on {{ $labels.instance }} has been Claimed/Idle for {{ $value | humanizeDuration }}. See
            who holds it with `condor_status -claimed`.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSlotsStuckClaimedIdle

      - alert: HTCondorAuthenticationFailures
        expr: |
          sum by (job, instance, daemon) (htcondor:log_errors:increase1h{kind=~"authentication|permission_denied"}) >= 20
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: An HTCondor daemon keeps refusing a peer.
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} logged {{ $value }} failed authentications or
            denied requests in the last hour. Its log names the peer.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorAuthenticationFailures

      - alert: HTCondorDiskFull
        expr: |
          htcondor:log_errors:increase1h{kind="disk_full"} > 0
        labels:
          severity: warning
        annotations:
          summary: HTCondor ran out of disk space.
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} could not write for lack of space in the last hour.
            The log line names the file.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorDiskFull
