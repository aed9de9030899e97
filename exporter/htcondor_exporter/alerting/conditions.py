"""The conditions that are more than a signal and a threshold, by the name of their alert."""

from htcondor_exporter.alerting.condition import Condition, one_of
from htcondor_exporter.alerting.promql import increase, total
from htcondor_exporter.alerting.records import DOWN, LOST_NODE, RANK, RUNS, SKEW, VITAL

_HEARTBEAT = "htcondor_master_heartbeat_timestamp_seconds"
_LOOP = "htcondor:daemon_crash_loop:crashes"
_SCHEDD = "schedd|shadow"
_SHARE_OF_RUNS = "It fires at {threshold} in the last hour, if that is {share} or more of all runs."


def _hour(counter: str, matchers: str = "") -> str:
    return increase(counter) + (f"{{{matchers}}}" if matchers else "")


def _count_and_share(count: str, whole: str = RUNS) -> str:
    """The count keeps a small pool quiet, and the share a large one."""
    return f"{count} >= $threshold\nunless {count}\n  < $share * {whole}"


def _of_runs(counter: str, matchers: str, text: str) -> Condition:
    return Condition(_count_and_share(total(_hour(counter, matchers))), text, _SHARE_OF_RUNS, about=_SCHEDD)


_DAEMONS = {
    "DaemonCrashLooping": Condition(
        f"""
        {_LOOP} * ignoring (exception) group_left (exception)
          (topk without (exception) (1, htcondor_daemon_crash_cause_timestamp_seconds) > bool 0)
        or ignoring (exception) {_LOOP}""",
        "{daemon} on {instance} has crashed {count} times in a row, of {exception}.",
        "It fires at {threshold} crashes in a row, and lasts until the daemon stays up for 5 minutes or is stopped.",
        ("daemon", "exception"),
        step="Its last error or stack is on the status page, and in `htcondor-exporter explain`.",
    ),
    "DaemonDown": Condition(
        'htcondor_daemon_up{daemon!="master"} == 0 and htcondor_daemon_expected_up == 1',
        "{daemon} on {instance} is down, and nobody stopped it.",
        "It fires after {duration}.",
        ("daemon",),
        "${threshold}s",
    ),
    "MasterDied": Condition(
        'htcondor_daemon_up{daemon="master"} == 0 and htcondor_daemon_expected_up == 1',
        "The master on {instance} has died, and has not been started again.",
        wait="2m",
    ),
    "DaemonFrozen": Condition(
        "htcondor_daemon_unresponsive == 1",
        "{daemon} on {instance} is running, but does not respond.",
        labels=("daemon",),
        wait="15s",
    ),
    # A heartbeat that is old but moves is a wrong clock. One that has only just been seen cannot be judged yet.
    "MasterSilent": Condition(
        f"""
        time() - {_HEARTBEAT} > $threshold
        and changes({_HEARTBEAT}[3m]) == 0
        and last_over_time({_HEARTBEAT}[1m] offset 150s)
        and on ($host) htcondor_daemon_up{{daemon="master"}} == 1""",
        "MasterLog on {instance} has not been touched for {duration}.",
        "It fires after {duration}. A wrong clock does not fire it.",
        wait="1m",
    ),
    "NegotiationStalled": Condition(
        """
        time() - htcondor_daemon_start_timestamp_seconds{daemon="negotiator"} > $threshold
        and htcondor_daemon_up == 1
        and on ($host) htcondor_negotiator_cycles_total
        unless on ($host) (
          time() - htcondor_negotiator_last_cycle_timestamp_seconds < $threshold
          or time() - htcondor_negotiator_last_cycle_timestamp_seconds
            < 3 * htcondor_negotiator_last_cycle_duration_seconds
          or changes(htcondor_negotiator_last_cycle_timestamp_seconds[${threshold}s]) > 0
          or htcondor_exporter_unreadable_files{log=~"negotiator|folder"} > 0
          or abs(htcondor_exporter_log_clock_offset_seconds) > 600
        )""",
        "The negotiator on {instance} finishes no cycle, so no new jobs are matched.",
        "It fires when no cycle has finished for {duration}, nor for three times the length of the last.",
        ("daemon",),
        "5m",
    ),
    "DaemonCrashed": Condition(
        f"{_hour('daemon_crashes')} >= $threshold",
        "{daemon} on {instance} died of {exception} in the last hour.",
        "It fires at {threshold} in the last hour.",
        ("daemon", "exception"),
    ),
    "RepeatedFatalErrors": Condition(
        f"{_hour('fatal_errors')} >= $threshold",
        "{daemon} on {instance} hit a fatal error in {file} at line {line}, {count} times in the last hour.",
        "It fires at {threshold} from one line of source in the last hour.",
        ("daemon", "file", "line"),
    ),
    "StartersDying": Condition(
        _count_and_share(total(_hour("starter_exits", 'status=~"4|44|signal"')), total(_hour("starter_exits"))),
        "{count} starters on {instance} died in the last hour.",
        "It fires at {threshold} in the last hour, if that is {share} or more of all starters that ended.",
        about="starter",
    ),
    "SlotsStuckClaimedIdle": Condition(
        f"""
        htcondor_slot_oldest_claimed_idle_seconds > $threshold
        or time() - htcondor_slot_oldest_claimed_idle_timestamp_seconds > $threshold
          unless on ($host) abs({SKEW}) > 180""",
        "A slot on {instance} has been Claimed/Idle for {duration}.",
        "It fires after {duration}.",
        wait="2m",
        about="startd|starter",
    ),
    "AuthenticationFailures": Condition(
        total(_hour("log_errors", 'kind=~"authentication|permission_denied"'), "daemon") + " >= $threshold",
        "{daemon} on {instance} logged {count} failed authentications or denied requests in the last hour.",
        "It fires at {threshold} in the last hour.",
        ("daemon",),
        "10m",
    ),
    "DiskFull": Condition(
        _hour("log_errors", 'kind="disk_full"') + " >= $threshold",
        "{daemon} on {instance} could not write for lack of space, {count} times in the last hour.",
        "It fires at {threshold} in the last hour.",
        ("daemon", "kind"),
    ),
    "CollectorUnreachable": Condition(
        'max without (daemon, kind) (htcondor_log_error_streak_seconds{kind="collector_unreachable"}) >= $threshold',
        "{instance} has not reached its collector for {duration}.",
        "It fires after {duration}, which a planned restart of the central manager does not take.",
    ),
    "GridResourceDown": Condition(
        "time() - htcondor_grid_resource_down_timestamp_seconds > $threshold",
        "{resource} has been down for {duration}, as seen from {instance}.",
        "It fires after {duration}.",
        ("resource",),
        about="gridmanager",
    ),
}

