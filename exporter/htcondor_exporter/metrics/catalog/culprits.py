"""Metrics by user, execute host and endpoint."""

from htcondor_exporter.metrics.metric import gauge

HOST_FAILURES = gauge(
    "execute_host_recent_failed_runs",
    "execute_host",
    "Runs in ShadowLog that failed in the last hour or two through no fault of the user, on the worst hosts. Opt-in.",
)
HOST_RUNS = gauge(
    "execute_host_recent_runs",
    "execute_host",
    "All runs in ShadowLog that ended on those hosts in that time.",
)
