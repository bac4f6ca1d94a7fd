"""The plots of a report. Each takes its data, the paper to fit, and a remark to head it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from plyground.api.runs import Curve
from plyground.arena.intervals import Interval
from plyground.report.canvas import COLOURS, LINE_INCHES, SMALL_TEXT, Canvas, Paper, series_styles
from plyground.report.labels import wrapped

_MOST_BINS = 40
_WIDE_SPAN = 30  # If the series' medians differ by this factor, the axis is logarithmic.


@dataclass(frozen=True)
class IntervalRow:
    """`value` is None if it is infinite or unknown. `detail` is the same in words."""

    value: float | None
    ci95: Interval
    detail: str


def histograms(
    what: str, samples: Mapping[str, NDArray[np.number]], paper: Paper, remark: str
) -> Figure:
    canvas = Canvas(what, "Share of games")
    axes = canvas.panels[0]
    medians = [max(float(np.median(values)), 1) for values in samples.values()]
    low = min(math.floor(values.min()) for values in samples.values())
    high = max(math.ceil(values.max()) for values in samples.values())
    count = int(np.clip(2 * math.sqrt(min(map(len, samples.values()))), 12, _MOST_BINS))
    if low >= 0 and max(medians) > _WIDE_SPAN * min(medians):
        low = max(low, 1)
        bins = np.geomspace(low, high + 1, 2 * count)
        axes.set_xscale("log")
    elif any((values % 1).any() for values in samples.values()):
        bins = np.histogram_bin_edges(np.concatenate([*samples.values()]), count)
    else:  # Whole steps, and even ones where turns alternate, or some bins would hold more.
        step = math.ceil((high - low + 1) / count)
        step += step % 2 if step > 1 else 0
        bins = low - 0.5 + step * np.arange((high - low) // step + 2)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=min(high - low + 1, 3)))
    for (label, values), style in zip(samples.items(), series_styles(), strict=False):
        shares = np.histogram(np.maximum(values, low), bins)[0] / len(values)
        colour, dashes = style["color"], style["linestyle"]
        axes.stairs(shares, bins, color=colour, alpha=0.12, fill=True)
        canvas.series[label] = axes.stairs(
            shares, bins, color=colour, linestyle=dashes, linewidth=1.6
        )
    _percent_axis(axes)
    return canvas.arrange(paper, remark)


def tile_rates(rates: Mapping[str, Mapping[int, float]], paper: Paper, remark: str) -> Figure:
    canvas = Canvas("Tile", "Games that reached it")
    axes = canvas.panels[0]
    first = min(max((t for t in each if each[t] == 1), default=2) for each in rates.values())
    last = max(max((t for t in each if each[t]), default=2) for each in rates.values())
    tiles = [1 << rank for rank in range(first.bit_length() - 1, last.bit_length() + 1)]
    for label, each in rates.items():
        canvas.series[label] = axes.plot(tiles, [each.get(tile, 0) for tile in tiles])[0]
    _percent_axis(axes)
    _tile_axis(axes, tiles)
    return canvas.arrange(paper, remark)


def milestones(
    moves: Mapping[str, Mapping[int, Sequence[int]]], paper: Paper, remark: str
) -> Figure:
    canvas = Canvas("Tile", "Move at which it came")
    axes = canvas.panels[0]
    for label, each in moves.items():
        tiles = sorted(each)
        low, middle, high = np.array([np.percentile(each[t], (10, 50, 90)) for t in tiles]).T
        bars = axes.errorbar(tiles, middle, (middle - low, high - middle), capsize=3)
        canvas.series[label] = bars.lines[0]
    axes.set_yscale("log")
    _tile_axis(axes, sorted({tile for each in moves.values() for tile in each}))
    return canvas.arrange(paper, remark)


def intervals(what: str, rows: Mapping[str, IntervalRow], paper: Paper, remark: str) -> Figure:
    """A dot on a line for each row, under its name.

    An infinite value, as of a clean sweep, is an arrow from its one bound past all other rows.
    """
    canvas = Canvas(what, "")
    axes = canvas.panels[0]
    known = [0.0, *(n for row in rows.values() for n in (row.value, *row.ci95) if n is not None)]
    left, right = min(known), max(known)
    span = right - left or 100
    open_ends = {row.ci95.index(None) for row in rows.values() if row.ci95.count(None) == 1}
    # An arrow gets at least as much room on its own side of 0 as there is on the other.
    edges = (
        min(left, -right) - span / 2 if 0 in open_ends else left,
        max(right, -left) + span / 2 if 1 in open_ends else right,
    )
    depth = 0.0  # In lines of text.
    for label, row in rows.items():
        for words, colour in ((label, "black"), (row.detail, "#555555")):
            for line in wrapped(words, paper.letters).split("\n"):
                depth += 1
                axes.text(
                    0,
                    depth,
                    line,
                    color=colour,
                    fontsize=SMALL_TEXT,
                    parse_math=False,
                    in_layout=False,
                    transform=axes.get_yaxis_transform(),
                    bbox={"color": "white", "pad": 0.5},
                )
        _interval_line(axes, row, depth + 0.8, edges)
        depth += 1.7
    axes.axvline(0, color="grey", linewidth=0.8, zorder=1)
    margin = 0.04 * (edges[1] - edges[0] or span)
    axes.set(xlim=(edges[0] - margin, edges[1] + margin), ylim=(depth, 0), yticks=[])
    axes.spines["left"].set_visible(False)
    return canvas.arrange(paper, remark, inches=0.6 + LINE_INCHES * depth)


def heat_map(
    across: tuple[str, Sequence[str]],
    up: tuple[str, Sequence[str]],
    shares: Sequence[Sequence[tuple[float | None, Interval]]],
    paper: Paper,
) -> Figure:
    """Each side is its title and its labels. A cell has its percentage over its interval."""
    canvas = Canvas(across[0], up[0])
    axes = canvas.panels[0]
    values = np.array([[value for value, _ in row] for row in shares], float)
    axes.pcolormesh(values, cmap="RdBu", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    size = min(SMALL_TEXT, 13 * paper.inches / len(across[1]))
    for (row, column), value in np.ndenumerate(values):
        ends = "\u2013".join(
            f"{100 * end:.0f}" for end in shares[row][column][1] if end is not None
        )
        colour = "white" if abs(value - 0.5) > 0.3 else "black"
        for text, place, points in ((f"{value:.0%}", "bottom", size), (ends, "top", size - 1)):
            axes.text(column + 0.5, row + 0.5, text, size=points, c=colour, ha="center", va=place)
    for axis, (_, labels) in ((axes.xaxis, across), (axes.yaxis, up)):
        axis.set_ticks(np.arange(len(labels)) + 0.5, labels, size=SMALL_TEXT, parse_math=False)
    axes.invert_yaxis()
    return canvas.arrange(paper, inches=1.2 + min(0.045 * paper.inches + 0.1, 0.5) * len(values))


def learning_curves(runs: Mapping[str, Sequence[Curve]], paper: Paper, remark: str) -> Figure:
    """A panel for each measure, shared by the runs that have it."""
    measures = list(dict.fromkeys((c.measure, c.against) for each in runs.values() for c in each))
    canvas = Canvas("", "", len(measures), columns=min(len(measures), 2))
    panels = dict(zip(measures, canvas.panels, strict=True))
    for (measure, against), axes in panels.items():
        axes.set_xlabel(against.capitalize())
        axes.set_ylabel(measure.replace("_", " ").capitalize(), parse_math=False)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for (label, curves), style in zip(runs.items(), series_styles(), strict=False):
        for curve in curves:
            axes, every = panels[curve.measure, curve.against], max(len(curve.x) // 8, 1)
            canvas.series[label] = line = axes.plot(curve.x, curve.y, markevery=every, **style)[0]
            if curve.ci95:  # An open end leaves a gap in the band.
                low, high = np.array(curve.ci95, float).T
                axes.fill_between(
                    curve.x, low, high, color=line.get_color(), alpha=0.2, linewidth=0
                )
    for axes in canvas.panels:
        if not np.any(axes.dataLim.intervaly):  # Or a count that stays 0 gets ticks below 0.
            axes.set_ylim(-0.05, 1)
    return canvas.arrange(paper, remark)


def _interval_line(axes: Axes, row: IntervalRow, y: float, edges: tuple[float, float]) -> None:
    if row.ci95 != (None, None):
        ends = [edge if end is None else end for end, edge in zip(row.ci95, edges, strict=True)]
        axes.plot(ends, [y, y], color=COLOURS[0], linestyle="-", marker="none")
        for x, end, arrow in zip(ends, row.ci95, "<>", strict=True):
            axes.plot(x, y, color=COLOURS[0], marker=arrow if end is None else "|", markersize=8)
    if row.value is not None:
        axes.plot(row.value, y, color=COLOURS[0], marker="o", markersize=6)


def _tile_axis(axes: Axes, tiles: Iterable[int]) -> None:
    axes.set_xscale("log", base=2)
    axes.set_xticks(marks := list(tiles), map(str, marks))
    axes.minorticks_off()
    axes.grid(alpha=0.25)


def _percent_axis(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.3g}%"))
    axes.grid(alpha=0.25)
