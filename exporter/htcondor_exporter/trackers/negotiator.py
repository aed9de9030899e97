"""Negotiation cycles."""

from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.condor.lognames import NEGOTIATOR
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker


class NegotiatorState(Struct):
    started: int | None = None
    finished: int | None = None
    duration: int | None = None


class NegotiatorTracker(Tracker):
    def __init__(self, state: NegotiatorState, context: Context) -> None:
        self._state = state
        self._store = context.store

    def handlers(self) -> Handlers:
        return {ev.CycleStarted: self._started, ev.CycleFinished: self._finished}

    def found(self, log: str) -> None:
        if log == NEGOTIATOR:
            self._store.declare(catalog.CYCLES)

    def gauges(self, now: float) -> Iterator[Sample]:
        if self._state.finished is not None:
            yield catalog.CYCLE_FINISHED, (), self._state.finished
        if self._state.duration is not None:
            yield catalog.CYCLE_DURATION, (), self._state.duration

    def _started(self, event: ev.CycleStarted) -> None:
        self._state.started = event.origin.at  # A cycle that was cut short logs no end.

    def _finished(self, event: ev.CycleFinished) -> None:
        state, at = self._state, event.origin.at
        if state.started is not None and at >= state.started:
            state.duration = at - state.started
        state.started, state.finished = None, at
        self._store.add(catalog.CYCLES, at=at)
