"""Every metric that the exporter has. docs/metrics.md is generated from this file."""

from typing import Literal, NamedTuple

MAX_SERIES = 200
RUN_BUCKETS = (60, 300, 900, 1800, 3600, 7200, 10800, 14400, 21600, 43200, 86400, 172800)


class Metric(NamedTuple):
    name: str
    kind: Literal["counter", "gauge", "histogram"]
    labels: tuple[str, ...]
    help: str
    # Past the cap on series, these groups of labels become `other`, one group after the other.
    folds: tuple[tuple[str, ...], ...] = ()


CATALOG: list[Metric] = []


def _metric(kind: Literal["counter", "gauge", "histogram"], name: str, labels: str, text: str, *folds: str) -> Metric:
    groups = tuple(tuple(fold.split()) for fold in folds)
    CATALOG.append(Metric(f"htcondor_{name}", kind, tuple(labels.split()), text, groups))
    return CATALOG[-1]


def _counter(name: str, labels: str, text: str, *folds: str) -> Metric:
    return _metric("counter", f"{name}_total", labels, text, *folds)


def _gauge(name: str, labels: str, text: str) -> Metric:
    return _metric("gauge", name, labels, text)


CRASHES = _counter("daemon_crashes", "daemon exception", "Deaths in MasterLog that nobody asked for.", "exception")
RESTARTS = _counter(
    "daemon_restarts",
    "daemon exception",
    "Restarts scheduled in MasterLog, by what ended the last process: none after a clean or requested exit.",
    "exception",
)
UP = _gauge("daemon_up", "daemon", "1 from a start to the next exit, from MasterLog.")
EXPECTED_UP = _gauge("daemon_expected_up", "daemon", "1 unless the daemon was stopped on purpose, from MasterLog.")
CONSECUTIVE_CRASHES = _gauge(
    "daemon_consecutive_crashes", "daemon", "Crashes in MasterLog since the daemon last stayed up for 300 s."
)
LAST_EXIT_REQUESTED = _gauge(
    "daemon_last_exit_requested", "daemon", "1 if MasterLog shows a requested stop since the last crash."
)
CRASH_CAUSE = _gauge(
    "daemon_crash_cause_timestamp_seconds",
    "daemon exception",
    "Time of the last crash in MasterLog, until recovery. The exception is fixed at the third crash in a "
    "row, so that one crash loop stays one alert.",
)
BACKOFF = _gauge("daemon_restart_backoff_seconds", "daemon", "The wait last announced in MasterLog; 0 after recovery.")
STARTED = _gauge("daemon_start_timestamp_seconds", "daemon", "Time of the last start, from MasterLog.")
DAEMON_INFO = _gauge(
    "daemon_build_info", "daemon version platform", "Always 1. From the last banner in each daemon's log."
)
HEARTBEAT = _gauge(
    "master_heartbeat_timestamp_seconds",
    "",
    "When MasterLog was last touched, as a live master does every 60 s.",
)
FATAL_ERRORS = _counter("fatal_errors", "daemon file line", "EXCEPT and ASSERT lines in any daemon's log.", "file line")
LOG_ERRORS = _counter(
    "log_errors", "daemon kind", "Known error messages in any daemon's log; other for any other ERROR line."
)

HOLDS = _counter(
    "job_holds",
    "code subcode reason fault",
    "Each hold once, from the event log, SchedLog and ShadowLog. The fault is site, user, policy or unknown.",
    "subcode",
    "code reason",
)
HOLD_SOURCE = _gauge(
    "job_hold_source_info",
    "source",
    "Always 1. The best source of holds: event_log, schedd_and_shadow_logs, schedd_log or shadow_log.",
)
SHADOW_EXITS = _counter("shadow_exits", "status reason", "One outcome for each job run, from ShadowLog and SchedLog.")
EVICTIONS = _counter(
    "job_evictions",
    "reason",
    "Runs sent back to the queue, from ShadowLog and SchedLog, by vacate reason where one is logged.",
)
EVICTIONS_WITHOUT_OUTPUT = _counter(
    "job_evictions_without_output", "", "Evictions after which ShadowLog shows no output coming back."
)
LOST_SECONDS = _counter(
    "job_lost_seconds",
    "outcome",
    "Wall time in ShadowLog of runs that ended in a hold, an eviction or an exception.",
)
USEFUL_SECONDS = _counter("job_useful_seconds", "", "Wall time in ShadowLog of runs in which the job finished.")
RUN_DURATION = _metric(
    "histogram",
    "job_run_duration_seconds",
    "outcome",
    "Wall time of runs in ShadowLog: finished, hold, eviction or exception.",
)
JOB_EVENTS = _counter("job_events", "event", "Records in the event log.")
DISCONNECTS = _counter("job_disconnects", "", "Times that a shadow set out to reconnect, from ShadowLog.")
RECONNECTS = _counter("job_reconnects", "outcome", "Reconnects in ShadowLog: success or failure.")
HOST_FAILURES = _gauge(
    "execute_host_recent_failed_runs",
    "execute_host",
    "Runs in ShadowLog that failed in the last hour or two through no fault of the user, on the worst hosts. Opt-in.",
)
HOST_RUNS = _gauge(
    "execute_host_recent_runs",
    "execute_host",
    "All runs in ShadowLog that ended on those hosts in that time.",
)

