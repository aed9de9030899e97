"""The search box: an incident, a job, a hold's reason, or the name of a node, a user or an endpoint."""

import re
from typing import NamedTuple

from htcondor_exporter.condor.codes import HOLD_NAMES
from htcondor_exporter.reports import listing
from htcondor_exporter.reports.job_story import job_id
from htcondor_exporter.reports.page import KINDS
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import Visit, redirect

_NOUN = re.compile(r"(?i)(?:job|cluster|incident|user|node|host|endpoint|reason)\s+")


class Match(NamedTuple):
    noun: str
    name: str
    link: str


def search(visit: Visit) -> Response:
    frame = visit.frame
    text = frame.query.get("q", "").strip()
    sought = text[noun.end() :] if (noun := _NOUN.match(text)) else text
    if job := job_id(sought.strip("().,:")):
        return redirect(frame.link("jobs", job))
    if visit.history.incident(sought):
        return redirect(frame.link("incidents", sought))
    matches = [match for kind in KINDS for match in _names(visit, kind, sought)] + _others(visit, sought)
    exact = [match for match in matches if match.name.lower() == sought.lower()]
    if len(best := exact or matches) == 1:
        return redirect(best[0].link)
    return visit.html("search", text=text, matches=matches, limit=listing.MAX_MATCHES)


def _names(visit: Visit, kind: str, text: str) -> list[Match]:
    """Takes them as HTCondor writes them: alice@pool, slot1@node, <node:9618?...>, https://endpoint:8443/file."""
    (route, column, noun), history = KINDS[kind], visit.history
    if kind == "user":
        part = text.partition("@")[0] if visit.frame.audience.words else ""
    else:
        address = re.split(r"[/?>]", text.rpartition("://")[2].lstrip("<"))[0].rpartition("@")[2]
        part = re.sub(r":\d{1,5}$", "", address) if address.count(":") == 1 or "]:" in address else address
    found = listing.names(history, column, part) if part else []
    if kind == "user" and part and not found and listing.has_holds(history, part):
        found = [part]
    return [Match(noun, name, visit.frame.link(route, name)) for name in ([part] if part in found else found)]


def _others(visit: Visit, text: str) -> list[Match]:
    part, frame = "".join(text.lower().split()), visit.frame
    if len(part) < 4:
        return []
    reasons = [name for name in dict.fromkeys(HOLD_NAMES.values()) if part in name.lower() and frame.audience.jobs]
    books = [name for name in visit.runbooks.index if part in name.lower()]
    return [
        *(Match("hold reason", name, frame.link("holds", reason=name)) for name in reasons),
        *(Match("runbook", name, frame.link("runbooks", name)) for name in books),
    ]
