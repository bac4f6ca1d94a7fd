"""The plots of a report. Series differ in marker or dashes as well as in colour."""

import io
import itertools
import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogFormatter,
    MaxNLocator,
    NullFormatter,
    ScalarFormatter,
)
from numpy.typing import NDArray

from plyground.api.runs import Curve
from plyground.arena.intervals import Interval

# Okabe and Ito's colours, which stay apart with any kind of colour vision.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS, _DASHES = "osD^vPX*", ("-", "--", "-.", ":")
_WIDTH, _HEIGHT, _DOTS_AN_INCH = 8.0, 3.8, 120
_MOST_BINS, _LONGEST_LABEL = 40, 90
_WIDE_SPAN = 30  # If the series' medians differ by this factor, the axis is logarithmic.


def png(figure: Figure) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=_DOTS_AN_INCH)
    return data.getvalue()


def histograms(samples: Mapping[str, NDArray[Any]], what: str) -> Figure:
    figure, axes = _canvas(what, "Share of games", len(samples))
    medians = [max(float(np.median(values)), 1) for values in samples.values()]
    low = min(int(values.min()) for values in samples.values())
    high = max(int(values.max()) for values in samples.values())
    count = int(np.clip(2 * math.sqrt(min(map(len, samples.values()))), 12, _MOST_BINS))
    if max(medians) > _WIDE_SPAN * min(medians):
        low = max(low, 1)
        bins: Any = np.geomspace(low, high + 1, 2 * count)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(FuncFormatter(_number))
    else:  # Whole steps, and even ones where turns alternate, or some bins would hold more.
        step = math.ceil((high - low + 1) / count)
        step += step % 2 if step > 1 else 0
        bins = low - 0.5 + step * np.arange((high - low) // step + 2)
    for (label, values), style in zip(samples.items(), _styles(), strict=False):
        shares = np.histogram(np.maximum(values, low), bins)[0] / len(values)
        colour, dashes = style["color"], style["linestyle"]
        axes.stairs(shares, bins, color=colour, alpha=0.12, fill=True)
        axes.stairs(shares, bins, color=colour, linestyle=dashes, linewidth=1.6, label=_text(label))
    axes.yaxis.set_major_formatter(FuncFormatter(_percent))
    return _with_legend(figure, axes)


def tile_rates(rates: Mapping[str, Mapping[int, float]]) -> Figure:
    figure, axes = _canvas("Tile", "Games that reached it", len(rates))
    first = min(max((t for t in each if each[t] == 1), default=2) for each in rates.values())
    last = max(max((t for t in each if each[t]), default=2) for each in rates.values())
    tiles = [1 << rank for rank in range(first.bit_length() - 1, last.bit_length() + 1)]
    for (label, each), style in zip(rates.items(), _styles(), strict=False):
        axes.plot(tiles, [each.get(tile, 0) for tile in tiles], label=_text(label), **style)
    axes.yaxis.set_major_formatter(FuncFormatter(_percent))
    _tile_axis(axes, tiles)
    return _with_legend(figure, axes)


def milestones(moves: Mapping[str, Mapping[int, Sequence[int]]]) -> Figure:
    figure, axes = _canvas("Tile", "Move at which it came", len(moves))
    for (label, each), style in zip(moves.items(), _styles(), strict=False):
        tiles = sorted(each)
        low, middle, high = np.array([np.percentile(each[t], (10, 50, 90)) for t in tiles]).T
        axes.errorbar(tiles, middle, (middle - low, high - middle), capsize=3, **style)
        axes.plot([], [], label=_text(label), **style)
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(FuncFormatter(_number))
    _tile_axis(axes, sorted({tile for each in moves.values() for tile in each}))
    return _with_legend(figure, axes)


def intervals(rows: Sequence[tuple[str, float | None, Interval]], what: str) -> Figure:
    """A dot and a line for each row. A line with an open end runs to an arrow at the edge."""
    figure, axes = _canvas(what, "", 0, height=1.1 + 0.45 * len(rows))
    known = [0.0, *(n for _, middle, ends in rows for n in (middle, *ends) if n is not None)]
    pad = 0.12 * (max(known) - min(known)) or 100
    edges = min(known) - pad, max(known) + pad
    for place, (_, middle, ends) in enumerate(rows):
        drawn = [edge if end is None else end for end, edge in zip(ends, edges, strict=True)]
        axes.plot(drawn, [place, place], color=_COLOURS[0])
        for at, end, arrow in zip(drawn, ends, "<>", strict=True):
            axes.plot(at, place, color=_COLOURS[0], marker=arrow if end is None else "|")
        if middle is not None:
            axes.plot(middle, place, color=_COLOURS[0], marker="o")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_yticks(range(len(rows)), [textwrap.fill(_text(row[0]), 45) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    return figure


def learning_curves(runs: Mapping[str, Sequence[Curve]]) -> Figure:
    """A panel for each measure, shared by the runs that have it."""
    panels = list(dict.fromkeys((c.measure, c.against) for each in runs.values() for c in each))
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    height = (2.6 * rows if columns > 1 else _HEIGHT) + 0.22 * len(runs)
    figure = Figure((_WIDTH, height), layout="constrained")
    by_panel = {key: figure.add_subplot(rows, columns, n) for n, key in enumerate(panels, 1)}
    for (measure, against), axes in by_panel.items():
        _dress(axes, against.capitalize(), _text(measure.replace("_", " ").capitalize()))
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    handles = []
    for (label, curves), style in zip(runs.items(), _styles(), strict=False):
        for curve in curves:
            axes, every = by_panel[curve.measure, curve.against], max(len(curve.x) // 8, 1)
            lines = axes.plot(curve.x, curve.y, markevery=every, label=_text(label), **style)
        handles += lines if curves else []
    figure.legend(handles=handles, loc="outside lower center", frameon=False)
    return figure


def blank(across: str, up: str, panels: int) -> tuple[Figure, list[Axes]]:
    """Panels side by side, whose lines take the usual styles in turn."""
    figure = Figure((_WIDTH, _HEIGHT), layout="constrained")
    row = [figure.add_subplot(1, panels, n + 1, xlabel=across, ylabel=up) for n in range(panels)]
    styles = list(itertools.islice(_styles(), len(_COLOURS)))
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_prop_cycle(**{key: [style[key] for style in styles] for key in styles[0]})
    return figure, row


def finished(figure: Figure) -> Figure:
    """With plain numbers where Matplotlib would write powers, and a legend if it needs one."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter):
            axis.set_major_formatter(FuncFormatter(_number))
            axis.set_minor_formatter(NullFormatter())
            axis.grid(alpha=0.25)
    labelled = [axes for axes in figure.axes if axes.get_legend_handles_labels()[1]]
    return _with_legend(figure, labelled[0]) if labelled else figure


def _canvas(across: str, up: str, series: int, height: float = _HEIGHT) -> tuple[Figure, Axes]:
    figure = Figure((_WIDTH, height + 0.22 * math.ceil(series / 2)), layout="constrained")
    return figure, _dress(figure.add_subplot(), across, up)


def _dress(axes: Axes, across: str, up: str) -> Axes:
    axes.set(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(_number))
    return axes


def _with_legend(figure: Figure, axes: Axes) -> Figure:
    labels = axes.get_legend_handles_labels()[1]
    columns = max(1, min(_LONGEST_LABEL // (max(map(len, labels)) + 8), 4))
    figure.legend(loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _tile_axis(axes: Axes, tiles: Iterable[int]) -> None:
    axes.set_xscale("log", base=2)
    axes.set_xticks(marks := list(tiles), map(str, marks), rotation=45 if len(marks) > 12 else 0)
    axes.minorticks_off()


def _styles() -> Iterator[dict[str, Any]]:
    for colour, marker, dashes in zip(
        *map(itertools.cycle, (_COLOURS, _MARKERS, _DASHES)), strict=False
    ):
        yield {"color": colour, "marker": marker, "linestyle": dashes, "markersize": 4}


def _text(label: str) -> str:
    """Matplotlib reads dollars as mathematics, and hides a label that begins with an underscore."""
    short = label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}..."
    return (" " if short.startswith("_") else "") + short.replace("$", r"\$")


def _number(value: float, place: int) -> str:
    return f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value:z,.6g}"


def _percent(value: float, place: int) -> str:
    return f"{100 * value:.3g}%"
