"""Evictions, with what the event log adds to them: the reason, and whether anything was sent back."""

from htcondor_exporter.condor.codes import UNKNOWN, VACATE_NAMES
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context
from htcondor_exporter.trackers.journal import Incident
from htcondor_exporter.trackers.ledger import Entry, Ledger

_NEAR_SECONDS = 10
_CLAIMED = "run"


class Vacate(Entry):
    """An `evicted` record. Holds and removals write one too, and their own record then cancels it."""

    reason: str = ""
    sent: bool = False
    cancelled: bool = False
    line: ev.Line | None = None


class Vacates:
    def __init__(self, entries: list[Vacate], context: Context) -> None:
        self.ledger = Ledger(entries, {}, (_CLAIMED,), context, self._count_if_alone)
        self._context = context

    def told(self, event: ev.JobEvicted) -> None:
        origin = event.origin
        due = self._context.deadline(origin.at, _NEAR_SECONDS)
        reason = VACATE_NAMES.get(event.code, "")
        self.ledger.add(Vacate(origin.job, origin.at, due, reason=reason, sent=event.sent_bytes > 0, line=origin.line))

    def cancel(self, origin: ev.Origin) -> None:
        vacate = next(self.ledger.latest(origin.job), None)
        if vacate and abs(origin.at - vacate.at) <= _NEAR_SECONDS:
            vacate.cancelled = True

    def settle(self) -> bool:
        return self.ledger.settle(lambda vacate: vacate.due <= self._context.horizon)

    def evicted(self, origin: ev.Origin, job: str, reason: str, output_kept: bool | None) -> Incident:
        """Counts an eviction that ShadowLog or SchedLog shows. `output_kept` is None if they cannot tell."""
        for vacate in self.ledger.lacking(job, _CLAIMED)[-64:]:
            if abs(vacate.at - origin.at) <= _NEAR_SECONDS and not vacate.cancelled:
                self.ledger.witness(vacate, _CLAIMED)
                reason, output_kept = vacate.reason or reason, vacate.sent or bool(output_kept)
                break
        return self._count(origin, job, reason, output_kept)

    def _count_if_alone(self, vacate: Vacate) -> None:
        if not vacate.cancelled and not {SHADOW, SCHEDD} & self._context.logs:
            self._count(ev.Origin(vacate.at, "", line=vacate.line), vacate.key, vacate.reason, vacate.sent)
        vacate.line = None

    def _count(self, origin: ev.Origin, job: str, reason: str, output_kept: bool | None) -> Incident:
        self._context.store.add(catalog.EVICTIONS, reason or UNKNOWN)
        if output_kept is False:
            self._context.store.add(catalog.EVICTIONS_WITHOUT_OUTPUT)
        output = UNKNOWN if output_kept is None else "kept" if output_kept else "lost"
        return self._context.journal.note("eviction", [reason, output], origin, job)
