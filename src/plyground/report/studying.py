"""What a study gathers as it runs, and how its figures are set against the published ones."""

import logging
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from plyground.arena.intervals import Interval, mean_interval
from plyground.core.errors import SpecError, excerpt
from plyground.core.figures import share
from plyground.core.notebook import Tabular, flat

if TYPE_CHECKING:
    from plyground.report.sections import Section

_Size = TypeVar("_Size")
Estimate = tuple[float | None, Interval]  # A value and its 95% interval.
Published = float | Interval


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
    """The files that a study wrote, and all that it concluded."""

    report: Path
    plots: Sequence[Path]
    comparisons: Sequence[Comparison]
    conclusions: Sequence[str]

    def _rows(self) -> list[dict[str, Any]]:
        return [flat(vars(each) | {"published": str(each.published)}) for each in self.comparisons]


class Study:
    """What a study's `run` is given. An estimate is a value and its interval: `(5, (4, 6))`."""

    def __init__(self, out: Path, quick: bool, seed: int, jobs: int | None) -> None:
        from plyground.report.sections import Section  # Matplotlib is slow to load.

        self._out, self._quick, self._seed, self._jobs = out, quick, seed, jobs
        self._comparisons, self._conclusions = list[Comparison](), list[str]()
        self._published, self._results = Section("Summary"), Section("Results")
        self._rows, self._figures = list[list[str]](), list[tuple[str, str, Any]]()
        self._runs = 0

    def size(self, full: _Size, quick: _Size) -> _Size:
        return quick if self._quick else full

    def arguments(self, name: str) -> dict[str, Any]:
        """`out`, `seed` and `jobs` for one run. Each run has its own folder and a fresh seed."""
        self._runs += 1
        logging.getLogger(__name__).info("Run %d: %s", self._runs, name)
        out = self._out / "runs" / f"{self._runs:02}-{_file_name(name)}"
        seed = (1000 * self._seed + self._runs) % 2**64
        return {"out": out, "seed": seed, "jobs": self._jobs}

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
        self._rows.append([what, theirs, _text(ours[0], unit), _range(ours[1], unit), verdict])

    def table(self, caption: str, headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """A cell is text, a number or an estimate. A heading that ends in % is of shares."""
        from plyground.report.sections import Table

        texts = [[_cell(c, h[-1:]) for c, h in zip(row, headings, strict=True)] for row in rows]
        names = [heading.removesuffix("%").strip() for heading in headings]
        self._results.tables.append(Table(caption, names, texts))

    def intervals(self, name: str, caption: str, unit: str, rows: Mapping[str, Estimate]) -> None:
        """A plot with a dot and a line for each estimate, and the same as a table."""
        from plyground.report import plots

        self.table(caption, ["", unit], list(rows.items()))
        figure = plots.intervals([(label, *each) for label, each in rows.items()], unit)
        self._figures.append((name, caption, figure))

    def plot(self, name: str, caption: str, across: str, up: str, panels: int = 1) -> Any:
        """Matplotlib axes to draw on, or a list of them. Labelled series get a legend."""
        from plyground.report import plots

        figure, axes = plots.blank(across, up, panels)
        self._figures.append((name, caption, figure))
        return axes if panels > 1 else axes[0]


def write_up(study: Study) -> tuple[list["Section"], list[Comparison], list[str]]:
    """The report's sections, the comparisons and the conclusions."""
    from plyground.report import plots
    from plyground.report.sections import Plot, Table

    summary, results = study._published, study._results
    names = [_file_name(name) for name, _, _ in study._figures]
    if len(set(names)) < len(names):
        raise SpecError(f"Two plots of the study have one name, in {excerpt(names, 200)}.")
    for name, (_, caption, figure) in zip(names, study._figures, strict=True):
        results.plots.append(Plot(name, caption, plots.png(plots.finished(figure))))
    differences = [
        f"Differs from the published account. {what}: {ours} here (95%: {ends}), against {theirs}."
        for what, theirs, ours, ends, verdict in study._rows
        if verdict.startswith("Ours")
    ]
    if study._rows:
        headings = ["What", "Published", "Ours", "95% interval", "Verdict"]
        summary.tables.append(Table("Beside the published figures", headings, study._rows))
    none = ["No figure here differs from the published account by more than its interval."]
    conclusions = (differences or (none if study._rows else [])) + study._conclusions
    if study._quick:
        conclusions.insert(0, "This was a quick run, too small to bear out what follows.")
    summary.points.extend(conclusions)
    return [summary, results], study._comparisons, conclusions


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


def _cell(cell: Any, unit: str) -> str:
    if isinstance(cell, tuple):
        value, ends = _text(cell[0], unit), _range(cell[1], unit)
        return ends if cell[0] is None else f"{value} ({ends})"
    return cell if isinstance(cell, str) else _text(cell, unit)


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
