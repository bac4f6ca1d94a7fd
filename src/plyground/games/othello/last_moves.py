"""The solver's last few moves, where a table or a careful order would cost more than it saves.

Only parity orders them: the last move in a quarter of the board is usually an advantage. Each
function gives the mover's final margin, as a lower bound if over `alpha` and else as an upper one.
"""

import numpy as np

from plyground.core.compiling import inlined, kernel
from plyground.core.intrinsics import count_bits, trailing_zeros
from plyground.games.othello.board import CELLS, CORNERS, QUARTERS, OthelloBoard, final_margin
from plyground.games.othello.lines import flipped, playable

NEAR_END = 6  # Empty cells.
_WORST = -CELLS - 1
_QUARTER_OF = np.array([QUARTERS[cell >> 2 & 1 | cell >> 4 & 2] for cell in range(CELLS)])


@inlined
def odd_quarters(board: OthelloBoard) -> int:
    """The cells of the quarters that have an odd number of empty ones."""
    empty, odd = ~(board.own | board.other), 0
    for quarter in QUARTERS:
        odd |= quarter * (count_bits(empty & quarter) & 1)
    return odd


@kernel
def near_end(own: int, other: int, alpha: int, odd: int) -> int:
    cells, best = playable(own, other), _WORST
    if not cells:
        if not playable(other, own):
            return final_margin(own, other)
        return -near_end(other, own, -alpha - 1, odd)
    left = count_bits(~(own | other))
    while cells and best <= alpha:
        sooner = cells & odd or cells
        cell = trailing_zeros(sooner & CORNERS or sooner)
        cells ^= 1 << cell
        flips = flipped(own, other, cell)
        mine, theirs = own | flips | 1 << cell, other ^ flips
        if left == 3:
            score = -_last_two(theirs, mine, -alpha - 1)
        else:
            score = -near_end(theirs, mine, -alpha - 1, odd ^ _QUARTER_OF[cell])
        best = max(best, score)
    return best


@inlined
def _last_two(own: int, other: int, alpha: int) -> int:
    """Trying each cell is quicker than finding the legal ones."""
    empty = ~(own | other)
    first, second = trailing_zeros(empty), trailing_zeros(empty & empty - 1)
    for sign in (1, -1):
        best, flips = _WORST, flipped(own, other, first)
        if flips:
            best = -_last_one(other ^ flips, own | flips | 1 << first, second)
        flips = flipped(own, other, second) if best <= alpha else 0
        if flips:
            best = max(best, -_last_one(other ^ flips, own | flips | 1 << second, first))
        if best != _WORST:
            return sign * best
        own, other, alpha = other, own, -alpha - 1
    return final_margin(own, other)


@inlined
def _last_one(own: int, other: int, cell: int) -> int:
    flips = flipped(own, other, cell)
    if flips:
        return int(2 * (count_bits(own | flips) + 1) - CELLS)
    flips = flipped(other, own, cell)
    if flips:
        return int(2 * count_bits(own ^ flips) - CELLS)
    return final_margin(own, other)
