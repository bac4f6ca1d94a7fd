"""Each command's result, as JSON and as a drawing."""

import dataclasses
import math
import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table

from plyground.api.live import status_of
from plyground.cli import two_player_views
from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.core.figures import interval_text, share
from plyground.rules.game import RESIGN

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


def state_view(state: Any, cells: Sequence[tuple[int, int]] = ()) -> View:
    if not state.game.is_solo:
        return two_player_views.state_view(state)
    data = {
        "position": str(state),
        "size": str(state.game.shape),
        "to_move": state.to_move,
        "legal": list(state.legal_moves),
        "over": state.over,
        "winner": state.winner,
        "score": state.score,
    }
    status = status_of(state) or f"Legal moves: {', '.join(state.legal_moves)}."
    score = f", score {state.score:,}" if state.score else ""
    return View(
        data,
        Group(
            state.game.declaration.draw(state, cells),
            "",
            f"{state.game.shape} board{score}. {status}",
        ),
    )


def hint_view(hint: "Hint") -> View:
    if not hint.state.game.is_solo:
        return two_player_views.hint_view(hint)
    cells = hint.moves[0].cells if hint.moves else ()
    board = state_view(hint.state, cells)
    moves = [vars(move) | {"after": str(move.after)} for move in hint.moves]
    data = board.data | {"agent": hint.agent, "best": hint.best, "moves": moves}
    if hint.best is None:
        return View(data, board.drawing)
    valued = [move for move in hint.moves if move.value is not None]
    top = hint.moves[0].value if hint.moves else None
    gaps = {m.move: (m.value or 0) - top for m in valued if top is not None and m is not valued[0]}
    # Enough decimals to tell the closest two moves apart, within reason.
    closest = min(filter(None, map(abs, gaps.values())), default=1)
    whole = all(float(move.value or 0).is_integer() for move in valued)
    decimals = 0 if whole else min(max(1 - math.floor(math.log10(closest)), 0), 6)
    rows = [
        (
            move.move,
            *(_number(n, decimals) for n in (move.value, gaps.get(move.move))),
            f"+{move.reward:,}",
        )
        for move in hint.moves
    ]
    reasons = {move.move: move.reason for move in valued if move.reason}
    if len(reasons) > 1 and len(set(reasons.values())) == 1:
        reasons = {"Value": reasons.popitem()[1]}
    notes = [
        f"{hint.agent} resigns." if hint.best == RESIGN else f"Play {hint.best}, says {hint.agent}."
    ]
    notes += [f"{move}: {reason}." for move, reason in reasons.items()]
    if cells:
        notes.append("The grid on the right numbers the cells of its chain, path or formation.")
    return View(
        data,
        Group(board.drawing, "", table(("Move", "Value", "Behind", "Scores"), rows), "", *notes),
    )


def solutions_view(solutions: Sequence["Solution"]) -> View:
    views = [_solution_view(solution) for solution in solutions]
    if len(views) == 1:
        return views[0]
    rows = [
        (str(number), f"{solution.value:+g}", solution.best or "over")
        for number, solution in enumerate(solutions, 1)
    ]
    return View(
        {"solutions": [view.data for view in views]}, table(("Position", "Value", "Best"), rows)
    )


def _solution_view(solution: "Solution") -> View:
    if not solution.state.game.is_solo:
        return two_player_views.solution_view(solution)
    state, data = solution.state, {"value": solution.value, "best": solution.best}
    if state.awaits_chance:
        text = (
            f"Perfect play expects {solution.value:,.6f} points from a new {state.game.shape} game."
        )
        return View({"position": None, "size": str(state.game.shape)} | data, text)
    board = state_view(state)
    text = f"Play {solution.best}. Perfect play expects {solution.value:,.6f} more points."
    return View(board.data | data, Group(board.drawing, text) if solution.best else board.drawing)


def evaluation_view(evaluation: "Evaluation") -> View:
    results = evaluation.results
    if not results:
        return View(dataclasses.asdict(evaluation), "No game was finished.")
    rows = [
        ["Games", *(f"{result.games:,}" for result in results)],
        ["Mean score", *(f"{result.mean_score:,.0f}" for result in results)],
        ["95% interval", *(interval_text(result.ci95) for result in results)],
        ["Median", *(f"{result.median_score:,.0f}" for result in results)],
        ["Best", *(f"{result.best_score:,} (game {result.best_game})" for result in results)],
        ["Worst", *(f"{result.worst_score:,} (game {result.worst_game})" for result in results)],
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
    heading = f"{evaluation.game}, seed {evaluation.seed}"
    parts: list[RenderableType] = [table((heading, *(result.agent for result in results)), rows)]
    if evaluation.differences:
        gaps = [
            (f"{gap.a} - {gap.b}", f"{gap.mean_difference:+,.0f}", interval_text(gap.ci95))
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


def _number(number: float | None, decimals: int) -> str:
    return "" if number is None else f"{number:,.{decimals}f}"


def _telling_tiles(results: Sequence["Result"]) -> list[int]:
    """For each agent, the largest tile that it always made and all larger ones that it made."""
    tiles: set[int] = set()
    for result in results:
        always = max(tile for tile, rate in result.tile_rates.items() if rate == 1)
        tiles.update(tile for tile, rate in result.tile_rates.items() if rate and tile >= always)
    return sorted(tiles)
