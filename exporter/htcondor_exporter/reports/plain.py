"""A report as text for a terminal, and as JSON."""

import json
import re
import textwrap
from collections.abc import Iterator

from htcondor_exporter.incidents.incident import USER
from htcondor_exporter.phrases import listing
from htcondor_exporter.reports.finding import Finding
from htcondor_exporter.reports.report import GOOD, Report

_WIDTH = 100
_COMMAND, _NO_BREAK = re.compile("`[^`]+`"), "\0"


def as_text(report: Report) -> str:
    return "\n".join(_lines(report)) + "\n"


def _lines(report: Report) -> Iterator[str]:
    yield report.verdict
    heading = ""
    for number, finding in enumerate(sorted(report.findings, key=_heading), 1):
        if (own := _heading(finding)[1]) != heading:
            yield f"\n{(heading := own)}"
        yield f"\n{number}. [{finding.severity}] {finding.title}"
        parts = {"Logs show": finding.summary, "When": _when(report, finding), "Likely": finding.likely}
        for label, text in (parts | {"Try": finding.advice, "Incident": finding.incident.id}).items():
            if text:
                yield _paragraph(label, text)
        if finding.evidence:
            yield "   Evidence:"
            yield from (f"     {line.file}:{line.number}: {line.text}" for line in finding.evidence)
    notes = _notes(report)
    if report.tone != GOOD and not report.findings and (read := [log.kind for log in report.logs if log.lines]):
        notes.insert(0, f"Checked: the {listing(read)} {'logs' if len(read) > 1 else 'log'}.")
    if report.omitted:
        notes.insert(0, f"{report.omitted} more are shown with --all.")
    if notes:
        yield "\n" + "\n".join(notes)


def _paragraph(label: str, text: str) -> str:
    """A command stays on one line, since a shell would run each piece of a broken one by itself."""
    kept = _COMMAND.sub(lambda command: command[0].replace(" ", _NO_BREAK), text)
    first, rest = f"   {label + ':':11}", " " * 14
    lines = textwrap.fill(
        kept, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False, break_long_words=False
    )
    return lines.replace(_NO_BREAK, " ")


def _heading(finding: Finding) -> tuple[int, str]:
    if finding.incident.fault == USER:
        return 2, "USERS' OWN MISTAKES"
    return (1, "OVER") if finding.incident.end_reason else (0, "OPEN")


def _when(report: Report, finding: Finding) -> str:
    incident = finding.incident
    if incident.end_reason:
        return report.when(finding)
    last = f", last seen at {report.time(incident.last)}" if incident.last > incident.began else ""
    return f"Since {report.time(incident.began)}{last}"


def _notes(report: Report) -> list[str]:
    return list(filter(None, (*_unseen(report), report.background, *report.notes)))


def _unseen(report: Report) -> Iterator[str]:
    spots = [spot for spot in report.blind_spots if spot.serious]
    yield from (f"{spot.seen} {spot.fix}".strip() for spot in spots)
    for log in report.logs:
        if log.problems and all(spot.log != log.kind for spot in spots):
            yield f"The {log.kind} log: {log.problems}."


def as_json(report: Report) -> str:
    findings = [
        {
            "id": finding.incident.id,
            "state": finding.incident.state,
            "fault": finding.incident.fault,
            "host": finding.incident.host or report.host or None,
            "kind": finding.kind,
            "severity": finding.severity,
            "title": finding.title,
            "summary": finding.summary,
            "likely": finding.likely,
            "advice": finding.advice,
            "count": finding.count,
            "first": report.time(finding.first),
            "last": report.time(finding.last),
            "lost_seconds": finding.lost_seconds,
            "lost_core_seconds": finding.lost_core_seconds,
            "lost_bytes": finding.lost_bytes,
            "culprits": [culprit._asdict() for culprit in finding.culprits],
            "jobs": finding.jobs,
            "covers": finding.covers,
            "evidence": [{"file": line.file, "line": line.number, "text": line.text} for line in finding.evidence],
        }
        for finding in report.findings
    ]
    notes = _notes(report)
    document = {"verdict": report.verdict, "findings": findings, "omitted": report.omitted, "notes": notes}
    return json.dumps(document, indent=2) + "\n"
