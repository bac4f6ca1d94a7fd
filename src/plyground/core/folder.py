"""A run's folder: its settings, its lock and its append-only log."""

import difflib
import json
import logging
import os
import shutil
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import filelock

from plyground.core.errors import FileError, SpecError
from plyground.core.files import header, read_header, replaced, reporting
from plyground.core.report_files import listed_files

_Record = TypeVar("_Record")
FORMAT_VERSION = 1
SETTINGS = "settings.json"
LOG = "log.jsonl"
CHECKPOINT = "checkpoint.safetensors"
MODEL = "model.safetensors"
FOREST_DATA = "forest-data.npz"
SET_ASIDE = "set-aside.jsonl"
REPORT = "report/report.html"
_LOCK, _LOCK_SECONDS = ".lock", 0.2
_ASKING = threading.Lock()  # Two who asked at once would take each other for a run.
_TRAINED = (MODEL, FOREST_DATA, CHECKPOINT)
# The folder of a run that overwrites another: before it has something to keep, and after.
_REPLACEMENT, _MOVING_IN = ".replacement", ".moving-in"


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


def is_running(folder: Path) -> bool:
    """Whether a run holds the folder's lock. It is tried for a moment, for which a run waits."""
    with _ASKING:
        try:
            if (folder / _LOCK).exists():
                with filelock.FileLock(folder / _LOCK, blocking=False):
                    pass
        except OSError as error:
            return isinstance(error, filelock.Timeout)
    return False


def run_files(folder: Path) -> list[Path]:
    """What Plyground wrote for the run in a folder, its report included.

    The settings come last, so that removing these in order leaves no file without them.
    """
    trained = _TRAINED if read_settings(folder).get("kind") == "training" else ()
    files = [folder / name for name in (*trained, SET_ASIDE, LOG, SETTINGS)]
    return [*listed_files(folder / REPORT), *filter(Path.exists, files)]


def remove_run(folder: Path) -> None:
    """Remove a run's own files, and its folder if nothing else is in it."""
    for path in run_files(folder) if (folder / SETTINGS).exists() else ():
        path.unlink()
    (folder / _LOCK).unlink(missing_ok=True)
    _remove_if_empty((folder / REPORT).parent)
    _remove_if_empty(folder)


class RunLog(Log):
    """The log of a run that is open. The run's other files go beside `path`.

    A run that overwrites another begins in a hidden folder, and `keep` moves it into place.
    `saved_settings` are those that a resumed run began with.
    """

    def __init__(self, path: Path, saved_settings: Mapping[str, Any], lines_count: bool) -> None:
        super().__init__(path)
        self.saved_settings, self._lines_count = saved_settings, lines_count
        self.replacing = False

    def append(self, entries: Iterable[Mapping[str, Any]]) -> None:
        super().append(entries)
        if self.replacing and self._lines_count and self.sync():
            self.keep()

    def keep(self) -> None:
        """Say that the run has something to keep, so that the one it overwrites may go."""
        if self.replacing:
            folder = self.path.parents[1]
            with reporting("replace the run in", folder):
                self.path.parent.rename(folder / _MOVING_IN)
                self.path, self.replacing = folder / LOG, False
                _move_in(folder)

    def rewrite_settings(self, settings: Mapping[str, Any]) -> None:
        with replaced(self.path.with_name(SETTINGS)) as temporary:
            temporary.write_text(f"{header('run', FORMAT_VERSION, settings)}\n")


@contextmanager
def open_run(
    folder: Path,
    settings: Mapping[str, Any],
    *,
    resume: bool,
    overwrite: bool,
    may_change: Collection[str] = (),
    lines_count: bool = True,
) -> Iterator[RunLog]:
    """Lock a folder for a new or resumed run, and yield its log.

    A resumed run must keep its settings, but for the keys in `may_change`. With `lines_count` a
    line of the log is something to keep. Otherwise the caller says when, with `RunLog.keep`.
    """
    if resume and overwrite:
        raise SpecError("Choose one of resume and overwrite.")
    with reporting("use the folder", folder):
        if resume and not (folder / SETTINGS).exists():
            raise _nothing_to_resume(folder)
    with _locked(folder):
        with reporting("use the folder", folder):
            _move_in(folder)
            shutil.rmtree(folder / _REPLACEMENT, ignore_errors=True)
            saved = _saved_settings(folder, settings["kind"])
            log = RunLog(folder / LOG, saved if resume else {}, lines_count)
            if resume:
                kept = {key: value for key, value in settings.items() if key not in may_change}
                _check_unchanged(folder, saved, kept)
            elif saved and not overwrite:
                raise FileError(
                    f"{folder} already holds a run. Go on with --resume, replace it with "
                    "--overwrite, or choose another folder."
                )
            elif saved:
                (folder / _REPLACEMENT).mkdir()
                log.path, log.replacing = folder / _REPLACEMENT / LOG, True
        try:
            if not resume:
                log.rewrite_settings(settings)
            log.sync()
            yield log
        finally:
            if log.replacing:
                shutil.rmtree(folder / _REPLACEMENT, ignore_errors=True)
                logging.getLogger(__name__).warning(
                    "The new run had nothing to keep, so %s holds the old one as before.", folder
                )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = filelock.FileLock(folder / _LOCK, timeout=_LOCK_SECONDS)
    with reporting("use the folder", folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise FileError(f"{folder} is in use by another run.") from None
    try:
        yield
    finally:
        lock.release()


def _move_in(folder: Path) -> None:
    """Put a replacement in the old run's place. If this is cut short, doing it again ends it."""
    new = folder / _MOVING_IN
    if (new / SETTINGS).exists():  # They move first, so until then all that is here is old.
        for path in run_files(folder)[:-1]:
            path.unlink()
        _remove_if_empty((folder / REPORT).parent)
        (new / SETTINGS).replace(folder / SETTINGS)
    if new.exists():
        for path in sorted(new.iterdir()):
            path.replace(folder / path.name)
        new.rmdir()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _nothing_to_resume(folder: Path) -> FileError:
    runs = [path.parent.name for path in folder.parent.glob(f"*/{SETTINGS}")]
    nearest = difflib.get_close_matches(folder.name, runs, n=1)
    suggestion = f" Did you mean {folder.with_name(nearest[0])}?" if nearest else ""
    return FileError(
        f"There is no run in {folder} to resume.{suggestion} To start one, leave out --resume."
    )


def _saved_settings(folder: Path, kind: str) -> dict[str, Any]:
    """The settings of the run in a folder, if any. Other files are not ours to replace."""
    if not (folder / SETTINGS).exists():
        for name in (*_TRAINED, SET_ASIDE, LOG):
            if (folder / name).exists():
                raise FileError(f"{folder} holds a {name} of no known run. Choose another folder.")
        return {}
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
