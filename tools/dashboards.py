"""The dashboards."""

import json

from grafana_foundation_sdk.builders import dashboard
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import dashboard as model

from htcondor_exporter.alerting.dashboards import RUNBOOKS
from htcondor_exporter.faults.catalogue import FAULTS
from tools.panels import DATASOURCE, bars, by_host, counted, grid, histogram, lines, listing, number, timeline
from tools.queries import UNSCRAPED, addresses, in_range, linked, once, per_step, series, steady


def limit(alert):
    return next(f"{f.threshold:g}" for f in FAULTS.values() if f.alert and f.alert.name == f"HTCondor{alert}")


DOWN = f"({once('daemon_up')} == 0 and {once('daemon_expected_up')} == 1)"
LOOPING = (
    f"({once('daemon_consecutive_crashes')} >= {limit('DaemonCrashLooping')}"
    f" unless {once('daemon_last_exit_requested')} == 1)"
)


def crashes():
    text = "Deaths in MasterLog that nobody asked for."
    return counted("Crashes", text, "daemon_crashes_total", "daemon, exception", runbook="DaemonCrashed")


def holds():
    text = "Each hold once. Only the site's faults are the operator's to fix."
    return counted("Holds", text, "job_holds_total", "reason, fault", runbook="SiteFaultHolds")


def incidents():
    subject = "kind, daemon, execute_host, endpoint"

    def now(name):
        return linked(f"max by (job, instance, severity, fault, {subject}, user, why) ({series(f'incident_{name}')})")

    def seen(severity, window):
        began = series("incident_began_timestamp_seconds", f'severity=~"{severity}", fault!="user"')
        return f"group by (job, {subject}) (last_over_time({began}{window}))"

    began = now("began_timestamp_seconds")
    state = f"({seen('critical', '[$__rate_interval]')} or 0 * {seen('warning', '[$__rate_interval]')})"
    ever = f"2 * {seen('critical', '[$__range] @ end()')} or {seen('warning', '[$__range] @ end()')}"
    return [
        grid(
            "Open incidents",
            "Newest first, and empty if there is none. A kind links to its evidence on the host that saw it.",
            [
                ("since", f"1000 * {began}", "dateTimeFromNow"),
                ("jobs", now("jobs"), "locale"),
                ("lost core-hours", f"{now('lost_core_seconds')} / 3600", "short"),
                ("at", began, "none"),
            ],
            {"kind": "/findings/${__value.raw}?at=${__data.fields.at.numeric}", "instance": "/"},
            width=24,
            hidden=["at"],
        ),
        timeline(
            "Incidents over time",
            "When each was open, for the 40 most serious. Those that many hosts report alike are one row, and users' "
            "own mistakes are left out.",
            steady(40, state, ever),
            "{{kind}} {{daemon}} {{execute_host}} {{endpoint}}",
            (("warning", "orange"), ("critical", "red")),
        ),
    ]


def waiting():
    waited = f"time() - min by (reason) ({series('waiting_jobs_since_timestamp_seconds')})"
    return [
        lines(
            "Jobs that wait",
            "Idle jobs by why they wait. A long queue for no_free_slot, share or unknown is a full pool, and healthy.",
            [(f"sum by (reason) ({once('waiting_jobs')}) > 0", "{{reason}}")],
            runbook="NoMatchmaking",
        ),
        lines("Longest wait", "Of the jobs that are idle now, by why they wait.", [(waited, "{{reason}}")], "s"),
    ]


