# Jobs and transfers.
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
  - record: htcondor:access_point_failing_jobs:active
    expr: |
      0 * topk without (cause) (1, 1e15 + 0 * last_over_time(htcondor:access_point_failing_jobs:active[5m]) or htcondor_access_point_recent_blamed_runs{cause!~"shadow_.*"})
      + ignoring (cause) group_left () (
        sum without (cause) (htcondor_access_point_recent_blamed_runs{cause!~"shadow_.*"}) >= 3
      )
  - alert: HTCondorAccessPointFailingJobs
    expr: |
      htcondor:access_point_failing_jobs:active
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Jobs fail because of the access point itself.
      description: '{{ $labels.instance }}: Jobs fail because of the access point itself, {{ $value | printf "%.0f" }} times
        in the last hour, mostly with {{ $labels.cause }}. Mend the file system or folder that the hold reason names, then
        release the jobs.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorAccessPointFailingJobs#{{
        end }}/runbooks/HTCondorAccessPointFailingJobs'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_access_point{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - record: htcondor:jobs_failing_everywhere:active
    expr: |
      0 * topk without (cause) (1, 1e15 + 0 * last_over_time(htcondor:jobs_failing_everywhere:active[5m]) or htcondor_shared_recent_blamed_runs)
      + ignoring (cause) group_left () (
        sum without (cause) (htcondor_shared_recent_blamed_runs) >= 20
      )
  - alert: HTCondorJobsFailingEverywhere
    expr: |
      htcondor:jobs_failing_everywhere:active
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Jobs of most users fail on most nodes at once.
      description: '{{ $labels.instance }}: Jobs of most users fail on most nodes at once, {{ $value | printf "%.0f" }} times
        in the last hour, mostly with {{ $labels.cause }}. Look for what all the jobs share: a file server, a software mount,
        a licence server, the access point''s network, or a change of configuration.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobsFailingEverywhere#{{
        end }}/runbooks/HTCondorJobsFailingEverywhere'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shared_failure{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - record: htcondor:user_jobs_failing:active
    expr: |
      0 * topk without (cause) (1, 1e15 + 0 * last_over_time(htcondor:user_jobs_failing:active[5m]) or htcondor_user_recent_blamed_runs)
      + ignoring (cause) group_left () (
        sum without (cause) (htcondor_user_recent_blamed_runs) >= 50
        unless sum without (cause) (htcondor_user_recent_blamed_runs)
          < 0.2 * htcondor_user_recent_runs
      )
  - alert: HTCondorUserJobsFailing
    expr: |
      htcondor:user_jobs_failing:active
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Many of one user's jobs fail through a mistake of their own.
      description: '{{ $value | printf "%.0f" }} failed runs of {{ $labels.user }} in the last hour, from {{ $labels.instance
        }}, mostly with {{ $labels.cause }}. Tell the user, with the cause.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorUserJobsFailing#{{
        end }}/runbooks/HTCondorUserJobsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/user_failures?user={{
        $labels.user | urlquery }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSiteFaultHolds
    expr: |
      htcondor:job_holds:increase1h{fault="site"} >= 1
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Jobs are held for a fault of the site.
      description: '{{ $value | printf "%.0f" }} holds on {{ $labels.instance }} in the last hour were {{ $labels.reason }}
        (code {{ $labels.code }}, subcode {{ $labels.subcode }}). Read the reasons with `condor_q -all -hold`: they name the
        host and the file.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSiteFaultHolds#{{
        end }}/runbooks/HTCondorSiteFaultHolds'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/site_holds{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - record: htcondor:site_fault_hold_surge:active
    expr: |
      sum without (code, subcode, reason, fault) (htcondor:job_holds:increase1h{fault="site"}) >= 5
      unless (
        sum without (code, subcode, reason, fault) (htcondor:job_holds:increase1h{fault="site"}) - max without (execute_host) (
          htcondor_execute_host_recent_holds and ignoring (cause) htcondor_execute_host_recent_blamed_runs
        )
        or sum without (code, subcode, reason, fault) (htcondor:job_holds:increase1h{fault="site"})
      ) < (clamp_min(0.25 * htcondor:runs:increase1h, 5) or 5 + 0 * sum without (code, subcode, reason, fault) (htcondor:job_holds:increase1h{fault="site"}))
      or (
        last_over_time(htcondor:site_fault_hold_surge:active[5m])
        and on (job, instance)
          ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"}
        and on (job, instance) min_over_time(up[2m]) == 0
      )
  - alert: HTCondorSiteFaultHoldSurge
    expr: |
      htcondor:site_fault_hold_surge:active
    for: 1m
    labels:
      severity: critical
    annotations:
      summary: A fault of the site is holding a large share of jobs.
      description: '{{ $value | printf "%.0f" }} jobs on {{ $labels.instance }} were held for a fault of the site in the last
        hour. Read the reasons with `condor_q -all -hold`, and mend the disk or server that they name.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSiteFaultHoldSurge#{{
        end }}/runbooks/HTCondorSiteFaultHoldSurge'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/site_hold_surge{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorHoldStorm
    expr: |
      sum without (code, subcode, reason, fault) (htcondor:job_holds:increase1h{code!="1"}) >= 20
      unless sum without (code, subcode, reason, fault) (htcondor:job_holds:increase1h{code!="1"})
        < 0.25 * htcondor:runs:increase1h
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Many jobs are being held.
      description: '{{ $value | printf "%.0f" }} jobs on {{ $labels.instance }} were held in the last hour. If it is one user,
        tell them, and stop a release loop with `condor_hold CLUSTER`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorHoldStorm#{{
        end }}/runbooks/HTCondorHoldStorm'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/hold_storm{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorTransferBytesDiscarded
    expr: |
      htcondor:transfer_consumed_bytes:increase1h >= 50000000
      unless htcondor:transfer_consumed_bytes:increase1h
        < 0.05 * sum without (direction) (htcondor:transfer_bytes:increase1h)
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Transferred files are being thrown away.
      description: '{{ $labels.daemon }} on {{ $labels.instance }} received {{ $value | humanize }}B in the last hour that
        it could not write. Make the folder in the message exist and be writable.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorTransferBytesDiscarded#{{
        end }}/runbooks/HTCondorTransferBytesDiscarded'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bytes_discarded{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorShadowExceptions
    expr: |
      sum without (status, reason) (htcondor:shadow_exits:increase1h{status=~"4|44|signal"}) >= 5
      unless sum without (status, reason) (htcondor:shadow_exits:increase1h{status=~"4|44|signal"})
        < 0.1 * htcondor:runs:increase1h
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Shadows keep dying.
      description: '{{ $value | printf "%.0f" }} shadows on {{ $labels.instance }} died in the last hour. Look for ERROR in
        ShadowLog.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorShadowExceptions#{{
        end }}/runbooks/HTCondorShadowExceptions'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shadow_death{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorJobStartsFailing
    expr: |
      sum without (status, reason) (htcondor:shadow_exits:increase1h{status="108"}) >= 10
      unless sum without (status, reason) (htcondor:shadow_exits:increase1h{status="108"})
        < 0.25 * htcondor:runs:increase1h
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Matched jobs fail to start.
      description: '{{ $value | printf "%.0f" }} jobs on {{ $labels.instance }} failed to start in the last hour. Read the
        StartLog of the slots named in ShadowLog.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobStartsFailing#{{
        end }}/runbooks/HTCondorJobStartsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/start_refused{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorRunTimeLost
    expr: |
      (htcondor:job_unplanned_lost_seconds:increase1h or sum without (outcome) (htcondor:job_lost_seconds:increase1h)) >= 7200
      unless (htcondor:job_unplanned_lost_seconds:increase1h or sum without (outcome) (htcondor:job_lost_seconds:increase1h))
        < 0.25 * ((htcondor:job_unplanned_lost_seconds:increase1h or sum without (outcome) (htcondor:job_lost_seconds:increase1h)) + htcondor:job_useful_seconds:increase1h)
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Much run time is being lost.
      description: Runs that ended on {{ $labels.instance }} in the last hour lost {{ $value | humanizeDuration }}. Follow
        the finding that lost the most.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorRunTimeLost#{{
        end }}/runbooks/HTCondorRunTimeLost'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/run_time_lost{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorEvictionsLosingOutput
    expr: |
      (htcondor:job_unplanned_evictions_without_output:increase1h or htcondor:job_evictions_without_output:increase1h) >= 3
      unless (htcondor:job_unplanned_evictions_without_output:increase1h or htcondor:job_evictions_without_output:increase1h)
        < 0.1 * htcondor:runs:increase1h
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Evicted jobs send no output back.
      description: '{{ $value | printf "%.0f" }} jobs on {{ $labels.instance }} were evicted in the last hour, and no output
        came back. Have jobs that can resume set when_to_transfer_output = ON_EXIT_OR_EVICT in the submit file.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorEvictionsLosingOutput#{{
        end }}/runbooks/HTCondorEvictionsLosingOutput'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/eviction{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSpoolingFailed
    expr: |
      sum without (daemon, direction, errno) (htcondor:transfer_failures:increase1h{daemon="schedd", direction!="output"}) >= 1
      or sum without (daemon, kind) (htcondor:log_errors:increase1h{kind="spooling"}) >= 1
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: The schedd could not receive a job's files.
      description: Spooling failed {{ $value | printf "%.0f" }} times on {{ $labels.instance }} in the last hour, so remote
        submissions fail. Read the SchedLog lines just before the failure.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSpoolingFailed#{{
        end }}/runbooks/HTCondorSpoolingFailed'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/spooling_failed{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorReconnectsFailing
    expr: |
      sum without (outcome) (htcondor:job_reconnects:increase1h{outcome="failure"}) >= 3
      unless sum without (outcome) (htcondor:job_reconnects:increase1h{outcome="failure"})
        < 0.05 * htcondor:runs:increase1h
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: Shadows cannot reconnect to running jobs.
      description: '{{ $value | printf "%.0f" }} reconnects failed on {{ $labels.instance }} in the last hour. Check whether
        the execute nodes restarted or were cut off.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorReconnectsFailing#{{
        end }}/runbooks/HTCondorReconnectsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/reconnect_failed{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
