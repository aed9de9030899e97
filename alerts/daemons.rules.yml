# Each host's incidents, role and address. The other files need this one.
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
- name: htcondor-incidents
  interval: 15s
  rules:
  - record: htcondor:alert_began_timestamp_seconds:held
    expr: |
      htcondor_alert_began_timestamp_seconds
      or htcondor:alert_began_timestamp_seconds:held and on (job, instance) (up == 0 or min_over_time(up[1m]) == 0)
  - record: htcondor:alert_share_ratio:held
    expr: |
      htcondor_alert_share_ratio
      or htcondor:alert_share_ratio:held and on (job, instance) (up == 0 or min_over_time(up[1m]) == 0)
  - record: htcondor:alert_threshold:held
    expr: |
      htcondor_alert_threshold
      or htcondor:alert_threshold:held and on (job, instance) (up == 0 or min_over_time(up[1m]) == 0)
  - record: htcondor:alert_measure:held
    expr: |
      htcondor_alert_measure
      or htcondor:alert_measure:held and on (job, instance) (up == 0 or min_over_time(up[1m]) == 0)
  - record: htcondor:alert_verdict:held
    expr: |
      htcondor_alert_verdict
      or htcondor:alert_verdict:held and on (job, instance) (up == 0 or min_over_time(up[1m]) == 0)
  - record: htcondor:daemon_crash_looping:active
    expr: |
      0 * topk without (exception) (1, 1e15 + 0 * htcondor:daemon_crash_looping:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorDaemonCrashLooping"} and htcondor:alert_verdict:held{alert="HTCondorDaemonCrashLooping"} == 1))
      + ignoring (exception) group_left () sum without (alert, exception) (htcondor:alert_measure:held{alert="HTCondorDaemonCrashLooping"} and htcondor:alert_verdict:held{alert="HTCondorDaemonCrashLooping"} == 1)
  - alert: HTCondorDaemonCrashLooping
    expr: |
      htcondor:daemon_crash_looping:active and on (job, instance) htcondor:host_role:rank == 1
    labels:
      severity: warning
    annotations:
      summary: An HTCondor daemon keeps crashing.
      description: '{{ $why := $labels.exception }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonCrashLooping",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} has crashed {{ $value | printf "%.0f" }} times in a row.{{ if and $why (ne $why "crash_loop")
        }} Cause: {{ if eq $why "accounting_corrupt" }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config"
        }}a daemon cannot use one of its settings{{ else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if
        eq $why "host_credential" }}a daemon cannot load its own key or certificate{{ else if eq $why "job_queue_corrupt"
        }}the job queue log is damaged{{ else if eq $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if
        eq $why "no_free_ports" }}a daemon finds no free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file
        descriptors, processes or memory{{ else if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why
        "scratch_dir" }}an execute node cannot make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master
        cannot start a daemon{{ else if eq $why "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log
        names{{ else if eq $why "DPRINTF_ERROR" }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung,
        and the master killed it{{ else if eq $why "SIGKILL" }}it was killed outright, most often for lack of memory{{ else
        if eq $why "SIGSEGV" }}an invalid memory access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory
        access{{ else if eq $why "SIGABRT" }}it aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{
        $about }}.{{ end }} Read its last lines there with `tail -n 30 "$(condor_config_val {{ $labels.daemon | reReplaceAll
        "[^\\w.:@/+-]" "\\$0" }}_LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonCrashLooping#{{
        end }}/runbooks/HTCondorDaemonCrashLooping'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/crash_loop?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorDaemonCrashLooping",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorDaemonCrashLooping
    expr: |
      htcondor:daemon_crash_looping:active unless on (job, instance) htcondor:host_role:rank == 1
      unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
    labels:
      severity: critical
    annotations:
      summary: An HTCondor daemon keeps crashing.
      description: '{{ $why := $labels.exception }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonCrashLooping",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} has crashed {{ $value | printf "%.0f" }} times in a row.{{ if and $why (ne $why "crash_loop")
        }} Cause: {{ if eq $why "accounting_corrupt" }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config"
        }}a daemon cannot use one of its settings{{ else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if
        eq $why "host_credential" }}a daemon cannot load its own key or certificate{{ else if eq $why "job_queue_corrupt"
        }}the job queue log is damaged{{ else if eq $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if
        eq $why "no_free_ports" }}a daemon finds no free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file
        descriptors, processes or memory{{ else if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why
        "scratch_dir" }}an execute node cannot make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master
        cannot start a daemon{{ else if eq $why "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log
        names{{ else if eq $why "DPRINTF_ERROR" }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung,
        and the master killed it{{ else if eq $why "SIGKILL" }}it was killed outright, most often for lack of memory{{ else
        if eq $why "SIGSEGV" }}an invalid memory access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory
        access{{ else if eq $why "SIGABRT" }}it aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{
        $about }}.{{ end }} Read its last lines there with `tail -n 30 "$(condor_config_val {{ $labels.daemon | reReplaceAll
        "[^\\w.:@/+-]" "\\$0" }}_LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonCrashLooping#{{
        end }}/runbooks/HTCondorDaemonCrashLooping'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/crash_loop?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorDaemonCrashLooping",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:daemon_down:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorDaemonDown"} and htcondor:alert_verdict:held{alert="HTCondorDaemonDown"} == 1)
      and on (job, instance, daemon) (
        htcondor_alert_verdict{alert="HTCondorDaemonDown"}
        or ALERTS{alertname="HTCondorDaemonDown", alertstate="firing"}
      )
  - alert: HTCondorDaemonDown
    expr: |
      htcondor:daemon_down:active and on (job, instance) htcondor:host_role:rank == 1
    for: 300s
    labels:
      severity: warning
    annotations:
      summary: An HTCondor daemon is down and nobody stopped it.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonDown",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} is down, and nobody stopped it.{{ if and $why (ne $why "daemon_down") }} Cause: {{ if eq $why
        "accounting_corrupt" }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config" }}a daemon cannot
        use one of its settings{{ else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if eq $why "host_credential"
        }}a daemon cannot load its own key or certificate{{ else if eq $why "job_queue_corrupt" }}the job queue log is damaged{{
        else if eq $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if eq $why "no_free_ports" }}a daemon
        finds no free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file descriptors, processes or memory{{
        else if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why "scratch_dir" }}an execute node cannot
        make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master cannot start a daemon{{ else if eq $why
        "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log names{{ else if eq $why "DPRINTF_ERROR"
        }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung, and the master killed it{{ else if eq $why
        "SIGKILL" }}it was killed outright, most often for lack of memory{{ else if eq $why "SIGSEGV" }}an invalid memory
        access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory access{{ else if eq $why "SIGABRT" }}it
        aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See there how it ended with
        `tail -n 30 "$(condor_config_val MASTER_LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonDown#{{
        end }}/runbooks/HTCondorDaemonDown'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_down?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorDaemonDown",job=%q,instance=%q,daemon=%q` $labels.job $labels.instance
        $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorDaemonDown
    expr: |
      htcondor:daemon_down:active unless on (job, instance) htcondor:host_role:rank == 1
      unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
    for: 300s
    labels:
      severity: critical
    annotations:
      summary: An HTCondor daemon is down and nobody stopped it.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonDown",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} is down, and nobody stopped it.{{ if and $why (ne $why "daemon_down") }} Cause: {{ if eq $why
        "accounting_corrupt" }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config" }}a daemon cannot
        use one of its settings{{ else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if eq $why "host_credential"
        }}a daemon cannot load its own key or certificate{{ else if eq $why "job_queue_corrupt" }}the job queue log is damaged{{
        else if eq $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if eq $why "no_free_ports" }}a daemon
        finds no free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file descriptors, processes or memory{{
        else if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why "scratch_dir" }}an execute node cannot
        make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master cannot start a daemon{{ else if eq $why
        "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log names{{ else if eq $why "DPRINTF_ERROR"
        }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung, and the master killed it{{ else if eq $why
        "SIGKILL" }}it was killed outright, most often for lack of memory{{ else if eq $why "SIGSEGV" }}an invalid memory
        access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory access{{ else if eq $why "SIGABRT" }}it
        aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See there how it ended with
        `tail -n 30 "$(condor_config_val MASTER_LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonDown#{{
        end }}/runbooks/HTCondorDaemonDown'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_down?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorDaemonDown",job=%q,instance=%q,daemon=%q` $labels.job $labels.instance
        $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:daemon_frozen:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorDaemonFrozen"} and htcondor:alert_verdict:held{alert="HTCondorDaemonFrozen"} == 1)
      and on (job, instance, daemon) (
        htcondor_alert_verdict{alert="HTCondorDaemonFrozen"}
        or ALERTS{alertname="HTCondorDaemonFrozen", alertstate="firing"}
      )
  - alert: HTCondorDaemonFrozen
    expr: |
      htcondor:daemon_frozen:active and on (job, instance) htcondor:host_role:rank == 1
    for: 15s
    labels:
      severity: warning
    annotations:
      summary: An HTCondor daemon is alive but does not respond.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonFrozen",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} is running, but has not responded for {{ $value | humanizeDuration | reReplaceAll " 0[hms]"
        "" }}.{{ if and $why (ne $why "daemon_frozen") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited
        with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See where
        it waits with `ps -o pid,stat,wchan:20,cmd -C condor_{{ $labels.daemon | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}`: state
        D is a hung file system, and T a stopped process.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonFrozen#{{
        end }}/runbooks/HTCondorDaemonFrozen'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_frozen?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorDaemonFrozen",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorDaemonFrozen
    expr: |
      htcondor:daemon_frozen:active unless on (job, instance) htcondor:host_role:rank == 1
      unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
    for: 15s
    labels:
      severity: critical
    annotations:
      summary: An HTCondor daemon is alive but does not respond.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonFrozen",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} is running, but has not responded for {{ $value | humanizeDuration | reReplaceAll " 0[hms]"
        "" }}.{{ if and $why (ne $why "daemon_frozen") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited
        with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See where
        it waits with `ps -o pid,stat,wchan:20,cmd -C condor_{{ $labels.daemon | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}`: state
        D is a hung file system, and T a stopped process.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonFrozen#{{
        end }}/runbooks/HTCondorDaemonFrozen'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/daemon_frozen?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorDaemonFrozen",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:master_died:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorMasterDied"} and htcondor:alert_verdict:held{alert="HTCondorMasterDied"} == 1)
      and on (job, instance, daemon) (
        htcondor_alert_verdict{alert="HTCondorMasterDied"}
        or ALERTS{alertname="HTCondorMasterDied", alertstate="firing"}
      )
  - alert: HTCondorMasterDied
    expr: |
      htcondor:master_died:active and on (job, instance) htcondor:host_role:rank == 1
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: The HTCondor master died, and its daemons went with it.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorMasterDied",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The master on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} has died, and has not been started again.{{ if and $why (ne $why "master_died") }} Cause: {{ if eq $why "accounting_corrupt"
        }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config" }}a daemon cannot use one of its settings{{
        else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if eq $why "host_credential" }}a daemon cannot
        load its own key or certificate{{ else if eq $why "job_queue_corrupt" }}the job queue log is damaged{{ else if eq
        $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if eq $why "no_free_ports" }}a daemon finds no
        free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file descriptors, processes or memory{{ else
        if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why "scratch_dir" }}an execute node cannot
        make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master cannot start a daemon{{ else if eq $why
        "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log names{{ else if eq $why "DPRINTF_ERROR"
        }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung, and the master killed it{{ else if eq $why
        "SIGKILL" }}it was killed outright, most often for lack of memory{{ else if eq $why "SIGSEGV" }}an invalid memory
        access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory access{{ else if eq $why "SIGABRT" }}it
        aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Run `condor_config_val LOG`:
        if a configuration file is broken, it names the file and the line.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterDied#{{
        end }}/runbooks/HTCondorMasterDied'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_died?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorMasterDied",job=%q,instance=%q,daemon=%q` $labels.job $labels.instance
        $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorMasterDied
    expr: |
      htcondor:master_died:active unless on (job, instance) htcondor:host_role:rank == 1
      unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
    for: 2m
    labels:
      severity: critical
    annotations:
      summary: The HTCondor master died, and its daemons went with it.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorMasterDied",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The master on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} has died, and has not been started again.{{ if and $why (ne $why "master_died") }} Cause: {{ if eq $why "accounting_corrupt"
        }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config" }}a daemon cannot use one of its settings{{
        else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if eq $why "host_credential" }}a daemon cannot
        load its own key or certificate{{ else if eq $why "job_queue_corrupt" }}the job queue log is damaged{{ else if eq
        $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if eq $why "no_free_ports" }}a daemon finds no
        free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file descriptors, processes or memory{{ else
        if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why "scratch_dir" }}an execute node cannot
        make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master cannot start a daemon{{ else if eq $why
        "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log names{{ else if eq $why "DPRINTF_ERROR"
        }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung, and the master killed it{{ else if eq $why
        "SIGKILL" }}it was killed outright, most often for lack of memory{{ else if eq $why "SIGSEGV" }}an invalid memory
        access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory access{{ else if eq $why "SIGABRT" }}it
        aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Run `condor_config_val LOG`:
        if a configuration file is broken, it names the file and the line.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterDied#{{
        end }}/runbooks/HTCondorMasterDied'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_died?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorMasterDied",job=%q,instance=%q,daemon=%q` $labels.job $labels.instance
        $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:master_silent:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorMasterSilent"} and htcondor:alert_verdict:held{alert="HTCondorMasterSilent"} == 1)
      and on (job, instance) (
        htcondor_alert_verdict{alert="HTCondorMasterSilent"} and on (job, instance) htcondor_master_heartbeat_timestamp_seconds == htcondor_master_heartbeat_timestamp_seconds offset 3m
        or ALERTS{alertname="HTCondorMasterSilent", alertstate="firing"}
      )
  - alert: HTCondorMasterSilent
    expr: |
      htcondor:master_silent:active and on (job, instance) htcondor:host_role:rank == 1
    for: 1m
    labels:
      severity: warning
    annotations:
      summary: The HTCondor master has stopped without a clean exit.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorMasterSilent",job=%q,instance=%q` $labels.job
        $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The master
        on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} has shown no sign of life for {{ $value | humanizeDuration |
        reReplaceAll " 0[hms]" "" }}.{{ if and $why (ne $why "master_silent") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} See whether it runs with `pgrep -a condor_master`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterSilent#{{
        end }}/runbooks/HTCondorMasterSilent'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_silent{{
        with printf `alert="HTCondorMasterSilent",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}?at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorMasterSilent
    expr: |
      htcondor:master_silent:active unless on (job, instance) htcondor:host_role:rank == 1
      unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
    for: 1m
    labels:
      severity: critical
    annotations:
      summary: The HTCondor master has stopped without a clean exit.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorMasterSilent",job=%q,instance=%q` $labels.job
        $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The master
        on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} has shown no sign of life for {{ $value | humanizeDuration |
        reReplaceAll " 0[hms]" "" }}.{{ if and $why (ne $why "master_silent") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} See whether it runs with `pgrep -a condor_master`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorMasterSilent#{{
        end }}/runbooks/HTCondorMasterSilent'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/master_silent{{
        with printf `alert="HTCondorMasterSilent",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}?at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - record: htcondor:negotiation_stalled:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorNegotiationStalled"} and htcondor:alert_verdict:held{alert="HTCondorNegotiationStalled"} == 1)
      and on (job, instance, daemon) (
        htcondor_alert_verdict{alert="HTCondorNegotiationStalled"} unless on (job, instance) changes(htcondor_negotiator_last_cycle_timestamp_seconds[5m]) > 0
        or ALERTS{alertname="HTCondorNegotiationStalled", alertstate="firing"}
      )
  - alert: HTCondorNegotiationStalled
    expr: |
      htcondor:negotiation_stalled:active and on (job, instance) htcondor:host_role:rank == 1
    for: 5m
    labels:
      severity: warning
    annotations:
      summary: The negotiator is up but finishes no cycle.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorNegotiationStalled",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The negotiator on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} has finished no cycle for {{ $value | humanizeDuration | reReplaceAll " 0[hms]" "" }}, so no new jobs are matched.{{
        if and $why (ne $why "negotiation_stalled") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See there
        where it stops with `tail -n 50 "$(condor_config_val NEGOTIATOR_LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNegotiationStalled#{{
        end }}/runbooks/HTCondorNegotiationStalled'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/negotiation_stalled?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorNegotiationStalled",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorNegotiationStalled
    expr: |
      htcondor:negotiation_stalled:active unless on (job, instance) htcondor:host_role:rank == 1
      unless on (job, instance) (htcondor_host_role_info{role="execute_node"} unless on (job, instance) htcondor_host_role_info{role!="execute_node"})
    for: 5m
    labels:
      severity: critical
    annotations:
      summary: The negotiator is up but finishes no cycle.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorNegotiationStalled",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The negotiator on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} has finished no cycle for {{ $value | humanizeDuration | reReplaceAll " 0[hms]" "" }}, so no new jobs are matched.{{
        if and $why (ne $why "negotiation_stalled") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See there
        where it stops with `tail -n 50 "$(condor_config_val NEGOTIATOR_LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNegotiationStalled#{{
        end }}/runbooks/HTCondorNegotiationStalled'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/negotiation_stalled?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorNegotiationStalled",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:no_matchmaking:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorNoMatchmaking"} and htcondor:alert_verdict:held{alert="HTCondorNoMatchmaking"} == 1)
      and on (job, instance, daemon) (
        htcondor_alert_verdict{alert="HTCondorNoMatchmaking"}
        or ALERTS{alertname="HTCondorNoMatchmaking", alertstate="firing"}
      )
  - alert: HTCondorNoMatchmaking
    expr: |
      htcondor:no_matchmaking:active
    for: 300s
    labels:
      severity: critical
    annotations:
      summary: Jobs wait, and no negotiator matches them.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorNoMatchmaking",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}Jobs wait, and nothing matches them. As {{ reReplaceAll
        ":[0-9]+$" "" $labels.instance }} sees it, the {{ $labels.daemon }} is off or cannot be reached.{{ if and $why (ne
        $why "no_matchmaking") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} If it was turned off and forgotten,
        run `condor_on -daemon {{ $labels.daemon | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}` on the central manager.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNoMatchmaking#{{
        end }}/runbooks/HTCondorNoMatchmaking'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/no_matchmaking?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorNoMatchmaking",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:site_fault_hold_surge:active
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSiteFaultHoldSurge"} and htcondor:alert_verdict:held{alert="HTCondorSiteFaultHoldSurge"} == 1)
      and on (job, instance) (
        htcondor_alert_verdict{alert="HTCondorSiteFaultHoldSurge"}
        or ALERTS{alertname="HTCondorSiteFaultHoldSurge", alertstate="firing"}
      )
  - alert: HTCondorSiteFaultHoldSurge
    expr: |
      htcondor:site_fault_hold_surge:active
    for: 1m
    labels:
      severity: critical
    annotations:
      summary: A fault of the site is holding a large share of jobs.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSiteFaultHoldSurge",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} jobs on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} were held for a fault of the site within
        an hour.{{ if and $why (ne $why "site_hold_surge") }} Cause: {{ if eq $why "shadow_killed" }}the shadow died of a
        signal{{ else if eq $why "shadow_broke" }}the shadow could not write its log or ran out of memory{{ else if eq $why
        "spool_write" }}the shadow could not write to the job''s spool folder{{ else if eq $why "quota" }}a disk quota was
        used up{{ else if eq $why "missing_input" }}an input file does not exist on the access point{{ else if eq $why "unreadable_input"
        }}an input file cannot be read on the access point{{ else if eq $why "output_path" }}an output file could not be written
        on the access point{{ else if eq $why "scratch_write" }}an input file could not be written to the node''s scratch
        folder{{ else if eq $why "plugin_missing" }}the node has no transfer plugin for the URL''s scheme{{ else if eq $why
        "plugin_broken" }}the node''s transfer plugin could not be run{{ else if eq $why "plugin_no_result" }}the transfer
        plugin ended without writing its result{{ else if eq $why "plugin_failed" }}a transfer plugin failed{{ else if eq
        $why "dns" }}the server''s name could not be resolved{{ else if eq $why "refused" }}the server refused the connection{{
        else if eq $why "unreachable" }}there was no route to the server{{ else if eq $why "timeout" }}a transfer plugin stalled
        until it timed out{{ else if eq $why "tls" }}the server''s certificate was not accepted{{ else if eq $why "cut_short"
        }}the server broke a transfer off{{ else if eq $why "url_denied" }}access to a URL was denied{{ else if eq $why "url_exists"
        }}there is already a file at an output''s URL, and the server does not overwrite it{{ else if eq $why "url_missing"
        }}there is no file at a URL{{ else if eq $why "disk_full" }}a disk is full{{ else if eq $why "read_only" }}a disk
        is read-only{{ else if eq $why "io_error" }}a disk gave an input/output error{{ else if eq $why "stale_mount" }}a
        network file system is stale or gone{{ else if eq $why "too_many_files" }}a host has too many open files{{ else if
        eq $why "out_of_memory" }}a host ran out of memory{{ else if eq $why "http_401" }}the server answered a transfer with
        HTTP 401 (unauthorized){{ else if eq $why "http_403" }}the server answered a transfer with HTTP 403 (forbidden){{
        else if eq $why "http_404" }}the server answered a transfer with HTTP 404 (not found){{ else if eq $why "http_429"
        }}the server answered a transfer with HTTP 429 (too many requests){{ else if eq $why "http_500" }}the server answered
        a transfer with HTTP 500 (internal error){{ else if eq $why "http_502" }}the server answered a transfer with HTTP
        502 (bad gateway){{ else if eq $why "http_503" }}the server answered a transfer with HTTP 503 (service unavailable){{
        else if eq $why "http_504" }}the server answered a transfer with HTTP 504 (gateway timeout){{ else if eq $why "http_507"
        }}the server answered a transfer with HTTP 507 (out of storage){{ else if eq $why "IwdError" }}the job''s working
        folder could not be entered{{ else if eq $why "JobShadowMismatch" }}the job was linked with a release of HTCondor
        that the shadow does not support{{ else if eq $why "UnableToInitUserLog" }}the job''s event log could not be opened{{
        else if eq $why "FailedToAccessUserAccount" }}the access point could not switch to the owner''s account{{ else if
        eq $why "NoCompatibleShadow" }}the access point has no shadow that can run this kind of job{{ else if eq $why "HookShadowPrepareJobFailure"
        }}the access point''s prepare-job hook failed{{ else if eq $why "ShadowException" }}the shadow hit a fatal error{{
        else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{
        end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See their reasons there with `condor_q -all -hold`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSiteFaultHoldSurge#{{
        end }}/runbooks/HTCondorSiteFaultHoldSurge'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/site_hold_surge{{
        with printf `alert="HTCondorSiteFaultHoldSurge",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:access_point_failing_jobs:active
    expr: |
      0 * topk without (cause) (1, 1e15 + 0 * htcondor:access_point_failing_jobs:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorAccessPointFailingJobs"} and htcondor:alert_verdict:held{alert="HTCondorAccessPointFailingJobs"} == 1))
      + ignoring (cause) group_left () sum without (alert, cause) (htcondor:alert_measure:held{alert="HTCondorAccessPointFailingJobs"} and htcondor:alert_verdict:held{alert="HTCondorAccessPointFailingJobs"} == 1)
  - alert: HTCondorAccessPointFailingJobs
    expr: |
      htcondor:access_point_failing_jobs:active
    labels:
      severity: warning
    annotations:
      summary: Jobs fail because of the access point itself.
      description: '{{ $why := $labels.cause }}{{ $about := "" }}{{ with printf `alert="HTCondorAccessPointFailingJobs",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} runs failed within an hour because of the access point {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} itself.{{ if and $why (ne $why "bad_access_point") }} Cause: {{ if eq $why "shadow_killed" }}the shadow died of
        a signal{{ else if eq $why "shadow_broke" }}the shadow could not write its log or ran out of memory{{ else if eq $why
        "spool_write" }}the shadow could not write to the job''s spool folder{{ else if eq $why "quota" }}a disk quota was
        used up{{ else if eq $why "missing_input" }}input files of several users were missing on the access point{{ else if
        eq $why "unreadable_input" }}input files of several users could not be read on the access point{{ else if eq $why
        "output_path" }}output files of several users could not be written on the access point{{ else if eq $why "disk_full"
        }}a disk on the access point is full{{ else if eq $why "read_only" }}a disk on the access point is read-only{{ else
        if eq $why "io_error" }}a disk on the access point gave an input/output error{{ else if eq $why "stale_mount" }}a
        network file system on the access point is stale or gone{{ else if eq $why "too_many_files" }}the access point has
        too many open files{{ else if eq $why "out_of_memory" }}the access point ran out of memory{{ else if eq $why "IwdError"
        }}the working folders of several users could not be entered{{ else if eq $why "JobShadowMismatch" }}the job was linked
        with a release of HTCondor that the shadow does not support{{ else if eq $why "UnableToInitUserLog" }}files of several
        users could not be opened on the access point{{ else if eq $why "FailedToAccessUserAccount" }}the access point could
        not switch to the owner''s account{{ else if eq $why "NoCompatibleShadow" }}the access point has no shadow that can
        run this kind of job{{ else if eq $why "HookShadowPrepareJobFailure" }}the access point''s prepare-job hook failed{{
        else if eq $why "ShadowException" }}the shadow hit a fatal error{{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{
        $about }}.{{ end }} Find the file or folder there with `condor_q -all -hold`, and fix it.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorAccessPointFailingJobs#{{
        end }}/runbooks/HTCondorAccessPointFailingJobs'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_access_point{{
        with printf `alert="HTCondorAccessPointFailingJobs",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorAuthenticationFailures
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorAuthenticationFailures"} and htcondor:alert_verdict:held{alert="HTCondorAuthenticationFailures"} == 1)
    labels:
      severity: warning
    annotations:
      summary: An HTCondor daemon keeps refusing a peer.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorAuthenticationFailures",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} logged {{ $value | printf "%.0f" }} failed authentications or denied requests within an hour.{{
        if and $why (ne $why "authentication") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code
        $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The peer is {{ $about }}.{{ end }} Run `condor_ping -type collector
        -verbose ADVERTISE_STARTD` on a node, or `condor_ping -verbose WRITE` on an access point, to see which methods are
        tried.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorAuthenticationFailures#{{
        end }}/runbooks/HTCondorAuthenticationFailures'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/authentication?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorAuthenticationFailures",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorBadConfiguration
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorBadConfiguration"} and htcondor:alert_verdict:held{alert="HTCondorBadConfiguration"} == 1)
    labels:
      severity: warning
    annotations:
      summary: A daemon cannot use one of its settings.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorBadConfiguration",job=%q,instance=%q,daemon=%q,setting=%q`
        $labels.job $labels.instance $labels.daemon $labels.setting | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} cannot use its setting {{ $labels.setting }}.{{ if and $why (ne $why "bad_config") }} Cause:
        {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about
        }} The host at fault is {{ $about }}.{{ end }} `condor_config_val -verbose {{ $labels.setting | reReplaceAll "[^\\w.:@/+-]"
        "\\$0" }}` gives the setting''s file and line, though it does not check the syntax.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorBadConfiguration#{{
        end }}/runbooks/HTCondorBadConfiguration'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_config?daemon={{
        $labels.daemon | urlquery }}&setting={{ $labels.setting | urlquery }}{{ with printf `alert="HTCondorBadConfiguration",job=%q,instance=%q,daemon=%q,setting=%q`
        $labels.job $labels.instance $labels.daemon $labels.setting | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorClaimsFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorClaimsFailing"} and htcondor:alert_verdict:held{alert="HTCondorClaimsFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Nodes are matched and never run the job.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorClaimsFailing",job=%q,instance=%q,daemon=%q`
        $labels.job $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} saw {{ $value | printf "%.0f" }} claims fail within an hour, on nodes that ran next to no job.{{
        if and $why (ne $why "claim_failed") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code
        $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The node is {{ $about }}.{{ end }} Read the node''s StartLog
        at the time of a refusal, or the error in SchedLog. Start with `grep -hE ''NOT accepted|send REQUEST_CLAIM'' "$(condor_config_val
        SCHEDD_LOG)" | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorClaimsFailing#{{
        end }}/runbooks/HTCondorClaimsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/claim_failed?daemon={{
        $labels.daemon | urlquery }}{{ with printf `alert="HTCondorClaimsFailing",job=%q,instance=%q,daemon=%q` $labels.job
        $labels.instance $labels.daemon | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorCollectorUnreachable
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorCollectorUnreachable"} and htcondor:alert_verdict:held{alert="HTCondorCollectorUnreachable"} == 1)
    labels:
      severity: warning
    annotations:
      summary: A daemon cannot reach its collector.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorCollectorUnreachable",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll
        ":[0-9]+$" "" $labels.instance }} has not reached its collector for {{ $value | humanizeDuration | reReplaceAll "
        0[hms]" "" }}.{{ if and $why (ne $why "collector_unreachable") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The collector is {{ $about }}.{{
        end }} Try the same connection there with `condor_ping -type collector -verbose ADVERTISE_STARTD`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorCollectorUnreachable#{{
        end }}/runbooks/HTCondorCollectorUnreachable'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/collector_unreachable{{
        with printf `alert="HTCondorCollectorUnreachable",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorConcurrencyLimitBlocked
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorConcurrencyLimitBlocked"} and htcondor:alert_verdict:held{alert="HTCondorConcurrencyLimitBlocked"} == 1)
    labels:
      severity: warning
    annotations:
      summary: No job gets through a concurrency limit.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorConcurrencyLimitBlocked",job=%q,instance=%q,limit=%q`
        $labels.job $labels.instance $labels.limit | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}For {{ $value | humanizeDuration | reReplaceAll " 0[hms]"
        "" }}, the negotiator on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} has let no job through the concurrency
        limit {{ $labels.limit }}.{{ if and $why (ne $why "limit_blocked") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} See there whether it is 0 with `condor_config_val -dump _LIMIT`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorConcurrencyLimitBlocked#{{
        end }}/runbooks/HTCondorConcurrencyLimitBlocked'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/limit_blocked?limit={{
        $labels.limit | urlquery }}{{ with printf `alert="HTCondorConcurrencyLimitBlocked",job=%q,instance=%q,limit=%q` $labels.job
        $labels.instance $labels.limit | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorCredentialMonitorFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorCredentialMonitorFailing"} and htcondor:alert_verdict:held{alert="HTCondorCredentialMonitorFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: The credential monitor does not deliver credentials.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorCredentialMonitorFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} did not get a credential from the credential monitor, {{ if lt $value 1.5 }}once{{ else }}{{
        $value | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "credmon") }} Cause: {{ $why | reReplaceAll
        "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault
        is {{ $about }}.{{ end }} Check that the credmon runs (`condor_who -daemons`), then read its log and CredLog.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorCredentialMonitorFailing#{{
        end }}/runbooks/HTCondorCredentialMonitorFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/credmon?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorCredentialMonitorFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorDaemonCrashed
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorDaemonCrashed"} and htcondor:alert_verdict:held{alert="HTCondorDaemonCrashed"} == 1)
    labels:
      severity: warning
    annotations:
      summary: An HTCondor daemon crashed.
      description: '{{ $why := $labels.exception }}{{ $about := "" }}{{ with printf `alert="HTCondorDaemonCrashed",job=%q,instance=%q,daemon=%q,exception=%q`
        $labels.job $labels.instance $labels.daemon $labels.exception | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} died {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end }} within
        an hour.{{ if and $why (ne $why "crash") }} Cause: {{ if eq $why "accounting_corrupt" }}the negotiator''s record of
        usage is damaged{{ else if eq $why "bad_config" }}a daemon cannot use one of its settings{{ else if eq $why "disk_full"
        }}HTCondor ran out of disk space{{ else if eq $why "host_credential" }}a daemon cannot load its own key or certificate{{
        else if eq $why "job_queue_corrupt" }}the job queue log is damaged{{ else if eq $why "keyring_quota" }}the kernel''s
        quota of keys is used up{{ else if eq $why "no_free_ports" }}a daemon finds no free port{{ else if eq $why "out_of_resources"
        }}a daemon ran out of file descriptors, processes or memory{{ else if eq $why "procd" }}a daemon lost contact with
        the procd{{ else if eq $why "scratch_dir" }}an execute node cannot make its jobs'' scratch folders{{ else if eq $why
        "start_failed" }}the master cannot start a daemon{{ else if eq $why "EXCEPT" }}it stopped at a fatal error, which
        the last ERROR line of its log names{{ else if eq $why "DPRINTF_ERROR" }}it could not write its log{{ else if eq $why
        "NOT_RESPONDING" }}it hung, and the master killed it{{ else if eq $why "SIGKILL" }}it was killed outright, most often
        for lack of memory{{ else if eq $why "SIGSEGV" }}an invalid memory access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION"
        }}an invalid memory access{{ else if eq $why "SIGABRT" }}it aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll
        "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host
        at fault is {{ $about }}.{{ end }} See there how it ended with `htcondor-exporter explain "$(condor_config_val LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDaemonCrashed#{{
        end }}/runbooks/HTCondorDaemonCrashed'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/crash?daemon={{
        $labels.daemon | urlquery }}&exception={{ $labels.exception | urlquery }}{{ with printf `alert="HTCondorDaemonCrashed",job=%q,instance=%q,daemon=%q,exception=%q`
        $labels.job $labels.instance $labels.daemon $labels.exception | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorDiskFull
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorDiskFull"} and htcondor:alert_verdict:held{alert="HTCondorDiskFull"} == 1)
    labels:
      severity: warning
    annotations:
      summary: HTCondor ran out of disk space.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorDiskFull",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} could not write for lack of space, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f"
        }} times{{ end }} within an hour.{{ if and $why (ne $why "disk_full") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} Find the full disk there with `df -h; df -i`, and free space on it.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDiskFull#{{
        end }}/runbooks/HTCondorDiskFull'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/disk_full?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorDiskFull",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorDockerFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorDockerFailing"} and htcondor:alert_verdict:held{alert="HTCondorDockerFailing"} == 1)
    labels:
      severity: warning
      execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
    annotations:
      summary: Docker fails on an execute node.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorDockerFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        Docker failed for the {{ $labels.daemon }}, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{
        end }} within an hour.{{ if and $why (ne $why "docker") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job
        exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }}
        Check the Docker service and the space for its images, and that the condor user may use its socket. Start with `grep
        -hE ''[Dd]ocker'' "$(condor_config_val LOG)"/Start*Log* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorDockerFailing#{{
        end }}/runbooks/HTCondorDockerFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/docker?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorDockerFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorEvictionsLosingOutput
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorEvictionsLosingOutput"} and htcondor:alert_verdict:held{alert="HTCondorEvictionsLosingOutput"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Evicted jobs send no output back.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorEvictionsLosingOutput",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} jobs on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} were evicted within an hour, and no output
        came back.{{ if and $why (ne $why "eviction") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See there
        which nodes evict them with `htcondor-exporter runs "$(condor_config_val LOG)" --outcome eviction --by execute_host`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorEvictionsLosingOutput#{{
        end }}/runbooks/HTCondorEvictionsLosingOutput'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/eviction{{
        with printf `alert="HTCondorEvictionsLosingOutput",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorGridResourceDown
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorGridResourceDown"} and htcondor:alert_verdict:held{alert="HTCondorGridResourceDown"} == 1)
    labels:
      severity: warning
    annotations:
      summary: A grid resource cannot be reached.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorGridResourceDown",job=%q,instance=%q,resource=%q`
        $labels.job $labels.instance $labels.resource | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $labels.resource }} has been down for {{ $value
        | humanizeDuration | reReplaceAll " 0[hms]" "" }}, as seen from {{ reReplaceAll ":[0-9]+$" "" $labels.instance }}.{{
        if and $why (ne $why "grid_resource_down") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Check the
        resource''s service, the network to it and the job''s credential. Start with `condor_status -grid`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorGridResourceDown#{{
        end }}/runbooks/HTCondorGridResourceDown'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/grid_resource_down?resource={{
        $labels.resource | urlquery }}{{ with printf `alert="HTCondorGridResourceDown",job=%q,instance=%q,resource=%q` $labels.job
        $labels.instance $labels.resource | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorGridmanagerFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorGridmanagerFailing"} and htcondor:alert_verdict:held{alert="HTCondorGridmanagerFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: The gridmanager or one of its helpers failed.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorGridmanagerFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The gridmanager failed, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end }} within an
        hour.{{ if and $why (ne $why "gridmanager") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Read the end
        of that user''s GridmanagerLog. Start with `grep -hE ''condor_gridmanager'' "$(condor_config_val LOG)"/SchedLog* |
        tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorGridmanagerFailing#{{
        end }}/runbooks/HTCondorGridmanagerFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/gridmanager?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorGridmanagerFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorHoldStorm
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorHoldStorm"} and htcondor:alert_verdict:held{alert="HTCondorHoldStorm"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Many jobs are being held.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorHoldStorm",job=%q,instance=%q,fault=%q`
        $labels.job $labels.instance $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value | printf "%.0f" }} jobs on {{ reReplaceAll
        ":[0-9]+$" "" $labels.instance }} were held within an hour.{{ if and $why (ne $why "hold_storm") }} Cause: {{ $why
        | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }}
        The host at fault is {{ $about }}.{{ end }} See there whose they are with `condor_q -all -hold -af Owner HoldReasonCode
        HoldReasonSubCode | sort | uniq -c`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorHoldStorm#{{
        end }}/runbooks/HTCondorHoldStorm'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/hold_storm?fault={{
        $labels.fault | urlquery }}{{ with printf `alert="HTCondorHoldStorm",job=%q,instance=%q,fault=%q` $labels.job $labels.instance
        $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorJobQueueUpdatesFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorJobQueueUpdatesFailing"} and htcondor:alert_verdict:held{alert="HTCondorJobQueueUpdatesFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Shadows cannot update the job queue.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorJobQueueUpdatesFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} could not update the job queue, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f"
        }} times{{ end }} within an hour.{{ if and $why (ne $why "job_queue_update") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} See whether the schedd answers (`timeout 5 condor_q`), and how busy it is with `condor_status -schedd -af Name
        RecentDaemonCoreDutyCycle`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobQueueUpdatesFailing#{{
        end }}/runbooks/HTCondorJobQueueUpdatesFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/job_queue_update?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorJobQueueUpdatesFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorJobRouterFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorJobRouterFailing"} and htcondor:alert_verdict:held{alert="HTCondorJobRouterFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: The job router fails to route jobs.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorJobRouterFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The job router failed to route jobs, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end
        }} within an hour.{{ if and $why (ne $why "job_router") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job
        exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }}
        Read the failure in JobRouterLog, and check the route that it names and the schedd that it submits to. Start with
        `grep -hE ''JobRouter failure'' "$(condor_config_val LOG)"/JobRouterLog* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobRouterFailing#{{
        end }}/runbooks/HTCondorJobRouterFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/job_router?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorJobRouterFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorJobStartsFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorJobStartsFailing"} and htcondor:alert_verdict:held{alert="HTCondorJobStartsFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Matched jobs fail to start.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorJobStartsFailing",job=%q,instance=%q,fault=%q`
        $labels.job $labels.instance $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value | printf "%.0f" }} jobs on {{ reReplaceAll
        ":[0-9]+$" "" $labels.instance }} failed to start within an hour.{{ if and $why (ne $why "start_refused") }} Cause:
        {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about
        }} The host at fault is {{ $about }}.{{ end }} Read the StartLog of the slots named in ShadowLog. Start with `grep
        -h ''was REFUSED'' "$(condor_config_val SHADOW_LOG)" | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobStartsFailing#{{
        end }}/runbooks/HTCondorJobStartsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/start_refused?fault={{
        $labels.fault | urlquery }}{{ with printf `alert="HTCondorJobStartsFailing",job=%q,instance=%q,fault=%q` $labels.job
        $labels.instance $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:jobs_failing_everywhere:active
    expr: |
      0 * topk without (cause) (1, 1e15 + 0 * htcondor:jobs_failing_everywhere:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorJobsFailingEverywhere"} and htcondor:alert_verdict:held{alert="HTCondorJobsFailingEverywhere"} == 1))
      + ignoring (cause) group_left () sum without (alert, cause) (htcondor:alert_measure:held{alert="HTCondorJobsFailingEverywhere"} and htcondor:alert_verdict:held{alert="HTCondorJobsFailingEverywhere"} == 1)
  - alert: HTCondorJobsFailingEverywhere
    expr: |
      htcondor:jobs_failing_everywhere:active
    labels:
      severity: warning
    annotations:
      summary: Jobs of most users fail on most nodes at once.
      description: '{{ $why := $labels.cause }}{{ $about := "" }}{{ with printf `alert="HTCondorJobsFailingEverywhere",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} runs from {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} failed within an hour, for most users
        and on most nodes.{{ if and $why (ne $why "shared_failure") }} Cause: {{ if eq $why "memory_limit" }}the job used
        more memory than it asked for{{ else if eq $why "disk_limit" }}the job used more scratch disk than it asked for{{
        else if eq $why "node_out_of_memory" }}the node ran out of memory, though the job was within its request{{ else if
        eq $why "procd_lost" }}the node''s starter lost its procd, the daemon that keeps track of a job''s processes{{ else
        if eq $why "credentials_missing" }}the access point could not read the job''s credentials from its own store{{ else
        if eq $why "container_command" }}the job''s command could not be run in its container image{{ else if eq $why "registry_failed"
        }}the registry of the job''s container image did not answer, or limited its pulls{{ else if eq $why "glidein_ended"
        }}its glidein came to an end{{ else if eq $why "several_servers" }}a transfer failed at several servers in turn{{
        else if eq $why "server_full" }}the server had no room for an output file{{ else if eq $why "starter_gave_up" }}the
        starter reported an error after the job had begun{{ else if eq $why "starter_gone" }}the job''s starter was gone when
        the shadow tried to reconnect, though the node answered{{ else if eq $why "link_lost" }}the connection between the
        shadow and the job''s starter broke{{ else if eq $why "no_way_back" }}the starter could not connect to the access
        point to transfer files{{ else if eq $why "site_wrapper" }}the node could not start the site''s own wrapper around
        the job{{ else if eq $why "macro_undefined" }}the slot has no attribute for a $$() macro in the job{{ else if eq $why
        "grid_helper" }}the helper (GAHP) that talks to the remote site could not be started{{ else if eq $why "grid_refused"
        }}the remote site did not take the job{{ else if eq $why "lease_expired" }}the node did not answer until the job''s
        lease ran out{{ else if eq $why "claim_gone" }}the node no longer knew the job''s claim when the shadow tried to reconnect{{
        else if eq $why "shadow_killed" }}the shadow died of a signal{{ else if eq $why "shadow_broke" }}the shadow could
        not write its log or ran out of memory{{ else if eq $why "starter_cannot_log" }}the starter could not write its log{{
        else if eq $why "no_message" }}an error ended the run and the event log does not say whose{{ else if eq $why "vanished"
        }}the job''s shadow went away and logged no end{{ else if eq $why "claim_refused" }}the node refused the claim{{ else
        if eq $why "not_executed" }}the run ended before the job had got going{{ else if eq $why "removed" }}someone ran condor_rm{{
        else if eq $why "removed_by_policy" }}a removal rule became true{{ else if eq $why "spool_write" }}the shadow could
        not write to the job''s spool folder{{ else if eq $why "quota" }}a disk quota was used up{{ else if eq $why "missing_input"
        }}an input file does not exist on the access point{{ else if eq $why "missing_proxy" }}the job''s proxy file does
        not exist on the access point{{ else if eq $why "unreadable_input" }}an input file cannot be read on the access point{{
        else if eq $why "missing_output" }}the job did not make an output file that it was to send back{{ else if eq $why
        "scratch_emptied" }}the file with the job''s standard output or error was gone from its scratch folder{{ else if eq
        $why "unreadable_output" }}an output file could not be read on the node{{ else if eq $why "output_path" }}an output
        file could not be written on the access point{{ else if eq $why "scratch_write" }}an input file could not be written
        to the node''s scratch folder{{ else if eq $why "transfer_cut_off" }}a file transfer between the access point and
        the node stalled or was cut off{{ else if eq $why "transfer_stalled" }}a transfer of the job''s files had stalled{{
        else if eq $why "input_failed" }}the transfer of input files failed{{ else if eq $why "output_failed" }}the transfer
        of output files failed{{ else if eq $why "plugin_missing" }}the node has no transfer plugin for the URL''s scheme{{
        else if eq $why "plugin_broken" }}the node''s transfer plugin could not be run{{ else if eq $why "plugin_no_result"
        }}the transfer plugin ended without writing its result{{ else if eq $why "plugin_failed" }}a transfer plugin failed{{
        else if eq $why "dns" }}the server''s name could not be resolved{{ else if eq $why "refused" }}the server refused
        the connection{{ else if eq $why "unreachable" }}there was no route to the server{{ else if eq $why "timeout" }}a
        transfer plugin stalled until it timed out{{ else if eq $why "tls" }}the server''s certificate was not accepted{{
        else if eq $why "cut_short" }}the server broke a transfer off{{ else if eq $why "url_denied" }}access to a URL was
        denied{{ else if eq $why "url_exists" }}there is already a file at an output''s URL, and the server does not overwrite
        it{{ else if eq $why "url_missing" }}there is no file at a URL{{ else if eq $why "exit_126" }}a command was found
        but could not be run{{ else if eq $why "exit_127" }}a command or a shared library was not found{{ else if eq $why
        "SIGKILL" }}something killed the job outright, most often for lack of memory{{ else if eq $why "SIGILL" }}the job
        used an instruction that the node''s processor lacks{{ else if eq $why "SIGSEGV" }}the job made an invalid memory
        access{{ else if eq $why "SIGBUS" }}a file that the job had mapped went away or could not be read{{ else if eq $why
        "SIGABRT" }}the job aborted itself{{ else if eq $why "SIGFPE" }}the job made an arithmetic error, such as a division
        by zero{{ else if eq $why "SIGTERM" }}something asked the job to stop{{ else if eq $why "SIGXCPU" }}the job used up
        its limit of processor time{{ else if eq $why "SIGXFSZ" }}the job wrote a file larger than its limit{{ else if eq
        $why "SIGPIPE" }}the job wrote to a pipe that was closed{{ else if eq $why "disk_full" }}a disk is full{{ else if
        eq $why "read_only" }}a disk is read-only{{ else if eq $why "io_error" }}a disk gave an input/output error{{ else
        if eq $why "stale_mount" }}a network file system is stale or gone{{ else if eq $why "too_many_files" }}a host has
        too many open files{{ else if eq $why "out_of_memory" }}a host ran out of memory{{ else if eq $why "http_401" }}the
        server answered a transfer with HTTP 401 (unauthorized){{ else if eq $why "http_403" }}the server answered a transfer
        with HTTP 403 (forbidden){{ else if eq $why "http_404" }}the server answered a transfer with HTTP 404 (not found){{
        else if eq $why "http_429" }}the server answered a transfer with HTTP 429 (too many requests){{ else if eq $why "http_500"
        }}the server answered a transfer with HTTP 500 (internal error){{ else if eq $why "http_502" }}the server answered
        a transfer with HTTP 502 (bad gateway){{ else if eq $why "http_503" }}the server answered a transfer with HTTP 503
        (service unavailable){{ else if eq $why "http_504" }}the server answered a transfer with HTTP 504 (gateway timeout){{
        else if eq $why "http_507" }}the server answered a transfer with HTTP 507 (out of storage){{ else if eq $why "exit_132"
        }}the job used an instruction that the node''s processor lacks: a shell reports SIGILL in this way{{ else if eq $why
        "exit_134" }}the job aborted itself: a shell reports SIGABRT in this way{{ else if eq $why "exit_137" }}something
        killed the job outright, most often for lack of memory: a shell reports SIGKILL in this way{{ else if eq $why "exit_139"
        }}the job made an invalid memory access: a shell reports SIGSEGV in this way{{ else if eq $why "Unspecified" }}something
        held the job and gave no code{{ else if eq $why "JobPolicy" }}the job''s own hold expression became true{{ else if
        eq $why "CorruptedCredential" }}the job''s proxy has expired or is about to{{ else if eq $why "JobPolicyUndefined"
        }}one of the job''s own policy expressions was UNDEFINED{{ else if eq $why "FailedToCreateProcess" }}the executable
        could not be started{{ else if eq $why "UnableToOpenOutput" }}the job''s output or error file could not be opened{{
        else if eq $why "UnableToOpenInput" }}the job''s standard input could not be opened{{ else if eq $why "UnableToOpenOutputStream"
        }}the streamed output or error could not be written on the access point{{ else if eq $why "UnableToOpenInputStream"
        }}the streamed input could not be read on the access point{{ else if eq $why "InvalidTransferAck" }}the other side
        of a file transfer sent an answer that made no sense{{ else if eq $why "TransferOutputError" }}the transfer of output
        files failed{{ else if eq $why "TransferInputError" }}the transfer of input files failed{{ else if eq $why "IwdError"
        }}the job''s working folder could not be entered{{ else if eq $why "JobShadowMismatch" }}the job was linked with a
        release of HTCondor that the shadow does not support{{ else if eq $why "InvalidTransferGoAhead" }}the other side of
        a file transfer never gave a valid go-ahead{{ else if eq $why "HookPrepareJobFailure" }}the node''s prepare-job hook
        failed{{ else if eq $why "MissedDeferredExecutionTime" }}the job missed the time at which it was to start{{ else if
        eq $why "StartdHeldJob" }}the execute node''s own policy held the job{{ else if eq $why "UnableToInitUserLog" }}the
        job''s event log could not be opened{{ else if eq $why "FailedToAccessUserAccount" }}the access point could not switch
        to the owner''s account{{ else if eq $why "NoCompatibleShadow" }}the access point has no shadow that can run this
        kind of job{{ else if eq $why "InvalidCronSettings" }}the job''s cron schedule is not valid{{ else if eq $why "SystemPolicy"
        }}the pool''s SYSTEM_PERIODIC_HOLD became true{{ else if eq $why "SystemPolicyUndefined" }}one of the pool''s policy
        expressions was UNDEFINED for this job{{ else if eq $why "MaxTransferInputSizeExceeded" }}the job''s input files are
        larger than MAX_TRANSFER_INPUT_MB allows{{ else if eq $why "MaxTransferOutputSizeExceeded" }}the job''s output files
        are larger than MAX_TRANSFER_OUTPUT_MB allows{{ else if eq $why "JobOutOfResources" }}the job used more memory or
        disk than it asked for{{ else if eq $why "InvalidDockerImage" }}the job''s container image could not be pulled or
        started{{ else if eq $why "FailedToCheckpoint" }}the job''s checkpoint failed or could not be sent back{{ else if
        eq $why "PreScriptFailed" }}the job''s PreCmd failed{{ else if eq $why "PostScriptFailed" }}the job''s PostCmd failed{{
        else if eq $why "SingularityTestFailed" }}the Singularity or Apptainer container failed its test before the job{{
        else if eq $why "JobDurationExceeded" }}the job ran into its time limit, allowed_job_duration, which includes transfers{{
        else if eq $why "JobExecuteExceeded" }}the job ran into its time limit, allowed_execute_duration{{ else if eq $why
        "HookShadowPrepareJobFailure" }}the access point''s prepare-job hook failed{{ else if eq $why "CannotSwitchPrimaryGroup"
        }}the job could not run with the primary group that it asked for{{ else if eq $why "JobPolicyVacate" }}the job''s
        own periodic_vacate became true{{ else if eq $why "SystemPolicyVacate" }}the pool''s SYSTEM_PERIODIC_VACATE became
        true{{ else if eq $why "ShadowException" }}the shadow hit a fatal error{{ else if eq $why "JobNotStarted" }}the shadow
        could not get the job started{{ else if eq $why "JobShouldRequeue" }}the job''s own policy sent it back to the queue{{
        else if eq $why "FailedToActivateClaim" }}the node refused or did not answer the request to start a job{{ else if
        eq $why "StarterError" }}the starter failed to set the job up on the node{{ else if eq $why "ReconnectFailed" }}the
        shadow lost the starter and could not reconnect{{ else if eq $why "ClaimDeactivated" }}the claim was deactivated while
        it ran{{ else if eq $why "StartdPreemptExpression" }}the node''s PREEMPT expression became true{{ else if eq $why
        "StartdException" }}the node''s startd hit a fatal error{{ else if eq $why "StartdPreemptingClaimRank" }}the node
        preferred another job, by its RANK{{ else if eq $why "StartdPreemptingClaimUserPrio" }}a user with a better priority
        was given the slot{{ else if eq $why "VMError" }}the node could not manage the virtual machine{{ else if eq $why "ContainerError"
        }}the node''s container runtime failed{{ else if eq $why "ScratchDirError" }}the starter could not make the job''s
        scratch folder{{ else if eq $why "ActivationRefusedBadRequest" }}the node found the job''s description incomplete{{
        else if eq $why "ActivationRefusedNoMatch" }}the slot no longer matched the job when it was to start{{ else if eq
        $why "ActivationRefusedBroken" }}the slot is marked as broken{{ else if eq $why "ActivationRefusedClaimNotFound" }}the
        node did not know the claim{{ else if eq $why "ActivationRefusedUnhealthy" }}the slot is marked as unhealthy{{ else
        }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end
        }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Look for what all the jobs share: a file server, a software
        mount, a licence server, the access point''s network, or a change of configuration. Start with `htcondor-exporter
        explain "$(condor_config_val LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorJobsFailingEverywhere#{{
        end }}/runbooks/HTCondorJobsFailingEverywhere'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shared_failure{{
        with printf `alert="HTCondorJobsFailingEverywhere",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorLogicalVolumesFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorLogicalVolumesFailing"} and htcondor:alert_verdict:held{alert="HTCondorLogicalVolumesFailing"} == 1)
    labels:
      severity: warning
      execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
    annotations:
      summary: An execute node cannot manage its jobs' logical volumes.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorLogicalVolumesFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} could not manage a job''s LVM logical volume, {{ if lt $value 1.5 }}once{{ else }}{{ $value
        | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "lvm") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} Check the free space of the volume group, and look for volumes that earlier jobs left. Start with `grep -hE
        ''LVM|[Ll]ogical [Vv]olume'' "$(condor_config_val LOG)"/Start*Log* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorLogicalVolumesFailing#{{
        end }}/runbooks/HTCondorLogicalVolumesFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/lvm?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorLogicalVolumesFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorNodeOutOfMemory
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorNodeOutOfMemory"} and htcondor:alert_verdict:held{alert="HTCondorNodeOutOfMemory"} == 1)
    labels:
      severity: warning
    annotations:
      summary: An execute node ran out of memory.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorNodeOutOfMemory",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The node ran out of memory and evicted jobs that were within their request, {{ if lt $value 1.5 }}once{{ else }}{{
        $value | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "node_out_of_memory") }} Cause: {{
        $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about
        }} The host at fault is {{ $about }}.{{ end }} Find what else uses memory on the node, and keep some back from jobs
        with RESERVED_MEMORY. Start with `grep -hE ''system is out of memory'' "$(condor_config_val LOG)"/StarterLog* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorNodeOutOfMemory#{{
        end }}/runbooks/HTCondorNodeOutOfMemory'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/node_out_of_memory?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorNodeOutOfMemory",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorOutOfResources
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorOutOfResources"} and htcondor:alert_verdict:held{alert="HTCondorOutOfResources"} == 1)
    labels:
      severity: warning
    annotations:
      summary: A daemon ran out of file descriptors, processes or memory.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorOutOfResources",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} ran out of file descriptors, processes or memory, {{ if lt $value 1.5 }}once{{ else }}{{
        $value | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "out_of_resources") }} Cause: {{ $why
        | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }}
        The host at fault is {{ $about }}.{{ end }} Compare the daemon''s limits (MAX_FILE_DESCRIPTORS, and those of its service)
        and the host''s memory with the number of jobs and peers that it serves. Start with `grep -hE ''Too many open files|Cannot
        allocate memory|file descriptor'' "$(condor_config_val LOG)"/*Log* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorOutOfResources#{{
        end }}/runbooks/HTCondorOutOfResources'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/out_of_resources?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorOutOfResources",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorReconnectsFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorReconnectsFailing"} and htcondor:alert_verdict:held{alert="HTCondorReconnectsFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Shadows cannot reconnect to running jobs.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorReconnectsFailing",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} reconnects failed on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} within an hour.{{ if and
        $why (ne $why "reconnect_failed") }} Cause: {{ if eq $why "starter_gone" }}the job''s starter was gone when the shadow
        tried to reconnect, though the node answered{{ else if eq $why "link_lost" }}the connection between the shadow and
        the job''s starter broke{{ else if eq $why "lease_expired" }}the node did not answer until the job''s lease ran out{{
        else if eq $why "claim_gone" }}the node no longer knew the job''s claim when the shadow tried to reconnect{{ else
        if eq $why "ReconnectFailed" }}the shadow lost the starter and could not reconnect{{ else }}{{ $why | reReplaceAll
        "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The node
        that was lost is {{ $about }}; try `condor_status -direct {{ $about | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}`.{{ end
        }} Check whether the execute nodes restarted or were cut off. Start with `grep -h ''Reconnect FAILED'' "$(condor_config_val
        SHADOW_LOG)" | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorReconnectsFailing#{{
        end }}/runbooks/HTCondorReconnectsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/reconnect_failed{{
        with printf `alert="HTCondorReconnectsFailing",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorRepeatedFatalErrors
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorRepeatedFatalErrors"} and htcondor:alert_verdict:held{alert="HTCondorRepeatedFatalErrors"} == 1)
    labels:
      severity: warning
    annotations:
      summary: HTCondor processes keep dying at one line of source.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorRepeatedFatalErrors",job=%q,instance=%q,daemon=%q,file=%q,line=%q`
        $labels.job $labels.instance $labels.daemon $labels.file $labels.line | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} hit a fatal error in {{ $labels.file }} at line {{ $labels.line }}, {{ if lt $value 1.5 }}once{{
        else }}{{ $value | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "fatal_error") }} Cause:
        {{ if eq $why "accounting_corrupt" }}the negotiator''s record of usage is damaged{{ else if eq $why "bad_config" }}a
        daemon cannot use one of its settings{{ else if eq $why "disk_full" }}HTCondor ran out of disk space{{ else if eq
        $why "host_credential" }}a daemon cannot load its own key or certificate{{ else if eq $why "job_queue_corrupt" }}the
        job queue log is damaged{{ else if eq $why "keyring_quota" }}the kernel''s quota of keys is used up{{ else if eq $why
        "no_free_ports" }}a daemon finds no free port{{ else if eq $why "out_of_resources" }}a daemon ran out of file descriptors,
        processes or memory{{ else if eq $why "procd" }}a daemon lost contact with the procd{{ else if eq $why "scratch_dir"
        }}an execute node cannot make its jobs'' scratch folders{{ else if eq $why "start_failed" }}the master cannot start
        a daemon{{ else if eq $why "EXCEPT" }}it stopped at a fatal error, which the last ERROR line of its log names{{ else
        if eq $why "DPRINTF_ERROR" }}it could not write its log{{ else if eq $why "NOT_RESPONDING" }}it hung, and the master
        killed it{{ else if eq $why "SIGKILL" }}it was killed outright, most often for lack of memory{{ else if eq $why "SIGSEGV"
        }}an invalid memory access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION" }}an invalid memory access{{ else if eq
        $why "SIGABRT" }}it aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Fix
        what the message names; the lines before it say what led up to it. Start with `grep -h ''ERROR "'' "$(condor_config_val
        LOG)"/*Log* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorRepeatedFatalErrors#{{
        end }}/runbooks/HTCondorRepeatedFatalErrors'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/fatal_error?daemon={{
        $labels.daemon | urlquery }}&file={{ $labels.file | urlquery }}&line={{ $labels.line | urlquery }}{{ with printf `alert="HTCondorRepeatedFatalErrors",job=%q,instance=%q,daemon=%q,file=%q,line=%q`
        $labels.job $labels.instance $labels.daemon $labels.file $labels.line | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorRunTimeLost
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorRunTimeLost"} and htcondor:alert_verdict:held{alert="HTCondorRunTimeLost"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Much run time is being lost.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorRunTimeLost",job=%q,instance=%q,fault=%q`
        $labels.job $labels.instance $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}Runs that ended on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} within an hour lost {{ $value | humanizeDuration | reReplaceAll " 0[hms]" "" }}.{{ if and $why (ne $why "run_time_lost")
        }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end
        }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See there what lost the most with `htcondor-exporter
        runs "$(condor_config_val LOG)" --by reason`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorRunTimeLost#{{
        end }}/runbooks/HTCondorRunTimeLost'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/run_time_lost?fault={{
        $labels.fault | urlquery }}{{ with printf `alert="HTCondorRunTimeLost",job=%q,instance=%q,fault=%q` $labels.job $labels.instance
        $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorScheddHeldBack
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorScheddHeldBack"} and htcondor:alert_verdict:held{alert="HTCondorScheddHeldBack"} == 1)
      and on (job, instance, setting) (
        htcondor_alert_verdict{alert="HTCondorScheddHeldBack"}
        or ALERTS{alertname="HTCondorScheddHeldBack", alertstate="firing"}
      )
    for: 600s
    labels:
      severity: warning
    annotations:
      summary: The schedd's own settings keep it from starting jobs.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorScheddHeldBack",job=%q,instance=%q,setting=%q`
        $labels.job $labels.instance $labels.setting | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}Jobs wait on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }}, and {{ $labels.setting }} keeps its schedd from starting them.{{ if and $why (ne $why "schedd_held_back") }} Cause:
        {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about
        }} The host at fault is {{ $about }}.{{ end }} See it there with `condor_config_val -verbose {{ $labels.setting |
        reReplaceAll "[^\\w.:@/+-]" "\\$0" }}`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorScheddHeldBack#{{
        end }}/runbooks/HTCondorScheddHeldBack'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/schedd_held_back?setting={{
        $labels.setting | urlquery }}{{ with printf `alert="HTCondorScheddHeldBack",job=%q,instance=%q,setting=%q` $labels.job
        $labels.instance $labels.setting | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorScratchFolderFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorScratchFolderFailing"} and htcondor:alert_verdict:held{alert="HTCondorScratchFolderFailing"} == 1)
    labels:
      severity: warning
      execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
    annotations:
      summary: An execute node cannot make its jobs' scratch folders.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorScratchFolderFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} could not set up scratch folders, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf
        "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "scratch_dir") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} Check that the folder that `condor_config_val EXECUTE` names is mounted, can be written and has space.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorScratchFolderFailing#{{
        end }}/runbooks/HTCondorScratchFolderFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/scratch_dir?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorScratchFolderFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorShadowExceptions
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorShadowExceptions"} and htcondor:alert_verdict:held{alert="HTCondorShadowExceptions"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Shadows keep dying.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorShadowExceptions",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} shadows on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} died within an hour.{{ if and $why
        (ne $why "shadow_death") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Look for ERROR in ShadowLog. Start
        with `grep -h ''ERROR "'' "$(condor_config_val SHADOW_LOG)" | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorShadowExceptions#{{
        end }}/runbooks/HTCondorShadowExceptions'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shadow_death{{
        with printf `alert="HTCondorShadowExceptions",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}?at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorShadowsCannotStart
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorShadowsCannotStart"} and htcondor:alert_verdict:held{alert="HTCondorShadowsCannotStart"} == 1)
    labels:
      severity: warning
    annotations:
      summary: The schedd cannot start shadows.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorShadowsCannotStart",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The schedd could not start shadows, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end }}
        within an hour.{{ if and $why (ne $why "shadow_start") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job
        exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }}
        Check that the file that `condor_config_val SHADOW` names exists and can be run, as after an upgrade that broke off.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorShadowsCannotStart#{{
        end }}/runbooks/HTCondorShadowsCannotStart'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shadow_start?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorShadowsCannotStart",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSharedPortBusy
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSharedPortBusy"} and htcondor:alert_verdict:held{alert="HTCondorSharedPortBusy"} == 1)
    labels:
      severity: warning
    annotations:
      summary: The shared port daemon cannot hand over connections.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSharedPortBusy",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The shared port found a daemon too busy to take connections, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf
        "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "shared_port_busy") }} Cause: {{ $why | reReplaceAll
        "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault
        is {{ $about }}.{{ end }} Find what keeps that daemon busy. Start with `grep -hE ''server was busy'' "$(condor_config_val
        LOG)"/SharedPortLog* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSharedPortBusy#{{
        end }}/runbooks/HTCondorSharedPortBusy'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shared_port_busy?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorSharedPortBusy",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSharedPortFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSharedPortFailing"} and htcondor:alert_verdict:held{alert="HTCondorSharedPortFailing"} == 1)
    labels:
      severity: warning
    annotations:
      summary: A daemon cannot take connections from the shared port.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSharedPortFailing",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll
        ":[0-9]+$" "" $labels.instance }}: A daemon cannot take connections from the shared port, {{ if lt $value 1.5 }}once{{
        else }}{{ $value | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "shared_port_handover")
        }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end
        }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Look for denials by SELinux or AppArmor, as with `ausearch
        -m avc -ts recent`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSharedPortFailing#{{
        end }}/runbooks/HTCondorSharedPortFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/shared_port_handover{{
        with printf `alert="HTCondorSharedPortFailing",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorSingularityFailing
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSingularityFailing"} and htcondor:alert_verdict:held{alert="HTCondorSingularityFailing"} == 1)
    labels:
      severity: warning
      execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
    annotations:
      summary: Singularity or Apptainer fails on an execute node.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSingularityFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} could not start a Singularity or Apptainer container, {{ if lt $value 1.5 }}once{{ else }}{{
        $value | printf "%.0f" }} times{{ end }} within an hour.{{ if and $why (ne $why "singularity") }} Cause: {{ $why |
        reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The
        host at fault is {{ $about }}.{{ end }} If one image fails everywhere, the image is at fault. Start with `grep -hE
        ''[Ss]ingularity'' "$(condor_config_val LOG)"/StarterLog* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSingularityFailing#{{
        end }}/runbooks/HTCondorSingularityFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/singularity?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorSingularityFailing",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSiteFaultHolds
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSiteFaultHolds"} and htcondor:alert_verdict:held{alert="HTCondorSiteFaultHolds"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Jobs are held for a fault of the site.
      description: '{{ $why := $labels.reason }}{{ $about := "" }}{{ with printf `alert="HTCondorSiteFaultHolds",job=%q,instance=%q,code=%q,subcode=%q,reason=%q,fault=%q`
        $labels.job $labels.instance $labels.code $labels.subcode $labels.reason $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}Jobs on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} were held for a fault of the site, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end
        }} within an hour (code {{ $labels.code }}, subcode {{ $labels.subcode }}).{{ if and $why (ne $why "site_holds") }}
        Cause: {{ if eq $why "shadow_killed" }}the shadow died of a signal{{ else if eq $why "shadow_broke" }}the shadow could
        not write its log or ran out of memory{{ else if eq $why "spool_write" }}the shadow could not write to the job''s
        spool folder{{ else if eq $why "quota" }}a disk quota was used up{{ else if eq $why "missing_input" }}an input file
        does not exist on the access point{{ else if eq $why "unreadable_input" }}an input file cannot be read on the access
        point{{ else if eq $why "output_path" }}an output file could not be written on the access point{{ else if eq $why
        "scratch_write" }}an input file could not be written to the node''s scratch folder{{ else if eq $why "plugin_missing"
        }}the node has no transfer plugin for the URL''s scheme{{ else if eq $why "plugin_broken" }}the node''s transfer plugin
        could not be run{{ else if eq $why "plugin_no_result" }}the transfer plugin ended without writing its result{{ else
        if eq $why "plugin_failed" }}a transfer plugin failed{{ else if eq $why "dns" }}the server''s name could not be resolved{{
        else if eq $why "refused" }}the server refused the connection{{ else if eq $why "unreachable" }}there was no route
        to the server{{ else if eq $why "timeout" }}a transfer plugin stalled until it timed out{{ else if eq $why "tls" }}the
        server''s certificate was not accepted{{ else if eq $why "cut_short" }}the server broke a transfer off{{ else if eq
        $why "url_denied" }}access to a URL was denied{{ else if eq $why "url_exists" }}there is already a file at an output''s
        URL, and the server does not overwrite it{{ else if eq $why "url_missing" }}there is no file at a URL{{ else if eq
        $why "disk_full" }}a disk is full{{ else if eq $why "read_only" }}a disk is read-only{{ else if eq $why "io_error"
        }}a disk gave an input/output error{{ else if eq $why "stale_mount" }}a network file system is stale or gone{{ else
        if eq $why "too_many_files" }}a host has too many open files{{ else if eq $why "out_of_memory" }}a host ran out of
        memory{{ else if eq $why "http_401" }}the server answered a transfer with HTTP 401 (unauthorized){{ else if eq $why
        "http_403" }}the server answered a transfer with HTTP 403 (forbidden){{ else if eq $why "http_404" }}the server answered
        a transfer with HTTP 404 (not found){{ else if eq $why "http_429" }}the server answered a transfer with HTTP 429 (too
        many requests){{ else if eq $why "http_500" }}the server answered a transfer with HTTP 500 (internal error){{ else
        if eq $why "http_502" }}the server answered a transfer with HTTP 502 (bad gateway){{ else if eq $why "http_503" }}the
        server answered a transfer with HTTP 503 (service unavailable){{ else if eq $why "http_504" }}the server answered
        a transfer with HTTP 504 (gateway timeout){{ else if eq $why "http_507" }}the server answered a transfer with HTTP
        507 (out of storage){{ else if eq $why "TransferOutputError" }}the transfer of output files failed{{ else if eq $why
        "TransferInputError" }}the transfer of input files failed{{ else if eq $why "IwdError" }}the job''s working folder
        could not be entered{{ else if eq $why "JobShadowMismatch" }}the job was linked with a release of HTCondor that the
        shadow does not support{{ else if eq $why "UnableToInitUserLog" }}the job''s event log could not be opened{{ else
        if eq $why "FailedToAccessUserAccount" }}the access point could not switch to the owner''s account{{ else if eq $why
        "NoCompatibleShadow" }}the access point has no shadow that can run this kind of job{{ else if eq $why "HookShadowPrepareJobFailure"
        }}the access point''s prepare-job hook failed{{ else if eq $why "ShadowException" }}the shadow hit a fatal error{{
        else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{
        end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} See their reasons there with `condor_q -all -hold`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSiteFaultHolds#{{
        end }}/runbooks/HTCondorSiteFaultHolds'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/site_holds?code={{
        $labels.code | urlquery }}&subcode={{ $labels.subcode | urlquery }}&reason={{ $labels.reason | urlquery }}&fault={{
        $labels.fault | urlquery }}{{ with printf `alert="HTCondorSiteFaultHolds",job=%q,instance=%q,code=%q,subcode=%q,reason=%q,fault=%q`
        $labels.job $labels.instance $labels.code $labels.subcode $labels.reason $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSlotBroken
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSlotBroken"} and htcondor:alert_verdict:held{alert="HTCondorSlotBroken"} == 1)
      and on (job, instance, daemon, kind) (
        htcondor_alert_verdict{alert="HTCondorSlotBroken"}
        or ALERTS{alertname="HTCondorSlotBroken", alertstate="firing"}
      )
    for: 5m
    labels:
      severity: warning
      execute_host: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
    annotations:
      summary: The startd has marked a slot as broken.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSlotBroken",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The startd marked a slot as broken, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end }}
        within an hour.{{ if and $why (ne $why "slot_broken") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job
        exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }}
        Clear what the reason names, then restart the startd. Start with `grep -hE ''[Bb]roken'' "$(condor_config_val LOG)"/StartLog*
        | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSlotBroken#{{
        end }}/runbooks/HTCondorSlotBroken'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/slot_broken?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorSlotBroken",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSlotsStuckClaimedIdle
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSlotsStuckClaimedIdle"} and htcondor:alert_verdict:held{alert="HTCondorSlotsStuckClaimedIdle"} == 1)
      and on (job, instance) (
        htcondor_alert_verdict{alert="HTCondorSlotsStuckClaimedIdle"}
        or ALERTS{alertname="HTCondorSlotsStuckClaimedIdle", alertstate="firing"}
      )
    for: 2m
    labels:
      severity: warning
    annotations:
      summary: A slot is claimed but runs nothing.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSlotsStuckClaimedIdle",job=%q,instance=%q`
        $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}A slot on
        {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} has been Claimed/Idle for {{ $value | humanizeDuration | reReplaceAll
        " 0[hms]" "" }}.{{ if and $why (ne $why "stuck_slots") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job
        exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }}
        See who holds the claim with `condor_status -claimed`, then read that submit host''s ShadowLog.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSlotsStuckClaimedIdle#{{
        end }}/runbooks/HTCondorSlotsStuckClaimedIdle'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/stuck_slots{{
        with printf `alert="HTCondorSlotsStuckClaimedIdle",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1,
        htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}?at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - alert: HTCondorSlowDNS
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSlowDNS"} and htcondor:alert_verdict:held{alert="HTCondorSlowDNS"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Name lookups are slow.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSlowDNS",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}:
        The {{ $labels.daemon }} waited for slow DNS lookups, {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f"
        }} times{{ end }} within an hour.{{ if and $why (ne $why "slow_dns") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$"
        "the job exited with code $1" | reReplaceAll "_" " " }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{
        end }} Check the name servers in /etc/resolv.conf and the reverse records of the pool''s hosts, or run a local cache.
        Start with `grep -hE ''slow DNS'' "$(condor_config_val LOG)"/*Log* | tail`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSlowDNS#{{
        end }}/runbooks/HTCondorSlowDNS'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/slow_dns?daemon={{
        $labels.daemon | urlquery }}&kind={{ $labels.kind | urlquery }}{{ with printf `alert="HTCondorSlowDNS",job=%q,instance=%q,daemon=%q,kind=%q`
        $labels.job $labels.instance $labels.daemon $labels.kind | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorSpoolingFailed
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorSpoolingFailed"} and htcondor:alert_verdict:held{alert="HTCondorSpoolingFailed"} == 1)
    labels:
      severity: warning
    annotations:
      summary: The schedd could not receive a job's files.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorSpoolingFailed",job=%q,instance=%q` $labels.job
        $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}Spooling
        failed {{ if lt $value 1.5 }}once{{ else }}{{ $value | printf "%.0f" }} times{{ end }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} within an hour, so remote submissions fail.{{ if and $why (ne $why "spooling_failed") }} Cause:
        {{ if eq $why "quota" }}a disk quota was used up{{ else if eq $why "disk_full" }}a disk on the access point is full{{
        else if eq $why "read_only" }}a disk on the access point is read-only{{ else if eq $why "io_error" }}a disk on the
        access point gave an input/output error{{ else if eq $why "stale_mount" }}a network file system on the access point
        is stale or gone{{ else if eq $why "too_many_files" }}the access point has too many open files{{ else if eq $why "out_of_memory"
        }}the access point ran out of memory{{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1"
        | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Read the SchedLog
        lines just before the failure. Start with `grep -h -B3 ''failed to transfer files for job'' "$(condor_config_val SCHEDD_LOG)"
        | tail -n 20`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorSpoolingFailed#{{
        end }}/runbooks/HTCondorSpoolingFailed'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/spooling_failed{{
        with printf `alert="HTCondorSpoolingFailed",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}?at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorStartersDying
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorStartersDying"} and htcondor:alert_verdict:held{alert="HTCondorStartersDying"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Starters on an execute node keep dying.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorStartersDying",job=%q,instance=%q` $labels.job
        $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}{{ $why = or (. | first | label "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value
        | printf "%.0f" }} starters on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} died within an hour.{{ if and $why
        (ne $why "starter_death") }} Cause: {{ if eq $why "accounting_corrupt" }}the negotiator''s record of usage is damaged{{
        else if eq $why "bad_config" }}a daemon cannot use one of its settings{{ else if eq $why "disk_full" }}HTCondor ran
        out of disk space{{ else if eq $why "host_credential" }}a daemon cannot load its own key or certificate{{ else if
        eq $why "job_queue_corrupt" }}the job queue log is damaged{{ else if eq $why "keyring_quota" }}the kernel''s quota
        of keys is used up{{ else if eq $why "no_free_ports" }}a daemon finds no free port{{ else if eq $why "out_of_resources"
        }}a daemon ran out of file descriptors, processes or memory{{ else if eq $why "procd" }}a daemon lost contact with
        the procd{{ else if eq $why "scratch_dir" }}an execute node cannot make its jobs'' scratch folders{{ else if eq $why
        "start_failed" }}the master cannot start a daemon{{ else if eq $why "EXCEPT" }}it stopped at a fatal error, which
        the last ERROR line of its log names{{ else if eq $why "DPRINTF_ERROR" }}it could not write its log{{ else if eq $why
        "NOT_RESPONDING" }}it hung, and the master killed it{{ else if eq $why "SIGKILL" }}it was killed outright, most often
        for lack of memory{{ else if eq $why "SIGSEGV" }}an invalid memory access (SIGSEGV){{ else if eq $why "ACCESS_VIOLATION"
        }}an invalid memory access{{ else if eq $why "SIGABRT" }}it aborted itself (SIGABRT){{ else }}{{ $why | reReplaceAll
        "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host
        at fault is {{ $about }}.{{ end }} Take the node out with `condor_off -peaceful -startd -name {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}`, and read its StarterLogs.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorStartersDying#{{
        end }}/runbooks/HTCondorStartersDying'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/starter_death{{
        with printf `alert="HTCondorStartersDying",job=%q,instance=%q` $labels.job $labels.instance | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}?at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorTransferBytesDiscarded
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorTransferBytesDiscarded"} and htcondor:alert_verdict:held{alert="HTCondorTransferBytesDiscarded"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Transferred files are being thrown away.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorTransferBytesDiscarded",job=%q,instance=%q,daemon=%q,fault=%q`
        $labels.job $labels.instance $labels.daemon $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}The {{ $labels.daemon }} on {{ reReplaceAll ":[0-9]+$"
        "" $labels.instance }} received {{ $value | humanize }}B within an hour that it could not write.{{ if and $why (ne
        $why "bytes_discarded") }} Cause: {{ if eq $why "spool_write" }}the shadow could not write to the job''s spool folder{{
        else if eq $why "quota" }}a disk quota was used up{{ else if eq $why "output_path" }}an output file could not be written
        on the access point{{ else if eq $why "scratch_write" }}an input file could not be written to the node''s scratch
        folder{{ else if eq $why "disk_full" }}a disk is full{{ else if eq $why "read_only" }}a disk is read-only{{ else if
        eq $why "io_error" }}a disk gave an input/output error{{ else if eq $why "stale_mount" }}a network file system is
        stale or gone{{ else if eq $why "too_many_files" }}a host has too many open files{{ else if eq $why "out_of_memory"
        }}a host ran out of memory{{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll
        "_" " " }}{{ end }}.{{ end }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Find the folder there with
        `grep -h ''get_file(): Failed to open'' "$(condor_config_val LOG)"/S*Log* | tail`, and make it writable.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorTransferBytesDiscarded#{{
        end }}/runbooks/HTCondorTransferBytesDiscarded'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bytes_discarded?daemon={{
        $labels.daemon | urlquery }}&fault={{ $labels.fault | urlquery }}{{ with printf `alert="HTCondorTransferBytesDiscarded",job=%q,instance=%q,daemon=%q,fault=%q`
        $labels.job $labels.instance $labels.daemon $labels.fault | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorTransfersSlow
    expr: |
      max without (alert) (htcondor:alert_measure:held{alert="HTCondorTransfersSlow"} and htcondor:alert_verdict:held{alert="HTCondorTransfersSlow"} == 1)
    labels:
      severity: warning
    annotations:
      summary: Jobs hold slots while their input or output moves slowly.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorTransfersSlow",job=%q,instance=%q,endpoint=%q`
        $labels.job $labels.instance $labels.endpoint | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}Jobs of {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }} spent {{ $value | humanizeDuration | reReplaceAll " 0[hms]" "" }} of slot time within an hour waiting for slow
        file transfers.{{ if and $why (ne $why "slow_transfer") }} Cause: {{ $why | reReplaceAll "^exit_([0-9]+)$" "the job
        exited with code $1" | reReplaceAll "_" " " }}.{{ end }} See there which jobs wait, and for what, with `condor_q -all
        -run -af:j TransferringInput TransferringOutput TransferInput`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorTransfersSlow#{{
        end }}/runbooks/HTCondorTransfersSlow'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/slow_transfer?endpoint={{
        $labels.endpoint | urlquery }}{{ with printf `alert="HTCondorTransfersSlow",job=%q,instance=%q,endpoint=%q` $labels.job
        $labels.instance $labels.endpoint | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: htcondor:user_jobs_failing:active
    expr: |
      0 * topk without (cause) (1, 1e15 + 0 * htcondor:user_jobs_failing:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorUserJobsFailing"} and htcondor:alert_verdict:held{alert="HTCondorUserJobsFailing"} == 1))
      + ignoring (cause) group_left () sum without (alert, cause) (htcondor:alert_measure:held{alert="HTCondorUserJobsFailing"} and htcondor:alert_verdict:held{alert="HTCondorUserJobsFailing"} == 1)
  - alert: HTCondorUserJobsFailing
    expr: |
      htcondor:user_jobs_failing:active
    labels:
      severity: warning
    annotations:
      summary: Many of one user's jobs fail through a mistake of their own.
      description: '{{ $why := $labels.cause }}{{ $about := "" }}{{ with printf `alert="HTCondorUserJobsFailing",job=%q,instance=%q,user=%q`
        $labels.job $labels.instance $labels.user | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or
        on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value | printf "%.0f" }} runs of {{ $labels.user
        }} failed within an hour, from {{ reReplaceAll ":[0-9]+$" "" $labels.instance }}.{{ if and $why (ne $why "user_failures")
        }} Cause: {{ if eq $why "memory_limit" }}the job used more memory than it asked for{{ else if eq $why "disk_limit"
        }}the job used more scratch disk than it asked for{{ else if eq $why "node_out_of_memory" }}the node ran out of memory,
        though the job was within its request{{ else if eq $why "procd_lost" }}the node''s starter lost its procd, the daemon
        that keeps track of a job''s processes{{ else if eq $why "credentials_missing" }}the access point could not read the
        job''s credentials from its own store{{ else if eq $why "container_command" }}the job''s command could not be run
        in its container image{{ else if eq $why "registry_failed" }}the registry of the job''s container image did not answer,
        or limited its pulls{{ else if eq $why "glidein_ended" }}the job runs longer than its glideins last, so it starts
        over each time and cannot finish{{ else if eq $why "several_servers" }}a transfer failed at several servers in turn{{
        else if eq $why "server_full" }}the server had no room for an output file{{ else if eq $why "starter_gave_up" }}the
        starter reported an error after the job had begun{{ else if eq $why "starter_gone" }}the job''s starter was gone when
        the shadow tried to reconnect, though the node answered{{ else if eq $why "link_lost" }}the connection between the
        shadow and the job''s starter broke{{ else if eq $why "no_way_back" }}the starter could not connect to the access
        point to transfer files{{ else if eq $why "site_wrapper" }}the node could not start the site''s own wrapper around
        the job{{ else if eq $why "macro_undefined" }}the slot has no attribute for a $$() macro in the job{{ else if eq $why
        "grid_helper" }}the helper (GAHP) that talks to the remote site could not be started{{ else if eq $why "grid_refused"
        }}the remote site did not take the job{{ else if eq $why "lease_expired" }}the node did not answer until the job''s
        lease ran out{{ else if eq $why "claim_gone" }}the node no longer knew the job''s claim when the shadow tried to reconnect{{
        else if eq $why "shadow_killed" }}the shadow died of a signal{{ else if eq $why "shadow_broke" }}the shadow could
        not write its log or ran out of memory{{ else if eq $why "starter_cannot_log" }}the starter could not write its log{{
        else if eq $why "no_message" }}an error ended the run and the event log does not say whose{{ else if eq $why "vanished"
        }}the job''s shadow went away and logged no end{{ else if eq $why "claim_refused" }}the node refused the claim{{ else
        if eq $why "not_executed" }}the run ended before the job had got going{{ else if eq $why "removed" }}someone ran condor_rm{{
        else if eq $why "removed_by_policy" }}a removal rule became true{{ else if eq $why "spool_write" }}the shadow could
        not write to the job''s spool folder{{ else if eq $why "quota" }}a disk quota was used up{{ else if eq $why "missing_input"
        }}an input file does not exist on the access point{{ else if eq $why "missing_proxy" }}the job''s proxy file does
        not exist on the access point{{ else if eq $why "unreadable_input" }}an input file cannot be read on the access point{{
        else if eq $why "missing_output" }}the job did not make an output file that it was to send back{{ else if eq $why
        "scratch_emptied" }}the file with the job''s standard output or error was gone from its scratch folder{{ else if eq
        $why "unreadable_output" }}an output file could not be read on the node{{ else if eq $why "output_path" }}an output
        file could not be written on the access point{{ else if eq $why "scratch_write" }}an input file could not be written
        to the node''s scratch folder{{ else if eq $why "transfer_cut_off" }}a file transfer between the access point and
        the node stalled or was cut off{{ else if eq $why "transfer_stalled" }}a transfer of the job''s files had stalled{{
        else if eq $why "input_failed" }}the transfer of input files failed{{ else if eq $why "output_failed" }}the transfer
        of output files failed{{ else if eq $why "plugin_missing" }}the node has no transfer plugin for the URL''s scheme{{
        else if eq $why "plugin_broken" }}the node''s transfer plugin could not be run{{ else if eq $why "plugin_no_result"
        }}the transfer plugin ended without writing its result{{ else if eq $why "plugin_failed" }}a transfer plugin failed{{
        else if eq $why "dns" }}the server''s name could not be resolved{{ else if eq $why "refused" }}the server refused
        the connection{{ else if eq $why "unreachable" }}there was no route to the server{{ else if eq $why "timeout" }}a
        transfer plugin stalled until it timed out{{ else if eq $why "tls" }}the server''s certificate was not accepted{{
        else if eq $why "cut_short" }}the server broke a transfer off{{ else if eq $why "url_denied" }}access to a URL was
        denied{{ else if eq $why "url_exists" }}there is already a file at an output''s URL, and the server does not overwrite
        it{{ else if eq $why "url_missing" }}there is no file at a URL{{ else if eq $why "exit_126" }}a command was found
        but could not be run{{ else if eq $why "exit_127" }}a command or a shared library was not found{{ else if eq $why
        "SIGKILL" }}something killed the job outright, most often for lack of memory{{ else if eq $why "SIGILL" }}the job
        used an instruction that the node''s processor lacks{{ else if eq $why "SIGSEGV" }}the job made an invalid memory
        access{{ else if eq $why "SIGBUS" }}a file that the job had mapped went away or could not be read{{ else if eq $why
        "SIGABRT" }}the job aborted itself{{ else if eq $why "SIGFPE" }}the job made an arithmetic error, such as a division
        by zero{{ else if eq $why "SIGTERM" }}something asked the job to stop{{ else if eq $why "SIGXCPU" }}the job used up
        its limit of processor time{{ else if eq $why "SIGXFSZ" }}the job wrote a file larger than its limit{{ else if eq
        $why "SIGPIPE" }}the job wrote to a pipe that was closed{{ else if eq $why "disk_full" }}the job filled the scratch
        disk of each node that it ran on{{ else if eq $why "read_only" }}a disk on the execute node is read-only{{ else if
        eq $why "io_error" }}a disk on the execute node gave an input/output error{{ else if eq $why "stale_mount" }}a network
        file system on the execute node is stale or gone{{ else if eq $why "too_many_files" }}the execute node has too many
        open files{{ else if eq $why "out_of_memory" }}the execute node ran out of memory{{ else if eq $why "http_401" }}the
        server answered a transfer with HTTP 401 (unauthorized){{ else if eq $why "http_403" }}the server answered a transfer
        with HTTP 403 (forbidden){{ else if eq $why "http_404" }}the server answered a transfer with HTTP 404 (not found){{
        else if eq $why "http_429" }}the server answered a transfer with HTTP 429 (too many requests){{ else if eq $why "http_500"
        }}the server answered a transfer with HTTP 500 (internal error){{ else if eq $why "http_502" }}the server answered
        a transfer with HTTP 502 (bad gateway){{ else if eq $why "http_503" }}the server answered a transfer with HTTP 503
        (service unavailable){{ else if eq $why "http_504" }}the server answered a transfer with HTTP 504 (gateway timeout){{
        else if eq $why "http_507" }}the server answered a transfer with HTTP 507 (out of storage){{ else if eq $why "exit_132"
        }}the job used an instruction that the node''s processor lacks: a shell reports SIGILL in this way{{ else if eq $why
        "exit_134" }}the job aborted itself: a shell reports SIGABRT in this way{{ else if eq $why "exit_137" }}something
        killed the job outright, most often for lack of memory: a shell reports SIGKILL in this way{{ else if eq $why "exit_139"
        }}the job made an invalid memory access: a shell reports SIGSEGV in this way{{ else if eq $why "Unspecified" }}something
        held the job and gave no code{{ else if eq $why "JobPolicy" }}the job''s own hold expression became true{{ else if
        eq $why "CorruptedCredential" }}the job''s proxy has expired or is about to{{ else if eq $why "JobPolicyUndefined"
        }}one of the job''s own policy expressions was UNDEFINED{{ else if eq $why "FailedToCreateProcess" }}the executable
        could not be started{{ else if eq $why "UnableToOpenOutput" }}the job''s output or error file could not be opened{{
        else if eq $why "UnableToOpenInput" }}the job''s standard input could not be opened{{ else if eq $why "UnableToOpenOutputStream"
        }}the streamed output or error could not be written on the access point{{ else if eq $why "UnableToOpenInputStream"
        }}the streamed input could not be read on the access point{{ else if eq $why "InvalidTransferAck" }}the other side
        of a file transfer sent an answer that made no sense{{ else if eq $why "TransferOutputError" }}the transfer of output
        files failed{{ else if eq $why "TransferInputError" }}the transfer of input files failed{{ else if eq $why "IwdError"
        }}the job''s working folder could not be entered{{ else if eq $why "JobShadowMismatch" }}the job was linked with a
        release of HTCondor that the shadow does not support{{ else if eq $why "InvalidTransferGoAhead" }}the other side of
        a file transfer never gave a valid go-ahead{{ else if eq $why "HookPrepareJobFailure" }}the node''s prepare-job hook
        failed{{ else if eq $why "MissedDeferredExecutionTime" }}the job missed the time at which it was to start{{ else if
        eq $why "StartdHeldJob" }}the execute node''s own policy held the job{{ else if eq $why "UnableToInitUserLog" }}the
        job''s event log could not be opened{{ else if eq $why "FailedToAccessUserAccount" }}the access point could not switch
        to the owner''s account{{ else if eq $why "NoCompatibleShadow" }}the access point has no shadow that can run this
        kind of job{{ else if eq $why "InvalidCronSettings" }}the job''s cron schedule is not valid{{ else if eq $why "SystemPolicy"
        }}the pool''s SYSTEM_PERIODIC_HOLD became true{{ else if eq $why "SystemPolicyUndefined" }}one of the pool''s policy
        expressions was UNDEFINED for this job{{ else if eq $why "MaxTransferInputSizeExceeded" }}the job''s input files are
        larger than MAX_TRANSFER_INPUT_MB allows{{ else if eq $why "MaxTransferOutputSizeExceeded" }}the job''s output files
        are larger than MAX_TRANSFER_OUTPUT_MB allows{{ else if eq $why "JobOutOfResources" }}the job used more memory or
        disk than it asked for{{ else if eq $why "InvalidDockerImage" }}the job''s container image could not be pulled or
        started{{ else if eq $why "FailedToCheckpoint" }}the job''s checkpoint failed or could not be sent back{{ else if
        eq $why "PreScriptFailed" }}the job''s PreCmd failed{{ else if eq $why "PostScriptFailed" }}the job''s PostCmd failed{{
        else if eq $why "SingularityTestFailed" }}the Singularity or Apptainer container failed its test before the job{{
        else if eq $why "JobDurationExceeded" }}the job ran into its time limit, allowed_job_duration, which includes transfers{{
        else if eq $why "JobExecuteExceeded" }}the job ran into its time limit, allowed_execute_duration{{ else if eq $why
        "HookShadowPrepareJobFailure" }}the access point''s prepare-job hook failed{{ else if eq $why "CannotSwitchPrimaryGroup"
        }}the job could not run with the primary group that it asked for{{ else if eq $why "JobPolicyVacate" }}the job''s
        own periodic_vacate became true{{ else if eq $why "SystemPolicyVacate" }}the pool''s SYSTEM_PERIODIC_VACATE became
        true{{ else if eq $why "ShadowException" }}the shadow hit a fatal error{{ else if eq $why "JobNotStarted" }}the shadow
        could not get the job started{{ else if eq $why "JobShouldRequeue" }}the job''s own policy sent it back to the queue{{
        else if eq $why "FailedToActivateClaim" }}the node refused or did not answer the request to start a job{{ else if
        eq $why "StarterError" }}the starter failed to set the job up on the node{{ else if eq $why "ReconnectFailed" }}the
        shadow lost the starter and could not reconnect{{ else if eq $why "ClaimDeactivated" }}the claim was deactivated while
        it ran{{ else if eq $why "StartdPreemptExpression" }}the node''s PREEMPT expression became true{{ else if eq $why
        "StartdException" }}the node''s startd hit a fatal error{{ else if eq $why "StartdPreemptingClaimRank" }}the node
        preferred another job, by its RANK{{ else if eq $why "StartdPreemptingClaimUserPrio" }}a user with a better priority
        was given the slot{{ else if eq $why "VMError" }}the node could not manage the virtual machine{{ else if eq $why "ContainerError"
        }}the node''s container runtime failed{{ else if eq $why "ScratchDirError" }}the starter could not make the job''s
        scratch folder{{ else if eq $why "ActivationRefusedBadRequest" }}the node found the job''s description incomplete{{
        else if eq $why "ActivationRefusedNoMatch" }}the slot no longer matched the job when it was to start{{ else if eq
        $why "ActivationRefusedBroken" }}the slot is marked as broken{{ else if eq $why "ActivationRefusedClaimNotFound" }}the
        node did not know the claim{{ else if eq $why "ActivationRefusedUnhealthy" }}the slot is marked as unhealthy{{ else
        }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end
        }}{{ if $about }} The host at fault is {{ $about }}.{{ end }} Tell the user; `condor_history {{ $labels.user | reReplaceAll
        "[^\\w.:@/+-]" "\\$0" }} -limit 5` and `condor_q -hold {{ $labels.user | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}` show
        the jobs.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorUserJobsFailing#{{
        end }}/runbooks/HTCondorUserJobsFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/user_failures?user={{
        $labels.user | urlquery }}{{ with printf `alert="HTCondorUserJobsFailing",job=%q,instance=%q,user=%q` $labels.job
        $labels.instance $labels.user | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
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