def overview():
    matchers = 'alertname=~"HTCondor.+", alertstate="firing"'
    # An alert about a whole pool has no instance.
    alerts = f'{series("ALERTS", matchers, prefix="")} or ALERTS{{job=~"$job|", instance="", {matchers}}}'
    named = "daemon, exception, execute_host, user, endpoint, cause"
    firing = f"group by (severity, alertname, job, instance, {named}) ({alerts})"
    site_holds = in_range("job_holds_total", 'fault="site"')
    stuck = f"{once('slot_oldest_claimed_idle_seconds')} > {limit('SlotsStuckClaimedIdle')}"
    return [
        *incidents(),
        number("Crash loops", "Daemons crash-looping now.", f"count{LOOPING}", runbook="DaemonCrashLooping"),
        number("Daemons down", "Down now, and not on purpose.", f"count{DOWN}", runbook="DaemonDown"),
        number("Site-fault holds", "In the time range.", f"sum{site_holds}", runbook="SiteFaultHolds"),
        number(
            "Hosts with stuck slots",
            f"Claimed/Idle for {limit('SlotsStuckClaimedIdle')} s.",
            f"count({stuck})",
            alarm="orange",
        ),
        number(
            "Run time lost", "In the time range.", f"sum{in_range('job_lost_seconds_total')}", "dtdurations", "text"
        ),
        number("Exporters down", "Hosts about which nothing is known.", f"count{UNSCRAPED}", runbook="ExporterDown"),
        grid(
            "Firing alerts",
            "What is broken now, and where; empty if nothing is. A host links to its status page.",
            [("", f"{linked(firing)} or on (job, instance) {firing}", "")],
            {"instance": "/"},
            width=24,
        ),
        *waiting(),
        by_host(
            "Hosts with crashes",
            "The 20 worst in the time range.",
            f"topk(20, {in_range('daemon_crashes_total')} > 0)",
            "crashes",
        ),
        listing(
            "Hosts that do not answer",
            "Empty if all do.",
            f"group by (job, instance) {UNSCRAPED}",
            "",
            runbook="ExporterDown",
        ),
        crashes(),
        holds(),
    ]


