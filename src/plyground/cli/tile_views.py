"""A board of tiles, and what is said of it, as JSON and as a drawing."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rich.console import Group

from plyground.api.live import status_of
from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.rules.game import RESIGN

if TYPE_CHECKING:
    from plyground import Hint, Solution


def state_view(
    state: Any, cells: Sequence[tuple[int, int]] = (), ending: str | None = None
) -> View:
    data = {
        "position": str(state),
        "size": state.game.board_size,
        "to_move": state.to_move,
        "legal": list(state.legal_moves),
        "over": state.over,
        "winner": state.winner,
        "score": state.score,
    }
    status = ending or status_of(state) or f"Legal moves: {', '.join(state.legal_moves)}."
    score = f", score {state.score:,}" if state.score else ""
    return View(
        data,
        Group(
            state.game.declaration.draw(state, cells),
            "",
            f"{state.game.board_size} board{score}. {status}",
        ),
    )


def hint_view(hint: "Hint") -> View:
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
        notes.append("The grid on the right numbers the cells of its chain or path.")
    return View(
        data,
        Group(board.drawing, "", table(("Move", "Value", "Behind", "Scores"), rows), "", *notes),
    )


def solution_view(solution: "Solution") -> View:
    state, data = solution.state, {"value": solution.value, "best": solution.best}
    if state.awaits_chance:
        size = state.game.board_size
        text = f"Perfect play expects {solution.value:,.6f} points from a new {size} game."
        return View({"position": None, "size": size} | data, text)
    board = state_view(state)
    text = f"Play {solution.best}. Perfect play expects {solution.value:,.6f} more points."
    return View(board.data | data, Group(board.drawing, text) if solution.best else board.drawing)


def _number(number: float | None, decimals: int) -> str:
    return "" if number is None else f"{number:,.{decimals}f}"
