"""Alertmanager's configuration: one notification for an incident, in which a cause silences its consequences."""

from collections import defaultdict
from typing import Any

from htcondor_exporter.alerting.condition import POOLED
from htcondor_exporter.alerting.conditions import NODE_SIDE
from htcondor_exporter.alerting.rules import condition_of
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import Fault
from htcondor_exporter.settings.site import Site

_TICKET = 'severity!="critical"'
_SOON = {"group_wait": "30s", "group_interval": "1m"}
_NO_COLLECTOR = ("CollectorUnreachable", "NegotiationStalled")
# Causes on one host whose consequences are on the others: more matchers, and the tickets that they silence.
_ACROSS_POOL = (
    ('alertname="HTCondorCentralManagerDown"', (), _NO_COLLECTOR),
    ('alertname=~"HTCondorDaemon(CrashLooping|Down|Frozen)"', ('daemon="collector"',), _NO_COLLECTOR),
    ('alertname="HTCondorAccessPointDown"', (), ("SlotsStuckClaimedIdle",)),
    ('alertname=~"HTCondorDaemon(CrashLooping|Down|Frozen)"', ('daemon="schedd"',), ("SlotsStuckClaimedIdle",)),
    (
        'alertname="HTCondorExecuteNodesDown"',
        (),
        (
            *("ExporterDown", "MasterDied", "MasterSilent", "DaemonCrashLooping", "DaemonDown", "DaemonFrozen"),
            *("ReconnectsFailing", "RunTimeLost", "ShadowExceptions", "JobStartsFailing", "EvictionsLosingOutput"),
        ),
    ),
)
# Alerts that say again what another one says, although in a report neither finding belongs under the other.
_REPEATS = {
    "HTCondorDiskFull": ("HTCondorDaemonCrashLooping", "HTCondorSiteFaultHoldSurge", "HTCondorAccessPointFailingJobs"),
    "HTCondorAccessPointFailingJobs": ("HTCondorSiteFaultHoldSurge",),
    "HTCondorDaemonCrashed": ("HTCondorDaemonDown",),
    "HTCondorRepeatedFatalErrors": ("HTCondorDaemonDown",),
    "HTCondorDaemonCrashLooping": ("HTCondorMasterSilent", "HTCondorMasterDied"),
    "HTCondorNegotiationStalled": ("HTCondorDaemonCrashLooping",),
    "HTCondorStartersDying": ("HTCondorRepeatedFatalErrors",),
    "HTCondorSlotsStuckClaimedIdle": ("HTCondorRepeatedFatalErrors",),
}


def causes(site: Site) -> dict[str, list[Fault]]:
    """For each alert, the alerts that it follows from, directly or through other faults."""
    enabled = {fault.kind: fault for fault in site.faults()}
    above = {kind: _ancestors(kind) for kind in enabled}
    # Two that follow from each other would silence each other.
    return {
        fault.alert: [
            cause
            for other, cause in enabled.items()
            if (other in above[kind] and kind not in above[other]) or cause.alert in _REPEATS.get(fault.alert, ())
        ]
        for kind, fault in enabled.items()
    }


def configuration(site: Site) -> dict[str, Any]:
    return {
        "route": {
            "receiver": "tickets",
            # Not by instance: a fault that strikes a hundred hosts at once is still one incident.
            "group_by": [*site.pool_labels, "alertname", "daemon"],
            "group_wait": "2m",
            "group_interval": "5m",
            "repeat_interval": "12h",
            "routes": [
                {
                    "matchers": ['severity="critical"'],
                    "receiver": "pager",
                    "group_wait": "10s",
                    "repeat_interval": "4h",
                },
                # A culprit that is already named need not wait for the alert of its cause.
                {"matchers": [_any_of(["ExecuteHostEatsJobs", "EndpointFailing"])], **_SOON},
            ],
        },
        "inhibit_rules": _inhibitions(site),
        "receivers": [
            {"name": name, "webhook_configs": [{"url": f"http://127.0.0.1:5001/{name}"}]}
            for name in ("pager", "tickets")
        ],
    }


def _ancestors(kind: str) -> set[str]:
    found: set[str] = set()
    waiting = [kind]
    while waiting:
        new = set(FAULTS[waiting.pop()].causes) & FAULTS.keys() - found
        found |= new
        waiting += new
    return found


def _inhibitions(site: Site) -> list[dict[str, list[str]]]:
    pool, host = tuple(site.pool_labels), (*site.pool_labels, "instance")
    conditions = {fault.alert: condition_of(fault, site) for fault in site.faults()}
    targets: dict[tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    for name, found in causes(site).items():
        effect = conditions[name]
        for fault in found:
            cause = conditions[fault.alert]
            source: tuple[str, ...] = (f'alertname="{fault.alert}"',)
            shared = tuple(label for label in ("daemon", "user", "log", *POOLED) if label in effect.labels)
            shared = tuple(label for label in shared if label in cause.labels)
            if "daemon" in cause.labels and "daemon" not in shared and effect.about:
                source += (f'daemon=~"{effect.about}"',)
            if cause.pooled and cause.host:
                # The alert has the instance of only one of the access points that suffer from it.
                targets[source, (_TICKET,), pool + shared].append(name)
            targets[source, (), host + shared].append(name)
    for alerts, more, names in _ACROSS_POOL:
        targets[(alerts, *more), (_TICKET,), pool] += (f"HTCondor{name}" for name in names)
    targets[('alertname="HTCondorExecuteHostEatsJobs"',), (_TICKET,), (*pool, "execute_host")] += NODE_SIDE
    return [
        {"source_matchers": [*source], "target_matchers": [_any_of(names), *more], "equal": [*equal]}
        for (source, more, equal), names in sorted(targets.items())
    ]


def _any_of(names: list[str]) -> str:
    return f'alertname=~"HTCondor({"|".join(sorted(name.removeprefix("HTCondor") for name in names))})"'
