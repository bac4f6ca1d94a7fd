"""Processor instructions that Numba has no name for, as portable LLVM IR."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as _intrinsic

from plyground.core.compiling import inlined

# An intrinsic is written with a typing context and called without one, which hints cannot say.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic


def data_pointer(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    """The IR pointer to an array's first element."""
    return context.make_array(array_type)(context, builder, array).data


@intrinsic
def count_bits(typing_context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def trailing_zeros(typing_context: Any, bits: Any) -> Any:
    """The place of the lowest set bit, or 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the processor's cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = builder.gep(data_pointer(context, builder, array, arguments[0]), [arguments[1]])
        word = cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, keep_close, as_data = word(0), word(3), word(1)
        address = builder.bitcast(element, cgutils.voidptr_t)
        builder.call(function, [address, for_reading, keep_close, as_data])
        return context.get_dummy_value()

    return types.none(array, types.uint64), generate


@intrinsic
def is_set(typing_context: Any, flag: Any) -> Any:
    """Read a stop flag. The read is atomic, so the optimiser cannot lift it out of a loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = data_pointer(context, builder, flag, arguments[0])
        return cgutils.is_not_null(builder, builder.load_atomic(pointer, "monotonic", 1))

    return types.boolean(flag), generate


@intrinsic
def take_next(typing_context: Any, counter: Any) -> Any:
    """Return `counter[0]` and add one to it, so that no two threads get the same number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = data_pointer(context, builder, counter, arguments[0])
        return builder.atomic_rmw("add", pointer, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), generate


@inlined
def nth_bit(bits: int, number: int) -> int:
    """The place of a set bit, counted from 0 at the lowest."""
    for _ in range(number):
        bits &= bits - 1
    return int(trailing_zeros(bits))
