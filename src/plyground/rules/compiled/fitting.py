"""Machine code that turns a value of one type into one of another, and raises if it would lose."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.np import arrayobj

from plyground.rules.compiled.kinds import (
    WORD,
    Builder,
    Context,
    Type,
    Value,
    is_array,
    is_number,
    is_sequence,
    is_short_tuple,
    types,
)

_FIRST_ROOM = 16  # Of a list that starts empty.


def require(context: Context, builder: Builder, condition: Value) -> None:
    """Raise unless `condition`. It needs no message, since Python is asked for the reason."""
    with builder.if_then(builder.not_(condition), likely=False):
        context.call_conv.return_user_exc(builder, ValueError)


def fit(context: Context, builder: Builder, value: Value, source: Type, target: Type) -> Value:
    """For types that `kinds.fits` allows. A list or an array of another type is copied."""
    if source == target:
        return value
    if isinstance(source, types.Literal):
        plain = types.unliteral(source)
        return fit(context, builder, context.cast(builder, value, source, plain), plain, target)
    if isinstance(target, types.Optional):
        return _to_optional(context, builder, value, source, target)
    if source == types.none:
        require(context, builder, cgutils.false_bit)
        return context.get_constant_null(target)
    if isinstance(source, types.Optional):
        present = context.cast(builder, value, source, source.type)
        return fit(context, builder, present, source.type, target)
    if is_array(target):
        return copied_array(context, builder, value, source, target)
    if is_sequence(target):
        return _to_sequence(context, builder, value, source, target)
    result = context.cast(builder, value, source, target)
    if is_number(target) and not isinstance(target, types.Float):
        result = _checked_number(context, builder, value, source, result, target)
    return result


def new_list(
    context: Context, builder: Builder, kind: Type, size: Value, item: Callable[[Value], Value]
) -> Value:
    made = ListInstance.allocate(context, builder, kind, size)
    made.size = size
    with cgutils.for_range(builder, size) as loop:
        made.inititem(loop.index, item(loop.index))
    return made.value


def copied_list(
    context: Context, builder: Builder, value: Value, source: Type, target: Type
) -> Value:
    old = ListInstance(context, builder, source, value)

    def item(index: Value) -> Value:
        return fit(context, builder, old.getitem(index), source.dtype, target.dtype)

    return new_list(context, builder, target, old.size, item)


def require_changeable(context: Context, builder: Builder, kind: Type, items: Value) -> None:
    """Raise at a list that is a constant of the file."""
    header = context.make_helper(builder, kind, items).meminfo
    references = builder.load(builder.bitcast(header, WORD.as_pointer()))
    require(context, builder, cgutils.is_not_null(builder, references))


def push(context: Context, builder: Builder, kind: Type, items: Value, value: Value) -> None:
    """Append to a list. Numba's own way grows it by so little that most of the time is copying."""
    require_changeable(context, builder, kind, items)
    made = ListInstance(context, builder, kind, items)
    size = made.size
    with builder.if_then(builder.icmp_signed(">=", size, made._payload.allocated), likely=False):
        made.resize(builder.add(builder.shl(size, WORD(1)), WORD(2)))
    made.inititem(size, value)
    made.size = builder.add(size, WORD(1))


def new_array(context: Context, builder: Builder, kind: Type, shape: Sequence[Value]) -> Value:
    """Numba's structure for an array whose cells are yet to be written."""
    for length in shape:
        require(context, builder, builder.icmp_signed(">=", length, WORD(0)))
    cell = context.get_data_type(kind.dtype)
    size = item_size = WORD(context.get_abi_sizeof(cell))
    strides: list[Value] = []
    for length in reversed(shape):
        strides.insert(0, size)
        size, overflowed = cgutils.unpack_tuple(
            builder, builder.smul_with_overflow(size, length), 2
        )
        require(context, builder, builder.not_(overflowed))
    data = builder.bitcast(context.nrt.allocate(builder, size), cell.as_pointer())
    array = context.make_array(kind)(context, builder)
    return arrayobj.populate_array(array, data, list(shape), strides, item_size, meminfo=None)


