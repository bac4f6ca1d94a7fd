"""NumPy's functions that join, shift, sort and multiply rows and tables, as plain loops."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from plyground.rules.compiled import kinds
from plyground.rules.compiled.arrays import as_array, copy, empty, filled, new_from, wide
from plyground.rules.compiled.callees import ALL, Callee, callee, routine
from plyground.rules.compiled.kinds import Type, is_array, is_number, types
from plyground.rules.compiled.refusal import UnsupportedError


def _dimensions(name: str, cells: Type) -> int:
    kind = as_array.native(cells).result
    if not is_array(kind) or kind.ndim > 2:
        raise UnsupportedError(f"np.{name} compiles for rows and tables. Use a loop.")
    return int(kind.ndim)


def _given(kind: Type) -> bool:
    return kind not in (None, types.none)


@routine
def _inner(row: Any, other: Any) -> Any:
    if len(row) != len(other):
        raise ValueError
    total = 0
    for at in range(len(row)):
        total += wide(row[at]) * wide(other[at])
    return total


@callee(present=ALL)
def dot(first: Type, other: Type) -> Any:
    if not (is_array(first) and is_array(other)):
        _dimensions("dot", first), _dimensions("dot", other)
        return lambda first, other: dot(as_array(first), as_array(other))
    if _dimensions("dot", first) == 2:
        return lambda table, other: new_from([dot(table[at], other) for at in range(len(table))])
    if _dimensions("dot", other) == 2:
        return lambda row, table: dot(table.T, row)
    return _inner.native(first, other)


@callee(present=1)
def _clip(cells: Type, min: Type = None, max: Type = None) -> Any:
    if not _given(max):
        return lambda cells, min, max=None: np.maximum(as_array(cells), min)
    if not _given(min):
        return lambda cells, min=None, max=None: np.minimum(as_array(cells), max)
    return lambda cells, min, max: np.minimum(np.maximum(as_array(cells), min), max)


@routine
def _rolled(cells: Any, shift: int) -> Any:
    """Along the first axis."""
    moved = copy(cells)
    for at in range(len(cells)):
        moved[(at + shift) % len(cells)] = cells[at]
    return moved


@callee(present=2)
def _roll(a: Type, shift: Type, axis: Type = None) -> Any:
    if _dimensions("roll", a) == 1:
        return lambda a, shift, axis=None: _rolled(as_array(a), shift)
    if not _given(axis):
        return lambda a, shift, axis=None: _rolled(a.ravel(), shift).reshape(a.shape)
    return lambda a, shift, axis: copy(_rolled(a.T, shift).T) if axis % 2 else _rolled(a, shift)


@routine
def _sort_row(row: Any) -> None:
    """Shell's way, which is short and quick to compile."""
    gap = len(row)
    while gap > 1:
        gap = gap // 3 + 1
        for at in range(gap, len(row)):
            value, place = row[at], at
            while place >= gap and row[place - gap] > value:
                row[place], place = row[place - gap], place - gap
            row[place] = value


@callee(present=1)
def _sort(a: Type, axis: Type = None) -> Any:
    def whole(a: Any, axis: Any = None) -> Any:
        row = new_from(a).ravel()
        _sort_row(row)
        return row

    def along(a: Any, axis: int = -1) -> Any:
        table = new_from(a)
        for at in range(table.shape[1 - axis % 2]):
            _sort_row(table[at, ::1] if axis % 2 else table[::1, at])
        return table

    return whole if _dimensions("sort", a) == 1 or axis == types.none else along


@callee(present=2)
def _pad(array: Type, pad_width: Type, constant_values: Type = None) -> Any:
    if not (is_array(array) and _dimensions("pad", array) == 2 and is_number(pad_width)):
        raise UnsupportedError("np.pad compiles for a table and one width. Use a loop.")

    def padded(array: Any, pad_width: int, constant_values: Any = 0) -> Any:
        rows, columns = array.shape
        table = empty((rows + 2 * pad_width, columns + 2 * pad_width), array.dtype)
        filled(table, constant_values)
        for row in range(rows):
            for column in range(columns):
                table[row + pad_width, column + pad_width] = array[row, column]
        return table

    return padded


@callee(present=1)
def _concatenate(parts: Type, axis: Type = None) -> Any:
    items: Sequence[Type] = kinds.item_kinds(parts) or ()
    if not items or _given(axis) or any(_dimensions("concatenate", each) > 1 for each in items):
        return lambda parts, axis=0: np.concatenate(parts, axis)
    if kinds.is_short_tuple(parts) and len(parts) > 1:
        return lambda parts: _joined(as_array(parts[0]), _concatenate(parts[1:]))
    return lambda parts: new_from([wide(value) for part in parts for value in part])


@routine
def _joined(row: Any, other: Any) -> Any:
    return new_from(
        [row[at] if at < len(row) else other[at - len(row)] for at in range(len(row) + len(other))]
    )


@callee(present=ALL)
def _unravel_index(index: Type, shape: Type) -> Any:
    if not (is_number(index) and kinds.is_short_tuple(shape) and len(shape) == 2):
        raise UnsupportedError("Write divmod(index, columns) for np.unravel_index.")

    def place(index: int, shape: Any) -> Any:
        if not 0 <= index < shape[0] * shape[1]:
            raise ValueError
        return divmod(index, shape[1])

    return place


@callee(present=ALL)
def _ndindex(rows: Type, columns: Type = None) -> Any:
    if columns is not None:
        return lambda rows, columns: [(r, c) for r in range(rows) for c in range(columns)]
    if not (kinds.is_short_tuple(rows) and len(rows) == 2):
        raise UnsupportedError("np.ndindex compiles for two dimensions. Use loops over range.")
    return lambda shape: _ndindex(shape[0], shape[1])


@callee(present=ALL)
def _ndenumerate(cells: Type) -> Any:
    if _dimensions("ndenumerate", cells) == 1:
        return lambda row: [((at,), wide(row[at])) for at in range(len(row))]
    return lambda table: [(at, wide(table[at])) for at in _ndindex(table.shape)]


def _guarded(function: Any) -> Any:
    """A function of each cell, with NumPy's `where` and `out`."""

    def within(x: Any, out: Any, where: Any) -> Any:
        if not x.shape == out.shape == where.shape:
            raise ValueError
        for at in np.ndindex(x.shape):
            if where[at]:
                out[at] = function(x[at])
        return out

    @callee(present=1)
    def choose(x: Type, out: Type = None, where: Type = None) -> Any:
        if out is None and where is None:
            return lambda x: function(as_array(x))
        if out is None or where is None:
            raise UnsupportedError("Give both out= and where=, or write np.where(...).")
        return within

    return choose


METHODS: dict[str, Callee] = {"dot": dot, "clip": _clip}
FUNCTIONS: dict[object, Callee] = {
    np.dot: dot,
    np.matmul: dot,
    operator.matmul: dot,
    np.clip: _clip,
    np.roll: _roll,
    np.sort: _sort,
    np.pad: _pad,
    np.concatenate: _concatenate,
    np.stack: routine(lambda arrays: new_from(arrays)),
    np.unravel_index: _unravel_index,
    np.ndindex: _ndindex,
    np.ndenumerate: _ndenumerate,
    **{each: _guarded(each) for each in (np.log, np.log2)},
}
