"""A report as one HTML page with no script and no outside asset. Every value passes through `_tag`."""

import html
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from htcondor_exporter import __version__
from htcondor_exporter.faults.finding import Finding, plural
from htcondor_exporter.reports.report import Report

_LANE = 36
_WITHHELD = (
    "Log lines hold user names and paths, so they are shown only on a loopback listener, behind "
    "authentication, or with --web.show-evidence."
)


class _Markup(str):
    """Text that is HTML already."""


def _tag(name: str, /, *children: object, **attributes: object) -> _Markup:
    shown = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"' for key, value in attributes.items()
    )
    inner = "".join(child if isinstance(child, _Markup) else html.escape(str(child)) for child in children)
    return _Markup(f"<{name}{shown}>" if name in ("meta", "link") else f"<{name}{shown}>{inner}</{name}>")


def render(report: Report, evidence: bool = True, metrics_path: str | None = None) -> str:
    """With a `metrics_path` this is the live status page, which links to it and refreshes itself."""
    head = [
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("link", rel="icon", href="data:,"),
        _tag("title", f"{report.findings[0].title if report.findings else 'No findings'} - htcondor-exporter"),
        _tag("style", _Markup(Path(__file__).with_suffix(".css").read_text())),
    ]
    about: list[object] = [f"as of {report.time(report.now)}"]
    if metrics_path:
        head.append(_tag("meta", http_equiv="refresh", content=30))
        about = ["last 24 hours, ", *about, " · ", _tag("a", "Metrics", href=metrics_path)]
        about += [" · ", _tag("a", "Runbooks", href="/runbooks/")]
    title = _tag("h1", "htcondor-exporter ", _tag("small", __version__))
    header = _tag("header", title, _tag("span", *about, class_="faint"))
    body = _tag("body", header, _tag("main", *_sections(report, evidence)))
    return f"<!doctype html>\n{_tag('html', _tag('head', *head), body, lang='en')}\n"


def _sections(report: Report, evidence: bool) -> Iterator[_Markup]:
    blind = not report.logs or any(log.problems for log in report.logs)
    tone = report.findings[0].severity if report.findings else "warning" if blind else "good"
    yield _tag("p", report.verdict, class_=f"verdict {tone}")
    if timed := [finding for finding in report.findings if finding.first]:
        yield _timeline(report, timed)
    for finding in report.findings:
        yield _finding(report, finding, evidence)
    notes = list(report.notes) if evidence else [_WITHHELD] if report.findings else []
    if report.omitted:
        notes.insert(0, f"{report.omitted} more, all less serious, are shown by `htcondor-exporter explain --all`.")
    for note in notes:
        yield _tag("p", note, class_="faint")
    if report.daemons:
        yield _tag("h2", "Daemons")
        yield _table(
            ("Daemon", "State", "Crashes in a row", "Started", "Version"),
            (
                (d.name, _tag("span", d.state, class_=f"tag {d.state}"), d.crashes, report.time(d.started), d.version)
                for d in report.daemons
            ),
        )
    yield _tag("h2", "Logs")
    yield _table(
        ("Log", "Lines read", "Last record", "Problems"),
        ((log.kind, f"{log.lines:,}", report.time(log.last_record), log.problems or "none") for log in report.logs),
    )


def _finding(report: Report, finding: Finding, evidence: bool) -> _Markup:
    parts = {
        "Logs show": finding.summary,
        "When": report.when(finding),
        "Likely": finding.likely,
        "Try": finding.advice,
    }
    rows = [tag for label, text in parts.items() if text for tag in (_tag("dt", label), _tag("dd", text))]
    children = [_tag("h3", _tag("span", finding.severity, class_="tag"), " ", finding.title), _tag("dl", *rows)]
    if evidence and finding.evidence:
        items = (_tag("li", _tag("span", f"{e.file}:{e.number} ", class_="faint"), e.text) for e in finding.evidence)
        label = _tag("summary", f"Evidence: {plural(len(finding.evidence), 'line')}")
        opened = {"open": ""} if finding is report.findings[0] else {}
        children.append(_tag("details", label, _tag("ul", *items, class_="evidence"), **opened))
    return _tag("article", *children, class_=finding.severity)


def _timeline(report: Report, findings: Sequence[Finding]) -> _Markup:
    """A lane for each finding and a dot for each time. Percentages keep the text readable at any width."""
    end = max(report.now, *(finding.last for finding in findings))
    start = min(end - 60, *(finding.first for finding in findings))

    def x(at: float) -> str:
        return f"{1 + 98 * (at - start) / (end - start):.2f}%"

    shapes = []
    for lane, finding in enumerate(findings):
        y = lane * _LANE + 24
        dots = [_tag("circle", _tag("title", report.time(at)), cx=x(at), cy=y, r=5) for at in finding.times]
        track = _tag("line", x1=0, x2="100%", y1=y, y2=y)
        span = _tag("line", x1=x(finding.first), x2=x(finding.last), y1=y, y2=y, class_="span")
        shapes.append(_tag("g", _tag("text", finding.title, y=y - 11), track, span, *dots, class_=finding.severity))
    bottom = len(findings) * _LANE + 14
    shapes.append(_tag("text", report.time(start), y=bottom))
    shapes.append(_tag("text", report.time(end), x="100%", y=bottom, text_anchor="end"))
    return _tag("figure", _tag("svg", *shapes, height=bottom + 4, role="img", aria_label="When each finding happened"))


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> _Markup:
    head = _tag("tr", *(_tag("th", heading) for heading in headings))
    body = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag("div", _tag("table", head, *body), class_="scroll")
