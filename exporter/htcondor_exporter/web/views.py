"""The findings and totals of a window of time: worked out at once if there are few runs, and else kept warm."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import NamedTuple

from htcondor_exporter.engine.service import Published, Service
from htcondor_exporter.faults import jobs
from htcondor_exporter.faults.finding import Finding, Incidents
from htcondor_exporter.reports import report, totals
from htcondor_exporter.reports.totals import EVERYTHING, Scope, Totals
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.journal import Incident
from htcondor_exporter.web.warm import Warm

HOUR, DAY, WEEK = "hour", "day", "week"
WINDOWS = {HOUR: 3600, DAY: 86400, WEEK: 7 * 86400}
QUICK_RUNS = 3000
_PATIENCE_SECONDS = 0.08


class View(NamedTuple):
    report: report.Report
    counted: float  # When the runs were added up, if that was not just now.
    counting: bool  # They have not been yet, so findings about jobs may be missing.


class _Found(NamedTuple):
    at: float
    findings: list[Finding]
    taken: list[tuple[str, ...]]  # The kind and subject of each incident that they account for.


class Views:
    def __init__(self, service: Service, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._service = service
        self._warm = Warm()

    def view(self, published: Published, history: History, last: str, now: float) -> View:
        since, find, kept = now - WINDOWS[last], jobs.findings, None
        slow = self._slow(history, last, now)
        if slow:
            kept = self._kept(last, _PATIENCE_SECONDS if last == HOUR else 0)
            hour = self._kept(HOUR, _PATIENCE_SECONDS) if last != HOUR and self._slow(history, HOUR, now) else None

            def find(history: History, incidents: Incidents, since: float, now: float) -> Iterator[Finding]:
                # The last hour is quick to go through, and has what began after the longer window was done.
                if last == HOUR or self._warm.holds(HOUR):
                    new = _replay(hour, incidents)
                else:
                    new = list(jobs.findings(history, incidents, now - WINDOWS[HOUR], now))
                old = [finding for finding in _replay(kept, incidents) if finding.last >= since]
                known = {(finding.kind, finding.subject): finding for finding in old}
                for finding in new:
                    earlier = known.get((finding.kind, finding.subject))
                    if earlier is None or finding.count > earlier.count:
                        old = [*(each for each in old if each is not earlier), finding]
                return iter(old)

        zone = published.config.zone()
        made = report.build(published.tracked(), published.snapshot, history, zone, now, since, None)
        return View(made, kept.at if kept else 0, slow and not kept)

    def totals(self, history: History, scope: Scope, last: str, now: float) -> tuple[Totals | None, float]:
        """Also says when they were added up, if that was not just now."""
        if not totals.exceeds(history, scope, now - WINDOWS[last], QUICK_RUNS):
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
        slow = totals.exceeds(history, EVERYTHING, now - WINDOWS[last], QUICK_RUNS)
        if not slow:
            self._warm.forget(last)
            self._warm.forget((EVERYTHING, last))
        return slow

    def _kept(self, last: str, patience: float) -> _Found | None:
        def work() -> _Found:
            with self._history() as (published, history, now):
                found = _Found(now, [], [])

                def record(history: History, incidents: Incidents, since: float, now: float) -> Iterator[Finding]:
                    use = incidents.use

                    def noting(*used: Incident) -> None:
                        found.taken.extend((each.kind, *each.subject) for each in used)
                        use(*used)

                    incidents.use = noting  # type: ignore[method-assign]
                    found.findings.extend(jobs.findings(history, incidents, since, now))
                    incidents.use = use  # type: ignore[method-assign]
                    return iter(())

                since = now - WINDOWS[last]
                report.build(published.tracked(), published.snapshot, history, None, now, since)
                return found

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
    # A report may add to a finding, when it folds another under it.
    return [Finding(**{name: copy.copy(value) for name, value in vars(each).items()}) for each in found.findings]
