"""From the text of a user's position back to an object.

The text does not say whether `(7, 1)` was a named tuple, or `[0, 1]` an array. So each value takes
the type of its examples: what stands at the same place in positions that the game has produced.
The text is never evaluated, and only classes that are the game's own or stand in those positions
are called.
"""

import ast
import copy
import dataclasses
import enum
import inspect
import itertools
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from plyground.rules.user.text import SIMPLE_TYPES, fields_of, parts_of

_FLOATS = ("inf", "nan")
_MOST_EXAMPLES = 256  # Of one place, so that reading takes a time in step with the text.


def fields_call(text: str, name: str) -> ast.Call | None:
    """The syntax of `Name(field=value, ...)`, or None if the text is not that."""
    try:
        call = ast.parse(text.strip(), mode="eval").body
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return None
    named = isinstance(call, ast.Call) and not call.args and getattr(call.func, "id", "") == name
    return call if named and isinstance(call, ast.Call) else None


class Rebuilder:
    """Reads positions like `positions`, the first of which is the game's first."""

    def __init__(self, positions: Sequence[Any]) -> None:
        self._positions, home = positions, type(positions[0]).__module__
        self._objects: dict[str, list[Any]] = {}
        for part in (part for position in positions for part in parts_of(position)):
            if type(part) not in SIMPLE_TYPES and not callable(part):
                self._objects.setdefault(type(part).__name__, []).append(part)
        # A piece that random play seldom brings about is known by its file.
        beside = vars(sys.modules[home]).values() if home in sys.modules else ()
        own = [kind for kind in beside if inspect.isclass(kind) and kind.__module__ == home]
        self._classes = {kind.__name__: kind for kind in own if _holds_data(kind)}
        self._classes |= {name: type(found[0]) for name, found in self._objects.items()}

    def position(self, call: ast.Call) -> Any:
        """Raises `ValueError`, or whatever the game's classes raise."""
        return self._with_fields(type(self._positions[0]), call, self._positions)

    def _value(self, node: ast.expr, examples: Sequence[Any]) -> Any:
        examples = examples[:_MOST_EXAMPLES]
        match node:
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return self._collection(items, _BRACKETS[type(node)], examples)
            case ast.Call(ast.Name("frozenset" | "set"), [], []):
                return self._collection([], frozenset, examples)
            case ast.Call(ast.Name("frozenset" | "set"), [ast.List(items) | ast.Set(items)], []):
                return self._collection(items, frozenset, examples)
            case ast.Call(ast.Name("bytearray"), [ast.Constant(bytes(cells))], []):
                return bytearray(cells)
            case ast.Dict():
                return self._mapping(node, [each for each in examples if isinstance(each, dict)])
            case ast.Call(ast.Name(name)) if name in self._classes:
                return self._object(self._classes[name], node, examples)
            case ast.Attribute(ast.Name(name), member) if name in self._classes:
                if issubclass(kind := self._classes[name], enum.Enum):
                    return kind[member]
            case ast.Name(name) | ast.UnaryOp(ast.USub(), ast.Name(name)) if name in _FLOATS:
                return float(ast.unparse(node))
            case ast.Constant() | ast.UnaryOp() | ast.BinOp():
                return ast.literal_eval(node)
        raise ValueError(f"{ast.unparse(node)[:60]} is no value that this game holds")

    def _collection(self, items: Sequence[ast.expr], written: type, examples: Sequence[Any]) -> Any:
        alike: list[Any] = [each for each in examples if isinstance(each, _COLLECTIONS)]
        # A named tuple of another length is another thing.
        alike = [e for e in alike if not hasattr(e, "_fields") or len(e) == len(items)]
        model = next((e for e in alike if isinstance(e, written)), alike[0] if alike else written())
        if isinstance(model, np.ndarray):
            cells = [self._value(item, _items([model.tolist()])) for item in items]
            array = np.array(cells, str if model.dtype.kind == "U" else model.dtype)
            if model.dtype.kind in "biu" and array.tolist() != cells:
                raise ValueError(f"an array of {model.dtype} cannot hold those numbers")
            return array
        rows = [each for each in alike if isinstance(each, tuple | list)]
        anywhere = _items(alike)
        values = [
            self._value(item, [*(row[place] for row in rows if place < len(row)), *anywhere])
            if not isinstance(item, ast.Constant)
            else item.value
            for place, item in enumerate(items)
        ]
        kind: Any = type(model)
        return kind(*values) if hasattr(kind, "_fields") else kind(values)

    def _mapping(self, node: ast.Dict, examples: Sequence[dict[Any, Any]]) -> dict[Any, Any]:
        # A Counter or a defaultdict stays one.
        mapping = copy.copy(examples[0]) if examples else {}
        mapping.clear()
        keys, anywhere = _items(examples), _items(each.values() for each in examples)
        for written, value in zip(node.keys, node.values, strict=True):
            if written is None:
                raise ValueError("** is no key")
            key = self._value(written, keys)
            same = [each[key] for each in examples if key in each]
            mapping[key] = self._value(value, [*same, *anywhere])
        return mapping

    def _object(self, kind: type, call: ast.Call, examples: Sequence[Any]) -> Any:
        alike = [each for each in examples if type(each) is kind]
        alike = alike or self._objects.get(kind.__name__, [])[:_MOST_EXAMPLES]
        if not call.args:
            return self._with_fields(kind, call, alike)
        if not alike or kind.__module__ == "builtins":
            raise ValueError(f"write each field of {kind.__name__} as name=value")
        # Its text is its own repr, as that of a deque or a Decimal is.
        keywords = {str(word.arg): self._value(word.value, []) for word in call.keywords}
        return kind(*(self._value(argument, []) for argument in call.args), **keywords)

    def _with_fields(self, kind: type, call: ast.Call, examples: Sequence[Any]) -> Any:
        usual = [fields_of(each) for each in examples]
        fields = {
            str(word.arg): self._value(word.value, [u[word.arg] for u in usual if word.arg in u])
            for word in call.keywords
        }
        model = next(
            (e for e, u in zip(examples, usual, strict=True) if u.keys() == fields.keys()), None
        )
        if model is None or hasattr(kind, "_fields"):
            return kind(**fields)
        if _takes(kind, fields):
            model = kind(**fields)  # It may object to them, and may also change them.
        rebuilt = copy.copy(model)
        for name, value in fields.items():
            object.__setattr__(rebuilt, name, value)
        return rebuilt


_BRACKETS: Mapping[type, type] = {ast.Tuple: tuple, ast.List: list, ast.Set: frozenset}
_COLLECTIONS = (tuple, list, set, frozenset, np.ndarray)


def _items(collections: Iterable[Iterable[Any]]) -> list[Any]:
    """Examples of what collections hold. Simple values need none."""
    held = (item for items in collections for item in items if type(item) not in SIMPLE_TYPES)
    return list(itertools.islice(held, _MOST_EXAMPLES))


def _holds_data(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or issubclass(kind, enum.Enum)


def _takes(kind: type, fields: Mapping[str, Any]) -> bool:
    try:
        inspect.signature(kind).bind(**fields)
    except (TypeError, ValueError):
        return False
    return True
