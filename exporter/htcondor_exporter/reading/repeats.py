"""Records that another file has too: excerpts, per-level logs, converted copies, and jobs' own logs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS
from htcondor_exporter.parsing import marks
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import sampling

_DISORDER_SECONDS = 120  # Several processes write one log.
_PRUNE_EVERY = 64


class Record(NamedTuple):
    start: int
    end: int
    at: int
    key: str  # What an excerpt keeps of it, and what tells it from others.


def records(parser: Parser, kind: str, text: str) -> list[Record]:
    found = list(parser.records(kind, text))
    ends = [start for start, _ in found[1:]] + [len(text)] * bool(found)
    return [Record(start, end, at, _key(kind, text[start:end])) for (start, at), end in zip(found, ends, strict=True)]


def _key(kind: str, record: str) -> str:
    if kind == EPOCHS:
        return record[record.find("\n*** ") + 1 :].partition("\n")[0]
    return record.strip() if kind == EVENTS else record.partition("\n")[0].rstrip()


def also_in(path: str, inode: int, kind: str, parser: Parser, wanted: list[Record]) -> set[str]:
    """The keys of those records that the file has."""
    keys, found = {record.key for record in wanted}, set[str]()
    times = [record.at for record in wanted]
    first, last = min(times) - _DISORDER_SECONDS, max(times) + _DISORDER_SECONDS
    for text in sampling.between(path, kind, parser, first, last, inode):
        has = (r.key for r in records(parser, kind, text)) if kind == EVENTS else map(str.rstrip, text.split("\n"))
        found |= keys.intersection(has)
    return found


def without(text: str, spans: Iterable[tuple[int, int]]) -> tuple[str, int]:
    """Empty lines stand in for the spans, so that the rest keeps its line numbers. Also says how many."""
    parts, position, emptied = [], 0, 0
    for start, end in spans:
        lines = text.count("\n", start, end)
        parts += [text[position:start], "\n" * lines]
        position, emptied = end, emptied + lines
    return "".join([*parts, text[position:]]), emptied


class SharedEvents:
    """One event is written to the event log, the job's own log and its DAG's, each in its own format."""

    def __init__(self, parser: Parser, oldest: Callable[[], float]) -> None:
        """`oldest` gives the time up to which every log has been read."""
        self.logs: dict[tuple[str, str], str] = {}  # By folder and name, the key of the log's family.
        self._parser = parser
        self._oldest = oldest
        # By hour. A job can have two events of one number in a second, so each log's are counted.
        self._seen: dict[int, dict[tuple[int, str, int], Counter[str]]] = defaultdict(dict)
        self._blocks = 0

    def repeated(self, log: str, text: str, previous: int) -> Iterator[tuple[int, int]]:
        """The spans of the events that another log has already given."""
        if len(self.logs) < 2:
            return
        self._blocks += 1
        if self._blocks % _PRUNE_EVERY == 0:
            oldest = self._oldest() / 3600 - 2
            for hour in [hour for hour in self._seen if hour < oldest]:
                del self._seen[hour]
        for event in marks.events(self._parser, text):
            if at := self._parser.clock.parse(event.stamp, previous):
                counts = self._seen[at // 3600].setdefault((event.number, event.job, at), Counter())
                if counts[log] < max(counts.values(), default=0):
                    yield event.start, event.end
                counts[log] += 1
