"""The catalogue of faults as Prometheus's rule groups."""

import json
import re
from collections.abc import Iterator
from string import Template
from textwrap import dedent
from typing import Any

from htcondor_exporter.alerting import links, records
from htcondor_exporter.alerting.condition import Condition, of_signal
from htcondor_exporter.alerting.conditions import CONDITIONS, NODE_SIDE
from htcondor_exporter.alerting.promql import scoped
from htcondor_exporter.errors import UsageError
from htcondor_exporter.faults.daemon_faults import DAEMON_FAULTS
from htcondor_exporter.faults.exporter_faults import EXPORTER_FAULTS, UNANSWERED
from htcondor_exporter.faults.fault import CRITICAL, WARNING, Fault
from htcondor_exporter.settings.site import ALERTS, Site

Rule = dict[str, Any]
# Each group's file and interval. A rule is in the group of the records that it compares, so that they agree.
GROUPS = {
    "htcondor-daemons": ("daemons", "15s"),
    "htcondor-daemon-errors": ("daemons", "1m"),
    "htcondor-jobs": ("jobs", "1m"),
    "htcondor-exporter": ("exporter", "1m"),
    "htcondor-fleet": ("fleet", "1m"),
    "htcondor-pool": ("fleet", "20s"),
}
_OF_DAEMONS, _OF_EXPORTER, _UNANSWERED = (
    {fault.kind for fault in faults} for faults in (DAEMON_FAULTS, EXPORTER_FAULTS, UNANSWERED)
)
_VALUES = {
    "count": '{{ $value | printf "%.0f" }}',
    "duration": "{{ $value | humanizeDuration }}",
    "bytes": "{{ $value | humanize }}B",
}


def condition_of(fault: Fault, site: Site) -> Condition:
    found = of_signal(fault) if fault.signal else CONDITIONS[fault.alert]
    tuning = site.tuning(fault.alert)
    uses = f"{found.expr} {found.wait} {found.when}"
    for key, given in (("threshold", tuning.threshold), ("share", tuning.share)):
        if given and key not in uses:
            raise UsageError(f"thresholds: {fault.alert} has no {key}; you can set its severity or its `for`")
    wait = tuning.wait or Template(found.wait).substitute(threshold=_number(fault.threshold, whole=True))
    return found._replace(wait=wait)


def by_role(fault: Fault, condition: Condition) -> bool:
    """Whether it pages for an access point or a central manager, but is a ticket for an execute node."""
    local = fault.kind in (_OF_DAEMONS | _OF_EXPORTER) - _UNANSWERED
    return fault.severity == CRITICAL and local and not condition.pooled


def groups(site: Site) -> list[Rule]:
    tuned = site.tuning("HTCondorDaemonCrashLooping").threshold
    crashes = _number(tuned or ALERTS["HTCondorDaemonCrashLooping"].threshold)
    recorded = {
        "htcondor-daemons": records.FAST,
        "htcondor-daemon-errors": records.increases("daemons"),
        "htcondor-jobs": records.increases("jobs"),
        "htcondor-exporter": records.SLOW | records.increases("exporter"),
        "htcondor-fleet": records.fleet(),
        "htcondor-pool": records.POOL,
    }
    rules: dict[str, list[Rule]] = {
        group: [
            {"record": name, "expr": _filled(expr, site, crashes=crashes)} for name, expr in recorded[group].items()
        ]
        for group in GROUPS
    }
    for fault in site.faults():
        condition = condition_of(fault, site)
        rules[_group(fault, condition)] += _rules(fault, condition, site)
    return [{"name": name, "interval": GROUPS[name][1], "rules": found} for name, found in rules.items() if found]


def _group(fault: Fault, condition: Condition) -> str:
    if condition.pooled:
        return "htcondor-pool"
    if fault.kind in _OF_EXPORTER:
        return "htcondor-exporter"
    if records.RUNS in condition.expr or fault.kind not in _OF_DAEMONS:
        return "htcondor-jobs"
    fast = fault.severity == CRITICAL and "increase1h" not in condition.expr
    return "htcondor-daemons" if fast else "htcondor-daemon-errors"


def _rules(fault: Fault, condition: Condition, site: Site) -> Iterator[Rule]:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", fault.alert.removeprefix("HTCondor")).lower()
    active = f"job:htcondor_{words}:active" if condition.pooled else f"htcondor:{words}:active"
    expr = dedent(condition.expr).strip()
    held = fault.severity == CRITICAL and condition.host and fault.kind not in _UNANSWERED
    if held:
        # Nothing is known to have got better while the exporter cannot be scraped.
        expr += dedent(f"""
            or (
              last_over_time($self[5m])
              and on ({", ".join(("$host", *condition.labels))})
                ALERTS{{alertname="{fault.alert}", alertstate="firing"}}
              and on ($host) min_over_time(up[2m]) == 0
            )""")
    numbers = {"threshold": _number(fault.threshold, whole="${threshold}s" in expr), "share": _number(fault.share)}
    if "$self" in expr:
        yield {"record": active, "expr": _filled(expr, site, self=active, **numbers)}
        expr = active
    variants = [(fault.severity, expr)]
    if by_role(fault, condition):
        node = f"on ($host) {records.RANK} == 1"
        # A host's first scrape can arrive after its rank was looked for, and before this rule is evaluated.
        role = "htcondor_host_role_info"
        unranked = f'{role}{{role="execute_node"}} unless on ($host) {role}{{role!="execute_node"}}'
        page = f"{expr} unless {node}\nunless on ($host) ({unranked})"
        variants = [(WARNING, f"{expr} and {node}"), (CRITICAL, page)]
    for severity, variant in variants:
        rule: Rule = {"alert": fault.alert, "expr": _filled(variant, site, **numbers)}
        if condition.wait:
            rule["for"] = condition.wait
        if fault.kind not in _UNANSWERED and (not held or condition.pooled):
            rule["keep_firing_for"] = "3m"  # Across a failed scrape or a restart.
        labels = {"severity": severity} | ({"execute_host": links.HOST} if fault.alert in NODE_SIDE else {})
        yield rule | {"labels": labels, "annotations": _annotations(fault, condition, site)}


def _annotations(fault: Fault, condition: Condition, site: Site) -> dict[str, str]:
    text = re.sub(r"(?<!\{)\{(\w+)\}", lambda m: _VALUES.get(m[1], f"{{{{ $labels.{m[1]} }}}}"), condition.text)
    next_step = condition.step or re.split(r"(?<=\.) (?=[A-Z`])", fault.advice)[0]
    if "execute_host" in condition.labels:
        next_step = next_step.replace("-name HOST", "-name {{ $labels.execute_host }}")
    return {
        "summary": fault.summary,
        "description": f"{text} {next_step}",
        "runbook_url": links.runbook(fault, site),
        "status_url": links.status(fault, condition, site),
    }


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


def _number(value: float, whole: bool = False) -> str:
    return f"{max(1, round(value)) if whole else value:.15g}"
