"""Inputs and expectations for every alert, written apart from the rules.

Values are in promtool's notation, one a minute for 45 minutes. A fault begins at minute 5 and ends at minute 30.
A series is on the access point `ap`, which answers throughout, unless it says otherwise.
"""

import math
from typing import NamedTuple

from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import seconds_in

MINUTES = 45
BEGAN = 1_798_540_000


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
        'incidents_open{severity="warning"}': gone,
        'host_role_info{role="access_point"}': "_",
        f'host_role_info{{role="{role}"}}': gone,
    }


def daemon(name, up, expected="1x45"):
    return {f'daemon_up{{daemon="{name}"}}': up, f'daemon_expected_up{{daemon="{name}"}}': expected}


def runs(good):
    return {'recent_shadow_exits{status="100",reason="JOB_EXITED"}': during(good)}


def incident(alert, labels="", measure=1, verdict=1, threshold=1, share=None, when=during, **cause):
    """What an exporter gives for an open incident. `cause` has the `why` and `about` of its beginning."""
    name = alert if alert == "SiteCvmfsStale" else f"HTCondor{alert}"
    own = {"alert": name} | dict(pair.split("=") for pair in labels.split())
    values = {"verdict": verdict, "measure": measure, "threshold": threshold, "share_ratio": share}

    def named(metric, pairs):
        return f"alert_{metric}{{" + ",".join(f'{label}="{value}"' for label, value in pairs.items()) + "}"

    found = {named(metric, own): when(value) for metric, value in values.items() if value is not None}
    return found | {named("began_timestamp_seconds", own | cause): when(BEGAN)}


def eaten(count, instance="ap", host="ep2", cause="exit_127", **options):
    labels = f"instance={instance} execute_host={host} cause={cause}"
    return incident("ExecuteHostEatsJobs", labels, count, int(count >= 5), **{"threshold": 5} | options)


def unrecognised(count, lines):
    return {
        'recent_exporter_unrecognised_lines{log="schedd"}': during(count),
        'recent_exporter_lines{log="schedd"}': during(lines),
    }


DIES = during(0, 1)
HEARTBEAT = "master_heartbeat_timestamp_seconds"
MASTER = daemon("master", always(1))
STOPPED_CLOCK = {HEARTBEAT: "0+60x1 60x27 1800+60x15"}
CYCLE = "negotiator_last_cycle_timestamp_seconds"
LOOP = incident("DaemonCrashLooping", "daemon=schedd exception=SIGSEGV", 3, threshold=3)
RUNNING = {"exporter_state_writable": always(1), 'exporter_files{log="master"}': always(1)}
ONLY_A_NODE = {'host_role_info{role="access_point"}': "_", 'host_role_info{role="execute_node"}': always(1)}
LAST_RECORD = 'exporter_last_record_timestamp_seconds{log="events"}'
BLIP = "1x4 0x2 1x37"
VANISHES = "1x4 stale _x24 1x15"

