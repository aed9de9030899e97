"""The event log's XML and JSON records, which are ClassAds."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from htcondor_exporter.condor.codes import EVENT_NAMES
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.queue_events import InputStarted, JobsSubmitted
from htcondor_exporter.patterns import lazy

GENERIC = "8"
FILE_HEADER = "Global JobLog:"
RECORD = lazy(
    r"\n(?:[ \t]*<c>(?>(?:[^<]++|<(?!/?c>)|<c>(?>(?:[^<]++|<(?!/?c>))*)</c>)*)</c>"
    r"|\{.*\}|\{.*+(?>(?:\n(?![{}]).*+)*)\n\})"
)
_XML_NUMBER = lazy(r'<a n="EventTypeNumber">\s*<i>(\d{1,3})<', re.ASCII)
_JSON_NUMBER = lazy(r'(?<!\\)"EventTypeNumber"\s*:\s*(\d{1,3})\b', re.ASCII)
_XML_ATTRIBUTE = lazy(r'<a n="(\w+)">\s*(?:<[sire]>([^<]*)<|<b v="(\w))')
_TIME = lazy(r'"EventTime"(?:\s*:\s*"|>\s*<s>)([^"<]{1,40})')
_TOLD = frozenset({"0", "1", "4", "5", "7", "9", "12", "13", "21", "22", "24", "25", "26", "40"})
_INPUT_STARTED, _OUTPUT_FINISHED = 2, 6
_Ad = Mapping[str, object]


def stamps(text: str) -> Iterator[tuple[int, str]]:
    for record in RECORD.finditer(text):
        if time := _TIME.search(record[0]):
            yield record.start(), time[1]


def event(
    excerpt: Excerpt, record: re.Match[str], numbers: Counter[str], time: Callable[[Excerpt, str], int]
) -> ev.Event | None:
    """Also counts the record in `numbers`."""
    typed = (_JSON_NUMBER if record[0][1] == "{" else _XML_NUMBER).search(record[0])
    if typed is None:
        excerpt.unrecognised += 1
        return None
    number = str(int(typed[1]))
    if number != GENERIC or FILE_HEADER not in record[0]:
        numbers[number] += 1
    if number not in _TOLD:
        return None
    ad, name = _attributes(record[0]), EVENT_NAMES[number]
    cluster, proc, stamp = _whole(ad, "Cluster"), _whole(ad, "Proc"), _text(ad, "EventTime")
    if proc is not None and proc < 0:
        return None
    origin = ev.Origin(time(excerpt, stamp), excerpt.kind, job=f"{cluster or 0}.{proc or 0}")
    if name == "execute":
        return jobs.JobExecuting(
            origin, _text(ad, "SlotName"), _text(ad, "ExecuteHost").strip("<>"), _digits(ad, "Cpus")
        )
    if name == "submit":
        return JobsSubmitted(origin, cluster or 0, [proc or 0], _text(ad, "LogNotes", "StructuredNotes")[:1000])
    if name == "file_transfer" and _whole(ad, "Type") == _INPUT_STARTED:
        return InputStarted(origin)
    if name == "file_transfer":
        return jobs.OutputReturned(origin) if _whole(ad, "Type") == _OUTPUT_FINISHED else None
    reason = _text(ad, "HoldReason", "Reason", "Message", "ErrorMsg", "GridResource")
    origin.line = excerpt.line(record.start(), words=f"{stamp} job {origin.job} {name}: {reason}")
    return _told(ad, origin, name, reason)


def _told(ad: _Ad, origin: ev.Origin, name: str, reason: str) -> ev.Event:
    if name.startswith("grid"):
        return ev.GridResourceChanged(origin, reason, name.endswith("up"))
    ended = jobs.JobTerminated(
        origin, _digits(ad, "ReturnValue"), _digits(ad, "TerminatedBySignal"), _digits(ad, "Cpus")
    )
    if name == "terminated":
        return ended
    if name == "remote_error" and _text(ad, "CriticalError") in ("0", "f", "False"):
        name = "remote_message"
    code = _whole(ad, "HoldReasonCode" if "HoldReasonCode" in ad else "ReasonCode")
    return jobs.JobNoted(
        origin,
        name,
        reason,
        None if name == "evicted" and not code else code,
        _whole(ad, "HoldReasonSubCode" if "HoldReasonSubCode" in ad else "ReasonSubCode"),
        _text(ad, "StartdName", "ExecuteHost"),
        _whole(ad, "SentBytes"),
        _whole(ad, "ReceivedBytes"),
        _text(ad, "Checkpointed") in ("t", "True"),
        ended if _text(ad, "TerminatedAndRequeued") in ("t", "True") else None,
        _whole(ad, "Cpus") or 0,
    )


def _attributes(record: str) -> _Ad:
    if record.lstrip().startswith("<"):
        import html

        return {name: html.unescape(value or flag) for name, value, flag in _XML_ATTRIBUTE.findall(record)}
    import json

    try:
        attributes: dict[str, object] = json.loads(record, strict=False)
    except (ValueError, RecursionError):
        return {}
    return attributes


def _text(ad: _Ad, *names: str) -> str:
    return next((str(ad[name]) for name in names if ad.get(name) not in (None, "")), "")


def _whole(ad: _Ad, name: str) -> int | None:
    try:
        number = float(_text(ad, name))
    except ValueError:
        return None
    return int(number) if abs(number) < 1e18 else None


def _digits(ad: _Ad, name: str) -> str | None:
    number = _whole(ad, name)
    return None if number is None else str(number)
