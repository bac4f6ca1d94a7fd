"""The chain of the "Two by Two" blog: tiles in falling order, grown from a corner.

64 - 32 - 16 -  8        A chain grows only away from a direction that leaves it in place.
                |        So it turns back along the second row once the first is full,
 .    2    4 -  4        and here ends in an equal pair, which `right` would merge.
"""

import numpy as np
from numpy.typing import NDArray

from plyground.core.compiling import inlined, kernel
from plyground.games.g2048.rules.boards import MAX_RANK, Size
from plyground.games.g2048.rules.kernel_rules import DIRECTIONS, Board, Rules, tile_of

OFF_BOARD = -1
_ALL_DIRECTIONS = 2**DIRECTIONS - 1
_ROW_STEPS, _COLUMN_STEPS = (-1, 0, 1, 0), (0, 1, 0, -1)

CHAIN = np.dtype(
    [
        ("cells", np.int64, MAX_RANK + 2),
        ("length", np.int64),
        ("total", np.int64),  # Of its tiles.
        ("merging", np.int64),  # The direction that merges its last two tiles, as a bit, or 0.
    ]
)


@inlined
def neighbour(size: Size, cell: int, direction: int) -> int:
    row = cell // size.columns + _ROW_STEPS[direction]
    column = cell % size.columns + _COLUMN_STEPS[direction]
    inside = 0 <= row < size.rows and 0 <= column < size.columns
    return row * size.columns + column if inside else OFF_BOARD


@inlined
def heaviest_corner(size: Size, rules: Rules, board: Board) -> int:
    """The corner whose quarter of the board holds most. Then the one with the larger tile."""
    height, width = (size.rows + 1) // 2, (size.columns + 1) // 2
    chosen, most = 0, (-1, -1)
    for corner in range(4):
        bottom, right = corner >> 1, corner & 1
        total, first = (
            0,
            bottom * (size.rows - height) * size.columns + right * (size.columns - width),
        )
        for row in range(height):
            for column in range(width):
                total += tile_of(rules.rank_at(board, first + row * size.columns + column))
        cell = bottom * (size.rows - 1) * size.columns + right * (size.columns - 1)
        if (total, rules.rank_at(board, cell)) > most:
            chosen, most = cell, (total, rules.rank_at(board, cell))
    return chosen


@kernel
def grow_chain(
    size: Size, rules: Rules, board: Board, corner: int, chains: NDArray[np.void], which: int
) -> None:
    """Write the chain from `corner` into `chains[which]`. It is empty if the corner is."""
    chain, cell, still = chains[which], corner, _ALL_DIRECTIONS
    chain["length"] = chain["total"] = chain["merging"] = 0
    while rules.rank_at(board, cell):
        rank = rules.rank_at(board, cell)
        chain["cells"][chain["length"]] = cell
        chain["length"] += 1
        chain["total"] += 1 << rank
        if chain["merging"]:
            return
        largest, following = 0, cell
        for direction in range(DIRECTIONS):
            if not (still >> direction & 1 and _stays(size, rules, board, cell, direction)):
                still &= ~(1 << direction)
                continue
            behind = neighbour(size, cell, direction ^ 2)
            if behind != OFF_BOARD and largest < rules.rank_at(board, behind) <= rank:
                largest, following = rules.rank_at(board, behind), behind
                chain["merging"] = (largest == rank) << direction
        if not largest:
            return
        cell = following


@inlined
def _stays(size: Size, rules: Rules, board: Board, cell: int, direction: int) -> bool:
    """Whether a tile has no gap and no merge between it and the wall."""
    ahead = neighbour(size, cell, direction)
    while ahead != OFF_BOARD:
        rank = rules.rank_at(board, ahead)
        if not rank or rank == rules.rank_at(board, cell):
            return False
        cell, ahead = ahead, neighbour(size, ahead, direction)
    return True
