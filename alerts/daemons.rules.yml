# HTCondor's daemons, and each host's role and address. The other files need this one.
# Made by `htcondor-exporter assets`. Do not edit: give it a file with --site, as docs/alerting.md describes.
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
      description: '{{ $labels.daemon }} on {{ $labels.instance }} is down, and nobody stopped it. MasterLog says how it ended
        and when the master will try again.'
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
      description: '{{ $labels.daemon }} on {{ $labels.instance }} is down, and nobody stopped it. MasterLog says how it ended
        and when the master will try again.'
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
      description: '{{ $labels.daemon }} on {{ $labels.instance }} is running, but does not respond. See where it waits with
        `ps -o pid,stat,wchan:20,cmd -C condor_NAME`: state D is a hung file system, and T a stopped process.'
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
      description: '{{ $labels.daemon }} on {{ $labels.instance }} is running, but does not respond. See where it waits with
        `ps -o pid,stat,wchan:20,cmd -C condor_NAME`: state D is a hung file system, and T a stopped process.'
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
      description: The negotiator on {{ $labels.instance }} finishes no cycle, so no new jobs are matched. Read the end of
        NegotiatorLog.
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
      description: The negotiator on {{ $labels.instance }} finishes no cycle, so no new jobs are matched. Read the end of
        NegotiatorLog.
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
      description: '{{ $value | printf "%.0f" }} starters on {{ $labels.instance }} died in the last hour. Read the end of
        the slot''s StarterLog.'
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
      description: '{{ $labels.daemon }} on {{ $labels.instance }} could not write for lack of space, {{ $value | printf "%.0f"
        }} times in the last hour. Free space or inodes on the disk that holds the file, then `condor_release` any jobs that
        were held.'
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
        {{ $labels.setting }}). `condor_config_val -verbose NAME` gives the setting''s file and line, though it does not check
        the syntax.'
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
        $value | printf "%.0f" }} times in the last hour. Compare the daemon''s limits (MAX_FILE_DESCRIPTORS, and those of
        its service) and the host''s memory with the number of jobs and peers that it serves.'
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
      description: '{{ $labels.instance }} has not reached its collector for {{ $value | humanizeDuration }}. Check that the
        collector runs, and the name, the port and the firewall on the way to it.'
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
        last hour. Check that the file that `condor_config_val SHADOW` names exists and can be run, as after an upgrade that
        broke off.'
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
      description: '{{ $labels.instance }}: The {{ $labels.daemon }} could not update the job queue, {{ $value | printf "%.0f"
        }} times in the last hour. See whether the schedd answers (`timeout 5 condor_q`), and how busy it is with `condor_status
        -schedd -af Name RecentDaemonCoreDutyCycle`.'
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
      description: '{{ $labels.instance }}: The gridmanager failed, {{ $value | printf "%.0f" }} times in the last hour. Read
        the end of that user''s GridmanagerLog.'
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
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/lvm{{ else
        }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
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
        last hour. Clear what the reason names, then restart the startd: `condor_off -peaceful -startd -name HOST`, and when
        its jobs are done `condor_on -startd -name HOST`.'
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
      description: '{{ $labels.instance }}: The node ran out of memory and evicted jobs that were within their request, {{
        $value | printf "%.0f" }} times in the last hour. Find what else uses memory on the node, and keep some back from
        jobs with RESERVED_MEMORY (untested).'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNodeOutOfMemory#{{
        end }}/runbooks/HTCondorNodeOutOfMemory'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/node_out_of_memory{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