# Planned work is left out, except by an exporter that is too old to tell it apart.
_LOST = f"({_hour('job_unplanned_lost_seconds')} or {total(_hour('job_lost_seconds'))})"
_WITHOUT_OUTPUT = f"({_hour('job_unplanned_evictions_without_output')} or {_hour('job_evictions_without_output')})"
_SITE_HOLDS = total(_hour("job_holds", 'fault="site"'))
_JOBS = {
    "SiteFaultHolds": Condition(
        _hour("job_holds", 'fault="site"') + " >= $threshold",
        "{count} holds on {instance} in the last hour were {reason} (code {code}, subcode {subcode}).",
        "It fires at {threshold} of one code in the last hour.",
        ("code", "subcode", "reason", "fault"),
        about=_SCHEDD,
    ),
    # One bad execute node is a ticket, however many jobs it takes. The wait lets its runs end and be blamed on it.
    "SiteFaultHoldSurge": Condition(
        f"""
        {_SITE_HOLDS} >= $threshold
        unless (
          {_SITE_HOLDS} - max without (execute_host) (
            htcondor_execute_host_recent_holds and ignoring (cause) htcondor_execute_host_recent_blamed_runs
          )
          or {_SITE_HOLDS}
        ) < (clamp_min($share * {RUNS}, $threshold) or $threshold + 0 * {_SITE_HOLDS})""",
        "{count} jobs on {instance} were held for a fault of the site in the last hour.",
        f"{_SHARE_OF_RUNS} Holds on the one execute node that is most to blame are left out.",
        wait="1m",
        about=_SCHEDD,
    ),
    "HoldStorm": _of_runs("job_holds", 'code!="1"', "{count} jobs on {instance} were held in the last hour."),
    "ShadowExceptions": _of_runs(
        "shadow_exits", 'status=~"4|44|signal"', "{count} shadows on {instance} died in the last hour."
    ),
    "JobStartsFailing": _of_runs(
        "shadow_exits", 'status="108"', "{count} jobs on {instance} failed to start in the last hour."
    ),
    "EvictionsLosingOutput": Condition(
        _count_and_share(_WITHOUT_OUTPUT),
        "{count} jobs on {instance} were evicted in the last hour, and no output came back.",
        f"{_SHARE_OF_RUNS} Planned work is left out.",
        about=_SCHEDD,
    ),
    "ReconnectsFailing": _of_runs(
        "job_reconnects", 'outcome="failure"', "{count} reconnects failed on {instance} in the last hour."
    ),
    "TransferBytesDiscarded": Condition(
        _count_and_share(_hour("transfer_consumed_bytes"), total(_hour("transfer_bytes"), "daemon")),
        "{daemon} on {instance} received {bytes} in the last hour that it could not write.",
        "It fires at {bytes} in the last hour, if that is {share} or more of all that was transferred.",
        ("daemon",),
    ),
    "RunTimeLost": Condition(
        _count_and_share(_LOST, f"({_LOST} + {_hour('job_useful_seconds')})"),
        "Runs that ended on {instance} in the last hour lost {duration}.",
        "It fires at {duration} in the last hour, if that is {share} or more of all run time. "
        "Planned work is left out.",
        about=_SCHEDD,
    ),
    "SpoolingFailed": Condition(
        total(_hour("transfer_failures", 'daemon="schedd", direction!="output"'))
        + " >= $threshold\nor "
        + total(_hour("log_errors", 'kind="spooling"'))
        + " >= $threshold",
        "Spooling failed {count} times on {instance} in the last hour, so remote submissions fail.",
        "It fires at {threshold} in the last hour.",
        about="schedd",
    ),
}

