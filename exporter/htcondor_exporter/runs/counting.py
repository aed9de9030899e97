"""Runs and holds to counters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import EPOCHS, EVENTS, JOB_LOGS, SCHEDD, SHADOW
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.metric import MAX_SERIES
from htcondor_exporter.metrics.store import Sample, Store
from htcondor_exporter.records.record import (
    EVICTION,
    EXCEPTION,
    FAILED,
    FINISHED,
    HOLD,
    OUTCOMES,
    REMOVED,
    SUCCEEDED,
    Run,
)
from htcondor_exporter.runs.accounts import JoinedHold

_LOSING = (HOLD, EVICTION, EXCEPTION, REMOVED)
# Subcodes that users pick must leave room for the errnos that alerts depend on.
_FREE_SUBCODE_CAP = 100
_USUAL_HOLDS = (("1", "0", "user"), ("12", "2", "user"), ("13", "2", "user"), ("12", "28", "site"))


def declare(store: Store, log: str) -> None:
    if log in JOB_LOGS:
        store.declare(catalog.HOLDS, [(c, s, codes.HOLD_NAMES[c], fault) for c, s, fault in _USUAL_HOLDS])
        store.declare(catalog.EVICTIONS, [(UNKNOWN,)])
        store.declare(catalog.RUNS, [(outcome,) for outcome in OUTCOMES])
        store.declare(catalog.LOST_SECONDS, [(outcome,) for outcome in _LOSING])
        store.declare(catalog.RUN_DURATION, [(outcome, "sum") for outcome in (FINISHED, *_LOSING)])
        for metric in (
            catalog.EVICTIONS_WITHOUT_OUTPUT,
            catalog.UNPLANNED_WITHOUT_OUTPUT,
            catalog.UNPLANNED_LOST_SECONDS,
            catalog.USEFUL_SECONDS,
            catalog.FAILED_SECONDS,
        ):
            store.declare(metric)
    if log in (SHADOW, SCHEDD):
        store.declare(
            catalog.SHADOW_EXITS, [(s, codes.SHADOW_EXIT_NAMES[s]) for s in ("100", "107", "108", "112", "4")]
        )


def count_exits(store: Store, exits: Iterable[tuple[str, int]]) -> None:
    """Each is a status and its minute."""
    for (status, minute), amount in Counter(exits).items():
        name = codes.SHADOW_EXIT_NAMES.get(status, UNKNOWN)
        store.add(catalog.SHADOW_EXITS, status, name, amount=amount, at=minute * 60)


def count_runs(store: Store, runs: Iterable[Run]) -> None:
    alike: dict[tuple[str, int], list[Run]] = defaultdict(list)
    for run in runs:
        alike[run.outcome, run.ended // 60].append(run)
    for (outcome, minute), group in alike.items():
        at, lengths = minute * 60, [run.seconds for run in group if run.seconds is not None]
        store.add(catalog.RUNS, UNKNOWN if outcome == FINISHED else outcome, amount=len(group), at=at)
        if outcome in (SUCCEEDED, FINISHED, FAILED):
            store.add(
                catalog.FAILED_SECONDS if outcome == FAILED else catalog.USEFUL_SECONDS, amount=sum(lengths), at=at
            )
            store.observe(catalog.RUN_DURATION, FINISHED, lengths)
        elif outcome in _LOSING:
            store.observe(catalog.RUN_DURATION, outcome, lengths)
            _count_losses(store, outcome, group, at)


def _count_losses(store: Store, outcome: str, runs: list[Run], at: int) -> None:
    unplanned = [] if outcome == REMOVED else [run for run in runs if run.code not in codes.PLANNED_CODES]
    store.add(catalog.LOST_SECONDS, outcome, amount=sum(run.lost_seconds or 0 for run in runs), at=at)
    store.add(catalog.UNPLANNED_LOST_SECONDS, amount=sum(run.lost_seconds or 0 for run in unplanned), at=at)
    if outcome == EVICTION:
        for reason, amount in Counter(run.reason or UNKNOWN for run in runs).items():
            store.add(catalog.EVICTIONS, reason, amount=amount, at=at)
        store.add(catalog.EVICTIONS_WITHOUT_OUTPUT, amount=sum(run.output_lost for run in runs), at=at)
        store.add(catalog.UNPLANNED_WITHOUT_OUTPUT, amount=sum(run.output_lost for run in unplanned), at=at)


def count_holds(store: Store, holds: Iterable[JoinedHold]) -> None:
    alike = Counter((hold.cause.code, hold.cause.subcode, hold.cause.fault, hold.at // 60) for hold in holds)
    for (number, subnumber, fault, minute), amount in alike.items():
        code, subcode = (UNKNOWN if each is None else str(each) for each in (number, subnumber))
        cap = _FREE_SUBCODE_CAP if code in codes.FREE_SUBCODE_HOLDS else MAX_SERIES
        name = codes.HOLD_NAMES.get(code, UNKNOWN)
        store.add(catalog.HOLDS, code, subcode, name, fault or UNKNOWN, amount=amount, cap=cap, at=minute * 60)


def hold_source(logs: set[str]) -> str | None:
    if EVENTS in logs:
        return "event_log"
    if SCHEDD in logs:
        return "schedd_and_shadow_logs" if SHADOW in logs else "schedd_log"
    return "shadow_log" if SHADOW in logs else "epoch_history" if EPOCHS in logs else None


def gauges(logs: set[str]) -> Iterator[Sample]:
    if source := hold_source(logs):
        yield catalog.HOLD_SOURCE, (source,), 1
