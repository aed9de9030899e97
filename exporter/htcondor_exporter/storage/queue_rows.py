"""Reads the rows about jobs from a state that `serve` may be writing to."""

import sqlite3

import msgspec

from htcondor_exporter.errors import Failure
from htcondor_exporter.storage import format2
from htcondor_exporter.storage.checkpoint import PipelineState
from htcondor_exporter.storage.history import History


def with_jobs(history: History) -> PipelineState:
    """It begins a transaction, so that whatever `history` is asked afterwards is of the same moment."""
    try:
        if not history.connection.in_transaction:
            history.connection.execute("BEGIN")
        left_out = [start for start in format2.MANY if start not in format2.OF_JOBS]
        wanted = " AND ".join(["key NOT GLOB ? || '*'"] * len(left_out))
        rows = history.rows(f"SELECT key, value FROM parts WHERE {wanted}", left_out)
        few = {key: value for key, value in rows if format2.is_few(key)}
        return format2.checkpoint_of(few, (row for row in rows if row[0] not in few)).pipeline
    except (sqlite3.Error, ValueError, msgspec.DecodeError) as error:
        raise Failure(f"cannot read the jobs in the state: {error}") from None
