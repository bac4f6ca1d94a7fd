"""Changing lists, and the methods of lists, sets, dicts and numbers."""

import functools
from collections.abc import Sequence
from typing import Any

from plyground.rules.compiled import arrays, kinds
from plyground.rules.compiled.callees import ALL, Callee, Native, callee, routine, unchanged
from plyground.rules.compiled.fitting import require_changeable
from plyground.rules.compiled.kinds import (
    Builder,
    Context,
    Table,
    Type,
    Value,
    described,
    is_array,
    is_list,
    is_short_tuple,
    types,
)
from plyground.rules.compiled.operations import (
    NEVER_FILLED,
    add,
    appended,
    contains,
    count,
    in_memory,
    index,
    item,
    iterable,
    list_of,
    place_of,
    same,
    second,
    tuple_of,
)
from plyground.rules.compiled.refusal import UnsupportedError


@routine
def table_of(pairs: Any) -> Any:
    keys, values = (), ()
    for key, value in iterable(pairs):
        if contains(keys, key):
            set_item(values, index(keys, key), value)
        else:
            keys, values = appended(keys, key), appended(values, value)
    return Table(keys, values)


@callee(present=1)
def added(items: Type, value: Type) -> Any:
    """A set with one more item."""
    kind = in_memory(kinds.Distinct, items, also=[value])
    return _added.native(kind, value).taking([items, value], [kind, value])


@routine
def _added(items: Any, value: Any) -> Any:
    return items if contains(items, value) else appended(items, value)


@routine
def set_of(items: Any) -> Any:
    found = ()
    for each in iterable(items):
        found = added(found, each)
    return found


@routine
def extended(items: Any, more: Any) -> Any:
    """As `appended`."""
    for each in list_of(more):
        items = appended(items, each)
    return items


@callee()
def kept(value: Type) -> Any:
    """What a function returns. An iterator lives on the stack, so it becomes a list."""
    return list_of.native(value) if isinstance(value, types.IteratorType) else unchanged(value)


@functools.cache
def in_place(operation: Any) -> Any:
    """`first += other` and the like, which change a list or an array."""

    def choose(first: Type, other: Type) -> Any:
        if is_list(first) and operation is add:
            return extended.native(first, other)
        if is_array(first) or is_list(first):
            return lambda first, other: set_item(first, slice(None, None), operation(first, other))
        return operation.native(first, other)

    return Callee(choose, present=ALL)


@callee(present=2)
def set_item(items: Type, at: Type, value: Type) -> Any:
    """Returns the list or the array."""
    if is_array(items):
        return arrays.set_cell(items, at, value)
    _check_changeable(items)
    if not isinstance(at, types.SliceType):
        _check_room(items, value)
        wanted = [items, types.int64, items.dtype]
        return _set_in_list.native(*wanted).taking([items, at, value], wanted)
    for each in kinds.item_kinds(value) or [types.slice2_type]:
        _check_room(items, each)
    return _set_in_list.native(items, at, items).taking([items, at, value], [items, at, items])


@routine
def _set_in_list(items: Any, at: Any, value: Any) -> Any:
    _changeable(items)[at] = value
    return items


@callee(present=2)
def set_own_item(items: Type, at: Type, value: Type) -> Any:
    """For a list that nothing else refers to. One of integers becomes one of floats if it must."""
    if not is_list(items) or isinstance(at, types.SliceType):
        return set_item.native(items, at, value)
    wide = in_memory(types.List, items, also=[value])
    return set_item.native(wide, at, value).taking([items, at, value], [wide, at, value])


def _check_changeable(items: Type) -> None:
    if items == kinds.EMPTY:
        raise UnsupportedError(NEVER_FILLED)
    if not (is_list(items) or isinstance(items, kinds.Distinct)):
        raise UnsupportedError(
            f"Compiled code changes lists and arrays, and this is {described(items)}. Use a list."
        )


def _check_room(items: Type, value: Type) -> None:
    narrow = isinstance(value, types.Float) and kinds.without_none(items.dtype) != value
    if narrow or not kinds.fits(value, items.dtype):
        raise UnsupportedError(
            f"Each item of this list is {described(items.dtype)}, and this is {described(value)}. "
            "Start the list with items of the same type, such as 0.0 for floats."
        )


