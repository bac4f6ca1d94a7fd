"""A vector of 16-bit integers or of floats that a kernel keeps in registers, as portable LLVM IR.

LLVM splits it into whatever vectors the processor has. Sums and products of integers wrap around.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model
from numpy.typing import NDArray

from plyground.core.intrinsics import data_pointer, intrinsic

LANES, FLOAT_LANES = 256, 32
_CACHE_LINE_BYTES = 64
_SHORT = ir.IntType(16)
_VECTOR, _WIDE_VECTOR = ir.VectorType(_SHORT, LANES), ir.VectorType(cgutils.int32_t, LANES)
_FLOAT_VECTOR = ir.VectorType(ir.FloatType(), FLOAT_LANES)
Shorts = NDArray[np.int16]
Floats = NDArray[np.float32]


class _Lanes(types.Type):
    def __init__(self, name: str, vector: Any) -> None:
        super().__init__(name)
        self.vector = vector


class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)  # type: ignore[no-untyped-call]


_LANES, _FLOAT_LANES = _Lanes("lanes", _VECTOR), _Lanes("float lanes", _FLOAT_VECTOR)
_LANES_OF = {types.int16: _LANES, types.float32: _FLOAT_LANES}
register_model(_Lanes)(_Model)


def aligned(array: NDArray[Any], dtype: type = np.int16) -> NDArray[Any]:
    """A flat copy that starts on a cache line, so that no load has to read two."""
    room: NDArray[Any] = np.zeros(array.size + _CACHE_LINE_BYTES, dtype)
    start = -room.ctypes.data % _CACHE_LINE_BYTES // room.itemsize
    room[start : start + array.size] = array.ravel()
    return room[start : start + array.size]


def _place(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first = data_pointer(context, builder, signature.args[0], arguments[0])
    vector = _LANES_OF[signature.args[0].dtype].vector
    return builder.bitcast(builder.gep(first, [arguments[1]]), vector.as_pointer())


def _picking(builder: Any, vector: Any, lanes: Any) -> Any:
    places = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, places)


def _repeated(builder: Any, vector: Any, number: Any) -> Any:
    first = builder.insert_element(vector(None), number, cgutils.int32_t(0))
    return _picking(builder, first, [0] * vector.count)


@intrinsic
def load_lanes(typing_context: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_place(context, builder, signature, arguments), align=2)

    return _LANES_OF[array.dtype](array, types.int64), generate


@intrinsic
def store_lanes(typing_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _place(context, builder, signature, arguments), align=2)
        return context.get_dummy_value()

    return types.none(array, types.int64, _LANES_OF[array.dtype]), generate


@intrinsic
def add_multiple(typing_context: Any, sums: Any, row: Any, times: Any) -> Any:
    """`sums + row * times`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = arguments[1], _repeated(builder, sums.vector, arguments[2])
        if sums == _LANES:
            return builder.add(arguments[0], builder.mul(*factors))
        product = builder.fmul(*factors, flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return sums(sums, sums, types.int16 if sums == _LANES else types.float32), generate


@intrinsic
def positive_part(typing_context: Any, floats: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = _FLOAT_VECTOR(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zeros), arguments[0], zeros)

    return _FLOAT_LANES(_FLOAT_LANES), generate


@intrinsic
def where_positive(typing_context: Any, tests: Any, floats: Any) -> Any:
    """`floats`, with 0 where `tests` is not above 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = _FLOAT_VECTOR(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zeros), arguments[1], zeros)

    return _FLOAT_LANES(_FLOAT_LANES, _FLOAT_LANES), generate


@intrinsic
def zero_lanes(typing_context: Any) -> Any:
    return _FLOAT_LANES(), lambda *_: _FLOAT_VECTOR(None)


@intrinsic
def dot_product(typing_context: Any, floats: Any, others: Any) -> Any:
    """Halves are added to each other, so that every processor adds in the same order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        terms = builder.fmul(*arguments)
        while half := terms.type.count // 2:
            halves = range(half), range(half, 2 * half)
            terms = builder.fadd(*(_picking(builder, terms, lanes) for lanes in halves))
        return builder.extract_element(terms, cgutils.int32_t(0))

    return types.float32(_FLOAT_LANES, _FLOAT_LANES), generate


@intrinsic
def weigh_squares(typing_context: Any, values: Any, ceiling: Any, weights: Any) -> Any:
    """The sum of `weights * clip(values, 0, ceiling) ** 2`. A weight times `ceiling` must fit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        clipped, top = arguments[0], _repeated(builder, _VECTOR, arguments[1])
        for beyond, limit in (("<", _VECTOR(None)), (">", top)):
            clipped = builder.select(builder.icmp_signed(beyond, clipped, limit), limit, clipped)
        factors = clipped, builder.mul(clipped, arguments[2])
        products = builder.mul(*(builder.sext(factor, _WIDE_VECTOR) for factor in factors))
        # Multiplying and then adding neighbours is one instruction on most processors.
        pairs = builder.add(*(_picking(builder, products, range(n, LANES, 2)) for n in (0, 1)))
        shape = ir.FunctionType(cgutils.int32_t, [pairs.type])
        name = f"llvm.vector.reduce.add.v{LANES // 2}i32"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [pairs])

    return types.int32(_LANES, types.int16, _LANES), generate
