"""The constants of a user's file, laid out once in the machine code."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.np.numpy_support import from_dtype

from plyground.core.errors import excerpt
from plyground.rules.compiled import kinds
from plyground.rules.compiled.contexts import common_kind
from plyground.rules.compiled.kinds import WORD, Builder, Context, Type, Value, types
from plyground.rules.compiled.refusal import UnsupportedError

TOO_LARGE = "Compiled integers have 64 bits. Keep larger ones in a tuple or an array."
_COLLECTIONS = (tuple, list, set, frozenset, range)


def constant_kind(value: object) -> Type:
    """Raises `UnsupportedError`."""
    if value is None:
        return types.none
    if isinstance(value, bool | np.bool_):
        return types.boolean
    if isinstance(value, int | np.integer):
        if not -(2**63) <= int(value) < 2**63:
            raise UnsupportedError(TOO_LARGE)
        return types.int64
    if isinstance(value, float | np.floating):
        return types.float64
    if isinstance(value, kinds.NAMED):
        kinds.name_code(value)
        return kinds.NAME
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.ndim:
        return types.Array(from_dtype(value.dtype), value.ndim, "C", readonly=True)
    if isinstance(value, dict):
        return constant_kind(_as_table(value))
    if isinstance(value, _COLLECTIONS):
        return _collection_kind(value)
    raise UnsupportedError(
        f"{excerpt(value)} is no number, string or array, nor a tuple, list or dict of them. "
        "Use one of those in its place."
    )


def _collection_kind(value: Any) -> Type:
    items = [constant_kind(item) for item in value]
    common = common_kind(list(dict.fromkeys(items)))
    named = type(value) if hasattr(value, "_fields") else None
    if isinstance(value, tuple) and (len(value) <= kinds.SHORT or named or common is None):
        return types.BaseTuple.from_types(items, named)
    if common is None:
        raise UnsupportedError(
            f"{excerpt(value)} mixes different things. Give all its items the same form."
        )
    if isinstance(value, set | frozenset):
        return kinds.Distinct(common)
    return (types.List if isinstance(value, list) else kinds.LongTuple)(common)


def load_constant(context: Context, builder: Builder, kind: Type, value: object) -> Value:
    stored = _stored(builder.module, _data(context, builder.module, kind, value))
    return context.unpack_value(builder, kind, stored)


def _as_table(value: dict[Any, Any]) -> kinds.Table:
    return kinds.Table(list(value), list(value.values()))


def _stored(module: Any, data: Value) -> Value:
    variable = cgutils.add_global_variable(module, data.type, module.get_unique_name("constant"))
    variable.initializer, variable.linkage, variable.align = data, "private", 16
    variable.global_constant = True
    return variable


def _data(context: Context, module: Any, kind: Type, value: Any) -> Value:
    """As Numba keeps such a value in memory."""
    form = context.get_data_type(kind)
    if value is None:
        return form(None)
    if isinstance(kind, types.Optional):
        return form([_data(context, module, kind.type, value), 1])
    if kind == kinds.NAME:
        return form(kinds.name_code(value))
    if kinds.is_number(kind):
        return form(float(value) if isinstance(kind, types.Float) else int(value))
    if kinds.is_array(kind):
        cells = np.ascontiguousarray(value)
        data = _stored(module, cgutils.make_bytearray(cells.tobytes())).bitcast(form.elements[4])
        return form([None, None, cells.size, cells.itemsize, data, cells.shape, cells.strides])
    if isinstance(kind, types.BaseTuple):
        parts = _as_table(value) if isinstance(value, dict) else value
        return form([_data(context, module, *each) for each in zip(kind, parts, strict=True)])
    items = [_data(context, module, kind.dtype, item) for item in value]
    cells = ir.ArrayType(context.get_data_type(kind.dtype), len(items))(items or None)
    size, clean = WORD(len(items)), ir.IntType(8)(0)
    payload = _stored(module, ir.Constant.literal_struct([size, size, clean, cells]))
    # No reference is counted, which tells a constant from a list that may be changed.
    header = _stored(module, ir.Constant.literal_struct([WORD(0)] * 3 + [payload, WORD(0)]))
    return form([header.bitcast(form.elements[0]), None])
