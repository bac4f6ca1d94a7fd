"""Playing a game out quickly, by a value one ply deep or at random."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined
from plyground.core.kernel_random import below, draw, fraction
from plyground.rules.board import Board, Moves
from plyground.search.alphabeta import UNBOUNDED, WIN
from plyground.search.mcts import MAX_PLIES


class Player(NamedTuple):
    """It moves at random in the share `noise` of its turns. `moves` is room for one turn's."""

    value: Any
    noise: float
    moves: Moves


@inlined
def pick_move(player: Player, board: Board, streams: NDArray[np.uint64], which: int) -> int:
    """A move of an unfinished board. Equal moves are drawn by lot."""
    bits = draw(streams, which)
    if fraction(bits) < player.noise:
        return board.nth_move(below(bits, board.move_count()))
    best, highest, equals = 0, -UNBOUNDED, 0
    for number in range(board.fill_moves(player.moves)):
        move = int(player.moves[number])
        child = board.after(move)
        if not child.is_over():
            score = player.value.appraise(child) * child.mover() * board.mover()
        else:
            score = WIN * child.result() * board.mover()
        if score > highest:
            best, highest, equals = move, score, 1
        elif score == highest:
            equals += 1
            best = best if below(draw(streams, which), equals) else move
    return best


@inlined
def play_out(player: Player, board: Board, streams: NDArray[np.uint64], which: int) -> int:
    """The result for the first player when `player` takes both sides. A capped game is a draw."""
    for _ in range(MAX_PLIES):
        if board.is_over():
            return board.result()
        board = board.after(pick_move(player, board, streams, which))
    return 0
