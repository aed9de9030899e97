"""Whether the schedd gets matches at all: from SchedLog, MasterLog and the schedd's own ad."""

from collections.abc import Iterator

from msgspec import Struct, field

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, SCHEDD, SHADOW
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import queue_events as news
from htcondor_exporter.parsing.queue_events import ScheddAd
from htcondor_exporter.trackers.base import Context, Handlers, Tracker
from htcondor_exporter.trackers.daemons import DaemonsState
from htcondor_exporter.trackers.matches import Streak, facts

MATCHMAKERS = ("collector", NEGOTIATOR)
STOPPED, UNREACHED, UNCALLED, HELD_BACK = "matchmaker_stopped", "negotiator_unreached", "uncalled", "schedd_held_back"
NOTHING_STARTS = "nothing_starts"
GRACE_SECONDS = 90  # A restart is over by then.
LASTING_SECONDS = 300
_FRESH_SECONDS = 900  # The schedd writes its ad, and tries the negotiator again, every 300 s.
_RETRY_SECONDS = 60
_UNCALLED_SECONDS = 600
_MAX_SUBMITTERS = 50


class MatchmakingState(Struct):
    called: int = 0  # When a negotiator last asked for jobs.
    missed: tuple[int, int] | None = None  # The first and last time since then that it could not be reached.
    missed_line: ev.Line | None = None
    denied: bool = False  # The last of those times, it did call, and the schedd turned it away.
    asked: dict[str, Streak] = {}  # The negotiator's calls, by submitter.
    ad: ScheddAd = field(default_factory=ScheddAd)
    starved_since: int = 0  # Jobs were idle and none ran, in every ad since.
    held_back: tuple[str, int] | None = None  # The setting, and since when.

    def fresh_ad(self, now: float) -> ScheddAd | None:
        return self.ad if self.ad.at and abs(now - self.ad.at) <= _FRESH_SECONDS else None


class MatchmakingTracker(Tracker):
    def __init__(self, state: MatchmakingState, daemons: DaemonsState, context: Context) -> None:
        self._state = state
        self._daemons = daemons
        self._context = context
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            news.NegotiatorCalled: self._called,
            news.NegotiatorMissed: self._missed,
            ev.KnownError: self._error,
            news.ScheddCounted: self._counted,
        }

    def conditions(self, now: int) -> Iterator[Condition]:
        state, ad, daemons = self._state, self._state.fresh_ad(now), self._daemons.current()
        if state.missed and now - state.missed[1] > _FRESH_SECONDS:
            self._reached(state.missed[1], quiet=True)
        if not (ad and not ad.idle):
            yield from filter(None, [self._unreached()])
        for name in MATCHMAKERS if MASTER in daemons and daemons[MASTER].up else ():
            daemon = daemons.get(name)
            if daemon and not (daemon.up or daemon.expected) and now - daemon.went_down >= GRACE_SECONDS:
                # The detector decides. This has it run when something that it goes by changes.
                told = facts(idle=bool(ad and ad.idle), called=state.called > daemon.went_down + GRACE_SECONDS)
                yield Condition(STOPPED, name, daemon.went_down, facts=told)
        if ad and state.held_back:
            setting, since = state.held_back
            # A busy schedd curbs itself for a moment now and then.
            if not ad.running or not ad.max_running or setting == ad.closed or ad.at - since >= LASTING_SECONDS:
                yield Condition(HELD_BACK, setting, since)
        elif ad and state.starved_since and state.called:
            since = max(state.called, state.starved_since)
            if ad.at - since >= _UNCALLED_SECONDS:
                yield Condition(UNCALLED, NEGOTIATOR, since)
        if ad and ad.idle and not (ad.running or ad.curbed or ad.max_running == 0):
            yield from self._nothing_starts(now)

    def _nothing_starts(self, now: int) -> Iterator[Condition]:
        """With no job running, ShadowLog ends where the last run did."""
        ran = self._context.last_record.get(SHADOW, 0)
        asked = (each.since(ran) for each in self._state.asked.values() if now - each.last <= _FRESH_SECONDS)
        waiting = [each.first for each in asked if each.is_long]
        if waiting:
            yield Condition(NOTHING_STARTS, SCHEDD, min(waiting), facts=facts(several=len(waiting) > 1))

    def _unreached(self, quiet: bool = False) -> Condition | None:
        """A CE has no negotiator, and misses it all the time."""
        state = self._state
        if not state.missed or state.missed[1] - state.missed[0] < _RETRY_SECONDS:
            return None
        # While jobs run, the one turned away may be another pool's, between two calls of our own.
        ad = state.fresh_ad(state.missed[1])
        if state.denied and state.missed[1] - state.missed[0] < _FRESH_SECONDS and (not ad or ad.running):
            return None
        told = facts(known=bool(state.called) or state.denied, denied=state.denied, quiet=quiet)
        return Condition(UNREACHED, NEGOTIATOR, state.missed[0], facts=told, line=state.missed_line)

    def _reached(self, at: int, quiet: bool = False) -> None:
        if condition := self._unreached(quiet):
            self._observations.condition(condition, over=at)
        self._state.missed = self._state.missed_line = None

    def _called(self, event: news.NegotiatorCalled) -> None:
        if missed := self._state.missed:
            quiet = event.origin.at - missed[1] > _FRESH_SECONDS
            self._reached(missed[1] if quiet else event.origin.at, quiet)
        at = self._state.called = event.origin.at
        asked, name = self._state.asked, event.submitter or ""
        streak = asked.get(name)
        if not streak or at - streak.last > _FRESH_SECONDS:
            streak = Streak(at)
        streak.add(at, at)
        if name in asked or len(asked) < _MAX_SUBMITTERS:
            asked[name] = streak
        else:  # Those who no longer wait make room.
            self._state.asked = {key: each for key, each in asked.items() if at - each.last <= _FRESH_SECONDS}

    def _error(self, event: ev.KnownError) -> None:
        if event.kind == "permission_denied" and event.origin.daemon == SCHEDD and "(NEGOTIATE)" in event.detail:
            self._missed(event)

    def _missed(self, event: news.NegotiatorMissed | ev.KnownError) -> None:
        state, at = self._state, event.origin.at
        if state.missed and at - state.missed[1] > _FRESH_SECONDS:
            self._reached(state.missed[1], quiet=True)
        state.missed_line = state.missed_line or event.origin.line
        state.missed = (state.missed[0] if state.missed else at), at
        state.denied = isinstance(event, ev.KnownError)

    def _counted(self, event: news.ScheddCounted) -> None:
        state, ad = self._state, event.ad
        state.ad = ad
        state.starved_since = (state.starved_since or ad.at) if ad.idle and not ad.running else 0
        setting = "MAX_JOBS_RUNNING" if ad.max_running == 0 else "CURB_MATCHMAKING" if ad.curbed else ""
        if not (setting := (setting if ad.idle else "") or ad.closed):
            state.held_back = None
        elif not state.held_back or state.held_back[0] != setting:
            state.held_back = setting, ad.at
