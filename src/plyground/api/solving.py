"""The exact value of a position."""

from dataclasses import dataclass
from typing import Any

from plyground import catalog
from plyground.api.lookup import load_game, load_state
from plyground.core.threads import StopFlag, interruptible


@dataclass(frozen=True)
class Solution:
    """`value` is for the side to move. In a game for one it is the points still to come.

    In Othello it is the final disc difference. Elsewhere it is the expected result, with 1, 0 and
    -1 for a win, a draw and a loss. `best` is None when there is no move to make.
    """

    state: Any
    value: float
    best: str | None


def solve(game: Any, position: Any = None) -> Solution:
    """Solve a position, given as `load_state` takes it, or with none a new game before any chance.

    Raises `SpecError` if the game is too large.
    """
    stop = StopFlag()

    def work() -> Solution:
        state = load_game(game).start() if position is None else load_state(game, position)
        return Solution(state, *catalog.find_solver(state.game)(state, stop))

    return interruptible(work, stop)
