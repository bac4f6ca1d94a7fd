"""How a value lies in a row of words: written and read by Python, and by machine code.

Equal values have equal words, so a row can stand for a position in a table.
"""

import math
import struct
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.np.numpy_support import as_dtype, from_dtype

from plyground.core.errors import excerpt
from plyground.rules.compiled import kinds
from plyground.rules.compiled.callees import Callee, Native
from plyground.rules.compiled.constants import constant_kind
from plyground.rules.compiled.contexts import common_kind
from plyground.rules.compiled.fitting import fields_in, new_array, new_list, new_position, require
from plyground.rules.compiled.kinds import WORD, Builder, Context, Type, Value, types
from plyground.rules.compiled.refusal import UnsupportedError
from plyground.rules.user.text import fields_of

_SPARE_ITEMS = 8


class Layout(ABC):
    """A value of the type `kind` takes `words` words."""

    kind: Type
    words: int

    @property
    def key(self) -> Hashable:
        """It is equal for layouts that make the same code."""
        values = [each for v in vars(self).values() for each in (v if type(v) is list else [v])]
        return tuple(value.key if isinstance(value, Layout) else value for value in values)

    @abstractmethod
    def pack(self, value: Any) -> list[int]:
        """Raises `MisfitError`."""

    @abstractmethod
    def unpack(self, words: Iterator[int]) -> Any: ...

    @abstractmethod
    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        """The code raises if the value does not fit."""

    @abstractmethod
    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        """A new value, which may be changed."""

    def storer(self) -> Any:
        """`store(value, address)`, for compiled code."""

        def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
            self.store(context, builder, values[0], builder.inttoptr(values[1], WORD.as_pointer()))
            return context.get_dummy_value()

        native, wanted = Native(types.none, lower), [self.kind, types.int64]
        return Callee(lambda value, address: native.taking([value, address], wanted))

    def loader(self) -> Any:
        """`load(address)`, for compiled code."""

        def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
            return self.load(context, builder, builder.inttoptr(values[0], WORD.as_pointer()))

        return Callee(lambda address: Native(self.kind, lower))


class MisfitError(ValueError):
    """A value has another type or size than those for which its layout was made."""


def kind_of(values: Sequence[Any]) -> Type:
    """The type that holds all of these. Raises `UnsupportedError`."""
    if any(value is None for value in values):
        return types.Optional(kind_of([value for value in values if value is not None]))
    if values and all(isinstance(value, tuple | list) for value in values):
        return _sequence_kind(values)
    if values and all(isinstance(value, np.ndarray) for value in values):
        constant_kind(values[0])
        dtype = np.result_type(*{value.dtype for value in values})
        return types.Array(from_dtype(dtype), values[0].ndim, "C")
    examples = list({type(value): value for value in values}.values())
    for value in examples:
        if isinstance(value, set | frozenset | dict | range):
            raise UnsupportedError(f"It holds a {type(value).__name__}. Use a tuple or an array.")
    if (common := common_kind([constant_kind(value) for value in examples])) is None:
        mixed = " and ".join(map(excerpt, examples))
        raise UnsupportedError(f"It holds different things: {mixed}. Give them one form.")
    return common


def _sequence_kind(values: Sequence[Any]) -> Type:
    def by_place() -> Type:
        named = type(values[0]) if hasattr(values[0], "_fields") else None
        return types.BaseTuple.from_types([kind_of(p) for p in zip(*values, strict=True)], named)

    listed = any(isinstance(value, list) for value in values)
    fixed = not listed and len(set(map(len, values))) == 1
    if fixed and (0 < len(values[0]) <= kinds.SHORT or hasattr(values[0], "_fields")):
        return by_place()
    try:
        item = kind_of([item for value in values for item in value])
    except UnsupportedError:
        if fixed:
            return by_place()
        raise
    return types.List(item) if listed else kinds.LongTuple(item)


def layout_of(kind: Type, values: Sequence[Any]) -> Layout:
    """Examples show the sizes of arrays and long tuples. Raises `UnsupportedError`."""
    if isinstance(kind, types.Optional):
        return _Optional(layout_of(kind.type, [value for value in values if value is not None]))
    if kinds.is_number(kind) or kind == kinds.NAME:
        return _Word(kind)
    if isinstance(kind, kinds.Position):
        return _Fields(kind, values)
    if kinds.is_short_tuple(kind):
        return _Parts(kind, list(kind), values)
    if isinstance(kind, types.List):
        return _Items(kind, values)
    if kinds.is_array(kind) and len({np.shape(value) for value in values}) == 1:
        return _Cells(kind, np.shape(values[0]))
    raise UnsupportedError("It must be a number, a tuple, or an array whose shape never changes.")


