"""Inputs and expectations for every alert, written by hand and not from the rules.

Values are in promtool's notation, one a minute for 45 minutes. A fault begins at minute 5 and ends at minute 30.
A series is on the access point `ap`, which answers throughout, unless it says otherwise.
"""

from typing import NamedTuple

MINUTES = 45


class Fires(NamedTuple):
    alert: str
    series: dict
    minute: int
    says: str  # In its description.
    labels: str = ""  # All but the target's and the severity.
    severity: str = "warning"


class Quiet(NamedTuple):
    alert: str
    why: str
    series: dict


def during(value, otherwise=None):
    return f"_x5 {value}x24 stale" if otherwise is None else f"{otherwise}x4 {value}x24 {otherwise}x15"


def always(value):
    return f"{value}x{MINUTES}"


def node(name, answers="1x45"):
    """An execute node, whose series end with its scrapes."""
    gone = {"1x45": "1x45", DIES: "1x4 stale _x24 1x15"}[answers]
    return {
        f'up{{instance="{name}"}}': answers,
        f'host_role_info{{instance="{name}",role="execute_node"}}': gone,
    }


def nodes(dead, alive):
    found = [node(f"dead{n}", DIES) for n in range(dead)] + [node(f"ep{n}") for n in range(alive)]
    return {name: values for each in found for name, values in each.items()}


def dead(role):
    gone = "1x4 stale _x24 1x15"
    return {
        "up": DIES,
        'exporter_build_info{version="0.2.0"}': gone,
        'host_role_info{role="access_point"}': "_",
        f'host_role_info{{role="{role}"}}': gone,
    }


def daemon(name, up, expected="1x45"):
    return {f'daemon_up{{daemon="{name}"}}': up, f'daemon_expected_up{{daemon="{name}"}}': expected}


def runs(good, **others):
    found = {'recent_shadow_exits{status="100",reason="JOB_EXITED"}': during(good)}
    return found | {f'recent_shadow_exits{{status="{s[1:]}",reason="x"}}': during(n) for s, n in others.items()}


def holds(count, fault, code=12):
    return {
        f'recent_job_holds{{code="{code}",subcode="28",reason="TransferOutputError",fault="{fault}"}}': during(count)
    }


def errors(kind, count, name="schedd"):
    return {f'recent_log_errors{{daemon="{name}",kind="{kind}"}}': during(count)}


def blamed(kind, name, cause, count, instance="ap"):
    return {f'{kind}_recent_blamed_runs{{instance="{instance}",{kind}="{name}",cause="{cause}"}}': during(count)}


def starters(died, good):
    return {'recent_starter_exits{status="4"}': during(died), 'recent_starter_exits{status="0"}': during(good)}


def negotiator(finished, length=10):
    return daemon("negotiator", always(1)) | {
        'daemon_start_timestamp_seconds{daemon="negotiator"}': always(-9000),
        "negotiator_cycles_total": always(5),
        "negotiator_last_cycle_timestamp_seconds": finished,
        "negotiator_last_cycle_duration_seconds": always(length),
    }


def lost(seconds, useful, planned=0):
    return {
        'recent_job_lost_seconds{outcome="eviction"}': during(seconds + planned),
        "recent_job_unplanned_lost_seconds": during(seconds),
        "recent_job_useful_seconds": during(useful),
    }


def evicted(count, planned=0):
    return {
        "recent_job_evictions_without_output": during(count + planned),
        "recent_job_unplanned_evictions_without_output": during(count),
    }


def discarded(amount, transferred):
    return {
        'recent_transfer_consumed_bytes{daemon="shadow"}': during(amount),
        'recent_transfer_bytes{daemon="shadow",direction="output"}': during(transferred),
    }


def unrecognised(count, lines):
    return {
        'recent_exporter_unrecognised_lines{log="schedd"}': during(count),
        'recent_exporter_lines{log="schedd"}': during(lines),
    }


DIES = during(0, 1)
HEARTBEAT = "master_heartbeat_timestamp_seconds"
MASTER = daemon("master", always(1))
SLOW_CLOCK = {HEARTBEAT: "-360+60x45"} | MASTER
LOOP = {
    'daemon_consecutive_crashes{daemon="schedd"}': during(3, 0),
    'daemon_crash_cause_timestamp_seconds{daemon="schedd",exception="SIGSEGV"}': during(290),
}
ONLY_A_NODE = {'host_role_info{role="access_point"}': "_", 'host_role_info{role="execute_node"}': always(1)}
FATAL = 'recent_fatal_errors{daemon="shadow",file="a.cpp",line="7"}'
STREAK = 'log_error_streak_seconds{daemon="startd",kind="collector_unreachable"}'
GRID = 'grid_resource_down_timestamp_seconds{resource="ce.example"}'
LAST_RECORD = 'exporter_last_record_timestamp_seconds{log="events"}'
BLIP = "1x4 0x2 1x37"
VANISHES = "1x4 stale _x24 1x15"

