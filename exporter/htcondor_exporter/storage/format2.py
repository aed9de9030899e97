"""State format 2: the checkpoint as small named rows, so that a save writes only those that changed.

A row is JSON with every field under its name. tests/recordings/state-format-2.schema lists the fields, and a test
fails if one goes or changes its type. A new field needs only a default.
"""

from collections.abc import Iterable, Iterator, Mapping

import msgspec
from msgspec import Struct, structs

from htcondor_exporter.metrics.catalog import CATALOG
from htcondor_exporter.metrics.store import OTHER, SEPARATOR
from htcondor_exporter.observations.observation import Key, Observation
from htcondor_exporter.observations.store import ObservedState
from htcondor_exporter.reading.family import FamilyState
from htcondor_exporter.records.queue import Batch
from htcondor_exporter.runs.accounts import Job
from htcondor_exporter.storage.checkpoint import Checkpoint, PipelineState
from htcondor_exporter.storage.journal import Entry

VERSION = 2
Rows = dict[str, bytes]  # By the kind of row and what it is of, joined with _JOIN.
_JOIN = "\t"
_JOB, _FAMILY, _COUNTS, _MINUTES, _INCIDENT, _PART = "job", "family", "counts", "minutes", "incident", "part"
_OBSERVED, _ACTIVITY, _BATCH = "observed", "activity", "batch"
_SPREAD = ("counts", "minutes", "incidents", "runs", "observed", "queue")  # The fields that are not one row each.
MANY = tuple(kind + _JOIN for kind in (_JOB, _FAMILY, _OBSERVED, _ACTIVITY, _BATCH))  # How such rows' keys start.
OF_JOBS = (_JOB + _JOIN, _BATCH + _JOIN)
_LABELS = {metric.name: list(metric.labels) for metric in CATALOG}
_encode, _decode = msgspec.json.encode, msgspec.json.decode


class Changed(Struct, kw_only=True):
    """Which of the many rows are to be written."""

    families: set[str] = set()
    jobs: set[str] = set()
    observed: set[tuple[Key, int]] = set()
    activity: set[int] = set()
    batches: set[int] = set()

    def take(self, other: "Changed") -> None:
        """Leaves the other's sets empty."""
        for own, given in zip(structs.astuple(self), structs.astuple(other), strict=True):
            own |= given
            given.clear()


class Series(Struct):
    """One counter, with the names of the labels whose values make up each key."""

    labels: list[str]
    values: dict[str, float]


def few_rows(checkpoint: Checkpoint) -> Rows:
    """All but the jobs, the observations and the files' positions, of which there can be very many."""
    state = checkpoint.pipeline
    head = structs.replace(checkpoint, follower=structs.replace(checkpoint.follower, families={}))
    rows = {
        "checkpoint": _encode({name: value for name, value in structs.asdict(head).items() if name != "pipeline"}),
        f"{_PART}{_JOIN}observed": _encode(ObservedState(handed_over=state.observed.handed_over)),
        f"{_PART}{_JOIN}runs": _encode(structs.replace(state.runs, jobs={})),
        f"{_PART}{_JOIN}queue": _encode(structs.replace(state.queue, batches={})),
    }
    for name in state.__struct_fields__:
        if name not in _SPREAD:
            rows[f"{_PART}{_JOIN}{name}"] = _encode(getattr(state, name))
    for name, values in state.counts.items():
        rows[f"{_COUNTS}{_JOIN}{name}"] = _encode(Series(_LABELS.get(name) or state.own_labels.get(name, []), values))
    for name, group in state.minutes.items():
        rows.update((f"{_MINUTES}{_JOIN}{name}{_JOIN}{key}", _encode(value)) for key, value in group.items())
    return rows


def everything(checkpoint: Checkpoint) -> Changed:
    observed = checkpoint.pipeline.observed
    parts = {(key, minute) for keys in observed.parts.values() for key, minutes in keys.items() for minute in minutes}
    return Changed(
        families=set(checkpoint.follower.families),
        jobs=set(checkpoint.pipeline.runs.jobs),
        observed=parts,
        activity=set(observed.activity),
        batches=set(checkpoint.pipeline.queue.batches),
    )


def many_rows(checkpoint: Checkpoint, changed: Changed) -> Iterator[tuple[str, bytes]]:
    """Empty for those that are gone."""
    positions, running, observed = (
        checkpoint.follower.families,
        checkpoint.pipeline.runs.jobs,
        checkpoint.pipeline.observed,
    )
    for name in changed.families:
        yield f"{_FAMILY}{_JOIN}{name}", _encode(positions[name]) if name in positions else b""
    for name in changed.jobs:
        yield job_row(name), _encode(running[name]) if name in running else b""
    for key, minute in changed.observed:
        part = observed.parts.get(key[0], {}).get(key, {}).get(minute)
        yield f"{_OBSERVED}{_JOIN}{minute}{_JOIN}{_encode(key).decode()}", _encode(part) if part else b""
    for minute in changed.activity:
        yield f"{_ACTIVITY}{_JOIN}{minute}", _encode(observed.activity[minute]) if minute in observed.activity else b""
    for number in changed.batches:
        batch = checkpoint.pipeline.queue.batches.get(number)
        yield f"{_BATCH}{_JOIN}{number}", b"" if batch is None else _encode(batch)


def job_row(key: str) -> str:
    return f"{_JOB}{_JOIN}{key}"


def is_few(key: str) -> bool:
    return not key.startswith(MANY)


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
            state.incidents.setdefault(name, {})[rest] = _decode(value, type=Entry)
    _add_many(checkpoint, many)
    return checkpoint


def _add_many(checkpoint: Checkpoint, rows: Iterable[tuple[str, bytes]]) -> None:
    follower, runs, observed = checkpoint.follower, checkpoint.pipeline.runs, checkpoint.pipeline.observed
    job, family = msgspec.json.Decoder(Job).decode, msgspec.json.Decoder(FamilyState).decode
    for key, value in rows:
        kind, _, name = key.partition(_JOIN)
        if kind == _JOB:
            runs.jobs[name] = job(value)
        elif kind == _OBSERVED:
            part = _decode(value, type=Observation)
            observed.parts.setdefault(part.kind, {}).setdefault(part.key, {})[int(name.partition(_JOIN)[0])] = part
        elif kind == _BATCH:
            checkpoint.pipeline.queue.batches[int(name)] = _decode(value, type=Batch)
        elif kind == _ACTIVITY:
            observed.activity[int(name)] = _decode(value, type=dict[str, float])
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
