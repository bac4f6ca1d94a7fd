"""Telling whether marked code is what it was when it was compiled.

A notebook may define a helper or a constant anew, and a worker gets a new copy with each batch.
"""

import inspect
import pickle
from collections.abc import Hashable, Iterator
from types import CodeType, FunctionType
from typing import Any

from plyground.rules.compiled.mark import functions_in, unwrapped


def cache_key(marked: Any) -> Hashable:
    """It is equal for equal code that reaches equal constants."""
    files = {function.__globals__.get("__name__") for function in functions_in(marked)}
    seen: set[int] = set()

    def key(thing: Any) -> Hashable:
        thing = unwrapped(thing)
        if not (inspect.isfunction(thing) or inspect.isclass(thing)):
            return _key_of_value(thing)
        if thing is not marked and thing.__module__ not in files:
            return id(thing)
        if id(thing) in seen:
            return thing.__qualname__
        seen.add(id(thing))
        return tuple(map(key, _class_parts(thing) if inspect.isclass(thing) else _parts(thing)))

    return key(marked)


def _class_parts(cls: type) -> Iterator[object]:
    for base in cls.__mro__[:-1]:
        for name, member in sorted(vars(base).items()):
            if not name.startswith("__") or name in ("__init__", "__post_init__"):
                yield from (name, member)


def _parts(function: FunctionType) -> Iterator[object]:
    code = function.__code__
    yield from (code, function.__defaults__, function.__kwdefaults__)
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    names = sorted(set(_names(code)))
    for thing in (function.__globals__.get(name) for name in names):
        yield thing
        if inspect.ismodule(thing):
            yield from (vars(thing).get(name) for name in names)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)


def _key_of_value(value: object) -> Hashable:
    if inspect.iscode(value):
        return value
    try:
        return pickle.dumps(value)
    except Exception:  # Objects refuse in many ways. Such a one cannot be a compiled constant.
        return id(value) if inspect.ismodule(value) else type(value).__name__
