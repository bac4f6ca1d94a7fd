"""A position of any game without tiles, and what is said of it, as JSON and as a drawing."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from plyground.api.hints import value_texts
from plyground.api.live import status_of
from plyground.cli.shell import View
from plyground.cli.tables import table
from plyground.core.errors import some_of
from plyground.core.figures import score_text
from plyground.rules.chance import ChanceState
from plyground.rules.game import RESIGN
from plyground.rules.sequential import SequentialState

if TYPE_CHECKING:
    from plyground import Hint, Solution

_MOST_MOVES_LISTED, _MOST_MOVES_RANKED = 100, 12
_MOST_OUTCOMES_LISTED = 40


def state_view(state: SequentialState, lists_moves: bool = True, ending: str | None = None) -> View:
    """`ending` is said in place of whose turn it is."""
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
    status = ending or status_of(state)
    if game.is_solo:
        status = f"Score {score_text(state.score)}. {status}".rstrip()
    elif score:
        sides = (name.partition(" (")[0] for name in game.player_names)
        status += f" {', '.join(f'{s} {count}' for s, count in zip(sides, score, strict=True))}."
    if isinstance(state, ChanceState) and game.has_chance:
        outcomes = state.outcomes() if state.awaits_chance else []
        data |= {"awaits_chance": state.awaits_chance, "outcomes": outcomes}
        if outcomes:
            odds = [f"{name} ({100 * chance:.3g}%)" for name, chance in outcomes]
            status += f" Outcomes: {some_of(odds, _MOST_OUTCOMES_LISTED)}."
    if lists_moves and state.legal_moves and not ending:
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
    state, game = solution.state, solution.state.game
    board = state_view(state, lists_moves=False)
    value = solution.value if game.has_chance or game.is_solo else int(solution.value)
    data = board.data | {"value": value, "best": solution.best}
    if state.over:
        return View(data, board.drawing)
    advice = f" Play {solution.best}." if solution.best else ""
    return View(data, Group(board.drawing, _verdict(state, value) + advice))


def _verdict(state: SequentialState, value: float) -> str:
    game = state.game
    if game.is_solo:
        verb = "expects" if game.has_chance else "scores"
        return f"Perfect play {verb} {score_text(value)} more point{'s' * (value != 1)}."
    mover = game.player_names[(state.to_move or 1 + (state.plain_board().mover() < 0)) - 1]
    if game.has_chance:
        return (
            f"With best play, {mover} expects {value:+z.6f}, from -1 to 1. "
            f"That is {(1 + value) / 2:.2%} of the games, with a draw as half."
        )
    result = "draws" if value == 0 else "wins" if value > 0 else "loses"
    if value and game.declaration.score_unit:
        result += f" by {abs(value)} {game.declaration.score_unit}"
    return f"With best play, {mover} {result}."
