"""A user's position as text: `Name(field=value, ...)`, the same in every process.

It comes from the object's fields and not from its `__str__`, which may leave some out, or from
its hash, which changes between processes. Saved models are keyed on it, so it is a format.
"""

import dataclasses
import enum
import functools
import inspect
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from plyground.core.errors import GameError

MAX_NESTING = 20
SIMPLE_TYPES = frozenset({int, str, bool, float, bytes, type(None)})
_SEQUENCES = frozenset({tuple, list})


class _Layout(NamedTuple):
    declared: tuple[str, ...]
    known: frozenset[str]  # Those, and the cached properties, which are no fields.


def fields_of(thing: Any) -> dict[str, Any]:
    kind: Any = type(thing)
    if hasattr(kind, "_fields"):
        return dict(zip(kind._fields, thing, strict=True))
    names, known = _layout(kind)
    if not known.issuperset(own := getattr(thing, "__dict__", ())):
        names += tuple(sorted(set(own) - known))
    return {name: getattr(thing, name) for name in names if hasattr(thing, name)}


def known_names(first: Any) -> frozenset[str]:
    """The attributes that a position like this one may have without holding anything more."""
    kind: type = type(first)
    return _layout(kind).known | set(fields_of(first))


def declared_fields(kind: type) -> tuple[str, ...]:
    return _layout(kind).declared


@functools.lru_cache(maxsize=256)
def _layout(kind: type) -> _Layout:
    members = [item for base in kind.__mro__[::-1] for item in vars(base).items()]
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    slots = [name for name, member in members if inspect.ismemberdescriptor(member)]
    declared = tuple(dict.fromkeys([*(field.name for field in fields), *slots]))
    cached = [
        n for n, member in dict(members).items() if isinstance(member, functools.cached_property)
    ]
    return _Layout(declared, frozenset([*declared, *cached]))


def parts_of(value: Any) -> Iterator[Any]:
    """A value that has a text, and all that it holds, at any depth."""
    yield value
    if isinstance(value, np.ndarray):
        inner = list(value.flat) if value.dtype == object else []
    elif isinstance(value, dict):
        inner = [*value, *value.values()]
    elif isinstance(value, tuple | list | set | frozenset):
        inner = list(value)
    elif type(value) in SIMPLE_TYPES or isinstance(value, enum.Enum) or callable(value):
        inner = []
    else:
        inner = list(fields_of(value).values())
    for item in inner:
        yield from parts_of(item)


def move_text(move: Any) -> str:
    """The same for NumPy's numbers as for Python's."""
    if type(move) in _SEQUENCES and not SIMPLE_TYPES.issuperset(map(type, move)):
        move = type(move)(part.item() if isinstance(part, np.generic) else part for part in move)
    return str(move)


def object_text(thing: Any, depth: int = 0) -> str:
    """Raises `GameError` if a field has no lasting text."""
    fields = [f"{name}={value_text(value, depth + 1)}" for name, value in fields_of(thing).items()]
    return f"{type(thing).__name__}({', '.join(fields)})"


def value_text(value: Any, depth: int = 0) -> str:
    kind = type(value)
    if kind in SIMPLE_TYPES or (kind in _SEQUENCES and _is_table(value)):
        return repr(value)
    if depth > MAX_NESTING:
        raise GameError(f"A position's fields are nested more than {MAX_NESTING} deep, or loop.")
    if isinstance(value, np.ndarray | np.generic):
        plain = value.tolist()
        return repr(plain) if value.dtype.kind in "biuf" else value_text(plain, depth + 1)
    if isinstance(value, tuple | list):
        items = ", ".join([value_text(item, depth + 1) for item in value])
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset):
        items = ", ".join(sorted(value_text(item, depth + 1) for item in value))
        return f"frozenset([{items}])"
    if isinstance(value, dict):
        pairs = (
            f"{value_text(key, depth + 1)}: {value_text(item, depth + 1)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(sorted(pairs))}}}"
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


def _is_table(items: Any) -> bool:
    """Whether a list or a tuple holds only simple values, or only rows of them."""
    if SIMPLE_TYPES.issuperset(map(type, items)):
        return True
    cells = map(type, itertools.chain.from_iterable(items))
    return _SEQUENCES.issuperset(map(type, items)) and SIMPLE_TYPES.issuperset(cells)
