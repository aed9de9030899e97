"""Runs and holds: all of them, and those of each node, user and endpoint."""

from collections import Counter
from operator import attrgetter

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.reports import incident_search, listing, page, sheet, totals
from htcondor_exporter.reports.listing import Listed, Place, Span
from htcondor_exporter.reports.page import KINDS
from htcondor_exporter.reports.totals import EVERY_OUTCOME, EVERYTHING, Scope
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import Refused, Visit

_FIELDS = {"name": "name", "runs": "runs", "bad": "bad", "share": "share", "lost": "lost_seconds"}
_SORTS = {key: attrgetter(field) for key, field in (_FIELDS | {"cost": "lost_core_seconds"}).items()}


def names(visit: Visit, *, kind: str) -> Response:
    visit.may_see(users=kind == "user")
    start, found = totals.by_name(visit.history, KINDS[kind].column, visit.since, visit.as_of)
    blamed = {
        culprit.name: visit.frame.audience.incident(incident)
        for incident in sorted(visit.history.incidents(only_open=True), key=lambda each: each.rank, reverse=True)
        for culprit in incident.culprits
        if culprit.kind == kind
    }
    rows = sheet.of_list(found, _SORTS, "-bad", visit.asked)
    return visit.html("names", kind=kind, sheet=rows, start=start, blamed=blamed)


def named(visit: Visit, name: str, *, kind: str) -> Response:
    visit.may_see(users=kind == "user")
    history, scope, span = visit.history, Scope(KINDS[kind].column, name), _span(visit)
    hit = incident_search.that_hit(history, listing.bad_ends(history, scope, span._replace(before=None))).values()
    runs_hit = Counter(each.id for each in hit)
    blamed = incident_search.that_blame(history, kind, name, span.since)
    found: dict[str, Incident] = {each.id: each for each in (*hit, *blamed)}
    held = kind == "user" and listing.has_holds(history, name)
    if not (found or held or listing.known(history, scope)):
        raise Refused(404, f"No run of the {KINDS[kind].noun} {name} is stored", kept(visit))
    # What is open, and then what is behind most of its bad runs.
    ordered = sorted(found.values(), key=lambda each: (bool(each.end_reason), -runs_hit[each.id], each.rank))
    behind = [(visit.frame.audience.incident(each), runs_hit[each.id]) for each in ordered]
    return _runs(visit, scope, kind=kind, name=name, behind=behind, held=held)


def runs(visit: Visit) -> Response:
    return _runs(visit, EVERYTHING, kind="", name="", behind=[], held=False)


def _runs(visit: Visit, scope: Scope, **values: object) -> Response:
    outcome, listed = visit.choice("outcome", ("", listing.BAD, *EVERY_OUTCOME)), None
    if visit.frame.audience.jobs:
        listed = shown(visit, listing.runs(visit.history, scope, _span(visit), outcome, visit.asked))
    added = totals.add_up(visit.history, scope, visit.since, visit.as_of)
    return visit.html("runs", listed=listed, outcome=outcome, totals=added, **values)


def holds(visit: Visit) -> Response:
    query = visit.frame.query
    visit.may_see(jobs=True, users="user" in query)
    equal = {column: query[key] for key, column in (("reason", "reason"), ("user", "owner")) if key in query}
    listed = shown(visit, listing.holds(visit.history, _span(visit), equal, visit.asked))
    reasons = [] if "owner" in equal else totals.holds(visit.history, visit.since)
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
