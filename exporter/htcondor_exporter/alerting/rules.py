"""The faults as Prometheus's rule groups."""

import json
import re
from collections.abc import Iterator
from string import Template
from textwrap import dedent
from typing import Any

from htcondor_exporter.alerting import links, notification, records, verdicts
from htcondor_exporter.alerting.conditions import CONDITIONS
from htcondor_exporter.alerting.promql import scoped
from htcondor_exporter.errors import UsageError
from htcondor_exporter.faults.catalogue import FAULTS, Faults
from htcondor_exporter.faults.fault import CRITICAL, SEVERITIES, WARNING, Alert, Fault
from htcondor_exporter.settings.site import Site

Rule = dict[str, Any]
# Each group's file and interval. A rule is in the group of the records that it compares, so that they agree.
GROUPS = {
    "htcondor-daemons": ("daemons", "15s"),
    # All of a host's incidents are in one group, so that no consequence outlasts the cause that silences it.
    "htcondor-incidents": ("daemons", "15s"),
    "htcondor-daemon-errors": ("daemons", "1m"),
    "htcondor-jobs": ("jobs", "1m"),
    "htcondor-exporter": ("exporter", "1m"),
    "htcondor-fleet": ("fleet", "1m"),
    "htcondor-pool": ("fleet", "20s"),
    "htcondor-pool-incidents": ("fleet", "15s"),
}


def alerts_of(faults: Faults) -> list[tuple[Fault, Alert]]:
    """The most serious first. Raises UsageError if two have one name."""
    found: dict[str, tuple[Fault, Alert]] = {}
    for fault in faults.values():
        if fault.alert:
            if other := found.get(fault.alert.name):
                raise UsageError(f"{other[0].kind} and {fault.kind} both have the alert {fault.alert.name}; rename one")
            found[fault.alert.name] = fault, fault.alert
    return sorted(found.values(), key=lambda pair: (SEVERITIES.index(pair[1].severity), pair[1].name))


def wait_of(fault: Fault, alert: Alert, site: Site) -> str:
    """Prometheus's `for`."""
    if alert.for_is_threshold and not site.tuning(alert.name).wait:
        return f"{max(1, round(fault.threshold))}s"
    return alert.wait


def by_role(fault: Fault, alert: Alert) -> bool:
    """Whether it pages for an access point or a central manager, but is a ticket for an execute node."""
    return alert.severity == CRITICAL and fault.area in ("daemons", "exporter") and not alert.pooled


def groups(site: Site, faults: Faults) -> list[Rule]:
    """`faults` have the site's numbers, as `settings.site.load` gives them."""
    recorded = {
        "htcondor-daemons": records.FAST,
        "htcondor-incidents": records.of_incidents(),
        "htcondor-daemon-errors": records.increases("daemons"),
        "htcondor-jobs": records.increases("jobs"),
        "htcondor-exporter": records.SLOW | records.increases("exporter"),
        "htcondor-fleet": records.fleet(),
        "htcondor-pool": records.POOL,
    }
    crashes = f"{faults['crash_loop'].threshold:.15g}"
    rules: dict[str, list[Rule]] = {group: [] for group in GROUPS}
    for group, exprs in recorded.items():
        rules[group] += ({"record": name, "expr": _filled(expr, site, crashes=crashes)} for name, expr in exprs.items())
    for fault, alert in alerts_of(faults):
        _check_tuning(fault, alert, site)
        if verdicts.applies_to(fault):
            group = "htcondor-pool-incidents" if alert.pooled else "htcondor-incidents"
        else:
            group = "htcondor-pool" if alert.pooled else "htcondor-exporter"
        rules[group] += _rules(fault, alert, site, faults)
    return [{"name": name, "interval": GROUPS[name][1], "rules": found} for name, found in rules.items() if found]


