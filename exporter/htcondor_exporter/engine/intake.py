"""A live host's logs as blocks, with what is known of their times and of what cannot be read."""

import logging
from collections import Counter
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import MASTER, SCHEDD, STARTD
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing.clock import MAX_ZONE_SECONDS
from htcondor_exporter.reading import blind_spots
from htcondor_exporter.reading.coverage import Coverage
from htcondor_exporter.reading.family import Block
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.follower import FOLDER, Follower, FollowerState
from htcondor_exporter.reading.survey import day_first_problem, no_logs_problem, set_anchor
from htcondor_exporter.settings.config import Config

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, config: Config, found: list[Source], positions: FollowerState, now: float) -> None:
        self.parser = config.parser(now)
        self.follower = Follower(found, self.parser, positions, once=False)
        self._config = config
        self._clock_offset: int | None = None
        self._warned: set[str] = set()
        self.follower.refresh(now)
        set_anchor(self.follower, self.parser, now)
        self._anchored_at = now

    def look(self, now: float, dated: bool) -> None:
        """Finds what there is to read. `dated` says that a record with a time has been read before."""
        clock = self.parser.clock
        clock.move_anchor(clock.anchor + now - self._anchored_at)
        self._anchored_at = now
        self.follower.refresh(now)
        if not dated and self.follower.files:
            set_anchor(self.follower, self.parser, now)

    def watched(self, block: Block, now: float) -> None:
        """Takes each block that is read once the history on disk has been."""
        # Only a line that came while we watched is as old as its file: a copy or a heartbeat moves that time too.
        fresh = abs(now - block.written) < 60 and block.time != block.previous
        offset = block.time - int(block.written)
        if fresh and block.kind in (MASTER, SCHEDD, STARTD) and abs(offset) < MAX_ZONE_SECONDS:
            self._clock_offset = offset

    def warn(self) -> None:
        problems = {}
        if stamp := self.parser.clock.day_first:
            problems["day first"] = day_first_problem(stamp)
        if not self.follower.files and "empty" not in self._warned:
            problems["empty"] = no_logs_problem(self.follower, self._config.log_dir) + "; waiting for them"
        if self._clock_offset and abs(self._clock_offset) >= 840:
            hours = self._clock_offset / 3600
            problems["zone"] = f"new log lines are {hours:+.2g} h from this host's time; set --log-timezone"
        for key in problems.keys() - self._warned:
            self._warned.add(key)
            log.warning("%s", problems[key])

    def touched(self) -> dict[str, float]:
        """When each kind of log was last touched, as its daemon does every 60 s."""
        # A log that cannot be read says nothing about its daemon, which may have exited cleanly.
        blind = {kind for kind, _, _ in self.follower.unreadable()}
        families = (self.follower.families.get(kind) for kind in self.follower.files.keys() - blind)
        return {} if FOLDER in blind else {f.kind: f.heartbeat for f in families if f and f.paths and f.heartbeat}

    def coverage(self) -> Coverage:
        return Coverage(blind_spots.files(self.follower), tuple(blind_spots.unreadable(self.follower)))

    def gauges(self) -> Iterator[Sample]:
        follower = self.follower
        behind, unreadable = follower.behind(), Counter(kind for kind, _, _ in follower.unreadable())
        for kind, files in follower.files.items():
            yield catalog.FILES, (kind,), files
            yield catalog.BEHIND, (kind,), behind[kind]
        for kind in (*follower.files, FOLDER):
            yield catalog.UNREADABLE, (kind,), unreadable[kind]
        yield catalog.IGNORED_FILES, (), sum(folder.ignored for folder in follower.folders)
        if self._clock_offset is not None:
            yield catalog.CLOCK_OFFSET, (), self._clock_offset
        if heartbeat := self.touched().get(MASTER):
            yield catalog.HEARTBEAT, (), heartbeat
