"""Turns the runs and holds that need not wait any longer into records, and counts each once."""

import math
from collections import defaultdict
from collections.abc import Iterable

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.records.record import FAILED, FINISHED, HOLD, SUCCEEDED, Hold, Run
from htcondor_exporter.records.windows import AFTERMATH, FORGOTTEN, LATE, VACATING
from htcondor_exporter.runs import counting, waiting
from htcondor_exporter.runs.accounts import Account, Cause, Job, Joined, JoinedHold
from htcondor_exporter.runs.holds import VERDICT, Holds
from htcondor_exporter.runs.index import NAMELESS, Index
from htcondor_exporter.runs.matching import fits
from htcondor_exporter.runs.verdict import verdict
from htcondor_exporter.trackers.base import Context

MAX_JOBS = 250_000
REMEMBERED = 5000


class Settler:
    def __init__(self, index: Index, holds: Holds, context: Context) -> None:
        self._runs: list[Run] = []
        self._holds: list[Hold] = []
        self._index = index
        self._state = index.state
        self._joiner = holds
        self._context = context
        self._expected: set[str] = set()
        # The jobs to look at again when the horizon reaches each second.
        self._due: dict[int, set[str]] = defaultdict(set)
        self._latest: dict[str, Run] = {}  # The last run of the jobs that were settled last, in two generations.
        self._older: dict[str, Run] = {}
        self._exits: list[tuple[str, int]] = []
        self._uncounted: list[Run] = []
        self._uncounted_holds: list[JoinedHold] = []

    def remember(self, runs: Iterable[Run]) -> None:
        """Takes the runs that were settled last before a restart."""
        self._older = {run.job: run for run in runs}

    def spoke(self, log: str) -> None:
        if log in self._state.silent:
            self._state.silent.remove(log)

    def settle(self, horizon: float) -> bool:
        """Waits no longer for what was due by `horizon`. Says whether anything was counted or settled."""
        index, context = self._index, self._context
        self._expected = context.logs.intersection(JOB_LOGS).difference(self._state.silent)
        if index.nameless:
            index.name_the_nameless()
        for second in [second for second in self._due if second <= horizon]:
            for key in filter(index.jobs.__contains__, self._due.pop(second)):
                index.unsettled[key] = index.jobs[key]
        jobs, index.unsettled = index.unsettled, {}
        before = len(self._runs) + len(self._holds)
        for key, job in self._settle_the_usual(jobs, horizon):
            self._settle_job(key, job, horizon)
        if len(index.jobs) > MAX_JOBS:
            self._push_out()
        index.unsettled.clear()
        if (
            self._state.exits_counted
            and context.last_record.get(SHADOW, 0) > LATE + next(iter(self._state.exits_counted.values()))[1]
        ):
            self._state.exits_counted.clear()
        if len(self._latest) > REMEMBERED:
            self._older, self._latest = self._latest, {}
        return self._count() or before != len(self._runs) + len(self._holds)

    def take(self) -> tuple[list[Run], list[Hold]]:
        taken = self._runs, self._holds
        self._runs, self._holds = [], []
        return taken

    def count_what_is_certain(self, keys: Iterable[str]) -> None:
        """Counts, ahead of their records, the parts of waiting runs that no other log can change."""
        for key in keys:
            job = self._index.jobs.get(key)
            for run in job.runs if job and not key.startswith(NAMELESS) else ():
                told = run.shadow or run.schedd
                if run.echo or told is None or told.status in ("", "signal"):
                    continue
                self._count_exit(run, told.status, told.ended)
                if run.shadow and not run.counted and _decides(run.shadow):
                    run.counted = True
                    self._uncounted.append(verdict(key, run))
        self._count()

    def _settle_the_usual(self, jobs: dict[str, Job], horizon: float) -> list[tuple[str, Job]]:
        """Takes the jobs whose one run succeeded, at a fraction of the cost, and returns the others."""
        expected, index = self._expected, self._index
        shadows, schedds, events, epochs = (log in expected for log in (SHADOW, SCHEDD, EVENTS, EPOCHS))
        others, records, waiting_until = [], [], self._due
        for key, job in jobs.items():
            run = job.runs[0] if len(job.runs) == 1 and not job.holds else None
            told = run and (run.shadow or run.schedd or run.events or run.epoch_history)
            if not run or not told or told.status != "100" or told.trouble or run.echo:
                others.append((key, job))
                continue
            shadow, schedd = run.shadow, run.schedd
            if (
                (events and not run.events)
                or (shadows and not shadow)
                or (schedds and not schedd)
                or (epochs and not run.epoch_history)
            ):
                if (due := run.since + LATE) > horizon:
                    waiting_until[math.ceil(due)].add(key)
                else:
                    others.append((key, job))
            elif (
                not (shadow and schedd)
                or (not events and run.events)
                or (not epochs and run.epoch_history)
                or shadow.exit_code != 0
                or not shadow.started
                or job.shadow
                or job.schedd
                or job.events
                or run.exit_counted
                or self._state.exits_counted
            ):
                others.append((key, job))
            else:
                records.append(self._verdict(key, run))
                del index.jobs[key]
        if records:
            for record in records:
                self._keep(record)
            index.changed.update([record.job for record in records])
            self._exits += [(record.status, record.ended // 60) for record in records]
            self._uncounted += records
            absent, ends = [log for log in (EVENTS, EPOCHS) if log not in expected], [r.ended for r in records]
            for at in (min(ends), max(ends)):
                self._go_on_without(self._state.missed, absent, at, False)
        return others

    def _verdict(self, key: str, run: Joined) -> Run:
        record = verdict(key, run)
        if not run.epoch_history:
            record.owner = self._index.owners.of(record.owner)
        return record

    def _keep(self, record: Run) -> None:
        self._state.last_run = record.id = self._state.last_run + 1
        self._latest[record.job] = record
        self._runs.append(record)

    def _settle_job(self, key: str, job: Job, horizon: float) -> None:
        runs, expected, due = job.runs, self._expected, math.inf
        while runs:
            run = runs[0]
            patience = waiting.run_patience(job, run, expected, self._context.last_record)
            if patience and run.since + patience > horizon:
                # A log can end the wait just by moving on, which names no job. So look again, ever less often.
                due = run.since + min(patience, max(AFTERMATH, 2 * (horizon - run.since)))
                break
            del runs[0]
            self._settle_run(key, job, run)
        if job.holds:
            due = min(due, self._settle_holds(key, job, horizon))
        if due < math.inf:
            self._due[math.ceil(due)].add(key)
        elif not (job.shadow or job.schedd or job.events):
            self._index.jobs.pop(key, None)
            self._index.nameless.discard(key)
            self._index.changed.add(key)

    def _settle_run(self, key: str, job: Job, run: Joined) -> None:
        self._index.changed.add(key)
        if run.echo:
            return
        if job.shadow or job.schedd or job.events:
            _take_unended(job, run)
        record = self._verdict("" if key.startswith(NAMELESS) else key, run)
        if not (run.shadow and run.schedd and run.events and run.epoch_history):
            self._go_on_without(
                self._state.missed, waiting.untold(run), record.ended, record.status not in ("", "signal")
            )
        if record.status:
            self._count_exit(run, record.status, record.ended)
        if record.outcome != SUCCEEDED or record.started is None:
            if self._is_repeat(record):
                return
            if record.status == "102" and record.outcome != HOLD:
                record = self._verdict(key, run) if _add_hold_by_command(job, run) else record
            if record.outcome == HOLD and record.code is None and _add_hold_event(job, run, record):
                record = self._verdict(key, run)
            if record.outcome == HOLD:
                cause = Cause(record.code, record.subcode, record.detail, record.fault, record.endpoint)
                line = record.evidence[0] if record.evidence else None
                hold = JoinedHold(record.ended, cause, 0, record.started or 0, True, owner=record.owner, line=line)
                self._joiner.told(key, VERDICT, hold)
        if run.carried:
            return
        self._keep(record)
        if not run.counted:
            self._uncounted.append(record)

    def _is_repeat(self, record: Run) -> bool:
        """A schedd that crashes as a job finishes has it finish again, with no new start."""
        last = self._latest.get(record.job) or self._older.get(record.job)
        if last is None or not record.job or last.retried or record.outcome not in (SUCCEEDED, FAILED, FINISHED):
            return False
        same_start = record.started is None or (record.started == last.started and record.ended > last.ended)
        return same_start and last.outcome in (SUCCEEDED, FAILED, FINISHED) and 0 <= record.ended - last.ended <= 86400

    def _settle_holds(self, key: str, job: Job, horizon: float) -> float:
        """Says when to look again."""
        due, kept = math.inf, []
        for hold in job.holds:
            patience = waiting.hold_patience(hold, self._expected)
            if VERDICT not in hold.told and _may_be_stopping(job, hold):
                patience = VACATING + LATE
            over = not patience or hold.since + patience <= horizon
            if not (hold.counted or hold.echo) and (over or hold.exact or self._has_its_code(hold, horizon)):
                hold.counted = True
                self._index.changed.add(key)
                self._uncounted_holds.append(hold)
            if not over:
                due = min(due, hold.since + (LATE if hold.since + LATE > horizon and patience > LATE else patience))
                kept.append(hold)
            elif not hold.echo:
                untold = [log for log in (SCHEDD, EVENTS) if log not in hold.told]
                self._go_on_without(self._state.missed_holds, untold, hold.at, False)
                if not hold.carried:
                    self._record_hold(key, hold)
        if len(kept) != len(job.holds):
            self._index.changed.add(key)
            job.holds = kept
        return due

    def _has_its_code(self, hold: JoinedHold, horizon: float) -> bool:
        """Whether no log that could give a better code is still to come."""
        if hold.since + LATE <= horizon:
            return True
        return (EVENTS not in self._expected or EVENTS in hold.told) and (VERDICT in hold.told or not hold.in_run)

    def _record_hold(self, key: str, hold: JoinedHold) -> None:
        cause, last = hold.cause, self._latest.get(key) or self._older.get(key)
        self._state.last_hold += 1
        self._holds.append(
            Hold(
                key,
                hold.at,
                hold.owner or (last.owner if last else ""),
                cause.code,
                cause.subcode,
                codes.name_of(cause.code),
                cause.fault or codes.UNKNOWN,
                cause.detail,
                VERDICT in hold.told,
                (hold.line,) if hold.line else (),
                self._state.last_hold,
            )
        )

    def _go_on_without(
        self, missed: dict[str, tuple[int, int]], logs: list[str], at: int, waited_in_vain: bool
    ) -> None:
        state = self._state
        for log in logs:
            newest = self._context.last_record.get(log, 0)
            if newest > at + LATE:
                continue  # It was read, and does not have this.
            first, last = missed.get(log, (at, at))
            if newest > last + LATE:
                first = last = at
            missed[log] = (first if first < at else at), (last if last > at else at)
            if waited_in_vain and newest < at and log in self._expected and log not in state.silent:
                state.silent.append(log)

    def _push_out(self) -> None:
        """Past the limit the oldest jobs go: what has ended is counted with what is known, and starts are lost."""
        jobs, horizon = self._index.jobs, self._context.horizon
        for key in list(jobs)[: len(jobs) - MAX_JOBS + MAX_JOBS // 100]:
            job = jobs[key]
            running = job.shadow or job.schedd or job.events
            if not (all(run.echo for run in job.runs) and all(hold.echo for hold in job.holds)):
                self._context.store.add(catalog.DROPPED, "joins", at=min(horizon, self._context.now))
            elif running and not 0 < running.started < horizon - FORGOTTEN:
                self._context.store.add(catalog.DROPPED, "runs", at=min(horizon, self._context.now))
            job.shadow = job.schedd = job.events = None
            self._settle_job(key, job, math.inf)

    def _count_exit(self, run: Joined, status: str, at: int) -> None:
        if not run.exit_counted:
            run.exit_counted = True
            if not (self._state.exits_counted and self._counted_by_format_1(run, status)):
                self._exits.append((status, at // 60))

    def _counted_by_format_1(self, run: Joined, status: str) -> bool:
        if run.shadow is None or status not in codes.SHADOW_FINISHED:
            return False
        left, until = self._state.exits_counted.pop(run.shadow.pid, (0, 0))
        if run.shadow.ended > until:
            return False
        if left > 1:
            self._state.exits_counted[run.shadow.pid] = left - 1, until
        return True

    def _count(self) -> bool:
        store, any_at_all = self._context.store, bool(self._exits or self._uncounted or self._uncounted_holds)
        if any_at_all:
            counting.count_exits(store, self._exits)
            counting.count_runs(store, self._uncounted)
            counting.count_holds(store, self._uncounted_holds)
            self._exits, self._uncounted, self._uncounted_holds = [], [], []
        return any_at_all


def _decides(shadow: Account) -> bool:
    """Whether ShadowLog alone settles a run's outcome, length and loss."""
    if not shadow.started:
        return False
    if shadow.status in codes.SHADOW_FINISHED:
        return shadow.exit_code is not None or shadow.signal is not None
    announced = shadow.status == "112" and shadow.trouble is not None and shadow.trouble.hold is not None
    return shadow.transfers < 2 and (announced or shadow.status == "4")


def _take_unended(job: Job, run: Joined) -> None:
    """A log that has this run's start and no end gives what it has. An end that comes later is no other run."""
    for log in (SHADOW, SCHEDD, EVENTS):
        account: Account | None = getattr(job, log)
        if account is None or getattr(run, log) or not 0 < account.started <= run.ended:
            continue
        cut = Account(account.started, account.host, account.pid, account.owner, account.cpus, run.ended)
        cut.transfers, cut.saved, cut.troubled().cut = account.transfers, account.saved, True
        if fits(run, log, cut):
            setattr(run, log, cut)
            if run.schedd and run.schedd.status == "signal":
                setattr(job, log, None)
            else:
                account.troubled().spent = True


def _may_be_stopping(job: Job, hold: JoinedHold) -> bool:
    """Whether the hold met a run that is not settled yet."""
    going = job.shadow or job.schedd or job.events
    return bool((job.runs and job.runs[-1].ended >= hold.at - LATE) or (going and 0 < going.started <= hold.at))


def _add_hold_event(job: Job, run: Joined, record: Run) -> bool:
    """Before a job executes, the event log has its hold as that of an idle job. Says if there was one."""
    since = max(record.started or 0, record.ended - AFTERMATH)
    hold = next((h for h in job.holds if EVENTS in h.told and since <= h.at <= record.ended + AFTERMATH), None)
    if hold is None or run.schedd is None:
        return False
    trouble = run.schedd.troubled()
    trouble.hold = hold.cause
    trouble.lines = [*filter(None, [hold.line]), *trouble.lines]
    return True


def _add_hold_by_command(job: Job, run: Joined) -> bool:
    """A schedd whose log lacks the run's start logs such a hold as that of an idle job. Says if there was one."""
    started = run.shadow.started if run.shadow else 0
    since = max(started, run.ended - VACATING)
    hold = next((h for h in job.holds if SCHEDD in h.told and not h.in_run and since <= h.at <= run.ended), None)
    if hold is None or run.schedd is None or run.schedd.started:
        return False
    trouble = run.schedd.troubled()
    trouble.held, trouble.hold = hold.at, hold.cause
    return True
