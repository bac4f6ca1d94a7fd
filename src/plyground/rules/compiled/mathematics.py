"""The functions of `math` that Numba lacks, or that there raise no error where Python's do."""

import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from plyground.rules.compiled.callees import ALL, Callee, Native, callee, routine
from plyground.rules.compiled.kinds import Type, types
from plyground.rules.compiled.operations import holds, second


def _within(function: Callable[[float], float], least: float) -> Any:
    """Python raises outside a function's domain, where Numba returns NaN."""
    return routine(lambda number: second(holds(number >= least), function(number)))


_log, _any_log2 = _within(math.log, math.ulp(0)), _within(math.log2, math.ulp(0))


@callee(present=ALL)
def _log2(number: Type) -> Any:
    """A tile's is its count of trailing zeros, which takes a tenth of the time."""
    if number != types.int64:
        return _any_log2.native(number)
    return lambda n: float(_trailing_zeros(n)) if n > 0 and n & n - 1 == 0 else _any_log2(n)


@callee(present=ALL)
def _trailing_zeros(number: Type) -> Native:
    return Native(number, lambda _, builder, v: builder.cttz(v[0], ir.IntType(1)(1)))


@callee(present=ALL)
def _logarithm(number: Type, base: Type = None) -> Any:
    return _log.native(number) if base is None else lambda number, base: _log(number) / _log(base)


@routine
def _comb(count: int, chosen: int) -> int:
    holds(count >= 0 and chosen >= 0)
    ways = int(chosen <= count)
    for step in range(min(chosen, count - chosen)):
        holds(ways < 2**62 // (count - step))
        ways = ways * (count - step) // (step + 1)
    return ways


@routine
def _factorial(count: int) -> int:
    holds(0 <= count <= 20)  # Any larger needs more than 64 bits.
    ways = 1
    for step in range(count):
        ways *= step + 1
    return ways


FUNCTIONS: dict[object, Callee] = {
    math.comb: _comb,
    math.factorial: _factorial,
    math.log: _logarithm,
    math.log2: _log2,
    math.log10: _within(math.log10, math.ulp(0)),
    math.sqrt: _within(math.sqrt, 0),
}
