"""A time limit that a search reads for itself.

A thread that set a flag would be milliseconds late whenever every core is busy.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.core.intrinsics import intrinsic

Deadline = NDArray[np.int64]
_DUE, _POLLS_LEFT, _STRIDE = range(3)  # Its places. `_DUE` is a moment, or one of these two:
_NEVER, _PASSED = 0, -1


class Timer:
    """For one thread. It is true once a search has found the time to be up.

    A kernel reads the clock at one poll in `stride`, since that costs as much as a cheap position.
    """

    def __init__(self, stride: int = 32) -> None:
        self.array: Deadline = np.array([_NEVER, 0, stride], np.int64)

    def __bool__(self) -> bool:
        return bool(self.array[_DUE] == _PASSED)

    @contextmanager
    def running(self, seconds: float | None) -> Iterator[None]:
        if seconds is not None:
            self.array[_DUE] = time.perf_counter_ns() + round(seconds * 1e9)
        try:
            yield
        finally:
            self.array[_DUE] = _NEVER


@inlined
def is_late(deadline: Deadline) -> bool:
    if deadline[_DUE] > _NEVER:
        deadline[_POLLS_LEFT] -= 1
        if deadline[_POLLS_LEFT] <= 0:
            deadline[_POLLS_LEFT] = deadline[_STRIDE]
            if _now() >= deadline[_DUE]:
                deadline[_DUE] = _PASSED
    return bool(deadline[_DUE] == _PASSED)


def plainly_late(deadline: Deadline) -> bool:
    """`is_late` for plain Python, where any one position may be slow."""
    due: int = deadline.item(_DUE)
    if _NEVER < due <= time.perf_counter_ns():
        deadline[_DUE] = due = _PASSED
    return due == _PASSED


@intrinsic
def _now(typing_context: Any) -> Any:
    """`time.perf_counter_ns`, by the function of Python's C API that needs no GIL."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def call(name: str, result: Any, *given: Any) -> Any:
            shape = ir.FunctionType(result, [each.type for each in given])
            return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), given)

        if sys.version_info < (3, 13):
            return call("_PyTime_GetPerfCounter", ir.IntType(64))
        moment = cgutils.alloca_once(builder, ir.IntType(64))
        call("PyTime_PerfCounterRaw", cgutils.int32_t, moment)
        return builder.load(moment)

    return types.int64(), generate