# fmt: off
CASES = [
    Fires("DaemonCrashLooping", LOOP, 5, "schedd on ap has crashed 3 times in a row, of SIGSEGV", "daemon=schedd exception=SIGSEGV", "critical"),
    Fires("DaemonCrashLooping", LOOP | ONLY_A_NODE, 5, "crashed 3 times", "daemon=schedd exception=SIGSEGV"),
    Quiet("DaemonCrashLooping", "on a node that is not ranked yet", LOOP | ONLY_A_NODE | {"up": "_"}),
    Quiet("DaemonCrashLooping", "at two crashes", LOOP | {'daemon_consecutive_crashes{daemon="schedd"}': during(2, 0)}),
    Quiet("DaemonCrashLooping", "once stopped", LOOP | {'daemon_last_exit_requested{daemon="schedd"}': always(1)}),
    Fires("DaemonDown", daemon("schedd", DIES), 10, "schedd on ap is down", "daemon=schedd", "critical"),
    Fires("DaemonDown", daemon("startd", DIES) | ONLY_A_NODE, 10, "startd on ap is down", "daemon=startd"),
    Quiet("DaemonDown", "at condor_off", daemon("schedd", DIES, DIES)),
    Quiet("DaemonDown", "at a quick restart", daemon("schedd", BLIP)),
    Fires("MasterDied", daemon("master", DIES), 7, "The master on ap has died", "daemon=master", "critical"),
    Quiet("MasterDied", "at a clean stop", daemon("master", DIES, DIES)),
    Fires("DaemonFrozen", {'daemon_unresponsive{daemon="schedd"}': during(1, 0)}, 6, "schedd on ap", "daemon=schedd", "critical"),
    Quiet("DaemonFrozen", "at one sample", {'daemon_unresponsive{daemon="schedd"}': "0x4 1 0x39"}),
    Fires("MasterSilent", {HEARTBEAT: "0+60x4 240x24 1800+60x15"} | MASTER, 11, "has not been touched for 22m", "", "critical"),
    Quiet("MasterSilent", "with a clock that is 6 minutes slow", SLOW_CLOCK),
    Quiet("MasterSilent", "after a clean stop", {HEARTBEAT: always(0)} | daemon("master", always(0), always(0))),
    Fires("NegotiationStalled", negotiator("-930x29 1800+60x15"), 10, "The negotiator on ap", "daemon=negotiator", "critical"),
    Quiet("NegotiationStalled", "where cycles are long", negotiator(always(-930), length=1500)),
    Quiet("NegotiationStalled", "with a clock that is an hour slow", negotiator("-3600+60x45")),
    Fires("DaemonCrashed", {'recent_daemon_crashes{daemon="schedd",exception="SIGBUS"}': during(1)}, 5, "died of SIGBUS", "daemon=schedd exception=SIGBUS"),
    Quiet("DaemonCrashed", "at old crashes", {'daemon_crashes_total{daemon="schedd",exception="SIGBUS"}': "_x5 9x40"}),
    Fires("RepeatedFatalErrors", {FATAL: during(3)}, 5, "in a.cpp at line 7, 3 times", "daemon=shadow file=a.cpp line=7"),
    Quiet("RepeatedFatalErrors", "at two of each", {FATAL: during(2), FATAL.replace("7", "8"): during(2)}),
    Fires("StartersDying", starters(3, 10), 5, "3 starters on ap"),
    Quiet("StartersDying", "at two", starters(2, 1)),
    Quiet("StartersDying", "on a busy node", starters(19, 81)),
    Fires("SlotsStuckClaimedIdle", {"slot_oldest_claimed_idle_seconds": during(901, 0)}, 7, "Claimed/Idle for 15m 1s"),
    Quiet("SlotsStuckClaimedIdle", "at 14 minutes", {"slot_oldest_claimed_idle_seconds": during(840, 0)}),
    Fires("GridResourceDown", {GRID: during(280)}, 20, "ce.example has been down", "resource=ce.example"),
    Quiet("GridResourceDown", "for 10 minutes", {GRID: "_x5 280x9 stale"}),
    Fires("DiskFull", errors("disk_full", 1), 5, "schedd on ap could not write", "daemon=schedd kind=disk_full"),
    Quiet("DiskFull", "at other errors", errors("other", 500)),
    Fires("BadConfiguration", {'daemon_bad_setting_info{daemon="startd",setting="START"}': during(1)}, 5, "setting START", "daemon=startd setting=START"),
    Quiet("BadConfiguration", "once mended", {'log_errors_total{daemon="startd",kind="bad_config"}': during(1, 0)}),
    Fires("AuthenticationFailures", errors("authentication", 12) | errors("permission_denied", 8), 15, "logged 20 failed", "daemon=schedd"),
    Quiet("AuthenticationFailures", "at 19", errors("authentication", 19) | errors("authentication", 19, "startd")),
    Fires("CollectorUnreachable", {STREAK: during(600)}, 5, "ap has not reached its collector for 10m"),
    Quiet("CollectorUnreachable", "while the collector restarts", {STREAK: during(300)}),

    Fires("ExecuteHostEatsJobs", blamed("execute_host", "ep2", "exit_127", 4) | blamed("execute_host", "ep2", "SIGILL", 1), 5, "5 failed runs on ep2 in the last hour, mostly with exit_127", "execute_host=ep2 cause=exit_127"),
    Fires("ExecuteHostEatsJobs", blamed("execute_host", "ep2", "exit_127", 3) | blamed("execute_host", "ep2", "exit_127", 2, "ap2") | blamed("execute_host", "ep2", "exit_127", 2, "ap3"), 5, "7 failed runs on ep2 in the last hour, mostly with exit_127. Take the node out with `condor_off -peaceful -startd -name ep2`", "execute_host=ep2 cause=exit_127"),
    Quiet("ExecuteHostEatsJobs", "at four on each node", blamed("execute_host", "ep1", "exit_1", 4) | blamed("execute_host", "ep2", "exit_1", 4)),
    Quiet("ExecuteHostEatsJobs", "when a node loses power", blamed("execute_host", "ep2", "lease_expired", 64)),
    Fires("EndpointFailing", blamed("endpoint", "origin.example", "http_503", 10), 5, "origin.example in the last hour, mostly with http_503", "endpoint=origin.example cause=http_503"),
    Quiet("EndpointFailing", "at nine", blamed("endpoint", "origin.example", "http_503", 9)),
    Fires("UserJobsFailing", blamed("user", "bob", "exit_1", 50) | {'user_recent_runs{user="bob"}': during(200)}, 5, "50 failed runs of bob", "user=bob cause=exit_1"),
    Quiet("UserJobsFailing", "at 49", blamed("user", "bob", "exit_1", 49) | {'user_recent_runs{user="bob"}': during(49)}),
    Quiet("UserJobsFailing", "in a large campaign", blamed("user", "bob", "exit_1", 500) | {'user_recent_runs{user="bob"}': during(9000)}),
    Fires("AccessPointFailingJobs", {'access_point_recent_blamed_runs{cause="disk_full"}': during(3)}, 5, "mostly with disk_full", "cause=disk_full"),
    Quiet("AccessPointFailingJobs", "at two", {'access_point_recent_blamed_runs{cause="disk_full"}': during(2)}),
    Fires("JobsFailingEverywhere", {'shared_recent_blamed_runs{cause="exit_127"}': during(20)}, 5, "20 times", "cause=exit_127"),
    Quiet("JobsFailingEverywhere", "at 19", {'shared_recent_blamed_runs{cause="exit_127"}': during(19)}),
    Fires("SiteFaultHolds", holds(1, "site"), 5, "were TransferOutputError (code 12, subcode 28)", "code=12 subcode=28 reason=TransferOutputError fault=site"),
    Quiet("SiteFaultHolds", "at a user's mistake", holds(5000, "user")),
    Fires("SiteFaultHoldSurge", holds(5, "site") | runs(20), 6, "5 jobs on ap", "", "critical"),
    Quiet("SiteFaultHoldSurge", "in a large pool", holds(50, "site") | runs(201)),
    Quiet("SiteFaultHoldSurge", "at a user's mistake", holds(5000, "user") | runs(5000)),
    Quiet("SiteFaultHoldSurge", "at one bad node", holds(40, "site") | runs(50) | blamed("execute_host", "ep2", "disk_full", 38) | {'execute_host_recent_holds{execute_host="ep2"}': during(38)}),
    Fires("HoldStorm", holds(20, "user") | runs(80), 5, "20 jobs on ap"),
    Quiet("HoldStorm", "at condor_hold", holds(900, "user", code=1) | runs(900)),
    Quiet("HoldStorm", "in a large pool", holds(200, "user") | runs(801)),
    Fires("ShadowExceptions", runs(40, s4=3, ssignal=2), 5, "5 shadows on ap"),
    Quiet("ShadowExceptions", "in a large pool", runs(91, s4=9)),
    Fires("JobStartsFailing", runs(29, s108=10), 5, "10 jobs on ap failed to start"),
    Quiet("JobStartsFailing", "at nine", runs(1, s108=9)),
    Fires("RunTimeLost", lost(7200, 20000), 5, "lost 2h"),
    Quiet("RunTimeLost", "in a large pool", lost(72000, 220000)),
    Quiet("RunTimeLost", "at a drain", lost(60, 100, planned=900000)),
    Fires("EvictionsLosingOutput", evicted(3) | runs(25), 5, "3 jobs on ap were evicted"),
    Quiet("EvictionsLosingOutput", "in a large pool", evicted(9) | runs(100)),
    Quiet("EvictionsLosingOutput", "at a drain", evicted(1, planned=64) | runs(65)),
    Fires("TransferBytesDiscarded", discarded(60e6, 1e9), 5, "received 60MB", "daemon=shadow"),
    Quiet("TransferBytesDiscarded", "beside 10 GB that arrived", discarded(60e6, 1e10)),
    Fires("SpoolingFailed", {'recent_transfer_failures{daemon="schedd",direction="input",errno="28"}': during(1)}, 5, "failed 1 times on ap"),
    Fires("SpoolingFailed", errors("spooling", 2), 5, "failed 2 times on ap"),
    Quiet("SpoolingFailed", "at fetching output", {'recent_transfer_failures{daemon="schedd",direction="output",errno="2"}': during(9)}),
    Fires("ReconnectsFailing", {'recent_job_reconnects{outcome="failure"}': during(3)} | runs(50), 5, "3 reconnects failed"),
    Quiet("ReconnectsFailing", "when they succeed", {'recent_job_reconnects{outcome="success"}': during(300)} | runs(50)),

    Fires("AccessPointDown", dead("access_point"), 10, "The access point ap", "", "critical"),
    Quiet("AccessPointDown", "for an execute node", dead("execute_node")),
    Quiet("AccessPointDown", "at a reboot", {"up": BLIP}),
    Fires("CentralManagerDown", dead("central_manager"), 10, "The central manager ap", "", "critical"),
    Quiet("CentralManagerDown", "for an access point", dead("access_point")),
    Fires("ExporterDown", dead("execute_node"), 10, "ap does not answer"),
    Quiet("ExporterDown", "for another kind of target", {'up{instance="printer"}': DIES}),
    Fires("ExecuteNodesDown", nodes(dead=3, alive=9), 10, "3 execute nodes", "instance=", "critical"),
    Fires("ExecuteNodesDown", nodes(dead=2, alive=0), 10, "2 execute nodes", "instance=", "critical"),
    Quiet("ExecuteNodesDown", "at a pool's only node", nodes(dead=1, alive=0)),
    Quiet("ExecuteNodesDown", "at two of three", nodes(dead=2, alive=1)),
    Quiet("ExecuteNodesDown", "at a small share", nodes(dead=3, alive=10)),
    Fires("PoolHasNoTargets", {'up{instance="far"}': VANISHES, 'host_role_info{instance="far",role="access_point"}': VANISHES} | dead("access_point") | {"up": VANISHES}, 15, "no exporter to scrape in", "instance=", "critical"),
    Quiet("PoolHasNoTargets", "when one host is retired", {'up{instance="far"}': VANISHES, 'host_role_info{instance="far",role="access_point"}': VANISHES}),
    Fires("ClockWrong", {HEARTBEAT: "0+60x4 -60+60x24 1800+60x15"} | MASTER, 10, "is about 5m 30s from"),
    Quiet("ClockWrong", "at a minute", {HEARTBEAT: "-60+60x45"} | MASTER),
    Quiet("ClockWrong", "at a dead master", {HEARTBEAT: "0+60x4 240x40"} | MASTER),
    Fires("ExporterLogUnreadable", {'exporter_unreadable_files{log="schedd"}': during(1, 0)}, 10, "its schedd log", "log=schedd"),
    Quiet("ExporterLogUnreadable", "for 3 minutes", {'exporter_unreadable_files{log="schedd"}': "0x4 1x2 0x37"}),
    Fires("ExporterBlindSpot", {'exporter_blind_spots{log="folder",cause="zone"}': during(1)}, 25, "zone", "log=folder cause=zone"),
    Quiet("ExporterBlindSpot", "at a log that is also unreadable", {'exporter_blind_spots{log="master",cause="missing"}': during(1)}),
    Fires("ExporterSeesNoLogs", {"exporter_state_writable": always(1), 'exporter_files{log="master"}': DIES}, 20, "ap sees no log", "version=0.2.0"),
    Quiet("ExporterSeesNoLogs", "with one log", {"exporter_state_writable": always(1), 'exporter_files{log="master"}': always(1), 'exporter_files{log="schedd"}': DIES}),
    Fires("ExporterLogStale", {LAST_RECORD: always(-7200)} | runs(1), 20, "its events log is 2h", "log=events"),
    Quiet("ExporterLogStale", "in an idle pool", {LAST_RECORD: always(-90000)}),
    Fires("ExporterBehind", {'exporter_behind_bytes{log="shadow"}': during(11e6, 0)}, 15, "11MB behind", "log=shadow"),
    Quiet("ExporterBehind", "at 9 MB", {'exporter_behind_bytes{log="shadow"}': during(9e6, 0)}),
    Fires("ExporterUnrecognisedLines", unrecognised(95, 100), 20, "its schedd log", "log=schedd"),
    Quiet("ExporterUnrecognisedLines", "at long messages", unrecognised(80, 100)),
    Fires("ExporterLogTimeWrong", {"exporter_log_clock_offset_seconds": during(-3600, 0)}, 20, "1h"),
    Quiet("ExporterLogTimeWrong", "at a minute", {"exporter_log_clock_offset_seconds": during(60, 0)}),
    Fires("ExporterMissedLines", {'recent_exporter_gaps{log="shadow"}': during(1)}, 5, "may be short"),
    Fires("ExporterMissedLines", {"exporter_ignored_files": during(4, 0)}, 5, "may be short"),
    Quiet("ExporterMissedLines", "at folded series", {'recent_exporter_dropped{what="series"}': during(70)}),
    Fires("ExporterStateNotSaved", {"exporter_state_writable": DIES}, 10, "ap still serves"),
    Quiet("ExporterStateNotSaved", "for 3 minutes", {"exporter_state_writable": BLIP}),
    Fires("ExporterConfigRejected", {"exporter_config_last_reload_successful": DIES}, 10, "old configuration"),
    Quiet("ExporterConfigRejected", "for 3 minutes", {"exporter_config_last_reload_successful": BLIP}),
    Fires("ExporterStateRebuilt", {"exporter_state_rebuilt_timestamp_seconds": "_x5 -1830x40"}, 5, "set its state aside", "", "info"),
    Quiet("ExporterStateRebuilt", "two hours later", {"exporter_state_rebuilt_timestamp_seconds": always(-7200)}),
]
# fmt: on

