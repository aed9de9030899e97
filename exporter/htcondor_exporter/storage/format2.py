"""State format 2: the checkpoint as small named rows, so that a save writes only those that changed.

A row is JSON with every field under its name. tests/recordings/state-format-2.schema lists the fields, and a test
fails if one goes or changes its type. A new field needs only a default.
"""

from collections.abc import Iterable, Iterator, Mapping

import msgspec
from msgspec import Struct, field, structs

from htcondor_exporter.engine.pipeline import PipelineState
from htcondor_exporter.metrics.catalog import CATALOG
from htcondor_exporter.metrics.store import OTHER, SEPARATOR
from htcondor_exporter.reading.family import FamilyState
from htcondor_exporter.reading.follower import FollowerState
from htcondor_exporter.runs.accounts import Job, RunsState
from htcondor_exporter.trackers.journal import Incident

VERSION = 2
Rows = dict[str, bytes]  # By the kind of row and what it is of, joined with _JOIN.
_JOIN = "\t"
_JOB, _FAMILY, _COUNTS, _MINUTES, _INCIDENT, _PART = "job", "family", "counts", "minutes", "incident", "part"
_SPREAD = ("counts", "minutes", "incidents", "runs")  # The pipeline's fields that are not one row each.
_LABELS = {metric.name: list(metric.labels) for metric in CATALOG}
_encode, _decode = msgspec.json.encode, msgspec.json.decode


class Checkpoint(Struct):
    follower: FollowerState = field(default_factory=FollowerState)
    pipeline: PipelineState = field(default_factory=PipelineState)
    rebuilt: float = 0  # When a corrupt checkpoint was set aside.


class Series(Struct):
    """One counter, with the names of the labels whose values make up each key."""

    labels: list[str]
    values: dict[str, float]


def few_rows(checkpoint: Checkpoint) -> Rows:
    """All but the jobs and the files' positions, of which there can be very many."""
    state = checkpoint.pipeline
    rows = {
        "checkpoint": _encode(
            {"follower": structs.replace(checkpoint.follower, families={}), "rebuilt": checkpoint.rebuilt}
        ),
        f"{_PART}{_JOIN}runs": _encode(structs.replace(state.runs, jobs={})),
    }
    for name in state.__struct_fields__:
        if name not in _SPREAD:
            rows[f"{_PART}{_JOIN}{name}"] = _encode(getattr(state, name))
    for name, values in state.counts.items():
        rows[f"{_COUNTS}{_JOIN}{name}"] = _encode(Series(_LABELS.get(name) or state.own_labels.get(name, []), values))
    for kind, groups in ((_MINUTES, state.minutes), (_INCIDENT, state.incidents)):
        for name, group in groups.items():
            rows.update((f"{kind}{_JOIN}{name}{_JOIN}{key}", _encode(value)) for key, value in group.items())
    return rows


def many_rows(checkpoint: Checkpoint, families: Iterable[str], jobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The rows of these families and jobs. Empty for those that are gone."""
    positions, running = checkpoint.follower.families, checkpoint.pipeline.runs.jobs
    for key in families:
        yield f"{_FAMILY}{_JOIN}{key}", _encode(positions[key]) if key in positions else b""
    for key in jobs:
        yield job_row(key), _encode(running[key]) if key in running else b""


def job_row(key: str) -> str:
    return f"{_JOB}{_JOIN}{key}"


def is_few(key: str) -> bool:
    return not key.startswith((_JOB + _JOIN, _FAMILY + _JOIN))


def checkpoint_of(few: Mapping[str, bytes], many: Iterable[tuple[str, bytes]] = ()) -> Checkpoint:
    """Raises ValueError if a row is not what its kind should be."""
    if "checkpoint" not in few:
        raise ValueError("it has no checkpoint")
    checkpoint = _decode(few["checkpoint"], type=Checkpoint)
    split = [(*key.partition(_JOIN)[::2], value) for key, value in few.items()]
    parts = _encode({name: msgspec.Raw(value) for kind, name, value in split if kind == _PART})
    checkpoint.pipeline = state = _decode(parts, type=PipelineState)
    for kind, key, value in split:
        name, _, rest = key.partition(_JOIN)
        if kind == _COUNTS:
            state.counts[name] = _with_todays_labels(name, _decode(value, type=Series))
        elif kind == _MINUTES:
            state.minutes.setdefault(name, {})[rest] = _decode(value, type=dict[int, float])
        elif kind == _INCIDENT:
            state.incidents.setdefault(name, {})[rest] = _decode(value, type=Incident)
    for name, incidents in state.incidents.items():  # The journal keeps them in the order in which they last happened.
        state.incidents[name] = dict(sorted(incidents.items(), key=lambda pair: pair[1].last))
    _add_many(checkpoint.follower, state.runs, many)
    return checkpoint


def _add_many(follower: FollowerState, runs: RunsState, rows: Iterable[tuple[str, bytes]]) -> None:
    job, family = msgspec.json.Decoder(Job).decode, msgspec.json.Decoder(FamilyState).decode
    for key, value in rows:
        kind, _, name = key.partition(_JOIN)
        if kind == _JOB:
            runs.jobs[name] = job(value)
        else:
            follower.families[name] = family(value)


def _with_todays_labels(name: str, stored: Series) -> dict[str, float]:
    labels = _LABELS.get(name, stored.labels)
    if labels == stored.labels:
        return stored.values
    values: dict[str, float] = {}
    for key, amount in stored.values.items():
        named = dict(zip(stored.labels, key.split(SEPARATOR), strict=False))
        today = SEPARATOR.join(named.get(label, OTHER) for label in labels)
        values[today] = values.get(today, 0) + amount
    return values