CONSUMED_BYTES = _counter(
    "transfer_consumed_bytes",
    "daemon",
    "Bytes received and thrown away in failed transfers, from the daemon's log.",
)
TRANSFER_FAILURES = _counter(
    "transfer_failures", "daemon direction errno", "Failed transfers in the daemon's log, once each.", "errno"
)
TRANSFER_BYTES = _counter("transfer_bytes", "daemon direction", "Bytes transferred, from XferStatsLog.")
TRANSFER_SECONDS = _counter("transfer_seconds", "daemon direction", "Time spent transferring, from XferStatsLog.")

SLOTS = _gauge("slots", "state activity", "Slots now in each state, from StartLog.")
CLAIMED_IDLE_SINCE = _gauge(
    "slot_oldest_claimed_idle_timestamp_seconds",
    "",
    "When the slot that has been Claimed/Idle longest became so, from StartLog. Absent if none is.",
)
CLAIMED_IDLE_SECONDS = _gauge(
    "slot_oldest_claimed_idle_seconds",
    "",
    "How long that slot has been Claimed/Idle, from StartLog; 0 if none is.",
)
STARTER_EXITS = _counter("starter_exits", "status", "Starter exits in StartLog: the status, or signal.")

CYCLES = _counter("negotiator_cycles", "", "Negotiation cycles finished, from NegotiatorLog.")
CYCLE_DURATION = _gauge(
    "negotiator_last_cycle_duration_seconds", "", "Length of the last finished cycle, from NegotiatorLog."
)
CYCLE_FINISHED = _gauge(
    "negotiator_last_cycle_timestamp_seconds", "", "When the last cycle finished, from NegotiatorLog."
)

BUILD_INFO = _gauge("exporter_build_info", "version", "Always 1.")
LINES = _counter("exporter_lines", "log", "Lines read.")
UNRECOGNISED = _counter(
    "exporter_unrecognised_lines", "log", "Lines with no header or time that the exporter understands."
)
OVERSIZE = _counter("exporter_oversize_lines", "log", "Lines over 512 KiB, of which only the start was read.")
READ_ERRORS = _counter("exporter_read_errors", "log", "Times that a file or the folder became unreadable.")
GAPS = _counter("exporter_gaps", "log", "Generations deleted before they were read to their end.")
DROPPED = _counter(
    "exporter_dropped",
    "what",
    "Things given up at a limit: series (folded into other), runs, joins, slots, blocks.",
)
LAST_RECORD = _gauge("exporter_last_record_timestamp_seconds", "log", "Time in the last record read.")
FILES = _gauge("exporter_files", "log", "Files being followed, rotated ones included.")
IGNORED_FILES = _gauge("exporter_ignored_files", "", "Files not followed because the folder has too many.")
UNREADABLE = _gauge("exporter_unreadable_files", "log", "Files, or folders, that cannot be read now.")
BEHIND = _gauge("exporter_behind_bytes", "log", "Bytes on disk that are still to be read.")
CLOCK_OFFSET = _gauge(
    "exporter_log_clock_offset_seconds",
    "",
    "Time in the last fresh MasterLog, SchedLog or StartLog line minus the time it was written. Far from 0 "
    "if the time zone is wrong.",
)
STATE_WRITABLE = _gauge("exporter_state_writable", "", "0 while the checkpoint cannot be written.")
STATE_REBUILT = _gauge(
    "exporter_state_rebuilt_timestamp_seconds",
    "",
    "When a corrupt state file was set aside. Absent if none was.",
)
CONFIG_LOADED = _gauge(
    "exporter_config_last_reload_successful", "", "0 if the last reload of the configuration was refused."
)
