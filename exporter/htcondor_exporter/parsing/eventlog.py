"""The job event log to events, from text, XML and JSON records in any mixture.

Every record is counted by its number alone. Only the few kinds that trackers need are taken apart.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from htcondor_exporter.condor.codes import EVENT_NAMES, UNKNOWN
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.excerpt import Excerpt

_EVICTED, _SHADOW_EXCEPTION, _GENERIC, _ABORTED, _HELD, _RECONNECT_FAILED = "4", "7", "8", "9", "12", "24"
_DETAILED = (_EVICTED, _SHADOW_EXCEPTION, _ABORTED, _HELD, _RECONNECT_FAILED)
_FILE_HEADER = "Global JobLog:"

_ID = r"\((-?\d{1,18})\.(-?\d{1,18})\.-?\d{1,18}\)"
_TEXT_NUMBER = re.compile(r"\n(\d\d\d) \([-\d]", re.ASCII)
_TEXT_TITLE = re.compile(rf"\n\d\d\d {_ID} (\S+ \S+)", re.ASCII)
_TEXT_RECORD = re.compile(
    rf"\n0(04|07|09|12|24) {_ID} (\S+ \S+) ?(.*)((?:\n(?!\.\.\.|\d\d\d \().*){{0,200}})", re.ASCII
)
_TEXT_HEADER = re.compile(rf"\n008 \S+ \S+ \S+ {_FILE_HEADER}")
_CODES = re.compile(r"(?:^[ \t]+|^Job was evicted\. )Code (-?\d{1,18}) Subcode (-?\d{1,18})\s*$", re.A | re.M)
_SENT = re.compile(r"^\s+(\d{1,18}) +- +Run Bytes Sent By Job", re.ASCII | re.MULTILINE)

_AD_RECORD = re.compile(r"\n(?:[ \t]*<c>(?:[^<]++|<(?!/?c>))*+</c>|\{.*\}|\{.*+(?:\n(?![{}]).*+)*+\n\})")
_XML_NUMBER = re.compile(r'<a n="EventTypeNumber">\s*<i>(\d{1,3})<', re.ASCII)
_JSON_NUMBER = re.compile(r'(?<!\\)"EventTypeNumber"\s*:\s*(\d{1,3})\b', re.ASCII)
_XML_ATTRIBUTE = re.compile(r'<a n="(\w+)">\s*<[sire]>([^<]*)<')
_AD_TIME = re.compile(r'"EventTime"(?:\s*:\s*"|>\s*<s>)([^"<]{1,40})')
_STRAY_LINE = re.compile(r"\n(?![\s{}<\[\],]|\.\.\.|\d\d\d \().")


def _integer(value: object) -> str:
    text = str(value)
    return str(int(text)) if re.fullmatch(r"-?\d{1,18}", text, re.ASCII) else UNKNOWN


def _attributes(record: str) -> Mapping[str, object]:
    if record.lstrip().startswith("<"):
        return {name: html.unescape(value) for name, value in _XML_ATTRIBUTE.findall(record)}
    try:
        attributes: dict[str, object] = json.loads(record, strict=False)
    except (ValueError, RecursionError):
        return {}
    return attributes


def _event(number: str, origin: ev.Origin, reason: str, code: str, subcode: str, sent: str) -> ev.Event:
    if number == _HELD:
        return ev.JobHeld(origin, code, subcode, reason)
    if number == _EVICTED:
        return ev.JobEvicted(origin, code, float(sent) if re.fullmatch(r"\d+(\.\d+)?", sent, re.A) else 0)
    return ev.JobAborted(origin) if number == _ABORTED else ev.JobInterrupted(origin, EVENT_NAMES[number])


class EventLogParser:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def parse(self, excerpt: Excerpt) -> list[ev.Event]:
        text = excerpt.text
        numbers: Counter[str] = Counter()
        for padded, amount in Counter(_TEXT_NUMBER.findall(text)).items():
            numbers[str(int(padded))] = amount
        if numbers[_GENERIC]:
            numbers[_GENERIC] -= len(_TEXT_HEADER.findall(text))
        found = list(self._text_records(excerpt)) if any(numbers[number] for number in _DETAILED) else []
        if "EventTypeNumber" in text:
            found = sorted([*found, *self._ad_records(excerpt, numbers)], key=lambda pair: pair[0])
        if numbers.total() == 0:
            excerpt.unrecognised += len(_STRAY_LINE.findall(text))
        origin = ev.Origin(excerpt.time, excerpt.kind)
        counts = [ev.JobEvents(origin, EVENT_NAMES.get(number, "other"), n) for number, n in numbers.items() if n]
        return [*counts, *(event for _, event in found)]

    @staticmethod
    def stamps(text: str) -> Iterator[tuple[int, str]]:
        """Where each record starts, and its time stamp."""
        found = [(title.start(), title[3]) for title in _TEXT_TITLE.finditer(text)]
        if "EventTime" in text:
            for record in _AD_RECORD.finditer(text):
                if time := _AD_TIME.search(record[0]):
                    found.append((record.start(), time[1]))
        return iter(sorted(found))

    def _origin(self, excerpt: Excerpt, stamp: str, job: str, line: ev.Line) -> ev.Origin:
        at = self._clock.parse(stamp, excerpt.time) if self._clock.stamp.fullmatch(stamp) else None
        if at is None:
            excerpt.unrecognised += 1
        excerpt.time = at or excerpt.time or int(self._clock.anchor)
        return ev.Origin(excerpt.time, excerpt.kind, job=job, line=line)

    def _text_records(self, excerpt: Excerpt) -> Iterator[tuple[int, ev.Event]]:
        for record in _TEXT_RECORD.finditer(excerpt.text):
            number, cluster, proc, stamp, title, body = record.groups()
            number = str(int(number))
            # An eviction's body is mostly a table of usage, which is no evidence.
            line = excerpt.line(record.start(), None if number == _EVICTED else record.end())
            origin = self._origin(excerpt, stamp, f"{int(cluster)}.{int(proc)}", line)
            # A reason can imitate the line of codes, but the real one comes after it.
            code, subcode = (_CODES.findall(title + body) or [(UNKNOWN, UNKNOWN)])[-1]
            sent = _SENT.search(body) if number == _EVICTED else None
            reason = body.strip().partition("\n")[0]
            yield record.start(), _event(number, origin, reason, code, subcode, sent[1] if sent else "")

    def _ad_records(self, excerpt: Excerpt, numbers: Counter[str]) -> Iterator[tuple[int, ev.Event]]:
        for record in _AD_RECORD.finditer(excerpt.text):
            typed = (_JSON_NUMBER if record[0][1] == "{" else _XML_NUMBER).search(record[0])
            if typed is None:
                excerpt.unrecognised += 1
                continue
            number = str(int(typed[1]))
            if number != _GENERIC or _FILE_HEADER not in record[0]:
                numbers[number] += 1
            if number not in _DETAILED:
                continue
            ad = _attributes(record[0])
            job = f"{_integer(ad.get('Cluster'))}.{_integer(ad.get('Proc'))}"
            stamp = str(ad.get("EventTime", ""))
            reason = str(ad.get("HoldReason") or ad.get("Reason") or ad.get("Message") or "")
            place = excerpt.line(record.start())
            summary = redact(f"{stamp} job {job} {EVENT_NAMES[number]}: {reason}")
            origin = self._origin(excerpt, stamp, job, ev.Line(place.file, place.number, summary))
            code = _integer(ad.get("HoldReasonCode", ad.get("ReasonCode")))
            subcode = _integer(ad.get("HoldReasonSubCode"))
            yield record.start(), _event(number, origin, reason, code, subcode, str(ad.get("SentBytes", "")))
