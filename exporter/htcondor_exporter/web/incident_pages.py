"""The status page, the incidents, and where the link of an alert lands."""

import hashlib
import json
from collections.abc import Sequence

from htcondor_exporter.alerting import verdicts
from htcondor_exporter.faults.fault import INFO, Fault
from htcondor_exporter.incidents.incident import SITE, USER, Incident
from htcondor_exporter.reports import incident_rows, incident_search, page, totals
from htcondor_exporter.reports.incident_search import SERIOUS, STATES, WHOSE, Filter
from htcondor_exporter.reports.page import Card
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import HEADERS, Refused, Visit

_ALL = "all"
_WINDOWS = {**page.WINDOWS, "month": 31 * 86400, _ALL: 2**40}
_API_ROWS = 500
_MAX_SHOWN = 10
_NOT_LABELS = ("at", "last", "refresh")


def status(visit: Visit) -> Response:
    report, frame = visit.report(visit.since), visit.frame
    return visit.html(
        "status",
        report=report,
        overview=page.overview(report, frame, visit.runbooks),
        problems=[each for each in visit.problems if not (each.ended or each.is_blind_spot)],
        chart=totals.chart(visit.history, totals.EVERYTHING, visit.since, frame.now),
        worst=totals.worst(visit.history, visit.since),
        runbooks=visit.runbooks,
    )


def incidents(visit: Visit) -> Response:
    wanted = _filter(visit, SITE)
    sheet = incident_search.listed(visit.history, wanted, visit.asked, visit.as_of)
    cards = [_card(visit, each) for each in sheet.rows]
    return visit.html("incidents", sheet=sheet.having(cards), wanted=wanted, windows=_WINDOWS)


def api(visit: Visit, *path: str) -> Response:
    if path != ("v1", "incidents"):
        raise Refused(404, "No such route", "There is only /api/v1/incidents.")
    frame, wanted = visit.frame, _filter(visit, "all")._replace(consequences=True)
    sheet = incident_search.listed(visit.history, wanted, visit.asked._replace(size=_API_ROWS), visit.as_of)
    found = incident_rows.in_order(sheet.rows) if not visit.asked.sort else sheet.rows
    found = found if sheet.start == visit.asked.start else []
    host = next((name for name in visit.state.liveness.hosts if name != "localhost"), "")
    rows = [incident_rows.row(frame.audience.incident(each), host, frame.zone, frame.audience.words) for each in found]
    after = sheet.start + len(sheet.rows)
    more = f"?{frame.paged(start=after).partition('?')[2]}" if after < sheet.total else None
    return as_json({"incidents": rows, "total": sheet.total, "next": more})


def as_json(document: object, status: int = 200) -> Response:
    return Response(status, json.dumps(document).encode() + b"\n", "application/json", HEADERS)


def _filter(visit: Visit, whose: str) -> Filter:
    since = visit.as_of - _WINDOWS[visit.choice("last", _WINDOWS, _ALL)]
    chosen = visit.choice("state", STATES), visit.choice("whose", WHOSE, whose), visit.choice("severity", SERIOUS)
    return Filter(since, visit.until, *chosen, visit.frame.query.get("kind", ""))


def incident(visit: Visit, id: str) -> Response:
    if found := visit.history.incident(id):
        return _show(visit, [found], "")
    kept = f"They are kept for {visit.published.config.incident_days} days, on the host whose logs show them."
    raise Refused(404, "No such incident is stored", kept)


def of_alert(visit: Visit, kind: str, token: str = "") -> Response:
    """`token` is in addresses from before incidents had ids. It was a hash of what the finding was about."""
    frame, fault = visit.frame, visit.published.config.faults.get(kind)
    hidden = (*_NOT_LABELS, *(() if frame.audience.words else ("user",)))
    labels = {name: value for name, value in frame.query.items() if name not in hidden}
    if fault and not verdicts.applies_to(fault):
        return _own_problem(visit, fault, labels)
    began = visit.number("at")
    found = incident_search.of_alert(visit.history, kind, labels, began, frame.now)
    if not (found or fault):
        raise Refused(404, "No such kind of incident", "The status page has all that there are now.")
    book = visit.runbooks.of_kind(kind)
    if found:
        return _show(visit, [each for each in found if token in _old_tokens(each)] or found, book)
    named = [(name, value) for name, value in labels.items() if name in page.KINDS and value]
    values = {"fault": fault, "began": began, "named": named, "book": book, "runbooks": visit.runbooks}
    return visit.html("no_incident", report=visit.report(frame.now), **values)


def _old_tokens(incident: Incident) -> list[str]:
    subjects = incident.subject, incident.daemon
    return [hashlib.sha256(subject.encode(errors="replace")).hexdigest()[:8] for subject in subjects]


def _own_problem(visit: Visit, fault: Fault, labels: dict[str, str]) -> Response:
    problems = [each for each in visit.problems if each.kind == fault.kind]
    named = [
        each
        for each in problems
        if (labels.get("log", each.log), labels.get("cause", each.cause)) == (each.log, each.cause)
    ]
    return visit.html(
        "own_problem",
        fault=fault,
        problems=named or ([] if "log" in labels else problems),
        started=visit.own.started,
        report=visit.report(visit.frame.now),
        book=visit.runbooks.of_kind(fault.kind),
        runbooks=visit.runbooks,
    )


def _show(visit: Visit, found: Sequence[Incident], book: str) -> Response:
    first, history = found[0], visit.history
    card, cause = _card(visit, first), incident_search.cause_of(history, first)
    previous = history.incident(first.previous) if first.previous else None
    going_on = [each for each in history.incidents(only_open=True) if each.id != cause.id]
    relapse = next((each for each in going_on if each.subject == first.subject and each.id != first.id), None)
    return visit.html(
        "incident",
        card=card,
        cause=_card(visit, cause) if cause.id != first.id else None,
        alike=[_card(visit, each) for each in found[1:_MAX_SHOWN]],
        previous=previous and visit.frame.audience.incident(previous),
        relapse=relapse and visit.frame.audience.incident(relapse),
        others=sum(not each.caused_by and each.fault != USER and each.severity != INFO for each in going_on),
        book=book or "".join(card.runbooks[:1]),
        runbooks=visit.runbooks,
    )


def _card(visit: Visit, incident: Incident) -> Card:
    effects = sorted(visit.history.consequences(incident.id), key=lambda each: each.rank)
    return page.card(incident, effects, visit.frame.audience, visit.runbooks)