_EXPORTER = {
    "ExporterDown": Condition(
        f"""
        $ours == 0 unless on ($host) up == 1
        or {DOWN}
          and on ($host) ({RANK} or {VITAL} or last_over_time(htcondor_exporter_build_info[6h]))""",
        "{instance} does not answer, so nothing is known about HTCondor there.",
        wait="5m",
    ),
    "CentralManagerDown": Condition(
        f"{DOWN} and on ($host) {VITAL} == 3", "The central manager {instance} does not answer.", wait="5m"
    ),
    "AccessPointDown": Condition(
        f"{DOWN} and on ($host) {VITAL} == 2", "The access point {instance} does not answer.", wait="5m"
    ),
    "ClockWrong": Condition(
        f"abs({SKEW}) > $threshold",
        "The clock that stamps the logs of {instance} is about {duration} from Prometheus's.",
        "It fires at {duration}, give or take a minute.",
        wait="5m",
    ),
    "ExporterLogUnreadable": Condition(
        "htcondor_exporter_unreadable_files > 0", "{instance} cannot read its {log} log.", labels=("log",), wait="5m"
    ),
    # A missing log is also an unreadable one. It waits longer than the alerts that can silence it.
    "ExporterBlindSpot": Condition(
        'htcondor_exporter_blind_spots{cause!="missing"} > 0',
        "{instance} has a blind spot (log {log}, cause {cause}).",
        labels=("log", "cause"),
        wait="20m",
    ),
    "ExporterSeesNoLogs": Condition(
        """
        htcondor_exporter_build_info and on ($host) htcondor_exporter_state_writable
        unless on ($host) htcondor_exporter_files > 0""",
        "{instance} sees no log in its folder.",
        labels=("version",),
        wait="15m",
    ),
    "ExporterLogStale": Condition(
        f"""
        time() - htcondor_exporter_last_record_timestamp_seconds{{log=~"schedd|shadow|events"}} > $threshold
        and on ($host) {RUNS} > 0""",
        "Runs ended on {instance} in the last hour, but the newest record in its {log} log is {duration} old.",
        "It fires after {duration}.",
        ("log",),
        "15m",
    ),
    "ExporterBehind": Condition(
        "htcondor_exporter_behind_bytes > $threshold",
        "{instance} is {bytes} behind in its {log} log.",
        "It fires above {bytes}.",
        ("log",),
        "10m",
    ),
    "ExporterUnrecognisedLines": Condition(
        _count_and_share(_hour("exporter_unrecognised_lines"), _hour("exporter_lines")),
        "{instance} recognised almost no line of its {log} log in the last hour.",
        "It fires at {threshold} lines in the last hour, if that is {share} or more of the log's lines.",
        ("log",),
        "15m",
    ),
    "ExporterLogTimeWrong": Condition(
        "abs(htcondor_exporter_log_clock_offset_seconds) > $threshold",
        "New log lines on {instance} are {duration} from the time that they were written.",
        "It fires above {duration}.",
        wait="15m",
    ),
    "ExporterMissedLines": Condition(
        " > 0\nor ".join(
            (
                total(_hour("exporter_gaps")),
                total(_hour("exporter_oversize_lines")),
                total(_hour("exporter_dropped", 'what!="series"')),
                "htcondor_exporter_ignored_files > 0",
            )
        ),
        "Counts from {instance} for the last hour may be short.",
    ),
    "ExporterStateNotSaved": Condition(
        "htcondor_exporter_state_writable == 0",
        "{instance} still serves, but a restart would count again from its last checkpoint.",
        wait="5m",
    ),
    "ExporterStateRebuilt": Condition(
        "time() - htcondor_exporter_state_rebuilt_timestamp_seconds < 3600",
        "{instance} set its state aside and counted the logs on disk again.",
    ),
    "ExporterConfigRejected": Condition(
        "htcondor_exporter_config_last_reload_successful == 0",
        "{instance} runs on its old configuration, and would not start with the new one.",
        wait="5m",
    ),
}

