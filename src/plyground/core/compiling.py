"""How kernels are compiled and cached.

`kernel` marks a function that Python calls, `inlined` a small one that only kernels call, and
`with_methods` a NamedTuple whose methods kernels call. The last is how one cached search serves
any rules and any value: Numba specialises it on the tuple's class.

Kernels check no bounds and allocate nothing. Reference counting is off, because its atomic
counters on shared arrays would make threads wait for each other.
"""

import functools
import hashlib
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import filelock
import numba
from numba.core import config, event, types
from numba.extending import overload_method, register_jitable

from plyground.core.files import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Class = TypeVar("_Class", bound=type)

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE_OPTIONS = _OPTIONS | {"forceinline": True}
_METHOD_OPTIONS: dict[str, Any] = {"strict": False, "jit_options": _INLINE_OPTIONS}
_LAYERS_WITH_KERNELS = ("core", "rules", "search", "agents", "learn", "games")
_exposed_methods: set[str] = set()


@functools.cache
def _kernel_folder() -> Path:
    """Numba misses edits to a callee in another file, so the folder is named for all of them."""
    digest = hashlib.sha256(numba.__version__.encode())
    for layer in _LAYERS_WITH_KERNELS:
        for source in sorted((Path(__file__).parents[1] / layer).rglob("*.py")):
            digest.update(source.read_bytes())
    return cache_folder() / "kernels" / digest.hexdigest()[:16]


def kernel(function: _Function) -> _Function:
    """Compile on first call, cache on disk, and run without the GIL."""
    settings: Any = config
    # Numba reads the folder as it decorates. Restoring it leaves other libraries' caches alone.
    previous, settings.CACHE_DIR = settings.CACHE_DIR, str(_kernel_folder())
    try:
        compiler = numba.njit(cache=True, nogil=True, **_OPTIONS)
        dispatcher: Any = compiler(function)
    finally:
        settings.CACHE_DIR = previous
    cache = dispatcher._cache
    cache.save_overload = functools.partial(_save_alone, cache.save_overload)
    return cast(_Function, dispatcher)


def _save_alone(save: Callable[..., None], *arguments: Any) -> None:
    """Two processes that saved at once could give one file's name to two different signatures."""
    with filelock.FileLock(_kernel_folder() / ".lock"):
        save(*arguments)


def inlined(function: _Function) -> _Function:
    """Compile into each kernel that calls it."""
    register_jitable(**_INLINE_OPTIONS)(function)
    return function


def with_methods(cls: _Class) -> _Class:
    """Let kernels call a NamedTuple's public methods. One name has one signature everywhere."""
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and name[0] != "_" and name not in _exposed_methods:
            _exposed_methods.add(name)
            _expose(name, method)
    return cls


def _expose(name: str, example: Callable[..., Any]) -> None:
    @functools.wraps(example)
    def find(self: Any, *arguments: Any) -> Any:
        return vars(self.instance_class).get(name)

    overload_method(types.BaseNamedTuple, name, **_METHOD_OPTIONS)(find)


class _CompilingNotice(event.Listener):
    """Says, once, why the first run is slow. A kernel found in the cache raises no event."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].__module__.startswith("plyground."):
            self.given = True
            logging.getLogger(__name__).info("Compiling for this machine. Later runs skip this.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilingNotice())
