"""An evaluation's result, as JSON and as a drawing."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.core.figures import interval_text, mean_decimals, score_text, share
from plyground.rules.game import game_title

if TYPE_CHECKING:
    from plyground import Evaluation, Result


def evaluation_view(evaluation: "Evaluation") -> View:
    results = evaluation.results
    if not results:
        return View(dataclasses.asdict(evaluation), "No game was finished.")
    digits = mean_decimals(max(abs(result.mean_score) for result in results))
    heading = f"{game_title(evaluation.game)}, seed {evaluation.seed}"
    parts: list[RenderableType] = [
        table((heading, *(r.agent for r in results)), _rows(results, digits))
    ]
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
    parts += [
        f" {result.agent} repeats its games. Each counts once in the mean and its interval."
        for result in results
        if result.counted_games < result.games
    ]
    if evaluation.missing:
        parts.append(f" Partial. Games that were not played: {evaluation.missing:,}.")
    return View(dataclasses.asdict(evaluation), Group(*parts))


def _rows(results: Sequence["Result"], digits: int) -> list[list[str]]:
    counts = {
        "Distinct games": [result.distinct_games or 0 for result in results],
        "Ended by --max-moves": [result.capped for result in results],
        "Resigned": [result.resigned for result in results],
        "Missing": [result.missing for result in results],
    }
    return [
        ["Games", *(f"{result.games:,}" for result in results)],
        ["Mean score", *(f"{result.mean_score:z,.{digits}f}" for result in results)],
        ["95% interval", *(interval_text(result.ci95, digits) for result in results)],
        ["Median", *(f"{result.median_score:z,.{digits}f}" for result in results)],
        ["Best", *(f"{score_text(r.best_score)} (game {r.best_game})" for r in results)],
        ["Worst", *(f"{score_text(r.worst_score)} (game {r.worst_game})" for r in results)],
        *(
            [f"Reached {tile}", *(share(result.tile_rates.get(tile, 0)) for result in results)]
            for tile in _telling_tiles(results)
        ),
        ["Moves a game", *(f"{result.moves / result.games:,.0f}" for result in results)],
        ["Moves/s a worker", *(f"{result.moves_per_second:,.0f}" for result in results)],
        *([name, *(f"{n:,}" for n in row)] for name, row in counts.items() if any(row)),
    ]


def _telling_tiles(results: Sequence["Result"]) -> list[int]:
    """For each agent, the largest tile that it always made and all larger ones that it made."""
    tiles: set[int] = set()
    for result in results:
        always = max((tile for tile, rate in result.tile_rates.items() if rate == 1), default=0)
        tiles.update(tile for tile, rate in result.tile_rates.items() if rate and tile >= always)
    return sorted(tiles)
