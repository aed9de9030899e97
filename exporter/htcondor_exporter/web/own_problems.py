"""The exporter's own problems, read from the series that the alerts about it are made of."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from htcondor_exporter.engine.service import Published
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.metric import RECENT, RECENT_SECONDS, Metric
from htcondor_exporter.phrases import duration, listing, plural, private, quoted, size
from htcondor_exporter.reading import coverage
from htcondor_exporter.reading.coverage import BlindSpot

_JOB_LOGS = ("schedd", "shadow", "events")
_MAX_REMEMBERED = 200


class Problem(NamedTuple):
    kind: str  # Of its fault.
    log: str
    seen: str  # Marked with `phrases.private`.
    fix: str = ""  # By default, the fault's advice.
    cause: str = ""
    since: float = 0  # When it was first noticed.
    ended: float = 0
    is_blind_spot: bool = False  # The status page has it as one.


class OwnProblems:
    """Remembers each since the exporter started, so that the link of an alert that has resolved still tells of it."""

    def __init__(self, now: float) -> None:
        self.started = now
        self.rejection = ""  # Why the last reload was refused.
        self._known: dict[tuple[str, str, str], Problem] = {}
        self._lock = threading.Lock()

    def look(self, published: Published, now: float) -> list[Problem]:
        """Those that are open, and then those that are over."""
        found = {(each.kind, each.log, each.cause): each for each in _problems(published, now, self.rejection)}
        with self._lock:
            for key, problem in found.items():
                before = self._known.get(key)
                problem = problem._replace(fix=problem.fix or published.config.faults[problem.kind].advice)
                found[key] = problem._replace(
                    since=before.since if before and not before.ended else problem.since or now
                )
            over = {
                key: each._replace(ended=each.ended or now) for key, each in self._known.items() if key not in found
            }
            self._known = found | dict(list(over.items())[:_MAX_REMEMBERED])
            return list(self._known.values())


def _problems(published: Published, now: float, rejection: str) -> Iterator[Problem]:
    series: dict[str, dict[str, float]] = defaultdict(dict)
    for metric, labels, value in published.snapshot.gauges:
        series[metric.name]["/".join(labels)] = value
    faults = published.config.faults

    def recent(counter: Metric) -> dict[str, float]:
        return {label: value for label, value in series[RECENT[counter.name].name].items() if value}

    yield from (
        _of_spot(spot) for spot in published.coverage.blind_spots if spot.serious and spot.cause != coverage.GAP
    )
    if not any(series[catalog.FILES.name].values()):
        yield Problem("no_logs", "", f"There is no HTCondor log in {published.config.log_dir}.")
    if series[catalog.CONFIG_LOADED.name].get("") == 0:
        why = private(f": {quoted(rejection)}") if rejection else ""
        yield Problem("config_rejected", "", f"The last reload was refused{why}. The old configuration is in force.")
    if series[catalog.STATE_WRITABLE.name].get("") == 0:
        yield Problem("state_not_saved", "", "The state folder cannot be written, so a restart would lose what is new.")
    if now - (rebuilt := series[catalog.STATE_REBUILT.name].get("", 0)) < RECENT_SECONDS:
        yield Problem(
            "state_rebuilt", "", "A corrupt state file was set aside, and the logs were read again.", since=rebuilt
        )
    for log, at in (
        series[catalog.LAST_RECORD.name].items() if recent(catalog.SHADOW_EXITS) or recent(catalog.RUNS) else ()
    ):
        if log in _JOB_LOGS and now - at > faults["log_stale"].threshold:
            seen = f"Runs ended in the last hour, but the newest record in the {log} log is {duration(now - at)} old."
            yield Problem("log_stale", log, seen)
    for log, behind in series[catalog.BEHIND.name].items():
        if behind > faults["exporter_behind"].threshold:
            yield Problem("exporter_behind", log, f"{size(int(behind))} of the {log} log is still to be read.")
    for log, stray in recent(catalog.UNRECOGNISED).items():
        fault, lines = faults["unrecognised_lines"], recent(catalog.LINES).get(log, 0)
        if stray >= max(fault.threshold, fault.share * lines):
            seen = f"In the last hour, {stray:,.0f} of {plural(lines, 'line')} of the {log} log were not recognised."
            yield Problem(fault.kind, log, seen)
    if abs(offset := series[catalog.CLOCK_OFFSET.name].get("", 0)) > faults["log_time_wrong"].threshold:
        way = "later" if offset > 0 else "earlier"
        yield Problem(
            "log_time_wrong", "", f"New lines are dated {duration(abs(offset))} {way} than they were written."
        )
    missed = [f"{plural(n, 'file')} of the {log} log went away unread" for log, n in recent(catalog.GAPS).items()]
    missed += (
        f"{plural(n, 'long line')} of the {log} log had to be cut" for log, n in recent(catalog.OVERSIZE).items()
    )
    missed += (f"{n:,.0f} {what} had to be dropped" for what, n in recent(catalog.DROPPED).items() if what != "series")
    if ignored := series[catalog.IGNORED_FILES.name].get("", 0):
        missed.append(f"{plural(ignored, 'file')} in the log folder had to be ignored")
    if missed:
        yield Problem("missed_lines", "", f"In the last hour, {listing(missed)}.")


def _of_spot(spot: BlindSpot) -> Problem:
    kind = "log_unreadable" if spot.cause in (coverage.UNREADABLE, coverage.MISSING) else "blind_spot"
    return Problem(kind, spot.log, spot.seen, spot.fix, spot.cause, spot.at, is_blind_spot=True)