def new_position(context: Context, builder: Builder, kind: Type, values: Sequence[Value]) -> Value:
    """Without `values`, all its fields are zeros."""
    form = _form_of(context, kind)
    position = context.nrt.allocate(builder, WORD(context.get_abi_sizeof(form)))
    fields = form(None)
    for place, value in enumerate(values):
        fields = builder.insert_value(fields, value, place)
    builder.store(fields, fields_in(context, builder, kind, position))
    return position


def fields_in(context: Context, builder: Builder, kind: Type, position: Value) -> Value:
    return builder.bitcast(position, _form_of(context, kind).as_pointer())


def _form_of(context: Context, kind: Type) -> Any:
    return ir.LiteralStructType([context.get_value_type(each) for each in kind.fields.values()])


def copied_array(
    context: Context, builder: Builder, value: Value, source: Type, target: Type
) -> Value:
    old = context.make_array(source)(context, builder, value)
    shape = cgutils.unpack_tuple(builder, old.shape, source.ndim)
    new = new_array(context, builder, target, shape)
    if source.layout == target.layout == "C" and source.dtype == target.dtype:
        cgutils.raw_memcpy(builder, new.data, old.data, new.nitems, new.itemsize)
        return new._getvalue()
    with cgutils.loop_nest(builder, shape, WORD) as indexes:
        there = cgutils.get_item_pointer(context, builder, source, old, indexes)
        cell = arrayobj.load_item(context, builder, source, there)
        cell = fit(context, builder, cell, source.dtype, target.dtype)
        here = cgutils.get_item_pointer(context, builder, target, new, indexes)
        arrayobj.store_item(context, builder, target, cell, here)
    return new._getvalue()


def _checked_number(
    context: Context, builder: Builder, value: Value, source: Type, result: Value, target: Type
) -> Value:
    if isinstance(source, types.Float):  # LLVM leaves the cast of a huge float undefined.
        small = builder.fcmp_ordered("<", builder.fmul(value, value), value.type(2.0**126))
        require(context, builder, small)
    back = context.cast(builder, result, target, source)
    same = builder.fcmp_ordered if isinstance(source, types.Float) else builder.icmp_signed
    require(context, builder, same("==", back, value))
    return result


def _to_optional(
    context: Context, builder: Builder, value: Value, source: Type, target: Type
) -> Value:
    nothing = context.make_optional_none(builder, target.type)
    if source == types.none:
        return nothing
    if not isinstance(source, types.Optional):
        inner = fit(context, builder, value, source, target.type)
        return context.make_optional_value(builder, target.type, inner)
    given, slot = context.make_helper(builder, source, value), _slot(builder, nothing)
    with builder.if_then(cgutils.as_bool_bit(builder, given.valid)):
        builder.store(_to_optional(context, builder, given.data, source.type, target), slot)
    return builder.load(slot)


def _slot(builder: Builder, value: Value) -> Value:
    return cgutils.alloca_once_value(builder, value)


def _to_sequence(
    context: Context, builder: Builder, value: Value, source: Type, target: Type
) -> Value:
    if is_short_tuple(source):
        parts = cgutils.unpack_tuple(builder, value, len(source))
        return _from_parts(context, builder, parts, list(source), target)
    if not isinstance(source, types.List):
        listed = types.List(source.dtype)
        value = context.compile_internal(builder, _listed, listed(source), [value])
        return fit(context, builder, value, listed, target)
    if isinstance(target, types.List):
        return copied_list(context, builder, value, source, target)
    old = ListInstance(context, builder, source, value)
    require(context, builder, builder.icmp_signed("==", old.size, WORD(len(target))))
    parts = [old.getitem(WORD(place)) for place in range(len(target))]
    return _from_parts(context, builder, parts, [source.dtype] * len(target), target)


def _from_parts(
    context: Context, builder: Builder, parts: list[Value], kinds: list[Type], target: Type
) -> Value:
    wanted = list(target) if is_short_tuple(target) else [target.dtype] * len(parts)
    parts = [fit(context, builder, *each) for each in zip(parts, kinds, wanted, strict=True)]
    if is_short_tuple(target):
        return context.make_tuple(builder, target, parts)
    made = ListInstance.allocate(context, builder, target, len(parts) or _FIRST_ROOM)
    made.size = WORD(len(parts))
    for place, part in enumerate(parts):
        made.inititem(WORD(place), part)
    return made.value


def _listed(items: Value) -> Value:
    return [item for item in items]  # noqa: C416  (Numba's `list` is slower to compile.)
