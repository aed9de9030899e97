"""The four dashboards."""

import json

from grafana_foundation_sdk.builders import dashboard
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import dashboard as model

from htcondor_exporter.alerting.dashboards import RUNBOOKS as DASHBOARD_RUNBOOK_URL
from tools.panels import (
    DATASOURCE,
    SCOPE,
    bars,
    counted,
    histogram,
    in_range,
    lines,
    listing,
    number,
    per_step,
    series,
    up_and_down,
)

DOWN = f"({series('daemon_up')} == 0 and {series('daemon_expected_up')} == 1)"
LOOPING = f"({series('daemon_consecutive_crashes')} >= 3 unless {series('daemon_last_exit_requested')} == 1)"
UNSCRAPED = f"({series('up', prefix='')} == 0)"


def crashes():
    text = "Deaths in MasterLog that nobody asked for."
    return counted("Crashes", text, "daemon_crashes_total", "daemon, exception", runbook="DaemonCrashed")


def holds():
    text = "Each hold once. Only the site's faults are the operator's to fix."
    return counted("Holds", text, "job_holds_total", "reason, fault", runbook="SiteFaultHolds")


def overview():
    firing = series("ALERTS", 'alertname=~"HTCondor.+", alertstate="firing"', prefix="")
    site_holds = in_range("job_holds_total", 'fault="site"')
    stuck = f"{series('slot_oldest_claimed_idle_seconds')} > 900"
    return [
        number("Crash loops", "Daemons crash-looping now.", f"count{LOOPING}", runbook="DaemonCrashLooping"),
        number("Daemons down", "Down now, and not on purpose.", f"count{DOWN}", runbook="DaemonDown"),
        number("Site-fault holds", "In the time range.", f"sum{site_holds}", runbook="SiteFaultHolds"),
        number("Hosts with stuck slots", "Claimed/Idle for 15 minutes.", f"count({stuck})", alarm="orange"),
        number(
            "Run time lost", "In the time range.", f"sum{in_range('job_lost_seconds_total')}", "dtdurations", "text"
        ),
        number("Exporters down", "Hosts about which nothing is known.", f"count{UNSCRAPED}", runbook="ExporterDown"),
        listing(
            "Firing alerts",
            "What is broken now, and where. A host links to its status page, which has the evidence.",
            f"count by (severity, alertname, instance, daemon, exception) ({firing})",
            "",
            width=14,
            empty="nothing is firing",
        ),
        listing(
            "Hosts with crashes",
            "The 20 worst in the time range.",
            f"topk(20, sum by (instance, daemon, exception) {in_range('daemon_crashes_total')} > 0)",
            "crashes",
            width=10,
        ),
        crashes(),
        holds(),
    ]


def daemons():
    state = f"{series('daemon_up')} * 2 + (1 - {series('daemon_up')}) * (1 - {series('daemon_expected_up')})"
    where = "{{instance}} {{daemon}}"
    return [
        up_and_down(
            "Up and down",
            "The 40 daemons in the worst state; choose hosts to see others.",
            f"bottomk(40, {state})",
            where,
        ),
        crashes(),
        counted(
            "Restarts",
            "Scheduled by the master; none follows a clean exit.",
            "daemon_restarts_total",
            "daemon, exception",
        ),
        lines(
            "Crashes in a row",
            "Three page. Five minutes up reset it.",
            [(f"{series('daemon_consecutive_crashes')} > 0", where)],
            runbook="DaemonCrashLooping",
        ),
        lines(
            "Restart back-off",
            "How long the master waits before the next try.",
            [(f"{series('daemon_restart_backoff_seconds')} > 0", where)],
            "s",
        ),
        listing(
            "Fatal errors",
            "EXCEPT and ASSERT lines in the time range, by their place in HTCondor's source.",
            f"topk(50, sum by (instance, daemon, file, line) {in_range('fatal_errors_total')} > 0)",
            "times",
            runbook="RepeatedFatalErrors",
        ),
        counted(
            "Error messages", "Known errors; other is any other line marked ERROR.", "log_errors_total", "daemon, kind"
        ),
        listing(
            "Versions",
            "Hosts running each version and platform.",
            f"count by (daemon, version, platform) ({series('daemon_build_info')})",
            "hosts",
        ),
        lines(
            "Negotiation",
            "Length of the last cycle, and time since it finished.",
            [
                (series("negotiator_last_cycle_duration_seconds"), "{{instance}} length"),
                (f"time() - {series('negotiator_last_cycle_timestamp_seconds')}", "{{instance}} since"),
            ],
            "s",
            "NegotiationStalled",
        ),
    ]


