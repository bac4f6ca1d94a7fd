"""A module of kernels loaded a second time as plain Python, for users' games and values.

A user's class must never reach Numba: it could not be compiled, and a cached kernel that had met
one would break when its module was gone.
"""

import functools
import inspect
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from plyground.core.clock import plainly_late
from plyground.core.seeding import Stream


def _draw(streams: Any, which: int) -> int:
    stream = Stream(int(streams[which]))
    bits = stream.draw()
    streams[which] = stream.state
    return bits


# What kernels do with machine words, done with Python's integers.
_PLAIN_TWINS = {
    "is_set": lambda flag: flag[0] != 0,
    "is_late": plainly_late,
    "draw": _draw,
    "below": lambda bits, count: (bits >> 32) * int(count) >> 32,
}


@functools.cache
def plain(module: ModuleType) -> Any:
    """The module's functions, uncompiled and calling only each other."""
    names = vars(module) | _PLAIN_TWINS
    for name, value in vars(module).items():
        function = getattr(value, "py_func", value)
        if inspect.isfunction(function) and function.__module__ == module.__name__:
            names[name] = FunctionType(function.__code__, names, name, function.__defaults__)
    return SimpleNamespace(**names)
