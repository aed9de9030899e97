"""Fills names into a fault's words, which are Jinja templates. A site writes them too, so they run in a sandbox."""

import functools
import re
import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2

_MISSING = "\0"
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")


class Command(str):
    """Shell text that we wrote, which `advice` does not quote."""


@functools.lru_cache(1000)
def compiled(text: str) -> "jinja2.Template":
    """Raises jinja2.TemplateSyntaxError."""
    return _environment().from_string(text)


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2.sandbox  # Slow to import, and healthy logs need no words.

    class Missing(jinja2.ChainableUndefined):
        def __str__(self) -> str:
            return _MISSING

    return jinja2.sandbox.ImmutableSandboxedEnvironment(undefined=Missing)


def _render(text: str, names: Mapping[str, str]) -> str:
    return compiled(text).render(names) if "{" in text else text


def prose(text: str, /, **names: str) -> str:
    return _render(text, {key: name.replace("`", "'") for key, name in names.items()}).replace(_MISSING, "?")


def advice(text: str, /, **names: str) -> str:
    """Its commands can be pasted: names are quoted for a shell, and a sentence that lacks a name is left out."""
    quoted = {
        key: name if isinstance(name, Command) else shlex.quote(name.replace("`", "'"))
        for key, name in names.items()
        if name and not name.startswith("-")
    }
    return " ".join(part for part in _SENTENCE_END.split(_render(text, quoted)) if _MISSING not in part)
