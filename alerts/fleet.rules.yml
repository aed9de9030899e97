# Rules that need the series of a whole pool. With shards, run them only where all the series meet.
# Made by `htcondor-exporter assets`. Do not edit: give it a file with --site, as docs/alerting.md describes.
groups:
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
      description: '{{ $value | printf "%.0f" }} failed runs on {{ $labels.execute_host }} in the last hour, mostly with {{
        $labels.cause }}. Take the node out with `condor_off -peaceful -startd -name {{ $labels.execute_host }}`, which lets
        its running jobs finish, and bring it back with `condor_on -startd -name {{ $labels.execute_host }}`.'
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
      description: '{{ $value | printf "%.0f" }} failed runs because of {{ $labels.endpoint }} in the last hour, mostly with
        {{ $labels.cause }}. Check the server that the endpoint label names, or tell whoever runs it.'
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
