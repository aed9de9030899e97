"""Runs and holds: all of them, and those of each node, user and endpoint."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.observations.failure_groups import lost_core_seconds
from htcondor_exporter.records.record import Run
from htcondor_exporter.reports import incident_search, listing, page, sheet, totals
from htcondor_exporter.reports.listing import Listed, Place, Span
from htcondor_exporter.reports.page import KINDS
from htcondor_exporter.reports.totals import EVERY_OUTCOME, EVERYTHING, Scope
from htcondor_exporter.storage.totals import Sums
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import Refused, Visit

_BAD = ("succeeded", "finished")
_USUAL = "-blamed"
# The sums that each column needs beside `runs`, and its value.
_SORTS: dict[str, tuple[tuple[str, ...], Callable[[Sums], Any]]] = {
    "name": ((), lambda _: 0),
    "runs": ((), lambda sums: sums.runs),
    "bad": (_BAD, lambda sums: sums.bad),
    "share": (_BAD, lambda sums: sums.bad / sums.runs),
    "blamed": (("blamed",), lambda sums: sums.blamed),
    "lost": (("lost_seconds",), lambda sums: sums.lost_seconds),
    "cost": (("lost_core_seconds",), lambda sums: sums.lost_core_seconds),
}


def names(visit: Visit, *, kind: str) -> Response:
    visit.may_see(users=kind == "user")
    history, column = visit.history, KINDS[kind].column
    start = history.totals.edge(visit.since, column)
    blamed = {
        culprit.name: visit.frame.audience.incident(incident)
        for incident in sorted(history.incidents(only_open=True), key=lambda each: each.rank, reverse=True)
        for culprit in incident.culprits
        if culprit.kind == kind
    }
    # Adding up every sum of every node takes too long, so only those of the page's own rows are.
    key, _ = visit.asked.order(_SORTS, _USUAL)
    fields, value = _SORTS[key]
    ranked = history.totals.by(column, start, visit.until + 1, fields=fields)
    order = {key: lambda name: name if key == "name" else value(ranked[name])}
    rows = sheet.of_list(sorted(ranked), order, _USUAL, visit.asked)
    sums = history.totals.by(column, start, visit.until + 1, rows.rows)
    rows = rows.having([(name, sums[name]) for name in rows.rows if name in sums])
    return visit.html("names", kind=kind, sheet=rows, start=start, blamed=blamed)


def named(visit: Visit, name: str, *, kind: str) -> Response:
    visit.may_see(users=kind == "user")
    history, scope, span = visit.history, Scope(KINDS[kind].column, name), _span(visit)
    bad, partly = listing.bad_runs(history, scope, span._replace(before=None))
    hit = list(filter(None, incident_search.that_hit(history, bad)))
    runs_hit = Counter(each.id for each in hit)
    blamed = incident_search.that_blame(history, kind, name, span.since)
    found: dict[str, Incident] = {each.id: each for each in (*hit, *blamed)}
    held = kind == "user" and listing.has_holds(history, name)
    if not (found or held or listing.known(history, scope)):
        raise Refused(404, f"No run of the {KINDS[kind].noun} {name} is stored", kept(visit))
    # What is open, and then what is behind most of its bad runs.
    ordered = sorted(found.values(), key=lambda each: (bool(each.end_reason), -runs_hit[each.id], each.rank))
    behind = [(visit.frame.audience.incident(each), runs_hit[each.id]) for each in ordered]
    worst = {column: _worst(bad, column) for column in totals.COLUMNS if column != scope.column}
    return _runs(
        visit, scope, kind=kind, name=name, behind=behind, held=held, worst=worst, sample=len(bad) if partly else None
    )


def _worst(runs: list[Run], column: str) -> dict[str, Sums]:
    """Its sums have only bad runs."""
    worst = {}
    for name, count in Counter(filter(None, (getattr(run, column) for run in runs))).most_common(totals.MAX_WORST):
        own = [run for run in runs if getattr(run, column) == name]
        lost, cores = sum(run.lost_seconds or 0 for run in own), sum(map(lost_core_seconds, own))
        worst[name] = Sums(count, lost_seconds=lost, lost_core_seconds=cores)
    return worst


def runs(visit: Visit) -> Response:
    return _runs(visit, EVERYTHING, kind="", name="")


def _runs(visit: Visit, scope: Scope, **values: object) -> Response:
    outcome, listed = visit.choice("outcome", ("", listing.BAD, *EVERY_OUTCOME)), None
    if visit.frame.audience.jobs:
        listed = shown(visit, listing.runs(visit.history, scope, _span(visit), outcome, visit.asked))
    chart = totals.chart(visit.history, scope, visit.since, visit.frame.now)
    return visit.html("runs", listed=listed, outcome=outcome, chart=chart, **values)


def holds(visit: Visit) -> Response:
    query = visit.frame.query
    visit.may_see(jobs=True, users="user" in query)
    equal = {column: query[key] for key, column in (("reason", "reason"), ("user", "owner")) if key in query}
    listed = shown(visit, listing.holds(visit.history, _span(visit), equal, visit.asked))
    reasons = [] if "owner" in equal else listing.reasons(visit.history, _span(visit))
    return visit.html("holds", listed=listed, equal=equal, reasons=reasons)


def shown(visit: Visit, listed: Listed) -> Listed:
    rows = page.rows(listed.sheet.rows, visit.history, visit.frame.audience)
    return listed._replace(sheet=listed.sheet.having(rows))


def kept(visit: Visit) -> str:
    config = visit.published.config
    return f"Runs are stored once they have ended, for {config.keep_days} days and up to {config.keep_runs:,}."


def _span(visit: Visit) -> Span:
    text = visit.frame.query.get("before", "")
    if text and not Place.parse(text):
        raise Refused(400, "No such place in the list", "`before` must be as the link to older rows gave it.")
    return Span(visit.since, visit.until, Place.parse(text))