def jobs():
    lost_runs = in_range("job_run_duration_seconds_bucket", 'outcome!="finished"')
    return [
        holds(),
        listing(
            "Holds by code",
            "In the time range. For codes 6 to 14 the subcode is an errno.",
            f"topk(50, sum by (reason, code, subcode, fault) {in_range('job_holds_total')} > 0)",
            "holds",
            runbook="HoldStorm",
        ),
        counted(
            "Shadow outcomes", "How each run ended.", "shadow_exits_total", "status, reason", runbook="ShadowExceptions"
        ),
        bars(
            "Run time, lost and useful",
            "A run's whole wall time counts in the step in which it ends.",
            [
                (f"sum by (outcome) {per_step('job_lost_seconds_total')} > 0", "lost to {{outcome}}"),
                (f"sum {per_step('job_useful_seconds_total')} > 0", "useful"),
            ],
            "s",
            "RunTimeLost",
        ),
        histogram(
            "Age of runs when lost",
            "Lost runs by length, up to so many seconds. One tall bar means that jobs fail at one age.",
            f"sum by (le) {lost_runs}",
        ),
        bars(
            "Evictions",
            "Runs sent back to the queue, by reason where HTCondor logs one.",
            [(f"sum by (reason) {per_step('job_evictions_total')} > 0", "{{reason}}")],
            runbook="EvictionsLosingOutput",
            width=8,
        ),
        number(
            "No output back",
            "Evictions in the time range after which nothing came back.",
            f"sum{in_range('job_evictions_without_output_total')}",
            alarm="orange",
        ),
        counted(
            "Discarded bytes",
            "Received, then thrown away.",
            "transfer_consumed_bytes_total",
            "daemon",
            unit="bytes",
            runbook="TransferBytesDiscarded",
            width=8,
        ),
        counted(
            "Failed transfers",
            "Once for each transfer, on each side.",
            "transfer_failures_total",
            "daemon, direction, errno",
            runbook="SpoolingFailed",
            width=8,
        ),
        counted(
            "Transferred bytes",
            "From XferStatsLog, on each side.",
            "transfer_bytes_total",
            "daemon, direction",
            unit="bytes",
            width=8,
        ),
        lines(
            "Slots",
            "By state and activity, from StartLog.",
            [(f"sum by (state, activity) ({series('slots')})", "{{state}}/{{activity}}")],
            width=8,
        ),
        lines(
            "Longest Claimed/Idle",
            "The 10 worst hosts.",
            [(f"topk(10, {series('slot_oldest_claimed_idle_seconds')})", "{{instance}}")],
            "s",
            "SlotsStuckClaimedIdle",
            8,
        ),
        counted(
            "Starter exits",
            "Status 4 is a fatal error.",
            "starter_exits_total",
            "status",
            runbook="StartersDying",
            width=8,
        ),
        counted(
            "Reconnects",
            "After a shadow lost its starter.",
            "job_reconnects_total",
            "outcome",
            runbook="ReconnectsFailing",
        ),
        listing(
            "Execute hosts with failures",
            "Failed runs in this hour and the last. Needs --execute-hosts on the submit hosts.",
            f"topk(20, sum by (execute_host) ({series('execute_host_recent_failed_runs')}))",
            "failed runs",
            runbook="ExecuteHostEatsJobs",
        ),
    ]


