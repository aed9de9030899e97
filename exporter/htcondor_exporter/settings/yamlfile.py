"""Reads a YAML file, however an editor saved it, into a typed structure or one clear error."""

import difflib
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from htcondor_exporter.errors import UsageError, reason
from htcondor_exporter.reading.framing import whole_text

_T = TypeVar("_T", bound=msgspec.Struct)
_TYPE_WORDS = {"str": "text", "int": "a whole number", "bool": "true or false", "array": "a list"}
_TYPE_WORDS |= {"object": "keys with values", "float": "a fraction", "null": "nothing"}


def load(path: str, shape: type[_T]) -> _T:
    try:
        raw = Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {reason(error)}") from None
    try:
        return msgspec.convert(_without_empty(_parse(raw), shape.__struct_fields__), shape, strict=False)
    except ValueError as error:
        raise UsageError(f"{path}: {_explain(str(error), shape)}") from None


def _parse(raw: bytes) -> object:
    import yaml  # Slow to import, and most runs have no file.

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            seen = set()
            for key, _ in node.value:
                if isinstance(key, yaml.ScalarNode):
                    if key.value in seen:
                        raise ValueError(f"line {key.start_mark.line + 1}: {key.value} is set twice; remove one")
                    seen.add(key.value)
            return super().construct_mapping(node, deep)

    text = whole_text(raw)
    try:
        documents = [document for document in yaml.load_all(text, Loader) if document is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        problem = f"line {line + 1}: {error.problem}"
        if "'\\t'" in problem:
            problem += "; indent with spaces, not tabs"
        elif "escape" in problem or "'%'" in problem:
            problem += "; put the value in single quotes"
        raise ValueError(problem) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(" ".join(str(error).split())) from None
    if len(documents) > 1:
        raise ValueError("it holds several YAML documents; remove the --- between them")
    return documents[0] if documents else None


def _without_empty(document: object, keys: tuple[str, ...]) -> object:
    """A top-level key with nothing after it, as is left when its entries are commented out, is not set."""
    if isinstance(document, dict):
        return {key: value for key, value in document.items() if value is not None or key not in keys}
    return {} if document is None else document


def _explain(message: str, shape: type[msgspec.Struct]) -> str:
    problem, _, place = message.partition(" - at ")
    place = place.strip("`$.").replace("`", "")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        known = _keys(msgspec.inspect.type_info(shape), re.findall(r"[a-z_]+", place))
        close = difflib.get_close_matches(unknown[1], known, 1)
        fix = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
        problem = f"unknown key {unknown[1]!r}; {fix}"
    problem = problem.replace("Object missing required field", "add the key").replace(" | null", "")
    problem = re.sub(r"`(\w+)`", lambda word: _TYPE_WORDS.get(word[1], word[1]), problem)
    return f"{place}: {problem}" if place else problem


def _keys(info: msgspec.inspect.Type, path: list[str]) -> list[str]:
    if isinstance(info, msgspec.inspect.UnionType):
        return _keys(info.types[0], path)
    if isinstance(info, msgspec.inspect.CollectionType):
        return _keys(info.item_type, path)
    fields = {f.encode_name: f.type for f in info.fields} if isinstance(info, msgspec.inspect.StructType) else {}
    return _keys(fields[path[0]], path[1:]) if path and path[0] in fields else list(fields)
