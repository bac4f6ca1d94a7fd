"""A study's folder. A study that overwrites another removes it only once it has its own report.

The mark file lists the runs that studies wrote. Nothing else under `runs` is ever removed.
"""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from plyground.core.errors import FileError
from plyground.core.files import read_text_file, replaced, reporting
from plyground.core.folder import SETTINGS, read_settings, remove_run, run_files

_MARK = ".plyground-study"
_SET_ASIDE, _DISCARDED = ".replaced", ".discarded"
_NUMBERED = "[0-9][0-9]*-*"


class StudyFolder:
    """`inputs` are the models that the new study reads. A run that holds one stays as it is."""

    def __init__(self, path: Path, inputs: Iterable[str | Path]) -> None:
        self.path, self._runs, self._aside = path, path / "runs", path / _SET_ASIDE
        self._inputs = [Path(each).expanduser().resolve() for each in inputs]
        self._old: list[str] = []
        self._new: list[str] = []

    @contextmanager
    def claimed(self, overwrite: bool) -> Iterator[None]:
        """If the block fails, a study that was here is left as it was."""
        with self._locked():
            with reporting("write", self.path):
                self._put_back()  # After a study that was killed.
                self._old = self._listed_runs()
                replacing = bool(self._old) or (self.path / "report.html").exists()
            if replacing and not overwrite:
                raise FileError(f"{self.path} holds a study already. Replace it with --overwrite.")
            try:
                yield
            except BaseException:
                with suppress(OSError, FileError):  # The study's own error says more.
                    self._remove(self._new if replacing else [])
                    self._put_back()
                    self._list_runs()
                raise
            with reporting("write", self.path):
                if self._aside.exists():  # Renamed first, so that half of it is never put back.
                    shutil.rmtree(self.path / _DISCARDED, ignore_errors=True)
                    shutil.rmtree(self._aside.rename(self.path / _DISCARDED))
                self._remove(name for name in self._old if name not in self._new)
                self._list_runs()

    def run_folder(self, name: str) -> Path:
        """Where the new study's run of this name may be written."""
        while self._is_input(name) or (self._holds_run(name) and name not in self._old):
            name += "-new"
        with reporting("write", self.path):
            self._new.append(name)
            self._list_runs(name)
            if self._holds_run(name):
                _move(run_files(self._runs / name)[::-1], self._runs, self._aside)
        return self._runs / name

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.path / ".lock", blocking=False)
        with reporting("write", self.path):
            if self.path.exists() and any(self.path.iterdir()) and not (self.path / _MARK).exists():
                raise FileError(
                    f"{self.path} is not empty, and holds no study. Choose another --out."
                )
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / _MARK).touch()
            try:
                lock.acquire()
            except filelock.Timeout:
                raise FileError(f"Another study is running in {self.path}.") from None
        try:
            yield
        finally:
            lock.release()

    def _holds_run(self, name: str) -> bool:
        return (self._runs / name / SETTINGS).is_file()

    def _is_input(self, name: str) -> bool:
        return any(each.is_relative_to((self._runs / name).resolve()) for each in self._inputs)

    def _listed_runs(self) -> list[str]:
        """An empty mark is of the first format, in which a run's seed ends in its number."""
        mark = read_text_file(self.path / _MARK)
        runs = [path for path in self._runs.glob(_NUMBERED) if self._holds_run(path.name)]
        return [run.name for run in runs if (run.name in mark.split() if mark else _seeded(run))]

    def _list_runs(self, *coming: str) -> None:
        names = {*filter(self._holds_run, self._old + self._new), *self._names_aside(), *coming}
        with replaced(self.path / _MARK) as temporary:
            temporary.write_text("\n".join(sorted(names)) + "\n", "utf-8")

    def _names_aside(self) -> list[str]:
        return [path.name for path in self._aside.glob(_NUMBERED)]

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            if not self._is_input(name):
                remove_run(self._runs / name)

    def _put_back(self) -> None:
        for name in self._names_aside():
            if not self._is_input(name):
                remove_run(self._runs / name)
                files = [path for path in (self._aside / name).rglob("*") if path.is_file()]
                _move(
                    sorted(files, key=lambda path: path.name == SETTINGS), self._aside, self._runs
                )
                shutil.rmtree(self._aside / name)
        with suppress(OSError):
            self._aside.rmdir()


def models_named(agents: Iterable[object]) -> Iterator[str]:
    """The paths after `model=` in specs, and in the text of agents given as settings."""
    for agent in agents:
        for quoted in re.findall(
            r"""(?i)model\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,]*))""", str(agent)
        ):
            yield "".join(quoted).strip()


def _seeded(run: Path) -> bool:
    with suppress(FileError, KeyError, TypeError, ValueError):
        return bool(read_settings(run)["seed"] % 1000 == int(run.name.partition("-")[0]))
    return False


def _move(files: Iterable[Path], source: Path, target: Path) -> None:
    for path in files:
        moved = target / path.relative_to(source)
        moved.parent.mkdir(parents=True, exist_ok=True)
        path.replace(moved)