# fmt: off
CASES = [
    Fires("DaemonCrashLooping", LOOP | ONLY_A_NODE, 5, "crashed 3 times", "daemon=schedd exception=SIGSEGV"),
    Quiet("DaemonCrashLooping", "on a node that is not ranked yet", LOOP | ONLY_A_NODE | {"up": "_"}),
    Fires("DaemonCrashLooping", incident("DaemonCrashLooping", "daemon=schedd exception=EXCEPT", 3, why="disk_full"), 5, "3 times in a row. Cause: HTCondor ran out of disk space. Read", "daemon=schedd exception=EXCEPT", "critical"),
    Fires("DaemonCrashLooping", incident("DaemonCrashLooping", "daemon=schedd exception=EXCEPT", 3, why="job_queue_corrupt"), 5, "Cause: the job queue log is damaged.", "daemon=schedd exception=EXCEPT", "critical"),
    Fires("DaemonDown", incident("DaemonDown", "daemon=startd") | ONLY_A_NODE, 10, "startd on ap is down", "daemon=startd"),
    Quiet("DaemonDown", "at a quick restart", incident("DaemonDown", "daemon=schedd", when=lambda value: f"_x5 {value}x3 stale")),
    Quiet("DaemonDown", "when the exporter stops during a quick restart", incident("DaemonDown", "daemon=schedd", when=lambda value: f"_x4 {value} stale") | {"up": DIES}),
    Quiet("DaemonFrozen", "at one sample", incident("DaemonFrozen", "daemon=schedd", when=lambda value: f"_x5 {value} stale")),
    Quiet("MasterSilent", "with a clock that is 6 minutes slow", incident("MasterSilent", measure=360, when=always) | {HEARTBEAT: "-360+60x45"}),
    Quiet("NegotiationStalled", "with a clock that is an hour slow", incident("NegotiationStalled", "daemon=negotiator", 3600) | {CYCLE: "-3600+60x45"}),

    Fires("ExecuteHostEatsJobs", eaten(4) | eaten(1, cause="SIGILL"), 5, "5 runs failed on ep2 within an hour. Cause: a command or a shared library was not found.", "execute_host=ep2 cause=exit_127"),
    Fires("ExecuteHostEatsJobs", eaten(3) | eaten(2, "ap2") | eaten(2, "ap3"), 5, "7 runs failed on ep2", "execute_host=ep2 cause=exit_127"),
    Fires("ExecuteHostEatsJobs", eaten(9, cause="disk_full"), 5, "Cause: a disk on the execute node is full.", "execute_host=ep2 cause=disk_full"),
    Fires("ExecuteHostEatsJobs", eaten(9, cause="exit_3"), 5, "Cause: the job exited with code 3.", "execute_host=ep2 cause=exit_3"),
    Fires("ExecuteHostEatsJobs", eaten(9, cause="from_next_release"), 5, "Cause: from next release.", "execute_host=ep2 cause=from_next_release"),
    Fires("ExecuteHostEatsJobs", eaten(9, host="ep$x"), 5, r"-name ep\$x`", "execute_host=ep$x cause=exit_127"),
    Quiet("ExecuteHostEatsJobs", "at four on each node", eaten(4, host="ep1") | eaten(4)),
    Quiet("ExecuteHostEatsJobs", "under the exporters' own threshold", eaten(9, threshold=20) | eaten(9, "ap2", threshold=20)),
    Fires("ReconnectsFailing", incident("ReconnectsFailing", measure=3, why="lease_expired", about="ep3.example"), 5, "lease ran out. The node that was lost is ep3.example; try `condor_status -direct ep3.example`."),
    Fires("CollectorUnreachable", incident("CollectorUnreachable", measure=600, about="cm.example"), 5, "The collector is cm.example."),

    Quiet("NoMatchmaking", "when it is back within minutes", incident("NoMatchmaking", "daemon=negotiator", when=lambda value: f"_x5 {value}x3 stale")),
    Quiet("ScheddHeldBack", "at a brief curb", incident("ScheddHeldBack", "setting=CURB_MATCHMAKING", when=lambda value: f"_x5 {value}x7 stale")),

    Fires("ExporterTooOld", RUNNING | {'incidents_open{severity="warning"}': VANISHES}, 10, "ap runs release 0.2.0", "version=0.2.0"),
    Quiet("ExporterTooOld", "in a backfill", {'incidents_open{severity="warning"}': "_"}),
    Quiet("ExporterTooOld", "for a new one", RUNNING),
    Fires("AccessPointDown", dead("access_point"), 10, "The access point ap", "", "critical"),
    Quiet("AccessPointDown", "for an execute node", dead("execute_node")),
    Quiet("AccessPointDown", "at a reboot", {"up": BLIP}),
    Fires("CentralManagerDown", dead("central_manager"), 10, "The central manager ap", "", "critical"),
    Quiet("CentralManagerDown", "for an access point", dead("access_point")),
    Fires("ExporterDown", dead("execute_node"), 10, "ap does not answer"),
    Quiet("ExporterDown", "for another kind of target", {'up{instance="printer"}': DIES}),
    Fires("ExecuteNodesDown", nodes(dead=3, alive=9), 10, "They include dead0, dead1, dead2. Look", "instance=", "critical"),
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
    Fires("ExporterBlindSpot", {'exporter_blind_spots{log="folder",cause="zone"}': during(1)}, 25, "Cause: the logs are written in another time zone", "log=folder cause=zone"),
    Quiet("ExporterBlindSpot", "at a log that is also unreadable", {'exporter_blind_spots{log="master",cause="missing"}': during(1)}),
    Fires("ExporterSeesNoLogs", {"exporter_state_writable": always(1), 'exporter_files{log="master"}': DIES}, 20, "ap sees no log", "version=0.2.0"),
    Quiet("ExporterSeesNoLogs", "with one log", {"exporter_state_writable": always(1), 'exporter_files{log="master"}': always(1), 'exporter_files{log="schedd"}': DIES}),
    Fires("ExporterLogStale", {LAST_RECORD: always(-7200)} | runs(1), 20, "its events log is 2h", "log=events"),
    Quiet("ExporterLogStale", "in an idle pool", {LAST_RECORD: always(-90000)}),
    Fires("ExporterBehind", {'exporter_behind_bytes{log="shadow"}': during(11e6, 0)}, 15, "11MB behind", "log=shadow"),
    Quiet("ExporterBehind", "at 9 MB", {'exporter_behind_bytes{log="shadow"}': during(9e6, 0)}),
    Fires("ExporterUnrecognisedLines", unrecognised(95, 100), 20, "its schedd log", "log=schedd"),
    Quiet("ExporterUnrecognisedLines", "at long messages", unrecognised(80, 100)),
    Fires("ExporterLogTimeWrong", {"exporter_log_clock_offset_seconds": during(-3600, 0)}, 20, "off by 1h."),
    Quiet("ExporterLogTimeWrong", "at a minute", {"exporter_log_clock_offset_seconds": during(60, 0)}),
    Fires("ExporterMissedLines", {'recent_exporter_gaps{log="shadow"}': during(1)}, 5, "may be too low"),
    Fires("ExporterMissedLines", {"exporter_ignored_files": during(4, 0)}, 5, "may be too low"),
    Quiet("ExporterMissedLines", "at folded series", {'recent_exporter_dropped{what="series"}': during(70)}),
    Fires("ExporterStateNotSaved", {"exporter_state_writable": DIES}, 10, "ap still works"),
    Quiet("ExporterStateNotSaved", "for 3 minutes", {"exporter_state_writable": BLIP}),
    Fires("ExporterConfigRejected", {"exporter_config_last_reload_successful": DIES}, 10, "old configuration"),
    Quiet("ExporterConfigRejected", "for 3 minutes", {"exporter_config_last_reload_successful": BLIP}),
    Fires("ExporterStateRebuilt", {"exporter_state_rebuilt_timestamp_seconds": "_x5 -1830x40"}, 5, "set its state aside", "", "info"),
    Quiet("ExporterStateRebuilt", "two hours later", {"exporter_state_rebuilt_timestamp_seconds": always(-7200)}),
]

