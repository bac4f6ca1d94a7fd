"""The mark `plyground.compiled`. It only labels, so it loads nothing heavy."""

import functools
import inspect
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

from plyground.core.errors import SpecError, excerpt

_Marked = TypeVar("_Marked")
_LABEL = "__plyground_compiled__"


def compiled(thing: _Marked) -> _Marked:
    """Mark a game's class or a value function, so that searches run a compiled copy of it.

    It stays ordinary Python. The copy is made when a search first needs it.
    """
    if not (inspect.isclass(thing) or inspect.isfunction(thing)):
        raise SpecError(
            f"@plyground.compiled marks a game's class or a value function, not {excerpt(thing)}."
        )
    setattr(thing, _LABEL, Sources(thing))
    return thing


def is_marked(thing: object) -> bool:
    """A subclass of a marked class is marked too."""
    return isinstance(getattr(thing, _LABEL, None), Sources)


def sources_of(thing: object) -> "Sources":
    sources = getattr(thing, _LABEL, None)
    return sources if isinstance(sources, Sources) else Sources(thing)


class Sources:
    """The text of a marked thing's files, or of its cells in a notebook.

    It is read at once, since a file may be saved again before its code is compiled. It is pickled
    with the thing, since a worker has no notebook to read, and cloudpickle drops files' names.
    """

    def __init__(self, thing: object) -> None:
        self._texts, self._files = dict[str, str](), dict[tuple[str, int, bytes], str]()
        self._functions = list(functions_in(thing))
        for function in self._functions:
            self.text(self.file_of(function.__code__))

    def file_of(self, code: CodeType) -> str:
        key = code.co_qualname, code.co_firstlineno, code.co_code
        return self._files.setdefault(key, code.co_filename)

    def text(self, filename: str) -> str:
        """Empty if Python kept none, as at its own prompt."""
        if filename not in self._texts:
            linecache.checkcache(filename)
            self._texts[filename] = "".join(linecache.getlines(filename))
        return self._texts[filename]

    def __getstate__(self) -> dict[str, Any]:
        for names in {id(f.__globals__): f.__globals__ for f in self._functions}.values():
            for thing in list(names.values()):
                for function in functions_in(thing):
                    if function.__globals__ is names:
                        self.text(self.file_of(function.__code__))
        return vars(self) | {"_functions": []}


def functions_in(thing: object) -> Iterator[FunctionType]:
    bases = thing.__mro__ if inspect.isclass(thing) else ()
    for member in [thing, *(member for base in bases for member in vars(base).values())]:
        if inspect.isfunction(function := unwrapped(member)):
            yield function


def unwrapped(thing: Any) -> Any:
    """The function in a method, a property, a cache or Numba's dispatcher. Else the thing."""
    for holder in ("__func__", "fget", "func", "py_func", "__wrapped__"):
        wraps = type(thing).__module__.partition(".")[0] in ("builtins", "functools", "numba")
        if wraps and not isinstance(thing, FunctionType | ModuleType | type | functools.partial):
            thing = getattr(thing, holder, thing)
    return thing
