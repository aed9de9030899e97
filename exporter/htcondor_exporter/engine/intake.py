"""A live host's logs as blocks, with what is known of their times and of what cannot be read."""

import logging
from collections import Counter
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, JOB_LOGS, MASTER, SCHEDD, SHADOW, SITE, STARTD
from htcondor_exporter.engine.rediscovery import Rediscovery
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing.clock import DAY, MAX_ZONE_SECONDS
from htcondor_exporter.reading import blind_spots, coverage, survey, zones
from htcondor_exporter.reading.coverage import BlindSpot, Coverage
from htcondor_exporter.reading.family import Block, Family
from htcondor_exporter.reading.folder import Source
from htcondor_exporter.reading.follower import FOLDER, Follower, FollowerState
from htcondor_exporter.settings.config import Config

log = logging.getLogger(__name__)

_SURVEY_SECONDS = 10
_GRACE_SECONDS = 5  # For a daemon that has just been started to open its log.
# Both have a metric of their own.
_NOT_EXPORTED = (coverage.UNREADABLE, coverage.GAP)


class Intake:
    def __init__(self, config: Config, found: list[Source], positions: FollowerState, now: float) -> None:
        self.parser = config.parser(now)
        self.follower = Follower(found, self.parser, positions, once=False)
        self._config = config
        self._positions = positions
        self._rediscovery = Rediscovery(config)
        self._now = self._surveyed_at = now
        self._logs: set[str] = set()
        self._grown: dict[str, Family] = {}  # Since their ends were last looked at.
        self._ends: dict[str, tuple[int, float]] = {}  # The size and time of each log that had news at the last look.
        self._endings: dict[str, survey.Ending] = {}
        self._headers: dict[str, BlindSpot] = {}
        self._started: dict[str, float] = {}  # The daemons in MasterLog, and since when their logs are due.
        self._unlogged_exit = 0  # When a shadow ended, of which ShadowLog has nothing.
        self._skew_known = False
        self._clock_offset: int | None = None
        self._file_offset: float | None = None
        self._spots: tuple[BlindSpot, ...] = ()
        self._warned: set[tuple[str, str]] = set()
        self._files: tuple[int, tuple[coverage.LogFiles, ...]] = (-1, ())
        self.parser.clock.skew = positions.skew.get(config.log_timezone, 0)
        self.look(now)

    def look(self, now: float, dated: bool = True) -> None:
        """Finds what there is to read, and settles what its times mean. `dated`: a time has been read before."""
        follower, clock = self.follower, self.parser.clock
        self._now = now
        follower.refresh(now)
        news = {family.key: family for family in follower.with_news()}
        self._grown |= news
        first = not self._logs
        # Dates with no year are settled by today's, unless the logs are from another time altogether.
        current = -300 * DAY < clock.anchor - now < DAY
        ends, before = {key: (family.size, family.heartbeat) for key, family in news.items()}, self._ends
        self._ends = ends
        moved = not ends.items() <= before.items()  # A backlog is news at every look, but ends where it did.
        unsettled = follower.files.keys() != self._logs or (moved and not (current and dated))
        if unsettled:
            self._logs = set(follower.files)
            self._grown |= {family.key: family for family in follower.main}
        unmatched = not self._skew_known and any(family.kind in JOB_LOGS for family in news.values())
        if self._grown and (
            unsettled or (unmatched and self._mixes_zones) or abs(now - self._surveyed_at) >= _SURVEY_SECONDS
        ):
            self._survey(now, anchor=bool(unsettled), first=first)
        if -300 * DAY < clock.anchor - now < DAY:
            clock.move_anchor(now)

    def rediscovered(self) -> Config | None:
        """New settings, if HTCondor's configuration has by now told where to find what is missed."""
        wanted = (coverage.CONFIG, coverage.ABSENT, coverage.MISSING, coverage.HEADER)
        return self._rediscovery.poll(self._now, urgent=any(spot.cause in wanted for spot in self._spots))

    def watched(self, block: Block, now: float) -> None:
        """Takes each block that is read once the history on disk has been."""
        # Only a line that came while we watched is as old as its file: a copy or a heartbeat moves that time too.
        fresh = abs(now - block.written) < 60 and block.time != block.previous
        offset = block.time - int(block.written)
        if fresh and block.kind in (MASTER, SCHEDD, STARTD) and abs(offset) < MAX_ZONE_SECONDS:
            self._clock_offset = offset

    def warn(self) -> None:
        """Takes stock after a poll, and logs each blind spot when it begins."""
        self._spots = tuple(self._blind_spots())
        serious = {(s.log, s.cause): s for s in self._spots if s.serious and s.cause not in _NOT_EXPORTED}
        for key in sorted(serious.keys() - self._warned):
            if key == (MASTER, coverage.ABSENT) and not self.follower.condor_logs:
                log.warning("%s", survey.no_logs_problem(self.follower, self._config.log_dir))
            else:
                log.warning("%s; %s", serious[key].seen, serious[key].fix)
        self._warned = set(serious)

    def touched(self) -> dict[str, float]:
        """When each kind of log was last touched, as its daemon does every 60 s."""
        # A log that is gone or cannot be read says nothing about its daemon, which may have exited cleanly.
        blind = {SITE, *(spot.log for spot in self._spots if spot.cause == coverage.MISSING)}
        families = self.follower.main if not self.follower.folders[0].error else ()
        return {f.kind: f.heartbeat for f in families if f.paths and f.heartbeat and not (f.blind or f.kind in blind)}

    def coverage(self) -> Coverage:
        if self._files[0] != self.follower.version:
            self._files = self.follower.version, blind_spots.files(self.follower)
        return Coverage(self._files[1], self._spots)

    def gauges(self) -> Iterator[Sample]:
        follower = self.follower
        behind, unreadable = follower.behind(), Counter(kind for kind, _, _ in follower.unreadable())
        unreadable.update(spot.log for spot in self._spots if spot.cause == coverage.MISSING)
        for kind in {*follower.files, *(family.kind for family in follower.main)}:
            yield catalog.FILES, (kind,), follower.files[kind]
            yield catalog.BEHIND, (kind,), behind[kind]
        for kind in {*follower.files, *unreadable, FOLDER}:
            yield catalog.UNREADABLE, (kind,), unreadable[kind]
        exported = ((s.log, s.cause) for s in self._spots if s.serious and s.cause not in _NOT_EXPORTED)
        for labels, amount in Counter(exported).items():
            yield catalog.BLIND_SPOTS, labels, amount
        yield catalog.IGNORED_FILES, (), sum(folder.ignored for folder in follower.folders)
        if self._clock_offset is not None:
            yield catalog.CLOCK_OFFSET, (), self._clock_offset
        if heartbeat := self.touched().get(MASTER):
            yield catalog.HEARTBEAT, (), heartbeat

    @property
    def _mixes_zones(self) -> bool:
        """An empty log may be about to."""
        stamps = [ending.stamp for ending in self._endings.values() if ending.kind in (EVENTS, EPOCHS)]
        return EPOCHS in self._logs or (EVENTS in self._logs and (not stamps or self.parser.clock.has_zone(stamps[0])))

    def _survey(self, now: float, anchor: bool, first: bool) -> None:
        follower, grown = self.follower, list(self._grown.values())
        self._surveyed_at, self._grown = now, {}
        # One of the many StarterLogs stands for all.
        sample = {family.kind: family for family in grown}
        self._endings |= {ending.kind: ending for ending in survey.endings(follower, sample.values())}
        self._endings = {kind: ending for kind, ending in self._endings.items() if kind in self._logs}
        endings = list(self._endings.values())
        if anchor:
            survey.set_anchor(follower, endings, now)
        for kind in sample.keys() & self._endings.keys():
            self._headers.pop(kind, None)
            if spot := blind_spots.header(self._endings[kind], self.parser):
                self._headers[kind] = spot
        due = now if first else now + _GRACE_SECONDS
        self._started = {daemon: self._started.get(daemon, due) for daemon in blind_spots.started_daemons(endings)}
        self._file_offset = survey.offset_from_files(endings, self.parser)
        if SCHEDD in sample:
            self._unlogged_exit = survey.unlogged_shadow_exit(follower) or self._unlogged_exit
        if any(kind in JOB_LOGS for kind in sample):
            self._set_skew(zones.skew_at_end(follower, endings, thorough=anchor))

    def _set_skew(self, found: int | None) -> None:
        self._skew_known |= found is not None
        clock = self.parser.clock
        if found is not None and found != clock.skew:
            clock.skew = found
            self._positions.skew = {self._config.log_timezone: found} if found else {}
            self.follower.reorder()

    def _blind_spots(self) -> list[BlindSpot]:
        spots, follower = list(self._plain_blind_spots()), self.follower
        written = max((family.state.time for family in follower.main if family.kind == SHADOW), default=0)
        if self._unlogged_exit - written <= survey.SHADOW_LAG_SECONDS:
            self._unlogged_exit = 0
        explained = follower.folders[0].error or any(s.log == SHADOW and s.cause != coverage.PATTERN for s in spots)
        if self._unlogged_exit and not explained:
            spots.append(blind_spots.stale_shadow_log(follower, self._unlogged_exit))
        return spots

    def _plain_blind_spots(self) -> Iterator[BlindSpot]:
        follower, now = self.follower, self._now
        yield from blind_spots.unreadable(follower)
        started = [daemon for daemon, due in self._started.items() if now >= due]
        absent = list(blind_spots.never_found(follower, self._config, started))
        yield from absent
        reported = {(spot.log, spot.cause) for spot in absent}
        yield from (spot for spot in blind_spots.lost(follower, now) if (spot.log, spot.cause) not in reported)
        yield from (spot for kind, spot in self._headers.items() if kind in follower.files)
        yield from blind_spots.of_parser(self.parser)
        offset = self._file_offset if self._clock_offset is None else self._clock_offset
        if offset and abs(offset) >= 840 and not self.parser.clock.skew:
            yield blind_spots.zone(offset, "the times at which they were written")
