"""A vector of 16-bit integers or of floats that a kernel keeps in registers, as portable LLVM IR.

LLVM splits it into whatever vectors the processor has. Sums and products of integers wrap around.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as numba_intrinsic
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


@functools.cache
def _lanes_type(number: Any, count: int) -> _Lanes:
    element = ir.FloatType() if number == types.float32 else ir.IntType(number.bitwidth)
    return _Lanes(f"{count} lanes of {number}", ir.VectorType(element, count))


_LANES, _FLOAT_LANES = _lanes_type(types.int16, LANES), _lanes_type(types.float32, FLOAT_LANES)
_LANES_OF = {types.int16: _LANES, types.float32: _FLOAT_LANES}
register_model(_Lanes)(_Model)
# For one whose last argument must be a constant.
_with_constant: Callable[[Callable[..., Any]], Callable[..., Any]] = numba_intrinsic(
    prefer_literal=True
)


def aligned_zeros(size: int, dtype: type = np.int16) -> NDArray[Any]:
    """An array that starts on a cache line, so that no load has to read two."""
    room: NDArray[Any] = np.zeros(size + _CACHE_LINE_BYTES, dtype)
    start = -room.ctypes.data % _CACHE_LINE_BYTES // room.itemsize
    return room[start : start + size]


def aligned(array: NDArray[Any], dtype: type = np.int16) -> NDArray[Any]:
    """A flat copy, aligned likewise."""
    copy = aligned_zeros(array.size, dtype)
    copy[:] = array.ravel()
    return copy


def _place(context: Any, builder: Any, signature: Any, arguments: Any, vector: Any) -> Any:
    first = data_pointer(context, builder, signature.args[0], arguments[0])
    return builder.bitcast(builder.gep(first, [arguments[1]]), vector.as_pointer())


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = signature.return_type.vector
    return builder.load(_place(context, builder, signature, arguments, vector), align=2)


def _holds_floats(lanes: _Lanes) -> bool:
    return isinstance(lanes.vector.element, ir.FloatType)


def _picking(builder: Any, vector: Any, lanes: Any) -> Any:
    places = ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, places)


def repeated(builder: Any, vector: Any, number: Any) -> Any:
    """The instructions that put a number in every lane of a vector of this type."""
    first = builder.insert_element(vector(None), number, cgutils.int32_t(0))
    return _picking(builder, first, [0] * vector.count)


@intrinsic
def load_lanes(typing_context: Any, array: Any, start: Any) -> Any:
    """`LANES` integers, or `FLOAT_LANES` floats."""
    return _LANES_OF[array.dtype](array, types.int64), _load


@_with_constant
def load_some(typing_context: Any, array: Any, start: Any, count: Any) -> Any:
    return _lanes_type(array.dtype, count.literal_value)(array, types.int64, count), _load


@intrinsic
def store_lanes(typing_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = _place(context, builder, signature, arguments, lanes.vector)
        builder.store(arguments[2], place, align=2)
        return context.get_dummy_value()

    return types.none(array, types.int64, _lanes_type(array.dtype, lanes.vector.count)), generate


@_with_constant
def rotated(typing_context: Any, lanes: Any, places: Any) -> Any:
    """Lane k takes what lane k + `places` had. By whole registers, that costs nothing."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        order = np.roll(np.arange(lanes.vector.count), -places.literal_value)
        return _picking(builder, arguments[0], order.tolist())

    return lanes(lanes, places), generate


@intrinsic
def converted(typing_context: Any, lanes: Any, like: Any) -> Any:
    """In the type of the array `like`. Integers widen, and floats, which must fit, are rounded."""
    wanted = _lanes_type(like.dtype, lanes.vector.count)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(cgutils.int32_t, lanes.vector.count)
        if _holds_floats(wanted):
            return builder.sitofp(arguments[0], wanted.vector)
        if not _holds_floats(lanes):
            return builder.zext(arguments[0], wanted.vector)
        # Adding this leaves the nearest integer in a float's low bits.
        carrier = repeated(builder, lanes.vector, ir.FloatType()(1.5 * 2**23))
        bits = builder.bitcast(builder.fadd(arguments[0], carrier), words)
        return builder.trunc(builder.sub(bits, builder.bitcast(carrier, words)), wanted.vector)

    return wanted(lanes, like), generate


@intrinsic
def widened(typing_context: Any, lanes: Any) -> Any:
    """Signed bytes as 16-bit integers."""
    wanted = _lanes_type(types.int16, lanes.vector.count)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sext(arguments[0], wanted.vector)

    return wanted(lanes), generate


@intrinsic
def within(typing_context: Any, floats: Any, limit: Any) -> Any:
    """`floats`, clipped to between `-limit` and `limit`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        clipped, top = arguments[0], repeated(builder, floats.vector, arguments[1])
        for inside, edge in (("<", top), (">", builder.fneg(top))):
            clipped = builder.select(builder.fcmp_ordered(inside, clipped, edge), clipped, edge)
        return clipped

    return floats(floats, types.float32), generate


@intrinsic
def add_lanes(typing_context: Any, lanes: Any, others: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments) if _holds_floats(lanes) else builder.add(*arguments)

    return lanes(lanes, lanes), generate


@intrinsic
def scaled(typing_context: Any, floats: Any, factor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(arguments[0], repeated(builder, floats.vector, arguments[1]))

    return floats(floats, types.float32), generate


@intrinsic
def add_multiple(typing_context: Any, sums: Any, row: Any, times: Any) -> Any:
    """`sums + row * times`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = arguments[1], repeated(builder, sums.vector, arguments[2])
        if not _holds_floats(sums):
            return builder.add(arguments[0], builder.mul(*factors))
        product = builder.fmul(*factors, flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return sums(sums, sums, types.float32 if _holds_floats(sums) else types.int16), generate


@intrinsic
def positive_part(typing_context: Any, floats: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = floats.vector(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zeros), arguments[0], zeros)

    return floats(floats), generate


@intrinsic
def where_positive(typing_context: Any, tests: Any, floats: Any) -> Any:
    """`floats`, with 0 where `tests` is not above 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = floats.vector(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zeros), arguments[1], zeros)

    return floats(floats, floats), generate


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

    return types.float32(floats, floats), generate


@intrinsic
def weigh_squares(typing_context: Any, values: Any, ceiling: Any, weights: Any) -> Any:
    """The sum of `weights * clip(values, 0, ceiling) ** 2`. A weight times `ceiling` must fit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        clipped, top = arguments[0], repeated(builder, _VECTOR, arguments[1])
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
