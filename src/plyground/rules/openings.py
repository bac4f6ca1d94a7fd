"""The random moves with which a game of a match, or of self-play, begins."""

from typing import TypeVar

from plyground.core.seeding import Stream
from plyground.rules.game import State

_State = TypeVar("_State", bound=State)


def play_opening(state: _State, seed: int, length: int) -> tuple[_State, list[str]]:
    """Random moves. They stop short of one that would end the game."""
    stream, moves = Stream(seed), list[str]()
    while len(moves) < length and state.legal_moves:
        move = state.legal_moves[stream.below(len(state.legal_moves))]
        if (after := state.play(move)).over:
            break
        state = after
        moves.append(move)
    return state, moves
