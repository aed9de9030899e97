"""The one index: for each job, the accounts that are open, and the runs and holds that wait for another log."""

from bisect import bisect_left, insort
from operator import attrgetter

from htcondor_exporter.condor.lognames import JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.records.windows import LATE, NEARBY, SAME_MOMENT, VACATING
from htcondor_exporter.runs.accounts import Account, Job, Joined, RunsState
from htcondor_exporter.runs.matching import fits, is_cut
from htcondor_exporter.runs.owners import Owners
from htcondor_exporter.trackers.base import Context

NAMELESS = "pid "  # Starts the key of a shadow whose job its log does not name.
_ENDED = attrgetter("ended")
_TRIED = 2000  # Of one job's waiting runs, for each account.


class Index:
    def __init__(self, state: RunsState, context: Context) -> None:
        self.state = state
        self.jobs = state.jobs
        self.changed: set[str] = set()  # Jobs, until they are saved.
        self.unsettled = {key: job for key, job in state.jobs.items() if job.runs or job.holds}  # To be looked at.
        self.nameless = {key for key in state.jobs if key.startswith(NAMELESS)}
        self.owners = Owners(state.dotted_names)
        self._context = context

    def job(self, key: str) -> Job:
        """For a caller that changes it."""
        self.changed.add(key)
        job = self.jobs.get(key)
        if job is None:
            job = self.jobs[key] = Job()
        return job

    def close(self, key: str, job: Job, log: str, account: Account) -> None:
        """Joins an account, which has its end, to the others of its run."""
        setattr(job, log, None)
        self.unsettled[key] = job
        runs = job.runs
        if account.trouble:
            if account.trouble.spent:
                return
        elif len(runs) == 1:
            # What nearly always happens: a job finishes, which it does once, and each log has the whole run.
            run = runs[0]
            if (
                (known := run.shadow or run.schedd or run.events or run.epoch_history)
                and account.status == known.status == "100"
                and not known.trouble
                and 0 < account.started <= known.ended
                and 0 < known.started <= account.ended
                and not getattr(run, log)
            ):
                setattr(run, log, account)
                if run.echo:
                    run.echo = self.is_echo(log, account.started, account.ended)
                return
        if runs or log in self.state.missed:
            self._join(key, job, log, account)
        else:
            runs.append(self._first_of_its_run(key, log, account))

    def cut(self, key: str, job: Job, log: str, at: int) -> None:
        """The job starts again, and this log has shown no end of its last run."""
        account: Account = getattr(job, log)
        if account.started:
            account.ended, account.troubled().cut = max(account.started, at - 1), True
            self.close(key, job, log, account)

    def last(self, key: str, log: str) -> Account | None:
        """A log's account of the job's latest run that still waits, for a caller that adds to it."""
        if job := self.jobs.get(key):
            for run in job.runs[: -_TRIED - 1 : -1]:
                if account := getattr(run, log):
                    self.unsettled[key] = self.job(key)
                    return account  # type: ignore[no-any-return]
        return None

    def is_echo(self, log: str, started: int, ended: int) -> bool:
        return within(self.state.missed.get(log), log, started, ended)

    def name_the_nameless(self) -> None:
        """A killed shadow is logged by its pid alone, so its job is looked for in the other log."""
        wanted = {key.removeprefix(NAMELESS) for key in self.nameless}
        found = [
            (key, accounts, log, account)
            for key, job in self.jobs.items()
            if key not in self.nameless
            for accounts in (job, *job.runs)
            for log, account in ((SCHEDD, accounts.shadow), (SHADOW, accounts.schedd))
            if account and account.pid in wanted and (accounts is job or not getattr(accounts, log))
        ]
        for key, accounts, log, known in found:
            nameless = self.job(NAMELESS + known.pid)
            self.unsettled[NAMELESS + known.pid] = nameless
            for run in nameless.runs:
                account = getattr(run, log)
                if account and known.started <= account.ended <= (known.ended or account.ended) + LATE:
                    nameless.runs.remove(run)
                    self.unsettled[key] = self.job(key)
                    if isinstance(accounts, Joined):
                        setattr(accounts, log, account)
                    else:
                        self._join(key, self.jobs[key], log, account)
                    break

    def _join(self, key: str, job: Job, log: str, account: Account) -> None:
        known_end = account.started if is_cut(account) else account.ended
        runs, echo = job.runs, log in self.state.missed and self.is_echo(log, account.started, known_end)
        if runs:
            first = bisect_left(runs, (account.started or account.ended) - LATE, key=_ENDED) if len(runs) > 8 else 0
            # A log tells of runs in their order, so none before the last one that it has told of can be meant.
            told = len(runs) - 1
            while told >= first and not getattr(runs[told], log):
                told -= 1
            start = told + 1
            if told > first:  # Unless they ended in the same moment, which leaves their order open.
                start = bisect_left(runs, runs[told].ended - SAME_MOMENT, max(first, told - 8), told, key=_ENDED)
            for position in range(start, min(len(runs), told + _TRIED)):
                run = runs[position]
                if fits(run, log, account):
                    setattr(run, log, account)
                    run.echo &= echo
                    if position + 1 < len(runs):
                        _absorb_next(runs, position)
                    return
                if run.ended > account.ended + VACATING:
                    break
        if echo and known_end < self.state.missed[log][1] - NEARBY:
            return  # No other log can still be about to tell of it.
        run = self._first_of_its_run(key, log, account)
        run.echo = echo
        if runs:
            insort(runs, run, lo=told + 1, key=_ENDED)
        else:
            runs.append(run)

    def _first_of_its_run(self, key: str, log: str, account: Account) -> Joined:
        run = Joined(None, None, None, None, account.ended, self._context.wait_starts(account.ended))
        setattr(run, log, account)
        if NAMELESS in key:
            self.nameless.add(key)
        return run


def within(missed: tuple[int, int] | None, log: str, started: int, ended: int) -> bool:
    """Whether something that a log tells of may lie in the time that was counted without it."""
    slack = LATE if log == SCHEDD else NEARBY
    return missed is not None and started <= missed[1] and missed[0] - slack <= ended <= missed[1] + slack


def _absorb_next(runs: list[Joined], position: int) -> None:
    """Two accounts that did not show that they were of one run may both fit a third."""
    run, following = runs[position], runs[position + 1]
    accounts = [(log, account) for log in JOB_LOGS if (account := getattr(following, log))]
    if all(fits(run, log, account) for log, account in accounts):
        for log, account in accounts:
            setattr(run, log, account)
        run.exit_counted |= following.exit_counted
        run.counted |= following.counted
        run.carried |= following.carried
        run.echo &= following.echo
        del runs[position + 1]
