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
      summary: Many of a pool's execute nodes are lost.
      description: '{{ $value | printf "%.0f" }} execute nodes of {{ or $labels.job "any pool" }} do not answer, or have lost
        a daemon. They include {{ range $index, $node := printf "topk(5, group by (instance) (htcondor:lost_node:info{job=%q}))"
        $labels.job | query | sortByLabel "instance" }}{{ if $index }}, {{ end }}{{ $node | label "instance" | reReplaceAll
        ":[0-9]+$" "" }}{{ end }}. Look for what the lost nodes share: power, a switch, a firewall rule, or a configuration
        or package that was just pushed. Start with `condor_status -master`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExecuteNodesDown#{{
        end }}/runbooks/HTCondorExecuteNodesDown'
      status_url: '{{ $externalURL }}/targets'
  - record: job:htcondor_pool_has_no_targets:active
    expr: |
      0 * topk by (job) (1, 1e15 + 0 * last_over_time(job:htcondor_pool_has_no_targets:active[5m]) or group without (instance) (last_over_time(htcondor:vital_host:rank[1d]) unless on (job) up unless on (instance) htcondor:host_role:rank))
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
      description: 'Prometheus has no exporter to scrape in {{ or $labels.job "any pool" }}. Check the scrape configuration
        and its service discovery: the file that `htcondor-exporter targets` writes, or the PodMonitor''s selector.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorPoolHasNoTargets#{{
        end }}/runbooks/HTCondorPoolHasNoTargets'
      status_url: '{{ $externalURL }}/targets'
