"""A figure's panels, legend and remark, arranged for a page or for a phone."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    AutoLocator,
    FixedLocator,
    FuncFormatter,
    LogFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    ScalarFormatter,
)
from rich.cells import cell_len

from plyground.report.labels import short_labels, wrapped

# Okabe and Ito's colours, which stay apart with any kind of colour vision.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
SMALL_TEXT, LINE_INCHES = 9, 0.17
LONGEST_LABEL = 90
_MARKERS, _DASHES = "osD^vPX*", ("-", "--", "-.", ":")
_MARKER_LETTERS = 7  # What a legend's sample takes of a line.


@dataclass(frozen=True)
class Paper:
    """The room for a plot: its width, the letters of small text in a line, panels and ticks."""

    inches: float
    letters: int
    columns: int
    ticks: int


PAGE = Paper(inches=8, letters=104, columns=4, ticks=8)
PHONE = Paper(inches=3.5, letters=43, columns=1, ticks=4)  # 336 CSS pixels.


class SeriesStyle(TypedDict):
    color: str
    marker: str
    linestyle: str
    markersize: int


def series_styles() -> Iterator[SeriesStyle]:
    """Series differ in marker and dashes as well as in colour."""
    for colour, marker, dashes in zip(
        *map(itertools.cycle, (COLOURS, _MARKERS, _DASHES)), strict=False
    ):
        yield SeriesStyle(color=colour, marker=marker, linestyle=dashes, markersize=4)


class Canvas:
    """Panels whose lines take the usual styles in turn. Draw on them, then `arrange`."""

    def __init__(self, across: str, up: str, panels: int = 1, columns: int | None = None) -> None:
        self._figure, self._columns = Figure(), columns or panels
        self.panels = [
            self._figure.add_subplot(1, panels, n + 1, xlabel=across, ylabel=up)
            for n in range(panels)
        ]
        self.series: dict[str, Artist] = {}  # For the legend. If empty, all that has a label.
        styles = list(itertools.islice(series_styles(), len(COLOURS) * len(_MARKERS)))
        for axes in self.panels:
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_prop_cycle(**{key: [dict(each)[key] for each in styles] for key in styles[0]})

    def arrange(self, paper: Paper, remark: str = "", inches: float | None = None) -> Figure:
        """`remark` heads the figure. `inches` is the height of a panel, if not the usual one."""
        figure, columns = self._figure, min(self._columns, paper.columns)
        rows = math.ceil(len(self.panels) / columns)
        grid = figure.add_gridspec(rows, columns)
        for place, axes in enumerate(self.panels):
            axes.set_subplotspec(grid[place])
            _plain_numbers(axes, max(paper.ticks // columns, PHONE.ticks))
        lines = self._legend(paper)
        if remark:
            heading = figure.suptitle(
                wrapped(remark, paper.letters), x=0.01, ha="left", fontsize=SMALL_TEXT
            )
            heading.set_parse_math(False)
            lines += heading.get_text().count("\n") + 1.5
        usual = 3.8 if rows == 1 and paper.columns > 1 else 2.8
        figure.set_size_inches(paper.inches, rows * (inches or usual) + LINE_INCHES * lines)
        figure.set_layout_engine("constrained")
        return figure

    def _legend(self, paper: Paper) -> float:
        """Returns its height in lines."""
        self._figure.legends.clear()
        series = self.series or {
            label: handle
            for axes in self.panels
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        if not series:
            return 0
        names = short_labels(series, LONGEST_LABEL).values()
        widest = max(map(cell_len, names)) + _MARKER_LETTERS + 2
        columns = max(1, min(paper.letters // widest, 4))
        # Matplotlib hides a label that begins with an underscore.
        labels = [f" {wrapped(name, paper.letters - _MARKER_LETTERS)}" for name in names]
        legend = self._figure.legend(
            list(series.values()),
            labels,
            loc="outside lower center",
            ncols=columns,
            frameon=False,
            fontsize=SMALL_TEXT,
            handletextpad=0.4,
        )
        for text in legend.get_texts() if self.series else ():
            text.set_parse_math(False)
        return math.ceil(len(labels) / columns) * 1.2 + sum(label.count("\n") for label in labels)


def _plain_numbers(axes: Axes, ticks: int) -> None:
    """Where Matplotlib would write powers, or more numbers than fit."""
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter):
            axis.set_major_formatter(FuncFormatter(_number))
            axis.set_minor_formatter(NullFormatter())
            axis.grid(alpha=0.25)
    locator = axes.xaxis.get_major_locator()
    if isinstance(locator, AutoLocator | MaxNLocator):
        locator.set_params(nbins=ticks, steps=[1, 2, 5, 10])
    elif isinstance(locator, LogLocator):
        locator.set_params(numticks=ticks + 1)
    elif isinstance(locator, FixedLocator):
        axes.tick_params("x", labelrotation=90 if _crowded(_tick_texts(axes), ticks) else 0)


def _tick_texts(axes: Axes) -> list[str]:
    return [label.get_text() for label in axes.get_xticklabels()]


def _crowded(texts: Sequence[str], ticks: int) -> bool:
    """Whether they take more room than that many numbers of six figures."""
    return len(texts) * (max(map(len, texts), default=0) + 1) > 8 * ticks


def _number(value: float, place: int) -> str:
    return f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value:z,.6g}"