@callee(present=ALL)
def _changeable(items: Type) -> Native:
    """A list, which raises if it is a constant."""
    _check_changeable(items)

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        require_changeable(context, builder, items, values[0])
        return values[0]

    return Native(items, lower)


@callee(present=1)
def _as_item(items: Type, value: Type) -> Native:
    _check_changeable(items)
    _check_room(items, value)
    given: Native = second.native(items, value)
    return given.giving(items.dtype)


@routine
def _extend(items: Any, more: Any) -> None:
    for each in list_of(more):
        appended(items, _as_item(items, each))


@routine
def ordered(items: Any, keys: Any, reverse: Any) -> Any:
    """Sorted by insertion, which keeps equal items in order and is quick to compile."""
    order = list_of(range(len(items)))
    for last in range(1, len(order)):
        at = last
        while at and _before(keys[last], keys[order[at - 1]], reverse):
            order[at] = order[at - 1]
            at -= 1
        order[at] = last
    return [items[place] for place in order]


@routine
def extreme(items: Any, keys: Any, most: Any) -> Any:
    best = 0
    for place in range(1, len(items)):
        if _before(keys[place], keys[best], most):
            best = place
    return items[best]


@routine
def _before(first: Any, other: Any, reverse: Any) -> Any:
    return other < first if reverse else first < other


@routine
def transposed(rows: Any) -> Any:
    """`zip(*rows)`."""
    rows = list_of(rows)
    width = len(rows[0]) if len(rows) else 0
    for row in rows:
        width = min(width, len(row))
    return [_column(rows, place) for place in range(width)]


@routine
def _column(rows: Any, place: Any) -> Any:
    return tuple_of([item(row, place) for row in rows])


@callee(present=ALL)
def shallow_copy(value: Type) -> Any:
    if is_array(value):
        return arrays.copy.native(value)
    return list_of.native(value) if is_list(value) else unchanged(value)


@callee(present=ALL)
def deep_copy(value: Type) -> Any:
    if isinstance(value, types.List) and _is_mutable(value.dtype):
        copies = routine(lambda items: [deep_copy(each) for each in items]).native(value)
        return copies.giving(type(value)(copies.result.dtype))
    if is_short_tuple(value) and _is_mutable(value):
        return lambda items: deep_copy(tuple_of(list_of(items)))
    return shallow_copy.native(value)


def _is_mutable(kind: Type) -> bool:
    return is_list(kind) or is_array(kind) or any(map(_is_mutable, kinds.item_kinds(kind) or ()))


def _get(table: Table, key: Any, default: Any = None) -> Any:
    place = place_of(table.table_keys, key)
    return table.table_values[place] if place >= 0 else default


def _bit_count(bits: int) -> int:
    bits, total = abs(bits), 0
    while bits:
        bits, total = bits & bits - 1, total + 1
    return total


def _bit_length(bits: int) -> int:
    bits, total = abs(bits), 0
    while bits:
        bits, total = bits >> 1, total + 1
    return total


LIST_METHODS: dict[str, Callee] = {
    "append": routine(lambda items, value: second(appended(items, _as_item(items, value)), None)),
    "insert": routine(lambda items, at, v: _changeable(items).insert(at, _as_item(items, v))),
    "extend": _extend,
    "pop": routine(lambda items, at=-1: _changeable(items).pop(at)),
    "remove": routine(lambda items, v: second(_changeable(items).pop(index(items, v)), None)),
    "reverse": routine(lambda items: _changeable(items).reverse()),
    "clear": routine(lambda items: _changeable(items).clear()),
    "copy": shallow_copy,
    "count": count,
    "index": index,
}
TABLE_METHODS: dict[str, Callee] = {
    "get": routine(_get),
    "keys": routine(lambda table: tuple_of(table.table_keys)),
    "values": routine(lambda table: tuple_of(table.table_values)),
    "items": routine(lambda table: list_of(zip(table.table_keys, table.table_values))),  # noqa: B905
}
NUMBER_METHODS: dict[str, Callee] = {
    "bit_count": routine(_bit_count),
    "bit_length": routine(_bit_length),
    "item": same,
}
SET_METHODS: dict[str, Callee] = {
    "add": routine(lambda items, value: second(_added(items, _as_item(items, value)), None)),
    "remove": LIST_METHODS["remove"],
    "pop": LIST_METHODS["pop"],
}
FUNCTIONS: dict[object, Callee] = {set: set_of, frozenset: set_of, dict: table_of}
