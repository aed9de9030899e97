"""The jobs in the queue, as the last word on each. Field names are part of the state's format.

A job that starts keeps its word here: the runs that are going on are in `runs.index`. One that leaves after a run is
dropped, since the table of runs has it. So a job that runs well costs one bit.
"""

import functools
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from htcondor_exporter.parsing.spool import exit_words
from htcondor_exporter.records.record import FAILED, FINISHED, HOLD, SUCCEEDED, Run
from htcondor_exporter.records.windows import SAME_MOMENT

IDLE, TRANSFERRING, RUNNING, HELD, COMPLETED, REMOVED, UNKNOWN = STATES = (
    *("idle", "transferring", "running", "held"),
    *("completed", "removed", "unknown"),
)
GONE = (COMPLETED, REMOVED)
RELEASED, INTERRUPTED = "It was released", "Its last run was interrupted"
MAX_BATCHES = 150_000
MAX_FINISHED = 20_000  # Batches that have no job left in the queue.
_PROC_BITS, _BATCH_BITS = 30, 6
_LOW = (1 << _BATCH_BITS) - 1
_JOBS = attrgetter("jobs")


class Mark(Struct, array_like=True, gc=False):
    """What was last said of some jobs of a batch."""

    jobs: int  # A bit for each.
    state: str
    since: int
    why: str = ""  # Log text, redacted. Empty for jobs that have only been submitted.
    firm: bool = True  # A line said so, rather than the record of a run or a hold, which comes later.


class Batch(Struct, omit_defaults=True, gc=False):
    """Up to 64 jobs of one cluster, which are stored together."""

    marks: list[Mark] = []
    owner: str = ""
    dag: str = ""  # The DAGMan job that submitted them.
    node: str = ""

    def mark_of(self, bit: int) -> Mark | None:
        for mark in reversed(self.marks):  # A job has only one, and most often the latest.
            if mark.jobs & bit:
                return mark
        return None


class QueueState(Struct):
    batches: dict[int, Batch] = {}  # Each is a row of its own.
    dag_names: dict[str, str] = {}  # By DAGMan job.
    logs: list[str] = []  # The kinds that are read, for a command that has only the state.
    dropped: bool = False  # It was too long, and its oldest jobs were forgotten.
    history_from: int = 0  # The schedd's history has every job that left since.


@functools.lru_cache(maxsize=4096)
def place(job: str) -> tuple[int, int]:
    """The key of a job's batch, and its bit there. The bit is 0 for what is no job."""
    cluster, _, proc = job.partition(".")
    try:
        return place_of(int(cluster), int(proc))
    except ValueError:
        return 0, 0


def place_of(cluster: int, proc: int) -> tuple[int, int]:
    if proc >> _PROC_BITS or cluster >> 32:  # Also true of a negative number.
        return 0, 0
    return (cluster << _PROC_BITS | proc) >> _BATCH_BITS, 1 << (proc & _LOW)


def places(cluster: int, procs: list[int]) -> dict[int, int]:
    """The bits of several jobs, by batch."""
    found: dict[int, int] = {}
    first, end = procs[0], procs[-1] + 1
    in_a_row = end - first == len(procs) and procs == list(range(first, end))
    for proc in [first, *range((first | _LOW) + 1, end, _LOW + 1)] if in_a_row else procs:
        key, bit = place_of(cluster, proc)
        count = min(end, (proc | _LOW) + 1) - proc if in_a_row else 1
        found[key] = found.get(key, 0) | bit * ((1 << count) - 1)
    return found


def cluster_of(key: int) -> int:
    return key >> (_PROC_BITS - _BATCH_BITS)


def jobs_in(key: int, bits: int) -> Iterator[tuple[str, int]]:
    """The id and the bit of each, in order."""
    cluster, first = divmod(key << _BATCH_BITS, 1 << _PROC_BITS)
    while bits:
        bit = bits & -bits
        yield f"{cluster}.{first + bit.bit_length() - 1}", bit
        bits ^= bit