def daemons():
    state = f"({once('daemon_up')} * 2 + (1 - {once('daemon_up')}) * (1 - {once('daemon_expected_up')}))"
    wanted, up = (f"avg_over_time({series(name)}[$__range] @ end())" for name in ("daemon_expected_up", "daemon_up"))
    where = "{{instance}} {{daemon}}"
    return [
        timeline(
            "Up and down",
            "The 40 daemons that were down for longest in the time range; choose hosts to see others.",
            steady(40, state, f"max by (job, instance, daemon) ({wanted} - {up})"),
            where,
            (("down", "red"), ("stopped", "gray"), ("up", "green")),
            "DaemonDown",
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
            f"{limit('DaemonCrashLooping')} are a crash loop. Five minutes up reset it.",
            [(f"{series('daemon_consecutive_crashes')} > 0", where)],
            runbook="DaemonCrashLooping",
        ),
        lines(
            "Restart back-off",
            "How long the master waits before the next try.",
            [(f"{series('daemon_restart_backoff_seconds')} > 0", where)],
            "s",
        ),
        by_host(
            "Fatal errors",
            "EXCEPT and ASSERT lines in the time range, by their place in HTCondor's source.",
            f"topk(50, {in_range('fatal_errors_total')} > 0)",
            "times",
            runbook="RepeatedFatalErrors",
        ),
        counted(
            "Error messages", "Known errors; other is any other line marked ERROR.", "log_errors_total", "daemon, kind"
        ),
        listing(
            "Versions",
            "Hosts running each version and platform.",
            f"count by (daemon, version, platform) ({once('daemon_build_info')})",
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
    longest = f"max_over_time({series('slot_oldest_claimed_idle_seconds')}[$__range] @ end())"
    return [
        *waiting(),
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
            [(f"sum by (state, activity) ({once('slots')})", "{{state}}/{{activity}}")],
            width=8,
        ),
        lines(
            "Longest Claimed/Idle",
            "The 10 worst hosts.",
            [
                (
                    steady(10, once("slot_oldest_claimed_idle_seconds"), f"max by (job, instance) ({longest})"),
                    "{{instance}}",
                )
            ],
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
        counted("Runs", "How each run of a job ended.", "job_runs_total", "outcome"),
    ]


def _culprit(label, plural, page, runbook):
    """The worst of one kind across the pool. Each links to the access point that saw most of its failures."""

    def pool(name):
        return f"sum by ({label}) ({once(f'{label}_recent_{name}')})"

    failures, hours = pool("failures"), f"{pool('lost_core_seconds')} / 3600"
    # The logs name no endpoint for a transfer that works, so its share is of all runs.
    runs = f"scalar(sum({once('recent_job_runs')}))" if label == "endpoint" else pool("runs")
    share = f"{failures} / {runs}"
    seen = f"topk by ({label}) (1, {linked(once(f'{label}_recent_failures'))})"
    rows = f"0 * {seen} and on ({label}) (topk(15, {share} > 0) or topk(15, {hours} > 0))"
    columns = (
        ("share of all runs" if label == "endpoint" else "failure share", share, "percentunit"),
        ("lost core-hours", hours, "short"),
        ("failed runs", failures, "locale"),
        ("to blame for", pool("blamed_runs"), "locale"),
    )
    history = f"max by ({label}) (max_over_time({series(f'{label}_recent_failures')}[$__range] @ end()))"
    return [
        grid(
            f"Worst {plural}",
            "In the last hour of the time range: the 15 worst by share of runs that failed, and by work lost. "
            "A name links to its runs, on the access point that saw most of them fail.",
            [
                (name, f"({rows}) + on ({label}) group_left () ({expr} or 0 * {failures})", unit)
                for name, expr, unit in columns
            ],
            {label: f"/{page}/${{__value.raw:percentencode}}", "instance": "/"},
            runbook,
            16,
            9,
        ),
        lines(
            f"Failures by {label.replace('_', ' ')}",
            "Failed runs in the hour up to each point, for the 10 with the highest peak.",
            [(steady(10, failures, f"{history} > 0"), f"{{{{{label}}}}}")],
            width=8,
        ).height(9),
    ]


def culprits():
    return [
        *_culprit("execute_host", "nodes", "nodes", "ExecuteHostEatsJobs"),
        *_culprit("user", "users", "users", "UserJobsFailing"),
        *_culprit("endpoint", "endpoints", "endpoints", "EndpointFailing"),
    ]


def exporter():
    missed = [
        (f"sum by (log) {per_step(f'exporter_{name}_total')} > 0", f"{{{{log}}}} {name.replace('_', ' ')}")
        for name in ("gaps", "oversize_lines", "read_errors", "unrecognised_lines")
    ]
    ours = f"and on (job, instance) {series('exporter_build_info')}"
    used = f"rate({series('process_cpu_seconds_total', prefix='')}[$__rate_interval]) {ours}"
    memory = f"{series('process_resident_memory_bytes', prefix='')} {ours}"
    missed.append((f"sum by (what) {per_step('exporter_dropped_total')} > 0", "dropped {{what}}"))
    return [
        number("Exporters down", "Not answering scrapes.", f"count{UNSCRAPED}", runbook="ExporterDown", width=6),
        number(
            "Unreadable files",
            "Or folders.",
            f"sum({once('exporter_unreadable_files')})",
            runbook="ExporterLogUnreadable",
            width=6,
        ),
        number(
            "State not saved",
            "Exporters that cannot write their checkpoint.",
            f"count({once('exporter_state_writable')} == 0)",
            runbook="ExporterStateNotSaved",
            width=6,
        ),
        number(
            "Wrong time zone",
            f"Exporters whose logs are over {limit('ExporterLogTimeWrong')} s from the clock.",
            f"count(abs({once('exporter_log_clock_offset_seconds')}) > {limit('ExporterLogTimeWrong')})",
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
        lines(
            "Processor time",
            "Cores used by the busiest exporter.",
            [(f"max({used})", "busiest")],
            "none",
            "ExporterBehind",
        ),
        lines("Memory", "Resident, in the largest exporter.", [(f"max({memory})", "largest")], "bytes"),
        by_host(
            "Source of holds",
            "Only the event log has every hold's code.",
            once("job_hold_source_info"),
            "",
        ),
        listing(
            "Exporter versions", "Hosts running each.", f"count by (version) ({once('exporter_build_info')})", "hosts"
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
    # Any exporter that answers serves the runbooks.
    anyone = _variable("exporter", "Runbook host", f"query_result(topk(1, {addresses()}))").regex('/url="([^"]+)"/')
    board.with_variable(anyone.hide(model.VariableHide.HIDE_VARIABLE))
    others = dashboard.DashboardLink("HTCondor").type(model.DashboardLinkType.DASHBOARDS).tags(["htcondor"])
    board.link(others.include_vars(True).keep_time(True))
    board.link(dashboard.DashboardLink("Runbooks").url(RUNBOOKS).icon("doc").target_blank(True))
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
        ("culprits", "Who and where", culprits),
        ("daemons", "Daemons", daemons),
        ("jobs", "Jobs and transfers", jobs),
        ("exporter", "Exporter health", exporter),
    )
    return {f"htcondor-{name}.json": _dashboard(f"htcondor-{name}", title, make()) for name, title, make in boards}
