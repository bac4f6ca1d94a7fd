"""A position of a game for two, and what is said of it, as JSON and as a drawing."""

from typing import TYPE_CHECKING, Any

from rich.console import Group
from rich.text import Text

from plyground.api.hints import value_texts
from plyground.api.live import status_of
from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.core.errors import some_of
from plyground.rules.game import RESIGN

if TYPE_CHECKING:
    from plyground import Hint, Solution

_MOST_MOVES_LISTED, _MOST_MOVES_RANKED = 100, 12


def state_view(state: Any, lists_moves: bool = True) -> View:
    game = state.game
    score = state.score if game.declaration.score_unit else None
    data = {
        "position": str(state),
        "to_move": state.to_move,
        "legal": list(state.legal_moves),
        "over": state.over,
        "winner": state.winner,
        "score": score,
    }
    status = status_of(state)
    if score:
        sides = (name.partition(" (")[0] for name in game.player_names)
        status += f" {', '.join(f'{s} {count}' for s, count in zip(sides, score, strict=True))}."
    if lists_moves and not state.over:
        status += f" Legal moves: {some_of(state.legal_moves, _MOST_MOVES_LISTED)}."
    diagram = Text(state.diagram(), no_wrap=game.has_own_notation)
    if game.has_own_notation:
        diagram.highlight_regex("[xX]", "bold red")
        diagram.highlight_regex("[oO]", "bold cyan")
    text = [] if diagram.plain == str(state) else [str(state)]
    return View(data, Group(diagram, "", *text, status))


def hint_view(hint: "Hint") -> View:
    board = state_view(hint.state, lists_moves=False)
    moves = [vars(move) | {"after": str(move.after)} for move in hint.moves]
    data = board.data | {"agent": hint.agent, "best": hint.best, "moves": moves}
    if hint.best is None:
        return View(data, board.drawing)
    shown = hint.moves[:_MOST_MOVES_RANKED]
    reasons = {move.reason for move in shown}
    common = reasons.pop() if len(reasons) == 1 and len(shown) > 1 else ""
    texts = zip(shown, value_texts([move.value for move in shown], hint.unit), strict=True)
    rows = [(move.move, text, "" if common else move.reason) for move, text in texts]
    notes = [f"Value: {common}."] if common else []
    if len(hint.moves) > len(shown):
        notes.append(f"{len(hint.moves) - len(shown)} more moves are in --json.")
    if hint.best == RESIGN:
        notes.append(f"{hint.agent} resigns.")
    else:
        notes.append(f"Play {hint.best}, says {hint.agent}.")
        if len(line := hint.moves[0].line) > 1:
            notes.append(f"It expects: {', '.join(line)}.")
    ranking = table(("Move", "Value", ""), rows)
    ranking.columns[2].justify = "left"
    return View(data, Group(board.drawing, "", ranking, "", *notes))


def solution_view(solution: "Solution") -> View:
    state, value = solution.state, int(solution.value)
    board = state_view(state, lists_moves=False)
    data = board.data | {"value": value, "best": solution.best}
    if solution.best is None:
        return View(data, board.drawing)
    result = "draws" if value == 0 else "wins" if value > 0 else "loses"
    if value and board.data["score"]:
        result += f" by {abs(value)} {state.game.declaration.score_unit}"
    mover = state.game.player_names[state.to_move - 1]
    return View(
        data, Group(board.drawing, f"With best play, {mover} {result}. Play {solution.best}.")
    )
