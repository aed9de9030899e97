"""Metrics about jobs and their transfers."""

from htcondor_exporter.metrics.metric import counter, define, gauge

HOLDS = counter(
    "job_holds",
    "code subcode reason fault",
    "Each hold once, from the event log, SchedLog and ShadowLog. The fault is site, user, policy or unknown.",
    "subcode",
    "code reason",
    recent=True,
)
HOLD_SOURCE = gauge(
    "job_hold_source_info",
    "source",
    "Always 1. The best source of holds: event_log, schedd_and_shadow_logs, schedd_log or shadow_log.",
)
SHADOW_EXITS = counter(
    "shadow_exits", "status reason", "One outcome for each job run, from ShadowLog and SchedLog.", recent=True
)
RUNS = counter(
    "job_runs",
    "outcome",
    "Job runs that ended: succeeded, failed, hold, eviction, exception, removed or not_started.",
    recent=True,
)
EVICTIONS = counter(
    "job_evictions",
    "reason",
    "Runs sent back to the queue, from ShadowLog and SchedLog, by vacate reason where one is logged.",
    recent=True,
)
EVICTIONS_WITHOUT_OUTPUT = counter(
    "job_evictions_without_output", "", "Evictions after which ShadowLog shows no output coming back.", recent=True
)
LOST_SECONDS = counter(
    "job_lost_seconds",
    "outcome",
    "Wall time in ShadowLog of runs that ended in a hold, an eviction or an exception.",
    recent=True,
)
USEFUL_SECONDS = counter(
    "job_useful_seconds", "", "Wall time in ShadowLog of runs in which the job finished.", recent=True
)
RUN_DURATION = define(
    "histogram",
    "job_run_duration_seconds",
    "outcome",
    "Wall time of runs in ShadowLog: finished, hold, eviction or exception.",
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
