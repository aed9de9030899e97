"""Rows as a table for a terminal, as JSON lines, and as CSV."""

import csv
import io
import itertools
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple, TextIO

from htcondor_exporter.condor.secrets import printable

Row = Mapping[str, object]
_NUMBER = re.compile(r"-|<?[\d,.]+%?")
_NAMES = ("JOB", "OWNER", "EXECUTE_HOST", "HOST", "WHY", "ALERT", "Alert")  # Not numbers, whatever they look like.
_MEASURED = 5000  # Rows that decide the columns' widths, so that a long table need not be held in memory.


class Table(NamedTuple):
    keys: Sequence[str]
    rows: Iterable[Row]
    for_people: Callable[[Row], Mapping[str, object]]  # Fewer and shorter cells, by heading.
    if_empty: str = "No run in these logs matches."


def _text(table: Table, out: TextIO) -> None:
    rows = map(table.for_people, table.rows)
    first = list(itertools.islice(rows, _MEASURED))
    if not first:
        print(table.if_empty, file=out)
        return
    headings = list(first[0])
    widths = [max(len(heading), *(len(_cell(row[heading])) for row in first)) for heading in headings]
    numeric = [
        all(_NUMBER.fullmatch(_cell(row[heading])) for row in first) and heading not in _NAMES for heading in headings
    ]
    for row in itertools.chain([{heading: heading for heading in headings}], first, rows):
        cells = zip(map(_cell, row.values()), widths, numeric, strict=True)
        print(
            "  ".join(text.rjust(width) if right else text.ljust(width) for text, width, right in cells).rstrip(),
            file=out,
        )


def _cell(value: object) -> str:
    return "-" if value in (None, "") else printable(str(value))


def _json(table: Table, out: TextIO) -> None:
    out.writelines(json.dumps(row) + "\n" for row in table.rows)


def _csv(table: Table, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(table.keys)
    writer.writerows([_inert(row[key]) for key in table.keys] for row in table.rows)


def _inert(value: object) -> object:
    """A spreadsheet takes text that starts with one of these for a formula, also after a `;` in some languages."""
    if isinstance(value, list):
        value = " ".join(each["name"] for each in value)
    if not isinstance(value, str):
        return value
    parts = printable(value).replace("\t", " ").split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(("=", "+", "-", "@")) else part for part in parts)


def write(table: Table, form: str, out: TextIO) -> None:
    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(errors="backslashreplace")
    {"table": _text, "json": _json, "csv": _csv}[form](table, out)


def core_hours(seconds: object) -> str | None:
    if not isinstance(seconds, int):
        return None
    return "<0.1" if 0 < seconds < 180 else f"{seconds / 3600:,.{0 if seconds >= 360_000 else 1}f}"


def iso_time(at: float | None, zone: tzinfo | None) -> str | None:
    return datetime.fromtimestamp(at, UTC).astimezone(zone).isoformat() if at else None
