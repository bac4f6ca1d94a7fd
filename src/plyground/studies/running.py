"""Running a study, and writing its report."""

import importlib
import inspect
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

import filelock

from plyground.api.lookup import checked_seed
from plyground.core.errors import FileError, PlygroundError, SpecError, describe_exception, unknown
from plyground.core.files import reporting
from plyground.core.threads import worker_count
from plyground.core.user_code import load_name, name_of
from plyground.report.reports import write_page
from plyground.report.study import Findings, Study, write_up
from plyground.studies import NAMES

_MARK = ".plyground-study"


def run_study(
    study: str | Path | Callable[..., None],
    *,
    out: str | Path,
    quick: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    model: str | Path | None = None,
    agents: Sequence[object] = (),
    overwrite: bool = False,
) -> Findings:
    """Run a built-in study, a file that has a `run(study)`, or such a function, into `out`.

    `model` and `agents` go to a study that takes them.
    """
    run, folder = _found(study), Path(out)
    given = {"model": model, "agents": [agents] if isinstance(agents, str) else agents}
    options = {key: value for key, value in given.items() if value}
    for key in options.keys() - inspect.signature(run).parameters.keys():
        raise SpecError(f"This study takes no {key}.")
    notes = Study(folder, quick, checked_seed(seed), worker_count(jobs))
    with _claimed(folder, overwrite):
        try:
            run(notes, **options)
        except PlygroundError:
            raise
        except Exception as error:
            raise SpecError(f"The study raised {describe_exception(error)}.") from error
        sections, comparisons, conclusions = write_up(notes)
        about = inspect.getdoc(run) or f"A study by {name_of(run)}"
        title, *paragraphs = about.split("\n\n")
        sections[0].paragraphs.extend([*paragraphs, f"Seed {seed}. Intervals are 95%."])
        report = write_page(folder / "report.html", title.rstrip("."), sections)
    return Findings(
        report.report,
        report.plots,
        comparisons,
        conclusions,
        report.svg,
        report.pdf,
        report.warnings,
    )


def _found(study: str | Path | Callable[..., None]) -> Callable[..., None]:
    if callable(study):
        return study
    name = str(study).strip()
    if name.endswith(".py"):
        return cast(Callable[..., None], load_name(str(Path(name).expanduser().absolute()), "run"))
    if name.lower() not in NAMES:
        raise unknown("study", name, NAMES)
    return cast(
        Callable[..., None], importlib.import_module(f"plyground.studies.{name.lower()}").run
    )


@contextmanager
def _claimed(folder: Path, overwrite: bool) -> Iterator[None]:
    """Only what a study wrote is ever removed."""
    with reporting("write", folder), ExitStack() as stack:
        held = [path for path in folder.iterdir() if path.name != _MARK] if folder.exists() else []
        if held and not (folder / _MARK).exists():
            raise FileError(f"{folder} is not empty, and holds no study. Choose another --out.")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARK).touch()
        try:
            stack.enter_context(filelock.FileLock(folder / ".lock", timeout=0))
        except filelock.Timeout:
            raise FileError(f"Another study is running in {folder}.") from None
        runs = list(folder.glob("runs/[0-9][0-9]*-*"))
        if (runs or (folder / "report.html").exists()) and not overwrite:
            raise FileError(f"{folder} holds a study already. Replace it with --overwrite.")
        for run in runs:
            shutil.rmtree(run)
        lock = stack.pop_all()
    with lock:
        yield
