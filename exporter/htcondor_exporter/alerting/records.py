"""The recording rules. `$host` and `$pool` stand for the labels that tell hosts and pools apart."""

from htcondor_exporter.alerting.promql import increase, own_labels, total
from htcondor_exporter.metrics.catalog import incidents
from htcondor_exporter.metrics.metric import RECENT, Metric

RANK = "htcondor:host_role:rank"  # 3 central manager, 2 access point, 1 only an execute node, 0 not known.
VITAL = "htcondor:vital_host:rank"
LINK = "htcondor_exporter_web_info"
GUESSED_LINK = "htcondor:guessed_link:info"  # For an exporter that is too old to give its address.
SPARE_LINK = "htcondor:spare_link:info"
SKEW = "htcondor:clock_skew:seconds"
LOST_NODE = "htcondor:lost_node:info"
RUNS = "htcondor:runs:increase1h"
# Of an HA pair's two views of one target, one is enough.
DOWN = "(up == 0 unless on ($host) up == 1)"
HEARTBEAT = "htcondor_master_heartbeat_timestamp_seconds"

FAST = {
    # A host keeps its rank for as long as it is down, since the rule reads its own last value.
    # An exporter older than the role metric is ranked by its daemons.
    RANK: f"""
        0 * up + on ($host) group_left () (
          max by ($host) (
            3 * htcondor_host_role_info{{role="central_manager"}}
            or 2 * htcondor_host_role_info{{role="access_point"}}
            or htcondor_host_role_info{{role="execute_node"}}
          )
          or max by ($host) (
            3 + 0 * htcondor_daemon_up{{daemon=~"collector|negotiator"}}
            or 2 + 0 * htcondor_daemon_up{{daemon="schedd"}}
            or 1 + 0 * htcondor_daemon_up{{daemon="startd"}}
          )
          or 0 * group by ($host) (htcondor_exporter_build_info)
          or max by ($host) (last_over_time({RANK}[5m]))
        )""",
    GUESSED_LINK: f"""
        label_replace(
          group without (version) (htcondor_exporter_build_info unless on ($host) {LINK}),
          "url", "http://$$1", "instance", "(.*)"
        )""",
    SPARE_LINK: f"""
        topk by ($pool) (1, ({LINK} or {GUESSED_LINK}) * on ($host) group_left () max by ($host) ({RANK}))""",
    # A live master touches its log every 60 s, so a heartbeat that moves is 30 s old on average.
    SKEW: f"{HEARTBEAT} + 30 - timestamp({HEARTBEAT})\nand changes({HEARTBEAT}[3m]) > 0",
    # Not a rate, since the master's back-off spaces crashes up to an hour apart.
    "htcondor:daemon_crash_loop:crashes": """
        htcondor_daemon_consecutive_crashes >= $crashes unless htcondor_daemon_last_exit_requested == 1""",
}

SLOW = {
    # Few hosts, so they can be remembered across a power cut that also stops Prometheus.
    VITAL: f"""
        {RANK} > 1
        or 0 * (up == 0 unless on ($host) {RANK}) + on ($host) group_left ()
          max by ($host) (last_over_time({VITAL}[2d]))""",
}

# The alerts are those that page for other hosts, and are tickets for an execute node.
POOL = {
    LOST_NODE: f"""
        {RANK} == 1 and on ($host) (
          max by ($host) (max_over_time(up[5m])) == 0
          or ALERTS{{alertname=~"HTCondor(Daemon(CrashLooping|Down|Frozen)|Master(Died|Silent))", alertstate="firing"}}
        )""",
}

_FLEET = {
    "job_daemon:htcondor_daemons_down:count": (
        "sum",
        "daemon",
        "htcondor_daemon_expected_up * (1 - htcondor_daemon_up)",
    ),
    "job_daemon_exception:htcondor_daemon_crashes:increase1h": ("sum", "daemon, exception", increase("daemon_crashes")),
    "job_daemon_version:htcondor_daemons:count": ("count", "daemon, version", "htcondor_daemon_build_info"),
    "job_reason_fault:htcondor_job_holds:increase1h": ("sum", "reason, fault", increase("job_holds")),
    "job_reason:htcondor_shadow_exits:increase1h": ("sum", "reason", increase("shadow_exits")),
    "job_outcome:htcondor_job_lost_seconds:increase1h": ("sum", "outcome", increase("job_lost_seconds")),
    "job:htcondor_job_useful_seconds:increase1h": ("sum", "", increase("job_useful_seconds")),
    "job_state_activity:htcondor_slots:sum": ("sum", "state, activity", "htcondor_slots"),
}


def held(metric: Metric) -> str:
    """The name of the record that has a gauge's value, or its last one while the host does not answer."""
    return f"htcondor:{metric.name.removeprefix('htcondor_')}:held"


def of_incidents() -> dict[str, str]:
    """Nothing is known to have got better while an exporter cannot be scraped, so its verdicts stand."""
    gauges = (
        *(incidents.ALERT_BEGAN, incidents.ALERT_SHARE, incidents.ALERT_THRESHOLD),
        *(incidents.ALERT_MEASURE, incidents.ALERT_VERDICT),
    )
    # The minute's grace gives an alert its link to the host back before it resolves.
    unanswered = "(up == 0 or min_over_time(up[1m]) == 0)"
    return {held(gauge): f"{gauge.name}\nor {held(gauge)} and on ($host) {unanswered}" for gauge in gauges}


def increases(area: str) -> dict[str, str]:
    """What each counter of the daemons, the jobs or the exporter counted in the last hour."""
    found = {increase(name): _increase(name) for name in RECENT if _area(name) == area}
    if area == "jobs":
        found[RUNS] = f"{total(increase('shadow_exits'))}\nor {total(increase('job_runs'))}"
    return found


def fleet() -> dict[str, str]:
    """Sums over a pool. The inner max counts a host once where two replicas' series have been merged."""
    return {
        name: f"{how} by ({_listed('$pool', by)}) (\n  max by ({_listed('$host', *own_labels(expr))}) ({expr})\n)"
        for name, (how, by, expr) in _FLEET.items()
    }


def _increase(counter: str) -> str:
    """The exporter dates each event by its log line, so nothing that happens to the series can make history new.

    An exporter with no role metric is too old for that. Its counter is compared with its own value an hour ago,
    provided that it was then scraped under the same labels: no backfill writes state_writable.
    """
    return f"""
        {RECENT[counter].name}
        or (
          {counter} - (max_over_time({counter}[5m] offset 1h) or 0 * {counter}) >= 0
          and ignoring ({", ".join(own_labels(counter))}) last_over_time(htcondor_exporter_state_writable[5m] offset 1h)
          unless on ($host) htcondor_host_role_info
        )
        or 0 * {counter}"""


def _area(counter: str) -> str:
    name = counter.removeprefix("htcondor_")
    if name.startswith("exporter_"):
        return "exporter"
    return "jobs" if name.startswith(("job_", "shadow_", "transfer_")) else "daemons"


def _listed(*labels: str) -> str:
    return ", ".join(filter(None, labels))