_NODES = f"count by ($pool) (group by ($host) ({RANK} == 1))"
_ORPHANS = f"last_over_time({VITAL}[1d]) unless on ($pool) up unless on (instance) {RANK}"
_FLEET = {
    # It has no wait of its own, so that it reaches Alertmanager before the nodes' tickets are sent.
    "ExecuteNodesDown": Condition(
        f"""
        {one_of(f"group without (instance) ({LOST_NODE})", "by ($pool)")}
        + on ($pool) group_left () (
          count by ($pool) (group by ($host) ({LOST_NODE})) > 1
          >= clamp_max({_NODES}, $threshold)
          >= $share * {_NODES}
        )""",
        "{count} execute nodes of {job} do not answer, or have lost a daemon.",
        "It fires at {threshold} nodes, or all of a smaller pool's, if that is {share} or more of them. Never at one.",
        pooled=True,
        host=False,
    ),
    "PoolHasNoTargets": Condition(
        one_of(f"group without (instance) (\n  {_ORPHANS}\n)", "by ($pool)")
        + f"\nand on ($pool) ({_ORPHANS})$named\nor on () $nothing",
        "Prometheus has no exporter to scrape{{ with $labels.job }} in {{ . }}{{ end }}.",
        wait="10m",
        pooled=True,
        host=False,
    ),
}

# What a node's own logs say of why jobs fail there. These get an execute_host label, from `instance`, so that they
# and the access points' alert about the same node can be one notification.
NODE_SIDE = tuple(
    f"HTCondor{name}"
    for name in ("ScratchFolderFailing", "LogicalVolumesFailing", "SlotBroken", "SingularityFailing", "DockerFailing")
)

CONDITIONS = {f"HTCondor{name}": found for name, found in (_DAEMONS | _JOBS | _EXPORTER | _FLEET).items()}
