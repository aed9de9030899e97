"""Rows as a table for a terminal, as JSON lines, and as CSV."""

import csv
import io
import itertools
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple, TextIO

import msgspec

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


def _text(table: Table) -> Iterator[str]:
    rows = map(table.for_people, table.rows)
    if not (first := list(itertools.islice(rows, _MEASURED))):
        yield table.if_empty
        return
    headings, cells, forms = tuple(first[0]), list(map(_cells, first)), []
    for heading, column in zip(headings, zip(*cells, strict=True), strict=True):
        numeric = heading not in _NAMES and all(map(_NUMBER.fullmatch, column))
        forms.append(f"%{'' if numeric else '-'}{max(len(heading), *map(len, column))}s")
    form = "  ".join(forms)
    for row in itertools.chain([headings], cells, map(_cells, rows)):
        yield (form % row).rstrip()


def _cells(row: Row) -> tuple[str, ...]:
    cells = tuple(["-" if value is None else str(value) or "-" for value in row.values()])
    return cells if "".join(cells).isprintable() else tuple(map(printable, cells))


def _json(table: Table) -> Iterator[str]:
    for row in table.rows:
        try:
            yield msgspec.json.format(msgspec.json.encode(row), indent=0).decode("ascii")
        except UnicodeError:  # This is slower, but escapes what a terminal might obey.
            yield json.dumps(row)


class _Echo:
    """With this for a file, a CSV writer returns its line."""

    write = str


def _csv(table: Table) -> Iterator[str]:
    line = csv.writer(_Echo(), lineterminator="\n").writerow
    rows = (map(_inert, map(row.__getitem__, table.keys)) for row in table.rows)
    yield line(table.keys)[:-1]
    yield from (line(row)[:-1] for row in rows)


def _inert(value: object) -> object:
    """A spreadsheet takes text that starts with one of these for a formula, also after a `;` in some languages."""
    if not isinstance(value, str):
        return _inert(" ".join(each["name"] for each in value)) if isinstance(value, list) else value
    if value[:1].isalnum() and ";" not in value and value.isprintable():
        return value
    parts = printable(value).replace("\t", " ").split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(("=", "+", "-", "@")) else part for part in parts)


def write(table: Table, form: str, out: TextIO) -> None:
    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(errors="backslashreplace")
    lines = {"table": _text, "json": _json, "csv": _csv}[form](table)
    while some := list(itertools.islice(lines, 500)):  # The output may have no buffer.
        out.write("\n".join(some) + "\n")


def core_hours(seconds: object) -> str | None:
    if not isinstance(seconds, int):
        return None
    return "<0.1" if 0 < seconds < 180 else f"{seconds / 3600:,.{0 if seconds >= 360_000 else 1}f}"


def iso_time(at: float | None, zone: tzinfo | None) -> str | None:
    if not at:
        return None
    if zone:
        return datetime.fromtimestamp(at, zone).isoformat()
    text = time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(at))  # A third of the time that `astimezone` takes.
    return f"{text[:-2]}:{text[-2:]}"
