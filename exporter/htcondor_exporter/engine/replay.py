"""Reads folders and files once, for the commands that keep no state."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from htcondor_exporter.condor.lognames import CORE
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.errors import Failure
from htcondor_exporter.metrics import catalog
from htcondor_exporter.reading import blind_spots, survey, zones
from htcondor_exporter.reading.coverage import ZONE, BlindSpot, Coverage
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.follower import Follower, FollowerState
from htcondor_exporter.reading.spool import Spool
from htcondor_exporter.reading.survey import TIME_FORMAT_FIX, day_first_problem, no_logs_problem
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.checkpoint import PipelineState
from htcondor_exporter.storage.history import History

log = logging.getLogger(__name__)


class Replay:
    def __init__(
        self,
        sources: Sequence[Source],
        config: Config,
        described: str,
        history: History | None = None,
        incidents: bool = True,
        jobs: bool = False,
    ) -> None:
        """Runs, holds and incidents are added to `history`, for a command that looks them up."""
        now = time.time()
        self.parser = config.parser(now)
        self.follower = Follower(sources, self.parser, FollowerState(), once=True)
        self.pipeline = Pipeline(PipelineState(), self.parser, config, history, incidents, jobs)
        self._spool = Spool(sources, config.spool_dir)
        if jobs:
            self.parser.tell_of_the_queue(inputs=True)
        self._described = described
        folders = [source for source in sources if not source.kind]
        if len(folders) == 1 and folders[0].only is None:
            self.pipeline.context.source = str(Path(folders[0].folder).absolute())
        self.follower.refresh(now)
        if not self.follower.files:
            raise Failure(no_logs_problem(self.follower, described))
        self._endings = list(survey.endings(self.follower))
        survey.set_anchor(self.follower, self._endings, now)
        self._settle_zone(now)
        self.pipeline.found(self.follower.files)

    def run(self, progress: Callable[[int], None] | None = None) -> Pipeline:
        """`progress` is told the bytes that are left after each block."""
        while block := self.follower.read():
            self.pipeline.feed(block)
            self.pipeline.advance(self.follower.horizon)
            if progress:
                progress(self.follower.behind().total())
        return self.finish()

    def finish(self) -> Pipeline:
        self.pipeline.advance(math.inf)
        self.pipeline.read_spool(self._spool)
        self.pipeline.diagnose(self.pipeline.newest, final=True)
        for trouble in self.follower.take_troubles():
            self.pipeline.troubled(trouble)
            log.error("%s", trouble.message)
        if self.parser.clock.day_first:
            raise Failure(day_first_problem(self.parser.clock.day_first))
        counts = self.pipeline.state.counts
        lines, stray = counts[catalog.LINES.name], counts[catalog.UNRECOGNISED.name]
        blind = [kind for kind, n in stray.items() if n and kind not in self.pipeline.state.last_record]
        if blind and not self.pipeline.newest:
            raise Failure(f"no line in {self._described} starts with a time in a known form; {TIME_FORMAT_FIX}")
        unknown = [k for k, n in stray.items() if k != CORE and (k in blind or n > max(10, lines[k] / 2))]
        for kind in unknown:
            log.warning("%d lines of the %s log have no known header; %s", stray[kind], kind, TIME_FORMAT_FIX)
        for spot in self._misreadings():
            if spot.log not in unknown:
                log.warning("%s; %s", spot.seen, spot.fix)
        return self.pipeline

    def coverage(self) -> Coverage:
        spots = (*blind_spots.unreadable(self.follower), *self._misreadings(), *self._spool.blind_spots())
        return Coverage(blind_spots.files(self.follower), spots)

    def _settle_zone(self, now: float) -> None:
        follower, clock = self.follower, self.parser.clock
        if (skew := zones.skew_at_end(follower, self._endings, thorough=True)) is None:
            return
        if skew:
            clock.skew = skew
            survey.set_anchor(follower, self._endings, now)
        if zone := zones.with_summer_time(follower, self._endings):
            clock.guess_zone(zone)
            survey.set_anchor(follower, self._endings, now)

    def _misreadings(self) -> Iterator[BlindSpot]:
        yield from filter(None, (blind_spots.header(ending, self.parser) for ending in self._endings))
        # Another zone leaves the counts right, and is usual for logs that were copied.
        yield from (spot._replace(serious=spot.cause != ZONE) for spot in blind_spots.of_parser(self.parser))

    @property
    def status(self) -> int:
        """1 if something could not be read, which leaves the numbers short."""
        return int(any(self.follower.unreadable()))
