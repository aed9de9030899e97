"""Metrics about jobs and their transfers."""

from htcondor_exporter.metrics.metric import counter, define, gauge

HOLDS = counter(
    "job_holds",
    "code subcode reason fault",
    "Each hold once, from all the logs about jobs. The fault is site, user, policy or unknown.",
    "subcode",
    "code reason",
    recent=True,
)
HOLD_SOURCE = gauge(
    "job_hold_source_info",
    "source",
    "Always 1. The best source of holds: event_log, schedd_and_shadow_logs, schedd_log, shadow_log or epoch_history.",
)
SHADOW_EXITS = counter(
    "shadow_exits", "status reason", "How shadows ended their runs, from ShadowLog and SchedLog.", recent=True
)
RUNS = counter(
    "job_runs",
    "outcome",
    "Job runs: succeeded, failed, hold, eviction, exception, removed, not_started, or unknown if no log has the "
    "exit code.",
    recent=True,
)
EVICTIONS = counter(
    "job_evictions", "reason", "Runs that were stopped and sent back to the queue, by vacate reason.", recent=True
)
EVICTIONS_WITHOUT_OUTPUT = counter(
    "job_evictions_without_output",
    "",
    "Evictions of jobs that ran on transferred files and sent none back.",
    recent=True,
)
UNPLANNED_WITHOUT_OUTPUT = counter(
    "job_unplanned_evictions_without_output",
    "",
    "Those of them that no drain, shutdown or command caused.",
    recent=True,
)
LOST_SECONDS = counter(
    "job_lost_seconds",
    "outcome",
    "Wall time since the start or the last checkpoint of runs that ended in a hold, eviction, exception or removal.",
    recent=True,
)
UNPLANNED_LOST_SECONDS = counter(
    "job_unplanned_lost_seconds", "", "The lost time that no removal, drain, shutdown or command caused.", recent=True
)
USEFUL_SECONDS = counter("job_useful_seconds", "", "Wall time of runs that finished and did not fail.", recent=True)
FAILED_SECONDS = counter(
    "job_failed_seconds", "", "Wall time of runs that ended with an exit code other than 0, or a signal.", recent=True
)
RUN_DURATION = define(
    "histogram",
    "job_run_duration_seconds",
    "outcome",
    "Wall time of runs: finished (succeeded or failed), hold, eviction, exception or removed.",
)
JOB_EVENTS = counter("job_events", "event", "Records in the event log.")
DISCONNECTS = counter("job_disconnects", "", "Times that a shadow set out to reconnect, from ShadowLog.")
RECONNECTS = counter("job_reconnects", "outcome", "Reconnects in ShadowLog: success or failure.", recent=True)
CONSUMED_BYTES = counter(
    "transfer_consumed_bytes",
    "daemon",
    "Bytes received and thrown away in failed transfers, from the daemon's log.",
    recent=True,
)
TRANSFER_FAILURES = counter(
    "transfer_failures",
    "daemon direction errno",
    "Failed transfers in the daemon's log, once each.",
    "errno",
    recent=True,
)
TRANSFER_BYTES = counter("transfer_bytes", "daemon direction", "Bytes transferred, from XferStatsLog.", recent=True)
TRANSFER_SECONDS = counter("transfer_seconds", "daemon direction", "Time spent transferring, from XferStatsLog.")
WAITING = gauge(
    "waiting_jobs",
    "reason",
    "Idle jobs, by why they wait: no_matchmaking, schedd, claims_failing, concurrency_limit, fits_no_slot, "
    "no_free_slot, share or unknown. Only from `serve`.",
)
WAITING_SINCE = gauge(
    "waiting_jobs_since_timestamp_seconds",
    "reason",
    "When the job that has waited longest for this reason became idle. Absent if the logs name none.",
)
