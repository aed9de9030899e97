"""The PromQL of what an exporter cannot decide for itself: hosts that are down, the clock, and its own health.

Each is kept by the kind of its fault. It may hold $threshold, $share, $host and $pool, and $self, which is the
record of its own last result.
"""

from htcondor_exporter.alerting.promql import increase, total
from htcondor_exporter.alerting.records import DOWN, HEARTBEAT, LOST_NODE, RANK, RUNS, SKEW, VITAL


def _one_for_each_pool(hosts: str) -> str:
    """0, under the labels of one of the hosts. A firing alert keeps those that it began with."""
    return f"0 * topk by ($pool) (1, 1e15 + 0 * last_over_time($self[5m]) or group without (instance) ({hosts}))"


_UNRECOGNISED = increase("exporter_unrecognised_lines")
_DROPPED = increase("exporter_dropped") + '{what!="series"}'
_NODES = f"count by ($pool) (group by ($host) ({RANK} == 1))"
_ORPHANS = f"last_over_time({VITAL}[1d]) unless on ($pool) up unless on (instance) {RANK}"
# No backfill writes state_writable, so this is an exporter that runs.
_RUNNING = "htcondor_exporter_build_info and on ($host) htcondor_exporter_state_writable"

CONDITIONS = {
    "exporter_down": f"""
        $ours == 0 unless on ($host) up == 1
        or {DOWN}
          and on ($host) ({RANK} or {VITAL} or last_over_time(htcondor_exporter_build_info[6h]))""",
    "central_manager_down": f"{DOWN} and on ($host) {VITAL} == 3",
    "access_point_down": f"{DOWN} and on ($host) {VITAL} == 2",
    "clock_wrong": f"abs({SKEW}) > $threshold",
    "log_unreadable": "htcondor_exporter_unreadable_files > 0",
    # A missing log is also an unreadable one.
    "blind_spot": 'htcondor_exporter_blind_spots{cause!="missing"} > 0',
    "no_logs": f"{_RUNNING}\nunless on ($host) htcondor_exporter_files > 0",
    "exporter_too_old": f"{_RUNNING}\nunless on ($host) htcondor_incidents_open",
    "log_stale": f"""
        time() - htcondor_exporter_last_record_timestamp_seconds{{log=~"schedd|shadow|events"}} > $threshold
        and on ($host) {RUNS} > 0""",
    "exporter_behind": "htcondor_exporter_behind_bytes > $threshold",
    "unrecognised_lines": f"""
        {_UNRECOGNISED} >= $threshold
        unless {_UNRECOGNISED}
          < $share * {increase("exporter_lines")}""",
    "log_time_wrong": "abs(htcondor_exporter_log_clock_offset_seconds) > $threshold",
    "missed_lines": f"""
        {total(increase("exporter_gaps"))} > 0
        or {total(increase("exporter_oversize_lines"))} > 0
        or {total(_DROPPED)} > 0
        or htcondor_exporter_ignored_files > 0""",
    "state_not_saved": "htcondor_exporter_state_writable == 0",
    "state_rebuilt": "time() - htcondor_exporter_state_rebuilt_timestamp_seconds < 3600",
    "config_rejected": "htcondor_exporter_config_last_reload_successful == 0",
    # It has no `for`, so that it reaches Alertmanager before the nodes' tickets are sent.
    "execute_nodes_down": f"""
        {_one_for_each_pool(LOST_NODE)}
        + on ($pool) group_left () (
          count by ($pool) (group by ($host) ({LOST_NODE})) > 1
          >= clamp_max({_NODES}, $threshold)
          >= $share * {_NODES}
        )""",
    "pool_has_no_targets": f"{_one_for_each_pool(_ORPHANS)}\nand on ($pool) ({_ORPHANS})$named\nor on () $nothing",
}

# A wrong clock makes a fresh time look old to the exporter. These verdicts start an alert only if Prometheus agrees.
CLOCK_CHECKS = {
    "master_silent": f"and on ($host) {HEARTBEAT} == {HEARTBEAT} offset 3m",
    "negotiation_stalled": "unless on ($host) changes(htcondor_negotiator_last_cycle_timestamp_seconds[5m]) > 0",
}
