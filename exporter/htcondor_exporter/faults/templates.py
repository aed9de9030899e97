"""Fills names into a fault's words, which are Jinja templates. A site writes them too, so they run in a sandbox."""

import functools
import re
import shlex
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from htcondor_exporter.patterns import lazy
from htcondor_exporter.phrases import sentences

if TYPE_CHECKING:
    import jinja2

_MISSING = "\0"
_MAX_CHARACTERS = 4000
# With no loop, call, attribute or arithmetic, a template's work is bounded by its length.
_NODES = {"Template", "Output", "TemplateData", "Name", "Const", "Concat", "Filter", "Test"}
_NODES |= {"If", "CondExpr", "Compare", "Operand", "And", "Or", "Not"}
_FILTERS = ("default", "lower", "upper", "capitalize", "trim", "defined", "undefined")
_IN_QUOTES = lazy(r"""(?:[^'"]|'[^']*'|"[^"]*")*?(?:'[^']*|"[^"]*)\{\{""")
_NAME = re.compile(r"\{\{ ([a-z_]+) \}\}")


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


def check(text: str, names: Collection[str]) -> None:
    """Raises ValueError unless a site's template only puts these names into its words."""
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"it is longer than {_MAX_CHARACTERS} characters")
    if "{" not in text:
        return
    from jinja2 import TemplateError, nodes

    try:
        for node in _environment().parse(text).find_all(nodes.Node):
            is_filter = isinstance(node, nodes.Filter | nodes.Test)
            if type(node).__name__ not in _NODES or (is_filter and getattr(node, "name", "") not in _FILTERS):
                what = getattr(node, "name", "") if is_filter else "a loop, a call, an attribute or arithmetic"
                raise ValueError(f"a template cannot use {what}; it may have names, if, and {', '.join(_FILTERS)}")
            if isinstance(node, nodes.Name) and node.name not in names:
                raise ValueError(f"no pattern has a group called {node.name}; the names are {', '.join(sorted(names))}")
        compiled(text).render(dict.fromkeys(names, "x"))
    except (TemplateError, TypeError, SyntaxError, RecursionError) as error:
        raise ValueError(f"the template does not work: {error}") from None


def _render(text: str, names: Mapping[str, str]) -> str:
    if "{" not in _NAME.sub("", text):  # Most only put names in, and Jinja is slow to load and to compile.
        return _NAME.sub(lambda found: str(names.get(found[1], _MISSING)), text).removesuffix("\n")
    from jinja2 import TemplateError

    try:
        return compiled(text).render(names)
    except (TemplateError, TypeError):  # In a branch that `check` did not take. The words are still of use.
        return re.sub(r"\{%.*?%\}", "", re.sub(r"\{\{.*?\}\}", _MISSING, text))


def prose(text: str, /, **names: str) -> str:
    return _render(text, {key: name.replace("`", "'") for key, name in names.items()}).replace(_MISSING, "?")


def advice(text: str, /, **names: str) -> str:
    """Its commands can be pasted: names are quoted for a shell, and a sentence that lacks a name is left out."""
    if any(_IN_QUOTES.match(command) for command in text.split("`")[1::2]):
        # Our quotes protect nothing inside the writer's own, so only a name that needs none is used.
        names = {key: name for key, name in names.items() if isinstance(name, Command) or shlex.quote(name) == name}
    quoted = {
        key: name if isinstance(name, Command) else shlex.quote(name.replace("`", "'"))
        for key, name in names.items()
        if name and not name.startswith("-")
    }
    return " ".join(part for part in sentences(_render(text, quoted)) if _MISSING not in part)
