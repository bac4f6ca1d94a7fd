"""Each command's result, as JSON and as a drawing."""

import dataclasses
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table

from plyground.cli.board import draw_board
from plyground.cli.shell import View

if TYPE_CHECKING:
    from plyground import Evaluation, Hint, Result, Training


def catalog_view(sections: Mapping[str, Sequence[Mapping[str, Any]]]) -> View:
    parts: list[RenderableType] = []
    for title, entries in sections.items():
        table = Table(title.capitalize(), "", box=box.SIMPLE_HEAD, show_edge=False)
        table.columns[0].no_wrap = True
        for entry in entries:
            table.add_row(entry["name"], entry["summary"], style="bold")
            for option in entry["options"]:
                default = "" if option["default"] is None else option["default"]
                table.add_row(f"  {option['name']}={default}", option["summary"])
        parts += [table, ""]
    return View(dict(sections), Group(*parts[:-1]))


def state_view(state: Any) -> View:
    data = {
        "position": str(state),
        "size": str(state.game.shape),
        "to_move": state.to_move,
        "legal": list(state.legal_moves),
        "over": state.over,
        "winner": state.winner,
        "score": state.score,
    }
    ending = "The target tile is made." if state.winner else "The game is over."
    status = ending if state.over else f"Legal moves: {', '.join(state.legal_moves)}."
    score = f", score {state.score:,}" if state.score else ""
    return View(data, Group(draw_board(state), "", f"{state.game.shape} board{score}. {status}"))


def hint_view(hint: "Hint") -> View:
    board = state_view(hint.state)
    moves = [vars(move) | {"after": str(move.after)} for move in hint.moves]
    data = board.data | {"agent": hint.agent, "best": hint.best, "moves": moves}
    if hint.best is None:
        return View(data, board.drawing)
    top = hint.moves[0].value if hint.moves else None
    rows = [
        (
            move.move,
            ""
            if move.value is None
            else f"{move.value:,.0f}"
            if abs(top or 0) >= 100
            else f"{move.value:.3g}",
            ""
            if move.value is None or top is None or move is hint.moves[0]
            else f"{move.value - top:,.0f}",
            f"+{move.reward:,}",
        )
        for move in hint.moves
    ]
    reasons = dict.fromkeys(
        move.reason for move in hint.moves if move.reason and move.value is not None
    )
    return View(
        data,
        Group(
            board.drawing,
            "",
            _table(("Move", "Value", "Behind", "Scores"), rows),
            "",
            f"Play {hint.best}, says {hint.agent}.",
            *(f"Value: {reason}." for reason in reasons),
        ),
    )


def evaluation_view(evaluation: "Evaluation") -> View:
    results = evaluation.results
    if not results:
        return View(dataclasses.asdict(evaluation), "No game was finished.")
    rows = [
        ["Games", *(f"{result.games:,}" for result in results)],
        ["Mean score", *(f"{result.mean_score:,.0f}" for result in results)],
        ["95% interval", *(_interval(result.ci95) for result in results)],
        ["Median", *(f"{result.median_score:,.0f}" for result in results)],
        ["Best", *(f"{result.best_score:,} (game {result.best_game})" for result in results)],
        ["Worst", *(f"{result.worst_score:,} (game {result.worst_game})" for result in results)],
        *(
            [f"Reached {tile}", *(_share(result.tile_rates.get(tile, 0)) for result in results)]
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
    parts: list[RenderableType] = [_table((heading, *(result.agent for result in results)), rows)]
    if evaluation.differences:
        gaps = [
            (f"{gap.a} - {gap.b}", f"{gap.mean_difference:+,.0f}", _interval(gap.ci95))
            for gap in evaluation.differences
        ]
        parts += ["", _table(("On the same games", "Difference", "95% interval"), gaps)]
    return View(dataclasses.asdict(evaluation), Group(*parts))


def training_view(training: "Training", game: str) -> View:
    data = vars(training) | {"model": str(training.model)}
    del data["fraction_done"]
    folder = str(training.model.parent)
    agent = f'ntuple:model="{folder}"' if "," in folder else f"ntuple:model={folder}"
    resumed = f", resumed from game {training.resumed_from:,}" if training.resumed_from else ""
    lines = (
        f"Trained {training.games:,} games and {training.moves:,} moves{resumed}, "
        f"at {training.moves_per_second:,.0f} moves a second.",
        f"Saved {training.model}. To measure it:",
        f"  {shlex.join(['plyground', 'eval', game, agent])}",
    )
    return View(data, Group(*lines))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _interval(interval: tuple[float | None, float | None]) -> str:
    low, high = interval
    return "unknown" if low is None or high is None else f"{low:,.0f} to {high:,.0f}"


def _share(rate: float) -> str:
    """Rounding never makes some games look like none, or most like all."""
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}"


def _telling_tiles(results: Sequence["Result"]) -> list[int]:
    """For each agent, the largest tile that it always made and all larger ones that it made."""
    tiles: set[int] = set()
    for result in results:
        always = max(tile for tile, rate in result.tile_rates.items() if rate == 1)
        tiles.update(tile for tile, rate in result.tile_rates.items() if rate and tile >= always)
    return sorted(tiles)
