"""Counting every line of play to a depth, which is how rules are compared between programs."""

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import is_set
from plyground.rules.board import Board, Moves

MAX_DEPTH = 100


@kernel
def count_leaves(
    board: Board, depth: int, finished: int, moves: Moves, stop: NDArray[np.uint8]
) -> int:
    """A game that ends before `depth`, which is 1 or more, counts as `finished` leaves.

    `moves` has a row for each depth.
    """
    if depth == 1:
        return board.move_count() or finished
    if is_set(stop):
        return 0
    count = board.fill_moves(moves[depth])
    leaves = 0 if count else finished
    for number in range(count):
        child = board.after(moves[depth, number])
        if depth == 2:  # Most of the work, so it is spared a call.
            leaves += child.move_count() or finished
        else:
            leaves += count_leaves(child, depth - 1, finished, moves, stop)
    return leaves
