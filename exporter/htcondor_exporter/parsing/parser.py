"""One entry for every kind of log: its events, and the times of its records."""

import re
from collections.abc import Iterator, Sequence

from htcondor_exporter.condor.lognames import CORE, EPOCHS, EVENTS, SITE, XFER_STATS, kind_by_content
from htcondor_exporter.parsing import grammar, headers, site_lines
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.parsing.daemonlog import DaemonLogParser
from htcondor_exporter.parsing.dumps import core_file
from htcondor_exporter.parsing.eventlog import EventLogParser
from htcondor_exporter.parsing.events import Counted, Event, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.own_patterns import OwnPattern
from htcondor_exporter.parsing.site_rules import SiteRules
from htcondor_exporter.parsing.xferstats import transfers

_BANNER = re.compile(r"\n\*\*\* [^\n]{0,1000} CurrentTime=(\d{9,10})(?![^ \n])", re.ASCII)


def _ads(text: str) -> Iterator[tuple[int, str]]:
    """Where each record of a history file starts, and the time in the banner that ends it."""
    start = 0
    for banner in _BANNER.finditer(text):
        yield start, banner[1]
        start = text.find("\n", banner.end())


class Parser:
    def __init__(self, clock: Clock, own: Sequence[OwnPattern] = (), site: SiteRules | None = None) -> None:
        self.clock = clock
        self.own = own
        self.site = site or SiteRules()
        self._events = EventLogParser(clock)

    def tell_of_the_queue(self, inputs: bool) -> None:
        """Adds the jobs that are submitted to the events, and with `inputs` each start of an input transfer."""
        self._events.submits, self._events.inputs = True, inputs

    def parse(self, excerpt: Excerpt) -> list[Event]:
        if excerpt.kind == EPOCHS:
            return []
        if excerpt.kind == CORE:
            return list(core_file(excerpt))
        before = excerpt.time
        if excerpt.kind == SITE:
            events: list[Event] = []
        elif excerpt.kind == EVENTS:
            events = self._events.parse(excerpt)
        elif excerpt.kind == XFER_STATS:
            events = list(transfers(excerpt, self.clock))
        else:
            events = DaemonLogParser(excerpt, self.clock).parse()
        if self.site.patterns:
            records = self.records(excerpt.kind, excerpt.text[1:], before)
            events = self.site.apply(excerpt, events, self.clock, before, records)
        events.extend(self.own_counts(excerpt))
        return events

    def usual(self, kind: str, text: str) -> str:
        """The text with its line headers in the form that the parsers know."""
        return text if kind in (EVENTS, EPOCHS, CORE, SITE) else headers.usual(text, self.clock)

    def records(self, kind: str, text: str, previous: int = 0) -> Iterator[tuple[int, int]]:
        """The position and time of each record."""
        for position, stamp in self.stamps(kind, text):
            if at := self.clock.parse(stamp, previous):
                previous = at
                yield position, at

    def last_time(self, kind: str, text: str, previous: int) -> int:
        stamp = self.last_stamp(kind, text)
        return (self.clock.parse(stamp, previous) if stamp else None) or previous

    def last_stamp(self, kind: str, text: str) -> str | None:
        for length in (300, 2000, 16_000, len(text)):
            start = text.find("\n", len(text) - length) + 1 if length < len(text) else 0
            if stamps := list(self.stamps(kind, text[start:])):
                return stamps[-1][1]
        return None

    def identify(self, name: str, text: str) -> str | None:
        """The kind of log that a file with an unfamiliar name is, if any."""
        return kind_by_content(name, text, self.clock.stamp.search(text) is not None)

    def stamps(self, kind: str, text: str) -> Iterator[tuple[int, str]]:
        """The position and stamp of each record."""
        if kind == SITE:
            return site_lines.stamps(text)
        if kind == EPOCHS:
            return _ads("\n" + text)
        if kind == EVENTS:
            return (found for found in self._events.stamps("\n" + text) if self.clock.stamp.fullmatch(found[1]))
        return ((found.start(), found[0]) for found in self.clock.stamp.finditer(text))

    def own_counts(self, excerpt: Excerpt) -> Iterator[Event]:
        patterns = [own for own in self.own if own.log == excerpt.kind]
        if not patterns:
            return
        if excerpt.kind == EVENTS:
            messages = excerpt.text.split("\n")
        else:
            messages = grammar.message(self.clock.pattern).findall(excerpt.text)
        for own in patterns:
            for labels, amount in own.count(messages).items():
                yield Counted(Origin(excerpt.time, excerpt.kind), own.name, labels, amount)
