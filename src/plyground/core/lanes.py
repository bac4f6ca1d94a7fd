"""A vector of 16-bit numbers that a kernel keeps in registers, as portable LLVM IR.

LLVM splits it into whatever vectors the processor has. Sums and products wrap around.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model
from numpy.typing import NDArray

from plyground.core.intrinsics import data_pointer, intrinsic

LANES = 256
_CACHE_LINE_BYTES = 64
_SHORT = ir.IntType(16)
_VECTOR, _WIDE_VECTOR = ir.VectorType(_SHORT, LANES), ir.VectorType(cgutils.int32_t, LANES)
Shorts = NDArray[np.int16]


class _Lanes(types.Type):
    pass


class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _Lanes("lanes")
register_model(_Lanes)(_Model)


def aligned(array: NDArray[Any]) -> Shorts:
    """A flat copy that starts on a cache line, so that no load has to read two."""
    room = np.zeros(array.size + _CACHE_LINE_BYTES, np.int16)
    start = -room.ctypes.data % _CACHE_LINE_BYTES // room.itemsize
    room[start : start + array.size] = array.ravel()
    return room[start : start + array.size]


def _place(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first = data_pointer(context, builder, signature.args[0], arguments[0])
    return builder.bitcast(builder.gep(first, [arguments[1]]), _VECTOR.as_pointer())


def _picking(builder: Any, vector: Any, lanes: Any) -> Any:
    places = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, places)


@intrinsic
def load_lanes(typing_context: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_place(context, builder, signature, arguments), align=2)

    return _LANES(array, types.int64), generate


@intrinsic
def store_lanes(typing_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _place(context, builder, signature, arguments), align=2)
        return context.get_dummy_value()

    return types.none(array, types.int64, _LANES), generate


@intrinsic
def add_multiple(typing_context: Any, sums: Any, row: Any, times: Any) -> Any:
    """`sums + row * times`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[2], cgutils.int32_t(0))
        product = builder.mul(arguments[1], _picking(builder, first, [0] * LANES))
        return builder.add(arguments[0], product)

    return _LANES(_LANES, _LANES, types.int16), generate


@intrinsic
def weigh_squares(typing_context: Any, values: Any, ceiling: Any, weights: Any) -> Any:
    """The sum of `weights * clip(values, 0, ceiling) ** 2`. A weight times `ceiling` must fit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[1], cgutils.int32_t(0))
        clipped = arguments[0]
        for beyond, limit in (("<", _VECTOR(None)), (">", _picking(builder, first, [0] * LANES))):
            clipped = builder.select(builder.icmp_signed(beyond, clipped, limit), limit, clipped)
        factors = clipped, builder.mul(clipped, arguments[2])
        products = builder.mul(*(builder.sext(factor, _WIDE_VECTOR) for factor in factors))
        # Multiplying and then adding neighbours is one instruction on most processors.
        pairs = builder.add(*(_picking(builder, products, range(n, LANES, 2)) for n in (0, 1)))
        shape = ir.FunctionType(cgutils.int32_t, [pairs.type])
        name = f"llvm.vector.reduce.add.v{LANES // 2}i32"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [pairs])

    return types.int32(_LANES, types.int16, _LANES), generate