def _must_fit(fits: object, value: object) -> None:
    if not fits:
        raise MisfitError(excerpt(value))


def _clear(builder: Builder, words: Value, count: Value) -> None:
    cgutils.memset(builder, words, builder.mul(count, WORD(8)), 0)


class _Word(Layout):
    words = 1

    def __init__(self, kind: Type) -> None:
        self.kind = kind

    def pack(self, value: Any) -> list[int]:
        if self.kind == kinds.NAME:
            _must_fit(isinstance(value, kinds.NAMED), value)
            return [kinds.name_code(value)]
        _must_fit(isinstance(value, int | float | np.number | np.bool_), value)
        if isinstance(self.kind, types.Float):
            return list(struct.unpack("q", struct.pack("d", value)))
        least, limit = (0, 2) if self.kind == types.boolean else (-(2**63), 2**63)
        _must_fit(
            math.isfinite(value) and least <= int(value) < limit and int(value) == value, value
        )
        return [int(value)]

    def unpack(self, words: Iterator[int]) -> Any:
        word = next(words)
        if isinstance(self.kind, types.Float):
            return struct.unpack("d", struct.pack("q", word))[0]
        if self.kind == kinds.NAME:
            return kinds.NAMES[word]
        return bool(word) if self.kind == types.boolean else word

    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        widen = builder.bitcast if isinstance(self.kind, types.Float) else builder.zext
        builder.store(widen(value, WORD), words)

    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        narrow = builder.bitcast if isinstance(self.kind, types.Float) else builder.trunc
        return narrow(builder.load(words), context.get_value_type(self.kind))


class _Optional(Layout):
    """Whether there is a value, and then the value or zeros."""

    def __init__(self, inner: Layout) -> None:
        self.kind, self.words, self._inner = types.Optional(inner.kind), 1 + inner.words, inner

    def pack(self, value: Any) -> list[int]:
        return [0] * self.words if value is None else [1, *self._inner.pack(value)]

    def unpack(self, words: Iterator[int]) -> Any:
        present, value = next(words), self._inner.unpack(words)
        return value if present else None

    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        given = context.make_helper(builder, self.kind, value)
        _clear(builder, words, WORD(self.words))
        with builder.if_then(cgutils.as_bool_bit(builder, given.valid)):
            builder.store(WORD(1), words)
            self._inner.store(context, builder, given.data, builder.gep(words, [WORD(1)]))

    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        made = context.make_helper(builder, self.kind)
        made.valid = cgutils.is_not_null(builder, builder.load(words))
        made.data = self._inner.load(context, builder, builder.gep(words, [WORD(1)]))
        return made._getvalue()


class _Parts(Layout):
    """A short tuple."""

    def __init__(self, kind: Type, parts: list[Type], values: Sequence[Any]) -> None:
        whole = [each for each in values if _is_sequence(each) and len(each) == len(parts)]
        self._parts = [layout_of(p, [each[at] for each in whole]) for at, p in enumerate(parts)]
        self.kind, self.words = kind, sum(part.words for part in self._parts)

    def pack(self, value: Any) -> list[int]:
        _must_fit(_is_sequence(value) and len(value) == len(self._parts), value)
        return [w for part, item in zip(self._parts, value, strict=True) for w in part.pack(item)]

    def unpack(self, words: Iterator[int]) -> Any:
        named: Any = getattr(self.kind, "instance_class", tuple)
        return tuple.__new__(named, [part.unpack(words) for part in self._parts])

    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        for place, part in enumerate(self._parts):
            part.store(context, builder, builder.extract_value(value, place), words)
            words = builder.gep(words, [WORD(part.words)])

    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        return context.make_tuple(builder, self.kind, self._loaded(context, builder, words))

    def _loaded(self, context: Context, builder: Builder, words: Value) -> list[Value]:
        values = []
        for part in self._parts:
            values.append(part.load(context, builder, words))
            words = builder.gep(words, [WORD(part.words)])
        return values


class _Fields(_Parts):
    """A position."""

    def __init__(self, kind: Type, values: Sequence[Any]) -> None:
        rows = [[getattr(value, name) for name in kind.fields] for value in values]
        super().__init__(kind, list(kind.fields.values()), rows)

    def pack(self, value: Any) -> list[int]:
        fields = fields_of(value)
        _must_fit(type(value) is self.kind.cls and list(fields) == list(self.kind.fields), value)
        return super().pack(list(fields.values()))

    def unpack(self, words: Iterator[int]) -> Any:
        values, cls = super().unpack(words), self.kind.cls
        if issubclass(cls, tuple):
            return tuple.__new__(cls, values)
        position = object.__new__(cls)
        for name, value in zip(self.kind.fields, values, strict=True):
            object.__setattr__(position, name, value)
        return position

    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        fields = builder.load(fields_in(context, builder, self.kind, value))
        super().store(context, builder, fields, words)

    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        return new_position(context, builder, self.kind, self._loaded(context, builder, words))


