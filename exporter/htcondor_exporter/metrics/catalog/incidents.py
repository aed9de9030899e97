"""The metrics of the incidents that are open. The alerts and the pool's page are made from these."""

from htcondor_exporter.metrics.metric import gauge

OPEN_INCIDENTS = gauge("incidents_open", "severity", "Open incidents that follow from no other.")
_WHOSE = "kind severity fault"
_SUBJECT = "It also has daemon, execute_host, endpoint, user and why, where the incident does."
INCIDENT_BEGAN = gauge(
    "incident_began_timestamp_seconds",
    _WHOSE,
    f"When each of the worst 50 open incidents began. `fault` is site, user, policy or unknown. {_SUBJECT}",
    more_labels=True,
)
INCIDENT_JOBS = gauge("incident_jobs", _WHOSE, f"The jobs that it has hit. {_SUBJECT}", more_labels=True)
INCIDENT_LOST = gauge("incident_lost_core_seconds", _WHOSE, f"What it has cost. {_SUBJECT}", more_labels=True)

_OF_ALERT = "It also has that alert's labels."
ALERT_VERDICT = gauge(
    "alert_verdict",
    "alert",
    f"1 if an open incident has reached this alert's threshold and share, and 0 if not yet. {_OF_ALERT}",
    more_labels=True,
)
ALERT_MEASURE = gauge(
    "alert_measure",
    "alert",
    f"What is compared with the threshold: the open incident's busiest hour, or how long it has lasted. {_OF_ALERT}",
    more_labels=True,
)
ALERT_THRESHOLD = gauge("alert_threshold", "alert", f"This exporter's threshold. {_OF_ALERT}", more_labels=True)
ALERT_SHARE = gauge(
    "alert_share_ratio",
    "alert",
    f"The measure's share of all runs, run time or bytes, for an alert that needs a share. {_OF_ALERT}",
    more_labels=True,
)
ALERT_BEGAN = gauge(
    "alert_began_timestamp_seconds",
    "alert",
    f"When that incident began. {_OF_ALERT} Where they are known, `why` is its cause and `about` the host at fault.",
    more_labels=True,
)
