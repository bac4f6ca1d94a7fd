"""A user's position as text: `Name(field=value, ...)`, the same in every process.

It comes from the object's fields and not from its `__str__`, which may leave some out, or from
its hash, which changes between processes.
"""

import ast
import copy
import dataclasses
import enum
import functools
import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from plyground.core.errors import GameError

MAX_NESTING = 20
_SIMPLE = (int, str, bool, float, bytes, type(None))


def fields_of(thing: Any) -> dict[str, Any]:
    kind: Any = type(thing)
    if hasattr(kind, "_fields"):
        return dict(zip(kind._fields, thing, strict=True))
    declared = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    names = [field.name for field in declared] + _slots(kind)
    names += sorted(
        name
        for name in getattr(thing, "__dict__", ())
        if not isinstance(getattr(kind, name, None), functools.cached_property)
    )
    return {name: getattr(thing, name) for name in names if hasattr(thing, name)}


@functools.cache
def _slots(kind: type) -> list[str]:
    members = (item for base in kind.__mro__[::-1] for item in vars(base).items())
    return [name for name, member in members if inspect.ismemberdescriptor(member)]


def rebuild(first: Any, fields: Mapping[str, Any]) -> Any:
    """The position with these fields, each as the type that it has in the `first` position."""
    usual = fields_of(first)
    typed = {name: _like(usual.get(name), value) for name, value in fields.items()}
    if typed.keys() != usual.keys() or _takes(type(first), typed):
        return type(first)(**typed)
    position = copy.copy(first)
    for name, value in typed.items():
        object.__setattr__(position, name, value)
    return position


def move_text(move: Any) -> str:
    """The same for NumPy's numbers as for Python's."""
    if type(move) in (tuple, list):
        move = type(move)(part.item() if isinstance(part, np.generic) else part for part in move)
    return str(move)


def _takes(kind: type, fields: Mapping[str, Any]) -> bool:
    return fields.keys() <= inspect.signature(kind).parameters.keys()


def _like(example: Any, value: Any) -> Any:
    kinds = (tuple, list, set, frozenset)
    if isinstance(example, np.ndarray):
        return np.array(value, example.dtype)
    if type(example) in kinds and type(value) in kinds:
        return type(example)(_like(next(iter(example), None), item) for item in value)
    return value


def object_text(thing: Any, depth: int = 0) -> str:
    """Raises `GameError` if a field has no lasting text."""
    fields = (f"{name}={_text(value, depth + 1)}" for name, value in fields_of(thing).items())
    return f"{type(thing).__name__}({', '.join(fields)})"


def read_fields(text: str, name: str) -> dict[str, Any] | None:
    """The fields of `Name(field=literal, ...)`, or None if the text is not that. No code runs."""
    try:
        call = ast.parse(text.strip(), mode="eval").body
        if not isinstance(call, ast.Call) or call.args or getattr(call.func, "id", "") != name:
            return None
        return {str(word.arg): _literal(word.value) for word in call.keywords}
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _literal(node: ast.expr) -> Any:
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "frozenset":
        return frozenset(*map(ast.literal_eval, node.args))
    return ast.literal_eval(node)


def _text(value: Any, depth: int) -> str:
    kind = type(value)
    if kind in _SIMPLE:
        return repr(value)
    if depth > MAX_NESTING:
        raise GameError(f"A position's fields are nested more than {MAX_NESTING} deep, or loop.")
    if isinstance(value, tuple | list):
        items = ", ".join([_text(item, depth + 1) for item in value])
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset):
        items = ", ".join(sorted(_text(item, depth + 1) for item in value))
        return f"frozenset([{items}])"
    if isinstance(value, dict):
        pairs = (
            f"{_text(key, depth + 1)}: {_text(item, depth + 1)}" for key, item in value.items()
        )
        return f"{{{', '.join(sorted(pairs))}}}"
    if isinstance(value, np.ndarray | np.generic):
        return _text(value.tolist(), depth + 1)
    if isinstance(value, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    if not callable(value) and fields_of(value):
        return object_text(value, depth)
    if " at 0x" in repr(value):
        raise GameError(
            f"A position holds a {kind.__name__}, which has no text that lasts. "
            "Keep numbers, text and collections of them in its fields."
        )
    return repr(value)
