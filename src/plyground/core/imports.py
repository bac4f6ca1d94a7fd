"""The files of a user's own that some code imports, found without running it."""

import ast
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from plyground.core.snapshot import read_source

_LIBRARIES = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1])


def is_users_own(path: Path) -> bool:
    """Whether a file is no part of Python, of Plyground or of an installed package."""
    installed = {"site-packages", "dist-packages"}.intersection(path.parts)
    return not installed and not any(path.is_relative_to(folder) for folder in _LIBRARIES)


def syntax_of(path: Path) -> ast.Module | None:
    """None if the file cannot be read as Python. Whoever imports it reports that."""
    try:
        return ast.parse(read_source(path))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None


def with_imports(paths: Iterable[Path], beside: Path | None = None) -> set[Path]:
    """These files, and all of the user's own that they import, even inside a function.

    `beside` is a folder that is searched after `sys.path`.
    """
    found, waiting = set[Path](), list(paths)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imported_by(path, beside)
    return found


def module_files(name: str, beside: Path | None = None) -> list[Path]:
    """The user's own files that `import name` runs: the module's, and its packages'."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names:
        return []
    roots = [Path(entry).absolute() for entry in sys.path] + ([beside] if beside else [])
    if loaded := getattr(sys.modules.get(top), "__path__", None):  # As by an editable install.
        roots += [Path(folder).parent for folder in loaded]
    files = next(filter(None, (_files_under(root, name) for root in roots)), [])
    return list(filter(is_users_own, files))


def _imported_by(path: Path, beside: Path | None) -> Iterator[Path]:
    for node in ast.walk(syntax_of(path) or ast.Pass()):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from module_files(alias.name, beside)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:  # Each may be a module too.
                name = ".".join(filter(None, (node.module, alias.name)))
                if not node.level:
                    yield from module_files(name, beside)
                elif node.level <= len(path.parents):
                    yield from _files_under(path.parents[node.level - 1], name)


def _files_under(folder: Path, name: str) -> list[Path]:
    files: list[Path] = []
    for part in name.split("."):
        files += filter(Path.is_file, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part
    return files
