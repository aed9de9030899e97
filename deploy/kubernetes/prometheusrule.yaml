# Made by `make generate`, with the groups of alerts/*.rules.yml; do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: htcondor-exporter
spec:
  groups:
  - name: htcondor-daemons
    interval: 15s
    rules:
    - record: htcondor:host_role:rank
      expr: |
        0 * up + on (job, instance) group_left () (
          max by (job, instance) (
            3 * htcondor_host_role_info{role="central_manager"}
            or 2 * htcondor_host_role_info{role="access_point"}
            or htcondor_host_role_info{role="execute_node"}
          )
          or max by (job, instance) (
            3 + 0 * htcondor_daemon_up{daemon=~"collector|negotiator"}
            or 2 + 0 * htcondor_daemon_up{daemon="schedd"}
            or 1 + 0 * htcondor_daemon_up{daemon="startd"}
          )
          or 0 * group by (job, instance) (htcondor_exporter_build_info)
          or max by (job, instance) (last_over_time(htcondor:host_role:rank[5m]))
        )
    - record: htcondor:guessed_link:info
      expr: |
        label_replace(
          group without (version) (htcondor_exporter_build_info unless on (job, instance) htcondor_exporter_web_info),
          "url", "http://$1", "instance", "(.*)"
        )
    - record: htcondor:spare_link:info
      expr: |
        topk by (job) (1, (htcondor_exporter_web_info or htcondor:guessed_link:info) * on (job, instance) group_left () max by (job, instance) (htcondor:host_role:rank))
    - record: htcondor:clock_skew:seconds
      expr: |
        htcondor_master_heartbeat_timestamp_seconds + 30 - timestamp(htcondor_master_heartbeat_timestamp_seconds)
        and changes(htcondor_master_heartbeat_timestamp_seconds[3m]) > 0
    - record: htcondor:daemon_crash_loop:crashes
      expr: |
        htcondor_daemon_consecutive_crashes >= 3 unless htcondor_daemon_last_exit_requested == 1
    - record: htcondor:master_died:active
      expr: |
        htcondor_daemon_up{daemon="master"} == 0 and htcondor_daemon_expected_up == 1
        or (
          last_over_time(htcondor:master_died:active[5m])
          and on (job, instance)
            ALERTS{alertname="HTCondorMasterDied", alertstate="firing"}
          and on (job, instance) min_over_time(up[2m]) == 0
        )
    - alert: HTCondorMasterDied
      expr: |
        htcondor:master_died:active and on (job, instance) htcondor:host_role:rank == 1
      for: 2m
      labels:
        severity: warning
      annotations:
        summary: The HTCondor master died, and its daemons went with it.
        description: 'The master on {{ $labels.instance }} has died, and has not been started again. Run `condor_config_val
          LOG`: if a configuration file is broken, it names the file and the line.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterDied#{{
          end }}/runbooks/HTCondorMasterDied'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_died{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorMasterDied
      expr: |
        htcondor:master_died:active unless on (job, instance) htcondor:host_role:rank == 1
        unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: The HTCondor master died, and its daemons went with it.
        description: 'The master on {{ $labels.instance }} has died, and has not been started again. Run `condor_config_val
          LOG`: if a configuration file is broken, it names the file and the line.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterDied#{{
          end }}/runbooks/HTCondorMasterDied'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_died{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - record: htcondor:master_silent:active
      expr: |
        time() - htcondor_master_heartbeat_timestamp_seconds > 300
        and changes(htcondor_master_heartbeat_timestamp_seconds[3m]) == 0
        and last_over_time(htcondor_master_heartbeat_timestamp_seconds[1m] offset 150s)
        and on (job, instance) htcondor_daemon_up{daemon="master"} == 1
        or (
          last_over_time(htcondor:master_silent:active[5m])
          and on (job, instance)
            ALERTS{alertname="HTCondorMasterSilent", alertstate="firing"}
          and on (job, instance) min_over_time(up[2m]) == 0
        )
    - alert: HTCondorMasterSilent
      expr: |
        htcondor:master_silent:active and on (job, instance) htcondor:host_role:rank == 1
      for: 1m
      labels:
        severity: warning
      annotations:
        summary: The HTCondor master has stopped without a clean exit.
        description: MasterLog on {{ $labels.instance }} has not been touched for {{ $value | humanizeDuration }}. See whether
          it runs with `pgrep -a condor_master`.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterSilent#{{
          end }}/runbooks/HTCondorMasterSilent'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_silent{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorMasterSilent
      expr: |
        htcondor:master_silent:active unless on (job, instance) htcondor:host_role:rank == 1
        unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
      for: 1m
      labels:
        severity: critical
      annotations:
        summary: The HTCondor master has stopped without a clean exit.
        description: MasterLog on {{ $labels.instance }} has not been touched for {{ $value | humanizeDuration }}. See whether
          it runs with `pgrep -a condor_master`.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterSilent#{{
          end }}/runbooks/HTCondorMasterSilent'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_silent{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - record: htcondor:daemon_crash_looping:active
      expr: |
        htcondor:daemon_crash_loop:crashes * ignoring (exception) group_left (exception)
          (topk without (exception) (1, htcondor_daemon_crash_cause_timestamp_seconds) > bool 0)
        or ignoring (exception) htcondor:daemon_crash_loop:crashes
        or (
          last_over_time(htcondor:daemon_crash_looping:active[5m])
          and on (job, instance, daemon, exception)
            ALERTS{alertname="HTCondorDaemonCrashLooping", alertstate="firing"}
          and on (job, instance) min_over_time(up[2m]) == 0
        )
    - alert: HTCondorDaemonCrashLooping
      expr: |
        htcondor:daemon_crash_looping:active and on (job, instance) htcondor:host_role:rank == 1
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon keeps crashing.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} has crashed {{ $value | printf "%.0f" }} times in a row,
          of {{ $labels.exception }}. Its last error or stack is on the status page, and in `htcondor-exporter explain`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonCrashLooping#{{
          end }}/runbooks/HTCondorDaemonCrashLooping'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/crash_loop{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorDaemonCrashLooping
      expr: |
        htcondor:daemon_crash_looping:active unless on (job, instance) htcondor:host_role:rank == 1
        unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
      labels:
        severity: critical
      annotations:
        summary: An HTCondor daemon keeps crashing.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} has crashed {{ $value | printf "%.0f" }} times in a row,
          of {{ $labels.exception }}. Its last error or stack is on the status page, and in `htcondor-exporter explain`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonCrashLooping#{{
          end }}/runbooks/HTCondorDaemonCrashLooping'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/crash_loop{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - record: htcondor:daemon_down:active
      expr: |
        htcondor_daemon_up{daemon!="master"} == 0 and htcondor_daemon_expected_up == 1
        or (
          last_over_time(htcondor:daemon_down:active[5m])
          and on (job, instance, daemon)
            ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"}
          and on (job, instance) min_over_time(up[2m]) == 0
        )
    - alert: HTCondorDaemonDown
      expr: |
        htcondor:daemon_down:active and on (job, instance) htcondor:host_role:rank == 1
      for: 300s
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon is down and nobody stopped it.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} is down, and nobody stopped it. MasterLog says how it
          ended and when the master will try again.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonDown#{{
          end }}/runbooks/HTCondorDaemonDown'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_down{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorDaemonDown
      expr: |
        htcondor:daemon_down:active unless on (job, instance) htcondor:host_role:rank == 1
        unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
      for: 300s
      labels:
        severity: critical
      annotations:
        summary: An HTCondor daemon is down and nobody stopped it.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} is down, and nobody stopped it. MasterLog says how it
          ended and when the master will try again.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonDown#{{
          end }}/runbooks/HTCondorDaemonDown'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_down{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - record: htcondor:daemon_frozen:active
      expr: |
        htcondor_daemon_unresponsive == 1
        or (
          last_over_time(htcondor:daemon_frozen:active[5m])
          and on (job, instance, daemon)
            ALERTS{alertname="HTCondorDaemonFrozen", alertstate="firing"}
          and on (job, instance) min_over_time(up[2m]) == 0
        )
    - alert: HTCondorDaemonFrozen
      expr: |
        htcondor:daemon_frozen:active and on (job, instance) htcondor:host_role:rank == 1
      for: 15s
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon is alive but does not respond.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} is running, but does not respond. See where it waits
          with `ps -o pid,stat,wchan:20,cmd -C condor_NAME`: state D is a hung file system, and T a stopped process.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonFrozen#{{
          end }}/runbooks/HTCondorDaemonFrozen'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_frozen{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorDaemonFrozen
      expr: |
        htcondor:daemon_frozen:active unless on (job, instance) htcondor:host_role:rank == 1
        unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
      for: 15s
      labels:
        severity: critical
      annotations:
        summary: An HTCondor daemon is alive but does not respond.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} is running, but does not respond. See where it waits
          with `ps -o pid,stat,wchan:20,cmd -C condor_NAME`: state D is a hung file system, and T a stopped process.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonFrozen#{{
          end }}/runbooks/HTCondorDaemonFrozen'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_frozen{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - record: htcondor:negotiation_stalled:active
      expr: |
        time() - htcondor_daemon_start_timestamp_seconds{daemon="negotiator"} > 1200
        and htcondor_daemon_up == 1
        and on (job, instance) htcondor_negotiator_cycles_total
        unless on (job, instance) (
          time() - htcondor_negotiator_last_cycle_timestamp_seconds < 1200
          or time() - htcondor_negotiator_last_cycle_timestamp_seconds
            < 3 * htcondor_negotiator_last_cycle_duration_seconds
          or changes(htcondor_negotiator_last_cycle_timestamp_seconds[1200s]) > 0
          or htcondor_exporter_unreadable_files{log=~"negotiator|folder"} > 0
          or abs(htcondor_exporter_log_clock_offset_seconds) > 600
        )
        or (
          last_over_time(htcondor:negotiation_stalled:active[5m])
          and on (job, instance, daemon)
            ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"}
          and on (job, instance) min_over_time(up[2m]) == 0
        )
    - alert: HTCondorNegotiationStalled
      expr: |
        htcondor:negotiation_stalled:active and on (job, instance) htcondor:host_role:rank == 1
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The negotiator is up but finishes no cycle.
        description: The negotiator on {{ $labels.instance }} finishes no cycle, so no new jobs are matched. Read the end
          of NegotiatorLog.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNegotiationStalled#{{
          end }}/runbooks/HTCondorNegotiationStalled'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/negotiation_stalled{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorNegotiationStalled
      expr: |
        htcondor:negotiation_stalled:active unless on (job, instance) htcondor:host_role:rank == 1
        unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: The negotiator is up but finishes no cycle.
        description: The negotiator on {{ $labels.instance }} finishes no cycle, so no new jobs are matched. Read the end
          of NegotiatorLog.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNegotiationStalled#{{
          end }}/runbooks/HTCondorNegotiationStalled'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/negotiation_stalled{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - name: htcondor-daemon-errors
    interval: 1m
    rules:
    - record: htcondor:daemon_crashes:increase1h
      expr: |
        htcondor_recent_daemon_crashes
        or (
          htcondor_daemon_crashes_total - (max_over_time(htcondor_daemon_crashes_total[5m] offset 1h) or 0 * htcondor_daemon_crashes_total) >= 0
          and ignoring (daemon, exception) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_daemon_crashes_total
    - record: htcondor:daemon_restarts:increase1h
      expr: |
        htcondor_recent_daemon_restarts
        or (
          htcondor_daemon_restarts_total - (max_over_time(htcondor_daemon_restarts_total[5m] offset 1h) or 0 * htcondor_daemon_restarts_total) >= 0
          and ignoring (daemon, exception) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_daemon_restarts_total
    - record: htcondor:fatal_errors:increase1h
      expr: |
        htcondor_recent_fatal_errors
        or (
          htcondor_fatal_errors_total - (max_over_time(htcondor_fatal_errors_total[5m] offset 1h) or 0 * htcondor_fatal_errors_total) >= 0
          and ignoring (daemon, file, line) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_fatal_errors_total
    - record: htcondor:log_errors:increase1h
      expr: |
        htcondor_recent_log_errors
        or (
          htcondor_log_errors_total - (max_over_time(htcondor_log_errors_total[5m] offset 1h) or 0 * htcondor_log_errors_total) >= 0
          and ignoring (daemon, kind) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_log_errors_total
    - record: htcondor:starter_exits:increase1h
      expr: |
        htcondor_recent_starter_exits
        or (
          htcondor_starter_exits_total - (max_over_time(htcondor_starter_exits_total[5m] offset 1h) or 0 * htcondor_starter_exits_total) >= 0
          and ignoring (status) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_starter_exits_total
    - alert: HTCondorDaemonCrashed
      expr: |
        htcondor:daemon_crashes:increase1h >= 1
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon crashed.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} died of {{ $labels.exception }} in the last hour. Keep
          its log and any core file before they rotate away.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonCrashed#{{
          end }}/runbooks/HTCondorDaemonCrashed'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/crash{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorRepeatedFatalErrors
      expr: |
        htcondor:fatal_errors:increase1h >= 3
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: HTCondor processes keep dying at one line of source.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} hit a fatal error in {{ $labels.file }} at line {{ $labels.line
          }}, {{ $value | printf "%.0f" }} times in the last hour. Fix what the message names; the lines before it say what
          led up to it.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorRepeatedFatalErrors#{{
          end }}/runbooks/HTCondorRepeatedFatalErrors'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/fatal_error{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorStartersDying
      expr: |
        sum without (status) (htcondor:starter_exits:increase1h{status=~"4|44|signal"}) >= 3
        unless sum without (status) (htcondor:starter_exits:increase1h{status=~"4|44|signal"})
          < 0.2 * sum without (status) (htcondor:starter_exits:increase1h)
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: Starters on an execute node keep dying.
        description: '{{ $value | printf "%.0f" }} starters on {{ $labels.instance }} died in the last hour. Read the end
          of the slot''s StarterLog.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorStartersDying#{{
          end }}/runbooks/HTCondorStartersDying'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/starter_death{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorSlotsStuckClaimedIdle
      expr: |
        htcondor_slot_oldest_claimed_idle_seconds > 900
        or time() - htcondor_slot_oldest_claimed_idle_timestamp_seconds > 900
          unless on (job, instance) abs(htcondor:clock_skew:seconds) > 180
      for: 2m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A slot is claimed but runs nothing.
        description: A slot on {{ $labels.instance }} has been Claimed/Idle for {{ $value | humanizeDuration }}. See who holds
          the claim with `condor_status -claimed`, then read that submit host's ShadowLog.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSlotsStuckClaimedIdle#{{
          end }}/runbooks/HTCondorSlotsStuckClaimedIdle'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/stuck_slots{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorGridResourceDown
      expr: |
        time() - htcondor_grid_resource_down_timestamp_seconds > 900
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A grid resource cannot be reached.
        description: '{{ $labels.resource }} has been down for {{ $value | humanizeDuration }}, as seen from {{ $labels.instance
          }}. Check the resource''s service, the network to it and the job''s credential.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorGridResourceDown#{{
          end }}/runbooks/HTCondorGridResourceDown'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/grid_resource_down{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorDiskFull
      expr: |
        htcondor:log_errors:increase1h{kind="disk_full"} >= 1
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: HTCondor ran out of disk space.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} could not write for lack of space, {{ $value | printf
          "%.0f" }} times in the last hour. Free space or inodes on the disk that holds the file, then `condor_release` any
          jobs that were held.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDiskFull#{{
          end }}/runbooks/HTCondorDiskFull'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/disk_full{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorBadConfiguration
      expr: |
        htcondor_daemon_bad_setting_info >= 1
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A daemon cannot use one of its settings.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} has an invalid setting in its configuration (setting
          {{ $labels.setting }}). `condor_config_val -verbose NAME` gives the setting''s file and line, though it does not
          check the syntax.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorBadConfiguration#{{
          end }}/runbooks/HTCondorBadConfiguration'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_config{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorSlowDNS
      expr: |
        htcondor_recent_log_errors{kind="slow_dns"} >= 20
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: Name lookups are slow.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} waited for slow DNS lookups, {{ $value | printf "%.0f"
          }} times in the last hour. Check the name servers in /etc/resolv.conf and the reverse records of the pool''s hosts,
          or run a local cache.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSlowDNS#{{
          end }}/runbooks/HTCondorSlowDNS'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/slow_dns{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorOutOfResources
      expr: |
        htcondor_recent_log_errors{kind="out_of_resources"} >= 3
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A daemon ran out of file descriptors, processes or memory.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} ran out of file descriptors, processes or memory, {{
          $value | printf "%.0f" }} times in the last hour. Compare the daemon''s limits (MAX_FILE_DESCRIPTORS, and those
          of its service) and the host''s memory with the number of jobs and peers that it serves.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorOutOfResources#{{
          end }}/runbooks/HTCondorOutOfResources'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/out_of_resources{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorAuthenticationFailures
      expr: |
        sum without (kind) (htcondor:log_errors:increase1h{kind=~"authentication|permission_denied"}) >= 20
      for: 10m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: An HTCondor daemon keeps refusing a peer.
        description: '{{ $labels.daemon }} on {{ $labels.instance }} logged {{ $value | printf "%.0f" }} failed authentications
          or denied requests in the last hour. Run `condor_ping -type collector -verbose ADVERTISE_STARTD` on a node, or `condor_ping
          -verbose WRITE` on an access point, to see which methods are tried.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorAuthenticationFailures#{{
          end }}/runbooks/HTCondorAuthenticationFailures'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/authentication{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorCollectorUnreachable
      expr: |
        max without (daemon, kind) (htcondor_log_error_streak_seconds{kind="collector_unreachable"}) >= 600
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A daemon cannot reach its collector.
        description: '{{ $labels.instance }} has not reached its collector for {{ $value | humanizeDuration }}. Check that
          the collector runs, and the name, the port and the firewall on the way to it.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorCollectorUnreachable#{{
          end }}/runbooks/HTCondorCollectorUnreachable'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/collector_unreachable{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorSharedPortBusy
      expr: |
        htcondor_recent_log_errors{kind="shared_port_busy"} >= 50
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The shared port daemon cannot hand over connections.
        description: '{{ $labels.instance }}: The shared port found a daemon too busy to take connections, {{ $value | printf
          "%.0f" }} times in the last hour. Find what keeps that daemon busy.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSharedPortBusy#{{
          end }}/runbooks/HTCondorSharedPortBusy'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shared_port_busy{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorShadowsCannotStart
      expr: |
        htcondor_recent_log_errors{kind="shadow_start"} >= 10
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The schedd cannot start shadows.
        description: '{{ $labels.instance }}: The schedd could not start shadows, {{ $value | printf "%.0f" }} times in the
          last hour. Check that the file that `condor_config_val SHADOW` names exists and can be run, as after an upgrade
          that broke off.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorShadowsCannotStart#{{
          end }}/runbooks/HTCondorShadowsCannotStart'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shadow_start{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorJobQueueUpdatesFailing
      expr: |
        htcondor_recent_log_errors{kind="job_queue_update"} >= 20
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: Shadows cannot update the job queue.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} could not update the job queue, {{ $value | printf
          "%.0f" }} times in the last hour. See whether the schedd answers (`timeout 5 condor_q`), and how busy it is with
          `condor_status -schedd -af Name RecentDaemonCoreDutyCycle`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobQueueUpdatesFailing#{{
          end }}/runbooks/HTCondorJobQueueUpdatesFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/job_queue_update{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorGridmanagerFailing
      expr: |
        htcondor_recent_log_errors{kind="gridmanager"} >= 5
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The gridmanager or one of its helpers failed.
        description: '{{ $labels.instance }}: The gridmanager failed, {{ $value | printf "%.0f" }} times in the last hour.
          Read the end of that user''s GridmanagerLog.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorGridmanagerFailing#{{
          end }}/runbooks/HTCondorGridmanagerFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/gridmanager{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorCredentialMonitorFailing
      expr: |
        htcondor_recent_log_errors{kind="credmon"} >= 10
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The credential monitor does not deliver credentials.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} did not get a credential from the credential monitor,
          {{ $value | printf "%.0f" }} times in the last hour. Check that the credmon runs (`condor_who -daemons`), then read
          its log and CredLog.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorCredentialMonitorFailing#{{
          end }}/runbooks/HTCondorCredentialMonitorFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/credmon{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorJobRouterFailing
      expr: |
        htcondor_recent_log_errors{kind="job_router"} >= 10
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The job router fails to route jobs.
        description: '{{ $labels.instance }}: The job router failed to route jobs, {{ $value | printf "%.0f" }} times in the
          last hour. Read the failure in JobRouterLog, and check the route that it names and the schedd that it submits to.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobRouterFailing#{{
          end }}/runbooks/HTCondorJobRouterFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/job_router{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorScratchFolderFailing
      expr: |
        htcondor_recent_log_errors{kind="scratch_dir"} >= 3
      keep_firing_for: 3m
      labels:
        severity: warning
        execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
      annotations:
        summary: An execute node cannot make its jobs' scratch folders.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} could not set up scratch folders, {{ $value | printf
          "%.0f" }} times in the last hour. Check that the folder that `condor_config_val EXECUTE` names is mounted, can be
          written and has space.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorScratchFolderFailing#{{
          end }}/runbooks/HTCondorScratchFolderFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/scratch_dir{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorLogicalVolumesFailing
      expr: |
        htcondor_recent_log_errors{kind="lvm"} >= 3
      keep_firing_for: 3m
      labels:
        severity: warning
        execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
      annotations:
        summary: An execute node cannot manage its jobs' logical volumes.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} could not manage a job''s LVM logical volume, {{ $value
          | printf "%.0f" }} times in the last hour. Check the free space of the volume group, and look for volumes that earlier
          jobs left.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorLogicalVolumesFailing#{{
          end }}/runbooks/HTCondorLogicalVolumesFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/lvm{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorSlotBroken
      expr: |
        htcondor_recent_log_errors{kind="slot_broken"} >= 1
      keep_firing_for: 3m
      labels:
        severity: warning
        execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
      annotations:
        summary: The startd has marked a slot as broken.
        description: '{{ $labels.instance }}: The startd marked a slot as broken, {{ $value | printf "%.0f" }} times in the
          last hour. Clear what the reason names, then restart the startd: `condor_off -peaceful -startd -name HOST`, and
          when its jobs are done `condor_on -startd -name HOST`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSlotBroken#{{
          end }}/runbooks/HTCondorSlotBroken'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/slot_broken{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorSingularityFailing
      expr: |
        htcondor_recent_log_errors{kind="singularity"} >= 10
      keep_firing_for: 3m
      labels:
        severity: warning
        execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
      annotations:
        summary: Singularity or Apptainer fails on an execute node.
        description: '{{ $labels.instance }}: The {{ $labels.daemon }} could not start a Singularity or Apptainer container,
          {{ $value | printf "%.0f" }} times in the last hour. If one image fails everywhere, the image is at fault.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSingularityFailing#{{
          end }}/runbooks/HTCondorSingularityFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/singularity{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorDockerFailing
      expr: |
        htcondor_recent_log_errors{kind="docker"} >= 5
      keep_firing_for: 3m
      labels:
        severity: warning
        execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
      annotations:
        summary: Docker fails on an execute node.
        description: '{{ $labels.instance }}: Docker failed for the {{ $labels.daemon }}, {{ $value | printf "%.0f" }} times
          in the last hour. Check the Docker service and the space for its images, and that the condor user may use its socket.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDockerFailing#{{
          end }}/runbooks/HTCondorDockerFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/docker{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorNodeOutOfMemory
      expr: |
        htcondor_recent_log_errors{kind="node_out_of_memory"} >= 3
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: An execute node ran out of memory.
        description: '{{ $labels.instance }}: The node ran out of memory and evicted jobs that were within their request,
          {{ $value | printf "%.0f" }} times in the last hour. Find what else uses memory on the node, and keep some back
          from jobs with RESERVED_MEMORY (untested).'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNodeOutOfMemory#{{
          end }}/runbooks/HTCondorNodeOutOfMemory'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/node_out_of_memory{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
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
        description: '{{ $labels.instance }}: Jobs of most users fail on most nodes at once, {{ $value | printf "%.0f" }}
          times in the last hour, mostly with {{ $labels.cause }}. Look for what all the jobs share: a file server, a software
          mount, a licence server, the access point''s network, or a change of configuration.'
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
        description: '{{ $value | printf "%.0f" }} holds on {{ $labels.instance }} in the last hour were {{ $labels.reason
          }} (code {{ $labels.code }}, subcode {{ $labels.subcode }}). Read the reasons with `condor_q -all -hold`: they name
          the host and the file.'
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
        description: '{{ $value | printf "%.0f" }} jobs on {{ $labels.instance }} were held for a fault of the site in the
          last hour. Read the reasons with `condor_q -all -hold`, and mend the disk or server that they name.'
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
        description: '{{ $value | printf "%.0f" }} jobs on {{ $labels.instance }} were held in the last hour. If it is one
          user, tell them, and stop a release loop with `condor_hold CLUSTER`.'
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
        description: '{{ $value | printf "%.0f" }} shadows on {{ $labels.instance }} died in the last hour. Look for ERROR
          in ShadowLog.'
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
  - name: htcondor-exporter
    interval: 1m
    rules:
    - record: htcondor:vital_host:rank
      expr: |
        htcondor:host_role:rank > 1
        or 0 * (up == 0 unless on (job, instance) htcondor:host_role:rank) + on (job, instance) group_left ()
          max by (job, instance) (last_over_time(htcondor:vital_host:rank[2d]))
    - record: htcondor:exporter_dropped:increase1h
      expr: |
        htcondor_recent_exporter_dropped
        or (
          htcondor_exporter_dropped_total - (max_over_time(htcondor_exporter_dropped_total[5m] offset 1h) or 0 * htcondor_exporter_dropped_total) >= 0
          and ignoring (what) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_exporter_dropped_total
    - record: htcondor:exporter_lines:increase1h
      expr: |
        htcondor_recent_exporter_lines
        or (
          htcondor_exporter_lines_total - (max_over_time(htcondor_exporter_lines_total[5m] offset 1h) or 0 * htcondor_exporter_lines_total) >= 0
          and ignoring (log) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_exporter_lines_total
    - record: htcondor:exporter_unrecognised_lines:increase1h
      expr: |
        htcondor_recent_exporter_unrecognised_lines
        or (
          htcondor_exporter_unrecognised_lines_total - (max_over_time(htcondor_exporter_unrecognised_lines_total[5m] offset 1h) or 0 * htcondor_exporter_unrecognised_lines_total) >= 0
          and ignoring (log) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_exporter_unrecognised_lines_total
    - record: htcondor:exporter_oversize_lines:increase1h
      expr: |
        htcondor_recent_exporter_oversize_lines
        or (
          htcondor_exporter_oversize_lines_total - (max_over_time(htcondor_exporter_oversize_lines_total[5m] offset 1h) or 0 * htcondor_exporter_oversize_lines_total) >= 0
          and ignoring (log) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_exporter_oversize_lines_total
    - record: htcondor:exporter_gaps:increase1h
      expr: |
        htcondor_recent_exporter_gaps
        or (
          htcondor_exporter_gaps_total - (max_over_time(htcondor_exporter_gaps_total[5m] offset 1h) or 0 * htcondor_exporter_gaps_total) >= 0
          and ignoring (log) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on (job, instance) htcondor_host_role_info
        )
        or 0 * htcondor_exporter_gaps_total
    - alert: HTCondorCentralManagerDown
      expr: |
        (up == 0 unless on (job, instance) up == 1) and on (job, instance) htcondor:vital_host:rank == 3
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: A central manager does not answer.
        description: The central manager {{ $labels.instance }} does not answer. If `condor_status -collector` fails too,
          bring the host back; if it answers, start the exporter.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorCentralManagerDown#{{
          end }}/runbooks/HTCondorCentralManagerDown'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/central_manager_down{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorAccessPointDown
      expr: |
        (up == 0 unless on (job, instance) up == 1) and on (job, instance) htcondor:vital_host:rank == 2
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: An access point does not answer.
        description: The access point {{ $labels.instance }} does not answer. Bring the host back before its jobs' leases
          end; if the host is up, start the exporter.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorAccessPointDown#{{
          end }}/runbooks/HTCondorAccessPointDown'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/access_point_down{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterDown
      expr: |
        up{job="htcondor"} == 0 unless on (job, instance) up == 1
        or (up == 0 unless on (job, instance) up == 1)
          and on (job, instance) (htcondor:host_role:rank or htcondor:vital_host:rank or last_over_time(htcondor_exporter_build_info[6h]))
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The HTCondor exporter cannot be scraped.
        description: '{{ $labels.instance }} does not answer, so nothing is known about HTCondor there. Check the host, then
          start the exporter or fix what its last message names.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterDown#{{
          end }}/runbooks/HTCondorExporterDown'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/exporter_down{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorClockWrong
      expr: |
        abs(htcondor:clock_skew:seconds) > 180
      for: 5m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A host's clock is wrong.
        description: The clock that stamps the logs of {{ $labels.instance }} is about {{ $value | humanizeDuration }} from
          Prometheus's. Start the host's time service, and check that it reaches its servers.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorClockWrong#{{
          end }}/runbooks/HTCondorClockWrong'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/clock_wrong{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterLogUnreadable
      expr: |
        htcondor_exporter_unreadable_files > 0
      for: 5m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter cannot read a log.
        description: '{{ $labels.instance }} cannot read its {{ $labels.log }} log. Give the exporter''s user read access,
          or restore the mount.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterLogUnreadable#{{
          end }}/runbooks/HTCondorExporterLogUnreadable'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/log_unreadable{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterBlindSpot
      expr: |
        htcondor_exporter_blind_spots{cause!="missing"} > 0
      for: 20m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter has a blind spot.
        description: '{{ $labels.instance }} has a blind spot (log {{ $labels.log }}, cause {{ $labels.cause }}). Run `htcondor-exporter
          check`, or open the status page: both give the fix.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterBlindSpot#{{
          end }}/runbooks/HTCondorExporterBlindSpot'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/blind_spot{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterSeesNoLogs
      expr: |
        htcondor_exporter_build_info and on (job, instance) htcondor_exporter_state_writable
        unless on (job, instance) htcondor_exporter_files > 0
      for: 15m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter finds no HTCondor logs.
        description: '{{ $labels.instance }} sees no log in its folder. Correct `--log-dir` or the container''s mount.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterSeesNoLogs#{{
          end }}/runbooks/HTCondorExporterSeesNoLogs'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/no_logs{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterLogStale
      expr: |
        time() - htcondor_exporter_last_record_timestamp_seconds{log=~"schedd|shadow|events"} > 7200
        and on (job, instance) htcondor:runs:increase1h > 0
      for: 15m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: A log has stopped although jobs run.
        description: Runs ended on {{ $labels.instance }} in the last hour, but the newest record in its {{ $labels.log }}
          log is {{ $value | humanizeDuration }} old. Point `--log-dir` or `--event-log` at the file in use, and remove a
          leftover one.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterLogStale#{{
          end }}/runbooks/HTCondorExporterLogStale'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/log_stale{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterBehind
      expr: |
        htcondor_exporter_behind_bytes > 10000000
      for: 10m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter cannot keep up with a log.
        description: '{{ $labels.instance }} is {{ $value | humanize }}B behind in its {{ $labels.log }} log. Give the exporter
          more CPU, lower the debug level, or simplify your own counters'' patterns.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterBehind#{{
          end }}/runbooks/HTCondorExporterBehind'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/exporter_behind{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterUnrecognisedLines
      expr: |
        htcondor:exporter_unrecognised_lines:increase1h >= 5
        unless htcondor:exporter_unrecognised_lines:increase1h
          < 0.9 * htcondor:exporter_lines:increase1h
      for: 15m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter does not understand a log's headers.
        description: '{{ $labels.instance }} recognised almost no line of its {{ $labels.log }} log in the last hour. Give
          HTCondor''s DEBUG_TIME_FORMAT as `--time-format`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterUnrecognisedLines#{{
          end }}/runbooks/HTCondorExporterUnrecognisedLines'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/unrecognised_lines{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterLogTimeWrong
      expr: |
        abs(htcondor_exporter_log_clock_offset_seconds) > 600
      for: 15m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: Log times disagree with the clock.
        description: New log lines on {{ $labels.instance }} are {{ $value | humanizeDuration }} from the time that they were
          written. Set `--log-timezone` to HTCondor's zone, or mount `/etc/localtime` into the container.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterLogTimeWrong#{{
          end }}/runbooks/HTCondorExporterLogTimeWrong'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/log_time_wrong{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterMissedLines
      expr: |
        sum without (log) (htcondor:exporter_gaps:increase1h) > 0
        or sum without (log) (htcondor:exporter_oversize_lines:increase1h) > 0
        or sum without (what) (htcondor:exporter_dropped:increase1h{what!="series"}) > 0
        or htcondor_exporter_ignored_files > 0
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter could not read or keep something.
        description: Counts from {{ $labels.instance }} for the last hour may be short. See which on the Exporter health dashboard.
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterMissedLines#{{
          end }}/runbooks/HTCondorExporterMissedLines'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/missed_lines{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterStateNotSaved
      expr: |
        htcondor_exporter_state_writable == 0
      for: 5m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter cannot write its checkpoint.
        description: '{{ $labels.instance }} still serves, but a restart would count again from its last checkpoint. Free
          space in the state folder, or mend its permissions.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterStateNotSaved#{{
          end }}/runbooks/HTCondorExporterStateNotSaved'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/state_not_saved{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterStateRebuilt
      expr: |
        time() - htcondor_exporter_state_rebuilt_timestamp_seconds < 3600
      keep_firing_for: 3m
      labels:
        severity: info
      annotations:
        summary: The exporter's checkpoint was corrupt.
        description: '{{ $labels.instance }} set its state aside and counted the logs on disk again. Check the state folder''s
          disk, then delete the file that was set aside.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterStateRebuilt#{{
          end }}/runbooks/HTCondorExporterStateRebuilt'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/state_rebuilt{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
    - alert: HTCondorExporterConfigRejected
      expr: |
        htcondor_exporter_config_last_reload_successful == 0
      for: 5m
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: The exporter refused its new configuration.
        description: '{{ $labels.instance }} runs on its old configuration, and would not start with the new one. Correct
          the file and run `systemctl reload htcondor-exporter`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterConfigRejected#{{
          end }}/runbooks/HTCondorExporterConfigRejected'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/config_rejected{{
          else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - name: htcondor-fleet
    interval: 1m
    rules:
    - record: job_daemon:htcondor_daemons_down:count
      expr: |
        sum by (job, daemon) (
          max by (job, instance, daemon) (htcondor_daemon_expected_up * (1 - htcondor_daemon_up))
        )
    - record: job_daemon_exception:htcondor_daemon_crashes:increase1h
      expr: |
        sum by (job, daemon, exception) (
          max by (job, instance, daemon, exception) (htcondor:daemon_crashes:increase1h)
        )
    - record: job_daemon_version:htcondor_daemons:count
      expr: |
        count by (job, daemon, version) (
          max by (job, instance, daemon, version, platform) (htcondor_daemon_build_info)
        )
    - record: job_reason_fault:htcondor_job_holds:increase1h
      expr: |
        sum by (job, reason, fault) (
          max by (job, instance, code, subcode, reason, fault) (htcondor:job_holds:increase1h)
        )
    - record: job_reason:htcondor_shadow_exits:increase1h
      expr: |
        sum by (job, reason) (
          max by (job, instance, status, reason) (htcondor:shadow_exits:increase1h)
        )
    - record: job_outcome:htcondor_job_lost_seconds:increase1h
      expr: |
        sum by (job, outcome) (
          max by (job, instance, outcome) (htcondor:job_lost_seconds:increase1h)
        )
    - record: job:htcondor_job_useful_seconds:increase1h
      expr: |
        sum by (job) (
          max by (job, instance) (htcondor:job_useful_seconds:increase1h)
        )
    - record: job_state_activity:htcondor_slots:sum
      expr: |
        sum by (job, state, activity) (
          max by (job, instance, state, activity) (htcondor_slots)
        )
  - name: htcondor-pool
    interval: 20s
    rules:
    - record: htcondor:lost_node:info
      expr: |
        htcondor:host_role:rank == 1 and on (job, instance) (
          max by (job, instance) (max_over_time(up[5m])) == 0
          or ALERTS{alertname=~"HTCondor(Daemon(CrashLooping|Down|Frozen)|Master(Died|Silent))", alertstate="firing"}
        )
    - record: job:htcondor_execute_host_eats_jobs:active
      expr: |
        0 * topk by (job, execute_host) (1, 1e15 + 0 * last_over_time(job:htcondor_execute_host_eats_jobs:active[5m]) or htcondor_execute_host_recent_blamed_runs{cause!~"lease_expired|claim_gone|ReconnectFailed"})
        + on (job, execute_host) group_left () (
          sum by (job, execute_host) (max by (job, instance, execute_host, cause) (htcondor_execute_host_recent_blamed_runs{cause!~"lease_expired|claim_gone|ReconnectFailed"})) >= 5
        )
    - alert: HTCondorExecuteHostEatsJobs
      expr: |
        job:htcondor_execute_host_eats_jobs:active
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: Jobs fail on one execute node that do well on others.
        description: '{{ $value | printf "%.0f" }} failed runs on {{ $labels.execute_host }} in the last hour, mostly with
          {{ $labels.cause }}. Take the node out with `condor_off -peaceful -startd -name {{ $labels.execute_host }}`, which
          lets its running jobs finish, and bring it back with `condor_on -startd -name {{ $labels.execute_host }}`.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExecuteHostEatsJobs#{{
          end }}/runbooks/HTCondorExecuteHostEatsJobs'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_node?execute_host={{
          $labels.execute_host | urlquery }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{
          end }}'
    - record: job:htcondor_endpoint_failing:active
      expr: |
        0 * topk by (job, endpoint) (1, 1e15 + 0 * last_over_time(job:htcondor_endpoint_failing:active[5m]) or htcondor_endpoint_recent_blamed_runs)
        + on (job, endpoint) group_left () (
          sum by (job, endpoint) (max by (job, instance, endpoint, cause) (htcondor_endpoint_recent_blamed_runs)) >= 10
        )
    - alert: HTCondorEndpointFailing
      expr: |
        job:htcondor_endpoint_failing:active
      keep_firing_for: 3m
      labels:
        severity: warning
      annotations:
        summary: Transfers to or from one server fail.
        description: '{{ $value | printf "%.0f" }} failed runs because of {{ $labels.endpoint }} in the last hour, mostly
          with {{ $labels.cause }}. Check the server that the endpoint label names, or tell whoever runs it.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorEndpointFailing#{{
          end }}/runbooks/HTCondorEndpointFailing'
        status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
          $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_endpoint?endpoint={{
          $labels.endpoint | urlquery }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end
          }}'
    - record: job:htcondor_execute_nodes_down:active
      expr: |
        0 * topk by (job) (1, 1e15 + 0 * last_over_time(job:htcondor_execute_nodes_down:active[5m]) or group without (instance) (htcondor:lost_node:info))
        + on (job) group_left () (
          count by (job) (group by (job, instance) (htcondor:lost_node:info)) > 1
          >= clamp_max(count by (job) (group by (job, instance) (htcondor:host_role:rank == 1)), 3)
          >= 0.25 * count by (job) (group by (job, instance) (htcondor:host_role:rank == 1))
        )
    - alert: HTCondorExecuteNodesDown
      expr: |
        job:htcondor_execute_nodes_down:active
      keep_firing_for: 3m
      labels:
        severity: critical
      annotations:
        summary: A large share of a pool's execute nodes is lost.
        description: '{{ $value | printf "%.0f" }} execute nodes of {{ $labels.job }} do not answer, or have lost a daemon.
          Look for what the lost nodes share: power, a switch, a firewall rule, or a configuration or package that was just
          pushed.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExecuteNodesDown#{{
          end }}/runbooks/HTCondorExecuteNodesDown'
        status_url: '{{ $externalURL }}/targets'
    - record: job:htcondor_pool_has_no_targets:active
      expr: |
        0 * topk by (job) (1, 1e15 + 0 * last_over_time(job:htcondor_pool_has_no_targets:active[5m]) or group without (instance) (
          last_over_time(htcondor:vital_host:rank[1d]) unless on (job) up unless on (instance) htcondor:host_role:rank
        ))
        and on (job) (last_over_time(htcondor:vital_host:rank[1d]) unless on (job) up unless on (instance) htcondor:host_role:rank)
        or on () (absent(htcondor:host_role:rank) and on () absent(up{job="htcondor"}))
    - alert: HTCondorPoolHasNoTargets
      expr: |
        job:htcondor_pool_has_no_targets:active
      for: 10m
      keep_firing_for: 3m
      labels:
        severity: critical
      annotations:
        summary: Prometheus has no targets for a pool.
        description: 'Prometheus has no exporter to scrape{{ with $labels.job }} in {{ . }}{{ end }}. Check the scrape configuration
          and its service discovery: the file that `htcondor-exporter targets` writes, or the PodMonitor''s selector.'
        runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
          or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
          $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorPoolHasNoTargets#{{
          end }}/runbooks/HTCondorPoolHasNoTargets'
        status_url: '{{ $externalURL }}/targets'
