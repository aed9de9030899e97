"""Turns a fault's Jinja words into text with other placeholders: Prometheus's, or a shell's."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from htcondor_exporter.faults import templates

_FIRST_MARK = 0xE000  # Characters for private use, which pass unchanged through filters such as `upper`.


class Placeholder(NamedTuple):
    in_prose: str
    in_command: str


def filled(text: str, names: Mapping[str, Placeholder], escape: Callable[[str], str] = str) -> str:
    """A sentence that needs any other name is left out. Commands are between backquotes."""
    marks = {name: chr(_FIRST_MARK + index) for index, name in enumerate(names)}
    try:
        marked = templates.advice(text, **{name: templates.Command(mark) for name, mark in marks.items()})
    except Exception:  # A site's template can fail in any way on a mark, such as by doing sums with it.
        return ""
    in_prose, in_command = ({ord(marks[name]): forms[form] for name, forms in names.items()} for form in (0, 1))
    parts = re.split(r"(`[^`]*`)", escape(marked))
    return "".join(part.translate(in_command if index % 2 else in_prose) for index, part in enumerate(parts))
