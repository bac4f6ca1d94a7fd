"""What a study gathers as it runs, and how its figures are set against the published ones."""

import functools
import logging
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat, TypedDict, TypeVar, overload

import numpy as np

from plyground.api.runs import TRAINING, Run
from plyground.arena.intervals import Interval, mean_interval
from plyground.core import folder
from plyground.core.errors import SpecError, excerpt, printable
from plyground.core.figures import share
from plyground.core.notebook import Tabular, flat
from plyground.report.endings import EndingCounts, RunEndings, endings_table
from plyground.report.labels import short_labels
from plyground.report.parts import Plot, ReportSection, ReportTable

if TYPE_CHECKING:  # Matplotlib is slow to load.
    from matplotlib.axes import Axes

_Size = TypeVar("_Size")
Estimate = tuple[float | None, Interval]  # A value and its 95% interval.
Published = float | Interval


class RunArguments(TypedDict):
    out: Path
    seed: int
    jobs: int | None


@dataclass(frozen=True)
class Comparison:
    """`published` is a number, or a range with None for an open end."""

    what: str
    published: Published
    ours: float | None
    ci95: Interval
    verdict: str


@dataclass(frozen=True)
class Findings(Tabular):
    """The files that a study wrote, and all that it concluded. `plots` are the PNG files.

    `warnings` tell of forfeited and missing games, which the conclusions may rest on.
    """

    report: Path
    plots: Sequence[Path]
    comparisons: Sequence[Comparison]
    conclusions: Sequence[str]
    svg: Sequence[Path]
    pdf: Sequence[Path]
    warnings: Sequence[str]

    def _rows(self) -> list[dict[str, Any]]:
        return [flat(vars(each) | {"published": str(each.published)}) for each in self.comparisons]


class Study:
    """What a study's `run` is given. An estimate is a value and its interval: `(5, (4, 6))`."""

    def __init__(
        self, folder_of: Callable[[str], Path], quick: bool, seed: int, jobs: int | None
    ) -> None:
        self._folder_of, self._quick, self._seed, self._jobs = folder_of, quick, seed, jobs
        self._comparisons, self._conclusions = list[Comparison](), list[str]()
        self._comparison_rows, self._results = list[list[str]](), ReportSection("Results")
        self._runs = list[Path]()

    def size(self, full: _Size, quick: _Size) -> _Size:
        return quick if self._quick else full

    def arguments(self, name: str) -> RunArguments:
        """`out`, `seed` and `jobs` for one run. Each run has its own folder and a fresh seed."""
        number = len(self._runs) + 1
        logging.getLogger(__name__).info("Run %d: %s", number, name)
        self._runs.append(out := self._folder_of(f"{number:02}-{_file_name(name)}"))
        return {"out": out, "seed": (1000 * self._seed + number) % 2**64, "jobs": self._jobs}

    @staticmethod
    def mean(samples: Sequence[float]) -> Estimate:
        values = np.asarray(samples, float)
        return float(values.mean()), mean_interval(values, float(np.abs(values).max()))

    @staticmethod
    def share(count: float, total: int) -> Estimate:
        """With Wilson's interval."""
        from scipy.stats import binomtest

        low, high = binomtest(round(count), total).proportion_ci(method="wilson")
        return count / total, (float(low), float(high))

    def say(self, conclusion: str) -> None:
        self._conclusions.append(conclusion)

    def compare(self, what: str, published: Published, ours: Estimate, unit: str = "") -> None:
        """The unit `%` shows shares as percentages."""
        verdict = _verdict(published, ours[1])
        self._comparisons.append(Comparison(what, published, *ours, verdict))
        theirs = _range(published, unit) if isinstance(published, tuple) else _text(published, unit)
        cells = _text(ours[0], unit), _range(ours[1], unit)
        self._comparison_rows.append([what, theirs, *cells, verdict])

    def table(
        self, caption: str, headings: Sequence[str], rows: Sequence[Sequence[object]]
    ) -> None:
        """A cell is text, a number or an estimate. A heading that ends in % is of shares."""
        texts = [[_cell(c, h[-1:]) for c, h in zip(row, headings, strict=True)] for row in rows]
        names = [heading.removesuffix("%").strip() for heading in headings]
        self._results.tables.append(ReportTable(caption, names, texts))

    def intervals(self, name: str, caption: str, unit: str, rows: Mapping[str, Estimate]) -> None:
        """A plot with a dot and a line for each estimate, and the same as a table."""
        from plyground.report import canvas, plots

        self.table(caption, ["", unit], list(rows.items()))
        labels = short_labels(map(printable, rows), canvas.LONGEST_LABEL)
        drawn = {
            labels[printable(label)]: plots.IntervalRow(*estimate, _cell(estimate, ""))
            for label, estimate in rows.items()
        }
        draw = functools.partial(plots.intervals, unit, drawn, remark="")
        self._results.plots.append(Plot(_file_name(name), caption, draw))

    def heat_map(
        self,
        name: str,
        caption: str,
        across: str,
        up: str,
        shares: Mapping[str, Mapping[str, Estimate]],
    ) -> None:
        """A grid of shares by row and then column, coloured around a half, and its table."""
        from plyground.report import plots

        columns = list(next(iter(shares.values()), ()))
        grid = [[row[column] for column in columns] for row in shares.values()]
        rows = [[label, *row] for label, row in zip(shares, grid, strict=True)]
        self.table(caption, [up, *(f"{column} %" for column in columns)], rows)
        sides = (across, list(map(printable, columns))), (up, list(map(printable, shares)))
        draw = functools.partial(plots.heat_map, *sides, grid)
        self._results.plots.append(Plot(_file_name(name), caption, draw))

    @overload
    def plot(self, name: str, caption: str, across: str, up: str) -> "Axes": ...

    @overload
    def plot(self, name: str, caption: str, across: str, up: str, panels: int) -> list["Axes"]: ...

    def plot(
        self, name: str, caption: str, across: str, up: str, panels: int = 1
    ) -> "Axes | list[Axes]":
        """Matplotlib axes to draw on, or a list of several. Labelled series get a legend."""
        from plyground.report.canvas import Canvas

        canvas = Canvas(across, up, panels)
        self._results.plots.append(Plot(_file_name(name), caption, canvas.arrange))
        return canvas.panels if panels > 1 else canvas.panels[0]


