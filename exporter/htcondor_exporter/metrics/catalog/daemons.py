"""Metrics about HTCondor's daemons and slots."""

from htcondor_exporter.metrics.metric import counter, gauge

ROLE = gauge("host_role_info", "role", "Always 1. Each role of this host: access_point, central_manager, execute_node.")
CRASHES = counter(
    "daemon_crashes", "daemon exception", "Deaths in MasterLog that nobody asked for.", "exception", recent=True
)
RESTARTS = counter(
    "daemon_restarts",
    "daemon exception",
    "Restarts scheduled in MasterLog, by what ended the last process: none after a clean or requested exit.",
    "exception",
    recent=True,
)
UP = gauge("daemon_up", "daemon", "1 from a start to the next exit, from MasterLog.")
EXPECTED_UP = gauge("daemon_expected_up", "daemon", "1 unless the daemon was stopped on purpose, from MasterLog.")
CONSECUTIVE_CRASHES = gauge(
    "daemon_consecutive_crashes", "daemon", "Crashes in MasterLog since the daemon last stayed up for 300 s."
)
LAST_EXIT_REQUESTED = gauge(
    "daemon_last_exit_requested", "daemon", "1 if MasterLog shows a requested stop since the last crash."
)
CRASH_CAUSE = gauge(
    "daemon_crash_cause_timestamp_seconds",
    "daemon exception",
    "Time of the last crash in MasterLog, until recovery. The exception is fixed at the third crash in a "
    "row, so that one crash loop stays one alert.",
)
BACKOFF = gauge("daemon_restart_backoff_seconds", "daemon", "The wait last announced in MasterLog; 0 after recovery.")
STARTED = gauge("daemon_start_timestamp_seconds", "daemon", "Time of the last start, from MasterLog.")
DAEMON_INFO = gauge(
    "daemon_build_info", "daemon version platform", "Always 1. From the last banner in each daemon's log."
)
HEARTBEAT = gauge(
    "master_heartbeat_timestamp_seconds",
    "",
    "When MasterLog was last touched, as a live master does every 60 s.",
)
DAEMON_HEARTBEAT = gauge(
    "daemon_heartbeat_timestamp_seconds",
    "daemon",
    "When the log of a daemon of this host was last touched, as a live daemon does every 60 s.",
)
UNRESPONSIVE = gauge(
    "daemon_unresponsive",
    "daemon",
    "1 while a daemon that is up has stopped touching its log, or its log is silent while calls to it time out.",
)
BAD_SETTING = gauge(
    "daemon_bad_setting_info",
    "daemon setting",
    "Always 1. Each setting that a daemon's log has called invalid since it last read its configuration.",
)
ERROR_STREAK = gauge(
    "log_error_streak_seconds",
    "daemon kind",
    "From the first to the last of a known error that keeps coming. Absent after 11 minutes without it.",
)
GRID_RESOURCE_DOWN = gauge(
    "grid_resource_down_timestamp_seconds",
    "resource",
    "When a grid resource's host was found down, from GridmanagerLog or the event log. Absent once it is up, or "
    "after a day with no news.",
)
FATAL_ERRORS = counter(
    "fatal_errors", "daemon file line", "EXCEPT and ASSERT lines in any daemon's log.", "file line", recent=True
)
LOG_ERRORS = counter(
    "log_errors",
    "daemon kind",
    "Known error messages in any daemon's log; other for any other ERROR line.",
    recent=True,
)
SLOTS = gauge("slots", "state activity", "Slots now in each state, from StartLog.")
CLAIMED_IDLE_SINCE = gauge(
    "slot_oldest_claimed_idle_timestamp_seconds",
    "",
    "When the slot that has been Claimed/Idle longest became so, from StartLog. Absent if none is.",
)
CLAIMED_IDLE_SECONDS = gauge(
    "slot_oldest_claimed_idle_seconds",
    "",
    "How long that slot has been Claimed/Idle, from StartLog; 0 if none is.",
)
STARTER_EXITS = counter("starter_exits", "status", "Starter exits in StartLog: the status, or signal.", recent=True)
CYCLES = counter("negotiator_cycles", "", "Negotiation cycles finished, from NegotiatorLog.")
CYCLE_DURATION = gauge(
    "negotiator_last_cycle_duration_seconds", "", "Length of the last finished cycle, from NegotiatorLog."
)
CYCLE_FINISHED = gauge(
    "negotiator_last_cycle_timestamp_seconds", "", "When the last cycle finished, from NegotiatorLog."
)
