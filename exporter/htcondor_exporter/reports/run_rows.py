"""The rows of `runs`."""

import functools
from collections.abc import Mapping, Sequence
from datetime import tzinfo

from htcondor_exporter.condor.codes import signal_name
from htcondor_exporter.observations.failure_groups import LOST_CORE_SECONDS, lost_core_seconds
from htcondor_exporter.records.record import FINISHED, OUTCOMES, Run
from htcondor_exporter.reports.tables import Row, Table, core_hours, iso_time
from htcondor_exporter.storage.history import History
from htcondor_exporter.storage.totals import CORE_SECONDS

_KEYS = (
    *("job", "owner", "execute_host", "started", "ended", "seconds", "lost_seconds", "cpus", "outcome", "exit_code"),
    *("signal", "code", "subcode", "reason", "fault", "endpoint", "detail", "blame"),
)
_TOTALS = {
    "runs": "count(*)",
    "jobs": "count(DISTINCT job)",
    **{outcome: f"sum(outcome = '{outcome}')" for outcome in OUTCOMES},
    "seconds": "coalesce(sum(seconds), 0)",
    "lost_seconds": "coalesce(sum(lost_seconds), 0)",
    "core_seconds": f"sum({CORE_SECONDS})",
    "lost_core_seconds": f"sum({LOST_CORE_SECONDS})",
}
# A failed run has no code, so its exit code or signal stands for its reason.
_REASON = """CASE WHEN reason != '' THEN reason WHEN outcome != 'failed' THEN ''
    WHEN signal IS NOT NULL THEN 'signal ' || signal ELSE coalesce('exit code ' || exit_code, '') END"""


def each(history: History, where: str, values: Sequence[object], zone: tzinfo | None, with_text: bool) -> Table:
    """The owner, and HTCondor's own words, which may name a user, need `with_text`."""

    def row(run: Run) -> Row:
        fields = {key: None if (value := getattr(run, key)) == "" else value for key in _KEYS}
        fields["core_seconds"] = None if run.seconds is None else run.seconds * (run.cpus or 1)
        fields["lost_core_seconds"] = lost_core_seconds(run)
        if history.hosts:
            fields["host"] = history.host_of(run)
        fields["started"] = iso_time(run.started, zone)
        fields["ended"] = (
            iso_time(run.ended, zone) if run.status or run.seconds is not None or not run.started else None
        )
        fields["outcome"] = None if run.outcome == FINISHED else run.outcome
        return fields if with_text else fields | {"owner": None, "detail": None}

    return Table(
        (*_KEYS, "core_seconds", "lost_core_seconds", *["host"] * bool(history.hosts)),
        map(row, history.many_runs(f"{where} ORDER BY ended, cluster, length(job), job, id", values)),
        _run_for_people,
    )


def totals(history: History, by: str, where: str, values: Sequence[object], zone: tzinfo | None) -> Table:
    sums = ", ".join((_TOTALS | {"jobs": f"count(DISTINCT {history.distinct_job})"}).values())
    bad = f"sum(outcome NOT IN ('succeeded', '{FINISHED}'))"
    history.connection.create_function("day_of", 1, functools.cache(lambda at: str(iso_time(at, zone))[:10]))
    group = {"reason": _REASON, "day": "day_of(ended / 900 * 900)"}.get(by, by)  # Zones differ by quarters of an hour.
    if by == "cluster" and history.hosts:  # Each access point numbers its own.
        group = f"CASE {' '.join(f'WHEN {history.is_of(host)} THEN ?' for host in history.hosts)} END || '#' || cluster"
        values = [*history.hosts, *values]
    order = "1" if by == "day" else f"{bad} DESC, sum(lost_seconds) DESC, 2 DESC, 1"
    query = f"SELECT {group}, {sums} FROM runs WHERE {where} GROUP BY 1 ORDER BY {order}"
    keys = (by, *_TOTALS)
    rows = [dict(zip(keys, (name or None, *rest), strict=True)) for name, *rest in history.rows(query, values)]
    # A run with no endpoint or no reason is no culprit.
    rows.sort(key=lambda row: row[by] is None and by in ("endpoint", "reason"))
    return Table(keys, rows, _totals_for_people)


def _length(seconds: object) -> str | None:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}" if isinstance(seconds, int) else None


def _run_for_people(row: Row) -> Mapping[str, object]:
    why = [
        f"exit code {row['exit_code']}" if row["exit_code"] else "",
        signal_name(str(row["signal"])) if row["signal"] else "",
        f"{row['reason'] or 'code'} {row['code']}/{row['subcode'] or 0}" if row["code"] is not None else "",
        str(row["endpoint"] or ""),
    ]
    return {
        **({"HOST": row["host"]} if "host" in row else {}),
        "JOB": row["job"],
        "OWNER": row["owner"],
        "EXECUTE_HOST": row["execute_host"],
        "ENDED": str(row["ended"] or "")[:19].replace("T", " "),
        "LENGTH": _length(row["seconds"]),
        "LOST": _length(row["lost_seconds"] or None),
        "LOST_CORE_HOURS": core_hours(row["lost_core_seconds"] or None),
        "OUTCOME": row["outcome"] or FINISHED,
        "WHY": ", ".join(filter(None, why)),
    }


def _totals_for_people(row: Row) -> Mapping[str, object]:
    counts = {key.upper(): value for key, value in row.items() if not key.endswith("seconds")}
    return counts | {
        "TIME": _length(row["seconds"]),
        "LOST": _length(row["lost_seconds"]),
        "CORE_HOURS": core_hours(row["core_seconds"]),
        "LOST_CORE_HOURS": core_hours(row["lost_core_seconds"]),
    }
