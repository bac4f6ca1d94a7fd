"""A report of one or several runs: one HTML file that needs no other."""

import base64
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from plyground.api.runs import Run
from plyground.core.errors import FileError, printable
from plyground.core.files import replaced, reporting
from plyground.core.options import check_number
from plyground.report.rows import FILE_NAMES, write_rows

if TYPE_CHECKING:
    from plyground.report.sections import Section

MAX_RUNS = 100
_MARK = b'<meta name="generator" content="Plyground">'


@dataclass(frozen=True)
class Report:
    """The files that were written: the page, its plots as PNG, and any CSV."""

    report: Path
    plots: Sequence[Path]
    csv: Sequence[Path]


def write_report(*runs: str | Path, out: str | Path | None = None, csv: bool = False) -> Report:
    """Write into the folder `out`, or to that file if it ends in .html. Raises `FileError`.

    By default it is `report`, within the run's folder if there is one run.
    """
    from plyground.report.sections import sections  # Matplotlib is slow to load.

    check_number("The number of runs", len(runs), int, (1, MAX_RUNS))
    named = _named([Path(run) for run in runs])
    target = Path(out) if out else Path(runs[0] if len(named) == 1 else "") / "report"
    page = target if target.suffix.lower() in (".html", ".htm") else target / "report.html"
    parts, kinds = list(sections(named)), {run.kind for run in named.values()}
    images = {_beside(page, f"{plot.name}.png"): plot.png for s in parts for plot in s.plots}
    sheets = {_beside(page, FILE_NAMES[kind]): kind for kind in FILE_NAMES if csv and kind in kinds}
    with reporting("write", page):
        if not (page.is_file() and _MARK in page.read_bytes()):
            for path in filter(Path.exists, [page, *images, *sheets]):
                raise FileError(f"{path} exists and is not of a report. Choose another --out.")
        page.parent.mkdir(parents=True, exist_ok=True)
    for path, data in ({page: render(named, parts).encode()} | images).items():
        with replaced(path) as temporary:
            temporary.write_bytes(data)
    for path, kind in sheets.items():
        write_rows(named, kind, path)
    return Report(page, list(images), list(sheets))


def render(runs: Mapping[str, Run], parts: Sequence["Section"]) -> str:
    import jinja2

    source = Path(__file__).with_name("page.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    title = f"Plyground: {', '.join(runs)}"
    return template.render(
        title=title, sections=parts, base64=lambda data: base64.b64encode(data).decode()
    )


def _named(paths: Sequence[Path]) -> dict[str, Run]:
    """By as much of each path as tells them apart, since a report may be shared."""
    places = {path.resolve(): path for path in paths}
    if len({place.name for place in places}) == len(places):
        return {printable(place.name): Run(path) for place, path in places.items()}
    levels = zip(*(place.parent.parts for place in places), strict=False)
    common = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, levels)))
    return {printable("/".join(place.parts[common:])): Run(path) for place, path in places.items()}


def _beside(page: Path, name: str) -> Path:
    return page.with_name(f"{page.stem}-{name}")
