"""A user's files as they were when a run began, which is how all its workers see them."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from plyground.core.errors import FileError


@dataclass(frozen=True)
class Snapshot:
    """`copies` has the path of a copy for each path that the user gave.

    `sources` has the bytes of Python files, by absolute path. These are not copied, because code
    finds its data files from its own `__file__`. `originals` has the path and the `stamp` of what
    was copied, for workers on a machine that sees the user's folders but not the copies.
    """

    copies: Mapping[str, str] = field(default_factory=dict)
    sources: Mapping[str, bytes] = field(default_factory=dict)
    originals: Mapping[str, tuple[Path, int]] = field(default_factory=dict)

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


_NONE = Snapshot()
_CURRENT = ContextVar("snapshot", default=_NONE)


def current_snapshot() -> Snapshot:
    return _CURRENT.get()


def stamp(path: Path) -> int:
    return path.stat().st_mtime_ns


def located(given: str | Path) -> Path:
    """Where to read a file that the user named."""
    snapshot = current_snapshot()
    path = Path(snapshot.copies.get(str(given), given))
    if str(given) not in snapshot.originals or path.exists():
        return path
    original, then = snapshot.originals[str(given)]
    if original.exists() and stamp(original) != then:
        raise FileError(f"{given} changed during the run, and a worker cannot reach its copy.")
    return original


def read_source(path: Path) -> bytes:
    """A Python file's bytes. Raises `OSError`."""
    code = current_snapshot().sources.get(str(path))
    return path.read_bytes() if code is None else code


def import_from_snapshots() -> None:
    """Make `import` read a snapshot's sources too. Only for the process of a worker."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (sources := current_snapshot().sources):
            return None
        for finder in sys.meta_path:
            if finder is not self and (spec := finder.find_spec(name, path, target)):
                if spec.origin and spec.origin in sources:
                    spec.loader = _Loader(name, spec.origin)
                return spec
        return None


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from `__pycache__`, which follows the file on the disk."""
        return compile(read_source(Path(self.path)), self.path, "exec", dont_inherit=True)


_FINDER = _Finder()
