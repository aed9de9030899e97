"""A report as text for a terminal, and as JSON."""

import json
import textwrap
from collections.abc import Iterator

from htcondor_exporter.phrases import listing
from htcondor_exporter.reports.report import GOOD, Report

_WIDTH = 100


def as_text(report: Report) -> str:
    return "\n".join(_lines(report)) + "\n"


def _lines(report: Report) -> Iterator[str]:
    yield report.verdict
    for number, finding in enumerate(report.findings, 1):
        yield f"\n{number}. [{finding.severity}] {finding.title}"
        parts = {"Logs show": finding.summary, "When": report.when(finding), "Likely": finding.likely}
        for label, text in (parts | {"Try": finding.advice}).items():
            if text:
                first, rest = f"   {label + ':':11}", " " * 14
                yield textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
        if finding.evidence:
            yield "   Evidence:"
            yield from (f"     {line.file}:{line.number}: {line.text}" for line in finding.evidence)
    notes = [*_unseen(report), *report.notes]
    if report.tone != GOOD and not report.findings and (read := [log.kind for log in report.logs if log.lines]):
        notes.insert(0, f"Checked: the {listing(read)} {'logs' if len(read) > 1 else 'log'}.")
    if report.omitted:
        notes.insert(0, f"{report.omitted} more, all less serious, are shown with --all.")
    if notes:
        yield "\n" + "\n".join(notes)


def _unseen(report: Report) -> Iterator[str]:
    spots = [spot for spot in report.blind_spots if spot.serious]
    yield from (f"{spot.seen} {spot.fix}".strip() for spot in spots)
    for log in report.logs:
        if log.problems and all(spot.log != log.kind for spot in spots):
            yield f"The {log.kind} log: {log.problems}."


def as_json(report: Report) -> str:
    findings = [
        {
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
            "lost_bytes": finding.lost_bytes,
            "culprits": [culprit._asdict() for culprit in finding.culprits],
            "jobs": finding.jobs,
            "covers": finding.covers,
            "evidence": [{"file": line.file, "line": line.number, "text": line.text} for line in finding.evidence],
        }
        for finding in report.findings
    ]
    notes = [*_unseen(report), *report.notes]
    document = {"verdict": report.verdict, "findings": findings, "omitted": report.omitted, "notes": notes}
    return json.dumps(document, indent=2) + "\n"
