"""Each command's result, as JSON and as a drawing."""

import dataclasses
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
from plyground.core.figures import interval_text, mean_decimals, score_text, share
from plyground.rules.game import game_title

if TYPE_CHECKING:
    from plyground import Evaluation, Hint, Result, Solution, Training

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
    return (tile_views if state.game.has_tiles else position_views).state_view(state, ending=ending)


def hint_view(hint: "Hint") -> View:
    return (tile_views if hint.state.game.has_tiles else position_views).hint_view(hint)


def _solution_view(solution: "Solution") -> View:
    views = tile_views if solution.state.game.has_tiles else position_views
    return views.solution_view(solution)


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


def evaluation_view(evaluation: "Evaluation") -> View:
    results = evaluation.results
    if not results:
        return View(dataclasses.asdict(evaluation), "No game was finished.")
    digits = mean_decimals(max(abs(result.mean_score) for result in results))
    rows = [
        ["Games", *(f"{result.games:,}" for result in results)],
        ["Mean score", *(f"{result.mean_score:z,.{digits}f}" for result in results)],
        ["95% interval", *(interval_text(result.ci95, digits) for result in results)],
        ["Median", *(f"{result.median_score:z,.{digits}f}" for result in results)],
        [
            "Best",
            *(f"{score_text(result.best_score)} (game {result.best_game})" for result in results),
        ],
        [
            "Worst",
            *(f"{score_text(result.worst_score)} (game {result.worst_game})" for result in results),
        ],
        *(
            [f"Reached {tile}", *(share(result.tile_rates.get(tile, 0)) for result in results)]
            for tile in _telling_tiles(results)
        ),
        ["Moves a game", *(f"{result.moves / result.games:,.0f}" for result in results)],
        ["Moves/s a worker", *(f"{result.moves_per_second:,.0f}" for result in results)],
    ]
    if any(result.capped for result in results):
        rows.append(["Ended by --max-moves", *(f"{result.capped:,}" for result in results)])
    if any(result.resigned for result in results):
        rows.append(["Resigned", *(f"{result.resigned:,}" for result in results)])
    heading = f"{game_title(evaluation.game)}, seed {evaluation.seed}"
    parts: list[RenderableType] = [table((heading, *(result.agent for result in results)), rows)]
    if evaluation.differences:
        gaps = [
            (
                f"{gap.a} - {gap.b}",
                f"{gap.mean_difference:+z,.{digits}f}",
                interval_text(gap.ci95, digits),
            )
            for gap in evaluation.differences
        ]
        parts += ["", table(("On the same games", "Difference", "95% interval"), gaps)]
    return View(dataclasses.asdict(evaluation), Group(*parts))


def training_view(training: "Training", game: str, solo: bool) -> View:
    data = vars(training) | {"model": str(training.model)}
    del data["fraction_done"]
    resumed = f", resumed from game {training.resumed_from:,}" if training.resumed_from else ""
    lines = [
        f"Trained {training.games:,} games and {training.moves:,} moves{resumed}, "
        f"at {training.moves_per_second:,.0f} moves a second."
    ]
    if training.measures:
        lines.append(f"At the end: {headline(training.measures)}.")
    if training.model.exists():
        verb, rival = ("eval", []) if solo else ("match", ["random"])
        command = _joined(["plyground", verb, game, training.agent, *rival])
        lines += [f"Saved {training.model}. To measure it:", f"  {command}"]
    return View(data, Group(*lines))


def _joined(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def headline(measures: Mapping[str, Any]) -> str:
    """The first few numbers of a line of the learning curve."""
    numbers = [(key, value) for key, value in measures.items() if isinstance(value, int | float)]
    return ", ".join(
        f"{key.replace('_', ' ')} {value:,}" for key, value in numbers[:_HEADLINE_MEASURES]
    )


def _telling_tiles(results: Sequence["Result"]) -> list[int]:
    """For each agent, the largest tile that it always made and all larger ones that it made."""
    tiles: set[int] = set()
    for result in (each for each in results if each.tile_rates):
        always = max(tile for tile, rate in result.tile_rates.items() if rate == 1)
        tiles.update(tile for tile, rate in result.tile_rates.items() if rate and tile >= always)
    return sorted(tiles)
