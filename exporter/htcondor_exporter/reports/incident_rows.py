"""The rows of `incidents` and of /api/v1/incidents."""

from collections.abc import Iterable, Mapping
from datetime import datetime, tzinfo

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.phrases import duration, shown
from htcondor_exporter.reports.tables import Row, Table, core_hours, iso_time

KEYS = (
    *("id", "kind", "title", "culprits", "severity", "state", "began", "ended", "end_reason", "host", "daemon"),
    *("execute_host", "user", "endpoint", "count", "jobs", "lost_core_seconds", "caused_by", "previous", "alert"),
    "fault",
)


def row(incident: Incident, host: str, zone: tzinfo | None, names: bool) -> Row:
    """Without `names` it names no user and quotes no log."""
    own = {
        "title": shown(incident.title, names),
        "culprits": [each._asdict() for each in incident.culprits if names or each.kind != "user"],
        "began": iso_time(incident.began, zone),
        "ended": iso_time(incident.ended, zone),
        "host": incident.host or host,
        "user": incident.user if names else "",
        "jobs": incident.job_count,
    }
    values = (own[key] if key in own else getattr(incident, key) for key in KEYS)
    return {key: None if value == "" else value for key, value in zip(KEYS, values, strict=True)}


def table(incidents: Iterable[Incident], host: str, zone: tzinfo | None, names: bool) -> Table:
    rows = [row(incident, host, zone, names) for incident in in_order(incidents)]
    several = any(each["host"] != (host or None) for each in rows)
    return Table(KEYS, rows, lambda each: _for_people(each, several), "No incident matches.")


def in_order(incidents: Iterable[Incident]) -> list[Incident]:
    """The worst first, each followed by its consequences."""
    by_id = {incident.id: incident for incident in incidents}

    def place(incident: Incident) -> tuple[object, ...]:
        top = incident
        while top.caused_by in by_id:
            top = by_id[top.caused_by]
        return top.rank, top is not incident, incident.rank

    return sorted(by_id.values(), key=place)


def _for_people(row: Row, with_host: bool) -> Mapping[str, object]:
    began, ended, lost = str(row["began"] or ""), str(row["ended"] or ""), row["lost_core_seconds"]
    lasted = (
        (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds() if began and ended else None
    )
    return {
        "ID": row["id"],
        "STATE": row["end_reason"] if row["end_reason"] in ("recovered", "superseded") else row["state"],
        "SEVERITY": row["severity"],
        "BEGAN": began[:19].replace("T", " "),
        "LASTED": None if lasted is None else duration(lasted),
        "JOBS": row["jobs"] or None,
        "LOST_CORE_HOURS": core_hours(lost or None),
        "ALERT": row["alert"],
        **({"HOST": row["host"]} if with_host else {}),
        "TITLE": f"{'(with the above) ' if row['caused_by'] else ''}{row['title']}",
    }
