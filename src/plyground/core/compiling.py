"""How kernels are compiled and cached.

`kernel` marks a function that Python calls, `inlined` a small one that only kernels call, and
`with_methods` a NamedTuple whose methods kernels call. The last is how one cached search serves
any rules and any value: Numba specialises it on the tuple's class.

Kernels check no bounds and allocate nothing. Reference counting is off, because its atomic
counters on shared arrays would make threads wait for each other.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import overload_method, register_jitable

from plyground.core.kernel_cache import KernelCache

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Class = TypeVar("_Class", bound=type)

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE_OPTIONS = _OPTIONS | {"forceinline": True}
_METHOD_OPTIONS: dict[str, Any] = {"strict": False, "jit_options": _INLINE_OPTIONS}
_overloaded_names: set[str] = set()
_marked_methods: set[tuple[type, str]] = set()


def kernel(function: _Function) -> _Function:
    """Compile on first call, cache on disk, and run without the GIL."""
    dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(_Function, dispatcher)


def inlined(function: _Function) -> _Function:
    """Compile into each kernel that calls it."""
    register_jitable(**_INLINE_OPTIONS)(function)
    return function


def with_methods(cls: _Class) -> _Class:
    """Let kernels call a NamedTuple's public methods. One name has one signature everywhere."""
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and name[0] != "_":
            _marked_methods.add((cls, name))
            if name not in _overloaded_names:
                _overloaded_names.add(name)
                _overload(name, method)
    return cls


def _hidden(name: str) -> str:
    """Numba overloads a method on every NamedTuple at once, so use a name that no code can say."""
    return f"plyground {name}"


def _overload(name: str, example: Callable[..., Any]) -> None:
    @functools.wraps(example)
    def find(self: Any, *arguments: Any) -> Any:
        return vars(self.instance_class).get(name)

    overload_method(types.BaseNamedTuple, _hidden(name), **_METHOD_OPTIONS)(find)


class _MarkedMethods(AttributeTemplate):
    """Leads from a method's name to its overload, for the classes of `with_methods` alone."""

    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:  # type: ignore[override]
        if (owner.instance_class, name) not in _marked_methods:
            return None
        return self.context.resolve_getattr(owner, _hidden(name))


infer_getattr(_MarkedMethods)
