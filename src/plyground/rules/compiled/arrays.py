"""The NumPy that games use and Numba lacks, or is slow to compile. All else is left to Numba."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba.core import cgutils

from plyground.rules.compiled import kinds
from plyground.rules.compiled.callees import (
    ALL,
    Callee,
    Native,
    Routine,
    callee,
    numbas,
    routine,
    unchanged,
)
from plyground.rules.compiled.contexts import common_kind, typing_context
from plyground.rules.compiled.fitting import copied_array, new_array
from plyground.rules.compiled.kinds import (
    Builder,
    Context,
    Type,
    Value,
    is_array,
    is_number,
    is_sequence,
    types,
)
from plyground.rules.compiled.refusal import USUAL_ADVICE, UnsupportedError


def _dtype_named(kind: Type, usual: Type) -> Type:
    return usual if kind in (None, types.none) else kind.dtype


@callee(present=ALL)
def copy(cells: Type) -> Native:
    kind = types.Array(cells.dtype, cells.ndim, "C")
    return Native(kind, lambda c, b, values: copied_array(c, b, values[0], cells, kind))


@callee(present=1)
def empty(shape: Type, dtype: Type = None) -> Native:
    sides = types.UniTuple(types.int64, len(shape)) if kinds.is_short_tuple(shape) else types.int64
    if not kinds.fits(shape, sides):
        raise UnsupportedError("Give an array's shape as a tuple, such as (rows, columns).")
    kind = types.Array(_dtype_named(dtype, types.float64), getattr(sides, "count", 1), "C")

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        given = context.cast(builder, values[0], shape, sides)
        lengths = [given] if sides == types.int64 else cgutils.unpack_tuple(builder, given)
        return new_array(context, builder, kind, lengths)._getvalue()

    return Native(kind, lower)


@routine
def filled(cells: Any, value: Any) -> Any:
    for at in range(cells.size):
        cells.flat[at] = value
    return cells


def _leaf(kind: Type) -> tuple[Type, int]:
    """The type of the numbers in nested sequences, and how deep they lie."""
    if is_array(kind):
        return kind.dtype, kind.ndim
    if is_number(kind):
        return kind, 0
    items = kinds.item_kinds(kind)
    if items is None or (common := common_kind(items)) is None:
        raise UnsupportedError(f"An array cannot hold {kinds.described(kind)}. Use numbers.")
    dtype, depth = _leaf(common)
    return dtype, depth + 1


@callee(present=1)
def new_from(items: Type, dtype: Type = None) -> Any:
    """`np.array`."""
    found, depth = _leaf(items)
    element = _dtype_named(dtype, found)
    if is_array(items) and element == found:
        return copy.native(items)
    if kinds.is_short_tuple(items):
        long = kinds.LongTuple(common_kind(list(items)))
        rest = [dtype] if dtype else []
        return new_from.native(long, *rest).taking([items, *rest], [long, *rest])

    def converted(items: Any, dtype: Any = None) -> Any:
        cells = empty(items.shape, element)
        for at, value in enumerate(items.flat):
            cells.flat[at] = value
        return cells

    def row(items: Any, dtype: Any = None) -> Any:
        cells = empty(len(items), element)
        for at, value in enumerate(items):
            cells[at] = value
        return cells

    def rows(items: Any, dtype: Any = None) -> Any:
        first = new_from(items[0])
        cells = empty((len(items),) + first.shape, element)  # noqa: RUF005
        for at, part in enumerate(items):
            inner = as_array(part)
            if inner.shape != first.shape:
                raise ValueError
            for place, value in enumerate(inner.flat):
                cells.flat[at * first.size + place] = value
        return cells

    if not depth:
        raise UnsupportedError("Compiled arrays have one dimension or more. Use the number itself.")
    return converted if is_array(items) else row if depth == 1 else rows


@callee(present=ALL)
def as_array(items: Type) -> Native:
    listed = is_sequence(items) or isinstance(items, types.RangeType)
    return new_from.native(items) if listed else unchanged(items)


def elementwise(function: Callable[[Any, Any], Any], first: Type, other: Type) -> Any:
    """An operator between an array and an array, a number or a sequence."""
    if is_sequence(first) or is_sequence(other):
        return lambda first, other: function(as_array(first), as_array(other))
    return numbas(function, first, other)


def cell(cells: Type, at: Type) -> Any:
    """`cells[at]`."""
    if kinds.is_list(at):
        return lambda cells, at: cells[new_from(at)]
    if kinds.is_short_tuple(at) and len(at) == 2 and all(map(_is_listing, at)):
        return _paired
    if isinstance(at, kinds.LongTuple):
        short = types.UniTuple(at.dtype, cells.ndim)
        return cell(cells, short).taking([cells, at], [cells, short])
    if is_array(at) and at.dtype == types.boolean and at.ndim == cells.ndim:
        return _selected
    found = numbas(operator.getitem, cells, at)
    return found.giving(kinds.widened(found.result))


def _is_listing(kind: Type) -> bool:
    return is_sequence(kind) or (is_array(kind) and kind.dtype != types.boolean)


def _paired(cells: Any, at: Any) -> Any:
    rows, columns = as_array(at[0]), as_array(at[1])
    if rows.shape != columns.shape:
        raise IndexError
    chosen = empty(rows.shape, cells.dtype)
    for place in range(rows.size):
        chosen.flat[place] = cells[rows.flat[place], columns.flat[place]]
    return chosen


def _selected(cells: Any, mask: Any) -> Any:
    if cells.shape != mask.shape:
        raise IndexError
    chosen, count = empty(cells.size, cells.dtype), 0
    for value, wanted in zip(cells.flat, mask.flat):  # noqa: B905
        chosen[count] = value
        count += wanted
    return chosen[:count]


def set_cell(cells: Type, at: Type, value: Type) -> Any:
    """`cells[at] = value`, which returns `cells`."""
    if not cells.mutable:
        raise UnsupportedError("A constant of the file cannot change. Change a .copy() of it.")
    given, value = [cells, at, value], kinds.without_none(value)
    if isinstance(at, kinds.LongTuple):
        at = types.UniTuple(at.dtype, cells.ndim)
    if isinstance(value, types.Integer) and isinstance(cells.dtype, types.Integer):
        value = cells.dtype  # NumPy raises at a number that is too large.
    if is_array(at) and at.dtype == types.boolean and at.ndim == cells.ndim > 1:
        stored = _set_selected.native(cells, at, value)
    elif kinds.is_list(at) or is_sequence(value):
        stored = _set_listed.native(cells, at, value)
    else:
        stored = numbas(operator.setitem, cells, at, value)
    stored = stored.taking(given, [cells, at, value])
    return Native(cells, lambda c, b, values: (stored.lower(c, b, values), values[0])[1])


@routine
def _set_listed(cells: Any, at: Any, value: Any) -> None:
    cells[_as_index(at)] = as_array(value)


@callee()
def _as_index(at: Type) -> Any:
    return new_from.native(at) if kinds.is_list(at) else unchanged(at)


@callee()
def _set_selected(cells: Type, mask: Type, value: Type) -> Any:
    each = routine((lambda value, at: value) if is_number(value) else lambda value, at: value[at])
    enough = routine((lambda v, count: True) if is_number(value) else lambda v, n: len(v) == n)

    def store(cells: Any, mask: Any, value: Any) -> None:
        count = 0
        for at, wanted in enumerate(mask.flat):
            if wanted and cells.shape == mask.shape:
                cells.flat[at] = each(value, count)
                count += 1
        if cells.shape != mask.shape or not enough(value, count):
            raise IndexError

    return store


def _reduction(whole: Callable[[Any], Any]) -> Any:
    """A function of all cells, which also runs along an axis of a two-dimensional array."""
    of_all = routine(whole)

    def along(cells: Any, axis: int) -> Any:
        if not -2 <= axis < 2:
            raise ValueError
        lines = cells.T if axis % 2 == 0 else cells
        return new_from([of_all(lines[at]) for at in range(len(lines))])

    @callee(present=1)
    def reduce(cells: Type, axis: Type = None) -> Any:
        if not is_array(cells):
            _leaf(cells)
            if is_number(cells):
                return lambda number: of_all(new_from((number,)))
            return lambda items, axis=None: reduce(new_from(items), axis)
        if axis in (None, types.none) or cells.ndim == 1:
            return of_all.native(cells)
        if cells.ndim > 2 or axis != types.int64:
            raise UnsupportedError("One axis of a two-dimensional array compiles. Use a loop.")
        return along

    return reduce


def _sum(cells: Any) -> Any:
    total = 0
    for value in cells.flat:
        total += wide(value)
    return total


def _count(cells: Any) -> Any:
    total = 0
    for value in cells.flat:
        total += value != 0
    return total


def _max(cells: Any) -> Any:
    best = _first(cells)
    for value in cells.flat:
        best = wide(value) if value > best or value != value else best
    return best


def _min(cells: Any) -> Any:
    best = _first(cells)
    for value in cells.flat:
        best = wide(value) if value < best or value != value else best
    return best


@routine
def _first(cells: Any) -> Any:
    for value in cells.flat:
        return wide(value)
    raise ValueError


@callee()
def wide(number: Type) -> Native:
    return unchanged(number)


@callee(present=1)
def _diff(cells: Type, axis: Type = None) -> Any:
    if not is_array(cells):
        return lambda items, axis=-1: _diff(new_from(items), axis)
    if cells.ndim > 2 or cells.dtype == types.boolean:
        raise UnsupportedError("np.diff compiles for rows and tables of numbers. Use a loop.")
    return (lambda row, axis=-1: row[1:] - row[:-1]) if cells.ndim == 1 else _table_diff


def _table_diff(cells: Any, axis: int = -1) -> Any:
    down, right = 1 - axis % 2, axis % 2
    steps = empty((cells.shape[0] - down, cells.shape[1] - right), cells.dtype)
    for row in range(steps.shape[0]):
        for column in range(steps.shape[1]):
            steps[row, column] = cells[row + down, column + right] - cells[row, column]
    return steps


@callee(present=1)
def _flip(cells: Type, axis: Type = None) -> Any:
    if axis is None or not is_array(cells) or cells.ndim != 2:
        return lambda cells, axis=None: np.flip(as_array(cells))
    return lambda cells, axis: cells[:, ::-1] if axis % 2 else cells[::-1]


@routine
def _diagonal(cells: Any, offset: int = 0) -> Any:
    row, column = max(-offset, 0), max(offset, 0)
    size = max(min(cells.shape[0] - row, cells.shape[1] - column), 0)
    line = empty(size, cells.dtype)
    for at in range(size):
        line[at] = cells[row + at, column + at]
    return line


def _rot90(m: Any, k: int = 1) -> Any:
    turned = m[::1, ::1]
    for _ in range(k % 4):
        turned = turned[:, ::-1].T
    return turned


@callee(present=ALL)
def _tolist(cells: Type) -> Any:
    if cells.ndim == 1:
        return lambda row: [wide(value) for value in row]
    return lambda cells: [_tolist(row) for row in cells]


@callee(present=1)
def _astype(cells: Type, dtype: Type) -> Any:
    return new_from.native(cells, dtype)


@callee(present=1)
def _asarray(items: Type, dtype: Type = None) -> Any:
    kept = is_array(items) and _dtype_named(dtype, items.dtype) == items.dtype
    return unchanged(items) if kept else new_from.native(items, *filter(None, [dtype]))


@callee()
def _either(given: Type, usual: Type) -> Native:
    kind, at = (usual, 1) if given == types.none else (given, 0)
    return Native(kind, lambda context, builder, values: values[at])


def attribute(cells: Type, name: str) -> Any:
    """`flat` is an array here, since Numba's checks no bounds. A copy of one cannot be written."""
    if name == "flat":
        row = types.Array(cells.dtype, 1, "C", readonly=cells.layout != "C" or not cells.mutable)
        ravel = Routine(lambda cells: cells.ravel()).native(cells)
        return Native(row, ravel.lower)
    if name not in ("shape", "size", "ndim", "dtype", "T"):
        raise UnsupportedError(f"In compiled code an array has no `{name}`. {USUAL_ADVICE}.")
    kind = typing_context().resolve_getattr(cells, name)
    return Native(kind, lambda c, b, v: c.get_getattr(cells, name)(c, b, cells, v[0], name))


