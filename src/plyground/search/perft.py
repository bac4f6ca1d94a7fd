"""Counting every line of play to a depth, which is how rules are compared between programs."""

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import kernel
from plyground.core.intrinsics import is_set
from plyground.rules.board import Board, ChanceBoard, Moves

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


@kernel
def count_leaves_with_chance(
    board: ChanceBoard,
    depth: int,
    outcomes: Moves,
    chances: NDArray[np.float64],
    stop: NDArray[np.uint8],
) -> int:
    """An outcome is a ply, and a game that ends early is a leaf. `outcomes` is as `moves` above."""
    if is_set(stop):
        return 0
    by_chance = board.awaits_chance()
    count = board.fill_outcomes(outcomes[depth], chances) if by_chance else board.move_count()
    if depth == 1 or count == 0:
        return count or 1
    leaves = 0
    for number in range(count):
        if by_chance:
            child = board.resolved(outcomes[depth, number])
        else:
            child = board.after(board.nth_move(number))
        leaves += count_leaves_with_chance(child, depth - 1, outcomes, chances, stop)
    return leaves
