"""A report of one or several runs: one HTML file that needs no other."""

import base64
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from plyground.api.runs import Run
from plyground.core.errors import FileError, printable
from plyground.core.files import replaced, reporting
from plyground.core.options import check_number
from plyground.core.report_files import listed_files
from plyground.report.csv_export import FILE_NAMES, write_rows
from plyground.report.labels import words_of
from plyground.report.parts import ReportSection

if TYPE_CHECKING:
    from plyground.report.images import PlotImages

MAX_RUNS = 100


@dataclass(frozen=True)
class Report:
    """The files that were written: the page, its plots as PNG, SVG and PDF, and any CSV.

    `notes` say how each run's games ended, and `warnings` what is missing or was forfeited.
    """

    report: Path
    plots: Sequence[Path]
    csv: Sequence[Path]
    svg: Sequence[Path]
    pdf: Sequence[Path]
    warnings: Sequence[str]
    notes: Sequence[str] = ()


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
    parts = list(sections(named))
    report = write_page(page, ", ".join(named), parts, list(sheets))
    for path, kind in sheets.items():
        write_rows(named, kind, path)
    return replace(report, notes=[point for part in parts for point in part.points])


def write_page(
    page: Path, title: str, parts: Sequence[ReportSection], sheets: Sequence[Path] = ()
) -> Report:
    """Write the page and its plots. A page lists its files, and only those are ever replaced."""
    font_key: dict[str, str] = {}
    drawn = _images(parts, font_key)
    images = {
        _beside(page, f"{name}.{suffix}"): data
        for name, each in drawn.items()
        for suffix, data in each.files.items()
    }
    with reporting("write", page):
        old, new = set(listed_files(page)), {page, *images, *sheets}
        for path in sorted(new - old):
            if path.exists():
                raise FileError(f"{path} exists and is not of a report. Choose another --out.")
        page.parent.mkdir(parents=True, exist_ok=True)
    footnotes = [_font_note(font_key)] if font_key else []

    def listing(files: set[Path]) -> bytes:
        return _filled(title, parts, drawn, [path.name for path in files], footnotes).encode()

    # Until the old files are gone the page lists them too, so that a crash orphans none.
    for path, data in ({page: listing(old | new)} | images).items():
        _write(path, data)
    if stale := old - new:
        for path in stale:
            with reporting("remove", path):
                path.unlink()
        _write(page, listing(new))
    png, svg, pdf = ([p for p in images if p.suffix == end] for end in (".png", ".svg", ".pdf"))
    warnings = [warning for part in parts for warning in part.warnings]
    return Report(page, png, sheets, svg, pdf, warnings + footnotes)


def _write(path: Path, data: bytes) -> None:
    with replaced(path) as temporary:
        temporary.write_bytes(data)


def render(title: str, parts: Sequence[ReportSection]) -> str:
    """The page alone, with no file beside it."""
    return _filled(title, parts, _images(parts))


def _images(
    parts: Sequence[ReportSection], font_key: dict[str, str] | None = None
) -> dict[str, "PlotImages"]:
    from plyground.report.images import plot_images

    return {plot.name: plot_images(plot, font_key) for part in parts for plot in part.plots}


def _filled(
    title: str,
    parts: Sequence[ReportSection],
    images: Mapping[str, "PlotImages"],
    files: Iterable[str] = (),
    footnotes: Sequence[str] = (),
) -> str:
    import jinja2

    source = Path(__file__).with_name("page.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(
        title=f"Plyground: {title}",
        sections=parts,
        images=images,
        footnotes=footnotes,
        words_of=words_of,
        files=" ".join(map(quote, sorted(files))),
        data_url=lambda svg: f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}",
    )


def _font_note(font_key: Mapping[str, str]) -> str:
    key = ", ".join(f"{number} for {words}" for words, number in font_key.items())
    return (
        f"No font here has all the letters of the labels, so the PNG and PDF files show {key}. "
        "Install one, such as Noto Sans CJK, and write the report again."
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
