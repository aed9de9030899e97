"""The findings and totals of a window of time: worked out at once if there are few runs, and else kept warm."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from htcondor_exporter.detectors import jobs
from htcondor_exporter.detectors.finding import Finding, Incidents
from htcondor_exporter.engine.pipeline import PipelineState
from htcondor_exporter.engine.service import Published, Service
from htcondor_exporter.reports import listing, report, totals
from htcondor_exporter.reports.job_story import Story, story
from htcondor_exporter.reports.totals import EVERYTHING, Scope, Totals
from htcondor_exporter.storage.history import History
from htcondor_exporter.web.warm import Warm

HOUR, DAY, WEEK = "hour", "day", "week"
WINDOWS = {HOUR: 3600, DAY: 86400, WEEK: 7 * 86400}
_PATIENCE_SECONDS = 0.06


class View(NamedTuple):
    report: report.Report
    counted: float  # When the runs were added up, if that was not just now.
    counting: bool  # They have not been yet, so findings about jobs may be missing.


class _Found(NamedTuple):
    at: float
    findings: list[Finding]
    taken: set[tuple[str, ...]]  # The kind and subject of each incident that they account for.


class Views:
    def __init__(self, service: Service, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._service = service
        self._warm = Warm()

    def view(self, published: Published, state: PipelineState, history: History, last: str, now: float) -> View:
        slow = self._slow(history, last, now)
        kept = self._kept(last, _PATIENCE_SECONDS if last == HOUR else 0) if slow else None

        def find(history: History, incidents: Incidents, since: float, now: float) -> Iterable[Finding]:
            if not slow:
                return jobs.findings(history, incidents, since, now)
            # The last hour is quicker to go through, and has what began after the longer window was done.
            if last == HOUR:
                new = []
            elif self._slow(history, HOUR, now):
                new = _replay(self._kept(HOUR, 0), incidents)
            else:
                new = list(jobs.findings(history, incidents, now - WINDOWS[HOUR], now))
            merged = {(each.kind, each.subject): each for each in _replay(kept, incidents) if each.last >= since}
            for finding in new:
                earlier = merged.setdefault((finding.kind, finding.subject), finding)
                if finding.count > earlier.count:
                    merged[finding.kind, finding.subject] = finding
            return merged.values()

        since, zone, coverage = now - WINDOWS[last], published.config.zone(), published.coverage
        made = report.build(
            state, published.snapshot, history, zone, now, since, None, coverage=coverage, find_jobs=find
        )
        return View(made, kept.at if kept else 0, slow and not kept)

    def story(self, history: History, job: str, names: bool) -> tuple[Story | None, float]:
        """Also says when it was told, if that was not just now."""
        if not listing.is_large(history, job):
            return story(history, job, names), 0

        def work() -> tuple[Story | None, float]:
            with self._history() as (_, own, at):
                return story(own, job, names), at

        return self._warm.get((job, names), work) or (None, 0)

    def totals(self, history: History, scope: Scope, last: str, now: float) -> tuple[Totals | None, float]:
        """Also says when they were added up, if that was not just now."""
        if not totals.are_many(history, scope, now - WINDOWS[last]):
            self._warm.forget((scope, last))
            return totals.add_up(history, scope, now - WINDOWS[last], now), 0

        def work() -> tuple[Totals, float]:
            with self._history() as (_, own, at):
                return totals.add_up(own, scope, at - WINDOWS[last], at), at

        patience = _PATIENCE_SECONDS if scope.column else 0
        return self._warm.get((scope, last), work, patience, standing=not scope.column) or (None, 0)

    def prepare(self) -> None:
        """Starts to keep what would be slow, before anyone asks."""
        with self._history() as (_, history, now):
            for last in WINDOWS:
                if self._slow(history, last, now) and not self._warm.holds(last):
                    self._kept(last, 0)
                    self.totals(history, EVERYTHING, last, now)

    def _slow(self, history: History, last: str, now: float) -> bool:
        slow = totals.are_many(history, EVERYTHING, now - WINDOWS[last])
        if not slow:
            self._warm.forget(last)
            self._warm.forget((EVERYTHING, last))
        return slow

    def _kept(self, last: str, patience: float) -> _Found | None:
        def work() -> _Found:
            with self._history() as (published, history, now):
                since, journal = now - WINDOWS[last], published.tracked().incidents
                incidents = Incidents(journal, since)

                def left() -> set[tuple[str, ...]]:
                    return {(kind, *each.subject) for kind in journal for each in incidents.look(kind)}

                before = left()
                findings = list(jobs.findings(history, incidents, since, now))
                return _Found(now, findings, before - left())

        kept: _Found | None = self._warm.get(last, work, patience, standing=True)
        return kept

    @contextlib.contextmanager
    def _history(self) -> Iterator[tuple[Published, History, float]]:
        published = self._service.published
        assert published is not None
        with contextlib.closing(published.history()) as history:
            yield published, history, self._clock()


def _replay(found: _Found | None, incidents: Incidents) -> list[Finding]:
    if found is None:
        return []
    for kind, *subject in found.taken:
        incidents.take(kind, *subject)
    return found.findings
