"""Any compiled value as the numbers that a learner sees, in the environments' order."""

import enum
from collections.abc import Callable, Sequence

from llvmlite import ir
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.np import arrayobj

from plyground.rules.compiled import kinds
from plyground.rules.compiled.callees import Native, callee, constant
from plyground.rules.compiled.fitting import fields_in
from plyground.rules.compiled.kinds import WORD, Builder, Context, Type, Value, types
from plyground.rules.compiled.operations import item
from plyground.rules.compiled.refusal import UnsupportedError


@callee()
def flatten(value: Type, out: Type, room: Type) -> Native:
    """Write the first `room` numbers to the float32 at an address. Returns how many there are."""
    _check(value)

    def lower(context: Context, builder: Builder, values: Sequence[Value]) -> Value:
        floats = builder.inttoptr(values[1], ir.FloatType().as_pointer())
        count = cgutils.alloca_once_value(builder, WORD(0))

        def write(number: Value) -> None:
            place = builder.load(count)
            with builder.if_then(builder.icmp_signed("<", place, values[2]), likely=True):
                builder.store(number, builder.gep(floats, [place]))
            builder.store(builder.add(place, WORD(1)), count)

        _each_number(context, builder, value, values[0], write)
        return builder.load(count)

    return Native(types.int64, lower)


def _check(kind: Type) -> None:
    kind = kinds.without_none(kind)
    simple = kinds.is_number(kind) or kinds.is_array(kind) or kind in (types.none, kinds.NAME)
    ordered = kinds.is_sequence(kind) and not isinstance(kind, kinds.Distinct)
    if not (simple or ordered or isinstance(kind, kinds.Position)):
        raise UnsupportedError(f"It gives {kinds.described(kind)}. Give an array or a list.")
    for part in kinds.item_kinds(kind) or ():
        _check(part)


def _each_number(
    context: Context, builder: Builder, kind: Type, value: Value, write: Callable[[Value], None]
) -> None:
    def inside(kind: Type, value: Value) -> None:
        _each_number(context, builder, kind, value, write)

    if kind == types.none:
        write(ir.FloatType()(0))
    elif kinds.is_number(kind):
        write(context.cast(builder, value, kind, types.float32))
    elif kind == kinds.NAME:
        table = constant({name: _spelling(name) for name in kinds.NAMES.values()})
        found = item.native(table.result, kind)
        inside(
            found.result, found.lower(context, builder, [table.lower(context, builder, []), value])
        )
    elif isinstance(kind, types.Optional):
        given = context.make_helper(builder, kind, value)
        with builder.if_else(cgutils.as_bool_bit(builder, given.valid)) as (present, absent):
            with present:
                inside(kind.type, given.data)
            with absent:
                inside(types.none, value)
    elif isinstance(kind, types.List):
        items = ListInstance(context, builder, kind, value)
        with cgutils.for_range(builder, items.size) as loop:
            inside(kind.dtype, items.getitem(loop.index))
    elif kinds.is_array(kind):
        cells = context.make_array(kind)(context, builder, value)
        with cgutils.loop_nest(builder, cgutils.unpack_tuple(builder, cells.shape), WORD) as at:
            cell = cgutils.get_item_pointer(context, builder, kind, cells, at)
            inside(kind.dtype, arrayobj.load_item(context, builder, kind, cell))
    else:
        if isinstance(kind, kinds.Position):
            kind, value = (
                kind.fields.values(),
                builder.load(fields_in(context, builder, kind, value)),
            )
        for place, part in enumerate(kind):
            inside(part, builder.extract_value(value, place))


def _spelling(name: str | enum.Enum) -> list[int]:
    return [list(type(name)).index(name)] if isinstance(name, enum.Enum) else [*map(ord, name)]
