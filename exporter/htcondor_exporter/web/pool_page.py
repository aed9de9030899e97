"""What is wrong in the whole pool, as Prometheus has it."""

from collections.abc import Callable
from typing import Any

from htcondor_exporter.errors import Failure
from htcondor_exporter.faults.fault import INFO, SEVERITIES, WARNING, worst
from htcondor_exporter.incidents.incident import USER
from htcondor_exporter.pool import view
from htcondor_exporter.pool.rows import Row
from htcondor_exporter.reports import sheet
from htcondor_exporter.reports.report import GOOD
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import Refused, Visit

_SORTS: dict[str, Callable[[Row], Any]] = {
    "severity": lambda row: (row.first.fault != USER, -SEVERITIES.index(row.severity)),
    "title": lambda row: (row.title, row.first.subject),
    "hosts": lambda row: len({each.instance for each in row.sightings}),
    "began": lambda row: row.began,
    "jobs": lambda row: row.jobs,
    "cost": lambda row: row.lost_core_seconds,
}


def pool(visit: Visit) -> Response:
    config, audience = visit.published.config, visit.frame.audience
    if not config.prometheus_url:
        raise Refused(404, "This exporter knows only its own host", "Give `serve` the flag `--prometheus.url`.")
    try:
        found = view.ask(config.prometheus_url, config.prometheus_config_file, visit.site, config.faults)
    except Failure as failure:
        # The reason has addresses and paths, and quotes a server.
        return visit.html("pool", 502, pool=None, why=str(failure) if audience.jobs else "")
    rows = found.rows if audience.words else [_without_users(row) for row in found.rows]
    ours = [row for row in rows if row.first.fault != USER and row.severity != INFO]
    doubts = [host.severity for host in (*found.unanswered, *found.unseen)] + [WARNING] * len(found.gaps)
    return visit.html(
        "pool",
        pool=found._replace(rows=[]),
        sheet=sheet.of_list(rows, _SORTS, "-severity", visit.asked),
        serious=len(ours),
        tone=worst(*(row.severity for row in ours), *doubts) if ours or doubts else GOOD,
    )


def _without_users(row: Row) -> Row:
    """A link has the user's name as a label, and finds its incident by the time without it."""
    sightings = [each._replace(user="", url=_unnamed(each.url)) if each.user else each for each in row.sightings]
    return row._replace(sightings=sightings)


def _unnamed(url: str) -> str:
    path, mark, query = url.partition("?")
    return path + mark + "&".join(pair for pair in query.split("&") if not pair.startswith("user="))