def left_to_numba(function: Any, given: Sequence[Type], named: dict[str, Type]) -> Any:
    """A function of NumPy's, or the name of an array's method. Lists are given as arrays."""
    names = [*(f"_{place}" for place in range(len(given))), *named]
    values = [
        f"as_array({name})" if isinstance(kind, types.List) else name
        for name, kind in zip(names, [*given, *named.values()], strict=True)
    ]
    values[len(given) :] = map("{}={}".format, named, values[len(given) :])
    called = f"{values.pop(0)}.{function}" if isinstance(function, str) else "function"
    text = f"lambda {', '.join(names)}: {called}({', '.join(values)})"
    return eval(text, {"function": function, "as_array": as_array, "__name__": __name__})


_total, _nonzero = routine(_sum), routine(_count)
_REDUCTIONS = {
    "sum": _reduction(_sum),
    "max": _reduction(_max),
    "min": _reduction(_min),
    "mean": _reduction(lambda cells: _total(cells) / cells.size),
    "any": _reduction(lambda cells: _nonzero(cells) > 0),
    "all": _reduction(lambda cells: _nonzero(cells) == cells.size),
}
METHODS: dict[str, Callee] = _REDUCTIONS | {
    "copy": copy,
    "astype": _astype,
    "tolist": _tolist,
    "diagonal": _diagonal,
    "trace": routine(lambda cells, offset=0: _total(_diagonal(cells, offset))),
    "flatten": routine(lambda cells: copy(cells).reshape(cells.size)),
}
FUNCTIONS: dict[object, Callee] = {
    **{getattr(np, name): reduction for name, reduction in _REDUCTIONS.items()},
    np.amax: _REDUCTIONS["max"],
    np.amin: _REDUCTIONS["min"],
    np.count_nonzero: _reduction(_count),
    np.array: new_from,
    np.asarray: _asarray,
    np.copy: copy,
    np.empty: empty,
    np.zeros: routine(lambda shape, dtype=None: filled(empty(shape, dtype), 0)),
    np.ones: routine(lambda shape, dtype=None: filled(empty(shape, dtype), 1)),
    np.zeros_like: routine(
        lambda a, dtype=None: filled(empty(a.shape, _either(dtype, a.dtype)), 0)
    ),
    np.diff: _diff,
    np.flip: _flip,
    np.rot90: routine(_rot90),
    np.diagonal: METHODS["diagonal"],
    np.trace: METHODS["trace"],
}
