"""The parts of `runs/`, put together for the pipeline."""

from collections.abc import Iterator

from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.runs import counting
from htcondor_exporter.runs.accounts import RunsState
from htcondor_exporter.runs.from_epochs import EpochAccounts
from htcondor_exporter.runs.from_events import EventAccounts
from htcondor_exporter.runs.from_schedd import ScheddAccounts
from htcondor_exporter.runs.from_shadow import ShadowAccounts
from htcondor_exporter.runs.holds import Holds
from htcondor_exporter.runs.index import Index
from htcondor_exporter.runs.settling import Settler
from htcondor_exporter.trackers.base import Context, Handlers, Tracker


class RunTracker(Tracker):
    def __init__(self, state: RunsState, context: Context, user_names: bool) -> None:
        self.index = index = Index(state, context)
        holds = Holds(index, context)
        self.settler = Settler(index, holds, context)
        self.accounts = (
            ShadowAccounts(index, holds, context),
            ScheddAccounts(index, holds, user_names),
            EventAccounts(index, holds, context),
            EpochAccounts(index, user_names),
        )
        self._context = context

    def running(self, key: str) -> tuple[int, str, str] | None:
        """The start, execute host and owner of a job's run that is going on. Safe to ask from any thread."""
        job = self.index.jobs.get(key)
        schedd = job.schedd if job else None
        account = job and (job.shadow or (schedd and schedd.pid and schedd) or job.events)
        if not job or not account or not account.started or any(run.ended >= account.started for run in job.runs[-1:]):
            return None
        return account.started, account.host, self.index.owners.of(schedd.owner) if schedd else ""

    def all_running(self) -> Iterator[tuple[str, str, str, int]]:
        for key in self.index.jobs:
            if found := self.running(key):
                yield key, found[2], found[1], found[0]

    def handlers(self) -> Handlers:
        return {kind: handler for each in self.accounts for kind, handler in each.handlers().items()}

    def found(self, log: str) -> None:
        counting.declare(self._context.store, log)
        for each in self.accounts:
            each.found(log)

    def spoke(self, log: str) -> None:
        self.settler.spoke(log)

    def gauges(self, now: float) -> Iterator[Sample]:
        return counting.gauges(self._context.logs)