class _Items(Layout):
    """A list or a long tuple: its length, its items, and zeros for those that it may yet gain."""

    def __init__(self, kind: Type, values: Sequence[Any]) -> None:
        values = [value for value in values if _is_sequence(value)]
        lengths = set(map(len, values))
        fixed = len(lengths) == 1 and 0 not in lengths
        self._room = max(lengths) if fixed else 2 * max(lengths, default=0) + _SPARE_ITEMS
        self._item = layout_of(kind.dtype, [item for value in values for item in value])
        self.kind, self.words = kind, 1 + self._room * self._item.words

    def pack(self, value: Any) -> list[int]:
        _must_fit(_is_sequence(value) and len(value) <= self._room, value)
        words = [len(value), *(word for item in value for word in self._item.pack(item))]
        return words + [0] * (self.words - len(words))

    def unpack(self, words: Iterator[int]) -> Any:
        length, items = next(words), [self._item.unpack(words) for _ in range(self._room)]
        return items[:length] if kinds.is_list(self.kind) else tuple(items[:length])

    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        items = ListInstance(context, builder, self.kind, value)
        require(context, builder, cgutils.is_not_null(builder, items.meminfo))
        size = items.size
        require(context, builder, builder.icmp_signed("<=", size, WORD(self._room)))
        builder.store(size, words)
        with cgutils.for_range(builder, size) as loop:
            there = self._place(builder, words, loop.index)
            self._item.store(context, builder, items.getitem(loop.index), there)
        with builder.if_then(builder.icmp_signed("<", size, WORD(self._room))):
            spare = builder.mul(builder.sub(WORD(self._room), size), WORD(self._item.words))
            _clear(builder, self._place(builder, words, size), spare)

    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        def item(index: Value) -> Value:
            return self._item.load(context, builder, self._place(builder, words, index))

        return new_list(context, builder, self.kind, builder.load(words), item)

    def _place(self, builder: Builder, words: Value, index: Value) -> Value:
        return builder.gep(
            words, [builder.add(WORD(1), builder.mul(index, WORD(self._item.words)))]
        )


class _Cells(Layout):
    """An array's bytes."""

    def __init__(self, kind: Type, shape: tuple[int, ...]) -> None:
        self._shape, self._dtype = shape, as_dtype(kind.dtype)
        self._bytes = math.prod(shape) * self._dtype.itemsize
        self.kind, self.words = types.Array(kind.dtype, kind.ndim, "C"), self._bytes // 8 + 1
        self.words -= self._bytes % 8 == 0 and self._bytes > 0

    def pack(self, value: Any) -> list[int]:
        cells = np.asarray(value)
        _must_fit(cells.shape == self._shape and cells.dtype.kind in "biuf", value)
        kept = cells.astype(self._dtype)
        _must_fit(cells.dtype == kept.dtype or np.array_equal(cells, kept), value)
        return list(struct.unpack(f"{self.words}q", kept.tobytes().ljust(8 * self.words, b"\0")))

    def unpack(self, words: Iterator[int]) -> Any:
        cells = np.array([next(words) for _ in range(self.words)], np.int64).view(self._dtype)
        return cells[: math.prod(self._shape)].reshape(self._shape)

    def store(self, context: Context, builder: Builder, value: Value, words: Value) -> None:
        cells = context.make_array(self.kind)(context, builder, value)
        for length, wanted in zip(
            cgutils.unpack_tuple(builder, cells.shape), self._shape, strict=True
        ):
            require(context, builder, builder.icmp_signed("==", length, WORD(wanted)))
        builder.store(WORD(0), builder.gep(words, [WORD(self.words - 1)]))
        self._copy(builder, words, cells.data)

    def load(self, context: Context, builder: Builder, words: Value) -> Value:
        cells = new_array(context, builder, self.kind, [WORD(length) for length in self._shape])
        self._copy(builder, cells.data, words)
        return cells._getvalue()

    def _copy(self, builder: Builder, to: Value, source: Value) -> None:
        to, source = (builder.bitcast(end, ir.IntType(8).as_pointer()) for end in (to, source))
        cgutils.raw_memcpy(builder, to, source, WORD(self._bytes), 1)


def _is_sequence(value: object) -> bool:
    return isinstance(value, tuple | list)
