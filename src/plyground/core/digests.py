"""A digest of what an object is: its code, and the data that the code can reach.

It is the same in every process, and does not change with comments, line numbers or a file's path.
An object that cannot be read to its end gets a new digest each time, so it passes for no other.
"""

import dis
import hashlib
import io
import pickle
import random
import sys
import types
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plyground.core.imports import is_users_own, module_files

# Their state is luck, and an unseeded one differs every time.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


class CodeSurvey(NamedTuple):
    """`files` are those of the user's own modules that the object's code comes from or imports."""

    digest: str
    files: set[Path]


def survey(thing: object, beside: Path | None = None) -> CodeSurvey:
    """`beside` is a folder in which the object's code finds modules."""
    files = set[Path]()
    try:
        return CodeSurvey(_Surveyor(files, beside).digest(thing), files)
    except Exception:  # Pickling runs other people's code, and recurses as deep as their data.
        return CodeSurvey(uuid.uuid4().hex, files)


class _Hasher(io.RawIOBase):
    def __init__(self) -> None:
        self.hash = hashlib.sha256()

    def write(self, data: Any) -> int:
        self.hash.update(view := pickle.PickleBuffer(data).raw())
        return len(view)


class _Surveyor(pickle.Pickler):
    """Pickle walks the object and minds its cycles. What it writes is hashed and never loaded."""

    def __init__(self, files: set[Path], beside: Path | None) -> None:
        self._files, self._beside, self._hasher = files, beside, _Hasher()
        super().__init__(self._hasher, protocol=5)

    def digest(self, thing: object) -> str:
        self.dump(thing)
        return self._hasher.hash.hexdigest()

    def persistent_id(self, part: Any) -> object:
        """The order of a set changes between processes."""
        if type(part) not in (set, frozenset):
            return None
        return sorted(_Surveyor(self._files, self._beside).digest(member) for member in part)

    def reducer_override(self, part: Any) -> Any:
        return NotImplemented if part is str else (str, (), (self._contents(part),))

    def _contents(self, part: Any) -> object:
        if isinstance(part, types.ModuleType):
            return self._is_own(vars(part)) or part.__name__
        if isinstance(part, types.FunctionType):
            return self._function(part)
        if isinstance(part, type):
            return self._class(part)
        if isinstance(part, types.CodeType):
            return part.co_code, part.co_consts, part.co_names, part.co_exceptiontable
        if isinstance(part, _GENERATORS):
            return type(part)
        if isinstance(part, property):
            return part.fget
        if isinstance(part, types.MappingProxyType):
            return dict(part)
        with suppress(Exception):
            if isinstance(part, staticmethod | classmethod) or "__wrapped__" in vars(part):
                kept = {} if _is_library(type(part)) else vars(part)  # A library's are its caches.
                return type(part), part.__wrapped__, kept
        return _pickled_form(part)

    def _function(self, function: types.FunctionType) -> object:
        code, cells = function.__code__, []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # An empty one.
                cells.append(cell.cell_contents)
        if not self._is_own(function.__globals__):
            return function.__globals__.get("__name__"), code.co_qualname, cells
        names = list(dict.fromkeys(name for each in _within(code) for name in each.co_names))
        for each in _within(code):
            for step in dis.get_instructions(each):
                if step.opname == "IMPORT_NAME" and step.argval:
                    self._files.update(module_files(step.argval, self._beside))
        if {"globals", "eval", "exec"}.intersection(names):
            names = [name for name in function.__globals__ if not name.startswith("_")]
        reached = _named(function.__globals__, names)
        members = [
            _named(vars(module), names)
            for module in reached.values()
            if isinstance(module, types.ModuleType) and self._is_own(vars(module))
        ]
        defaults = function.__defaults__, function.__kwdefaults__
        return code, defaults, cells, reached, members, vars(function)

    def _class(self, kind: type) -> object:
        if _is_library(kind):
            return kind.__module__, kind.__qualname__
        self._is_own(getattr(sys.modules.get(kind.__module__), "__dict__", {}))
        # Python keeps the module's name, line numbers and pickle's notes under such names.
        members = {n: m for n, m in vars(kind).items() if not n.startswith("__") or callable(m)}
        return kind.__bases__, members

    def _is_own(self, namespace: Mapping[str, Any]) -> bool:
        """Whether a module's globals are the user's own. If so, its file is noted."""
        if _is_librarys(namespace):
            return False
        if namespace.get("__name__") != "__main__" and (file := namespace.get("__file__")):
            self._files.add(Path(file).absolute())
        return True


def _is_librarys(namespace: Mapping[str, Any]) -> bool:
    if file := namespace.get("__file__"):
        return not is_users_own(Path(file))
    return str(namespace.get("__name__")).partition(".")[0] in sys.stdlib_module_names


def _is_library(kind: type) -> bool:
    """The classes of a native extension may name a module that does not exist."""
    module = sys.modules.get(kind.__module__)
    return _is_librarys(vars(module)) if module else False


def _within(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _within(constant)


def _named(namespace: Mapping[str, object], names: list[str]) -> dict[str, object]:
    return {name: namespace[name] for name in names if name in namespace and name[:2] != "__"}


def _pickled_form(part: Any) -> object:
    """What pickle would keep of an object, or only its class, as of a lock or an open file."""
    try:
        if not isinstance(part, np.ndarray | np.generic) and hasattr(type(part), "__dlpack__"):
            return part.tolist()  # A tensor's own pickle holds its address.
        form = part.__reduce_ex__(5)
    except Exception:
        return type(part), getattr(part, "__name__", None)
    if isinstance(form, str):
        return form
    return form[:3], [list(items or ()) for items in form[3:5]]
