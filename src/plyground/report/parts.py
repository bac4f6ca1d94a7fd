"""What a report's page is made of."""

import functools
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from plyground.core.errors import printable
from plyground.report.labels import short_labels

if TYPE_CHECKING:  # Matplotlib is slow to load.
    from matplotlib.figure import Figure

    from plyground.report.canvas import Paper

_Series = TypeVar("_Series")
MOST_SERIES = 24
_NAME_WIDTH = 40


@dataclass(frozen=True)
class ReportTable:
    """The first cell of a row is its name."""

    caption: str
    headings: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Plot:
    """`name` goes into the names of its files."""

    name: str
    caption: str
    draw: Callable[["Paper"], "Figure"]


@dataclass
class ReportSection:
    """`warnings` tell of missing and forfeited games, and `points` of all else that was found."""

    title: str
    warnings: list[str] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    points: list[str] = field(default_factory=list)
    tables: list[ReportTable] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)

    def add_plot(
        self,
        name: str,
        caption: str,
        draw: Callable[[Mapping[str, _Series], "Paper", str], "Figure"],
        series: Mapping[str, _Series],
        remark: str = "",
    ) -> None:
        """A plot of nothing is left out. `remark` is drawn in it, so that its files carry it."""
        if len(series) > MOST_SERIES:
            remark = f"{remark} Only the first {MOST_SERIES} of {len(series):,} are shown.".strip()
            series = dict(itertools.islice(series.items(), MOST_SERIES))
        if series:
            self.plots.append(Plot(name, caption, lambda paper: draw(series, paper, remark)))


class ShortNames:
    """What a section calls its runs and agents."""

    def __init__(self, runs: Iterable[str], agents: Iterable[str]) -> None:
        shorten = functools.partial(short_labels, width=_NAME_WIDTH)
        self._runs, self._agents = shorten(runs), shorten(map(printable, agents))

    def agent(self, label: str) -> str:
        return self._agents[printable(label)]

    def row(self, run: str, *agents: str, joint: str = "") -> str:
        """The agents, after their run if there are several."""
        names = f" {joint} ".join(map(self.agent, agents))
        return names if len(self._runs) == 1 else f"{self._runs[run]}: {names}"

    def key(self) -> list[ReportTable]:
        """A table of the names that were shortened, if any was."""
        names = [*self._runs.items(), *self._agents.items()]
        rows = [[short, full] for full, short in names if short != full]
        return [ReportTable("Shortened names", ["Name", "In full"], rows)] if rows else []