class Queue:
    def __init__(self, state: QueueState) -> None:
        self.batches = state.batches
        self.changed: set[int] = set()  # Until they are saved.
        self._state = state
        self._finished = {key: None for key in sorted(self.batches) if _is_finished(self.batches[key])}

    def batch(self, key: int) -> Batch:
        """For a caller that changes it."""
        self.changed.add(key)
        if (batch := self.batches.get(key)) is None:
            if len(self.batches) >= MAX_BATCHES:
                self._state.dropped = True
                self._drop(sorted(self.batches)[: MAX_BATCHES // 10])
            batch = self.batches[key] = Batch()
        return batch

    def put(self, key: int, new: Mark) -> Batch:
        """Lists are replaced and never changed, since a page may be reading them."""
        batch = self.batch(key)
        marks = _without(batch.marks, new.jobs)
        if marks and (last := marks[-1]).since == new.since and _words(last) == _words(new):
            new.jobs |= marks.pop().jobs
        batch.marks = [*marks, new]
        if new.state in GONE or key in self._finished:
            self._file(key, batch)
        return batch

    def leave(self, job: str, at: int) -> None:
        """Forgets a job whose last run ended at this time, unless something was said of it later."""
        key, bit = place(job)
        for mark in batch.marks if (batch := self.batches.get(key)) else ():
            if mark.jobs & bit and mark.since <= at + SAME_MOMENT and batch:
                self.changed.add(key)
                mark.jobs ^= bit
                if not mark.jobs:
                    batch.marks = _without(batch.marks, 0)
                    self._file(key, batch)
                return

    def _file(self, key: int, batch: Batch) -> None:
        if not _is_finished(batch):
            self._finished.pop(key, None)
        elif not (batch.marks or batch.node):
            self._drop([key])
        else:
            self._finished[key] = None
            if len(self._finished) > MAX_FINISHED:
                self._drop(list(self._finished)[: MAX_FINISHED // 10])

    def _drop(self, keys: list[int]) -> None:
        for key in keys:
            del self.batches[key]
            self._finished.pop(key, None)
        self.changed.update(keys)


def _words(mark: Mark) -> tuple[str, str, bool]:
    return mark.state, mark.why, mark.firm


def _without(marks: list[Mark], jobs: int) -> list[Mark]:
    for mark in reversed(marks):
        if shared := mark.jobs & jobs:
            mark.jobs, jobs = mark.jobs ^ shared, jobs ^ shared
        if not jobs:
            break
    return list(filter(_JOBS, marks))


def _is_finished(batch: Batch) -> bool:
    return all(mark.state in GONE for mark in batch.marks)


def overrides(new: Mark, known: Mark | None, started: int) -> bool:
    """Whether the record of a hold, or of a run that `started` then, is news.

    A record is settled after the lines about what came next, so those win where the times are close.
    """
    if known is None:
        return True
    if new.state in GONE:
        return known.state not in GONE and known.since <= new.since + SAME_MOMENT
    if not known.firm:
        return new.since > known.since or (new.since == known.since and new.state == HELD)
    if started:
        is_before = known.since < started or known.state in (RUNNING, TRANSFERRING)
        return is_before or (known.since == started and known.state == IDLE and (not known.why or new.since > started))
    return known.state not in (HELD, *GONE) and new.since > known.since + (SAME_MOMENT if known.why else -1)


def mark_after(run: Run) -> Mark:
    """Where a run leaves its job."""
    if run.outcome in (SUCCEEDED, FAILED, FINISHED):
        how = exit_words(run.exit_code, run.signal)
        if not run.retried:
            return Mark(0, COMPLETED, run.ended, how, False)
        return Mark(0, IDLE, run.ended, f"{how or 'It ended'}, and its own policy sent it back to the queue", False)
    if run.outcome in (HOLD, REMOVED):
        return Mark(0, HELD if run.outcome == HOLD else REMOVED, run.ended, run.detail or run.reason, False)
    return Mark(0, IDLE, run.ended, ": ".join(filter(None, (INTERRUPTED, run.detail))), False)
