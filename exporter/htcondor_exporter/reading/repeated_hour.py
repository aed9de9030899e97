"""The hour that repeats when summer time ends, settled before any parser sees it.

A parser reads only the stamps of the lines that it wants, and only its own log, so it cannot tell which of the
two hours a stamp is in. Here every stamp is read, and those of the second hour are given their offset.
"""

from collections.abc import Callable, Iterable

from htcondor_exporter.condor.lognames import EPOCHS, JOB_LOGS
from htcondor_exporter.parsing import marks
from htcondor_exporter.parsing.clock import STEP_BACK_SECONDS
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import sampling

_LAG_SECONDS = 5  # Between two logs' accounts of one moment.
_AROUND_SECONDS = 2 * 3600
_Moment = tuple[str, bool, int]  # A job, whether it started or ended, and the time as if in the first hour.


class RepeatedHour:
    def __init__(self, parser: Parser, job_logs: Callable[[], Iterable[tuple[str, list[str]]]]) -> None:
        """`job_logs` gives the kind and the files, oldest first, of each log about jobs."""
        self._parser = parser
        self._job_logs = job_logs
        self._surveyed = 0
        self._in_second: set[_Moment] = set()
        self._in_first: set[_Moment] = set()

    def settle(self, kind: str, text: str, previous: int, written: tuple[float, float] = (0, 0)) -> str:
        """`written` is the span of time in which the text was written, if we watched that happen."""
        if kind == EPOCHS:
            return text
        parser, clock = self._parser, self._parser.clock
        shown = {mark.position: mark for mark in marks.of(parser, kind, text)}
        parts, copied = [], 0
        for position, stamp in parser.stamps(kind, text):
            if not (readings := clock.readings(stamp)):
                continue
            first, second = readings
            late = first != second and (
                first < previous - STEP_BACK_SECONDS
                or written[0] - STEP_BACK_SECONDS < second < written[1] + STEP_BACK_SECONDS
                or (position in shown and self._others_say_second(kind, shown[position], first))
            )
            previous = second if late else first
            if late:
                start = text.index(stamp, position)
                parts += [text[copied:start], clock.with_offset(second)]
                copied = start + len(stamp)
        return "".join([*parts, text[copied:]])

    def _others_say_second(self, kind: str, mark: marks.Mark, first: int) -> bool:
        if kind in JOB_LOGS and abs(first - self._surveyed) > _AROUND_SECONDS:
            self._survey(first)
        near = [(mark.job, mark.is_start, first + lag) for lag in range(-_LAG_SECONDS, _LAG_SECONDS + 1)]
        return not self._in_second.isdisjoint(near) and self._in_first.isdisjoint(near)

    def _survey(self, around: int) -> None:
        """Takes what is certain: times with a zone, and both sides of a step back."""
        parser, clock = self._parser, self._parser.clock
        self._surveyed, self._in_first, self._in_second = around, set(), set()
        for kind, paths in self._job_logs():
            previous, stepped, before = 0, False, set[_Moment]()
            span = (around - _AROUND_SECONDS, around + _AROUND_SECONDS)
            for text in (text for path in paths for text in sampling.between(path, kind, parser, *span)):
                times = dict(parser.records(kind, text, previous))
                previous = next(reversed(times.values()), previous)
                for mark in marks.of(parser, kind, text):
                    zoned = clock.has_zone(mark.stamp)
                    at = (clock.parse(mark.stamp) if zoned else times.get(mark.position)) or 0
                    first, second = clock.readings(clock.format(at)) or (0, 0)
                    if first != second:
                        moment = (mark.job, mark.is_start, first)
                        certain = self._in_first if zoned else before
                        (self._in_second if at == second else certain).add(moment)
                        stepped |= at == second
            if stepped:
                self._in_first |= before