# The alerts that follow a verdict: their released labels, a measure, their `for` in minutes, and some of their words.
for alert, labels, measure, wait, says, severity in (
    ("DaemonCrashLooping", "daemon=schedd exception=SIGSEGV", 3, 0, "The schedd on ap has crashed 3 times in a row. Cause: an invalid memory access", "critical"),
    ("DaemonDown", "daemon=schedd", 10, 5, "The schedd on ap is down", "critical"),
    ("MasterDied", "daemon=master", 1, 2, "The master on ap has died", "critical"),
    ("DaemonFrozen", "daemon=schedd", 150, 1, "`ps -o pid,stat,wchan:20,cmd -C condor_schedd`", "critical"),
    ("MasterSilent", "", 1320, 1, "no sign of life for 22m", "critical"),
    ("NegotiationStalled", "daemon=negotiator", 1200, 5, "The negotiator on ap has finished no cycle for 20m", "critical"),
    ("SiteFaultHoldSurge", "", 5, 1, "5 jobs on ap", "critical"),
    ("DaemonCrashed", "daemon=schedd exception=SIGBUS", 1, 0, "died once within an hour. Cause: SIGBUS.", "warning"),
    ("RepeatedFatalErrors", "daemon=shadow file=a.cpp line=7", 3, 0, "in a.cpp at line 7, 3 times", "warning"),
    ("StartersDying", "", 3, 0, "3 starters on ap died within an hour. Take the node out with `condor_off -peaceful -startd -name ap`", "warning"),
    ("SlotsStuckClaimedIdle", "", 901, 2, "Claimed/Idle for 15m 1s", "warning"),
    ("GridResourceDown", "resource=ce.example", 900, 0, "ce.example has been down", "warning"),
    ("DiskFull", "daemon=schedd kind=disk_full", 1, 0, "schedd on ap could not write", "warning"),
    ("BadConfiguration", "daemon=startd setting=START", 1, 0, "`condor_config_val -verbose START`", "warning"),
    ("AuthenticationFailures", "daemon=schedd", 20, 0, "logged 20 failed", "warning"),
    ("CollectorUnreachable", "", 600, 0, "ap has not reached its collector for 10m", "warning"),
    ("ExecuteHostEatsJobs", "execute_host=ep2 cause=exit_127", 5, 0, "`condor_off -peaceful -startd -name ep2`", "warning"),
    ("ExecuteHostLost", "execute_host=ep2", 8, 0, "ep2 went away, and 8 running jobs were lost with it. Check the node with `condor_status -direct ep2`", "warning"),
    ("EndpointFailing", "endpoint=origin.example cause=http_503", 10, 0, "HTTP 503 (service unavailable). Check the server origin.example,", "warning"),
    ("UserJobsFailing", "user=bob cause=missing_input", 50, 0, "50 runs of bob failed within an hour, from ap. Cause: an input file does not exist", "warning"),
    ("AccessPointFailingJobs", "cause=disk_full", 3, 0, "Cause: a disk on the access point is full.", "warning"),
    ("JobsFailingEverywhere", "cause=read_only", 20, 0, "Cause: a disk is read-only.", "warning"),
    ("SiteFaultHolds", "code=12 subcode=28 reason=TransferOutputError fault=site", 1, 0, "(code 12, subcode 28). Cause: the transfer of output files failed.", "warning"),
    ("HoldStorm", "", 20, 0, "20 jobs on ap", "warning"),
    ("ShadowExceptions", "", 5, 0, "5 shadows on ap", "warning"),
    ("JobStartsFailing", "", 10, 0, "10 jobs on ap failed to start", "warning"),
    ("RunTimeLost", "", 7200, 0, "lost 2h", "warning"),
    ("EvictionsLosingOutput", "", 3, 0, "3 jobs on ap were evicted", "warning"),
    ("TransferBytesDiscarded", "daemon=shadow", 60e6, 0, "received 60MB", "warning"),
    ("SpoolingFailed", "", 1, 0, "failed once on ap", "warning"),
    ("ReconnectsFailing", "", 3, 0, "3 reconnects failed", "warning"),
    ("ClaimsFailing", "daemon=schedd", 10, 0, "The schedd on ap saw 10 claims fail", "warning"),
    ("ConcurrencyLimitBlocked", "limit=matlab", 3600, 0, "For 1h, the negotiator on ap has let no job through the concurrency limit matlab", "warning"),
    ("NoMatchmaking", "daemon=negotiator", 300, 5, "`condor_on -daemon negotiator`", "critical"),
    ("ScheddHeldBack", "setting=MAX_JOBS_RUNNING", 600, 10, "`condor_config_val -verbose MAX_JOBS_RUNNING`", "warning"),
    ("TransfersSlow", "endpoint=origin.example", 14400, 0, "spent 4h of slot time", "warning"),
):
    CASES.append(Fires(alert, incident(alert, labels, measure) | (STOPPED_CLOCK if alert == "MasterSilent" else {}), 5 + wait, says, labels, severity))
    CASES.append(Quiet(alert, "without the verdict", incident(alert, labels, measure, 0, measure + 1) | STOPPED_CLOCK))
