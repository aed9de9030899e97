"""Metrics by user, execute host and endpoint: gauges of the last hour, on the worst few and then the busiest."""

from typing import NamedTuple

from htcondor_exporter.metrics.metric import Metric, gauge


class CulpritMetrics(NamedTuple):
    runs: Metric
    failures: Metric
    holds: Metric
    lost_seconds: Metric
    lost_core_seconds: Metric
    blamed_runs: Metric


def _by(label: str, whose: str, holds: str) -> CulpritMetrics:
    def recent(name: str, text: str, more: str = "") -> Metric:
        return gauge(f"{label}_recent_{name}", f"{label} {more}", text)

    return CulpritMetrics(
        recent("runs", f"Runs {whose} that ended in the last hour, for the worst few and then the busiest."),
        recent("failures", f"Runs {whose} that ended badly in the last hour, whoever is to blame. Not planned work."),
        recent("holds", holds),
        recent("lost_seconds", f"Wall time thrown away in the last hour by runs {whose}."),
        recent("lost_core_seconds", f"Wall time thrown away in the last hour by runs {whose}, times their cores."),
        recent(
            "blamed_runs", f"Failures of the last hour that the {label.replace('_', ' ')} is to blame for.", "cause"
        ),
    )


BY_USER = _by("user", "of the user", "Holds of the user's jobs in the last hour, running or idle.")
BY_HOST = _by("execute_host", "on the host", "Runs on the host that ended in a hold in the last hour.")
BY_ENDPOINT = _by(
    "endpoint",
    "with a failed transfer to or from the endpoint",
    "Holds in the last hour for a failed transfer to or from the endpoint.",
)
HOST_RUNS = BY_HOST.runs
HOST_FAILURES = gauge(
    "execute_host_recent_failed_runs",
    "execute_host",
    "Runs on the host that failed in the last hour through no fault of the user.",
)
ACCESS_POINT_BLAMED = gauge(
    "access_point_recent_blamed_runs", "cause", "Failures of the last hour that this access point is to blame for."
)
SHARED_BLAMED = gauge(
    "shared_recent_blamed_runs", "cause", "Failures of the last hour that hit most users on most nodes at once."
)