def _check_tuning(fault: Fault, alert: Alert, site: Site) -> None:
    tuning = site.tuning(alert.name)
    has_threshold = verdicts.applies_to(fault) or "$threshold" in CONDITIONS[fault.kind]
    has_share = fault.area == "site" or FAULTS[fault.kind].share
    for key, wrong in (
        ("threshold", tuning.threshold and not has_threshold),
        ("share", tuning.share and not has_share),
    ):
        if wrong:
            raise UsageError(f"thresholds: {alert.name} has no {key}; you can set its severity or its `for`")


def _rules(fault: Fault, alert: Alert, site: Site, faults: Faults) -> Iterator[Rule]:
    timing = {"for": wait} if (wait := wait_of(fault, alert, site)) else {}
    if verdicts.applies_to(fault):
        expr = verdicts.condition(fault, alert, site.tuning(alert.name))
    else:
        expr = dedent(CONDITIONS[fault.kind]).strip()
        if fault.area == "exporter" and alert.severity == CRITICAL and not alert.pooled:
            expr += _while_unanswered(fault, alert)
        elif fault.area == "exporter":
            timing["keep_firing_for"] = "3m"  # Across a failed scrape or a restart.
    numbers = {"threshold": f"{fault.threshold:.15g}", "share": f"{fault.share:.15g}"}
    if "$self" in expr or (alert.severity == CRITICAL and verdicts.applies_to(fault)):
        active = _record_name(alert)
        yield {"record": active, "expr": _filled(expr, site, self=active, **numbers)}
        expr = active
    variants = [(alert.severity, expr)]
    if by_role(fault, alert):
        node = f"on ($host) {records.RANK} == 1"
        # A host's first scrape can arrive after its rank was looked for, and before this rule is evaluated.
        role = "htcondor_host_role_info"
        unranked = f'{role}{{role="execute_node"}} unless on ($host) {role}{{role!="execute_node"}}'
        page = f"{expr} unless {node}\nunless on ($host) ({unranked})"
        variants = [(WARNING, f"{expr} and {node}"), (CRITICAL, page)]
    annotations = {
        "summary": notification.literal(fault.summary),
        "description": notification.description(fault, alert, site, faults),
        "runbook_url": links.runbook(alert, site),
        "status_url": links.status(fault, alert, site),
    }
    for severity, variant in variants:
        labels = {"severity": severity} | ({"execute_host": links.HOST} if alert.on_node else {})
        rule = {"alert": alert.name, "expr": _filled(variant, site, **numbers), **timing}
        yield rule | {"labels": labels, "annotations": annotations}


def _while_unanswered(fault: Fault, alert: Alert) -> str:
    """Keeps a page about the exporter's health firing while the exporter cannot be scraped."""
    return dedent(f"""
        or (
          last_over_time($self[5m])
          and on ({", ".join(("$host", *fault.labels))}) ALERTS{{alertname="{alert.name}", alertstate="firing"}}
          and on ($host) min_over_time(up[2m]) == 0
        )""")


def _record_name(alert: Alert) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", alert.name.removeprefix("HTCondor")).lower()
    return f"job:htcondor_{words}:active" if alert.pooled else f"htcondor:{words}:active"


def _filled(expr: str, site: Site, **values: str) -> str:
    names_jobs = re.search(r"(^|,)\s*job\s*=", site.selector)
    ours = "up" if names_jobs else 'up{job="htcondor"}'
    # A pool that is not named is only known while one of its hosts is remembered.
    label = site.pool_labels[0]
    named = "".join(
        f'\nor on ({label}) label_replace(absent(up{{{label}={pool}}}), "{label}", {pool}, "", "")'
        for pool in map(json.dumps, site.pools)
    )
    nothing = f"(absent({records.RANK}) and on () absent({ours}))"
    known = {"host": site.host, "pool": site.pool, "ours": ours, "named": named, "nothing": nothing}
    return scoped(Template(dedent(expr).strip()).substitute(known, **values), site.selector) + "\n"
