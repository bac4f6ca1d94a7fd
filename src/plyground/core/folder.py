"""A run's folder: its settings, its lock and its append-only log."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import filelock

from plyground.core.errors import FileError, SpecError
from plyground.core.files import header, read_header, replaced, reporting

_Record = TypeVar("_Record")
FORMAT_VERSION = 1
SETTINGS = "settings.json"
LOG = "log.jsonl"
CHECKPOINT = "checkpoint.safetensors"
MODEL = "model.safetensors"
FOREST_DATA = "forest-data.npz"
_LOCK = ".lock"
# Settings go last when a run is removed, so that no other file is ever left without them.
_RUN_FILES = (MODEL, FOREST_DATA, CHECKPOINT, LOG, SETTINGS)


class Log:
    """A JSON Lines file that only grows, apart from dropping its tail on resuming."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def entries(self) -> Iterator[tuple[Any, int]]:
        """Each whole line, and the size of the log up to its end. A torn last line is left out."""
        size = 0
        with reporting("read", self.path), self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    return
                size += len(line)
                try:
                    yield json.loads(line), size
                except (ValueError, RecursionError):
                    raise FileError(f"{self.path} is damaged at line {number}.") from None

    def records(
        self, version: int, read: Callable[[Mapping[str, Any]], _Record | None]
    ) -> Iterator[tuple[_Record, int]]:
        """The same for lines that name their format, and that `read` makes into games."""
        for number, (entry, size) in enumerate(self.entries(), 1):
            fields = entry if isinstance(entry, dict) else {}
            if fields.get("version", version) != version:
                raise FileError(
                    f"Line {number} of {self.path} is of a newer format. Upgrade Plyground."
                )
            if (record := read(fields)) is None:
                raise FileError(
                    f"{self.path} is damaged: line {number} is not the record of a game."
                )
            yield record, size

    def stray(self, number: int) -> FileError:
        return FileError(
            f"{self.path} is damaged: game {number} is repeated or is not of this run."
        )

    def append(self, entries: Iterable[Mapping[str, Any]]) -> None:
        with reporting("write", self.path), self.path.open("ab") as file:
            file.writelines(f"{json.dumps(entry)}\n".encode() for entry in entries)

    def sync(self) -> int:
        """Force the log onto the disk, and return its size."""
        with reporting("write", self.path), self.path.open("ab") as file:
            os.fsync(file.fileno())
            return file.tell()

    def cut(self, size: int) -> None:
        if self.sync() < size:
            raise FileError(f"{self.path} is damaged: it is shorter than its checkpoint says.")
        with reporting("write", self.path):
            os.truncate(self.path, size)


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    with reporting("read", path):
        return read_header(path.read_bytes(), "run", FORMAT_VERSION, path)


@contextmanager
def open_run(
    folder: Path, settings: Mapping[str, Any], *, resume: bool, overwrite: bool
) -> Iterator[Log]:
    """Lock a folder for a new or resumed run, and yield its log."""
    if resume and overwrite:
        raise SpecError("Choose one of resume and overwrite.")
    lock = filelock.FileLock(folder / _LOCK, blocking=False)
    with reporting("use the folder", folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise FileError(f"{folder} is in use by another run.") from None
    try:
        log = Log(folder / LOG)
        with reporting("use the folder", folder):
            present = [name for name in _RUN_FILES if (folder / name).exists()]
            saved = _saved_settings(folder, present, settings["kind"])
            if saved and resume:
                _check_unchanged(folder, saved, settings)
            elif saved and not overwrite:
                raise FileError(
                    f"{folder} already holds a run. Go on with --resume, replace it with "
                    "--overwrite, or choose another folder."
                )
            else:
                for name in present:
                    (folder / name).unlink()
                with replaced(folder / SETTINGS) as temporary:
                    temporary.write_text(f"{header('run', FORMAT_VERSION, settings)}\n")
        log.sync()
        yield log
    finally:
        lock.release()


def _saved_settings(folder: Path, present: Sequence[str], kind: str) -> dict[str, Any]:
    """The settings of the run in a folder, if any. Other files are not ours to replace."""
    if not present:
        return {}
    if SETTINGS not in present:
        raise FileError(f"{folder} holds a {present[0]} of no known run. Choose another folder.")
    saved = read_settings(folder)
    if saved.get("kind") != kind:
        raise FileError(f"{folder} holds a run that is no {kind}. Choose another folder.")
    return saved


def _check_unchanged(folder: Path, saved: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    for key, value in json.loads(json.dumps(settings)).items():
        if saved.get(key) != value:
            raise FileError(
                f"Cannot resume {folder} with changed settings: '{key}' was "
                f"{json.dumps(saved.get(key))} and is now {json.dumps(value)}."
            )
