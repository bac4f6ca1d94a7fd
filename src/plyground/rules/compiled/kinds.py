"""The Numba types of the values in users' code, and which of them can stand for each other."""

import enum
import itertools
from typing import Any, NamedTuple

import numba.extending
from llvmlite import ir
from numba.core import types as numba_types
from numba.core.datamodel import models

from plyground.core.seeding import text_digest

# Numba's and LLVM's own objects, which have no hints.
types: Any = numba_types
Type = Any
Context = Any
Builder = Any
Value = Any

SHORT = 4  # A longer tuple lies in memory, where a run-time index is cheap.
WORD = ir.IntType(64)
NAMED = str | enum.Enum
NAMES: dict[int, Any] = {0: ""}
_numbers = itertools.count()


class LongTuple(types.List):  # type: ignore[misc]
    """A tuple whose length the compiler need not know. It is a list that never changes."""

    def __init__(self, dtype: Type) -> None:
        super().__init__(dtype)
        self.name = f"tuple({self.dtype})"

    def copy(self, dtype: Type = None, reflected: object = None) -> "LongTuple":
        return LongTuple(dtype or self.dtype)

    def __unliteral__(self) -> "LongTuple":
        return self


class Distinct(types.List):  # type: ignore[misc]
    """A set. It is a list without repeats, in the order of their coming."""

    def __init__(self, dtype: Type) -> None:
        super().__init__(dtype)
        self.name = f"distinct({self.dtype})"

    def __unliteral__(self) -> "Distinct":
        return self


class Name(types.Type):  # type: ignore[misc]
    """A string such as "roll", or an enum's member. It is a number that can only be compared."""


class Position(types.Type):  # type: ignore[misc]
    """An object of the user's class: a pointer to its fields. `scope` compiles its methods."""

    scope: Any

    def __init__(self, cls: type, fields: dict[str, Type]) -> None:
        super().__init__(f"position{next(_numbers)}")
        self.cls, self.fields = cls, fields


class Table(NamedTuple):
    """A dict that never changes."""

    table_keys: Any
    table_values: Any


NAME = Name("string")
EMPTY = types.Tuple(())  # Also `[]` and `set()`, until something shows what they hold.
_register: Any = numba.extending.register_model
_register(LongTuple)(models.ListModel)
_register(Distinct)(models.ListModel)
_register(Position)(models.OpaqueModel)


@_register(Name)
class _NameModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Type) -> None:
        super().__init__(manager, kind, WORD)  # type: ignore[no-untyped-call]


def name_code(name: str | enum.Enum) -> int:
    """The same in every process. Only the empty string is 0."""
    text = name if isinstance(name, str) else f"{type(name).__name__}.{name.name}"
    code = text_digest(text) >> 1 if text else 0
    NAMES[code] = name
    return code


def is_table(kind: Type) -> bool:
    return getattr(kind, "instance_class", None) is Table


def is_short_tuple(kind: Type) -> bool:
    return isinstance(kind, types.BaseTuple) and not is_table(kind)


def is_list(kind: Type) -> bool:
    return type(kind) is types.List


def is_sequence(kind: Type) -> bool:
    return is_short_tuple(kind) or isinstance(kind, types.List)


def is_number(kind: Type) -> bool:
    return isinstance(kind, types.Number | types.Boolean)


def is_array(kind: Type) -> bool:
    return isinstance(kind, types.Array)


def without_none(kind: Type) -> Type:
    return kind.type if isinstance(kind, types.Optional) else kind


def widened(kind: Type) -> Type:
    """Numbers at full width and no constants, so that a function is compiled once."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer) and kind.bitwidth < 64:
        return types.int64
    if isinstance(kind, types.Float):
        return types.float64
    if isinstance(kind, types.Optional):
        return types.Optional(widened(kind.type))
    if isinstance(kind, types.BaseTuple) and len(kind):
        named = getattr(kind, "instance_class", None)
        return types.BaseTuple.from_types([widened(part) for part in kind], named)
    return kind


def item_kinds(kind: Type) -> list[Type] | None:
    """What a tuple, a list, a range or a row of an array holds. None for anything else."""
    if is_short_tuple(kind):
        return [widened(part) for part in kind]
    if isinstance(kind, types.List | types.RangeType) or (is_array(kind) and kind.ndim == 1):
        return [widened(kind.dtype)]
    return None


def fits(source: Type, target: Type) -> bool:
    """Whether a value may be stored as `target`, if its length and its size allow."""
    source, target = without_none(widened(source)), without_none(target)
    if source in (target, types.none) or (is_number(source) and is_number(target)):
        return True
    if is_array(target):
        return is_array(source) and source.ndim == target.ndim
    items = item_kinds(source)
    if items is None or not is_sequence(target):
        return False
    if isinstance(target, types.List):
        return all(fits(item, target.dtype) for item in items)
    items = items if is_short_tuple(source) else items * len(target)
    return len(items) == len(target) and all(map(fits, items, target))


def described(kind: Type) -> str:
    """In a user's words."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.Optional):
        return f"{described(kind.type)} or None"
    if kind == EMPTY:
        return "an empty list or tuple"
    if is_table(kind):
        return "a dict"
    if is_array(kind):
        return f"a {kind.ndim}-dimensional array of {kind.dtype}"
    nouns = [
        (types.Boolean, "a boolean"),
        (types.Integer, "an integer"),
        (types.Float, "a float"),
        (types.NoneType, "None"),
        (types.BaseTuple | LongTuple, "a tuple"),
        (Distinct, "a set"),
        (types.List, "a list"),
        (types.RangeType, "a range"),
        (Name, "a string"),
        (Position, "a position"),
    ]
    return next((noun for family, noun in nouns if isinstance(kind, family)), "an object")
