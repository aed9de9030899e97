"""What the negotiator makes of the jobs that it is offered: which it keeps turning down, and why."""

from collections.abc import Iterator

from msgspec import Struct, field

from htcondor_exporter.condor.lognames import NEGOTIATOR
from htcondor_exporter.condor.names import host_of
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import queue_events as news
from htcondor_exporter.patterns import lazy
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim

NO_MATCH, LIMIT = "no match found", "concurrency limit "
LEFT_WAITING = "left_waiting"  # An observation: matchmaking broke off with jobs still unmatched.
UNSERVED = "group-quota"  # Stands for the name of a limit, which has no hyphen.
STALE_SECONDS = 1800
_NAME = lazy(r"[A-Za-z0-9_.]+")
_MAX_REQUESTS, _MAX_FITTING, _MAX_NAMES, _MAX_TEXT = 400, 500, 50, 100
_MAX_KEPT = 8  # Of the jobs that a limit turns down.
_MISSED_CYCLES, _MISSED_SECONDS = 3, 60  # A job that is not offered for both has left, or started on an old claim.
_FEW_CYCLES, _MANY_CYCLES = 3, 30
_IN_USE_SECONDS = 6 * 3600  # A limit that has let jobs through may be filled by long ones.


class Streak(Struct, array_like=True, gc=False):
    """Cycles in a row that turned something down."""

    first: int
    last: int = 0
    cycles: int = 0
    cycle: int = -1  # The number of the last.

    def add(self, at: int, cycle: int) -> None:
        self.last, self.cycles, self.cycle = at, self.cycles + (cycle != self.cycle), cycle

    def since(self, at: int) -> "Streak":
        """Its part after this time, if its cycles came evenly."""
        if at <= self.first:
            return self
        return Streak(at, self.last, self.cycles * max(0, self.last - at) // max(1, self.last - self.first))

    @property
    def is_long(self) -> bool:
        """Half an hour by default, and less where cycles are short."""
        length = self.last - self.first
        return self.cycles >= _FEW_CYCLES and length >= (120 if self.cycles >= _MANY_CYCLES else STALE_SECONDS)


class Request(Struct, array_like=True, gc=False):
    """The first idle job of a cluster. It stands for all that ask for the same."""

    job: str
    submitter: str
    reason: str
    streak: Streak
    fits: bool = False  # A job like it was matched.
    passed_over: int = 0  # Cycles in which a slot that it did not fit went to a job after it.
    line: ev.Line | None = None


class Limit(Struct, array_like=True, gc=False):
    streak: Streak | None = None  # Since a job last got through.
    used: bool = False
    jobs: list[str] = []
    line: ev.Line | None = None
    autoclusters: list[str] = []  # Of the streak's jobs, by the schedd's host and their number. Each asks for it.


class MatchesState(Struct):
    cycle: int = 0
    unfinished: bool = False
    requests: dict[str, Request] = {}  # By the schedd's host and the cluster.
    unmatched: list[str] = []  # Those that found no match in this cycle, since its last match.
    fitting: dict[str, bool] = {}  # The autoclusters that were matched lately, by the schedd's host and their number.
    matched_as: dict[str, str] = {}  # The autocluster of a cluster's last match, by the same key as `requests`.
    autocluster: str = ""  # Of the job that is being offered.
    limits: dict[str, Limit] = {}
    unserved: Limit = field(default_factory=Limit)  # A group gets no slots, while others leave some unused.
    skipped: dict[str, tuple[str, int]] = {}  # By submitter or group: why and when.


def facts(**named: object) -> tuple[str, ...]:
    """As a `Condition` takes them. `detectors.waiting.facts_of` gives them back."""
    return tuple(f"{name}={value}" for name, value in named.items() if value)


class MatchTracker(Tracker):
    def __init__(self, state: MatchesState, context: Context) -> None:
        self._state = state
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            ev.CycleStarted: self._cycle_started,
            ev.CycleFinished: self._cycle_finished,
            ev.ProcessExited: self._exited,
            news.JobOffered: self._offered,
            news.JobRejected: self._rejected,
            news.MatchMade: self._matched,
            news.GroupsServed: self._served,
            news.TurnSkipped: self._skipped,
        }

    def conditions(self, now: int) -> Iterator[Condition]:
        self._expire(now - STALE_SECONDS, self._state.cycle + 1)
        yield from filter(None, (_never_matches(*each) for each in self._state.requests.items()))
        yield from filter(None, (_blocked(*each) for each in self._state.limits.items()))
        yield from filter(None, [_blocked(UNSERVED, self._state.unserved)])

    def _cycle_started(self, event: ev.CycleStarted) -> None:
        state = self._state
        if state.unfinished:
            self._broke_off(event)
        state.cycle, state.unfinished, state.unmatched = state.cycle + 1, True, []

    def _cycle_finished(self, event: ev.CycleFinished) -> None:
        self._state.unfinished = False
        if self._state.requests or self._state.limits or self._state.unserved.streak:
            self._expire(event.origin.at - _MISSED_SECONDS, self._state.cycle - _MISSED_CYCLES)

    @only_in(NEGOTIATOR)
    def _exited(self, event: ev.ProcessExited) -> None:
        self._broke_off(event)

    def _broke_off(self, event: ev.Event) -> None:
        state = self._state
        streaks = (each.streak for each in state.requests.values())
        # A job may be turned down once just after its match.
        if any(each.cycles > 1 and each.cycle >= state.cycle - state.unfinished for each in streaks):
            self._observations.part((LEFT_WAITING,), event.origin.at).happened(event.origin.at)

    def _expire(self, time: int, cycle: int) -> None:
        state = self._state
        for key in [key for key, each in state.requests.items() if _is_before(each.streak, time, cycle)]:
            self._drop(key, matched=False)
        for name, limit in (*state.limits.items(), (UNSERVED, state.unserved)):
            if limit.streak and _is_before(limit.streak, time, cycle):
                self._end_block(name, limit, limit.streak.last, "quiet")

    def _drop(self, key: str, matched: bool) -> Request:
        request = self._state.requests.pop(key)
        if condition := _never_matches(key, request):
            told = condition._replace(facts=(*condition.facts, *facts(matched=matched, quiet=not matched)))
            self._observations.condition(told, over=request.streak.last)
        return request

    def _end_block(self, name: str, limit: Limit, at: int, how: str) -> None:
        if condition := _blocked(name, limit):
            self._observations.condition(condition._replace(facts=(*condition.facts, f"{how}=True")), over=at)
        limit.streak, limit.jobs, limit.line, limit.autoclusters = None, [], None, []

    def _moved_on(self, key: str, at: int) -> None:
        for name in limits_in(self._drop(key, matched=True).reason):
            self._got_through(name, at)

    def _got_through(self, name: str, at: int) -> None:
        if limit := self._state.limits.get(name):
            self._end_block(name, limit, at, "matched")
            limit.used = True

    def _offered(self, event: news.JobOffered) -> None:
        self._state.autocluster = event.autocluster

    def _matched(self, event: news.MatchMade) -> None:
        state, host = self._state, host_of(None, event.schedd[1:].rstrip(">"))
        cluster = event.job.partition(".")[0]
        if (key := f"{host} {cluster}") in state.requests:
            self._moved_on(key, event.origin.at)
        if (alike := f"{host} {state.autocluster or f'of {cluster}'}") not in state.fitting:
            state.fitting[alike] = True
            trim(state.fitting, _MAX_FITTING)
        for name, limit in state.limits.items():
            if alike in limit.autoclusters:
                self._got_through(name, event.origin.at)
        if state.matched_as.get(key) != state.autocluster:
            state.matched_as[key] = state.autocluster
            trim(state.matched_as, _MAX_FITTING)
        for request in filter(None, map(state.requests.get, state.unmatched)):
            request.passed_over += 1
        state.unmatched = []

    def _rejected(self, event: news.JobRejected) -> None:
        state, origin, host = self._state, event.origin, host_of(None, event.schedd[1:-1])
        cluster, _, proc = event.job.partition(".")
        key, reason = f"{host} {cluster}", event.reason.strip()[:_MAX_TEXT]
        request = state.requests.get(key)
        if request and request.job != event.job:
            self._moved_on(key, origin.at)
            request = None
        if request is None:
            request = Request(event.job, redact(event.submitter)[:_MAX_TEXT], "", Streak(origin.at))
            if len(state.requests) < _MAX_REQUESTS:
                state.requests[key] = request
        if request.reason != reason:
            request.reason = redact(reason)
        # The jobs before it in its cluster have started, but a cluster's jobs need not all ask for the same.
        follows = proc != "0" and state.matched_as.get(key, state.autocluster) == state.autocluster
        alike = f"{host} {state.autocluster or f'of {cluster}'}"
        request.fits |= follows or alike in state.fitting
        if reason == NO_MATCH and not request.fits and request.streak.cycle != state.cycle and key in state.requests:
            state.unmatched.append(key)
            if request.passed_over and not request.line:
                request.line = origin.line
        request.streak.add(origin.at, state.cycle)
        for name in limits_in(request.reason):
            if name in state.limits or len(state.limits) < _MAX_NAMES:
                limit = state.limits.setdefault(name, Limit())
                limit.streak, limit.line = limit.streak or Streak(origin.at), limit.line or origin.line
                limit.streak.add(origin.at, state.cycle)
                limit.used |= request.fits
                for known, new in ((limit.jobs, event.job), (limit.autoclusters, alike)):
                    if new not in known and len(known) < _MAX_KEPT:
                        known.append(new)

    def _served(self, event: news.GroupsServed) -> None:
        state, limit = self._state, self._state.unserved
        if int(event.unserved) and event.surplus.partition(".")[0].strip("0"):
            limit.streak, limit.line = limit.streak or Streak(event.origin.at), limit.line or event.origin.line
            limit.streak.add(event.origin.at, state.cycle)

    def _skipped(self, event: news.TurnSkipped) -> None:
        self._state.skipped[redact(event.name)[:_MAX_TEXT]] = event.why, event.origin.at
        trim(self._state.skipped, _MAX_NAMES)


def limits_in(reason: str) -> list[str]:
    return _NAME.findall(reason.removeprefix(LIMIT).removesuffix("reached")) if reason.startswith(LIMIT) else []


def fits_nowhere(request: Request) -> bool:
    return not request.fits and request.passed_over >= _FEW_CYCLES and request.streak.is_long


def _is_before(streak: Streak, time: int, cycle: int) -> bool:
    return streak.last < time and streak.cycle <= cycle


def _never_matches(key: str, request: Request) -> Condition | None:
    if not fits_nowhere(request):
        return None
    told = facts(job=request.job, submitter=request.submitter)
    return Condition("never_matches", key, request.streak.first, facts=told, line=request.line)


def _blocked(name: str, limit: Limit) -> Condition | None:
    streak = limit.streak
    if not (streak and streak.is_long) or (limit.used and streak.last - streak.first < _IN_USE_SECONDS):
        return None
    told = facts(jobs=" ".join(limit.jobs), used=limit.used)
    return Condition("limit_blocked", name, streak.first, facts=told, line=limit.line)
