"""The job event log to events, from text, XML and JSON records in any mixture.

Every record is counted by its number alone. Only the kinds that tell of a run are taken apart.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator

from htcondor_exporter.condor.codes import EVENT_NAMES
from htcondor_exporter.parsing import eventads
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.excerpt import Excerpt, Placed, has
from htcondor_exporter.parsing.queue_events import InputStarted, JobsSubmitted
from htcondor_exporter.patterns import lazy

_ID = r"\((-?\d{1,18})\.(-?\d{1,18})\.-?\d{1,18}\)"
_TITLE = re.compile(rf"\n\d\d\d {_ID} (\S+ \S+)", re.ASCII)
_HEADER = lazy(rf"\n008 \S+ \S+ \S+ {eventads.FILE_HEADER}")
_STRAY_LINE = lazy(r"\n(?![\s{}<\[\],]|\.\.\.|\d\d\d \().")

_WHO = r" \((\d{1,18}+\.\d{1,18}+)\.\d++\) ([^ \n]++ [^ \n]++) ?"
_BODY = r"(?>(?:\n(?:\t|(?!\.\.\.|\d\d\d \()).*+){0,200})"
_EXIT_0 = r".*+\s++\(1\) Normal termination \(return value 0\)"
# The records of a run that goes well have their own alternatives, which stop as soon as they can.
# No event has a number above 99, and with that 0 `re` passes over the lines of a body without a look.
_RECORD = re.compile(
    rf"\n0(?:01{_WHO}(.*+)(?:\s++SlotName: (\S++)|)"
    r"(?:(?>(?:\s++(?!Cpus )[A-C].*+){0,20})\s++Cpus = (\d{1,6})|)()"
    rf"|05{_WHO}{_EXIT_0}()"
    rf"|40({_WHO})Finished transferring o()(?:utput files\n\.\.\.\n005\10{_EXIT_0}()|)"
    rf"|(0[4579]|1[23]|2[12456]){_WHO}(.*+)({_BODY})()"
    r"|40 \([-\d]()|(\d\d) \([-\d])",
    re.ASCII,
)
# The last group of each alternative.
_EXECUTING, _SUCCEEDED, _RETURNED, _RETURNED_AND_SUCCEEDED, _TROUBLED, _TRANSFER, _OTHER = 6, 9, 13, 14, 20, 21, 22
# The numbers of the records that one stands for, where it does not capture them.
_NUMBERS = {_EXECUTING: "1", _SUCCEEDED: "5", _RETURNED: "40", _RETURNED_AND_SUCCEEDED: "40 5", _TRANSFER: "40"}
_KIND, _TITLE_REST, _TEXT = 15, 18, 19  # Of a troubled one.

# The jobs of one cluster that were submitted in one second, with the notes of the first.
_NOTES = r"(?>(?:\n {4}.*+){0,5})"
_SUBMITS = lazy(
    rf"\n000 \((\d{{1,18}}+)\.\d++\.\d++\) ([^ \n]++ [^ \n]++) .*+({_NOTES})"
    rf"(?>(?:\n\.\.\.\n000 \(\1\.\d++\.\d++\) \2 .*+{_NOTES})*)",
    re.ASCII,
)
_PROCS = lazy(r"\n000 \(\d++\.(\d{1,18}+)\.", re.ASCII)
_INPUT = lazy(rf"\n040{_WHO}(?:Started transferring|Entered queue to transfer) input", re.ASCII)

_CODES = re.compile(r"\n[ \t]++Code (-?\d{1,18}) Subcode (?:(-?\d{1,18})|\?)[ \t]*+(?![^\n])", re.ASCII)
_BYTES = re.compile(r"\n[ \t]++(\d{1,18}) +- +Run Bytes Sent By Job(?:\s+(\d{1,18}) +- +Run Bytes Received)?", re.A)
_EXIT = re.compile(r"\n[ \t]++\(\d\) \w+ termination \((?:return value (-?\d{1,18})|signal (-?\d{1,18}))", re.ASCII)
_CPUS = re.compile(r"\n[ \t]++Cpus ++:.{0,60} (\d{1,6}+) *+(?![^\n])", re.ASCII)
_TABLE_CPUS = lazy(r"(?>(?:\n(?!\.\.\.|[ \t]+Cpus ).*+){0,30})" + _CPUS.pattern, re.ASCII)
# In an eviction's body, the first line that is neither a flag, a usage, a count nor a row of the table.
_WHY = re.compile(r"\n[ \t]++(?![(\d]|Usr \d|Partitionable Res|\w+(?: \(\w+\))? {2,}:)(?:Reason: )?(.+)", re.ASCII)
_SLOT = lazy(r"(?:^Error from \w+ on|\n\s+(?:Trying to|Can not) reconnect to) ([^\s,:]{1,300})")
_RESOURCE = lazy(r"GridResource: (.*)")


class EventLogParser:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # Only the states of jobs need these.
        self.submits = self.inputs = False

    def parse(self, excerpt: Excerpt) -> list[ev.Event]:
        text = excerpt.text
        numbers: Counter[str] = Counter()
        if has(text, "EventTypeNumber"):
            found = self._mixed(excerpt, numbers)
        else:
            found = self._text_records(excerpt, numbers, 0, len(text))
        if numbers.total() == 0:
            excerpt.unrecognised += len(_STRAY_LINE.findall(text))
        origin = ev.Origin(excerpt.time, excerpt.kind)
        return [*(jobs.JobEvents(origin, EVENT_NAMES.get(key, "other"), n) for key, n in numbers.items() if n), *found]

    @staticmethod
    def stamps(text: str) -> Iterator[tuple[int, str]]:
        """Where each record starts, and its time stamp."""
        found = [(title.start(), title[3]) for title in _TITLE.finditer(text)]
        if "EventTime" in text:
            found += eventads.stamps(text)
        return iter(sorted(found))

    def _time(self, excerpt: Excerpt, stamp: str) -> int:
        at = self._clock.parse(stamp, excerpt.time) if self._clock.stamp.fullmatch(stamp) else None
        if at is None:
            excerpt.unrecognised += 1
        excerpt.time = at or excerpt.time or int(self._clock.anchor)
        return excerpt.time

    def _mixed(self, excerpt: Excerpt, numbers: Counter[str]) -> list[ev.Event]:
        found, start = [], 0
        for record in eventads.RECORD.finditer(excerpt.text):
            if record.start() - start > 1:
                found += self._text_records(excerpt, numbers, start, record.start())
            start = record.end()
            found += filter(None, [eventads.event(excerpt, record, numbers, self._time)])
        return found + self._text_records(excerpt, numbers, start, len(excerpt.text))

    def _text_records(self, excerpt: Excerpt, numbers: Counter[str], start: int, end: int) -> list[ev.Event]:
        """Also counts them in `numbers`."""
        found: list[ev.Event] = []
        seen: list[str] = []
        matches = [0] * (_OTHER + 1)
        add, count, text, kind, last_stamp, at, cpus = found.append, seen.append, excerpt.text, excerpt.kind, "", 0, ""
        submitted_until = 0 if self.submits else end
        for record in _RECORD.finditer(text, start, end):
            which = record.lastindex or 0
            matches[which] += 1
            if which == _TRANSFER:
                if self.inputs and (began := _INPUT.match(text, record.start())):
                    add(InputStarted(ev.Origin(self._time(excerpt, began[2]), kind, job=_unpadded(began[1]))))
                continue
            if which == _OTHER:
                count(number := record[_OTHER])
                if number == "00" and record.start() >= submitted_until:
                    submitted_until = self._submitted(excerpt, record.start(), end, found)
                continue
            if which == _EXECUTING:
                job, stamp, title, slot, cpus = record.group(1, 2, 3, 4, 5)
            elif which == _TROUBLED:
                job, stamp = record.group(16, 17)
            else:
                job, stamp = record.group(7, 8) if which == _SUCCEEDED else record.group(11, 12)
            if stamp != last_stamp:
                last_stamp, at = stamp, self._time(excerpt, stamp)
            if which == _TROUBLED:
                count(record[_KIND])
                add(_troubled(record, Placed(at, kind, "", "", _unpadded(job), None, excerpt, *record.span())))
                continue
            origin = ev.Origin(at, kind, "", "", _unpadded(job))
            if which == _EXECUTING:
                add(jobs.JobExecuting(origin, slot, _address(title), cpus))
            elif which == _RETURNED:
                add(jobs.OutputReturned(origin))
            else:
                # Before 23.0, only the table at a run's end has its cores.
                row = None if cpus else _TABLE_CPUS.match(text, record.end())
                add(jobs.JobTerminated(origin, "0", None, row and row[1], which == _RETURNED_AND_SUCCEEDED))
        counts = Counter(seen)
        if "08" in counts:
            counts["08"] -= len(_HEADER.findall(text, start, end))
        numbers.update({str(int(padded)): amount for padded, amount in counts.items()})
        for which, given in _NUMBERS.items():
            numbers.update(dict.fromkeys(given.split(), matches[which]))
        return found

    def _submitted(self, excerpt: Excerpt, start: int, end: int, found: list[ev.Event]) -> int:
        """Says where the records that it took end."""
        if not (records := _SUBMITS.match(excerpt.text, start, end)):
            return start
        origin = ev.Origin(self._time(excerpt, records[2]), excerpt.kind)
        procs = [*map(int, _PROCS.findall(records[0]))]
        found.append(JobsSubmitted(origin, int(records[1]), procs, records[3]))
        return records.end()


@functools.lru_cache(maxsize=1024)
def _unpadded(job: str) -> str:
    cluster, _, proc = job.partition(".")
    return f"{int(cluster)}.{int(proc)}"


@functools.lru_cache(maxsize=1024)
def _address(title: str) -> str:
    address, closed, _ = title.partition("<")[2].partition(">")
    return address if closed else ""


def _troubled(record: re.Match[str], origin: Placed) -> ev.Event:
    name, title, body = EVENT_NAMES[record[_KIND].removeprefix("0")], record[_TITLE_REST], record[_TEXT]
    if name in ("terminated", "evicted"):
        return _with_usage(record, origin, name)
    if name.startswith("grid"):
        resource = _RESOURCE.search(body)
        return ev.GridResourceChanged(origin, resource[1].strip() if resource else "", name.endswith("up"))
    if name == "remote_error" and not title.startswith("Error"):
        name = "remote_message"
    slot = _SLOT.search(title + body) if name in ("remote_error", "disconnected", "reconnect_failed") else None
    reason = body.strip().partition("\n")[0]
    if reason.endswith("Run Bytes Sent By Job"):  # An exception with no message.
        reason = ""
    return jobs.JobNoted(origin, name, reason, *_codes(body), slot[1] if slot else "")


def _with_usage(record: re.Match[str], origin: Placed, name: str) -> ev.Event:
    """These records are mostly tables, which are no evidence."""
    title, body = record.group(_TITLE_REST, _TEXT)
    exited = _EXIT.search(body) if " termination (" in body else None
    cpus = _CPUS.search(body, max(0, body.find("Partitionable")))
    exit_code, signal = exited.groups() if exited else (None, None)
    ended = jobs.JobTerminated(origin, exit_code, signal, cpus[1] if cpus else None)
    if name == "terminated":
        origin.end = record.start(_TEXT) + (exited.end() if exited else 0)
        return ended
    origin.end = origin.start
    why = _WHY.search(body)
    amounts = _BYTES.search(body, body.rfind("\n", 0, at)) if (at := body.find("Run Bytes Sent")) > 0 else None
    sent, received = (int(amounts[1]), int(amounts[2] or 0)) if amounts else (None, None)
    code, subcode = _codes("\n" + title.removeprefix("Job was evicted."))
    reason, flags = why[1].strip() if why else "", body[:60]
    checkpointed, requeued = (
        "(1) Job was checkpointed" in flags,
        ended if "Job terminated and was requeued" in flags else None,
    )
    cores = int(cpus[1]) if cpus else 0
    return jobs.JobNoted(origin, name, reason, code, subcode, "", sent, received, checkpointed, requeued, cores)


def _codes(text: str) -> tuple[int | None, int | None]:
    """A reason can imitate the line of codes, but the real one comes after it. A paste may lack the subcode."""
    if last := _CODES.match(text, text.rfind("\n")):
        return int(last[1]), int(last[2]) if last[2] else None
    found = _CODES.findall(text) if "Subcode" in text else None
    return (int(found[-1][0]), int(found[-1][1]) if found[-1][1] else None) if found else (None, None)
