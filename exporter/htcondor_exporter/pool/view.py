"""What is wrong in the whole pool now. It needs only the exporters' series, and does better with the shipped rules."""

import math
import re
import urllib.parse
from collections import defaultdict
from typing import NamedTuple

from htcondor_exporter.alerting.promql import scoped
from htcondor_exporter.alerting.records import RANK, VITAL
from htcondor_exporter.errors import Failure
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import CRITICAL, SEVERITIES, WARNING, Severity
from htcondor_exporter.metrics.catalog.incidents import INCIDENT_BEGAN, INCIDENT_JOBS, INCIDENT_LOST, OPEN_INCIDENTS
from htcondor_exporter.pool import prometheus, rows
from htcondor_exporter.pool.rows import Row, Sighting
from htcondor_exporter.settings.site import Site, is_url

_PART = "htcondor_part"  # A label that says which part of the query a series answers.
_SUBJECTS = ("daemon", "execute_host", "endpoint", "user")
_ROLES = {3: "central manager", 2: "access point", 1: "execute node"}
_UNSEEN = {"old": "runs an exporter that is too old to report incidents", "unread": "cannot read all its logs"}


class Host(NamedTuple):
    pool: str
    instance: str
    role: str  # "" if it is not known.
    problem: str  # It follows the host's name in a sentence.
    severity: Severity


class Pool(NamedTuple):
    rows: list[Row]  # The worst first.
    unanswered: list[Host]  # Prometheus cannot scrape them.
    unseen: list[Host]  # They answer, but cannot say what is wrong there.
    answering: int
    gaps: list[str]  # Why more may be wrong than this shows. If there is any, never call the pool healthy.


def ask(url: str, config_file: str, site: Site, faults: Faults) -> Pool:
    """It may wait for some seconds. Raises Failure if that cannot be asked, or has no exporter."""
    answer = prometheus.query(url, config_file, _query(site))
    parts: dict[str, list[tuple[dict[str, str], int]]] = defaultdict(list)
    for series in answer.series:
        if math.isfinite(series.value[1]):
            parts[series.metric.pop(_PART, "")].append((series.metric, round(series.value[1])))

    def place(labels: dict[str, str]) -> tuple[str, str]:
        return "/".join(labels.get(name, "") for name in site.pool_labels), labels.get("instance", "")

    unanswered = [
        Host(*place(labels), _ROLES.get(rank, ""), "does not answer", CRITICAL if rank > 1 else WARNING)
        for labels, rank in parts["down"]
    ]
    unseen = [Host(*place(labels), "", text, WARNING) for part, text in _UNSEEN.items() for labels, _ in parts[part]]
    answering, gaps = sum(count for _, count in parts["answering"]), answer.gaps
    if not (answering or unanswered or unseen):
        raise Failure(" ".join([f"Prometheus at {url} has no series of any exporter; check its targets.", *gaps]))
    if not answering:
        gaps.append("No exporter reports its incidents.")
    known = {labels.get(site.pool_labels[0]) for part in ("answering", "down", "old") for labels, _ in parts[part]}
    gaps += (f"Prometheus has no exporter in the pool {name}." for name in site.pools if name not in known)

    addresses = {place(labels): labels.get("url", "") for labels, _ in parts["link"]}
    jobs, lost = ({frozenset(labels.items()): value for labels, value in parts[part]} for part in ("jobs", "lost"))
    sightings = []
    for labels, began in parts["began"]:
        severity = next((each for each in SEVERITIES if each == labels.get("severity")), WARNING)
        same = frozenset(labels.items())
        sightings.append(
            Sighting(
                *place(labels),
                kind=labels.get("kind", ""),
                severity=severity,
                fault=labels.get("fault", ""),
                began=began,
                jobs=jobs.get(same, 0),
                lost_core_seconds=lost.get(same, 0),
                url=_link(labels, began, addresses.get(place(labels), ""), site),
                **{name: labels.get(name, "") for name in (*_SUBJECTS, "why")},
            )
        )
    unanswered.sort(key=lambda host: (SEVERITIES.index(host.severity), host))
    return Pool(rows.joined(sightings, faults), unanswered, sorted(unseen), answering, gaps)


def alike(hosts: list[Host]) -> list[list[Host]]:
    """In groups that one sentence can tell of."""
    groups = defaultdict(list)
    for host in hosts:
        groups[host._replace(instance="")].append(host)
    return list(groups.values())


def _query(site: Site) -> str:
    """One query, so that its parts are of one moment. Each `by` counts a host once where there are replicas."""
    host = site.host
    incident = ", ".join((host, *INCIDENT_BEGAN.labels, *_SUBJECTS, "why"))
    running = "htcondor_exporter_build_info"
    reporting = f'{OPEN_INCIDENTS.name}{{severity="{WARNING}"}}'  # One series for each host is enough.
    named = "up" if re.search(r"(^|,)\s*job\s*=", site.selector) else 'up{job="htcondor"}'
    # Without the rules, nothing remembers a host that is down. Then it is ours if its job's other targets are.
    ours = f"{RANK} or {VITAL} or 0 * {named} or 0 * (up and on (job) last_over_time({running}[15m]))"
    parts = {
        "began": f"min by ({incident}) ({INCIDENT_BEGAN.name})",
        "jobs": f"max by ({incident}) ({INCIDENT_JOBS.name})",
        "lost": f"max by ({incident}) ({INCIDENT_LOST.name})",
        "link": f"group by ({host}, url) (htcondor_exporter_web_info and on ({host}) {INCIDENT_BEGAN.name})",
        "answering": f"count by ({site.pool}) (group by ({host}) ({reporting}))",
        "down": f"max by ({host}) ({ours}) and on ({host}) max by ({host}) (up) == 0",
        "old": f"group by ({host}) ({running} unless on ({host}) {reporting})",
        "unread": f"group by ({host}) (htcondor_exporter_unreadable_files > 0"
        " or htcondor_exporter_blind_spots > 0"
        f" or {running} unless on ({host}) htcondor_exporter_files > 0)",
    }
    return " or ".join(
        f'label_replace({scoped(expr, site.selector)}, "{_PART}", "{part}", "", "")' for part, expr in parts.items()
    )


def _link(labels: dict[str, str], began: int, address: str, site: Site) -> str:
    instance = labels.get("instance", "")
    own = site.status_url.replace("{instance}", instance).replace("{host}", re.sub(r":[0-9]+$", "", instance))
    base = (own or address or f"http://{instance}").rstrip("/")
    subject = {name: labels[name] for name in _SUBJECTS if name in labels}
    kind = urllib.parse.quote(labels.get("kind", ""), safe="")
    return f"{base}/findings/{kind}?{urllib.parse.urlencode(subject | {'at': str(began)})}" if is_url(base) else ""
