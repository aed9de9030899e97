# Hosts that do not answer, and the exporter's own health: when it is blind, silence means nothing.
# Made by `htcondor-exporter assets`. Do not edit: give it a file with --site, as docs/alerting.md describes.
groups:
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
  - alert: HTCondorAccessPointDown
    expr: |
      (up == 0 unless on (job, instance) up == 1) and on (job, instance) htcondor:vital_host:rank == 2
    for: 5m
    labels:
      severity: critical
    annotations:
      summary: An access point does not answer.
      description: The access point {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} does not answer. Bring the host back
        before its jobs' leases end; if the host is up, start the exporter. Start with `condor_status -schedd`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorAccessPointDown#{{
        end }}/runbooks/HTCondorAccessPointDown'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/access_point_down{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorCentralManagerDown
    expr: |
      (up == 0 unless on (job, instance) up == 1) and on (job, instance) htcondor:vital_host:rank == 3
    for: 5m
    labels:
      severity: critical
    annotations:
      summary: A central manager does not answer.
      description: The central manager {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} does not answer. If `condor_status
        -collector` fails too, bring the host back; if it answers, start the exporter.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorCentralManagerDown#{{
        end }}/runbooks/HTCondorCentralManagerDown'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/central_manager_down{{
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
      description: The clock on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} is about {{ $value | humanizeDuration |
        reReplaceAll " 0[hms]" "" }} from Prometheus's. Start the host's time service, and check that it reaches its servers.
        Start with `timedatectl`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorClockWrong#{{
        end }}/runbooks/HTCondorClockWrong'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/clock_wrong{{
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
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} is {{ $value | humanize }}B behind in
        its {{ $labels.log }} log. Give the exporter more CPU, lower the debug level, or simplify your own counters' patterns.
        Start with `curl -s http://{{ reReplaceAll ":[0-9]+$" "" $labels.instance | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}:19618/metrics
        | grep ^process_`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterBehind#{{
        end }}/runbooks/HTCondorExporterBehind'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/exporter_behind{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorExporterBlindSpot
    expr: |
      htcondor_exporter_blind_spots{cause!="missing"} > 0
    for: 20m
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: The exporter cannot see all that HTCondor logs.
      description: 'The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} may miss faults (log: {{ $labels.log
        }}).{{ $why := $labels.cause }}{{ if and $why (ne $why "blind_spot") }} Cause: {{ if eq $why "absent" }}the log is
        not there, although its daemon runs{{ else if eq $why "header" }}its lines do not begin with a time in a known form{{
        else if eq $why "config" }}condor_config_val could not say where HTCondor''s logs are{{ else if eq $why "zone" }}the
        logs are written in another time zone than the exporter assumes{{ else if eq $why "pattern" }}one of the site''s own
        patterns was too slow, and is switched off{{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with
        code $1" | reReplaceAll "_" " " }}{{ end }}.{{ end }} Run `htcondor-exporter check`, or open the status page: both
        give the fix.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterBlindSpot#{{
        end }}/runbooks/HTCondorExporterBlindSpot'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/blind_spot{{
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
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} runs on its old configuration, and would
        not start with the new one. See the file and the error with `systemctl status htcondor-exporter`, correct it, and
        run `systemctl reload htcondor-exporter`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterConfigRejected#{{
        end }}/runbooks/HTCondorExporterConfigRejected'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/config_rejected{{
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
      summary: An HTCondor exporter does not answer.
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} does not answer, so nothing is known
        about HTCondor there. If the host is up, `systemctl status htcondor-exporter` there says why the exporter is not.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterDown#{{
        end }}/runbooks/HTCondorExporterDown'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/exporter_down{{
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
      description: Runs ended on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} in the last hour, but the newest record
        in its {{ $labels.log }} log is {{ $value | humanizeDuration | reReplaceAll " 0[hms]" "" }} old. Point `--log-dir`
        or `--event-log` at the file in use, and remove a leftover one.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterLogStale#{{
        end }}/runbooks/HTCondorExporterLogStale'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/log_stale{{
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
      description: The times in new log lines on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} are off by {{ $value |
        humanizeDuration | reReplaceAll " 0[hms]" "" }}. Set `--log-timezone` to HTCondor's zone, or mount `/etc/localtime`
        into the container.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterLogTimeWrong#{{
        end }}/runbooks/HTCondorExporterLogTimeWrong'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/log_time_wrong{{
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
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} cannot read its {{ $labels.log }} log.
        Give the exporter's user read access, or restore the mount. Start with `htcondor-exporter check`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterLogUnreadable#{{
        end }}/runbooks/HTCondorExporterLogUnreadable'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/log_unreadable{{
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
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} missed some log lines, so the last hour's
        counts may be too low. The Exporter health dashboard shows what was missed. Start with `curl -s http://{{ reReplaceAll
        ":[0-9]+$" "" $labels.instance | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}:19618/metrics | grep -E 'exporter_(gaps|oversize|dropped|ignored)'`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterMissedLines#{{
        end }}/runbooks/HTCondorExporterMissedLines'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/missed_lines{{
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
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} sees no log in its folder. Correct `--log-dir`
        or the container's mount.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterSeesNoLogs#{{
        end }}/runbooks/HTCondorExporterSeesNoLogs'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/no_logs{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorExporterStateNotSaved
    expr: |
      htcondor_exporter_state_writable == 0
    for: 5m
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: The exporter cannot save its state.
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} still works, but cannot save its state,
        so a restart could lose incidents and counts. Free space in the state folder, or fix its permissions. Start with `htcondor-exporter
        check`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterStateNotSaved#{{
        end }}/runbooks/HTCondorExporterStateNotSaved'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/state_not_saved{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorExporterTooOld
    expr: |
      htcondor_exporter_build_info and on (job, instance) htcondor_exporter_state_writable
      unless on (job, instance) htcondor_incidents_open
    for: 5m
    keep_firing_for: 3m
    labels:
      severity: warning
    annotations:
      summary: An exporter is too old for these alert rules.
      description: '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }} runs release {{ $labels.version }} of the exporter,
        so no alert about its daemons or jobs can fire. Upgrade the exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance
        }}. Start with `htcondor-exporter --version`.'
      runbook_url: '{{ with "topk(1, htcondor_exporter_web_info and on (job, instance) htcondor_incidents_open)" | query }}{{
        . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterTooOld#{{ end }}/runbooks/HTCondorExporterTooOld'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/{{ else }}{{ $externalURL
        }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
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
      summary: The exporter does not understand the times in a log.
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} recognised almost no line of its {{ $labels.log
        }} log in the last hour. Give HTCondor's DEBUG_TIME_FORMAT as `--time-format`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterUnrecognisedLines#{{
        end }}/runbooks/HTCondorExporterUnrecognisedLines'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/unrecognised_lines{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - alert: HTCondorExporterStateRebuilt
    expr: |
      time() - htcondor_exporter_state_rebuilt_timestamp_seconds < 3600
    keep_firing_for: 3m
    labels:
      severity: info
    annotations:
      summary: The exporter's saved state was corrupt.
      description: The exporter on {{ reReplaceAll ":[0-9]+$" "" $labels.instance }} set its state aside, since that was corrupt,
        and read the logs on disk again. Check the state folder's disk, then delete the file that was set aside. Start with
        `journalctl -u htcondor-exporter | grep corrupt`.
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExporterStateRebuilt#{{
        end }}/runbooks/HTCondorExporterStateRebuilt'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/state_rebuilt{{
        else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
