"""Each command's result, as JSON and as a drawing."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table

from plyground.cli import position_views, tile_views
from plyground.cli.shell import View
from plyground.cli.tables import table

if TYPE_CHECKING:
    from plyground import Hint, Solution, Training

_HEADLINE_MEASURES = 3


def catalog_view(sections: Mapping[str, Sequence[Mapping[str, Any]]]) -> View:
    parts: list[RenderableType] = []
    for title, entries in sections.items():
        listing = Table(title.capitalize(), "", box=box.SIMPLE_HEAD, show_edge=False)
        listing.columns[0].no_wrap = True
        for entry in entries:
            listing.add_row(entry["name"], entry["summary"], style="bold")
            for option in entry["options"]:
                default = "" if option["default"] is None else option["default"]
                listing.add_row(f"  {option['name']}={default}", option["summary"])
        parts += [listing, ""]
    return View(dict(sections), Group(*parts[:-1]))


def state_view(state: Any, ending: str | None = None) -> View:
    if state.game.has_tiles:
        return tile_views.state_view(state, ending=ending)
    return position_views.state_view(state, ending=ending)


def hint_view(hint: "Hint") -> View:
    return (tile_views.hint_view if hint.state.game.has_tiles else position_views.hint_view)(hint)


def _solution_view(solution: "Solution") -> View:
    if solution.state.game.has_tiles:
        return tile_views.solution_view(solution)
    return position_views.solution_view(solution)


def solutions_view(solutions: Sequence["Solution"]) -> View:
    views = [_solution_view(solution) for solution in solutions]
    if len(views) == 1:
        return views[0]
    rows = [
        (str(number), f"{solution.value:+g}", solution.best or _idle(solution))
        for number, solution in enumerate(solutions, 1)
    ]
    return View(
        {"solutions": [view.data for view in views]}, table(("Position", "Value", "Best"), rows)
    )


def _idle(solution: "Solution") -> str:
    return "over" if solution.state.over else "chance is due"


def training_view(training: "Training", game: str, solo: bool) -> View:
    data = vars(training) | {"model": str(training.model)}
    del data["fraction_done"]
    resumed = f", resumed from game {training.resumed_from:,}" if training.resumed_from else ""
    lines = [
        f"Trained {training.games:,} games and {training.moves:,} moves{resumed}, "
        f"at {training.moves_per_second:,.0f} moves a second."
    ]
    if training.verdict:
        lines.append(training.verdict)
    elif training.measures:
        lines.append(f"At the end: {headline(training.measures)}.")
    if training.model.exists():
        verb, rival = ("eval", []) if solo else ("match", ["random"])
        command = shell_line(["plyground", verb, game, training.agent, *rival])
        lines += [f"Saved {training.model}. To measure it:", f"  {command}"]
    return View(data, Group(*lines))


def shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def headline(measures: Mapping[str, Any]) -> str:
    """The strength that a line of the learning curve gives, or else its first few numbers."""
    from plyground.learn.strength import strength_text

    if strength := strength_text(measures):
        return strength
    numbers = [(key, value) for key, value in measures.items() if isinstance(value, int | float)]
    return ", ".join(
        f"{key.replace('_', ' ')} {value:,}" for key, value in numbers[:_HEADLINE_MEASURES]
    )
