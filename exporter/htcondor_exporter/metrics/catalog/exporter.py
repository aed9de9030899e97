"""Metrics about the exporter itself."""

from htcondor_exporter.metrics.metric import counter, gauge

BUILD_INFO = gauge("exporter_build_info", "version", "Always 1.")
DROPPED = counter(
    "exporter_dropped",
    "what",
    "Things given up at a limit: series (folded into other), runs, joins, records, slots, blocks.",
    recent=True,
)
STATE_WRITABLE = gauge("exporter_state_writable", "", "0 while the checkpoint cannot be written.")
STATE_REBUILT = gauge(
    "exporter_state_rebuilt_timestamp_seconds",
    "",
    "When a corrupt state file was set aside. Absent if none was.",
)
CONFIG_LOADED = gauge(
    "exporter_config_last_reload_successful", "", "0 if the last reload of the configuration was refused."
)
