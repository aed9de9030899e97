"""The epoch history's account of each run, which is one record written at its end."""

from htcondor_exporter.condor.lognames import EPOCHS
from htcondor_exporter.condor.names import SITE_PREFIX, host_of, is_glidein, owner_of, site_of
from htcondor_exporter.parsing.job_events import EpochEnded
from htcondor_exporter.runs.accounts import Account, Cause
from htcondor_exporter.runs.index import Index
from htcondor_exporter.trackers.base import Handlers, Tracker


class EpochAccounts(Tracker):
    def __init__(self, index: Index, user_names: bool) -> None:
        self._index = index
        self._user_names = user_names

    def handlers(self) -> Handlers:
        return {EpochEnded: self._ended}

    def _ended(self, event: EpochEnded) -> None:
        key, instance = event.origin.job, str(event.instance)
        job = self._index.job(key)
        last = self._index.last(key, EPOCHS) if job.runs and (job.runs[0].epoch_history or len(job.runs) > 1) else None
        # A job that is held as it exits leaves a record for each.
        again = last is not None and (last.pid, last.started) == (instance, event.started)
        account = last if last and again else self._account(event)
        if event.vacated or event.held or event.exit_code != 0:
            trouble = account.troubled()
            trouble.executed, trouble.transferred = event.executed, event.transferred
            account.glidein, trouble.site = is_glidein(event.slot), site_of(event.site)
            trouble.show(event.origin)
            if event.held:
                trouble.held, trouble.hold = event.origin.at, Cause.of(event.code, event.subcode, event.reason)
            elif event.vacated:
                trouble.vacated, trouble.vacate = True, Cause.of(event.code or None, event.subcode, event.reason)
        if not again:
            self._index.close(key, job, EPOCHS, account)

    def _account(self, event: EpochEnded) -> Account:
        return Account(
            min(event.started, event.origin.at),
            SITE_PREFIX + site if event.by_site and (site := site_of(event.site)) else host_of(event.slot),
            str(event.instance),
            owner_of(event.owner) if self._user_names else "",
            event.cpus,
            event.origin.at,
            "" if event.exit_code is None and event.signal is None else "100",
            event.exit_code,
            event.signal,
            saved=event.checkpointed,
        )
