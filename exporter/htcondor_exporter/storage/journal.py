"""The journal in which formats 1 and 2 were first written to hold what went wrong, and its migration.

These classes are its schema, and never change.
"""

from msgspec import Struct

from htcondor_exporter.observations.observation import JOB, Key, Observation
from htcondor_exporter.observations.store import ERROR, Observations
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.trackers.daemons import EXCEPTION
from htcondor_exporter.trackers.registry import TrackedState

_LATEST_LINES = 3


class Period(Struct, array_like=True, omit_defaults=True):
    first: int
    last: int
    count: int = 0
    sums: dict[str, float] = {}


class Entry(Struct, omit_defaults=True):
    """All the times that one thing happened."""

    kind: str
    subject: list[str]
    count: int = 0
    first: int = 0
    last: int = 0
    times: list[int] = []  # The latest ones.
    jobs: list[str] = []  # The first few.
    lines: list[Line] = []  # Of the first few times, and of the latest.
    facts: dict[str, str] = {}
    sums: dict[str, float] = {}
    spans: list[int] = []
    pids: list[str] = []
    periods: dict[int, Period] = {}  # Format 1 has none.
    names: dict[str, int] = {}  # When each was last named.


def migrate(entry: Entry, state: TrackedState, observations: Observations) -> None:
    periods = sorted(entry.periods.values(), key=lambda period: period.first)
    periods = periods or [Period(entry.first, entry.last, entry.count, entry.sums)]
    for key in _keys(entry, state):
        for period in periods:
            part = _part(entry, period, is_last=period is periods[-1])
            part.show(entry.lines[:-_LATEST_LINES] if period is periods[0] else ())
            part.show(entry.lines[-_LATEST_LINES:] if period is periods[-1] else ())
            if period is periods[-1]:
                part.recovered = entry.last if _has_recovered(key, entry, state) else 0
            # Lone crashes shared one entry.
            own = (*key, str(period.first)) if entry.kind == "crash" and _was_lone(key, state) else key
            observations.part(own if len(own) != 2 or entry.kind != "crash" else (*own, ""), part.first).add(part)


def _was_lone(key: Key, state: TrackedState) -> bool:
    daemon = state.daemons.daemons.get(key[1])
    return len(key) == 2 and not (daemon and daemon.crashes and not daemon.episode)


def _keys(entry: Entry, state: TrackedState) -> list[Key]:
    if entry.kind == ERROR and entry.subject[0] == "bad_config":
        daemon = entry.subject[1]
        settings = {**entry.names, **state.errors.bad_settings.get(daemon, {})} or ["other"]
        return [("setting", daemon, setting) for setting in settings]
    return [(entry.kind, *entry.subject)]


def _has_recovered(key: Key, entry: Entry, state: TrackedState) -> bool:
    if key[0] == "setting":
        return key[2] not in state.errors.bad_settings.get(key[1], {})
    return "mended" in entry.facts or (entry.kind == "grid" and not state.grid.is_down(key[1]))


def _part(entry: Entry, period: Period, is_last: bool) -> Observation:
    part = Observation(entry.kind, (), period.first, period.last, period.count, facts=dict(entry.facts))
    part.times = [at for at in entry.times if period.first <= at <= period.last] or [period.last]
    part.spans, part.pids = (entry.spans, entry.pids) if is_last else ([], [])
    for name, at in entry.names.items():
        if period.first <= at <= period.last or is_last:
            part.name(name)
    for job in entry.jobs:
        part.name(job, JOB)
    if entry.kind == "crash":
        part.names[EXCEPTION] = {name: int(count) for name, count in period.sums.items()}
        in_a_row = entry.count if "looped" in entry.facts or not entry.periods else 1
        part.facts |= {"in_a_row": str(in_a_row), EXCEPTION: part.commonest(EXCEPTION)}
    else:
        part.sums = dict(period.sums)
    if not entry.last:
        part.facts["undated"] = "yes"
    return part
