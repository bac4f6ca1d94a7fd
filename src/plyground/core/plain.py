"""A module of kernels loaded a second time as plain Python, for users' games and values.

A user's class must never reach Numba: it could not be compiled, and a cached kernel that had met
one would break when its module was gone.
"""

import functools
import inspect
import operator
import sys
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plyground.core.clock import plainly_late
from plyground.core.seeding import FIRST_MULTIPLIER, INCREMENT, MASK, SECOND_MULTIPLIER

_SEARCHES = "plyground.search."


def _draw(streams: Any, which: int) -> int:
    """`Stream.draw` without its calls, which cost as much as a user's move."""
    streams[which] = bits = (streams.item(which) + INCREMENT) & MASK
    bits = ((bits ^ bits >> 30) * FIRST_MULTIPLIER) & MASK
    bits = ((bits ^ bits >> 27) * SECOND_MULTIPLIER) & MASK
    return int(bits ^ bits >> 31)


def _take_best(moves: list[int], ranks: list[float], first: int, count: int) -> int:
    best = ranks.index(max(ranks[first:count]), first)
    if best != first:
        moves[best], moves[first] = moves[first], moves[best]
        ranks[best], ranks[first] = ranks[first], ranks[best]
    return moves[first]


# What kernels do with machine words, done with Python's integers.
_PLAIN_TWINS = {
    "is_set": lambda flag: flag.item(0) != 0,
    "is_late": plainly_late,
    "prefetch": lambda array, place: None,
    "read_entry": np.ndarray.item,
    "write_entry": operator.setitem,
    "take_best": _take_best,
    "draw": _draw,
    "fraction": lambda bits: (bits & 0xFFFF_FFFF) * 2.0**-32,
    "below": lambda bits, count: (bits >> 32) * int(count) >> 32,
}


class ScratchRows(dict[Any, Any]):
    """Stands for an array with a row for each ply, since a list is read several times as fast.

    What is written to a whole row stays here. A cell named by row and column is the array's.
    """

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array

    def __missing__(self, place: int | tuple[int, int]) -> Any:
        if isinstance(place, tuple):
            return self._array.item(place)
        return self.setdefault(place, self._array[place].tolist())

    def __setitem__(self, place: tuple[int, int], value: float) -> None:
        self._array[place] = value


@functools.cache
def plain(module: ModuleType) -> Any:
    """The module's functions, uncompiled and calling only each other and the plain searches."""
    names = vars(module) | _PLAIN_TWINS
    for name, value in vars(module).items():
        function = getattr(value, "py_func", value)
        if not inspect.isfunction(function) or name in _PLAIN_TWINS:
            continue
        if function.__module__ == module.__name__:
            names[name] = FunctionType(function.__code__, names, name, function.__defaults__)
        elif function.__module__.startswith(_SEARCHES):
            names[name] = getattr(plain(sys.modules[function.__module__]), function.__name__)
    return SimpleNamespace(**names)
