"""Alertmanager's configuration: one notification for an incident, in which a cause silences its consequences."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from htcondor_exporter.alerting import verdicts
from htcondor_exporter.alerting.rules import alerts_of
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import Alert, Fault
from htcondor_exporter.settings.site import Site

_TICKET = ('severity!="critical"',)
# The exporter puts this label on an alert, such as a storm of holds, whose incident is a user's own mistake.
_USERS_OWN, _NOT_USERS_OWN = 'fault="user"', 'fault!="user"'
_NOT_SUBJECTS = ("kind", "cause", "exception", "fault")  # A cause and its consequence need not agree on these.


def causes(faults: Faults) -> dict[str, list[tuple[Fault, Alert]]]:
    """For each alert's name, the alerts that silence it: those that it follows from, and those that say the same."""
    alerts = alerts_of(faults)
    above = {fault.kind: _ancestors(fault.kind, faults) for fault, _ in alerts}
    # Two that follow from each other would silence each other.
    return {
        alert.name: [
            (cause, its_alert)
            for cause, its_alert in alerts
            if (cause.kind in above[fault.kind] and fault.kind not in above[cause.kind])
            or cause.kind in alert.silenced_by
        ]
        for fault, alert in alerts
    }


def configuration(site: Site, faults: Faults) -> dict[str, Any]:
    alerts = alerts_of(faults)
    routes: list[dict[str, Any]] = [
        {"matchers": [_USERS_OWN], "receiver": "users", "group_by": [*site.pool_labels, "instance"]},
        {"matchers": ['severity="critical"'], "receiver": "pager", "group_wait": "10s", "repeat_interval": "4h"},
    ]
    if mistakes := [alert.name for _, alert in alerts if alert.for_users]:
        by_user = [*site.pool_labels, "alertname", "user"]
        routes.append({"matchers": [_any_of(mistakes)], "receiver": "users", "group_by": by_user})
    if culprits := [alert.name for fault, alert in alerts if alert.pooled and verdicts.applies_to(fault)]:
        # A culprit that is already named need not wait for the alert of its cause, only for others like it.
        # An alert that resolves and fires again within one interval is not notified, so that is short.
        routes.append({"matchers": [_any_of(culprits)], "group_wait": "1m", "group_interval": "30s"})
    return {
        "route": {
            "receiver": "tickets",
            # Not by instance: a fault that strikes a hundred hosts at once is still one incident.
            "group_by": [*site.pool_labels, "alertname", "daemon"],
            "group_wait": "2m",
            "group_interval": "2m",
            "repeat_interval": "12h",
            "routes": routes,
        },
        "inhibit_rules": _inhibitions(site, faults),
        "receivers": [
            {"name": name, "webhook_configs": [{"url": f"http://127.0.0.1:5001/{name}"}]}
            for name in ("pager", "tickets", "users")
        ],
    }


def _ancestors(kind: str, faults: Faults) -> set[str]:
    found: set[str] = set()
    waiting = [kind]
    while waiting:
        new = set(faults[waiting.pop()].causes) & faults.keys() - found
        found |= new
        waiting += new
    return found


def _inhibitions(site: Site, faults: Faults) -> list[dict[str, list[str]]]:
    pool, host = tuple(site.pool_labels), (*site.pool_labels, "instance")
    alerts, silencers = alerts_of(faults), causes(faults)
    names = {fault.kind: alert.name for fault, alert in alerts}
    # The names of the alerts to silence, by the source's matchers, more matchers for the targets, and equal labels.
    targets: dict[tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    for fault, alert in alerts:
        for cause, its_alert in silencers[alert.name]:
            source: tuple[str, ...] = (f'alertname="{its_alert.name}"',)
            shared = tuple(label for label in fault.labels if label in cause.labels and label not in _NOT_SUBJECTS)
            if "daemon" in cause.labels and "daemon" not in shared and alert.daemons:
                source += (f'daemon=~"{"|".join(alert.daemons)}"',)
            if its_alert.for_users:  # No user's mistake may hide a fault of the site.
                targets[source, (_USERS_OWN,), host + shared] += [alert.name] * ("fault" in fault.labels)
                continue
            if "fault" in cause.labels:
                source += (_NOT_USERS_OWN,)
            if its_alert.pooled:
                # The alert has the instance of only one of the access points that suffer from it.
                targets[source, _TICKET, pool + shared].append(alert.name)
            targets[source, (), host + shared].append(alert.name)
        for silence in alert.silences_in_pool:
            source = (f'alertname="{alert.name}"', *([f'daemon="{silence.daemon}"'] if silence.daemon else []))
            for kind in filter(names.__contains__, silence.faults):
                # Another host's daemon that is down must still page. What only follows for jobs need not.
                targets[source, () if faults[kind].area == "jobs" else _TICKET, pool].append(names[kind])
        if alert.on_node and "bad_node" in names:
            targets[(f'alertname="{names["bad_node"]}"',), _TICKET, (*pool, "execute_host")].append(alert.name)
    return [
        {"source_matchers": [*source], "target_matchers": [_any_of(silenced), *more], "equal": [*equal]}
        for (source, more, equal), silenced in sorted(targets.items())
        if silenced
    ]


def _any_of(names: Iterable[str]) -> str:
    return f'alertname=~"{"|".join(sorted(names))}"'