# fmt: on

# Alerts on one kind of error message.
for alert, kind in (
    ("SlowDNS", "slow_dns"),
    ("OutOfResources", "out_of_resources"),
    ("SharedPortBusy", "shared_port_busy"),
    ("SharedPortFailing", "shared_port_handover"),
    ("JobQueueUpdatesFailing", "job_queue_update"),
    ("ShadowsCannotStart", "shadow_start"),
    ("GridmanagerFailing", "gridmanager"),
    ("CredentialMonitorFailing", "credmon"),
    ("JobRouterFailing", "job_router"),
    ("ScratchFolderFailing", "scratch_dir"),
    ("LogicalVolumesFailing", "lvm"),
    ("SlotBroken", "slot_broken"),
    ("SingularityFailing", "singularity"),
    ("DockerFailing", "docker"),
    ("NodeOutOfMemory", "node_out_of_memory"),
):
    host = " execute_host=ap" if kind in ("scratch_dir", "lvm", "slot_broken", "singularity", "docker") else ""
    labels = f"daemon=schedd kind={kind}"
    CASES.append(
        Fires(
            alert,
            incident(alert, labels, 30),
            10 if kind == "slot_broken" else 5,
            ", 30 times within an hour.",
            labels + host,
        )
    )
    CASES.append(Quiet(alert, "without the verdict", incident(alert, labels, 30, 0, 31)))

# A new fault that is only a message needs no case of its own.
for fault in FAULTS.values():
    alert = fault.alert.name.removeprefix("HTCondor") if fault.alert and fault.messages else ""
    if alert and all(case.alert != alert for case in CASES):
        labels, host = " ".join(f"{label}=x" for label in fault.labels), " execute_host=ap" * fault.alert.on_node
        minute = 5 + math.ceil(seconds_in(fault.alert.wait or "0s") / 60)
        CASES.append(Fires(alert, incident(alert, labels, 30), minute, "ap", labels + host, fault.alert.severity))
        CASES.append(Quiet(alert, "without the verdict", incident(alert, labels, 30, 0, 31)))
