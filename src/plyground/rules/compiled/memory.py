"""Words at addresses, which is all that kernels and users' compiled code have in common."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numpy.typing import NDArray

from plyground.core.intrinsics import intrinsic

BYTES = 8  # Of a word.
HEAP_BYTES, ROOM_BYTES = 2**26, 2**25
_HEAP_END = 1  # Its place in the heap, where linking.py looks for it.
_WORD = ir.IntType(64)


class Workspace:
    """Memory for one thread: the `heap` of its calls, and `words` that start at `address`.

    Only the pages that are used cost anything.
    """

    def __init__(self) -> None:
        self._heap = np.empty(HEAP_BYTES // BYTES + 8, np.int64)
        self.heap = -(-self._heap.ctypes.data // 32) * 32
        start = (self.heap - self._heap.ctypes.data) // BYTES
        self._heap[start + _HEAP_END] = self.heap + HEAP_BYTES
        self.words: NDArray[np.int64] = np.zeros(ROOM_BYTES // BYTES, np.int64)
        self.address: int = self.words.ctypes.data

    def at(self, address: int) -> NDArray[np.int64]:
        return self.words[(address - self.address) // BYTES :]


_idle: "queue.SimpleQueue[Workspace]" = queue.SimpleQueue()


@contextmanager
def borrowed_workspace() -> Iterator[Workspace]:
    try:
        workspace = _idle.get_nowait()
    except queue.Empty:
        workspace = Workspace()
    try:
        yield workspace
    finally:
        _idle.put(workspace)


def _pointer(builder: Any, arguments: Any, kind: Any) -> Any:
    return builder.gep(builder.inttoptr(arguments[0], kind.as_pointer()), [arguments[1]])


@intrinsic
def word_at(typing_context: Any, address: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(builder, arguments, _WORD))

    return types.int64(types.int64, types.int64), generate


@intrinsic
def float_at(typing_context: Any, address: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(builder, arguments, ir.DoubleType()))

    return types.float64(types.int64, types.int64), generate


@intrinsic
def put(typing_context: Any, address: Any, place: Any, value: Any) -> Any:
    """Write an integer or a float."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(builder, arguments, arguments[2].type))
        return context.get_dummy_value()

    kind = types.float64 if isinstance(value, types.Float) else types.int64
    return types.none(types.int64, types.int64, kind), generate


@intrinsic
def fails(
    typing_context: Any, function: Any, heap: Any, first: Any, second: Any, third: Any
) -> Any:
    """Call one of `MachineCode.addresses`, and tell whether it raised."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], ir.FunctionType(_WORD, [_WORD] * 4).as_pointer())
        return builder.icmp_signed("!=", builder.call(pointer, arguments[1:]), _WORD(0))

    return types.boolean(*[types.int64] * 5), generate
