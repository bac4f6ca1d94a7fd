"""A report of one or several runs: one HTML file that needs no other."""

import base64
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from plyground.api.runs import Run
from plyground.core.errors import FileError, printable
from plyground.core.files import replaced, reporting
from plyground.core.options import check_number
from plyground.report.rows import FILE_NAMES, write_rows

if TYPE_CHECKING:
    from plyground.report.sections import Section

MAX_RUNS = 100
_FILES = re.compile(rb'<meta name="plyground-files" content="([^"]*)">')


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
    kinds = {run.kind for run in named.values()}
    sheets = {_beside(page, FILE_NAMES[kind]): kind for kind in FILE_NAMES if csv and kind in kinds}
    report = write_page(page, ", ".join(named), list(sections(named)), list(sheets))
    for path, kind in sheets.items():
        write_rows(named, kind, path)
    return report


def write_page(
    page: Path, title: str, parts: Sequence["Section"], sheets: Sequence[Path] = ()
) -> Report:
    """Write the page and its plots. A page lists its files, and only those are ever replaced."""
    images = {_beside(page, f"{plot.name}.png"): plot.png for s in parts for plot in s.plots}
    with reporting("write", page):
        listed = _FILES.search(page.read_bytes()) if page.is_file() else None
        own = {unquote(name) for name in listed[1].split()} if listed else set()
        for path in [page, *images, *sheets]:
            if path.exists() and path.name not in own:
                raise FileError(f"{path} exists and is not of a report. Choose another --out.")
            own.add(path.name)
        page.parent.mkdir(parents=True, exist_ok=True)
    for path, data in ({page: render(title, parts, own).encode()} | images).items():
        with replaced(path) as temporary:
            temporary.write_bytes(data)
    return Report(page, list(images), sheets)


def render(title: str, parts: Sequence["Section"], files: Iterable[str] = ()) -> str:
    import jinja2

    source = Path(__file__).with_name("page.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(
        title=f"Plyground: {title}",
        sections=parts,
        files=" ".join(map(quote, sorted(files))),
        base64=lambda data: base64.b64encode(data).decode(),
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
