"""Running a study, and writing its report."""

import importlib
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from plyground.api.lookup import checked_seed
from plyground.core.errors import PlygroundError, SpecError, describe_exception, unknown
from plyground.core.threads import worker_count
from plyground.core.user_code import load_name, name_of
from plyground.report.reports import write_page
from plyground.report.study import Findings, Study, write_up
from plyground.studies import NAMES
from plyground.studies.study_folder import StudyFolder, models_named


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
    game: object = None,
    minutes: float | None = None,
) -> Findings:
    """Run a built-in study, a file that has a `run(study)`, or such a function, into `out`.

    `model`, `agents`, `game` and `minutes` go to a study that takes them.
    """
    run, entrants = _found(study), [agents] if isinstance(agents, str) else agents
    folder = StudyFolder(Path(out), filter(None, [model, *models_named(entrants)]))
    given = {"model": model, "agents": entrants, "game": game, "minutes": minutes}
    options = {key: value for key, value in given.items() if value not in (None, (), [])}
    for key in options.keys() - inspect.signature(run).parameters.keys():
        raise SpecError(f"This study takes no {key}.")
    notes = Study(folder.run_folder, quick, checked_seed(seed), worker_count(jobs))
    with folder.claimed(overwrite):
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
        report = write_page(folder.path / "report.html", title.rstrip("."), sections)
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
