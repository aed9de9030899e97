"""The rows of `incidents` and of /api/v1/incidents."""

import functools
from collections.abc import Iterable
from datetime import tzinfo

from htcondor_exporter.incidents.incident import RECOVERED, SUPERSEDED, Incident
from htcondor_exporter.phrases import duration, shown
from htcondor_exporter.reports.tables import Row, Table, core_hours, iso_time

KEYS = (
    *("id", "kind", "title", "culprits", "severity", "state", "began", "ended", "end_reason", "host", "daemon"),
    *("execute_host", "user", "endpoint", "count", "jobs", "lost_core_seconds", "caused_by", "previous", "alert"),
    "fault",
)
_duration = functools.lru_cache(4096)(duration)


def row(incident: Incident, host: str, zone: tzinfo | None, names: bool) -> Row:
    """Without `names` it names no user and quotes no log."""
    return {
        "id": incident.id,
        "kind": incident.kind,
        "title": shown(incident.title, names),
        "culprits": [
            {"kind": kind, "name": name, "count": count}
            for kind, name, count in incident.culprits
            if names or kind != "user"
        ],
        "severity": incident.severity,
        "state": incident.state,
        "began": iso_time(incident.began, zone),
        "ended": iso_time(incident.ended, zone),
        "end_reason": incident.end_reason or None,
        "host": incident.host or host or None,
        "daemon": incident.daemon or None,
        "execute_host": incident.execute_host or None,
        "user": (names and incident.user) or None,
        "endpoint": incident.endpoint or None,
        "count": incident.count,
        "jobs": incident.job_count,
        "lost_core_seconds": incident.lost_core_seconds,
        "caused_by": incident.caused_by or None,
        "previous": incident.previous or None,
        "alert": incident.alert or None,
        "fault": incident.fault,
    }


def table(incidents: Iterable[Incident], host: str, zone: tzinfo | None, names: bool, form: str) -> Table:
    ordered = in_order(incidents)
    if form == "table":  # A year has so many that it pays to make only the cells that are shown.
        rows = (_for_people(incident, zone, names) for incident in ordered)
    else:
        rows = (row(incident, host, zone, names) for incident in ordered)
    return Table(KEYS, rows, lambda each: each, "No incident matches.")


def in_order(incidents: Iterable[Incident]) -> list[Incident]:
    """The worst first, each followed by its consequences."""
    by_id = {incident.id: incident for incident in incidents}

    def place(incident: Incident) -> tuple[object, ...]:
        if incident.caused_by not in by_id:
            return incident.rank
        top = incident
        while top.caused_by in by_id:
            top = by_id[top.caused_by]
        return *top.rank, *incident.rank

    return sorted(by_id.values(), key=place)


def _for_people(incident: Incident, zone: tzinfo | None, names: bool) -> Row:
    began, ended, reason = incident.began, incident.ended, incident.end_reason
    return {
        "ID": incident.id,
        "STATE": reason if reason in (RECOVERED, SUPERSEDED) else incident.state,
        "SEVERITY": incident.severity,
        "BEGAN": (iso_time(began, zone) or "")[:19].replace("T", " "),
        "LASTED": _duration(ended - began) if began and ended else None,
        "JOBS": incident.job_count or None,
        "LOST_CORE_HOURS": core_hours(incident.lost_core_seconds or None),
        "ALERT": incident.alert,
        **({"HOST": incident.host} if incident.host else {}),
        "TITLE": "(with the above) " * bool(incident.caused_by) + shown(incident.title, names),
    }
