"""Negotiation cycles."""

import math
from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.condor.lognames import NEGOTIATOR
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in
from htcondor_exporter.trackers.daemons import DaemonsState


class NegotiatorState(Struct):
    started: int | None = None
    finished: int | None = None
    duration: int | None = None
    trying_since: int = 0  # The first start of a cycle since one finished, or since the negotiator started.


class NegotiatorTracker(Tracker):
    def __init__(self, state: NegotiatorState, daemons: DaemonsState, context: Context) -> None:
        self._daemons = daemons
        self._context = context
        self._state = state
        self._store = context.store
        self._finished_at = -math.inf  # By the clock, when a cycle was last seen to finish.

    def handlers(self) -> Handlers:
        return {ev.CycleStarted: self._started, ev.CycleFinished: self._finished, ev.ProcessStarted: self._launched}

    def found(self, log: str) -> None:
        if log == NEGOTIATOR:
            self._store.declare(catalog.CYCLES)

    def gauges(self, now: float) -> Iterator[Sample]:
        if self._state.finished is not None:
            yield catalog.CYCLE_FINISHED, (), self._state.finished
        if self._state.duration is not None:
            yield catalog.CYCLE_DURATION, (), self._state.duration

    def conditions(self, now: int) -> Iterator[Condition]:
        state, negotiator = self._state, self._daemons.current().get(NEGOTIATOR)
        since = max(state.finished or 0, negotiator.started if negotiator else 0)
        if since and (negotiator is None or negotiator.up):
            # A copy of NegotiatorLog that just ends early shows nothing.
            followed = NEGOTIATOR in self._context.touched or (state.started or 0) >= since
            # With a wrong time zone, cycles that finish as they should look old.
            moving = now - self._finished_at < self._too_long
            until = now if followed else min(now, self._context.last_record.get(NEGOTIATOR, 0))
            if until - since > self._too_long and not moving:
                yield Condition("negotiation_stalled", NEGOTIATOR, since, state.finished or 0)

    @property
    def _too_long(self) -> float:
        return max(self._context.faults["negotiation_stalled"].threshold, 3 * (self._state.duration or 0))

    @only_in(NEGOTIATOR)
    def _launched(self, event: ev.ProcessStarted) -> None:
        self._state.trying_since = 0

    def _started(self, event: ev.CycleStarted) -> None:
        self._state.started = event.origin.at  # A cycle that was cut short logs no end.
        self._state.trying_since = self._state.trying_since or event.origin.at

    def _finished(self, event: ev.CycleFinished) -> None:
        state, at = self._state, event.origin.at
        if state.finished and state.trying_since and at - state.trying_since > self._too_long:
            stall = Condition("negotiation_stalled", NEGOTIATOR, state.finished)
            self._context.observations.condition(stall, over=at)
        state.trying_since = 0
        self._finished_at = self._context.now if self._context.watching else -math.inf
        if state.started is not None and at >= state.started:
            state.duration = at - state.started
        state.started, state.finished = None, at
        self._store.add(catalog.CYCLES, at=at)
