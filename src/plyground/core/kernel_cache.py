"""Compiled kernels on disk, so that only a machine's first run waits for Numba.

Numba's own store misses an edit to a callee in another file, and hands damaged machine code to
LLVM, which aborts the process. Here the folder is named for all the code that kernels can reach,
and each signature has one file under a checksum. A file that is cut, altered or half written is
compiled again, so writers need no lock.

This leans on Numba's private classes, which is why pyproject.toml caps its version.
"""

import functools
import hashlib
import inspect
import logging
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import caching, serialize, types

from plyground.core.files import cache_folder

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"plyground\.([\w.]+)(?: import (\([^)]*|.*))?")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def kernel_sources(package: Path) -> dict[str, str]:
    """The text of each module that uses the compiler, and of all that those import, by name."""
    texts = {
        ".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__"): (
            path.read_text("utf-8")
        )
        for path in package.rglob("*.py")
    }
    reached: set[str] = set()
    waiting = {name for name, text in texts.items() if "numba" in text or _uses_compiler(text)}
    while waiting:
        reached |= waiting
        imported = {module for name in waiting for module in _imports(texts[name])}
        waiting = (imported & texts.keys()) - reached
    return {name: texts[name] for name in sorted(reached)}


def _uses_compiler(text: str) -> bool:
    return "compiling" in text and "core.compiling" in _imports(text)


def _imports(text: str) -> Iterator[str]:
    """Every name that could be an imported module. Parsing would slow each start by far more."""
    for module, names in _IMPORT.findall(text):
        yield module
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names))


@functools.cache
def kernel_folder() -> Path:
    tools = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__)
    return cache_folder() / "kernels" / _digest(repr((tools, kernel_sources(_PACKAGE))).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@functools.cache
def _digest_of_file(path: str) -> str:
    return _digest(Path(path).read_bytes())


def _spelled(part: Any) -> str:
    """A key in words that are the same in every process. Numba's own omit a tuple's module."""
    if not issubclass(type(part), tuple | types.BaseTuple):
        return str(part)
    cls = getattr(part, "instance_class", None)
    name = f"{cls.__module__}.{cls.__qualname__}{cls._fields}" if cls else ""
    return f"{name}({', '.join(map(_spelled, part))})"


@functools.cache
def _say_once(level: int, message: str) -> None:
    logging.getLogger(__name__).log(level, message)


class _KernelFiles:
    """One function's files, behind the interface of Numba's `IndexDataCacheFile`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = kernel_folder()
        self._name = re.sub(r"\W", "", function.__name__)
        source = _digest_of_file(inspect.getfile(function))
        self._origin = (function.__module__, function.__code__.co_firstlineno, source)

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._name}-{_digest(_spelled((self._origin, key)).encode())}.nbc"

    def load(self, key: object) -> object:
        try:
            data = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, payload = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        saved_for, compiled = pickle.loads(payload)
        return compiled if saved_for == (self._origin, key) else None

    def save(self, key: object, compiled: object) -> None:
        payload = serialize.dumps(((self._origin, key), compiled))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(key).write_bytes(hashlib.sha256(payload).digest() + payload)
        except OSError as error:
            _say_once(
                logging.WARNING,
                f"Cannot keep compiled code in {self._folder}: {error.strerror}. Each run will "
                "compile again, unless PLYGROUND_CACHE names a folder that can be written.",
            )


class _Locator:
    """Stands where Numba would look for a folder that it can write, and make one."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        return cls()

    def get_cache_path(self) -> str:
        return str(kernel_folder())

    def ensure_cache_path(self) -> None:
        """`_KernelFiles` makes the folder as it saves."""

    def get_source_stamp(self) -> None:
        """The files' names cover their sources."""

    def get_disambiguator(self) -> str:
        return ""


class _Packing(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)


class KernelCache(caching.Cache):
    """What a dispatcher asks before it compiles, and tells afterwards."""

    _impl_class: Any = _Packing

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._cache_file: Any = _KernelFiles(function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        if compiled is None:
            _say_once(logging.INFO, "Compiling for this machine. Later runs skip this.")
        return compiled