def exporter():
    missed = [
        (f"sum by (log) {per_step(f'exporter_{name}_total')} > 0", f"{{{{log}}}} {name.replace('_', ' ')}")
        for name in ("gaps", "oversize_lines", "read_errors", "unrecognised_lines")
    ]
    missed.append((f"sum by (what) {per_step('exporter_dropped_total')} > 0", "dropped {{what}}"))
    return [
        number("Exporters down", "Not answering scrapes.", f"count{UNSCRAPED}", runbook="ExporterDown", width=6),
        number(
            "Unreadable files",
            "Or folders.",
            f"sum({series('exporter_unreadable_files')})",
            runbook="ExporterLogUnreadable",
            width=6,
        ),
        number(
            "State not saved",
            "Exporters that cannot write their checkpoint.",
            f"count({series('exporter_state_writable')} == 0)",
            runbook="ExporterStateNotSaved",
            width=6,
        ),
        number(
            "Wrong time zone",
            "Exporters whose logs are over 10 minutes from the clock.",
            f"count(abs({series('exporter_log_clock_offset_seconds')}) > 600)",
            runbook="ExporterLogTimeWrong",
            width=6,
        ),
        counted("Lines read", "By kind of log.", "exporter_lines_total", "log"),
        bars(
            "What was missed",
            "A few unrecognised lines are the rest of long messages.",
            missed,
            runbook="ExporterMissedLines",
        ),
        lines(
            "Bytes behind",
            "The worst host for each log.",
            [(f"max by (log) ({series('exporter_behind_bytes')})", "{{log}}")],
            "bytes",
            "ExporterBehind",
        ),
        lines(
            "Age of the last record",
            "The worst host for each log. A healthy MasterLog is quiet.",
            [(f"max by (log) (time() - {series('exporter_last_record_timestamp_seconds')})", "{{log}}")],
            "s",
            "ExporterLogStale",
        ),
        listing(
            "Source of holds",
            "Only the event log has every hold's code.",
            f"count by (instance, source) ({series('job_hold_source_info')})",
            "",
        ),
        listing(
            "Exporter versions", "Hosts running each.", f"count by (version) ({series('exporter_build_info')})", "hosts"
        ),
    ]


def _variable(name, label, query):
    variable = dashboard.QueryVariable(name).label(label).datasource(DATASOURCE).query(query).definition(query)
    return variable.refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED).sort(model.VariableSort.ALPHABETICAL_ASC)


def _dashboard(uid, title, panels):
    board = dashboard.Dashboard(f"HTCondor / {title}").uid(uid).tags(["htcondor"]).readonly().timezone("browser")
    board.time("now-24h", "now").refresh("1m").tooltip(model.DashboardCursorSync.CROSSHAIR)
    board.with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
    everything = model.VariableOption(text="All", value="$__all")
    for name, matcher in (("job", ""), ("instance", '{job=~"$job"}')):
        variable = _variable(name, name.title(), f"label_values(htcondor_exporter_build_info{matcher}, {name})")
        board.with_variable(variable.multi(True).include_all(True).all_value(".+").current(everything))
    # Any exporter serves the runbooks.
    anyone = _variable("exporter", "Runbook host", f"label_values(htcondor_exporter_build_info{{{SCOPE}}}, instance)")
    board.with_variable(anyone.hide(model.VariableHide.HIDE_VARIABLE))
    others = dashboard.DashboardLink("HTCondor").type(model.DashboardLinkType.DASHBOARDS).tags(["htcondor"])
    board.link(others.include_vars(True).keep_time(True))
    board.link(dashboard.DashboardLink("Runbooks").url(DASHBOARD_RUNBOOK_URL).icon("doc").target_blank(True))
    marks = dashboard.AnnotationQuery().name("Crashes").datasource(DATASOURCE).enable(True).icon_color("red")
    marks.expr(f"sum by (instance, daemon, exception) {per_step('daemon_crashes_total')} > 0").step("1m")
    board.annotation(marks.title_format("{{daemon}} crashed").text_format("{{exception}} on {{instance}}"))
    for index, panel in enumerate(panels, 1):
        board.with_panel(panel.id(index))
    # The SDK's default placement would tuck the links and the annotation switch away in a menu.
    plain = json.loads(
        JSONEncoder().encode(board.build()), object_hook=lambda o: {k: v for k, v in o.items() if v != "inControlsMenu"}
    )
    return json.dumps(plain, indent=2, sort_keys=True) + "\n"


def build():
    boards = (
        ("overview", "Pool overview", overview),
        ("daemons", "Daemons", daemons),
        ("jobs", "Jobs and transfers", jobs),
        ("exporter", "Exporter health", exporter),
    )
    return {f"htcondor-{name}.json": _dashboard(f"htcondor-{name}", title, make()) for name, title, make in boards}