- name: htcondor-pool-incidents
  interval: 15s
  rules:
  - record: job:htcondor_endpoint_failing:active
    expr: |
      0 * topk by (job, endpoint) (1, 1e15 + 0 * job:htcondor_endpoint_failing:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorEndpointFailing"}))
      + on (job, endpoint) group_left () (
        sum by (job, endpoint) (max by (job, instance, endpoint, cause) (htcondor:alert_measure:held{alert="HTCondorEndpointFailing"}))
        >= min by (job, endpoint) (htcondor:alert_threshold:held{alert="HTCondorEndpointFailing"})
      )
  - alert: HTCondorEndpointFailing
    expr: |
      job:htcondor_endpoint_failing:active
    labels:
      severity: warning
    annotations:
      summary: Transfers to or from one server fail.
      description: '{{ $why := $labels.cause }}{{ $about := "" }}{{ with printf `alert="HTCondorEndpointFailing",job=%q,instance=%q,endpoint=%q`
        $labels.job $labels.instance $labels.endpoint | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value | printf "%.0f" }} runs failed because of
        the server {{ $labels.endpoint }} within an hour.{{ if and $why (ne $why "bad_endpoint") }} Cause: {{ if eq $why "plugin_missing"
        }}the node has no transfer plugin for the URL''s scheme{{ else if eq $why "plugin_broken" }}the node''s transfer plugin
        could not be run{{ else if eq $why "plugin_no_result" }}the transfer plugin ended without writing its result{{ else
        if eq $why "plugin_failed" }}a transfer plugin failed{{ else if eq $why "dns" }}the server''s name could not be resolved{{
        else if eq $why "refused" }}the server refused the connection{{ else if eq $why "unreachable" }}there was no route
        to the server{{ else if eq $why "timeout" }}a transfer plugin stalled until it timed out{{ else if eq $why "tls" }}the
        server''s certificate was not accepted{{ else if eq $why "cut_short" }}the server broke a transfer off{{ else if eq
        $why "url_denied" }}access to a URL was denied{{ else if eq $why "url_exists" }}there is already a file at an output''s
        URL, and the server does not overwrite it{{ else if eq $why "url_missing" }}there is no file at a URL{{ else if eq
        $why "http_401" }}the server answered a transfer with HTTP 401 (unauthorized){{ else if eq $why "http_403" }}the server
        answered a transfer with HTTP 403 (forbidden){{ else if eq $why "http_404" }}the server answered a transfer with HTTP
        404 (not found){{ else if eq $why "http_429" }}the server answered a transfer with HTTP 429 (too many requests){{
        else if eq $why "http_500" }}the server answered a transfer with HTTP 500 (internal error){{ else if eq $why "http_502"
        }}the server answered a transfer with HTTP 502 (bad gateway){{ else if eq $why "http_503" }}the server answered a
        transfer with HTTP 503 (service unavailable){{ else if eq $why "http_504" }}the server answered a transfer with HTTP
        504 (gateway timeout){{ else if eq $why "http_507" }}the server answered a transfer with HTTP 507 (out of storage){{
        else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{ end }}.{{
        end }} Check the server {{ $labels.endpoint }}, or ask whoever runs it to fix it. Start with `htcondor-exporter explain
        "$(condor_config_val LOG)"`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorEndpointFailing#{{
        end }}/runbooks/HTCondorEndpointFailing'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_endpoint?endpoint={{
        $labels.endpoint | urlquery }}{{ with printf `alert="HTCondorEndpointFailing",job=%q,instance=%q,endpoint=%q` $labels.job
        $labels.instance $labels.endpoint | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s} or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))"
        | query }}&at={{ . | first | value | printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance
        | urlquery }}{{ end }}'
  - record: job:htcondor_execute_host_eats_jobs:active
    expr: |
      0 * topk by (job, execute_host) (1, 1e15 + 0 * job:htcondor_execute_host_eats_jobs:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorExecuteHostEatsJobs"}))
      + on (job, execute_host) group_left () (
        sum by (job, execute_host) (max by (job, instance, execute_host, cause) (htcondor:alert_measure:held{alert="HTCondorExecuteHostEatsJobs"}))
        >= min by (job, execute_host) (htcondor:alert_threshold:held{alert="HTCondorExecuteHostEatsJobs"})
      )
  - alert: HTCondorExecuteHostEatsJobs
    expr: |
      job:htcondor_execute_host_eats_jobs:active
    labels:
      severity: warning
    annotations:
      summary: Jobs fail on one execute node that do well on others.
      description: '{{ $why := $labels.cause }}{{ $about := "" }}{{ with printf `alert="HTCondorExecuteHostEatsJobs",job=%q,instance=%q,execute_host=%q`
        $labels.job $labels.instance $labels.execute_host | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $value | printf "%.0f" }} runs failed on {{ $labels.execute_host
        }} within an hour.{{ if and $why (ne $why "bad_node") }} Cause: {{ if eq $why "memory_limit" }}the node ran out of
        memory and killed the jobs of several users together, which HTCondor reports as each going over its own limit{{ else
        if eq $why "disk_limit" }}the job used more scratch disk than it asked for{{ else if eq $why "node_out_of_memory"
        }}the node ran out of memory, though the job was within its request{{ else if eq $why "procd_lost" }}the node''s starter
        lost its procd, the daemon that keeps track of a job''s processes{{ else if eq $why "credentials_missing" }}the access
        point could not read the job''s credentials from its own store{{ else if eq $why "container_command" }}the job''s
        command could not be run in its container image{{ else if eq $why "registry_failed" }}the registry of the job''s container
        image did not answer, or limited its pulls{{ else if eq $why "glidein_ended" }}its glidein came to an end{{ else if
        eq $why "several_servers" }}a transfer failed at several servers in turn{{ else if eq $why "server_full" }}the server
        had no room for an output file{{ else if eq $why "starter_gave_up" }}the starter reported an error after the job had
        begun{{ else if eq $why "starter_gone" }}the job''s starter was gone when the shadow tried to reconnect, though the
        node answered{{ else if eq $why "link_lost" }}the connection between the shadow and the job''s starter broke{{ else
        if eq $why "no_way_back" }}the starter could not connect to the access point to transfer files{{ else if eq $why "site_wrapper"
        }}the node could not start the site''s own wrapper around the job{{ else if eq $why "macro_undefined" }}the slot has
        no attribute for a $$() macro in the job{{ else if eq $why "grid_helper" }}the helper (GAHP) that talks to the remote
        site could not be started{{ else if eq $why "grid_refused" }}the remote site did not take the job{{ else if eq $why
        "lease_expired" }}the node did not answer until the job''s lease ran out{{ else if eq $why "claim_gone" }}the node
        no longer knew the job''s claim when the shadow tried to reconnect{{ else if eq $why "shadow_killed" }}the shadow
        died of a signal{{ else if eq $why "shadow_broke" }}the shadow could not write its log or ran out of memory{{ else
        if eq $why "starter_cannot_log" }}the starter could not write its log{{ else if eq $why "no_message" }}an error ended
        the run and the event log does not say whose{{ else if eq $why "vanished" }}the job''s shadow went away and logged
        no end{{ else if eq $why "claim_refused" }}the node refused the claim{{ else if eq $why "not_executed" }}the run ended
        before the job had got going{{ else if eq $why "removed" }}someone ran condor_rm{{ else if eq $why "removed_by_policy"
        }}a removal rule became true{{ else if eq $why "spool_write" }}the shadow could not write to the job''s spool folder{{
        else if eq $why "quota" }}a disk quota was used up{{ else if eq $why "missing_input" }}an input file does not exist
        on the access point{{ else if eq $why "missing_proxy" }}the job''s proxy file does not exist on the access point{{
        else if eq $why "unreadable_input" }}an input file cannot be read on the access point{{ else if eq $why "missing_output"
        }}jobs on the node did not make the output files that they make elsewhere{{ else if eq $why "scratch_emptied" }}the
        file with the job''s standard output or error was gone from its scratch folder{{ else if eq $why "unreadable_output"
        }}an output file could not be read on the node{{ else if eq $why "output_path" }}an output file could not be written
        on the access point{{ else if eq $why "scratch_write" }}an input file could not be written to the node''s scratch
        folder{{ else if eq $why "transfer_cut_off" }}a file transfer between the access point and the node stalled or was
        cut off{{ else if eq $why "transfer_stalled" }}a transfer of the job''s files had stalled{{ else if eq $why "input_failed"
        }}the transfer of input files failed{{ else if eq $why "output_failed" }}the transfer of output files failed{{ else
        if eq $why "plugin_missing" }}the node has no transfer plugin for the URL''s scheme{{ else if eq $why "plugin_broken"
        }}the node''s transfer plugin could not be run{{ else if eq $why "plugin_no_result" }}the transfer plugin ended without
        writing its result{{ else if eq $why "plugin_failed" }}a transfer plugin failed{{ else if eq $why "dns" }}the server''s
        name could not be resolved{{ else if eq $why "refused" }}the server refused the connection{{ else if eq $why "unreachable"
        }}there was no route to the server{{ else if eq $why "timeout" }}a transfer plugin stalled until it timed out{{ else
        if eq $why "tls" }}the server''s certificate was not accepted{{ else if eq $why "cut_short" }}the server broke a transfer
        off{{ else if eq $why "url_denied" }}access to a URL was denied{{ else if eq $why "url_exists" }}there is already
        a file at an output''s URL, and the server does not overwrite it{{ else if eq $why "url_missing" }}there is no file
        at a URL{{ else if eq $why "exit_126" }}a command was found but could not be run{{ else if eq $why "exit_127" }}a
        command or a shared library was not found{{ else if eq $why "SIGKILL" }}something killed the job outright, most often
        for lack of memory{{ else if eq $why "SIGILL" }}the job used an instruction that the node''s processor lacks{{ else
        if eq $why "SIGSEGV" }}the job made an invalid memory access{{ else if eq $why "SIGBUS" }}a file that the job had
        mapped went away or could not be read{{ else if eq $why "SIGABRT" }}the job aborted itself{{ else if eq $why "SIGFPE"
        }}the job made an arithmetic error, such as a division by zero{{ else if eq $why "SIGTERM" }}something asked the job
        to stop{{ else if eq $why "SIGXCPU" }}the job used up its limit of processor time{{ else if eq $why "SIGXFSZ" }}the
        job wrote a file larger than its limit{{ else if eq $why "SIGPIPE" }}the job wrote to a pipe that was closed{{ else
        if eq $why "disk_full" }}a disk on the execute node is full{{ else if eq $why "read_only" }}a disk on the execute
        node is read-only{{ else if eq $why "io_error" }}a disk on the execute node gave an input/output error{{ else if eq
        $why "stale_mount" }}a network file system on the execute node is stale or gone{{ else if eq $why "too_many_files"
        }}the execute node has too many open files{{ else if eq $why "out_of_memory" }}the execute node ran out of memory{{
        else if eq $why "http_401" }}the server answered a transfer with HTTP 401 (unauthorized){{ else if eq $why "http_403"
        }}the server answered a transfer with HTTP 403 (forbidden){{ else if eq $why "http_404" }}the server answered a transfer
        with HTTP 404 (not found){{ else if eq $why "http_429" }}the server answered a transfer with HTTP 429 (too many requests){{
        else if eq $why "http_500" }}the server answered a transfer with HTTP 500 (internal error){{ else if eq $why "http_502"
        }}the server answered a transfer with HTTP 502 (bad gateway){{ else if eq $why "http_503" }}the server answered a
        transfer with HTTP 503 (service unavailable){{ else if eq $why "http_504" }}the server answered a transfer with HTTP
        504 (gateway timeout){{ else if eq $why "http_507" }}the server answered a transfer with HTTP 507 (out of storage){{
        else if eq $why "exit_132" }}the job used an instruction that the node''s processor lacks: a shell reports SIGILL
        in this way{{ else if eq $why "exit_134" }}the job aborted itself: a shell reports SIGABRT in this way{{ else if eq
        $why "exit_137" }}something killed the job outright, most often for lack of memory: a shell reports SIGKILL in this
        way{{ else if eq $why "exit_139" }}the job made an invalid memory access: a shell reports SIGSEGV in this way{{ else
        if eq $why "Unspecified" }}something held the job and gave no code{{ else if eq $why "JobPolicy" }}the job''s own
        hold expression became true{{ else if eq $why "CorruptedCredential" }}the job''s proxy has expired or is about to{{
        else if eq $why "JobPolicyUndefined" }}one of the job''s own policy expressions was UNDEFINED{{ else if eq $why "FailedToCreateProcess"
        }}the node could not start executables that run elsewhere{{ else if eq $why "UnableToOpenOutput" }}the job''s output
        or error file could not be opened{{ else if eq $why "UnableToOpenInput" }}the job''s standard input could not be opened{{
        else if eq $why "UnableToOpenOutputStream" }}the streamed output or error could not be written on the access point{{
        else if eq $why "UnableToOpenInputStream" }}the streamed input could not be read on the access point{{ else if eq
        $why "InvalidTransferAck" }}the other side of a file transfer sent an answer that made no sense{{ else if eq $why
        "TransferOutputError" }}the transfer of output files failed{{ else if eq $why "TransferInputError" }}the transfer
        of input files failed{{ else if eq $why "IwdError" }}the job''s working folder could not be entered{{ else if eq $why
        "JobShadowMismatch" }}the job was linked with a release of HTCondor that the shadow does not support{{ else if eq
        $why "InvalidTransferGoAhead" }}the other side of a file transfer never gave a valid go-ahead{{ else if eq $why "HookPrepareJobFailure"
        }}the node''s prepare-job hook failed{{ else if eq $why "MissedDeferredExecutionTime" }}the job missed the time at
        which it was to start{{ else if eq $why "StartdHeldJob" }}the execute node''s own policy held the job{{ else if eq
        $why "UnableToInitUserLog" }}the job''s event log could not be opened{{ else if eq $why "FailedToAccessUserAccount"
        }}the access point could not switch to the owner''s account{{ else if eq $why "NoCompatibleShadow" }}the access point
        has no shadow that can run this kind of job{{ else if eq $why "InvalidCronSettings" }}the job''s cron schedule is
        not valid{{ else if eq $why "SystemPolicy" }}the pool''s SYSTEM_PERIODIC_HOLD became true{{ else if eq $why "SystemPolicyUndefined"
        }}one of the pool''s policy expressions was UNDEFINED for this job{{ else if eq $why "MaxTransferInputSizeExceeded"
        }}the job''s input files are larger than MAX_TRANSFER_INPUT_MB allows{{ else if eq $why "MaxTransferOutputSizeExceeded"
        }}the job''s output files are larger than MAX_TRANSFER_OUTPUT_MB allows{{ else if eq $why "JobOutOfResources" }}the
        job used more memory or disk than it asked for{{ else if eq $why "InvalidDockerImage" }}the job''s container image
        could not be pulled or started{{ else if eq $why "FailedToCheckpoint" }}the job''s checkpoint failed or could not
        be sent back{{ else if eq $why "PreScriptFailed" }}the job''s PreCmd failed{{ else if eq $why "PostScriptFailed" }}the
        job''s PostCmd failed{{ else if eq $why "SingularityTestFailed" }}the Singularity or Apptainer container failed its
        test before the job{{ else if eq $why "JobDurationExceeded" }}the job ran into its time limit, allowed_job_duration,
        which includes transfers{{ else if eq $why "JobExecuteExceeded" }}the job ran into its time limit, allowed_execute_duration{{
        else if eq $why "HookShadowPrepareJobFailure" }}the access point''s prepare-job hook failed{{ else if eq $why "CannotSwitchPrimaryGroup"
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
        }} Take the node out with `condor_off -peaceful -startd -name {{ $labels.execute_host | reReplaceAll "[^\\w.:@/+-]"
        "\\$0" }}`, which lets its running jobs finish, and bring it back with `condor_on -startd -name {{ $labels.execute_host
        | reReplaceAll "[^\\w.:@/+-]" "\\$0" }}`.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExecuteHostEatsJobs#{{
        end }}/runbooks/HTCondorExecuteHostEatsJobs'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/bad_node?execute_host={{
        $labels.execute_host | urlquery }}{{ with printf `alert="HTCondorExecuteHostEatsJobs",job=%q,instance=%q,execute_host=%q`
        $labels.job $labels.instance $labels.execute_host | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
  - record: job:htcondor_execute_host_lost:active
    expr: |
      0 * topk by (job, execute_host) (1, 1e15 + 0 * job:htcondor_execute_host_lost:active or max without (alert) (htcondor:alert_measure:held{alert="HTCondorExecuteHostLost"}))
      + on (job, execute_host) group_left () (
        sum by (job, execute_host) (max by (job, instance, execute_host) (htcondor:alert_measure:held{alert="HTCondorExecuteHostLost"}))
        >= min by (job, execute_host) (htcondor:alert_threshold:held{alert="HTCondorExecuteHostLost"})
      )
  - alert: HTCondorExecuteHostLost
    expr: |
      job:htcondor_execute_host_lost:active
    labels:
      severity: warning
    annotations:
      summary: An execute node went away while it ran jobs.
      description: '{{ $why := "" }}{{ $about := "" }}{{ with printf `alert="HTCondorExecuteHostLost",job=%q,instance=%q,execute_host=%q`
        $labels.job $labels.instance $labels.execute_host | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}{{ $why = or (. | first | label
        "why") $why }}{{ $about = . | first | label "about" }}{{ end }}{{ $labels.execute_host }} went away, and {{ $value
        | printf "%.0f" }} running jobs were lost with it.{{ if and $why (ne $why "node_lost") }} Cause: {{ if eq $why "starter_gone"
        }}the job''s starter was gone when the shadow tried to reconnect, though the node answered{{ else if eq $why "link_lost"
        }}the connection between the shadow and the job''s starter broke{{ else if eq $why "lease_expired" }}the node did
        not answer until the job''s lease ran out{{ else if eq $why "claim_gone" }}the node no longer knew the job''s claim
        when the shadow tried to reconnect{{ else if eq $why "ReconnectFailed" }}the shadow lost the starter and could not
        reconnect{{ else }}{{ $why | reReplaceAll "^exit_([0-9]+)$" "the job exited with code $1" | reReplaceAll "_" " " }}{{
        end }}.{{ end }} Check the node with `condor_status -direct {{ $labels.execute_host | reReplaceAll "[^\\w.:@/+-]"
        "\\$0" }}`, and the network to it.'
      runbook_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}
        or on () htcondor:spare_link:info{job=%q} or on () htcondor:spare_link:info{}" $labels.job $labels.instance $labels.job
        $labels.instance $labels.job | query }}{{ . | first | label "url" }}{{ else }}{{ $externalURL }}/alerts?search=HTCondorExecuteHostLost#{{
        end }}/runbooks/HTCondorExecuteHostLost'
      status_url: '{{ with printf "htcondor_exporter_web_info{job=%q,instance=%q} or on () htcondor:guessed_link:info{job=%q,instance=%q}"
        $labels.job $labels.instance $labels.job $labels.instance | query }}{{ . | first | label "url" }}/findings/node_lost?execute_host={{
        $labels.execute_host | urlquery }}{{ with printf `alert="HTCondorExecuteHostLost",job=%q,instance=%q,execute_host=%q`
        $labels.job $labels.instance $labels.execute_host | printf "topk(1, htcondor:alert_began_timestamp_seconds:held{%[1]s}
        or on () last_over_time(htcondor_alert_began_timestamp_seconds{%[1]s}[5m]))" | query }}&at={{ . | first | value |
        printf "%.0f" }}{{ end }}{{ else }}{{ $externalURL }}/targets?search={{ $labels.instance | urlquery }}{{ end }}'
