"""Loading a name from a user's file or module."""

import ast
import importlib
import importlib.util
import re
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from plyground.core.errors import (
    FileError,
    PlygroundError,
    SpecError,
    describe_exception,
    excerpt,
    unknown,
)
from plyground.core.seeding import text_digest
from plyground.core.snapshot import located, read_source

_FILE = re.compile(r"(.+?\.py):(\w+)(?::(.*))?", re.DOTALL)
_MODULE = re.compile(r"([^\W\d][\w.]*):([^\W\d]\w*)(?::(.*))?", re.DOTALL)


class _Beside:
    """Finds the modules beside users' files, after all installed ones.

    Two versions of an agent may each have a helper.py, so the folder of the latest file comes
    first. On `sys.path` the first folder would win, and worker processes would inherit that.
    """

    def __init__(self) -> None:
        self._folders: list[str] = []
        self._found: dict[str, str | None] = {}

    def prefer(self, folder: str) -> None:
        if self not in sys.meta_path:
            sys.meta_path.append(self)
        self._folders = list(dict.fromkeys([folder, *self._folders]))
        for name, origin in list(self._found.items()):
            if (spec := PathFinder.find_spec(name, [folder])) and spec.origin != origin:
                del self._found[name]
                for loaded in [key for key in sys.modules if key.split(".")[0] == name]:
                    del sys.modules[loaded]

    def files_in(self, folder: Path) -> list[Path]:
        """Those of every module or package that was ever found there, or is named like one."""
        specs = filter(None, (PathFinder.find_spec(name, [str(folder)]) for name in self._found))
        return [
            path
            for spec in specs
            for place in spec.submodule_search_locations or [str(spec.origin)]
            for path in (
                sorted(Path(place).rglob("*.py")) if Path(place).is_dir() else [Path(place)]
            )
        ]

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        spec = None if path else PathFinder.find_spec(name, self._folders)
        if spec:
            self._found[name] = spec.origin
        return spec


_BESIDE = _Beside()


def split_user_spec(spec: str) -> tuple[str, str, str] | None:
    """The absolute path or the module, the name, and the options of `file.py:Name:options`."""
    found = _FILE.fullmatch(spec) or _MODULE.fullmatch(spec)
    if not found:
        return None
    source = str(Path(found[1]).expanduser().absolute()) if found[1].endswith(".py") else found[1]
    return source, found[2], found[3] or ""


def load_name(source: str, name: str) -> Any:
    """Raises `FileError` or `SpecError`."""
    try:
        is_file = source.endswith(".py")
        module = _load_file(source) if is_file else _load_module(source)
    except PlygroundError:
        raise
    except (Exception, SystemExit) as error:
        raise SpecError(f"Cannot load {source}: {describe_exception(error)}.") from error
    if not hasattr(module, name):
        names = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        raise unknown(f"name in {source}:", name, names)
    return getattr(module, name)


def files_of(source: str) -> list[Path]:
    """A user's file, and then those that were imported from beside it."""
    path = Path(source)
    return list(dict.fromkeys([path, *_BESIDE.files_in(path.parent)]))


def name_of(thing: object) -> str:
    return str(getattr(thing, "__name__", type(thing).__name__))


def literal_options(options: Mapping[str, str]) -> dict[str, Any]:
    """Each option as a number, a tuple or a truth value if its text is one, or else as text."""
    return {key: _literal(text) for key, text in options.items()}


def _load_file(source: str) -> ModuleType:
    """A file runs again only once it has changed, so that its game and its agent share classes."""
    try:
        code = read_source(path := located(source))
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise FileError(f"There is no file {excerpt(source, 200)}.") from None
    # A name of its own, so that a user's random.py does not replace the standard one.
    name = f"_plyground_user_{text_digest(source):016x}"
    if getattr(sys.modules.get(name), "__loaded_from__", None) == (path, code):
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None  # Every .py path has a spec.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _BESIDE.prefer(str(path.parent))
    exec(compile(code, path, "exec"), vars(module))
    vars(module)["__loaded_from__"] = path, code
    return module


def _load_module(name: str) -> ModuleType:
    """One that is not installed may be in the current folder, as for `python -m`."""
    package, here = name.partition(".")[0], str(Path.cwd())
    if package not in sys.modules and PathFinder.find_spec(package, [here]):
        _BESIDE.prefer(here)
    return importlib.import_module(name)


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text.capitalize() if text.lower() in ("true", "false") else text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
