"""Reads a YAML file, however an editor saved it, into a typed structure or one clear error."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.decoding import whole_text
from htcondor_exporter.errors import UsageError, reason

_T = TypeVar("_T", bound=msgspec.Struct)
_MAX_BYTES = 1_000_000
_MAX_NODES = 100_000
_TYPE_WORDS = {"str": "text", "int": "a whole number", "bool": "true or false", "array": "a list"}
_TYPE_WORDS |= {"object": "keys with values", "float": "a fraction", "null": "nothing"}


def load(path: str, shape: type[_T], defaults: dict[str, Any] | None = None) -> _T:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {reason(error)}") from None
    try:
        if len(raw) > _MAX_BYTES:
            raise ValueError("it is far too large to be a settings file; check the path")
        document = _without_empty(_parse(raw), shape.__struct_fields__)
        if defaults and isinstance(document, dict):
            document = defaults | document
        return msgspec.convert(document, shape, strict=False)
    except ValueError as error:
        raise UsageError(f"{path}: {printable(' '.join(_explain(str(error), shape).splitlines()))}") from None


def _parse(raw: bytes) -> object:
    import yaml  # Slow to import, and most runs have no file.

    class Loader(yaml.SafeLoader):
        def construct_document(self, node: yaml.Node) -> Any:
            # Aliases can refer to themselves, or double a document's size at every line.
            waiting = [node]
            for _ in range(_MAX_NODES):
                if not waiting:
                    return super().construct_document(node)
                inner = waiting.pop()
                if isinstance(inner, yaml.CollectionNode):
                    pairs = isinstance(inner, yaml.MappingNode)
                    waiting += [part for item in inner.value for part in (item if pairs else [item])]
                if len(waiting) > _MAX_NODES:
                    break
            raise ValueError("its aliases refer to themselves, or repeat too much")

        def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
            try:
                return super().construct_object(node, deep)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                if str(error).startswith("line "):
                    raise
                # PyYAML's own constructors fail in many ways on such values as `!!bool x` and `2026-13-45`.
                kind = node.tag.rpartition(":")[2]
                raise ValueError(
                    f"line {node.start_mark.line + 1}: not a valid {kind}; if it is text, quote it"
                ) from None

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            seen = set()
            for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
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
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except (yaml.YAMLError, OverflowError) as error:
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
        import difflib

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
