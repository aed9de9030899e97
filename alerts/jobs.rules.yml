# Jobs and transfers. Most alerts need both a count, which keeps a small pool quiet, and a share of all runs,
# which keeps a large one quiet. The increase1h rules stand in for increase(), which misses the first event of a
# series that is born at 1. A series with fewer samples than its exporter was born within the hour, so all of
# its value is new.
groups:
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
          description: >-
            {{ $value }} holds on {{ $labels.instance }} in the last hour were {{ $labels.reason }} (code {{
            $labels.code }}, subcode {{ $labels.subcode }}), and the user cannot fix them. Read the reasons
            with `condor_q -all -hold`.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSiteFaultHolds

      - alert: HTCondorSiteFaultHoldSurge
        expr: |
          sum by (job, instance) (htcondor:job_holds:increase1h{fault="site"}) >= 5
          unless sum by (job, instance) (htcondor:job_holds:increase1h{fault="site"}) < 0.25 * htcondor:runs:increase1h
        labels:
          severity: critical
        annotations:
          summary: A fault of the site is holding a large share of jobs.
          description: >-
            {{ $value }} jobs on {{ $labels.instance }} were held for a fault of the site in the last hour, a
            quarter or more of all runs. Check the spool's space and permissions first.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSiteFaultHoldSurge

      - alert: HTCondorHoldStorm
        expr: |
          sum by (job, instance) (htcondor:job_holds:increase1h{code!="1"}) >= 20
          unless sum by (job, instance) (htcondor:job_holds:increase1h{code!="1"}) < 0.25 * htcondor:runs:increase1h
        labels:
          severity: warning
        annotations:
          summary: Many jobs are being held.
          description: >-
            {{ $value }} jobs on {{ $labels.instance }} were held in the last hour. `condor_q -all -hold`
            shows whether it is one user.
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
          description: >-
            {{ $labels.daemon }} on {{ $labels.instance }} received {{ $value | humanize }}B in the last hour
            that it could not write. Look for `Failed to open file` in its log.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorTransferBytesDiscarded

      - alert: HTCondorShadowExceptions
        expr: |
          sum by (job, instance) (htcondor:shadow_exits:increase1h{status=~"4|44|signal"}) >= 5
          > 0.1 * htcondor:runs:increase1h
        labels:
          severity: warning
        annotations:
          summary: Shadows keep dying.
          description: >-
            {{ $value }} shadows on {{ $labels.instance }} died in the last hour, over a tenth of all runs.
            Look for ERROR in ShadowLog.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorShadowExceptions

      - alert: HTCondorJobStartsFailing
        expr: |
          sum by (job, instance) (htcondor:shadow_exits:increase1h{status="108"}) >= 10
          > 0.25 * htcondor:runs:increase1h
        labels:
          severity: warning
        annotations:
          summary: Matched jobs fail to start.
          description: >-
            {{ $value }} starts on {{ $labels.instance }} failed in the last hour, over a quarter of all runs.
            Look for REFUSED in ShadowLog.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorJobStartsFailing

      - alert: HTCondorRunTimeLost
        expr: |
          sum by (job, instance) (htcondor:job_lost_seconds:increase1h) > 7200
          > sum by (job, instance) (htcondor:job_useful_seconds:increase1h) / 3
        labels:
          severity: warning
        annotations:
          summary: Much run time is being lost.
          description: >-
            Runs that ended on {{ $labels.instance }} in the last hour lost {{ $value | humanizeDuration }},
            over a quarter of all run time. The Jobs dashboard shows to what.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorRunTimeLost

      - alert: HTCondorEvictionsLosingOutput
        expr: |
          sum by (job, instance) (htcondor:job_evictions_without_output:increase1h) >= 3
          unless sum by (job, instance) (htcondor:job_evictions_without_output:increase1h) < 0.1 * htcondor:runs:increase1h
        labels:
          severity: warning
        annotations:
          summary: Evicted jobs send no output back.
          description: >-
            {{ $value }} jobs on {{ $labels.instance }} were evicted in the last hour and no output came back.
            See when_to_transfer_output, and why they are evicted.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorEvictionsLosingOutput

      - alert: HTCondorSpoolingFailed
        expr: |
          sum by (job, instance) (htcondor:transfer_failures:increase1h{daemon="schedd", direction!="output"}) > 0
          or sum by (job, instance) (htcondor:log_errors:increase1h{kind="spooling"}) > 0
        labels:
          severity: warning
        annotations:
          summary: The schedd could not receive a job's files.
          description: >-
            Spooling failed {{ $value }} times on {{ $labels.instance }} in the last hour, so remote
            submissions fail. Look for DoDownload in SchedLog.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorSpoolingFailed

      - alert: HTCondorReconnectsFailing
        expr: |
          sum by (job, instance) (htcondor:job_reconnects:increase1h{outcome="failure"}) >= 3
          > 0.05 * htcondor:runs:increase1h
        labels:
          severity: warning
        annotations:
          summary: Shadows cannot reconnect to running jobs.
          description: >-
            {{ $value }} reconnects failed on {{ $labels.instance }} in the last hour. Look for `Reconnect
            FAILED` in ShadowLog.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorReconnectsFailing

      - alert: HTCondorExecuteHostEatsJobs
        expr: |
          htcondor_execute_host_recent_failed_runs >= 5 > 0.8 * htcondor_execute_host_recent_runs
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Nearly every job fails on one execute host.
          description: >-
            {{ $value }} recent runs from {{ $labels.instance }} failed on {{ $labels.execute_host }}, over
            four fifths of all there. Take it out of the pool and read its StarterLogs.
          runbook_url: http://{{ $labels.instance }}/runbooks/HTCondorExecuteHostEatsJobs
