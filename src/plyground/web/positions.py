"""One position, as a board on the page draws it."""

import math
import numbers
from typing import cast

from plyground.api.live import explained_status
from plyground.rules.game import State
from plyground.rules.sequential import SequentialState
from plyground.web.grids import grid_of
from plyground.web.replies import PositionView, Score


def position_view(state: State, before: State | None = None) -> PositionView:
    """`before` is the state in which the last move was made."""
    powers = state.game.declaration.powers
    view = PositionView(
        position=str(state),
        size=state.game.board_size,
        status=explained_status(state),
        legal=list(state.legal_moves),
        to_move=state.to_move,
        over=state.over,
        winner=state.winner,
        score=score_of(state),
        ways=powers.ways(state) if powers else None,
    )
    if fields := board_fields(state):
        return view.model_copy(update=fields)
    diagram = cast(SequentialState, state).diagram()
    return view.model_copy(update={"diagram": diagram, "grid": grid_of(state, before)})


def board_fields(state: State) -> dict[str, list[list[int]]]:
    """Empty for a game with no board module of its own."""
    names = state.game.declaration.page_fields
    return {name: list(map(list, getattr(state, name))) for name in names}


def score_of(state: State) -> Score:
    """In a user's game for two a `score` could be anything, so it is left out."""
    score = getattr(state, "score", None)
    if isinstance(score, tuple) and state.game.declaration.score_unit:
        return list(score)
    if not (state.game.is_solo and isinstance(score, numbers.Real) and math.isfinite(score)):
        return None
    return int(score) if isinstance(score, numbers.Integral) else float(score)