# Alerts on one kind of error message: the kind, and how many in an hour it takes.
for alert, kind, count in (
    ("SlowDNS", "slow_dns", 20),
    ("OutOfResources", "out_of_resources", 3),
    ("SharedPortBusy", "shared_port_busy", 50),
    ("JobQueueUpdatesFailing", "job_queue_update", 20),
    ("ShadowsCannotStart", "shadow_start", 10),
    ("GridmanagerFailing", "gridmanager", 5),
    ("CredentialMonitorFailing", "credmon", 10),
    ("JobRouterFailing", "job_router", 10),
    ("ScratchFolderFailing", "scratch_dir", 3),
    ("LogicalVolumesFailing", "lvm", 3),
    ("SlotBroken", "slot_broken", 1),
    ("SingularityFailing", "singularity", 10),
    ("DockerFailing", "docker", 5),
    ("NodeOutOfMemory", "node_out_of_memory", 3),
):
    host = " execute_host=ap" if kind in ("scratch_dir", "lvm", "slot_broken", "singularity", "docker") else ""
    CASES.append(
        Fires(alert, errors(kind, count), 5, f", {count} times in the last", f"daemon=schedd kind={kind}{host}")
    )
    CASES.append(Quiet(alert, "at one fewer", errors(kind, count - 1) | errors("other", 999)))
