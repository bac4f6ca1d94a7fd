"""The runs under the folder that was named on the command line, as they are on the disk now."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plyground.api.runs import Run
from plyground.core import folder
from plyground.core.errors import FileError, printable
from plyground.core.seeding import text_digest
from plyground.web.errors import Refusal

MAX_RUNS, MAX_FOLDERS, MAX_NESTING = 1000, 10_000, 3


class IndexedRun(NamedTuple):
    """`edition` changes when the run is overwritten."""

    name: str
    run: Run
    edition: str

    @property
    def key(self) -> str:
        """What a request names it by."""
        return _key(self.name)

    @property
    def stamp(self) -> str:
        """It changes with anything that the run writes."""
        files = [file_stamp(self.run.path / name) for name in (folder.LOG, folder.MODEL)]
        return _key(" ".join([self.edition, *files]))


class RunIndex:
    """It remembers only where each run was found, so that one run costs no walk through all."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._places: dict[str, tuple[str, Path]] = {}

    def runs(self) -> list[IndexedRun]:
        """By name. A folder that cannot be read is left out."""
        runs = sorted(itertools.islice(self._found(), MAX_RUNS), key=lambda found: found.name)
        self._places = {found.key: (found.name, found.run.path) for found in runs}
        return runs

    def find(self, key: str) -> IndexedRun:
        if found := self._with_key(key):
            return found
        raise Refusal(404, "There is no such run.")

    def named(self, name: str) -> IndexedRun | None:
        return self._with_key(_key(name))

    def _with_key(self, key: str) -> IndexedRun | None:
        if place := self._places.get(key):
            return _read(*place)
        return next((found for found in self.runs() if found.key == key), None)

    def _found(self) -> Iterator[IndexedRun]:
        root = self._root
        for place, folders, files in itertools.islice(os.walk(root), MAX_FOLDERS):
            parts = Path(place).relative_to(root).parts
            folders[:] = [name for name in folders if name[0] != "." and len(parts) < MAX_NESTING]
            name = printable("/".join(parts) or Path(place).resolve().name)
            if folder.SETTINGS in files and (found := _read(name, Path(place))):
                yield found


def file_stamp(path: Path) -> str:
    """Text that changes when a file is written or replaced, and is empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"


def _read(name: str, path: Path) -> IndexedRun | None:
    edition = _key(file_stamp(path / folder.SETTINGS))
    try:
        return IndexedRun(name, Run(path), edition)
    except FileError:
        return None


def _key(text: str) -> str:
    return f"{text_digest(text):016x}"
