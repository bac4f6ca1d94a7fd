"""A plain Python function of an array, which a compiled search calls back."""

import ctypes
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import types
from numpy.typing import NDArray

from plyground.core.compiling import with_methods
from plyground.core.errors import AgentError, describe_exception, excerpt
from plyground.core.intrinsics import intrinsic
from plyground.games.g2048.rules.boards import Size

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_double)


@with_methods
class PythonCall(NamedTuple):
    address: int
    shared: NDArray[np.int64]

    def worth_of_cells(self, cells: NDArray[np.int64]) -> float:
        for cell in range(len(cells)):
            self.shared[cell] = cells[cell]
        return float(_call_at(self.address))


class PythonFunction:
    """For one thread. No exception can pass through a kernel, so `running` raises it afterwards."""

    def __init__(
        self, function: Callable[..., float], options: Mapping[str, Any], size: Size
    ) -> None:
        self._function, self._options = function, options
        self._board = np.zeros(size, np.int64)
        self._fault: BaseException | None = None
        self._callback = _CALLBACK(self._answer)
        address = ctypes.cast(self._callback, ctypes.c_void_p).value
        self.call = PythonCall(address or 0, self._board.reshape(-1))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Raises `AgentError` on leaving, if the function failed."""
        self._fault = None
        yield
        if self._fault:
            raise self._fault

    def _answer(self) -> float:
        if self._fault is None:
            try:
                return self.worth(self._board)
            except BaseException as error:  # Ctrl-C too.
                self._fault = error
        return 0.0

    def worth(self, board: NDArray[np.int64]) -> float:
        """Raises `AgentError`."""
        try:
            worth = self._function(board.copy(), **self._options)
        except (Exception, SystemExit) as error:
            raise _blame(f"raised {describe_exception(error)}", board) from error
        try:
            if math.isfinite(worth):
                return float(worth)
        except (TypeError, OverflowError):
            pass
        raise _blame(f"gave {excerpt(worth)}, which is not a finite number,", board)


def _blame(what: str, board: NDArray[np.int64]) -> AgentError:
    text = "/".join(" ".join(map(str, row)) for row in board.tolist())
    return AgentError(f"has a value function that {what} for {excerpt(text, 200)},")


@intrinsic
def _call_at(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.DoubleType(), [])
        return builder.call(builder.inttoptr(arguments[0], shape.as_pointer()), [])

    return types.float64(types.int64), generate
