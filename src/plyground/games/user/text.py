"""A user's position as text: `Name(field=value, ...)`, the same in every process.

It comes from the object's fields and not from its `__str__`, which may leave some out, or from
its hash, which changes between processes.
"""

import ast
import dataclasses
import enum
import functools
from typing import Any

import numpy as np

from plyground.core.errors import GameError

MAX_NESTING = 20
_SIMPLE = (int, str, bool, float, bytes, type(None))


def fields_of(thing: Any) -> dict[str, Any]:
    kind: Any = type(thing)
    if dataclasses.is_dataclass(thing):
        names = [field.name for field in dataclasses.fields(thing)]
    elif hasattr(kind, "_fields"):
        names = kind._fields
    else:
        names = [*getattr(kind, "__slots__", ())]
        names += sorted(
            name
            for name in getattr(thing, "__dict__", ())
            if not isinstance(getattr(kind, name, None), functools.cached_property)
        )
    return {name: getattr(thing, name) for name in names}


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