def write_up(study: Study) -> tuple[list[ReportSection], list[Comparison], list[str]]:
    """The report's sections, the comparisons and the conclusions."""
    summary, results, rows = ReportSection("Summary"), study._results, study._comparison_rows
    names = [plot.name for plot in results.plots]
    if len(set(names)) < len(names):
        raise SpecError(f"Two plots of the study have one name, in {excerpt(names, 200)}.")
    differences = [
        f"Differs from the published account. {what}: {ours} here (95%: {ends}), against {theirs}."
        for what, theirs, ours, ends, verdict in rows
        if verdict.startswith("Ours")
    ]
    headings = ["What", "Published", "Ours", "95% interval", "Verdict"]
    summary.tables.append(ReportTable("Beside the published figures", headings, rows))
    none = ["No figure here differs from the published account by more than its interval."]
    conclusions = (differences or (none if rows else [])) + study._conclusions
    if study._quick:
        conclusions.insert(0, "This was a quick run, too small to bear out what follows.")
    if endings := _endings(study._runs):
        summary.warnings += [line for name, each in endings.items() for line in each.warnings(name)]
        totals = [(name, each.total) for name, each in endings.items()]
        results.tables.append(endings_table("Run", totals))
        whole = EndingCounts.total(counts for _, counts in totals)
        conclusions.append(f"Its evaluations and matches had {whole.sentence()}")
    summary.points.extend(conclusions)
    return [summary, results], study._comparisons, conclusions


def _endings(paths: Sequence[Path]) -> dict[str, RunEndings]:
    runs = [Run(path) for path in paths if (path / folder.SETTINGS).exists()]
    return {run.path.name: RunEndings(run) for run in runs if run.kind != TRAINING}


def _verdict(published: Published, interval: Interval) -> str:
    least, most = _closed(published if isinstance(published, tuple) else (published, published))
    low, high = _closed(interval)
    if low > most or high < least:
        return "Ours is higher" if low > most else "Ours is lower"
    undecided = math.isinf(high - low) or (
        math.isinf(most - least) and (low < least or high > most)
    )
    return "Too few games to tell" if undecided else "Agrees"


def _closed(interval: Interval) -> tuple[float, float]:
    low, high = interval
    return -math.inf if low is None else low, math.inf if high is None else high


def _file_name(name: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", name.lower()).strip("-.")[:60]


def _cell(cell: object, unit: str) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, tuple):
        value, ends = _text(cell[0], unit), _range(cell[1], unit)
        return ends if cell[0] is None else f"{value} ({ends})"
    if cell is None or isinstance(cell, SupportsFloat):
        return _text(None if cell is None else float(cell), unit)
    return str(cell)


def _range(interval: Interval, unit: str) -> str:
    low, high = (None if end is None else _text(end, unit) for end in interval)
    if low and high:
        return f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else "unknown"


def _text(number: float | None, unit: str) -> str:
    if number is None:
        return "unknown"
    if unit == "%":
        return share(number)
    return f"{number:z,.0f}" if abs(number) >= 100 else f"{number:z.3g}"
