# The exporter's own health: when it is blind, silence means nothing. The increase1h rules stand in for
# increase(), which misses the first event of a series that is born at 1. A series with fewer samples than its
# exporter was born within the hour, so all of its value is new.
groups:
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
        # The second half finds the exporter under any job name.
        expr: |
          up{job="htcondor"} == 0
          or (up == 0 and on (job, instance) last_over_time(htcondor_exporter_build_info[6h]))
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The HTCondor exporter cannot be scraped.
          description: >-
            {{ $labels.instance }} has not answered for 5 minutes, so nothing is known about HTCondor there.
            Check the host, then `systemctl status htcondor-exporter`.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterDown

      - alert: HTCondorExporterLogUnreadable
        expr: |
          htcondor_exporter_unreadable_files > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The exporter cannot read a log.
          description: >-
            {{ $labels.instance }} has not been able to read its {{ $labels.log }} log for 5 minutes. Run
            `htcondor-exporter check` as its user.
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
          description: >-
            {{ $labels.instance }} has seen no log in its folder for 15 minutes. Compare --log-dir with
            `condor_config_val LOG`.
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
          description: >-
            Runs ended on {{ $labels.instance }} in the last hour, but the newest record in its {{ $labels.log
            }} log is {{ $value | humanizeDuration }} old. Check where HTCondor writes it.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterLogStale

      - alert: HTCondorExporterBehind
        expr: |
          htcondor_exporter_behind_bytes > 10e6
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The exporter cannot keep up with a log.
          description: >-
            {{ $labels.instance }} is {{ $value | humanize }}B behind in its {{ $labels.log }} log. Check its
            CPU limit and the daemon's debug level.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterBehind

      - alert: HTCondorExporterUnrecognisedLines
        expr: |
          htcondor:exporter_unrecognised_lines:increase1h >= 5 > 0.9 * htcondor:exporter_lines:increase1h
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The exporter does not understand a log's headers.
          description: >-
            {{ $labels.instance }} recognised almost no line of its {{ $labels.log }} log in the last hour.
            Set --time-format to DEBUG_TIME_FORMAT.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterUnrecognisedLines

      - alert: HTCondorExporterLogTimeWrong
        expr: |
          abs(htcondor_exporter_log_clock_offset_seconds) > 600
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Log times disagree with the clock.
          description: >-
            New log lines on {{ $labels.instance }} are {{ $value | humanizeDuration }} from the time that
            they were written. Set --log-timezone.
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
          description: >-
            Counts from {{ $labels.instance }} for the last hour may be short. The Exporter health dashboard
            shows why.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterMissedLines

      - alert: HTCondorExporterStateNotSaved
        expr: |
          htcondor_exporter_state_writable == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The exporter cannot write its checkpoint.
          description: >-
            {{ $labels.instance }} still serves, but a restart would count again from its last checkpoint.
            Check the state folder's space and owner.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterStateNotSaved

      - alert: HTCondorExporterStateRebuilt
        expr: |
          time() - htcondor_exporter_state_rebuilt_timestamp_seconds < 3600
        labels:
          severity: info
        annotations:
          summary: The exporter's checkpoint was corrupt.
          description: >-
            {{ $labels.instance }} set its state aside and counted the logs on disk again. Check the state
            folder's disk.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterStateRebuilt

      - alert: HTCondorExporterConfigRejected
        expr: |
          htcondor_exporter_config_last_reload_successful == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The exporter refused its new configuration.
          description: >-
            {{ $labels.instance }} runs on its old configuration, and would not start with the new one. Its
            log names the fix.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExporterConfigRejected
