"""Python's operators and plainest functions, where Numba's differ or lack.

expressions.py puts calls of these in place of the operators. Each answers types with code.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from numba.core import cgutils

from plyground.rules.compiled import arrays, kinds
from plyground.rules.compiled.callees import (
    ALL,
    Callee,
    Native,
    callee,
    constant,
    numbas,
    routine,
    unchanged,
)
from plyground.rules.compiled.contexts import common_kind
from plyground.rules.compiled.fitting import copied_list, push, require
from plyground.rules.compiled.kinds import (
    NAME,
    Builder,
    Context,
    LongTuple,
    Table,
    Type,
    Value,
    described,
    is_array,
    is_list,
    is_number,
    is_sequence,
    is_short_tuple,
    is_table,
    types,
)
from plyground.rules.compiled.refusal import UnsupportedError

NEVER_FILLED = (
    "Nothing shows what this empty list will hold. Add to it in the function that makes it, or "
    "write a comprehension."
)
_ONLY_COMPARED = "Compiled code can only compare strings. Use integers or tuples in their place."


def in_memory(family: type, *sequences: Type, also: Sequence[Type] = ()) -> Type:
    """The `LongTuple` or the list that can hold the items of all these."""
    items = [item for kind in sequences for item in kinds.item_kinds(kind) or ()] + list(also)
    if (common := common_kind(items)) is None:
        mixed = " and ".join(dict.fromkeys(map(described, items)))
        raise UnsupportedError(
            f"The items here are not alike: {mixed}. Give them one form, as in (-1, -1) for a "
            "pass among pairs."
        )
    return family(common)


@callee()
def same(value: Type) -> Native:
    return unchanged(value)


@callee(present=ALL)
def present(value: Type) -> Native:
    return unchanged(value)


@callee()
def second(first: Type, value: Type) -> Native:
    return Native(value, lambda context, builder, values: values[1])


@callee()
def holds(condition: Type) -> Native:
    """Raise unless it does."""

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        require(context, builder, values[0])
        return context.get_dummy_value()

    return Native(types.none, lower)


@callee(present=ALL)
def iterable(items: Type) -> Any:
    if items == kinds.EMPTY:
        raise UnsupportedError(NEVER_FILLED)
    if is_table(items):
        return lambda table: table.table_keys
    if is_short_tuple(items) and not (isinstance(items, types.UniTuple) and len(items) <= 8):
        return unchanged(items).giving(in_memory(LongTuple, items))
    if items == NAME:
        raise UnsupportedError(_ONLY_COMPARED)
    return unchanged(items)


@callee(present=ALL)
def list_of(items: Type) -> Any:
    """A new list."""
    if items == kinds.EMPTY:
        return unchanged(items)
    if is_list(items):
        return Native(items, lambda c, builder, v: copied_list(c, builder, v[0], items, items))
    if is_sequence(items):
        return unchanged(items).giving(in_memory(types.List, items))
    return _gathered


def _gathered(items: Any) -> Any:
    gathered = ()
    for each in iterable(items):
        gathered = appended(gathered, each)
    return gathered


@callee(present=1)
def appended(items: Type, value: Type) -> Native:
    """A list with one more item. It is a new one only if it has to hold a wider type."""
    if not is_sequence(items):
        raise UnsupportedError(f"Only a list can grow, and this is {described(items)}. Use a list.")
    family = kinds.Distinct if isinstance(items, kinds.Distinct) else types.List
    kind = in_memory(family, items, also=[value])

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        push(context, builder, kind, *values)
        return values[0]

    return Native(kind, lower).taking([items, value], [kind, kind.dtype])


@callee(present=ALL)
def tuple_of(items: Type) -> Any:
    if isinstance(items, LongTuple) or (is_short_tuple(items) and len(items) <= kinds.SHORT):
        return unchanged(items)
    if kinds.item_kinds(items) is None:
        return lambda items: tuple_of(list_of(items))
    return unchanged(items).giving(in_memory(LongTuple, items))


@callee(present=ALL)
def length(items: Type) -> Any:
    return (lambda table: len(table.table_keys)) if is_table(items) else numbas(len, items)


@callee()
def truth(value: Type) -> Any:
    if isinstance(value, types.Optional):
        return lambda value: value is not None and truth(present(value))
    if value == types.boolean:
        return unchanged(value)
    if value == types.none or isinstance(value, kinds.Position):
        return constant(value != types.none)
    if value == NAME:
        return Native(types.boolean, lambda c, b, values: cgutils.is_not_null(b, values[0]))
    return numbas(bool, value) if is_number(value) or is_array(value) else lambda v: length(v) > 0


@callee()
def equal(first: Type, other: Type) -> Any:
    pair = first, other
    if isinstance(first, types.Optional):
        return _optional_equal
    if isinstance(other, types.Optional):
        return lambda first, other: equal(other, first)
    if any(map(is_array, pair)):
        return arrays.elementwise(operator.eq, *pair)
    if first == other == NAME:
        return Native(types.boolean, lambda c, builder, values: builder.icmp_signed("==", *values))
    if types.none in pair or NAME in pair or is_sequence(first) != is_sequence(other):
        return constant(first == other)
    if not is_sequence(first):
        return numbas(operator.eq, *pair)
    if all(isinstance(kind, kinds.Distinct) for kind in pair):
        return _equal_sets
    if kinds.EMPTY in pair:
        return lambda first, other: len(first) == len(other)
    if isinstance(first, kinds.Distinct) or isinstance(other, kinds.Distinct):
        return constant(False)
    if is_list(first) != is_list(other):
        return constant(False)
    if not all(map(is_short_tuple, pair)):
        return _equal_items
    if len(first) != len(other) or not len(first):
        return constant(len(first) == len(other))
    if all(map(is_number, [*first, *other])):
        return numbas(operator.eq, *pair)
    return lambda first, other: equal(first[0], other[0]) and equal(first[1:], other[1:])


def _optional_equal(first: Any, other: Any) -> Any:
    return other is None if first is None else equal(present(first), other)


def _equal_sets(first: Any, other: Any) -> bool:
    for each in first:
        if not contains(other, each):
            return False
    return len(first) == len(other)


def _equal_items(first: Any, other: Any) -> bool:
    if len(first) != len(other):
        return False
    for one, another in zip(iterable(first), iterable(other)):  # noqa: B905, SIM110
        if not equal(one, another):
            return False
    return True


@callee()
def unequal(first: Type, other: Type) -> Any:
    if is_array(first) or is_array(other):
        return arrays.elementwise(operator.ne, first, other)
    same = equal.native(first, other)
    return Native(same.result, lambda c, builder, v: builder.not_(same.lower(c, builder, v)))


@callee(present=1)
def contains(items: Type, wanted: Type) -> Any:
    if items == kinds.EMPTY:
        return constant(False)
    if isinstance(items, types.RangeType):
        return numbas(operator.contains, items, wanted)
    if is_array(items):
        return lambda items, wanted: count(items.flat, wanted) > 0
    return lambda items, wanted: place_of(items, wanted) >= 0


@routine
def place_of(items: Any, wanted: Any) -> int:
    for place, each in enumerate(iterable(items)):
        if equal(each, wanted):
            return place
    return -1


@routine
def index(items: Any, wanted: Any) -> Any:
    place = place_of(items, wanted)
    holds(place >= 0)
    return place


@routine
def count(items: Any, wanted: Any) -> Any:
    total = 0
    for each in iterable(items):
        total += equal(each, wanted)
    return total


@callee(present=ALL)
def add(first: Type, other: Type) -> Any:
    pair = first, other
    if any(map(is_array, pair)):
        return arrays.elementwise(operator.add, *pair)
    if NAME in pair:
        raise UnsupportedError(_ONLY_COMPARED)
    if first == other == types.int64:
        return _checked("sadd")
    if not all(map(is_sequence, pair)):
        return numbas(operator.add, *pair)
    if all(map(is_short_tuple, pair)) and len(first) + len(other) <= kinds.SHORT:
        return numbas(operator.add, *pair)
    joined = in_memory(types.List if any(map(is_list, pair)) else LongTuple, *pair)
    return numbas(operator.add, joined, joined).taking(pair, [joined, joined])


@callee(present=ALL)
def multiply(first: Type, other: Type) -> Any:
    if is_array(first) or is_array(other):
        return arrays.elementwise(operator.mul, first, other)
    if first == other == types.int64:
        return _checked("smul")
    if is_sequence(other) and is_number(first):
        return lambda times, items: multiply(items, times)
    if is_short_tuple(first):
        long = in_memory(LongTuple, first)
        return multiply.native(long, other).taking([first, other], [long, other])
    if is_sequence(first) and other == types.boolean:
        return lambda items, flag: multiply(items, int(flag))
    return numbas(operator.mul, first, other)


@callee(present=ALL)
def subtract(first: Type, other: Type) -> Any:
    return (
        _checked("ssub") if first == other == types.int64 else _general(operator.sub, first, other)
    )


def _checked(instruction: str) -> Native:
    """Python's integers never wrap around, so these raise instead."""

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        both = getattr(builder, f"{instruction}_with_overflow")(*values)
        result, overflowed = cgutils.unpack_tuple(builder, both, 2)
        require(context, builder, builder.not_(overflowed))
        return result

    return Native(types.int64, lower)


@functools.cache
def general(function: Callable[..., Any]) -> Any:
    """An operator or a function that Numba treats as Python does."""
    return Callee(functools.partial(_general, function), present=ALL)


def _general(function: Callable[..., Any], *given: Type) -> Any:
    if NAME in given:
        raise UnsupportedError(_ONLY_COMPARED)
    if any(isinstance(kind, kinds.Distinct) for kind in given):
        raise UnsupportedError("Compiled sets have no operators. Use a comprehension with `in`.")
    if len(given) == 2 and any(map(is_array, given)):
        return arrays.elementwise(function, *given)
    return numbas(function, *given)


def _choice(sign: str, either: Callable[[Any, Any], Any]) -> Any:
    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        return builder.select(builder.icmp_signed(sign, *values), *values)

    def choose(first: Type, other: Type) -> Any:
        return Native(first, lower) if first == other == types.int64 else either

    return Callee(choose, present=ALL)


smaller = _choice("<", lambda first, other: other if other < first else first)
larger = _choice(">", lambda first, other: other if other > first else first)


@callee(present=ALL)
def power(base: Type, exponent: Type) -> Any:
    if base == exponent == types.int64:
        return _whole_power
    return numbas(operator.pow, base, exponent)


def _whole_power(base: int, exponent: int) -> Any:
    holds(exponent >= 0 and abs(float(base) ** exponent) < 2.0**63)
    return base**exponent


@callee(present=ALL)
def shift_left(bits: Type, places: Type) -> Any:
    if bits == places == types.int64:
        return lambda bits, places: second(holds(0 <= places < 64), bits << places)
    return numbas(operator.lshift, bits, places)


@callee(present=ALL)
def shift_right(bits: Type, places: Type) -> Any:
    if bits == places == types.int64:
        return lambda bits, places: second(holds(places >= 0), bits >> smaller(places, 63))
    return numbas(operator.rshift, bits, places)


@callee(present=ALL, literal=True)
def item(items: Type, at: Type) -> Any:
    if is_table(items):
        return _looked_up if types.unliteral(at) == types.int64 else _searched_for
    if is_array(items):
        return arrays.cell(items, types.unliteral(at))
    if items in (NAME, kinds.EMPTY):
        raise UnsupportedError(_ONLY_COMPARED if items == NAME else NEVER_FILLED)
    if types.unliteral(at) == types.boolean:
        return item.native(items, types.int64).taking([items, at], [items, types.int64])
    if is_short_tuple(items) and isinstance(at, types.Literal):
        return _fixed_part(items, at.literal_value)
    quick = isinstance(items, types.UniTuple) and isinstance(at, types.Integer)
    if (is_short_tuple(items) and not quick) or isinstance(items, types.RangeType):
        long = in_memory(LongTuple, items)
        return item.native(long, at).taking([items, at], [long, at])
    found = numbas(operator.getitem, items, at)
    return found.giving(kinds.widened(found.result))


@functools.cache
def fixed_slice(*bounds: int | None) -> Any:
    """`items[at]` for a constant slice, which keeps a short tuple short."""

    def choose(items: Type, at: Type) -> Any:
        return (
            _fixed_part(items, slice(*bounds)) if is_short_tuple(items) else item.native(items, at)
        )

    return Callee(choose, present=1)


def _fixed_part(items: Type, at: int | slice) -> Native:
    if isinstance(at, int):
        if not -len(items) <= at < len(items):
            raise UnsupportedError(f"The tuple has {len(items)} items. Use an index among them.")
        return Native(items[at], lambda c, builder, v: builder.extract_value(v[0], at % len(items)))
    kind, places = types.BaseTuple.from_types(list(items)[at]), range(len(items))[at]
    return Native(
        kind, lambda c, b, v: c.make_tuple(b, kind, [b.extract_value(v[0], p) for p in places])
    )


def _searched_for(table: Table, key: Any) -> Any:
    return table.table_values[index(table.table_keys, key)]


def _looked_up(table: Table, key: int) -> Any:
    keys = table.table_keys
    in_order = 0 <= key < len(keys) and equal(keys[key], key)
    return table.table_values[key if in_order else index(keys, key)]


FUNCTIONS: dict[object, Callee] = {
    len: length,
    bool: truth,
    pow: power,
    list: list_of,
    tuple: tuple_of,
    **{each: general(each) for each in (abs, divmod, float, int, range, round, slice)},
}
